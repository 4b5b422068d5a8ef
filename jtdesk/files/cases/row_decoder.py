"""Turning a block of a case file's rows into cases."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from functools import cache

import numpy as np

from jtdesk.files.cases.cells import Cell, Row, text_of
from jtdesk.files.cases.columns import FAULT, NAMING_CAUSES, WEIGHTS, CaseColumn
from jtdesk.files.cases.fault_column import FaultFindings, FaultRecord
from jtdesk.files.cases.name_matching import Faults
from jtdesk.files.cases.reading_notices import LISTED, ReadingSummary
from jtdesk.files.cases.values import UNCERTAIN, CellParser, Meaning
from jtdesk.model.arrays import Floats
from jtdesk.model.case_rows import MISSING, NO_VALUE, CaseRows
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

_REMEMBERED_CELLS = 200_000


class _CellCodes(dict[Cell, float]):
    """A column's cells and their codes. Each is worked out once, as most columns repeat a few."""

    def __init__(self, values: CellParser, summary: ReadingSummary, room: int) -> None:
        self._summary, self._room = summary, room
        self.meaning = cache(values.meaning)

    def __missing__(self, cell: Cell) -> float:
        if len(self) > self._room:
            self.clear()
            self.meaning.cache_clear()
        code = self[cell] = self.meaning(cell).code
        if code == MISSING and len(self._summary.missing) < LISTED and text_of(cell):
            self._summary.missing[text_of(cell)] = None
        return code


class RowDecoder:
    def __init__(
        self,
        network: Network,
        columns: Sequence[CaseColumn],
        parsers: Sequence[CellParser],
        measured: Collection[NodeKey],
        faults: FaultFindings | None,
        summary: ReadingSummary,
    ) -> None:
        """`columns` are those in use, each with its parser. The `measured` keep their numbers."""
        self._network, self._columns, self._measured = network, columns, measured
        self._faults, self._summary = faults, summary
        room = _REMEMBERED_CELLS // (len(columns) + 1) + 100
        self._known = [_CellCodes(parser, summary, room) for parser in parsers]
        self._places = {column.use: at for at, column in enumerate(columns)}

    def decode(self, numbers: list[int], rows: list[Row]) -> tuple[CaseRows, dict[int, Floats]]:
        """The cases, and by use each column's codes. Mismatches go into the summary."""
        network, columns, known = self._network, self._columns, self._known
        is_used = np.isin(range(len(rows[0])), [c.position for c in columns]).tolist()
        cells = itertools.compress(itertools.chain(*rows), itertools.cycle(is_used))
        flat = np.fromiter(map(_CellCodes.__getitem__, itertools.cycle(known), cells), np.float64)
        codes = flat.reshape(len(rows), len(columns))
        likelihoods: dict[NodeKey, Floats] = {}
        for row, at in np.argwhere(codes < MISSING).tolist():
            column = columns[at]
            meaning = known[at].meaning(cell := rows[row][column.position])
            if meaning.code == UNCERTAIN:
                if column.use not in likelihoods:
                    likelihoods[column.use] = np.ones((len(rows), len(meaning.likelihoods)))
                likelihoods[column.use][row], codes[row, at] = meaning.likelihoods, MISSING
            else:
                self._summary.mismatches.add(column, text_of(cell), meaning.problem, numbers[row])
        by_use = {use: codes[:, at] for use, at in self._places.items()}
        states = np.full((len(rows), len(network.nodes)), MISSING, np.int16)
        for use in by_use.keys() & network.index.keys():
            states[:, network.index[use]] = by_use[use]
        weights = by_use[WEIGHTS].copy() if WEIGHTS in by_use else np.ones(len(rows))
        values = {
            use: np.array([each.value or NO_VALUE for each in self._meanings(use, rows)], float)
            for use in self._places
            if use in self._measured
        }
        self._summary.case_count += len(rows)
        cases = CaseRows(states, weights, np.array(numbers), likelihoods, values)
        if self._faults:
            records = map(FaultRecord, *(self._causes(use, rows) for use in NAMING_CAUSES))
            cases, is_overruled = self._faults.entered(cases, records)
            for number in cases.numbers[is_overruled].tolist():
                self._summary.overruled.add(number)
        return cases, by_use

    def _meanings(self, use: int, rows: list[Row]) -> Iterable[Meaning]:
        at = self._places[use]
        return map(self._known[at].meaning, (row[self._columns[at].position] for row in rows))

    def _causes(self, use: int, rows: list[Row]) -> Iterable[Faults | None]:
        """A blank fault is unknown, whereas a blank repair was not made."""
        if use not in self._places:
            return itertools.repeat(None)
        meanings = self._meanings(use, rows)
        return (None if use == FAULT and each.code < 0 else each.faults for each in meanings)
