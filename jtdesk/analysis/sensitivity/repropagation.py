"""Beliefs at other values of a number, found by propagating again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.parameters import Parameter, Parameters, with_cell, with_value
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.findings import Evidence, Hold, Likelihood
from jtdesk.model.links import members
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

_STEP = 1e-5
"""Of a difference quotient, as a share of the number."""
_SAMPLED_STEP = 0.02
"""Wide enough for some samples to cross a threshold."""
_ROUNDING = 1e-14
_JUMP = 100
"""A quotient that is this many times the one on the other side has crossed a jump."""


class Trial:
    """Tries values on an engine of its own, with holds as the likelihoods that they are now."""

    def __init__(
        self,
        engine: Engine,
        network: Network,
        evidence: Evidence,
        shown: Sequence[Cause],
        progress: Progress,
    ) -> None:
        self._engine, self._network = engine.fork(), network
        self._tried: dict[tuple[Parameter, float], tuple[float, Floats]] = {}
        self._evidence, self._progress = dict(evidence), progress
        self._nodes = list(dict.fromkeys(each.node for each in shown))
        with self._engine.probe(evidence, progress) as probe:
            for key in (key for key, finding in evidence.items() if isinstance(finding, Hold)):
                weights = probe.weights[probe.span(key)].tolist()
                pairs = zip(network.node(key).state_keys, weights, strict=True)
                self._evidence[key] = Likelihood(dict(pairs))
            self._states = [probe.span(c.node).start + c.position(network) for c in shown]
            self._has_own_tables = probe.solver.graph is probe.plain_graph and not (
                probe.continuous or probe.diagram
            )
            self.step = _STEP if probe.is_exact else _SAMPLED_STEP
            self.now: Floats = probe.solve(self._nodes).marginals[self._states]

    def at(self, parameter: Parameter, value: float) -> tuple[float, Floats]:
        """The log of P(findings), and the beliefs."""
        if (parameter, value) not in self._tried:
            self._progress.check()
            try:
                self._tried[parameter, value] = self._solved(parameter, value)
            except (ModelError, FindingError):
                self._tried[parameter, value] = -np.inf, np.full(len(self._states), np.nan)
        return self._tried[parameter, value]

    def _solved(self, parameter: Parameter, value: float) -> tuple[float, Floats]:
        network, progress = self._network, self._progress
        if (
            self._has_own_tables
            and parameter.cell
            and not parameter.name
            and 0 <= value <= 1
            and parameter.is_probability
        ):
            # Lowering every step again would take several times as long.
            cells = with_cell(network.table(parameter.node), parameter.cell, value).probabilities
            swapped = {node.key: cells.ravel() for node in members(network, parameter.node)}
        else:
            network, swapped = with_value(network, parameter, value), {}
            if not parameter.name and (problem := network.node(parameter.node).definition.problem):
                raise ModelError(problem)
        self._engine.reload(network, progress)
        with self._engine.probe(self._evidence, progress) as probe:
            graph = probe.solver.graph
            tables = list(graph.tables)
            for key, cells in swapped.items():
                tables[probe.map.variable(key)] = cells
            probe.solver.reload(replace(graph, tables=tables))
            try:
                solution = probe.without((), self._nodes)
            finally:
                probe.solver.reload(graph)
        if solution is None:
            raise FindingError("The findings are ruled out.")
        return solution.log_evidence or 0.0, solution.marginals[self._states]


@dataclass(frozen=True)
class TriedDependence:
    """How a belief depends on a number that acts on many tables at once: a named or shared one."""

    trial: Callable[[], Trial]
    parameters: Parameters
    at: int
    target: int
    """Among the trial's beliefs."""

    @cached_property
    def parameter(self) -> Parameter:
        return self.parameters[self.at]

    def weights(self, value: float) -> Floats:
        """With and without the target's state. NaN for a value that the model cannot take."""
        belief = self.trial().at(self.parameter, value)[1][self.target]
        return np.array([belief, 1 - belief])

    def derivative(self) -> float:
        """At an end, or where a formula jumps, that on the smooth side."""
        value, now = self.parameter.value, float(self.trial().now[self.target])
        size = min(value, 1 - value) if self.parameter.is_probability else abs(value)
        step = self.trial().step * (size or 1e-2)
        rises = [way * (self.weights(value + way * step)[0] - now) for way in (1, -1)]
        rises = sorted((float(each) for each in rises if not np.isnan(each)), key=abs)
        if not rises or abs(rises[-1]) <= _ROUNDING * now:
            return 0.0
        has_jump = abs(rises[-1]) > _JUMP * max(abs(rises[0]), _ROUNDING * now)
        return (rises[0] if has_jump else sum(rises) / len(rises)) / step
