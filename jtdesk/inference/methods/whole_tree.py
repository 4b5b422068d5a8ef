"""Hugin and Shafer-Shenoy propagation over one junction tree of the whole network."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from jtdesk.inference.beliefs import Solution
from jtdesk.inference.compiler import Compiled, Compiler
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.propagation.propagator import Propagator, drop_zeros
from jtdesk.inference.propagation.sweep import DONE, IMPOSSIBLE
from jtdesk.inference.rings import LOG_SUMS, SUMS, in_ring
from jtdesk.inference.solver import Impossible, Solver
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.progress import Progress

_RUNS_BEFORE_DROPPING_ZEROS = 20
"""By then the slower plan has cost about as much as making the faster one."""


class WholeTree(Solver):
    def __init__(
        self, graph: FactorGraph, compiler: Compiler, compiled: Compiled, scheme: int
    ) -> None:
        super().__init__(graph, compiler, seed=0)
        self.compiled = compiled
        self._scheme = scheme
        self._plan = compiled.plan
        self._support: list[Flags] | None = None
        """Every cell that has been non-zero since zeros were first dropped."""
        self._dense_runs = 0
        self._propagators: dict[int, Propagator] = {}

    def solve(self, weights: Floats, wanted: Sequence[int], progress: Progress) -> Solution:
        if self._plan is self.compiled.plan:
            self._dense_runs += 1
            if self._dense_runs > _RUNS_BEFORE_DROPPING_ZEROS:
                self.drop_zeros(progress)
        for ring in (SUMS, LOG_SUMS):
            propagator = self._propagators.get(ring) or self._new_propagator(ring)
            propagator.want(wanted)
            outcome, log_total = propagator.run(weights, progress)
            if outcome == DONE:
                return Solution(propagator.work.marginals, log_total)
            if outcome == IMPOSSIBLE:
                break
            del propagator
        raise Impossible

    def _new_propagator(self, ring: int) -> Propagator:
        if 2 * self.compiled.bytes_needed + self._plan.products.nbytes > self.compiler.budget:
            self._propagators.clear()
        tables = self.graph.tables
        if ring != SUMS:
            tables = [in_ring(ring, table) for table in tables]
        self._propagators[ring] = Propagator(self._plan, tables, ring, self._scheme)
        return self._propagators[ring]

    def drop_zeros(self, progress: Progress) -> None:
        self._dense_runs = 0
        spare = self.compiler.budget - 1.5 * self.compiled.bytes_needed
        if spare <= 0:
            return
        support = [table > 0 for table in self.graph.tables]
        if self._support is not None:
            support = [new | old for new, old in zip(support, self._support, strict=True)]
        self._propagators.clear()
        self._plan = drop_zeros(self.compiled.plan, support, spare, progress)
        self._support = support

    def reload(self, graph: FactorGraph) -> None:
        pairs = enumerate(zip(graph.tables, self.graph.tables, strict=True))
        changed = {at: new for at, (new, old) in pairs if new is not old and (new != old).any()}
        super().reload(graph)
        support = self._support
        if (
            support is not None
            and self._plan is not self.compiled.plan
            and any(table[~support[at]].any() for at, table in changed.items())
        ):
            self._plan = self.compiled.plan
            self._propagators.clear()
        for ring, propagator in self._propagators.items():
            propagator.load({at: in_ring(ring, table) for at, table in changed.items()})

    def fork(self) -> Self:
        twin = copy(self)
        twin._propagators = {}
        return twin
