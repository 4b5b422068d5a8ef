"""The ranked causes, the why and any conflict: what the panel and the consultation view share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from jtdesk.analysis.diagnosis.cause_list import causes_title, entry_label, left_out, listed
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.full_diagnosis import (
    CauseTotal,
    Combination,
    ConflictSummary,
    RankedCause,
    Unavailable,
    cause_totals,
)
from jtdesk.analysis.diagnosis.why import Impact, Why, other_findings
from jtdesk.document.live.diagnosis import DiagnosisQueries
from jtdesk.document.live.query import LiveQuery
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.text.phrases import counted
from jtdesk.ui.diagnosis.cause_rows import CauseColumns, CauseRow
from jtdesk.ui.diagnosis.decision_rows import decision_rows
from jtdesk.ui.diagnosis.impact_rows import ImpactAxis, ImpactRow
from jtdesk.ui.diagnosis.text_rows import HeadingButton, LinkRow, SectionHeading, TextRow
from jtdesk.ui.widgets.deferred import Deferred
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.painted_rows import PaintedRow, PaintedRowList
from jtdesk.ui.widgets.plain_text import label, plain_tip
from jtdesk.ui.widgets.query_watcher import QueryWatcher

_Value = TypeVar("_Value")
_MORE = 100
UNFINISHED = "Provisional: some tables are unfinished."
_CHANGES = "The arrow and the tick on a bar compare with before your last change."
_MAP = "The most probable states of all the causes' nodes, taken together (MAP)."


def conflict_tip(fit: ConflictSummary) -> str:
    return (
        f"Conflict measure {fit.conflict:.2f}. It is positive when the findings are rarer together "
        "than they would be by chance: ln(∏ P(finding) / P(findings))."
    )


def rows_of(
    query: LiveQuery[_Value], make: Callable[[_Value], Iterable[PaintedRow]]
) -> Iterator[PaintedRow]:
    """A query's rows, dimmed while it is overdue; or why there are none."""
    if not query.is_current and query.partial is not None:
        yield from make(query.partial)
        return
    if query.value is None:
        yield TextRow("" if query.is_current else "Working it out…")
        return
    value = query.value
    for row in [TextRow(value.reason)] if isinstance(value, Unavailable) else make(value):
        row.is_dim = query.is_overdue
        yield row


