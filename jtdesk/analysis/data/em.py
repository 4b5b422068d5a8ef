"""Expectation maximisation, with the expert's numbers as the prior.

Its objective is the log likelihood of the cases plus the log of the prior. A plain step never
lowers it. The last few steps are extrapolated to a better one (Anderson acceleration), which is
kept only if it does not either. Before each, the default prior is weighed anew against the counts.
"""

import itertools
import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.data import second_faults
from jtdesk.analysis.data.cell_counts import IncompleteCases, TableCells
from jtdesk.analysis.data.fitting.likelihoods import Inferred
from jtdesk.analysis.data.fitting.recipe_fit import Counts, RecipeFit
from jtdesk.analysis.data.priors import Prior
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress

_MOST_STEPS = 600
_REMEMBERED = 12
_SETTLED_MOVE = 1e-7
_SETTLED_GAIN = 1e-5
"""In the last three steps. A number that was one standard error off would gain 0.5."""
_STARTS, _TRIAL_STEPS = 4, 12
_NEAR_ZERO = 1e-30
"""Put in place of every zero, to find which zeros rule a case out."""


class EmStep(NamedTuple):
    """The result of one pass over the cases."""

    point: Floats
    """The tables' cells, then the fit's numbers, and then the causes' scores (`second_faults`)."""
    objective: float
    counts: Floats
    """Of the file's cases."""
    unrecorded: Floats
    """The counts of the cases that a selection left out of the file."""
    information: Floats
    """What the unrecorded cases tell about each cell, as an equivalent count."""
    recipes: Counts
    unrecorded_recipes: Counts
    """As `counts` and `unrecorded`, for the nodes that are fitted."""
    missed: float
    """How many cases went unrecorded."""
    pairs: Floats = np.zeros((0, 0))
    """Of a named fault and a second."""

    @property
    def all_recipes(self) -> Counts:
        return {key: own + self.unrecorded_recipes.get(key, 0) for key, own in self.recipes.items()}

    @property
    def cells(self) -> Floats:
        return self.point[: len(self.counts)]

    @property
    def numbers(self) -> Floats:
        return self.point[len(self.counts) : len(self.point) - len(self.pairs)]

    @property
    def scores(self) -> Floats:
        return self.point[len(self.point) - len(self.pairs) :]


