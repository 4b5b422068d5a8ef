import csv

import numpy as np
import pytest
from scipy.stats import binomtest

import jtdesk
from jtdesk.analysis.data.thresholds import own_threshold
from jtdesk.analysis.data.validation_summary import Rival, assess
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.errors import JtdeskError
from tests.analysis.structure.test_arcs import TRUTH, sampled, written
from tests.networks import build, enumerate_beliefs, yes_no
from tests.shared_data import SHARED, needs_shared


def check_figures(result, called, is_so):
    shares = {
        "sensitivity": called[is_so],
        "specificity": ~called[~is_so],
        "ppv": is_so[called],
        "npv": ~is_so[~called],
    }
    for key, flags in shares.items():
        interval = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
        assert result[key] == pytest.approx(flags.mean())
        assert result["intervals"][key] == pytest.approx(list(interval))


@needs_shared
@pytest.mark.filterwarnings("ignore::jtdesk.Notice")
def test_the_hospital_export_without_its_definitive_test_matches_a_count_by_hand():
    model, path = (
        jtdesk.load(SHARED / "faults/embolism.jtdesk"),
        SHARED / "sheets/hospital_export.csv",
    )
    names = {"Tachycardia": "Tachycardia", "Hemoptysis": "Haemoptysis", "Hypoxia": "Hypoxia"}
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    engine, beliefs = jtdesk.compile(model), []
    words = {"y": "yes", "yes": "yes", "n": "no", "no": "no"}
    for row in rows:
        found = {name: words.get(row[heading].strip().lower()) for heading, name in names.items()}
        beliefs.append(engine.infer({k: v for k, v in found.items() if v})["PE"]["yes"])
    result = jtdesk.validate(
        *(model, path, "PE", "yes", 0.15),
        without=["CTPA", "Cancer", "Oestrogen", "Leg_swelling"],
        columns={"Final dx PE": "PE", "Hemoptysis": "Haemoptysis"},
        values={"CTPA": {"Positive": "yes", "Negative": "no"}},
        ignore=["recent_surgery", "D-dimer (ng/mL)"],
    )
    is_so = np.array([row["Final dx PE"] == "Yes" for row in rows])
    check_figures(result, np.array(beliefs) >= 0.15, is_so)


def test_two_models_are_compared_on_the_same_cases(tmp_path):
    states = sampled(TRUTH, 120, 0.1)
    path = written(tmp_path, TRUTH, states)
    other = build(
        ("D", ("no", "yes"), [], [[0.6, 0.4]]),
        ("C", ("no", "yes"), ["D"], [[0.9, 0.1], [0.3, 0.7]]),
    )
    jtdesk.save(other, tmp_path / "other.bif")
    file, known = CaseFile(path, TRUTH), states[states[:, 2] >= 0]
    found = assess(file, 2, 0, 0.4, rival=Rival.of(tmp_path / "other.bif", file))

    def called(model):
        named = (
            {n: ("yes", "no")[s] for n, s in zip("ABCD", r, strict=True) if s >= 0} for r in known
        )
        seen = (
            {k: v for k, v in each.items() if k in model.by_name and k != "C"} for each in named
        )
        return np.array([enumerate_beliefs(model, each)[0]["C"]["yes"] >= 0.4 for each in seen])

    result, is_so, mine, theirs = found.as_dict(), known[:, 2] == 0, called(TRUTH), called(other)
    check_figures(result, mine, is_so)
    check_figures(result["against"], theirs, is_so)
    only = (mine & ~theirs & is_so).sum(), (mine != theirs)[is_so].sum()
    assert result["against"]["p"]["sensitivity"] == pytest.approx(binomtest(*only).pvalue)
    for point, (false, true) in enumerate(found.state_scores.roc):
        figures = found.validation.calls(0, found.threshold_at(point)).figures
        assert (1 - figures["specificity"].value, figures["sensitivity"].value) == pytest.approx(
            (false, true)
        )


def test_weights_count_and_a_figure_without_cases_is_unknown(tmp_path):
    (tmp_path / "a.csv").write_text("A,NumCases\nyes,3\nno,7\n")
    file = CaseFile(tmp_path / "a.csv", build(yes_no("A", [], 0.3)))
    at, above = (assess(file, 0, 0, threshold).as_dict() for threshold in (0.3, 0.31))
    assert (at["sensitivity"], at["ppv"], at["npv"], at["intervals"]["npv"]) == (
        1,
        0.3,
        None,
        [0, 1],
    )
    assert (above["false_negatives"], above["specificity"], above["ppv"]) == (3, 1, None)
    with pytest.raises(JtdeskError, match="from 0 to 1"):
        assess(file, 0, 0, 10)


def test_the_model_s_own_threshold_is_where_its_options_break_even():
    builder = jtdesk.Builder()
    builder.chance("Leak", ["yes", "no"], table=[0.01, 0.99], cause="yes")
    builder.chance("Drip", ["yes", "no"], ["Leak"], table=[[0.9, 0.1], [0.05, 0.95]])
    assert own_threshold(builder.network(), 0, 0) == (0.5, "")
    builder.decision("Act", ["mend", "wait"], ["Drip"])
    builder.utility("Payoff", ["Act", "Leak"], [[-30, -30], [-500, 0]])
    found = own_threshold(builder.network(), 0, 0)
    assert found.value == pytest.approx(30 / 500) and "“mend” is better than “wait”" in found.reason
    assert own_threshold(builder.network(), 0, 1).value == pytest.approx(470 / 500)


def test_of_two_decisions_the_last_sets_the_threshold():
    oil = next(each for each in EXAMPLES if "Oil" in each.title).load()
    # Drilling loses 70 if it is dry, and otherwise gains 50 or 200 at odds of 3 to 2.
    assert own_threshold(oil, 0, 0).value == pytest.approx(110 / 180)
