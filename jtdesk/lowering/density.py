"""The belief in a continuous variable."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.recipes.formula.distribution_mixtures import Branch
from jtdesk.model.recipes.formula.distributions import Tails, between, normal_tails
from jtdesk.model.recipes.formula.quantiles import normal_score

MOST_EXACT_ROWS = 4096
"""A mixture of more is too slow to read as it is."""
_MOST_ROWS = 1024
_ROUNDING = 1e-9
"""Samples that differ by this share of their size are one number, fixed by a value elsewhere."""
_SCORES = np.linspace(-7, 7, 57)
_FINE_SCORES = np.linspace(-6, 6, 2401)
_KEPT_SHARES = normal_tails(np.linspace(-5.5, 0, 221))[0]


class Density(ABC):
    """It never changes, and is cheap to read."""

    @property
    @abstractmethod
    def moments(self) -> tuple[float, float]: ...

    @abstractmethod
    def tails(self, numbers: Floats) -> Tails:
        """The chances of lying at or below each number, and above it."""

    @property
    @abstractmethod
    def landmarks(self) -> Floats:
        """Rising numbers that span it, closer where it is dense."""

    @property
    def mean(self) -> float:
        return self.moments[0]

    @property
    def sd(self) -> float:
        """0 for a number that is known."""
        return self.moments[1]

    @staticmethod
    def normal(mean: float, sd: float) -> Density:
        return Mixture.of_normals(np.ones(1), np.array([mean], float), np.array([sd], float))

    @cached_property
    def _below_landmarks(self) -> Floats:
        return self.tails(self.landmarks)[0]

    def quantile(self, share: float) -> float:
        points = self.landmarks
        at = min(int(np.searchsorted(self._below_landmarks, share)), len(points) - 1)
        points = np.linspace(points[max(at - 1, 0)], points[at], 33)
        below = self.tails(np.r_[points[:-1], points[-1] - (points[-1] - points[0]) * 1e-6])[0]
        return float(np.interp(share, below, points))

    def above(self, number: float) -> float:
        """The chance of lying above this number."""
        return float(self.tails(np.array([number], float))[1][0])

    def curve(self, points: Floats) -> Floats:
        """The height of the density at each of these rising, evenly spaced numbers."""
        step = points[1] - points[0]
        return np.asarray(between(*self.tails(np.r_[points, points[-1] + step] - step / 2)) / step)


class Normal(Density):
    """In closed form, as the window reads dozens of these after each click."""

    def __init__(self, mean: float, sd: float) -> None:
        self._normal = NormalDist(mean, sd)

    @property
    def moments(self) -> tuple[float, float]:
        return self._normal.mean, self._normal.stdev

    @property
    def landmarks(self) -> Floats:
        return self.mean + self.sd * _SCORES[::2]

    def tails(self, numbers: Floats) -> Tails:
        return normal_tails((numbers - self.mean) / self.sd)

    def quantile(self, share: float) -> float:
        return self._normal.inv_cdf(share) if 0 < share < 1 else super().quantile(share)

    def curve(self, points: Floats) -> Floats:
        mean, sd = self.moments
        return np.asarray(
            np.exp((points - mean) ** 2 / (-2 * sd * sd)) / (sd * math.sqrt(math.tau))
        )


class Piece(NamedTuple):
    """The branch's weights are those in the mixture. Each row may be cut to its own `ends`."""

    branch: Branch
    ends: Floats | None = None

    def tails(self, numbers: Floats) -> Tails:
        if self.ends is None:
            return self.branch.tails(numbers[None, :])
        ends = self.branch.tails(self.ends)
        inner = self.branch.tails(numbers.clip(self.ends[:, :1], self.ends[:, 1:]))
        mass, is_low = between(*ends), ends[0][:, 1:] <= 0.5
        below = np.where(is_low, inner[0] - ends[0][:, :1], ends[1][:, :1] - inner[1])
        above = np.where(is_low, ends[0][:, 1:] - inner[0], inner[1] - ends[1][:, 1:])
        return np.nan_to_num(below / mass), np.nan_to_num(above / mass)

    def quantile(self, z: Floats) -> Floats:
        if self.ends is None:
            return self.branch.quantile(z)
        ends, (below, above) = self.branch.tails(self.ends), normal_tails(z)
        mass = between(*ends)
        scores = normal_score(ends[0][:, :1] + below * mass, ends[1][:, 1:] + above * mass)
        return self.branch.quantile(scores).clip(self.ends[:, :1], self.ends[:, 1:])

    def thinned(self, most: int) -> Piece:
        """Evenly picked rows with the same total weight. The light ones of the tails get more."""
        weights = self.branch.weight[:, 0]
        if len(weights) <= most:
            return self
        order = np.argsort(self.branch.moments()[0][:, 0])
        favour = np.sqrt(weights[order])
        picks = np.diff(np.floor(np.r_[0, favour.cumsum()] * (most / favour.sum()) + 0.5))
        rows, kept = order[picks > 0], (picks * favour)[picks > 0, None]
        branch = self.branch.chosen(rows).weighted(kept * weights.sum() / kept.sum())
        return Piece(branch, None if self.ends is None else self.ends[rows])

    def moments(self) -> tuple[Floats, Floats]:
        if self.ends is None:
            return self.branch.moments()
        has_steps = (self.branch.has_atoms & (self.branch.scale != 0)).any()
        scores = _FINE_SCORES if has_steps else _SCORES
        values, weights = self.quantile(scores[None, :]), np.exp(-scores * scores / 2)
        mean = (values @ weights / weights.sum())[:, None]
        return mean, ((values - mean) ** 2 @ weights / weights.sum())[:, None]


