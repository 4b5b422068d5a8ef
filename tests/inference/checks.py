"""What the engine's tests share."""

import math

import numpy as np
import pytest

from jtdesk.model.errors import ImpossibleFindingsError
from tests.networks import build, enumerate_beliefs, random_rows


def flat(beliefs):
    return np.array([p for node in beliefs for p in beliefs[node].values()])


def random_finding(rng, node):
    if rng.random() < 0.7:
        return node.state_names[rng.integers(len(node.states))]
    return random_rows(rng, 1, len(node.states), zeros=0.3)[0].tolist()


def random_findings(rng, network, most=3):
    nodes = rng.choice(len(network.nodes), rng.integers(most + 1), replace=False)
    return {network.nodes[at].name: random_finding(rng, network.nodes[at]) for at in nodes}


def assert_enumerated(engine, network, findings):
    """The engine agrees with enumeration, zeros exactly; return whether the findings can hold."""
    expected, probability = enumerate_beliefs(network, findings)
    if expected is None:
        with pytest.raises(ImpossibleFindingsError):
            engine.infer(findings)
        return False
    beliefs = engine.infer(findings)
    assert beliefs.exact
    np.testing.assert_allclose(flat(beliefs), flat(expected), rtol=1e-12, atol=0)
    assert beliefs.log_evidence == pytest.approx(math.log(probability), abs=1e-12)
    return True


def grid(side, states=2, seed=0):
    """Each node depends on the ones above it and to its left."""
    rng, specs = np.random.default_rng(seed), []
    for y in range(side):
        for x in range(side):
            parents = [f"g{x - 1}_{y}"] * (x > 0) + [f"g{x}_{y - 1}"] * (y > 0)
            rows = random_rows(rng, states ** len(parents), states)
            specs.append((f"g{x}_{y}", [f"s{k}" for k in range(states)], parents, rows))
    return build(*specs)
