"""What an action declares about itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

Keys = QKeySequence.StandardKey
Entry = tuple[str, Callable[[], object]]


def _always(window: Window) -> bool:
    return True


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    """As in its menu, with & before the letter that picks it."""
    run: Callable[[Window], object] | None = None
    shortcuts: tuple[str | Keys, ...] = ()
    icon: str = ""
    short_title: str = ""
    """Shown beside the icon in the toolbar."""
    is_enabled: Callable[[Window], object] = _always
    is_checked: Callable[[Window], bool] | None = None
    detail: Callable[[Window], str | None] | None = None
    """Added to the title in the menu: what Undo would undo."""
    entries: Callable[[Window], Iterable[Entry]] | None = None
    """Makes it a submenu, filled each time that it opens."""
    needs_model: bool = True
    on_canvas: bool = False
    """Its shortcuts work only while the canvas has the keyboard, so they may be plain keys."""
    contexts: tuple[str, ...] = ()
    """The canvas's context menus that list it: "node", "arc" or "canvas"."""


Group = tuple[Action, ...]


def has_node(window: Window) -> bool:
    return window.document.selection.node is not None


def has_nodes(window: Window) -> bool:
    return bool(window.document.network.nodes)
