"""The rows below a header that are cases, without comments, totals, units and notes."""

import itertools
from collections.abc import Iterator, Sequence

from jtdesk.files.cases.cells import Row, filled_width, text_of
from jtdesk.files.cases.columns import CaseColumn
from jtdesk.files.cases.header import Header
from jtdesk.files.cases.mismatches import Occurrences
from jtdesk.files.cases.name_matching import state_names
from jtdesk.files.cases.reading_notices import ReadingSummary
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import excerpt

_CELLS_PER_BLOCK = 100_000
_TOTALS = {
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "summe",
    "gesamt",
}
_COMMENTS = ("# ", "// ", "```")


class DataRows:
    def __init__(self, header: Header, columns: Sequence[CaseColumn], node_count: int) -> None:
        self._header, self._columns, self._node_count = header, columns, node_count
        first = columns[0].node
        self._first_states = None if first is None else state_names(first)
        spellings = (way(word) for word in _TOTALS for way in (str, str.upper, str.capitalize))
        self._totals = {word + end for word in spellings for end in ("", ":")}
        self._first_cells = {header.cells[0], *self._totals}
        """A full row that begins otherwise, and is not the first, is a case."""

    def blocks(
        self, progress: Progress, summary: ReadingSummary
    ) -> Iterator[tuple[list[int], list[Row]]]:
        """The rows that are cases, and their numbers, a block at a time."""
        header, width = self._header, len(self._columns)
        rows = itertools.islice(
            enumerate(header.sheet.rows(progress.advance), 1), header.number, None
        )
        size = _CELLS_PER_BLOCK // max(width, self._node_count, 20) + 1
        first_cells, first = self._first_cells, header.number + 1
        while block := list(itertools.islice(rows, size)):
            progress.check()
            numbers, kept = [], []
            for number, row in block:
                # Most rows are seen to be cases at a glance.
                is_plain = len(row) == width and row[0] not in first_cells and number != first
                is_plain = is_plain and bool(text_of(row[-1] or row[width // 2]))
                is_plain = is_plain or header.sheet.is_bare
                if corrected := (row if is_plain else self._padded(number, row, summary)):
                    numbers.append(number)
                    kept.append(corrected)
            if kept:
                yield numbers, kept

    def _padded(self, number: int, row: Row, summary: ReadingSummary) -> Row | None:
        """The row with one cell for each column, or None if it is not a case."""
        filled, width, header = filled_width(row), len(self._columns), self._header
        if not filled:
            return None
        if self._is_no_case(number, row, filled):
            summary.skipped.add(number)
            return None
        if filled > width or (filled < width and not header.sheet.shows_blanks):
            summary.mismatches.misshapen.add(number)
            return None
        return row if len(row) == width else [*row[:width], *[""] * (width - len(row))]

    def check_unheaded(
        self, column: CaseColumn, numbers: list[int], rows: list[Row], summary: ReadingSummary
    ) -> None:
        """A state beside a blank in its node's column is misplaced. Column A may number rows."""
        at = column.position
        filled = [(number, row) for number, row in zip(numbers, rows, strict=True) if row[at] != ""]
        beside = [(c.position, c.node) for c in self._columns[at - 1 : at + 2] if at and c.node]
        where = summary.unheaded.setdefault(column.label, Occurrences())
        for number, row in filled:
            if text := text_of(row[at]):
                where.add(number)
            for position, node in beside:
                if row[position] == "" and state_names(node).find(text):
                    problem = f"has no heading, and may belong under {excerpt(node.label)}"
                    summary.mismatches.add(column, text, problem, number)
                    break

    def _is_no_case(self, number: int, row: Row, filled: int) -> bool:
        """`filled` is the row's width without its blank end."""
        first, width = text_of(row[0]), len(self._columns)
        if width > 1 and row == self._header.cells:
            return True
        if first and self._first_states and self._first_states.find(first):
            return False
        is_short = len(row) < width
        if first.startswith(_COMMENTS) and (is_short or filled == 1):
            return True
        if first in self._totals:
            return True
        if filled == 1 and self._first_states is None:
            return ": " in first or (is_short and " " in first)
        return number == self._header.number + 1 and self._names_units(row)

    def _names_units(self, row: Row) -> bool:
        """Under a node only its own unit will do, as numbers in another would be misread."""
        pairs = [(c.node, text) for c, text in zip(self._columns, map(text_of, row), strict=False)]
        own = [(node, text) for node, text in pairs if node and text]
        if own:
            return all(_is_unit(text.strip("[]()"), node) for node, text in own)
        return all(text[0] + text[-1] in ("[]", "()") for _, text in pairs if text)


def _is_unit(text: str, node: Node) -> bool:
    """A dash says that a number has none."""
    is_usual = text == node.unit or (text == "-" and is_numeric(node))
    return bool(text) and is_usual and text not in node.state_names
