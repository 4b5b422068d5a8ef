"""Automatic layout: cards on a grid that fills the view, with parents above their children."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import accumulate
from typing import NamedTuple

from jtdesk.layout.bipartite_layout import shelved, two_layers
from jtdesk.layout.card_sizes import CARD_SIZE, GAP, GROUP_HEADER, Size
from jtdesk.layout.delayed_arcs import labelled_arcs
from jtdesk.model.diagram_layout import Point
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.validation import parents_first

LAPTOP_VIEW = 815, 620
"""What a model gets of a window of 1366 by 768 with both side panels."""
WHOLE_ZOOM = 0.55
"""The least zoom at which a model opens whole."""
_GOOD_ZOOM = 0.8
"""A layout gains nothing by fitting at a larger zoom."""
_LEAST_GAPS, _USUAL_GAPS, _WIDEST_GAPS = (GAP, 24), (24, 56), (48, 80)
"""Between columns and between rows, where the arcs run."""
_SWEEPS = 6
_MOST_PACKED = 200
"""No view holds more cards with legible names."""
_MOST_BANDS = 6
"""No view holds more groups above each other."""
_MOST_OFF_GRID = 15
"""In a model this small, a card may stand between two columns."""

_Row = list[NodeKey]
_Links = dict[NodeKey, list[NodeKey]]


class _Graph(NamedTuple):
    """An undirected model's edges point away from where a search began."""

    parents: _Links
    """Its keys are in topological order."""
    children: _Links
    neighbours: _Links


class _Plan(NamedTuple):
    columns: int
    rows: int
    stacks: int
    """A very deep model is cut into so many parts, which stand side by side."""
    zoom: float


def arranged(
    network: Network,
    progress: Progress = UNWATCHED,
    keys: Collection[NodeKey] | None = None,
    view: Size = LAPTOP_VIEW,
) -> dict[NodeKey, Point]:
    """Centres for these nodes, or for all."""
    is_large = len(network.diagram.groups) > _MOST_BANDS or len(network.nodes) > _MOST_PACKED
    is_whole = not keys or len(keys) == len(network.originals)
    if is_large and is_whole and (layers := two_layers(network)):
        return shelved(layers, view)
    graph = _graph(network, set(keys or (node.key for node in network.originals)))
    if not graph.parents:
        return {}
    depths = _depths(graph)
    groups = [sorted(g.nodes & depths.keys()) for g in network.diagram.groups]
    groups = [each for each in groups if each]
    bands = _bands(graph, depths, groups)
    headers = GROUP_HEADER * len(groups)
    widths = range(1, min(max(map(len, bands)), 4 * math.isqrt(len(depths)) + 8) + 1)
    counts = {each: sum(math.ceil(len(band) / each) for band in bands) for each in widths}
    plan = _best_plan(counts, headers, view)
    packed: dict[int, list[_Row]] = {}
    if plan.zoom < 0.9 * _GOOD_ZOOM and not groups and len(depths) <= _MOST_PACKED:
        packed = {each: _packed(graph, each) for each in widths}
        tight = _best_plan({each: len(rows) for each, rows in packed.items()}, 0, view)
        plan, packed = (tight, packed) if tight.zoom > max(plan.zoom, WHOLE_ZOOM) else (plan, {})

    across = _ordered(bands, graph, _first_order(graph, plan.columns), plan.columns, progress)
    rows = packed.get(plan.columns) or [
        row for band in bands for row in _wrapped(band, across, depths, plan.columns)
    ]
    across = _ordered(rows, graph, across, plan.columns, progress)
    group_of = {key: at for at, group in enumerate(groups) for key in group}
    return _placed(rows, across, group_of, plan, view)


def _graph(network: Network, keys: set[NodeKey]) -> _Graph:
    pairs = [(a, b) for a, b in network.arcs_or_edges() if a in keys and b in keys]
    neighbours: _Links = {key: [] for key in network.index if key in keys}
    delayed = ((network.original(a), network.original(b)) for a, b in labelled_arcs(network))
    for a, b in (*pairs, *((a, b) for a, b in delayed if a != b and keys >= {a, b})):
        neighbours[a].append(b)
        neighbours[b].append(a)
    if network.is_undirected:
        steps = _steps_from_first(neighbours)
        order = list(steps)
        pairs = [
            (a, b) if steps[a] < steps[b] else (b, a) for a, b in pairs if steps[a] != steps[b]
        ]
    else:
        order = [key for key in parents_first(network) if key in keys]
    graph = _Graph({key: [] for key in order}, {key: [] for key in order}, neighbours)
    for a, b in pairs:
        graph.parents[b].append(a)
        graph.children[a].append(b)
    return graph


