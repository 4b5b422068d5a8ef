"""Where the arcs run. Each is routed when it comes near the view, and its route is kept."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.layout.arc_routing import DETOUR, curves_of, points_on, route_of
from jtdesk.layout.card_sizes import CARD_SIZE
from jtdesk.layout.movable_items import Box, middle, size_of
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.diagram_layout import Point

_MOST_ALWAYS_ROUTED = 250
"""A model with more arcs has routes only when zoomed in, and gets them a few at a frame."""
_ROUTES_AT_ONCE = 40
_MOST_NEAR = 700
"""An arc with more cards around it stays straight, which keeps the cost of each arc small."""
_MANY_CARDS, _LONGEST_AMONG_MANY = 2000, 1200
"""In a diagram of more cards, a longer arc stays straight."""
MOST_TOLD_APART = 5000
"""More arcs in one view merge into a tint, so routing them or drawing them all shows nothing."""
_DRAG_REACH = 20
"""How near a moved card must come to an arc to change its path."""


class Paths(NamedTuple):
    lines: Floats
    """The two ends of each arc's last straight stretch, which is all of an arc without a route."""
    routes: NDArray[np.object_]
    """See `arc_routing`. None for a straight arc, which may cross cards."""
    has_route: Flags

    @staticmethod
    def straight(start: Point, tip: Point) -> "Paths":
        return Paths(np.array([[start, tip]]), np.full(1, None), np.zeros(1, bool))

    def of(self, chosen: Flags | slice) -> "Paths":
        return Paths(self.lines[chosen], self.routes[chosen], self.has_route[chosen])


class ArcPaths:
    def __init__(self) -> None:
        self._ends: Integers = np.zeros((0, 2), np.int64)
        self._centres = self._halves = np.zeros((0, 2))
        self._is_solid = self._is_drawn = np.zeros(0, bool)
        self._is_dragged = False
        self.aside: Collection[int] = ()
        """The arcs that may share their cards with another. Set it before `follow`."""
        self._lines: Floats = np.zeros((0, 4))
        """Each arc if straight, from edge to edge: x1, y1, x2, y2."""
        self._forget()

    @property
    def _is_large(self) -> bool:
        return bool(np.count_nonzero(self._is_drawn) > _MOST_ALWAYS_ROUTED)

    def _forget(self) -> None:
        count = len(self._ends)
        self._last_through: tuple[Box, Integers, Paths] | None = None
        self._routes = np.full(count, None)
        self._is_known, self._has_route, self._gave_way = np.zeros((3, count), bool)
        self._bounds, self._last_lines = np.zeros((2, count, 4))

    def follow(
        self, ends: Integers, centres: Floats, halves: Floats, is_solid: Flags, is_dragged: bool
    ) -> None:
        """Arcs go around the cards that are solid. A card without a size has no arcs."""
        is_same = np.array_equal(ends, self._ends) and np.array_equal(halves, self._halves)
        old, self._centres, self._is_dragged = self._centres, centres, is_dragged
        self._ends, self._halves, self._is_solid = ends, halves, is_solid
        if is_same and np.array_equal(centres, old):
            return
        self._connect()
        self._last_through = None
        if is_same and (is_dragged or self._is_large):
            self._follow_move(old)
        else:
            self._forget()

    def _connect(self) -> None:
        centres, halves, (a, b) = self._centres, self._halves, self._ends.T
        way = centres[b] - centres[a]
        span = np.maximum(np.abs(way), 1e-9)
        leaves = np.minimum(*(halves[a] / span).T)[:, None]
        enters = np.minimum(*(halves[b] / span).T)[:, None]
        # Cards that overlap leave no room for an arc.
        squeeze = np.maximum(leaves + enters, 1)
        starts = centres[a] + way * leaves / squeeze
        self._lines = np.hstack([starts, centres[b] - way * enters / squeeze])
        has_length = (way[:, 0] != 0) | (way[:, 1] != 0)
        has_length |= (a == b) & (2 * halves[a, 0] == CARD_SIZE[0])  # A loop, unless collapsed.
        self._is_drawn = has_length & (halves[a, 0] > 0) & (halves[b, 0] > 0)

    def _follow_move(self, old: Floats) -> None:
        """Only the arcs that the cards touch are worked out again."""
        by = self._centres - old
        moved = (by[:, 0] != 0) | (by[:, 1] != 0)
        if moved.all() and np.allclose(by, by[0]):
            for arc in np.flatnonzero(self._has_route).tolist():
                self._routes[arc] = self._routes[arc] + by[0]
            self._bounds += np.tile(by[0], 2)
            self._last_lines += np.tile(by[0], 2)
            return
        places = np.stack([old[moved], self._centres[moved]])
        stale = self._in(box_of(places, self._halves[moved] + _DRAG_REACH))
        if self._is_dragged:
            # Routing all that are near would slow each frame. The drop does that.
            is_hit = self._in(box_of(self._centres[moved], self._halves[moved])) & self._has_route
            stale = is_hit | stale & self._gave_way
            self._gave_way |= is_hit
        stale |= moved[self._ends].any(1)
        self._is_known[stale] = self._has_route[stale] = False
        self._routes[stale] = None

    def route(self, box: Box, is_near: bool, is_hurried: bool = False) -> bool:
        """Route the arcs near the box, or in a hurry only a few. Returns whether any are left."""
        if self._is_large and not is_near:
            if self._is_known.any():
                self._forget()
            return False
        is_new = pass_through(self._lines, box, DETOUR) & self._is_drawn & ~self._is_known
        if is_hurried and np.count_nonzero(is_new) > MOST_TOLD_APART:
            return False
        if np.count_nonzero(self._is_solid) > _MANY_CARDS:
            is_new &= np.hypot(*(self._lines[:, 2:] - self._lines[:, :2]).T) < _LONGEST_AMONG_MANY
        if not len(new := np.flatnonzero(is_new)):
            return False
        most = _ROUTES_AT_ONCE if is_hurried and (self._is_large or self._is_dragged) else len(new)
        # First those with an end near the middle of the view.
        away = np.abs(self._centres[self._ends[new]] - middle(box)).sum(2).min(1)
        new = new[np.argsort(away)]
        boxes = np.hstack([self._centres - self._halves, self._centres + self._halves])
        solid = boxes[self._is_solid]
        for arc in new[:most].tolist():
            self._is_known[arc] = True
            if (
                route := _route_among(boxes[self._ends[arc]], solid, arc in self.aside)
            ) is not None:
                self._keep(arc, route)
        return len(new) > most

    def _keep(self, arc: int, route: Floats) -> None:
        self._routes[arc], self._has_route[arc], self._last_through = route, True, None
        self._bounds[arc] = *route.min(0), *route.max(0)
        self._last_lines[arc] = route[-2:].ravel()

    def through(self, box: Box) -> tuple[Integers, Paths]:
        """The arcs that pass through the box, as they are routed so far."""
        if self._last_through is None or self._last_through[0] != box:
            arcs = np.flatnonzero(self._in(box))
            has_route = self._has_route[arcs]
            lines = np.where(has_route[:, None], self._last_lines[arcs], self._lines[arcs])
            paths = Paths(lines.reshape(-1, 2, 2), self._routes[arcs], has_route)
            self._last_through = box, arcs, paths
        return self._last_through[1:]

    def with_routes(self, bounds: Box, is_near: bool = False) -> Box:
        """The bounds of a diagram, grown to hold the arcs that run outside them."""
        self.route(bounds, is_near)
        corners = self._bounds[self._has_route].reshape(-1, 2)
        return box_of(np.vstack([corners, bounds[:2], bounds[2:]]), 0)

    def _in(self, box: Box) -> Flags:
        is_inside = pass_through(self._lines, box) & self._is_drawn
        routed = np.flatnonzero(self._has_route)
        lows, highs = self._bounds[routed, :2], self._bounds[routed, 2:]
        is_within = ((lows >= box[:2]) & (highs <= box[2:])).all(1)
        is_inside[routed] = is_within | pass_through(self._last_lines[routed], box)
        unsure = routed[((highs >= box[:2]) & (lows <= box[2:])).all(1) & ~is_inside[routed]]
        if len(unsure):
            curves = [curves_of(route) for route in self._routes[unsure]]
            points = points_on(np.concatenate(curves))
            pieces = np.concatenate([points[:, :-1], points[:, 1:]], axis=2)
            owners = unsure.repeat([len(each) for each in curves])
            is_inside[owners[pass_through(pieces, box).any(0)]] = True
        return is_inside


