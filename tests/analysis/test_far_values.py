import math

import pytest
from scipy.special import log_ndtr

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
