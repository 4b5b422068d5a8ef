from dataclasses import replace

import numpy as np
import pytest

from jtdesk.model.edits.arcs import set_trend
from jtdesk.model.edits.new_parent import move_arc
from jtdesk.model.edits.nodes import add_node
from jtdesk.model.edits.numbers import define
from jtdesk.model.edits.numeric_states import set_values
from jtdesk.model.errors import CycleError, ModelError
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.learned_counts import LearnedCounts
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.ranked import Ranked
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.validation import validate
from tests.networks import build, yes_no

OLD, OTHER, CHILD, BELOW, NEW = range(5)
SWAPPED = [2, 3, 0, 1]
"""The old rows, in the order that they have when the first parent's states are reversed."""


def model(*states):
    network = build(
        yes_no("Old", [], 0.1),
        yes_no("Other", [], 0.2),
        yes_no("Child", ["Old", "Other"], 0.9, 0.7, 0.4, 0.05),
        yes_no("Below", ["Child"], 0.8, 0.3),
    )
    return add_node(network, "New", states)


@pytest.mark.parametrize(
    "kind", [None, Logic, NoisyMax, Ranked, Interpolated, Formula, Deterministic]
)
@pytest.mark.parametrize(
    ("states", "rows"),
    [(("yes", "no"), range(4)), (("No", "Yes"), SWAPPED), (("working", "failed"), SWAPPED)],
)
def test_each_row_keeps_its_meaning(kind, states, rows):
    network = model(*states)
    if kind:
        network = define(network, CHILD, kind.for_family(network.family(CHILD)))
    moved = validate(move_arc(network, OLD, CHILD, NEW))
    assert moved.node(CHILD).parents == (NEW, OTHER)
    assert type(moved.node(CHILD).definition) is (kind or Table)
    expected = network.table(CHILD).probabilities[list(rows)]
    assert moved.table(CHILD).probabilities == pytest.approx(expected)


def test_sources_trends_and_counts_follow_and_learned_rows_ask_to_be_checked():
    network = set_trend(set_trend(model("no", "yes"), OLD, CHILD, 1), OTHER, CHILD, 1)
    before = Table.of(network.table(CHILD).probabilities, RowStatus.REVIEWED, list("abcd"))
    counts = np.array([[9.0, 1], [0, 0], [0, 0], [0, 0]])
    learned = LearnedCounts(Fingerprint("10 cases", 1, 10, (), 0, 0, ()), counts, counts.sum(1))
    table = replace(before, status=np.array([4, 3, 3, 3], np.uint8)).with_learned(before, [learned])
    node = move_arc(define(network, CHILD, table), OLD, CHILD, NEW).node(CHILD)
    assert node.trends == {NEW: -1, OTHER: 1}
    assert node.definition.sources.tolist() == list("cdab")
    assert node.definition.learned[0].counts.tolist() == counts[SWAPPED].tolist()
    assert node.definition.status.tolist() == [3, 3, RowStatus.DERIVED, 3]


@pytest.mark.parametrize("states", [("left", "right"), ("yes", "no", "unsure"), ("low", "high")])
def test_unlike_states_are_refused_by_name(states):
    with pytest.raises(ModelError, match=rf"“Old” \(yes, no\), and “New” \({', '.join(states)}\)"):
        move_arc(model(*states), OLD, CHILD, NEW)


def test_other_numbers_a_loop_and_a_second_arc_are_refused():
    network = model("yes", "no")
    with pytest.raises(ModelError, match="other states"):
        move_arc(set_values(network, NEW, [5, 7]), OLD, CHILD, NEW)
    with pytest.raises(CycleError, match="Below → Child → Below"):
        move_arc(network, OLD, CHILD, BELOW)
    with pytest.raises(ModelError, match="already"):
        move_arc(network, OLD, CHILD, OTHER)
