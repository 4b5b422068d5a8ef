"""Whether what the panels hold agrees with an engine that has just been compiled."""

import pytest

from jtdesk.analysis.diagnosis.next_checks import Advice
from jtdesk.analysis.diagnosis.why import Why
from jtdesk.analysis.sensitivity.summary import SensitivitySummary
from jtdesk.document.live.comparison_table import CaseBeliefs


def near(value):
    return pytest.approx(value, abs=1e-6)


def _diagnosis(panel, engine, beliefs):
    queries = panel.queries
    causes, why, advice = queries.causes.value, queries.why.value, queries.advice.value
    assert queries.is_current, "The diagnosis never came."
    for cause in causes if isinstance(causes, list) else ():
        assert cause.probability == near(beliefs[cause.node][cause.state]), "A cause is stale."
        yield
    if isinstance(why, Why):
        assert why.belief == near(beliefs[why.node][why.state]), "The why is stale."
        yield
    for check in advice.checks if isinstance(advice, Advice) else ():
        # A continuous node's results are ranges, which the beliefs do not name.
        for result in () if engine.network.by_name[check.node].is_continuous else check.results:
            assert result.chance == near(beliefs[check.node][result.state]), "A check is stale."
            yield


def _sensitivity(panel, engine, beliefs):
    part = panel.queries.study
    if not part.is_wanted:
        return
    assert part.is_current, "The sensitivity never came."
    if isinstance(study := part.value, SensitivitySummary):
        true = study.target.chance(engine.network, beliefs.of(study.target.node))
        assert study.belief == near(true), "The sensitivity is stale."
        yield


def _compare(panel, engine, beliefs):
    network = engine.network
    for column in panel.comparison.columns:
        if isinstance(column.outcome, CaseBeliefs):
            case = network if column.case is None else network.cases[column.case]
            true = engine.beliefs(panel.document.moment.known(case.findings))
            for key, shown in column.outcome.beliefs.items():
                assert shown == near(true.of(key)), "A compared case is stale."
                yield


def _expectations(panel, engine, beliefs):
    network = engine.network
    expected = [(case, each) for case in network.cases for each in case.expectations]
    if verdicts := panel.watch.current:
        assert [(each.case, each.expectation) for each in verdicts] == expected
    for verdict in verdicts:
        if verdict.probability is not None:
            node = network.node(verdict.expectation.node)
            true = engine.beliefs(verdict.case.findings).of(node.key)
            position = node.state_positions[verdict.expectation.state]
            assert verdict.probability == near(true[position]), "A verdict is stale."
            yield


_CHECKS = {
    "Diagnosis": _diagnosis,
    "Sensitivity": _sensitivity,
    "Compare": _compare,
    "Expectations": _expectations,
}


def check_panels(window, engine, beliefs):
    """Gives the title of a panel in sight for each of its numbers that was compared."""
    panels = window.docks.panels
    shown = [title for title in _CHECKS if panels[title].isVisible()]
    return [title for title in shown for _ in _CHECKS[title](panels[title], engine, beliefs)]
