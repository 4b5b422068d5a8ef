"""Where the cards and arcs lie, as arrays, so that a frame costs only what is in sight."""

from collections.abc import Mapping

import numpy as np

from jtdesk.document.layout.cards import Size, card_size
from jtdesk.document.layout.placing import with_all_placed
from jtdesk.document.selection import Arc
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.diagram import Point
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_ARC_GAP = 3


class Geometry:
    """Cards are in the order of the network's nodes."""

    def __init__(self) -> None:
        self.network = Network()
        self.centres: Floats = np.zeros((0, 2))
        self.halves: Floats = np.zeros((0, 2))
        self.ends: Integers = np.zeros((0, 2), np.int64)
        """Each arc's two cards."""
        self.lines: Floats = np.zeros((0, 4))
        """Each arc from edge to edge: x1, y1, x2, y2."""
        self._sizes: dict[NodeKey, tuple[Node, Size]] = {}

    def follow(self, network: Network) -> None:
        if (network.nodes is not self.network.nodes) or network.factors is not self.network.factors:
            known = self._sizes
            self._sizes = {
                n.key: old if (old := known.get(n.key)) and old[0] is n else (n, card_size(n))
                for n in network.nodes
            }
            self.halves = np.array([size for _, size in self._sizes.values()]).reshape(-1, 2) / 2
            index = network.index
            links = network.edges() if network.is_undirected else network.arcs()
            self.ends = np.array([(index[a], index[b]) for a, b in links], np.int64).reshape(-1, 2)
        self.network = network
        positions = with_all_placed(network).diagram.positions
        self.centres = np.array([positions[n.key] for n in network.nodes], float).reshape(-1, 2)
        self._connect()

    def shift(self, positions: Mapping[NodeKey, Point]) -> None:
        """Show nodes elsewhere until the next `follow`, as while they are dragged."""
        for key, centre in positions.items():
            self.centres[self.network.index[key]] = centre
        self._connect()

    def _connect(self) -> None:
        a, b = self.ends.T
        way = self.centres[b] - self.centres[a]
        span = np.maximum(np.abs(way), 1e-9)
        leaves = ((self.halves[a] + _ARC_GAP) / span).min(axis=1, keepdims=True)
        enters = ((self.halves[b] + _ARC_GAP) / span).min(axis=1, keepdims=True)
        # Cards that overlap leave no room for an arc.
        squeeze = np.maximum(leaves + enters, 1)
        starts = self.centres[a] + way * leaves / squeeze
        self.lines = np.hstack([starts, self.centres[b] - way * enters / squeeze])

    def centre(self, key: NodeKey) -> Point:
        x, y = self.centres[self.network.index[key]].tolist()
        return x, y

    def box(self, key: NodeKey) -> Box:
        (x, y), (width, height) = self.centre(key), self._sizes[key][1]
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2

    def bounds(self) -> Box:
        if not len(self.centres):
            return -1, -1, 1, 1
        left, top = (self.centres - self.halves).min(axis=0).tolist()
        right, bottom = (self.centres + self.halves).max(axis=0).tolist()
        return left, top, right, bottom

    def cards_in(self, box: Box) -> Integers:
        near = (self.centres + self.halves >= box[:2]) & (self.centres - self.halves <= box[2:])
        return np.flatnonzero(near.all(axis=1))

    def arcs_in(self, box: Box) -> Integers:
        """The arcs that pass through the box."""
        middle, half = np.add(box[:2], box[2:]) / 2, np.subtract(box[2:], box[:2]) / 2
        reach = (self.lines[:, 2:] - self.lines[:, :2]) / 2
        offset = self.lines[:, :2] + reach - middle
        sideways = np.abs(offset[:, 0] * reach[:, 1] - offset[:, 1] * reach[:, 0])
        overlaps = (np.abs(offset) <= half + np.abs(reach)).all(axis=1)
        return np.flatnonzero(overlaps & (sideways <= np.abs(reach) @ half[::-1]))

    def arc(self, position: int) -> Arc:
        a, b = self.ends[position].tolist()
        return self.network.nodes[a].key, self.network.nodes[b].key

    def busiest(self, size: Size) -> Point:
        """The centre of the view of this size with the most whole cards. Hubs count more."""
        weights = np.sqrt(1 + np.bincount(self.ends.ravel(), minlength=len(self.centres)))
        tried = self.centres[np.argsort(-weights)[:60]]
        room = np.array(size) / 2 - self.halves
        views = ((np.abs(self.centres - at) <= room).all(axis=1) for at in tried)
        inside = max(views, key=lambda view: weights[view].sum())
        chosen = self.centres[inside] if inside.any() else tried[:1]
        x, y = ((chosen.min(axis=0) + chosen.max(axis=0)) / 2).tolist()
        return x, y
