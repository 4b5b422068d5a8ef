"""Painting the cards. Faces are kept as pictures; bars and values are drawn on each frame."""

from __future__ import annotations

import math
import time
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPixmap, QTransform

from jtdesk.document.layout.cards import HEADER, PADDING, ROW, VALUE_WIDTH
from jtdesk.model.arrays import Integers
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import percent
from jtdesk.ui.canvas.camera import TEXT_SCALE
from jtdesk.ui.canvas.card import Card, Face
from jtdesk.ui.icons import draw_icon
from jtdesk.ui.theme import Colours, canvas_font, colours, faded
from jtdesk.ui.widgets.plain import draw_line
from jtdesk.ui.widgets.views import draw_box

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas

RADIUS = 9
TITLE_PIXELS, TEXT_PIXELS = 14, 13
_BAR = 10
_SHADOW = 3
_PICTURE_SECONDS = 0.004
"""A frame makes new pictures for this long; the rest are stretched until the next frame."""
_MOST_WITH_BARS = 150


class Picture(NamedTuple):
    face: Face
    scale: float
    """In device pixels."""
    palette: Colours
    pixmap: QPixmap


def paint_cards(painter: QPainter, canvas: Canvas) -> None:
    visible = canvas.places.cards_in(canvas.in_sight())
    if canvas.camera.scale < TEXT_SCALE:
        _paint_from_afar(painter, canvas, visible)
        return
    document, camera, nodes = canvas.document, canvas.camera, canvas.places.network.nodes
    ratio, palette = canvas.devicePixelRatioF(), colours()
    corners = (canvas.places.centres - canvas.places.halves)[visible] * camera.scale
    # On whole device pixels, or the pictures would blur.
    corners = np.round((corners + np.array([camera.x, camera.y])) * ratio) / ratio
    prefix = "≈" if document.answer and not document.answer.beliefs.exact else ""
    used: dict[NodeKey, Picture] = {}
    spent = 0.0
    for position, (x, y) in zip(visible.tolist(), corners.tolist(), strict=True):
        key = nodes[position].key
        card, picture = canvas.cards[key], canvas.pictures.get(key)
        wanted = card.face, camera.scale * ratio, palette
        if picture is None or picture[:3] != wanted:
            if spent < _PICTURE_SECONDS or (picture and picture.face != card.face):
                began = time.perf_counter()
                picture = Picture(*wanted, _picture(*wanted))
                spent += time.perf_counter() - began
            else:
                canvas.update()
        painter.setTransform(QTransform(camera.scale, 0, 0, camera.scale, x, y))
        if picture is None:
            painter.fillRect(QRectF(0, 0, *card.face.size), palette.surface)
            continue
        used[key] = picture
        pixmap = picture.pixmap
        extent = QRectF(0, 0, pixmap.width() / picture.scale, pixmap.height() / picture.scale)
        opacity = 0.3 if document.spotlight and document.spotlight.dims(key) else 1
        painter.setOpacity(opacity)
        painter.drawPixmap(extent, pixmap, QRectF(pixmap.rect()))
        if document.is_overdue and card.face.observed is None:
            painter.setOpacity(0.35 * opacity)
        _paint_beliefs(painter, card, palette, prefix)
        painter.setOpacity(1)
    painter.resetTransform()
    if len(canvas.pictures) > 2 * len(used) + 30:
        canvas.pictures.clear()
    canvas.pictures.update(used)


def _track(face: Face) -> tuple[float, float]:
    """Where the bars start, and their full length."""
    left = PADDING + face.label_width
    return left, face.size[0] - left - VALUE_WIDTH - PADDING + 4