class ExpectationMaximisation:
    def __init__(
        self,
        prior: Prior,
        fit: RecipeFit,
        certain: Floats,
        gaps: IncompleteCases,
        unrecorded: IncompleteCases,
        start: Floats,
    ) -> None:
        """`certain` holds the cells' counts from the cases that need no inference."""
        self._prior, self._certain, self._gaps, self._unrecorded = prior, certain, gaps, unrecorded
        self._cells, self._fit = cells, _ = prior.cells, fit
        self.passes = 1
        self.objectives: list[float] = []
        self.is_settled = False
        self.impossible = math.inf
        """How often a recipe rules out a case that gives its node and all its parents."""
        # A case that only a learned zero rules out overrules that zero.
        looser = cells.scaled(start + _NEAR_ZERO * ~cells.is_tied)
        counts, self.left_out = gaps.retry(*(self._with_numbers(each) for each in (start, looser)))
        self._start = cells.scaled(start + 0.1 * np.minimum(counts, 1) * (start == 0))

    def _with_numbers(self, cells: Floats) -> Floats:
        scores = np.zeros(len(self._gaps.causes))
        return np.concatenate([cells, self._fit.estimates.start, scores])

    def run(self, hidden: list[NodeKey], seed: int, progress: Progress) -> EmStep:
        """Iterate until settled. Where hidden states start out alike, try a few starts."""
        if self._fit.active:
            first = self._step(self._with_numbers(self._start), self._prior.weights(self._certain))
            self._fit.calibrate(first.all_recipes)
        tied = [key for key in hidden if _has_twin_states(self._cells, self._start, key)]
        rng = np.random.default_rng(seed)
        starts = [self._shaken(tied, rng) for _ in range(_STARTS)] if tied else [self._start]
        climbs = [self._climb(self._with_numbers(start)) for start in starts]
        trials = [list(itertools.islice(climb, _TRIAL_STEPS if tied else 1)) for climb in climbs]
        best = max(range(len(trials)), key=lambda at: trials[at][-1][0].objective)
        last, share, objectives = trials[best][-1][0], 0.0, self.objectives
        objectives += [step.objective for step, _ in trials[best]]
        for last, move in itertools.islice(climbs[best], _MOST_STEPS):
            objectives.append(last.objective)
            gain = last.objective - objectives[-4:][0]
            if move < _SETTLED_MOVE or (gain < _SETTLED_GAIN and len(objectives) > 3):
                self.is_settled = not self._fit.is_stuck
                break
            # The gain shrinks by about the same factor each step.
            whole = math.log((last.objective - objectives[0]) / _SETTLED_GAIN + 2)
            done = 1 - math.log(max(gain, 0) / _SETTLED_GAIN + 1) / whole
            progress.advance(share := max(share, done**1.5, len(objectives) / (_MOST_STEPS + 20)))
        return last

    def _step(self, point: Floats, weights: Floats, offset: float = 0.0) -> EmStep:
        self.passes += 1
        counts, objective, ruled_out, inferred, pairs = self._gaps.expect(point)
        cells, numbers, scores = np.split(point, [len(counts), len(point) - len(pairs)])
        unrecorded, information = np.zeros((2, len(cells)))
        missed, implied = 0.0, dict[NodeKey, Floats]()
        for cases, own, found, _ in self._unrecorded.by_block(point):
            unrecorded += own
            information += (own - cells * self._cells.row_sums(own)) ** 2 / cases.sum()
            objective += float(cases @ found.log_evidence)
            missed += float(cases.sum())
            for key, use in self._fit.uses_among(found.counts):
                implied[key] = implied.get(key, 0) + found.counts[use].ravel()
        recipes, log_likelihood, impossible = self._fit.counts(numbers, inferred)
        others = {key: Inferred(own, np.zeros(0)) for key, own in implied.items()}
        unseen = self._fit.counts(numbers, others, False)[0] if others else {}
        objective += log_likelihood + float(self._fit.log_prior(numbers).sum())
        objective += self._prior.log_density(cells, weights, self._certain) + offset
        objective += second_faults.log_prior(scores)
        if ruled_out > self.left_out.different or impossible > self.impossible:
            objective = -math.inf
        self.impossible = min(impossible, self.impossible)
        counts += self._certain
        return EmStep(
            point, objective, counts, unrecorded, information, recipes, unseen, missed, pairs
        )

    def _maximised(self, step: EmStep, weights: Floats, boldness: float) -> tuple[Floats, Floats]:
        """The EM step, and one made longer where unrecorded cases just repeat the old numbers.

        There they slow EM down by as many times as they outnumber the file's cases.
        """
        rows = self._prior.estimate(step.counts + step.unrecorded, weights)
        numbers, stretches = self._fit.step(
            step.numbers, step.all_recipes, step.unrecorded_recipes, step.missed
        )
        scores = second_faults.best_scores(step.scores, step.pairs)
        plain = np.r_[rows, numbers, scores]
        if not self._unrecorded:
            return plain, plain
        cells, sums = step.cells, self._cells.row_sums
        own = self._prior.with_counts(step.counts, weights)
        pull = np.abs(step.unrecorded - cells * sums(step.unrecorded))
        curvature = np.maximum(own, cells * sums(own)) + pull + step.information
        worth = self._cells.row_maxima(curvature / np.where(cells > 0, cells, np.inf))
        length = boldness * sums(own + step.unrecorded) / np.where(worth > 0, worth, np.inf)
        ahead = self._cells.scaled(
            np.maximum(cells + np.maximum(length, 1) * (rows - cells), rows / 4)
        )
        limits = self._fit.estimates.longest_steps
        moves = np.clip(
            np.maximum(boldness * stretches, 1) * (numbers - step.numbers), -limits, limits
        )
        return plain, np.r_[ahead, step.numbers + moves, scores]

    def _climb(self, start: Floats) -> Iterator[tuple[EmStep, float]]:
        """Each step, with the largest move that would follow it."""
        prior, offset, boldness = self._prior, 0.0, 0.5
        weights, history = prior.weights(self._certain), deque[Floats](maxlen=_REMEMBERED)
        here = self._step(start, weights)
        while True:
            old, weights = weights, prior.weights(here.counts + here.unrecorded)
            # The prior's constant is chosen so that the objective goes on from where it is.
            offset += prior.log_density(here.cells, old, self._certain)
            offset -= prior.log_density(here.cells, weights, self._certain)
            plain, ahead = self._maximised(here, weights, boldness)
            yield here, float(np.abs(ahead - here.point).max(initial=0))
            history.append(np.array([here.point, ahead]))
            leap = self._extrapolated(np.array(history), here)
            if self._fit.allows(here._replace(point=leap).numbers):
                far = self._step(leap, weights, offset)
                if far.objective >= here.objective:
                    here = far
                    continue
            if len(history) == 1:
                boldness /= 2
            history.clear()
            here = self._step(plain, weights, offset)

    def _extrapolated(self, history: Floats, here: EmStep) -> Floats:
        """The mixture of the last steps whose moves cancel best. Cells go by their logarithms."""
        count, ahead = len(here.cells), history[-1, 1]
        is_open = (history[..., :count] > 0).all(axis=(0, 1))
        history = history.copy()
        history[..., :count] = np.log(np.where(is_open, history[..., :count], 1))
        scales = np.append(np.sqrt(here.cells), np.full(len(here.point) - count, 0.3))
        moves = (history[:, 1] - history[:, 0]) * scales
        shares = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-7)[0]
        shift = np.clip(-shares @ np.diff(history[:, 1], axis=0), -2, 2)
        cells = self._cells.scaled(ahead[:count] * np.exp(shift[:count]))
        return np.append(cells, ahead[count:] + shift[count:])

    def _shaken(self, tied: list[NodeKey], rng: np.random.Generator) -> Floats:
        cells, children = self._start.copy(), self._cells.network.children
        tables, owners = self._cells.split(cells), self._cells.owners
        for child in sorted({owners[c] for key in tied for c in children[key] if c in owners}):
            tables[child] *= rng.lognormal(0, 0.6, tables[child].shape)
        return self._cells.scaled(cells)


def _has_twin_states(cells: TableCells, values: Floats, key: NodeKey) -> bool:
    """Whether two states act alike on all the learned children, so that EM cannot part them."""
    network, tables = cells.network, cells.split(values)
    size, effects = len(network.node(key).states), []
    for child in (child for child in network.children[key] if child in cells.owners):
        family, table = network.family(child), tables[cells.owners[child]]
        before = math.prod(family.parent_sizes[: family.node.parents.index(key)])
        effects.append(table.reshape(before, size, -1).swapaxes(0, 1).reshape(size, -1))
    return bool(effects) and len({row.tobytes() for row in np.hstack(effects).round(6)}) < size
