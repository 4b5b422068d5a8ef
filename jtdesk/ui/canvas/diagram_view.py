"""The canvas's state, which its layers paint and its gestures work on."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Signal

from jtdesk.document.document import Document
from jtdesk.document.selection import Arc, Selection
from jtdesk.layout.card_sizes import GROUP_HEADER
from jtdesk.layout.geometry import meeting
from jtdesk.layout.group_and_note_shapes import FOLD_WIDTH
from jtdesk.layout.movable_items import Box
from jtdesk.layout.open_card import OpenCard, open_card
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.ui.canvas.arc_strengths import ArcStrengths
from jtdesk.ui.canvas.camera import Camera
from jtdesk.ui.canvas.card_cache import CardCache
from jtdesk.ui.canvas.emphasis import Emphasis
from jtdesk.ui.canvas.focus_view import FocusView
from jtdesk.ui.canvas.hit import Hit, Region
from jtdesk.ui.canvas.paint_shapes import text_width
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.canvas.viewport import Viewport
from jtdesk.ui.widgets.query_watcher import QueryWatcher

_EDGE_OUTSIDE, _EDGE_INSIDE, _ARC_REACH, _ARC_START, _NOTE_EDGE = 5, 3, 5, 30, 7
"""How near the pointer must come, in pixels."""


class DiagramView(Viewport):
    table_requested = Signal()
    node_added = Signal()
    """Either may open the lower dock and so resize the canvas: emit it before placing an editor."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.cards = CardCache(document)
        QueryWatcher(self, [self.cards.advice], self._show_advice)
        self.cards.series.listeners.append(self._show_series)
        self.hover = Hit()
        self.opened: NodeKey | None = None
        """The node whose card is open, because the pointer is on it."""
        self.emphasis = Emphasis(document, self.places)
        self.strengths = ArcStrengths(self.document, self.update)
        self.options = {option for option in ViewOption if option.was_on()}
        self.focus = FocusView(self, document, self.underMouse)
        self.blamed: list[NodeKey] = []
        """The nodes that an error message is about."""

    def _show_advice(self) -> None:
        if self.document.network.decisions:
            self.cards.forget_decisions()
            self.update()

    def _show_series(self) -> None:
        if self.document.network.timeline is not None:
            self.cards.forget()
            self.update()

    def reveal(self, key: NodeKey, least_scale: float = 0) -> None:
        self.focus.bring([key])
        super().reveal(key, least_scale)

    def movable(self) -> Selection:
        """The selection, with all of any collapsed group that it reaches into."""
        network = self.document.network
        chosen = self.document.selection.within(network)
        for group in () if self.focus.is_on else network.diagram.groups:
            if group.collapsed and not group.nodes.isdisjoint(chosen.nodes):
                chosen = Selection(tuple(group.nodes)) | chosen
        return chosen

    def open_card(self, key: NodeKey) -> OpenCard:
        """Measured from the widget's corner, at the camera's `editing_scale`."""
        small, view = self.camera.rect(self.places.box(key)), QRectF(self.rect())
        measured = Camera(self.camera.editing_scale).sees
        face = self.cards[key].face
        return open_card(face, measured(small), measured(view.adjusted(2, 2, -2, -2)), text_width)

    def open_rect(self, box: Box) -> QRectF:
        """Where a part of an open card is in the widget."""
        return Camera(self.camera.editing_scale).rect(box)

    def card_rect(self, key: NodeKey) -> QRectF:
        """As it is drawn, whether open or small."""
        if key == self.opened:
            return self.open_rect(self.open_card(key).box)
        return self.camera.rect(self.places.box(key))

    def close_card(self) -> None:
        self.opened, self.hover = None, Hit()
        self.update()

    def hit_at(self, point: QPointF) -> Hit:
        under = self._closed_hit_at(point)
        return under if self.opened is None else self._on_open_card(self.opened, point, under)

    def _on_open_card(self, key: NodeKey, point: QPointF, under: Hit) -> Hit:
        opened, has_edges = self.open_card(key), self.can_start_arcs
        depth = _depth_in(self.open_rect(opened.box), point)
        is_neighbour = under.node not in (None, key)
        if depth < 0:
            is_edge = has_edges and depth > -_EDGE_OUTSIDE and not is_neighbour
            return Hit(Region.EDGE, key) if is_edge else under
        # Along a row of cards, the next one opens as soon as the pointer reaches it.
        is_on_title = self.open_rect(opened.header).contains(point)
        if is_neighbour and is_on_title and opened.has_one_column and under.region is Region.BODY:
            return under
        if has_edges and depth < _EDGE_INSIDE:
            return Hit(Region.EDGE, key)
        is_utility = self.cards[key].face.node_kind is NodeKind.UTILITY
        for row, box in enumerate(() if is_utility else opened.rows):
            if self.open_rect(box).contains(point):
                if self.cards[key].face.is_continuous:
                    return Hit(Region.NUMBER, key, value=self._value_at(key, opened, point))
                if opened.has_more and box is opened.rows[-1]:
                    return Hit(Region.MORE, key)
                return Hit(Region.STATE, key, self.cards[key].states[row])
        return Hit(Region.BODY, key)

    def _value_at(self, key: NodeKey, opened: OpenCard, point: QPointF) -> float | None:
        curve, plot = self.cards[key].curve, opened.plot
        x, y = Camera(self.camera.editing_scale).to_world(point)
        if curve is None or curve.is_certain or y > plot.y + plot.height:
            return None
        return curve.value_at(min(max((x - plot.x) / plot.width, 0), 1))

    @property
    def can_start_arcs(self) -> bool:
        return self.camera.is_near and self.places.network.can_edit_arcs

    def _closed_hit_at(self, point: QPointF) -> Hit:
        geometry, scale, is_near = self.places, self.camera.scale, self.camera.is_near
        network = geometry.network
        x, y = self.camera.to_world(point)

        def around(pixels: float) -> Box:
            reach = pixels / scale
            return x - reach, y - reach, x + reach, y + reach

        has_edges = self.can_start_arcs
        if len(under := geometry.cards_in(around(0 if has_edges else 1))):
            key = network.nodes[under[-1]].key
            depth = _depth_in(self.camera.rect(geometry.box(key)), point)
            return Hit(Region.EDGE if has_edges and depth < _EDGE_INSIDE else Region.BODY, key)
        groups = [network.diagram.groups_by_key[key] for key in meeting(geometry.groups, around(0))]
        if collapsed := [group.key for group in groups if group.collapsed]:
            return self._on_group(collapsed[-1], x)
        if has_edges and len(beside := geometry.cards_in(around(_EDGE_OUTSIDE))):
            return Hit(Region.EDGE, network.nodes[beside[-1]].key)
        if notes := meeting(geometry.notes, around(0)):
            is_edge = is_near and (geometry.notes[notes[-1]][2] - x) * scale < _NOTE_EDGE
            return Hit(Region.NOTE_EDGE if is_edge else Region.NOTE, note=notes[-1])
        bars = [group.key for group in groups if y - geometry.groups[group.key][1] < GROUP_HEADER]
        on_bar = self._on_group(bars[-1], x) if bars else Hit()
        may_be_arc = network.can_edit_arcs and on_bar.region is not Region.FOLD
        if may_be_arc and len(arcs := geometry.arc_paths.through(around(_ARC_REACH))[0]):
            return self._on_arc([*map(geometry.arc, arcs.tolist())], around)
        return on_bar

    def _on_arc(self, arcs: list[Arc], around: Callable[[float], Box]) -> Hit:
        """A selected arc can be held anywhere, and any other near its start."""
        if selected := [arc for arc in self.document.selection.arcs if arc in arcs]:
            return Hit(Region.ARC, arc=selected[-1], holds_arc=True)
        # Where arcs run together, the selected node's are drawn on top.
        arcs.sort(key=lambda arc: self.document.selection.node in arc)
        parent = arcs[-1][0]
        is_at_start = bool(meeting({parent: self.places.box(parent)}, around(_ARC_START)))
        return Hit(Region.ARC, arc=arcs[-1], holds_arc=is_at_start)

    def _on_group(self, key: int, x: float) -> Hit:
        is_fold = self.camera.is_near and x - self.places.groups[key][0] < FOLD_WIDTH
        return Hit(Region.FOLD if is_fold else Region.GROUP, group=key)


def _depth_in(rect: QRectF, point: QPointF) -> float:
    """The distance to the nearest side, which is negative outside."""
    x, y = point.x(), point.y()
    return min(x - rect.left(), rect.right() - x, y - rect.top(), rect.bottom() - y)
