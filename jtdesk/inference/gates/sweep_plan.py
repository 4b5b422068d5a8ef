"""From an order of events to the steps that the kernels run."""

import math
from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate

import numpy as np

from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.gates.kernels import NONE, STEP, Program
from jtdesk.inference.gates.ordering import Kind, Problem, best_order
from jtdesk.model.accumulator import Accumulator
from jtdesk.model.arrays import Floats, Integers


class SweepPlan:
    """Making it only prices the sweep. `members` includes its own ancestors."""

    def __init__(
        self, graph: FactorGraph, members: Collection[int], known: Mapping[int, int]
    ) -> None:
        self.graph, self.members, self.known = graph, members, known
        self.gates = {v: self._merged(v) for v in members if v in graph.gates}
        parents = {v: sorted([p for p in self._parents(v) if p not in known]) for v in members}
        levels = {v: len(gate.start) for v, gate in self.gates.items()}
        self._events, self.cost, self.widest = best_order(
            Problem(parents, graph.sizes, known, levels)
        )
        self.table_starts: dict[int, int] = {}
        """In `program.tables`. A gate has its start there, its transitions, and then its ending."""
        self.step_of: dict[int, int] = {}
        """The step that weighs each member's states."""

    def with_numbers_of(self, graph: FactorGraph) -> "SweepPlan":
        """For a graph of the same shapes, without planning again."""
        twin = copy(self)
        twin.graph = graph
        twin.gates = {v: twin._merged(v) for v in self.gates}
        twin.program = self.program._replace(tables=twin._tables())
        return twin

    def known_level(self, variable: int) -> int | None:
        return self.graph.gates[variable].accumulator.level(self.known.get(variable))

    def _parents(self, variable: int) -> Sequence[int]:
        """A negative finding has none, as it is in their weights."""
        is_negative = variable in self.gates and self.known_level(variable) == 0
        return () if is_negative else self.graph.parents(variable)

    def _merged(self, variable: int) -> Accumulator:
        """A gate with a known level needs only two: below that level, and at it."""
        gate, level = self.graph.gates[variable].accumulator, self.known_level(variable)
        if level == 0:
            return Accumulator.certain(gate.outcomes[0])
        if level is None or len(gate.start) == 2:
            return gate
        both = np.vstack([gate.start, gate.effects])
        both = np.column_stack([both[:, :level].sum(axis=1), both[:, level]])
        return Accumulator(both[0], both[1:], [gate.outcomes[0], gate.outcomes[level]])

    def taped(self, is_all: bool) -> tuple[Integers, int]:
        """Where the inputs of the weighted steps are kept, or of all; and their number of cells."""
        steps = self.program.steps
        is_kept = (steps["weight"] != NONE) | is_all
        cells = steps["outer"] * steps["before"] * steps["inner"] * is_kept
        return np.where(is_kept, cells.cumsum() - cells, NONE), int(cells.sum())

    @cached_property
    def weighted_tape(self) -> tuple[Integers, int]:
        return self.taped(False)

    def _tables(self) -> Floats:
        tables, used = [np.ones(1)], 1
        for variable in self.members:
            table = self.graph.tables[variable]
            if (gate := self.gates.get(variable)) is not None:
                ending = gate.ending(self.graph.sizes[variable])
                table = np.concatenate([gate.start, gate.transitions().ravel(), ending.ravel()])
            self.table_starts[variable] = used
            tables.append(table)
            used += len(table)
        return np.concatenate(tables)

    @cached_property
    def program(self) -> Program:
        graph, known, tables, layout = self.graph, self.known, self._tables(), _Layout()
        sizes, starts = graph.sizes, graph.state_starts
        ends = {variable: at for at, (_, variable, _) in enumerate(self._events)}
        matrices: dict[int, dict[int, int]] = {}
        piece_of = [0] * starts[max(self.members, default=0) + 1]
        for kind, variable, parent in self._events:
            table, gate = self.table_starts[variable], self.gates.get(variable)
            levels = len(gate.start) if gate else 1
            if kind is Kind.RAISE:
                layout.raise_level(variable, matrices[variable][parent], {parent: levels**2})
            elif kind is Kind.LEAVE:
                layout.add(variable, 1, 0, 0, NONE, {})
            elif kind is Kind.START:
                # Axes that go soon lie outside, so that the runs of their steps are long.
                layout.insert(variable, len(self._events) + ends[variable])
                layout.add(variable, levels, table, 0, NONE, {})
                parents = self._parents(variable)
                places = accumulate([sizes[p] * levels**2 for p in parents], initial=table + levels)
                matrices[variable] = own = dict(zip(parents, places, strict=False))
                for each in sorted(known.keys() & own):
                    layout.raise_level(variable, own[each] + known[each] * levels**2, {})
            else:
                size, state, conditions = sizes[variable], known.get(variable, 0), {}
                if gate:
                    table += levels + len(gate.effects) * levels**2
                else:
                    layout.insert(variable, ends[variable])
                    distance = size
                    for each in graph.parents(variable)[::-1]:
                        if each in known:
                            table += known[each] * distance
                        else:
                            conditions[each] = distance
                        distance *= sizes[each]
                self.step_of[variable] = len(layout.steps)
                piece_of[starts[variable] : starts[variable + 1]] = [len(layout.pieces) - 1] * size
                after = 1 if variable in known else size
                layout.add(
                    variable, after, table + state, size, starts[variable] + state, conditions
                )
            if kind is Kind.LEAVE or (kind is Kind.ENTER and variable in known):
                layout.remove(variable)
        return Program(
            np.array(layout.steps, STEP),
            np.array(layout.conditions, np.int64).reshape(-1, 3),
            np.array(layout.pieces),
            np.array(piece_of),
            tables,
        )


class _Layout:
    """The axes of the sweep's table, the outermost first, and the steps so far."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, ...]] = []
        self.conditions: list[tuple[int, int, int]] = []
        self.pieces = [0]
        self._axes: list[int] = []
        self._ranks: list[int] = []
        self._sizes: list[int] = []

    def insert(self, variable: int, rank: int) -> None:
        at = bisect(self._ranks, rank)
        self._axes.insert(at, variable)
        self._ranks.insert(at, rank)
        self._sizes.insert(at, 1)

    def remove(self, variable: int) -> None:
        at = self._axes.index(variable)
        del self._axes[at], self._ranks[at], self._sizes[at]
        if not self._axes:
            self.pieces.append(len(self.steps))

    def raise_level(self, gate: int, table: int, conditions: dict[int, int]) -> None:
        levels = self._sizes[self._axes.index(gate)]
        self.add(gate, levels, table, levels, NONE, conditions, in_place=True)

    def add(
        self,
        variable: int,
        after: int,
        table: int,
        row: int,
        weight: int,
        conditions: dict[int, int],
        in_place: bool = False,
    ) -> None:
        sizes, at, first = self._sizes, self._axes.index(variable), len(self.conditions)
        outer, before, inner = math.prod(sizes[:at]), sizes[at], math.prod(sizes[at + 1 :])
        outer_run, inner_run = outer, inner
        for other, distance in conditions.items():
            axis = self._axes.index(other)
            stride = math.prod(sizes[axis + 1 :])
            self.conditions.append((stride, sizes[axis], distance))
            if axis < at:
                outer_run = min(outer_run, stride // (before * inner))
            else:
                inner_run = min(inner_run, stride)
        shape = outer, before, after, inner, outer_run, inner_run
        self.steps.append((*shape, table, row, weight, first, len(self.conditions), in_place))
        sizes[at] = after
