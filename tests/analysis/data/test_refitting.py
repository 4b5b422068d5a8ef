import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.data.fitting.unknowns import fit_source
from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.relearning import without_files
from jtdesk.analysis.data.validation import validate
from jtdesk.analysis.sensitivity.parameters import Parameters, with_value
from jtdesk.files.native.codec import decode, encode
from jtdesk.model.edits.numbers import define
from jtdesk.model.table import learned_files
from tests.analysis.data.samples import drawn, rows_of
from tests.analysis.data.test_fitting import (
    EXPERT,
    TWO_BY_TWO,
    checked,
    fitted,
    machine,
    numbers,
    one_node,
)


def typed(network):
    return [each for node in network.nodes for each in numbers(network, node.name)]


def test_a_file_counts_once_and_two_add_up():
    expert, cases = machine(**EXPERT), drawn(machine(), 600)
    first, second = (cases.where(np.arange(600) // 300 == half) for half in (0, 1))
    once = fitted(expert, first)
    again = fitted(decode(encode(once), "saved"), first)
    assert typed(again) == pytest.approx(typed(once), rel=1e-9)
    assert again.parameters == once.parameters
    both = fitted(once, second)
    assert typed(both) == pytest.approx(typed(fitted(expert, cases)), rel=0.05, abs=0.003)
    files = learned_files(both.nodes)
    assert fit_source(both, 3).count("300 cases") == 2
    rest = without_files(both, files[:1])
    assert typed(rest) == pytest.approx(typed(fitted(expert, second)), rel=0.07)
    none = without_files(both, files)
    assert typed(none) == pytest.approx(typed(expert), rel=1e-12)
    assert none.parameters == expert.parameters and not any(node.fit for node in none.nodes)


def test_many_cases_without_a_failure_keep_their_weight_against_a_later_file():
    network = one_node(failure={"mtbf": 20_000, "time": 1000})
    later = fitted(fitted(network, rows_of([[1]], [1000])), rows_of([[0], [1]], [10, 90]))
    together = fitted(network, rows_of([[0], [1]], [10, 1090]))
    assert numbers(later, "A") == pytest.approx(numbers(together, "A"), rel=0.03)


def test_a_retyped_number_is_the_new_start():
    cases = drawn(machine(), 50)
    once = fitted(machine(**EXPERT), cases)
    parameters = Parameters(once)
    retyped = with_value(once, parameters[parameters.span(3).start + 1], 0.2)
    assert fit_source(retyped, 3).startswith("In part fitted to 50 cases")
    back = without_files(retyped, learned_files(retyped.nodes))
    assert numbers(back, "Noise") == [0.01, 0.2, 0.7]


def test_a_two_by_two_table_gets_its_own_counts_back():
    found = fitted(checked({"counts": [(45, 5), (20, 80)]}), rows_of(TWO_BY_TWO, [30, 20, 5, 45]))
    assert numbers(without_files(found, learned_files(found.nodes)), "Test") == [45, 5, 20, 80]


def test_a_fit_that_became_a_table_does_not_count_its_cases_twice():
    cases = rows_of(TWO_BY_TWO, [30, 20, 5, 45])
    found = fitted(checked({"sensitivity": 0.9, "specificity": 0.9}), cases)
    plain = define(found, 1, found.table(1))
    again = learn(plain, [cases])
    assert again.applied_to(plain).nodes[1] is plain.nodes[1] and "Left alone" in again.notices[1]


def test_base_rates_leave_the_other_numbers_as_they_now_are_and_the_file_known():
    expert, cases = machine(**EXPERT), drawn(machine(), 200)
    once = fitted(expert, cases)
    for narrowing in (
        {"only_base_rates": True},
        {"kept": [3, 5], "kept_parameters": ["False alarm"]},
    ):
        again = decode(encode(fitted(once, cases, **narrowing)), "saved")
        assert typed(again) == pytest.approx(typed(once), rel=0.02)
        assert numbers(again, "Noise") == numbers(once, "Noise")
        assert again.parameters == once.parameters and fit_source(again, 2).count("200") == 1
        none = without_files(again, learned_files(again.nodes))
        assert typed(none) == pytest.approx(typed(expert), rel=1e-12)


def test_cross_validation_sets_a_fit_aside_and_trains_no_untrained_rival(tmp_path):
    expert = checked({"sensitivity": 0.6, "specificity": 0.6})
    rows, path = (
        jtdesk.simulate(checked({"counts": [(9, 1), (1, 9)]}), 60).rows,
        tmp_path / "a.jtdesk",
    )
    jtdesk.learn(expert, rows, output=path)

    def tested(model, **choices):
        return jtdesk.validate(model, rows, "Ill", **choices)

    with pytest.warns(UserWarning, match="set aside"):
        both = tested(path, folds=2, against="Before learning")
        assert tested(expert, against=path, folds=2)["against"]["folds"] == 2
    assert both["brier"] == pytest.approx(tested(expert, folds=2)["brier"], rel=1e-6)
    assert both["against"]["brier"] == tested(expert)["brier"] != both["brier"]
    assert both["against"]["folds"] is None


def test_each_fold_has_its_share_of_the_demands():
    network = one_node(table=[0.01, 0.99])
    settings = LearningSettings(prior_weight=0, demands=200)
    found = validate(network, [rows_of([[0]] * 40)], 0, 2, settings)
    assert found.beliefs[:, 0] == pytest.approx(40 / 200) and "200 demands" in found.notices[0]


def test_a_curve_is_recovered_from_simulated_values_and_intervals_are_said_not_to_do():
    def model(median):
        build = jtdesk.Builder()
        build.chance("Age", intervals=[20, 50, 80], table=[0.5, 0.5])
        curve = {"median_quartiles": [(median, median / 2, median * 2)], "shape": "log-normal"}
        build.chance("D", intervals=[0, 500, np.inf], measurement=curve)
        build.chance("P", None, ["Age"], intervals=[-50, 50, 150], formula="normal(Age, 5)")
        return build.network()

    states, values = (jtdesk.simulate(model(2400), 1000, values=it).rows for it in (False, True))
    names = model(2400).by_name["P"].state_names
    assert [row["P"] for row in states] == [names[row["P"] >= 50] for row in values]
    assert np.std([row["P"] for row in values]) == pytest.approx((300 + 25) ** 0.5, rel=0.06)
    found = jtdesk.learn(model(1200), values, keep=["P"]).network
    assert numbers(found, "D") == pytest.approx([2400, 1200, 4800], rel=0.12)
    with pytest.warns(UserWarning, match="Intervals alone cannot settle the curves of “D”"):
        jtdesk.learn(model(1200), states, keep=["P"])
