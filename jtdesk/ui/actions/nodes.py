"""Adding, naming and arranging nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.document.layout.arranging import arrange
from jtdesk.ui.actions.action import Action, has_node, has_nodes
from jtdesk.ui.canvas.naming import add_and_name, rename
from jtdesk.ui.panels.node import NodePanel

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _rename(window: Window) -> None:
    if (key := window.document.selection.node) is not None:
        rename(window.canvas, key)


def _add_state(window: Window) -> None:
    panel = window.docks.show(NodePanel.title)
    assert isinstance(panel, NodePanel)
    panel.states.add()


NODES = (
    Action(
        "add_node",
        "Add &node",
        lambda w: add_and_name(w.canvas, w.canvas.attention()),
        ("N",),
        "plus-box-outline",
        "Node",
        on_canvas=True,
        contexts=("canvas",),
    ),
    Action(
        "rename",
        "&Rename node",
        _rename,
        ("F2",),
        is_enabled=has_node,
        on_canvas=True,
        contexts=("node",),
    ),
    Action("add_state", "Add &state", _add_state, is_enabled=has_node, contexts=("node",)),
)
LAYOUT = (
    Action(
        "arrange",
        "Arran&ge nodes",
        lambda w: arrange(w.document),
        ("Ctrl+L",),
        "sitemap-outline",
        "Arrange",
        is_enabled=has_nodes,
        contexts=("canvas",),
    ),
)