class Mixture(Density):
    """Of named distributions, and so exact far into the tails. It is made when first read."""

    def __init__(self, pieces: Callable[[], Sequence[Piece]]) -> None:
        self._make = pieces

    @staticmethod
    def of_normals(weights: Floats, means: Floats, sds: Floats) -> Density:
        if len(weights) == 1 and sds[0] > 0:
            return Normal(float(means[0]), float(sds[0]))

        def pieces() -> list[Piece]:
            branch = Branch(np.arange(len(weights)), weights[:, None], means[:, None], sds[:, None])
            return [Piece(branch.chosen(weights > 0))]

        return Mixture(pieces).tabulated() if len(weights) > MOST_EXACT_ROWS else Mixture(pieces)

    @cached_property
    def _pieces(self) -> Sequence[Piece]:
        with np.errstate(all="ignore"):
            return self._make()

    @cached_property
    def _weights(self) -> Floats:
        weights = np.concatenate([piece.branch.weight[:, 0] for piece in self._pieces])
        return np.asarray(weights / weights.sum())

    @cached_property
    def _normal(self) -> Normal | None:
        """Itself, if it turns out to be one whole normal."""
        branch, ends = self._pieces[0]
        is_single = len(self._pieces) == len(branch.weight) == 1 and ends is None
        if is_single and branch.name == "normal" and branch.scale.item():
            return Normal(branch.shift.item(), abs(branch.scale.item()))
        return None

    def quantile(self, share: float) -> float:
        return (
            Density.quantile(self, share) if self._normal is None else self._normal.quantile(share)
        )

    def curve(self, points: Floats) -> Floats:
        return Density.curve(self, points) if self._normal is None else self._normal.curve(points)

    @cached_property
    def moments(self) -> tuple[float, float]:
        if self._normal:
            return self._normal.moments
        with np.errstate(all="ignore"):
            each = [piece.moments() for piece in self._pieces]
            means, variances = (np.concatenate(part)[:, 0] for part in zip(*each, strict=True))
            return _moments(self._weights, means, variances)

    def tails(self, numbers: Floats) -> Tails:
        with np.errstate(all="ignore"):
            each = [piece.tails(numbers) for piece in self._pieces]
        below, above = (self._weights @ np.concatenate(part) for part in zip(*each, strict=True))
        return below.clip(0, 1), above.clip(0, 1)

    @cached_property
    def landmarks(self) -> Floats:
        with np.errstate(all="ignore"):
            each = [piece.quantile(_SCORES[None, ::2]).ravel() for piece in self._pieces]
        points = np.unique(np.concatenate(each))
        return np.unique(np.r_[points[:: len(points) // 100 + 1], points[-1]])

    def tabulated(self) -> Density:
        """Quick to read however many rows it has. The moments stay, and nearly the curve."""
        few = Mixture(lambda: [piece.thinned(_MOST_ROWS) for piece in self._pieces])
        steps = np.arange(0, len(few.landmarks) - 0.9, 0.5)
        points = np.interp(steps, np.arange(len(few.landmarks)), few.landmarks)
        return Tabulated(self.moments, points, normal_score(*few.tails(points)))


class Tabulated(Density):
    """Normal scores at some points, with straight lines between them."""

    def __init__(self, moments: tuple[float, float], points: Floats, scores: Floats) -> None:
        self._moments, self._points, self._scores = moments, points, scores.clip(-9, 9)

    @staticmethod
    def of_samples(numbers: Floats, weights: Floats) -> Density:
        """The weights are above 0, and sum to 1."""
        moments, order = _moments(weights, numbers, 0.0), np.argsort(numbers)
        if moments[1] <= _ROUNDING * abs(moments[0]):
            return Density.normal(moments[0], 0)
        numbers, weights = numbers[order], weights[order]
        below, above = weights.cumsum(), weights[::-1].cumsum()
        lower, upper = (np.searchsorted(each, _KEPT_SHARES) for each in (below, above))
        kept = np.unique(numbers[np.r_[0, lower, len(numbers) - 1 - upper, -1]])
        first, end = (np.searchsorted(numbers, kept, side) for side in ("left", "right"))
        below, above = np.r_[0, below], np.r_[0, above][::-1]
        # A number that many samples share is a step. Any other is in the middle of its weight.
        is_step, middle = end - first > 1, (below[end] - below[first]) / 2
        scores = [
            normal_score(below[first] + middle * ~is_step, above[first] - middle * ~is_step),
            normal_score(below[end] - middle * ~is_step, above[end] + middle * ~is_step),
        ]
        points = np.column_stack([np.nextafter(kept, -np.inf), kept]).ravel()
        return Tabulated(moments, points, np.maximum.accumulate(np.column_stack(scores).ravel()))

    @property
    def moments(self) -> tuple[float, float]:
        return self._moments

    @property
    def landmarks(self) -> Floats:
        return self._points

    def tails(self, numbers: Floats) -> Tails:
        scores = np.interp(numbers, self._points, self._scores, -40, 40)
        # Across a gap between two steps, the scores are the same.
        return normal_tails(np.where(numbers >= self._points[-1], 40, scores))


def weighted_sum(weights: Floats, numbers: Floats) -> float:
    """Not by `@`, which wakes BLAS threads for long vectors and can then take 100 times as long."""
    return float(np.einsum("n,n->", weights, numbers))


def _moments(weights: Floats, means: Floats, variances: Floats | float) -> tuple[float, float]:
    """About one of the means, so that equal ones give exactly themselves and 0."""
    origin = means[weights.argmax()]
    offset = weighted_sum(weights, means - origin)
    variance = weighted_sum(weights, (means - origin - offset) ** 2 + variances)
    return float(origin + offset), math.sqrt(variance)
