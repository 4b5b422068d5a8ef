"""Exact answers and expected counts for thousands of cases at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jtdesk.engine.options import memory_budget
from jtdesk.engine.refusals import too_wide
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import NoRoom
from jtdesk.inference.methods.gate_sweeps import GateSweeps, gate_sweeps
from jtdesk.inference.methods.relevant_trees import RelevantTrees
from jtdesk.inference.queries.case_by_case import CaseByCase
from jtdesk.inference.queries.derivatives import slopes_in_gate
from jtdesk.inference.queries.few_missing_values import count_small_gaps
from jtdesk.inference.queries.many_cases import WholeTreeCases
from jtdesk.inference.trees.triangulation import has_tree_within
from jtdesk.lowering.equation_cases import obstacles
from jtdesk.lowering.lower import lower_with_placeholders
from jtdesk.lowering.measured_cases import MeasuredCases, measure_cases
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, Likelihoods, States, Values
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.noisy_max import NoisyMax

_TREE_FOR_COUNTS = 1e7
"""Entries. Counting case by case plans a tree each time, which takes about as long."""
_MOST_ENUMERATED = 20_000, 2_000_000
"""Products for one case, beyond which a tree is quicker: the whole one, and one of its own."""


class Counted(NamedTuple):
    counts: dict[NodeKey, Floats]
    """Of each cell of a node's table. A noisy gate has a row for its leak and for each state of
    each parent, with how often it caused each level."""
    log_evidence: Floats
    """For each case; minus infinity where it is impossible, and then it is not counted."""
    measured: dict[NodeKey, Floats]
    """For a formula, the counts of the cells that measurements change, case after case.
    They are not in `counts`."""


class CaseRunner:
    """Uses one tree for all cases or, where that is too wide, a sweep or a small tree for each."""

    def __init__(
        self,
        network: Network,
        counting: bool = False,
        memory_mb: float | None = None,
        progress: Progress = UNWATCHED,
    ) -> None:
        """Only with `counting` can it `count`. With continuous nodes, ask for `obstacles` first."""
        self._network = network
        self._graph, self._map = lower_with_placeholders(network, progress)
        self._budget = memory_budget(memory_mb)
        self.method = self._cheapest(counting, progress)

    def _cheapest(self, counting: bool, progress: Progress) -> WholeTreeCases | CaseByCase:
        graph, compiler = self._graph, Compiler("quick", self._budget)
        sweeps = gate_sweeps(graph, compiler)
        if sweeps is not None and not (counting and has_tree_within(graph, _TREE_FOR_COUNTS)):
            return CaseByCase(sweeps)
        try:
            return WholeTreeCases(graph, counting, self._budget, progress)
        except NoRoom as error:
            if not graph.is_directed:
                raise too_wide(self._map, error, self._budget) from None
            return CaseByCase((GateSweeps if graph.gates else RelevantTrees)(graph, compiler, 0))

    def obstacles(
        self,
        cases: States,
        likelihoods: Likelihoods,
        values: Values,
        targets: Sequence[NodeKey] = (),
    ) -> dict[str, Flags]:
        """By the label of a continuous node, the cases that it keeps from being answered here."""
        found: dict[str, Flags] = {}
        if node := next((each for each in self._network.nodes if each.is_continuous), None):
            if isinstance(self.method, CaseByCase):
                return {node.label: np.ones(len(cases), bool)}
            for node, flags in obstacles(self._network, cases, likelihoods, values, targets):
                if flags.any():
                    found[node.label] = flags | found.get(node.label, False)
        return found

    def reload(self, network: Network, progress: Progress = UNWATCHED) -> None:
        """Take up other numbers for the same structure."""
        self._graph, self._map = lower_with_placeholders(network, progress.silent)
        self.method.reload(self._graph, progress)

    def posteriors(
        self,
        cases: States,
        targets: Sequence[NodeKey],
        progress: Progress = UNWATCHED,
        likelihoods: Likelihoods | None = None,
        values: Values | None = None,
    ) -> tuple[Floats, Floats]:
        """For each case, the targets' beliefs side by side, and ln P(findings).

        An impossible case has NaN and minus infinity. One that is too wide has NaN in both.
        """
        encoded, wanted = self._map.encode_cases(cases, likelihoods), self._map.variables(targets)
        measured = self.measure(cases, values or {}, progress)
        beliefs, logs = self.method.posteriors(encoded, measured.cells, wanted, progress)
        if not self._graph.is_directed:
            nothing = self._map.encode_cases(np.full((1, cases.shape[1]), MISSING, np.int16))
            logs -= self.method.posteriors(nothing, measured.cells, wanted, progress.silent)[1]
        return beliefs, logs + measured.log_scales

    def measure(self, cases: States, values: Values, progress: Progress) -> MeasuredCases:
        """What the cases' measurements do to formulas. It holds whatever the other tables are."""
        return measure_cases(self._map, cases, values, progress.silent)

    def count(
        self,
        cases: States,
        weights: Floats,
        counted: Flags,
        progress: Progress = UNWATCHED,
        likelihoods: Likelihoods | None = None,
        measured: MeasuredCases | None = None,
    ) -> Counted:
        """The expectation step of learning. `weights` says how often each case occurred.

        `counted` has the shape of `cases`, and says to which nodes' tables each case adds. It must
        hold all that are at or above a finding.
        """
        graph, encoded = self._graph, self._map.encode_cases(cases, likelihoods)
        weights = np.array(weights, float)
        counted = np.ascontiguousarray(counted.take(self._map.owners, axis=1))
        measured = measured or self.measure(cases, {}, progress)
        is_plain = (np.diff(measured.starts) == 0) & (encoded.likelihoods == 1).all(axis=1)
        plain, swept = np.flatnonzero(is_plain), dict[int, Floats]()
        most = _MOST_ENUMERATED[isinstance(self.method, CaseByCase)]
        counts, gates, logs = count_small_gaps(
            graph, encoded.states, weights, counted, plain, most, progress
        )
        if isinstance(self.method, CaseByCase) and len(rest := plain[np.isnan(logs[plain])]):
            swept, logs[rest] = self.method.count_by_sweeps(
                encoded, weights, counted, rest, progress
            )
        cells, parts = measured.cells, np.zeros(0)
        if len(rest := np.flatnonzero(np.isnan(logs))):
            encoded = encoded._replace(
                states=encoded.states[rest], likelihoods=encoded.likelihoods[rest]
            )
            cells = cells._replace(starts=cells.starts[[*rest, -1]])
            try:
                more, logs[rest], parts = self.method.count(
                    encoded, cells, weights[rest], counted[rest], progress
                )
            except NoRoom as error:
                raise too_wide(self._map, error, self._budget) from None
            places = graph.table_starts[cells.tables] + cells.positions
            counts += (more - np.bincount(places, parts, len(more))).clip(0)
        tables, nodes = np.split(counts, graph.table_starts[1:-1]), self._map.nodes
        by_node = {
            node.key: swept.get(at, 0)
            + (gates[at] + self._in_gate(at, tables) if at in gates else tables[at])
            for at, node in enumerate(nodes)
            if at not in graph.gates or isinstance(node.definition, NoisyMax)
        }
        return Counted(
            {k: own.reshape(-1, len(self._map.node(k).states)) for k, own in by_node.items()},
            logs + measured.log_scales,
            {nodes[at].key: parts[cells.tables == at] for at in np.unique(cells.tables)},
        )

    def _in_gate(self, variable: int, counts: list[Floats]) -> Floats:
        """A number's count is the number times the slope of the log likelihood in it."""
        graph, (gate, _, helpers) = self._graph, self._graph.gates[variable]
        stages = [
            (counts[at] / np.where(graph.tables[at] > 0, graph.tables[at], 1))[None]
            for at in (*helpers, variable)
        ]
        slopes = slopes_in_gate(graph, variable, stages).ravel()
        return np.asarray(gate.rows.ravel() * slopes)
