"""The outline's virtual list: how its rows look, and what they tell a screen reader."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from jtdesk.document.document import Document
from jtdesk.document.outline import OutlineItem, OutlineItemKind, arcs_from, items, wording
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.text.node_search import search
from jtdesk.text.phrases import counted
from jtdesk.ui.widgets.icons import draw_icon
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line
from jtdesk.ui.widgets.theme import colours, faded, strong
from jtdesk.ui.widgets.views import draw_box
from jtdesk.ui.widgets.virtual_list import VirtualList

TEXT_LEFT, INDENT = 33, 16
_ICONS = {
    OutlineItemKind.STATE: "circle-small",
    OutlineItemKind.NUMBER: "chart-bell-curve",
    OutlineItemKind.PARENT: "arrow-left",
    OutlineItemKind.CHILD: "arrow-right",
    OutlineItemKind.TABLE: "table",
}


class OutlineList(VirtualList[OutlineItem]):
    """The nodes that fit the search. Moving the cursor selects its node or arc in the document."""

    def __init__(
        self, document: Document, search_box: QLineEdit, moved: Callable[[], None]
    ) -> None:
        """`moved` is called when the user goes to a row."""
        super().__init__("Outline", row_padding=10)
        self._document, self._search, self._moved = document, search_box, moved
        self.opened: set[NodeKey] = set()
        self._is_quiet = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.selectionModel().currentChanged.connect(lambda: self.select_current())

    @contextmanager
    def keeping_selection(self) -> Iterator[None]:
        """Meanwhile, the cursor moves without changing the document's selection."""
        before, self._is_quiet = self._is_quiet, True
        try:
            yield
        finally:
            self._is_quiet = before

    def select_current(self) -> None:
        if (item := self.current) is not None and not self._is_quiet:
            arcs = (
                [item.arc] if item.kind in (OutlineItemKind.PARENT, OutlineItemKind.CHILD) else []
            )
            self._document.select([] if arcs else [item.node], arcs)
            self._moved()

    def fill(self) -> None:
        """The cursor stays on its item, or near the place of one that is gone."""
        network, query = self._document.network, self._search.text().strip()
        self.opened &= network.index.keys()
        nodes = [m.node for m in search(network.originals, query)] if query else network.originals
        item, row, rows = self.current, self.current_row, list(items(network, nodes, self.opened))
        if rows == self.rows:
            return
        with self.keeping_selection():
            # Or Qt would move the cursor to an old row, whose node may be gone.
            self.go_to(-1)
            self.show_rows(rows)
            if item is not None and not self.go_to_item(item):
                own = [at for at, each in enumerate(self.rows) if each.node == item.node]
                self.go_to(min(own, key=lambda at: abs(at - row), default=self.nearest(row)))

    def go_to_item(self, item: OutlineItem) -> bool:
        if is_listed := item in self.rows:
            self.go_to(self.rows.index(item))
        return is_listed

    def reveal(self, item: OutlineItem) -> None:
        """Go to the item, opening its node and clearing the search if need be."""
        if item.kind is not OutlineItemKind.NODE:
            self.opened.add(item.node)
            self.fill()
        if not self.go_to_item(item):
            self._search.clear()
            self.go_to_item(item)
        self.select_current()

    def toggle(self, key: NodeKey) -> None:
        self.opened ^= {key}
        self.fill()

    def spoken(self, item: OutlineItem) -> str:
        network = self._document.network
        node, (text, note) = network.node(item.node), wording(item, self._document)
        if item.kind is OutlineItemKind.NODE:
            parents, children = len(node.parents), len(arcs_from(network, node.key))
            arcs = f"{counted(parents, 'arc')} in, {children:,} out"
            kind = "" if node.kind is NodeKind.CHANCE else node.kind.value
            parts = [text, kind, note, arcs, "expanded" if node.key in self.opened else "collapsed"]
        elif item.kind is OutlineItemKind.STATE:
            role = "cause" if node.state(item.other).is_cause else ""
            parts = [f"State {text} of {node.label}", note, role]
        elif item.kind is OutlineItemKind.TABLE:
            parts = [f"{text} of {node.label}", note]
        else:
            parts = ["Arc from {} to {}".format(*(network.node(key).label for key in item.arc))]
            parts.append(note)
        return ", ".join(filter(None, parts))

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        item, palette, font, document = self.rows[row], colours(), self.font(), self._document
        is_node, is_current = item.kind is OutlineItemKind.NODE, row == self.current_row
        if is_current and self.hasFocus():
            draw_box(painter, rect.adjusted(7, 0, -7, 0), 6, palette.accent_soft, palette.accent)
        elif is_node and (is_current or item.node in document.selection.nodes):
            draw_box(painter, rect.adjusted(7, 0, -7, 0), 6, faded(palette.accent, 0.09))
        rect.adjust(TEXT_LEFT if is_node else TEXT_LEFT + INDENT, 0, -15, 0)
        is_open = item.node in self.opened
        sign = _ICONS.get(item.kind, "chevron-down" if is_open else "chevron-right")
        tint = palette.muted
        if (
            item.kind is OutlineItemKind.STATE
            and document.network.node(item.node).state(item.other).is_cause
        ):
            sign, tint = "crosshairs", palette.cause
        draw_icon(painter, QRectF(rect.left() - 21, rect.center().y() - 8, 16, 16), sign, tint)
        text, note = wording(item, document)
        is_found = note in ("observed", "taken") or (
            is_node and item.node in document.shown_findings
        )
        tint = palette.warning if note == "unfinished" else palette.muted
        tint = palette.finding if is_found else tint
        most = 0.8 if item.kind is OutlineItemKind.NUMBER else 0.5
        width = min(self.fontMetrics().horizontalAdvance(note) + 8, rect.width() * most)
        draw_line(painter, rect.adjusted(rect.width() - width, 0, 0, 0), note, font, tint, RIGHT)
        look = strong(font) if is_node and is_open else font
        draw_line(painter, rect.adjusted(0, 0, -width, 0), text, look, palette.text)
