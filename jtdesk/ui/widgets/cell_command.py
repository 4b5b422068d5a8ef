"""A command on a grid's selected cells, with its keys."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_USUAL_KEYS = {
    "Edit the cell": ("F2",),
    "Cut": ("Ctrl+X",),
    "Copy": ("Ctrl+C", "Ctrl+Ins"),
    "Paste": ("Ctrl+V", "Shift+Ins"),
    "Clear": ("Del", "Backspace"),
    "Fill down": ("Ctrl+D",),
    "Select all": ("Ctrl+A",),
}


class CellCommand(NamedTuple):
    title: str
    run: Callable[[Any], object]
    """Takes what the grid's `run_command` gives it."""
    own_keys: tuple[str, ...] = ()
    """Without these, it has the keys that every grid has for its title."""
    edits: bool = True

    @property
    def keys(self) -> tuple[str, ...]:
        return self.own_keys or _USUAL_KEYS.get(self.title, ())

    @property
    def hint(self) -> str:
        native = QKeySequence.SequenceFormat.NativeText
        return QKeySequence(self.keys[0]).toString(native) if self.keys else ""

    @property
    def title_with_hint(self) -> str:
        return f"{self.title} ({self.hint})" if self.keys else self.title

    def matches(self, event: QKeyEvent) -> bool:
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        # By its text too, since many keyboards need Shift for an equals sign.
        is_typed = event.text() in self.keys and not held & Qt.KeyboardModifier.ControlModifier
        return is_typed or QKeySequence(event.key() | held.value) in map(QKeySequence, self.keys)
