"""The ways of multiplying two messages, on tables large enough to take each of them."""

import numpy as np
import pytest

from jtdesk.engine.engine import compile_network
from jtdesk.model.network import Factor, Network
from jtdesk.model.validation import validate
from tests.inference.checks import assert_enumerated, random_finding
from tests.networks import build, random_network, random_rows


def wide_field(seed, zeros):
    """Factors over up to five nodes in any order, so that steps have axes of every kind."""
    rng = np.random.default_rng(seed)
    nodes = random_network(seed, *[(11, (2, 3)), (7, (3, 7)), (4, (12, 24))][seed % 3], 0).nodes
    factors = []
    for _ in range(len(nodes) + 1):
        count = rng.integers(2, min(len(nodes), 6))
        scope = tuple(rng.choice(len(nodes), count, replace=False).tolist())
        size = np.prod([len(nodes[key].states) for key in scope])
        values = rng.exponential(3, size) * (rng.random(size) >= zeros * rng.integers(2))
        values[0] += 0.5
        factors.append(Factor(scope, values))
    return validate(Network(nodes, tuple(factors)))


@pytest.mark.parametrize("seed", range(6))
def test_wide_steps_follow_findings_that_come_and_go(seed):
    rng = np.random.default_rng(seed)
    network = wide_field(seed, zeros=0.8 * (seed % 2))
    engine, findings = compile_network(network, triangulation=("quick", "best")[seed % 2]), {}
    for _ in range(12):
        node = network.nodes[rng.integers(len(network.nodes))]
        trial = {**findings, node.name: random_finding(rng, node)}
        if len(trial) > 2:
            del trial[rng.choice(list(trial))]
        if assert_enumerated(engine, network, trial):
            findings = trial


def test_repeated_parts_share_their_lists():
    def listed_bytes(length):
        moves, states = random_rows(np.random.default_rng(0), 6, 6), list("abcdef")
        specs = [(f"x{k}", states, [f"x{k - 1}"], moves) for k in range(1, length)]
        engine = compile_network(build(("x0", states, [], moves[:1]), *specs))
        beliefs = engine.infer({"x0": "b"})[f"x{length - 1}"]
        expected = np.linalg.matrix_power(moves, length - 1)[1]
        np.testing.assert_allclose(list(beliefs.values()), expected)
        return engine._solver._messages.plan.products.nbytes

    assert 0 < listed_bytes(200) < 2 * listed_bytes(10)
