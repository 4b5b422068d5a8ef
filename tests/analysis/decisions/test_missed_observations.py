"""Surveys that were not made, against a search of the whole decision tree."""

import numpy as np
import pytest

import jtdesk
from tests.analysis.test_advice_over_time import MOVE, YES_NO

SURVEY = np.array([[0.8, 0.2], [0.3, 0.7]])
OPTIONS = ["restore", "leave"]
REWARD = np.array([[5.5, 10], [-4.5, 0]])
"""Restoring is so dear that surveys can tip the choice."""


def managed(steps):
    build = jtdesk.Builder(steps=steps, step_name="year")
    build.announce("Act", OPTIONS)
    build.chance("Healthy", YES_NO, ["Healthy@-1", "Act@-1"], table=MOVE, first=[0.5, 0.5])
    build.chance("Survey", YES_NO, ["Healthy"], table=SURVEY)
    build.decision("Act", OPTIONS, ["Survey"])
    build.utility("Yield", ["Healthy", "Act"], REWARD)
    return build.network()


def worths(belief, years):
    """Of each option, if all later surveys are made."""
    found = belief @ REWARD
    for option in range(2 if years > 1 else 0):
        for joint in belief @ MOVE[:, option] * SURVEY.T:
            found[option] += joint.sum() * worths(joint / joint.sum(), years - 1).max()
    return found


@pytest.mark.parametrize("results", [(None, None, "yes"), ("no", None, "yes"), (None, "yes", "no")])
def test_the_options_are_weighed_by_the_surveys_that_were_made(results):
    engine, findings = jtdesk.compile(managed(5), triangulation="quick"), {}
    belief, earned = np.array([0.5, 0.5]), np.zeros(2)
    for year, result in enumerate(results):
        if year:
            findings[f"Act@{year - 1}"] = "restore"
            earned, belief = (earned + belief * REWARD[:, 0]) @ MOVE[:, 0], belief @ MOVE[:, 0]
        if result:
            findings[f"Survey@{year}"] = result
            belief, earned = (each * SURVEY[:, int(result == "no")] for each in (belief, earned))
    expected = earned.sum() / belief.sum() + worths(belief / belief.sum(), 3)
    found = jtdesk.decide(engine, findings)
    assert list(found["options"].values()) == pytest.approx(expected)
    assert engine.infer(findings)["Act@2"][OPTIONS[expected.argmax()]] == 1
    advice = jtdesk.diagnose(engine, findings, cause="Healthy")["what_to_do"]
    assert advice["action"] == OPTIONS[expected.argmax()]
    assert f"Survey (year {results.index(None)})" in advice["caveats"][0]


def test_there_is_advice_without_this_years_survey_too():
    engine, findings = jtdesk.compile(managed(4)), {"Act@0": "restore", "Survey@0": "yes"}
    belief = SURVEY[:, 0] @ MOVE[:, 0]
    best = OPTIONS[worths(belief / belief.sum(), 3).argmax()]
    found = jtdesk.decide(engine, findings)
    assert found["unknown"] == ["Survey@1"] and found["best_without_unknown"] == [best]
