"""A utility's table: the parents, one number for each row, and its source."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from jtdesk.document.document import Document, Edit
from jtdesk.document.table_editing.copying import copy_lines
from jtdesk.document.table_editing.utilities import pasted_utilities, with_utilities
from jtdesk.model.decisions.utility import UNFILLED, UtilityTable
from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Family
from jtdesk.text.phrases import counted
from jtdesk.text.typed_numbers import Typed, no_longer_followed
from jtdesk.text.typed_utilities import editable_utility, read_utility
from jtdesk.text.utilities import utility_text
from jtdesk.ui.recipes.grid import paint_expression
from jtdesk.ui.recipes.parameter_dialog import ParameterOffer
from jtdesk.ui.tables.clipboard import decimal_mark, put_on_clipboard
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.headings import HeadedCells, Heading, HeadingRow
from jtdesk.ui.widgets.plain_text import LEFT, RIGHT, draw_line
from jtdesk.ui.widgets.range_grid import EXIT_KEYS, RangeGrid
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.theme import colours, faded
from jtdesk.ui.widgets.views import draw_rule

_PADDING, _DIGITS = 12, 10
_VALUE_TIP = "Higher is better, so a cost is negative. Type “forbidden” for what may not be risked."


class _Cells(HeadedCells):
    family: Family
    table: UtilityTable

    @property
    def value_column(self) -> int:
        return len(self.headings) - 2

    def text(self, row: int, column: int) -> str:
        if column < self.value_column:
            return self.family.given(row)[column].label
        if column > self.value_column:
            return str(self.table.sources[row])
        value = float(self.table.values[row])
        return "not filled in" if math.isnan(value) else utility_text(value, digits=_DIGITS)

    def typed(self, row: int) -> Typed:
        return Typed(float(self.table.values[row]), self.family.node.expressions.get(row, ""))

    def spoken(self, row: int, column: int) -> str:
        expression = self.typed(row).expression if column == self.value_column else ""
        return " = ".join(filter(None, [expression, self.text(row, column)]))


class UtilityGrid(RangeGrid):
    def __init__(self, document: Document, footer: TableFooter) -> None:
        super().__init__(row_padding=10)
        self._document, self._footer = document, footer
        self._offer = ParameterOffer(self, document)
        self.cells = _Cells(self)
        self.setHorizontalHeader(HeadingRow(self.cells, _PADDING))
        self.setModel(self.cells)
        self.setAccessibleName("Utilities")
        self.dismiss_note = footer.dismiss

    @property
    def main_columns(self) -> range:
        return range(self.cells.value_column, self.cells.value_column + 1)

    def show_table(self, family: Family, table: UtilityTable, is_new: bool) -> None:
        for editor in self.editors if is_new else ():
            editor.dismiss()
        self.cells.family, self.cells.table, unit = family, table, family.node.unit
        headings = [Heading(parent.label, width=70, stretches=True) for parent in family.parents]
        headings += [
            Heading(f"Utility ({unit})" if unit else "Utility", True, _VALUE_TIP, 150, True),
            Heading("Source", False, "Where the number comes from.", 90, True),
        ]
        self.cells.reshape(headings, family.row_count)
        self.size_columns()
        self.viewport().update()
        if is_new:
            self.go_to_row(next(iter(table.unfilled_rows[:1].tolist()), 0))

    def go_to_row(self, row: int) -> None:
        self.executeDelayedItemsLayout()
        self.go_to(row, self.cells.value_column)

    def size_columns(self) -> None:
        if self.cells.headings:
            self.share_width(self.cells.headings)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        palette, font, text = colours(), self.font(), self.cells.text(row, column)
        if self.cursor_cell != self.corner and row in self.lines and column in self.columns:
            painter.fillRect(rect, faded(palette.accent, 0.1))
        draw_rule(painter, rect)
        inner = rect.adjusted(_PADDING, 0, -_PADDING, -1)
        if column == self.cells.value_column:
            value, expression = self.cells.typed(row)
            font.setItalic(math.isnan(value))
            colour = palette.warning if math.isnan(value) else palette.text
            draw_line(painter, inner, text, font, colour, RIGHT)
            if expression:
                paint_expression(painter, inner, expression, text, font)
        else:
            is_source = column > self.cells.value_column
            draw_line(painter, inner, text, font, palette.muted if is_source else palette.text)
        self.paint_cursor(painter, rect, row, column)

    # Editing

    def _change(self, label: str, edit: Edit, retry: Callable[[], object] | None = None) -> bool:
        """One undoable edit, or the reason in the footer. `label` is followed by the node's."""
        document, node = self._document, self.cells.family.node
        try:
            new = edit(document.network)
        except JtdeskError as error:
            self._footer.refuse(str(error), retry and self._offer.choices(error, retry))
            return False
        document.edit(f"{label} {node.label}", lambda _: new)
        self._footer.tell(no_longer_followed(node, new.node(node.key)))
        return True

    def _put(self, label: str, typed: Mapping[int, Typed]) -> bool:
        key = self.cells.family.node.key
        return self._change(label, lambda network: with_utilities(network, key, typed))

    def start_typing(self, typed: str = "") -> None:
        cells, row = self.cells, self.cursor_cell[0]
        if is_number := self.cursor_cell[1] <= cells.value_column:
            self.select((row, cells.value_column), (self.corner[0], cells.value_column))
            text = cells.typed(row).expression or editable_utility(cells.typed(row).value)
        else:
            text = cells.text(*self.cursor_cell)
        self.reveal(self.cursor_cell)
        enter = partial(self._enter_number if is_number else self._enter_source, cells.family, row)
        box = InlineEditor(self.viewport(), self.editor_rect, text, enter, self.move_on, EXIT_KEYS)
        box.setAccessibleName(cells.headings[self.cursor_cell[1]].text)
        box.setAlignment(RIGHT if is_number else LEFT)
        if typed:
            box.insert(typed)

    def _is_shown(self, family: Family) -> bool:
        """Whether the rows still mean what they did when the typing began."""
        now, network = self.cells.family, self._document.network
        is_same = (now.node.key, now.parent_keys) == (family.node.key, family.parent_keys)
        return is_same and now.node.key in network.index and network.node(now.node.key) == now.node

    def _enter_number(self, family: Family, row: int, text: str) -> bool:
        node = self.cells.family.node
        return not self._is_shown(family) or self._change(
            "Edit the table of",
            lambda now: with_utilities(now, node.key, {row: read_utility(text, node.unit, now)}),
            lambda: self._enter_number(family, row, text) and self.setFocus(),
        )

    def _enter_source(self, family: Family, row: int, text: str) -> bool:
        return not self._is_shown(family) or self._set_sources(range(row, row + 1), text.strip())

    def _set_sources(self, rows: range, text: str) -> bool:
        key, table = self.cells.family.node.key, self.cells.table.with_sources(rows, text)
        return self._change("Set sources in", lambda network: define(network, key, table))

    @property
    def _is_in_sources(self) -> bool:
        return self.columns.start > self.cells.value_column

    def _clear(self) -> None:
        if self._is_in_sources:
            self._set_sources(self.lines, "")
        else:
            self._put("Clear cells of", dict.fromkeys(self.lines, Typed(UNFILLED)))

    def _fill_down(self) -> None:
        """With one row selected, it copies the row above."""
        top = max(self.lines.start - (len(self.lines) == 1), 0)
        if self._is_in_sources:
            self._set_sources(self.lines, self.cells.text(top, self.columns.start))
        else:
            self._put("Fill down in", dict.fromkeys(self.lines, self.cells.typed(top)))

    def _copy(self) -> None:
        """Only all the parents together name a row, so they come with the headings."""
        cells, columns = self.cells, self.columns
        if has_names := columns.start < cells.value_column:
            columns = range(max(columns.stop, cells.value_column + 1))

        def cell(row: int, column: int) -> tuple[str, float | None]:
            if column != cells.value_column:
                return cells.text(row, column), None
            value = cells.typed(row).value
            text = editable_utility(value).replace(".", decimal_mark())
            return text, value if math.isfinite(value) else None

        def lines() -> Iterator[list[tuple[str, float | None]]]:
            if has_names:
                yield [(cells.headings[column].text, None) for column in columns]
            yield from ([cell(row, column) for column in columns] for row in self.lines)

        put_on_clipboard(copy_lines(lines, len(self.lines) * len(columns)))

    def _cut(self) -> None:
        self._copy()
        self._clear()

    def _paste(self) -> None:
        text, key = QApplication.clipboard().text(), self.cells.family.node.key
        if self._is_in_sources:
            self._set_sources(self.lines, " ".join(text.split()))
            return
        try:
            typed = pasted_utilities(text, self._document.network, key, self.lines)
        except JtdeskError as error:
            self._footer.refuse(f"{error} Nothing was changed.")
            return
        if self._put("Paste into", typed):
            self._footer.tell(f"Pasted {counted(len(typed), 'number')}.")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.cell_at(event.position()) == self.cursor_cell:
            self.start_typing()

    commands = (
        CellCommand("Cut", _cut),
        CellCommand("Copy", _copy),
        CellCommand("Paste", _paste),
        CellCommand("Clear", _clear),
        CellCommand("Fill down", _fill_down),
        CellCommand("Edit the cell", start_typing),
        CellCommand("Select all", RangeGrid.select_all),
    )
