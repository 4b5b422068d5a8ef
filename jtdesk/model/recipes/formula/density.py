"""The likelihood of one value under a formula: its density, or its probability if it has one."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.measurements import from_logs
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.averaging import Averaging
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.evaluation import EVENLY, Evaluation, Outcome
from jtdesk.model.recipes.formula.functions import CLOSE
from jtdesk.model.recipes.formula.scales import StateRanges, spread_points
from jtdesk.model.recipes.formula.type_checking import Instruction

_PRECISION = 1e-9
"""As a share of the value's interval. Against a probability, a density counts over this width."""
_FAR_LOG = -230


class Likelihoods(NamedTuple):
    rows: Floats
    log_scale: float
    is_density: bool


class Density(Evaluation):
    """Its masses are the probability of exactly the value, and the scaled density there."""

    def __init__(
        self,
        program: Sequence[Instruction],
        scales: Mapping[NodeKey, StateRanges],
        if_true: StateKey,
        values: Floats,
        widths: Floats,
        given: Mapping[NodeKey, Floats] | None = None,
    ) -> None:
        """For each case, the value and the width of the interval which holds it."""
        super().__init__(program, scales, if_true, given=given)
        self.state_count = 2
        self._measured, self._widths = values, widths
        self._log_scales, self._highest = np.zeros((2, len(values)))

    def likelihoods(self, progress: Progress) -> Likelihoods | None:
        """Of a single case.

        None at the very end of the distribution, where the density is 0 or infinite.
        """
        rows, value, width = np.arange(self.row_count), self._measured, float(self._widths[0])
        chances, densities = self._averaged(rows, progress)
        log_scale = float(self._log_scales[0])
        if chances.any():
            # A reading of exactly that number is all but sure to come from the probability.
            rest = from_logs(np.minimum(log_scale + np.log(_PRECISION * self._widths[:1]), 0))
            return Likelihoods(chances + rest * densities, 0.0, False)
        if densities.any():
            top = float(densities.max())
            return Likelihoods(densities / top, log_scale + math.log(top), True)
        if self._highest[0] == math.inf:
            return None
        step = _PRECISION * np.maximum(width, np.abs(value))
        for self._measured in (value - step, value + step):
            if self._averaged(rows, progress)[1].any():
                return None
        return Likelihoods(chances, 0.0, False)

    def of_cases(self, rows: Integers, progress: Progress) -> tuple[Floats, Floats]:
        """These rows' likelihoods, and their cases' log scales: NaN if `likelihoods` is due."""
        chances, densities = self._averaged(rows, progress)
        cases, starts = np.unique(rows // self.row_count, return_index=True)
        has_chance, has_density = (np.add.reduceat(e, starts) > 0 for e in (chances, densities))
        logs = np.where(has_density, self._log_scales[cases], 0)
        return chances + densities, np.where(has_chance != has_density, logs, np.nan)

    def _averaged(self, rows: Integers, progress: Progress) -> tuple[Floats, Floats]:
        """A case's densities are scaled by the highest, so that a far tail is not rounded to 0."""
        cases = rows // self.row_count
        self._log_scales[cases], self._highest[cases] = 0.0, -math.inf
        if self.varying:
            # A quick look for the scale, which mostly spares a second average.
            low, high = self.sides(rows)[..., None]
            points = spread_points(16, len(self.varying))[:, None]
            with np.errstate(all="ignore"):
                self.masses(rows, low + (high - low) * points, progress.check)
            self._log_scales[cases] = np.nan_to_num(self._highest[cases], posinf=0, neginf=0)
        sums, is_due = np.zeros((len(rows), 3)), np.ones(len(rows), bool)
        while is_due.any():
            sums[is_due] = Averaging(self, progress, rows[is_due]).sums()[0]
            is_finite = np.isfinite(highest := self._highest[cases])
            # The error of an average is judged in absolute terms, so its scale has to be near 1.
            gaps = np.abs(highest - self._log_scales[cases])
            is_due = is_finite & (gaps >= (2 if self.varying else 50))
            self._log_scales[cases[is_due]] = highest[is_due]
        return sums[:, 0], sums[:, 1] * is_finite

    def masses(
        self, rows: Integers, places: Floats, check: Callable[[], None], weights: Floats = EVENLY
    ) -> Floats:
        values, result = self._values(rows, places), np.zeros((len(rows), 3))
        cases = rows // self.row_count
        for outcome in self._outcomes(values, rows, weights):
            chance, logs = self._at_value(outcome, values, cases[:, None])
            logs = np.where((outcome.weight > 0) & ~np.isnan(logs), logs, -np.inf)
            np.maximum.at(self._highest, cases, logs.max(axis=1))
            density = from_logs(np.minimum(logs - self._log_scales[cases, None], 60))
            for column, each in enumerate((chance, density)):
                weighted = np.where(outcome.weight > 0, outcome.weight * each, 0)
                result[:, column] += weighted.mean(axis=1)
            check()
        return result

    def _at_value(
        self, outcome: Outcome, values: list[Floats], cases: Integers
    ) -> tuple[Floats, Floats]:
        """The probability, and the log of the density."""
        step, shift, scale = self.program[outcome.at], outcome.shift, outcome.scale
        value, width = self._measured[cases], self._widths[cases]
        hair = CLOSE * np.maximum(np.abs(value), width)
        if step.is_plain:
            number = shift + scale * values[outcome.at]
            # A number that moves with a parent's interval is spread evenly over its own.
            moves = np.ptp(number, axis=1, keepdims=True) > 0
            is_near = self.bins.holding(number) == self.bins.holding(value)
            logs = np.where(moves & is_near, -np.log(width), -np.inf)
            return np.where(np.abs(number - value) <= hair, 1.0, 0.0), logs
        kind, parts = DISTRIBUTIONS[step.name], [values[at] for at in step.operands]
        if step.name == "normal":
            shift, scale, parts = shift + scale * parts[0], scale * parts[1], []
        is_hit, point = 1.0 * (np.abs(shift - value) <= hair), (value - shift) / scale
        if not kind.is_whole:
            logs = kind.log_density(point, *parts) - np.log(np.abs(scale))
            return is_hit * (scale == 0), np.where(scale == 0, -np.inf, logs)
        whole = np.round(point)
        is_met = np.abs((point - whole) * scale) <= hair
        logs = np.where(is_met, kind.log_density(whole, *parts), -np.inf)
        # Only densities are scaled, so a chance that could underflow counts as one.
        is_far = logs < _FAR_LOG
        chance = np.where(scale == 0, is_hit, np.where(is_far, 0, np.exp(logs)))
        return chance, np.where(is_far, logs - np.log(_PRECISION * width), -np.inf)
