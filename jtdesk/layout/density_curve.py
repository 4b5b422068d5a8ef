"""The belief in a continuous node, as words and as a drawn density."""

import math
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from jtdesk.layout.shapes import Colour, Font, Line, Polygon, Rect, Shape, Text, baseline_at
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.lowering.density import Density
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import moments_text, number_text, rounded_text, with_unit
from jtdesk.text.phrases import percent

SPREAD_NAME, RANGE_NAME = "mean ± SD", "95% range"
AXIS_HEIGHT = 17
_TAIL, _UNDRAWN = 0.025, 0.004
_LONG_TAIL = 20
"""The far end of a density, as a multiple of its median."""
_AXIS_FONT = Font(11)
_MUTED = Colour("muted")


class Axis(NamedTuple):
    low: float
    high: float
    is_log: bool
    """If so, the ends are powers of ten."""


class Curve:
    def __init__(self, density: Density, unit: str, is_estimate: bool) -> None:
        self.density, self.unit, self.is_estimate = density, unit, is_estimate
        self.is_certain = density.sd <= abs(density.mean) * 1e-9
        self._prefix = "≈" if is_estimate else ""
        self._heights: dict[int, bytes] = {}

    @cached_property
    def mean(self) -> str:
        """With the unit."""
        mean, sd = self.density.mean, self.density.sd
        text = f"{mean:.6g}" if self.is_certain else rounded_text(mean, sd)
        return self._prefix + with_unit(text, self.unit)

    @cached_property
    def spread(self) -> str:
        """The mean ± the standard deviation, with the unit."""
        return self._prefix + moments_text(self.density.mean, self.density.sd, self.unit)

    @cached_property
    def range(self) -> str:
        """The central 95%, without the unit. The short side of a skewed density has more digits."""
        low, middle, high = map(self.density.quantile, (_TAIL, 0.5, 1 - _TAIL))
        sd = self.density.sd
        return " to ".join(rounded_text(e, min(sd, abs(e - middle)) or sd) for e in (low, high))

    @property
    def facts(self) -> list[tuple[str, str]]:
        if self.is_certain:
            return [("value", self.mean)]
        return [
            (SPREAD_NAME, self.spread),
            (RANGE_NAME, self._prefix + with_unit(self.range, self.unit)),
        ]

    @cached_property
    def axis(self) -> Axis:
        """Logarithmic where a long tail would squeeze the rest into a spike."""
        density = self.density
        low, high = density.quantile(_UNDRAWN), density.quantile(1 - _UNDRAWN)
        if is_log := low > 0 and 0 < (middle := density.quantile(0.5)) < high / _LONG_TAIL:
            low, high = math.log10(max(low, middle / 1000)), math.log10(high)
        margin = 0.06 * (high - low or density.sd or 1)
        return Axis(low - margin, high + margin, is_log)

    def value_at(self, share: float) -> float:
        """A round number at this share of the axis."""
        low, high, is_log = self.axis
        place = low + share * (high - low)
        value, spread = (10**place,) * 2 if is_log else (place, (high - low) / 10)
        return float(rounded_text(value, spread))

    def above(self, value: float) -> tuple[str, str]:
        """Such as "above 12 mg" and "4.1%"."""
        share = self.density.above(value)
        # A density is cut off somewhere, so its 0 and 1 prove nothing.
        figure = percent(share, exact=0 < share < 1)
        prefix = "" if figure[0] in "<>" else self._prefix
        return f"above {with_unit(number_text(value), self.unit)}", prefix + figure

    def x_of(self, value: float, box: Rect) -> float:
        low, high, is_log = self.axis
        place = math.log10(value) if is_log else value
        return box.x + box.width * min(max((place - low) / (high - low), 0), 1)

    def outline(self, box: Rect) -> tuple[Point, ...]:
        """From the left foot to the right foot."""
        count, (low, high, is_log) = 21 if box.width < 80 else 121, self.axis
        if count not in self._heights:
            if is_log:
                heights = np.diff(self.density.tails(np.logspace(low, high, count + 1))[0])
            else:
                heights = self.density.curve(low + (high - low) * _steps(count))
            heights = heights * (255.4 / (heights.max() or 1))
            self._heights[count] = heights.clip(0).astype(np.uint8).tobytes()
        return _outline(self._heights[count], box)


@cache
def _steps(count: int) -> Floats:
    return np.linspace(0, 1, count)


@lru_cache(maxsize=512)
def _outline(heights: bytes, box: Rect) -> tuple[Point, ...]:
    """Heights go from 0 to 255. All normal densities have the same, and so share one outline."""
    x, step, foot = box.x, box.width / (len(heights) - 1), box.y + box.height
    tops = [(x + at * step, foot - each * box.height / 255) for at, each in enumerate(heights)]
    return (x, foot), *tops, (x + box.width, foot)


def curve_of(node: Node, beliefs: Beliefs | None) -> Curve | None:
    density = beliefs.density(node.key) if node.is_continuous and beliefs is not None else None
    if beliefs is None or density is None or not math.isfinite(density.mean + density.sd):
        return None
    return Curve(density, node.unit, not beliefs.is_exact(node.key))


def density_shapes(curve: Curve, box: Rect, is_pale: bool, opacity: float = 1) -> Iterator[Shape]:
    """Like a bar, an estimate's is hollow and hatched."""
    opacity = (1 if curve.is_estimate else opacity) * (0.4 if is_pale else 1)
    yield Polygon(curve.outline(box), Colour("accent", opacity), curve.is_estimate)


def plot_shapes(curve: Curve, box: Rect, is_pale: bool, pointed: float | None) -> Iterator[Shape]:
    """The density over an axis, both within the box. The part above `pointed` is dark."""
    box = box._replace(height=box.height - AXIS_HEIGHT)
    foot = box.y + box.height
    yield from density_shapes(curve, box, is_pale, 0.35)
    if pointed is not None:
        x, outline = curve.x_of(pointed, box), curve.outline(box)
        top = float(np.interp(x, *np.transpose(outline[1:-1])))
        tail = [(x, foot), (x, top), *(each for each in outline if each[0] > x)]
        yield Polygon(tail, Colour("accent", 0.5 if curve.is_estimate or is_pale else 1))
        yield Line([(x, box.y), (x, foot)], Colour("text"))
    yield Line([(box.x, foot), (box.x + box.width, foot)], _MUTED)
    baseline = baseline_at(foot + AXIS_HEIGHT / 2 + 2, _AXIS_FONT)
    for value in _ticks(*curve.axis, box.width):
        x, text = curve.x_of(value, box), f"{value + 0.0:.10g}"
        yield Line([(x, foot), (x, foot + 3)], _MUTED)
        left = min(max(x - 3.1 * len(text), box.x - 4), box.x + box.width - 6.2 * len(text) + 4)
        yield Text(left, baseline, text, _AXIS_FONT, _MUTED)


def _ticks(low: float, high: float, is_log: bool, width: float) -> list[float]:
    """Round numbers, as many as have room for their digits."""
    if is_log:
        stride = math.ceil(45 * (high - low) / width)
        return [10.0**power for power in range(math.ceil(low), math.floor(high) + 1, stride)]
    decade = 10.0 ** math.floor(math.log10(high - low))
    for step in (decade * each for each in (0.2, 0.5, 1, 2, 5, 10)):
        ticks = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
        letters = max((len(f"{each:.10g}") for each in ticks), default=0)
        if width * step / (high - low) >= 7 * letters + 18:
            break
    return ticks
