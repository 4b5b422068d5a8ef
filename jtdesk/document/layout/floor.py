"""Finding room for a card among those already placed."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

from jtdesk.document.layout.cards import Size, card_size
from jtdesk.model.diagram import Point
from jtdesk.model.network import Network

GAP = 20
_CELL = 320
"""Larger than any card with its gap, so that only neighbouring cells can collide."""


class Floor:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[tuple[Point, Size]]] = defaultdict(list)

    @staticmethod
    def of(network: Network) -> "Floor":
        floor = Floor()
        for key, centre in network.diagram.positions.items():
            floor.add(centre, card_size(network.node(key)))
        return floor

    def add(self, centre: Point, size: Size) -> None:
        self._cells[int(centre[0] // _CELL), int(centre[1] // _CELL)].append((centre, size))

    def is_free(self, centre: Point, size: Size, gap: float = GAP) -> bool:
        x, y = centre
        column, row = int(x // _CELL), int(y // _CELL)
        return not any(
            abs(x - other_x) < (size[0] + width) / 2 + gap
            and abs(y - other_y) < (size[1] + height) / 2 + gap
            for cell in itertools.product((column - 1, column, column + 1), (row - 1, row, row + 1))
            for (other_x, other_y), (width, height) in self._cells.get(cell, ())
        )

    def place(self, near: Point, size: Size) -> Point:
        """Take a free spot at or close to `near`."""
        spot = next(spot for spot in _around(near) if self.is_free(spot, size))
        self.add(spot, size)
        return spot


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
