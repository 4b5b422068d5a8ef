import numpy as np
import pytest

import jtdesk
from jtdesk.document.evidence.pasted_series import paste_series
from jtdesk.document.shown_step import Moment
from jtdesk.model.address import address_of
from tests.analysis.decisions.test_missed_observations import managed as surveyed
from tests.analysis.test_advice_over_time import MOVE, managed
from tests.networks import clinic
from tests.temporal import forward_backward, wear
from tests.ui.diagnosis.reader import Reader


def turn_to(user, *moment):
    user.document.show(Moment(*moment))
    user.settle()


def test_the_diagnosis_follows_the_step_and_enters_findings_there(user):
    user.start_with(wear())
    reader = Reader(user)
    turn_to(user, 4)
    reader.click("yes", within="Sign (month 4)")
    assert list(user.document.findings) == [address_of(user.node("Sign").key, 4)]
    turn_to(user, 2)
    assert "Wear (month 2)" in reader.text and "Sign (month 4): yes" in reader.text
    assert f"{forward_backward(6, {4: 0})[1][2][0]:.0%}" in reader.text
    turn_to(user, 2, True)
    assert f"{forward_backward(6, {})[1][2][0]:.0%}" in reader.text
    assert "Sign (month 4)" not in reader.text


def test_the_next_open_decision_is_advised_on(user):
    user.start_with(managed(10))
    user.click_state("Healthy", "no")
    assert "Act (year 0)" in Reader(user).text


def test_a_finding_waits_for_the_options_taken_before_it(user):
    user.start_with(managed(10))
    turn_to(user, 3)
    user.click_state("Survey", "no")
    assert "Which option was taken from year 0 to year 2?" in user.told
    assert user.document.answer is not None and not user.document.findings
    user.push("Take “leave” each time", user.window.banner)
    healthy = np.array([0.5, 0.5]) @ np.linalg.matrix_power(MOVE[:, 1], 3) * [0.2, 0.7]
    assert user.document.answer.of(user.node("Healthy")) == pytest.approx(healthy / healthy.sum())
    user.press("Ctrl+Z")
    assert not user.document.findings


def test_only_the_next_open_decision_has_figures(user):
    user.start_with(managed(10))
    assert "–" not in user.card("Act").figures
    turn_to(user, 9)
    assert user.card("Act").figures == ["–", "–"]
    assert user.card("Act").best == (1,)


def test_a_card_names_what_a_years_decision_waits_for(user):
    user.start_with(managed(2))
    prospect = user.document.answer.prospect(user.node("Act"))
    waiting = prospect._replace(awaited=(user.document.address(user.node("Healthy").key),))
    assert waiting.summary(user.node("Act"), user.document.network) == "depends on Healthy (year 0)"


def test_adding_time_says_what_is_next_and_shows_the_charts_tab(user):
    user.start_with(clinic())
    user.press("Ctrl+K")
    user.type("year\n")
    user.type("10 years\n")
    tabs = user.window.docks.lower.tabs
    assert "every year starts afresh" in user.told and tabs.width() >= tabs.sizeHint().width()


def test_a_longer_series_is_refused_if_it_is_impossible(user):
    build = jtdesk.Builder(steps=2)
    build.chance("Dead", ["yes", "no"], ["Dead@-1"], table=[[1, 0], [0.1, 0.9]], first=[0.1, 0.9])
    user.start_with(build.network())
    user.select("Dead")
    paste_series(user.document, "no\nyes\nno", adds_steps=True)
    user.settle()
    assert "impossible" in user.told and user.document.answer and not user.document.findings


def test_the_policy_and_the_chart_need_no_asking(user):
    user.start_with(managed(10))
    assert [line.label for line in user.panel("Over time").chart.plot.lines] == ["Healthy"]
    turn_to(user, 4)
    user.select("Act")
    lines = user.panel("Table").policy.sentences.toPlainText().splitlines()
    assert lines[:2] == ["Act (year 4):", "Choose “restore”."]


def test_every_panel_opens(user):
    for network in (managed(4), wear()):
        user.start_with(network)
        user.click_state("Survey" if network.decisions else "Sign", "yes")
        turn_to(user, 2)
        for panel in list(user.window.docks.panels):
            user.window.docks.show(panel)
            user.settle()
        assert user.document.answer is not None and not user.told


def test_surveys_that_were_not_made_hold_up_no_advice(user):
    user.start_with(surveyed(4))
    turn_to(user, 1)
    user.click_state("Survey", "no")
    user.push("Take “leave”", user.window.banner)
    text = Reader(user).text
    assert "Act (year 1): restore." in text and "not observed: Survey (year 0)" in text
