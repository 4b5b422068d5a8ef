"""The list of named parameters, with where each is used."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter

from jtdesk.document.editing.reworking import Rework, rework
from jtdesk.model.edits.named_parameters import (
    Use,
    change_parameter,
    describe_number,
    remove_parameter,
    uses,
)
from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import PERCENT, NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined
from jtdesk.text.typed_numbers import read_parameter
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.parameter_dialog import ParameterDialog
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.headings import HeadedCells, Heading, HeadingRow
from jtdesk.ui.widgets.menus import menu_text, new_menu
from jtdesk.ui.widgets.plain_text import LEFT, RIGHT, draw_line
from jtdesk.ui.widgets.range_grid import EXIT_KEYS, RangeGrid
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import draw_rule

NAME, VALUE, UNIT, SOURCE, USED_IN = range(5)
_PADDING, _MOST_LISTED, _MOST_USES_AT_ONCE = 10, 30, 200
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_HEADINGS = (
    Heading("Parameter", False, "Type this name in any cell, recipe or formula.", 140, True),
    Heading("Value", True, "2% and 0.02 are the same value.", 80),
    Heading("Unit", False, "A label only. No unit is converted.", 90),
    Heading("Source", False, "Where the value comes from.", 110, True),
    Heading("Used in", False, "Click to go there.", 130, True),
)


def _texts(parameter: NamedParameter) -> list[str]:
    return [parameter.name, parameter.text(), parameter.unit, parameter.source]


def _changed(name: str, new: NamedParameter, network: Network, _: object) -> Network:
    if all(each.name != name for each in network.parameters):
        raise ModelError(f"“{name}” was renamed or deleted meanwhile, so its value stays.")
    return change_parameter(network, name, new)


class ParameterCells(HeadedCells):
    """A row for each parameter, and one that adds another."""

    network, headings = Network(), _HEADINGS
    uses: dict[str, list[Use]]

    def parameter(self, line: int) -> NamedParameter | None:
        return self.network.parameters[line] if line < len(self.network.parameters) else None

    def shown(self, line: int, column: int) -> tuple[str, str]:
        """The text, and the name of its colour."""
        if (parameter := self.parameter(line)) is None:
            return "New parameter…" if column == NAME else "", "accent"
        if column == USED_IN:
            keys = dict.fromkeys(use.node for use in self.uses[parameter.name])
            labels = [self.network.node(key).label for key in keys]
            return (joined(labels, 6), "accent") if labels else ("not used", "muted")
        return _texts(parameter)[column], "text" if column <= VALUE else "muted"

    def tip(self, row: int, column: int) -> str:
        return self.shown(row, column)[0]

    def spoken(self, row: int, column: int) -> str:
        parameter, text = self.parameter(row), self.tip(row, column)
        if parameter is None or column == NAME:
            return text
        return f"{parameter.name}, {_HEADINGS[column].text}: {text or 'empty'}"


class ParameterGrid(RangeGrid):
    def __init__(self, context: Context, footer: TableFooter) -> None:
        super().__init__(row_padding=9)
        self._context, self._document, self._footer = context, context.document, footer
        self.cells = ParameterCells(self)
        self.setHorizontalHeader(HeadingRow(self.cells, _PADDING))
        self.setModel(self.cells)
        self.setAccessibleName("Named parameters")
        self.dismiss_note = footer.dismiss

    def follow(self) -> None:
        network, old = self._document.network, self.cells.network
        if network.parameters != old.parameters:
            for editor in self.editors:
                editor.dismiss()
        self.cells.network, self.cells.uses = network, uses(network)
        self.cells.reshape(_HEADINGS, len(network.parameters) + 1)
        self.size_columns()
        self.executeDelayedItemsLayout()
        self.select(self.cursor_cell, self.corner)

    def size_columns(self) -> None:
        self.share_width(self.cells.headings)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        draw_rule(painter, rect)
        text, colour = self.cells.shown(row, column)
        inner, align = rect.adjusted(_PADDING, 0, -_PADDING, -1), RIGHT if column == VALUE else LEFT
        draw_line(painter, inner, text, self.font(), getattr(colours(), colour), align)
        self.paint_cursor(painter, rect, row, column)

    # Editing

    def start_typing(self, typed: str = "") -> None:
        line, column = self.cursor_cell
        if (parameter := self.cells.parameter(line)) is None:
            dialog = ParameterDialog(self, self._document, "", partial(self.go_to, line, VALUE))
            dialog.name.setText(typed)
            dialog.open()
        elif column == USED_IN:
            self._offer(parameter)
        else:
            text, enter = _texts(parameter)[column], partial(self._enter, parameter, column)
            box = InlineEditor(
                self.viewport(), self.editor_rect, text, enter, self.move_on, EXIT_KEYS
            )
            box.setAccessibleName(_HEADINGS[column].text)
            if typed:
                box.insert(typed)

    def _enter(self, old: NamedParameter, column: int, text: str) -> bool:
        if old not in self._document.network.parameters:
            return True
        texts = _texts(old)
        texts[column] = text
        try:
            new = read_parameter(*texts)
            if column == UNIT and text.strip() != PERCENT and old.unit == PERCENT:
                new = replace(new, unit=text.strip())
            if column != VALUE and new.unit == old.unit:
                new = replace(new, value=old.value)
            label = f"Change the parameter {old.name}"
            if new.value != old.value and len(self.cells.uses[old.name]) > _MOST_USES_AT_ONCE:
                task = Rework(label, "", (), partial(_changed, old.name, new), is_large=True)
                rework(self._document, task)
                self._footer.dismiss()
                return True
            network = change_parameter(self._document.network, old.name, new)
        except ModelError as error:
            self._footer.refuse(str(error))
            return False
        self._footer.dismiss()
        return self._document.edit(label, lambda _: network)

    def _delete(self, parameter: NamedParameter) -> None:
        name, count = parameter.name, len(self.cells.uses[parameter.name])
        self._document.edit(f"Delete the parameter {name}", lambda n: remove_parameter(n, name))
        kept = f" Its value, {parameter.with_unit()}, stays in {counted(count, 'place')}."
        self._footer.tell(f"Deleted “{name}”.{kept if count else ''}")

    def _offer(self, parameter: NamedParameter) -> None:
        menu, network = new_menu(self), self.cells.network
        for use in self.cells.uses[parameter.name][:_MOST_LISTED]:
            family = network.family(use.node)
            title = f"Go to {family.node.label}: {describe_number(family, use.position)}"
            menu.addAction(menu_text(title), partial(self._visit, use))
        menu.addSeparator()
        menu.addAction("Delete the parameter\tDel", partial(self._delete, parameter))
        menu.popup(self.viewport().mapToGlobal(self.editor_rect.bottomLeft()))

    def _visit(self, use: Use) -> None:
        node, position = self.cells.network.node(use.node), use.position or 0
        cell = divmod(position, len(node.states)) if isinstance(node.definition, Table) else ()
        self._context.get(TablePanel).go_to(node.key, *cell, number=position)
        self._context.canvas.reveal(node.key)

    # The keyboard and the mouse

    def command_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_F2, Qt.Key.Key_Space):
            return self.start_typing
        return self._clear if event.key() in _DELETE_KEYS else None

    def _clear(self) -> None:
        parameter, column = self.cells.parameter(self.cursor_cell[0]), self.cursor_cell[1]
        if parameter and column in (UNIT, SOURCE):
            self._enter(parameter, column, "")
        elif parameter:
            self._delete(parameter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self.cell_at(event.position())) is not None:
            self.go_to(*cell)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_current = self.cell_at(event.position()) == self.cursor_cell
        if is_current and event.button() == Qt.MouseButton.LeftButton and not self.editors:
            self.start_typing()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Nothing: there is no range to drag out."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if parameter := self.cells.parameter(self.cursor_cell[0]):
            self._offer(parameter)
