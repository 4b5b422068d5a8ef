from dataclasses import replace
from threading import Event

import pytest

import jtdesk
from jtdesk.document.live import diagnosis
from jtdesk.files.examples import EXAMPLES
from jtdesk.inference import jit
from jtdesk.model.named_findings import read_findings
from jtdesk.ui.diagnosis.harms_and_benefits_dialog import OutcomesDialog
from tests.analysis.decisions.test_advice import YES_NO, add_test, treatment
from tests.journeys.user import wait_until
from tests.ui.diagnosis.reader import Reader
from tests.ui.diagnosis.test_repairs import machine


def headline(user, label):
    return user.card(label).headline[1]


def test_the_form_builds_a_decision_in_one_step_and_reopens_it(user):
    build = jtdesk.Builder(cost_unit="€")
    build.chance("Ill", YES_NO, table=[0.3, 0.7], cause="yes")
    add_test(build, "Scan", 0.9, 0.8, cost=50)
    user.start_with(network := build.network())
    panel = Reader(user)
    assert "Harms" not in panel.text
    user.menu("Analyse", "Harms and benefits")
    form = user.dialog(OutcomesDialog)
    form.activateWindow()
    user.settle()
    user.type("90\t95\t50\t1oo\n")
    assert form.fault.text().startswith("Wait, without Ill: ")
    user.press("Ctrl+A")
    user.type("100")
    assert "“Wait” is best while Ill is below 11%, and “Treat” above" in form.sentence.text()
    user.click(form.rate)
    user.type("100\n")
    assert "below 4.1%, “test first” up to 44%, and “Treat” above 44%." in panel.text
    assert "Scan, €50 · gains 1.1. yes: Ill 66%: Treat; no: Ill 5.1%: Wait" in panel.lines
    assert headline(user, "Treat?") == "test first"
    built = user.document.network

    panel.click("Harms and benefits")
    user.push("Add an action")
    user.type("Watch\t80\t99")
    user.push("A check itself does harm…")
    user.type("Scan\n")
    user.type("5\n")
    assert "“Wait” is best while Ill is below 3.2%, “Watch” up to 29%" in panel.text
    assert "No check is worth its cost or harm for this decision." in panel.lines
    assert headline(user, "Treat?") == "best: Treat" and len(user.document.network.nodes) == 4
    # With no window manager, nothing gives the focus back once a dialog has shown a popup.
    user.turn_to(user.window)
    user.press("Ctrl+Z")
    assert user.document.network.nodes == built.nodes
    user.press("Ctrl+Z")
    assert user.document.network.nodes == network.nodes and "What to do" not in panel.lines


def test_the_consultation_stops_when_no_check_is_worth_making(user):
    build = treatment(prior=0.03)
    add_test(build, "Scan", 0.95, 0.99, cost=1.2)
    add_test(build, "Blood", 0.97, 0.6, cost=0.05)
    user.start_with(build.network())
    user.press("F5")
    card = user.panel("Diagnosis").consultation.card
    assert card.question.text() == "Blood?"
    user.push("yes")
    assert card.question.text() == "Scan?"
    user.push("Step back")
    user.push("no")
    assert card.question.text() == "Act: wait"
    user.push("Go on with questions about the causes")
    assert card.question.text() == "Scan?"


def test_the_chest_example_agrees_with_the_command_and_keeps_its_other_causes(user):
    network = next(each for each in EXAMPLES if each.name == "chest").load()
    findings = {"Smoker": "yes", "Crackles": "yes", "One_swollen_leg": "yes"}
    findings["Temperature"] = {"value": 38.9}
    user.start_with(replace(network, findings=read_findings(network, findings)))
    panel, engine = Reader(user), jtdesk.compile(network, triangulation="quick")
    printed = jtdesk.diagnose(engine, findings)["what_to_do"]
    shown = user.panel("Diagnosis").queries.decision.result
    assert [b.high for b in shown.bands] == pytest.approx([b["high"] for b in printed["bands"]])
    assert [each.node for each in shown.checks] == [each["node"] for each in printed["checks"]]
    panel.click("Pneumonia")
    assert "Anticoagulate? test first. Start with Clot on CT." in panel.lines
    assert "Checks for Pneumonia" in panel.lines and "is best while" not in panel.text
    panel.click("Pneumonia")
    assert "98%: treat; no: Pulmonary embolism 5.1%: wait" in panel.text
    panel.click("no", "Clot on CT")
    assert headline(user, "Anticoagulate?") == "best: wait"
    assert "Anticoagulate? With Pulmonary embolism at 5.1%: wait." in panel.lines

    user.panel("Diagnosis").setMaximumSize(310, 620)
    crowded = {"Pain_on_breathing": "yes", "Active_cancer": "yes", "One_swollen_leg": "yes"}
    user.document.load_findings("Load", read_findings(network, crowded))
    user.settle()
    panel.click("Pulmonary embolism")
    assert panel.list.verticalScrollBar().maximum() == 0 and " more check" in panel.lines[-1]


def test_a_decision_stands_above_the_plan_of_repairs(user):
    build = jtdesk.Builder(machine())
    build.decision("Run", ["go on", "shut down"])
    build.utility("Loss", ["Run", "Leak"], [[-500, 0], [-100, -100]], unit="€")
    network = build.network()
    user.start_with(replace(network, findings=network.complaint))
    panel = Reader(user)
    assert panel.lines.index("What to do") < panel.lines.index("To fix it")
    panel.click("yes", "Check: Drip")
    assert "%: shut down." in panel.text
    panel.click("Repaired: still fails", "Repair: Leak")
    assert "Run: go on." in panel.lines


def test_a_new_effect_of_a_cause_is_a_check_only_while_all_others_are(user):
    build = jtdesk.Builder()
    build.chance("Ill", YES_NO, table=[0.3, 0.7], cause="yes")
    add_test(build, "Scan", 0.9, 0.8, cost=50)
    user.start_with(build.network())
    user.add_node("Rash", 90, 60)
    user.draw_arc("Ill", "Rash")
    assert user.node("Rash").check
    user.select("Rash")
    user.press("K")
    user.select("Ill")
    user.press("E", "Return")
    assert [node.label for node in user.document.network.nodes if node.check] == ["Scan"]
    assert len(user.document.network.children[user.node("Ill").key]) == 3


def test_before_the_kernels_are_ready_the_action_does_not_wait_for_the_results(user, monkeypatch):
    build, may_go_on, usual = treatment(), Event(), diagnosis.what_to_do
    add_test(build, "Scan", 0.9, 0.8)
    user.start_with(build.network())
    panel = Reader(user)

    def held(engine, network, evidence, question, progress, is_brief=False):
        assert is_brief or may_go_on.wait(30)
        return usual(engine, network, evidence, question, progress, is_brief)

    monkeypatch.setattr(diagnosis, "what_to_do", held)
    monkeypatch.setattr(jit, "_allowance", 100)
    whole = panel.text
    panel.overview._queries.decision.restart()
    wait_until(lambda: "yes: Ill 66%: …" in panel.text)
    assert not any(row.is_dim for row in panel.list.rows) and "est first" in panel.text
    may_go_on.set()
    wait_until(lambda: panel.text == whole)
