import numpy as np
import pytest

from jtdesk.analysis.impossible_findings import Zero
from jtdesk.document.evidence import cases
from jtdesk.document.evidence.show_zeros import find_zeros, impossible_findings
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.edits.nodes import add_node, remove_nodes, retitle_node
from jtdesk.model.edits.numeric_states import set_intervals
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Force, Hold, Is
from jtdesk.model.progress import UNWATCHED
from jtdesk.text import typed_findings
from tests.edits import set_rows
from tests.networks import build, clinic, yes_no

A, B, C = range(3)
YES, NO = range(2)
COLOUR = build(("Colour", ["red", "green", "blue"], [], [[0.5, 0.3, 0.2]])).nodes[0]


def copies():
    return build(yes_no("A", [], 0.3), yes_no("B", ["A"], 1, 0), yes_no("C", ["B"], 1, 0))


def enter(bench, *findings):
    for key, finding in findings:
        bench.document.propose("", {key: finding})
        bench.settle()


def zeros(document):
    return find_zeros(document.network, impossible_findings(document), UNWATCHED)


def test_the_latest_finding_comes_last(bench):
    document = bench.open(clinic())
    enter(bench, (0, Is(0)), (1, Is(0)), (0, Is(1)))
    assert list(document.network.findings.items()) == [(1, Is(0)), (0, Is(1))]
    document.retract([1])
    assert bench.settle().network.findings == {0: Is(1)}


def test_a_force_that_the_other_findings_need_cannot_be_retracted(bench):
    findings = {A: Is(YES), B: Force(NO), C: Is(NO)}
    document = bench.open(set_findings(copies(), findings))
    document.retract([B])
    assert bench.settle().network.findings == findings and document.answer is not None
    assert "on “B”, the tables rule out A = yes and C = no together" in document.messages[0].text
    assert zeros(document) in ([Zero(B, (YES, NO))], [Zero(C, (YES, NO))])


def test_a_later_force_does_not_let_a_hasty_impossible_finding_in(bench, spy):
    document = bench.open(copies())
    with spy.holding():
        for change in ({A: Is(YES)}, {C: Is(NO)}, {B: Force(NO)}):
            document.propose("", change)
    assert bench.settle().network.findings == {A: Is(YES), B: Force(NO)}


def test_impossible_findings_can_be_retracted_one_at_a_time(bench):
    document = bench.open(set_findings(copies(), {A: Is(YES), B: Is(NO), C: Is(YES)}))
    enter(bench, (A, None))
    assert document.network.findings.keys() == {B, C} and document.answer is None
    enter(bench, (B, None))
    assert bench.belief("A") == 1


@pytest.mark.parametrize(
    ("first", "zero"), [(Is(YES), (YES, NO)), (Hold({YES: 0.3, NO: 0.7}), (NO, YES))]
)
def test_a_hold_that_cannot_be_met_leads_to_a_zero(bench, first, zero):
    document = bench.open(copies())
    enter(bench, (A, first), (B, Hold({YES: 0.6, NO: 0.4})))
    assert document.network.findings == {A: first}
    assert "cannot meet the held probabilities of B together" in document.messages[0].text
    assert zeros(document) == [Zero(B, zero)]


def test_steps_pass_over_edits_and_follow_undo(bench):
    document = bench.open(clinic())
    enter(bench, (A, Is(YES)), (B, Is(NO)))
    document.edit("", lambda network: set_rows(network, A, {0: [0.4, 0.6]}))
    document.go_in_findings(-1)
    document.go_in_findings(-1)
    assert bench.settle().findings == {} and not document.can_go_in_findings(-1)
    assert bench.belief("Smoker") == pytest.approx(0.4)
    document.undo()
    assert document.findings == {A: Is(YES)}
    document.go_in_findings(1)
    assert document.findings == {A: Is(YES), B: Is(NO)} and not document.can_go_in_findings(1)
    document.go_in_findings(-1)
    enter(bench, (C, Is(YES)))
    assert not document.can_go_in_findings(1)


@pytest.mark.parametrize("is_undone", [True, False])
def test_an_old_finding_returns_to_its_node_and_never_to_a_new_one(bench, is_undone):
    document = bench.open(copies())
    enter(bench, (C, Is(YES)), (A, Is(YES)), (C, None))
    document.edit("", lambda network: remove_nodes(network, [C]))
    if is_undone:
        document.undo()
    else:
        document.edit("", lambda network: add_node(network, "New"))
    assert (C in document.network.index) == is_undone
    document.go_in_findings(-1)
    assert document.findings == ({C: Is(YES), A: Is(YES)} if is_undone else {})


def test_an_old_measurement_finds_its_new_interval(bench):
    document = bench.open(set_intervals(copies(), A, [0, 10, 20]))
    enter(bench, (A, Is(YES, 8.0)), (A, None))
    document.edit("", lambda network: set_intervals(network, A, [0, 5, 20]))
    document.go_in_findings(-1)
    assert document.findings == {A: Is(NO, 8.0)}


def test_a_step_back_withdraws_a_finding_that_still_waits(bench, spy):
    document = bench.open(clinic())
    enter(bench, (A, Is(YES)))
    with spy.holding():
        document.toggle(B, YES)
        document.go_in_findings(-1)
    assert bench.settle().findings == {A: Is(YES)}


def test_the_bookmark_follows_its_case_through_edits(bench):
    document = bench.open(clinic())
    for key in (A, B):
        enter(bench, (key, Is(YES)))
        cases.save(document)
    enter(bench, (C, Is(YES)))
    cases.rename(document, 1, "Second")
    cases.delete(document, 0)
    document.edit("", lambda network: retitle_node(network, A, "Smokes"))
    assert cases.left_behind(document) == 0
    document.retract(document.findings)
    assert bench.settle().current_case.position is None


def test_a_report_errs_evenly_and_reads_back():
    report = typed_findings.report(COLOUR, 1, "70")
    assert report.weights == {0: 0.15, 1: 0.7, 2: 0.15}
    assert typed_findings.as_report(report, COLOUR) == (1, 0.7)
    raw = typed_findings.likelihoods(COLOUR, ["90", "1/5", "20%"])
    assert typed_findings.as_report(raw, COLOUR) is None


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ({0: "0"}, [0, 0.6, 0.4]),
        ({0: "70", 1: "30"}, [0.7, 0.3, 0]),
        ({0: "33,3", 1: "33.3", 2: "33.3%"}, [1 / 3] * 3),
    ],
)
def test_a_hold_shares_the_rest(typed, held):
    weights = typed_findings.hold(COLOUR, typed, [0.5, 0.3, 0.2]).weights
    np.testing.assert_allclose(list(weights.values()), held)


@pytest.mark.parametrize(
    ("attempt", "told"),
    [
        (lambda: typed_findings.report(COLOUR, 0, "0.8"), "blind guess"),
        (lambda: typed_findings.likelihoods(COLOUR, ["0"] * 3), "at least one state"),
        (lambda: typed_findings.likelihoods(COLOUR, ["5", "", "5"]), "“green” needs a number"),
        (lambda: typed_findings.hold(COLOUR, {0: "80", 1: "30"}, [1, 0, 0]), "add up to 110%"),
        (lambda: typed_findings.ruling_out(COLOUR, {0, 1, 2}), "some state"),
    ],
)
def test_mistakes_are_named(attempt, told):
    with pytest.raises(JtdeskError, match=told):
        attempt()
