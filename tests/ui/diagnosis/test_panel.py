from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QTimer

import jtdesk
from jtdesk.analysis.diagnosis import full_diagnosis
from jtdesk.document.live import diagnosis
from jtdesk.model.edits.causes_and_checks import set_check
from jtdesk.model.errors import TooWideError
from jtdesk.model.findings import Hold
from jtdesk.model.node import Check
from jtdesk.text.phrases import percent
from jtdesk.ui.widgets import query_watcher
from tests.document.bench import PATIENCE
from tests.inference.checks import grid
from tests.journeys.user import wait_until
from tests.networks import build, clinic, random_rows, yes_no
from tests.ui.diagnosis.reader import Reader, asia


@pytest.fixture
def panel(user):
    user.start_with(asia())
    user.click_state("Smoker", "yes")
    user.click_state("Short of breath", "yes")
    return Reader(user)


def test_the_figures_for_asia(user, panel):
    assert "What to check next" in panel.lines
    panel.click("Lung cancer")
    assert panel.lines == [
        "Most likely causes",
        "Bronchitis 88% was 60%",
        "Lung cancer 15% was 10%",
        "Tuberculosis 1.5% was 1.0%",
        "Most likely combination (77%): Bronchitis alone.",
        "Why Lung cancer is at 15%",
        "It was 5.5% before any finding. "
        "“Short of breath: yes” matters most; if that were unknown, it would be 10%.",
        "Short of breath: yes raises",
        "Smoker: yes raises",
        "Checks for Lung cancer",
        "Abnormal X-ray. yes: points to Lung cancer, 72%; no: lowers Lung cancer to 0.37%",
        "Visit to Asia. yes: leaves Lung cancer at 15%; no: leaves Lung cancer at 15%",
    ]
    assert user.window.status.beliefs.text.split() == ["Exact", "·", "2", "findings"]
    assert "P(findings) = 0.276" in user.window.status.beliefs.toolTip()
    assert "0.41 bits" in panel.tip("Abnormal X-ray")
    assert "likelihood ratio is 1.6" in panel.tip("Short of breath")
    assert not user.document.history.is_modified


def test_the_window_and_python_give_the_same_values(user, panel):
    found = jtdesk.diagnose(jtdesk.compile(asia()), {"Smoker": "yes", "Short_of_breath": "yes"})
    parts = user.panel("Diagnosis").queries
    for shown, key, field in (
        (parts.causes.value, "causes", "probability"),
        (parts.causes.value, "causes", "before"),
        (parts.advice.value.checks, "next_checks", "bits"),
        (parts.why.value.impact, "impact", "log_odds"),
    ):
        assert [getattr(e, field) for e in shown] == pytest.approx([e[field] for e in found[key]])
    assert user.window.status.fit.value.conflict == pytest.approx(found["conflict"])


def test_a_result_is_entered_by_one_click_and_a_double_click_enters_no_more(user, panel):
    panel.click("Lung cancer")
    at = panel.place("yes", "Abnormal X-ray")
    user.click(panel.list.viewport(), at)
    assert "Lung cancer 72% was 15%" in panel.lines
    user.press("Ctrl+Z")
    user.double_click(panel.list.viewport(), at)
    assert len(user.document.findings) == 3


def test_the_keyboard_chooses_a_cause_and_enters_a_result(user, panel):
    user.press("Ctrl+Shift+D", "Home", "Down", "Down", "Return", *["Down"] * 8, "Right", "Return")
    assert "Lung cancer 0.37% was 15%" in panel.lines


def test_paths_light_up_and_follow_the_findings(user, panel):
    panel.click("Lung cancer")
    panel.click("Short of breath: yes")
    cancer, either, breath = (
        user.node(n).key for n in ("Lung cancer", "TB or cancer", "Short of breath")
    )
    assert user.document.highlight.arcs == {(cancer, either), (either, breath)}
    user.click_state("TB or cancer", "yes")
    assert not user.document.highlight.arcs and "Short of breath: yes" not in panel.text
    panel.click("One other finding hardly matters")
    assert "Short of breath: yes no effect" in panel.lines
    panel.click("Short of breath: yes")
    assert user.document.highlight is None


def test_the_most_probable_explanation_follows_each_click(user, panel):
    user.menu("Analyse", "Show the most probable explanation")
    cancer = user.node("Lung cancer")
    assert cancer.state(user.document.highlight.states[cancer.key]).name == "no"
    user.click_state("Abnormal X-ray", "yes")
    assert cancer.state(user.document.highlight.states[cancer.key]).name == "yes"
    user.document.light(None)
    user.click_state("Abnormal X-ray", "no")
    assert user.document.highlight is None


def test_any_belief_can_be_explained(user, panel):
    user.select("Abnormal X-ray")
    user.press("Y")
    assert "Why Abnormal X-ray is at 20%" in panel.lines
    panel.click("Explain another belief")
    user.type("Abnormal X-ray no\n")
    assert "Why “Abnormal X-ray: no” is at 80%" in panel.lines
    panel.click("Explain the cause again")
    assert "Why Bronchitis is at 88%" in panel.lines


def test_a_hold_is_refitted_for_the_results_shown(user, panel):
    user.document.propose("Hold", {user.node("Short of breath").key: Hold({0: 0.7, 1: 0.3})})
    user.settle()
    panel.click("Lung cancer")
    promised = next(line for line in panel.lines if line.startswith("Abnormal X-ray"))
    panel.click("yes", "Abnormal X-ray")
    assert f"{user.card('Lung cancer').figures[0]}; no: " in promised


