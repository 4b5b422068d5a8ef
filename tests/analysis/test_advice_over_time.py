"""Diagnosis, decisions, repairs, checks and comparisons of a model with time."""

from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.diagnosis import impact
from jtdesk.analysis.diagnosis.impact import FindingImpacts
from jtdesk.analysis.model_diff.case_beliefs import NamedModel, case_changes
from jtdesk.analysis.model_diff.differences import differences
from jtdesk.analysis.model_diff.matching import aligned
from jtdesk.inference import jit
from jtdesk.lowering.variable_map import VariableMap
from jtdesk.model.edits.time import set_steps
from jtdesk.model.errors import TooManyStepsError
from jtdesk.model.findings import Is
from jtdesk.model.named_findings import read_findings
from jtdesk.model.validation import validate
from jtdesk.text.policies import told_policies
from tests.temporal import forward_backward, wear

YES_NO = ["yes", "no"]
MOVE = np.array([[[0.9, 0.1], [0.4, 0.6]], [[0.7, 0.3], [0.05, 0.95]]])
REWARD = np.array([[7.0, 10.0], [-4.0, 0.0]])


def managed(steps, seen="Healthy"):
    build = jtdesk.Builder(steps=steps, step_name="year")
    build.announce("Act", ["restore", "leave"])
    build.chance("Healthy", YES_NO, ["Healthy@-1", "Act@-1"], table=MOVE, first=[0.5, 0.5])
    build.chance("Survey", YES_NO, ["Healthy"], table=[[0.8, 0.2], [0.3, 0.7]])
    build.decision("Act", ["restore", "leave"], [seen])
    build.utility("Yield", ["Healthy", "Act"], REWARD)
    return build.network()


def test_the_diagnosis_is_about_the_latest_finding_or_the_step_asked():
    engine, findings = jtdesk.compile(wear()), {"Sign@1": "yes", "Sign@3": "no"}
    _, worn = forward_backward(6, {1: 0, 3: 1})
    for step, asked in [(3, {}), (2, {"at": 2}), (5, {"cause": "Wear@5"}), (3, {"cause": "Wear"})]:
        found = jtdesk.diagnose(engine, findings, **asked)
        cause = next(each for each in found["causes"] if each["state"] == "yes")
        assert cause["node"] == f"Wear@{step}"
        assert cause["probability"] == pytest.approx(worn[step][0])
        assert {each["node"] for each in found["next_checks"]} <= {"Duty", f"Sign@{step}"}
    with pytest.raises(jtdesk.JtdeskError, match="from 0 to 5"):
        jtdesk.diagnose(engine, findings, at=6)


@pytest.mark.parametrize("steps", [1, 2, 40])
def test_decisions_over_the_steps_agree_with_value_iteration(steps):
    value = np.zeros(2)
    for _ in range(steps):
        options = REWARD + MOVE @ value
        value = options.max(axis=1)
    engine = jtdesk.compile(validate(managed(steps)))
    assert jtdesk.decide(engine)["expected_utility"] == pytest.approx(value.mean())
    found = jtdesk.decide(engine, {"Healthy@0": "no"})
    assert found["decision"] == "Act@0"
    assert list(found["options"].values()) == pytest.approx(options[1])


def test_a_missed_survey_that_cannot_matter_is_not_asked_for():
    found = jtdesk.decide(jtdesk.compile(managed(2)), {"Act@0": "leave", "Healthy@1": "no"})
    first_year = np.average(REWARD[:, 1], weights=MOVE[:, 1, 1])
    assert list(found["options"].values()) == pytest.approx(first_year + REWARD[1])


def test_steps_with_the_same_policy_are_told_once():
    engine = jtdesk.compile(managed(40))
    told = told_policies(engine.network, engine.decide({}).policies.values(), 9)
    assert len(told) <= 3 and told[0][0].startswith("Act, from year 0 to year 3")
    assert told[-1] == ("Act (year 39)", ["Choose “leave”."])


def test_a_decision_outside_time_comes_first():
    build = jtdesk.Builder(managed(3))
    build.decision("Insure", YES_NO, static=True)
    build.utility("Premium", ["Insure"], [-1, 0], static=True)
    assert jtdesk.decide(jtdesk.compile(build.network()))["decision"] == "Insure"


def entangled(steps):
    build = jtdesk.Builder(steps=steps)
    for at in range(24):
        parents = [*[f"X{at - 1}"] * bool(at), f"X{at}@-1"]
        table = np.full((2,) * (len(parents) + 1), 0.5)
        build.chance(f"X{at}", YES_NO, parents, table=table, first=table[0])
    return build.network()


@pytest.mark.parametrize("network", [entangled(100), managed(100, "Survey")])
def test_a_refusal_names_a_number_of_steps_that_fits(network):
    with pytest.raises(TooManyStepsError) as raised:
        jtdesk.compile(network, memory_mb=5)
    fit = int(str(raised.value).split(" steps fit")[0].split()[-1])
    assert jtdesk.compile(network, memory_mb=5, steps=fit).infer().exact
    with pytest.raises(TooManyStepsError):
        jtdesk.compile(network, memory_mb=5, steps=fit + 1)


def test_a_refusal_names_what_the_decision_would_have_to_see():
    with pytest.raises(TooManyStepsError, match="draw arcs to “Act” from Healthy"):
        jtdesk.compile(managed(100, "Survey"), memory_mb=5)


