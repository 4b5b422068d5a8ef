"""Finding an arc's way through the gaps between cards.

A route is a chain of cubic Bézier curves: its start, three points for each curve, and then the tip
of the short straight stretch that carries the arrowhead.
"""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from jtdesk.layout.movable_items import Box
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.diagram_layout import Point

DETOUR = 220
"""How far a route may stray beyond the box around its two cards."""
_STRETCH, _STEM = 7, 4
"""How far an arc runs straight into a card, and out of one, unlike an arc that passes."""
_CLEARANCE, _CORNER, _WIDEST_LANE = 3, 6, 16
"""From a card to any arc, to where an arc starts to turn, and to an arc that runs along it."""
_LEAST_DROP = 18
"""With less height between its cards, an arc goes from side to side."""
_OFF_CENTRE = 24
"""Keeps an arc that leaves a top, or enters a bottom, apart from those that run downward."""
_ASIDE = 16, 24
"""How far from the usual arc another runs between the same cards: across, and downward."""
_LOOP = (0, 14), (20, 14), (18, -20), (-6, -20), (-16, -20), (-20, -16), (-20, -7), (-20, 0)
"""Round a card's top right corner, and measured from there."""
_BEND_COST, _MOST_TESTS = 40, 250
_OUTWARD = np.array([-1, -1, 1, 1])
_SHARES = np.linspace(0, 1, 25)[:, None]
_WEIGHTS = (1, 3, 3, 1) * _SHARES ** np.arange(4) * (1 - _SHARES) ** np.arange(4)[::-1]


def route_of(parent: Box, child: Box, others: Floats, is_aside: bool = False) -> Floats | None:
    """From edge to edge, clear of the other boxes. None if no such route is found.

    One that `is_aside` keeps apart from the usual arc between the same cards.
    """
    if parent == child:
        return np.add(_LOOP, (parent[2], parent[1]), dtype=float)
    ends = np.array([parent, child])
    one_way = partial(_one_way_route, ends, others, is_aside)
    drop = max(child[1] - parent[3], parent[1] - child[3])
    if drop >= _LEAST_DROP and (route := one_way(1, _MOST_TESTS)) is not None:
        return route
    if (route := one_way(0, 1)) is not None:
        return route
    turns = np.array([*_u_turns(ends)]) - (_ASIDE[1] * is_aside, 0)
    xs, ys = points_on(turns[:, :4]).transpose(2, 0, 1)[..., None]
    x1, y1, x2, y2 = np.vstack([others + _OUTWARD * _CLEARANCE, ends - _OUTWARD]).T
    for route, x, y in zip(turns, xs, ys, strict=True):
        if not ((x > x1) & (x < x2) & (y > y1) & (y < y2)).any():
            return np.array(route)
    route = one_way(0, _MOST_TESTS)
    return one_way(1, 1) if route is None else route


def curves_of(route: Floats) -> Floats:
    """The four points of each."""
    curves: Floats = route[_curve_places(len(route))]
    return curves


@cache
def _curve_places(points: int) -> Integers:
    return np.arange(0, points - 2, 3)[:, None] + np.arange(4)


def points_on(curves: Floats) -> Floats:
    """Points along each curve, close enough for straight lines between them to stand for it."""
    points: Floats = _WEIGHTS @ curves
    return points


def _u_turns(ends: Floats) -> Iterator[list[Point]]:
    """From bottom to bottom, or from top to top, for cards in one row."""
    first, last = ((ends[:, 0] + ends[:, 2]) / 2).tolist()
    last -= np.sign(last - first) * _OFF_CENTRE
    aside = first + np.sign(last - first) * _OFF_CENTRE
    for depth in (min(12 + abs(last - first) / 25, 40), 12, 70):
        for side, way, x in ((3, 1, first), (1, -1, aside)):
            start, tip = ends[:, side].tolist()
            stop = tip + way * _STRETCH
            turn = way * (max(way * start, way * stop) + depth)
            yield [(x, start), (x, turn), (last, turn), (last, stop), (last, tip)]


def _one_way_route(
    ends: Floats, others: Floats, is_aside: bool, axis: int, most_tests: int
) -> Floats | None:
    """A route that never turns back along the axis. It is sought as if that ran downward."""
    columns = [1 - axis, axis, 3 - axis, 2 + axis]
    ends, others = ends[:, columns], others[:, columns]
    way = 1 if ends[1, 1] > ends[0, 1] else -1
    if way < 0:
        ends, others = (boxes[:, [0, 3, 2, 1]] * (1, -1, 1, -1) for boxes in (ends, others))
    (left, _, right, start), (child_left, tip, child_right, _) = ends.tolist()
    if tip - start <= _STRETCH:
        return None
    aside = _OFF_CENTRE if axis and way < 0 else 0
    aside -= _ASIDE[axis] * way * is_aside
    first = (left + right) / 2 + aside, start
    last = (child_left + child_right) / 2 + aside, tip - _STRETCH
    others = others[(others[:, 3] > start - _CLEARANCE) & (others[:, 1] < tip + _CLEARANCE)]
    limits = min(left, child_left) - DETOUR, max(right, child_right) + DETOUR
    obstacles = _Obstacles(others, limits)
    if obstacles.first_met(last, (last[0], tip)) is not None:
        return None
    stem = first[0], start + min(_STEM, (last[1] - start) / 2)
    if obstacles.first_met(first, stem) is not None:
        return None
    if not (stops := obstacles.way_down(stem, last, most_tests)):
        return None
    points = [first]
    for (x1, y1), (x2, y2) in pairwise(_straightened([first, *stops])):
        points += [(x1, (2 * y1 + y2) / 3), (x2, (y1 + 2 * y2) / 3), (x2, y2)]
    route: Floats = np.array([*points, (last[0], tip)]) * (1, way)
    return route[:, columns[:2]]


