from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from jtdesk.model.diagram_layout import Diagram, Group
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import (
    add_node,
    remove_nodes,
    rename_node,
    retitle_node,
    without_parents,
)
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Case, Is
from jtdesk.model.network import Network
from jtdesk.model.table import Table
from jtdesk.model.validation import validate
from tests.model.oracles import marginal, parent_joint, seeds
from tests.networks import clinic, joint, random_field, random_network


def test_a_new_node_is_unfilled_and_placed():
    network = move_nodes(add_node(Network(), "Abnormal X-ray"), {0: (3.0, 4.0)})
    (node,) = network.nodes
    assert (node.name, node.title) == ("Abnormal_X_ray", "Abnormal X-ray")
    assert node.definition == Table.unfilled(1, 2)
    assert network.diagram.positions == {node.key: (3.0, 4.0)}


def test_any_title_gets_an_identifier_of_its_own():
    titles = ["a b", "a_b", "a-b", "a b 2", "//", "=1+1", "<b>&", "Größe", "温度", "", "50%"]
    network = Network()
    for title in titles:
        network = add_node(network, title, ["2", "1", "01", "1.0"])
    assert [node.title for node in validate(network).nodes] == titles
    assert list(network.by_name)[:3] == ["a_b", "a_b_2", "a_b_3"]
    assert {"Größe", "温度"} < network.by_name.keys()


def test_an_identifier_follows_the_title_until_it_is_chosen():
    network = retitle_node(add_node(Network(), "Pump"), 0, "Main pump")
    assert network.node(0).name == "Main_pump"
    assert retitle_node(rename_node(network, 0, "P1"), 0, "Spare").node(0).name == "P1"
    assert retitle_node(clinic(), 0, "Smokes").node(0).name == "Smoker"


def test_an_identifier_is_unique_and_not_empty():
    assert rename_node(clinic(), 0, "Smoker") == clinic()
    for name in ("Cancer", ""):
        with pytest.raises(ModelError, match="identifier"):
            rename_node(clinic(), 0, name)


def test_a_removed_node_takes_its_findings_and_places_along():
    groups = (Group(0, "Both", frozenset({1, 2})), Group(1, "Alone", frozenset({4})))
    diagram = Diagram({1: (0, 0), 2: (5, 5)}, {2: "#000000"}, (), groups)
    findings = {2: Is(0), 3: Is(1)}
    network = replace(clinic(), diagram=diagram, findings=findings, cases=(Case("c", findings),))
    edited = validate(remove_nodes(network, [2, 4]))
    assert edited.findings == edited.cases[0].findings == {3: Is(1)}
    assert edited.diagram == Diagram({1: (0, 0)}, groups=(Group(0, "Both", frozenset({1})),))
    assert list(edited.arcs()) == [(0, 1), (1, 3)]


@given(seeds)
def test_each_orphan_gets_its_rows_given_the_parents_that_stay(seed):
    network = random_network(seed, nodes=7)
    gone = set(np.random.default_rng(seed).choice(7, 3, replace=False).tolist())
    left = [without_parents(network, key, gone, parent_joint(network)) for key in network.index]
    edited = validate(remove_nodes(with_nodes(network, left), gone))
    for node in edited.nodes:
        family = marginal(network, [*node.parents, node.key]).reshape(-1, len(node.states))
        expected = family / family.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(node.definition.probabilities, expected, rtol=1e-11)


@given(seeds)
def test_a_node_in_one_factor_is_summed_out_of_a_field(seed):
    network = random_field(seed, factors=4)
    for axis, node in enumerate(network.nodes):
        edited = validate(remove_nodes(network, [node.key]))
        if sum(node.key in factor.nodes for factor in network.factors) <= 1:
            np.testing.assert_allclose(joint(edited), joint(network).sum(axis), rtol=1e-12)
