"""The editor of the selected node's recipe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


class RecipeEditor(QWidget):
    """Its owner shows it while the node has a recipe. It needs about 360 by 150 pixels."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setMinimumWidth(360)
