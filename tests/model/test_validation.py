import math
from dataclasses import replace

import pytest
from hypothesis import given

from jtdesk.model import limits
from jtdesk.model.diagram_layout import Diagram, Note
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.findings import Case, Hold, Is, IsNot, Likelihood
from jtdesk.model.node import State
from jtdesk.model.table import Table
from jtdesk.model.validation import parents_first, validate
from tests.model.oracles import seeds
from tests.networks import clinic, random_network


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "Cancer"}, "identifier “Cancer”"),
        ({"parents": (9,)}, "not in the model"),
        ({"parents": (3, 3)}, "twice"),
        ({"parents": (4,)}, "loop: Xray → Xray"),
        ({"states": (State(0, "a"), State(0, "b"))}, "same key"),
        ({"states": (State(-1, "a"), State(0, "b"))}, "negative"),
        ({"definition": Table.of([[1, 0]])}, "needs 2 rows of 2"),
        ({"definition": Table.of([[1, 0], [0.5, 0.4]])}, "given Breath = no does not sum"),
        ({"definition": Table.of([[0, 0], [1, 0]])}, "given Breath = yes does not sum"),
        ({"definition": Table.of([[1e308, 1e308], [1, 0]])}, "given Breath = yes does not sum"),
        ({"definition": Table.of([[1, 0], [1.2, -0.2]])}, "given Breath = no holds a negative"),
        ({"definition": Table.of([[1, 0], [math.nan, 1]])}, "given Breath = no holds"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_unsound_node(fields, cause):
    with pytest.raises(ModelError, match=cause):
        validate(with_nodes(clinic(), [replace(clinic().node(4), **fields)]))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"factors": ()}, "has no arcs"),
        ({"findings": {9: Is(0)}}, "not in the model"),
        ({"findings": {0: IsNot(frozenset({0, 1}))}}, "does not fit"),
        ({"findings": {0: Likelihood({0: -1.0, 1: 2.0})}}, "does not fit"),
        ({"findings": {0: Hold({0: 0.5, 1: 2.0})}}, "does not fit"),
        ({"cases": (Case("c", {0: Is(7)}),)}, "does not fit"),
        ({"diagram": Diagram({0: (math.nan, 0)})}, "position"),
        ({"diagram": Diagram(colours={0: "red"})}, "colour"),
        ({"diagram": Diagram(notes=(Note(1, "", (0, 0)),) * 2)}, "same key"),
    ],
)
def test_an_unsound_network(fields, cause):
    with pytest.raises(ModelError, match=cause):
        validate(replace(clinic(), **fields))


@pytest.mark.parametrize(("limit", "most"), [("NODES", 5), ("STATES", 2), ("CELLS", 8)])
def test_a_limit_allows_its_own_value(monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    network = clinic()
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(LimitError, match="limit"):
        validate(network)


@given(seeds)
def test_parents_come_first(seed):
    network = random_network(seed)
    order = parents_first(network)
    assert sorted(order) == sorted(network.index)
    assert all(order.index(parent) < order.index(child) for parent, child in network.arcs())
