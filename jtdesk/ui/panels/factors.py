"""PLACEHOLDER"""

from jtdesk.document.document import Update
from jtdesk.ui.panels.panel import Panel, Side


class FactorsPanel(Panel):
    title = "Factors"
    side = Side.BOTTOM
    follows = Update.MODEL
    is_standing = False

    def build(self) -> None:
        pass

    def refresh(self, update: Update) -> str | None:
        return "Not built yet."