class _Obstacles:
    """Cards, which a route passes in S-curves that start and end straight down."""

    def __init__(self, boxes: Floats, limits: tuple[float, float]) -> None:
        self._boxes: list[Box] = boxes[np.argsort(boxes[:, 1])].tolist()
        self._tops = [box[1] for box in self._boxes]
        self._tallest = float((boxes[:, 3] - boxes[:, 1]).max(initial=0))
        self._limits = limits
        self._lanes: dict[tuple[float, float], list[float]] = {}

    def way_down(self, first: Point, last: Point, most_tests: int) -> list[Point]:
        """A best-first search, in which each card that is met suggests points to go by."""
        queue, seen = [(0.0, 0.0, [first])], {first}
        while queue:
            _, cost, stops = heapq.heappop(queue)
            here, aims = stops[-1], [last]
            for aim in aims:
                if (most_tests := most_tests - 1) < 0:
                    return []
                if (box := self.first_met(here, aim)) is not None:
                    ahead = (at for at in self._ways_past(box, here, aim) if at not in seen)
                    aims += [at for at in ahead if here[1] < at[1] < aim[1] and at not in aims]
                elif aim == last:
                    return [*stops, last]
                else:
                    seen.add(aim)
                    across = abs(aim[0] - here[0])
                    spent = cost + across + (_BEND_COST if across else 0)
                    # Distance left counts double, so that routes cross over early and once.
                    left = 2 * abs(last[0] - aim[0]) + (last[1] - aim[1]) / 2
                    heapq.heappush(queue, (spent + left, spent, [*stops, aim]))
        return []

    def first_met(self, start: Point, stop: Point) -> Box | None:
        (x1, y1), (x2, y2) = start, stop
        across, down = x2 - x1, y2 - y1
        low, high = min(x1, x2) - _CLEARANCE, max(x1, x2) + _CLEARANCE
        for box in self._about(above := y1 - _CLEARANCE, y2 + _CLEARANCE):
            if box[0] < high and box[2] > low and box[3] > above:
                left, top, right, bottom = box
                # The curve falls evenly, so a card's top and bottom say which part is beside it.
                s, t = max((top - _CLEARANCE - y1) / down, 0), (bottom + _CLEARANCE - y1) / down
                t = min(t, 1)
                a, b = x1 + across * s * s * (3 - 2 * s), x1 + across * t * t * (3 - 2 * t)
                if min(a, b) < right + _CLEARANCE and max(a, b) > left - _CLEARANCE:
                    return box
        return None

    def _about(self, top: float, bottom: float) -> list[Box]:
        """Those between these heights, and perhaps some that end above."""
        first, last = bisect_left(self._tops, top - self._tallest), bisect_left(self._tops, bottom)
        return self._boxes[first:last]

    def _ways_past(self, box: Box, here: Point, aim: Point) -> list[Point]:
        """Straight on until below the card, or across before it: to the aim, or to a gap."""
        top, bottom = box[1] - _CORNER, box[3] + _CORNER
        if (lanes := self._lanes.get(row := (box[1], box[3]))) is None:
            beside = sorted(each for each in self._about(*row) if each[3] > box[1])
            lanes = self._lanes[row] = _lanes(beside, self._limits)
        places = bisect_left(lanes, aim[0]), bisect_left(lanes, box[0])
        nearest = {x for at in places for x in lanes[max(at - 1, 0) : at + 1]}
        return [(here[0], bottom), *((x, top) for x in {aim[0], *nearest})]


def _lanes(row: list[Box], limits: tuple[float, float]) -> list[float]:
    """Where an arc can run down between these cards, from left to right."""
    lanes, edge = [], -np.inf
    for left, _, right, _ in [*row, (np.inf, 0, np.inf, 0)]:
        if left - edge > 3 * _WIDEST_LANE:
            lanes += [edge + _WIDEST_LANE, left - _WIDEST_LANE]
        elif left - edge >= 2 * _CLEARANCE:
            lanes.append((left + edge) / 2)
        edge = max(edge, right)
    return [x for x in lanes if limits[0] < x < limits[1]]


def _straightened(stops: list[Point]) -> list[Point]:
    """Without the stops in the middle of a straight run."""
    triples = zip(stops, stops[1:], stops[2:], strict=False)
    return [stops[0], *(b for a, b, c in triples if not a[0] == b[0] == c[0]), stops[-1]]
