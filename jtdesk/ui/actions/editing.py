"""The Edit menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from jtdesk.document.removal import delete
from jtdesk.ui.actions.action import Action, Keys, has_nodes

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _select_neighbour(step: int, window: Window) -> None:
    document = window.document
    nodes, key = document.network.nodes, document.selection.node
    position = min(step, 0) if key is None else document.network.index[key] + step
    key = nodes[position % len(nodes)].key
    document.select([key])
    window.canvas.reveal(key)


HISTORY = (
    Action(
        "undo",
        "&Undo",
        lambda w: w.document.undo(),
        (Keys.Undo,),
        "undo",
        detail=lambda w: w.document.undo_label,
        is_enabled=lambda w: w.document.undo_label,
    ),
    Action(
        "redo",
        "&Redo",
        lambda w: w.document.redo(),
        ("Ctrl+Shift+Z", "Ctrl+Y", Keys.Redo),
        "redo",
        detail=lambda w: w.document.redo_label,
        is_enabled=lambda w: w.document.redo_label,
    ),
)
SELECTION = (
    Action(
        "next_node",
        "Select &next node",
        partial(_select_neighbour, 1),
        ("Ctrl+PgDown",),
        is_enabled=has_nodes,
    ),
    Action(
        "previous_node",
        "Select &previous node",
        partial(_select_neighbour, -1),
        ("Ctrl+PgUp",),
        is_enabled=has_nodes,
    ),
    Action(
        "delete",
        "&Delete",
        lambda w: delete(w.document, w.document.selection),
        ("Del", "Backspace"),
        is_enabled=lambda w: w.document.selection,
        on_canvas=True,
        contexts=("node", "arc"),
    ),
)
