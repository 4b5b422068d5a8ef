import numpy as np
import pytest

from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.validation import validate
from tests.analysis.data.samples import drawn, joint_given, rows_of
from tests.networks import build, random_network, yes_no


@pytest.mark.parametrize("size", [2, 3])
def test_scores_match_their_definitions(size):
    network = random_network(5, 5, (size, size))
    target = next(node.key for node in network.nodes if node.parents)
    states = drawn(network, 120, missing=0.2).states
    weights = np.random.default_rng(0).integers(1, 4, 120)
    result = validate(network, [rows_of(states, weights)], target)

    cases = np.repeat(states, weights, axis=0)
    cases = cases[cases[:, target] >= 0]
    truths, cases[:, target] = cases[:, target].copy(), -1
    beliefs = np.array([np.einsum(joint_given(network, c), range(5), [target]) for c in cases])
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    scores, given = result.scores, beliefs[range(len(cases)), truths]
    assert scores.log_loss == pytest.approx(-np.log(given).mean())
    errors = (beliefs - np.eye(size)[truths]) ** 2
    assert scores.brier == pytest.approx((errors[:, 0] if size == 2 else errors.sum(1)).mean())
    for truth, said in np.ndindex(size, size):
        assert scores.confusion[truth, said] == sum((truths == truth) & (beliefs.argmax(1) == said))
    for at, own in enumerate(scores.states):
        gaps = np.subtract.outer(beliefs[truths == at, at], beliefs[truths != at, at]).round(10)
        assert own.auc == pytest.approx((np.sign(gaps).mean() + 1) / 2)
        assert (own.roc[0], own.roc[-1]) == ((0, 0), (1, 1))
        assert sum(b.cases * b.observed for b in own.calibration) == pytest.approx(
            sum(truths == at)
        )
    worst = result.misses[0]
    assert worst.beliefs[worst.truth] == pytest.approx(given[beliefs.argmax(1) != truths].min())
    assert states[worst.row - 2, target] == worst.truth


def test_cross_validation_never_learns_from_the_case_that_it_answers():
    network = build(yes_no("A", [], 0.5))
    result = validate(
        network, [rows_of([[0], [0], [0], [1]])], 0, 4, LearningSettings(prior_weight=2)
    )
    assert result.scores.log_loss == pytest.approx(-(3 * np.log(3 / 5) + np.log(1 / 5)) / 4)


def test_cases_that_cannot_be_checked_are_told():
    network = build(yes_no("A", [], 1), yes_no("B", ["A"], 1, 0.5))
    result = validate(network, [rows_of([[0, 0], [1, 0], [0, -1], [0, 1]])], 1)
    assert (result.scores.case_count, result.scores.log_loss) == (2, np.inf)
    assert [notice[-6:] for notice in result.notices] == ["row 4.", "row 3."]
