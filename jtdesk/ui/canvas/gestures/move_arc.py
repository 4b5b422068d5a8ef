"""Drag the start of an arc, or any part of a selected one, to another parent."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from jtdesk.document.editing.arcs import reconnect
from jtdesk.model.edits.new_parent import like_states
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.gestures.draw_arc import paint_loose_arc
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press


class MoveArc(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_plain and press.hit.holds_arc

    def start(self) -> None:
        assert self.press.hit.arc is not None
        self._arc = _, child = self.press.hit.arc
        self._tail = self.press.at
        self._parent: NodeKey | None = None
        network = self.document.network
        self._barred = network.with_descendants([child]).union(network.node(child).parents)
        if network.node(self._arc[0]).clone:
            self._barred = {node.key for node in network.nodes if node.is_static}
        self.document.select(arcs=[self._arc])

    def drag(self, point: QPointF) -> None:
        under = self.canvas.hit_at(point).node
        start = self.document.network.original(self._arc[0])
        # A delayed arc may start at its own child.
        is_idle = under == start or (under == self._arc[1] and start == self._arc[0])
        self._tail, self._parent = point, None if is_idle else under

    def drop(self, point: QPointF) -> None:
        if self._parent is not None:
            reconnect(self.document, self._arc, self._parent)

    def paint(self, painter: QPainter) -> None:
        if not self.is_dragging:
            return
        node, parent = self.document.network.node, self._parent
        is_refused = parent is not None and (
            parent in self._barred or like_states(node(self._arc[0]), node(parent)) is None
        )
        child = self.canvas.camera.rect(self.canvas.places.box(self._arc[1]))
        tip = QPointF(
            min(max(self._tail.x(), child.left()), child.right()),
            min(max(self._tail.y(), child.top()), child.bottom()),
        )
        paint_loose_arc(painter, self.canvas, (self._tail, tip), parent, is_refused)
