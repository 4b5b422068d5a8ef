"""Linear Gaussian equations, solved exactly for each combination of their discrete parents.

Each number is a mean plus loadings on independent standard normals, and an observation projects
one direction out of them. No covariance is inverted, so a variance may be 0.
"""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from jtdesk.lowering.continuous.part import Factor, Joint, Part, Reading
from jtdesk.lowering.density import Density, Mixture
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.conditional_distribution import (
    Conditional,
    Points,
    every_row,
    scaled_table,
)
from jtdesk.model.recipes.formula.distribution_mixtures import ATOM

MOST_LOADINGS = 4e7
_NOTHING_LEFT = 1e-11
"""A spread that falls to this share of itself is 0."""
_READ_QUICKLY = 64
_ONE = np.ones(1)


class Gaussian(Part):
    """Raises NotLinear. `members` come after their parents. By default it has every row."""

    def __init__(
        self,
        members: Sequence[Conditional],
        parents: list[Node],
        progress: Progress,
        rows: Points | None = None,
    ) -> None:
        self.members, self._parents = members, parents
        self.scope = tuple(node.key for node in parents)
        self._places = {member.node.key: at for at, member in enumerate(members)}
        with np.errstate(all="ignore"):
            self._build(rows or every_row(parents), progress)
            logs, is_density = self._observe(progress)
        is_observed = any(member.value is not None for member in members)
        self.factors = [Factor(self.scope, scaled_table(logs, is_density))] if is_observed else []

    def _build(self, rows: Points, progress: Progress) -> None:
        fixed: dict[NodeKey, Floats] = {}
        rows, forms = rows._replace(numbers=fixed), []
        for member in self.members:
            forms.append(form := member.linear(rows))
            if not form.slopes and not form.variance.any():
                fixed[member.node.key] = np.broadcast_to(form.constant, rows.size)
        count = len(forms)
        self._means = means = np.zeros((rows.size, count))
        self._loadings = loadings = np.zeros((rows.size, count, count))
        for at, form in enumerate(forms):
            progress.check()
            means[:, at], loadings[:, at, at] = form.constant, np.sqrt(form.variance)
            for key, slope in form.slopes.items():
                means[:, at] += slope * means[:, self._places[key]]
                loadings[:, at] += slope[:, None] * loadings[:, self._places[key]]
        self._sds = np.sqrt(np.einsum("rij,rij->ri", loadings, loadings))
        if len(lost := np.flatnonzero(~np.isfinite(self._sds + means).all(axis=0))):
            raise self.members[lost[0]].failure()

    def _observe(self, progress: Progress) -> tuple[Floats, bool]:
        """Condition on the values. Gives each row's log likelihood, and whether it is a density."""
        means, loadings = self._means, self._loadings
        seen = [(at, each.value) for at, each in enumerate(self.members) if each.value is not None]
        rows, count = means.shape
        directions, noise = np.zeros((rows, len(seen), count)), np.zeros((rows, count))
        logs, atoms = np.zeros(rows), np.zeros(rows)
        for done, (at, value) in enumerate(seen):
            progress.check()
            own, earlier = loadings[:, at, None, : at + 1], directions[:, :done, : at + 1]
            moved = (own[:, 0] * noise[:, : at + 1]).sum(axis=1)
            gap = value - means[:, at] - moved
            # Twice, as once leaves rounding errors along the earlier directions.
            for _ in range(2):
                own = own - own @ earlier.transpose(0, 2, 1) @ earlier
            sd = np.sqrt((own[:, 0] ** 2).sum(axis=1))
            is_fixed = sd <= _NOTHING_LEFT * self._sds[:, at]
            size = abs(value) + np.abs(means[:, at]) + np.abs(moved)
            sd = np.where(is_fixed, np.inf, sd)
            density = -((gap / sd) ** 2) / 2 - np.log(sd * math.sqrt(2 * math.pi))
            logs += np.where(is_fixed, np.where(np.abs(gap) <= 1e-9 * size, 0, -np.inf), density)
            atoms += is_fixed
            directions[:, done, : at + 1] = own[:, 0] / sd[:, None]
            noise += directions[:, done] * (gap / sd)[:, None]
        if seen:
            means += (loadings @ noise[..., None])[..., 0]
            loadings -= loadings @ directions.transpose(0, 2, 1) @ directions
            sds = np.sqrt(np.einsum("rij,rij->ri", loadings, loadings))
            self._sds = np.where(sds <= _NOTHING_LEFT * self._sds, 0, sds)
        most = atoms[logs > -np.inf].max(initial=0)
        return logs + ATOM * (atoms - most), most < len(seen)

    def read(self, joint: Joint, wanted: Collection[NodeKey]) -> Reading:
        keys = [m.node.key for m in self.members if m.is_hidden and m.node.key in wanted]
        weights = joint(self.scope) if keys else _ONE
        densities: dict[NodeKey, Density] = {}
        for key in keys:
            own, means, sds = (
                weights,
                self._means[:, self._places[key]],
                self._sds[:, self._places[key]],
            )
            if len(weights) > _READ_QUICKLY:
                # Many rows differ only in parents that this node does not depend on.
                pairs, kinds = np.unique(means + 1j * sds, return_inverse=True)
                own, means, sds = (
                    np.asarray(np.bincount(kinds, weights), float),
                    pairs.real,
                    pairs.imag,
                )
            densities[key] = Mixture.of_normals(own, means, sds)
        return Reading(densities)

    def draw(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        rows = np.zeros(count, np.int64)
        for node in self._parents:
            rows = rows * len(node.states) + states[node.key]
        return self.draw_in(rows, rng)

    def draw_in(self, rows: Integers, rng: np.random.Generator) -> dict[NodeKey, Floats]:
        numbers = rng.standard_normal((len(rows), len(self.members)))
        for row in np.unique(rows).tolist():
            numbers[rows == row] = self._means[row] + numbers[rows == row] @ self._loadings[row].T
        return {m.node.key: numbers[:, at] for at, m in enumerate(self.members) if m.is_hidden}
