from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats

import jtdesk
from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.model.case_rows import MISSING, NO_VALUE
from jtdesk.model.edits.named_parameters import uses
from jtdesk.model.errors import JtdeskError
from jtdesk.model.table import RowStatus
from jtdesk.model.validation import validate
from tests.analysis.data.samples import drawn, noisy_or, rows_of

YES_NO = "yes", "no"


def fitted(network, cases, **settings):
    result = learn(network, [cases], LearningSettings(**settings))
    assert not any("converged" in each for each in result.notices)
    return validate(result.applied_to(network))


def numbers(network, name):
    node = network.by_name[name]
    return list(node.definition.typed_numbers(network.family(node.key)))


def machine(rate=2e-4, strengths=(0.8, 0.4), leak=0.05, test=(0.9, 0.8), shared=0.1, ratio=3.0):
    build = jtdesk.Builder()
    build.parameter("False alarm", shared, source="Vendor")
    build.chance("Dust", YES_NO, table=[0.4, 0.6])
    build.chance("Seal", YES_NO, failure={"rate": rate, "time": 1000}, cause="yes")
    risk = {"baseline": 0.2, "odds_ratios": [ratio]}
    build.chance("Motor", YES_NO, ["Dust"], risk=risk, cause="yes")
    build.chance("Noise", YES_NO, ["Seal", "Motor"], noisy_or=strengths, leak=leak)
    build.chance("Dye", YES_NO, ["Seal"], test={"sensitivity": test[0], "specificity": test[1]})
    rows = [[0.9, 0.1], ["False alarm", "1 - False alarm"]]
    build.chance("Lamp", YES_NO, ["Motor"], table=rows)
    build.chance("Horn", YES_NO, ["Seal"], noisy_or=[0.7], leak="False alarm / 2")
    return build.network()


EXPERT = {"rate": 5e-5, "strengths": (0.5, 0.7), "leak": 0.01, "test": (0.7, 0.95), "ratio": 1.5}


def test_every_kind_of_recipe_and_a_shared_parameter_are_recovered_despite_gaps():
    truth, expert = machine(), machine(**EXPERT, shared=0.03)
    found = fitted(expert, drawn(truth, 60_000, missing=0.3))
    for name in ("Seal", "Motor", "Noise", "Dye", "Lamp", "Horn"):
        assert type(found.by_name[name].definition) is type(truth.by_name[name].definition)
        assert numbers(found, name) == pytest.approx(numbers(truth, name), rel=0.08)
    assert numbers(found, "Seal")[1:] == [1000, 1]
    assert uses(found) == uses(truth)
    assert found.parameters[0].source.startswith("Vendor; 60,000 cases, ")


