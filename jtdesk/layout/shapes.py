"""The shapes that a diagram is made of. Qt paints them, and reports write them as SVG."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from jtdesk.model.diagram_layout import Point

NARROWEST = 0.88
"""How narrow letters may get before a line is cut short."""


class Colour(NamedTuple):
    name: str
    """One of the palette's names, or "#rrggbb"."""
    opacity: float = 1


class Font(NamedTuple):
    pixels: int
    is_strong: bool = False
    is_italic: bool = False
    is_struck: bool = False


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    fill: Colour | None = None
    edge: Colour | None = None
    edge_width: float = 1
    """The edge lies inside the rectangle. A width of 0 is a hairline."""
    style: Literal["plain", "dashed", "hatched"] = "plain"


class Line(NamedTuple):
    points: Sequence[Point]
    """The start, three points for each cubic curve if there are any, and the end."""
    colour: Colour
    width: float = 1
    is_dashed: bool = False


class Polygon(NamedTuple):
    points: Sequence[Point]
    colour: Colour
    is_hatched: bool = False


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    font: Font
    colour: Colour
    room: float = math.inf
    """Wider text is narrowed as far as `NARROWEST`, and then cut short with an ellipsis."""
    ends_at_x: bool = False

    @property
    def line(self) -> str:
        """What is worth measuring of a text that may be very long."""
        return self.text if self.room == math.inf else self.text[:300].replace("\n", " ")


class Icon(NamedTuple):
    x: float
    y: float
    side: float
    name: str
    colour: Colour


Shape = Rect | Line | Polygon | Text | Icon
TextWidth = Callable[[str, Font], float]
"""Qt measures text in the real font. Without Qt, the width is estimated."""


def straight_through(points: Sequence[Point]) -> list[Point]:
    """The points of a `Line` that has no bends between these."""
    return [points[0], *(end for a, b in pairwise(points) for end in (a, b, b)), points[-1]]


def baseline_at(middle: float, font: Font) -> float:
    """The baseline of text that is centred on this height."""
    return middle + 0.36 * font.pixels
