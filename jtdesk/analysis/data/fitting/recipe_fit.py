"""The maximisation step of EM for all recipes and named parameters at once.

Each step is one of Newton's method on the expected log likelihood plus the log prior. Numbers that
share a recipe form a block, whose step is damped until it gains (Levenberg and Marquardt).
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from jtdesk.analysis.data.fitting.fitted_values import EarlierFiles, Triplets, summed, sums_by
from jtdesk.analysis.data.fitting.likelihoods import AnyRecipe, Inferred, Quadratic
from jtdesk.analysis.data.fitting.node_fit import Likelihood, NodeFit
from jtdesk.analysis.data.fitting.unknowns import Unknowns
from jtdesk.analysis.data.shared_definitions import Uses
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.links import defined_like
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.recipes.formula.formula import Formula

Counts = Mapping[NodeKey, Floats]
"""Of the entries of each node that is being fitted."""

_FEWEST_CASES = 1e-6
_NO_GAIN = 1e-7
_DAMPINGS = 1e-9, 1e-4, 1e-2, 0.3, 3, 30, 1e3, 1e5
_MOST_STEPS = 200
_ROUNDING_LOSS = 1.0
"""In the log likelihood. Rounding a smooth fit costs a thousandth of that."""


class NewtonStep(NamedTuple):
    following: Floats
    stretches: Floats
    """How many times longer it would be without the cases that a selection left unrecorded."""


class RecipeFit:
    def __init__(self, unknowns: Unknowns, uses: Uses) -> None:
        """Numbers are held unless a node among the `uses` has them."""
        self.unknowns, self.estimates, self.uses = unknowns, unknowns.estimates, uses
        self.redundant: set[int] = set()
        self.unsettled: set[NodeKey] = set()
        """The nodes with numbers that the cases tell only in combination."""
        self.is_stuck = False
        """Whether the last step could not gain, although the slopes promised much."""
        used = [at for n in unknowns.nodes if n.node.key in uses for at in (*n.own, *n.named)]
        self._hold_all_but(np.isin(np.arange(len(unknowns.numbers)), used))

    def _hold_all_but(self, is_kept: Flags) -> None:
        self.unknowns.is_free &= is_kept
        for each in self.unknowns.nodes:
            each.release(self.unknowns.is_free, self.estimates)
        self.active = {each.node.key: each for each in self.unknowns.nodes if each.likelihoods}

    def _narrow_to(self, is_told: Flags) -> None:
        """Earlier files tie numbers together, so those in the same blocks stay free too."""
        is_tied = np.isin(self._blocks, self._blocks[is_told])
        self._hold_all_but(is_told | (is_tied & (self._earlier.cases > 0)))

    def uses_among(self, keys: Container[NodeKey]) -> Iterator[tuple[NodeKey, NodeKey]]:
        """Each node that is being fitted, with each of its uses, always in the same order."""
        return ((key, use) for key in self.active for use in self.uses.get(key, ()) if use in keys)

    def add(self, network: Network, cases: CaseRows, is_inferred: bool) -> None:
        """`network` is the unrolled one."""
        for key, use in self.uses_among(network.index):
            self.active[key].cases.add(cases, network, use, is_inferred)

    def allows(self, point: Floats) -> bool:
        """Whether every recipe is valid there."""
        is_near = (np.abs(point) <= self.estimates.reaches + np.abs(self.estimates.start)).all()
        return bool(is_near) and all(n.varied(n.free, point[n.free]) for n in self.active.values())

    def put_into(self, network: Network, point: Floats) -> Network:
        nodes, fitted = list(network.nodes), dict[NodeKey, Family]()
        for key, use in self.uses_among(network.index):
            family = network.family(use)
            source = fitted[key] = fitted.get(key) or self.active[key].family_at(family, point)
            is_own = (source.node.key, source.node.parents) == (use, family.node.parents)
            nodes[network.index[use]] = source.node if is_own else defined_like(source, family)
        return replace(network, nodes=tuple(nodes))

    def counts(
        self, point: Floats, inferred: Mapping[NodeKey, Inferred], has_complete: bool = True
    ) -> tuple[Counts, float, float]:
        """The counts, the complete cases' log likelihood, and how many of those are ruled out."""
        counts, total, ruled_out = {}, 0.0, 0.0
        for key, each in self.active.items():
            family, entries = each.at(point)
            counts[key] = each.cases.laid_out(inferred.get(key), len(entries))
            if has_complete:
                own, logs, weights = each.cases.complete(family, entries)
                counts[key] += own
                total += float(weights[logs > -np.inf] @ logs[logs > -np.inf])
                ruled_out += float(weights[logs == -np.inf].sum())
            counts[key] *= entries > -np.inf
        return counts, total, ruled_out

    @cached_property
    def _earlier(self) -> EarlierFiles:
        files = [each for own in self.unknowns.files.values() for each in own]
        return EarlierFiles(files, len(self.unknowns.numbers))

    def log_prior(self, point: Floats) -> Floats:
        """With the earlier files, and shared out among the numbers."""
        if not self.active:
            return np.zeros(len(point))
        return np.asarray(self.estimates.prior(point)[0] + self._earlier.at(point)[0])

    def _likelihoods(self, counts: Counts) -> Iterator[tuple[NodeFit, Likelihood, Floats]]:
        for key, fit in self.active.items():
            yield from ((fit, each, counts[key]) for each in fit.likelihoods if key in counts)

    def quadratic(self, point: Floats, counts: Counts) -> tuple[Quadratic, list[Triplets]]:
        """Of all the numbers: with the information's diagonal, and then all its entries."""
        total, parts = np.zeros((4, len(point))), []
        for _, each, own in self._likelihoods(counts):
            found = each.quadratic(point[each.places], own)
            total[:, each.places] += found.slopes, found.diagonal, found.cases, found.sandwich
            parts.append(Triplets.of(each.places, found.information))
        return Quadratic(*total), parts

    @cached_property
    def _blocks(self) -> Integers:
        every = (each for fit in self.active.values() for each in fit.likelihoods)
        joined = (each.places for each in every if isinstance(each, AnyRecipe))
        links = [Triplets(at[:1].repeat(len(at)), at, np.ones(len(at))) for at in joined]
        start = self.estimates.start
        matrix = summed([*links, self._earlier.at(start)[2]], len(start))
        return np.asarray(scipy.sparse.csgraph.connected_components(matrix, directed=False)[1])

    def calibrate(self, counts: Counts) -> None:
        """Set the widths of new priors, and hold the numbers that these cases cannot tell."""
        estimates, votes, uses = self.estimates, Counter[int](), Counter[int]()
        for fit, each, own in self._likelihoods(counts):
            if isinstance(each, AnyRecipe):
                fit.narrow_to(own)
                found = each.quadratic(estimates.start[each.places], own)
                uses.update(each.places[found.cases > _FEWEST_CASES].tolist())
                if places := list(fit.redundant(each.places, found.information)):
                    self.unsettled.add(fit.node.key)
                is_formula = isinstance(fit.node.definition, Formula)
                votes.update(at for at in places if is_formula or at in fit.named)
        is_new, named = np.isnan(estimates.information), self.unknowns.named.values()
        self.redundant = {
            at
            for at, count in votes.items()
            if count >= uses[at] > 0 and is_new[at]
            if at not in named or estimates.before[at].is_integer()
        }
        *_, cases, information = self.quadratic(estimates.start, counts)[0]
        is_told = cases > _FEWEST_CASES
        is_told[list(self.redundant)] = False
        information /= np.maximum(cases, _FEWEST_CASES) * estimates.widths**2
        estimates.information[is_new & is_told] = information[is_new & is_told]
        estimates.set_widths()
        self._narrow_to(is_told)

    def step(self, point: Floats, counts: Counts, unrecorded: Counts, missed: float) -> NewtonStep:
        """`counts` include the `unrecorded` ones, which are those of `missed` cases."""
        if not self.active:
            return NewtonStep(point, np.ones(len(point)))
        estimates, size, blocks = self.estimates, len(point), self._blocks
        before = self._by_block(point, counts)
        (slopes, *_), parts = self.quadratic(point, counts)
        _, prior_slopes, firmness = estimates.prior(point)
        _, earlier_slopes, earlier = self._earlier.at(point)
        slopes += prior_slopes + earlier_slopes
        matrix = summed([*parts, earlier, Triplets.of(np.arange(size), firmness + 1e-14)], size)
        whole, following, is_open = matrix.diagonal(), point.copy(), self.unknowns.is_free.copy()
        for damping in _DAMPINGS:
            at, move, excess = np.flatnonzero(is_open), np.zeros(size), np.ones(size)
            damped = matrix[at][:, at] + scipy.sparse.diags_array(damping * whole[at])
            move[at] = scipy.sparse.linalg.spsolve(damped.tocsc(), slopes[at])
            np.maximum.at(excess, blocks, np.abs(move) / estimates.longest_steps)
            move /= excess[blocks]
            promised = sums_by(blocks, move * slopes)[blocks]
            # A number that stands in for 0 gains little until it has grown.
            is_open &= (promised > _NO_GAIN) | estimates.is_at_end
            tried = np.where(is_open, estimates.moved(point, move), point)
            gains = (self._by_block(tried, counts) - before)[blocks] if is_open.any() else promised
            is_kept = is_open & (gains >= promised / 20 - _NO_GAIN)
            following[is_kept], is_open = tried[is_kept], is_open & ~is_kept
            if not is_open.any():
                break
        self.is_stuck = bool((slopes**2 / whole)[is_open].sum() > 1)

        pulls, repeated, *_ = self.quadratic(point, unrecorded)[0]
        own = np.maximum(whole - repeated, 1e-9 * whole) + pulls**2 / (missed or 1)
        own += np.abs(pulls) * estimates.widths * ~estimates.is_plain
        return NewtonStep(following, whole / own)

    def _by_block(self, point: Floats, counts: Counts) -> Floats:
        values = self.log_prior(point)
        for _, each, own in self._likelihoods(counts):
            values[each.places] += each.values(point[each.places], own)
        return sums_by(self._blocks, values)

    def forgetting(self, network: Network) -> Network:
        """As if the files that the unknowns are without had never been fitted."""
        self._narrow_to(np.isin(np.arange(len(self.unknowns.numbers)), self.unknowns.forgotten))
        point, none = self.estimates.start, self.counts(self.estimates.start, {}, False)[0]
        for _ in range(_MOST_STEPS):
            point, last = self.step(point, none, {}, 0).following, point
            if np.array_equal(point, last):
                break
        return self.applied_to(network, point, {}, None)

    def applied_to(
        self, network: Network, point: Floats, counts: Counts, file: Fingerprint | None
    ) -> Network:
        """With the values at this point, and records of the file that gave these counts."""
        _, information, cases, _ = self.quadratic(point, counts)[0]
        information += summed([self._earlier.at(point)[2]], len(point)).diagonal()
        cases += self._earlier.cases
        values = self._rounded(point, information, counts)
        values = np.where(cases > 0, values, self.estimates.before)
        new = {
            key: each.summary(file, point, counts[key]) for key, each in self.active.items() if file
        }
        return self.unknowns.written(network, values, cases, new)

    def _rounded(self, point: Floats, information: Floats, counts: Counts) -> Floats:
        """A fit can end just short of a jump, as where another curve takes over. It stays there."""
        estimates = self.estimates
        rounded = estimates.rounded(point, information)
        is_end = estimates.is_odds & np.isin(rounded, (0, 1))
        # A little further, since round numbers can tie on the jump itself.
        moved = point + 1.1 * np.where(is_end, 0, estimates.point_of(rounded) - point)
        is_worse = self._by_block(moved, counts) < self._by_block(point, counts) - _ROUNDING_LOSS
        return np.where(is_worse[self._blocks] & ~is_end, estimates.values(point), rounded)
