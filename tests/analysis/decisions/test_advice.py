"""Thresholds and the worth of checks, against published formulas and plain enumeration."""

import itertools
import math

import numpy as np
import pytest
from scipy.stats import norm

import jtdesk
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.model.named_findings import read_findings
from jtdesk.model.progress import UNWATCHED

YES_NO = ["yes", "no"]


def treatment(prior=0.3, outcomes=((90, 95), (50, 100)), actions=("treat", "wait"), **settings):
    build = jtdesk.Builder(**settings)
    build.chance("Ill", YES_NO, table=[prior, 1 - prior], cause="yes")
    build.decision("Act", list(actions))
    build.utility("Outcome", ["Act", "Ill"], outcomes)
    return build


def add_test(build, name, sensitivity, specificity, **price):
    table = [[sensitivity, 1 - sensitivity], [1 - specificity, specificity]]
    build.chance(name, YES_NO, ["Ill"], table=table, check=True, **price)


def advice(build, findings=None, cause=None):
    engine = jtdesk.compile(build.network(), triangulation="quick")
    return jtdesk.diagnose(engine, findings, cause)["what_to_do"]


def edges(found):
    return [band["high"] for band in found["bands"][:-1]]


def actions(found):
    return [band["action"] for band in found["bands"]]


@pytest.mark.parametrize(("true", "false", "risk"), [(0.9, 0.2, 0.5), (0.7, 0.05, 0), (1, 0, 1)])
def test_the_thresholds_are_those_of_pauker_and_kassirer(true, false, risk):
    build, benefit, harm = treatment(), 40, 5
    assert edges(advice(build)) == pytest.approx([harm / (harm + benefit)], rel=1e-12)
    add_test(build, "Test", true, 1 - false, harm=risk)
    testing = (false * harm + risk) / (false * harm + true * benefit)
    treating = ((1 - false) * harm - risk) / ((1 - false) * harm + (1 - true) * benefit)
    assert actions(found := advice(build)) == ["wait", None, "treat"]
    assert edges(found) == pytest.approx([testing, treating], rel=1e-12)


def test_a_free_perfect_test_is_always_made_and_a_dear_one_never():
    for harm, expected in ((0, [None]), (5, ["wait", "treat"])):
        add_test(build := treatment(), "Test", 1, 1, harm=harm)
        assert actions(found := advice(build)) == expected
        assert found["checks"][0]["is_worth_making"] == (harm == 0)


def best_plan(joint, utilities, prices, depth, left):
    """`joint` has axes for the cause, a second cause and each check. Not normalised."""
    acting = (utilities @ joint.sum(axis=tuple(range(2, joint.ndim))).ravel()).max()
    plans = {None: acting}
    for check in left if depth else ():
        parts = np.split(joint, joint.shape[2 + check], axis=2 + check)
        after = (best_plan(part, utilities, prices, depth - 1, left - {check}) for part in parts)
        plans[check] = sum(max(each.values()) for each in after) - prices[check] * joint.sum()
    return plans