def test_the_fit_is_the_mode_of_the_enumerated_posterior():
    expert = machine(**EXPERT)
    cases = drawn(machine(), 80, missing=0.3)
    is_state = np.stack([cases.states != 1, cases.states != 0], axis=2).astype(float)
    before = np.array([0.01, 0.5, 0.7, 0.7, 0.95, 0.1, 0.7, 0.2])

    def loss(shifts):
        leak, first, second, hit, clear, alarm, horn, base = special.expit(
            special.logit(before) + shifts[:8]
        )
        rate, ratio, lamp = (
            5e-5 * np.exp(shifts[8]),
            1.5 * np.exp(shifts[9]),
            special.expit(shifts[10]),
        )
        odds, acts = base / (1 - base) * np.array([ratio, 1]), np.array([1, 0])
        chances = [
            0.4,
            -np.expm1(-1000 * rate),
            odds / (1 + odds),
            1 - (1 - leak) * np.outer(1 - first * acts, 1 - second * acts),
            [hit, 1 - clear],
            [lamp, alarm],
            1 - (1 - alarm / 2) * (1 - horn * acts),
        ]
        tables = [np.stack([p, 1 - p], -1) for p in map(np.array, chances)]
        joint = np.einsum("d,s,dm,smn,sy,ml,sh->dsmnylh", *tables)
        each = np.einsum("dsmnylh,cd,cs,cm,cn,cy,cl,ch->c", joint, *is_state.swapaxes(0, 1))
        information = np.append(5 * np.maximum(before, 1 - np.array(before)), [2.5 / 0.7**2] * 2)
        prior = stats.t.logpdf(shifts[:10], 5, scale=np.sqrt(1.2 / information)).sum()
        return -np.log(each).sum() - prior - 4.5 * np.log(lamp) - 0.5 * np.log1p(-lamp)

    expert = with_worth(expert, "Lamp", 5)
    found = fitted(expert, cases, kept={0})
    best = optimize.minimize(loss, np.zeros(11), tol=1e-9).x
    wanted = *special.expit(special.logit(before) + best[:8]), *([5e-5, 1.5] * np.exp(best[8:10]))
    got = [*numbers(found, "Noise"), *numbers(found, "Dye"), found.parameters[0].value]
    got += [numbers(found, "Horn")[1], numbers(found, "Motor")[0]]
    got += [numbers(found, "Seal")[0], numbers(found, "Motor")[1]]
    assert got == pytest.approx(wanted, rel=0.006)
    assert numbers(found, "Lamp")[0] == pytest.approx(special.expit(best[10]), abs=1e-4)


def test_an_example_number_yields_sooner_than_an_experts():
    def strength(is_example):
        effect = (network := noisy_or(1)).nodes[1]
        gate = effect.definition.as_example() if is_example else effect.definition
        network = replace(network, nodes=(network.nodes[0], replace(effect, definition=gate)))
        return numbers(fitted(network, rows_of([[0, 0]], [4]), is_unselected=True), "effect")[1]

    assert strength(True) == pytest.approx(5 / 6, abs=0.01)
    assert strength(False) == pytest.approx(9 / 14, abs=0.02)


def with_worth(network, name, worth):
    node = network.by_name[name]
    table = replace(node.definition, worth=np.full(len(node.definition.worth), float(worth)))
    nodes = (replace(each, definition=table) if each is node else each for each in network.nodes)
    return replace(network, nodes=tuple(nodes))


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_gate_of_40_causes_is_fitted_without_its_table(missing):
    cases, rng = np.ones((3000, 41), np.int16), np.random.default_rng(0)
    strengths, is_there = np.linspace(0.1, 0.9, 40), rng.random((3000, 40)) < 0.04
    cases[:, :40] = ~is_there
    cases[:, 40] = rng.random(3000) < 0.9 * (1 - strengths * is_there).prod(axis=1)
    cases[:, :40][rng.random((3000, 40)) < missing] = MISSING
    leak, *found = numbers(fitted(noisy_or(40), rows_of(cases)), "effect")
    assert leak == pytest.approx(0.1, abs=0.04)
    assert np.abs(found - strengths).mean() < 0.08


@pytest.mark.parametrize("missing", [0, 0.3])
def test_the_degrees_of_a_noisy_max(missing):
    def model(first, second, leak):
        build = jtdesk.Builder()
        for name in "AB":
            build.chance(name, YES_NO, table=[0.4, 0.6])
        levels = "severe", "mild", "none"
        build.chance("Pain", levels, ["B", "A"], noisy_max=[first, second], leak=leak)
        return build.network()

    truth = model([0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.03, 0.1, 0.87])
    expert = model([0.3, 0.3, 0.4], [0.3, 0.3, 0.4], [0, 0.01, 0.99])
    found = fitted(expert, drawn(truth, 40_000, missing=missing))
    assert numbers(found, "Pain") == pytest.approx(numbers(truth, "Pain"), abs=0.025)


def with_values(cases, columns):
    values = {
        key: np.where(np.isnan(own)[:, None], NO_VALUE, np.c_[own, own, np.ones((len(own), 2))])
        for key, own in columns.items()
    }
    return replace(cases, values=values)


