"""The table's heading row, where states are renamed, moved and deleted."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from jtdesk.document import states
from jtdesk.document.document import Document
from jtdesk.document.removal import delete_state
from jtdesk.ui.tables.model import TableModel
from jtdesk.ui.theme import colours, strong
from jtdesk.ui.widgets.fields import InlineEditor
from jtdesk.ui.widgets.plain import LEFT, RIGHT, draw_line, popup_menu


class Header(QHeaderView):
    def __init__(self, document: Document, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._document, self._model = document, model
        self.setStretchLastSection(True)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.sectionDoubleClicked.connect(self.rename)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        palette = colours()
        is_state = column in self._model.state_columns
        colour, side = (palette.text, RIGHT) if is_state else (palette.muted, LEFT)
        font = strong(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.94)
        inner = QRectF(rect).adjusted(12, 0, -12 if is_state else 0, 0)
        draw_line(painter, inner, self._model.heading(column), font, colour, side)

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
            lambda text: states.rename(self._document, node.key, state.key, text, step),
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        column, columns = self.logicalIndexAt(event.pos()), self._model.state_columns
        if column not in columns:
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
