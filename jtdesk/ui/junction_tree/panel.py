"""The junction tree panel: a tab for each phase, and one for the comparison."""

from PySide6.QtGui import QHideEvent, QShowEvent

from jtdesk.document.update import Update
from jtdesk.ui.junction_tree.method_comparison import MethodComparison
from jtdesk.ui.junction_tree.queries import shown_network
from jtdesk.ui.junction_tree.step_texts import Phase
from jtdesk.ui.junction_tree.steps import StepView
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.layouts import stacked, vbox
from jtdesk.ui.widgets.plain_text import label
from jtdesk.ui.widgets.tabs import TabStrip

_TABS = {
    "1 Moralise": "The moral graph, with its added edges",
    "2 Triangulate": "The triangulation, with its fill edges",
    "3 Tree": "The cliques, their separators and their sizes",
    "4 Potentials": "What each clique starts with",
    "5 Messages": "Collect and distribute, message by message",
    "Compare": "Each triangulation's size, and each method's time and error",
}


class TreePanel(Panel):
    title = "Junction tree"
    side = Side.RIGHT
    follows = Update.MODEL | Update.FINDINGS | Update.BELIEFS
    has_permanent_tab = False
    wanted_width = 590

    def build(self) -> None:
        strip = TabStrip()
        strip.setObjectName("phases")
        self.tabs = strip.tabs
        self.tabs.setAccessibleName("Phase")
        for title, tip in _TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip)
        self.tabs.currentChanged.connect(self._show_tab)
        self.steps = StepView(self.context, self.tabs.setCurrentIndex)
        self.comparison = MethodComparison(self.document)
        self._views = stacked(self.steps, self.comparison)
        self.setFocusProxy(self.steps)
        self._note = label(
            "Decisions and utilities are left out: no belief depends on them.", "muted"
        )
        vbox(strip, self._note, (self._views, 1), on=self.content, margins=(6, 0, 6, 8), spacing=4)

    def refresh(self, update: Update) -> str | None:
        view = self.steps if self._views.currentWidget() is self.steps else self.comparison
        view.work.want(True)
        view.redraw()
        self._note.setVisible(self.document.network.is_influence_diagram)
        if (network := shown_network(self.document.unrolled)).is_influence_diagram:
            return "The steps cannot be shown for a model whose beliefs depend on a decision."
        if not network.nodes:
            return "Add some nodes and arcs to see how their beliefs are worked out."
        return None

    def _show_tab(self, tab: int) -> None:
        is_phase = tab < len(Phase)
        if is_phase != (self._views.currentWidget() is self.steps):
            self._pause()
            self._views.setCurrentWidget(self.steps if is_phase else self.comparison)
            self.refresh(Update(0))
        if is_phase and tab != self.steps.phase:
            self.steps.go_to(Phase(tab))

    def _pause(self) -> None:
        """Nothing is worked out or highlighted for a view that is out of sight."""
        self.steps.work.want(False)
        self.comparison.work.want(False)
        self.steps.clear_highlight()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh(Update(0))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._is_built:
            self._pause()
