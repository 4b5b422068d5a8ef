"""The Edit menu."""

from functools import partial

from jtdesk.document.editing.removal import delete
from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.ui.actions.action import Action, Keys, app_action, network_action, node_action
from jtdesk.ui.context import Context


def _select_neighbour(step: int, context: Context) -> None:
    document = context.document
    keys, key = [node.key for node in document.network.originals], document.selection.node
    position = min(step, 0) if key is None else keys.index(key) + step
    key = keys[position % len(keys)]
    document.select([key])
    context.canvas.reveal(key)


def _select_next_group_or_note(context: Context) -> None:
    document = context.document
    diagram = document.network.diagram
    extras = [*map(Selection.of_group, diagram.groups)]
    extras += [Selection(notes=(key,)) for key in diagram.notes_by_key]
    position = extras.index(document.selection) + 1 if document.selection in extras else 0
    pick(document, extras[position % len(extras)])
    context.canvas.reveal_selection()


HISTORY = (
    Action(
        "undo",
        "&Undo",
        lambda c: c.document.undo(),
        (Keys.Undo,),
        "undo",
        detail=lambda c: c.document.undo_label,
        is_enabled=lambda c: c.document.undo_label,
    ),
    Action(
        "redo",
        "&Redo",
        lambda c: c.document.redo(),
        ("Ctrl+Shift+Z", "Ctrl+Y", Keys.Redo),
        "redo",
        detail=lambda c: c.document.redo_label,
        is_enabled=lambda c: c.document.redo_label,
    ),
)
SELECTION = (
    Action(
        "select_all",
        "Select &all on canvas",
        lambda c: pick(c.document, Selection.of_all(c.document.network)),
        ("Ctrl+A",),
        on_canvas=True,
    ),
    network_action(
        "next_node", "Select &next node", partial(_select_neighbour, 1), ("Ctrl+PgDown",)
    ),
    network_action(
        "previous_node", "Select pre&vious node", partial(_select_neighbour, -1), ("Ctrl+PgUp",)
    ),
    Action(
        "next_extra",
        "Select next &group or note",
        _select_next_group_or_note,
        ("Shift+G",),
        is_enabled=lambda c: c.document.network.diagram.groups or c.document.network.diagram.notes,
        on_canvas=True,
        is_occasional=True,
    ),
)
FIND = app_action("find", "&Find a node or command…", lambda c: c.search(), ("Ctrl+K",))
DELETE = node_action(
    "delete",
    "&Delete",
    lambda c: delete(c.document, c.document.selection),
    ("Del", "Backspace"),
    is_enabled=lambda c: c.document.selection,
)
