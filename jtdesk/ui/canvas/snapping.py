"""Snapping a dragged box to the cards in sight, or to the grid."""

from typing import NamedTuple

import numpy as np

from jtdesk.layout.movable_items import Box
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point

GRID = 20
REACH_PIXELS = 5


class Snap(NamedTuple):
    by: Point
    guides: list[Box]
    """Lines from the dragged box to those that it lines up with."""


def snapped(box: Box, by: Point, others: Floats, reach: float, has_grid: bool) -> Snap:
    """Adjust the move `by`. Middles line up before edges do. `others` holds boxes."""
    offsets, guides = list(by), []
    for axis in (0, 1):
        for share in (0.5, 0, 1):
            line = box[axis] * (1 - share) + box[axis + 2] * share + by[axis]
            misses = others[:, axis] * (1 - share) + others[:, axis + 2] * share - line
            if len(misses) and np.abs(misses).min() <= reach:
                miss = float(misses[np.abs(misses).argmin()])
                offsets[axis] += miss
                other = 1 - axis
                along = others[np.abs(misses - miss) < 0.5][:, other::2].ravel().tolist()
                along += [box[other] + by[other], box[other + 2] + by[other]]
                at, low, high = line + miss, min(along), max(along)
                guides.append((low, at, high, at) if axis else (at, low, at, high))
                break
        else:
            if has_grid:
                offsets[axis] = round((box[axis] + by[axis]) / GRID) * GRID - box[axis]
    return Snap((offsets[0], offsets[1]), guides)
