from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from jtdesk.model.change import Change, compare
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.causes_and_checks import mark_cause
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.edits.nodes import add_node, describe_node, remove_nodes, retitle_node
from jtdesk.model.edits.numbers import define, set_factor
from jtdesk.model.edits.states import add_state, move_state, remove_state, rename_state
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Case, Hold, Is, IsNot
from jtdesk.model.identity import identity_of
from jtdesk.model.network import OF_NODES
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import RowStatus
from jtdesk.model.validation import validate
from tests.edits import remove_arc, set_rows
from tests.files.native.samples import bits
from tests.model.oracles import parent_joint, seeds
from tests.networks import build, clinic, joint, random_field, random_network, random_rows, yes_no

GATE = NoisyMax((1, 0), (0.9, 0.1), {})


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (lambda n: clinic(), Change.NONE),
        (lambda n: set_rows(n, 0, {0: (0.1, 0.9)}), Change.NONE),
        (lambda n: move_nodes(n, {0: (1, 2)}), Change.APPEARANCE),
        (lambda n: retitle_node(n, 0, "Smokes"), Change.APPEARANCE),
        (lambda n: describe_node(n, 0, "Daily"), Change.APPEARANCE),
        (lambda n: rename_state(n, 0, 0, "daily"), Change.APPEARANCE),
        (lambda n: replace(n, cases=(Case("c"),)), Change.APPEARANCE),
        (lambda n: set_rows(n, 0, {0: (0.1, 0.9)}, RowStatus.REVIEWED), Change.APPEARANCE),
        (lambda n: set_rows(n, 0, {0: (0.2, 0.9)}), Change.APPEARANCE),
        (lambda n: set_findings(n, {0: Is(0)}), Change.FINDINGS),
        (lambda n: set_rows(n, 0, {0: (0.2, 0.8)}), Change.TABLES),
        (
            lambda n: rename_state(set_rows(n, 0, {0: (1, 0)}), 0, 0, "y"),
            Change.TABLES | Change.APPEARANCE,
        ),
        (lambda n: define(n, 4, Deterministic(np.array([0, 1]))), Change.TABLES),
        (lambda n: define(n, 4, GATE), Change.TABLES),
        (lambda n: add_arc(n, 0, 4), Change.STRUCTURE),
        (lambda n: add_node(n, "New"), Change.STRUCTURE),
        (lambda n: add_state(n, 4, "unclear"), Change.STRUCTURE),
        (lambda n: move_state(n, 4, 0, 1), Change.STRUCTURE),
        (lambda n: add_node(remove_nodes(n, [4]), "Xray"), Change.STRUCTURE),
    ],
)
def test_what_an_edit_changes(edit, change):
    network = clinic()
    assert compare(network, edit(network)) == compare(edit(network), network) == change


def test_the_numbers_of_gates_and_factors_leave_the_structure():
    gated = define(clinic(), 4, GATE)
    assert compare(gated, define(gated, 4, replace(GATE, leak=(0.5, 0.5)))) == Change.TABLES
    field = random_field(0)
    assert compare(field, set_factor(field, 0, field.factors[0].values + 1)) == Change.TABLES
    assert compare(field, replace(field, factors=field.factors[1:])) == Change.STRUCTURE


def random_edit(network, rng):
    def one_of(items):
        return items[rng.integers(len(items))]

    if len(network.nodes) < 3:
        return add_node(network, "new")
    node, other = one_of(network.nodes), one_of(network.nodes)
    key, state, size = node.key, one_of(node.state_keys), len(node.states)
    rows = network.family(key).row_count
    row, cells = int(rng.integers(rows)), tuple(random_rows(rng, 1, size, zeros=0.4)[0].tolist())
    effects = {p: {network.node(p).state_keys[0]: cells} for p in node.parents}
    findings = [Is(state), Hold(dict(zip(node.state_keys, cells, strict=True)))]
    findings += [IsNot(frozenset({state}))] * (size > 1)
    edits = [
        lambda: add_arc(network, other.key, key),
        lambda: add_arc(network, key, other.key),
        lambda: remove_arc(network, one_of(node.parents or [key]), key, parent_joint(network)),
        lambda: remove_nodes(network, {key, other.key}),
        lambda: add_state(network, key, one_of("abc")),
        lambda: remove_state(network, key, state),
        lambda: move_state(network, key, state, 0),
        lambda: rename_state(network, key, state, one_of("abc")),
        lambda: retitle_node(network, key, one_of(["a b", "a-b"])),
        lambda: set_rows(network, key, {row: cells}),
        lambda: set_rows(network, key, {row: [0.25] * size}),
        lambda: define(network, key, Deterministic(rng.choice([*node.state_keys, -1], rows))),
        lambda: define(network, key, NoisyMax(node.state_keys, cells, effects)),
        lambda: set_findings(network, {**network.findings, key: one_of(findings)}),
        lambda: replace(network, cases=(*network.cases, Case("case", network.findings))),
    ]
    try:
        return one_of(edits)()
    except ModelError:
        return network


@given(seeds)
def test_any_edits_keep_a_network_sound_and_its_past_intact(seed):
    rng = np.random.default_rng(seed)
    history = [random_network(seed, nodes=6, states=(1, 3), zeros=0.3)]
    recorded = [bits(history[0])]
    for _ in range(25):
        old, new = history[-1], validate(random_edit(history[-1], rng))
        change = compare(old, new)
        assert (change == Change.NONE) == (old == new)
        if not change & (Change.TABLES | Change.STRUCTURE):
            assert np.array_equal(joint(old), joint(new))
        history.append(new)
        recorded.append(bits(new))
    assert [bits(network) for network in history] == recorded


@pytest.mark.parametrize(
    "edit",
    [
        lambda network: add_arc(network, 1, 2),
        lambda network: add_node(network, "New"),
        lambda network: retitle_node(network, 0, "Other"),
        lambda network: mark_cause(network, 0, 0, False),
        lambda network: mark_cause(network, 1, 0, True),
        lambda network: remove_nodes(network, [39]),
        lambda network: retitle_node(network, 1, "Other"),
    ],
)
def test_look_ups_that_outlast_an_edit_are_still_true(edit):
    def look_ups(network):
        return [getattr(network, name) for name in OF_NODES], identity_of(network)

    old = mark_cause(build(*(yes_no(f"n{at}", [], 0.5) for at in range(40))), 0, 0, True)
    look_ups(old)
    new = edit(old).following(old)
    assert look_ups(new) == look_ups(replace(new))
