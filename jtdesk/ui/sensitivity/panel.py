"""The Sensitivity panel: the tornado chart and error bars, and below them one number's curve."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from jtdesk.analysis.design_review.review import top_failures
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.sensitivity.curve import SensitivityCurve
from jtdesk.analysis.sensitivity.error_bars import COVERAGE, ErrorBar
from jtdesk.analysis.sensitivity.gradient import NEEDS_TABLES
from jtdesk.analysis.sensitivity.parameters import Parameter, defining_family, row_condition
from jtdesk.analysis.sensitivity.summary import SensitivitySummary
from jtdesk.analysis.sensitivity.tornado import ParameterRange
from jtdesk.document.update import Update
from jtdesk.model.decisions.undecided import open_decisions
from jtdesk.model.errors import TooWideError
from jtdesk.model.node import NodeKey
from jtdesk.model.step_copies import source_of
from jtdesk.ui.all_nodes.panel import AllNodesPanel
from jtdesk.ui.context import Context
from jtdesk.ui.diagnosis.overview import UNFINISHED, rows_of
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.diagnosis.text_rows import (
    HeadingButton,
    LinkRow,
    SectionHeading,
    TextRow,
    more_and_fewer,
)
from jtdesk.ui.expectations.state_choices import state_offer
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.sensitivity.bar_rows import (
    BeliefRow,
    NamedRow,
    TornadoLegend,
    TornadoRow,
    TornadoScale,
)
from jtdesk.ui.sensitivity.curve_chart import CurveChart, turning_points
from jtdesk.ui.sensitivity.decision_rows import DecisionRows
from jtdesk.ui.sensitivity.design_review import DesignReview
from jtdesk.ui.sensitivity.node_tints import NodeTints
from jtdesk.ui.sensitivity.queries import BARS_SHOWN, SensitivityQueries
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.painted_rows import PaintedRow, PaintedRowList
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.query_watcher import QueryWatcher

_TORNADO = (
    "A tornado chart: each bar is exact, for one number alone. The rest of its row scales in "
    "proportion."
)
_ERROR_BARS = (
    "Each row is a Dirichlet distribution with as many cases as it is worth, carried to the belief "
    "by the delta method. The intervals are rough for rows of few cases."
)


class SensitivityPanel(Panel):
    title = "Sensitivity"
    side = Side.RIGHT
    follows = Update.BELIEFS
    shortcut = "Ctrl+Shift+Y"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.queries = SensitivityQueries(self.document, self._question)
        self._is_reviewing = False
        self._prefers_beliefs = False
        """Whether the user has left the page on the decision."""

    def build(self) -> None:
        self.tints = NodeTints(self.document, self.queries.study, self._show_study)
        self.list = PaintedRowList("Sensitivity")
        self.review = DesignReview(self.document, self.list, self._show_study)
        self.decision = DecisionRows(self.document, self._visit_number)
        self.curve_list = PaintedRowList("The chosen number")
        self._curve_frame = QFrame()
        self._curve_frame.setObjectName("curve")
        vbox(self.curve_list, on=self._curve_frame, margins=0)
        vbox((self.list, 1), self._curve_frame, on=self.content, margins=0, spacing=0)
        self.setFocusProxy(self.list)
        QueryWatcher(
            self, [self.queries.study, self.review.query, self.decision.query], self._show_study
        )
        QueryWatcher(self, [self.queries.curve], self._show_curve)
        Intercept(self.content, QEvent.Type.Resize, lambda _: self._fit_curve())

    def refresh(self, update: Update) -> str | None:
        document = self.document
        if self.isVisible() and self._is_deciding != self.decision.query.is_wanted:
            self.show_review(self._is_reviewing)
        if not document.network.nodes:
            return "Add some nodes, and the numbers that their beliefs rest on appear here."
        if document.network.is_undirected:
            return NEEDS_TABLES
        if document.answer is None and not isinstance(document.problem, TooWideError):
            return (
                "There is no sensitivity analysis without beliefs."
                if document.problem
                else "Working…"
            )
        return None

    def _question(self) -> Question:
        """The causes are those that the diagnosis is about."""
        return self.context.get(DiagnosisPanel).queries.question

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_review(self._is_reviewing)

    def show_review(self, is_reviewing: bool) -> None:
        self._is_reviewing = is_reviewing
        self.queries.want(not (is_reviewing or self._is_deciding))
        self.review.query.want(is_reviewing)
        self.decision.query.want(self._is_deciding)
        self._show_study()

    @property
    def _has_open_decision(self) -> bool:
        if not self.document.network.utilities:
            return False
        network = self.document.unrolled
        return bool(open_decisions(network, network.findings))

    @property
    def _is_deciding(self) -> bool:
        return self._has_open_decision and not (self._is_reviewing or self._prefers_beliefs)

    def _show_beliefs(self, is_preferred: bool) -> None:
        self._prefers_beliefs = is_preferred
        self.show_review(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.queries.want(False)
        if self._is_built:
            self.review.query.want(False)
            self.decision.query.want(False)
            self._show_study()

    def _show_study(self) -> None:
        self.tints.show()
        if self.review.query.is_wanted:
            self.list.show_rows(list(self.review.rows(partial(self.show_review, False))))
            self._curve_frame.hide()
        elif self.decision.query.is_wanted:
            self.list.show_rows(list(self.decision.rows(partial(self._show_beliefs, True))))
            self._curve_frame.hide()
        elif self.queries.study.is_wanted:
            self.list.show_rows(list(self._rows()))
            if self.queries.number is None:
                self._curve_frame.hide()

    def _fit_curve(self) -> None:
        needed = self.curve_list.verticalHeader().length() + 6
        self.curve_list.setFixedHeight(min(needed, self.content.height() // 2))

    # The belief

    def _rows(self) -> Iterator[PaintedRow]:
        queries, query = self.queries, self.queries.study
        tools = [HeadingButton("crosshairs", "Pick the belief", self._pick_belief)]
        if queries.picked is not None:
            followed = "the highest-ranked cause" if queries.causes else "the selected node"
            unpin = partial(queries.pick, None)
            tools.insert(0, HeadingButton("pin", f"Follow {followed} again", unpin, True))
        if top_failures(self.document.network):
            tip, show = (
                "Cut sets, and the importance of each cause",
                partial(self.show_review, True),
            )
            tools.insert(0, HeadingButton("", "Design review", show, tip=tip))
        if self._has_open_decision:
            tip, back = "What would change the best action", partial(self._show_beliefs, False)
            tools.insert(0, HeadingButton("", "Decision", back, tip=tip))
        is_leader = queries.picked is None and len(queries.causes) > 1
        yield SectionHeading("Highest-ranked cause" if is_leader else "Belief", "", tools)
        if query.is_current and query.value is None:
            yield LinkRow("Pick a belief, to see which numbers it rests on…", self._pick_belief)
        else:
            yield from rows_of(query, self._study_rows)

    def _pick_belief(self) -> None:
        choices = state_offer(self.document.network, self.queries.causes)
        Picker(self, self.list.below_current(), "Find a belief", choices, self.queries.pick)

    def _study_rows(self, study: SensitivitySummary) -> Iterator[PaintedRow]:
        document, label = self.document, study.target.label(study.network)
        errors = study.error_bars[0] if study.error_bars else None
        interval = errors.interval if errors and errors.weakest else None
        yield BeliefRow(label, study.belief, interval, self._pick_belief, "Click to pick another.")
        if document.answer is not None and not document.answer.beliefs.exact:
            yield TextRow("The canvas shows estimates. All here is exact.", "warning")
        if document.network.original(study.target.node) in document.provisional:
            yield TextRow(UNFINISHED, "warning")
        if study.target.node in study.network.findings and not study.tornado.bars:
            yield TextRow("Its node has a finding, so no number moves it.")
            return
        yield from self._tornado_rows(study)
        if study.tornado.bars:
            yield from self._error_rows(study, errors)

    # The tornado

    def _tornado_rows(self, study: SensitivitySummary) -> Iterator[PaintedRow]:
        queries, bars, tints = self.queries, study.tornado.bars, self.tints
        tool = HeadingButton(
            "format-color-fill", "Tint the nodes on the canvas", tints.toggle, tints.is_on
        )
        yield SectionHeading("Numbers that matter most", _TORNADO, [tool])
        yield LinkRow(f"If one number {study.reach.value}  ▾", self._pick_reach)
        if not bars:
            yield TextRow("In this range, no single number moves this belief.")
            return
        if not all(bar.parameter.is_probability for bar in bars):
            yield TextRow(f"A rate, weight or other such number: {study.reach.for_others}.")
        if study.network.template and any(bar.parameter.uses > 1 for bar in bars):
            yield TextRow("A number changes at every step that uses it.")
        scale, chosen = TornadoScale.of(bars, study.belief), queries.number
        yield TornadoLegend()
        for bar in bars:
            yield TornadoRow(
                bar, scale, partial(self._choose, bar.parameter), bar.parameter == chosen
            )
        hidden = study.tornado.count - len(bars)
        yield from more_and_fewer(len(bars), hidden, BARS_SHOWN, queries.show_bars, "number")

    def _pick_reach(self) -> None:
        choices = [Choice(f"If one number {each.value}", each) for each in ParameterRange]
        at, current = self.list.below_current(), list(ParameterRange).index(self.queries.reach)
        Picker(self, at, "Find a range", choices, self.queries.use_reach, current)

    def _choose(self, number: Parameter) -> None:
        self.queries.choose(number)
        self._show_study()

    # Error bars

    def _error_rows(
        self, study: SensitivitySummary, errors: ErrorBar | None
    ) -> Iterator[PaintedRow]:
        if errors is None or not errors.weakest:
            yield TextRow("For credible intervals, fill in the tables' Cases column.")
            return
        yield SectionHeading(f"{COVERAGE:.0%} credible intervals", _ERROR_BARS)
        network = study.network
        for each in study.error_bars:
            label, pick = each.target.label(network), partial(self.queries.pick, each.target)
            interval = each.interval if each.weakest else None
            yield BeliefRow(label, each.belief, interval, pick, "Click to examine it.")
        if errors.unrated:
            yield TextRow(errors.caveat, "warning")
        yield SectionHeading(
            "Table rows most worth improving", "By their share of the belief's variance."
        )
        for weak in errors.weakest:
            family = defining_family(network, weak.node)
            name = f"{family.node.label} {row_condition(family, weak.row)}"
            cases = f"worth {weak.worth:,g} {'case' if weak.worth == 1 else 'cases'}"
            yield NamedRow(
                f"{name.strip()} ({cases})",
                f"{weak.share:.0%} of variance",
                partial(self._visit, weak.node, (weak.row, 0)),
                "Click to go to this row.",
            )

    # The curve

    def _show_curve(self) -> None:
        query, study = self.queries.curve, self.queries.study.value
        if not query.is_current:
            # The old curve belongs to the old study, so it is only dimmed.
            for row in self.curve_list.rows:
                row.is_dim = query.is_overdue
            self.curve_list.viewport().update()
        elif (
            isinstance(study, SensitivitySummary)
            and query.value is not None
            and self.queries.study.is_wanted
        ):
            self._curve_frame.show()
            self.curve_list.show_rows(list(rows_of(query, partial(self._curve_rows, study))))
            self._fit_curve()

    def _curve_rows(
        self, study: SensitivitySummary, curve: SensitivityCurve
    ) -> Iterator[PaintedRow]:
        number = curve.parameter
        yield SectionHeading(number.label, number.label)
        yield CurveChart(curve, study)
        yield TextRow(turning_points(curve, study), "text")
        yield LinkRow("Go to this number", partial(self._visit_number, number))

    def _visit_number(self, number: Parameter) -> None:
        if not number.name:
            self._visit(number.node, number.cell, number.position)
            return
        self._pin()
        self.context.show_panel(AllNodesPanel).show_parameters(number.name)
        self._show_study()

    def _pin(self) -> None:
        if not self._is_deciding:
            self.queries.pin()

    def _visit(self, key: NodeKey, cell: tuple[int, int] | None, number: int = 0) -> None:
        """Go to a cell of a node's table, or else to the number at this position in its recipe."""
        if self._is_deciding or self.queries.study.is_current:
            self._pin()
            network, table = self.document.network, self.context.show_panel(TablePanel)
            table.go_to(source_of(network, key).key, *cell or (), number=number)
            self.context.canvas.reveal(network.original(key))
            self._show_study()
