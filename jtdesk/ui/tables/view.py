"""What the keyboard and the mouse do in the grid."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent

from jtdesk.document.document import Document
from jtdesk.ui.tables import painting
from jtdesk.ui.tables.bar_drag import BarDrag, is_on_grip
from jtdesk.ui.tables.commands import COMMANDS, menu
from jtdesk.ui.tables.editor import TableEditor
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.tables.grid import TableGrid
from jtdesk.ui.tables.header import TableHeader
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.range_grid import CellIndex


class TableView(TableGrid):
    commands = COMMANDS

    def __init__(
        self, document: Document, footer: TableFooter, offer_filters: Callable[[int], None]
    ):
        """`offer_filters` takes the column whose heading was right-clicked."""
        super().__init__()
        self.editing = TableEditor(document, self, footer)
        self.header = TableHeader(document, self, offer_filters)
        self._drag: BarDrag | None = None
        self._is_selecting = False
        self.setHorizontalHeader(self.header)
        self.setMouseTracking(True)
        self.dismiss_note = footer.dismiss

    def stop_editing(self) -> None:
        """Drop what is being typed or dragged."""
        self._drag, self._is_selecting, self.gripped = None, False, None
        for editor in self.editors:
            editor.dismiss()

    # The keyboard

    def start_typing(self, typed: str = "") -> None:
        self.editing.start_typing(typed)

    def command_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if self._drag is not None:
            return partial(self._press_in_drag, self._drag, event.key())
        return super().command_for(event)

    def run_command(self, command: CellCommand) -> None:
        if self.cells.rowCount() and (not command.edits or self.editing.may_edit()):
            command.run(self.editing)

    def _press_in_drag(self, drag: BarDrag, key: int) -> None:
        if key == Qt.Key.Key_Escape:
            drag.cancel()
            self.stop_editing()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._drag, self._is_selecting = None, False
        super().focusOutEvent(event)

    # The mouse

    def _is_on_link(self, cell: CellIndex, point: QPointF) -> bool:
        link = self.link(cell[0])
        return link is not None and link.contains(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, self.tabbed_from = event.position(), None
        if (cell := self.cell_at(point)) is None:
            return
        if event.button() != Qt.MouseButton.LeftButton:
            if cell[0] not in self.lines or cell[1] not in self.columns:
                self.go_to(*cell)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.extend_to(*cell)
        elif self._is_on_link(cell, point):
            is_draft = painting.link_text(self.cells, cell[0]) == painting.NORMALISE
            remedy = self.editing.normalise if is_draft else self.editing.accept
            remedy(self.cells.shown[cell[0] : cell[0] + 1])
        else:
            is_drag = is_on_grip(self, cell, point)
            self._drag = BarDrag(self.editing, cell, point) if is_drag else None
            self._is_selecting = True
            self.go_to(*cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        is_fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hover(point)
        elif self._drag is not None and not self._drag.move(point, is_fine):
            self._drag = self.gripped = None
        if self._is_selecting and self._drag is None:
            self.drag_to(point)

    def _hover(self, point: QPointF) -> None:
        self._drag, self._is_selecting = None, False
        cell, shape = self.cell_at(point), Qt.CursorShape.ArrowCursor
        if cell is not None and is_on_grip(self, cell, point):
            shape = Qt.CursorShape.SizeHorCursor
        elif cell is not None and self._is_on_link(cell, point):
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        is_free = cell is not None and self.cells.is_editable and not self.cells.is_locked(*cell)
        self._show_grip(cell if is_free else None)

    def _show_grip(self, cell: CellIndex | None) -> None:
        for each in filter(None, {cell} ^ {self.gripped}):
            self.viewport().update(self.cell_rect(*each).toRect())
        self.gripped = cell

    def leaveEvent(self, event: QEvent) -> None:
        self._show_grip(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag, self._is_selecting = None, False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point, cell = event.position(), self.cursor_cell
        if self.cell_at(point) == cell and not self._is_on_link(cell, point):
            self.stop_editing()
            self.editing.start_typing()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.cells.rowCount():
            menu(self.editing).popup(event.globalPos())
