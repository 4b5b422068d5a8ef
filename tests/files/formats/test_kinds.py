"""Real files with time or classes give the answers of separate parsers and solvers."""

import json
import warnings

import numpy as np
import pytest

import jtdesk
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared

KINDS = SHARED / "kinds"
ANSWERS = json.loads((KINDS / "expected.json").read_bytes()) if KINDS.is_dir() else {}
NAMES = [name for name in ANSWERS if name.startswith(("temporal/", "classes/"))]


def load(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return jtdesk.load(path)


def named(network, findings):
    return {
        node: network.by_name[node].state_names[each] if isinstance(each, int) else each
        for node, each in findings.items()
    }


def assert_case(beliefs, moments, case):
    for node, shares in case["marginals"].items():
        np.testing.assert_allclose(list(beliefs[node].values()), shares, atol=1e-6, err_msg=node)
    for node, pair in case.get("moments", {}).items():
        np.testing.assert_allclose(moments[node], pair, atol=1e-5, err_msg=node)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", NAMES)
def test_beliefs(name):
    answer = ANSWERS[name]
    engine = jtdesk.compile(load(KINDS / name), triangulation="quick", steps=answer.get("steps"))
    if "marginals" in answer:
        assert engine.network.by_name.keys() == answer["marginals"].keys()
        assert_case(engine.infer({}), {}, answer)
    for case in answer["cases"]:
        beliefs = engine.infer(named(engine.network, case["findings"]))
        assert_case(beliefs, beliefs.moments, case)
