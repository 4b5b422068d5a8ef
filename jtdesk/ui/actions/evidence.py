"""Entering and retracting findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.ui.actions.action import Action, Keys, has_node, has_nodes
from jtdesk.ui.panels.evidence import EvidencePanel
from jtdesk.ui.widgets.picker import pick_state

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _observe(window: Window) -> None:
    key = window.document.selection.nodes[-1]
    pick_state(window, window.canvas.below(key), window.document, key)


FINDINGS = (
    Action(
        "type_finding",
        "&Type a finding",
        lambda w: w.docks.show(EvidencePanel.title),
        (Keys.Find,),
        is_enabled=has_nodes,
    ),
    Action(
        "observe",
        "&Observe…",
        _observe,
        ("O",),
        is_enabled=has_node,
        on_canvas=True,
        contexts=("node",),
    ),
    Action(
        "retract",
        "&Retract finding",
        lambda w: w.document.retract(w.document.selection.nodes),
        ("R",),
        is_enabled=lambda w: w.document.findings.keys() & w.document.selection.nodes,
        on_canvas=True,
        contexts=("node",),
    ),
    Action(
        "clear_findings",
        "&Clear findings",
        lambda w: w.document.retract(w.document.findings),
        ("Ctrl+Shift+R",),
        "eraser",
        "Clear findings",
        is_enabled=lambda w: w.document.findings,
        contexts=("canvas",),
    ),
)
