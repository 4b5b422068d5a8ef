"""The table's heading row, where columns are selected and moved, and states renamed."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QMouseEvent, QPainter, QPaintEvent

from jtdesk.document.document import Document
from jtdesk.document.editing import states
from jtdesk.document.editing.removal import delete_state
from jtdesk.document.editing.tables import put_parent
from jtdesk.ui.tables.grid import TableGrid
from jtdesk.ui.widgets.headings import HeadingRow
from jtdesk.ui.widgets.menus import popup_menu
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.theme import colours


class TableHeader(HeadingRow):
    def __init__(self, document: Document, grid: TableGrid, offer_filters: Callable[[int], None]):
        super().__init__(grid.cells, padding=12)
        self._document, self._grid, self._model = document, grid, grid.cells
        self._offer_filters = offer_filters
        self._held: int | None = None
        self._drop: int | None = None
        """The place to which a parent is being dragged."""
        self.sectionDoubleClicked.connect(self.rename)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Not a focus proxy: PySide would make the grid its own header's child, and hang.
        self._grid.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._held is not None and self._drop is not None and self._drop != self._held:
            edge = self.sectionViewportPosition(self._drop + (self._drop > self._held))
            with QPainter(self.viewport()) as painter:
                painter.fillRect(QRect(max(edge - 1, 0), 0, 3, self.height()), colours().accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = int(event.position().x())
        column, grid = self.logicalIndexAt(x), self._grid
        is_on_edge = self.logicalIndexAt(x - 3) != self.logicalIndexAt(x + 3)
        if is_on_edge or column < 0 or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        self._held = column
        grid.setFocus()
        extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        first = grid.cursor_cell[1] if extends else column
        grid.select((0, first), (self._model.rowCount(), column))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        column = self.logicalIndexAt(int(event.position().x()))
        parents = self._model.state_columns.start
        if self._held is None:
            super().mouseMoveEvent(event)
        elif column >= 0 and self._held < parents:
            self._drop = min(column, parents - 1)
            self.viewport().update()
        elif column >= 0:
            self._grid.select(self._grid.cursor_cell, (self._model.rowCount(), column))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        held, drop, self._held, self._drop = self._held, self._drop, None, None
        node = self._model.family.node
        if held is not None and drop is not None and held != drop and held < len(node.parents):
            put_parent(self._document, node.key, node.parents[held], drop)
        self.viewport().update()

    def rename(self, column: int, step: Hashable = None) -> None:
        if column not in self._model.state_columns:
            return
        node = self._model.family.node
        state = node.states[column - self._model.state_columns.start]
        left = self.sectionViewportPosition(column)
        InlineEditor(
            self.viewport(),
            QRect(left + 3, 0, self.sectionSize(column) - 6, self.height()),
            state.label,
            lambda text: states.rename(
                self._document, self._document.network.original(node.key), state.key, text, step
            ),
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        column, columns = self.logicalIndexAt(event.pos()), self._model.state_columns
        if column not in columns:
            self._offer_filters(column)
            return
        node = self._model.family.node
        target = self._document, node.key, node.state_keys[column - columns.start]
        entries = {
            "Rename state": partial(self.rename, column),
            "Move left": partial(states.move, *target, -1) if column > columns[0] else None,
            "Move right": partial(states.move, *target, 1) if column < columns[-1] else None,
            "Delete state": partial(delete_state, *target) if len(columns) > 1 else None,
        }
        popup_menu(self, event.globalPos(), entries)