@pytest.mark.parametrize("seed", range(12))
def test_bands_worth_and_results_agree_with_enumeration(seed):
    rng, build = np.random.default_rng(seed), jtdesk.Builder()
    ill, other = rng.dirichlet([2, 2, 2]), rng.dirichlet([2, 2], 3)
    build.chance("Ill", ["a", "b", "c"], table=ill, cause="b")
    build.chance("Other", YES_NO, ["Ill"], table=other)
    joint, prices = ill[:, None] * other, rng.uniform(0, 2, 3)
    for at, size in enumerate((2, 3, 2)):
        table = rng.dirichlet([0.5] * size, (3, 2))
        states = list("xyz"[:size])
        build.chance(f"T{at}", states, ["Ill", "Other"], table=table, cost=prices[at], check=True)
        joint = joint[..., None] * table.reshape(3, 2, *[1] * at, size)
    utilities = (
        rng.uniform(0, 12, (3, 3, 2)) + np.array([[0, 40, 0], [22] * 3, [30, 0, 30]])[..., None]
    )
    build.decision("Act", ["p", "q", "r"])
    build.utility("Outcome", ["Act", "Ill", "Other"], utilities)
    report = rng.uniform(0.2, 1, 3)
    joint *= report.reshape(3, 1, 1, 1, 1)
    joint, utilities = joint / joint.sum(), utilities.reshape(3, -1)
    found = advice(build, {"Ill": report.tolist()})

    def step(joint, left=frozenset(range(3))):
        plans = best_plan(joint, utilities, prices, 2, left)
        if (best := max(plans, key=plans.get)) is not None:
            return None, f"T{best}"
        return "pqr"[(utilities @ joint.sum(axis=(2, 3, 4)).ravel()).argmax()], None

    now = joint[1].sum()
    for band, share in itertools.product(found["bands"], (1e-7, 0.4, 1 - 1e-7)):
        at = band["low"] + share * (band["high"] - band["low"])
        scales = np.array([(1 - at) / (1 - now), at / now, (1 - at) / (1 - now)])
        assert step(joint * scales.reshape(3, 1, 1, 1, 1))[0] == band["action"]
    here = next(band for band in found["bands"] if band["low"] <= now <= band["high"])
    assert found["probability"] == pytest.approx(now) and here["label"] == found["headline"]
    assert found["first_check"] == step(joint)[1]
    plans = best_plan(joint, utilities, prices, 2, frozenset(range(3)))
    for check in found["checks"]:
        at = int(check["node"][1])
        if check["is_worth_making"]:
            assert check["worth"] == pytest.approx(plans[at] - plans[None])
        parts = np.split(joint, joint.shape[2 + at], axis=2 + at)
        for result, part in zip(check["results"], parts, strict=False):
            assert (result["action"], result["next_check"]) == step(part, {0, 1, 2} - {at})
            assert result["after"] == pytest.approx(part[1].sum() / part.sum())


def test_a_cheap_check_is_worth_making_for_the_dear_one_that_it_may_spare():
    build = treatment(prior=0.03)
    add_test(build, "Scan", 0.95, 0.99, cost=1.2)
    add_test(build, "Blood", 0.97, 0.6, cost=0.05)
    add_test(build, "Coin", 0.5, 0.5, cost=0)
    blood, scan, coin = advice(build)["checks"]
    assert blood["value"] == 0 and blood["worth"] > 0 and not scan["is_worth_making"]
    assert [each["text"] for each in blood["results"]] == [
        "Ill 7.0%: check Scan next",
        "Ill 0.15%: wait",
    ]
    assert not coin["changes_action"] and coin["worth"] == 0


def test_a_check_without_numbers_is_not_called_useless():
    build = treatment()
    add_test(build, "Coin", 0.5, 0.5)
    build.chance("Swelling", YES_NO, ["Ill"], check=True)
    with pytest.warns(jtdesk.Notice, match="provisional"):
        found = advice(build)
    assert [each["node"] for each in found["checks"]] == ["Coin"]
    assert found["caveats"] == ["Not judged, for lack of numbers: Swelling."]


def test_costs_in_another_unit_count_only_at_a_rate():
    for rate, headline in ((None, "test first"), (0.001, "test first"), (0.1, "treat")):
        add_test(build := treatment(cost_unit="€", cost_rate=rate), "Scan", 1, 1, cost=200)
        found = advice(build)
        assert found["headline"] == headline and bool(found["caveats"]) == (rate is None)


@pytest.mark.parametrize("penalty", [-1e23, -math.inf])
def test_a_huge_penalty_on_a_third_action_changes_nothing(penalty):
    builds = treatment(), treatment(0.3, [[penalty, 0], [90, 95], [50, 100]], "abc")
    for build in builds:
        add_test(build, "Test", 0.9, 0.8, harm=0.5)
    plain, found = map(advice, builds)
    assert edges(found) == pytest.approx(edges(plain))
    assert found["checks"][0]["worth"] == pytest.approx(plain["checks"][0]["worth"])


def test_a_measurement_is_cut_where_the_action_changes():
    build = treatment()
    build.number("Level", 'normal(if Ill = "yes" then 20 else 10, 4)', ["Ill"], cost=0.5)
    (level,) = advice(build)["checks"]
    cut = 15 + 1.6 * math.log(0.7 * 5 / (0.3 * 40))
    gain = 0.7 * 5 * norm.cdf(cut, 10, 4) - 0.3 * 40 * norm.cdf(cut, 20, 4)
    assert 0.95 * gain < level["value"] <= gain
    low, high = level["results"]
    assert (low["action"], high["action"]) == ("wait", "treat")
    assert float(low["label"].removeprefix("roughly below ")) == pytest.approx(cut, abs=1.5)


