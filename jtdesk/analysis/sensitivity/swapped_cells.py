"""Solving a diagram again with one cell changed. Lowering it anew would take most of the time."""

from dataclasses import replace

import numpy as np

from jtdesk.analysis.sensitivity.parameters import Parameter, with_cell
from jtdesk.engine.probe import Probe
from jtdesk.inference.decisions.decider import Decider
from jtdesk.inference.errors import Impossible
from jtdesk.model.decisions.utility import LARGEST, UtilityTable
from jtdesk.model.findings import Force, Hold
from jtdesk.model.links import members
from jtdesk.model.strategy import Strategy


class SwappedCells:
    def __init__(self, probe: Probe) -> None:
        """The probe must not follow the policies."""
        assert probe.diagram is not None
        self._probe, self._graph, self._diagram = probe, probe.solver.graph, probe.diagram
        self._settled = probe.diagram.decisions.settled(probe.evidence)
        has_holds = any(isinstance(finding, Hold) for finding in probe.evidence.values())
        self._is_plain = probe.continuous is None and not has_holds

    def can_take(self, number: Parameter, value: float) -> bool:
        if not self._is_plain or number.name:
            return False
        network = self._probe.network
        if isinstance(network.node(number.node).definition, UtilityTable):
            is_combined = any(network.children[n.key] for n in members(network, number.node))
            return not is_combined and abs(value) <= LARGEST
        return number.cell is not None

    def strategy(self, number: Parameter, value: float) -> Strategy | None:
        """For the next decision's options. None if the findings are ruled out."""
        probe, graph, nodes = self._probe, self._graph, members(self._probe.network, number.node)
        decisions, decider = self._diagram.decisions, self._diagram.decider
        if isinstance(nodes[0].definition, UtilityTable):
            decisions = decisions.with_utility(nodes, number.position, value)
            decider = Decider(decisions.diagram, probe.solver.compiler.budget, decider)
        else:
            assert number.cell is not None
            table = with_cell(probe.network.table(number.node), number.cell, value)
            tables, cells = list(graph.tables), np.ravel(table.probabilities)
            for node in (n for n in nodes if not isinstance(probe.evidence.get(n.key), Force)):
                tables[probe.map.variable(node.key)] = cells
            graph = replace(graph, tables=tables)
        probe.solver.reload(graph)
        try:
            decided = decider.decide(probe.solver, probe.weights, probe.progress)
        except Impossible:
            return None
        return decisions.strategy(decided, self._settled, (), True)
