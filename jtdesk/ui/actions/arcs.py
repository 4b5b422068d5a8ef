"""Adding, deleting, moving and reversing arcs without the mouse."""

from collections.abc import Callable
from functools import partial

from jtdesk.document.editing.arcs import reconnect
from jtdesk.document.editing.removal import delete
from jtdesk.document.editing.reworking import reverse
from jtdesk.document.selection import Arc, Selection
from jtdesk.ui.actions.action import has_node, node_action
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.node_pickers import pick_new_arc
from jtdesk.ui.widgets.picker import Choice, Picker


def _add(context: Context, is_incoming: bool) -> None:
    key = context.document.selection.nodes[-1]
    pick_new_arc(context.widget, context.canvas.below(key), context.document, key, is_incoming)


def _pick_arc(context: Context, prompt: str, pick: Callable[[Arc], None]) -> None:
    child = context.document.selection.nodes[-1]
    parents = context.document.network.family(child).parents
    choices = [Choice(parent.label, (parent.key, child)) for parent in parents]
    Picker(context.widget, context.canvas.below(child), prompt, choices, pick)


def _remove_parent(context: Context) -> None:
    _pick_arc(
        context, "Delete the arc from", lambda arc: delete(context.document, Selection((), (arc,)))
    )


def _with_arc(context: Context, prompt: str, pick: Callable[[Arc], None]) -> None:
    """The selected arc, or else one of those into the selected node."""
    if len(arcs := context.document.selection.arcs) == 1:
        pick(arcs[0])
    else:
        _pick_arc(context, prompt, pick)


def _reverse(context: Context) -> None:
    _with_arc(context, "Reverse the arc from", lambda arc: reverse(context.document, *arc))


def _pick_new_parent(context: Context, arc: Arc) -> None:
    network = context.document.network
    old, child = map(network.node, arc)
    taken = {network.original(old.key)} if old.clone else {child.key, *child.parents}
    others = [node for node in network.originals if node.key not in taken]
    others.sort(key=lambda node: node.state_names != old.state_names)
    choices = [Choice(node.label, node.key) for node in others]
    move, at = partial(reconnect, context.document, arc), context.canvas.below(child.key)
    Picker(context.widget, at, f"New parent, in place of {old.label}", choices, move)


def _move(context: Context) -> None:
    _with_arc(context, "Move the arc that starts at", partial(_pick_new_parent, context))


def _has_arc(context: Context) -> object:
    return len(context.document.selection.arcs) == 1 or _parent_count(context)


def _parent_count(context: Context) -> int:
    key = context.document.selection.node
    return 0 if key is None else len(context.document.network.node(key).parents)


def _can_add(context: Context) -> bool:
    network = context.document.network
    return has_node(context) and len(network.originals) > 1 and network.can_edit_arcs


_arc_action = partial(node_action, is_enabled=_has_arc)

ARCS = (
    node_action(
        "add_arc",
        "Add &arc from…",
        lambda c: _add(c, True),
        ("A",),
        is_enabled=_can_add,
        terms="edge, link, arrow, parent",
    ),
    node_action(
        "add_child",
        "Add arc to…",
        lambda c: _add(c, False),
        is_enabled=_can_add,
        terms="edge, link, arrow, child",
    ),
    node_action(
        "delete_arc", "&Delete arc from…", _remove_parent, ("Shift+A",), is_enabled=_parent_count
    ),
    _arc_action("move_arc", "Move arc to another &parent…", _move, ("P",)),
    _arc_action("reverse_arc", "Reverse arc", _reverse, ("V",)),
)
