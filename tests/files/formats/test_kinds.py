"""Real files with time or classes give the answers of separate parsers and solvers."""

import json
import warnings

import numpy as np
import pytest

import jtdesk
from jtdesk.model.edits.time import set_steps
from jtdesk.model.unrolling import unroll
from tests.cli.conftest import Terminal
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


@pytest.mark.parametrize("name", NAMES)
def test_the_query_command(tmp_path, name):
    answer, terminal = ANSWERS[name], Terminal()
    network, case = load(KINDS / name), answer["cases"][-1]
    steps = ["--steps", answer["steps"]] if "steps" in answer else []
    flat = unroll(set_steps(network, answer["steps"])) if steps else network
    (tmp_path / "seen.json").write_text(json.dumps(named(flat, case["findings"])))
    printed = terminal.json("query", KINDS / name, *steps, "--findings", tmp_path / "seen.json")
    assert_case(printed["posteriors"], printed.get("moments"), case)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name", [name for name in NAMES if name.startswith("temporal/") and "ship" not in name]
)
def test_beliefs_after_converting_to_genie(tmp_path, name):
    answer, out = ANSWERS[name], tmp_path / "out.xdsl"
    said = Terminal().run("convert", KINDS / name, out, "--steps", answer["steps"]).stdout
    assert ("was unrolled" in said) == name.endswith(".oobn")
    engine, case = jtdesk.compile(load(out), triangulation="quick"), answer["cases"][-1]
    beliefs = engine.infer(named(engine.network, case["findings"]))
    assert_case(beliefs, beliefs.moments, case)


def test_decisions_on_a_plate_stay_there(tmp_path):
    name = "decisions/robot_tracking_plate.xdsl"
    Terminal().run("convert", KINDS / name, tmp_path / "out.xdsl")
    back = load(tmp_path / "out.xdsl")
    assert back.timeline.steps == 4
    best = jtdesk.compile(back, triangulation="quick").decide({}).expected_utility
    assert best == pytest.approx(ANSWERS[name]["expected_utility"])
