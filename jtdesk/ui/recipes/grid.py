"""A form's grid: how it looks, and how the mouse and the keyboard work it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from jtdesk.document.typed.numbers import quoted
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition
from jtdesk.ui.icons import draw_icon
from jtdesk.ui.recipes.forms.form import Cell, Form
from jtdesk.ui.theme import colours, strong
from jtdesk.ui.widgets.fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.menus import offer
from jtdesk.ui.widgets.plain import LEFT, RIGHT, draw_line, plain_tip
from jtdesk.ui.widgets.views import ROOT, Index, PaintedTable, draw_box

Apply = Callable[[Callable[[], Definition], str], bool]
"""Takes what makes the new recipe, and the text typed for it. Says whether it was accepted."""

_Key, _Role = Qt.Key, Qt.ItemDataRole
_EXITS = (*ENTER_KEYS, _Key.Key_Tab, _Key.Key_Backtab, _Key.Key_Up, _Key.Key_Down)
_MOVES: dict[int, tuple[int, int]] = {
    **dict.fromkeys((*ENTER_KEYS, _Key.Key_Down), (1, 0)),
    **{_Key.Key_Up: (-1, 0), _Key.Key_Left: (0, -1), _Key.Key_Right: (0, 1)},
}
_NARROWEST = 64


class _Cells(QAbstractTableModel):
    form: Form[Any]

    def __init__(self, parent: PaintedTable) -> None:
        super().__init__(parent)
        self.headings: list[Cell] = []
        self.rows = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        return _told(self.form.cell(index.row(), index.column()), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        is_asked = orientation == Qt.Orientation.Horizontal and section < len(self.headings)
        is_text = role in (_Role.DisplayRole, _Role.ToolTipRole)
        return _told(self.headings[section], role) if is_asked and is_text else None


def _told(cell: Cell, role: int) -> str:
    return plain_tip(cell.tip or cell.text) if role == _Role.ToolTipRole else cell.text


def _draw_heading(painter: QPainter, rect: QRectF, cell: Cell, view: QHeaderView) -> None:
    """A heading with a bar stands over numbers."""
    font = strong(view.font())
    font.setPointSizeF(font.pointSizeF() * 0.94)
    painter.fillRect(rect, colours().canvas)
    side = RIGHT if cell.bar else LEFT
    draw_line(
        painter,
        rect.adjusted(8, 0, -10 * bool(cell.bar), 0),
        cell.text,
        font,
        colours().muted,
        side,
    )


class _Header(QHeaderView):
    def __init__(self, cells: _Cells) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._cells = cells
        self.setFixedHeight(self.fontMetrics().height() + 8)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        _draw_heading(painter, QRectF(rect), self._cells.headings[column], self)


class Grid(PaintedTable):
    def __init__(self, apply: Apply) -> None:
        super().__init__(row_padding=9)
        self._apply = apply
        self._layout: object = None
        self.cells = _Cells(self)
        self.setHorizontalHeader(_Header(self.cells))
        self.setModel(self.cells)
        self.setAccessibleName("Recipe")
        self.setMinimumHeight(50)

    def show_form(self, form: Form[Any]) -> None:
        cells, nodes = self.cells, (form.node, *form.family.parents)
        headings, rows = form.headings(), form.row_count()
        layout = type(form), rows, [(node.key, node.state_keys) for node in nodes]
        is_new, self._layout = layout != self._layout, layout
        if is_new:
            for editor in self.viewport().findChildren(InlineEditor):
                editor.dismiss()
            cells.beginResetModel()
        cells.form, cells.headings, cells.rows = form, headings, rows
        if is_new:
            cells.endResetModel()
            self._start()
        self._size_columns()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def _start(self) -> None:
        """At the first number to type, or else the first choice."""
        if self.cells.rows:
            first = [self.cells.form.cell(0, at) for at in range(len(self.cells.headings))]
            column = next((at for at, cell in enumerate(first) if cell.enter), len(first) - 1)
            self.setCurrentIndex(self.cells.index(0, column))
            self.scrollToTop()

    def _size_columns(self) -> None:
        """The first column takes what the others leave."""
        metrics, room = self.fontMetrics(), self.viewport().width()
        wanted = [metrics.horizontalAdvance(cell.text) + 20 for cell in self.cells.headings]
        even = room // max(len(wanted), 1)
        widths = [max(min(max(each, even * 3 // 4), even * 5 // 4), _NARROWEST) for each in wanted]
        widths[:1] = [max(room - sum(widths[1:]), _NARROWEST)]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        cell, palette, font = self.cells.form.cell(row, column), colours(), self.font()
        if cell.is_heading:
            _draw_heading(painter, rect, cell, self.horizontalHeader())
            return
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), palette.border)
        inner, colour = rect.adjusted(8, 0, -4, -1), getattr(palette, cell.colour)
        if cell.enter is not None:
            bar = rect.adjusted(5, 3, -5, -4)
            draw_box(painter, bar, 4, palette.canvas)
            bar.setWidth(bar.width() * cell.bar)
            if bar.width() >= 0.5:
                draw_box(painter, bar, 4, palette.accent_soft)
            draw_line(painter, inner.adjusted(0, 0, -6, 0), cell.text, font, colour, RIGHT)
        elif cell.choices is not None:
            inner.setWidth(
                min(inner.width() - 16, self.fontMetrics().horizontalAdvance(cell.text) + 2)
            )
            draw_line(painter, inner, cell.text, font, colour)
            square = QRectF(inner.right(), inner.center().y() - 8, 16, 16)
            draw_icon(painter, square, "menu-down", palette.muted)
        else:
            draw_line(painter, inner, cell.text, font, colour)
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
            entries = [
                (c.text, partial(self._apply, c.make, ""), c.is_chosen) for c in cell.choices()
            ]
            offer(self.viewport(), rect.bottomLeft(), entries)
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
        if event.key() in _MOVES:
            self._step(*_MOVES[event.key()])
        elif event.key() == _Key.Key_Backtab:
            self._step(0, -1)
        elif not self._step(0, 1) and self._step(1, 0):
            row, columns = self.currentIndex().row(), range(len(self.cells.headings))
            numbers = (at for at in columns if self.cells.form.cell(row, at).enter)
            self.setCurrentIndex(self.cells.index(row, next(numbers, columns[-1])))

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


def _entered(cell: Cell, text: str) -> Definition:
    """A choice can be typed by its first letters."""
    if cell.enter is not None:
        return cell.enter(text)
    choices, typed = cell.choices() if cell.choices else (), text.strip().casefold()
    fitting = [each for each in choices if each.text.casefold() == typed] or [
        each for each in choices if each.text.casefold().startswith(typed)
    ]
    if len(fitting) != 1:
        raise ModelError(f"{quoted(text)} fits {'several states' if fitting else 'no state'}.")
    return fitting[0].make()
