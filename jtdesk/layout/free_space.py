"""Finding room for a card, or for something larger, among those already placed."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from jtdesk.layout.arc_paths import pass_through
from jtdesk.layout.card_sizes import CARD_SIZE, COLLAPSED_GROUP, GAP, GROUP_HEADER, Size, note_size
from jtdesk.layout.movable_items import bounds_of, box_around, group_box, middle, size_of
from jtdesk.model.diagram_layout import Point
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey

_LEAST_ACROSS = 5
_CELL = 200
"""Larger than any card with its gap, so that only neighbouring cells can collide."""


class FreeSpace:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[tuple[Point, Size]]] = defaultdict(list)
        self._large: list[tuple[Point, Size]] = []
        self._arcs = np.zeros((0, 4))

    @staticmethod
    def of(network: Network) -> "FreeSpace":
        space, positions = FreeSpace(), network.diagram.positions
        for at in filter(None, map(positions.get, network.index)):
            space._cells[int(at[0] // _CELL), int(at[1] // _CELL)].append((at, CARD_SIZE))
        for group in network.diagram.groups:
            if group.nodes and group.nodes <= positions.keys():
                cards = bounds_of(box_around(positions[key], CARD_SIZE) for key in group.nodes)
                left, top, right, _ = box = group_box(cards, group.collapsed)
                if not group.collapsed:
                    box = left, top, min(right, left + COLLAPSED_GROUP[0]), top + GROUP_HEADER
                space.add(middle(box), size_of(box))
        for note in network.diagram.notes:
            space.add(note.centre, note_size(note))
        return space

    @staticmethod
    def between_arcs(network: Network) -> "FreeSpace":
        """Also clear of the straight line of every arc, so that what is added disturbs none."""
        space, at = FreeSpace.of(network), network.diagram.positions
        ends = (at[a] + at[b] for a, b in network.arcs_or_edges() if a in at and b in at)
        space._arcs = np.fromiter(itertools.chain.from_iterable(ends), float).reshape(-1, 4)
        return space

    def add(self, centre: Point, size: Size) -> None:
        cell = int(centre[0] // _CELL), int(centre[1] // _CELL)
        (self._large if _is_large(size) else self._cells[cell]).append((centre, size))

    def is_free(self, centre: Point, size: Size, gap: float = GAP) -> bool:
        x, y = centre
        column, row = int(x // _CELL), int(y // _CELL)
        beside = itertools.product((column - 1, column, column + 1), (row - 1, row, row + 1))
        cells = self._cells if _is_large(size) else beside
        is_taken = any(
            abs(x - other_x) < (size[0] + width) / 2 + gap
            and abs(y - other_y) < (size[1] + height) / 2 + gap
            for taken in itertools.chain([self._large], map(self._cells.get, cells))
            for (other_x, other_y), (width, height) in taken or ()
        )
        if is_taken or not len(self._arcs):
            return not is_taken
        return not pass_through(self._arcs, box_around(centre, size), gap / 2).any()

    def place(self, near: Point, size: Size) -> Point:
        """Take a free spot at or close to `near`."""
        spot = next(spot for spot in _around(near) if self.is_free(spot, size))
        self.add(spot, size)
        return spot


def places_after(network: Network, added: Sequence[Node]) -> dict[NodeKey, Point]:
    """For new nodes: on along the lowest row of cards, and then in rows below it."""
    centres = network.diagram.positions.values() or [(-CARD_SIZE[0] - 2 * GAP, 0.0)]
    across, down = CARD_SIZE[0] + 2 * GAP, CARD_SIZE[1] + 3 * GAP
    left, y = min(x for x, _ in centres), max(y for _, y in centres)
    x = max(x for x, other in centres if other > y - CARD_SIZE[1])
    columns = max(_LEAST_ACROSS, math.isqrt(len(centres) + len(added)))
    right = max(max(x for x, _ in centres), left + (columns - 1) * across)
    space, places = FreeSpace.of(network), {}
    for node in added:
        x, y = (x + across, y) if x + across <= right else (left, y + down)
        places[node.key] = space.place((x, y), CARD_SIZE)
    return places


def _is_large(size: Size) -> bool:
    return max(size) + GAP > _CELL


def _around(centre: Point) -> Iterator[Point]:
    """Points on ever wider rings, which grow fast enough to leave any crowd soon."""
    yield centre
    radius = 16.0
    while True:
        for step in range(12):
            angle = step * math.tau / 12
            yield (
                centre[0] + round(radius * math.cos(angle)),
                centre[1] + round(radius * math.sin(angle)),
            )
        radius *= 1.25
