"""A case file matched to a model, and read block by block in constant memory."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from jtdesk.files.cases.cells import text_of
from jtdesk.files.cases.columns import (
    FAULT,
    IDENTITY,
    NAMING_CAUSES,
    SEQUENCE,
    STEP,
    UNUSED,
    VISIT_HEADING,
    WEIGHTS,
    CaseColumn,
    Corrections,
    holds_visits,
    match_columns,
)
from jtdesk.files.cases.data_rows import DataRows
from jtdesk.files.cases.dataframes import frame_table
from jtdesk.files.cases.fault_column import FaultFindings, FaultParser
from jtdesk.files.cases.header import Header, find_header, named_sheet, sheets_of
from jtdesk.files.cases.kept_matching import Matching, digest, heading_digest
from jtdesk.files.cases.mismatches import MismatchError
from jtdesk.files.cases.name_matching import loose
from jtdesk.files.cases.reading_notices import LISTED, ReadingSummary
from jtdesk.files.cases.row_decoder import RowDecoder
from jtdesk.files.cases.sequences import CaseBlock, Sequences
from jtdesk.files.cases.steps import NodeHeadings
from jtdesk.files.cases.values import CellParser, IdentityParser, StateParser, StepParser
from jtdesk.model.case_rows import CaseRows, value_matters
from jtdesk.model.errors import FileError
from jtdesk.model.identity import identity_of
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import excerpt, joined

_VISIT_CODE = re.compile(r"#\w+$|.+:\d\d:\d\d$")
"""What the page puts after a visit's time, or else a time to the second."""


