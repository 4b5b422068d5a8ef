"""How the grid of all nodes looks, and how its rows follow the canvas's selection."""

from collections.abc import Container

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QShowEvent

from jtdesk.document.all_nodes.cells import (
    COSTS,
    Column,
    cell_text,
    prior_expressions,
    prior_states,
    priors,
    why_no_prior,
)
from jtdesk.document.document import Document
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.text.probabilities import Scale
from jtdesk.ui.widgets.headings import HeadedCells, Heading, HeadingRow
from jtdesk.ui.widgets.icons import draw_leading_icon
from jtdesk.ui.widgets.plain_text import LEFT, RIGHT, draw_line
from jtdesk.ui.widgets.range_grid import CellIndex, RangeGrid
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours, faded
from jtdesk.ui.widgets.views import draw_rule

TICKS = Column.CAUSE, Column.CHECK
_PADDING = 10
_HEADINGS = (
    Heading("Name", False, "Type a name in the last row to make a node.", 130, True),
    Heading("States", False, "With commas between: ok, failed", 100, True),
    Heading("Prior", False, "For a node without parents: 2%, 1/500, 1e-4 or 70; 20; 10", 90, True),
    Heading("Cause", False, "A fault or disease to diagnose. Tick it, or type states.", 90, True),
    Heading("Check", False, "Something that one can observe.", 58),
    Heading("Cost", True, "What the check takes, in one measure for all.", 70),
    Heading("Repair cost", True, "What it takes to put the cause right.", 92),
)


def is_ticked(node: Node, column: int) -> bool:
    return bool(node.cause_states if column == Column.CAUSE else node.check)


class NodeCells(HeadedCells):
    """A row for each node, and an empty one."""

    network = Network()

    def node(self, line: int) -> Node | None:
        return self.network.originals[line] if line < len(self.network.originals) else None

    def lines_of(self, keys: Container[int]) -> list[int]:
        return [at for at, node in enumerate(self.network.originals) if node.key in keys]

    def shown(self, line: int, column: int, is_full: bool = False) -> tuple[str, str]:
        """The text, and the name of its colour."""
        network, node = self.network, self.node(line)
        if node is None:
            return "Type a name, or paste rows" if column == Column.NAME else "", "muted"
        if column == Column.PRIOR:
            if reason := why_no_prior(network, node):
                return reason, "muted"
            states = prior_states(node)
            if not (numbers := priors(network, node)):
                return f"{states[0].label}: ?" if len(states) == 1 else "?", "warning"
            texts = [Scale.PERCENT.shown(number) for number in numbers]
            for at, expression in enumerate(prior_expressions(node)):
                texts[at] = f"{expression} = {texts[at]}" if expression else texts[at]
            if is_full or len(states) == 1:
                texts = [f"{s.label}: {text}" for s, text in zip(states, texts, strict=True)]
            return "; ".join(texts), "text"
        if column == Column.CHECK or (column == Column.CAUSE and not is_ticked(node, column)):
            return "", "text"
        return cell_text(network, node, Column(column)), "text"

    def tip(self, row: int, column: int) -> str:
        return self.shown(row, column, is_full=True)[0]

    def spoken(self, row: int, column: int) -> str:
        text, heading = self.tip(row, column), Column(column).heading
        if (node := self.node(row)) is None:
            return f"New node, {heading}. {text}".strip()
        if column in TICKS:
            text = f"{'ticked' if is_ticked(node, column) else 'not ticked'} {text}".strip()
        return text if column == Column.NAME else f"{node.label}, {heading}: {text or 'empty'}"


