"""Automatic layout of an open model, in the background."""

from collections.abc import Collection
from dataclasses import replace

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.selection import Selection
from jtdesk.document.update import Update
from jtdesk.layout.card_sizes import Size
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.geometry_arrays import planned
from jtdesk.layout.initial_placement import with_notes_aside
from jtdesk.layout.layered import LAPTOP_VIEW, arranged
from jtdesk.layout.movable_items import Box, bounds_of, middle, pieces_of, size_of
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.diagram import move_nodes, shift
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress

Positions = dict[NodeKey, Point]


def arrange(
    document: Document, keys: Collection[NodeKey] | None = None, view: Size = LAPTOP_VIEW
) -> None:
    """Lay out these nodes, or all, for a view of this size, as one undo step."""

    old = document.network

    def work(progress: Progress) -> tuple[Positions, Network]:
        positions = arranged(old, progress, keys, view)
        return positions, planned(_with_layout(old, positions))

    def done(result: tuple[Positions, Network]) -> None:
        positions, new = result
        document.edit(
            "Arrange nodes", lambda now: new if now is old else _with_layout(now, positions)
        )
        if keys is None:
            document.notify(Update.ARRANGED)

    document.start(Priority.LAYOUT, "Arranging the nodes…", work, done, key="arrange")


def _with_layout(network: Network, positions: Positions) -> Network:
    """Place the nodes on free ground near their old middle, so that Undo leaves them in sight."""
    keys = tuple(key for key in positions if key in network.diagram.positions)
    if not keys:
        return network

    def extent(drawn: Network) -> Box:
        return bounds_of(piece.box for piece in pieces_of(drawn, Selection(keys)))

    result = move_nodes(network, {key: positions[key] for key in keys})
    box, others = extent(result), replace(network.diagram.without(set(keys)), notes=())
    spot = FreeSpace.of(replace(network, diagram=others)).place(
        middle(extent(network)), size_of(box)
    )
    by = round(spot[0] - middle(box)[0]), round(spot[1] - middle(box)[1])
    result = shift(result, dict.fromkeys(keys, by), {})
    return with_notes_aside(result)
