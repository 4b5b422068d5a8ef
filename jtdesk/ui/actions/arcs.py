"""Adding and deleting arcs without the mouse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.document.removal import delete
from jtdesk.document.selection import Selection
from jtdesk.model.edits.arcs import add_arc
from jtdesk.ui.actions.action import Action, has_node
from jtdesk.ui.widgets.picker import Choice, Picker

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _add_parent(window: Window) -> None:
    document, child = window.document, window.document.selection.nodes[-1]
    taken = {child, *document.network.node(child).parents}
    choices = [Choice(n.label, n.key) for n in document.network.nodes if n.key not in taken]

    def add(parent: int) -> None:
        document.edit("Add arc", lambda network: add_arc(network, parent, child))

    Picker(window, window.canvas.below(child), "Add an arc from", choices, add)


def _remove_parent(window: Window) -> None:
    document, child = window.document, window.document.selection.nodes[-1]
    choices = [Choice(n.label, n.key) for n in document.network.family(child).parents]

    def remove(parent: int) -> None:
        delete(document, Selection(arcs=((parent, child),)))

    Picker(window, window.canvas.below(child), "Delete the arc from", choices, remove)


def _parent_count(window: Window) -> int:
    key = window.document.selection.node
    return 0 if key is None else len(window.document.network.node(key).parents)


def _can_add(window: Window) -> bool:
    network = window.document.network
    has_others = len(network.nodes) > _parent_count(window) + 1
    return has_node(window) and has_others and not network.is_undirected


ARCS = (
    Action(
        "add_arc",
        "Add &arc from…",
        _add_parent,
        ("A",),
        is_enabled=_can_add,
        on_canvas=True,
        contexts=("node",),
    ),
    Action(
        "delete_arc",
        "&Delete arc from…",
        _remove_parent,
        ("Shift+A",),
        is_enabled=_parent_count,
        on_canvas=True,
        contexts=("node",),
    ),
)