def test_a_model_without_roles_works_at_once_and_can_be_given_them(user):
    user.start_with(clinic())
    panel = Reader(user)
    panel.click("Pick a node")
    user.type("canc\n")
    user.turn_to(user.window)
    assert panel.lines[:2] == ["Probability of Cancer", "Cancer 1.9%"]
    assert panel.text.count(". yes: ") == 4 and not user.document.history.is_modified
    user.select("Cancer")
    user.press("Del")
    assert "Pick a node" in panel.text
    user.select("Tuberculosis")
    user.press("C", "Return")
    user.turn_to(user.window)
    user.select("Xray")
    user.press("K")
    assert panel.lines[1].startswith("Tuberculosis 1.4%") and panel.text.count(". yes: ") == 1
    user.press("Ctrl+Z", "Ctrl+Z")
    assert "Pick a node" in panel.text


def test_new_costs_rerank_the_checks(user):
    user.start_with(clinic())
    user.select("Cancer")
    user.press("D")
    user.document.edit("Costs", lambda n: set_check(set_check(n, 3, Check(50)), 4, Check(2)))
    user.settle()
    panel = Reader(user)
    assert panel.text.index("Xray") < panel.text.index("Breath") and "cost 50" in panel.text
    panel.click("Ignore costs")
    assert panel.text.index("Breath") < panel.text.index("Xray")


def test_long_lists_start_short_and_keep_the_chosen_cause(user):
    rng = np.random.default_rng(0)
    states = [f"s{at}" for at in range(63)]
    checks = [(f"c{at}", states[:9], ["Fault"], random_rows(rng, 63, 9)) for at in range(30)]
    user.start_with(build(("Fault", states, [], random_rows(rng, 1, 63)), *checks))
    user.menu("Analyse", "Pick the cause")
    user.type("Fault\n")
    panel = Reader(user)
    assert len(panel.lines) < 14
    panel.click("All 63")
    last = panel.lines[63].split()[0]
    panel.click(last, f"{last} ")
    panel.click("Fewer")
    assert panel.lines[5].startswith(f"{last} ")
    panel.click("5 more results…")
    user.type("s8\n")
    assert [each.state for each in user.document.findings.values()] == [8]


def test_conflict_names_the_suspect(user):
    signs = (yes_no(name, ["fault"], 0.95, 0.05) for name in "abc")
    network = build(yes_no("fault", [], 0.5), *signs)
    user.start_with(network)
    for name, state in zip("abc", ("yes", "no", "yes"), strict=True):
        user.click_state(name, state)
    notice = Reader(user).overview.conflict
    assert (
        notice.isVisible()
        and "b = no" in notice.text()
        and "conflict: b is unexpected" in user.status
    )
    user.click_state("b", "yes")
    assert not notice.isVisible() and "No conflict" in user.window.status.beliefs.toolTip()


def test_slow_checks_hold_up_nothing_and_their_old_figures_dim_and_go(user, panel, monkeypatch):
    started, cancelled, real = Event(), Event(), diagnosis.advise

    def slow(engine, network, evidence, question, progress):
        if not started.is_set():
            started.set()
            assert progress.cancel.wait(PATIENCE)
            cancelled.set()
        return real(engine, network, evidence, question, progress)

    monkeypatch.setattr(diagnosis, "advise", slow)
    user.is_hasty = True
    user.click_state("Abnormal X-ray", "yes")
    wait_until(
        lambda: any(r.is_dim and ". yes: " in r.text for r in panel.list.rows) and started.is_set()
    )
    assert "Lung cancer 72% was 15%" in [r.text for r in panel.list.rows if not r.is_dim]
    wait_until(lambda: "Why Lung cancer is at 72%" in panel.lines)
    wait_until(lambda: "Looking for the most likely combination…" not in panel.lines)
    for timer in panel.list.window().findChildren(QTimer):
        if timer.isActive() and timer.interval() == query_watcher._FORGET_AFTER_MS:
            timer.start(0)
    wait_until(lambda: "Working it out…" in panel.lines)
    assert not any(row.is_dim for row in panel.list.rows)
    user.is_hasty = False
    user.click_state("Abnormal X-ray", "no")
    assert cancelled.is_set() and not any(row.is_dim for row in panel.list.rows)


def test_nothing_waits_for_the_combination_and_its_refusal_is_told_in_place(
    user, panel, monkeypatch
):
    may_end = Event()

    def refuse(engine, evidence, keys, progress):
        while not may_end.wait(0.005):
            progress.check()
        raise TooWideError("It needs 9 GB.", details="More words.")

    monkeypatch.setattr(full_diagnosis, "most_probable", refuse)
    user.is_hasty = True
    user.click_state("Abnormal X-ray", "yes")
    wait_until(
        lambda: "Looking for the most likely" in panel.text and user.window.status.fit.is_current
    )
    panel.click("Tuberculosis")
    wait_until(lambda: f"Why Tuberculosis is at {user.reads('Tuberculosis')}" in panel.lines)
    may_end.set()
    wait_until(lambda: "too wide for this. It needs 9 GB." in panel.text)
    assert user.told == ""


def test_estimated_causes_look_it(user, panel):
    user.document.recalculate(replace(user.document.settings, method="loopy"))
    user.settle()
    assert "≈" in panel.lines[1] and "These are estimates" in panel.text


def test_a_model_too_wide_shows_what_it_can(user):
    user.start_with(grid(16))
    user.document.recalculate(replace(user.document.settings, memory_mb=0.2))
    user.settle()
    user.menu("Analyse", "Pick the cause")
    corner = user.document.network.nodes[0]
    user.type(f"{corner.label}\n")
    lead = percent(corner.definition.probabilities.max())
    text = Reader(user).text
    assert user.document.answer is None and f" {lead}\n" in text
    assert "What to check next\nThe model is too wide for this. An exact answer needs" in text
