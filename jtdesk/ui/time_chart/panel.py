"""The "Over time" panel: chosen states over all steps, and when each cause has happened."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.time_series import FOLLOWS_POLICIES
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.live.followed_states import FollowedStates, copied
from jtdesk.document.message import Message, Tone
from jtdesk.document.table_editing.copying import Copied
from jtdesk.document.update import Update
from jtdesk.layout.series_plot import SeriesPlot
from jtdesk.model.errors import JtdeskError
from jtdesk.text.probabilities import Scale
from jtdesk.ui.context import Context
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.tables.clipboard import decimal_mark, put_on_clipboard
from jtdesk.ui.time_chart.chart import StepChart
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import below, hbox, scrolling, vbox
from jtdesk.ui.widgets.picker import TICKS, Choice, Picker, fitting
from jtdesk.ui.widgets.plain_text import IconButton, button, label
from jtdesk.ui.widgets.query_watcher import QueryWatcher
from jtdesk.ui.widgets.text_fields import Field
from jtdesk.ui.widgets.text_size import scaled

_CAUSES, _SELECTION = "The causes", "The selected nodes"


class TimeChartPanel(Panel):
    title = "Over time"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.FINDINGS | Update.SELECTION
    has_permanent_tab = False
    needs_time = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.offer_tab_while(lambda: self.document.network.timeline is not None)

    def build(self) -> None:
        self.followed, self.chart = FollowedStates(self.document), StepChart(self.document)
        self._states = button("", self._pick)
        self._states.setAccessibleName("Choose the states")
        self.threshold = Field("Threshold", self._set_threshold)
        self.threshold.setFixedWidth(scaled(58))
        self.threshold.setToolTip("Say when a cause has happened with a chance above this.")
        self._copy = IconButton("content-copy", "Copy the numbers", self._copy_numbers)
        self.remark = label("", wraps=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._caption = label("Threshold", "muted")
        tools = hbox(self._states, None, self._caption, self.threshold, self._copy, spacing=5)
        beside = QWidget()
        beside.setFixedWidth(scaled(280))
        vbox(tools, (scrolling(self.remark), 1), on=beside, margins=0)
        hbox((self.chart, 1), beside, on=self.content, margins=(8, 6, 8, 6), spacing=12)
        self.setFocusProxy(self.chart)
        Intercept(self.chart, QEvent.Type.KeyPress, self._use_clipboard)
        QueryWatcher(self, [self.followed.series, self.followed.happened], self._show)

    def refresh(self, update: Update) -> str | None:
        if Update.REPLACED in update:
            self.followed.choose([])
        self._show()
        return None if self.document.network.timeline else "A model with time has its chart here."

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.followed.happened.want(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._is_built:
            self.followed.happened.want(False)

    def _show(self) -> None:
        if not self.isVisible():
            self._missed |= Update.FINDINGS
            return
        followed, chart = self.followed, self.chart
        chart.plot = plot = followed.plot()
        chart.is_dimmed = followed.series.is_overdue
        chart.update()
        self._states.setText(f"{followed.wanted[0]}  ▾")
        self.threshold.show_value(Scale.PERCENT.shown(followed.threshold, 6))
        for each in (self._caption, self.threshold):
            each.setVisible(plot is not None and plot.threshold is not None)
        self._copy.setEnabled(self._is_complete)
        self.remark.setText("\n\n".join(self._remarks(plot)))
        chart.setAccessibleDescription(self.remark.text())

    @property
    def _is_complete(self) -> bool:
        queries = self.followed.series, self.followed.happened
        return self.chart.plot is not None and all(each.is_current for each in queries)

    def _remarks(self, plot: SeriesPlot | None) -> list[str]:
        followed, document = self.followed, self.document
        shown, wanted = followed.shown, followed.wanted[1]
        if not wanted:
            return ["Select a node that changes over time, or choose states above."]
        texts = followed.sentences(plot) if plot else []
        for query in (followed.series, followed.happened):
            if query.error is not None or query.is_overdue:
                state = "Cancelled." if query.is_cancelled else "Working it out…"
                texts.append(str(query.error or state))
                break
        if plot and any(line.spread.any() for line in plot.lines):
            texts.append("The line is the mean, and the band one standard deviation either side.")
        if len(shown) < len(wanted):
            texts.append(f"The chart has room for {len(shown)} of these {len(wanted):,} lines.")
        if plot and document.network.decisions:
            texts.append(FOLLOWS_POLICIES)
        if document.provisional:
            texts.append("Provisional: some tables are not finished.")
        if document.moment.is_filtered:
            texts.append("As known then: each step rests only on the findings up to it.")
        return texts

    def _set_threshold(self, text: str) -> bool:
        try:
            self.followed.threshold = float(Scale.PERCENT.parse(text))
        except JtdeskError as error:
            self.document.report(error)
            return False
        self._show()
        return True

    def _pick(self) -> None:
        followed = self.followed

        def choices() -> list[Choice]:
            network, shown = self.document.network, followed.shown
            offered = (c for n in network.nodes if network.is_timed(n) for c in followed.offered(n))
            return [
                *(Choice(each, each) for each in (_CAUSES, _SELECTION)),
                *(Choice(c.label(network), c, icon=TICKS[c in shown]) for c in offered),
            ]

        def choose(value: Cause | str) -> None:
            if isinstance(value, Cause):
                followed.toggle(value)
            else:
                followed.choose([], follows_selection=value == _SELECTION)
            self._show()

        at = below(self._states)
        Picker(
            self, at, "Find a state", lambda text: fitting(choices(), text), choose, stays_open=True
        )

    def _use_clipboard(self, event: QKeyEvent) -> bool:
        if is_copy := event.matches(QKeySequence.StandardKey.Copy):
            self._copy_numbers()
        if is_paste := event.matches(QKeySequence.StandardKey.Paste):
            self.context.action("paste_series").trigger()
        return is_copy or is_paste

    def _copy_numbers(self) -> None:
        plot, mark, document = self.chart.plot, decimal_mark(), self.document

        def offer(numbers: Copied) -> None:
            put_on_clipboard(numbers)
            document.tell(Message("Copied the chart's numbers, for a spreadsheet.", Tone.NOTE))

        if plot is not None and self._is_complete:
            document.start(Priority.FILE, "Copying…", lambda _: copied(plot, mark), offer)
        else:
            document.tell(Message("Nothing was copied: the chart is not complete."))