@pytest.mark.parametrize("is_continuous", [False, True])
def test_a_measurement_and_a_risk_per_year_are_fitted_to_the_values(is_continuous):
    build, rng, count = jtdesk.Builder(), np.random.default_rng(2), 1500
    build.chance("Age", intervals=[20, 90], table=[1])
    risk = {"baseline": 0.1, "odds_ratios": [(1.2, 10, 50)]}
    build.chance("Clot", YES_NO, ["Age"], risk=risk, cause="yes")
    curves = {"median_quartiles": [(900, 700, 1400), (600, 300, 900)], "shape": "log-normal"}
    if is_continuous:
        build.number("Dimer", None, ["Clot"], measurement=curves)
    else:
        build.chance("Dimer", None, ["Clot"], intervals=[0, np.inf], measurement=curves)
    age = rng.uniform(20, 90, count)
    clot = rng.random(count) < special.expit(special.logit(0.3) + np.log(1.6) * (age - 50) / 10)
    dimer = np.where(clot, rng.lognormal(7.6, 0.5, count), rng.lognormal(6, 0.8, count))
    states = np.column_stack([0 * clot, ~clot, 0 * clot])
    states[rng.random(count) < 0.3, 1] = states[:100, 2] = MISSING
    dimer[:100] = np.nan
    found = fitted(build.network(), with_values(rows_of(states), {0: age, 2: dimer}))
    assert numbers(found, "Clot") == pytest.approx([0.3, 1.6, 10, 50], rel=0.1)
    logs = [np.log(dimer[100:][clot[100:] == side]) for side in (False, True)]
    quartiles = np.exp([stats.norm.ppf([0.5, 0.25, 0.75], it.mean(), it.std()) for it in logs])
    assert numbers(found, "Dimer") == pytest.approx(quartiles.ravel(), rel=0.04)


def test_a_line_is_found_from_values_that_are_a_hundred_spreads_off():
    build, rng = jtdesk.Builder(), np.random.default_rng(0)
    build.number("Heat", "normal(300, 20)")
    build.number("Flow", "normal(60 + 1.5 * Heat, 1)", ["Heat"])
    heat = rng.normal(300, 20, 2000)
    flow = rng.normal(30 + 2 * heat, 2)
    cases = with_values(rows_of(np.zeros((2000, 2))), {0: heat, 1: flow})
    found = numbers(fitted(build.network(), cases, kept={0}), "Flow")
    assert found == pytest.approx([*np.polyfit(heat, flow, 1)[::-1], 2], rel=0.04)


def one_node(**definition):
    build = jtdesk.Builder()
    build.parameter("Mission", 720)
    build.chance("A", YES_NO, **definition)
    return build.network()


@pytest.mark.parametrize("time", ["720", "Mission"])
def test_a_formulas_rate_is_fitted_and_its_time_is_named_as_left(time):
    network = one_node(formula=f"chance(1 - exp(-{time} * 2e-5), yes, no)")
    result = learn(network, [rows_of([[0], [1]], [1000, 9000])])
    found = result.applied_to(network)
    assert numbers(found, "A")[-1] == pytest.approx(-np.log(0.9) / 720, rel=0.01)
    assert found.parameters == network.parameters and time in found.nodes[0].definition.text(
        found.family(0)
    )
    assert time in result.notices[0] and "cannot tell" in result.notices[0]


def test_a_formulas_number_that_would_change_its_sign_is_named():
    network = one_node(formula="logistic(-0.5)")
    assert "keeps its sign" in learn(network, [rows_of([[0], [1]], [700, 300])]).notices[0]


def checked(test):
    build = jtdesk.Builder()
    build.chance("Ill", YES_NO, table=[0.5, 0.5])
    build.chance("Test", YES_NO, ["Ill"], test=test)
    return build.network()


