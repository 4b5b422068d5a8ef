"""Linear Gaussian equations with too many combinations of discrete parents to go through.

Only the combinations are sampled, and each is solved exactly. They are the states of a variable
that agrees with every parent, so the junction tree still weighs them by the rest of the model.
"""

import math
from collections.abc import Callable, Collection, Mapping
from copy import copy
from itertools import product
from typing import Self

import numpy as np

from jtdesk.inference.errors import NoSampleFits
from jtdesk.lowering.continuous.gaussian import Gaussian
from jtdesk.lowering.continuous.part import SAMPLE, Factor, Joint, Part, Reading
from jtdesk.lowering.density import weighted_sum
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, Points, scaled_table

_LOADINGS, _MOST_ROWS, _PILOT, _ROUNDS = 2.5e7, 16384, 1024, 6
MOST_MEMBERS = math.isqrt(int(_LOADINGS / _PILOT))
_RAREST = 0.004
"""The least share of the samples for a state that the findings leave open."""
_ENOUGH = 1100
"""Samples in effect, for a standard error of 3% of a standard deviation."""

Prior = Callable[[int], Integers]
"""Draws so many rows from the rest of the model, with a column for each parent."""


class Switching(Part):
    """Raises NotLinear. Unless it is exact, it has no rows until `drawn` or `fitted`."""

    def __init__(
        self,
        members: list[Conditional],
        parents: list[Node],
        weights: Mapping[NodeKey, Floats],
        seed: int,
        progress: Progress,
    ) -> None:
        self.members, self.parents, self.seed = members, parents, abs(seed)
        self._open = [weights[node.key] > 0 for node in parents]
        self._count = min(int(_LOADINGS / len(members) ** 2), _MOST_ROWS)
        self.has_values = any(member.value is not None for member in members)
        self.factors, self.scope = [], ()
        states = [np.flatnonzero(each) for each in self._open]
        self.is_exact = math.prod(map(len, states)) <= self._count
        if self.is_exact:
            rows = np.array(list(product(*states)))
            self._weigh(rows, np.full(len(rows), -math.log(len(rows))), progress)
        else:
            rng = np.random.default_rng(self.seed)
            self._solved(np.column_stack([rng.choice(each, 256) for each in states]), progress)

    def _solved(self, rows: Integers, progress: Progress) -> Gaussian:
        states = {node.key: rows[:, at] for at, node in enumerate(self.parents)}
        return Gaussian(self.members, self.parents, progress, Points(len(rows), states))

    def _weigh(self, rows: Integers, log_chances: Floats, progress: Progress) -> None:
        """Take these rows, each drawn with its chance."""
        self._rows, self._gaussian = rows, self._solved(rows, progress)
        self.scope, self.sample_count = (SAMPLE,), len(rows)
        self.factors = [Factor(self.scope, table) for _, table, _ in self._gaussian.factors]
        if not (self.is_exact or self.factors[0].table.cells.any()):
            raise NoSampleFits
        self.factors.append(Factor(self.scope, scaled_table(-log_chances, False)))
        for node, own in zip(self.parents, rows.T, strict=True):
            agrees = np.where(own[:, None] == np.arange(len(node.states)), 0, -np.inf)
            self.factors.append(Factor((SAMPLE, node.key), scaled_table(agrees, False)))

    def drawn(self, prior: Prior, progress: Progress) -> Self:
        """Without values the equations weigh nothing, and any rows of the posterior serve."""
        twin = copy(self)
        twin._rows = prior(self._count)
        twin._gaussian = self._solved(twin._rows, progress)
        return twin

    def fitted(self, prior: Prior, posterior: Callable[[Part], Floats], progress: Progress) -> Self:
        """With rows from a proposal that is fitted to the `posterior` of earlier ones."""
        rng, rows, weights = np.random.default_rng(self.seed), prior(_PILOT), np.ones(_PILOT)
        for _ in range(_ROUNDS):
            pilot = self._proposed(rows, weights, _PILOT, rng, progress)
            rows, weights = pilot._rows, posterior(pilot)
            if _in_effect(weights) > _PILOT / 3:
                break
            # A few heavy rows would teach the proposal too much.
            while _in_effect(weights) < (weights > 0).sum() / 8:
                weights = weights**0.8
        return self._proposed(rows, weights, self._count, rng, progress)

    def _proposed(
        self,
        rows: Integers,
        weights: Floats,
        count: int,
        rng: np.random.Generator,
        progress: Progress,
    ) -> Self:
        """The proposal draws each parent given the one before, as the weighted rows have them."""
        new, logs = np.zeros((count, len(self._open) + 1), np.int64), np.zeros(count)
        before, weights = np.zeros(len(rows), np.int64), weights / weights.mean()
        for at, is_open in enumerate(self._open):
            table = np.zeros((len(self._open[at - 1]), len(is_open)))
            np.add.at(table, (before, rows[:, at]), weights)
            table += 10 * table.sum(axis=0) / len(rows)
            table = (table / table.sum(axis=1, keepdims=True) + _RAREST) * is_open
            chances = (table / table.sum(axis=1, keepdims=True))[new[:, at]]
            luck = (rng.permutation(count) + 0.5) / count
            own = (chances.cumsum(axis=1) < luck[:, None]).sum(axis=1)
            logs += np.log(chances[np.arange(count), own])
            new[:, at + 1], before = own, rows[:, at]
        twin = copy(self)
        twin._weigh(new[:, 1:], logs, progress)
        return twin

    def read(self, joint: Joint, wanted: Collection[NodeKey]) -> Reading:
        count = len(self._rows)
        weights = joint(self.scope) if self.factors else np.full(count, 1 / count)
        densities = self._gaussian.read(lambda _: weights, wanted).densities
        return Reading(densities, not self.is_exact and _in_effect(weights) < _ENOUGH)

    def draw(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        rows = np.column_stack([states[node.key] for node in self.parents])
        blocks = np.array_split(rows, count // self._count + 1)
        drawn = [
            self._solved(each, UNWATCHED).draw_in(np.arange(len(each)), rng) for each in blocks
        ]
        return {key: np.concatenate([each[key] for each in drawn]) for key in drawn[0]}


def _in_effect(weights: Floats) -> float:
    return float(weights.sum() ** 2 / weighted_sum(weights, weights))