def _route_among(ends: Floats, boxes: Floats, is_aside: bool) -> Floats | None:
    parent, child = ends.tolist()
    (left, top), (right, bottom) = ends[:, :2].min(0) - DETOUR, ends[:, 2:].max(0) + DETOUR
    x1, y1, x2, y2 = boxes.T
    near = boxes[(x2 > left - 10) & (x1 < right + 10) & (y2 > top) & (y1 < bottom)]
    if len(near) > _MOST_NEAR:
        return None
    return route_of(parent, child, near[(near[:, None] != ends).any(2).all(1)], is_aside)


def pass_through(lines: Floats, box: Box, margin: float = 0) -> Flags:
    """Whether each line, as x1, y1, x2, y2, passes through the box."""
    x1, y1, x2, y2 = lines.T
    (x, y), (wide, high) = middle(box), (side / 2 + margin for side in size_of(box))
    across, down = (x2 - x1) / 2, (y2 - y1) / 2
    dx, dy = x1 + across - x, y1 + down - y
    is_astride = np.abs(dx * down - dy * across) <= np.abs(across) * high + np.abs(down) * wide
    overlaps = (np.abs(dx) <= wide + np.abs(across)) & (np.abs(dy) <= high + np.abs(down))
    return np.asarray(overlaps & is_astride)


def box_of(centres: Floats, halves: Floats | float) -> Box:
    """Around all these boxes."""
    # Column by column, which NumPy does ten times as fast as along an axis.
    left, top = (float(each.min()) for each in (centres - halves).T)
    right, bottom = (float(each.max()) for each in (centres + halves).T)
    return left, top, right, bottom
