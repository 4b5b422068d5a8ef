"""Gathering the rows of a long file, one for each step, into one case for each sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jtdesk.files.cases.cells import Row, text_of
from jtdesk.files.cases.columns import SEQUENCE, STEP, WEIGHTS, CaseColumn
from jtdesk.files.cases.mismatches import Mismatches
from jtdesk.files.cases.steps import EACH, EARLIEST
from jtdesk.model.address import address_of
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, NO_VALUE, CaseRows, distinct_rows
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted, excerpt

_CELLS_PER_BLOCK = 500_000


@dataclass(frozen=True)
class CaseBlock:
    cases: CaseRows
    rows: Sequence[Row]
    """The same cases as the file has them, with one cell for each column. Of a sequence, its
    first row."""


class Sequences:
    """Add all the rows, which may come in any order, and then `arrange` them.

    A row's states are by the nodes of the model with time.
    """

    def __init__(self, unrolled: Network, columns: Sequence[CaseColumn], wrong: Mismatches) -> None:
        assert unrolled.template is not None
        assert unrolled.template.timeline is not None
        self._unrolled, self._model = unrolled, unrolled.template
        self._timeline, self._wrong = unrolled.template.timeline, wrong
        self._columns = {column.use: column for column in columns}
        self._places: dict[str, int] = {}
        self._parts: list[tuple[CaseRows, Integers, Floats]] = []
        self.first_rows: list[Row] = []
        self.notices: list[str] = []

    def add(self, block: CaseBlock, steps: Floats) -> None:
        column, places, owners = self._columns.get(SEQUENCE), self._places, []
        for row, number in zip(block.rows, block.cases.numbers.tolist(), strict=True):
            name = text_of(row[column.position]) if column else ""
            if column and not name:
                self._wrong.add(column, "", "does not say whose row this is", number)
            if name not in places:
                places[name] = len(places)
                self.first_rows.append(row)
            owners.append(places[name])
        self._parts.append((block.cases, np.array(owners), steps))

    def arrange(self, first_step: int | str | None) -> None:
        """Note what keeps the rows from being sequences among the mismatches."""
        if self._wrong or not self._parts:
            return
        cases, owners, steps = zip(*self._parts, strict=True)
        self._parts, owner, given = [], np.concatenate(owners), np.concatenate(steps).astype(int)
        order = np.lexsort((given, owner))
        self._rows, self._owners = CaseRows.joined(cases).where(order), owner[order]
        self._given, unit, count = given[order], self._timeline.unit, self._timeline.steps
        self._starts = np.searchsorted(self._owners, np.arange(len(self._places) + 1))
        named = self._columns.get(SEQUENCE)
        if named and not named.is_chosen and len(self._places) == len(order) > 1:
            problem = "has one row only, like all the others. Say which column names the sequence"
            self._wrong.add(named, next(iter(self._places)), problem, int(self._rows.numbers[0]))
            return
        whose = (
            f"for the same {excerpt(named.label)}"
            if named
            else "and no column says whose rows these are"
        )
        is_twin = np.append(False, (np.diff(self._owners) == 0) & (np.diff(self._given) == 0))
        self._refuse(is_twin, f"is there twice, {whose}")
        self._steps = self._given - self._origins(first_step)
        self._refuse(self._steps < 0, "comes before the first step")
        longest = int(self._steps.max()) + 1
        problem = f"is past the model's {counted(count, 'step')}. All rows need {longest:,} steps"
        if longest > count and not self._wrong:
            self._refuse(self._steps == longest - 1, problem)
        for column in self._columns.values():
            if column.use == WEIGHTS or column.use in self._unrolled.index:
                self._check_constant(column)
        by = f", by {excerpt(named.label)}" if named else ""
        read = f"{counted(len(order), 'row')} as {counted(len(self._places), 'sequence')}"
        self.notices.insert(0, f"Read {read}{by}, with a row for each {unit}.")

    def _origins(self, first_step: int | str | None) -> Integers | int:
        """What step 0 is called in each row. Unasked, only a beginning beyond doubt is shifted."""
        firsts, timeline = self._given[self._starts[:-1]], self._timeline
        earliest, label = int(firsts.min()), excerpt(self._columns[STEP].label)
        if first_step == EACH:
            return np.asarray(firsts[self._owners])
        if first_step is not None:
            return earliest if first_step == EARLIEST else int(first_step)
        if earliest > 1 and not (earliest == firsts.max() and earliest >= timeline.steps):
            problem = (
                f"is the earliest {timeline.unit} here, while the model counts from 0. Say which "
                "is the first step: a number, the earliest, or each sequence's own"
            )
            self._refuse(self._given == earliest, problem)
        elif earliest:
            self.notices.append(
                f"{label} starts at {earliest}, which is taken as the model's {timeline.text(0)}."
            )
        return earliest

    def _refuse(self, flags: Flags, problem: str) -> None:
        for step, number in zip(self._given[flags], self._rows.numbers[flags], strict=True):
            self._wrong.add(self._columns[STEP], str(step), problem, int(number))

    def _told(self, rows: CaseRows, key: NodeKey) -> Integers:
        """The rows that say something of the node."""
        is_told = rows.states[:, self._model.index[key]] != MISSING
        if key in rows.likelihoods:
            is_told |= (rows.likelihoods[key] != 1).any(axis=1)
        if key in rows.values:
            is_told |= ~np.isnan(rows.values[key][:, 0])
        return np.flatnonzero(is_told)

    def _check_constant(self, column: CaseColumn) -> None:
        rows, key = self._rows, column.use
        told = np.arange(len(rows))
        parts: list[NDArray[Any]] = [rows.weights[:, None]]
        if column.node:
            told = self._told(rows, key)
            others = (each[key] for each in (rows.likelihoods, rows.values) if key in each)
            parts = [rows.states[:, [self._model.index[key]]], *others]
        kinds, names = distinct_rows(*parts)[1][told], list(self._places)
        problem = f"has two values of {excerpt(column.label)}, which cannot change with time"
        for at in told[1:][(np.diff(self._owners[told]) == 0) & (np.diff(kinds) != 0)]:
            name = names[self._owners[at]] or "The sequence"
            self._wrong.add(
                self._columns.get(SEQUENCE, column), name, problem, int(rows.numbers[at])
            )

    def blocks(self) -> Iterator[CaseBlock]:
        model, index, count = self._model, self._unrolled.index, self._timeline.steps
        addresses = {
            n.key: np.array(
                [n.key if n.key in index else address_of(n.key, t) for t in range(count)]
            )
            for n in model.nodes
            if n.key in index or model.is_timed(n)
        }
        positions = {
            key: np.array([index[at] for at in own.tolist()]) for key, own in addresses.items()
        }
        size = _CELLS_PER_BLOCK // len(index) + 1
        for start in range(0, len(self._places), size):
            starts = self._starts[start : start + size + 1]
            span, length = np.arange(starts[0], starts[-1]), len(starts) - 1
            rows, owners, steps = (
                self._rows.where(span),
                self._owners[span] - start,
                self._steps[span],
            )
            states = np.full((length, len(index)), MISSING, np.int16)
            likelihoods, values = dict[NodeKey, Floats](), dict[NodeKey, Floats]()
            for key, own in addresses.items():
                told = self._told(rows, key)
                states[owners[told], positions[key][steps[told]]] = rows.states[
                    told, model.index[key]
                ]
                for old, new, blank in (
                    (rows.likelihoods, likelihoods, 1),
                    (rows.values, values, NO_VALUE),
                ):
                    if key in old:
                        found, places = np.unique(own[steps[told]], return_inverse=True)
                        cells = np.full((len(found), length, old[key].shape[1]), blank, float)
                        cells[places, owners[told]] = old[key][told]
                        new.update(zip(found.tolist(), cells, strict=True))
            firsts = starts[:-1] - starts[0]
            numbers = np.minimum.reduceat(rows.numbers, firsts)
            cases = CaseRows(states, rows.weights[firsts], numbers, likelihoods, values)
            yield CaseBlock(cases, self.first_rows[start : start + size])
