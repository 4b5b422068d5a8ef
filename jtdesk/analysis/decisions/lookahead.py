"""Whether to act now or to check first, looking two checks ahead.

The arrays' first axis has a row with the cause and a row without it, or a single row. A plan's
expected utility is then a line over the cause's probability, and the best plan is the upper
envelope of all such lines. That envelope is convex, which makes the thresholds exact.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.decisions.utility import LARGEST

_ROUNDING = 1e-11
"""Of the expected utilities' size. A smaller gain is none."""
_FORBIDDEN, _NARROWEST = -1e200, 1e-80
"""It stands for -inf, which no line can hold, and leaves only bands narrower than this."""
_SLIGHT = 1e-3
"""Of what the cheaper mistake costs. Going by the dearer one could hide a rare disaster."""


class Band(NamedTuple):
    low: float
    high: float
    option: int | None
    """None where it is best to check first."""


class Worth(NamedTuple):
    """For each check."""

    net: Floats
    """If positive, the gain over acting now. Otherwise the loss against doing without it."""
    gross: Floats
    """The gain over acting now, if it were the only check and had no price."""
    matters: Flags
    """Whether any of its results could change what is done in the end."""


@dataclass(frozen=True)
class Lookahead:
    """The checks' results lie side by side. Utilities are times the results' probabilities."""

    now: Floats
    """[row, option]"""
    chances: Floats
    """[row, result]"""
    after_one: Floats
    """[row, result, option]"""
    starts: Integers
    """Each check's first result, and then the end."""
    prices: Floats
    """Of each check, in the utilities' unit."""
    seconds: Integers
    """The checks that may follow another."""
    after_two: Floats
    """[row, result, result of a second check, option]"""

    @cached_property
    def _owners(self) -> Integers:
        return np.repeat(np.arange(len(self.prices)), np.diff(self.starts))

    def tolerance(self, shares: Floats) -> float:
        """It goes by the best option alone, so that a huge penalty hides no real gain."""
        return _ROUNDING * float(shares @ np.abs(_best(self.now, shares)))

    def _by_check(self, by_result: Floats) -> Floats:
        if not len(self.prices):
            return by_result
        return np.add.reduceat(by_result, self.starts[:-1], axis=1) - self.prices

    def _continuations(self, shares: Floats) -> tuple[Floats, Integers]:
        """After each result, the best line, and the check to make next or -1."""
        lines, nexts = _best(self.after_one, shares), np.full(len(self._owners), -1)
        after_two, start = _best(self.after_two, shares), 0
        margins = self.tolerance(shares) * (shares @ self.chances)
        for check in self.seconds.tolist():
            stop = start + self.starts[check + 1] - self.starts[check]
            line = after_two[:, :, start:stop].sum(axis=2) - self.prices[check] * self.chances
            is_better = (shares @ line > shares @ lines + margins) & (self._owners != check)
            lines, start = np.where(is_better, line, lines), stop
            nexts[is_better] = check
        return lines, nexts

    def least_gain(self) -> float:
        """What a check must gain to be advised: a small share of what a mistake costs.

        That is what the best option leads by, with the cause and without it; or if there
        is no cause, after the result that speaks most for that option.
        """
        cases, chances = self.now, self.chances[0]
        if len(cases) == 1:
            cases = self.after_one[0][chances > 0] / chances[chances > 0, None]
        leads = np.zeros(cases.shape[1])
        if len(leads) > 1:
            np.maximum.at(leads, cases.argmax(axis=1), np.diff(np.sort(cases))[:, -1])
        stake = float(leads[leads > 0].min()) if np.count_nonzero(leads) > 1 else 0
        return _SLIGHT * stake if stake < LARGEST else 0

    def next_checks(self, shares: Floats, least: float) -> Integers:
        """For each result, the second check that would then gain more than `least`, or -1."""
        lines, nexts = self._continuations(shares)
        gains = shares @ (lines - _best(self.after_one, shares))
        return np.where(gains > least * (shares @ self.chances), nexts, -1)

    def _plans(self, shares: Floats) -> Floats:
        """[row, check]: the line of the best plan that starts with the check."""
        return self._by_check(self._continuations(shares)[0])

    def worth(self, shares: Floats) -> Worth:
        acting, least = float((shares @ self.now).max()), self.tolerance(shares)
        alone = shares @ self._by_check(_best(self.after_one, shares)) - acting
        planned = shares @ self._plans(shares) - acting
        # A check gets no credit for the one that follows it, unless the two beat that one alone.
        may_follow = np.isin(np.arange(len(alone)), self.seconds)
        matters = planned + self.prices > _best_other(np.where(may_follow, alone, 0)) + least
        gross = np.where(alone + self.prices > least, alone + self.prices, 0)
        matters |= gross > 0
        rival = _best_other(alone)
        pays = (planned > rival + least) | ((alone > least) & (alone >= rival - least))
        net = np.where(pays, planned, np.minimum(planned - rival, 0))
        return Worth(np.where(matters, net, -self.prices) + 0.0, gross, matters)

    def bands(self) -> list[Band]:
        """From a probability of 0 to 1. An option that is never best has none."""
        found: list[Band] = []
        for low, high, option in action_bands(self.now):
            assert option is not None
            start = self._edge(option, low, high)
            stop = None if start is None else self._edge(option, high, start)
            if start is None or stop is None or stop - start <= _ROUNDING * (high - low):
                found.append(Band(low, high, None))
            else:
                found += [Band(low, start, None), Band(start, stop, option), Band(stop, high, None)]
        return _merged(found)

    def _edge(self, option: int, start: float, limit: float) -> float | None:
        """The first probability on the way to `limit` at which no check beats the option.

        Newton's method. Each step leaves one line of the envelope behind, so it ends exactly.
        """
        at = start
        while len(self.prices):
            shares = np.array([at, 1 - at])
            gains = self._plans(shares) - self.now[:, [option]]
            present, absent = gain = gains[:, (shares @ gains).argmax()]
            if shares @ gain <= self.tolerance(shares):
                break
            if (present - absent) * (limit - start) >= 0:
                return None
            crossing = float(absent / (absent - present))
            if (crossing - at) * (limit - start) <= 0:
                break
            if (at := crossing) > max(start, limit) or at < min(start, limit):
                return None
        return at


