"""The part of an engine that finds an influence diagram's policies."""

from __future__ import annotations

import numpy as np

from jtdesk.inference.decisions.decider import Decided, Decider
from jtdesk.inference.errors import Impossible, NoRoom
from jtdesk.inference.solution import Solution
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.lower import lower_with_placeholders
from jtdesk.model.decisions.measured_utilities import measured_utilities, with_measured_utilities
from jtdesk.model.decisions.missed_observations import missed_observations, without_observing
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import NamedFindings
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress


class DiagramSolver:
    """Threads may share it."""

    def __init__(
        self, network: Network, lowered: Lowered, budget: float, earlier: DiagramSolver | None
    ) -> None:
        self._network, (self._graph, self._map), self._budget = network, lowered, budget
        assert self._map.decisions is not None
        self.decisions = self._map.decisions
        kept = earlier.decider if earlier else None
        self.decider: Decider = Decider(self.decisions.diagram, budget, kept)
        self._given: tuple[object, DiagramSolver] | None = None

    def beliefs(self, findings: NamedFindings) -> Beliefs | None:
        """In one kernel call, if the findings just name states.

        None leaves them to the general way, which also puts a refusal into words.
        """
        weights, decisions = self._map.encode_states(findings), self.decisions
        if weights is None or (settled := decisions.settled_by_states(findings)) is None:
            return None
        if self._missed(settled):
            return None
        try:
            solved = self.decider.loaded(self._graph, UNWATCHED).solve(weights)
        except (Impossible, NoRoom):
            return None
        decided = Decided(decisions.diagram, solved, solved.joint)
        solution = Solution(solved.marginals, solved.log_total if findings else 0.0)
        strategy = decisions.strategy(decided, settled, settled, True)
        return self._map.decode(solution, strategy=strategy)

    def _missed(self, settled: set[NodeKey]) -> set[NodeKey]:
        """None of them unless an open decision would use one, which spares lowering again."""
        network, decisions = self._network, self.decisions
        if not (missed := set(missed_observations(network, decisions.order, settled))):
            return missed
        families = zip(decisions.order, decisions.diagram.families, strict=True)
        used = {network.nodes[v].key for key, each in families if key not in settled for v in each}
        matters = any(key in used or len(network.node(key).states) == 1 for key in missed)
        return missed if matters else set()

    def given(self, evidence: Evidence, progress: Progress) -> DiagramSolver:
        """One for the same graph, whose utilities use the values that were measured, and whose
        policies do without the observations that were missed.
        """
        changed = measured_utilities(self._network, evidence)
        missed = self._network.template and self._missed(self.decisions.settled(evidence))
        if not (changed or missed):
            return self
        if (kept := self._given) is None or kept[0] != (changed, missed):
            network = with_measured_utilities(self._network, evidence)
            network = without_observing(network, missed) if missed else network
            lowered = lower_with_placeholders(network, progress)
            graph, mine = lowered.graph, self._graph
            helpers = (at for node in network.utilities for at in self._map.factors(node.key))
            if not graph.has_shapes_of(mine) or not all(
                np.array_equal(graph.tables[at], mine.tables[at]) for at in helpers
            ):
                raise FindingError(
                    f"“{changed[0].label}” is part of a large product of utilities, so it cannot "
                    "use a measured value. Enter the state that holds the value."
                )
            solver = DiagramSolver(network, lowered, self._budget, kept[1] if kept else self)
            kept = self._given = (changed, missed), solver
        return kept[1]
