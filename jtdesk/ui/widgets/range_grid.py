"""A grid with a spreadsheet's cursor, selected range and keys."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.menus import new_menu
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import PaintedTable, draw_box

CellIndex = tuple[int, int]
"""(line, column)"""

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_TAB_KEYS = (_Key.Key_Tab, _Key.Key_Backtab)
EXIT_KEYS = (*ENTER_KEYS, *_TAB_KEYS, _Key.Key_Up, _Key.Key_Down)
"""They end the typing in a cell."""
_ARROWS: dict[int, CellIndex] = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_PAGES: dict[int, int] = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}
_FAR = 10**9


class RangeGrid(PaintedTable):
    """The range is two corners. Qt's own selection would visit every row of a large table."""

    commands: Sequence[CellCommand] = ()
    enter_wraps = False
    """Whether Enter goes on from the foot of a main column to the top of the next."""

    def __init__(self, row_padding: int) -> None:
        super().__init__(row_padding)
        self.cursor_cell: CellIndex = 0, 0
        self.corner: CellIndex = 0, 0
        self.tabbed_from: int | None = None
        """The column in which a run of Tab keys began, to which Enter returns."""
        self.dismiss_note: Callable[[], bool] = lambda: False
        """Drops the message below the grid, and says whether there was one."""
        self.setMinimumHeight(60)
        self.setAutoScroll(False)
        Intercept(self, QEvent.Type.KeyPress, lambda e: e.key() in _TAB_KEYS and self.move_on(e))
        Intercept(self, QEvent.Type.ShortcutOverride, self._override_shortcut)

    @property
    def main_columns(self) -> range:
        """Those through which Tab runs."""
        return range(self.model().columnCount())

    def size_columns(self) -> None:
        raise NotImplementedError

    def start_typing(self, typed: str = "") -> None:
        raise NotImplementedError

    def command_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        """What a key such as Ctrl+C does to the cells, in place of what it does in the menus."""
        return next((partial(self.run_command, c) for c in self.commands if c.matches(event)), None)

    def run_command(self, command: CellCommand) -> None:
        command.run(self)

    def share_width(self, headings: Sequence[Heading]) -> None:
        """Each column gets its width, and those that stretch share the rest."""
        least = [scaled(heading.width) for heading in headings]
        spare = max(self.viewport().width() - sum(least), 0)
        share = spare // sum(heading.stretches for heading in headings)
        for column, heading in enumerate(headings):
            self.setColumnWidth(column, least[column] + share * heading.stretches)

    # The selection

    def _within(self, line: int, column: int) -> CellIndex:
        cells = self.model()
        return max(min(line, cells.rowCount() - 1), 0), max(min(column, cells.columnCount() - 1), 0)

    def go_to(self, line: int, column: int) -> None:
        self.select((line, column), (line, column))
        self.reveal(self.cursor_cell)

    def extend_to(self, line: int, column: int) -> None:
        self.select(self.cursor_cell, (line, column))
        self.reveal(self.corner)

    def drag_to(self, point: QPointF) -> None:
        line, column = self.rowAt(int(point.y())), self.columnAt(int(point.x()))
        # Past an edge of the grid, the range reaches to that edge.
        if line < 0 < point.y():
            line = _FAR
        if column < 0 < point.x():
            column = _FAR
        self.extend_to(max(line, 0), max(column, 0))

    def select(self, cursor: CellIndex, corner: CellIndex) -> None:
        self.cursor_cell, self.corner = self._within(*cursor), self._within(*corner)
        self.setCurrentIndex(self.model().index(*self.cursor_cell))
        self.viewport().update()

    def select_all(self) -> None:
        self.select((0, 0), (self.model().rowCount(), self.model().columnCount()))

    def reveal(self, cell: CellIndex) -> None:
        self.scrollTo(self.model().index(*cell))

    @property
    def lines(self) -> range:
        first, last = sorted((self.cursor_cell[0], self.corner[0]))
        return range(first, last + 1)

    @property
    def columns(self) -> range:
        first, last = sorted((self.cursor_cell[1], self.corner[1]))
        return range(first, last + 1)

    # The mouse and the keyboard

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tabbed_from = None
        if (cell := self.cell_at(event.position())) is None:
            return
        is_in_range = cell[0] in self.lines and cell[1] in self.columns
        if event.modifiers() & _Modifier.ShiftModifier:
            self.extend_to(*cell)
        elif event.button() == Qt.MouseButton.LeftButton or not is_in_range:
            self.go_to(*cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.drag_to(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = new_menu(self)
        for command in self.commands:
            menu.addAction(f"{command.title}\t{command.hint}", partial(self.run_command, command))
        menu.popup(event.globalPos())

    def _override_shortcut(self, event: QKeyEvent) -> bool:
        event.setAccepted(self.command_for(event) is not None)
        return event.isAccepted()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.editors or not self.model().rowCount():
            event.ignore()
        elif command := self.command_for(event):
            command()
        elif event.key() in ENTER_KEYS:
            self.move_on(event)
        elif event.key() == _Key.Key_Escape:
            # An Escape that has nothing to end goes on to fold the dock.
            event.setAccepted(self.dismiss_note() or self.corner != self.cursor_cell)
            self.go_to(*self.cursor_cell)
        elif event.text().isprintable() and event.text().strip():
            self.start_typing(event.text())
        elif not self.navigate(event):
            event.ignore()

    def move_on(self, event: QKeyEvent) -> bool:
        """Move as a spreadsheet does. False if Tab has run off the table."""
        (line, column), cells = self.cursor_cell, self.model()
        columns, key = self.main_columns, event.key()
        if column >= columns.stop:
            columns = range(columns.stop, cells.columnCount())
        tabbed_from, self.tabbed_from = self.tabbed_from, None
        if key in _TAB_KEYS:
            step = 1 if key == _Key.Key_Tab else -1
            at = max(column - columns.start, -1) + step
            line, position = divmod(line * len(columns) + at, len(columns))
            if not 0 <= line < cells.rowCount():
                return False
            if position:
                self.tabbed_from = column if tabbed_from is None else tabbed_from
            column = columns[position]
        elif key in ENTER_KEYS:
            line += -1 if event.modifiers() & _Modifier.ShiftModifier else 1
            main = self.main_columns
            wraps = self.enter_wraps and len(main) > 2 and column in main[:-1]
            if tabbed_from is not None:
                column = tabbed_from
            elif wraps and line == cells.rowCount():
                line, column = 0, column + 1
        else:
            line, column = line + _ARROWS[key][0], column + _ARROWS[key][1]
        self.go_to(line, column)
        return True

    def navigate(self, event: QKeyEvent) -> bool:
        """Follow an arrow, page, Home or End key. False for any other."""
        key, modifiers = event.key(), event.modifiers()
        extends, jumps = modifiers & _Modifier.ShiftModifier, modifiers & _Modifier.ControlModifier
        line, column = self.corner if extends else self.cursor_cell
        main = self.main_columns
        if key in _ARROWS:
            down, across = (each * (_FAR if jumps else 1) for each in _ARROWS[key])
            # A jump stops at the edge of the main columns before it goes on to the others.
            edge = main[-1] if across > 0 else main[0]
            stops = jumps and across * (edge - column) > 0
            line, column = line + down, edge if stops else column + across
        elif key in _PAGES:
            line += _PAGES[key] * max(self.viewport().height() // self.rowHeight(0), 1)
        elif key == _Key.Key_Home:
            line, column = 0 if jumps else line, main[0]
        elif key == _Key.Key_End:
            line, column = _FAR if jumps else line, main[-1]
        else:
            return False
        self.tabbed_from = None
        (self.extend_to if extends else self.go_to)(line, column)
        return True

    # The look

    def cell_at(self, point: QPointF) -> CellIndex | None:
        index = self.indexAt(point.toPoint())
        return (index.row(), index.column()) if index.isValid() else None

    def cell_rect(self, line: int, column: int) -> QRectF:
        return QRectF(self.visualRect(self.model().index(line, column)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.size_columns()
        if 0 <= self.rowViewportPosition(self.cursor_cell[0]) < event.oldSize().height():
            # A message below the grid must not cover the cell that it is about.
            self.reveal(self.cursor_cell)
        for editor in self.editors:
            editor.setGeometry(self.editor_rect)

    @property
    def editor_rect(self) -> QRect:
        return self.cell_rect(*self.cursor_cell).adjusted(2, 0, -2, -1).toRect()

    @property
    def editors(self) -> list[InlineEditor]:
        return [each for each in self.viewport().findChildren(InlineEditor) if each.isVisible()]

    def paint_cursor(self, painter: QPainter, rect: QRectF, line: int, column: int) -> None:
        if (line, column) == self.cursor_cell and self.hasFocus():
            draw_box(painter, rect.adjusted(2, 0, -2, -1), 6, None, colours().accent, 2)
