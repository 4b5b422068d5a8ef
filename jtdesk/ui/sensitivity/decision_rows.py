"""The Sensitivity panel's page on a decision: the numbers that would change the best action."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from jtdesk.analysis.decisions.advice_scope import best_action_title
from jtdesk.analysis.sensitivity.decision_switches import DecisionSwitches, decision_switches
from jtdesk.analysis.sensitivity.parameters import Parameter
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, belief_query
from jtdesk.text.phrases import shortened
from jtdesk.ui.diagnosis.overview import UNFINISHED, rows_of
from jtdesk.ui.diagnosis.text_rows import (
    HeadingButton,
    LinkRow,
    SectionHeading,
    TextRow,
    WrappedText,
    small,
)
from jtdesk.ui.widgets.painted_rows import ClickTarget, PaintedRow, whole_row
from jtdesk.ui.widgets.theme import colours

_SHOWN = 6
_ORDER = (
    "Each number is changed alone, and the rest of its row scales in proportion. The nearest needs "
    "the smallest change: of a probability's odds, or of a utility against the others in its table."
)


class _SwitchRow(PaintedRow):
    def __init__(self, name: str, sentence: str, visit: Callable[[], object]) -> None:
        self._name, self._sentence, self._visit = shortened(name, 240), sentence, visit
        self.text, self.tip = f"{name}: {sentence}", f"{name}\nClick to go to this number."

    def lay_out(self, width: float, font: QFont) -> float:
        self._above = WrappedText(self._name, small(font), QPointF(0, 5), width)
        self._below = WrappedText(
            self._sentence, font, QPointF(0, self._above.rect.bottom() + 1), width
        )
        height = self._below.rect.bottom() + 6
        self.targets = [ClickTarget(whole_row(width, height), self._name, self._visit)]
        return height

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        self._above.draw(painter, colours().muted)
        self._below.draw(painter, colours().text)


class DecisionRows:
    def __init__(self, document: Document, visit: Callable[[Parameter], object]) -> None:
        self._document, self._visit, self._most = document, visit, _SHOWN
        self.query: LiveQuery[DecisionSwitches] = belief_query(
            document, lambda: self._most, self._plan, Priority.SLOW_PANEL
        )

    def _plan(self) -> EngineWork[DecisionSwitches] | None:
        most = self._most
        if not self._document.network.decisions:
            return None
        return lambda engine, network, progress: decision_switches(
            engine, network.findings, most, progress
        )

    def rows(self, leave: Callable[[], object]) -> Iterator[PaintedRow]:
        tool = HeadingButton("", "Beliefs", leave, tip="The numbers that a belief rests on")
        yield SectionHeading(best_action_title(self._document.network), "", [tool])
        yield from rows_of(self.query, self._found_rows)

    def _found_rows(self, found: DecisionSwitches) -> Iterator[PaintedRow]:
        yield TextRow(found.heading, "text")
        if not found.is_exact:
            yield TextRow("These are estimates, since continuous nodes are sampled.", "warning")
        if found.is_provisional:
            yield TextRow(UNFINISHED, "warning")
        yield SectionHeading("What would change it, nearest first", _ORDER)
        if found.remark:
            yield TextRow(found.remark)
        for each in found.switches:
            visit = partial(self._go_to, each.parameter)
            yield _SwitchRow(each.parameter.label, each.sentence(found.action), visit)
        if found.may_have_more:
            yield LinkRow("More numbers", partial(self._show, self._most + _SHOWN))
        if len(found.switches) > _SHOWN:
            yield LinkRow("Fewer numbers", partial(self._show, _SHOWN))

    def _go_to(self, number: Parameter) -> None:
        if self.query.is_current:
            self._visit(number)

    def _show(self, most: int) -> None:
        self._most = most
        self.query.refresh()
