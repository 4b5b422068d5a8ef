"""Finding the likelihoods that hold some nodes' beliefs at given probabilities."""

import numpy as np

from jtdesk.inference.solver import Impossible, Solver
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.progress import Progress

_TOLERANCE = 1e-13
_ACCEPTABLE = 1e-9
_SCALING_ROUNDS = 12
_NEWTON_ROUNDS = 60


def fit_holds(
    solver: Solver, weights: Floats, holds: dict[int, Floats], progress: Progress
) -> Floats:
    """`weights` with the fitted likelihoods, each at most 1. Raises Impossible if none exist.

    Scaling one node at a time is exact for a single hold, and quick for loosely coupled ones.
    Newton's method finishes where that would crawl.
    """
    fit = _Fit(solver, weights.copy(), holds, progress)
    for _ in range(_SCALING_ROUNDS):
        fit.scale_each()
        if fit.gap() < _TOLERANCE:
            return fit.weights
    for _ in range(_NEWTON_ROUNDS):
        if not fit.newton_step() or fit.gap() < _TOLERANCE:
            break
    if fit.gap() > _ACCEPTABLE:
        raise Impossible
    return fit.weights


class _Fit:
    def __init__(
        self, solver: Solver, weights: Floats, holds: dict[int, Floats], progress: Progress
    ) -> None:
        self.weights = weights
        self._solver, self._progress, self._variables = solver, progress, list(holds)
        self._spans = [solver.graph.span(variable) for variable in holds]
        self._targets = np.zeros(len(weights))
        for span, target in zip(self._spans, holds.values(), strict=True):
            self._targets[span], weights[span] = target, target > 0
        self._held: Integers = np.flatnonzero(self._targets)

    def _marginals(self, weights: Floats) -> Floats:
        self._progress.check()
        return self._solver.solve(weights, self._variables, self._progress).marginals

    def _residual(self, weights: Floats) -> Floats:
        return (self._targets - self._marginals(weights))[self._held]

    def gap(self) -> float:
        return float(np.abs(self._residual(self.weights)).max())

    def scale_each(self) -> None:
        for span in self._spans:
            held = self._held[(span.start <= self._held) & (self._held < span.stop)]
            marginal = self._marginals(self.weights)[held]
            if not marginal.all():
                raise Impossible
            self.weights = self._moved(held, np.log(self._targets[held]) - np.log(marginal))

    def newton_step(self) -> bool:
        """Whether a step brought the beliefs closer. Their derivative is the states' covariance."""
        held = self._held
        marginal = self._marginals(self.weights)[held]
        covariance = np.zeros((len(held), len(held)))
        for at in np.flatnonzero(marginal):
            given = self.weights.copy()
            given[next(span for span in self._spans if span.start <= held[at] < span.stop)] = 0
            given[held[at]] = 1
            covariance[at] = marginal[at] * (self._marginals(given)[held] - marginal)
        residual = self._targets[held] - marginal
        step = np.linalg.lstsq(covariance, residual, rcond=1e-14)[0].astype(np.float64)
        step *= 5 / max(np.abs(step).max(), 5)
        for _ in range(20):
            trial = self._moved(held, step)
            if np.linalg.norm(self._residual(trial)) < np.linalg.norm(residual):
                self.weights = trial
                return True
            step /= 2
        return False

    def _moved(self, states: Integers, log_factors: Floats) -> Floats:
        logs = np.full(len(self.weights), -np.inf)
        logs[self._held] = np.log(self.weights[self._held])
        logs[states] += log_factors
        weights = self.weights.copy()
        for span in self._spans:
            scaled = np.maximum(np.exp(logs[span] - logs[span].max()), 1e-300)
            weights[span] = np.where(self._targets[span] > 0, scaled, 0)
        return weights
