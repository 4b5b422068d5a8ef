"""Painting cards that are too small for their names, as boxes with a bar."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from jtdesk.layout.card_content import Card
from jtdesk.layout.geometry import Geometry
from jtdesk.model.arrays import Integers
from jtdesk.ui.canvas.camera import Camera
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.widgets.theme import colours, faded

DIMMED = 0.3
"""The opacity of what the highlight leaves out."""
_MOST_WITH_BARS, _LEAST_BAR_SCALE = 200, 0.15


def card_boxes(places: Geometry, camera: Camera, cards: Integers, margin: int = 0) -> Integers:
    """Left, top, width and height in whole pixels."""
    corners = (places.centres - places.halves)[cards] * camera.scale + (camera.x, camera.y)
    sizes = np.maximum(places.halves[cards] * 2 * camera.scale, 2) + 2 * margin
    return np.hstack([corners - margin, sizes]).round().clip(-1e6, 1e6).astype(np.int64)


def card_rects(places: Geometry, camera: Camera, cards: Integers, margin: int = 0) -> list[QRect]:
    return [QRect(*box) for box in card_boxes(places, camera, cards, margin).tolist()]


def paint_distant_cards(painter: QPainter, canvas: DiagramView, visible: Integers) -> None:
    places, camera, palette, emphasis = canvas.places, canvas.camera, colours(), canvas.emphasis
    nodes, own = places.network.nodes, places.network.diagram.colours
    is_filled = emphasis.observed[visible]
    edges = np.select([emphasis.selected, emphasis.dimmed, emphasis.lit], [1, 2, 3])[visible]
    pens = (palette.arc, palette.accent, palette.arc, palette.accent)
    fills = (palette.surface, palette.accent_soft, palette.surface, palette.surface)
    rects, batches = card_rects(places, camera, visible), defaultdict(list)
    finding = palette.finding.name()
    for at, rect, edge, filled in zip(
        visible.tolist(), rects, edges.tolist(), is_filled.tolist(), strict=True
    ):
        fill = finding if filled else own.get(nodes[at].key)
        batches[edge, fill].append(rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for (edge, fill), batch in batches.items():
        painter.setOpacity(DIMMED if edge == 2 else 1)
        painter.setPen(pens[edge])
        painter.setBrush(QColor(fill) if fill else fills[edge])
        painter.drawRects(batch)
    if camera.scale >= _LEAST_BAR_SCALE and len(visible) <= _MOST_WITH_BARS:
        for at, rect in zip(visible.tolist(), rects, strict=True):
            painter.setOpacity(DIMMED if canvas.document.is_overdue or emphasis.dimmed[at] else 1)
            _paint_bar(painter, canvas.cards[nodes[at].key], QRectF(rect))
    painter.setOpacity(1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_bar(painter: QPainter, card: Card, rect: QRectF) -> None:
    if card.headline and card.headline.has_bar and card.beliefs:
        row = card.headline.row
        bar = rect.adjusted(2, 0.6 * rect.height(), -1, -1)
        bar.setWidth(card.beliefs[row] * bar.width())
        strength = 0.45 if card.is_estimate or card.is_provisional else 1
        painter.fillRect(bar, faded(getattr(colours(), card.colours[row]), strength))
