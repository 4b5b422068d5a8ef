"""An engine with findings entered, for asking many "what if" questions in a row."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from jtdesk.engine.diagram_solver import DiagramSolver
from jtdesk.engine.solver_cache import SolverCache
from jtdesk.inference.decisions.decider import Decided
from jtdesk.inference.errors import Impossible
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.solution import Solution
from jtdesk.inference.solver import Solver
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.lowering.continuous.hybrid import Entered
from jtdesk.lowering.measured_tables import log_scale
from jtdesk.lowering.variable_map import Encoded, VariableMap
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.findings import Evidence, Force
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.strategy import Strategy


@dataclass(frozen=True)
class Probe:
    """Valid inside `Engine.probe` only.

    Forces and measurements are in the tables, and holds are likelihoods.
    """

    network: Network
    map: VariableMap
    solver: Solver
    weights: Floats
    progress: Progress
    evidence: Evidence
    plain_graph: FactorGraph
    """With the model's own tables."""
    encoded: Encoded
    """Says which tables the solver has in their place."""
    continuous: Entered | None = None
    """What stands for the continuous nodes, if the model has any."""
    solvers: SolverCache | None = None
    diagram: DiagramSolver | None = None
    decided: Decided | None = None
    """The best policies of an influence diagram, which every question here keeps."""

    @property
    def is_exact(self) -> bool:
        """False where continuous nodes are sampled. The method may be an estimate besides."""
        return self.continuous is None or self.continuous.is_exact

    def beliefs(self, nodes: Sequence[NodeKey] | None, log_total: float | None) -> Beliefs:
        """Of these nodes, or of all. `log_total` is that of the weight without findings."""
        if self.continuous is None:
            solution, densities = self.solve(nodes), None
        else:
            keys = list(self.network.index if nodes is None else nodes)
            arguments = self.solver, self.weights, keys, self.progress
            solution, densities = self.continuous.solve(*arguments)
        weight = solution.log_evidence if self.evidence else 0.0
        log_evidence = None if log_total is None or weight is None else weight - log_total
        replaced = self.encoded.replaced
        if replaced and self.evidence and log_evidence is not None:
            log_evidence += log_scale(replaced)
        is_density = bool(replaced) and any(each.is_density for each in replaced.values())
        solution = solution._replace(log_evidence=log_evidence)
        return self.map.decode(solution, nodes, is_density, densities, self.strategy())

    def strategy(self) -> Strategy | None:
        """None unless the model is an influence diagram."""
        if self.decided is None or self.diagram is None:
            return None
        decisions = self.diagram.decisions
        found = [key for key, finding in self.evidence.items() if not isinstance(finding, Force)]
        return decisions.strategy(
            self.decided, decisions.settled(self.evidence), found, self.is_exact
        )

    def variables(self, nodes: Iterable[NodeKey]) -> list[int]:
        keys = list(nodes)
        if self.continuous is not None:
            unsolved = self.continuous.unsolved
            refuse_continuous((unsolved[key] for key in keys if key in unsolved), "This question")
        return self.map.variables(keys)

    def span(self, key: NodeKey) -> slice:
        """Where the node's states lie in `weights` and in a solution."""
        return self.map.span(key)

    def solve(self, nodes: Iterable[NodeKey] | None = ()) -> Solution:
        """The marginals of these nodes alone, or with None of all. They last till the next call.

        Its `log_evidence` is the log of the total weight.
        """
        self.progress.check()
        wanted = range(len(self.map.nodes)) if nodes is None else self.variables(nodes)
        return self.solver.solve(self.weights, wanted, self.progress)

    def suppose(
        self, likelihoods: Mapping[NodeKey, ArrayLike], nodes: Iterable[NodeKey] = ()
    ) -> Solution | None:
        """Like `solve`, with these in place of those nodes' weights. None if impossible.

        Measurements stay in the tables, so this can narrow a finding; `without` takes one away.
        """
        self.progress.check()
        weights = self.weights.copy()
        for key, likelihood in likelihoods.items():
            weights[self.map.span(key)] = likelihood
        try:
            return self.solver.solve(weights, self.variables(nodes), self.progress)
        except Impossible:
            return None

    def without(self, keys: Collection[NodeKey], nodes: Iterable[NodeKey] = ()) -> Solution | None:
        """Like `solve`, without these findings, of which none is a force. None if impossible.

        The `log_evidence` of all its answers is on one scale.
        """
        entered, graph = self.encoded, self.solver.graph
        rest: Evidence = {}
        if entered.replaced or self.continuous is not None:
            rest = {key: each for key, each in self.evidence.items() if key not in keys}
        if self.continuous is not None:
            return self._with_only(rest, list(nodes))
        encoded = self.map.encode(rest, self.progress) if entered.replaced else entered
        swaps = not encoded.has_tables_of(entered)
        kept = {*encoded.holds, *(self.decided.isolated if self.decided else ())}
        # A formula can weigh a value in another way once its parent's value is gone.
        weights = {
            key: encoded.weights[self.span(key)]
            for key in rest
            if swaps and self.map.variable(key) not in kept
        }
        try:
            if swaps:
                self.solver.reload(self._followed(encoded.applied(self.plain_graph)))
            found = self.suppose({**weights, **dict.fromkeys(keys, 1.0)}, nodes)
            if found is None:
                return None
            log_weight = (found.log_evidence or 0.0) + log_scale(encoded.replaced)
            return found._replace(marginals=found.marginals.copy(), log_evidence=log_weight)
        finally:
            if swaps:
                self.solver.reload(graph)

    def _followed(self, graph: FactorGraph) -> FactorGraph:
        return graph if self.decided is None else self.decided.followed(graph)

    def _with_only(self, evidence: Evidence, nodes: list[NodeKey]) -> Solution | None:
        assert self.continuous is not None
        assert self.solvers is not None
        graph = self.solver.graph
        try:
            entered = self.continuous.hybrid.enter(evidence, self.progress, nodes)
            weights, _, holds, replaced = entered.encoded
            for span in map(graph.span, [*holds, *(self.decided.isolated if self.decided else ())]):
                weights[span] = self.weights[span]
            solver = self.solvers.loaded(self._followed(entered.graph), self.progress)
            found = solver.solve(weights, self.map.variables(nodes), self.progress)
            log_weight = (found.log_evidence or 0.0) + log_scale(replaced)
            return found._replace(marginals=found.marginals.copy(), log_evidence=log_weight)
        except Impossible:
            return None
        finally:
            self.solver.reload(graph)
