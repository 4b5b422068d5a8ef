"""Counting how often cases fall into each cell of the tables that are being learned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from jtdesk.analysis.data.batch import relevant_part
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, CaseRows, States, flagged
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.validation import parents_first

if TYPE_CHECKING:
    from jtdesk.inference.questions.case_by_case import CaseByCase
    from jtdesk.inference.questions.many_cases import CaseRunner


class Cells:
    """The cells of some tables, laid end to end in one array."""

    def __init__(self, network: Network, keys: Sequence[NodeKey]) -> None:
        self.network, self.keys = network, keys
        self.tables = [network.table(key) for key in keys]
        shapes = [table.probabilities.shape for table in self.tables]
        self.widths = np.repeat([width for _, width in shapes], [rows for rows, _ in shapes])
        self.row_starts = np.cumsum(self.widths) - self.widths
        self._ends = np.cumsum([rows * width for rows, width in shapes])
        self.old = np.concatenate([table.probabilities.ravel() for table in self.tables])

    def split(self, cells: Floats) -> dict[NodeKey, Floats]:
        """Views in the tables' shapes."""
        parts = zip(self.keys, self.tables, np.split(cells, self._ends), strict=False)
        return {key: part.reshape(table.probabilities.shape) for key, table, part in parts}

    def row_sums(self, cells: Floats) -> Floats:
        """For each cell, the sum of its row."""
        return np.repeat(np.add.reduceat(cells, self.row_starts), self.widths)

    def scaled(self, cells: Floats) -> Floats:
        """Each row scaled to 1. A row of zeros takes its old values."""
        sums = self.row_sums(cells)
        scaled: Floats = np.divide(cells, sums, out=self.old.copy(), where=sums > 0)
        return scaled

    def put_into(self, network: Network, cells: Floats) -> Network:
        parts = zip(self.split(cells.copy()).items(), self.tables, strict=True)
        return with_nodes(
            network,
            (
                replace(network.node(key), definition=replace(table, probabilities=rows))
                for (key, rows), table in parts
            ),
        )

    def count(self, states: States, weights: Floats) -> Floats:
        """Each table's counts, from the cases that give the node and all its parents."""
        counts, index = [], self.network.index
        for key in self.keys:
            family = self.network.family(key)
            cells, is_known = np.zeros(len(states), np.int64), np.ones(len(states), bool)
            for node in (*family.parents, family.node):
                own = states[:, index[node.key]]
                cells, is_known = cells * len(node.states) + own, is_known & (own != MISSING)
            counts.append(np.bincount(cells[is_known], weights[is_known], family.cell_count))
        return np.concatenate(counts).astype(np.float64)


def informed(network: Network, states: States) -> Flags:
    """For each case, the nodes at or above a finding. It says nothing about the others' tables."""
    result: Flags = np.asfortranarray(states != MISSING)
    for key in reversed(list(parents_first(network))):
        for parent in network.node(key).parents:
            result[:, network.index[parent]] |= result[:, network.index[key]]
    return result


class Gaps:
    """Cases that leave something open above a finding, so that their counts must be inferred."""

    def __init__(
        self, cells: Cells, cases: CaseRows, memory_mb: float | None, progress: Progress
    ) -> None:
        from jtdesk.inference.questions.case_by_case import runner_for

        network = cells.network
        seen = [each.key for each in flagged(network, cases.states != MISSING)]
        self._cells, self._progress = cells, progress
        self._part, positions = relevant_part(network, [*seen, *cells.keys])
        states = np.ascontiguousarray(cases.states[:, positions])
        # Equal cases are propagated once. Sorted ones also share much of their propagation.
        whole_rows = states.view(f"V{states.itemsize * states.shape[1]}").ravel()
        _, firsts, self.kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
        """`kinds` gives each case's place among the different ones."""
        self.weights = np.bincount(self.kinds, cases.weights).astype(np.float64)
        self._states = states[firsts]
        self._counted = np.ascontiguousarray(informed(self._part, self._states))
        self._runner: CaseRunner | CaseByCase = runner_for(self._part, True, memory_mb, progress)

    def expect(self, cells: Floats, only: Flags | slice = slice(None)) -> tuple[Floats, Floats]:
        """Under these numbers: the expected counts, and ln P(findings) of each different case."""
        self._runner.reload(self._cells.put_into(self._part, cells), self._progress)
        found = self._runner.count(
            self._states[only], self.weights[only], self._counted[only], self._progress
        )
        counts = np.concatenate([found.counts[key].ravel() for key in self._cells.keys])
        return counts, found.log_evidence
