"""Counting how often cases fall into each cell of the tables that are being learned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.analysis.data.batch import relevant_part
from jtdesk.analysis.data.fitting.likelihoods import Inferred
from jtdesk.analysis.data.fitting.recipe_fit import RecipeFit
from jtdesk.analysis.data.second_faults import is_plausible, pairs_in, readings_of, weighed
from jtdesk.analysis.data.shared_definitions import Uses
from jtdesk.analysis.data.spool import Spool
from jtdesk.engine.case_runner import CaseRunner, Counted
from jtdesk.lowering.measured_cases import MeasuredCases
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, CaseRows, Likelihoods, States, Values, distinct_rows
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.named_parameters import expressions_of
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.validation import parents_first


class TableCells:
    """The cells of some tables, laid end to end in one array. A shared table is there once."""

    def __init__(self, network: Network, uses: Uses) -> None:
        """`network` is unrolled."""
        self.network, self.uses, self.keys = network, uses, list(uses)
        self.owners = {use: key for key, own in uses.items() for use in own}
        self.tables = [network.table(own[0]) for own in uses.values()]
        shapes = [table.probabilities.shape for table in self.tables]
        rows, widths = np.array(shapes, np.int64).reshape(-1, 2).T
        self.widths, self._ends = widths.repeat(rows), np.cumsum(rows * widths)
        self.row_starts = np.cumsum(self.widths) - self.widths
        self.old = end_to_end(table.probabilities for table in self.tables)

    @cached_property
    def is_tied(self) -> Flags:
        """The cells of the rows that follow a named parameter. They get no counts of their own."""
        flags = np.zeros(len(self.old))
        for key, rows in self.split(flags).items():
            family = self.network.family(self.uses[key][0])
            positions = expressions_of(family, self.network.named_values)
            rows[[at // rows.shape[1] for at in positions]] = 1
        return flags > 0

    def split(self, cells: Floats) -> dict[NodeKey, Floats]:
        """A view of the cells for each table, in its shape."""
        parts = zip(self.keys, self.tables, np.split(cells, self._ends), strict=False)
        return {key: part.reshape(table.probabilities.shape) for key, table, part in parts}

    def row_sums(self, cells: Floats) -> Floats:
        """For each cell, the sum of its row."""
        return np.repeat(np.add.reduceat(cells, self.row_starts), self.widths)

    def row_maxima(self, cells: Floats) -> Floats:
        """For each cell, the largest of its row."""
        return np.repeat(np.maximum.reduceat(cells, self.row_starts), self.widths)

    def scaled(self, cells: Floats) -> Floats:
        """Each row scaled to 1. A row of zeros takes its old values."""
        sums = self.row_sums(cells)
        scaled: Floats = np.divide(cells, sums, out=self.old.copy(), where=sums > 0)
        return scaled

    def put_into(self, network: Network, cells: Floats) -> Network:
        parts = zip(self.split(cells.copy()).items(), self.tables, strict=True)
        tables = {key: replace(table, probabilities=rows) for (key, rows), table in parts}
        return with_nodes(
            network,
            (replace(network.node(at), definition=tables[key]) for at, key in self.owners.items()),
        )

    def pooled(self, counts: Mapping[NodeKey, NDArray[Any]]) -> Floats:
        """From the counts of each use."""
        sums = (np.sum([counts[use] for use in own], axis=0) for own in self.uses.values())
        return end_to_end(sums) * ~self.is_tied

    def count(self, states: States, weights: Floats) -> Floats:
        """Each table's counts, from the cases that give the node and all its parents."""
        counts, index, states = {}, self.network.index, np.asfortranarray(states)
        is_missing = states == MISSING
        for key in self.owners:
            family = self.network.family(key)
            members = (*family.parents, family.node)
            columns = [index[node.key] for node in members]
            cells = states[:, columns[0]].astype(np.int32)
            for node, column in zip(members[1:], columns[1:], strict=True):
                cells *= len(node.states)
                cells += states[:, column]
            has_gap = is_missing[:, columns].any(axis=1)
            known = ~has_gap if has_gap.any() else slice(None)
            counts[key] = np.bincount(cells[known], weights[known], family.cell_count)
        return self.pooled(counts)