class Overview(QWidget):
    """A click on a cause explains it."""

    causes_shown = findings_shown = 8
    """Until more are asked for."""

    def __init__(self, queries: DiagnosisQueries, fit: LiveQuery[ConflictSummary]) -> None:
        super().__init__()
        self._queries, self._document, self._fit = queries, queries.document, fit
        self._more_causes = self._more_findings = 0
        """How many rows were asked for, beyond the first few."""
        self._hint_for: object = None
        """While the rows only say how to begin, all that they depend on."""
        self.list = PaintedRowList("Diagnosis")
        # Below the list, so that it moves nothing when it appears.
        self.conflict = label("", "conflict", wraps=True)
        self.conflict.hide()
        vbox((self.list, 1), self.conflict, on=self, margins=0, spacing=0)
        self.setFocusProxy(self.list)
        # Results that arrive together are laid out once.
        QueryWatcher(self, queries.all, Deferred(self, self._follow_queries)).forget_old_values()
        QueryWatcher(self, [fit], self._show_conflict).forget_old_values()
        self._show_conflict()

    def _follow_queries(self) -> None:
        if self._hint_for is None or self._hint_for != self._hint_inputs():
            self.refresh()

    def _hint_inputs(self) -> object:
        queries, document = self._queries, self._document
        has_more = queries.has_causes or queries.has_choice or queries.has_plan
        is_hint = not (has_more or queries.question.explained)
        return (document.unrolled.nodes, document.selection, document.findings) if is_hint else None

    def refresh(self) -> None:
        if self._queries.causes.is_wanted:
            self._hint_for = self._hint_inputs()
            self.list.show_rows(list(self._rows()))

    def _rows(self) -> Iterator[PaintedRow]:
        yield from self._cause_section([])
        if self._has_why:
            yield from self._why_section([])
        if self._queries.has_choice:
            yield SectionHeading("What to do")
            yield from self._provisional_advice()
            yield from rows_of(self._queries.decision, partial(decision_rows, lists_checks=False))

    def _provisional_advice(self) -> list[PaintedRow]:
        """The advice itself warns of utilities that are not filled in."""
        document = self._document
        utilities = document.network.utilities
        is_told = any(node.definition.is_provisional for node in utilities)
        is_moved = any(node.key in document.provisional for node in utilities)
        return [TextRow(UNFINISHED, "warning")] if is_moved and not is_told else []

    def _show_conflict(self) -> None:
        fit = self._fit.value
        if isinstance(fit, ConflictSummary) and fit.sentence:
            self.conflict.setText(fit.sentence)
            self.conflict.setToolTip(plain_tip(conflict_tip(fit)))
            self.conflict.setEnabled(not self._fit.is_overdue)
        self.conflict.setVisible(isinstance(fit, ConflictSummary) and bool(fit.sentence))

    # Causes

    @property
    def _chosen(self) -> Cause | None:
        return self._queries.question.explained

    def _choose(self, cause: Cause | None) -> None:
        self._queries.ask(explained=cause)

    def _show_causes(self, more: int) -> None:
        self._more_causes = more
        self.refresh()

    def _cause_section(self, tools: list[HeadingButton]) -> Iterator[PaintedRow]:
        network, queries = self._document.unrolled, self._queries
        ranked = queries.causes.value if isinstance(queries.causes.value, list) else []
        answer, count = self._document.answer, len(queries.candidates)
        totals = cause_totals(network, ranked, answer.of if answer else None)
        title = causes_title(ranked, totals)
        if (key := queries.question.node) is not None:
            title = f"Probability of {queries.candidates[0].label(network)}"
            title = title if count == 1 else f"States of {network.node(key).label}"
        is_short = count > self.causes_shown and not self._more_causes
        if is_short:
            name = f"All {count}" if count <= _MORE else f"More of {count:,}"
            tools = [*tools, HeadingButton("", name, partial(self._show_causes, _MORE))]
        elif count > self.causes_shown:
            tools = [*tools, HeadingButton("", "Fewer", partial(self._show_causes, 0))]
        yield SectionHeading(title, _CHANGES, tools)
        yield from rows_of(queries.causes, partial(self._cause_rows, totals))
        if queries.has_combinations and not is_short:
            query, text = queries.combination, "Looking for the most likely combination…"
            if isinstance(query.value, Combination) and not query.is_overdue:
                text = query.value.sentence
            elif isinstance(query.value, Unavailable) and not query.is_overdue:
                text = f"The most likely combination is not known. {query.value.reason}"
            yield TextRow(text, least_lines=2, tip=_MAP)

    def _cause_rows(
        self, totals: list[CauseTotal], ranked: list[RankedCause]
    ) -> Iterator[PaintedRow]:
        document, chosen, columns = self._document, self._chosen, CauseColumns()
        network = document.unrolled
        # Until the new ranking arrives, the old one may name a node that is gone.
        ranked = [each for each in ranked if each.node in network.by_name]
        is_one_node = len({each.node for each in ranked}) == 1
        keys, answer = (network.by_name[each.node].key for each in ranked), document.answer
        is_estimate = answer is not None and not all(map(answer.beliefs.is_exact, keys))
        # The cause that is explained stays in sight, however far it falls.
        kept = [each for each in ranked if chosen and each.cause(network) == chosen] or ranked[:1]
        count = self.causes_shown + self._more_causes + bool(totals)
        if len(ranked) <= self.causes_shown + self._more_causes:
            count = len(ranked) + len(totals)
        entries, summed = listed(ranked, totals, count, kept), {each.node for each in totals}
        is_provisional = False
        for each in entries:
            if isinstance(each, CauseTotal):
                run = partial(self._show_causes, self._more_causes or _MORE)
                row = CauseRow(each, entry_label(each), columns, run)
            elif (cause := each.cause(network)) is not None:
                text, is_summed = each.label, each.node in summed
                if is_summed or (is_one_node and len(ranked) > 1):
                    text = network.node(cause.node).states[cause.position(network)].label
                choose, is_chosen = partial(self._toggle, cause), cause == chosen
                row = CauseRow(
                    each, text, columns, choose, is_chosen=is_chosen, is_under_total=is_summed
                )
            else:
                continue
            is_unfinished = network.by_name[each.node].key in document.provisional
            is_provisional |= is_unfinished
            if is_estimate or is_unfinished:
                row.mark_inexact(is_estimate)
            yield row
        if self._more_causes and (hidden := left_out(ranked, entries)):
            more = partial(self._show_causes, self._more_causes + _MORE)
            yield LinkRow(counted(hidden, "more cause"), more)
        if is_estimate and document.answer and document.answer.method in EXACT_METHODS:
            yield TextRow("These are estimates, and so is all below.", "warning")
        elif is_estimate:
            yield TextRow("These are estimates. All below is exact, or not shown.", "warning")
        if is_provisional:
            yield TextRow(UNFINISHED, "warning")

    def _toggle(self, cause: Cause) -> None:
        self._choose(None if cause == self._chosen else cause)
        self.refresh()

    # Why

    @property
    def _has_why(self) -> bool:
        """Without findings there is nothing to explain, unless the user asks."""
        queries = self._queries
        return bool(queries.question.explained or (queries.has_causes and self._document.findings))

    def _show_findings(self, more: int) -> None:
        self._more_findings = more
        self.refresh()

    def _why_section(self, tools: list[HeadingButton]) -> Iterator[PaintedRow]:
        query = self._queries.why
        why = query.value if isinstance(query.value, Why) and not query.is_overdue else None
        tip = "Each bar is a finding's likelihood ratio, given the other findings, on a log scale."
        yield SectionHeading(why.title if why else "Why", tip, tools)
        yield from rows_of(query, self._why_rows)

    def _why_rows(self, why: Why) -> Iterator[PaintedRow]:
        yield TextRow(" ".join(why.sentences), "text")
        # Of findings that all matter little, one is named, so that there are others.
        first = min(sum(not each.is_minor for each in why.impact) or 1, self.findings_shown)
        count, axis = first + self._more_findings, ImpactAxis.of(why.impact)
        for impact in why.impact[:count]:
            yield ImpactRow(impact, why.state, axis, *self._path_highlight(why, impact))
        if rest := why.impact[count:]:
            more = partial(self._show_findings, self._more_findings + _MORE)
            yield LinkRow(other_findings(rest), more, "muted" if rest[0].is_minor else "accent")
        if self._more_findings and len(why.impact) > first:
            yield LinkRow("Fewer findings", partial(self._show_findings, 0))

    def _path_highlight(self, why: Why, impact: Impact) -> tuple[Callable[[], object] | None, bool]:
        """What a click on a finding does, and whether its paths are lit."""
        return None, False
