"""A validation's results: the threshold's figures above, and the cases behind them below."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from jtdesk.analysis.data.thresholds import FIGURES, count_text
from jtdesk.analysis.data.validation_summary import Assessment
from jtdesk.analysis.data.wrong_calls import WrongCalls
from jtdesk.files.cases.columns import UNUSED
from jtdesk.layout.validation_plots import calibration_plot, roc_plot
from jtdesk.text.phrases import percent
from jtdesk.ui.data.charts import Chart, RocChart
from jtdesk.ui.data.controls import NumberField, strip
from jtdesk.ui.widgets.grid import Cell, FittedGrid, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import hbox, stacked, tab_bar, vbox
from jtdesk.ui.widgets.plain_text import RIGHT, Line, button, label, plain_tip
from jtdesk.ui.widgets.text_size import scaled

_TIPS = {
    "Sensitivity": "Of the cases in this state, the share that was called.",
    "Specificity": "Of the other cases, the share that was not called.",
    FIGURES["ppv"]: "Of the cases called, the share in this state. It depends on the prevalence.",
    FIGURES["npv"]: "Of the cases not called, the share not in it. It depends on the prevalence.",
    "Area under the ROC curve": "1 is perfect, and 0.5 is chance.",
    "Accuracy at the threshold": (
        "The share of cases predicted rightly. It can hide many misses. Prevalence alone always "
        "predicts the commonest state."
    ),
    "Brier score": "The mean squared error of the beliefs. 0 is perfect.",
    "Log loss": "The mean of −ln(probability given to the true state). 0 is perfect.",
}
_CALIBRATION_TIP = (
    "Of the cases given a certain belief, how many were in this state. Trustworthy beliefs lie on "
    "the diagonal. A larger dot stands for more cases; the line joins those of ten or more."
)
_EXPLAIN_TIP = (
    "See why, in the Diagnosis panel. The chosen case's values become the findings, and are saved "
    "with the model until you clear them."
)
_TABS = "Missed", "False alarms", "Calibration and scores", "Confusion matrix"


class ValidationView(QWidget):
    def __init__(self, explain: Callable[[int], object], refuse: Callable[[str], object]) -> None:
        """`explain` gets the place of the chosen case."""
        super().__init__()
        self.found: Assessment | None = None
        """At the threshold that is shown."""
        self.chosen: float | None = None
        """The user's threshold, which outlasts new results."""
        self.wrong: WrongCalls | None = None
        self._own: Assessment | None = None
        self._listed: list[int] = []
        self.headline, self.remark = label("", "strong", wraps=True), label("", "muted", wraps=True)
        self.roc = RocChart(self._take_point)
        self.threshold = NumberField("Threshold", 50, (0, 100), self._take_typed, refuse, False)
        self.threshold.setFixedWidth(scaled(70))
        self._reset = button("Reset", lambda: self._choose(None), "link")
        self.figures = FittedGrid("Figures at the threshold", 6)
        self.tabs, self._aside = tab_bar(_TABS, self._show_lower), Line("", "muted", RIGHT)
        self.cases = ReadOnlyGrid("Cases", row_padding=8)
        self._explain = button(
            "Enter as findings",
            lambda: explain(self._listed[max(self.cases.current_row, 0)]),
            "link",
        )
        self._explain.setToolTip(plain_tip(_EXPLAIN_TIP))
        self.calibration = Chart("Calibration", _CALIBRATION_TIP)
        self.scores, self.confusion = FittedGrid("Scores"), FittedGrid("Confusion matrix")
        overall = QWidget()
        hbox((self.calibration, 1), (self.scores, 2), on=overall, margins=0, spacing=16)
        self._lower = stacked(self.cases, overall, self.confusion)
        rule = strip(
            "Threshold: call it from a belief of", self.threshold, "% upward", self._reset, None
        )
        right = vbox(rule, (self.figures, 1), self.remark, spacing=4)
        upper = hbox((self.roc, 1), (right, 2), spacing=16)
        parts = (
            self.headline,
            upper,
            strip(self.tabs, (self._aside, 1), self._explain),
            (self._lower, 1),
        )
        vbox(*parts, on=self, margins=0, spacing=6)
        self.roc.setSizePolicy(self.headline.sizePolicy())
        self.setFocusProxy(self.roc)

    def present(self, found: Assessment, wrong: WrongCalls) -> None:
        self._own, self.wrong = found, wrong
        self._choose(self.chosen)

    def forget(self) -> None:
        self.found = self._own = self.wrong = None
        self.cases.empty()

    def _take_point(self, point: int) -> None:
        if self.found is not None:
            self._choose(self.found.threshold_at(point))

    def _take_typed(self) -> None:
        self._choose((self.threshold.value or 0) / 100)

    def _choose(self, threshold: float | None) -> None:
        if (own := self._own) is None:
            return
        self.chosen = threshold
        self.found = found = (
            own if threshold is None else replace(own, threshold=threshold, reason="")
        )
        self.threshold.set(float(f"{100 * found.threshold:.{3 if threshold is None else 12}g}"))
        self._reset.setVisible(threshold is not None)
        self.headline.setText(found.headline)
        start = own.reason or "Drag the dot to try another threshold."
        self.threshold.setToolTip(plain_tip(start))
        self.remark.setText(" ".join(found.comparison()) or start)
        self.roc.present(roc_plot(found))
        _fill(self.figures, found.figure_table())
        rows = self.figures.verticalHeader().length()
        self.figures.setFixedHeight(rows + self.figures.horizontalHeader().sizeHint().height() + 4)
        for at, count in enumerate((found.calls.missed, found.calls.false_alarms)):
            self.tabs.setTabText(at, f"{_TABS[at]} ({count_text(count)})")
        self._show_lower()

    def _show_lower(self) -> None:
        if (found := self.found) is None or self.wrong is None:
            return
        page = self.tabs.currentIndex()
        self._lower.setCurrentIndex(max(page - 1, 0))
        self._aside.set("")
        self._explain.hide()
        if page < 2:
            self._show_cases(found, self.wrong, bool(page))
        elif page == 2:
            self.calibration.present(calibration_plot(found))
            _fill(self.scores, found.score_table())
        else:
            self._aside.set("At this threshold")
            _fill(self.confusion, found.confusion_table())

    def _show_cases(self, found: Assessment, wrong: WrongCalls, are_alarms: bool) -> None:
        self._listed = listed = wrong.listed(found, are_alarms)
        result, sides = found.validation, [side.validation for _, side in found.sides]
        whole = found.calls.false_alarms if are_alarms else found.calls.missed
        is_cut = result.weights[listed].sum() < whole * (1 - 1e-9)
        self._aside.set(f"The worst {len(listed)}" if is_cut else "")
        self._explain.setVisible(bool(listed))
        named = int(wrong.columns[0].use == UNUSED) if wrong.columns else 0
        headings = [Heading(column.label, tip=column.label, width=112) for column in wrong.columns]
        beliefs = [Heading(text, True, width=80) for text in ("Belief", "Other’s")[: len(sides)]]
        headings[named:named] = [Heading("Row", True, width=62), *beliefs]

        def cell(row: int, column: int) -> Cell:
            at = listed[row]
            if column == named:
                return Cell(f"{result.rows[at]}", "muted")
            if named < column <= named + len(sides):
                beliefs = sides[column - named - 1].beliefs
                return Cell(percent(beliefs[at, found.position], fine=True))
            own = column if column < named else column - 1 - len(sides)
            text, is_left_out = (
                wrong.records[at].cells[own],
                wrong.columns[own].use in found.without,
            )
            return Cell(text, "muted", tip="Left out") if is_left_out else Cell(text)

        self.cases.fill(headings, len(listed), cell, max(self.cases.current_row, 0))


def _fill(grid: ReadOnlyGrid, table: Sequence[Sequence[str]]) -> None:
    """The first row holds the headings, and the first column the names."""

    def cell(row: int, column: int) -> Cell:
        own = table[row + 1]
        return Cell(own[column], "text" if column else "muted", tip=_TIPS.get(own[0], ""))

    grid.refill([Heading(text, at > 0) for at, text in enumerate(table[0])], len(table) - 1, cell)