def action_bands(utilities: Floats) -> list[Band]:
    """Where each option is best if no check is made. `utilities` is [row, option]."""
    present, absent = utilities
    slopes, edges, options = present - absent, [0.0], [int(np.lexsort((-present, -absent))[0])]
    while len(rising := np.flatnonzero(present > present[options[-1]])):
        with np.errstate(all="ignore"):
            losses = absent[options[-1]] - absent[rising]
            crossings = losses / (losses + (present[rising] - present[options[-1]]))
        first = np.lexsort((-slopes[rising], crossings))[0]
        edges.append(max(float(crossings[first]), edges[-1]))
        options.append(int(rising[first]))
    ends = pairwise([*edges, 1.0])
    return _merged([Band(*pair, each) for pair, each in zip(ends, options, strict=True)])


def finite(utilities: Floats) -> Floats:
    """An option that cannot be taken is as bad as a forbidden one."""
    return np.nan_to_num(utilities, nan=_FORBIDDEN, neginf=_FORBIDDEN)


def _merged(bands: list[Band]) -> list[Band]:
    wide = (each for each in bands if each.high - each.low > _NARROWEST)
    starts = [next(same) for _, same in groupby(wide, lambda each: each.option)]
    ends = pairwise([0.0, *(each.low for each in starts[1:]), 1.0])
    return [Band(*pair, each.option) for pair, each in zip(ends, starts, strict=True)]


def _best(utilities: Floats, shares: Floats) -> Floats:
    """Without the options' axis, the last: the utilities of the best one, given the shares."""
    best = np.tensordot(shares, utilities, 1).argmax(axis=-1)
    return np.take_along_axis(utilities, np.asarray(best)[None, ..., None], axis=-1).squeeze(-1)


def _best_other(gains: Floats) -> Floats:
    """For each, the largest of the others and 0."""
    second, first = np.sort(np.append(gains, [0, 0]))[-2:]
    return np.where(gains == first, float(second), float(first))
