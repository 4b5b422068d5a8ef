"""How the rows of the evidence panel are laid out and painted."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from jtdesk.document.document import Document
from jtdesk.model.findings import Finding, Is
from jtdesk.model.node import Node, NodeKey
from jtdesk.ui.findings.controls import Segment, control, draw_control, draw_name
from jtdesk.ui.findings.rows import EvidenceRow, NodeRow, Remark, in_words
from jtdesk.ui.widgets.icons import draw_icon
from jtdesk.ui.widgets.plain_text import draw_line
from jtdesk.ui.widgets.theme import colours, faded, resized, strong
from jtdesk.ui.widgets.views import draw_box
from jtdesk.ui.widgets.virtual_list import VirtualList

MARGIN = 12
"""Holds the scroll bar at the right, and at the left a button for the other kinds of finding."""
SMALL = 0.92
"""The size of headings and remarks, as a share of the usual one."""
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_MOST_PICTURES = 200


class EvidenceRowList(VirtualList[EvidenceRow]):
    def __init__(self, document: Document, search: QLineEdit) -> None:
        super().__init__("Findings", row_padding=10)
        self._document, self._search = document, search
        self._aimed = 0
        """The position of the segment that Enter would observe."""
        self._hovered = -1
        self._remarks: list[int] = []
        self._pictures: dict[NodeKey, tuple[Node, object, QPixmap]] = {}
        self._hold = QTimer(self, interval=400)
        self.verticalHeader().setMinimumSectionSize(1)

    @property
    def is_held(self) -> bool:
        """After a click, rows stay put until the pointer leaves, so that no click misses."""
        return self._hold.isActive()

    def spoken(self, row: EvidenceRow) -> str:
        if not isinstance(row, NodeRow):
            return row.text
        finding, is_entered = self._shown(row)
        return f"{'' if is_entered else 'To be entered: '}{in_words(finding, row.node)}"

    def _shown(self, row: NodeRow) -> tuple[Finding | None, bool]:
        """The finding on the row's control, and whether it is entered or only typed."""
        finding = self._document.finding_on(row.node.key)
        is_unchosen = row.piece and row.piece.problem and row is not self.current
        if row.typed in (None, finding) or is_unchosen or (finding and self.is_held):
            return finding, True
        return row.typed, False

    def show_rows(self, rows: Sequence[EvidenceRow]) -> None:
        """The cursor stays on its node, or goes on to the next if that has moved."""
        position, old = self.current_row, self.rows
        # An entered node moves up, and leaves those below it in their places.
        if 0 <= position < min(len(old), len(rows)) - 1 and old[position] != rows[position]:
            later = rows[position + 1 : position + 3]
            position += 1 + later.index(old[position + 1]) if old[position + 1] in later else 0
        self.setAutoScroll(False)
        # Emptied first, since a scroll bar that comes or goes has the remarks measured again.
        while self._remarks:
            self.setRowHeight(self._remarks.pop(), self.verticalHeader().defaultSectionSize())
        super().show_rows(rows)
        self._remarks = [at for at, row in enumerate(rows) if type(row) is Remark]
        self._fit_remarks()
        self.go_to(self._node_near(position, 1) if position >= 0 else -1)
        self.setAutoScroll(True)

    def _fit_remarks(self) -> None:
        metrics = QFontMetrics(resized(self.font(), SMALL))
        room = QRect(0, 0, self.width() - 2 * MARGIN, 0)
        for at in self._remarks:
            height = metrics.boundingRect(room, _WRAPPED, self.rows[at].text).height()
            self.setRowHeight(at, height + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_remarks()

    def _node_near(self, position: int, direction: int) -> int:
        """The first row of a node from here on, or else the first in the other direction."""
        position = self.nearest(position)
        ways = range(position, len(self.rows)), range(position, -1, -1)
        rows = (at for way in ways[::direction] for at in way)
        return next((at for at in rows if isinstance(self.row(at), NodeRow)), -1)

    def go_to(self, position: int) -> None:
        super().go_to(position)
        self.viewport().update()
        if isinstance(row := self.current, NodeRow):
            finding, states = self._shown(row)[0], [s.state for s in self.segments(position)]
            self._aimed = 0
            if isinstance(finding, Is) and finding.state in states:
                self._aimed = states.index(finding.state)

    def _line(self, position: int) -> QRectF:
        """The same with a scroll bar and without, so that nothing moves when one appears."""
        top, height = self.rowViewportPosition(position), self.rowHeight(position)
        return QRectF(MARGIN, top + 3, self.width() - 2 * MARGIN, height - 6)

    def segments(self, position: int) -> list[Segment]:
        if not isinstance(row := self.row(position), NodeRow):
            return []
        return control(row.node, self._shown(row)[0], self.font(), self._line(position))

    def paint_cell(self, painter: QPainter, rect: QRectF, row: int, column: int) -> None:
        entry, palette, font, line = self.rows[row], colours(), self.font(), self._line(row)
        if isinstance(entry, NodeRow):
            self._paint_node(painter, rect, row, entry)
        elif isinstance(entry, Remark):
            painter.setFont(resized(font, SMALL))
            painter.setPen(getattr(palette, entry.colour))
            painter.drawText(line.adjusted(0, 0, 0, 3), _WRAPPED, entry.text)
        elif row:
            heading = strong(resized(font, SMALL))
            draw_line(painter, line.adjusted(0, 5, 0, 3), entry.text, heading, palette.muted)

    def _paint_node(self, painter: QPainter, rect: QRectF, position: int, row: NodeRow) -> None:
        palette, node = colours(), row.node
        is_current = position == self.current_row and (self.hasFocus() or self._search.text())
        if is_current or node.key in self._document.selection.nodes:
            tint = palette.accent_soft if is_current else faded(palette.accent, 0.07)
            draw_box(painter, rect.adjusted(1, 0, -1, 0), 6, tint)
        (finding, is_entered), room = self._shown(row), self._line(position)
        if is_current or position == self._hovered:
            dots = QRectF(-1, room.center().y() - 7, 14, 14)
            draw_icon(painter, dots, "dots-vertical", palette.muted)
        painter.drawPixmap(0, round(rect.top()), self._picture(position, node, finding, is_entered))
        if is_current and self.hasFocus():
            segments = self.segments(position)
            aimed = segments[min(self._aimed, len(segments) - 1)]
            draw_box(painter, aimed.box, 6, None, palette.text if finding else palette.accent, 2)

    def _picture(
        self, position: int, node: Node, finding: Finding | None, is_entered: bool
    ) -> QPixmap:
        """The name and the control. A new finding moves most rows, but changes only one."""
        size = self.width(), self.rowHeight(position)
        ratio, font = self.devicePixelRatioF(), self.font()
        look = finding, is_entered, size, ratio, font, colours()
        if (kept := self._pictures.get(node.key)) and kept[0] is node and kept[1] == look:
            return kept[2]
        picture = QPixmap(*(round(side * ratio) for side in size))
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        room, segments = self._line(position), self.segments(position)
        room.setRight(segments[0].box.left() - 4)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.rowViewportPosition(position))
            draw_name(painter, room, node.label, strong(font) if finding and is_entered else font)
            draw_control(painter, segments, node, finding, font, is_entered)
        if len(self._pictures) > _MOST_PICTURES:
            self._pictures.clear()
        self._pictures[node.key] = node, look, picture
        return picture
