"""Drag from a node's edge to another node to draw an arc, or to empty ground for a new child.

Out of the node and back to it, the drag draws an arc from the step before.
"""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from jtdesk.document.editing.arcs import connect
from jtdesk.layout.arc_paths import Paths
from jtdesk.layout.arc_shapes import HEAD_LENGTH
from jtdesk.layout.shapes import Colour
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Region
from jtdesk.ui.canvas.paint_arcs import draw_arrows
from jtdesk.ui.canvas.paint_guides import outline
from jtdesk.ui.canvas.text_editors import add_and_name
from jtdesk.ui.widgets.plain_text import draw_line
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.time_pickers import add_delayed


class DrawArc(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_plain and press.hit.region is Region.EDGE

    def start(self) -> None:
        assert self.press.hit.node is not None
        self._parent = self.press.hit.node
        self._tip = self.press.at
        self._child: NodeKey | None = None
        self._is_over_ground = self._has_left = False
        self._looping = self.document.network.with_ancestors([self._parent]) - {self._parent}

    def click(self) -> None:
        self.document.select([self._parent])

    def drag(self, point: QPointF) -> None:
        hit = self.canvas.hit_at(point)
        self._has_left |= hit.node != self._parent
        is_back = self._has_left and hit.region is Region.BODY
        self._tip, self._child = point, hit.node if is_back or hit.node != self._parent else None
        is_inside = QRectF(self.canvas.rect()).contains(point)
        self._is_over_ground = is_inside and hit.region in (Region.NOTHING, Region.ARC)

    def drop(self, point: QPointF) -> None:
        parent, child = self._parent, self._child
        if child == parent:
            add_delayed(self.canvas, self.canvas.below(parent), self.document, (parent, parent))
        elif child is not None:
            connect(self.document, parent, child, lambda: self.document.select([child]))
        elif self._is_over_ground:
            add_and_name(self.canvas, self.canvas.camera.to_world(point), [parent])

    def paint(self, painter: QPainter) -> None:
        if not self.is_dragging:
            return
        ends = self.canvas.camera.to_screen(self.grip), self._tip
        paint_loose_arc(painter, self.canvas, ends, self._child, self._child in self._looping)
        if self._is_over_ground or self._child == self._parent:
            text = "+ New node" if self._is_over_ground else "From the step before"
            line = QRectF(self._tip + QPointF(14, 6), QSizeF(scaled(160), scaled(20)))
            draw_line(painter, line, text, self.canvas.font(), colours().accent)


def paint_loose_arc(
    painter: QPainter,
    canvas: DiagramView,
    ends: tuple[QPointF, QPointF],
    target: NodeKey | None,
    is_refused: bool,
) -> None:
    """An arc that is being dragged, and the node that it would join."""
    colour = "error" if is_refused else "accent"
    if target is not None:
        outline(painter, canvas, target, getattr(colours(), colour))
    line = Paths.straight(*map(canvas.camera.to_world, ends))
    draw_arrows(painter, line, Colour(colour), 1.8, 1.4 * HEAD_LENGTH, canvas.camera)
