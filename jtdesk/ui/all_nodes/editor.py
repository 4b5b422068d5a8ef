"""Turning what the user does in the grid of all nodes into edits."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QApplication

from jtdesk.document.all_nodes import cells
from jtdesk.document.all_nodes.cells import Column, cell_text
from jtdesk.document.all_nodes.entering import NodeTexts, enter
from jtdesk.document.all_nodes.pasting import read_paste
from jtdesk.document.editing import nodes
from jtdesk.document.editing.removal import delete
from jtdesk.document.selection import Selection
from jtdesk.document.table_editing.copying import copy_lines
from jtdesk.document.table_editing.pasted_text import loosely
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Node
from jtdesk.model.recipes.formula.tokens import UnknownNameError
from jtdesk.text.phrases import counted, excerpt, joined
from jtdesk.text.probabilities import Scale
from jtdesk.text.typed_states import names_text
from jtdesk.ui.all_nodes.grid import TICKS, NodesGrid, is_ticked
from jtdesk.ui.recipes.parameter_dialog import ParameterOffer
from jtdesk.ui.tables.clipboard import decimal_mark, put_on_clipboard
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.widgets.range_grid import EXIT_KEYS
from jtdesk.ui.widgets.text_fields import InlineEditor

_MEANINGS = {Scale.PERCENT: "Percentages", Scale.PROBABILITY: "Probabilities"}


class NodesEditor:
    def __init__(
        self,
        grid: NodesGrid,
        footer: TableFooter,
        show: Callable[[], object],
        paste_sheet: Callable[[], object],
    ) -> None:
        """`show` brings the selected nodes into sight on the canvas."""
        self.grid, self.footer, self.document, self._show = grid, footer, grid.document, show
        self._offer = ParameterOffer(grid, self.document)
        self._paste_sheet = paste_sheet
        self.typed_scale: Scale | None = None
        """What the user said that a typed prior such as 0.5 means."""

    @property
    def _nodes(self) -> list[Node]:
        return list(filter(None, map(self.grid.cells.node, self.grid.chosen_lines)))

    def _enter(self, label: str, rows: Sequence[NodeTexts], scale: Scale = Scale.PERCENT) -> bool:
        self.footer.dismiss()
        return enter(self.document, label, rows, scale, lambda: None)

    def _set(self, chosen: Sequence[Node], column: Column, text: str, scale: Scale) -> bool:
        whose = chosen[0].label if len(chosen) == 1 else counted(len(chosen), "node")
        rows = [NodeTexts(node.key, {column: text}) for node in chosen]
        return self._enter(f"Set the {column.heading.lower()} of {whose}", rows, scale)

    # Typing

    def start_typing(self, typed: str = "") -> None:
        """Open the cursor's cell with `typed` in it, or else with what it holds."""
        grid, network = self.grid, self.document.network
        node, column = grid.cells.node(grid.cursor_cell[0]), Column(grid.cursor_cell[1])
        if node is None:
            grid.go_to(grid.cursor_cell[0], column := Column.NAME)
            text, accept = "", self._add
        elif column is Column.NAME:
            text, accept = node.label, partial(nodes.rename, self.document, node.key)
        else:
            text = cell_text(network, node, column)
            accept = partial(self._type, self._nodes, column)
        grid.reveal(grid.cursor_cell)
        box = InlineEditor(grid.viewport(), grid.editor_rect, text, accept, grid.move_on, EXIT_KEYS)
        box.setAccessibleName(column.heading)
        if typed:
            box.insert(typed)
        elif text and column is not Column.NAME and len(self._nodes) > 1:
            # Enter gives this row's text to the other selected rows.
            box.setModified(True)

    def _add(self, text: str) -> bool:
        name = " ".join(text.split())
        if loosely(name) in {loosely(node.label) for node in self.document.network.nodes}:
            self.footer.refuse(f"There already is a node called {excerpt(name)}.")
            return False
        states = names_text(nodes.last_used_states(self.document.history))
        row = NodeTexts(None, {Column.NAME: name, Column.STATES: states})
        if name and self._enter("Add node", [row]):
            self.document.select([self.document.network.nodes[-1].key])
            self._show()
        return True

    def _type(self, chosen: list[Node], column: Column, text: str) -> bool:
        text = text.strip()
        try:
            cells.read_priors(self.document.network, text * (column is Column.PRIOR), Scale.PERCENT)
        except UnknownNameError as error:
            retry = partial(self._type, chosen, column, text)
            self.footer.refuse(str(error), self._offer.choices(error, retry))
            return False
        except JtdeskError:
            pass  # Entering it says so, once the scale is known.
        scales = cells.evident_scales([text] if column is Column.PRIOR else [])
        if scale := scales[0] if len(scales) == 1 else self.typed_scale:
            return self._set(chosen, column, text, scale)

        def answer(scale: Scale) -> None:
            self.typed_scale = scale
            self._set(chosen, column, text, scale)

        self._ask(f"{excerpt(text)} can be read in two ways. Retype it with %, or choose:", answer)
        return False

    def _ask(self, question: str, answer: Callable[[Scale], object]) -> None:
        def choose(scale: Scale) -> None:
            for box in self.grid.editors:
                box.dismiss()
            self.footer.dismiss()
            self.grid.setFocus()
            answer(scale)

        self.footer.tell(question, {text: partial(choose, s) for s, text in _MEANINGS.items()})

    def tick(self) -> None:
        """Every selected row gets what the cursor's row lacks."""
        line, column = self.grid.cursor_cell
        if column in TICKS and (node := self.grid.cells.node(line)):
            text = cells.UNTICKED if is_ticked(node, column) else cells.TICKED
            self._set(self._nodes, Column(column), text, Scale.PERCENT)

    # Commands

    def clear(self) -> None:
        if not self._nodes:
            return
        if texts := {Column(each): "" for each in self.grid.columns if each > Column.STATES}:
            self._enter("Clear cells", [NodeTexts(node.key, texts) for node in self._nodes])
        else:
            choices = {f"Delete {counted(len(self._nodes), 'node')}": self.delete_nodes}
            self.footer.tell("Type over a name or states to change them.", choices)

    def delete_nodes(self) -> None:
        self.footer.dismiss()
        if chosen := self._nodes:
            delete(self.document, Selection(tuple(node.key for node in chosen)))

    def fill_down(self) -> None:
        """With one row selected, it copies the row above."""
        network, chosen, line = self.document.network, self._nodes, self.grid.cursor_cell[0]
        if len(chosen) == 1 and line:
            chosen.insert(0, network.originals[line - 1])
        columns = [Column(column) for column in self.grid.columns if column != Column.NAME]
        if len(chosen) < 2 or not columns:
            self.footer.tell("Select the cells to fill, with the one to copy on top. Names stay.")
            return
        texts = {column: cell_text(network, chosen[0], column) for column in columns}
        self._enter("Fill down", [NodeTexts(node.key, texts) for node in chosen[1:]])

    def copy(self) -> None:
        """Whole rows come with their headings."""
        network, chosen, mark = self.document.network, self._nodes, decimal_mark()
        columns = [Column(column) for column in self.grid.columns]

        def cell(node: Node, column: Column) -> tuple[str, float | None]:
            text = cell_text(network, node, column)
            if column is Column.PRIOR and len(numbers := cells.priors(network, node)) == 1:
                return text.replace(".", mark), numbers[0]
            if column in cells.COSTS:
                return text.replace(".", mark), cells.cost_in(node, column)
            return text, None

        lines = [[cell(node, column) for column in columns] for node in chosen]
        if len(columns) == len(Column):
            lines.insert(0, [(heading.text, None) for heading in self.grid.cells.headings])
        if chosen:
            put_on_clipboard(copy_lines(lambda: iter(lines), len(lines) * len(columns)))

    def paste(self) -> None:
        from jtdesk.document.sheets.importing import starts_as_sheet  # Slow to load.

        grid, document, old = self.grid, self.document, self.document.network
        if starts_as_sheet(QApplication.clipboard().text()):
            self._paste_sheet()
            return
        lines = grid.chosen_lines
        column = Column(grid.columns.start if grid.cells.node(lines[0]) else Column.NAME)
        try:
            pasted = read_paste(QApplication.clipboard().text(), old, lines, column)
        except JtdeskError as error:
            document.report(JtdeskError(f"{error} Nothing was changed."))
            return

        def done() -> None:
            named = [row.key for row in pasted.rows if row.key is not None]
            count, network = len(pasted.rows) - len(named), document.network
            added = [node.key for node in network.originals[len(network.originals) - count :]]
            document.select(named + added)
            self._show()
            said = [f"Added {counted(count, 'node')}."] if count else []
            if named:
                said.append(f"Updated {counted(len(named), 'node')}.")
            if pasted.skipped:
                said.append(f"Left out: {joined([*map(excerpt, pasted.skipped)], 4)}.")
            self.footer.tell(" ".join(said))

        def attempt(scale: Scale) -> None:
            self.footer.dismiss()
            if document.network.nodes is old.nodes:
                enter(document, "Paste into All nodes", pasted.rows, scale, done)
            else:
                self.footer.refuse("Nothing was pasted, because the model changed meanwhile.")

        if len(pasted.scales) == 1:
            attempt(pasted.scales[0])
        else:
            self._ask("Nothing is pasted yet. What are these priors?", attempt)
            self.footer.focus_choices()
