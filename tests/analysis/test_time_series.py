import itertools

import numpy as np
import pytest

import jtdesk
from jtdesk.analysis import filtering
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.time_series import filtered_series, first_above, happened_by, read_series
from jtdesk.engine.engine import compile_network
from jtdesk.model.errors import LimitError
from jtdesk.model.named_findings import read_findings
from jtdesk.model.unrolling import known_at, unroll
from tests.temporal import DUTY, FIRST, LATER, SIGN, forward_backward, wear

YES_NO = ["yes", "no"]


@pytest.fixture
def short_parts(monkeypatch):
    monkeypatch.setattr(filtering, "_QUESTIONS_PER_PART", 2)


def asked(model, findings):
    flat = unroll(model)
    return compile_network(flat, triangulation="quick"), read_findings(flat, findings)


def named(signs):
    return {f"Sign@{step}": YES_NO[sign] for step, sign in signs.items()}


def test_series_agree_with_forward_backward():
    random, model = np.random.default_rng(1), wear(60)
    signs = {step: random.integers(2) for step in range(2, 55) if random.random() < 0.8}
    engine, evidence = asked(model, named(signs))
    key = model.by_name["Wear"].key
    smoothed = read_series(engine.network, engine.beliefs(evidence))[key]
    assert smoothed.beliefs == pytest.approx(np.array(forward_backward(60, signs)[1]))
    expected = [forward_backward(step + 1, signs)[1][step] for step in range(60)]
    filtered = filtered_series(engine, evidence)[key]
    assert filtered.beliefs == pytest.approx(np.array(expected))
    assert filtered.is_exact and filtered.moments is None


@pytest.mark.parametrize("is_filtered", [False, True])
def test_happened_by_agrees_with_enumeration(short_parts, is_filtered):
    model, signs = wear(7), {0: 1, 1: 0, 3: 1, 4: 1, 6: 0}
    expected = []
    for step in range(7):
        sums = np.zeros(2)
        for duty, *path in itertools.product((0, 1), repeat=8):
            chance = DUTY[duty] * FIRST[duty, path[0]] * LATER[duty, path[:-1], path[1:]].prod()
            seen = [SIGN[path[at], signs[at]] for at in signs if at <= step or not is_filtered]
            sums[min(path[: step + 1])] += chance * np.prod(seen)
        expected.append(sums[0] / sums.sum())
    engine, evidence = asked(model, named(signs))
    node = model.by_name["Wear"]
    found = happened_by(engine, Cause(node.key, node.state_keys[0]), evidence, is_filtered)
    assert found.beliefs[:, 0] == pytest.approx(expected)


def test_a_chance_at_the_threshold_has_not_passed_it():
    assert first_above(np.array([0.1, 0.5 + 1e-16, 0.6, 0.2]), 0.5) == 2
    assert first_above(np.array([0.1, 0.5]), 0.5) is None


def test_a_belief_too_small_for_a_float_recovers():
    build = jtdesk.Builder(steps=100)
    build.chance("Kind", YES_NO, table=[0.5, 0.5], static=True)
    build.chance("Copy", YES_NO, ["Kind"], table=np.eye(2))
    build.chance("Sign", YES_NO, ["Copy"], table=[[1 - 1e-12, 1e-12], [1e-12, 1 - 1e-12]])
    model = build.network()
    found = filtered_series(*asked(model, named({step: step // 50 for step in range(100)})))
    assert found[model.by_name["Copy"].key].beliefs[-2:, 0] == pytest.approx([1, 0.5])


def mixed(has_decision=False):
    build = jtdesk.Builder(wear(8))
    build.chance("Rain", YES_NO, ["Rain@-1"], table=[[0.7, 0.3], [0.2, 0.8]], first=[0.4, 0.6])
    build.number("Heat", 'normal(if Wear = "yes" then 70 else 50, 8)', ["Wear"])
    build.chance("Scrapped", YES_NO, ["Wear"], table=SIGN, static=True)
    if has_decision:
        build.decision("Insure", YES_NO, static=True)
        build.utility("Loss", ["Insure", "Wear"], [[-3, -3], [-10, 0]])
    return build.network()


@pytest.mark.parametrize(
    ("has_decision", "more"),
    [
        (False, {"Duty": [0.2, 0.6], "Wear@1": [0.3, 0.1], "Rain@3": {"force": "no"}}),
        (False, {"Scrapped": "yes"}),
        (False, {"Wear@1": {"hold": [0.3, 0.7]}}),
        (True, {}),
    ],
)
def test_each_step_is_what_the_engine_says_without_later_findings(short_parts, has_decision, more):
    model = mixed(has_decision)
    findings = {f"Heat@{step}": {"value": 50 + 3 * step} for step in (1, 2, 4, 6)}
    engine, evidence = asked(model, findings | {"Rain@1": "yes", "Sign@3": "no"} | more)
    found = filtered_series(engine, evidence)
    for step in range(8):
        beliefs = engine.beliefs(known_at(evidence, step))
        for series in found.values():
            name = f"{series.node.name}@{step}"
            assert series.beliefs[step] == pytest.approx(list(beliefs[name].values()))
            if series.node.name == "Heat":
                assert series.moments[step] == pytest.approx(beliefs.moments[name])
            if series.node.name == "Loss":
                utility = beliefs.strategy.utilities[engine.network.by_name[name].key]
                assert series.moments[step, 0] == pytest.approx(utility)


def test_only_a_model_that_cannot_be_split_meets_the_limit(monkeypatch):
    monkeypatch.setattr(filtering, "_MOST_WORK", 1000)
    signs = named(dict.fromkeys(range(40), 0))
    assert filtered_series(*asked(wear(40), signs))
    with pytest.raises(LimitError, match="40 steps with findings"):
        filtered_series(*asked(wear(40), signs | {"Wear@0": {"hold": [0.5, 0.5]}}))