class CaseFile:
    """Opening one reads only its first rows. It belongs to one thread at a time."""

    def __init__(
        self, source: Path | Any, network: Network, corrections: Corrections | None = None
    ) -> None:
        """A `source` that is no path is what `frame_table` takes."""
        self.path = source if isinstance(source, Path) else None
        self.name = f"“{self.path}”" if self.path else "The table"
        """For the start of a sentence."""
        self.source, self.model = source, network.template or network
        self.network = network = unroll(network)
        """The cases are those of this network."""
        self.corrections = corrections = corrections or Corrections()
        first, kept = corrections.first_step, Matching.of(network)
        names = NodeHeadings(network, first if isinstance(first, int) else 0)
        for text, use in itertools.product(corrections.missing, kept.values):
            kept = kept.without(text, use)
        self.matching = kept.adding(corrections.columns, corrections.values)
        self.sheet_names: list[str] = []
        self._rival_sheets: list[str] = []
        if (path := self.path) is None:
            table = frame_table(source)
            self.header = Header(table, 1, next(table.rows(UNWATCHED.advance)) or [""])
        else:
            sheets, headings = sheets_of(path, corrections.encoding), self.matching.columns
            self.sheet_names = [sheet.name for sheet in sheets if sheet.name]
            self.header, self._rival_sheets = find_header(
                path,
                [named_sheet(path, sheets, corrections.sheet)] if corrections.sheet else sheets,
                corrections.encoding,
                cache(lambda text: heading_digest(text) in headings or bool(names.find(text))),
            )
        self.columns = match_columns(self.header, network, names, corrections, kept)
        self.is_visits = holds_visits(self.header)
        self._uses = {column.use for column in self.columns}
        self.is_long = STEP in self._uses
        self._of_rows = self.model if self.is_long else network
        self._data = DataRows(self.header, self.columns, len(self._of_rows.nodes))
        self.summary = ReadingSummary()
        self._marks: dict[int, set[str]] | None = None
        self._progress = UNWATCHED

    @property
    def nodes(self) -> list[NodeKey]:
        """Those that have a column. The fault found is a column of all the causes."""
        own = [column.use for column in self.columns if column.node]
        causes = [node.key for node in self._of_rows.cause_nodes if self.names_faults]
        keys = dict.fromkeys([*own, *causes])
        if self.is_long:
            return [at for at in self.network.index if self.model.locate(at)[0] in keys]
        return list(keys)

    @property
    def names_faults(self) -> bool:
        return FAULT in self._uses

    @property
    def case_columns(self) -> list[CaseColumn]:
        """Those whose cells in a `CaseBlock` hold for the whole case."""
        return [c for c in self.columns if not self.is_long or c.use in (SEQUENCE, WEIGHTS)]

    def blocks(
        self,
        progress: Progress = UNWATCHED,
        unread: Collection[int] = (),
        target: NodeKey | None = None,
    ) -> Iterator[CaseBlock]:
        """Yields blocks until the first mismatch, then reads on and raises them all together.

        `unread` holds uses. Name the `target` if the cases are to test its prediction: the fault
        found then tells nothing of its rivals, which would give the answer away.
        """
        if not self.network.nodes:
            raise FileError(f"{self.name} cannot be used, as the model has no nodes.")
        is_matched = not any(column.problem for column in self.columns)
        if is_matched and not self.nodes and IDENTITY not in self._uses:
            headings = ", ".join(excerpt(column.label) for column in self.columns[:LISTED])
            some = ", ".join(excerpt(node.name) for node in self.network.nodes[:LISTED])
            raise self._mismatch(
                f"{self.name}, row {self.header.number}: No heading matches a node. The "
                f"headings begin {headings}; the nodes begin {some}."
            )
        for block in self.all_blocks(progress, unread, target):
            if is_matched and not (self.summary.mismatches or self.is_long):
                yield block
        if self.summary.mismatches or not is_matched:
            told = self.summary.mismatches.sentences(self.columns)
            raise self._mismatch(*(f"{self.name}, {each}" for each in told))
        if not self.summary.case_count:
            raise FileError(f"{self.name} has no cases below its headings.")
        if not self.nodes:
            raise self._mismatch(f"{self.name}: No heading matches a node.")
        if self.summary.sequences:
            yield from self.summary.sequences.blocks()

    def _mismatch(self, *lines: str) -> MismatchError:
        return MismatchError("\n".join([*lines, *self.header.sheet.doubts]))

    def cases(
        self, progress: Progress = UNWATCHED, target: NodeKey | None = None
    ) -> Iterator[CaseRows]:
        return (block.cases for block in self.blocks(progress, target=target))

    def visit_codes(self, progress: Progress = UNWATCHED) -> dict[int, str]:
        """By row. They tell visits apart, which often have the same findings."""
        columns = [c for c in self.columns if self.is_visits and loose(c.label) == VISIT_HEADING]
        return {
            number: found[0]
            for column in columns
            for numbers, rows in self._data.blocks(progress, ReadingSummary())
            for number, row in zip(numbers, rows, strict=True)
            if (found := _VISIT_CODE.search(text_of(row[column.position])))
        }

    def all_blocks(
        self, progress: Progress, unread: Collection[int] = (), target: NodeKey | None = None
    ) -> Iterator[CaseBlock]:
        """The file's rows. It goes on past mismatches, which `summary` collects."""
        self.summary = summary = ReadingSummary()
        network = self._of_rows
        if self.is_long and not any(column.problem for column in self.columns):
            summary.sequences = Sequences(self.network, self.columns, summary.mismatches)
        self._progress = replace(progress, on_advance=None)
        used = [c for c in self.columns if c.use not in (UNUSED, SEQUENCE, *unread)]
        parsers = [self.parser_for(column) for column in used]
        measured = {c.use for c in used if c.node and self._value_matters(c.use)}
        faults = None
        if any(column.use == FAULT for column in used):
            faults = FaultFindings(network, unread, target and network.locate(target)[0])
        decoder = RowDecoder(network, used, parsers, measured, faults, summary)
        unheaded = [c for c in self._unused() if not text_of(self.header.cells[c.position])]
        for numbers, rows in self._data.blocks(progress, summary):
            cases, codes = decoder.decode(numbers, rows)
            for column in unheaded:
                self._data.check_unheaded(column, numbers, rows, summary)
            block = CaseBlock(cases, rows)
            if summary.sequences:
                summary.sequences.add(block, codes[STEP].copy())
            yield block
        if summary.sequences:
            summary.sequences.arrange(self.corrections.first_step)
            summary.case_count = len(summary.sequences.first_rows)

    def _value_matters(self, use: NodeKey) -> bool:
        """Without a step: at any step, which its clones stand for."""
        if use in self.network.index:
            return value_matters(self.network, use)
        clones = (node.key for clone, node in self.model.clones.items() if clone.node == use)
        return any(value_matters(self.model, key) for key in (use, *clones))

    def _unused(self) -> list[CaseColumn]:
        """The columns that are left out without the user having said so."""
        return [c for c in self.columns if c.use == UNUSED and not c.is_chosen]

    def parser_for(self, column: CaseColumn) -> CellParser:
        mark: Callable[[], str] = partial(self._decimal_mark, column)
        corrected = self.matching.values.get(column.subject, {})
        if column.use in NAMING_CAUSES:
            return FaultParser(self._of_rows, corrected, self.corrections.missing)
        if column.use == IDENTITY:
            return IdentityParser(identity_of(self.network))
        if column.use == STEP and self.model.timeline:
            return StepParser(mark, self.model.timeline.unit)
        if column.node is None:
            return CellParser(mark)
        if self.is_visits:
            # A state's identifier means that state, whatever it means in other files.
            own = set(map(digest, column.node.state_names))
            corrected = {text: each for text, each in corrected.items() if text not in own}
        return StateParser(
            column.node,
            corrected,
            self.corrections.missing,
            mark,
            self.header.sheet.is_tool_format,
            self._value_matters(column.use),
        )

    def notices(self) -> list[str]:
        """What the last reading left out or took for granted."""
        summary, told = self.summary, list(self.header.sheet.doubts)
        told += summary.sequences.notices if summary.sequences else []
        steps = [self.model.locate(c.use)[1] or 0 for c in self.columns if c.use != c.subject]
        if (timeline := self.model.timeline) and (start := min(steps, default=0)):
            told.append(
                f"The columns start at {timeline.text(start)}, and the model at 0. If they are "
                "meant to start together, say which is the file's first step."
            )
        if self._rival_sheets:
            others = ", ".join(map(excerpt, self._rival_sheets))
            told.append(f"The sheet {excerpt(self.header.sheet.name)} was read, and not {others}.")
        unused = [
            excerpt(c.label) for c in self._unused() if text_of(self.header.cells[c.position])
        ]
        if unused:
            told.append(f"Not used, as they match no node: {joined(unused, LISTED + 1)}.")
        if left := [excerpt(c.label) for c in self.columns if c.is_kept and c.use == UNUSED]:
            told.append(f"Not used, as was chosen for this model: {joined(left, LISTED)}.")
        return [*told, *summary.notices()]

    def _decimal_mark(self, column: CaseColumn) -> str:
        """The one that the column's other numbers prove, or else the file's; or ""."""
        if given := self.corrections.decimal_mark or self.header.sheet.decimal_mark:
            return given
        if self.is_visits and self.header.sheet.separator == ",":
            return "."
        if self._marks is None:
            self._marks = self._proven_marks()
        marks = self._marks[column.position] or set().union(*self._marks.values())
        if len(marks) != 1:
            return ""
        return self.summary.decimal_marks.setdefault(column.label, min(marks))

    def _proven_marks(self) -> dict[int, set[str]]:
        used = {c.position: self.parser_for(c) for c in self.columns if c.node or c.use == WEIGHTS}
        marks: dict[int, set[str]] = {position: set() for position in used}
        for _, rows in self._data.blocks(self._progress, ReadingSummary()):
            for position, values in used.items():
                for cell in {row[position] for row in rows}:
                    if isinstance(cell, str) and len(found := values.readings(cell)) == 1:
                        marks[position].update(found)
        return marks
