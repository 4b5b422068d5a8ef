"""Choosing the other end of a new arc by typing its name."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing.arcs import connect
from jtdesk.model.node import NodeKey
from jtdesk.ui.widgets.picker import Choice, Picker


def pick_new_arc(
    parent: QWidget, at: QPoint, document: Document, key: NodeKey, is_incoming: bool
) -> None:
    network = document.network
    taken = {key, *(network.node(key).parents if is_incoming else network.children[key])}
    choices = [Choice(node.label, node.key) for node in network.nodes if node.key not in taken]

    def add(other: NodeKey) -> None:
        ends = (other, key) if is_incoming else (key, other)
        connect(document, *ends)

    Picker(parent, at, f"Add an arc {'from' if is_incoming else 'to'}", choices, add)
