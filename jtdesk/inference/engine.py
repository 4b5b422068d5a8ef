"""A compiled network: findings in, beliefs out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

from jtdesk.inference.beliefs import Beliefs, Explanation, Layout
from jtdesk.inference.compiler import Compiler, NoRoom
from jtdesk.inference.factor_graph import factor_graph
from jtdesk.inference.methods.catalogue import make_solver
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.options import (
    EXACT_METHODS,
    METHODS,
    TRIANGULATIONS,
    check_choice,
    memory_budget,
)
from jtdesk.inference.probe import Probe
from jtdesk.inference.questions.explanation import explain
from jtdesk.inference.questions.joint import joint_posterior
from jtdesk.inference.session import Session
from jtdesk.inference.solver import Impossible
from jtdesk.inference.trees.junction_tree import JunctionTree
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import FindingError, LimitError
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import NamedFindings, node_named, read_findings
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

_JOINT_CELLS = 1_000_000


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
    solver = make_solver(method, factor_graph(network, progress), compiler, seed, progress)
    return Engine(method, Session(network, solver))


class Engine:
    """Takes the whole evidence with each question, and works out what changed.

    Threads that share an engine take turns; `fork` gives each its own.
    """

    def __init__(self, method: str, session: Session) -> None:
        self.method, self._session, self._lock = method, session, Lock()

    @property
    def network(self) -> Network:
        return self._session.network

    @property
    def tree(self) -> JunctionTree | None:
        """None if the method uses no tree, or if one tree for the whole network is too wide."""
        solver = self._session.solver
        if isinstance(solver, WholeTree) and self.network.nodes:
            return solver.compiled.tree
        return None

    @property
    def memory_mb(self) -> float:
        return self._session.solver.compiler.budget / 1e6

    # Questions by name, for programs.

    def infer(
        self, findings: NamedFindings | None = None, nodes: Iterable[str] | None = None
    ) -> Beliefs:
        """The beliefs of all nodes, or only of `nodes`, which may take less memory."""
        findings = {} if findings is None else findings
        with self._lock:
            session = self._session
            if nodes is None and (weights := session.plain_weights(findings)) is not None:
                try:
                    every_node = range(len(session.network.nodes))
                    solution = session.solver.solve(weights, every_node, UNWATCHED)
                    return Beliefs(session.layout, solution)
                except (Impossible, NoRoom):
                    pass  # The general way below puts it into words.
        keys = None if nodes is None else self._keys(nodes)
        return self.beliefs(read_findings(self.network, findings), nodes=keys)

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
        return self.map(self.network.by_name, findings)

    def map(self, nodes: Iterable[str], findings: NamedFindings | None = None) -> Explanation:
        """The most probable combination of these nodes' states, whatever the others' are."""
        return self.explanation(self._keys(nodes), read_findings(self.network, findings or {}))

    def _keys(self, nodes: Iterable[str]) -> list[NodeKey]:
        names = [nodes] if isinstance(nodes, str) else list(nodes)
        if len(set(names)) < len(names):
            raise FindingError("A node is asked about twice.")
        return [node_named(self.network, name).key for name in names]

    # Questions by key, for the window and the analyses.

    @contextmanager
    def probe(self, evidence: Evidence, progress: Progress = UNWATCHED) -> Iterator[Probe]:
        """Hold the engine with these findings entered. Ask it nothing else meanwhile."""
        with self._lock, self._session.entered(evidence, progress) as probe:
            yield probe

    def beliefs(
        self,
        evidence: Evidence,
        progress: Progress = UNWATCHED,
        nodes: Sequence[NodeKey] | None = None,
    ) -> Beliefs:
        with self.probe(evidence, progress) as probe:
            layout = self._session.layout
            if nodes is not None:
                names = [self.network.node(key).name for key in nodes]
                layout = Layout(
                    {name: layout.by_name[name] for name in names},
                    {key: layout.by_key[key] for key in nodes},
                )
            total = self._session.log_total(progress) if evidence else 0.0
            solution = probe.solve(nodes)
            weight = solution.log_evidence if evidence else 0.0
            log_evidence = None if total is None or weight is None else weight - total
            return Beliefs(layout, solution._replace(log_evidence=log_evidence))

    def joint_table(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Floats:
        """Flat, with the last node fastest."""
        with self.probe(evidence, progress) as probe:
            solver, variables = probe.solver, probe.variables(nodes)
            return joint_posterior(
                solver.graph, probe.weights, variables, solver.compiler, progress
            )

    def row_probabilities(self, key: NodeKey, progress: Progress = UNWATCHED) -> Floats:
        """The probability of each row of a node's table, without findings."""
        return self.joint_table(self.network.node(key).parents, {}, progress)

    def explanation(
        self, nodes: Sequence[NodeKey], evidence: Evidence, progress: Progress = UNWATCHED
    ) -> Explanation:
        if self.method not in EXACT_METHODS:
            exact = compile_network(self.network, "hugin", "quick", self.memory_mb, 0, progress)
            return exact.explanation(nodes, evidence, progress)
        with self.probe(evidence, progress) as probe:
            return explain(probe, nodes, self._session.log_total(progress))

    # Keeping up with edits.

    def reload(self, network: Network, progress: Progress = UNWATCHED) -> None:
        """Take up an edited network. The tree is kept if the tables still have the same shapes."""
        with self._lock:
            solver, old = self._session.solver, self._session.graph
            new = factor_graph(network, progress)
            if (new.sizes, new.scopes, new.is_directed) == (old.sizes, old.scopes, old.is_directed):
                solver.reload(new)
            else:
                solver = make_solver(self.method, new, solver.compiler, solver.seed, progress)
            self._session = Session(network, solver)

    def tuned(self, progress: Progress = UNWATCHED) -> Engine:
        """An engine for the same network with the best tree. This one can answer meanwhile."""
        seed = self._session.solver.seed
        return compile_network(self.network, self.method, "best", self.memory_mb, seed, progress)

    def fork(self) -> Engine:
        """An engine that shares this one's tree, for another thread."""
        with self._lock:
            return Engine(self.method, self._session.fork())
