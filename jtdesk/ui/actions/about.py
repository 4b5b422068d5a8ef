"""The Help menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.document.message import Message, Tone
from jtdesk.ui.actions.action import Action

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

_BASICS = (
    "Double-click the canvas to add a node; double-click a title to rename it.",
    "Drag from a node's edge to another node to draw an arc from cause to effect.",
    "Click a state to observe it, and again to retract it.",
    "The tick on a bar marks its value before the last change.",
    "Drag the canvas to pan. Hold Ctrl and scroll to zoom.",
)


def _show_basics(window: Window) -> None:
    window.document.tell(Message("The basics", Tone.NOTE, details=_BASICS, stays=True))


def _show_version(window: Window) -> None:
    from importlib.metadata import version

    text = f"jtdesk {version('jtdesk')}: diagnosis with Bayesian networks."
    window.document.tell(Message(text, Tone.NOTE))


HELP = (
    Action("basics", "The &basics", _show_basics, needs_model=False),
    Action("about", "&About jtdesk", _show_version, needs_model=False),
)
