import math
from dataclasses import replace

import numpy as np
import pytest

from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Force, Hold, Is, IsNot, Likelihood, describe, state_weights
from jtdesk.model.named_findings import read_finding, read_findings
from jtdesk.model.node import Node, State
from jtdesk.model.table import Table
from tests.networks import clinic

GRADE = Node(
    0,
    "grade",
    (State(5, "2"), State(3, "1"), State(8, "01"), State(0, "1.0")),
    Table.unfilled(1, 4),
)


def numeric(*states):
    return replace(GRADE, states=tuple(State(at, str(at), **s) for at, s in enumerate(states)))


@pytest.mark.parametrize(
    ("written", "finding", "weights"),
    [
        ("1", Is(3), [0, 1, 0, 0]),
        ("01", Is(8), [0, 0, 1, 0]),
        (np.str_("1.0"), Is(0), [0, 0, 0, 1]),
        ([2, 0, 0.5, 0], Likelihood({5: 2, 3: 0, 8: 0.5, 0: 0}), [2, 0, 0.5, 0]),
        (np.arange(4), Likelihood({5: 0, 3: 1, 8: 2, 0: 3}), [0, 1, 2, 3]),
        ({"not": ["2", "01"]}, IsNot(frozenset({5, 8})), [0, 1, 0, 1]),
        ({"not": "01"}, IsNot(frozenset({8})), [1, 1, 0, 1]),
        ({"hold": [0.5, 0.5, 0, 0]}, Hold({5: 0.5, 3: 0.5, 8: 0, 0: 0}), [0.5, 0.5, 0, 0]),
        ({"force": "2"}, Force(5), [1, 0, 0, 0]),
    ],
)
def test_every_form(written, finding, weights):
    assert read_finding(GRADE, written) == finding
    assert state_weights(finding, GRADE) == weights


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("3", "Its states are: 2, 1, 01, 1.0"),
        (1, "given as text"),
        (None, "given as text"),
        ([1, 2], "needs 4 likelihoods"),
        ([0, 0, 0, 0], "all zero"),
        ([1, -1, 1, 1], "none negative"),
        ([1, math.nan, 1, 1], "finite"),
        ([1, 10**400, 1, 1], "finite"),
        ([1, "0.5", 1, 1], "“1” has the text “0.5”"),
        (b"abcd", "must be a state"),
        ({1, 2, 3, 4}, "must be a state"),
        ({"hold": [0.5, 0.4, 0, 0]}, "sum to 0.9"),
        ({"hold": [1e308, 1e308, 0, 0]}, "not to 1"),
        ({"hold": 1}, "must be a state"),
        ({"hold": {0.1: 1, 0.2: 1, 0.3: 1, 0.4: 1}}, "must be a state"),
        ({"not": ["1"], "force": "2"}, "must be a state"),
        ({"value": "3"}, "must be a state"),
        ({"value": 3}, "not numeric"),
        ({"value": 10**400}, "must be a state"),
        ({"value": math.nan}, "must be a state"),
    ],
)
def test_a_malformed_finding_names_its_node_and_the_cause(written, cause):
    with pytest.raises(FindingError, match=cause) as caught:
        read_finding(GRADE, written)
    assert "“grade”" in str(caught.value)


def test_rounded_held_probabilities_are_scaled():
    hold = read_finding(GRADE, {"hold": [0.333, 0.333, 0.333, 0]})
    assert state_weights(hold, GRADE) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=1e-15)


def test_a_value_falls_into_its_interval():
    ends = [(-math.inf, 0), (0, 5), (0, 0), (5, 10)]
    node = numeric(*({"interval": each} for each in ends))
    for value, state in {-1e300: 0, 0: 2, 1e-9: 1, 5: 3, 10: 3}.items():
        assert read_finding(node, {"value": value}) == Is(state, value)
    with pytest.raises(FindingError, match="run from -inf to 10"):
        read_finding(node, {"value": 10.5})


def test_a_value_matches_a_numeric_state():
    node = numeric({"value": 1.5}, {"value": 0.0})
    assert read_finding(node, {"value": 0}) == Is(1, 0)
    with pytest.raises(FindingError, match=r"its values are 1\.5, 0"):
        read_finding(node, {"value": 1})


def test_nodes_go_by_their_exact_identifier():
    assert read_findings(clinic(), {"Xray": "no", "Smoker": "yes"}) == {4: Is(1), 0: Is(0)}
    with pytest.raises(FindingError, match="Did you mean “Xray”"):
        read_findings(clinic(), {"x-ray": "yes"})
    with pytest.raises(FindingError, match="mapping"):
        read_findings(clinic(), ["Xray"])


def test_a_finding_in_words():
    node = replace(GRADE, title="Grade")
    assert describe(Is(8), node) == "Grade = 01"
    assert describe(IsNot(frozenset({0, 5})), node) == "Grade is not 2 or 1.0"
    assert describe(Force(3), node) == "Grade forced to 1"


def test_numpy_arrays_of_states_and_of_no_dimension():
    assert read_finding(GRADE, {"not": np.array(["1", "01"])}) == IsNot(frozenset({3, 8}))
    with pytest.raises(FindingError, match="Its states are"):
        read_finding(GRADE, np.array(1.0))
