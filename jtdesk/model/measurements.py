"""What is known of the number behind a node's state: its value, or a range that holds it."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from jtdesk.model.arrays import Floats

_LEAST_LOG = -460
"""About 1e-200, which leaves room below it for the weights of other findings."""
_UNDERFLOW_LOG = -690


class Range(NamedTuple):
    """A measured value has equal ends. An open side is infinite."""

    low: float = -math.inf
    high: float = math.inf
    includes_low: bool = True
    includes_high: bool = True

    @property
    def is_value(self) -> bool:
        return self.low == self.high

    def holds(self, number: float) -> bool:
        is_above = number >= self.low if self.includes_low else number > self.low
        return is_above and (number <= self.high if self.includes_high else number < self.high)

    def shared_with(self, other: "Range") -> "Range":
        low, excludes_low = max((each.low, not each.includes_low) for each in (self, other))
        high, includes_high = min((each.high, each.includes_high) for each in (self, other))
        return Range(low, high, not excludes_low, includes_high)


Measurements = Mapping[int, Range]
"""By the key of the node."""


class MeasuredTable(NamedTuple):
    """A node's table given measurements. It is only of use together with those findings."""

    cells: Floats
    """Flat. Where the node itself is measured, they are likelihoods, and rows do not sum to 1."""
    weighs_own: bool = False
    """Whether the node's own measurement is in the cells."""
    log_scale: float = 0.0
    """The likelihoods were divided by the exponential of this."""
    is_density: bool = False


def from_logs(logs: Floats) -> Floats:
    """Scaled likelihoods. What is possible never rounds to 0, or its rival would be certain."""
    return np.where(logs > -np.inf, np.exp(np.maximum(logs, _LEAST_LOG)), 0)


def with_far_cells(cells: Floats, far_logs: Floats) -> Floats:
    """Rows in which what is possible is not 0. `far_logs` stand in for cells that have underflowed.

    A state that is far out in every row is raised as a whole, which keeps the ratios of its rows.
    """
    is_lost = (cells < math.exp(_UNDERFLOW_LOG)) & (far_logs > -np.inf)
    logs = np.where(is_lost, np.minimum(far_logs, _UNDERFLOW_LOG), np.log(cells))
    logs += np.maximum(_LEAST_LOG - logs.max(axis=0), 0)
    is_mended = is_lost.any(axis=0) & (logs > -np.inf)
    return np.where(is_mended & (cells < 1e-100), np.exp(np.maximum(logs, _UNDERFLOW_LOG)), cells)


def fill_far_tails(
    logs: Floats, known: Range, at_value: Callable[[float], tuple[int, Floats] | None]
) -> None:
    """Mend the log chances of a range, as (row, state), where they have underflowed.

    `at_value` gives a value's state and each row's log density. So far out, a density falls from
    the range's end as an exponential does. Ignore NumPy's warnings.
    """
    width = known.high - known.low
    for end, inward in ((known.low, 1), (known.high, -1)):
        hair = inward * min(1e-7 * (abs(end) or 1), width / 3)
        if not (width > 0 and math.isfinite(end)):
            continue
        if (first := at_value(end + hair)) and (second := at_value(end + 2 * hair)):
            state, densities = first
            rate = np.maximum(np.abs((second[1] - densities) / hair), 1e-30)
            tails = densities + np.log(-np.expm1(-rate * width) / rate)
            if np.isnan(tails).any() and known.holds(
                whole := inward * math.ceil(inward * (end + hair))
            ):
                # A count has no density, and its first value in the range stands for the rest.
                tails = np.where(np.isnan(tails), (at_value(whole) or first)[1], tails)
            is_lost = (logs[:, state] < _UNDERFLOW_LOG) & (tails < _LEAST_LOG / 2)
            logs[is_lost, state] = np.maximum(logs[:, state], tails)[is_lost]
