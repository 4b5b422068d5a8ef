"""Propagating thousands of cases in one call, for batches and for learning."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import NamedTuple

import numpy as np

from jtdesk.inference.case_evidence import CaseCells, CaseEvidence
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.jit import hot_kernel, inlined
from jtdesk.inference.propagation import message_passing
from jtdesk.inference.propagation.dense_products import Scratch
from jtdesk.inference.propagation.plan import Plan, space_needed, with_messages_to_tables
from jtdesk.inference.propagation.propagator import Propagator, drop_zeros
from jtdesk.inference.semirings import LOG_SUMS, SUMS, in_ring, plus
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.progress import Progress

_PRODUCTS_PER_CALL = 5e7
THREADS = min(cpu_count() or 1, 4)
_SLOW_TREE = 1e9
"""Entries. Past this, a small tree for each case is quicker even if the whole one fits."""
_UNDONE = 1e300
"""In place of a case's log weight: it must be redone in log space."""


class _OwnCells(NamedTuple):
    """`CaseCells` for one plan and ring."""

    leaves: Integers
    """Of the tables that change."""
    plain: Floats
    """Those tables, end to end."""
    starts: Integers
    addresses: Integers
    numbers: Floats
    places: Integers
    """Of the same cells, among the counts of all tables."""


class WholeTreeCases:
    """Exact answers for cases. Raises NoRoom if one tree does not fit."""

    def __init__(
        self, graph: FactorGraph, counting: bool, budget: float, progress: Progress
    ) -> None:
        """Only with `counting` can it `count`, which makes each case a little slower."""
        self._budget, self._counting = budget, counting
        most = _SLOW_TREE if graph.is_directed else math.inf
        compiled = Compiler("best", budget).compile(graph, progress, (), most)
        self._dense = with_messages_to_tables(compiled.plan) if counting else compiled.plan
        self._support = [np.zeros(len(table), bool) for table in graph.tables]
        self._plan = self._dense
        self.reload(graph, progress)

    def reload(self, graph: FactorGraph, progress: Progress) -> None:
        """Take up other numbers in tables of the same shapes."""
        self._graph = graph
        self._allow(graph.tables, progress)

    def _allow(self, tables: Sequence[Floats], progress: Progress) -> None:
        """Make the plan right for tables that are zero only where these are."""
        pairs = list(zip(tables, self._support, strict=True))
        needed = 8 * space_needed(self._dense)
        if any(table[~support].any() for table, support in pairs):
            self._support = [support | (table > 0) for table, support in pairs]
            spare = self._budget - 1.5 * needed
            if spare > 0:
                self._plan = drop_zeros(self._dense, self._support, spare, progress)
        self._threads = int(max(1, min(THREADS, self._budget / needed / 2)))

    def posteriors(
        self, cases: CaseEvidence, cells: CaseCells, targets: Sequence[int], progress: Progress
    ) -> tuple[Floats, Floats]:
        """For each case, the targets' marginals side by side, and the log of its total weight.

        An impossible case has NaN and minus infinity.
        """
        no_counts = np.zeros(len(cases.states)), np.zeros((0, 0), bool)
        return self._run(cases, cells, *no_counts, np.array(targets, np.int64), progress)[:2]

    def count(
        self,
        cases: CaseEvidence,
        cells: CaseCells,
        weights: Floats,
        counted: Flags,
        progress: Progress,
    ) -> tuple[Floats, Floats, Floats]:
        """The expected counts of all tables end to end, the log of each case's total weight, and
        the part of the counts that fell on each of `cells`.

        `weights` says how often each case occurred, and `counted` to which tables it adds.
        """
        no_targets = np.zeros(0, np.int64)
        _, logs, counts, parts = self._run(cases, cells, weights, counted, no_targets, progress)
        return counts, logs, parts

    def _run(
        self,
        cases: CaseEvidence,
        cells: CaseCells,
        weights: Floats,
        counted: Flags,
        variables: Integers,
        progress: Progress,
    ) -> tuple[Floats, Floats, Floats, Floats]:
        graph, count = self._graph, len(cases.states)
        changed = np.flatnonzero(np.bincount(cells.tables))
        if len(changed):
            self._allow([t + (at in changed) for at, t in enumerate(graph.tables)], progress)
        table_leaves = self._plan.leaves[len(graph.sizes) :].astype(np.int64)
        addresses = self._plan.links["up"][table_leaves[cells.tables]] + cells.positions
        places = graph.table_starts[cells.tables] + cells.positions
        parts = np.zeros(len(places))
        width = int(graph.size_array[variables].sum())
        beliefs, logs = np.full((count, width), np.nan), np.full(count, _UNDONE)
        tables = len(graph.sizes) + np.flatnonzero(counted.any(axis=0))
        leaves = self._plan.leaves[np.concatenate([variables, tables])]
        chunk = (
            int(_PRODUCTS_PER_CALL / (self._plan.links["cost"].sum() + 30 * len(graph.tables))) + 1
        )

        def work(share: Integers) -> Floats:
            counts = np.zeros(sum(map(len, graph.tables)) if self._counting else 0)
            for ring in (SUMS, LOG_SUMS):
                if len(share := share[logs[share] == _UNDONE]) == 0:
                    break
                numbers = [in_ring(ring, table) for table in graph.tables]
                own = Propagator(self._plan, numbers, ring, message_passing.HUGIN)
                own_cells = _OwnCells(
                    table_leaves[changed],
                    np.concatenate([np.zeros(0), *(numbers[at] for at in changed)]),
                    cells.starts,
                    addresses,
                    in_ring(ring, cells.numbers),
                    places,
                )
                message_passing.want_only(leaves, own.plan.links, own.work.messages)
                for start in range(0, len(share), chunk):
                    progress.advance(float(share[start] % len(shares[0]) / len(shares[0])))
                    _run_cases(
                        ring,
                        share[start : start + chunk],
                        cases,
                        own_cells,
                        (weights, counted, variables),
                        (beliefs, logs, counts, parts),
                        graph.no_findings(),
                        own.plan,
                        own.work,
                        own.scratch,
                    )
                del own
            return counts

        shares = np.array_split(np.arange(count), self._threads)
        with ThreadPoolExecutor(self._threads) as pool:
            counts = np.sum(list(pool.map(work, shares)), axis=0)
        return beliefs, logs, counts, parts


