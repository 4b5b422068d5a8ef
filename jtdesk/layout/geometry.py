"""Where everything lies, as arrays, so that a frame costs only what is in sight."""

from collections.abc import Iterable, Iterator

import numpy as np

from jtdesk.layout.arc_paths import ArcPaths, box_of
from jtdesk.layout.card_sizes import CARD_SIZE, Size, note_size
from jtdesk.layout.delayed_arcs import label_shapes, labelled_arcs, loop_box, model_arc
from jtdesk.layout.geometry_arrays import arc_ends, card_centres
from jtdesk.layout.movable_items import (
    Box,
    ItemKeys,
    bounds_of,
    box_around,
    group_box,
    middle,
    size_of,
)
from jtdesk.layout.shapes import Shape, TextWidth
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.diagram_layout import Point
from jtdesk.model.findings import Evidence, Force
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

_KEY_NODE_WEIGHT = 4
"""How much more a finding or a cause counts in choosing the first view."""


class Geometry:
    """Cards are in the order of the network's nodes. One in a collapsed group takes its box.

    A clone lies on its original, and has no size.
    """

    def __init__(self) -> None:
        self.network = Network()
        self.centres: Floats = np.zeros((0, 2))
        self.halves: Floats = np.zeros((0, 2))
        self.shown: Flags = np.zeros(0, bool)
        """False for the cards in collapsed groups."""
        self.ends: Integers = np.zeros((0, 2), np.int64)
        """Each arc's two cards."""
        self.labels: dict[int, str] = {}
        """Of the arcs that are not within one step of time, by their place in `ends`."""
        self._arcs = self.ends
        """The same with the clones that the arcs really join."""
        self.arc_paths = ArcPaths()
        self.groups: dict[int, Box] = {}
        self.notes: dict[int, Box] = {}
        self.focus: dict[NodeKey, Point] | None = None
        """The only cards to show, and where. The others have no size. Call `follow` after."""
        self._resting_centres = self.centres
        self._members: dict[int, Integers] = {}

    def follow(self, network: Network) -> None:
        old, self.network = self.network, network
        is_same = network.nodes is old.nodes and network.factors is old.factors
        if not is_same:
            self.ends = self._arcs = arc_ends(network)
            self._join_originals()
        self._resting_centres, groups = card_centres(network), network.diagram.groups
        if self.focus is not None:
            centres = np.array([*self.focus.values()], float)
            self._resting_centres, groups = np.full_like(self._resting_centres, centres[0]), ()
            self._resting_centres[self.positions(self.focus)] = centres
        members = ((group.key, self.positions(group.nodes)) for group in groups)
        self._members = {key: cards for key, cards in members if len(cards)}
        self.shift()

    def _join_originals(self) -> None:
        network, texts = self.network, labelled_arcs(self.network)
        arcs = enumerate(network.arcs() if texts else ())
        self.labels = {at: texts[arc] for at, arc in arcs if arc in texts}
        if self.labels:
            self.ends = self._arcs.copy()
        for at in self.labels:
            self.ends[at] = self.positions(self.arc(at))
        self.arc_paths.aside = self.labels

    def shift(self, moving: ItemKeys | None = None, by: Point = (0, 0)) -> None:
        """Show some things away from their places, as while they are dragged, and no others."""
        nodes, notes = (moving.nodes, moving.notes) if moving else ((), ())
        diagram = self.network.diagram
        self.centres = self._resting_centres.copy()
        self.halves = np.full_like(self.centres, CARD_SIZE) / 2
        self.centres[self.positions(nodes)] += by
        self.shown, self.groups, self.notes = np.ones(len(self.centres), bool), {}, {}
        if self.focus is not None:
            self.shown = self.mask(self.focus)
            self.halves[~self.shown] = 0
        for clone in self.network.clones.values():
            at = self.network.index[clone.key]
            self.shown[at], self.halves[at] = False, 0
        is_solid = self.shown.copy()
        lows, highs = self.centres - self.halves, self.centres + self.halves
        for key, cards in self._members.items():
            (left, top), (right, bottom) = lows[cards].min(0).tolist(), highs[cards].max(0).tolist()
            is_collapsed = diagram.groups_by_key[key].collapsed
            self.groups[key] = box = group_box((left, top, right, bottom), is_collapsed)
            if is_collapsed:
                self.centres[cards], self.halves[cards] = middle(box), np.divide(size_of(box), 2)
                self.shown[cards] = is_solid[cards[1:]] = False
        for note in diagram.notes if self.focus is None else ():
            across, down = by if note.key in notes else (0, 0)
            centre = note.centre[0] + across, note.centre[1] + down
            self.notes[note.key] = box_around(centre, note_size(note))
        self.arc_paths.follow(self.ends, self.centres, self.halves, is_solid, bool(nodes))

    def positions(self, keys: Iterable[NodeKey]) -> Integers:
        """An address or a clone's key gives the card that stands for it."""
        index = self.network.index
        keys = map(self.network.original, keys) if self.network.timeline else keys
        return np.array([index[key] for key in keys if key in index], np.int64)

    def mask(self, keys: Iterable[NodeKey]) -> Flags:
        result = np.zeros(len(self.centres), bool)
        result[self.positions(keys)] = True
        return result

    def arc_mask(self, arcs: Iterable[tuple[NodeKey, NodeKey]]) -> Flags:
        """An arc between addresses gives the arc of the model that it comes from."""
        index, count = self.network.index, len(self.centres)
        arcs = (model_arc(self.network, *arc) for arc in arcs) if self.network.timeline else arcs
        pairs = [(index[a], index[b]) for a, b in arcs if a in index and b in index]
        codes = [code for a, b in pairs for code in (a * count + b, b * count + a)]
        return np.isin(self._arcs @ (count, 1), codes) if codes else np.zeros(len(self.ends), bool)

    def cut_arcs(self, findings: Evidence) -> Flags:
        """Those into forced nodes."""
        forced = (key for key, finding in findings.items() if isinstance(finding, Force))
        return self.mask(forced)[self.ends[:, 1]] & self.network.can_force

    def dashed_arcs(self) -> Flags:
        """Those into decisions."""
        return self.mask(node.key for node in self.network.decisions)[self.ends[:, 1]]

    def is_labelled(self, arcs: Integers) -> Flags:
        return np.isin(arcs, list(self.labels)) if self.labels else np.zeros(len(arcs), bool)

    def label_shapes(self, box: Box, text_width: TextWidth, scale: float = 1) -> Iterator[Shape]:
        """The labels of the arcs that pass through the box."""
        arcs, paths = self.arc_paths.through(box)
        is_labelled = self.is_labelled(arcs)
        texts = [self.labels[at] for at in arcs[is_labelled].tolist()]
        are_loops = np.equal(*self.ends[arcs[is_labelled]].T)
        return label_shapes(paths.of(is_labelled), texts, are_loops, text_width, scale)

    def _position(self, key: NodeKey) -> int:
        return self.network.index[self.network.original(key)]

    def centre(self, key: NodeKey) -> Point:
        x, y = self.centres[self._position(key)].tolist()
        return x, y

    def box(self, key: NodeKey) -> Box:
        across, down = self.halves[self._position(key)].tolist()
        return box_around(self.centre(key), (2 * across, 2 * down))

    def bounds(self, chosen: ItemKeys | None = None, groups: Iterable[int] = ()) -> Box:
        """Of everything, or of some items and groups."""
        boxes = [*self.groups.values(), *self.notes.values()]
        for at, text in self.labels.items():
            if (card := self.ends[at, 0]) == self.ends[at, 1] and self.shown[card]:
                boxes.append(loop_box(self.box(self.network.nodes[card].key), text))
        centres, halves = self.centres, self.halves
        if chosen is not None:
            boxes = [*(self.groups[k] for k in groups), *(self.notes[k] for k in chosen.notes)]
            cards = self.positions(chosen.nodes)
            centres, halves = centres[cards], halves[cards]
        if len(centres):
            boxes.append(box_of(centres, halves))
        return bounds_of(boxes or [(-1, -1, 1, 1)])

    def touched_by(self, box: Box) -> Flags:
        """For each card, whether it or its collapsed group reaches into the box."""
        (x, y), (wide, high), (left, top, right, bottom) = self.centres.T, self.halves.T, box
        across = (x + wide >= left) & (x - wide <= right) & (wide > 0)
        touched: Flags = across & (y + high >= top) & (y - high <= bottom)
        return touched

    def cards_in(self, box: Box) -> Integers:
        return np.flatnonzero(self.touched_by(box) & self.shown)

    def arc(self, position: int) -> tuple[NodeKey, NodeKey]:
        a, b = self._arcs[position].tolist()
        return self.network.nodes[a].key, self.network.nodes[b].key

    def best_view_centre(self, size: Size) -> Point:
        """The centre of the best view of this size: findings, causes and hubs count most."""
        if not len(self.centres):
            return middle(next(iter(self.notes.values())))
        weights = np.sqrt(1 + np.bincount(self.ends.ravel(), minlength=len(self.centres)))
        network = self.network
        causes = (node.key for node in network.cause_nodes)
        weights[self.halves[:, 0] == 0] = 0
        weights[self.mask(causes) | self.mask(network.findings)] *= _KEY_NODE_WEIGHT
        tried = self.centres[np.argsort(-weights)[:60]]
        room = np.array(size) / 2 - self.halves
        views = (np.logical_and(*(np.abs(self.centres - at) <= room).T) for at in tried)
        inside = max(views, key=lambda view: weights[view].sum())
        chosen = self.centres[inside] if inside.any() else tried[:1]
        x, y = ((chosen.min(axis=0) + chosen.max(axis=0)) / 2).tolist()
        return x, y


def meeting(boxes: dict[int, Box], other: Box) -> list[int]:
    """The keys of the boxes that reach into another, in their order."""
    left, top, right, bottom = other
    return [
        key
        for key, box in boxes.items()
        if box[0] <= right and box[2] >= left and box[1] <= bottom and box[3] >= top
    ]
