import math
import random

import pytest

from jtdesk.inference.engine import compile_network
from jtdesk.inference.options import EXACT_METHODS
from tests.networks import build, yes_no


@pytest.fixture(scope="module")
def hub():
    children = [
        yes_no(f"c{k}", ["root"], *((0.2, 0.1) if k <= 1500 else (0.1, 0.2))) for k in range(3001)
    ]
    return build(yes_no("root", [], 0.5), *children)


@pytest.mark.parametrize("method", [*EXACT_METHODS, "loopy"])
def test_thousands_of_findings_that_nearly_cancel(hub, method):
    names = [node.name for node in hub.nodes[1:]]
    engine = compile_network(hub, method)
    for order in (names, names[::-1], random.Random(0).sample(names, len(names))):
        engine.infer(dict.fromkeys(order[:1400], "yes"), ["root"])
        beliefs = engine.infer(dict.fromkeys(order, "yes"), ["root"])
        assert beliefs["root"]["yes"] == pytest.approx(2 / 3, abs=1e-9)
        assert beliefs.log_evidence / math.log(10) == pytest.approx(-2549.2789, abs=1e-4)


def test_explanations_survive_underflow(hub):
    engine, findings = compile_network(hub), {node.name: "yes" for node in hub.nodes[1:]}
    for explanation in (engine.mpe(findings), engine.map(["root"], findings)):
        assert explanation.states["root"] == "yes"
        assert explanation.log_probability == pytest.approx(math.log(0.1) + 1500 * math.log(0.02))
        assert explanation.probability == pytest.approx(2 / 3)


def test_an_unlikely_state_is_not_reported_impossible(hub):
    engine, findings = compile_network(hub), {f"c{k}": "yes" for k in range(1500)}
    root = engine.infer(findings)["root"]
    assert 0 < root["no"] < 1e-300
    assert root["yes"] < 1
    against = engine.infer(findings | {"root": "no"})
    assert against.log_evidence == pytest.approx(math.log(0.5) + 1500 * math.log(0.1))
    assert engine.infer({"c0": "yes"})["root"]["yes"] == pytest.approx(2 / 3, abs=1e-14)


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_tiny_cells_and_extreme_likelihoods(method):
    network = build(
        yes_no("a", [], 1e-300), yes_no("b", ["a"], 1e-300, 0), yes_no("c", ["b"], 1e-300, 0)
    )
    engine = compile_network(network, method)
    beliefs = engine.infer({"c": "yes"})
    assert beliefs["a"] == {"yes": 1, "no": 0}
    assert beliefs.log_evidence == pytest.approx(-900 * math.log(10))
    beliefs = engine.infer({"a": [1e308, 1e8], "b": [1e-320, 1e-320]})
    assert beliefs["a"]["yes"] == pytest.approx(0.5)
