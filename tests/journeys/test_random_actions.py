"""Seeded random actions, faster than the engine answers. benchmarks/soak.py is the long run."""

from dataclasses import replace

import pytest

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.shown_step import Moment
from jtdesk.files.examples import EXAMPLES
from tests.edits import set_rows
from tests.files.native.samples import with_time
from tests.journeys.rambler import Rambler
from tests.journeys.soundness import check_beliefs, ramble
from tests.networks import clinic


@pytest.fixture(autouse=True)
def uncaptured(capfd):
    """A hang ends the process, and pytest would take the stacks that it prints with it."""
    with capfd.disabled():
        yield


def test_nothing_goes_wrong(dispatcher, qtbot, tmp_path):
    faults = []
    with Rambler(dispatcher, 0, tmp_path, large_nodes=30) as rambler:
        ramble(rambler, 200, faults.append)
    assert not faults, faults[0]


def test_a_fault_that_is_only_logged_is_noticed(dispatcher, qtbot, tmp_path):
    faults = []
    with Rambler(dispatcher, 0, tmp_path, large_nodes=3) as rambler:
        rambler.act = lambda: rambler.document.start(Priority.LAYOUT, "", lambda _: 1 / 0, str, str)
        ramble(rambler, 1, faults.append)
    assert "ZeroDivisionError" in faults[0]


def test_a_stale_belief_is_noticed(user):
    user.start_with(clinic())
    history = user.document.history
    edited = set_rows(user.document.network, 0, {0: [0.5, 0.5]})
    history.steps[0] = replace(history.current, network=edited)
    with pytest.raises(AssertionError, match="earlier model"):
        check_beliefs(user.window)


def test_a_stale_cause_is_noticed(user):
    user.start_with(EXAMPLES[0].load())
    assert "Diagnosis" in check_beliefs(user.window)
    causes = user.window.docks.panels["Diagnosis"].queries.causes
    causes.value = [replace(each, probability=0.999) for each in causes.value]
    with pytest.raises(AssertionError, match="cause is stale"):
        check_beliefs(user.window)


def test_a_case_as_known_then_is_not_taken_for_stale(user):
    user.start_with(with_time())
    user.document.show(Moment(1, is_filtered=True))
    now, *_, late = user.panel("Compare").comparison.columns
    assert "Compare" in check_beliefs(user.window)
    late.outcome = now.outcome
    with pytest.raises(AssertionError, match="case is stale"):
        check_beliefs(user.window)
