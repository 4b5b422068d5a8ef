"""A compiled network: findings in, beliefs out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from threading import Lock

from jtdesk.engine import refusals
from jtdesk.engine.diagram_solver import DiagramSolver
from jtdesk.engine.most_probable import explain
from jtdesk.engine.named_questions import NamedQuestions
from jtdesk.engine.options import (
    EXACT_METHODS,
    METHODS,
    TRIANGULATIONS,
    check_choice,
    memory_budget,
)
from jtdesk.engine.probe import Probe
from jtdesk.engine.solver_cache import SolverCache
from jtdesk.engine.step_budget import lower_checked
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import Impossible, NoRoom, NoSampleFits
from jtdesk.inference.holds import fit_holds
from jtdesk.inference.joint import joint_posterior
from jtdesk.inference.methods.catalogue import make_solver
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.queries.gate_joint import joint_by_sweep
from jtdesk.inference.solver import Solver
from jtdesk.inference.trees.junction_tree import JunctionTree
from jtdesk.lowering.beliefs import Beliefs, Explanation
from jtdesk.lowering.continuous.hybrid import Entered, Hybrid
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.measured_tables import log_scale
from jtdesk.model.arrays import Floats
from jtdesk.model.change import Change, compare, is_same_model
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.errors import FindingError, ImpossibleFindingsError, LimitError, ModelError
from jtdesk.model.findings import Evidence, repairs_in
from jtdesk.model.named_findings import NamedFindings, read_findings
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.repairs import after_repairs
from jtdesk.model.strategy import Strategy
from jtdesk.model.unrolling import has_same_steps

_JOINT_SWEEPS = 1e10


def compile_network(
    network: Network,
    method: str = "hugin",
    triangulation: str = "best",
    memory_mb: float | None = None,
    seed: int = 0,
    progress: Progress = UNWATCHED,
) -> Engine:
    check_choice("method", method, METHODS)
    check_choice("triangulation", triangulation, TRIANGULATIONS)
    compiler = Compiler(triangulation, memory_budget(memory_mb))
    refusals.check_method(method, network)
    lowered = lower_checked(network, method in EXACT_METHODS, compiler.budget, progress)
    solver = make_solver(method, lowered.graph, compiler, seed, progress)
    return Engine(method, network, lowered, solver, seed)


class Engine(NamedQuestions):
    """Takes the whole evidence with each question, and works out what changed.

    Threads that share an engine take turns; `fork` gives each its own.
    """

    def __init__(
        self, method: str, network: Network, lowered: Lowered, solver: Solver, seed: int = 0
    ) -> None:
        self.method, self._lock, self._seed = method, Lock(), seed
        self._compiler = solver.compiler
        self._diagram: DiagramSolver | None = None
        self._use(network, lowered, solver)

    def _use(self, network: Network, lowered: Lowered, solver: Solver) -> None:
        self.network, (self._graph, self._map), self._solver = network, lowered, solver
        self._entered = self._map.encode({})
        """The evidence whose tables the solver has."""
        self._hybrid: Hybrid | None = None
        if any(node.is_continuous for node in network.nodes):
            is_exact = self.method in EXACT_METHODS
            self._hybrid = Hybrid(network, lowered, self._compiler, self._seed, is_exact)
        self._continuous: Entered | None = None
        self._solvers = SolverCache(self.method, solver)
        self.is_tuned = solver.compiler.triangulation == "best"
        """Whether its tree comes from a search for the best."""
        self._is_plain = self._hybrid is None and self._graph.is_directed
        self._small_diagram: DiagramSolver | None = None
        if self._map.decisions is None:
            self._diagram = None
        else:
            self._diagram = DiagramSolver(network, lowered, self._compiler.budget, self._diagram)
            if self._is_plain and not self._diagram.decider.prefers_summary(solver):
                self._small_diagram = self._diagram
            self._is_plain = False
        self._repaired: tuple[object, Engine] | None = None
        """The engine for the latest repairs."""
        self._has_log_total = self._graph.is_directed and not (
            self._hybrid and self._hybrid.has_bounds
        )
        self._log_total: float | None = 0.0

    @property
    def tree(self) -> JunctionTree | None:
        """None if the method uses no tree, or if one tree for the whole network is too wide."""
        if isinstance(self._solver, WholeTree) and self._map.nodes:
            return self._solver.compiled.tree
        return None

    @property
    def work_space_mb(self) -> float:
        """What each fork keeps for as long as it lives."""
        solver = self._solver
        return solver.compiled.bytes_needed / 1e6 if isinstance(solver, WholeTree) else 0

    @property
    def memory_mb(self) -> float:
        return self._compiler.budget / 1e6

    def _infer(self, findings: NamedFindings, nodes: Iterable[str] | None) -> Beliefs:
        if (small := self._small_diagram) and nodes is None and type(findings) is dict:
            if (beliefs := small.beliefs(findings)) is not None:
                return beliefs
        elif nodes is None and type(findings) is dict and findings:
            # Most calls take this way, which spares a small network most of its time.
            with self._lock:
                if self._is_plain and (weights := self._map.encode_states(findings)) is not None:
                    try:
                        every_node = range(len(self._map.nodes))
                        return self._map.decode(self._solver.solve(weights, every_node, UNWATCHED))
                    except (Impossible, NoRoom, NoSampleFits):
                        pass  # The general way puts it into words.
        keys = None if nodes is None else self._keys(nodes)
        return self.beliefs(read_findings(self.network, findings), nodes=keys)

    def _is_exact(self, nodes: Sequence[NodeKey], evidence: Evidence) -> bool:
        return self._hybrid is None or not self.exact().beliefs(evidence, nodes=nodes).estimated

    def exact(self, progress: Progress = UNWATCHED) -> Engine:
        """This engine, or if its method only estimates, one whose method does not."""
        if self.method in EXACT_METHODS:
            return self
        return compile_network(self.network, "hugin", "quick", self.memory_mb, 0, progress)

    def after_repairs(
        self, evidence: Evidence, progress: Progress = UNWATCHED
    ) -> tuple[Engine, Evidence]:
        """An engine and findings without repairs that stand for these. See `model/repairs.py`."""
        if not (repairs := repairs_in(evidence)):
            return self, evidence
        network, flat = after_repairs(self.network, evidence)
        shape = (
            [(node.key, node.name, node.parents) for node in network.nodes],
            [(key, evidence[key]) for key in repairs],
        )
        if (kept := self._repaired) is None or kept[0] != shape:
            seed = self._solver.seed
            engine = compile_network(network, self.method, "quick", self.memory_mb, seed, progress)
            kept = self._repaired = shape, engine
        return kept[1], flat

    @contextmanager
    def probe(
        self,
        evidence: Evidence,
        progress: Progress = UNWATCHED,
        asked: Iterable[NodeKey] = (),
        follows_policies: bool = True,
    ) -> Iterator[Probe]:
        """Hold the engine with these findings entered. Ask it nothing else meanwhile.

        It refuses repairs, which change the network: ask the engine `after_repairs`. Name any
        continuous nodes whose intervals will be `asked` about. Unless it `follows_policies`, its
        solver takes the open decisions at random.
        """
        with self._lock:
            try:
                if diagram := self._diagram and self._diagram.given(evidence, progress):
                    evidence = diagram.decisions.checked(evidence)
                weights, decided = self._enter(evidence, progress, asked), None
                if diagram is not None:
                    decided = diagram.decider.decide(self._solver, weights, progress)
                    if follows_policies:
                        graph = decided.followed(self._solver.graph)
                        self._solver = self._solvers.loaded(graph, progress)
                        weights = decided.weighed(graph, weights)
                yield Probe(
                    self.network,
                    self._map,
                    self._solver,
                    weights,
                    progress,
                    evidence,
                    self._graph,
                    self._entered,
                    self._continuous,
                    self._solvers,
                    diagram,
                    decided,
                )
            except Impossible:
                raise refusals.contradiction(
                    self._map, evidence, lambda some: self._is_possible(some, progress)
                ) from None
            except NoRoom as error:
                raise refusals.too_wide(self._map, error, self._compiler.budget) from None
            except NoSampleFits:
                raise refusals.no_sample_fits(self._hybrid is not None) from None

    def beliefs(
        self,
        evidence: Evidence,
        progress: Progress = UNWATCHED,
        nodes: Sequence[NodeKey] | None = None,
    ) -> Beliefs:
        if repairs_in(evidence):
            engine, flat = self.after_repairs(evidence, progress)
            try:
                return engine.beliefs(
                    flat, progress, list(self.network.index) if nodes is None else nodes
                )
            except ImpossibleFindingsError as error:
                raise refusals.after_repairs(error, self.network, evidence) from None
        with self.probe(evidence, progress) as probe:
            total = self._log_weight_without_findings(probe) if evidence else 0.0
            return probe.beliefs(nodes, total)

    def decide(self, evidence: Evidence, progress: Progress = UNWATCHED) -> Strategy:
        """The best policies of an influence diagram."""
        engine, evidence = self.after_repairs(evidence, progress)
        with engine.probe(evidence, progress, follows_policies=False) as probe:
            if (strategy := probe.strategy()) is None:
                raise ModelError("The model has no decision or utility.")
            return strategy

    def joint_table(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Floats:
        """Flat, with the last node fastest."""
        engine, evidence = self.after_repairs(evidence, progress)
        with engine.probe(evidence, progress, nodes) as probe:
            solver, variables = probe.solver, probe.map.variables(nodes)
            swept = joint_by_sweep(solver, probe.weights, variables, _JOINT_SWEEPS, progress)
            if swept is not None:
                return swept
            return joint_posterior(
                solver.graph, probe.weights, variables, solver.compiler, progress
            )

    def explanation(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Explanation:
        if repairs_in(evidence):
            engine, flat = self.after_repairs(evidence, progress)
            return engine.explanation(nodes, flat, progress)
        if self.method not in EXACT_METHODS:
            return self.exact(progress).explanation(nodes, evidence, progress)
        with self.probe(evidence, progress) as probe:
            refuse_continuous(map(self.network.node, nodes), "The most probable combination")
            total = self._log_weight_without_findings(probe)
            if total is not None:
                total -= log_scale(self._entered.replaced)
            return explain(probe, nodes, total)

    def _enter(
        self, evidence: Evidence, progress: Progress, asked: Iterable[NodeKey] = ()
    ) -> Floats:
        """A weight for each state. Forces and measurements change tables; holds are fitted."""
        if self._hybrid is None:
            encoded = self._map.encode(evidence, progress)
        else:
            entered = self._hybrid.enter(evidence, progress, asked)
            if self.method not in EXACT_METHODS and entered.joined:
                raise ModelError(
                    f"The method “{self.method}” cannot serve the continuous node "
                    f"“{entered.joined[0].label}” while it has no value. Choose “hugin”."
                )
            self._solver = self._solvers.loaded(entered.graph, progress)
            self._continuous, self._entered = entered, entered.encoded
            encoded = entered.encoded
        weights, forced, holds, replaced = encoded
        if holds and self.method not in EXACT_METHODS:
            raise FindingError("Probabilities can be held only with an exact method.")
        if self._diagram is not None and self._hybrid is None:
            graph = encoded.applied(self._graph) if forced or replaced else self._graph
            self._solver, self._entered = self._solvers.loaded(graph, progress), encoded
        elif not encoded.has_tables_of(self._entered):
            self._solver.reload(encoded.applied(self._graph))
            self._entered = encoded
            self._is_plain = not (forced or replaced)
        return fit_holds(self._solver, weights, holds, progress) if holds else weights

    def _is_possible(self, evidence: Evidence, progress: Progress) -> bool:
        try:
            weights = self._enter(evidence, progress)  # It may change the solver.
            self._solver.check(weights, progress)
        except Impossible:
            return False
        except (NoRoom, NoSampleFits, LimitError):
            pass  # Unknown, so the findings that are named may be more than needed.
        return True

    def _log_weight_without_findings(self, probe: Probe) -> float | None:
        """It is not 0 in a Markov random field or under bounds, and None if too wide to tell."""
        if not self._has_log_total:
            try:
                solution = probe.without(probe.evidence)
                self._log_total = solution and solution.log_evidence
            except (NoRoom, LimitError):
                self._log_total = None
            self._has_log_total = True
        return self._log_total

    # Keeping up with edits.

    def reload(self, network: Network, progress: Progress = UNWATCHED) -> None:
        """Take up an edited network. The tree is kept if the lowered shapes are still the same."""
        with self._lock:
            if is_same_model(self.network, network):
                self.network = network
                return
            if has_same_steps(self.network, network):
                self.network, self._repaired = network, None
                return
            refusals.check_method(self.method, network)
            is_checked = self.method in EXACT_METHODS and network.template is not None
            is_checked = is_checked and Change.STRUCTURE in compare(self.network, network)
            lowered = lower_checked(network, is_checked, self._compiler.budget, progress)
            solver = self._solver
            is_same = lowered.graph.has_shapes_of(self._graph)
            if is_same and self._hybrid is None:
                solver = self._solvers.loaded(lowered.graph, progress)
            elif not (is_same and any(node.is_continuous for node in network.nodes)):
                solver = make_solver(
                    self.method, lowered.graph, self._compiler, solver.seed, progress
                )
            earlier = self._solvers
            self._use(network, lowered, solver)
            if is_same and self._hybrid is None:
                self._solvers = earlier

    def tuned(self, progress: Progress = UNWATCHED) -> Engine:
        """A twin with the best tree, until its shapes change. This one can answer meanwhile."""
        twin, best = self.fork(), Compiler("best", self._compiler.budget)
        solver = make_solver(self.method, twin._graph, best, twin._solver.seed, progress)
        twin._use(twin.network, Lowered(twin._graph, twin._map), solver)
        return twin

    def fork(self) -> Engine:
        """An engine that shares this one's tree, for another thread."""
        with self._lock:
            twin = copy(self)
            twin._lock, twin._solver, twin._repaired = Lock(), self._solver.fork(), None
            twin._solvers = self._solvers.fork(twin._solver)
            return twin
