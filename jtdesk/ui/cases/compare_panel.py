"""The Compare panel: several cases and the present findings side by side."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QLocale, QMimeData
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton, QStackedWidget, QTabBar

from jtdesk.analysis.decisions.best_action import NOW, has_checks
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.document.live.case_comparison import MOST_SELECTED, CaseComparison
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted, shortened
from jtdesk.ui.cases.comparison_views import ComparisonChart, ComparisonTable
from jtdesk.ui.context import Context
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.picker import TICKS, Choice, Picker, fitting
from jtdesk.ui.widgets.plain_text import IconButton, button, label

_LONGEST_REMARK = 300
_NO_NODE = -1


class ComparePanel(Panel):
    title = "Compare"
    side = Side.RIGHT
    follows = Update.MODEL | Update.FINDINGS | Update.BELIEFS | Update.SELECTION
    shortcut = "Ctrl+Shift+O"
    wanted_width = 660
    has_permanent_tab = is_closable = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.offer_tab_while(lambda: self.document.network.cases)

    def build(self) -> None:
        self.comparison = CaseComparison(self.document, self._show)
        self.table, self.chart = ComparisonTable(self.comparison), ComparisonChart(self.comparison)
        self._cases, self._nodes = button("", self._pick_cases), button("", self._pick_nodes)
        self._cases.setAccessibleName("Choose the cases")
        self._nodes.setAccessibleName("Choose the nodes")
        self._copy = IconButton("content-copy", "Copy the table", self._copy_table)
        self.tabs, views = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setAccessibleName("Table or chart")
        for title, view in (("Table", self.table), ("Chart", self.chart)):
            self.tabs.addTab(title)
            views.addWidget(view)
            Intercept(view, QEvent.Type.ShortcutOverride, lambda e: _is_copy(e) and e.accept())
            Intercept(view, QEvent.Type.KeyPress, lambda e: _is_copy(e) and self._copy_table())
        self.tabs.currentChanged.connect(views.setCurrentIndex)
        # The tab in front is bold, and so wider.
        self.tabs.currentChanged.connect(self.tabs.updateGeometry)
        self.remark = label("", "muted", wraps=True)
        self.remark.setMargin(14)
        self.setFocusProxy(self._cases)
        controls = self._cases, self._nodes, None, self.tabs, self._copy
        tools = hbox(*controls, margins=(14, 8, 8, 8), spacing=6)
        vbox(tools, (views, 1), self.remark, on=self.content, margins=0, spacing=0)

    def refresh(self, update: Update) -> str | None:
        if Update.REPLACED in update:
            self.comparison.start_afresh()
        self.comparison.refresh()
        return None if self.document.network.cases else "Save cases to see them side by side."

    def hideEvent(self, event: QHideEvent) -> None:
        if self._is_built:
            self.comparison.stop()
            self._missed |= Update.FINDINGS

    def _show(self) -> None:
        comparison = self.comparison
        self.table.refresh()
        self.chart.refresh()
        self._copy.setEnabled(comparison.is_complete)
        count = len(self.document.network.cases)
        self._cases.setText(f"{len(comparison.cases):,} of {counted(count, 'case')}  ▾")
        nodes = counted(len(comparison.nodes), "node") if comparison.nodes else "Selected nodes"
        self._nodes.setText(f"{'Causes' if comparison.shows_causes else nodes}  ▾")
        self.remark.setText(self._remark())
        self.remark.setVisible(bool(self.remark.text()))

    def _remark(self) -> str:
        comparison = self.comparison
        if not comparison.rows:
            return "Select the nodes to compare on the canvas, or choose them above."
        faults = [
            f"“{c.title}”: {c.outcome}"
            for c in comparison.columns
            if isinstance(c.outcome, JtdeskError)
        ]
        text = shortened(" ".join(faults), _LONGEST_REMARK)
        if comparison.rows[0].about == "action" and has_checks(self.document.network):
            text += f" Each action is the best {NOW}."
        if (time := self.document.network.timeline) and self.document.moment.is_filtered:
            text += f" Findings after {time.text(self.document.moment.step)} do not count."
        if comparison.is_cut_short:
            text += f" Only the first {MOST_SELECTED} selected nodes are shown."
        if comparison.is_provisional:
            text += " Some figures are provisional: they rest on tables that are not finished."
        return text.strip()

    def _pick_cases(self) -> None:
        comparison = self.comparison

        def choices() -> list[Choice]:
            cases, chosen = self.document.network.cases, comparison.cases
            return [Choice(c.name, at, icon=TICKS[at in chosen]) for at, c in enumerate(cases)]

        def toggle(position: int) -> None:
            comparison.choose_cases(comparison.cases ^ {position})

        self._offer(self._cases, "Find a case", choices, toggle)

    def _pick_nodes(self) -> None:
        comparison = self.comparison

        def choices() -> list[Choice]:
            network, chosen = self.document.network, comparison.nodes
            usual = "The causes" if marked_causes(network) else "The selected nodes"
            return [
                Choice(usual, _NO_NODE, icon="radiobox-blank" if chosen else "radiobox-marked"),
                *(Choice(n.label, n.key, icon=TICKS[n.key in chosen]) for n in network.originals),
            ]

        def toggle(key: NodeKey) -> None:
            others = [each for each in comparison.nodes if each != key]
            toggled = others if key in comparison.nodes else [*others, key]
            comparison.choose_nodes([] if key == _NO_NODE else toggled)

        self._offer(self._nodes, "Find a node", choices, toggle)

    def _offer(
        self,
        under: QPushButton,
        prompt: str,
        choices: Callable[[], list[Choice]],
        toggle: Callable[[int], None],
    ) -> None:
        at = below(under)
        Picker(self, at, prompt, lambda typed: fitting(choices(), typed), toggle, stays_open=True)

    def _copy_table(self) -> bool:
        """An incomplete table empties the clipboard. Returns True, which consumes the key press."""
        data = QMimeData()
        if self.comparison.is_complete:
            copied = self.comparison.copied("," if QLocale().decimalPoint() == "," else ".")
            data.setText(copied.text)
            data.setHtml(copied.markup)
            self.document.tell(Message("Copied the comparison, for a spreadsheet.", Tone.NOTE))
        QApplication.clipboard().setMimeData(data)
        return True


def _is_copy(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Copy)
