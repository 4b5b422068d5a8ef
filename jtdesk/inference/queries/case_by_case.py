"""Many cases in a network too wide for one tree: each is solved on what it leaves open."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from jtdesk.inference.case_evidence import CaseCells, CaseEvidence
from jtdesk.inference.errors import Impossible, NoRoom
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.methods.gate_sweeps import GateSweeps
from jtdesk.inference.propagation.log_fallback import LogFallback
from jtdesk.inference.propagation.message_passing import HUGIN
from jtdesk.inference.propagation.plan import with_messages_to_tables
from jtdesk.inference.queries.gate_derivatives import LARGEST_LOG, KeptPlans, log_slopes
from jtdesk.inference.queries.many_cases import set_weights
from jtdesk.inference.restriction import restrict
from jtdesk.inference.semirings import LOG_SUMS, in_ring
from jtdesk.inference.solver import Solver
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.progress import Progress


class CaseByCase:
    """Answers as `WholeTreeCases` does, for a directed graph."""

    def __init__(self, solver: Solver) -> None:
        self._solver, self._graph, self._compiler = solver, solver.graph, solver.compiler
        self._plans: KeptPlans = {}

    def reload(self, graph: FactorGraph, progress: Progress) -> None:
        if not graph.has_shapes_of(self._graph):
            self._plans.clear()
        self._graph = graph

    def posteriors(
        self, cases: CaseEvidence, cells: CaseCells, wanted: Sequence[int], progress: Progress
    ) -> tuple[Floats, Floats]:
        """A case that is still too wide has NaN for its log weight too."""
        graph, count = self._graph, len(cases.states)
        solver, quiet = self._solver, progress.silent
        states = np.r_[tuple(graph.span(variable) for variable in wanted)]
        beliefs, logs = np.full((count, len(states)), np.nan), np.full(count, np.nan)
        for at, (own, findings, log_scale) in enumerate(self._each(cases, cells)):
            progress.advance(at / count)
            try:
                if own is not solver.graph:
                    solver.reload(own)
                solution = solver.solve(findings, wanted, quiet)
                beliefs[at], logs[at] = solution.marginals[states], solution.log_evidence
                logs[at] += log_scale
            except Impossible:
                logs[at] = -np.inf
            except NoRoom:
                pass
        return beliefs, logs

    def count(
        self,
        cases: CaseEvidence,
        cells: CaseCells,
        weights: Floats,
        counted: Flags,
        progress: Progress,
    ) -> tuple[Floats, Floats, Floats]:
        """Only variables at or above a finding can be counted. Raises NoRoom."""
        starts = self._graph.table_starts
        counts, logs = np.zeros(starts[-1]), np.full(len(weights), -np.inf)
        tables, parts = np.split(counts, starts[1:-1]), np.zeros(len(cells.tables))
        for at, (own, findings, log_scale) in enumerate(self._each(cases, cells)):
            progress.advance(at / len(weights))
            its = slice(cells.starts[at], cells.starts[at + 1])
            before = counts[places := starts[cells.tables[its]] + cells.positions[its]]
            with suppress(Impossible):
                logs[at] = self._add(own, findings, weights[at] * counted[at], tables, progress)
                logs[at] += log_scale
            parts[its] = counts[places] - before
        return counts, logs, parts

    def count_by_sweeps(
        self,
        cases: CaseEvidence,
        weights: Floats,
        counted: Flags,
        chosen: Integers,
        progress: Progress,
    ) -> tuple[dict[int, Floats], Floats]:
        """The counts of each table's cells or gate's rows, and the log weights of the `chosen`.

        One that no sweep can do has NaN.
        """
        graph, solver, logs = self._graph, self._solver, np.full(len(chosen), np.nan)
        if not isinstance(solver, GateSweeps):
            return {}, logs
        solver.reload(graph)
        gates, width = graph.gates, cases.states.shape[1]
        own = [
            np.append(*gates[v].accumulator[:2]) if v in gates else graph.tables[v]
            for v in range(width)
        ]
        owners = np.arange(width).repeat([len(each) for each in own])
        slopes, starts = np.zeros(len(owners)), np.array(graph.state_starts)
        for at, case in enumerate(chosen.tolist()):
            progress.advance(at / len(chosen))
            set_weights(cases, case, starts, findings := graph.no_findings())
            with suppress(Impossible, NoRoom):
                variables = np.flatnonzero(counted[case, :width]).tolist()
                logs[at], found = log_slopes(solver, findings, variables, self._plans)
                slopes[counted[case, owners]] += weights[case] * np.exp(found.clip(max=LARGEST_LOG))
        counts = np.split(slopes * np.concatenate(own), np.cumsum([len(each) for each in own]))
        return dict(enumerate(counts[:-1])), logs

    def _each(
        self, cases: CaseEvidence, cells: CaseCells
    ) -> Iterator[tuple[FactorGraph, Floats, float]]:
        """Each case's graph and weights, and what to add to the log of their total."""
        starts = np.array(self._graph.state_starts)
        for case in range(len(cases.states)):
            weights = self._graph.no_findings()
            set_weights(cases, case, starts, weights)
            own = slice(cells.starts[case], cells.starts[case + 1])
            graph, changed = self._graph, set(cells.tables[own].tolist())
            if changed:
                graph = replace(graph, tables=list(graph.tables))
            for at in changed:
                is_its = cells.tables[own] == at
                graph.tables[at] = graph.tables[at].copy()
                graph.tables[at][cells.positions[own][is_its]] = cells.numbers[own][is_its]
                # Its rows need not sum to 1, so it must not be skipped as barren.
                weights[graph.span(at)] /= 2
            yield graph, weights, len(changed) * math.log(2)

    def _add(
        self,
        whole: FactorGraph,
        findings: Floats,
        weights: Floats,
        counts: list[Floats],
        progress: Progress,
    ) -> float:
        """Add one case, with a weight for each table, and return ln P(findings)."""
        restriction = restrict(whole, findings, progress)
        graph, _ = restriction.relevant(())
        if not graph.sizes:
            return 0.0
        plan = with_messages_to_tables(self._compiler.compile(graph, progress).plan)
        propagator, log_evidence = LogFallback(plan, graph.tables, HUGIN).run(
            graph.no_findings(), progress
        )
        tables = sorted(restriction.findings_reach)
        for table, own, down in zip(
            tables, graph.tables, propagator.messages_to_tables(), strict=False
        ):
            if weights[table] > 0:
                logs = in_ring(LOG_SUMS, own) + propagator.in_logs(down)
                shares = np.exp(logs - logs.max())
                left = [restriction.positions(v) for v in self._graph.scopes[table]]
                shares *= weights[table] / shares.sum()
                shaped = counts[table].reshape(whole.shaped(table).shape)
                shaped[np.ix_(*left)] += shares.reshape([len(each) for each in left])
        return log_evidence
