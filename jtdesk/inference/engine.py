"""A compiled network: findings in, beliefs out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from threading import Lock

import numpy as np

from jtdesk.inference import refusals
from jtdesk.inference.beliefs import Beliefs, Explanation, Layout, Solution
from jtdesk.inference.compiler import Compiler, NoRoom
from jtdesk.inference.factor_graph import FactorGraph, factor_graph
from jtdesk.inference.holds import fit_holds
from jtdesk.inference.joint import joint_posterior
from jtdesk.inference.methods.catalogue import make_solver
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.most_probable import maximise, search_best
from jtdesk.inference.options import (
    EXACT_METHODS,
    METHODS,
    TRIANGULATIONS,
    check_choice,
    memory_budget,
)
from jtdesk.inference.solver import Impossible
from jtdesk.inference.trees.junction_tree import JunctionTree
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import FindingError, LimitError
from jtdesk.model.findings import Evidence, Force, Hold, Likelihood, state_weights
from jtdesk.model.named_findings import NamedFindings, node_named, read_findings
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

_JOINT_CELLS = 1_000_000
_SEARCH_STEPS = 20_000
_SMALL_TABLES = 2e6
"""Bytes; where summing out needs more, a search is tried first."""

# What stands in for a network without nodes, as kernels need a variable.
_NOTHING = FactorGraph([1], [(0,)], [np.ones(1)], [0], is_directed=True)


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
    return Engine(
        network, method, Compiler(triangulation, memory_budget(memory_mb)), seed, progress
    )


class Engine:
    """Takes the whole evidence with each question, and works out what changed.

    Threads that share an engine take turns; `fork` gives each its own.
    """

    def __init__(
        self, network: Network, method: str, compiler: Compiler, seed: int, progress: Progress
    ) -> None:
        self.method = method
        self._lock = Lock()
        self._take(network)
        self._solver = make_solver(method, self._graph, compiler, seed, progress)

    def _take(self, network: Network) -> None:
        self.network = network
        self._graph = graph = factor_graph(network) if network.nodes else _NOTHING
        spans = list(map(slice, graph.state_starts, graph.state_starts[1:]))
        pairs = list(zip(network.nodes, spans, strict=False))
        self._layout = Layout(
            {node.name: (node.state_names, span) for node, span in pairs},
            {node.key: span for node, span in pairs},
        )
        self._no_findings = graph.no_findings()
        self._every_node = range(len(network.nodes))
        self._forced: dict[int, int] = {}
        self._log_total: float | None = 0.0 if graph.is_directed else math.nan

    @property
    def tree(self) -> JunctionTree | None:
        """None if the method uses no tree, or if one tree for the whole network is too wide."""
        solver = self._solver
        return (
            solver.compiled.tree if isinstance(solver, WholeTree) and self.network.nodes else None
        )

    # Questions by name, for programs.

    def infer(
        self, findings: NamedFindings | None = None, nodes: Iterable[str] | None = None
    ) -> Beliefs:
        """The beliefs of all nodes, or only of `nodes`, which may take less memory."""
        findings = {} if findings is None else findings
        if nodes is None and (weights := self._plain_weights(findings)) is not None:
            try:
                with self._lock:
                    if not self._forced:
                        solution = self._solver.solve(weights, self._every_node, UNWATCHED)
                        return Beliefs(self._layout, solution)
            except (Impossible, NoRoom):
                pass  # The general way below puts it into words.
        keys = None if nodes is None else self._keys(nodes)
        return self.beliefs(read_findings(self.network, findings), nodes=keys)

    def _plain_weights(self, findings: NamedFindings) -> Floats | None:
        """A short cut for the commonest question: some states, observed in a Bayesian network."""
        if not findings or type(findings) is not dict or not self._graph.is_directed:
            return None
        weights, by_name = self._no_findings.copy(), self._layout.by_name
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

    def joint(
        self, nodes: Iterable[str], findings: NamedFindings | None = None
    ) -> dict[tuple[str, ...], float]:
        """The probability of each combination of the nodes' states. Always exact."""
        keys = self._keys(nodes)
        states = [self.network.node(key).state_names for key in keys]
        if math.prod(map(len, states)) > _JOINT_CELLS:
            raise LimitError(f"These nodes have more than {_JOINT_CELLS:,} combinations of states.")
        table = self.joint_table(keys, read_findings(self.network, findings or {}))
        return dict(zip(itertools.product(*states), table.tolist(), strict=True))

    def mpe(self, findings: NamedFindings | None = None) -> Explanation:
        """The most probable combination of all nodes' states. Always exact."""
        return self.map(self._layout.by_name, findings)

    def map(self, nodes: Iterable[str], findings: NamedFindings | None = None) -> Explanation:
        """The most probable combination of these nodes' states, whatever the others' are."""
        return self.explanation(self._keys(nodes), read_findings(self.network, findings or {}))

    def _keys(self, nodes: Iterable[str]) -> list[NodeKey]:
        names = [nodes] if isinstance(nodes, str) else list(nodes)
        if len(set(names)) < len(names):
            raise FindingError("A node is asked about twice.")
        return [node_named(self.network, name).key for name in names]

    # Questions by key, for the window and the analyses.

    def beliefs(
        self,
        evidence: Evidence,
        progress: Progress = UNWATCHED,
        nodes: Sequence[NodeKey] | None = None,
    ) -> Beliefs:
        layout: Layout = self._layout
        wanted: Sequence[int] = self._every_node
        if nodes is not None:
            wanted = self._variables(nodes)
            names = [self.network.nodes[variable].name for variable in wanted]
            layout = Layout(
                {name: layout.by_name[name] for name in names},
                {key: layout.by_key[key] for key in nodes},
            )
        with self._entered(evidence, progress) as weights:
            total = self._total(progress) if evidence else None
            solution = self._solver.solve(weights, wanted, progress)
            return Beliefs(layout, _relative(solution, total) if evidence else _certain(solution))

    def joint_table(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Floats:
        """Flat, with the last node fastest."""
        solver = self._solver
        with self._entered(evidence, progress) as weights:
            variables = self._variables(nodes)
            return joint_posterior(solver.graph, weights, variables, solver.compiler, progress)

    def row_probabilities(self, key: NodeKey, progress: Progress = UNWATCHED) -> Floats:
        """The probability of each row of a node's table, without findings."""
        return self.joint_table(self.network.node(key).parents, {}, progress)

    def explanation(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Explanation:
        if self.method not in EXACT_METHODS:
            exact = Engine(self.network, "hugin", self._solver.compiler.for_one_use(), 0, progress)
            return exact.explanation(nodes, evidence, progress)
        with self._entered(evidence, progress) as weights:
            log_findings = self._solver.solve(weights, (), progress).log_evidence or 0.0
            states, log_weight = (
                self._best(weights, self._variables(nodes), progress)
                if nodes
                else ([], log_findings)
            )
            total = self._total(progress)
        chosen = zip(map(self.network.node, nodes), states, strict=True)
        return Explanation(
            {node.name: node.state_names[state] for node, state in chosen},
            math.nan if total is None else log_weight - total,
            min(math.exp(log_weight - log_findings), 1.0),
        )

    def _best(
        self, weights: Floats, chosen: list[int], progress: Progress
    ) -> tuple[list[int], float]:
        solver = self._solver
        compiler = solver.compiler
        if len(chosen) < len(self.network.nodes):
            with suppress(NoRoom):
                small = Compiler("min-fill", min(_SMALL_TABLES, compiler.budget))
                return maximise(solver.graph, weights, chosen, small, progress)
            if best := search_best(solver, weights, chosen, _SEARCH_STEPS, progress):
                return best
        try:
            return maximise(solver.graph, weights, chosen, compiler, progress)
        except NoRoom as error:
            raise refusals.too_wide_to_maximise(self.network, error, compiler.budget) from None

    def likelihoods(self, evidence: Evidence, progress: Progress = UNWATCHED) -> Evidence:
        """The evidence with each hold replaced by the likelihood that meets it."""
        with self._entered(evidence, progress) as weights:
            fitted = dict(evidence)
            for key, finding in evidence.items():
                if isinstance(finding, Hold):
                    own = weights[self._layout.by_key[key]].tolist()
                    states = self.network.node(key).state_keys
                    fitted[key] = Likelihood(dict(zip(states, own, strict=True)))
            return fitted

    # Keeping up with edits.

    def reload(self, network: Network, progress: Progress = UNWATCHED) -> None:
        """Take up an edited network. The tree is kept if the tables still have the same shapes."""
        with self._lock:
            fresh, solver = copy(self), self._solver
            fresh._take(network)
            new, old = fresh._graph, self._graph
            if (new.sizes, new.scopes, new.is_directed) == (old.sizes, old.scopes, old.is_directed):
                solver.reload(new)
            else:
                fresh._solver = make_solver(
                    self.method, new, solver.compiler, solver.seed, progress
                )
            vars(self).update(vars(fresh))

    def tuned(self, progress: Progress = UNWATCHED) -> Engine:
        """An engine for the same network with the best tree. This one can answer meanwhile."""
        compiler = Compiler("best", self._solver.compiler.budget)
        return Engine(self.network, self.method, compiler, self._solver.seed, progress)

    def fork(self) -> Engine:
        """An engine that shares this one's tree, for another thread."""
        with self._lock:
            twin = copy(self)
            twin._lock, twin._solver = Lock(), self._solver.fork()
            return twin

    # Entering findings.

    def _variables(self, nodes: Iterable[NodeKey]) -> list[int]:
        return [self.network.index[key] for key in nodes]

    @contextmanager
    def _entered(self, evidence: Evidence, progress: Progress) -> Iterator[Floats]:
        """Hold the engine with the evidence as weights, and put refusals into words."""
        with self._lock:
            try:
                yield self._weights(evidence, progress)
            except Impossible:
                raise refusals.contradiction(
                    self.network, evidence, lambda some: self._is_possible(some, progress)
                ) from None
            except NoRoom as error:
                raise refusals.too_wide(self.network, error, self._solver.compiler.budget) from None

    def _is_possible(self, evidence: Evidence, progress: Progress) -> bool:
        try:
            self._solver.check(self._weights(evidence, progress), progress)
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
            node, span = network.node(key), self._layout.by_key[key]
            weights[span] = state_weights(finding, node)
            if isinstance(finding, Force):
                forced[network.index[key]] = node.state_positions[finding.state]
            elif isinstance(finding, Hold):
                holds[network.index[key]] = weights[span].copy()
        if forced and network.is_undirected:
            raise FindingError(
                "A Markov random field has no arcs to cut, so no node can be forced."
            )
        if holds and self.method not in EXACT_METHODS:
            raise FindingError("Probabilities can be held only with an exact method.")
        if forced != self._forced:
            self._solver.reload(self._graph.forced(forced))
            self._forced = forced
        return fit_holds(self._solver, weights, holds, progress) if holds else weights

    def _total(self, progress: Progress) -> float | None:
        """The log of the total weight without findings: not 0 in a Markov random field."""
        if self._log_total is not None and math.isnan(self._log_total):
            try:
                self._log_total = self._solver.solve(self._no_findings, (), progress).log_evidence
            except NoRoom:
                self._log_total = None
        return self._log_total


def _relative(solution: Solution, log_total: float | None) -> Solution:
    if log_total == 0:
        return solution
    if log_total is None or solution.log_evidence is None:
        return solution._replace(log_evidence=None)
    return solution._replace(log_evidence=solution.log_evidence - log_total)


def _certain(solution: Solution) -> Solution:
    return solution._replace(log_evidence=0.0)