def test_there_are_no_bands_where_they_would_mislead():
    build = treatment(actions=YES_NO)
    build.chance("Cold", YES_NO, table=[0.5, 0.5], cause="yes")
    assert advice(build)["cause"] == "Ill"
    for found in (advice(build, cause=("Cold", "yes")), advice(build, {"Ill": "yes"})):
        assert not found["bands"] and found["sentence"] == "Act: yes."
    assert advice(build, {"Act": "no"}) is None
    add_test(build, "Sign", 0.99, 0.9, harm=50)
    build.decision("Later", ["go", "stay"], ["Act", "Sign"])
    build.utility("Trip", ["Later", "Ill"], [[-9, 1], [0, 0]])
    assert not advice(build)["bands"] and advice(build)["action"] == "yes"
    waiting = advice(build, {"Act": "yes"})
    assert waiting["action"] is None and waiting["first_check"] == "Sign"
    assert [each["action"] for each in waiting["checks"][0]["results"]] == ["stay", "go"]
    assert waiting["sentence"] == "Later: Enter Sign first. If you must do without it: stay."
    network = build.network()
    skipping = Question(skipped=frozenset([network.by_name["Sign"].key]))
    evidence = read_findings(network, {"Act": "yes"})
    found = what_to_do(jtdesk.compile(network), network, evidence, skipping, UNWATCHED)
    assert found.answer == "Later: stay"


def test_a_result_names_the_check_that_will_then_come_first_beside_a_measurement():
    build = treatment(0.137, ((90, 96), (70, 100)))
    add_test(build, "Blood", 0.95, 0.45)
    add_test(build, "Scan", 0.9, 0.96, cost=0.3)
    curves = 'if Ill = "yes" then normal(100, 17.8) else normal(85, 14.8)'
    build.number("Pulse", curves, ["Ill"], check=True)
    positive = advice(build)["checks"][0]["results"][0]
    assert positive["next_check"] == advice(build, {"Blood": "yes"})["first_check"] == "Pulse"


@pytest.mark.parametrize(("prior", "headline"), [(1.2e-4, "wait"), (1.3e-4, "test first")])
def test_a_check_must_gain_a_thousandth_of_the_cheaper_mistake(prior, headline):
    """A perfect one gains the prior times 40, and treating in vain costs 5."""
    add_test(build := treatment(prior), "Test", 1, 1)
    (test,) = (found := advice(build))["checks"]
    assert found["headline"] == headline and test["worth"] == pytest.approx(40 * prior)
    assert test["is_worth_making"] == (test["note"] != "gains almost nothing") == (prior > 1.25e-4)
    assert bool(found["bands"]) == test["is_worth_making"]


@pytest.mark.parametrize("disaster", [-1e9, -math.inf])
def test_a_disaster_does_not_make_a_real_gain_slight(disaster):
    add_test(build := treatment(0.01, [[90, 95], [disaster, 100]]), "Test", 1, 1)
    assert advice(build)["headline"] == "test first"


def many_signs(prior):
    build = treatment(prior)
    for at in range(6):
        add_test(build, f"Sign{at}", 0.7, 0.68 + at / 100, harm=0.05)
    build.number("Pulse", 'normal(if Ill = "yes" then 90 else 80, 15)', ["Ill"], check=True)
    return build


def test_beside_a_measurement_no_result_names_an_action_that_entering_it_would_not():
    engine = jtdesk.compile(many_signs(0.06).network(), triangulation="quick")
    checks = {
        each["node"]: each["results"] for each in jtdesk.diagnose(engine)["what_to_do"]["checks"]
    }
    pulse = checks.pop("Pulse")
    assert all(each["next_check"] or each["text"].endswith("more checks pay") for each in pulse)
    assert sum(map(len, checks.values())) == 12
    for name, (_, negative) in list(checks.items())[-2:]:
        entered = jtdesk.diagnose(engine, {name: "no"})["what_to_do"]
        assert negative["next_check"] == entered["first_check"]
