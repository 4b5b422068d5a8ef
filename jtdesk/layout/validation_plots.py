"""The ROC curve and the calibration plot, as shapes that the window and reports both draw."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from jtdesk.analysis.data.validation_summary import Assessment
from jtdesk.layout.shapes import Colour, Font, Line, Polygon, Rect, Shape, Text, straight_through
from jtdesk.model.diagram_layout import Point

_LEFT, _TOP, _RIGHT, _BOTTOM = 40, 24, 16, 36
_SMALL, _MUTED = Font(11), Colour("muted")
_COLOURS = "accent", "cause"
_LEAST_JOINED = 10
"""A line through fewer cases jumps between 0 and 100%, and makes any model look wild."""


@dataclass(frozen=True)
class UnitPlot:
    """Shares from 0 to 1 on both axes. Of two models, the other one has squares, and thin lines."""

    across: str
    upward: str
    lines: list[list[Point]]
    dots: list[list[tuple[Point, float]]]
    """For each line, with their radii."""
    is_filled: bool = False

    @staticmethod
    def place(point: Point, width: float, height: float) -> Point:
        room = width - _LEFT - _RIGHT, height - _TOP - _BOTTOM
        return _LEFT + point[0] * room[0], _TOP + (1 - point[1]) * room[1]

    def shapes(self, width: float, height: float) -> Iterator[Shape]:
        def at(x: float, y: float) -> Point:
            return self.place((x, y), width, height)

        for share in (0, 0.25, 0.5, 0.75, 1):
            yield Line([at(share, 0), at(share, 1)], Colour("border"))
            yield Line([at(0, share), at(1, share)], Colour("border"))
            if share in (0, 0.5, 1):
                (x, y), text = at(share, share), f"{share:.0%}"
                yield Text(_LEFT - 7, y + 4, text, _SMALL, _MUTED, ends_at_x=True)
                yield Text(x - 3.7 * len(text), height - _BOTTOM + 16, text, _SMALL, _MUTED)
        yield Text(2, 12, self.upward, _SMALL, _MUTED, width)
        yield Text(width - 2, height - 4, self.across, _SMALL, _MUTED, width, ends_at_x=True)
        yield Line([at(0, 0), at(1, 1)], Colour("arc"), is_dashed=True)
        if self.is_filled and self.lines[0]:
            yield Polygon([*(at(*p) for p in self.lines[0]), at(1, 0)], Colour("accent", 0.1))
        for side in reversed(range(len(self.lines))):
            colour = Colour(_COLOURS[side])
            if points := [at(*point) for point in self.lines[side]]:
                yield Line(straight_through(points), colour, 1.2 if side else 2)
            for point, radius in self.dots[side]:
                (x, y), size = at(*point), 2 * radius
                bend = 0 if side else radius
                yield Rect(x - radius, y - radius, size, size, bend, colour, Colour("surface"))


def roc_plot(found: Assessment) -> UnitPlot:
    """The dot is the threshold."""
    lines, dots = [], []
    for _, side in found.sides:
        figures = side.calls.figures
        point = 1 - (figures["specificity"].value or 0), figures["sensitivity"].value or 0
        lines.append(side.state_scores.roc)
        dots.append([(point, 7.0)] if lines[-1] else [])
    return UnitPlot("1 − specificity", "Sensitivity", lines, dots, is_filled=True)


def calibration_plot(found: Assessment) -> UnitPlot:
    """A dot's area shows its cases."""
    sides = [side.state_scores.calibration for _, side in found.sides]
    most = max(each.cases for bins in sides for each in bins)
    dots = [
        [((each.predicted, each.observed), 3 + 5 * math.sqrt(each.cases / most)) for each in bins]
        for bins in sides
    ]
    lines = [
        [(each.predicted, each.observed) for each in bins if each.cases >= _LEAST_JOINED]
        for bins in sides
    ]
    return UnitPlot("Predicted", "Observed", lines, dots)
