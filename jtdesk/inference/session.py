"""Entering findings of every kind into a solver."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from jtdesk.inference import refusals
from jtdesk.inference.beliefs import Layout
from jtdesk.inference.compiler import NoRoom
from jtdesk.inference.estimates.estimator import Estimator
from jtdesk.inference.holds import fit_holds
from jtdesk.inference.probe import Probe
from jtdesk.inference.solver import Impossible, Solver
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence, Force, Hold, state_weights
from jtdesk.model.named_findings import NamedFindings
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress


class Session:
    """A network and the solver that has just been given its tables."""

    def __init__(self, network: Network, solver: Solver) -> None:
        self.network, self.solver, self.graph = network, solver, solver.graph
        starts = self.graph.state_starts
        pairs = list(zip(network.nodes, map(slice, starts, starts[1:]), strict=False))
        self.layout = Layout(
            {node.name: (node.state_names, span) for node, span in pairs},
            {node.key: span for node, span in pairs},
        )
        self._no_findings = self.graph.no_findings()
        self._forced: dict[int, int] = {}
        self._has_log_total = self.graph.is_directed
        self._log_total: float | None = 0.0

    def fork(self) -> Session:
        twin = copy(self)
        twin.solver = self.solver.fork()
        return twin

    def plain_weights(self, findings: NamedFindings) -> Floats | None:
        """A short cut for the commonest findings: some states, observed in a Bayesian network."""
        if type(findings) is not dict or not findings or self._forced or not self.graph.is_directed:
            return None
        weights, by_name = self._no_findings.copy(), self.layout.by_name
        try:
            for name, state in findings.items():
                if type(state) is not str:
                    return None
                states, span = by_name[name]
                weights[span] = 0.0
                weights[span.start + states.index(state)] = 1.0
        except (KeyError, ValueError):
            return None
        return weights

    @contextmanager
    def entered(self, evidence: Evidence, progress: Progress) -> Iterator[Probe]:
        """Also puts into words any refusal that arises within."""
        try:
            yield Probe(self.network, self.solver, self._weights(evidence, progress), progress)
        except Impossible:
            raise refusals.contradiction(
                self.network, evidence, lambda some: self._is_possible(some, progress)
            ) from None
        except NoRoom as error:
            raise refusals.too_wide(self.network, error, self.solver.compiler.budget) from None

    def log_total(self, progress: Progress) -> float | None:
        """The log of the total weight without findings: not 0 in a Markov random field."""
        if not self._has_log_total:
            try:
                self._log_total = self.solver.solve(self._no_findings, (), progress).log_evidence
            except NoRoom:
                self._log_total = None
            self._has_log_total = True
        return self._log_total

    def _is_possible(self, evidence: Evidence, progress: Progress) -> bool:
        try:
            self.solver.check(self._weights(evidence, progress), progress)
        except Impossible:
            return False
        except NoRoom:
            pass  # Unknown, so the findings that are named may be more than needed.
        return True

    def _weights(self, evidence: Evidence, progress: Progress) -> Floats:
        """A weight for each state. Forces change the solver's tables, and holds are fitted."""
        network, weights = self.network, self._no_findings.copy()
        forced, holds = {}, {}
        for key, finding in evidence.items():
            node, span = network.node(key), self.layout.by_key[key]
            weights[span] = state_weights(finding, node)
            if isinstance(finding, Force):
                forced[network.index[key]] = node.state_positions[finding.state]
            elif isinstance(finding, Hold):
                holds[network.index[key]] = weights[span].copy()
        if forced and network.is_undirected:
            raise FindingError(
                "A Markov random field has no arcs to cut, so nothing can be forced."
            )
        if holds and isinstance(self.solver, Estimator):
            raise FindingError("Probabilities can be held only with an exact method.")
        if forced != self._forced:
            self.solver.reload(self.graph.forced(forced))
            self._forced = forced
        return fit_holds(self.solver, weights, holds, progress) if holds else weights