def test_a_repair_holds_from_its_step_on():
    build = jtdesk.Builder(steps=4)
    for name, rate, cost in [("Belt", 0.1, 1), ("Motor", 0.05, 9)]:
        later, first = [[1, 0], [rate, 1 - rate]], [rate, 1 - rate]
        build.chance(
            name, YES_NO, [f"{name}@-1"], table=later, first=first, cause="yes", repair_cost=cost
        )
    build.chance("Stops", YES_NO, ["Belt", "Motor"], logic="any", complaint="yes")
    engine = jtdesk.compile(build.network())
    found = jtdesk.troubleshoot(engine, {"Stops@0": "no"}, at=2)
    assert found["steps"][0]["node"] == "Belt@2"
    belt = next(each for each in found["causes"] if each["node"] == "Belt@2")
    assert belt["probability"] == pytest.approx((1 - 0.9**2) / (1 - (0.9 * 0.95) ** 2))
    after = jtdesk.troubleshoot(engine, {"Stops@0": "no"}, ["Belt"], at=2)
    assert {each["node"]: each["probability"] for each in after["causes"]}["Motor@2"] == 1


def test_each_problem_is_told_once():
    assert jtdesk.check(managed(30))["problems"] == []
    build = jtdesk.Builder(wear(30))
    build.chance("Alone", YES_NO, table=[0.5, 0.5])
    build.chance("Rust", YES_NO, ["Rust@-1"])
    found = {(each["kind"], each["node"]) for each in jtdesk.check(build.network())["problems"]}
    assert found == {("unconnected", "Alone"), ("unfilled", "Rust"), ("unfilled", "Rust_first")}


def test_two_models_with_time_are_compared():
    build = jtdesk.Builder(wear())
    build.case("Late", {"Sign@4": "yes"})
    old = build.network()
    new = aligned(old, replace(set_steps(old, 8), nodes=old.nodes[::-1]), shares_keys=False)
    assert not differences(old, new).nodes
    assert ["6 steps" in each and "8 steps" in each for each in differences(old, new).of_model] == [
        1
    ]
    changes = case_changes(NamedModel(old, "old"), NamedModel(new, "new"))
    assert [(each.is_answered, each.moves) for each in changes] == [(True, [])] * 2


def test_why_weighs_a_finding_at_every_step_without_entering_them_all_each_time(monkeypatch):
    steps, entered = 60, []
    signs = {step: int(step % 7 > 0) for step in range(steps)}
    engine = jtdesk.compile(wear(steps))
    flat, encode = engine.network, VariableMap.encode
    nodes = {flat.by_name[f"Sign@{step}"].key: step for step in signs}
    evidence = {key: Is(flat.node(key).state_keys[signs[step]]) for key, step in nodes.items()}
    monkeypatch.setattr(VariableMap, "encode", lambda *given: entered.append(1) or encode(*given))
    why = FindingImpacts(engine, evidence, flat.by_name["Duty"].key).reasons(0)
    assert len(entered) < 10
    for each in why.findings:
        others = {step: state for step, state in signs.items() if step != nodes[each.node]}
        assert each.without == pytest.approx(forward_backward(steps, others)[0])


@pytest.mark.parametrize(
    ("asked", "cuts"), [("Worn@0", None), ("Worn@3", []), ("Worn@5", [0, 2]), ("Sign@2", None)]
)
def test_why_over_many_steps_agrees_with_asking_anew(asked, cuts, monkeypatch):
    build = jtdesk.Builder(steps=6)
    moves = [[1, 0, 0], [0.2, 0.8, 0], [0.01, 0.1, 0.89]]
    build.chance("Worn", ["very", "some", "no"], ["Worn@-1"], table=moves, first=[0, 0.2, 0.8])
    build.chance("Sign", YES_NO, ["Worn"], table=[[1, 0], [0.5, 0.5], [0.45, 0.55]])
    signs = {"Sign@5": "yes", "Sign@0": "no", "Sign@3": "no", "Sign@2": [0.3, 0.2], "Sign@4": "yes"}
    if cuts is not None:
        formula = 'normal(if Worn = "no" then 0 else 2, 1)'
        if cuts:
            build.chance("Noise", intervals=[-9, *cuts, 9], parents=["Worn"], formula=formula)
        else:
            build.number("Noise", formula, ["Worn"])
        signs |= {"Noise@1": {"value": 1.7}, "Noise@4": {"value": -0.4}}
    engine = jtdesk.compile(build.network(), triangulation="quick")
    evidence, node = read_findings(engine.network, signs), engine.network.by_name[asked].key
    impacts = FindingImpacts(engine, evidence, node)
    plain = impacts.reasons(1)
    monkeypatch.setattr(impact, "_MANY_STEPS", 0)
    monkeypatch.setattr(jit, "_allowance", 100)  # Compiling would take longer.
    for each, usual in zip(impacts.reasons(1).findings, plain.findings, strict=True):
        assert (each.node, each.effect) == (usual.node, usual.effect)
        assert each.without == pytest.approx(impacts.without([each.node]), rel=1e-12, abs=0)


@pytest.mark.parametrize("since", [0, 3])
def test_a_lasting_fault_seen_at_every_step_matters_together(since):
    build = jtdesk.Builder(steps=9)
    lasts = [[1, 0], [0.001, 0.999]]
    build.chance("Broken", YES_NO, ["Broken@-1"], table=lasts, first=[0.1, 0.9])
    engine = jtdesk.compile(build.network(), triangulation="quick")
    seen = {f"Broken@{step}": YES_NO[step < since] for step in range(8)}
    network = engine.network
    impacts = FindingImpacts(engine, read_findings(network, seen), network.by_name["Broken@8"].key)
    found = [each.node for each in impacts.reasons(0).findings if each.effect == "together"]
    assert [network.node(key).name for key in found] == list(seen)[since:]
