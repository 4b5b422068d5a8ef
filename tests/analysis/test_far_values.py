import math

import pytest

import jtdesk
from jtdesk.analysis.far_values import far_value_notices
from jtdesk.model.named_findings import read_findings
from jtdesk.text.phrases import percents

CURVES = 'normal(if Flu = "yes" then 39 else 37, 0.5)'


def fever(is_cut=True):
    build = jtdesk.Builder()
    build.chance("Flu", ["yes", "no"], table=[0.1, 0.9], cause="yes")
    if is_cut:
        cuts = [-math.inf, 38, math.inf]
        build.chance("Temperature", parents=["Flu"], intervals=cuts, formula=CURVES, unit="°C")
    else:
        build.number("Temperature", CURVES, ["Flu"], unit="°C")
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
