"""Layout for a model of causes above their symptoms, where every arc crosses the same gap.

No order untangles such arcs. So the nodes keep the model's order, in which people look for them,
and the groups stand side by side in rows that fill the view.
"""

import math
from collections import defaultdict

from jtdesk.layout.card_sizes import CARD_SIZE, GAP, GROUP_HEADER, GROUP_MARGIN, Size
from jtdesk.model.diagram_layout import Point
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

_ACROSS, _DOWN = CARD_SIZE[0] + GAP, CARD_SIZE[1] + GAP
_BETWEEN_GROUPS = 2 * GROUP_MARGIN + 6
_BETWEEN_LAYERS = 24

_Layer = list[list[NodeKey]]


def two_layers(network: Network) -> tuple[_Layer, _Layer] | None:
    """The groups of causes, and those of their children. None if the model has another shape."""
    causes, group_of = {node.key for node in network.cause_nodes}, network.diagram.group_of
    blocks: dict[tuple[bool, int], list[NodeKey]] = defaultdict(list)
    for node in network.originals:
        is_cause, group = node.key in causes, group_of.get(node.key)
        if node.parents and (is_cause or not causes.issuperset(node.parents)):
            return None
        blocks[is_cause, group.key if group else -1].append(node.key)
    if any(key >= 0 and (False, key) in blocks for is_cause, key in blocks if is_cause):
        return None
    upper, lower = ([keys for (of, _), keys in blocks.items() if of is s] for s in (True, False))
    return (upper, lower) if upper and lower else None


def shelved(layers: tuple[_Layer, _Layer], view: Size) -> dict[NodeKey, Point]:
    """At the width that shows the cards largest."""
    middle = math.isqrt(sum(len(block) for layer in layers for block in layer))
    plans = (_shelved(layers, columns) for columns in range(max(middle - 8, 1), middle + 12))
    return max(plans, key=lambda plan: min(view[0] / plan[1][0], view[1] / plan[1][1]))[0]


def _shelved(layers: tuple[_Layer, _Layer], columns: int) -> tuple[dict[NodeKey, Point], Size]:
    centres: dict[NodeKey, Point] = {}
    y = widest = 0.0
    for layer in layers:
        shelves: list[_Layer] = [[]]
        for block in layer:
            if shelves[-1] and sum(map(len, shelves[-1])) + len(block) > columns:
                shelves.append([])
            shelves[-1].append(block)
        for shelf in shelves:
            rows = math.ceil(len(shelf[0]) / columns)
            widths = [math.ceil(len(block) / rows) for block in shelf]
            width = sum(widths) * _ACROSS + (len(shelf) - 1) * _BETWEEN_GROUPS
            x, y, widest = -width // 2, y + GROUP_HEADER, max(widest, width)
            for block, count in zip(shelf, widths, strict=True):
                for at, key in enumerate(block):
                    centres[key] = x + at % count * _ACROSS, y + at // count * _DOWN
                x += count * _ACROSS + _BETWEEN_GROUPS
            y += rows * _DOWN - GAP + 2 * GROUP_MARGIN
        y += _BETWEEN_LAYERS
    return centres, (widest, y)
