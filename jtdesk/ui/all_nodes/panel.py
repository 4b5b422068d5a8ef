"""The All nodes panel, and what the keyboard and the mouse do in its grid."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDockWidget

from jtdesk.document.all_nodes.cells import Column
from jtdesk.document.update import Update
from jtdesk.files.sheets.nodes import gate_of
from jtdesk.ui.all_nodes.editor import NodesEditor
from jtdesk.ui.all_nodes.grid import NodesGrid
from jtdesk.ui.all_nodes.parameters import VALUE, ParameterGrid
from jtdesk.ui.context import Context
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.layouts import stacked, tab_bar, vbox

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
COMMANDS = (
    CellCommand("Edit the cell", NodesEditor.start_typing),
    CellCommand("Tick or untick", NodesEditor.tick, ("Space",)),
    CellCommand("Copy", NodesEditor.copy),
    CellCommand("Paste", NodesEditor.paste),
    CellCommand("Fill down", NodesEditor.fill_down),
    CellCommand("Clear", NodesEditor.clear),
    CellCommand("Delete the nodes", NodesEditor.delete_nodes, ("Shift+Del",)),
    CellCommand("Select all", lambda editor: editor.grid.select_all()),
)
_SIDEWAYS: dict[int, int] = {_Key.Key_Left: -1, _Key.Key_Right: 1}


class NodesView(NodesGrid):
    commands = COMMANDS

    def __init__(self, context: Context, footer: TableFooter) -> None:
        super().__init__(context.document)
        self.editing = NodesEditor(
            self, footer, context.canvas.reveal_selection, context.action("paste_sheet").trigger
        )
        self._is_selecting = False
        self.dismiss_note = footer.dismiss

    def start_typing(self, typed: str = "") -> None:
        self.editing.start_typing(typed)

    def command_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        (line, column), held = self.cursor_cell, event.modifiers() & ~_Modifier.KeypadModifier
        if event.key() in _SIDEWAYS and not held:
            return partial(self.move_within, (line, column + _SIDEWAYS[event.key()]))
        return super().command_for(event)

    def run_command(self, command: CellCommand) -> None:
        command.run(self.editing)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tabbed_from = None
        if (cell := self.cell_at(event.position())) is None:
            return
        is_left, node = event.button() == Qt.MouseButton.LeftButton, self.cells.node(cell[0])
        if is_left and event.modifiers() & _Modifier.ShiftModifier:
            self.extend_to(*cell)
        elif is_left and node and event.modifiers() & _Modifier.ControlModifier:
            others = [key for key in self.document.selection.nodes if key != node.key]
            self.move_within(cell)
            self.choose(others if self.is_selected(cell[0]) else [*others, node.key])
        elif is_left and self.is_on_tick(cell, event.position().x()):
            if self.is_selected(cell[0]):
                self.move_within(cell)
            else:
                self.go_to(*cell)
            self.editing.tick()
        elif is_left or not self.is_selected(cell[0]):
            self._is_selecting = is_left
            self.go_to(*cell)
        elif cell[1] not in self.columns:
            self.move_within(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_selecting and event.buttons() & Qt.MouseButton.LeftButton:
            self.drag_to(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_selecting = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        cell = self.cursor_cell
        if self.cell_at(event.position()) == cell and not self.is_on_tick(
            cell, event.position().x()
        ):
            self.editing.start_typing()


class AllNodesPanel(Panel):
    title = "All nodes"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION
    shortcut = "Ctrl+Shift+I"

    def build(self) -> None:
        from jtdesk.ui.sheets.matrix_view import MatrixView

        self.footer = TableFooter()
        self.view = NodesView(self.context, self.footer)
        self.matrix = MatrixView(self.context, self.footer)
        self.parameters = ParameterGrid(self.context, self.footer)
        self._views = stacked(self.view, self.matrix, self.parameters)
        self.tabs = tab_bar(("List", "Fault matrix", "Parameters"), self._switch)
        self.setFocusProxy(self.view)
        vbox(self.tabs, (self._views, 1), self.footer, on=self.content, margins=0, spacing=0)

    def show_matrix(self) -> None:
        self.tabs.setTabVisible(1, True)
        self.tabs.setCurrentIndex(1)

    def show_parameters(self, name: str = "") -> None:
        """With the cursor on the value of this one."""
        self.tabs.setTabVisible(2, True)
        self.tabs.setCurrentIndex(2)
        names = [each.name for each in self.document.network.parameters]
        self.parameters.go_to(*((names.index(name), VALUE) if name in names else (0, 0)))

    def _switch(self) -> None:
        self.context.finish_typing()
        self.footer.dismiss()
        self._views.setCurrentIndex(self.tabs.currentIndex())
        self.setFocusProxy(self._views.currentWidget() or self.view)
        self.refresh(Update.MODEL)
        if self._views.currentWidget() is self.matrix:
            self._make_tall()
        self.setFocus()

    def _make_tall(self) -> None:
        """The usual height would show only four faults."""
        window = self.context.widget
        height = round(0.55 * window.height())
        for dock in window.findChildren(QDockWidget):
            if dock.isAncestorOf(self) and dock.height() < height:
                window.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def run(self, command: CellCommand) -> None:
        self.tabs.setCurrentIndex(0)
        self.view.setFocus()
        self.view.run_command(command)

    def refresh(self, update: Update) -> None:
        if Update.REPLACED in update:
            for editor in (*self.view.editors, *self.matrix.editors, *self.parameters.editors):
                editor.dismiss()
            self.view.editing.typed_scale = self.matrix.typed_scale = None
            self.view.cursor_cell = self.view.corner = 0, Column.NAME
            self.footer.dismiss()
        network = self.document.network
        if self.tabs.currentIndex() == 0:
            self.view.follow()
        elif self.tabs.currentIndex() == 2:
            self.parameters.follow()
        elif Update.MODEL in update or Update.REPLACED in update:
            self.matrix.follow(network)
        # A choice stays out of sight until the model has the makings of it.
        has_matrix = network.cause_nodes and any(map(gate_of, network.defined_nodes))
        for at, is_wanted in ((1, has_matrix), (2, network.parameters)):
            self.tabs.setTabVisible(at, bool(is_wanted) or self.tabs.currentIndex() == at)
        self.tabs.setVisible(self.tabs.isTabVisible(1) or self.tabs.isTabVisible(2))
