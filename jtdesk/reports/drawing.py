"""The whole diagram as shapes, for a picture or a report."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from jtdesk.layout.arc_paths import Paths
from jtdesk.layout.arc_shapes import (
    ARC_WIDTH,
    HEAD_LENGTH,
    arrow_shapes,
    cut_arc_shapes,
    second_heads,
)
from jtdesk.layout.card_shapes import MUTED, belief_shapes, face_shapes
from jtdesk.layout.card_sizes import CARD_SIZE, NOTE_LINE, note_lines
from jtdesk.layout.geometry import Geometry
from jtdesk.layout.group_and_note_shapes import group_frame, group_header, note_frame, note_text
from jtdesk.layout.movable_items import size_of
from jtdesk.layout.shapes import Colour, Font, Rect, Shape, Text, TextWidth
from jtdesk.model.diagram_layout import Point
from jtdesk.reports.snapshot import Snapshot

_MARGIN = 20
_GAP, _ABOVE = 60, 14
"""Between charts, and above them."""
_NARROWEST = 380
_ARCS_AT_ONCE = 10
MOST_ROUTED = 2000
_MOST_ROUND = 300
"""Qt packs a PDF's page in one call, which stalls the window, and curves are most of a page."""
_ARC, _OVER_CARDS = Colour("arc"), Colour("arc", 0.3)


class Drawing:
    def __init__(self, snapshot: Snapshot, has_caption: bool = True) -> None:
        self.snapshot, self._geometry = snapshot, Geometry()
        self._geometry.follow(snapshot.model)
        self._shows_crossings = is_routed = len(self._geometry.ends) <= MOST_ROUTED
        bounds = self._geometry.arc_paths.with_routes(self._geometry.bounds(), is_routed)
        self._bounds = bounds
        arcs, paths = self._geometry.arc_paths.through(bounds)
        is_cut = self._geometry.cut_arcs(snapshot.model.findings)[arcs]
        is_dashed = self._geometry.dashed_arcs()[arcs]
        self._paths, self._cut_paths = paths.of(~is_cut & ~is_dashed), paths.of(is_cut)
        self._dashed_paths = paths.of(is_dashed)
        self._delayed_paths = paths.of(self._geometry.is_labelled(arcs) & ~is_cut)
        width, height = size_of(bounds)
        self.width = math.ceil(max(width, _NARROWEST) + 2 * _MARGIN)
        self._origin = round((self.width - width) / 2 - bounds[0]), _MARGIN - bounds[1]
        text = " ".join([snapshot.caption, *snapshot.cautions]).strip() if has_caption else ""
        lines, top = note_lines(text, self.width - _MARGIN) if text else (), height + 2 * _MARGIN
        self._caption = [
            Text(_MARGIN, top + row * NOTE_LINE + 10, line, Font(12), MUTED)
            for row, line in enumerate(lines)
        ]
        self.height = math.ceil(top + NOTE_LINE * len(lines) + (12 if lines else 0))

    def fitting(self, width: float, height: float) -> float:
        """The scale at which it fits. Never more than full size."""
        return min(width / self.width, height / self.height, 1.0)

    def items(
        self, text_width: TextWidth, is_bare: bool = False
    ) -> Iterator[tuple[float, Point, Iterable[Shape]]]:
        """From the bottom up, a few shapes at a time, with the share done and their origin.

        A bare drawing has boxes for cards, and no arrowheads.
        """
        geometry, network = self._geometry, self.snapshot.model
        groups = [(network.diagram.groups_by_key[key], box) for key, box in geometry.groups.items()]
        for group, box in groups:
            if not group.collapsed:
                yield 0, self._origin, group_frame(group, box)
        for key, box in geometry.notes.items():
            yield 0, self._origin, [note_frame(box)]
            yield 0, self._place(box[:2]), note_text(network.diagram.notes_by_key[key])
        style = _ARC, ARC_WIDTH, 0 if is_bare or network.is_undirected else HEAD_LENGTH
        for some in _batches(self._paths):
            yield 0, self._origin, arrow_shapes(some, *style)
        for some in _batches(self._dashed_paths):
            yield 0, self._origin, arrow_shapes(some, *style, is_dashed=True)
        if len(self._cut_paths.lines):
            yield 0, self._origin, cut_arc_shapes(self._cut_paths, *style)
        if not is_bare:
            yield 0, self._origin, second_heads(self._delayed_paths, *style)
            yield 0, self._origin, geometry.label_shapes(self._bounds, text_width)
        for group, box in sorted(groups, key=lambda each: each[0].collapsed):
            if group.collapsed:
                yield 0, self._origin, group_frame(group, box)
            header = group_header(group, size_of(box)[0], network, network.findings, text_width)
            yield 0, self._place(box[:2]), header
        cards = np.flatnonzero(geometry.shown).tolist()
        is_round = len(cards) <= _MOST_ROUND
        for done, at in enumerate(cards):
            box = geometry.box(network.nodes[at].key)
            shapes: Iterable[Shape] = [Rect(0, 0, *size_of(box), fill=_ARC)]
            if not is_bare:
                card = self.snapshot.card(network.nodes[at])
                beliefs = belief_shapes(card, CARD_SIZE, text_width, is_round)
                shapes = chain(face_shapes(card.face, CARD_SIZE, text_width, is_round), beliefs)
            yield done / len(cards), self._place(box[:2]), shapes
        if self._shows_crossings and not is_bare:
            for some in _batches(self._paths.of(~self._paths.has_route)):
                yield 1, self._origin, arrow_shapes(some, _OVER_CARDS, ARC_WIDTH, 0)
        yield 1, (0, 0), self._caption

    def _place(self, point: Point) -> Point:
        return point[0] + self._origin[0], point[1] + self._origin[1]


class Plot(Protocol):
    def shapes(self, width: float, height: float) -> Iterator[Shape]: ...


class Charts(Drawing):
    """Side by side, each of this size."""

    def __init__(self, snapshot: Snapshot, plots: Sequence[Plot], width: int, height: int) -> None:
        self.snapshot, self._plots, self._size = snapshot, plots, (width, height)
        self.width, self.height = len(plots) * (width + _GAP) - _GAP, _ABOVE + height

    def items(
        self, text_width: TextWidth, is_bare: bool = False
    ) -> Iterator[tuple[float, Point, Iterable[Shape]]]:
        for at, plot in enumerate(self._plots):
            place = at * (self._size[0] + _GAP), _ABOVE
            yield at / len(self._plots), place, plot.shapes(*self._size)


def _batches(paths: Paths) -> Iterator[Paths]:
    for start in range(0, len(paths.lines), _ARCS_AT_ONCE):
        yield paths.of(slice(start, start + _ARCS_AT_ONCE))
