import pickle
from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.engine.engine import compile_network
from jtdesk.lowering.lower import lower
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import retitle_node
from jtdesk.model.findings import Force, Hold, Is
from jtdesk.model.table import Table


def alarm():
    build = jtdesk.Builder()
    for name in "ABC":
        build.chance(name, ["yes", "no"], table=[0.1, 0.9])
    build.chance("Bell", ["yes", "no"], ["A", "B", "C"], noisy_or=[0.9, 0.5, 0.2], leak=0.0)
    build.chance("Call", ["yes", "no"], ["Bell"], table=[[0.7, 0.3], [0.0, 1.0]])
    return build.network()


def test_a_gate_is_a_chain_of_helpers_that_lead_back_to_it():
    graph, variables = lower(alarm())
    assert [graph.scopes[at] for at in variables.factors(3)] == [(0, 5), (1, 5, 6), (2, 6, 3)]
    assert [variables.address(at) for at in range(7)] == [0, 1, 2, 3, 4, 3, 3]
    assert variables.origin(5, 1) == (3, None)
    assert variables.origin(4, 2) == (4, (1, 0))


def test_findings_of_every_kind_are_encoded():
    evidence = {0: Is(1), 1: Force(0), 4: Hold({0: 0.25, 1: 0.75})}
    weights, forced, holds, _ = lower(alarm()).map.encode(evidence)
    assert weights.tolist() == [0, 1, 1, 0, 1, 1, 1, 1, 0.25, 0.75, 1, 1, 1, 1]
    assert forced == {1: 0} and holds[4].tolist() == [0.25, 0.75]


def test_the_tree_is_kept_exactly_as_long_as_the_shapes_are():
    network = alarm()
    engine = compile_network(network)
    tree = engine.tree
    rare = replace(network.node(0), definition=Table.of([0.01, 0.99]))
    engine.reload(retitle_node(with_nodes(network, [rare]), 4, "Phone"))
    assert engine.tree is tree
    assert engine.infer()["Bell"]["yes"] == pytest.approx(1 - 0.991 * 0.95 * 0.98)
    engine.reload(with_nodes(network, [replace(network.node(3), definition=network.table(3))]))
    assert engine.tree is not tree
    assert engine.infer()["Bell"]["yes"] == pytest.approx(1 - 0.91 * 0.95 * 0.98)


@pytest.mark.parametrize("count", range(1, 8))
def test_beliefs_of_any_number_of_states_are_read_and_pickled(count):
    build, shares = jtdesk.Builder(), np.arange(1, count + 1) / sum(range(count + 1))
    build.chance("Other", ["yes", "no"], table=[0.5, 0.5])
    build.chance("Die", states := list("abcdefg")[:count], table=shares)
    beliefs = jtdesk.compile(build.network()).infer({"Other": "no"})
    beliefs["Die"].clear()
    for each in (beliefs, pickle.loads(pickle.dumps(beliefs))):
        assert each["Die"] == pytest.approx(dict(zip(states, shares, strict=True)))