TWO_BY_TWO = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_a_test_keeps_its_way_and_a_stated_worth_counts_as_cases():
    cases = rows_of(TWO_BY_TWO, [30, 20, 5, 45])
    found = fitted(checked({"counts": [(45, 5), (20, 80)]}), cases)
    assert numbers(found, "Test") == pytest.approx([75, 25, 25, 125], abs=0.1)
    found = fitted(checked({"likelihood_ratios": (4.5, 0.125)}), cases, prior_weight=50)
    assert numbers(found, "Test") == pytest.approx([0.75 / 0.15, 0.25 / 0.85], rel=0.005)


def test_a_certainty_stays_until_a_case_contradicts_it():
    found = fitted(
        checked({"sensitivity": 1, "specificity": 1}), rows_of(TWO_BY_TWO, [9, 0, 1, 98])
    )
    assert numbers(found, "Test") == pytest.approx([1, 0.99], abs=1e-4)
    assert numbers(found, "Test")[0] == 1


def test_a_test_that_is_coded_the_wrong_way_round_is_named():
    network = checked({"sensitivity": 0.9, "specificity": 0.9})
    assert "less likely" in learn(network, [rows_of(TWO_BY_TWO, [5, 45, 45, 5])]).reversals[0]


def test_a_parameter_stays_if_it_or_one_of_its_users_is_kept():
    expert, cases = machine(shared=0.03), drawn(machine(), 300)
    for settings in ({"kept": {5}}, {"kept_parameters": ["false_alarm"]}):
        found = fitted(expert, cases, **settings)
        assert found.parameters == expert.parameters
        assert numbers(found, "Horn")[1] != 0.7


def test_only_the_base_rates_move_if_that_is_asked():
    expert = machine(**EXPERT)
    found = fitted(expert, drawn(machine(), 5000), only_base_rates=True)
    assert found.nodes[3:] == expert.nodes[3:] and found.parameters == expert.parameters
    assert numbers(found, "Seal")[0] == pytest.approx(2e-4, rel=0.1)
    baseline, ratio = numbers(found, "Motor")
    assert ratio == 1.5 and baseline == pytest.approx(0.256, abs=0.02)


def pump(seal=0.004, rate=2e-6, complaint="yes"):
    build = jtdesk.Builder()
    build.chance("Seal", YES_NO, table=[seal, 1 - seal], cause="yes")
    build.chance("Motor", YES_NO, failure={"rate": rate, "time": 1000}, cause="yes")
    build.chance("Stops", YES_NO, ["Seal", "Motor"], logic="any", complaint=complaint)
    return build.network()


@pytest.mark.parametrize(("column", "complaint"), [(MISSING, "yes"), (0, None)])
def test_failures_among_demands_give_the_rates(column, complaint):
    cases = rows_of([[0, 1, column], [1, 0, column]], [100, 300])
    found = fitted(pump(complaint=complaint), cases, demands=20_000)
    assert numbers(found, "Seal")[0] == pytest.approx(0.005, rel=0.02)
    assert numbers(found, "Motor")[0] == pytest.approx(1.5e-5, rel=0.02)
    assert found.table(0).status.tolist() == [RowStatus.MEASURED]


def test_without_demands_failures_move_the_causes_only_against_each_other():
    found = fitted(pump(), rows_of([[0, 1, 0], [1, 0, 0]], [100, 300]))
    assert numbers(found, "Seal")[0] == pytest.approx(0.0015, rel=0.05)
    assert numbers(found, "Motor")[0] == pytest.approx(4.5e-6, rel=0.05)


def test_demands_that_cannot_be_are_refused():
    cases = rows_of([[0, 1, MISSING], [1, 0, MISSING]], [100, 300])
    with pytest.raises(JtdeskError, match="400 failures"):
        fitted(pump(), cases, demands=399)
    with pytest.raises(JtdeskError, match="complaint"):
        fitted(pump(complaint=None), cases, demands=1000)
    assert numbers(fitted(pump(), cases, demands=400), "Seal")[0] > 0.2
