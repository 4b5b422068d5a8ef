"""The numbers being fitted, on scales without bounds, and what is believed of them beforehand.

A probability goes by its log odds, and a number that keeps its sign by its logarithm. A *point*
says for each how many widths of its prior it lies from the expert's value. That prior is Student's
t: nearby as firm as a table's, while its tails let the cases overrule it. A stated worth makes it
a beta prior, or a normal one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from jtdesk.analysis.data.learning_settings import FIRM_EVENTS
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.fit_record import FileLikelihood, FittedNumber
from jtdesk.model.recipe_parameter import RecipeParameter

Sparse = Any
"""An array of scipy.sparse, which is imported only when it is first used."""

_DEGREES_OF_FREEDOM = 5
_CASES_PER_WIDTH = 4
"""A width is the standard error after so many cases."""
_LOG_WIDTH = 0.7
"""A factor of two. Log odds have a width of 1."""
_NEAR_END = 1e-10
"""Stands in for a probability of 0, which like a table's is worth one case."""
_REACH, _LONGEST_STEP = 40, 2.5
"""In logarithms."""


class Estimates:
    """Each array has an entry for every number."""

    def __init__(self, numbers: Sequence[RecipeParameter], records: Sequence[FittedNumber]) -> None:
        """A record's `information` is NaN until the cases have shown it."""
        self.now, self.before, self.information, self.worth = (
            np.array([each[1:] for each in records], np.float64).reshape(-1, 4).T.copy()
        )
        low, high = np.array([(each.low, each.high) for each in numbers]).reshape(-1, 2).T
        self.is_odds, self.is_plain = (low == 0) & (high == 1), (low < 0) & (high > 0)
        self._signs = np.where(high > 0, 1.0, -1.0)
        self.is_log = ~self.is_odds & ~self.is_plain
        self.is_at_end = self.is_odds & np.isin(self.before, (0, 1))
        self.is_stuck = self.is_log & (self.before == 0)
        self._origins = self._scaled(self.before)
        self.set_widths()

    def set_widths(self) -> None:
        is_known = self.information > 0
        own = (_CASES_PER_WIDTH * np.where(is_known, self.information, 1)) ** -0.5
        plain = np.where(is_known, own, 0.1 * np.maximum(np.abs(self.before), 1))
        log = np.where(is_known, np.minimum(own, _LOG_WIDTH), _LOG_WIDTH)
        self.widths = np.select([self.is_odds, self.is_plain], [np.ones(len(own)), plain], log)
        self.longest_steps = np.where(self.is_plain, np.inf, _LONGEST_STEP / self.widths)
        self.reaches = self.longest_steps * (_REACH / _LONGEST_STEP)
        self.start = self.point_of(self.now)

    def point_of(self, values: Floats) -> Floats:
        return np.asarray((self._scaled(values) - self._origins) / self.widths)

    def _scaled(self, values: Floats) -> Floats:
        sizes = np.abs(values) + _NEAR_END * (values == 0)
        rest = np.where(self.is_odds, 1 - values + _NEAR_END * (values == 1), 1)
        return np.where(self.is_plain, values, np.log(sizes / rest))

    def values(self, point: Floats, at: Integers | slice = slice(None)) -> Floats:
        """Of the numbers `at`, where `point` has only those."""
        scaled = self._origins[at] + self.widths[at] * point
        sizes = np.exp(np.where(self.is_plain[at], 0, scaled))
        values = np.where(self.is_odds[at], sizes / (1 + sizes), sizes * self._signs[at])
        values = np.where(self.is_plain[at], scaled, values)
        is_unmoved = (point == self.start[at]) & ~self.is_at_end[at]
        return np.where(is_unmoved, self.now[at], values)

    def moved(self, point: Floats, move: Floats) -> Floats:
        """Straight in the values, not their logarithms: an intercept and a slope trade off so."""
        straight = np.log1p(np.maximum(move * self.widths, -0.9)) / self.widths
        return np.clip(point + np.where(self.is_log, straight, move), -self.reaches, self.reaches)

    def log_odds(self, point: Floats, at: Integers | slice = slice(None)) -> Floats:
        return np.asarray((self._origins[at] + point) * self.is_odds[at])

    def prior(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """Each number's log density, its slope, and its curvature with the sign turned."""
        mean = chance(self.log_odds(np.zeros(len(point))))
        # The information in FIRM_EVENTS / p cases. Any other number has that of an even chance.
        firmest, tail = FIRM_EVENTS * np.maximum(mean, 1 - mean), _DEGREES_OF_FREEDOM + 1
        spread = firmest * point**2 / tail
        # This curvature is that of a parabola below the density, which is not concave itself.
        held = firmest / (1 + spread)
        student = -tail / 2 * np.log1p(spread), -held * point, held
        worth = np.where(np.isnan(self.worth) & self.is_at_end, 1, self.worth)
        firmness = worth * np.nan_to_num(self.information) * self.widths**2
        normal = -firmness * point**2 / 2, -firmness * point, firmness
        beta = binomial(worth * mean, worth * (1 - mean), self.log_odds(point))
        value, slope, curvature = np.select(
            [np.isnan(worth), self.is_odds], [student, beta], normal
        )
        return value, slope, curvature

    def rounded(self, point: Floats, curvatures: Floats) -> Floats:
        """The values to three digits or more, within a small part of their standard errors."""
        values = self.values(point)
        sizes = np.where(self.is_odds, np.minimum(values, 1 - values), np.abs(values))
        errors = self.widths / np.sqrt(curvatures + 1) * np.where(self.is_plain, 1, sizes)
        places = -np.floor(np.log10(np.minimum(sizes / 100, errors / 30).clip(1e-300)))
        values = np.array(list(map(round, values.tolist(), places.astype(int).tolist())))
        is_end = self.is_odds & (sizes < 1e-7) & (self.is_at_end | (self.worth == 0))
        return np.where(is_end, values.round(), values)


def sums_by(places: Integers, values: Floats, size: int = 0) -> Floats:
    return np.bincount(places, values, size).astype(np.float64)


def chance(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def binomial(yes: Floats, no: Floats, log_odds: Floats) -> tuple[Floats, Floats, Floats]:
    """The log likelihood, its slope in the log odds, and the information."""
    p, q = chance(log_odds), chance(-log_odds)
    return yes * np.log(p) + no * np.log(q), yes * q - no * p, (yes + no) * p * q


class Triplets(NamedTuple):
    """Entries of a square matrix. Those at one place add up."""

    rows: Integers
    columns: Integers
    values: Floats

    @staticmethod
    def of(at: Integers, matrix: Floats) -> "Triplets":
        """For the numbers `at`, from a square matrix or from a diagonal."""
        if matrix.ndim == 1:
            return Triplets(at, at, matrix)
        return Triplets(at.repeat(len(at)), np.tile(at, len(at)), matrix.ravel())


def summed(parts: Sequence[Triplets], size: int) -> Sparse:
    none = Triplets.of(np.zeros(0, np.int64), np.zeros(0))
    rows, columns, values = map(np.concatenate, zip(none, *parts, strict=True))
    return scipy.sparse.csr_array((values, (rows, columns)), (size, size))


class EarlierFiles:
    """The log likelihoods of the files that were fitted before, as the records approximate them.

    They are quadratic in each number's signed root deviance. So many cases without an event keep
    their weight against a later file, which a plain normal approximation would lose.
    """

    def __init__(self, files: Sequence[FileLikelihood], size: int) -> None:
        places = np.array([at for file in files for at in file.places], np.int64)
        numbers = np.array([row for file in files for row in file.numbers]).reshape(-1, 4)
        parts, start = [], 0
        for file in files:
            rows, columns, values = np.array(file.curvature).reshape(-1, 3).T
            parts.append(Triplets(start + rows.astype(int), start + columns.astype(int), values))
            start += len(file.places)
        kept = np.flatnonzero(places >= 0)
        self.places, self._curvature = places[kept], summed(parts, start)[kept][:, kept].tocoo()
        cases, self._centres, self._slopes, self._skews = numbers[kept].T
        self.cases = sums_by(self.places, cases, size)

    def at(self, point: Floats) -> tuple[Floats, Floats, Triplets]:
        """The value shared out among the numbers, the slopes and the information."""
        moves = point[self.places] - self._centres
        x = np.minimum(self._skews * moves, 200)
        is_small: Flags = np.abs(x) < 1e-4
        x[is_small] = 1
        ratios = np.where(is_small, 1, np.sqrt(2 * (np.expm1(x) - x)) / np.abs(x))
        roots, rates = moves * ratios, np.where(is_small, 1, np.expm1(x) / x / ratios)
        pulls, rows, columns = self._curvature @ roots, self._curvature.row, self._curvature.col
        curvature = self._curvature.data * rates[rows] * rates[columns]
        return (
            sums_by(self.places, self._slopes * moves - roots * pulls / 2, len(point)),
            sums_by(self.places, self._slopes - rates * pulls, len(point)),
            Triplets(self.places[rows], self.places[columns], curvature),
        )
