"""The Sensitivity panel's other page: a failure's cut sets, and the importance of its causes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from jtdesk.analysis.design_review.review import (
    MEASURES,
    Review,
    figure,
    measures,
    review,
    top_failures,
)
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, NetworkInput, engine_query
from jtdesk.document.message import Message, Tone
from jtdesk.document.table_editing.copying import copy_lines
from jtdesk.document.update import Update
from jtdesk.text.phrases import percent
from jtdesk.ui.diagnosis.overview import rows_of
from jtdesk.ui.diagnosis.text_rows import (
    HeadingButton,
    LinkRow,
    SectionHeading,
    TextRow,
    WrappedText,
    line_height,
    more_and_fewer,
    small,
)
from jtdesk.ui.expectations.state_choices import state_offer
from jtdesk.ui.sensitivity.bar_rows import BeliefRow, NamedRow
from jtdesk.ui.tables.clipboard import decimal_mark, put_on_clipboard
from jtdesk.ui.widgets.painted_rows import PaintedRow, PaintedRowList
from jtdesk.ui.widgets.picker import Picker
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line
from jtdesk.ui.widgets.theme import colours

_CAUSES_SHOWN = 6
_COLUMNS = 0.0, 0.22, 0.58, 0.79, 1.0


class _FiguresRow(PaintedRow):
    """A name, if any, above a line of four columns."""

    def __init__(self, name: str, cells: Sequence[str], tip: str) -> None:
        self._name, self._cells, self.tip = name, cells, tip
        self.text = " ".join([name, *cells]).strip()

    def lay_out(self, width: float, font: QFont) -> float:
        self._words = WrappedText(self._name, font, QPointF(0, 3), width)
        self._top = self._words.rect.bottom() if self._name else 0
        return self._top + line_height(small(font)) + 3

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        palette, width = colours(), rect.width()
        self._words.draw(painter, palette.text)
        for cell, left, right in zip(self._cells, _COLUMNS, _COLUMNS[1:], strict=False):
            box = QRectF(left * width, self._top, (right - left) * width, line_height(small(font)))
            draw_line(
                painter,
                box,
                cell,
                small(font),
                palette.text if self._name else palette.muted,
                RIGHT,
            )


class DesignReview:
    def __init__(self, document: Document, rows: PaintedRowList, show: Callable[[], None]) -> None:
        self._document, self._list, self._show = document, rows, show
        self._picked: Cause | None = None
        self._count = _CAUSES_SHOWN
        document.listen(self._follow)
        self.query: LiveQuery[Review] = engine_query(
            document,
            lambda: (NetworkInput(document.network), self._picked),
            self._plan,
            Priority.SLOW_PANEL,
        )

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update or (
            self._picked and not self._picked.fits(self._document.network)
        ):
            self._picked = None

    def _plan(self) -> EngineWork[Review] | None:
        failures = [self._picked] if self._picked else top_failures(self._document.network)
        if not failures:
            return None
        failure = failures[0].at(self._document.network, self._document.moment.step)
        return lambda engine, _, progress: review(engine, failure, progress)

    def _pick(self) -> None:
        def pick(failure: Cause) -> None:
            self._picked, self._count = failure, _CAUSES_SHOWN
            self.query.refresh()

        network = self._document.network
        roots = {node.key for node in network.nodes if not node.parents}
        choices = state_offer(network, top_failures(network), roots)
        Picker(self._list, self._list.below_current(), "Find a failure", choices, pick)

    def rows(self, leave: Callable[[], object]) -> Iterator[PaintedRow]:
        tools = [
            HeadingButton("", "Back", leave),
            HeadingButton("crosshairs", "Pick the failure", self._pick),
        ]
        if found := self.query.result:
            tools.insert(
                1, HeadingButton("content-copy", "Copy both tables", partial(self._copy, found))
            )
        yield SectionHeading("Design review", "", tools)
        if self.query.is_current and self.query.value is None:
            yield LinkRow("Pick the failure to review…", self._pick)
        else:
            yield from rows_of(self.query, self._review_rows)

    def _review_rows(self, found: Review) -> Iterator[PaintedRow]:
        document, nodes = self._document, self._document.unrolled.by_name
        yield BeliefRow(found.label, found.probability, None, self._pick, "Click to pick another.")
        yield TextRow("Findings do not count in this review.")
        node = nodes.get(found.node)
        if node and document.network.original(node.key) in document.provisional:
            yield TextRow("Provisional: some tables are unfinished.", "warning")
        yield SectionHeading(
            f"{found.heading}, share of failures", "Their share of the failure's probability."
        )
        for each in found.combinations:
            select = partial(document.select, [nodes[n].key for n in each.causes if n in nodes])
            tip = f"{found.meaning.removesuffix('.')}: {figure(each.probability)}."
            yield NamedRow(each.label, percent(each.share), select, tip)
        if found.caveat:
            yield TextRow(found.caveat, "warning")
        meanings = "\n".join(f"{name}: {meaning}" for name, meaning in MEASURES.items())
        yield SectionHeading("Importance of each cause", meanings)
        yield _FiguresRow("", list(MEASURES), meanings)
        for row in (shown := found.importance[: self._count]):
            yield _FiguresRow(row.label, [figure(each) for each in measures(row)], meanings)
        hidden = len(found.importance) - len(shown)
        yield from more_and_fewer(len(shown), hidden, _CAUSES_SHOWN, self._show_causes, "cause")

    def _show_causes(self, count: int) -> None:
        self._count = count
        self._show()

    def _copy(self, found: Review) -> None:
        mark = decimal_mark()

        def cell(value: str | float) -> tuple[str, float | None]:
            if isinstance(value, str) or value == float("inf"):
                return value if isinstance(value, str) else figure(value), None
            return repr(value).replace(".", mark), value

        table: list[list[Any]] = [
            [found.label, found.probability],
            [],
            [found.heading, "Probability", "Share"],
            *([each.label, each.probability, each.share] for each in found.combinations),
            [],
            ["Cause", "Probability", *MEASURES],
            *([row.label, row.probability, *measures(row)] for row in found.importance),
        ]
        lines = [[cell(value) for value in line] for line in table]
        put_on_clipboard(copy_lines(lambda: iter(lines), sum(map(len, lines))))
        self._document.tell(Message("Copied both tables, with all their digits.", Tone.NOTE))
