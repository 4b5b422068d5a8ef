import math

import pytest
from scipy.special import log_ndtr
from scipy.stats import binom, poisson

import jtdesk
from jtdesk.analysis.far_values import far_value_notices
from jtdesk.model.named_findings import read_findings
from jtdesk.text.phrases import percents

CURVES = 'normal(if Flu = "yes" then 39 else 37, 0.5)'


def fever(is_cut=True):
    build = jtdesk.Builder()
    build.chance("Flu", ["yes", "no"], table=[0.1, 0.9], cause="yes")
    for name in ("Temperature", "Again"):
        if is_cut:
            cuts = [-math.inf, 38, math.inf]
            build.chance(name, parents=["Flu"], intervals=cuts, formula=CURVES, unit="°C")
        else:
            build.number(name, CURVES, ["Flu"], unit="°C")
    return build.network()


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_value_is_doubted_past_a_millionth_of_every_curve(is_cut):
    """That is 4.753 standard deviations."""
    network = fever(is_cut)
    for value, count in {101: 1, 41.38: 1, 41.37: 0, 38: 0, 34.63: 0, 34.62: 1}.items():
        evidence = read_findings(network, {"Temperature": {"value": value}})
        assert len(far_value_notices(network, evidence)) == count, value


def test_a_diagnosis_warns():
    with pytest.warns(jtdesk.Notice, match="101 °C.*far outside"):
        jtdesk.diagnose(jtdesk.compile(fever()), {"Temperature": {"value": 101}})


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_far_value_proves_nothing(is_cut):
    beliefs = jtdesk.compile(fever(is_cut)).infer({"Temperature": {"value": 1010}})
    assert percents(beliefs["Flu"].values()) == [">99.9%", "<1e-100"]


@pytest.mark.parametrize("is_cut", [True, False])
@pytest.mark.parametrize(
    "far", [{"value": 1010}, {"above": 1010}, {"above": 1010, "below": 1011}, {"below": -100}]
)
def test_nor_do_far_ranges_or_two_far_findings(is_cut, far):
    engine = jtdesk.compile(network := fever(is_cut))
    for findings in ({"Temperature": far}, {"Temperature": far, "Again": far}):
        shown = percents(engine.infer(findings)["Flu"].values())
        assert shown == [">99.9%", "<1e-100"][:: -1 if far == {"below": -100} else 1]
        assert far_value_notices(network, read_findings(network, findings))


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_range_whose_chance_underflows_in_one_row(is_cut):
    network = fever(is_cut)
    belief = jtdesk.compile(network).infer({"Temperature": {"above": 57}})["Flu"]["no"]
    assert math.log(belief) == pytest.approx(math.log(9) + log_ndtr(-40) - log_ndtr(-36), abs=0.002)
    assert not far_value_notices(network, read_findings(network, {"Temperature": {"above": 41}}))


def far_apart(formula, is_cut=True, cuts=(0, 20, 95, 200)):
    build = jtdesk.Builder()
    build.chance("Flu", ["yes", "no"], table=[0.1, 0.9], cause="yes")
    if is_cut:
        build.chance("Level", parents=["Flu"], intervals=cuts, formula=formula)
    else:
        build.number("Level", formula, ["Flu"], cut_points=cuts)
    return build.network()


def flu_given(network, finding):
    return jtdesk.compile(network).infer({"Level": finding})["Flu"]


@pytest.mark.parametrize("is_cut", [True, False])
@pytest.mark.parametrize("finding", ["95 to 200", {"value": 101}, {"above": 99}])
def test_only_a_curve_that_ends_rules_a_state_out(is_cut, finding):
    for curve in ("normal(10, 2)", "poisson(0.01)", "binomial(150, 1e-5)", "uniform(0, 95)"):
        network = far_apart(f'if Flu = "yes" then normal(100, 2) else {curve}', is_cut)
        if curve[0] in "pb":
            network = far_apart(f'if Flu = "yes" then poisson(100) else {curve}', is_cut)
        shown = percents(flu_given(network, finding).values())
        assert shown == (["100%", "0%"] if "uniform" in curve else [">99.9%", "<1e-100"]), curve


@pytest.mark.parametrize("is_cut", [True, False])
def test_what_is_far_from_every_curve_keeps_its_likelihood_ratio(is_cut):
    for formula, finding, log_ratio in (
        (
            'normal(if Flu = "yes" then 15.2 else 15, 2)',
            "95 to 200",
            log_ndtr(-39.9) - log_ndtr(-40),
        ),
        (
            'poisson(if Flu = "yes" then 1.01 else 1)',
            {"value": 190},
            poisson.logpmf(190, 1.01) - poisson.logpmf(190, 1),
        ),
        (
            'binomial(if Flu = "yes" then 501 else 500, 0.001)',
            {"value": 190},
            binom.logpmf(190, 501, 0.001) - binom.logpmf(190, 500, 0.001),
        ),
    ):
        flu = flu_given(far_apart(formula, is_cut), finding)
        assert math.log(9 * flu["yes"] / flu["no"]) == pytest.approx(log_ratio, abs=0.005)


def risks():
    build = jtdesk.Builder()
    build.chance("Dose", intervals=[-1000, 0, 1000], table=[0.5, 0.5])
    build.chance("Harm", ["yes", "no"], ["Dose"], formula="logistic(Dose)", cause="yes")
    build.chance("Level", parents=["Dose"], intervals=[-2000, 0, 2000], formula="normal(Dose, 1)")
    return build.network()


@pytest.mark.parametrize("dose", [-800, 40])
def test_a_far_value_does_not_prove_a_state_of_its_child(dose):
    beliefs = jtdesk.compile(risks()).infer({"Dose": {"value": dose}})
    assert all(">99.9%" in percents(beliefs[name].values()) for name in ("Harm", "Level"))


def test_a_row_that_no_sample_fits_is_not_ruled_out():
    build = jtdesk.Builder(far_apart('normal(if Flu = "yes" then 100 else 10, 2)', False, ()))
    build.number("Square", "normal(Level^2, 5)", ["Level"])
    engine, findings = jtdesk.compile(build.network()), {"Square": {"value": 10_000}}
    assert percents(engine.infer(findings)["Flu"].values()) == [">99.9%", "<1e-100"]
    with pytest.raises(jtdesk.JtdeskError, match="sample"):
        engine.infer(findings | {"Flu": [1e-250, 1]})
