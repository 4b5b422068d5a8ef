"""The button that says what defines the selected node, and offers the other ways."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


class RecipeChooser(QPushButton):
    def __init__(self, window: Window) -> None:
        super().__init__("Table  ▾")
