"""A second fault that a record leaves out, where it names only one.

Such a case is weighed in each of its *readings*: with no further fault, and with each other one.
Which of two faults gets named is seldom even, as the cheaper part is replaced first or the plainer
fault is written down. So each cause has a score, fitted along with the model, and the log odds that
one is named and not the other are the difference of their scores (Bradley and Terry). Otherwise the
signs of a fault that tends to go unnamed would be learned as leaks.
"""

import numpy as np

from jtdesk.analysis.data.fitting.fitted_values import binomial, sums_by
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

_PRIOR_PAIRS = np.array(0.1)
"""A score's prior is so many wins and losses: vague, as crews often keep to one order."""
_LEAST_SHARE = 1e-4
_NEWTON_STEPS = 30


def readings_of(
    network: Network, causes: list[NodeKey], cases: CaseRows
) -> tuple[CaseRows, Integers]:
    """A row for each reading, case after case.

    And for each its case, and the places among `causes` of the named fault and the second, or -1.
    """
    count, marks = len(cases), [cases.named.get(key, np.zeros(len(cases))) for key in causes]
    seconds = [(-1, -1)] + [
        (at, position)
        for at, key in enumerate(causes)
        for position, state in enumerate(network.node(key).states)
        if state.is_cause
    ]
    is_open = [np.ones(count, bool), *(marks[at] < 0 for at, _ in seconds[1:])]
    owners, kinds = np.nonzero(np.transpose(is_open))
    rows, (second, positions) = cases.where(owners), np.array(seconds)[kinds].T
    for at, key in enumerate(causes):
        rows.states[second == at, network.index[key]] = positions[second == at]
        if key in rows.likelihoods:
            rows.likelihoods[key][second == at] = 1
    named = np.argmax(marks, axis=0)[owners] if causes else second
    return rows, np.array([owners, named, second])


def weighed(readings: Integers, logs: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """From each reading's log likelihood: its share of its case, and the log likelihood of that."""
    owners, named, second = readings
    logs = logs - np.logaddexp(0, scores[second] - scores[named]) * (second >= 0)
    totals = np.logaddexp.reduceat(logs, np.flatnonzero(second < 0))
    return np.exp(logs - np.where(totals > -np.inf, totals, 0)[owners]), totals


def is_plausible(readings: Integers, logs: Floats, size: int) -> Flags:
    """The readings worth keeping. In a wide model, the findings all but rule out most."""
    shares, totals = weighed(readings, logs, np.zeros(size))
    return np.asarray(
        (shares > _LEAST_SHARE) | (readings[2] < 0) | (totals == -np.inf)[readings[0]]
    )


def pairs_in(readings: Integers, weights: Floats, size: int) -> Floats:
    """How often the row's cause was named, while the column's was present too."""
    _, named, second = readings[:, readings[2] >= 0]
    return sums_by(named * size + second, weights[readings[2] >= 0], size**2).reshape(size, size)


def log_prior(scores: Floats) -> float:
    return float(binomial(_PRIOR_PAIRS, _PRIOR_PAIRS, scores)[0].sum())


def best_scores(scores: Floats, pairs: Floats) -> Floats:
    """By Newton's method, from `scores`."""
    for _ in range(_NEWTON_STEPS):
        _, slopes, information = binomial(pairs, pairs.T, scores[:, None] - scores)
        _, pulls, firmness = binomial(_PRIOR_PAIRS, _PRIOR_PAIRS, scores)
        matrix = np.diag(information.sum(axis=1) + firmness) - information
        step = np.linalg.solve(matrix, slopes.sum(axis=1) + pulls)
        scores = scores + step / np.abs(step).max(initial=1)
        if (np.abs(step) < 1e-6).all():
            break
    return scores
