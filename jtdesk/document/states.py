"""Edits to a node's states, as every editor of them makes them."""

from collections.abc import Hashable

from jtdesk.document.document import Document
from jtdesk.model.edits.states import add_state, move_state, rename_state
from jtdesk.model.names import unused
from jtdesk.model.node import NodeKey, StateKey


def add(document: Document, key: NodeKey) -> Hashable:
    """Append a state. Pass the result to `rename`, and its first name joins this undo step."""
    name, step = unused("new state", document.network.node(key).state_names, " "), object()
    return step if document.edit("Add state", lambda n: add_state(n, key, name), step) else None


def rename(
    document: Document, key: NodeKey, state: StateKey, name: str, step: Hashable = None
) -> bool:
    network = document.network
    if key not in network.index or state not in network.node(key).state_positions:
        return True
    return document.edit("Rename state", lambda n: rename_state(n, key, state, name.strip()), step)


def move(document: Document, key: NodeKey, state: StateKey, by: int) -> None:
    position = document.network.node(key).state_positions[state] + by
    document.edit("Move state", lambda n: move_state(n, key, state, position), ("move", key, state))
