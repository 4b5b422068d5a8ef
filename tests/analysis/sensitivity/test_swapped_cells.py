import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.sensitivity.parameters import Parameters, with_value
from jtdesk.analysis.sensitivity.swapped_cells import SwappedCells
from jtdesk.model.findings import Force
from tests.analysis.test_advice_over_time import managed
from tests.diagrams import random_diagram


@pytest.mark.parametrize("seed", range(6))
def test_a_swapped_cell_gives_what_the_edited_model_does(seed):
    model = random_diagram(seed, nodes=6, zeros=0.2) if seed else managed(3)
    engine = jtdesk.compile(model, triangulation="quick")
    network, rng = engine.network, np.random.default_rng(seed)
    forced = next(node for node in network.nodes if node not in network.decisions)
    evidence = {forced.key: Force(forced.state_keys[0])} if seed % 2 else {}
    parameters, other = Parameters(network), engine.fork()
    with engine.probe(evidence, follows_policies=False) as probe:
        cells = SwappedCells(probe)
        for number in (parameters[at] for at in rng.permutation(len(parameters))[:20]):
            value = rng.random() * (1 if number.is_probability else rng.choice([9, -1e12]))
            assert cells.can_take(number, value)
            other.reload(with_value(network, number, value))
            found, expected = cells.strategy(number, value), other.decide(evidence)
            first = expected.order[0]
            assert found.options[first].utilities == pytest.approx(
                expected.options[first].utilities
            )
