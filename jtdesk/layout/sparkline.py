"""The small curve on a card: one belief, or the mean, over all steps of time."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.time_series import Series
from jtdesk.layout.shapes import Colour, Line, Polygon, Rect, Shape
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKind, State, StateKey
from jtdesk.model.state_meanings import yes_state

_MOST_POINTS = 60


class Sparkline(NamedTuple):
    """Places and heights run from 0 to 1."""

    state: State | None
    """None for the mean."""
    heights: list[float]
    now: tuple[float, float]
    found: set[float]
    """Where the node has findings."""
    is_firm: bool
    """Whether it is exact, and up to date."""


def sparkline_of(
    series: Series, marked: StateKey | None, step: int, found: Iterable[int], is_current: bool
) -> Sparkline | None:
    """A belief is drawn on the scale from 0 to 100%, and a mean on one that fits it."""
    state, last = _state_of_interest(series, marked), len(series.beliefs) - 1
    if not last or step > last:
        return None
    values: Floats
    if state is not None:
        values = series.beliefs[:, series.node.state_positions[state.key]]
    elif series.moments is not None and np.isfinite(means := series.moments[:, 0]).all():
        # A change that is small beside the spread must look small.
        spread = np.nan_to_num(series.moments[:, 1]).mean() + 1e-6 * np.abs(means).max() or 1
        if series.node.kind is NodeKind.UTILITY:
            spread = np.abs(means).max() or 1
        values = (means - means.min() + spread / 2) / (np.ptp(means) + spread)
    else:
        return None
    starts = np.linspace(0, last + 1, min(last + 1, _MOST_POINTS), endpoint=False).astype(int)
    heights = np.add.reduceat(values, starts) / np.diff(starts, append=last + 1)
    now, places = (step / last, float(values[step])), {round(at / last, 2) for at in found}
    return Sparkline(state, heights.tolist(), now, places, series.is_exact and is_current)


def _state_of_interest(series: Series, marked: StateKey | None) -> State | None:
    """The same at every step, so that the curve keeps still while the slider moves."""
    node = series.node
    if node.is_continuous or node.kind is NodeKind.UTILITY:
        return None
    states = [s for s in node.states if s.key == marked] or [s for s in node.states if s.is_cause]
    if not states and series.moments is not None:
        return None
    states = states or [s for s in node.states if s.key == yes_state(node)] or [*node.states]
    totals = series.beliefs.sum(0)
    return max(states, key=lambda state: totals[node.state_positions[state.key]])


def sparkline_shapes(line: Sparkline, box: Rect, is_pale: bool, is_behind: bool) -> Iterator[Shape]:
    """Behind text, it has no line or dot, which would strike the letters through."""
    left, top, width, height = box[:4]
    name, foot = "cause" if line.state and line.state.is_cause else "accent", top + height
    gap = width / (len(line.heights) - 1)
    points = [(left + at * gap, foot - y * height) for at, y in enumerate(line.heights)]
    yield Rect(left, top, width, height, 0, Colour("arc", 0.08))
    yield Polygon((*points, (left + width, foot), (left, foot)), Colour(name, 0.16))
    straight = [point for a, b in pairwise(points) for point in (a, b, b)]
    colour = Colour(name, 0.4 if is_pale else 1)
    if not is_behind:
        yield Line([points[0], *straight, points[-1]], colour, 1, is_dashed=not line.is_firm)
    for x in (left + place * width for place in line.found):
        yield Polygon([(x - 2, top - 1), (x + 2, top - 1), (x, top + 3)], Colour("finding"))
    x, y = left + line.now[0] * width, foot - line.now[1] * height
    if is_behind:
        yield Rect(x - 1, foot, 2, 2.5, 0, Colour("text"))
    else:
        yield Rect(x - 0.5, top, 1, height, 0, Colour("text", 0.35))
        yield Rect(x - 2, y - 2, 4, 4, 2, Colour("text", colour.opacity))
