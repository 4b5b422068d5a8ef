"""Hugin's clique and separator tables after any message.

The engine never forms these tables. Here they are in logarithms, so that nothing underflows, and
only the separators' are stored: a clique's is its potential times the updates that have reached it.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from jtdesk.analysis.junction_tree.structure import Scope, TreeStructure
from jtdesk.engine.engine import compile_network
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.findings import Hold
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress

MOST_ENTRIES = 40_000_000
"""A larger tree would keep the user waiting."""
_BYTES_PER_ENTRY = 32

_Term = tuple[Scope, Floats]


def is_affordable(structure: TreeStructure, budget: float) -> bool:
    return 0 < structure.entries <= min(MOST_ENTRIES, budget / _BYTES_PER_ENTRY)


class HuginRun:
    """Tables have an axis for each variable, in rising order. `sent` counts the messages so far."""

    def __init__(
        self,
        structure: TreeStructure,
        tables: Sequence[Floats],
        findings: Mapping[int, Floats],
        progress: Progress = UNWATCHED,
    ) -> None:
        self.structure, self._tables = structure, tables
        cliques = structure.cliques
        self.findings: list[dict[int, Floats]] = [{} for _ in cliques]
        """Each goes to the smallest clique that holds its variable."""
        waiting = dict(findings)
        for at in sorted(range(len(cliques)), key=lambda at: structure.cells(cliques[at].members)):
            self.findings[at] = {v: waiting.pop(v) for v in cliques[at].members if v in waiting}
        self._collected: dict[int, Floats] = {}
        self._distributed: dict[int, Floats] = {}
        self._propagate(progress)

    def _propagate(self, progress: Progress) -> None:
        structure, done = self.structure, 0
        cliques, last = structure.cliques, structure.message_count
        for at in range(len(cliques) - 1, 0, -1):
            members, _, separator, _ = cliques[at]
            self._collected[at] = _summed(self.clique(at, last // 2), members, separator)
            done += structure.cells(members)
            progress.advance(done / structure.entries / 2)
        self.log_total = float(_summed(self.clique(0, last), cliques[0].members, ()))
        for at, (members, *_) in enumerate(cliques):
            done += structure.cells(members)
            if not (below := structure.below[at]):
                continue
            table, sums = self.clique(at, last), {}
            for separator in {cliques[child].separator for child in below}:
                progress.advance(done / structure.entries / 2)
                sums[separator] = _summed(table, members, separator)
            self._distributed |= {child: sums[cliques[child].separator] for child in below}

    def separator(self, clique: int, sent: int) -> Floats:
        """The logs of the table between a clique and its parent."""
        count = len(self.structure.cliques)
        if sent >= count - 1 + clique:
            return self._distributed[clique]
        if sent >= count - clique:
            return self._collected[clique]
        return np.zeros_like(self._collected[clique])

    def clique(self, clique: int, sent: int) -> Floats:
        """The logs of a clique's table."""
        structure, count = self.structure, len(self.structure.cliques)
        members, _, separator, tables = structure.cliques[clique]
        with np.errstate(divide="ignore"):
            terms = [self._term(structure.scopes[at], np.log(self._tables[at])) for at in tables]
            terms += [((v,), np.log(weights)) for v, weights in self.findings[clique].items()]
        for child in structure.below[clique]:
            if sent >= count - child:
                terms.append((structure.cliques[child].separator, self._collected[child]))
        if clique and sent >= count - 1 + clique:
            # The new separator table over the old one, where 0/0 is 0.
            old = self._collected[clique]
            terms.append((separator, self._distributed[clique] - np.where(old > -np.inf, old, 0)))
        return self._product(members, terms)

    def _term(self, scope: Scope, logs: Floats) -> _Term:
        shaped = logs.reshape([self.structure.sizes[variable] for variable in scope])
        return tuple(sorted(scope)), shaped.transpose(np.argsort(scope).tolist())

    def _product(self, members: Scope, terms: Iterable[_Term]) -> Floats:
        sizes = self.structure.sizes
        by_scope: dict[Scope, Floats] = {}
        for scope, logs in terms:
            by_scope[scope] = by_scope[scope] + logs if scope in by_scope else logs
        # Small terms first, so that the table stays small for as long as it can.
        product = np.zeros(())
        for scope in sorted(by_scope, key=self.structure.cells):
            shape = [sizes[variable] if variable in scope else 1 for variable in members]
            product = product + by_scope[scope].reshape(shape)
        return np.broadcast_to(product, [sizes[variable] for variable in members])


def run_hugin(
    structure: TreeStructure,
    network: Network,
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
) -> HuginRun:
    """The engine turns forces into tables and holds into likelihoods. Only holds need its tree."""
    has_holds = any(isinstance(each, Hold) for each in network.findings.values())
    method = "hugin" if has_holds else "elimination"
    refuse_continuous(network.nodes, "Showing the junction tree")
    engine = compile_network(network, method, "quick", memory_mb, progress=progress)
    with engine.probe(network.findings, progress) as probe:
        findings = {
            probe.map.variable(key): probe.weights[probe.span(key)] for key in network.findings
        }
        tables = probe.solver.graph.tables
    return HuginRun(structure, tables, findings, progress)


def _summed(logs: Floats, scope: Scope, kept: Scope) -> Floats:
    """Sum all other variables out. Each sum is scaled by its own largest term."""
    axes = tuple(axis for axis, variable in enumerate(scope) if variable not in kept)
    shape = [size for axis, size in enumerate(logs.shape) if axis not in axes]
    terms = np.moveaxis(logs, axes, range(len(axes))).reshape(-1, int(np.prod(shape)))
    top = terms.max(axis=0)
    top[top == -np.inf] = 0
    with np.errstate(divide="ignore"):
        sums: Floats = np.log(np.exp(terms - top).sum(axis=0)) + top
    return sums.reshape(shape)


def shares(logs: Floats) -> Floats:
    """The table, flat and scaled to sum to 1. Only a true zero gives 0."""
    flat = logs.ravel()
    if (top := flat.max()) == -np.inf:
        return np.zeros(len(flat))
    scaled = np.exp(flat - top)
    return np.where(flat > -np.inf, np.maximum(scaled / scaled.sum(), np.finfo(float).tiny), 0)
