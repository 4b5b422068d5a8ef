"""How the expert's rows are weighed against counted cases.

A row worth W cases becomes W × its values + the counts, scaled to 1. Without a stated worth, each
probability p has a mixture of three beta priors with mean p. The firm one is worth five events,
5 / p cases, and so expects the truth within a factor of about two. As far as the counts contradict
it, the constrained non-informative prior takes over (Atwood 1996), worth half an event, and then
one that is worth a single case.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jtdesk.analysis.data.cell_counts import TableCells, end_to_end
from jtdesk.analysis.data.learning_settings import FIRM_EVENTS
from jtdesk.model.arrays import Floats
from jtdesk.model.table import RowStatus, Table

_LOOSE_EVENTS = 0.5
_SHARES = 0.9, 0.09, 0.01
"""Of the three priors, the firmest first."""
_MOST_FIRM, _MOST_STATED = 1e11, 1e15
_NEWTON_STEPS = 50
_EVEN = 0.011
"""As in 33%, 33% and 34%."""


@dataclass(frozen=True)
class Prior:
    """Each array has an entry for every one of the `cells`."""

    cells: TableCells
    means: Floats
    stated: Floats
    """The worth of the cell's row, or NaN."""
    earlier: Floats
    """The counts of the files that were learned before."""
    earlier_cases: Floats
    """Their own cases in the cell's row."""

    @staticmethod
    def of(cells: TableCells, prior_weight: float | None = None) -> "Prior":
        """The tables' rows as the expert left them, with the learned counts that followed."""
        worth = math.nan if prior_weight is None else prior_weight
        # With no weight and no counts, a row stays as it is.
        return Prior._replayed(cells).reweighted(np.where(cells.is_tied, 0, worth))

    @staticmethod
    def _replayed(cells: TableCells) -> "Prior":
        tables = [table.before_learning for table in cells.tables]
        prior = Prior(
            cells,
            end_to_end(table.probabilities for table in tables),
            np.repeat(end_to_end(map(_stated, tables)), cells.widths),
            *np.zeros((2, len(cells.old))),
        )
        for at in range(max((len(table.learned) for table in cells.tables), default=0)):
            parts = [_learned_cells(table, at) for table in cells.tables]
            counts, cases, weights = (np.concatenate(each) for each in zip(*parts, strict=True))
            prior = prior.reweighted(weights)
            prior = replace(
                prior, earlier=prior.earlier + counts, earlier_cases=prior.earlier_cases + cases
            )
        return prior

    def reweighted(self, worth: Floats) -> "Prior":
        """Where a worth is given, the row with all that it has learned counts as that."""
        if (is_kept := np.isnan(worth)).all():
            return self
        return Prior(
            self.cells,
            np.where(is_kept, self.means, self.estimate(np.zeros(len(worth)))),
            np.where(is_kept, self.stated, worth),
            self.earlier * is_kept,
            self.earlier_cases * is_kept,
        )

    @cached_property
    def _firm(self) -> Floats:
        """The weights before any counts. A certain value, 0 or 1, yields to the first case."""
        rarer = np.minimum(self.means, self.cells.row_sums(self.means) - self.means)
        firm = np.where(rarer > 0, FIRM_EVENTS / np.maximum(rarer, FIRM_EVENTS / _MOST_FIRM), 1)
        return np.where(np.isnan(self.stated), firm, self.stated)

    def weights(self, counts: Floats) -> Floats:
        """For each cell, the one weight that gives the posterior mean of its mixture."""
        counts = counts + self.earlier
        totals = self.cells.row_sums(counts)
        is_mixed = np.isnan(self.stated) & (self._firm > 1) & (totals > 0) & (self.means < 1)
        if not is_mixed.any():
            return self._firm
        p, firm, k, n = (each[is_mixed] for each in (self.means, self._firm, counts, totals))
        each = np.array([firm, firm * _LOOSE_EVENTS / FIRM_EVENTS, np.ones(len(p))])
        logs = _log_evidence(p, each, k, n) + np.log(_SHARES)[:, None]
        shares = np.exp(logs - logs.max(axis=0)) / (each + n)
        weights = self._firm.copy()
        weights[is_mixed] = (shares * each).sum(axis=0) / shares.sum(axis=0)
        return weights

    def with_counts(self, counts: Floats, weights: Floats) -> Floats:
        return weights * self.means + self.earlier + counts

    def estimate(self, counts: Floats, weights: Floats | None = None) -> Floats:
        """Each cell is (weight × mean + count) / (weight + n), with n such that its row sums to 1.

        Where a row's cells weigh alike, n is its number of cases.
        """
        weights = self.weights(counts) if weights is None else weights
        cells, totals = self.cells, self.with_counts(counts, weights)
        excess = self._excess(weights) * (totals > 0)
        # Newton's method on 1 / sum, which is concave, rises to the root from below.
        n = cells.row_maxima(totals - excess)
        shares = totals
        for _ in range(_NEWTON_STEPS if excess.any() else 0):
            divisors = np.where(totals > 0, excess + n, 1)
            shares = totals / divisors
            sums, slopes = cells.row_sums(shares), cells.row_sums(shares / divisors)
            if sums.max() < 1 + 1e-13:
                break
            n += (sums - 1) * sums / np.where(slopes > 0, slopes, 1)
        sums = cells.row_sums(shares)
        return np.divide(shares, sums, out=self.means.copy(), where=sums > 0)

    def log_density(self, values: Floats, weights: Floats, counts: Floats) -> float:
        """What `estimate` maximises: the log of prior × likelihood, up to a constant."""
        powers = self.with_counts(counts, weights)
        with np.errstate(divide="ignore"):
            logs = np.log(values[powers > 0])
        return float(powers[powers > 0] @ logs - self._excess(weights) @ (values - self.means))

    def worth(self, counts: Floats) -> Floats:
        """What each row counts as against these counts: as much as its least certain cell."""
        weights = np.where(self.means > 0, self.weights(counts) + self.earlier_cases, np.inf)
        return np.minimum.reduceat(weights, self.cells.row_starts)

    def _excess(self, weights: Floats) -> Floats:
        """Over the least weight in the row."""
        return weights + self.cells.row_maxima(-weights)


