"""What a formula comes to at many points: named distributions, shifted and scaled."""

from dataclasses import dataclass, replace

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS, Tails, between
from jtdesk.model.recipes.formula.quantiles import MOMENTS, quantile
from jtdesk.model.recipes.formula.scales import Bins

ATOM = 30.0
"""The log of how much a probability of exactly one number outweighs any density there."""
_HAIR = 1e-10


def are_same(a: Floats, b: Floats | float) -> Flags:
    return np.asarray(np.abs(a - b) <= _HAIR * np.maximum(np.abs(a), np.abs(b)) + 1e-14)


@dataclass(frozen=True, eq=False)
class Branch:
    """With the chance `weight`, the result at each of `points` is `shift + scale × name(…)`.

    Arrays have a row for each point, and one column. A plain number is a normal with a scale of 0.
    """

    points: Integers
    weight: Floats
    shift: Floats
    scale: Floats
    name: str = "normal"
    parameters: tuple[Floats, ...] = ()

    def chosen(self, rows: Integers | Flags) -> "Branch":
        arrays = (each[rows] for each in (self.weight, self.shift, self.scale))
        parameters = tuple(each[rows] for each in self.parameters)
        return Branch(self.points[rows], *arrays, self.name, parameters)  # type: ignore[call-arg,arg-type]

    def weighted(self, weight: Floats) -> "Branch":
        return replace(self, weight=weight)

    @property
    def has_atoms(self) -> Flags:
        return np.asarray((self.scale == 0) | DISTRIBUTIONS[self.name].is_whole)

    def tails(self, x: Floats) -> Tails:
        points = np.where(self.scale == 0, 0, (x - self.shift) / self.scale)
        below, above = DISTRIBUTIONS[self.name].tails(points.clip(-1e300, 1e300), *self.parameters)
        if (self.scale > 0).all():
            return below, above
        is_turned, is_plain, is_past = self.scale < 0, self.scale == 0, x >= self.shift
        return (
            np.where(is_plain, is_past, np.where(is_turned, above, below)),
            np.where(is_plain, ~is_past, np.where(is_turned, below, above)),
        )

    def edges(self, bins: Bins) -> Floats:
        """Where the pieces begin and end."""
        ends = (np.r_[-np.inf, each, np.inf] for each in (bins.whole_edges, bins.edges))
        return np.asarray(np.where(self.has_atoms, *ends))

    def masses(self, bins: Bins) -> Floats:
        """For each point, the chance of each piece."""
        edges = self.edges(bins)
        is_inner = np.isfinite(edges[0])
        below = np.broadcast_to(edges > 0, edges.shape).astype(np.float64)
        above = 1 - below
        if is_inner.any():
            below[:, is_inner], above[:, is_inner] = self.tails(edges[:, is_inner])
        return between(below, above)

    def far_logs(self, bins: Bins) -> Floats:
        """Roughly the logs of `masses` far out in a tail: the density at a piece's nearer end."""
        kind, points = DISTRIBUTIONS[self.name], (self.edges(bins) - self.shift) / self.scale
        low, high = np.sort([points[:, :-1], points[:, 1:]], axis=0)
        if kind.is_whole:
            low, high = np.ceil(low), np.floor(high)
        else:
            low, high = np.nextafter(low, np.inf), np.nextafter(high, -np.inf)
        logs = np.fmax(*(kind.log_density(end, *self.parameters) for end in (low, high)))
        return np.where((low <= high) & (self.scale != 0) & (logs < 0), logs, -np.inf)

    def quantile(self, z: Floats) -> Floats:
        scores = np.where(self.scale < 0, -z, z)
        return self.shift + self.scale * quantile(self.name, scores, *self.parameters)

    def moments(self) -> tuple[Floats, Floats]:
        mean, variance = MOMENTS[self.name](*self.parameters)
        return self.shift + self.scale * mean, self.scale**2 * variance

    def log_likelihood(self, value: Floats | float, blur: float = 0.0) -> tuple[Floats, bool]:
        """The log of the density, or `ATOM` more than that of the probability, and whether any
        is such. A plain number that misses the value counts as normal with the spread `blur`.
        """
        kind, is_plain = DISTRIBUTIONS[self.name], self.scale == 0
        point = np.where(is_plain, 0, (value - self.shift) / self.scale)
        if not kind.is_whole:
            logs = kind.log_density(point, *self.parameters) - np.log(np.abs(self.scale))
            # A density can be infinite at its very end.
            logs = np.minimum(logs, 700.0)
        else:
            whole = np.round(point)
            is_met = are_same(self.shift + self.scale * whole, value)
            logs = np.where(is_met, kind.log_density(whole, *self.parameters) + ATOM, -np.inf)
        is_atom = bool(kind.is_whole and (logs[~is_plain] > -np.inf).any())
        if is_plain.any():
            is_hit = is_plain & are_same(self.shift, value)
            near = -(((value - self.shift) / blur) ** 2) / 2 - np.log(blur * np.sqrt(2 * np.pi))
            logs = np.where(is_hit, ATOM, np.where(is_plain, near if blur else -np.inf, logs))
            is_atom = is_atom or bool(is_hit.any())
        return np.where(np.isnan(logs), -np.inf, logs + np.log(self.weight))[:, 0], is_atom