def _picture(face: Face, scale: float, palette: Colours) -> QPixmap:
    width, height = face.size
    pixmap = QPixmap(math.ceil(width * scale), math.ceil((height + _SHADOW) * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    left, length = _track(face)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        draw_box(
            painter, QRectF(0.5, height - 22, width - 1, 23.5), RADIUS, faded(palette.arc, 0.2)
        )
        draw_box(painter, QRectF(0, 0, width, height), RADIUS, palette.surface, palette.outline)
        title = QRectF(PADDING, 4, width - 2 * PADDING - (18 if face.badge else 0), HEADER - 5)
        draw_line(painter, title, face.title, canvas_font(TITLE_PIXELS, True), palette.text)
        if face.badge is not None:
            square = QRectF(width - PADDING - 15, 10, 16, 16)
            draw_icon(painter, square, face.badge.icon, getattr(palette, face.badge.colour))
        for row, label in enumerate(face.labels):
            top, font = HEADER + row * ROW, canvas_font(TEXT_PIXELS, row == face.observed)
            draw_line(
                painter, QRectF(PADDING, top, face.label_width - 3, ROW), label, font, palette.text
            )
            draw_box(painter, QRectF(left, top + 7, length, _BAR), 3, palette.track)
        if face.hidden:
            rect = QRectF(PADDING, HEADER + len(face.labels) * ROW, width - 2 * PADDING, ROW)
            text = f"{face.hidden:,} more states…"
            draw_line(painter, rect, text, canvas_font(TEXT_PIXELS), palette.accent)
    return pixmap


def _paint_beliefs(painter: QPainter, card: Card, palette: Colours, prefix: str) -> None:
    if card.beliefs is None:
        return
    left, length = _track(card.face)
    colour = getattr(palette, card.colour)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colour, 0.4) if card.is_provisional or prefix else colour)
    for row, belief in enumerate(card.beliefs):
        if belief > 0.002:
            bar = QRectF(left, HEADER + row * ROW + 7, max(belief * length, 1), _BAR)
            painter.drawRoundedRect(bar, 3, 3)
    for row, tick in enumerate(card.ticks or ()):
        mark = QRectF(left + round(tick * (length - 1)), HEADER + row * ROW + 5, 1.2, _BAR + 4)
        painter.fillRect(mark, palette.text)
    painter.setFont(canvas_font(TEXT_PIXELS, False, card.is_provisional))
    painter.setPen(palette.muted if card.is_provisional else palette.text)
    right = card.face.size[0] - PADDING
    for row, belief in enumerate(card.beliefs):
        text = prefix + percent(belief)
        painter.drawText(QPointF(right - _width(text), HEADER + row * ROW + 16.5), text)


@lru_cache(maxsize=4096)
def _width(text: str) -> float:
    return QFontMetricsF(canvas_font(TEXT_PIXELS)).horizontalAdvance(text)


def _paint_from_afar(painter: QPainter, canvas: Canvas, visible: Integers) -> None:
    """Boxes without text, and their bars while there are few."""
    places, camera, palette = canvas.places, canvas.camera, colours()
    scale, network = camera.scale, places.network
    corners = (places.centres - places.halves)[visible] * scale + (camera.x, camera.y)
    boxes = np.hstack([corners.round(), np.maximum(places.halves[visible] * 2 * scale, 2).round()])
    rects = [QRectF(*box) for box in boxes.tolist()]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(palette.arc if scale < 0.1 else palette.faint)
    painter.setBrush(palette.surface)
    painter.drawRects(rects)
    if scale >= 0.1 and len(rects) <= _MOST_WITH_BARS:
        painter.setOpacity(0.35 if canvas.document.is_overdue else 1)
        for position, rect in zip(visible.tolist(), rects, strict=True):
            card = canvas.cards[network.nodes[position].key]
            colour, length = getattr(palette, card.colour), rect.width() - 2 * PADDING * scale
            x, y = rect.x() + PADDING * scale, rect.y() + (HEADER + 2) * scale
            for row, belief in enumerate(card.beliefs or ()):
                if belief * length >= 0.5:
                    bar = QRectF(x, y + row * ROW * scale, belief * length, 14 * scale)
                    painter.fillRect(bar, colour)
        painter.setOpacity(1)
    else:
        for key in canvas.document.findings:
            painter.fillRect(camera.rect(places.box(key)), palette.finding)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