def _steps_from_first(neighbours: _Links) -> dict[NodeKey, int]:
    """A breadth-first search of each part."""
    steps: dict[NodeKey, int] = {}
    for start in neighbours:
        queue = [] if start in steps else [start]
        steps.setdefault(start, 0)
        for key in queue:
            for other in neighbours[key]:
                if other not in steps:
                    steps[other] = steps[key] + 1
                    queue.append(other)
    return steps


def _depths(graph: _Graph) -> dict[NodeKey, int]:
    """Each node's layer. One with more children than parents moves down to them."""
    depths: dict[NodeKey, int] = {}
    for key, parents in graph.parents.items():
        depths[key] = max((depths[parent] + 1 for parent in parents), default=0)
    for key in reversed(depths):
        if len(children := graph.children[key]) > len(graph.parents[key]):
            depths[key] = min(depths[child] for child in children) - 1
    return depths


def _bands(graph: _Graph, depths: dict[NodeKey, int], groups: list[_Row]) -> list[_Row]:
    """The groups, and the layers of the other nodes, so that few arcs point upward."""
    grouped, layers = {key for group in groups for key in group}, defaultdict(list)
    for key in sorted(depths.keys() - grouped, key=depths.__getitem__):
        layers[depths[key]].append(key)
    bands = [*layers.values(), *groups]
    if not groups:
        return bands
    band_of = {key: at for at, band in enumerate(bands) for key in band}
    waiting = [
        sum(band_of[p] != at for key in band for p in graph.parents[key])
        for at, band in enumerate(bands)
    ]
    queue, order = sorted((count, at) for at, count in enumerate(waiting)), {}
    while queue:
        if (at := heapq.heappop(queue)[1]) not in order:
            order[at] = bands[at]
            for below in (band_of[child] for key in bands[at] for child in graph.children[key]):
                waiting[below] -= 1
                heapq.heappush(queue, (waiting[below], below))
    return list(order.values())


def _best_plan(row_counts: dict[int, int], headers: float, view: Size) -> _Plan:
    """Given the number of rows for each number of columns."""

    def best(stackings: Iterable[int], gaps: Size) -> _Plan:
        across, down = CARD_SIZE[0] + gaps[0], CARD_SIZE[1] + gaps[1]
        plans = [
            _Plan(columns, rows, stacks, min(view[0] / width, view[1] / height, _GOOD_ZOOM))
            for stacks in stackings
            for columns, rows in row_counts.items()
            for width in [(stacks * (columns + 0.5) - 0.5) * across - gaps[0]]
            for height in [math.ceil(rows / stacks) * down - gaps[1] + headers / stacks]
        ]
        # Fewer rows make shorter arcs, which is worth a slightly smaller picture.
        enough = 0.9 * max(plan.zoom for plan in plans)
        return min((p for p in plans if p.zoom >= enough), key=lambda p: (p.rows, -p.zoom))

    stackings = range(1, math.isqrt(min(row_counts.values())) + 2)
    for gaps in (_LEAST_GAPS, _USUAL_GAPS):
        plain = best([1], gaps)
        # Parts side by side are harder to follow.
        stacked = plain if plain.zoom >= WHOLE_ZOOM else best(stackings, gaps)
        plan = stacked if stacked.zoom > 1.5 * plain.zoom else plain
        if plan.zoom >= WHOLE_ZOOM:
            break
    return plan


def _packed(graph: _Graph, columns: int) -> list[_Row]:
    """Few rows, by Hu's scheduling: of the nodes whose parents are placed, the deepest go first."""
    heights: dict[NodeKey, int] = {}
    for key in reversed(graph.parents):
        heights[key] = max((heights[child] + 1 for child in graph.children[key]), default=0)
    waiting = {key: len(parents) for key, parents in graph.parents.items()}
    ready, rows = [key for key, count in waiting.items() if not count], []
    while ready:
        ready.sort(key=lambda key: -heights[key])
        row, ready = ready[:columns], ready[columns:]
        rows.append(row)
        for child in (child for key in row for child in graph.children[key]):
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    return rows


