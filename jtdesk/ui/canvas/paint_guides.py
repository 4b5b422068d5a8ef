"""Painting the aids: outlines, the highlight's tints, the pointer's target, the grid and hints."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from jtdesk.layout.card_shapes import RADIUS, corner_radius
from jtdesk.layout.card_sizes import PADDING
from jtdesk.model.arrays import Flags
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.hit import Region
from jtdesk.ui.canvas.paint_distant_cards import card_rects
from jtdesk.ui.canvas.snapping import GRID
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.widgets.plain_text import draw_line
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours, faded
from jtdesk.ui.widgets.views import draw_box

_MOST_ROUND = 16
_LEAST_GRID_PIXELS = 14


def outline(painter: QPainter, canvas: DiagramView, key: NodeKey, colour: QColor) -> None:
    rect = canvas.camera.rect(canvas.places.box(key)).adjusted(-1, -1, 1, 1)
    radius = corner_radius(canvas.cards[key].face) * canvas.camera.scale
    draw_box(painter, rect, radius, None, colour, 2)


def outline_cards(painter: QPainter, canvas: DiagramView, chosen: Flags, colour: QColor) -> None:
    """Round outlines are slow, so many get plain ones."""
    places, camera = canvas.places, canvas.camera
    cards = np.flatnonzero(chosen & places.touched_by(canvas.in_sight()))
    # The members of a collapsed group share one outline.
    if len(hidden := cards[~places.shown[cards]]):
        _, firsts = np.unique(places.centres[hidden], axis=0, return_index=True)
        cards = np.concatenate([cards[places.shown[cards]], hidden[firsts]])
    if len(cards) <= _MOST_ROUND:
        for at in cards.tolist():
            outline(painter, canvas, places.network.nodes[at].key, colour)
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(colour)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for margin in (0, 1) if camera.is_near else (0,):
        painter.drawRects(card_rects(places, camera, cards, margin))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_outlines(painter: QPainter, canvas: DiagramView) -> None:
    places, selected = canvas.places, canvas.emphasis.selected
    if not canvas.camera.is_near and selected.sum() > _MOST_ROUND:
        # When zoomed out, the cards themselves are drawn as selected.
        selected = selected & ~places.shown
    if selected.any():
        outline_cards(painter, canvas, selected, colours().accent)
    if canvas.blamed:
        outline_cards(painter, canvas, places.mask(canvas.blamed), colours().error)


def paint_grid(painter: QPainter, canvas: DiagramView) -> None:
    if ViewOption.GRID not in canvas.options:
        return
    camera, step = canvas.camera, GRID * canvas.camera.scale
    while step < _LEAST_GRID_PIXELS:
        step *= 5
    width, height = canvas.width(), canvas.height()
    lines = [QLineF(x, 0, x, height) for x in np.arange(camera.x % step, width, step).tolist()]
    lines += [QLineF(0, y, width, y) for y in np.arange(camera.y % step, height, step).tolist()]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(faded(colours().border, 0.55))
    painter.drawLines(lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_handles(painter: QPainter, canvas: DiagramView) -> None:
    """The dots on the card under the pointer, from which an arc can be dragged."""
    hit, palette = canvas.hover, colours()
    if hit.node is None or not canvas.can_start_arcs:
        return
    rect = canvas.card_rect(hit.node)
    x, y = rect.center().x(), rect.center().y()
    painter.setPen(QPen(palette.accent, 1.2))
    painter.setBrush(palette.accent if hit.region is Region.EDGE else palette.surface)
    for handle in ((x, rect.top()), (x, rect.bottom()), (rect.left(), y), (rect.right(), y)):
        painter.drawEllipse(QPointF(*handle), 3, 3)


def paint_hint(painter: QPainter, canvas: DiagramView) -> None:
    """Say how to begin, until there is an arc."""
    network, rect = canvas.places.network, QRectF(canvas.rect())
    if len(canvas.places.ends) or not network.can_edit_arcs or len(network.nodes) > 8:
        return
    text = "Double-click anywhere to add a node, and type its name."
    if network.diagram.notes or network.nodes:
        rect.setTop(rect.bottom() - scaled(50))
        text = "Double-click to add a node."
    if network.nodes:
        text = "Drag from the edge of a cause to its effect, or to empty space for a new one."
    draw_line(painter, rect, text, canvas.font(), colours().muted, Qt.AlignmentFlag.AlignHCenter)


def paint_highlight(painter: QPainter, canvas: DiagramView) -> None:
    highlight = canvas.document.highlight
    if highlight is None or not (highlight.tints or highlight.states):
        return
    places, scale, palette = canvas.places, canvas.camera.scale, colours()
    is_near = canvas.camera.is_near
    for position in places.cards_in(canvas.in_sight()).tolist():
        key = places.network.nodes[position].key
        address = canvas.document.address(key)
        tint = min(highlight.tints.get(address, highlight.tints.get(key, 0)), 1)
        is_marked = is_near and (key in highlight.states or address in highlight.states)
        if not (tint > 0 or is_marked):
            continue
        rect = canvas.camera.rect(places.box(key))
        if tint > 0 and not is_near:
            painter.fillRect(rect, faded(palette.cause, 0.1 + 0.8 * tint))
        elif tint > 0:
            draw_box(painter, rect, RADIUS * scale, faded(palette.cause, 0.04 + 0.26 * tint))
            # The gauge's length says the same as the colour.
            length = max((rect.width() - 2 * PADDING * scale) * tint, 2)
            gauge = QRectF(rect.left() + PADDING * scale, rect.top(), length, 4 * scale)
            painter.fillRect(gauge, palette.cause)
        if is_marked:
            # The card's last line shows the marked state.
            band = rect.adjusted(1, rect.height() - 21 * canvas.camera.text_scale, -1, -1)
            draw_box(painter, band, 5 * scale, faded(palette.accent, 0.1), palette.accent, 1.5)