def _stated(table: Table) -> Floats:
    """An unfilled row holds no knowledge to be firm about, nor does an even one."""
    is_even = np.ptp(table.probabilities, axis=1) < _EVEN
    is_blank = ((table.status == RowStatus.UNFILLED) | is_even) & np.isnan(table.worth)
    return np.where(is_blank, 1, np.minimum(table.worth, _MOST_STATED))


def _learned_cells(table: Table, position: int) -> tuple[Floats, Floats, Floats]:
    """The counts, cases and prior weights of the case file at this position, for each cell."""
    rows, width = table.probabilities.shape
    counts, cases, weights = np.zeros((rows, width)), np.zeros(rows), np.full(rows, math.nan)
    if position < len(table.learned):
        added = table.learned[position]
        counts, cases = added.counts, added.cases
        if added.prior_weights is not None:
            weights = np.where(added.is_seen, added.prior_weights, math.nan)
    return counts.ravel(), np.repeat(cases, width), np.repeat(weights, width)


def _log_evidence(mean: Floats, weight: Floats, events: Floats, cases: Floats) -> Floats:
    """The log of the chance that a beta prior gave to these cases."""
    others = np.maximum(cases - events, 0)
    return (
        _log_rising(weight * mean, events)
        + _log_rising(weight * (1 - mean), others)
        - _log_rising(weight, cases)
    )


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """ln Γ(start + steps) − ln Γ(start), by Stirling's series from 6 further up."""
    low, high = start + 6, start + steps + 6
    logs: Floats = (low - 0.5) * np.log1p(steps / low) + steps * (np.log(high) - 1)
    logs += (1 / high - 1 / low) / 12 - (high**-3 - low**-3) / 360
    for at in range(6):
        logs -= np.log(start + steps + at) - np.log(start + at)
    return logs
