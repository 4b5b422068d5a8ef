"""Beliefs over the steps of time, as shapes that the window and reports can both draw."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.time_series import Series
from jtdesk.layout.shapes import Colour, Font, Line, Polygon, Rect, Shape, Text, straight_through
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point
from jtdesk.model.network import Network
from jtdesk.model.timeline import Timeline

_LEFT, _RIGHT, _BOTTOM, _ROW, _ENTRY = 52, 14, 32, 16, 185
_SMALL, _MUTED = Font(11), Colour("muted")
_STYLES = (
    ("cause", 12, 0.0),
    ("accent", 4, 0.5),
    ("utility", 3, 0.0),
    ("text", 4, 0.0),
    ("warning", 3, 0.5),
    ("muted", 5, 0.0),
)
"""Each line's colour, and its marker's corners and rotation."""
MOST_LINES = len(_STYLES)


class PlotLine(NamedTuple):
    label: str
    series: Series
    state: int | None
    """A position. Without one, the line is the mean."""
    happened: Series | None = None

    @staticmethod
    def of(model: Network, cause: Cause, series: Series, happened: Series | None) -> "PlotLine":
        node = series.node
        if cause.state is not None:
            return PlotLine(cause.label(model), series, node.state_positions[cause.state], happened)
        return PlotLine(f"{node.label} ({node.unit})" if node.unit else node.label, series, None)

    @property
    def values(self) -> Floats:
        moments = self.series.moments
        if self.state is None and moments is not None:
            return moments[:, 0]
        return self.series.beliefs[:, self.state]

    @property
    def spread(self) -> Floats:
        moments = self.series.moments
        if self.state is None and moments is not None:
            return np.nan_to_num(moments[:, 1], posinf=0)
        return np.zeros(len(self.values))


@dataclass(frozen=True)
class SeriesPlot:
    """Either all lines are probabilities, or all are means."""

    timeline: Timeline
    lines: Sequence[PlotLine]
    step: int
    """The legend gives the figures at this one."""
    found: Collection[int] = ()
    """The steps with findings."""
    threshold: float | None = None

    @staticmethod
    def share_at(x: float, width: float) -> float:
        """How far along the steps a place is."""
        return (x - _LEFT) / (width - _LEFT - _RIGHT)

    @cached_property
    def _levels(self) -> dict[float, str]:
        """Those of the grid, the lowest first."""
        if self.lines[0].state is not None:
            return {0: "0%", 0.25: "", 0.5: "50%", 0.75: "", 1: "100%"}
        ends = np.concatenate([e.values + way * e.spread for e in self.lines for way in (-1, 1)])
        ends = ends[np.abs(ends) < 1e300]
        low, high = (float(ends.min()), float(ends.max())) if len(ends) else (0, 1)
        is_flat = high - low <= max(abs(high) * 1e-6, 1e-300)
        gap = _round_up((max(abs(high), 1) if is_flat else high - low) / 4)
        first = math.floor(low / gap)
        levels = range(first, max(math.ceil(high / gap), first + 1) + 1)
        return {at * gap: f"{at * gap:,.8g}" for at in levels}

    def shapes(self, width: float, height: float) -> Iterator[Shape]:
        per_row, legend = max(int(width // _ENTRY), 1), list(self._legend())
        top, bottom = math.ceil(len(legend) / per_row) * _ROW + 12, height - _BOTTOM
        (low, *_, high), last = self._levels, self.timeline.steps - 1
        right = width - _RIGHT
        xs = _LEFT + np.arange(last + 1) * (right - _LEFT) / max(last, 1)

        def ys(values: Floats | float) -> Floats:
            shares = np.nan_to_num(np.clip((np.asarray(values) - low) / (high - low), 0, 1))
            return np.asarray(bottom - shares * (bottom - top))

        for at, (text, colour, marker) in enumerate(legend):
            room = width / per_row
            x, y = 4 + at % per_row * room, 9.0 + at // per_row * _ROW
            yield Line([(x, y), (x + 20, y)], colour, 1.6, is_dashed=marker is None)
            if marker is not None:
                yield _marker(marker, (x + 10, y))
            yield Text(x + 25, y + 4, text, _SMALL, Colour("text"), room - 32)
        for level, text in self._levels.items():
            y = float(ys(level))
            yield Line([(_LEFT, y), (right, y)], Colour("border"))
            yield Text(_LEFT - 7, y + 4, text, _SMALL, _MUTED, _LEFT - 8, ends_at_x=True)
        yield Text(2, height - 4, self.timeline.unit, _SMALL, _MUTED, _LEFT - 10)
        for step in range(0, last + 1, max(int(_round_up(last * 45 / max(width, 99))), 1)):
            yield Text(
                float(xs[step]) - 3.2 * len(str(step)), height - 4, str(step), _SMALL, _MUTED
            )
        for x in {round(xs[step] / 2) * 2 for step in self.found}:
            corners = (x, bottom + 5), (x - 4, bottom + 13), (x + 4, bottom + 13)
            yield Polygon([*corners], Colour("finding"))
        if self.threshold is not None:
            y = float(ys(self.threshold))
            yield Line([(_LEFT, y), (right, y)], Colour("arc"))
        yield Rect(
            float(xs[self.step]) - 1, top - 4, 2, bottom - top + 8, fill=Colour("accent", 0.55)
        )
        for at, line in reversed(list(enumerate(self.lines))):
            colour, own = Colour(_STYLES[at][0]), ys(line.values)
            if line.spread.any():
                edges = ys(line.values + line.spread), ys(line.values - line.spread)
                yield _band(xs, *edges, colour._replace(opacity=0.15))
            if (happened := _second_line(line)) is not None:
                kept = np.linspace(0, last, min(last + 1, 300)).round().astype(int)
                yield _line(xs[kept], ys(happened)[kept], colour, is_dashed=True)
                yield _marker(at, (float(xs[self.step]), float(ys(happened[self.step]))))
            if len(xs) > width / 2:
                yield _band(xs, own - 1, own + 1, colour._replace(opacity=0.55))
            else:
                yield _line(xs, own, colour)
            apart = max(round(last / 8), 1)
            for step in {*range(at * apart // MOST_LINES, last + 1, apart), self.step}:
                yield _marker(at, (float(xs[step]), float(own[step])))

    def _legend(self) -> Iterator[tuple[str, Colour, int | None]]:
        """The figure goes first, so that a long name cannot push it out."""
        for at, line in enumerate(self.lines):
            figure = line.series.figure(self.step, line.state)
            yield f"{figure}  {line.label}", Colour(_STYLES[at][0]), at
        if any(_second_line(line) is not None for line in self.lines):
            yield "At least once by then", _MUTED, None


def _second_line(line: PlotLine) -> Floats | None:
    """A state that lasts has happened just when it holds."""
    if line.happened is None or np.allclose(line.happened.beliefs[:, 0], line.values):
        return None
    return line.happened.beliefs[:, 0]


def _round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(number)) if number > 0 else 1
    return next(power * each for each in (1, 2, 5, 10, 20) if power * each >= number)


def _line(xs: Floats, ys: Floats, colour: Colour, is_dashed: bool = False) -> Line:
    points = list(zip(xs.tolist(), ys.tolist(), strict=True))
    return Line(straight_through(points), colour, 1.4 if is_dashed else 2, is_dashed)


def _band(xs: Floats, upper: Floats, lower: Floats, colour: Colour) -> Polygon:
    """Steps that share two pixels are drawn as their extremes, so that no peak is lost."""
    starts = np.flatnonzero(np.diff(xs // 2, prepend=-1))
    across = xs[starts].tolist()
    above = zip(across, np.minimum.reduceat(upper, starts).tolist(), strict=True)
    below = zip(across, np.maximum.reduceat(lower, starts).tolist(), strict=True)
    return Polygon([*above, *reversed([*below])], colour)


def _marker(line: int, centre: Point) -> Polygon:
    colour, corners, turn = _STYLES[line]
    angles = (2 * math.pi * (at + turn) / corners for at in range(corners))
    (x, y), radius = centre, 3.2 + 6 / corners
    points = [(x + radius * math.sin(each), y - radius * math.cos(each)) for each in angles]
    return Polygon(points, Colour(colour))
