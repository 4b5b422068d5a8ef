"""A virtual table of plain text, whose cells are asked for as they come into sight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from jtdesk.ui.theme import colours, strong
from jtdesk.ui.widgets.plain import LEFT, RIGHT, draw_line, plain_tip
from jtdesk.ui.widgets.views import ROOT, Index, PaintedTable, draw_box

_Role = Qt.ItemDataRole
_MIDDLE = Qt.TextElideMode.ElideMiddle
_PADDING, _NARROWEST, _WIDEST, _ROWS_MEASURED = 10, 68, 150, 12


class Column(NamedTuple):
    heading: str
    is_number: bool = False
    tip: str = ""


class Cell(NamedTuple):
    text: str
    colour: str = "text"
    bar: float = 0
    """The share of the cell that is filled."""


class _Cells(QAbstractTableModel):
    columns: Sequence[Column] = ()
    row_count = 0
    cell: Callable[[int, int], Cell]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        text = self.cell(index.row(), index.column()).text
        return plain_tip(text) if role == _Role.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.ToolTipRole:
            return plain_tip(column.tip or column.heading)
        return column.heading if role == _Role.DisplayRole else None


class _Header(QHeaderView):
    def __init__(self, cells: _Cells) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._cells = cells
        self.setFixedHeight(self.fontMetrics().height() + 10)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading, is_number, _ = self._cells.columns[section]
        inner = QRectF(rect).adjusted(_PADDING, 0, -_PADDING * is_number, 0)
        # Related nodes tend to begin alike, so their ends are kept too.
        text = self.fontMetrics().elidedText(heading, _MIDDLE, int(inner.width()) - 1)
        draw_line(painter, inner, text, self.font(), colours().muted, RIGHT if is_number else LEFT)


class Grid(PaintedTable):
    def __init__(self, name: str, row_padding: int = 8) -> None:
        super().__init__(row_padding)
        self.cells = _Cells(self)
        self.setHorizontalHeader(_Header(self.cells))
        self.setModel(self.cells)
        self.setAccessibleName(name)

    def fill(
        self, columns: Sequence[Column], row_count: int, cell: Callable[[int, int], Cell]
    ) -> None:
        """The place is kept if the shape is the same."""
        cells = self.cells
        is_reshaped = (len(columns), row_count) != (len(cells.columns), cells.row_count)
        if is_reshaped:
            cells.beginResetModel()
        cells.columns, cells.row_count, cells.cell = columns, row_count, cell
        if is_reshaped:
            cells.endResetModel()
        self._size_columns()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        """Numbers are never cut short. Words give way, down to a few letters."""
        cells, measure = self.cells, self.fontMetrics().horizontalAdvance
        rows = range(min(cells.row_count, _ROWS_MEASURED))
        least, wanted = [], []
        for at, column in enumerate(cells.columns):
            texts = [cells.cell(row, at).text for row in rows] if at < 40 else []
            content = max(map(measure, texts), default=0) + 2 * _PADDING + 2
            heading = min(round(measure(column.heading) * 1.08) + 2 * _PADDING + 2, _WIDEST)
            least.append(
                max(content, heading, _NARROWEST) if column.is_number else min(heading, _NARROWEST)
            )
            wanted.append(max(least[-1], heading, min(content, 2 * _WIDEST)))
        spare, shortfall = self.viewport().width() - sum(least), sum(wanted) - sum(least)
        share = min(max(spare / max(shortfall, 1), 0), 1)
        extra = min(max(spare - shortfall, 0) // max(len(least), 1), 2 * _WIDEST)
        for at, (low, high) in enumerate(zip(least, wanted, strict=True)):
            self.setColumnWidth(at, int(low + (high - low) * share) + extra)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        palette, (text, colour, share) = colours(), self.cells.cell(row, column)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), palette.border)
        bar = rect.adjusted(4, 3, -4, -4)
        bar.setWidth(bar.width() * share)
        if bar.width() >= 0.5:
            draw_box(painter, bar, 4, palette.accent_soft)
        is_number, current = self.cells.columns[column].is_number, self.currentIndex()
        font = strong(self.font()) if colour == "accent" else self.font()
        inner = rect.adjusted(_PADDING, 0, -_PADDING * is_number, -1)
        draw_line(
            painter, inner, text, font, getattr(palette, colour), RIGHT if is_number else LEFT
        )
        if self.hasFocus() and (row, column) == (current.row(), current.column()):
            draw_box(painter, rect.adjusted(1, 0, -1, -1), 6, None, palette.accent, 2)


def combination(row: int, sizes: Sequence[int], axis: int) -> int:
    """The state along one axis in a row of a table whose last axis runs fastest."""
    for size in sizes[axis + 1 :]:
        row //= size
    return row % sizes[axis]
