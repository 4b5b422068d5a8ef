"""Painting the arcs, many at a call."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from jtdesk.layout.arc_paths import MOST_TOLD_APART, Paths
from jtdesk.layout.arc_shapes import (
    ARC_WIDTH,
    HEAD_LENGTH,
    arrowheads,
    cut_arc_shapes,
    second_heads,
)
from jtdesk.layout.identity_cache import cached_by_identity
from jtdesk.layout.shapes import Colour
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.ui.canvas.camera import Camera
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.paint_shapes import brush_of, paint_shapes, path_through, pen_of, text_width
from jtdesk.ui.widgets.theme import colours

_MOST_THICK = 40
"""Wide lines are slow to draw and crowd the picture, so more arcs than this are hairlines."""
_MOST_SMOOTH, _MOST_SMOOTH_WIDE = 300, 50
_MOST_HEADS, _SMALLEST_HEAD = 250, 3
_STRENGTH_STEPS = 5
_FAINTEST, _OVER_CARDS = 0.1, 0.55
_LONG = 1.4
"""Times the mean length of the arcs in sight."""


class _ArcStyle(NamedTuple):
    arcs: Flags
    colour: Colour
    weight: float
    """A multiple of the usual width, or 0 for a hairline."""


def paint_arcs(painter: QPainter, canvas: DiagramView) -> None:
    places, camera = canvas.places, canvas.camera
    if places.arc_paths.route(canvas.in_sight(), camera.is_near, is_hurried=True):
        canvas.update()
    visible, paths = places.arc_paths.through(canvas.in_sight())
    head = 0 if places.network.is_undirected else HEAD_LENGTH * camera.scale**0.7
    width, is_cut = ARC_WIDTH * max(camera.scale, 0.7), canvas.emphasis.cut_arcs[visible]
    is_dashed = canvas.emphasis.dashed_arcs[visible]
    is_delayed = places.is_labelled(visible) & ~is_cut
    strengths = canvas.strengths.listed(places.network)
    styles = _styles(canvas, visible)
    chosen = np.argmax([style.arcs for style in styles], axis=0)
    # Not np.unique, whose first call imports numpy.ma in the middle of a frame.
    for at in sorted(set(chosen.tolist()), reverse=True):
        _, colour, weight = styles[at]
        own = (chosen == at) & ~is_cut & ~is_dashed
        is_hairline = weight == 0 and (strengths is None or colour.opacity < 0.5)
        most_smooth = _MOST_SMOOTH if strengths is None or is_hairline else _MOST_SMOOTH_WIDE
        is_smooth = len(visible) <= _MOST_SMOOTH and bool(own.sum() <= most_smooth)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth)
        if strengths is None or is_hairline:
            thickness = weight * width if weight and own.sum() <= _MOST_THICK else 1
            draw_arrows(painter, paths.of(own), colour, thickness, head, camera)
        else:
            steps = np.round(strengths[visible] * _STRENGTH_STEPS)
            for step in sorted(set(steps[own].tolist())):
                thickness = 1 + step * 1.2 * min(camera.scale, 1.5) ** 0.7
                size = head and head + step * 1.2 * camera.scale
                draw_arrows(
                    painter, paths.of(own & (steps == step)), colour, thickness, size, camera
                )
        if not (is_dashed | is_cut | is_delayed).any():
            continue
        dashed = paths.of((chosen == at) & is_dashed)
        draw_arrows(painter, dashed, colour, max(weight, 1.2) * width, head, camera, True)
        painter.setTransform(_transform_of(camera))
        for arcs, shapes_of in ((is_cut, cut_arc_shapes), (is_delayed, second_heads)):
            some = paths.of((chosen == at) & arcs)
            shapes = shapes_of(some, colour, width / camera.scale, head / camera.scale)
            paint_shapes(painter, shapes, colours())
        painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_arc_labels(painter: QPainter, canvas: DiagramView) -> None:
    if canvas.places.labels and canvas.camera.is_near:
        painter.setTransform(_transform_of(canvas.camera))
        scale = canvas.camera.text_scale / canvas.camera.scale
        shapes = canvas.places.label_shapes(canvas.in_sight(), text_width, scale)
        paint_shapes(painter, shapes, colours())
        painter.resetTransform()


def paint_crossings(painter: QPainter, canvas: DiagramView) -> None:
    """An arc that found no way round goes on over the cards, so it never seems to start at one."""
    places, camera = canvas.places, canvas.camera
    if not camera.is_near:
        return
    visible, paths = places.arc_paths.through(canvas.in_sight())
    if not (is_straight := ~paths.has_route & ~canvas.emphasis.dashed_arcs[visible]).any():
        return
    styles = _styles(canvas, visible)
    chosen = np.argmax([style.arcs for style in styles], axis=0)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(visible) <= _MOST_SMOOTH)
    for at in sorted(set(chosen[is_straight].tolist())):
        name, opacity = styles[at].colour
        if opacity > _FAINTEST:
            own = paths.of(is_straight & (chosen == at))
            draw_arrows(painter, own, Colour(name, opacity * _OVER_CARDS), 1, 0, camera)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _styles(canvas: DiagramView, visible: Integers) -> list[_ArcStyle]:
    """An arc takes the first style that applies. In a crowd, long and distant ones fade."""
    places, emphasis, hover = canvas.places, canvas.emphasis, canvas.hover
    a, b = places.ends[visible].T
    is_busy = len(visible) > _MOST_THICK
    picked = emphasis.selected_arcs | places.arc_mask(filter(None, [hover.arc]))
    blamed = places.mask(canvas.blamed)
    pointed = places.mask([] if hover.node is None else [hover.node])
    selected = emphasis.selected & (not is_busy or emphasis.selected.sum() <= _MOST_THICK)
    in_sight = places.touched_by(canvas.in_sight())
    left, top, right, bottom = canvas.in_sight()
    across, down = (right - left) / 3, (bottom - top) / 3
    is_near = places.touched_by((left - across, top - down, right + across, bottom + down))
    is_distant = is_busy and not canvas.camera.is_near
    lengths = np.hypot(*(places.centres[a] - places.centres[b]).T)
    is_long = lengths > (_LONG * lengths.mean() if is_distant else np.inf)
    usual = 0.2 if len(visible) > _MOST_SMOOTH else 0.42 if is_busy else 0.75
    return [
        _ArcStyle(picked[visible], Colour("accent"), 2.4),
        _ArcStyle(blamed[a] & blamed[b], Colour("error"), 1.4),
        _ArcStyle(emphasis.lit_arcs[visible], Colour("accent"), 1.8),
        _ArcStyle(pointed[a] | pointed[b], Colour("text", 0.8), 1.4),
        _ArcStyle(emphasis.dimmed_arcs[visible], Colour("arc", min(usual / 2, 0.16)), 0),
        _ArcStyle(selected[a] | selected[b], Colour("accent"), 1.4),
        _ArcStyle(places.is_labelled(visible), Colour("arc", 0.9), 1),
        _ArcStyle(~(in_sight[a] | in_sight[b]) & is_busy, Colour("arc", _FAINTEST), 0),
        _ArcStyle(~(is_near[a] & is_near[b]) & is_busy, Colour("arc", usual / 2), 0),
        _ArcStyle(is_long, Colour("arc", 0.14), 0),
        _ArcStyle(np.ones(len(a), bool), Colour("arc", usual), 0 if is_busy else 1),
    ]


def draw_arrows(
    painter: QPainter,
    paths: Paths,
    colour: Colour,
    width: float,
    head: float,
    camera: Camera,
    is_dashed: bool = False,
) -> None:
    """As `arrow_shapes`, but many lines at a call. Heads too small or too many are left out."""
    if not len(paths.lines):
        return
    paths = paths.of(slice(None, None, len(paths.lines) // MOST_TOLD_APART + 1))
    lines = paths.lines * camera.scale + (camera.x, camera.y)
    tips, view = lines[:, 1], painter.viewport()
    in_sight = ((tips > -head) & (tips - head < (view.width(), view.height()))).all(1)
    has_heads = head >= _SMALLEST_HEAD and in_sight.sum() <= _MOST_HEADS
    stops, heads = arrowheads(lines, width, head) if has_heads else (tips, lines)
    painter.setPen(pen_of(colour, colours(), width, is_dashed))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    # A head may be longer than the last stretch of a route.
    has_shaft = ((stops - lines[:, 0]) * (tips - lines[:, 0])).sum(1) > 0
    painter.drawLines(
        [QLineF(*ends) for ends in np.hstack([lines[:, 0], stops])[has_shaft].tolist()]
    )
    transform = _transform_of(camera)
    for route in paths.routes[paths.has_route]:
        painter.drawPath(transform.map(_curves(route)))
    if has_heads:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush_of(colour, colours()))
        for corners in heads[in_sight].tolist():
            painter.drawConvexPolygon([QPointF(x, y) for x, y in corners])


@cached_by_identity
def _curves(route: Floats) -> QPainterPath:
    """Up to its last straight stretch."""
    points = route[:-1].tolist()
    return path_through([*points, points[-1]])


def _transform_of(camera: Camera) -> QTransform:
    return QTransform(camera.scale, 0, 0, camera.scale, camera.x, camera.y)