@hot_kernel
def _run_cases(
    ring: int,
    chosen: Integers,
    cases: CaseEvidence,
    cells: _OwnCells,
    inputs: tuple[Floats, Flags, Integers],
    outputs: tuple[Floats, Floats, Floats, Floats],
    findings: Floats,
    plan: Plan,
    work: message_passing.Work,
    scratch: Scratch,
) -> None:
    (weights, counted, variables), (beliefs, logs, counts, parts) = inputs, outputs
    for case in chosen:
        set_weights(cases, case, plan.state_starts, findings)
        _set_cells(cells, case, plan, work)
        outcome, log_weight = message_passing.propagate(
            ring, message_passing.HUGIN, findings, plan, work, scratch
        )
        if outcome == message_passing.IMPOSSIBLE:
            logs[case] = -np.inf
        if outcome != message_passing.DONE:
            continue
        if weights[case] > 0:
            for at in range(cells.starts[case], cells.starts[case + 1]):
                parts[at] = counts[cells.places[at]]
            is_added = _add_counts(ring, weights[case], counted[case], plan, work, counts)
            for at in range(cells.starts[case], cells.starts[case + 1]):
                parts[at] = counts[cells.places[at]] - parts[at]
            if not is_added:
                continue
        logs[case] = log_weight
        at = 0
        for variable in variables:
            for state in range(plan.state_starts[variable], plan.state_starts[variable + 1]):
                beliefs[case, at] = work.marginals[state]
                at += 1


@hot_kernel
def set_weights(cases: CaseEvidence, case: int, state_starts: Integers, weights: Floats) -> None:
    """Overwrite the weights of the variables that cases can observe with those of one case."""
    for variable in range(cases.states.shape[1]):
        own, found = (
            weights[state_starts[variable] : state_starts[variable + 1]],
            cases.states[case, variable],
        )
        for state in range(len(own)):
            own[state] = found < 0 or found == state
    for at in range(len(cases.positions)):
        weights[cases.positions[at]] *= cases.likelihoods[case, at]


@inlined
def _set_cells(cells: _OwnCells, case: int, plan: Plan, work: message_passing.Work) -> None:
    """Whole tables are written, as propagation rescales them in place."""
    start = 0
    for leaf in cells.leaves:
        link = plan.links[leaf]
        for cell in range(link.entries):
            work.space[link.up + cell] = cells.plain[start + cell]
        start += link.entries
        work.messages[leaf, message_passing.UP].stale = True
        work.widened[0] = True
    for at in range(cells.starts[case], cells.starts[case + 1]):
        work.space[cells.addresses[at]] = cells.numbers[at]


@inlined
def _add_counts(
    ring: int, weight: float, counted: Flags, plan: Plan, work: message_passing.Work, counts: Floats
) -> bool:
    """Add each counted table's posterior over its cells; or nothing, if that needs log space."""
    leaves = plan.leaves[len(plan.sizes) : len(plan.sizes) + len(counted)]
    for table in range(len(leaves)):
        leaf = leaves[table]
        if counted[table] and not message_passing.is_in_range(
            ring, work.messages[leaf, message_passing.UP], work.messages[leaf, message_passing.DOWN]
        ):
            return False
    start = 0
    for table in range(len(leaves)):
        link = plan.links[leaves[table]]
        own = counts[start : start + link.entries]
        up, down = work.space[link.up :], work.space[link.down :]
        start += link.entries
        if not counted[table]:
            continue
        if ring == SUMS:
            total = 0.0
            for cell in range(len(own)):
                total += up[cell] * down[cell]
            for cell in range(len(own)):
                own[cell] += up[cell] * down[cell] * (weight / total)
        else:
            total = -np.inf
            for cell in range(len(own)):
                total = plus(ring, total, up[cell] + down[cell])
            for cell in range(len(own)):
                own[cell] += math.exp(up[cell] + down[cell] - total) * weight
    return True
