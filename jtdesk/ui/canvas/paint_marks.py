"""Painting what lies over the cards: outlines, the pointer's target, and hints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from jtdesk.document.layout.cards import HEADER, ROW
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.camera import TEXT_SCALE
from jtdesk.ui.canvas.hit import Part
from jtdesk.ui.canvas.paint_cards import RADIUS
from jtdesk.ui.theme import colours, faded
from jtdesk.ui.widgets.plain import draw_line
from jtdesk.ui.widgets.views import draw_box

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas


def outline(painter: QPainter, canvas: Canvas, key: NodeKey, colour: QColor) -> None:
    rect = canvas.camera.rect(canvas.places.box(key)).adjusted(-1, -1, 1, 1)
    draw_box(painter, rect, RADIUS * canvas.camera.scale, None, colour, 2)


def paint_outlines(painter: QPainter, canvas: Canvas) -> None:
    for key in canvas.document.selection.nodes:
        outline(painter, canvas, key, colours().accent)
    for key in canvas.blamed():
        outline(painter, canvas, key, colours().error)


def paint_hover(painter: QPainter, canvas: Canvas) -> None:
    """Tint the row that a click would observe, and show the handles that start an arc."""
    hit, scale, palette = canvas.hover, canvas.camera.scale, colours()
    if hit.node is None or scale < TEXT_SCALE:
        return
    rect = canvas.camera.rect(canvas.places.box(hit.node))
    if hit.part in (Part.STATE, Part.MORE):
        states = canvas.cards[hit.node].states
        row = states.index(hit.state) if hit.state in states else len(states)
        top = rect.top() + (HEADER + row * ROW) * scale
        band = QRectF(rect.left() + 5 * scale, top, rect.width() - 10 * scale, ROW * scale)
        draw_box(painter, band, 5 * scale, faded(palette.accent, 0.09))
    if not canvas.places.network.is_undirected:
        x, y = rect.center().x(), rect.center().y()
        painter.setPen(QPen(palette.accent, 1.5))
        painter.setBrush(palette.accent if hit.part is Part.EDGE else palette.surface)
        for handle in ((x, rect.top()), (x, rect.bottom()), (rect.left(), y), (rect.right(), y)):
            painter.drawEllipse(QPointF(*handle), 3.5, 3.5)


def paint_hint(painter: QPainter, canvas: Canvas) -> None:
    """Say how to begin, until there is an arc."""
    network, rect = canvas.places.network, QRectF(canvas.rect())
    if len(canvas.places.ends) or network.is_undirected or len(network.nodes) > 8:
        return
    text = "Double-click anywhere to add a node, and type its name."
    if network.nodes:
        rect.setTop(rect.bottom() - 36)
        text = "Double-click to add another node."
    if len(network.nodes) > 1:
        text = "Drag from the edge of a cause to its effect to draw an arc."
    draw_line(painter, rect, text, canvas.font(), colours().muted, Qt.AlignmentFlag.AlignHCenter)
