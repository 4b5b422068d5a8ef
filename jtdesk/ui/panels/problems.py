"""PLACEHOLDER"""

from jtdesk.document.document import Update
from jtdesk.ui.panels.panel import Panel, Side


class ProblemsPanel(Panel):
    title = "Problems"
    side = Side.BOTTOM
    follows = Update.MODEL
    is_standing = True

    def build(self) -> None:
        pass

    def refresh(self, update: Update) -> str | None:
        return "Not built yet."
