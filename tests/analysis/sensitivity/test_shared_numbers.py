from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.expectations.suggestions import suggest
from jtdesk.analysis.expectations.verdicts import ExpectationChecker
from jtdesk.analysis.sensitivity import gradient
from jtdesk.analysis.sensitivity.curve import sensitivity_curve
from jtdesk.analysis.sensitivity.gradient import sensitivities
from jtdesk.analysis.sensitivity.tornado import ParameterRange, tornado
from jtdesk.engine.engine import compile_network
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.expectations import Ahead, Within
from jtdesk.model.findings import Case
from jtdesk.model.named_findings import read_findings
from jtdesk.model.unrolling import unroll
from tests import temporal

YES_NO = ["yes", "no"]
SIGNS = {1: 1, 3: 0, 4: 0}
FINDINGS = {f"Sign@{step}": YES_NO[state] for step, state in SIGNS.items()}
TABLES = {"Duty": "DUTY", "Wear_first": "FIRST", "Wear": "LATER", "Sign": "SIGN"}


def worn_with(name, position, value):
    """The belief in Wear@2 by the forward-backward algorithm, with one cell at another value."""
    table = getattr(temporal, TABLES[name]).copy()
    table.flat[position], table.flat[position ^ 1] = value, 1 - value
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(temporal, TABLES[name], table)
        return temporal.forward_backward(6, SIGNS)[1][2][0]


def slope(function, value):
    return (function(value + 1e-6) - function(value - 1e-6)) / 2e-6


def oracle_of(number):
    name = {"Wear (first month)": "Wear_first"}.get(label := number.subject.split(" =")[0], label)
    return lambda value: worn_with(name, number.position, value)


@pytest.fixture(scope="module")
def worn():
    flat = unroll(temporal.wear())
    engine, evidence = compile_network(flat), read_findings(flat, FINDINGS)
    target = Cause(flat.by_name["Wear@2"].key, 0)
    return engine, evidence, sensitivities(engine, flat, evidence, [target])[0]


def test_a_number_of_all_steps_is_listed_once_with_the_sum_of_its_effects(worn):
    found = worn[2]
    assert len(found.parameters) == 2 + 4 + 8 + 4
    for at, derivative in enumerate(found.derivatives):
        number = found.parameters[at]
        assert derivative == pytest.approx(slope(oracle_of(number), number.value), abs=1e-7)
    listed = jtdesk.sensitivity(temporal.wear(), FINDINGS, ("Wear@2", "yes"))["parameters"]
    by_label = {each["label"]: each for each in listed}
    later = by_label["Wear = yes when Duty = light, Wear (month before) = no"]
    assert (later["node"], later["uses"], later["value"]) == ("Wear", 5, 0.05)
    assert by_label["Wear (first month) = yes when Duty = light"]["node"] == "Wear_first"


@pytest.mark.parametrize("tried_nodes", [10_000, 0])
def test_bars_and_curves_move_every_step(worn, monkeypatch, tried_nodes):
    engine, evidence, found = worn
    longest = tornado(found, ParameterRange.TWENTY_POINTS, 99).bars[0]
    monkeypatch.setattr(gradient, "_TRIED_NODES", tried_nodes)
    chart = tornado(found, ParameterRange.TWENTY_POINTS, 99 if tried_nodes else 1)
    assert (chart.count, chart.bars[0]) == (9, longest)
    for bar in chart.bars:
        assert bar.beliefs == pytest.approx(tuple(map(oracle_of(bar.parameter), bar.values)))
    number = next(each for each in found.parameters.sharers.values() if len(each) == 5)
    number = found.parameters[found.parameters.span(number[0]).start + 6]
    rivals = Cause(found.target.node).states(engine.network)
    curve = sensitivity_curve(engine, engine.network, evidence, number, found.target, rivals)
    assert curve.beliefs[found.target] == pytest.approx(list(map(oracle_of(number), curve.values)))


def batteries():
    build = jtdesk.Builder()
    for name in "AB":
        build.chance(name, YES_NO, table=[0.1, 0.9], worth=19)
    build.chance("Dark", YES_NO, ["A", "B"], logic="all")
    build.decision("Act", ["spare", "go"])
    build.utility("Payoff", ["Act", "Dark"], [[-4, -4], [-100, 0]])
    network = build.network()
    return with_nodes(network, [replace(node, link=99) for node in network.nodes[:2]])


