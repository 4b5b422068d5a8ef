"""A form's grid: how it looks, and how the mouse and the keyboard work it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from jtdesk.document.table_editing.locks import grid_of
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition
from jtdesk.text.phrases import excerpt
from jtdesk.ui.recipes.curves import curve_pen
from jtdesk.ui.recipes.forms.form import Form, FormCell, FormChoice
from jtdesk.ui.widgets.headings import (
    HeadedCells,
    Heading,
    HeadingRow,
    heading_font,
    near,
    shortened,
)
from jtdesk.ui.widgets.icons import draw_leading_icon
from jtdesk.ui.widgets.menus import offer
from jtdesk.ui.widgets.plain_text import LEFT, RIGHT, draw_line, plain_tip
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours, resized
from jtdesk.ui.widgets.views import Index, PaintedTable, draw_box

Apply = Callable[[Callable[[], Definition], str], bool]
"""Takes what makes the new recipe, and the text typed for it. Says whether it was accepted."""

_Key, _Role = Qt.Key, Qt.ItemDataRole
_EXITS = (*ENTER_KEYS, _Key.Key_Tab, _Key.Key_Backtab, _Key.Key_Up, _Key.Key_Down)
_MOVES: dict[int, tuple[int, int]] = {
    _Key.Key_Down: (1, 0),
    _Key.Key_Up: (-1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_NARROWEST, _WITH_EXPRESSION = 58, 150


def offer_choices(parent: QWidget, at: QPoint, choices: Sequence[FormChoice], apply: Apply) -> None:
    offer(parent, at, [(c.text, partial(apply, c.make, ""), c.is_chosen) for c in choices])


def paint_expression(painter: QPainter, rect: QRectF, text: str, number: str, font: QFont) -> None:
    """What a number follows, in the room that is left before it."""
    room = rect.adjusted(0, 0, -QFontMetrics(font).horizontalAdvance(number) - 6, 0)
    font = resized(font, 0.9)
    if room.width() < QFontMetrics(font).horizontalAdvance(text[:3] + "…"):
        text, room = "ƒ", rect
    else:
        metrics = QFontMetrics(font)
        width = int(room.width()) - metrics.horizontalAdvance(" = ")
        text = f"{metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)} ="
    draw_line(painter, room, text, font, colours().accent)


class _FormModel(HeadedCells):
    form: Form[Any]

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        cell = self.form.cell(index.row(), index.column())
        return plain_tip(cell.tip or cell.text) if role == _Role.ToolTipRole else cell.text


def _heading(cell: FormCell) -> Heading:
    """One with a bar stands over numbers."""
    return Heading(cell.text, bool(cell.bar), cell.tip)


class FormGrid(PaintedTable):
    def __init__(self, apply: Apply) -> None:
        super().__init__(row_padding=9)
        self._apply = apply
        self._layout: object = None
        self.cells = _FormModel(self)
        self._header = HeadingRow(self.cells, padding=8)
        self.setHorizontalHeader(self._header)
        self.setModel(self.cells)
        self.setAccessibleName("Recipe")
        self.setMinimumHeight(50)

    def show_form(self, form: Form[Any]) -> None:
        layout = type(form), form.row_count(), grid_of(form.family)
        is_new, self._layout, self.cells.form = layout != self._layout, layout, form
        if is_new:
            for editor in self.viewport().findChildren(InlineEditor):
                editor.dismiss()
        self.cells.reshape([_heading(cell) for cell in form.headings()], form.row_count())
        if is_new:
            self._start()
        self._size_columns()
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        self.setFocus()
        self._move_to(row, column)

    def _move_to(self, row: int, column: int) -> None:
        self.executeDelayedItemsLayout()
        self.setCurrentIndex(self.cells.index(row, column))
        self.scrollTo(self.currentIndex())

    def _start(self) -> None:
        """At the first number to type, or else the first choice. One still to fill comes first."""
        if rows := range(self.cells.row_count):
            form = self.cells.form
            first = [form.cell(0, at) for at in range(len(self.cells.headings))]
            column = next((at for at, cell in enumerate(first) if cell.enter), len(first) - 1)
            row = next((at for at in rows if form.cell(at, column).colour == "warning"), 0)
            self.scrollToTop()
            self._move_to(row, column)

    def _size_columns(self) -> None:
        """The first column takes what the others leave."""
        measure, room = (
            QFontMetrics(heading_font(self.font())).horizontalAdvance,
            self.viewport().width(),
        )
        wanted = [measure(heading.text) + 16 for heading in self.cells.headings]
        even, least = room // max(len(wanted), 1), scaled(_NARROWEST)
        widths = [max(min(max(each, even * 3 // 4), even * 5 // 4), least) for each in wanted]
        for place in self.cells.form.expressions if wanted else ():
            if not isinstance(place, str):
                spare = room - sum(widths[1:]) - even
                widths[place[1]] += max(min(scaled(_WITH_EXPRESSION) - widths[place[1]], spare), 0)
        widths[:1] = [max(room - sum(widths[1:]), least)]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        cell, palette, font = self.cells.form.cell(row, column), colours(), self.font()
        if cell.is_heading:
            painter.fillRect(rect, palette.canvas)
            self._header.draw(painter, rect, _heading(cell))
            return
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), palette.border)
        inner, colour = rect.adjusted(8, 0, -4, -1), getattr(palette, cell.colour)
        if cell.curve is not None:
            start = QPointF(inner.left(), inner.center().y())
            inner.setLeft(inner.left() + 24)
            painter.setPen(curve_pen(cell.curve))
            painter.drawLine(start, start + QPointF(17, 0))
        if cell.enter is not None:
            bar = rect.adjusted(5, 3, -5, -4)
            draw_box(painter, bar, 4, palette.canvas)
            bar.setWidth(bar.width() * cell.bar)
            if bar.width() >= 0.5:
                draw_box(painter, bar, 4, palette.accent_soft)
            font.setItalic(cell.is_example)
            draw_line(painter, inner.adjusted(0, 0, -6, 0), cell.text, font, colour, RIGHT)
            if cell.expression:
                room = inner.adjusted(2, 0, -6, 0)
                paint_expression(painter, room, cell.expression, cell.text, font)
        elif cell.is_result:
            draw_line(painter, inner.adjusted(0, 0, -6, 0), cell.text, font, colour, RIGHT)
        elif cell.choices is not None:
            width = self.fontMetrics().horizontalAdvance(cell.text) + 2
            inner.setWidth(min(inner.width() - scaled(16), width))
            draw_line(painter, inner, cell.text, font, colour)
            draw_leading_icon(
                painter, inner.translated(inner.width(), 0), "menu-down", palette.muted
            )
        else:
            others = (
                self.cells.form.cell(at, column).text for at in near(row, self.cells.row_count)
            )
            draw_line(
                painter, inner, shortened(cell.text, others, font, inner.width()), font, colour
            )
        if self.hasFocus() and self.currentIndex() == self.cells.index(row, column):
            draw_box(painter, rect.adjusted(2, 0, -2, -1), 6, None, palette.accent, 2)

    def _open(self, typed: str = "") -> None:
        """Start typing in the current cell, or offer its choices."""
        index = self.currentIndex()
        if not index.isValid():
            return
        self.scrollTo(index)
        row, column, rect = index.row(), index.column(), self.visualRect(index)
        cell = self.cells.form.cell(row, column)
        if cell.choices is not None and not typed:
            offer_choices(self.viewport(), rect.bottomLeft(), cell.choices(), self._apply)
        elif cell.is_editable:

            def enter(text: str) -> bool:
                now = self.cells.form.cell(row, column)
                return not text.strip() or self._apply(partial(_entered, now, text), text)

            box = rect.adjusted(2, 0, -2, -1)
            editor = InlineEditor(self.viewport(), box, cell.typed, enter, self._move_on, _EXITS)
            editor.setAccessibleName(self.cells.headings[column].text)
            editor.setAlignment(RIGHT if cell.enter else LEFT)
            if typed:
                editor.insert(typed)

    def _step(self, down: int, across: int) -> bool:
        """To the next cell that can be edited in that direction, if there is one."""
        row, column = self.currentIndex().row() + down, self.currentIndex().column() + across
        while (index := self.cells.index(row, column)).isValid():
            if self.cells.form.cell(row, column).is_editable:
                self.setCurrentIndex(index)
                return True
            row, column = row + down, column + across
        return False

    def _move_on(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and not self.cells.form.reads_across:
            if not self._step(1, 0) and not self._next_line() and self.cells.row_count == 1:
                self._step(0, 1)
        elif event.key() in _MOVES:
            self._step(*_MOVES[event.key()])
        elif event.key() == _Key.Key_Backtab:
            self._step(0, -1)
        elif not self._step(0, 1) and not self._next_line():
            self._step(1, 0)

    def _next_line(self) -> bool:
        """To the first number of the next row, if it has one. A heading is passed over."""
        form, below = self.cells.form, self.currentIndex().row() + 1
        for row in range(below, min(below + 2, self.cells.row_count)):
            for column in range(len(self.cells.headings)):
                if form.cell(row, column).enter:
                    self.setCurrentIndex(self.cells.index(row, column))
                    return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, _Key.Key_F2, _Key.Key_Space):
            self._open()
        elif event.key() in _MOVES:
            self._move_on(event)
        elif event.text().isprintable() and event.text():
            self._open(event.text())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and self.cells.form.cell(index.row(), index.column()).is_editable:
            self.setCurrentIndex(index)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_current = self.indexAt(event.position().toPoint()) == self.currentIndex()
        if is_current and event.button() == Qt.MouseButton.LeftButton:
            self._open()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Nothing: there is no range to drag out."""


def _entered(cell: FormCell, text: str) -> Definition:
    """A choice can be typed by its first letters."""
    if cell.enter is not None:
        return cell.enter(text)
    choices, typed = cell.choices() if cell.choices else (), text.strip().casefold()
    fitting = [each for each in choices if each.text.casefold() == typed] or [
        each for each in choices if each.text.casefold().startswith(typed)
    ]
    if len(fitting) != 1:
        raise ModelError(f"{excerpt(text)} fits {'several states' if fitting else 'no state'}.")
    return fitting[0].make()
