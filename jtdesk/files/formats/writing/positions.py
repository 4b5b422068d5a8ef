"""Positions as other tools take them: whole numbers, on a page that starts at the origin."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from jtdesk.files.formats.conventions import TWIPS_FROM
from jtdesk.model.diagram_layout import Point
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.validation import parents_first

Pixel = tuple[int, int]

_MARGIN = 100
_STEP = (200, 120)


@dataclass(frozen=True)
class Positions:
    nodes: Mapping[NodeKey, Pixel]
    notes: Mapping[int, Pixel]


def pixel_positions(network: Network, *, place_all: bool = False) -> Positions:
    """The picture moves only if it starts off the page. `place_all` gives every node a place."""
    centres = dict(network.diagram.positions)
    if place_all and len(centres) < len(network.nodes):
        centres |= _rows_below(network, max((y for _, y in centres.values()), default=0))
    notes = {note.key: note.centre for note in network.diagram.notes}
    points = [*centres.values(), *notes.values()]
    corner = [min((point[axis] for point in points), default=0) for axis in (0, 1)]
    left, top = (0 if 0 <= least < TWIPS_FROM - 1 else least - _MARGIN for least in corner)

    def moved(points: Mapping[int, Point]) -> dict[int, Pixel]:
        return {key: (round(x - left), round(y - top)) for key, (x, y) in points.items()}

    return Positions(moved(centres), moved(notes))


def _rows_below(network: Network, top: float) -> dict[NodeKey, Point]:
    """Each node without a position, in a row below those of its parents."""
    depths: dict[NodeKey, int] = {}
    widths: Counter[int] = Counter()
    centres = {}
    for key in parents_first(network):
        if key not in network.diagram.positions:
            depth = depths[key] = 1 + max(
                (depths.get(p, 0) for p in network.node(key).parents), default=0
            )
            centres[key] = float(_MARGIN + widths[depth] * _STEP[0]), top + depth * _STEP[1]
            widths[depth] += 1
    return centres
