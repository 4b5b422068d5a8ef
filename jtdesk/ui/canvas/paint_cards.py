"""Painting the cards. Faces and figures are kept as pictures; bars are drawn on each frame."""

import time
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from jtdesk.layout.card import CardFace
from jtdesk.layout.card_shapes import face_shapes
from jtdesk.layout.card_sizes import CARD_SIZE, Size
from jtdesk.layout.shapes import Rect, Shape
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.card_cache import FacePicture, LetteredPicture
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.paint_distant_cards import DIMMED, paint_distant_cards
from jtdesk.ui.canvas.paint_shapes import paint_shapes, text_width
from jtdesk.ui.widgets.theme import Colours, colours

_PICTURE_SECONDS = 0.003
"""A frame makes new pictures for this long; the rest are stretched until the next frame."""
_MOST_ROUND = 80
"""With more cards in sight, bars have square ends, which look the same and cost less."""


def paint_cards(painter: QPainter, canvas: DiagramView) -> None:
    visible = canvas.places.cards_in(canvas.in_sight())
    if not canvas.camera.is_near:
        paint_distant_cards(painter, canvas, visible)
        return
    document, camera, nodes = canvas.document, canvas.camera, canvas.places.network.nodes
    ratio, palette, dimmed = canvas.devicePixelRatioF(), colours(), canvas.emphasis.dimmed
    corners = (canvas.places.centres - canvas.places.halves)[visible] * camera.scale
    # On whole device pixels, or the pictures would blur.
    corners = np.round((corners + np.array([camera.x, camera.y])) * ratio) / ratio
    used: dict[NodeKey, FacePicture] = {}
    pictures, lettered, spent = canvas.cards.pictures, canvas.cards.lettered, 0.0
    scale, is_round = camera.text_scale, len(visible) <= _MOST_ROUND
    width, height = (round(side * camera.scale * ratio) / ratio / scale for side in CARD_SIZE)
    size = width, height
    for position, (x, y) in zip(visible.tolist(), corners.tolist(), strict=True):
        key = nodes[position].key
        card, picture = canvas.cards[key], pictures.get(key)
        wanted = card.face, size, scale * ratio, palette
        is_kept = picture is not None and picture[:4] == wanted
        if not is_kept:
            if spent < _PICTURE_SECONDS or (picture and picture.face != card.face):
                began = time.perf_counter()
                picture = _picture_of(*wanted)
                spent += time.perf_counter() - began
                # Faded piece by piece, it would differ a little from the next frame.
                is_kept = bool(dimmed[position])
            else:
                QWidget.update(canvas)  # The canvas's own would paint the arcs again.
        opacity, transform = DIMMED if dimmed[position] else 1, QTransform(scale, 0, 0, scale, x, y)
        painter.setOpacity(opacity)
        if picture is None:
            painter.setTransform(transform)
            painter.fillRect(QRectF(0, 0, *size), palette.surface)
            continue
        used[key] = picture
        shapes = canvas.cards.belief_shapes(key, size, is_round)
        if is_kept and not document.is_overdue:
            # As far as the first bar's track.
            count = next((at + 1 for at, s in enumerate(shapes) if type(s) is Rect), len(shapes))
            steady, shapes, kept = shapes[:count], shapes[count:], lettered.get(key)
            if kept is None or kept.face is not picture or kept.shapes != steady:
                kept = lettered[key] = _lettered(picture, steady, ratio)
            # Several times as fast without a transform.
            painter.resetTransform()
            painter.drawPixmap(QPointF(x, y), kept.pixmap)
            painter.setTransform(transform)
        else:
            painter.setTransform(transform)
            painter.drawPixmap(QRectF(0, 0, *size), picture.pixmap, QRectF(picture.pixmap.rect()))
            if document.is_overdue and card.face.kind not in (Is, Force):
                painter.setOpacity(0.35 * opacity)
        paint_shapes(painter, shapes, palette)
    painter.setOpacity(1)
    painter.resetTransform()
    if len(pictures) > 2 * len(used) + 30:
        pictures.clear()
        lettered.clear()
    pictures.update(used)


def _picture_of(face: CardFace, size: Size, scale: float, palette: Colours) -> FacePicture:
    pixmap = QPixmap(round(size[0] * scale), round(size[1] * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    _paint_on(pixmap, face_shapes(face, size, text_width), scale, palette)
    return FacePicture(face, size, scale, palette, pixmap)


def _lettered(face: FacePicture, shapes: list[Shape], ratio: float) -> LetteredPicture:
    pixmap = face.pixmap.copy()
    _paint_on(pixmap, shapes, face.scale, face.palette)
    pixmap.setDevicePixelRatio(ratio)
    return LetteredPicture(face, shapes, pixmap)


def _paint_on(pixmap: QPixmap, shapes: Iterable[Shape], scale: float, palette: Colours) -> None:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        paint_shapes(painter, shapes, palette)