class NodesGrid(RangeGrid):
    """The selected rows are the document's selected nodes, so they need not be adjacent."""

    def __init__(self, document: Document) -> None:
        super().__init__(row_padding=9)
        self.document = document
        self.cells = NodeCells(self)
        self._keys: set[int] = set()
        self.setHorizontalHeader(HeadingRow(self.cells, _PADDING))
        self.setModel(self.cells)
        self.setAccessibleName("All nodes")

    def follow(self) -> None:
        """Show the document's nodes and selection."""
        network, selection, old = self.document.network, self.document.selection, self.cells.network
        was_at = self.cells.node(self.cursor_cell[0])
        self.cells.network = network
        if was_at and was_at.key not in network.index:
            for editor in self.editors:
                editor.dismiss()
        headings = list(_HEADINGS)
        more = 18 + 6 * min(len(network.cost_unit), 8)
        for at in COSTS if network.cost_unit else ():
            text, width = f"{headings[at].text} ({network.cost_unit})", headings[at].width + more
            headings[at] = headings[at]._replace(text=text, width=width)
        if (headings, len(network.originals) + 1) != (self.cells.headings, self.cells.row_count):
            self.cells.reshape(headings, len(network.originals) + 1)
            self.size_columns()
            self.executeDelayedItemsLayout()
        cursor, corner = self.cursor_cell, self.corner
        is_other = set(selection.nodes) != self._keys or old.index != network.index
        self._keys = set(selection.nodes)
        if is_other:
            line = cursor[0] if selection.node is None else self.cells.lines_of([selection.node])[0]
            cursor = corner = line, cursor[1]
            for editor in self.editors if line != self.cursor_cell[0] else ():
                editor.commit()
        super().select(cursor, corner)
        if is_other:
            self.reveal(self.cursor_cell)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.reveal(self.cursor_cell)

    def reveal(self, cell: CellIndex) -> None:
        """The empty row comes into sight with the last node."""
        if cell[0] + 2 == self.cells.row_count:
            super().reveal((cell[0] + 1, cell[1]))
        super().reveal(cell)

    def select(self, cursor: CellIndex, corner: CellIndex) -> None:
        super().select(cursor, corner)
        nodes = self.cells.network.originals[self.lines.start : self.lines.stop]
        keys = [node.key for node in nodes]
        # The cursor's node comes last, as the one that other panels show.
        self.choose(keys[::-1] if self.cursor_cell[0] == self.lines.start else keys)

    def choose(self, keys: list[int]) -> None:
        self._keys = set(keys)
        self.document.select(keys)

    def move_within(self, cell: CellIndex) -> None:
        """Move the cursor, and keep the selected rows."""
        super().select(cell, cell)
        self.reveal(self.cursor_cell)

    def is_selected(self, line: int) -> bool:
        return (node := self.cells.node(line)) is not None and node.key in self._keys

    @property
    def chosen_lines(self) -> list[int]:
        """Those that an edit applies to, from the top."""
        if not self.is_selected(self.cursor_cell[0]) and len(self.lines) == 1:
            return [self.cursor_cell[0]]
        return self.cells.lines_of(self._keys)

    def size_columns(self) -> None:
        self.share_width(self.cells.headings)

    def is_on_tick(self, cell: CellIndex, x: float) -> bool:
        if cell[1] not in TICKS or self.cells.node(cell[0]) is None:
            return False
        return cell[1] == Column.CHECK or x < self.cell_rect(*cell).left() + _PADDING + scaled(22)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        palette, node = colours(), self.cells.node(row)
        if self.is_selected(row):
            is_in_range = column in self.columns and self.hasFocus()
            painter.fillRect(rect, faded(palette.accent, 0.16 if is_in_range else 0.08))
        draw_rule(painter, rect)
        text, colour = self.cells.shown(row, column)
        inner, is_number = rect.adjusted(_PADDING, 0, -2, -1), _HEADINGS[column].is_number
        if node and node.kind is NodeKind.CHANCE and column in TICKS:
            is_on = is_ticked(node, column)
            icon = "checkbox-marked" if is_on else "checkbox-blank-outline"
            inner = draw_leading_icon(
                painter, inner, icon, palette.accent if is_on else palette.muted
            )
        elif is_number:
            inner.setRight(rect.right() - _PADDING)
        align = RIGHT if is_number else LEFT
        draw_line(painter, inner, text, self.font(), getattr(palette, colour), align)
        self.paint_cursor(painter, rect, row, column)
