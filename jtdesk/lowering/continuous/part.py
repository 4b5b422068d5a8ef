"""What stands in the graph for one or more equations, and how their beliefs are read back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jtdesk.lowering.density import MOST_EXACT_ROWS, Density, Mixture, Piece
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.measurements import MeasuredTable
from jtdesk.model.node import NodeKey
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, Points, every_row

SAMPLE = -1
"""In a scope, the part's own variable, whose states are its samples."""

Scope = tuple[NodeKey, ...]
Joint = Callable[[Scope], Floats]
"""The posterior of some nodes, flat, with the last fastest."""


class Factor(NamedTuple):
    scope: Scope
    table: MeasuredTable
    owner: NodeKey | None = None
    """The node whose table this is, which is last in the scope. Without one it is a likelihood."""


class Reading(NamedTuple):
    densities: dict[NodeKey, Density]
    is_doubtful: bool = False


class Part(ABC):
    """The members that own none of its factors get a uniform table."""

    members: Sequence[Conditional]
    factors: list[Factor]
    scope: Scope
    """The nodes whose joint posterior `read` asks for."""
    is_exact = True
    sample_count = 0
    """The states of its `SAMPLE` variable, if it has one."""

    @abstractmethod
    def read(self, joint: Joint, wanted: Collection[NodeKey]) -> Reading:
        """The densities of the wanted members that have no value."""

    @abstractmethod
    def draw(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        """Numbers for the members without a value, given states drawn from the posterior."""


class Single(Part):
    """A node whose parents are discrete or measured, and whose number nothing else needs."""

    def __init__(self, member: Conditional) -> None:
        self.members, self._member = [member], member
        self.scope = (*(parent.key for parent in member.discrete), member.node.key)
        self.factors = [Factor(self.scope, member.table(), member.node.key)]

    def read(self, joint: Joint, wanted: Collection[NodeKey]) -> Reading:
        member = self._member
        if not member.is_hidden or member.node.key not in wanted:
            return Reading({})
        posterior = joint(self.scope).reshape(-1, len(member.node.states))
        density = Mixture(lambda: pieces_of(member, every_row(member.discrete), posterior))
        is_slow = len(posterior) > MOST_EXACT_ROWS
        return Reading({member.node.key: density.tabulated() if is_slow else density})

    def draw(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        member = self._member
        if not member.is_hidden:
            return {}
        return {member.node.key: draw_given_state(member, Points(count, states), rng)}


def pieces_of(member: Conditional, points: Points, posterior: Floats) -> list[Piece]:
    """A closed equation's mixture, given the probability of each (point, state)."""
    branches = [each for each in member.branches(points) if len(each.points)]
    if posterior.shape[1] == 1 and not member.has_range:
        weighted = (each.weighted(each.weight * posterior[each.points]) for each in branches)
        return [Piece(each.chosen(each.weight[:, 0] > 0)) for each in weighted if each.weight.any()]
    bins, pieces = member.bins, []
    prior = np.exp(member.logs(points)[0])
    ratios = np.pad(np.where(prior > 0, posterior / prior, 0), [(0, 0), (0, 1)])
    for branch in branches:
        weights = branch.weight * branch.masses(bins) * ratios[branch.points][:, bins.states]
        rows, columns = np.nonzero(weights > 0)
        if len(rows):
            edges = branch.edges(bins)
            ends = np.column_stack([edges[rows, columns], edges[rows, columns + 1]])
            pieces.append(Piece(branch.chosen(rows).weighted(weights[rows, columns, None]), ends))
    return pieces


def draw_given_state(member: Conditional, points: Points, rng: np.random.Generator) -> Floats:
    """A closed equation's number at each point, within the node's own state there."""
    own = np.eye(len(member.node.states))[points.states[member.node.key]]
    numbers, total = np.full(points.size, np.nan), np.zeros(points.size)
    with np.errstate(all="ignore"):
        for piece in pieces_of(member, points, own):
            some, weight = piece.branch.points, piece.branch.weight[:, 0]
            drawn = piece.quantile(rng.standard_normal((len(some), 1)))[:, 0]
            total[some] += weight
            is_taken = rng.random(len(some)) * total[some] <= weight
            numbers[some[is_taken]] = drawn[is_taken]
    return numbers
