"""Adding a node and typing a title, in place on the canvas."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSizeF

from jtdesk.document.layout.cards import HEADER, card_size
from jtdesk.document.layout.floor import Floor
from jtdesk.model.diagram import Point
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.edits.nodes import add_node, retitle_node
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.camera import TEXT_SCALE
from jtdesk.ui.canvas.paint_cards import TITLE_PIXELS
from jtdesk.ui.theme import canvas_font
from jtdesk.ui.widgets.fields import InlineEditor

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas


def add_and_name(canvas: Canvas, near: Point) -> None:
    """Adding the node and typing its first title are one undo step."""

    def added(network: Network) -> Network:
        title = unused("New node", {node.label for node in network.nodes}, " ")
        result = add_node(network, title)
        node = result.nodes[-1]
        at = Floor.of(network).place((round(near[0]), round(near[1])), card_size(node))
        return move_nodes(result, {node.key: at})

    document, step = canvas.document, object()
    if document.edit("Add node", added, step):
        key = document.network.nodes[-1].key
        document.select([key])
        rename(canvas, key, step)


def rename(canvas: Canvas, key: NodeKey, step: Hashable = None) -> None:
    document = canvas.document
    canvas.reveal(key, least_scale=TEXT_SCALE)
    scale = max(canvas.camera.scale, 0.85)
    rect = canvas.camera.rect(canvas.places.box(key))
    rect.setSize(QSizeF(rect.width() * scale / canvas.camera.scale, HEADER * scale))

    def enter(text: str) -> bool:
        title = text.strip()
        if not title or key not in document.network.index:
            return True
        return document.edit("Rename node", lambda now: retitle_node(now, key, title), step)

    box = rect.adjusted(4, 4, -4, 0).toRect()
    editor = InlineEditor(canvas, box, document.network.node(key).label, enter)
    editor.setFont(canvas_font(round(TITLE_PIXELS * scale), True))