def test_linked_nodes_have_one_number_one_error_and_one_switch():
    found = jtdesk.sensitivity(batteries(), {}, ("Dark", "yes"))
    assert [(each["label"], each["derivative"]) for each in found["parameters"][:2]] == [
        ("A = yes (in 2 linked nodes)", pytest.approx(0.2)),
        ("A = no (in 2 linked nodes)", pytest.approx(-0.2)),
    ]
    assert found["error_bar"]["deviation"] == pytest.approx(0.2 * np.sqrt(0.1 * 0.9 / 20))
    assert len(found["error_bar"]["rows"]) == 1
    switches = [each for each in jtdesk.sensitivity(batteries())["switches"] if each["state"]]
    assert [(each["node"], each["threshold"]) for each in switches] == [("A", pytest.approx(0.2))]


def test_a_switch_moves_a_probability_and_a_utility_at_every_step():
    build = jtdesk.Builder(steps=4)
    build.decision("Act", ["guard", "risk"], static=True)
    build.chance("Hit", YES_NO, table=[0.1, 0.9])
    build.utility("Loss", ["Act", "Hit"], [[-3, -3], [-10, 0]])
    switches = {e["label"]: e["threshold"] for e in jtdesk.sensitivity(build.network())["switches"]}
    assert switches["Hit = yes"] == pytest.approx(0.3)
    assert switches["Loss when Act = risk, Hit = yes"] == pytest.approx(-30)


def sensor(numbers):
    start, stay, leak, high, low, spread = numbers
    build = jtdesk.Builder(steps=5)
    build.chance("Hot", YES_NO, ["Hot@-1"], noisy_or=[stay], leak=leak, first=[start, 1 - start])
    build.number("Reading", f'normal(if Hot = "yes" then {high} else {low}, {spread})', ["Hot"])
    return build.network()


def test_shared_recipes_add_up_over_measured_steps():
    numbers = [0.15, 0.7, 0.1, 60, 50, 8]
    findings = {"Reading@1": {"value": 52}, "Reading@2": {"value": 63}, "Reading@4": {"value": 58}}
    listed = jtdesk.sensitivity(sensor(numbers), findings, ("Hot@3", "yes"))["parameters"]
    for at, number in enumerate(numbers):

        def belief(value, at=at):
            engine = jtdesk.compile(sensor([*numbers[:at], value, *numbers[at + 1 :]]))
            return engine.infer(findings)["Hot@3"]["yes"]

        (entry,) = [each for each in listed if each["value"] == pytest.approx(number)]
        assert entry["derivative"] == pytest.approx(slope(belief, number), rel=1e-4)


def test_a_mend_changes_the_shared_table_of_the_model(worn):
    engine, evidence, found = worn
    case = Case("Seen", evidence, expectations=(Within(*found.target, 0.75),))
    flat = replace(engine.network, cases=(case,))
    verdicts = list(ExpectationChecker(flat).verdicts(engine, [case]))
    mends = list(filter(None, suggest(engine, flat, verdicts[0], verdicts)))
    assert any(each.parameter.uses > 1 for each in mends)
    for each in mends:
        belief = oracle_of(each.parameter)(each.value)
        mended = jtdesk.compile(each.applied_to(flat.template)).infer(FINDINGS)
        assert mended["Wear@2"]["yes"] == pytest.approx(belief) and belief >= 0.75


def failing_pump():
    build = jtdesk.Builder(steps=4, step_name="day")
    build.chance("Jam", YES_NO, table=[0.1, 0.9], cause="yes")
    build.chance("Leak", YES_NO, table=[0.2, 0.8], cause="yes")
    build.chance("Stops", YES_NO, ["Jam", "Leak"], logic="any")
    return build.network()


def test_causes_compete_at_the_step_of_the_expectation():
    model = failing_pump()
    first = Ahead(model.address(model.by_name["Leak"].key, 1), 0)
    cases = [
        Case(name, read_findings(unroll(model), {name: "yes"}), expectations=(first,))
        for name in ("Jam@3", "Jam@1")
    ]
    later, same = jtdesk.check(replace(model, cases=tuple(cases)))["expectations"]
    assert later["expected"] == "Leak (day 1) = yes is more likely than any other cause"
    assert (later["passes"], same["passes"], same["rival"]["node"]) == (True, False, "Jam@1")


def test_a_design_review_is_of_one_step():
    engine = jtdesk.compile(failing_pump())
    for failure, step in ((None, 3), (("Stops@1", "yes"), 1)):
        found = jtdesk.importance(engine, failure)
        assert (found["node"], found["probability"]) == (f"Stops@{step}", pytest.approx(0.28))
        assert [each["node"] for each in found["importance"]] == [f"Leak@{step}", f"Jam@{step}"]
