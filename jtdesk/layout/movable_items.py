"""The things that move as one (a card, a note or a whole group), and lining them up."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from jtdesk.layout.card_sizes import (
    CARD_SIZE,
    COLLAPSED_GROUP,
    GAP,
    GROUP_HEADER,
    GROUP_MARGIN,
    Size,
    note_size,
)
from jtdesk.model.diagram_layout import Group, Point
from jtdesk.model.edits.diagram import shift
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


class ItemKeys(Protocol):
    """Some nodes and notes, such as the selected ones."""

    @property
    def nodes(self) -> tuple[NodeKey, ...]: ...
    @property
    def notes(self) -> tuple[int, ...]: ...


class MovableItem(NamedTuple):
    box: Box
    nodes: tuple[NodeKey, ...] = ()
    notes: tuple[int, ...] = ()


def box_around(centre: Point, size: Size) -> Box:
    (x, y), (width, height) = centre, size
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def middle(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def size_of(box: Box) -> Size:
    return box[2] - box[0], box[3] - box[1]


def bounds_of(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def group_box(members: Box, is_collapsed: bool) -> Box:
    """Where a group is drawn, given the bounds of its cards."""
    if is_collapsed:
        return box_around(middle(members), COLLAPSED_GROUP)
    left, top, right, bottom = members
    return left - GROUP_MARGIN, top - GROUP_HEADER, right + GROUP_MARGIN, bottom + GROUP_MARGIN


def pieces_of(network: Network, chosen: ItemKeys) -> list[MovableItem]:
    """A group whose nodes are all chosen is one item, unless it is open and all there is."""
    diagram = network.diagram
    boxes = {
        key: box_around(diagram.positions[key], CARD_SIZE)
        for key in chosen.nodes
        if key in diagram.positions
    }

    def is_one(group: Group) -> bool:
        has_company = len(chosen.nodes) + len(chosen.notes) > len(group.nodes)
        return group.nodes <= boxes.keys() and (group.collapsed or has_company)

    groups = [
        MovableItem(
            group_box(bounds_of(map(boxes.pop, each.nodes)), each.collapsed), tuple(each.nodes)
        )
        for each in diagram.groups
        if each.nodes and is_one(each)
    ]
    notes = (diagram.notes_by_key[key] for key in chosen.notes)
    return [
        *groups,
        *(MovableItem(box, (key,)) for key, box in boxes.items()),
        *(
            MovableItem(box_around(note.centre, note_size(note)), notes=(note.key,))
            for note in notes
        ),
    ]


def _shifted(network: Network, items: Sequence[MovableItem], offsets: Iterable[Point]) -> Network:
    pairs = list(zip(items, offsets, strict=True))
    nodes = {key: by for item, by in pairs for key in item.nodes}
    return shift(network, nodes, {key: by for item, by in pairs for key in item.notes})


def align(network: Network, chosen: ItemKeys, axis: int, share: float) -> Network:
    """Axis 0 runs across. `share` is 0 for the left or top edges, and 1 for the other edges."""

    def line(box: Box) -> float:
        return box[axis] + share * size_of(box)[axis]

    items = pieces_of(network, chosen)
    target = line(bounds_of(item.box for item in items))
    return _shifted(network, items, (_along(axis, target - line(p.box)) for p in items))


def distribute(network: Network, chosen: ItemKeys, axis: int) -> Network:
    """Make the gaps equal. The outermost stay, unless there is too little room between them."""
    items = sorted(pieces_of(network, chosen), key=lambda p: p.box[axis] + p.box[axis + 2])
    whole = bounds_of(item.box for item in items)
    spare = size_of(whole)[axis] - sum(size_of(item.box)[axis] for item in items)
    gap = max(spare / max(len(items) - 1, 1), GAP)
    edge, offsets = whole[axis], []
    for item in items:
        offsets.append(_along(axis, edge - item.box[axis]))
        edge += size_of(item.box)[axis] + gap
    return _shifted(network, items, offsets)


def _along(axis: int, distance: float) -> Point:
    return (0, distance) if axis else (distance, 0)