def end_to_end(arrays: Iterable[NDArray[Any]]) -> Floats:
    return np.concatenate([np.zeros(0), *(each.ravel() for each in arrays)])


def at_or_above_findings(network: Network, cases: CaseRows) -> Flags:
    """For each case, the nodes with a finding and their ancestors. Only their tables learn."""
    result: Flags = np.asfortranarray(cases.has_finding(network))
    for key in reversed(list(parents_first(network))):
        for parent in network.node(key).parents:
            result[:, network.index[parent]] |= result[:, network.index[key]]
    return result


class ExpectedCounts(NamedTuple):
    counts: Floats
    log_likelihood: float
    """Of the cases that are not ruled out."""
    ruled_out: int
    """How many different cases are ruled out."""
    recipes: dict[NodeKey, Inferred]
    pairs: Floats
    """Of a named fault and a second."""


class LeftOut(NamedTuple):
    different: int
    numbers: Integers
    """Their rows in the file."""
    weight: float


class _Block(NamedTuple):
    """The different cases of a block, sorted, since neighbours share much of their propagation."""

    states: States
    weights: Floats
    counted: Flags
    kinds: Integers
    """For each of the file's rows in `numbers`, its place among the different cases."""
    numbers: Integers
    measured: MeasuredCases | None
    """None if a fit changes them."""
    likelihoods: Likelihoods
    values: Values
    readings: Integers
    """See `readings_of`. A case has one weight, but a row of states for each reading."""


