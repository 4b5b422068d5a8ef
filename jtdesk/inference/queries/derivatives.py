"""How the total weight of the findings depends on every cell of every table.

It is linear in each cell, and the factor is the message that distribution sends to the table.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import Impossible, NoRoom
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.gates.gated_graph import states_of
from jtdesk.inference.methods.gate_sweeps import GateSweeps, gate_sweeps
from jtdesk.inference.propagation.log_fallback import LogFallback
from jtdesk.inference.propagation.message_passing import SHAFER_SHENOY
from jtdesk.inference.propagation.plan import Plan, space_needed, with_messages_to_tables
from jtdesk.inference.queries.gate_derivatives import LARGEST_LOG, log_slopes
from jtdesk.inference.semirings import LOG_SUMS, in_ring
from jtdesk.inference.solver import Solver
from jtdesk.model.arrays import Floats
from jtdesk.model.graphs import reachable
from jtdesk.model.progress import Progress

_LITTLE = 2.0**-100


class Split(NamedTuple):
    """The weight of the findings with a state and without it, as shares of the present total."""

    shares: Floats
    slopes: dict[int, Floats]
    """For each variable, both shares' derivatives in its table's cells: shape (2, cells).

    The cells of a noisy gate are its start and then its effects.
    """


def splits(
    solver: Solver, weights: Floats, targets: Sequence[tuple[int, int]], progress: Progress
) -> Iterator[Split]:
    """For each variable and state, from two propagations.

    The tables of variables that are no ancestors of a target or of a finding are left out: their
    rows keep summing to 1, so they cannot matter.
    """
    whole = solver.graph
    ends = [*(variable for variable, _ in targets), *whole.observed(weights)]
    sweeps = solver if isinstance(solver, GateSweeps) else gate_sweeps(whole, solver.compiler)
    variables = sorted(reachable(ends, whole.parents))
    starts = np.cumsum([whole.number_count(variable) for variable in variables])
    tree: _TreeSlopes | None = None
    for variable, state in targets:
        progress.check()
        if sweeps is not None:
            try:
                slopes = partial(log_slopes, sweeps, variables=variables)
                shares, cells = _split(slopes, weights, whole.span(variable), state)
            except NoRoom:
                sweeps = None
            else:
                yield Split(shares, dict(zip(variables, np.split(cells, starts, 1), strict=False)))
                continue
        tree = tree or _TreeSlopes(whole, variables, solver.compiler, progress)
        shares, cells = _split(tree.log_slopes, weights, whole.span(variable), state)
        yield Split(shares, tree.by_variable(cells, variables))


def derivative_plan(graph: FactorGraph, compiler: Compiler, progress: Progress) -> Plan:
    plan = with_messages_to_tables(compiler.compile(graph, progress).plan)
    if (needed := 8.0 * space_needed(plan)) > compiler.budget:
        largest = int(plan.links["entries"].argmax())
        raise NoRoom(needed, [graph.ids[v] for v in plan.scopes.lists()[largest]])
    return plan


def _split(
    slopes: Callable[[Floats], tuple[float, Floats]], weights: Floats, span: slice, state: int
) -> tuple[Floats, Floats]:
    """`slopes` gives in logs the total weight, and its derivatives as shares of it."""
    is_state = np.arange(span.stop - span.start) == state

    def tilted(side: int, other_weight: float) -> tuple[float, Floats] | None:
        result = weights.copy()
        result[span] *= np.where(is_state != side, 1, other_weight)
        try:
            return slopes(result)
        except Impossible:
            return None

    sides = [tilted(0, 0), tilted(1, 0)]
    logs = np.array([-math.inf if side is None else side[0] for side in sides])
    if (log_total := np.logaddexp(*logs)) == -math.inf:
        raise Impossible

    def scaled(side: tuple[float, Floats]) -> Floats:
        return np.asarray(np.exp(np.minimum(side[1] + (side[0] - log_total), LARGEST_LOG)))

    possible = [scaled(side) for side in sides if side is not None]
    if None in sides:
        # Nothing can be conditioned on an impossible side, so a little of the other joins it.
        at = sides.index(None)
        mixed = tilted(at, _LITTLE)
        assert mixed is not None
        excess = scaled(mixed) - _LITTLE * possible[0]
        possible.insert(at, np.where(excess > 1e-9 * _LITTLE * possible[0], excess, 0))
    return np.exp(logs - log_total), np.array(possible)


class _TreeSlopes:
    """Works on the cells of all tables at or above some variables, one table after another."""

    def __init__(
        self, whole: FactorGraph, ends: list[int], compiler: Compiler, progress: Progress
    ) -> None:
        self._whole, self._progress = whole, progress
        self._tables = sorted(whole.with_ancestors(ends))
        graph, numbers = whole.part(self._tables)
        self._states = states_of(whole, list(numbers))
        plan = derivative_plan(graph, compiler.for_one_use(), progress)
        self._messages = LogFallback(plan, graph.tables, SHAFER_SHENOY)
        self._sizes = np.array([len(table) for table in graph.tables])
        self._starts = self._sizes.cumsum() - self._sizes
        self._log_cells = in_ring(LOG_SUMS, np.concatenate(graph.tables))

    def log_slopes(self, weights: Floats) -> tuple[float, Floats]:
        propagator, log_total = self._messages.run(weights[self._states], self._progress)
        logs = propagator.in_logs(np.concatenate(propagator.messages_to_tables()))
        # Each message has a scale of its own, which its table's total undoes.
        terms = logs + self._log_cells
        tops = np.maximum.reduceat(terms, self._starts).repeat(self._sizes)
        totals = np.add.reduceat(np.exp(terms - tops), self._starts)
        return log_total, logs - tops - np.log(totals).repeat(self._sizes)

    def by_variable(self, cells: Floats, variables: list[int]) -> dict[int, Floats]:
        tables = dict(zip(self._tables, np.split(cells, self._starts[1:], axis=1), strict=True))
        slopes = {variable: tables[variable] for variable in variables}
        for variable in slopes.keys() & self._whole.gates.keys():
            gate = self._whole.gates[variable]
            if gate.parents and not gate.accumulator.adds:
                stages = [tables[each] for each in (*gate.helpers, variable)]
                slopes[variable] = slopes_in_gate(self._whole, variable, stages)
        return slopes


def slopes_in_gate(graph: FactorGraph, variable: int, stages: list[Floats]) -> Floats:
    """The slopes in a gate's start and effects, from rows of those in the tables of its chain."""
    chain, count = graph.gates[variable], len(stages[0])
    gate, order = chain.accumulator, chain.order()
    levels = len(gate.start)
    stages[-1] = stages[-1].reshape(count, -1, graph.sizes[variable])[..., gate.outcomes]
    first = stages[0].reshape(count, -1, 1, levels)
    row = sum([graph.sizes[parent] for parent in chain.parents[: order[0]]])
    own = gate.transitions()[row : row + first.shape[1]]
    in_start = (first * own).sum(axis=(1, 3))
    stages[0] = first * gate.start[:, None]
    listed = [stages[at].reshape(count, -1, levels, levels) for at in np.argsort(order)]
    in_effects = gate.effect_slopes(np.concatenate(listed, axis=1))
    return np.hstack([in_start, in_effects.reshape(count, -1)])
