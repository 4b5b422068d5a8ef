"""Painting cards too small for figures: many boxes at a call, and while few, bars and titles."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from jtdesk.document.layout.cards import HEADER, PADDING, ROW
from jtdesk.model.arrays import Integers
from jtdesk.ui.canvas.camera import Camera
from jtdesk.ui.canvas.geometry import Geometry
from jtdesk.ui.theme import canvas_font, colours
from jtdesk.ui.widgets.plain import draw_line

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas

DIMMED = 0.3
"""The opacity of what the spotlight leaves out."""
_MOST_WITH_BARS = 150
_TITLE_SCALE, _TITLE_PIXELS = 0.24, 8


def card_boxes(places: Geometry, camera: Camera, cards: Integers, margin: int = 0) -> Integers:
    """Left, top, width and height in whole pixels."""
    corners = (places.centres - places.halves)[cards] * camera.scale + (camera.x, camera.y)
    sizes = np.maximum(places.halves[cards] * 2 * camera.scale, 2) + 2 * margin
    return np.hstack([corners - margin, sizes]).round().clip(-1e6, 1e6).astype(np.int64)


def card_rects(places: Geometry, camera: Camera, cards: Integers, margin: int = 0) -> list[QRect]:
    return [QRect(*box) for box in card_boxes(places, camera, cards, margin).tolist()]


def paint_from_afar(painter: QPainter, canvas: Canvas, visible: Integers) -> None:
    places, camera, palette, emphasis = canvas.places, canvas.camera, colours(), canvas.emphasis
    nodes, own = places.network.nodes, places.network.diagram.colours
    has_bars = camera.scale >= 0.1 and len(visible) <= _MOST_WITH_BARS
    is_filled = emphasis.observed[visible] & (not has_bars)
    edges = np.select([emphasis.selected, emphasis.dimmed, emphasis.lit], [1, 2, 3])[visible]
    pens = (palette.faint if has_bars else palette.arc, palette.accent, palette.arc, palette.accent)
    fills = (palette.surface, palette.accent_soft, palette.surface, palette.surface)
    rects, batches = card_rects(places, camera, visible), defaultdict(list)
    finding = palette.finding.name()
    for at, rect, edge, filled in zip(
        visible.tolist(), rects, edges.tolist(), is_filled.tolist(), strict=True
    ):
        batches[edge, finding if filled else None if has_bars else own.get(nodes[at].key)].append(
            rect
        )
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for (edge, fill), batch in batches.items():
        painter.setOpacity(DIMMED if edge == 2 else 1)
        painter.setPen(pens[edge])
        painter.setBrush(QColor(fill) if fill else fills[edge])
        painter.drawRects(batch)
    if has_bars:
        for at, rect in zip(visible.tolist(), rects, strict=True):
            is_faint = canvas.document.is_overdue or emphasis.dimmed[at]
            painter.setOpacity(DIMMED if is_faint else 1)
            _paint_bars(painter, canvas, at, rect)
    painter.setOpacity(1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_bars(painter: QPainter, canvas: Canvas, position: int, rect: QRect) -> None:
    card, scale = canvas.cards[canvas.places.network.nodes[position].key], canvas.camera.scale
    if card.face.colour is not None:
        header = QRectF(rect.x() + 1, rect.y() + 1, rect.width() - 1, (HEADER - 8) * scale)
        painter.fillRect(header, QColor(card.face.colour))
    if scale >= _TITLE_SCALE:
        line = QRectF(rect.x() + 2, rect.y(), rect.width() - 2, _TITLE_PIXELS + 2)
        draw_line(painter, line, card.face.title, canvas_font(_TITLE_PIXELS, False), colours().text)
    if card.face.is_compact:
        return
    colour, length = getattr(colours(), card.colour), rect.width() - 2 * PADDING * scale
    if card.is_estimate or card.is_provisional:
        painter.setOpacity(painter.opacity() * 0.45)
    x, y = rect.x() + PADDING * scale, rect.y() + (HEADER + 2) * scale
    for row, belief in enumerate(card.beliefs or ()):
        if belief * length >= 0.5:
            painter.fillRect(QRectF(x, y + row * ROW * scale, belief * length, 14 * scale), colour)
