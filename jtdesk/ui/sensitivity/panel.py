"""PLACEHOLDER"""

from jtdesk.document.document import Update
from jtdesk.ui.panels.panel import Panel, Side


class SensitivityPanel(Panel):
    title = "Sensitivity"
    side = Side.RIGHT
    follows = Update.MODEL
    is_standing = True

    def build(self) -> None:
        pass

    def refresh(self, update: Update) -> str | None:
        return "Not built yet."
