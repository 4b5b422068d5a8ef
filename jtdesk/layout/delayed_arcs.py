"""Arcs from an earlier step, which are drawn between the cards of the originals."""

from collections.abc import Iterable, Iterator

import numpy as np

from jtdesk.layout.arc_paths import Paths
from jtdesk.layout.arc_routing import curves_of, points_on
from jtdesk.layout.card_sizes import estimated_width
from jtdesk.layout.movable_items import Box
from jtdesk.layout.shapes import Colour, Font, Rect, Shape, Text, TextWidth, baseline_at
from jtdesk.model.arrays import Floats
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, Node, NodeKey

_BESIDE_LOOP = 14


def arc_label(network: Network, parent: Node, child: Node) -> str:
    """Such as "month before". Empty for an arc within a step, and for one that is not drawn."""
    if network.timeline is None:
        return ""
    if child.clone is None:
        return network.timeline.when(parent.clone.step) if parent.clone else ""
    is_own = parent.is_static and parent.key not in network.node(child.clone.node).parents
    if child.clone.step < 0:
        return "before the start" if is_own else ""
    return network.timeline.when(child.clone.step) if is_own else ""


def labelled_arcs(network: Network) -> dict[tuple[NodeKey, NodeKey], str]:
    arcs = network.arcs() if network.clones else ()
    return {arc: text for arc in arcs if (text := arc_label(network, *map(network.node, arc)))}


def model_arc(network: Network, parent: NodeKey, child: NodeKey) -> tuple[NodeKey, NodeKey]:
    (parent, start), (child, end) = network.locate(parent), network.locate(child)
    lag = 0 if start is None or end is None else start - end
    clone = network.clones.get(Clone(parent, lag)) if lag else None
    return clone.key if clone else parent, child


def loop_box(card: Box, text: str) -> Box:
    """The room that a card's loop and its label take."""
    right, top = card[2], card[1]
    return right, top - 24, right + _BESIDE_LOOP + estimated_width(text), top


def label_shapes(
    paths: Paths,
    texts: Iterable[str],
    are_loops: Iterable[bool],
    text_width: TextWidth,
    scale: float,
) -> Iterator[Shape]:
    """On the middle of each arc, or beside a loop. `scale` enlarges the text."""
    font, height = Font(round(11 * scale)), 14 * scale
    for line, route, text, is_loop in zip(paths.lines, paths.routes, texts, are_loops, strict=True):
        width = text_width(text, font) + 6
        if route is not None and is_loop:
            left, y = route[0, 0] + _BESIDE_LOOP, route[-1, 1] - 7 - height / 2
        elif not is_loop:
            x, y = line.mean(0) if route is None else _halfway(route)
            # Away from an arc within the step, which may run beside this one.
            way = 0 if route is None else np.sign(route[-1, 1] - route[-2, 1])
            left = x - width / 2 - way * (width / 2 - 4)
        else:
            continue
        yield Rect(left, y - height / 2, width, height, 4, Colour("canvas", 0.9))
        yield Text(left + 3, baseline_at(y, font), text, font, Colour("muted"))


def _halfway(route: Floats) -> Floats:
    points = points_on(curves_of(route)).reshape(-1, 2)
    lengths = np.hypot(*np.diff(points, axis=0).T).cumsum()
    return np.asarray(points[np.searchsorted(lengths, lengths[-1] / 2)])
