"""A model's arcs beside a file's cases: which of them the cases can judge, and why not the rest."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Self

import numpy as np

from jtdesk.analysis.data.selection_bias import find_selection_bias
from jtdesk.analysis.data.spool import SpooledCases, spooling
from jtdesk.analysis.decisions.chance_network import chance_network
from jtdesk.analysis.structure.bic import FEWEST_CASES, MOST_CELLS, FamilyScores, would_show
from jtdesk.analysis.structure.constraints import NOT_IN_TIME, Arc, ArcRules, arc_text, has_table
from jtdesk.analysis.structure.search import ArcSearch, Freedom
from jtdesk.files.cases.columns import FAULT
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.errors import JtdeskError, LimitError
from jtdesk.model.graphs import reachable
from jtdesk.model.links import members
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import Table
from jtdesk.text.phrases import first_few

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile

MOST_NODES = 500
_NO_COLUMN = "the child or one of its parents has no values in the file"
_LINKED = "the child shares its numbers with linked nodes"
_NO_TABLE = "a decision, a utility or a continuous node is involved"
_SELECTED = "the file holds only cases that were selected by the child or its effects"
_ASSUMED = "the child is known only from the fault found"
_TOO_FEW = "the cases are too few to show the effect that the model states"


class ArcJudge:
    """The nodes that have values get a column each, in `keys` and in every matrix."""

    def __init__(
        self,
        network: Network,
        blocks: Iterable[CaseRows],
        memory_mb: float | None = None,
        progress: Progress = UNWATCHED,
        is_unselected: bool = False,
        assumed: Collection[NodeKey] = (),
    ) -> None:
        """The states of the `assumed` nodes follow from each other, whatever the truth."""
        if network.is_undirected:
            raise JtdeskError("A Markov random field has factors, not arcs.")
        if network.template or network.timeline:
            raise JtdeskError(NOT_IN_TIME)
        self.network = network
        with spooling() as spool:
            cases = SpooledCases(spool, network, blocks)
            counted_nodes = (n for n in map(network.node, cases.seen) if not n.is_continuous)
            self.keys = [node.key for node in counted_nodes]
            _check_size(len(self.keys), cases.weight)
            places = [network.index[key] for key in self.keys]
            parts = [(block.states[:, places], block.weights) for block in cases]
            chance, selection = chance_network(network), None
            if not is_unselected:
                selection = find_selection_bias(chance, cases, memory_mb, progress.silent)
        states, weights = map(np.concatenate, zip(*parts, strict=True))
        self.case_count = cases.weight
        self.columns = {key: at for at, key in enumerate(self.keys)}
        sizes = [len(network.node(key).states) for key in self.keys]
        self.scores = FamilyScores(states, weights, sizes)
        self._selected = chance.with_ancestors(selection.values if selection else ())
        self._assumed = assumed
        self._obstacles = {node.key: self._obstacle(node.key) for node in network.nodes}
        self.unjudged: dict[Arc, str] = {}
        """The arcs that are left alone, each with the reason."""
        for node in network.nodes:
            progress.check()
            if reason := self._obstacles[node.key]:
                self.unjudged |= {(parent, node.key): reason for parent in node.parents}
            else:
                self.unjudged |= {(key, node.key): _TOO_FEW for key in self._too_weak(node.key)}

    @classmethod
    def of(
        cls, file: "CaseFile", memory_mb: float | None, progress: Progress, is_unselected: bool
    ) -> Self:
        has_fault = any(column.use == FAULT for column in file.columns)
        causes = {node.key for node in file.network.cause_nodes if has_fault}
        return cls(file.network, file.cases(progress), memory_mb, progress, is_unselected, causes)

    def counts(self, keys: Iterable[NodeKey]) -> Floats | None:
        """An axis for each node. None if one has no column, or there would be too many cells."""
        members = [self.columns.get(key, -1) for key in keys]
        if -1 in members or math.prod(self.scores.sizes[members].tolist()) > MOST_CELLS:
            return None
        return self.scores.counts(members)

    def _obstacle(self, key: NodeKey) -> str:
        """Why no arc into this node can be judged."""
        family = self.network.family(key)
        if not has_table(family.node) or any(each.is_continuous for each in family.parents):
            return _NO_TABLE
        if members(self.network, key)[1:]:
            return _LINKED
        if not self.columns.keys() >= {key, *family.node.parents}:
            return _NO_COLUMN
        if key in self._selected:
            return _SELECTED
        if key in self._assumed:
            return _ASSUMED
        counts = self.counts((*family.node.parents, key))
        return _TOO_FEW if counts is None or counts.sum() < FEWEST_CASES else ""

    def _too_weak(self, key: NodeKey) -> list[NodeKey]:
        """The parents that the BIC would drop for want of cases, even if the expert is right."""
        parents = self.network.node(key).parents
        if not parents or (counts := self.counts((*parents, key))) is None:
            return []
        table = self.network.table(key).before_learning.probabilities.reshape(counts.shape)
        return [
            parent
            for axis, parent in enumerate(parents)
            if not np.allclose(table, table.take([0], axis), rtol=1e-3, atol=0)
            and not would_show(counts, table, axis)
        ]

    def is_judged(self, child: NodeKey) -> bool:
        return not self._obstacles[child]

    def notices(self, from_nothing: bool = False) -> list[str]:
        reasons = defaultdict(list)
        for arc, reason in self.unjudged.items():
            if not (from_nothing and self.is_judged(arc[1])):
                reasons[reason].append(arc_text(self.network, arc))
        return [
            f"Not judged and left alone, as {why}: {first_few(arcs, 2)}."
            for why, arcs in reasons.items()
        ]

    def matrix(self, arcs: Iterable[Arc]) -> Flags:
        flags, at = np.zeros((len(self.keys),) * 2, bool), self.columns
        for parent, child in arcs:
            if parent in at and child in at:
                flags[at[parent], at[child]] = True
        return flags

    def search(
        self,
        arcs: set[Arc],
        rules: ArcRules,
        kept: Iterable[Arc],
        progress: Progress,
        closed: Collection[NodeKey] = (),
    ) -> ArcSearch:
        """From these arcs, of which the `kept` stay. The `closed` nodes get no new parent."""
        nodes = [self.network.node(key) for key in self.keys]
        is_judged = np.array([self.is_judged(key) for key in self.keys])
        tiers = np.array([rules.tiers.get(key, np.nan) for key in self.keys])
        may_add = np.outer([has_table(node) for node in nodes], is_judged)
        may_add &= ~(tiers[:, None] > tiers) & ~self.matrix(rules.forbidden)
        may_add[:, [self.columns[key] for key in closed]] = False
        np.fill_diagonal(may_add, False)
        may_remove = is_judged & ~self.matrix([*kept, *rules.fixed])
        # A recipe says how its parents act on it, which a count cannot turn round while it stands.
        is_table = np.array(
            [
                isinstance(n.definition, Table) or any((p, n.key) not in arcs for p in n.parents)
                for n in nodes
            ]
        )
        may_reverse = may_remove & may_add.T & np.outer(is_table, is_table)
        children = defaultdict(list)
        for parent, child in arcs:
            children[parent].append(child)

        def onward(key: NodeKey) -> list[NodeKey]:
            return [] if key in self.columns else children[key]

        other_paths = self.matrix(
            (key, end)
            for key in self.keys
            for end in reachable([c for c in children[key] if c not in self.columns], onward)
        )
        freedom = Freedom(may_add, may_remove, may_reverse, other_paths)
        return ArcSearch(self.scores, self.matrix(arcs), freedom, progress)


def _check_size(nodes: int, cases: float) -> None:
    if nodes > MOST_NODES:
        raise LimitError(f"Arcs are judged among {MOST_NODES} columns at most, not {nodes:,}.")
    if nodes < 2:
        raise JtdeskError("To judge arcs, the file must give the states of at least two nodes.")
    if cases < FEWEST_CASES:
        raise JtdeskError(f"To judge arcs takes at least {FEWEST_CASES} cases, not {cases:g}.")
