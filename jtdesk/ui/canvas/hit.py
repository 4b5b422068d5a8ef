"""What lies under the pointer."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF

from jtdesk.document.layout.cards import HEADER, ROW
from jtdesk.document.selection import Arc
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.ui.canvas.camera import TEXT_SCALE

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas

_EDGE_OUTSIDE, _EDGE_INSIDE, _ARC_REACH = 9, 4, 5


class Part(Enum):
    NOTHING = auto()
    BODY = auto()
    STATE = auto()
    MORE = auto()
    """The link to the states that have no row."""
    EDGE = auto()
    ARC = auto()


class Hit(NamedTuple):
    part: Part = Part.NOTHING
    node: NodeKey | None = None
    state: StateKey | None = None
    arc: Arc | None = None


def hit_at(canvas: Canvas, point: QPointF) -> Hit:
    geometry, scale = canvas.places, canvas.camera.scale
    network = geometry.network
    x, y = canvas.camera.to_world(point)

    def around(pixels: float) -> tuple[float, float, float, float]:
        reach = pixels / scale
        return x - reach, y - reach, x + reach, y + reach

    has_edges = scale >= TEXT_SCALE and not network.is_undirected
    if len(under := geometry.cards_in(around(0 if has_edges else 1))):
        key = network.nodes[under[-1]].key
        left, top, right, bottom = geometry.box(key)
        if has_edges and min(x - left, right - x, y - top, bottom - y) * scale < _EDGE_INSIDE:
            return Hit(Part.EDGE, key)
        card, row = canvas.cards[key], int((y - top - HEADER) // ROW)
        if scale >= TEXT_SCALE and 0 <= row < len(card.states):
            return Hit(Part.STATE, key, card.states[row])
        if scale >= TEXT_SCALE and row == len(card.states) and card.face.hidden:
            return Hit(Part.MORE, key)
        return Hit(Part.BODY, key)
    if has_edges and len(beside := geometry.cards_in(around(_EDGE_OUTSIDE))):
        return Hit(Part.EDGE, network.nodes[beside[-1]].key)
    if not network.is_undirected and len(arcs := geometry.arcs_in(around(_ARC_REACH))):
        return Hit(Part.ARC, arc=geometry.arc(int(arcs[-1])))
    return Hit()
