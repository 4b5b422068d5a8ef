"""Learning keeps what the expert knew: the default prior, selected records and reversals."""

import math

import numpy as np
import pytest

from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.validation import validate
from jtdesk.model.edits.numbers import define
from jtdesk.model.table import Table
from tests.analysis.data.samples import drawn, rows_of
from tests.networks import build, joint, yes_no


def after(row, counts, **settings):
    network = build(("A", "abc"[: len(counts)], [], row))
    cases = rows_of(np.arange(len(counts))[:, None], counts)
    return learn(network, [cases], LearningSettings(**settings)).changes[0].new.probabilities[0]


def test_a_rare_event_survives_its_absence_and_yields_to_many_events():
    assert 0.0005 < after([[0.001, 0.999]], [0, 60])[0] < 0.001
    assert after([[0.001, 0.999]], [1, 59])[0] < 0.005
    assert 0.2 < after([[0.001, 0.999]], [30, 70])[0] < 0.3
    assert after([[0.001, 0.999]], [0, 100_000])[0] < 0.00001


def test_a_rare_state_neither_holds_back_the_common_ones_nor_falls_with_them():
    rare, common, _ = after([[0.001, 0.8, 0.199]], [0, 15, 45])
    assert rare > 0.0005 and common == pytest.approx(0.26, abs=0.02)


@pytest.mark.parametrize(("p", "events", "cases"), [(0.001, 3, 60), (0.2, 9, 14), (0.03, 0, 40)])
def test_the_default_is_the_posterior_mean_of_the_mixture(p, events, cases):
    def evidence(extra):
        def log_beta(a, b):
            return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

        return sum(
            share * math.exp(log_beta(a + events + extra, b + cases - events) - log_beta(a, b))
            for share, a, b in ((0.9, 5, 5 / p - 5), (0.09, 0.5, 0.5 / p - 0.5), (0.01, p, 1 - p))
        )

    found = after([[p, 1 - p]], [events, cases - events])[0]
    assert found == pytest.approx(evidence(1) / evidence(0))


def test_an_even_row_says_nothing_and_is_worth_one_case():
    assert after([[0.33, 0.33, 0.34]], [4, 0, 0])[0] == pytest.approx(4.33 / 5)


def test_a_stated_worth_and_a_prior_weight_count_as_so_many_cases():
    stated = Table.of([[0.001, 0.999]], worth=10)
    assert after(stated, [30, 70])[0] == pytest.approx(30.01 / 110)
    assert after(stated, [0, 60], prior_weight=1)[0] == pytest.approx(0.001 / 61)


def test_an_unobserved_cause_is_held_and_released_alike():
    def plant(rate):
        return build(yes_no("Cause", [], rate), yes_no("Sign", ["Cause"], 0.95, 0.01))

    def rate_after(counts):
        cases = rows_of([[-1, 0], [-1, 1]], counts)
        return (
            learn(plant(0.001), [cases], LearningSettings({1})).changes[0].new.probabilities[0, 0]
        )

    assert rate_after([0, 60]) > 0.0005 and rate_after([30, 70]) > 0.2


def pump(seal=0.004, motor=0.002, drips=0.9, scale=1.0):
    """A dusty site is harder on the motor. Either fault stops the pump."""
    return build(
        yes_no("Dusty", [], 0.3),
        yes_no("Seal", [], seal * scale),
        yes_no("Motor", ["Dusty"], 3 * motor * scale, motor * scale),
        yes_no("Stops", ["Seal", "Motor"], 1, 1, 1, 0),
        yes_no("Drips", ["Seal"], drips, 0.05),
        yes_no("Hums", ["Motor"], 0.8, 0.1),
    )


def stoppages(truth, count, hidden=()):
    """Drawn from the enumerated joint distribution, given that the pump stops."""
    chances = joint(truth).copy()
    chances[:, :, :, 1] = 0
    rng = np.random.default_rng(1)
    cells = rng.choice(chances.size, count, p=(chances / chances.sum()).ravel())
    states = np.column_stack(np.unravel_index(cells, chances.shape))
    states[:, list(hidden)] = -1
    return rows_of(states)


def rate_and_shares(network):
    stopped = joint(network)[:, :, :, 0]
    return stopped.sum(), stopped / stopped.sum()