class IncompleteCases:
    """Cases in which an ancestor of a finding is missing, so that their counts must be inferred.

    A point has the tables' cells, then the fit's numbers, and then the scores of the `causes`.
    """

    def __init__(
        self,
        cells: TableCells,
        fit: RecipeFit,
        seen: Sequence[NodeKey],
        causes: list[NodeKey],
        spool: Spool,
        memory_mb: float | None,
        progress: Progress,
    ) -> None:
        """`seen` are the nodes that cases may have findings on, and `causes` any that they name."""
        self.causes, self._scores = causes, np.zeros(len(causes))
        self._cells, self._fit, self._spool = cells, fit, spool
        self._memory_mb, self._progress = memory_mb, progress
        self._part, self._positions = relevant_part(cells.network, [*seen, *cells.owners])

    def __bool__(self) -> bool:
        return bool(self._spool)

    def obstacles(self, cases: CaseRows) -> dict[str, Flags]:
        """By the label of a continuous node, the cases whose gaps it keeps from being inferred."""
        if not any(node.is_continuous for node in self._part.nodes):
            return {}
        own = self._within(cases)
        return self._runner.obstacles(own.states, own.likelihoods, own.values)

    def _within(self, cases: CaseRows) -> CaseRows:
        likelihoods, values = (
            {key: rows for key, rows in each.items() if key in self._part.index}
            for each in (cases.likelihoods, cases.values)
        )
        states = np.ascontiguousarray(cases.states[:, self._positions])
        return CaseRows(states, cases.weights, cases.numbers, likelihoods, values, cases.named)

    def add(self, cases: CaseRows, is_informed: Flags) -> CaseRows:
        """Returns the readings of the different ones, in the order in which they are counted."""
        for label in self.obstacles(cases):
            raise JtdeskError(
                f"Learning cannot infer the gaps in these cases, because of the continuous node "
                f"“{label}”. Give it a value in every case, or cut it into intervals."
            )
        own = self._within(cases)
        others = (rows.reshape(len(own), -1) for each in own.mappings for rows in each.values())
        firsts, kinds = distinct_rows(own.states, *others)
        rows, readings = readings_of(self._cells.network, self.causes, cases.where(firsts))
        counted = np.ascontiguousarray(is_informed[firsts[readings[0]]][:, self._positions])
        if len(rows) > len(firsts):
            is_kept = is_plausible(readings, self._log_likelihoods(rows, counted), len(self.causes))
            rows, readings, counted = rows.where(is_kept), readings[:, is_kept], counted[is_kept]
        weights, own = np.bincount(kinds, cases.weights).astype(np.float64), self._within(rows)
        measured = self._runner.measure(own.states, own.values, self._progress)
        arrays = own.states, weights, counted, kinds, cases.numbers, readings
        self._spool.add((*arrays, *measured), own.likelihoods, own.values)
        return rows

    def _log_likelihoods(self, cases: CaseRows, counted: Flags) -> Floats:
        own, runner = self._within(cases), self._runner
        rest = own.likelihoods, runner.measure(own.states, own.values, self._progress)
        return runner.count(own.states, own.weights, counted, self._progress, *rest).log_evidence

    def expect(self, point: Floats) -> ExpectedCounts:
        counts, log_likelihood, ruled_out = np.zeros(len(self._cells.old)), 0.0, 0
        cells, measured = dict[NodeKey, Floats](), defaultdict[NodeKey, list[Floats]](list)
        pairs = np.zeros((len(self.causes),) * 2)
        for block, own, found, own_pairs in self.by_block(point):
            pairs += own_pairs
            logs = found.log_evidence
            is_possible = logs > -np.inf
            counts += own
            log_likelihood += float(block[is_possible] @ logs[is_possible])
            ruled_out += len(logs) - int(is_possible.sum())
            for key, use in self._fit.uses_among(found.counts):
                cells[key] = cells.get(key, 0) + found.counts[use].ravel()
                measured[key] += [found.measured[use]] if use in found.measured else []
        recipes = {key: Inferred(cells[key], end_to_end(measured[key])) for key in cells}
        return ExpectedCounts(counts, log_likelihood, ruled_out, recipes, pairs)

    def by_block(self, point: Floats) -> Iterator[tuple[Floats, Floats, Counted, Floats]]:
        """For each batch of cases that was added: their weights, and what `_count` gives."""
        if self:
            self._load(point)
        for block in self._blocks():
            yield block.weights, *self._count(block)

    def retry(self, point: Floats, looser: Floats) -> tuple[Floats, LeftOut]:
        """The cases that `point` rules out: their counts at `looser`, and what stays out."""
        counts, ruled_out = np.zeros(len(self._cells.old)), 0
        numbers, weight = [np.zeros(0, np.int64)], 0.0
        if self:
            self._load(point)
        for block in self._blocks():
            if (is_out := ~(self._count(block)[1].log_evidence > -np.inf)).any():
                self._load(looser)
                own, found, _ = self._count(block._replace(weights=block.weights * is_out))
                is_out &= ~(found.log_evidence > -np.inf)
                counts += own
                ruled_out += int(is_out.sum())
                weight += float(block.weights[is_out].sum())
                numbers.append(block.numbers[is_out[block.kinds]])
                self._load(point)
        return counts, LeftOut(ruled_out, np.concatenate(numbers), weight)

    @cached_property
    def _runner(self) -> CaseRunner:
        return CaseRunner(self._part, True, self._memory_mb, self._progress)

    def _blocks(self) -> Iterator[_Block]:
        recipes = (each.node.definition for each in self._fit.active.values())
        is_stale = any(each.uses_measurements for each in recipes)
        for states, weights, counted, kinds, rows, readings, *rest, given, values in self._spool:
            measured = None if is_stale else MeasuredCases(*rest)
            yield _Block(states, weights, counted, kinds, rows, measured, given, values, readings)

    def _load(self, point: Floats) -> None:
        ends = len(self._cells.old), len(point) - len(self.causes)
        cells, numbers, self._scores = np.split(point, ends)
        network = self._fit.put_into(self._cells.put_into(self._part, cells), numbers)
        self._runner.reload(network, self._progress)

    def _count(self, block: _Block) -> tuple[Floats, Counted, Floats]:
        """The cells' expected counts, all that was found, and the pairs of faults."""
        measured = block.measured or self._runner.measure(
            block.states, block.values, self._progress
        )
        rest = block.counted, self._progress, block.likelihoods, measured
        weights = block.weights[block.readings[0]]
        found = self._runner.count(block.states, weights, *rest)
        if len(weights) > len(block.weights):
            shares, logs = weighed(block.readings, found.log_evidence, self._scores)
            found = self._runner.count(block.states, weights := weights * shares, *rest)
            found = found._replace(log_evidence=logs)
        pairs = pairs_in(block.readings, weights, len(self.causes))
        return self._cells.pooled(found.counts), found, pairs
