"""Many situations at once: what a step makes of each, and a quick guess at the best step."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.analysis.repairs.machine_states import Flags, Worlds
from jtdesk.model.arrays import Floats, Integers

_CHECKS_PRICED = 4
"""Those that tell most for their cost. For them, the saving in repairs is worked out."""
_CHECKS_AHEAD = 10
"""About how many a repair that fixes the machine would spare."""
_SHORT_ROW = 64
_MOST_WORK = 200_000
"""Where comparing every check would take more, each situation shortlists some."""
_TINY = 1e-30
_AnyFloats = NDArray[np.floating[Any]]


class Situations(NamedTuple):
    """A row for each. The complaint is still there in all of them."""

    beliefs: Floats
    left: Flags
    """The repairs not yet made."""
    is_open: Flags

    def at(self, rows: Integers | Flags) -> "Situations":
        return Situations(self.beliefs[rows], self.left[rows], self.is_open[rows])


class Guess(NamedTuple):
    """A step is numbered among the repairs, and then the checks. Higher merits are better."""

    best: Integers
    repair_merits: Floats
    check_merits: Floats
    """Zero for a check that tells nothing about the repairs, and -1 for one that is not open."""


class Moves:
    def __init__(self, worlds: Worlds) -> None:
        self.worlds, self.repairs = worlds, len(worlds.repair_costs)
        self.costs = np.r_[worlds.repair_costs, worlds.check_costs]
        fixes = np.maximum(1 - worlds.chances.sum(axis=2), 0)
        self.can_run = fixes.max(axis=0) > 1e-12
        """The worlds in which some repairs can end the complaint."""
        is_move, count = worlds.chances > 0, 0
        while count < (count := self.can_run.sum()):
            self.can_run |= (self.can_run[worlds.targets] & is_move).any(axis=(0, 2))
        # The guesses share a world with several faults among them, as if it had only one.
        blamed = worlds.faulty & self.can_run[:, None]
        shares = blamed * (fixes.T + 0.05)
        shares /= shares.sum(axis=1, keepdims=True) + _TINY
        weights = worlds.belief * blamed.any(axis=1)
        self._no_luck = (weights @ worlds.stays + _TINY) / (weights.sum() + _TINY)
        self._prices = np.maximum(self.costs, 1e-9 * self.costs.max() + _TINY)
        counts, columns = blamed.sum(axis=0), worlds.results[0].size
        self._length = max(min(counts.max(), max(counts.sum() // self.repairs, _SHORT_ROW)), 1)
        self._owners = np.repeat(np.arange(self.repairs), np.maximum(-(-counts // self._length), 1))
        self.work = int(
            len(self._owners) * self._length * columns // 8
            + self.repairs * (4 * columns + 60)
            + 6 * worlds.chances[0].size
        )
        """For one situation, in rough multiplications."""
        self.is_large = self.work > _MOST_WORK
        tables: Any = shares.T, np.maximum(fixes, shares.T), (blamed * worlds.repair_costs).T
        if self.is_large:
            from scipy.sparse import csr_array  # The window opens without it.

            tables = map(csr_array, tables)
        self._shares, self._gains, self._needed = tables
        """(repair, world)"""

    @cached_property
    def _own(self) -> tuple[Integers, _AnyFloats]:
        """A fault is in few worlds, so each repair lists its own, in rows of one length."""
        owners, length, blamed = self._owners, self._length, self._shares > 0
        places = (np.arange(len(owners)) - np.searchsorted(owners, owners))[:, None] * length
        places = places + np.arange(length)
        listed = np.argsort(~blamed, axis=1, kind="stable")
        own = listed[owners[:, None], np.minimum(places, blamed.shape[1] - 1)]
        shares = self._shares[owners[:, None], own] * (places < blamed.sum(axis=1)[owners, None])
        results = self.worlds.results.transpose(0, 2, 1).reshape(blamed.shape[1], -1)
        return own, results.astype(np.float32)[own] * shares[:, :, None].astype(np.float32)

    @cached_property
    def _signs(self) -> _AnyFloats:
        """(repair, result, check): what its fault usually gives. Their entropy is a last result."""
        # Worlds with other faults too count for little.
        weights, results = self._shares.power(4), self.worlds.results
        signs = weights @ results.reshape(len(results), -1) / (weights.sum(axis=1) + _TINY)[:, None]
        signs = signs.reshape(self.repairs, *results.shape[1:]).transpose(0, 2, 1)
        return np.hstack([signs, -_plogp(signs).sum(axis=1, keepdims=True)], dtype=np.float32)

    def start(self) -> Situations:
        worlds = self.worlds
        return Situations(
            worlds.belief[None], np.ones((1, self.repairs), bool), worlds.is_open[None]
        )

    def is_live(self, now: Situations) -> Flags:
        """Whether a repair that is left may still end the complaint."""
        return np.asarray(now.left.any(axis=1) & (now.beliefs @ self.can_run > 0))

    def needed(self, now: Situations) -> Floats:
        """The expected cost of the repairs that no plan can avoid."""
        return np.asarray(((self._needed @ now.beliefs.T).T * now.left).sum(axis=1))

    def repair_merits(self, now: Situations) -> Floats:
        gains = (self._gains @ now.beliefs.T).T
        return np.where(now.left, gains / self._prices[: self.repairs], -1)

    def repaired(self, beliefs: Floats, steps: Integers) -> Floats:
        """Each row's total is then the chance that the complaint stays."""
        cells = self.worlds.targets[steps] + np.arange(len(steps))[:, None, None] * beliefs.shape[1]
        weights = self.worlds.chances[steps] * beliefs[:, :, None]
        totals = np.bincount(cells.ravel(), weights.ravel(), beliefs.size)
        return np.asarray(totals, float).reshape(beliefs.shape)

    def after(self, now: Situations, steps: Integers) -> tuple[Situations, Integers, Floats]:
        """What can follow a step from each situation, the row that it follows, and its chance."""
        worlds = self.worlds
        mends, looks = np.flatnonzero(steps < self.repairs), np.flatnonzero(steps >= self.repairs)
        checks, size = steps[looks] - self.repairs, worlds.results.shape[2]
        seen = now.beliefs[looks, None] * worlds.results[:, checks].transpose(1, 2, 0)
        beliefs = np.r_[
            self.repaired(now.beliefs[mends], steps[mends]), seen.reshape(-1, len(worlds.belief))
        ]
        rows = np.r_[mends, np.repeat(looks, size)]
        left, is_open, first = now.left[rows], now.is_open[rows], np.arange(len(mends))
        left[first, steps[mends]] = False
        is_open[first] |= worlds.reopens[steps[mends]]
        is_open[np.arange(len(mends), len(rows)), np.repeat(checks, size)] = False
        chances = beliefs.sum(axis=1)
        kept = chances > 1e-13
        beliefs = beliefs[kept] / chances[kept, None]
        return Situations(beliefs, left[kept], is_open[kept]), rows[kept], chances[kept]

    def guess(self, now: Situations, shortlist: int = 2) -> Guess:
        """Check if that saves more in repairs than it costs, and cannot as well wait for one."""
        merits, count = self.repair_merits(now), len(now.left)
        repair, rows = merits.argmax(axis=1), np.arange(count)
        if not now.is_open.any():
            return Guess(repair, merits, np.full(now.is_open.shape, -1.0))
        blame, prices = (self._shares @ now.beliefs.T).T * now.left, self._prices[self.repairs :]
        checks, joint = (
            self._shortlisted(now, blame, shortlist) if self.is_large else self._all(now)
        )
        bits = _plogp(joint).sum(axis=(0, 2)) - _plogp(joint.sum(axis=0)).sum(axis=1)
        bits += (_plogp(blame.sum(axis=1)) - _plogp(blame).sum(axis=1))[:, None]
        told, listed = np.zeros(now.is_open.shape), (rows[:, None], checks)
        told[listed] = np.where(bits > 1e-5, bits, 0) / prices[checks]
        told[~now.is_open] = -1
        places = np.argsort(-told[listed], axis=1)[:, :_CHECKS_PRICED]
        some = np.take_along_axis(checks, places, axis=1)
        split = joint[:, rows[:, None], :, places].transpose(0, 1, 3, 2)
        after, plain = self._in_order(split).sum(axis=2), self._in_order(blame)
        savings = plain[:, None] - after
        is_worth = (savings > prices[some] + 1e-5 * plain[:, None]) & (
            told[rows[:, None], some] > 0
        )
        place = np.where(is_worth, told[rows[:, None], some], -1).argmax(axis=1)
        check, split = some[rows, place], split[rows, place]
        split[rows, :, repair] = 0
        stays = np.maximum(1 - merits[rows, repair] * self._prices[repair], 0)
        later = blame.sum(axis=1) * self.costs[repair] + stays * prices[check]
        later += self._no_luck * self._in_order(split).sum(axis=1)
        # That looks only one check ahead. Several cheap ones may well clear the part.
        is_cheap = _CHECKS_AHEAD * (1 - stays) * prices[check] < stays * self.costs[repair]
        is_now = is_worth.any(axis=1) & (is_cheap | (prices[check] + after[rows, place] < later))
        return Guess(np.where(is_now, self.repairs + check, repair), merits, told)

    def _all(self, now: Situations) -> tuple[Integers, _AnyFloats]:
        """The checks, and their joints with the blame: (repair, situation, result, check)."""
        (own, results), (count, checks) = self._own, now.is_open.shape
        beliefs = _single(now.beliefs).T[own].transpose(0, 2, 1)
        joint = (beliefs * now.left.T[self._owners, :, None]) @ results
        if len(joint) > self.repairs:
            sums = self._owners == np.arange(self.repairs)[:, None]
            joint = sums.astype(np.float32) @ joint.reshape(len(joint), -1)
        return np.arange(checks)[None], joint.reshape(self.repairs, count, -1, checks)

    def _shortlisted(
        self, now: Situations, blame: Floats, most: int
    ) -> tuple[Integers, _AnyFloats]:
        """The same for those checks that would tell most for their cost, were there one fault."""
        shares = _single(blame / (blame.sum(axis=1, keepdims=True) + _TINY))
        means = np.tensordot(shares, self._signs, 1)
        bits = -_plogp(means[:, :-1]).sum(axis=1) - means[:, -1]
        told = np.where(now.is_open, bits / self._prices[self.repairs :], -np.inf)
        checks = np.sort(np.argpartition(-told, min(most, told.shape[1]) - 1)[:, :most])
        seen = self.worlds.results.transpose(1, 2, 0)[checks] * now.beliefs[:, None, None]
        seen = seen.transpose(3, 0, 2, 1)
        joint = (self._shares @ seen.reshape(len(seen), -1)).reshape(-1, *seen.shape[1:])
        return checks, joint * now.left.T[:, :, None, None]

    def _in_order(self, blame: _AnyFloats) -> Floats:
        """The expected cost of repairing by blame for the cost, given blame on the last axis."""
        order = np.argsort(blame / self._prices[: self.repairs], axis=-1)
        starts = np.arange(0, blame.size, self.repairs).reshape(*blame.shape[:-1], 1)
        remaining = blame.take(order + starts).cumsum(axis=-1)
        reached = self._no_luck ** np.arange(self.repairs)[::-1]
        return np.asarray((remaining * self.costs[order]) @ reached)


def _single(values: Floats) -> _AnyFloats:
    """Numbers near underflow would make the products many times slower."""
    return (values * (values > 1e-18)).astype(np.float32)


def _plogp(values: _AnyFloats) -> _AnyFloats:
    return np.asarray(values * np.log(values + _TINY))