def _first_order(graph: _Graph, columns: int) -> dict[NodeKey, float]:
    """By a depth-first search, which keeps the nodes of a branch together."""
    across: dict[NodeKey, float] = {}
    stack = list(reversed(graph.neighbours))
    while stack:
        if (key := stack.pop()) not in across:
            across[key] = len(across) * (columns - 1) / len(graph.neighbours)
            stack += reversed(graph.neighbours[key])
    return across


def _ordered(
    rows: list[_Row], graph: _Graph, across: dict[NodeKey, float], columns: int, progress: Progress
) -> dict[NodeKey, float]:
    """Each node's column, near the mean of its neighbours'. An overlong row is squeezed."""
    across = dict(across)
    for sweep in range(_SWEEPS):
        progress.check()
        for row in rows[:: 1 if sweep % 2 else -1]:
            targets = sorted(
                (sum([across[each] for each in near]) / len(near), across[key], key)
                for key in row
                for near in [graph.neighbours[key] or [key]]
            )
            step = min((columns - 1) / max(len(row) - 1, 1), 1)
            slack = columns - 1 - step * (len(row) - 1)
            # Halfway between pushing every collision to the right, and to the left.
            shifts = [target[0] - at * step for at, target in enumerate(targets)]
            lows, highs = [*accumulate(shifts[::-1], min)][::-1], accumulate(shifts, max)
            for at, (target, low, high) in enumerate(zip(targets, lows, highs, strict=True)):
                across[target[2]] = min(max((low + high) / 2, 0), slack) + at * step
    return across


def _wrapped(
    band: _Row, across: dict[NodeKey, float], depths: dict[NodeKey, int], columns: int
) -> list[_Row]:
    """A layer is dealt out, so that each node stays near its column. A group is cut by depth."""
    count = math.ceil(len(band) / columns)
    band = sorted(band, key=across.__getitem__)
    dealt = [key for row in range(count) for key in band[row::count]]
    dealt.sort(key=depths.__getitem__)
    ends = [math.ceil(row * len(band) / count) for row in range(count + 1)]
    return [dealt[ends[row] : ends[row + 1]] for row in range(count)]


def _placed(
    rows: list[_Row],
    across: dict[NodeKey, float],
    group_of: dict[NodeKey, int],
    plan: _Plan,
    view: Size,
) -> dict[NodeKey, Point]:
    """The gaps take up what the cards leave of the view."""
    tall, wide = math.ceil(plan.rows / plan.stacks), plan.stacks * (plan.columns + 0.5) - 0.5
    headers = GROUP_HEADER * len(set(group_of.values()))
    cards = wide * CARD_SIZE[0], tall * CARD_SIZE[1] + headers / plan.stacks
    least = _LEAST_GAPS if plan.zoom >= WHOLE_ZOOM else _USUAL_GAPS
    usual = [cards[axis] + _USUAL_GAPS[axis] * (n - 1) for axis, n in enumerate((wide, tall))]
    zoom = max(plan.zoom, min(view[0] / usual[0], view[1] / usual[1], 1))
    pitches = []
    for axis, count in enumerate((wide, tall)):
        gap = (view[axis] / zoom - cards[axis]) / max(count - 1, 1)
        pitches.append(CARD_SIZE[axis] + int(min(max(gap, least[axis]), _WIDEST_GAPS[axis])))
    parts = 2 if len(across) <= _MOST_OFF_GRID else 1
    centres: dict[NodeKey, Point] = {}
    stack, level, y, above = 0, 0, 0.0, None
    for row in rows:
        group = group_of.get(row[0])
        if group is None or group != above:
            if level >= tall:
                stack, level, y = stack + 1, 0, 0
            y += 0 if group is None else GROUP_HEADER
        for key in row:
            column = math.floor(across[key] * parts + 0.5001) / parts + stack * (plan.columns + 0.5)
            centres[key] = column * pitches[0], y
        level, y, above = level + 1, y + pitches[1], group
    return centres
