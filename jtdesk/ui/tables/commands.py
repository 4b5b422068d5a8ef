"""The commands on selected cells, with their keys and their menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from jtdesk.model.table import RowNote
from jtdesk.ui.tables import clipboard
from jtdesk.ui.tables.editor import TableEditor
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.menus import new_menu


def _type_note(note: RowNote, editor: TableEditor) -> None:
    grid, column = editor.grid, editor.grid.cells.sheet.column_of(note)
    grid.select((grid.cursor_cell[0], column), (grid.corner[0], column))
    editor.start_typing()


def _select_rows(editor: TableEditor) -> None:
    grid, columns = editor.grid, editor.grid.cells.state_columns
    grid.select((grid.cursor_cell[0], columns[0]), (grid.corner[0], columns[-1]))


def _select_columns(editor: TableEditor) -> None:
    grid = editor.grid
    grid.select((0, grid.cursor_cell[1]), (grid.cells.rowCount(), grid.corner[1]))


_GROUPS = (
    (
        CellCommand("Cut", clipboard.cut),
        CellCommand("Copy", clipboard.copy, edits=False),
        CellCommand("Paste", clipboard.paste),
        CellCommand("Clear", TableEditor.clear),
    ),
    (
        CellCommand("Fill down", TableEditor.fill_down),
        CellCommand("Complement: take the rest of the row", TableEditor.complement, ("=",)),
        CellCommand("Normalise: scale to 100%", TableEditor.normalise, ("Ctrl+Alt+N",)),
        CellCommand("Lock or unlock", TableEditor.toggle_lock, ("Ctrl+Alt+K",)),
    ),
    (
        CellCommand(
            "Copy with headings", lambda e: clipboard.copy(e, True), ("Ctrl+Shift+C",), False
        ),
        CellCommand("Set source…", partial(_type_note, RowNote.SOURCE), ("Shift+F2",)),
        CellCommand("Set status…", partial(_type_note, RowNote.STATUS)),
        CellCommand("Set how many cases it is worth…", partial(_type_note, RowNote.WORTH)),
        CellCommand("Accept derived rows", TableEditor.accept, ("Ctrl+Return", "Ctrl+Enter")),
    ),
)
_MOVES = (
    CellCommand("Edit the cell", TableEditor.start_typing),
    CellCommand("Raise by 1%", lambda e: e.nudge(0.01), ("Alt+Right",)),
    CellCommand("Lower by 1%", lambda e: e.nudge(-0.01), ("Alt+Left",)),
    CellCommand("Select whole rows", _select_rows, ("Shift+Space",), False),
    CellCommand("Select whole columns", _select_columns, ("Ctrl+Space",), False),
    CellCommand("Select all", lambda e: e.grid.select_all(), edits=False),
)
COMMANDS = [command for group in (*_GROUPS, _MOVES) for command in group]


def menu(editor: TableEditor) -> QMenu:
    result = new_menu(editor.grid)
    for group in _GROUPS:
        result.addSeparator()
        holder = result.addMenu("More") if group is _GROUPS[-1] else result
        for command in group:
            action = holder.addAction(
                f"{command.title}\t{command.hint}", partial(editor.grid.run_command, command)
            )
            action.setEnabled(editor.grid.cells.is_editable or not command.edits)
    return result