@pytest.mark.parametrize(("count", "hidden", "scale"), [(60, [1, 2], 1), (3000, [], 0.001)])
def test_selected_records_leave_true_values_alone(count, hidden, scale):
    truth = pump(scale=scale)
    cases = stoppages(truth, count, hidden)
    cases.states[::7, 3] = -1
    result = learn(truth, [cases])
    found = result.applied_to(truth)
    assert "only cases with “Stops = yes”" in result.notices[0]
    assert rate_and_shares(found)[0] == pytest.approx(rate_and_shares(truth)[0], rel=0.05)
    for key in (0, 1, 2):
        rows = (network.table(key).probabilities for network in (found, truth))
        np.testing.assert_allclose(*rows, rtol=4 / math.sqrt(count))
    assert {change.node: change.counts.sum() for change in result.changes}[1] == pytest.approx(
        count
    )


@pytest.mark.parametrize("scale", [1, 0.001])
def test_selected_records_mend_wrong_values_and_keep_the_complaints_rate(scale):
    truth, wrong = pump(scale=scale), pump(0.0008, 0.004, 0.6, scale)
    found = learn(wrong, [stoppages(truth, 3000)], LearningSettings({3})).applied_to(wrong)
    rate, shares = rate_and_shares(found)
    assert rate == pytest.approx(rate_and_shares(wrong)[0], rel=0.01)
    np.testing.assert_allclose(shares, rate_and_shares(truth)[1], atol=0.02)
    assert found.table(1).probabilities[0, 0] == pytest.approx(0.004 * scale, rel=0.1)
    assert found.table(4).probabilities[0, 0] == pytest.approx(0.9, abs=0.03)


def test_a_common_risk_factor_of_a_very_rare_complaint_is_learned():
    truth = pump(scale=0.001)
    wrong = define(truth, 0, Table.of([[0.05, 0.95]]))
    found = learn(wrong, [stoppages(truth, 3000)], LearningSettings({3})).applied_to(wrong)
    assert found.table(0).probabilities[0, 0] == pytest.approx(0.3, abs=0.04)


def test_records_can_be_selected_by_two_columns():
    truth = pump()
    cases = stoppages(truth, 500)
    result = learn(truth, [cases.where(cases.states[:, 0] == 0)])
    assert result.selection.values == {3: 0, 0: 0}
    found = result.applied_to(truth)
    assert found.table(0).probabilities[0, 0] == pytest.approx(0.3, abs=0.03)
    assert rate_and_shares(found)[0] == pytest.approx(rate_and_shares(truth)[0], rel=0.05)


def test_a_fair_sample_is_not_taken_as_selected_and_the_user_has_the_last_word():
    truth = pump()
    assert learn(truth, [drawn(truth, 40)]).selection is None
    for settings in (LearningSettings(is_unselected=True), LearningSettings(prior_weight=0)):
        found = learn(truth, [stoppages(truth, 60)], settings).applied_to(truth)
        assert rate_and_shares(found)[0] > 0.5


def test_cross_validation_allows_for_selection():
    result = validate(pump(), [stoppages(pump(), 60)], 1, folds=2)
    assert "selected records" in result.notices[0] and result.scores.accuracy > 0.9


def test_a_finding_that_would_point_the_other_way_is_named():
    network = build(
        yes_no("Flu", [], 0.5),
        yes_no("Fever", ["Flu"], 0.8, 0.2),
        yes_no("Ache", ["Flu"], 0.9, 0.1),
    )
    cases = rows_of([[0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 0]], [40, 10, 40, 10])
    assert learn(network, [cases]).reversals == [
        "“Fever = yes” made “Flu = yes” more likely, and would now make it less likely."
    ]


def test_chance_alone_turns_no_finding_around():
    signs = [yes_no(f"Sign {at}", ["Rare"], 0.3, 0.2) for at in range(40)]
    network = build(yes_no("Rare", [], 0.02), *signs)
    learned = learn(network, [drawn(network, 200)], LearningSettings(prior_weight=2))
    rows = (change.new.probabilities[:, 0] for change in learned.changes if change.node)
    assert sum(with_it < without / 1.5 for with_it, without in rows) >= 3
    assert learned.reversals == []


def test_a_few_false_alarms_among_selected_records_are_left_out():
    truth = pump()
    failures, fair = stoppages(truth, 60), drawn(truth, 40)
    alarms = fair.where(np.flatnonzero(fair.states[:, 3] == 1)[:2])
    result = learn(truth, [alarms, failures])
    assert result.case_count == 60 and "Left out: 2 other cases" in result.notices[0]
    found, without = result.applied_to(truth), learn(truth, [failures]).applied_to(truth)
    assert rate_and_shares(found)[0] == pytest.approx(rate_and_shares(truth)[0], rel=0.05)
    for key in range(3):
        assert found.table(key).probabilities == pytest.approx(without.table(key).probabilities)
    assert learn(truth, [fair, failures]).selection is None
