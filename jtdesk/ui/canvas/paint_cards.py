"""Painting the cards. Each is kept as a picture, from frame to frame."""

import time
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from jtdesk.layout.card_content import Card
from jtdesk.layout.card_shapes import belief_shapes, face_shapes
from jtdesk.layout.card_sizes import CARD_SIZE
from jtdesk.layout.shapes import Shape
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.card_cache import CardPicture, Look
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.paint_distant_cards import DIMMED, paint_distant_cards
from jtdesk.ui.canvas.paint_shapes import paint_shapes, text_width
from jtdesk.ui.widgets.theme import colours

_PICTURE_SECONDS = 0.003
"""A frame makes new pictures for this long, and one that zooms only those that are missing.
The rest are stretched until the next frame."""
_FADED = 0.35
"""The opacity of a belief whose successor is overdue."""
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
    cards, used, spent = canvas.cards, dict[NodeKey, CardPicture](), 0.0
    scale, is_round = camera.text_scale, len(visible) <= _MOST_ROUND
    width, height = (round(side * camera.scale * ratio) / ratio for side in CARD_SIZE)
    look = Look((width / scale, height / scale), scale, ratio, palette, is_round)
    is_zooming, cards.scale = camera.scale != cards.scale, camera.scale
    for position, (x, y) in zip(visible.tolist(), corners.tolist(), strict=True):
        key = nodes[position].key
        card, picture = cards[key], cards.pictures.get(key)
        is_faded = document.is_overdue and card.face.kind not in (Is, Force)
        if picture and (picture.card is not card or picture.is_faded != is_faded):
            picture = _picture_of(card, is_faded, look, picture)
        elif picture is None or picture.look != look:
            if spent < _PICTURE_SECONDS and not (picture and is_zooming):
                began = time.perf_counter()
                picture = _picture_of(card, is_faded, look, None)
                spent += time.perf_counter() - began
            else:
                QWidget.update(canvas)  # The canvas's own would paint the arcs again.
        painter.setOpacity(DIMMED if dimmed[position] else 1)
        if picture is None:
            painter.fillRect(QRectF(x, y, width, height), palette.surface)
        else:
            used[key] = picture
            painter.drawPixmap(QRectF(x, y, width, height), picture.whole, picture.whole.rect())
    painter.setOpacity(1)
    if len(cards.pictures) > 2 * len(used) + 30:
        cards.pictures.clear()
    cards.pictures.update(used)


def _picture_of(card: Card, is_faded: bool, look: Look, old: CardPicture | None) -> CardPicture:
    """Most clicks leave a card's face as it is, and many its belief too."""
    belief = [*belief_shapes(card, look.size, text_width, look.is_round)]
    if old is None or (old.look, old.card.face) != (look, card.face):
        face = QPixmap(*(round(side * look.scale * look.ratio) for side in look.size))
        face.fill(Qt.GlobalColor.transparent)
        _paint_on(face, face_shapes(card.face, look.size, text_width), look)
    elif (old.belief, old.is_faded) == (belief, is_faded):
        return old._replace(card=card)
    else:
        face = old.face
    _paint_on(whole := face.copy(), belief, look, _FADED if is_faded else 1)
    return CardPicture(card, is_faded, look, belief, face, whole)


def _paint_on(pixmap: QPixmap, shapes: Iterable[Shape], look: Look, opacity: float = 1) -> None:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(opacity)
        painter.scale(look.scale * look.ratio, look.scale * look.ratio)
        paint_shapes(painter, shapes, look.palette)
