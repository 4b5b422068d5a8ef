"""Automatic layout of an open model, in the background."""

from collections.abc import Callable

import numpy as np

from jtdesk.document.document import Document, Update
from jtdesk.document.layout.graphviz import arranged
from jtdesk.model.diagram import Point
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

Positions = dict[NodeKey, Point]


def arrange(document: Document) -> None:
    """Lay out every node, as one undo step."""

    def apply(positions: Positions) -> None:
        old = document.network.diagram.positions
        if keys := [key for key in positions if key in old]:
            # Around the old middle, so that Undo does not take the nodes out of sight.
            shift = np.mean([np.subtract(old[key], positions[key]) for key in keys], axis=0)
            across, down = shift.round().tolist()
            moved = {key: (positions[key][0] + across, positions[key][1] + down) for key in keys}
            document.edit("Arrange nodes", lambda network: move_nodes(network, moved))

    _start(document, apply)


def improve_first_picture(document: Document) -> None:
    """Replace the stand-in positions of an opened model, except those that the user has moved."""
    stand_in = document.network.diagram.positions

    def apply(positions: Positions) -> None:
        def improved(network: Network) -> Network:
            now = network.diagram.positions
            unmoved = {key: at for key, at in positions.items() if now.get(key) == stand_in[key]}
            return move_nodes(network, unmoved)

        document.rewrite(improved)

    _start(document, apply)


def _start(document: Document, apply: Callable[[Positions], None]) -> None:
    network = document.network

    def done(positions: Positions) -> None:
        apply(positions)
        document.notify(Update.ARRANGED)

    document.layouts.start(
        "Arranging the nodes…",
        lambda progress: arranged(network, progress),
        done,
        document.report,
        key="arrange",
    )
