"""How uncertain a belief is, given how many cases the rows are worth.

A row worth n cases is a Dirichlet distribution with the row as its mean and n as its total, and
rows are independent. A row that nodes or steps share is one row. The belief's variance is that of
its linear approximation (the delta method).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.gradient import Sensitivity
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.table import Table

COVERAGE = 0.9


@dataclass(frozen=True)
class WeakRow:
    node: NodeKey
    row: int
    worth: float
    share: float
    """Of the belief's variance."""


@dataclass(frozen=True)
class ErrorBar:
    target: Cause
    belief: float
    deviation: float
    weakest: list[WeakRow]
    unrated: int
    """How many rows and recipes matter but have no worth, and so are taken as exact."""

    @property
    def caveat(self) -> str:
        which = "1 row or recipe" if self.unrated == 1 else f"{self.unrated:,} rows or recipes"
        return f"The true interval is wider: this takes {which} without a sample size as exact."

    @cached_property
    def interval(self) -> tuple[float, float]:
        """From a beta distribution with this mean and deviation, widened to hold the belief."""
        belief, rest = self.belief, 1 - self.belief
        if self.deviation <= 1e-6 * belief * rest or not belief * rest:
            return belief, belief
        cases = belief / self.deviation * rest / self.deviation - 1
        if cases <= 0:
            return 0.0, 1.0
        low, high = _beta_interval(belief * cases, rest * cases)
        return min(low, belief), max(high, belief)


def _beta_interval(a: float, b: float) -> tuple[float, float]:
    """By summing its density over log odds, in steps that grow towards the tails."""
    steps = np.linspace(-16, 16, 4001)
    log_odds = math.log(a / b) + min(math.sqrt(1 / a + 1 / b), 1) * np.sinh(steps)
    logs = -a * np.logaddexp(0, -log_odds) - b * np.logaddexp(0, log_odds)
    masses = np.exp(logs - logs.max()) * np.cosh(steps)
    below = (masses.cumsum() - masses / 2) / masses.sum()
    ends = np.interp([(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], below, log_odds)
    low, high = np.maximum(np.exp(-np.logaddexp(0, -ends)), math.ulp(0)).tolist()
    return low, high


def has_worth(network: Network) -> bool:
    return any(
        not np.isnan(node.definition.worth).all()
        if isinstance(node.definition, Table)
        else node.definition.sampled_rows(network.family(node.key))
        for node in network.nodes
    )


def error_bar(found: Sensitivity, most_rows: int = 3) -> ErrorBar:
    rows: list[tuple[float, NodeKey, int, float]] = []
    variance, unrated = 0.0, int(np.count_nonzero(found.derivatives[found.parameters.named_span]))
    for node in found.parameters.nodes:
        table, slopes = node.definition, found.derivatives[found.parameters.span(node.key)]
        if not slopes.any():
            continue
        if not isinstance(table, Table):
            sampled = table.sampled_rows(found.parameters.network.family(node.key))
            unrated += not sampled
            for each in sampled:
                part = float(slopes[each.position] * each.deviation) ** 2
                rows.append((part, node.key, each.row, each.worth))
                variance += part
            continue
        cells = table.probabilities
        # The slope in a free cell less its row's mean. A cell of 0 never varies, however steep.
        centred = np.where(cells > 0, slopes.reshape(cells.shape), 0) * (1 - cells)
        spreads = ((np.sqrt(cells) * centred) ** 2).sum(axis=1)
        unrated += int(np.count_nonzero(spreads[np.isnan(table.worth)]))
        own = np.nan_to_num(spreads / (table.worth + 1))
        variance += float(own.sum())
        largest = np.argsort(-own, kind="stable")[:most_rows].tolist()
        rows += [(float(own[at]), node.key, at, float(table.worth[at])) for at in largest]
    rows.sort(key=lambda each: -each[0])
    weakest = [WeakRow(k, at, n, own / variance) for own, k, at, n in rows[:most_rows] if own]
    return ErrorBar(found.target, found.belief, math.sqrt(variance), weakest, unrated)
