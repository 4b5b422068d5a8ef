"""Painting the arcs, many at a call."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from jtdesk.model.arrays import Floats
from jtdesk.ui.theme import colours, faded

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas

_MOST_THICK = 30
"""Wide lines are slow to draw and crowd the picture, so more arcs than this are hairlines."""
_MOST_SMOOTH = 300
_HEAD = 11


def paint_arcs(painter: QPainter, canvas: Canvas) -> None:
    places, camera, palette = canvas.places, canvas.camera, colours()
    document, index = canvas.document, places.network.index
    visible = places.arcs_in(canvas.in_sight())
    ends = places.ends[visible]
    lines = places.lines[visible] * camera.scale + (camera.x, camera.y) * 2

    picked = np.zeros(len(visible), bool)
    for parent, child in filter(None, (*document.selection.arcs, canvas.hover.arc)):
        picked |= (ends == (index[parent], index[child])).all(axis=1)
    touching = np.isin(ends, [index[key] for key in document.selection.nodes]).any(axis=1)
    blamed = np.isin(ends, [index[key] for key in canvas.blamed()]).all(axis=1)
    lit, dim = np.zeros((2, len(visible)), bool)
    if (spotlight := document.spotlight) and spotlight.lit:
        lit[:] = [places.arc(at) in spotlight.arcs for at in visible.tolist()]
        among = np.isin(ends, [index[key] for key in spotlight.lit]).all(axis=1)
        dim[:] = ~lit if spotlight.arcs else ~among
        touching[:] = False
    is_busy = len(visible) > _MOST_THICK
    head = 0 if places.network.is_undirected else _HEAD * camera.scale**0.7
    width = 1.4 * max(camera.scale, 0.7)
    for chosen, colour, thickness in (
        (
            ~(picked | touching | blamed | lit | dim),
            faded(palette.arc, 0.8 if is_busy else 1),
            1 if is_busy else width,
        ),
        (dim, faded(palette.arc, 0.25), 1),
        (lit, palette.accent, width * 1.6),
        (touching, palette.accent, width),
        (blamed, palette.error, width * 1.4),
        (picked, palette.accent, width * 2),
    ):
        if chosen.any():
            draw_arrows(painter, lines[chosen], colour, thickness, head)


def draw_arrows(
    painter: QPainter, lines: Floats, colour: QColor, width: float, head: float
) -> None:
    """`lines` holds x1, y1, x2, y2 in the widget. Heads too small to see are left out."""
    tips, way = lines[:, 2:], lines[:, 2:] - lines[:, :2]
    way = way / np.maximum(np.hypot(*way.T), 1e-9)[:, None]
    has_heads = head >= 3.5
    bases = tips - way * head if has_heads else tips
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(lines) <= _MOST_SMOOTH)
    painter.setPen(QPen(colour, width if len(lines) <= _MOST_THICK else 1))
    painter.drawLines([QLineF(*line) for line in np.hstack([lines[:, :2], bases]).tolist()])
    if has_heads:
        wing = way[:, ::-1] * (1, -1) * (head * 0.36 + width * 0.3)
        viewport = painter.viewport()
        in_sight = (
            (tips > -head) & (tips < (viewport.width() + head, viewport.height() + head))
        ).all(1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for corners in np.stack([tips, bases + wing, bases - wing], axis=1)[in_sight].tolist():
            painter.drawConvexPolygon([QPointF(x, y) for x, y in corners])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
