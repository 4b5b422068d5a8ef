"""The grid of numbers: how it looks, and how the keyboard moves through it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from jtdesk.document.document import Document
from jtdesk.ui.icons import draw_icon
from jtdesk.ui.tables.header import Header
from jtdesk.ui.tables.model import TableModel
from jtdesk.ui.theme import colours
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.plain import RIGHT, draw_line
from jtdesk.ui.widgets.views import PaintedTable, draw_box

_Key = Qt.Key
_TABS = (_Key.Key_Tab, _Key.Key_Backtab)
_EXITS = (*ENTER_KEYS, *_TABS, _Key.Key_Up, _Key.Key_Down)
_JUMPS: dict[int, int] = {_Key.Key_Up: 0, _Key.Key_Home: 0, _Key.Key_Down: 1, _Key.Key_End: 1}
_NORMALISE = "Normalise"
_REMARK_WIDTH = 270


class TableView(PaintedTable):
    def __init__(
        self,
        document: Document,
        enter: Callable[[int, int, str], bool],
        normalise: Callable[[int], None],
    ) -> None:
        """`enter` takes a row, a state's position and the typed text."""
        super().__init__(row_padding=14)
        self._enter, self._normalise = enter, normalise
        self._tabbed_from: int | None = None
        self.cells = TableModel(self)
        self.header = Header(document, self.cells)
        self.setHorizontalHeader(self.header)
        self.header.setFocusProxy(self)
        self.setModel(self.cells)
        self.setAccessibleName("Table")
        self.setMinimumHeight(60)
        Intercept(self, QEvent.Type.KeyPress, lambda e: e.key() in _TABS and self._move_on(e))

    def go_to(self, row: int, column: int) -> None:
        columns = self.cells.state_columns
        row = min(max(row, 0), self.cells.rowCount() - 1)
        self.setCurrentIndex(self.cells.index(row, min(max(column, columns[0]), columns[-1])))

    def size_columns(self) -> None:
        if not (columns := self.cells.state_columns):
            return
        metrics, room = self.fontMetrics(), self.viewport().width() - _REMARK_WIDTH
        for column, parent in enumerate(self.cells.family.parents):
            labels = (parent.label, *(state.label for state in parent.states[:30]))
            width = min(max(90, *(metrics.horizontalAdvance(each) + 30 for each in labels)), 190)
            self.setColumnWidth(column, width)
            room -= width
        width = min(max(room // len(columns), metrics.horizontalAdvance("0.00012345") + 18), 170)
        for column in columns:
            self.setColumnWidth(column, width)
        self.setColumnWidth(columns.stop, _REMARK_WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.size_columns()

    # Painting

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        cells, palette, font = self.cells, colours(), self.font()
        is_draft, is_unfilled = row in cells.table.drafts, cells.is_unfilled(row)
        if is_draft:
            painter.fillRect(rect, palette.warning_soft)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), palette.border)
        text, inner = cells.text(row, column), rect.adjusted(12, 0, -10, -1)
        if column < cells.state_columns.start:
            draw_line(painter, inner, text, font, palette.text)
        elif column in cells.state_columns:
            bar = rect.adjusted(6, 4, -6, -5)
            bar.setWidth(bar.width() * min(cells.value(row, column), 1))
            if bar.width() >= 0.5:
                draw_box(painter, bar, 4, palette.track if is_unfilled else palette.accent_soft)
            font.setItalic(is_unfilled)
            colour = palette.muted if is_unfilled else palette.text
            draw_line(painter, inner.adjusted(-6, 0, -2, 0), text, font, colour, RIGHT)
            current = self.currentIndex()
            if (row, column) == (current.row(), current.column()) and self.hasFocus():
                draw_box(painter, rect.adjusted(2, 0, -2, -1), 6, None, palette.accent, 2)
        else:
            font.setPointSizeF(font.pointSizeF() * 0.94)
            if is_draft or is_unfilled:
                square = QRectF(inner.left(), inner.center().y() - 8, 16, 16)
                sign = "alert-outline" if is_draft else "progress-pencil"
                draw_icon(painter, square, sign, palette.warning)
                inner.adjust(21, 0, 0, 0)
            if link := self.normalise_link(row):
                draw_line(painter, link, _NORMALISE, font, palette.accent, RIGHT)
                inner.setRight(link.left())
            draw_line(painter, inner, text, font, palette.warning if is_draft else palette.muted)

    def normalise_link(self, row: int) -> QRectF | None:
        if not any(self.cells.table.drafts.get(row, ())):
            return None
        rect = QRectF(self.visualRect(self.cells.index(row, self.cells.state_columns.stop)))
        rect.setWidth(min(rect.width(), _REMARK_WIDTH) - 8)
        rect.setHeight(rect.height() - 1)
        rect.setLeft(rect.right() - self.fontMetrics().horizontalAdvance(_NORMALISE) - 6)
        return rect

    # Typing

    def start_typing(self, typed: str = "") -> None:
        """Open the current cell with `typed` in it, or else with its number."""
        cells, index = self.cells, self.currentIndex()
        row, column = index.row(), index.column()
        if column not in cells.state_columns or not cells.is_editable:
            return
        self.scrollTo(index)
        position = column - cells.state_columns.start
        editor = InlineEditor(
            self.viewport(),
            self.visualRect(index).adjusted(2, 0, -2, -1),
            cells.scale.plain(cells.value(row, column)),
            lambda text: self._enter(row, position, text),
            self._move_on,
            (*_EXITS, _Key.Key_Left, _Key.Key_Right) if typed else _EXITS,
        )
        editor.setAlignment(RIGHT)
        if typed:
            editor.insert(typed)

    def _move_on(self, event: QKeyEvent) -> bool:
        """Move as a spreadsheet does. False if Tab has run off the table."""
        row, column = self.currentIndex().row(), self.currentIndex().column()
        columns, key = self.cells.state_columns, event.key()
        tabbed_from, self._tabbed_from = self._tabbed_from, None
        if key in _TABS:
            step = 1 if key == _Key.Key_Tab else -1
            row, position = divmod(row * len(columns) + column - columns[0] + step, len(columns))
            if not 0 <= row < self.cells.rowCount():
                return False
            if position:
                self._tabbed_from = column if tabbed_from is None else tabbed_from
            column = columns[position]
        elif key in ENTER_KEYS:
            row += -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            if tabbed_from is not None:
                column = tabbed_from
            elif row == self.cells.rowCount() and len(columns) > 2 and column < columns[-1]:
                row, column = 0, column + 1
        else:
            row += (key == _Key.Key_Down) - (key == _Key.Key_Up)
            column += (key == _Key.Key_Right) - (key == _Key.Key_Left)
        self.go_to(row, column)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._move_on(event)
        elif event.key() in _JUMPS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.go_to(_JUMPS[event.key()] * self.cells.rowCount(), self.currentIndex().column())
        elif event.key() == _Key.Key_F2:
            self.start_typing()
        elif event.text().isprintable() and event.text().strip():
            self.start_typing(event.text())
        else:
            self._tabbed_from = None
            super().keyPressEvent(event)
            self.go_to(self.currentIndex().row(), self.currentIndex().column())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        self._tabbed_from = None
        if not index.isValid():
            return
        link = self.normalise_link(index.row())
        if link is not None and link.contains(event.position()):
            self._normalise(index.row())
        else:
            self.go_to(index.row(), index.column())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Nothing: there is no range to drag out."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()) == self.currentIndex():
            self.start_typing()
