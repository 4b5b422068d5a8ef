"""Arcs as shapes."""

from collections.abc import Iterator

import numpy as np

from jtdesk.layout.arc_paths import Paths
from jtdesk.layout.shapes import Colour, Line, Polygon, Shape
from jtdesk.model.arrays import Floats

ARC_WIDTH, HEAD_LENGTH = 1.1, 7.5


def arrowheads(lines: Floats, width: float, length: float) -> tuple[Floats, Floats]:
    """Where each shaft stops, and the three corners of each head."""
    tips, way = lines[:, 1], _directions(lines)
    stops, wing = tips - way * length, way[:, ::-1] * (1, -1) * (length * 0.38 + width * 0.4)
    return stops, np.stack([tips, stops + wing, stops - wing], axis=1)


def arrow_shapes(
    paths: Paths, colour: Colour, width: float, head: float, is_dashed: bool = False
) -> Iterator[Shape]:
    stops, heads = arrowheads(paths.lines, width, head)
    yield from _shafts(paths, stops, Line((), colour, width, is_dashed))
    if head:
        yield from (Polygon([(x, y) for x, y in corners], colour) for corners in heads.tolist())


def second_heads(paths: Paths, colour: Colour, width: float, head: float) -> Iterator[Shape]:
    """An arc from another step has two heads, one behind the other."""
    stops, heads = arrowheads(paths.lines, width, head)
    behind = heads + (stops - heads[:, 0])[:, None] * 0.85
    return (Polygon([(x, y) for x, y in corners], colour) for corners in behind.tolist())


def cut_arc_shapes(paths: Paths, colour: Colour, width: float, head: float) -> Iterator[Shape]:
    """An arc into a forced node is dashed, and stops short at two strokes across it."""
    way = _directions(paths.lines)
    stops = paths.lines[:, 1] - way * head * 1.2
    reach = (way[:, ::-1] * (1, -1) + way * 0.3) * head * 0.9
    yield from _shafts(paths, stops, Line((), colour, is_dashed=True))
    for middles in (stops, stops + way * head * 0.6):
        for ends in np.stack([middles - reach, middles + reach], axis=1).tolist():
            yield Line(ends, Colour("finding"), width * 1.6)


def _directions(lines: Floats) -> Floats:
    way = lines[:, 1] - lines[:, 0]
    directions: Floats = way / np.maximum(np.hypot(*way.T), 1e-9)[:, None]
    return directions


def _shafts(paths: Paths, stops: Floats, style: Line) -> Iterator[Shape]:
    for (start, _), route, stop in zip(
        paths.lines.tolist(), paths.routes, stops.tolist(), strict=True
    ):
        yield style._replace(
            points=[start, stop] if route is None else [*route[:-1].tolist(), stop]
        )
