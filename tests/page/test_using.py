"""The live page by real clicks and keys. Its advice is held against the commands'."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys

import jtdesk
from jtdesk.model.named_findings import read_findings
from jtdesk.model.repairs import with_repair
from tests.analysis.decisions.test_advice import add_test, treatment
from tests.analysis.test_far_values import fever, risks
from tests.diagrams import oil_wildcatter
from tests.page.conftest import PHONE
from tests.page.pages import YES_NO, example, fault_sheet, page_of, settle


def press(browser, text, within=""):
    browser.press(text, within)
    settle(browser)


def keys(browser, *pressed):
    ActionChains(browser.driver).send_keys(*pressed).perform()
    settle(browser)


def choose(browser, label, state):
    press(browser, state, f'.findings [aria-label="{label}"]')


def type_value(browser, label, *text):
    browser.find(".findings input", label).send_keys(*text)
    settle(browser)


def opened(browser, page, *screen):
    browser.open(page, *screen)
    settle(browser)


def assert_shown(browser, beliefs):
    for name, shares in browser.run("return jtdesk.shown()").items():
        assert shares == pytest.approx(dict(beliefs[name]), rel=1e-9, abs=0), name


def suggested(browser):
    return browser.run(
        "return [...document.querySelectorAll('.diagnosis .step h3')].map(h => h.innerText)"
    )


def test_findings_by_list_card_and_value_then_the_action(browser):
    network, page = example("chest")
    opened(browser, page)
    choose(browser, "One swollen leg", "yes")
    type_value(browser, "Age", "58 years", Keys.ENTER)
    type_value(browser, "Temperature", "37,2", Keys.TAB)
    browser.wait(lambda: "3 findings" in browser.text(".findings"))
    browser.find(".card", "Chest X-ray").click()
    press(browser, "clear", "dialog")
    findings = {"One_swollen_leg": "yes", "Age": {"value": 58}, "Temperature": {"value": 37.2}}
    findings["Chest_X_ray"] = "clear"
    engine = jtdesk.compile(network, triangulation="quick")
    assert_shown(browser, engine.infer(findings))
    diagnosis, text = jtdesk.diagnose(engine, findings), browser.text(".diagnosis")
    why, worth = diagnosis["why"], [c for c in diagnosis["what_to_do"]["checks"] if c["worth"] > 0]
    assert f"Why {why['label']} is at {why['belief']:.0%}" in text
    assert f"It was {why['prior']:.1%} before any finding. “One swollen leg: yes” matters" in text
    assert "Anticoagulate? test first" in text
    assert suggested(browser) == [check["label"] for check in worth[:3]]
    assert f"gains {worth[0]['worth']:.2g} points" in text

    type_value(browser, "Pulse", "1120", Keys.ENTER)
    assert browser.text(".caution").startswith("“Pulse: 1120 /min”: far outside")
    press(browser, "Step back")
    assert browser.text(".caution") == ""
    type_value(browser, "Temperature", Keys.CONTROL, "a", Keys.NULL, "101", Keys.ENTER)
    assert ">99.9%" in browser.text(".diagnosis") and "100%" not in browser.text(".diagnosis")
    press(browser, "Step back")
    choose(browser, "Clot on CT", "yes")
    assert "Anticoagulate? treat" in browser.text(".diagnosis")
    choose(browser, "Clot on CT", "yes")
    assert_shown(browser, engine.infer(findings))
    press(browser, "Clear all")
    assert_shown(browser, engine.infer())
    press(browser, "Step back")
    assert_shown(browser, engine.infer(findings))


def test_checks_are_ranked_as_the_command_ranks_them(browser):
    network, page = example("clinic")
    opened(browser, page)
    engine = jtdesk.compile(network, triangulation="quick")
    checks = jtdesk.diagnose(engine)["next_checks"]
    assert suggested(browser) == [check["label"] for check in checks[:3]]
    leads = [re.sub(r"[\d.]+%", "", each["shift"]["text"]) for each in checks[0]["results"]]
    assert all(lead in browser.text(".step") for lead in leads)

    last = jtdesk.diagnose(engine)["causes"][-1]
    press(browser, last["label"], ".diagnosis")
    checks = jtdesk.diagnose(engine, cause=(last["node"], last["state"]))["next_checks"]
    assert suggested(browser)[0] == checks[0]["label"]
    assert f"Why {last['label']} is at" in browser.text(".diagnosis")


def test_what_cannot_be_is_refused_beside_its_control(browser):
    build = jtdesk.Builder()
    for name in ("Rain", "Leak"):
        build.chance(name, YES_NO, table=[0.2, 0.8])
    build.chance("Wet", YES_NO, ["Leak"], logic="any")
    build.chance("Depth", intervals=[0, 1, 5000], table=[0.5, 0.5], unit="m")
    opened(browser, page_of(build.network()))
    choose(browser, "Rain", "yes")
    choose(browser, "Leak", "yes")
    choose(browser, "Wet", "no")
    assert browser.text(".finding:has(.error)").startswith("Wet")
    assert browser.text(".error").endswith("“Wet: no” is impossible together with “Leak: yes”.")
    assert browser.run("return jtdesk.shown().Wet.yes") == 1
    for typed, told in (("1,200", "two ways"), ("<3", "Type one number in m"), ("-1", "none of")):
        type_value(browser, "Depth", typed, Keys.ENTER)
        assert told in browser.text(".finding:has(.value) .error")
    assert "2 findings" in browser.text(".findings")


@pytest.mark.parametrize("name", ["pump", "sheet"])
def test_a_consultation_with_repairs_on_a_phone(browser, name):
    network, page = example(name) if name == "pump" else (n := fault_sheet(0, 24, 32), page_of(n))
    engine = jtdesk.compile(network, triangulation="quick")
    opened(browser, page, PHONE, "dark")
    evidence, labels = dict(network.complaint), {node.label: node for node in network.nodes}

    def answer(key):
        keys(browser, key)
        label, result = browser.text(".answers p:last-child").split(": ")
        state = next(each.name for each in labels[label].states if each.label == result)
        return {**evidence, **read_findings(network, {labels[label].name: state})}

    def repair(ending):
        browser.find(".question > .actions button:last-child").click()
        label = browser.text("dialog h3").removeprefix("Repair: ")
        press(browser, f"Repaired: {ending}", "dialog")
        return with_repair(network, evidence, labels[label].key, ending == "fixed")

    advised = jtdesk.troubleshoot(engine)["steps"][:3]
    for step in ("2", "2", "still fails", "2", "still fails", "1"):
        evidence = answer(step) if step.isdigit() else repair(step)
        assert_shown(browser, engine.beliefs(evidence))
    assert browser.text(".answers p:nth-of-type(2)").split(": ")[0] in [s["label"] for s in advised]
    assert_shown(browser, engine.beliefs(repair("fixed")))
    assert "Fixed by repairing" in browser.text(".question")
    press(browser, "Step back", ".consult")
    assert_shown(browser, engine.beliefs(evidence))
    press(browser, "Start over")
    assert_shown(browser, engine.beliefs(network.complaint))


def test_two_decisions_are_advised_in_turn(browser):
    network = oil_wildcatter()
    opened(browser, page_of(network))
    press(browser, "Consult")
    engine, findings = jtdesk.compile(network), {}
    first, second = network.decisions

    def best(node):
        options = jtdesk.decide(engine, findings)["options"]
        return f"{node.label}: {max(options, key=options.get)}"

    assert best(first) in browser.text(".question")
    keys(browser, "1")
    findings[first.name] = first.state_names[0]
    assert "No advice yet" in browser.text(".question")
    seen = network.by_name[browser.text(".step h3").removeprefix("Check: ")]
    keys(browser, "1")
    findings[seen.name] = seen.state_names[0]
    assert best(second) in browser.text(".question")


def test_a_phone_by_touch_never_scrolls_sideways(browser):
    opened(browser, example("chest")[1], PHONE)

    def tap(selector, text):
        browser.run("arguments[0].scrollIntoView(false)", target := browser.find(selector, text))
        box = browser.run("return arguments[0].getBoundingClientRect()", target)
        assert min(box["width"], box["height"]) >= 34
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            browser.driver.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )
        settle(browser)
        assert not browser.run(
            """return [document.documentElement, ...document.querySelectorAll("main > *, dialog")]
            .some((each) => each.scrollWidth > each.clientWidth)"""
        )

    for view in ("Findings", "Diagnosis", "Diagram"):
        tap("nav button", view)
    overflow = "const s = document.querySelector('.scroller'); return s.scrollWidth - s.clientWidth"
    assert browser.run(overflow) == 0
    browser.find(".card", "Smoker").click()
    assert browser.run(overflow) > 0
    tap(".card", "Smoker")
    tap("dialog button", "yes")
    browser.wait(lambda: browser.run("return jtdesk.shown().Smoker.yes") == 1)


def test_a_card_by_keyboard(browser):
    opened(browser, example("asia")[1])
    card = browser.find(".card", "Smok")
    card.send_keys(Keys.ENTER)
    keys(browser, Keys.TAB, Keys.SPACE)
    assert card.text.endswith("✓ no")
    assert browser.driver.switch_to.active_element == card
    keys(browser, Keys.ENTER, Keys.ESCAPE)
    assert browser.run("return document.querySelector('dialog')") is None
    assert browser.driver.switch_to.active_element == card


def test_two_far_values_prove_nothing(browser):
    opened(browser, page_of(fever()))
    for label in ("Temperature", "Again"):
        type_value(browser, label, "1010", Keys.ENTER)
    assert browser.run("return jtdesk.shown()")["Flu"]["no"] > 0
    assert ">99.9%" in browser.text(".diagnosis") and "100%" not in browser.text(".diagnosis")


def test_nor_does_a_far_value_prove_a_state_of_its_child(browser):
    opened(browser, page_of(risks()))
    for dose in (-800, 40):
        beliefs = browser.run(f"return jtdesk.infer({{Dose: {{value: {dose}}}}})")
        assert min(*beliefs["Harm"].values(), *beliefs["Level"].values()) > 0


@pytest.mark.parametrize(("prior", "headline"), [(1.2e-4, "wait"), (1.3e-4, "test first")])
def test_a_slight_gain_is_no_reason_to_test(browser, prior, headline):
    add_test(build := treatment(prior), "Test", 1, 1)
    opened(browser, page_of(build.network()))
    assert f"Act: {headline}" in browser.text(".diagnosis")
