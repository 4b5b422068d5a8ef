"""The Expectations panel: the model's tests, and the changes that would mend a failing one."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QHideEvent, QShowEvent

from jtdesk.analysis.diagnosis.full_diagnosis import Unavailable
from jtdesk.analysis.expectations.suggestions import Suggestion
from jtdesk.analysis.expectations.verdicts import Verdict, score
from jtdesk.document.editing import expectations
from jtdesk.document.editing.expectations import PlacedExpectation
from jtdesk.document.evidence import cases
from jtdesk.document.live.expectations import ExpectationWatch
from jtdesk.document.message import Message, Tone
from jtdesk.document.shown_step import Moment
from jtdesk.document.update import Update
from jtdesk.model.step_copies import source_of
from jtdesk.ui.context import Context
from jtdesk.ui.expectations.expectation_list import ExpectationList
from jtdesk.ui.expectations.prompts import ExpectationPrompts
from jtdesk.ui.expectations.rows import (
    ExpectationRow,
    ListRow,
    RemarkRow,
    change_text,
    effect_sentence,
)
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, Line, button, centred_hint
from jtdesk.ui.widgets.query_watcher import QueryWatcher
from jtdesk.ui.widgets.text_size import scaled

_HOW_TO_BEGIN = "Enter a case whose answer you know. It is then tested after every edit."
_LOOKING = RemarkRow("Looking for the smallest changes that make it pass…")
_LEAST_ZOOM = 0.5


class ExpectationsPanel(Panel):
    title = "Expectations"
    side = Side.BOTTOM
    follows = Update.MODEL
    shortcut = "Ctrl+Shift+X"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.watch = ExpectationWatch(self.document)
        self._chosen: PlacedExpectation | None = None
        self._is_revealing = False
        """Whether the list still scrolls along with the suggestions that arrive."""
        QueryWatcher(self, [self.watch.verdicts], self._verdicts_changed)
        self.watch.suggestions.listeners.append(self._suggestions_changed)
        self.document.listen(self._forget)

    def build(self) -> None:
        self.summary = Line("", "muted")
        self.next_button = button("Next failing", self.step, "link")
        self._tools = (
            IconButton("pencil-outline", "Change the expectation (F2)", self.edit),
            IconButton("trash-can-outline", "Delete the expectation (Delete)", self.delete),
        )
        self.add_button = button("Add expectation", self.add)
        self.hint = centred_hint(_HOW_TO_BEGIN, 16)
        self.list = ExpectationList()
        self.list.opened.connect(self._open)
        self.list.applied.connect(self._apply)
        self.list.pointed.connect(self._summarise)
        self.list.edit_asked.connect(self.edit)
        self.list.delete_asked.connect(self.delete)
        top = hbox((self.summary, 1), self.next_button, *self._tools, self.add_button)
        vbox(top, (self.list, 1), (self.hint, 1), on=self.content, margins=(12, 6, 8, 4), spacing=4)

    # Following the document

    def showEvent(self, event: QShowEvent) -> None:
        self._missed |= Update.MODEL
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.watch.mend(None)

    def _forget(self, update: Update) -> None:
        if Update.REPLACED in update:
            self._chosen = None
            self._verdicts_changed()

    def _suggestions_changed(self) -> None:
        if self._chosen is not None and self.watch.current:
            self._follow(Update.MODEL)

    def _verdicts_changed(self) -> None:
        query, note = self.watch.verdicts, ""
        if any(case.expectations for case in self.document.network.cases):
            failed = sum(not verdict.passes for verdict in self.watch.current)
            if not query.is_current:
                note = " (…)"
            elif isinstance(query.value, Unavailable):
                note = " (not checked)"
            elif failed:
                note = f" ({failed:,} failing)"
            elif any(verdict.is_provisional for verdict in self.watch.current):
                note = " (provisional)"
            else:
                note = " ✓"
        self.set_tab_text(self.title + note)
        self._follow(Update.MODEL)

    def refresh(self, update: Update) -> str | None:
        network = self.document.network
        entries = expectations.entries(network)
        at = self._find_chosen(entries)
        self._chosen = None if at is None else entries[at]
        self.watch.mend(at)
        verdicts = self._verdicts(entries)
        rows: list[ListRow] = list(map(ExpectationRow, entries, verdicts))
        if at is not None:
            rows[at + 1 : at + 1] = self._advice(verdicts[at])
        cursor = self._cursor_in(rows, at)
        self.list.chosen = -1 if at is None else at
        self.list.is_dimmed = self.watch.verdicts.is_overdue
        self.list.fill(network, rows, cursor)
        self.list.setVisible(bool(rows))
        self.hint.setVisible(not rows)
        if self._is_revealing and at is not None:
            self.list.reveal(at, at + len(rows) - len(entries))
            self._is_revealing = not (self.watch.current and self.watch.suggestions.is_current)
        self.setFocusProxy(self.list if rows else self.add_button)
        self.next_button.setVisible(any(each and not each.passes for each in verdicts))
        for tool in self._tools:
            tool.setVisible(bool(rows))
        self._summarise()
        return None if network.nodes else "Add nodes first. Then say here what a case should yield."

    def _find_chosen(self, entries: list[PlacedExpectation]) -> int | None:
        """An edit may have moved the chosen expectation within its case, or changed it."""
        if (old := self._chosen) is None:
            return None
        own = [(at, each) for at, each in enumerate(entries) if each.case == old.case]
        found = [at for at, each in own if each.expectation == old.expectation]
        return next(iter(found or [at for at, each in own if each.position == old.position]), None)

    def _cursor_in(self, rows: list[ListRow], chosen: int | None) -> int:
        """The cursor stays on its line as suggestions come and go."""
        at, old, entry = self.list.current_row, self.list.current, self._cursor_entry()
        for place, row in enumerate(rows):
            if row is old or (isinstance(row, ExpectationRow) and row.entry == entry):
                return place
        return at if isinstance(old, ExpectationRow) or chosen is None else chosen

    def _verdicts(self, entries: list[PlacedExpectation]) -> list[Verdict | None]:
        """Until the new ones arrive, the old ones stand, so that the list does not flicker."""
        if self.watch.current:
            return list(self.watch.current)
        old, saved = self.watch.verdicts.value, self.document.network.cases
        known = {(v.case.name, v.expectation): v for v in old} if isinstance(old, list) else {}
        return [known.get((saved[each.case].name, each.expectation)) for each in entries]

    def _advice(self, verdict: Verdict | None) -> list[ListRow]:
        query = self.watch.suggestions
        if verdict is None or verdict.passes:
            return []
        if verdict.probability is None:
            return [RemarkRow(verdict.outcome)]
        if not self.watch.current:
            return [_LOOKING]
        if not query.is_current:
            return [*(query.partial or ()), _LOOKING]
        if isinstance(query.value, Unavailable):
            return [RemarkRow(query.value.reason)]
        none = "No single number was found that makes it pass. It may take several, or a new arc."
        return list(query.partial or ()) or [RemarkRow(none)]

    def _summarise(self, pointed: int = -1) -> None:
        rows, query = self.list.rows, self.watch.verdicts
        pointed = self.list.chosen if pointed < 0 else pointed
        row = self.list.row(pointed)
        if isinstance(row, Suggestion):
            self.summary.set(effect_sentence(row, self.document.network))
        elif isinstance(query.value, Unavailable):
            self.summary.set(query.value.reason)
        elif not rows or query.is_overdue or not query.value:
            self.summary.set("Checking…" if rows else "")
        elif isinstance(row, ExpectationRow) and row.verdict is not None:
            is_mendable = pointed == self.list.chosen and bool(self.watch.suggestions.partial)
            offer = " Any one change below mends it." if is_mendable else ""
            self.summary.set(row.verdict.sentence + offer)
        else:
            self.summary.set("Click one to try its case.", score(query.value))

    # What the user does

    def _cursor_entry(self) -> PlacedExpectation | None:
        row = self.list.current
        return row.entry if isinstance(row, ExpectationRow) else None

    def _prompts(self) -> ExpectationPrompts:
        corner = self.mapToGlobal(QPoint(max(self.width() - scaled(470), 0), -scaled(170)))
        return ExpectationPrompts(self, corner, self.document, self._choose)

    def add(self) -> None:
        self._prompts().add()

    def edit(self) -> None:
        if entry := self._cursor_entry() or self._chosen:
            self._choose(entry)
            self._prompts().edit(entry)

    def delete(self) -> None:
        if entry := self._cursor_entry() or self._chosen:
            self._chosen = None
            expectations.change(self.document, entry, None)

    def step(self) -> None:
        """Try the next expectation that fails."""
        entries = expectations.entries(self.document.network)
        verdicts = self._verdicts(entries)
        if failing := [at for at, each in enumerate(verdicts) if each and not each.passes]:
            at = next((at for at in failing if at > self.list.chosen), failing[0])
            self._try(entries[at])

    def _choose(self, entry: PlacedExpectation) -> None:
        self._chosen, self._is_revealing = entry, True
        self._follow(Update.MODEL)
        self.list.go_to(self.list.chosen)
        self.list.setFocus()

    def _try(self, entry: PlacedExpectation) -> None:
        cases.switch(self.document, entry.case)
        if (step := self.document.network.locate(entry.expectation.node)[1]) is not None:
            self.document.show(Moment(step))
        self._choose(entry)

    def _open(self, at: int) -> None:
        row, context = self.list.rows[at], self.context
        if isinstance(row, ExpectationRow):
            self._try(row.entry)
        elif isinstance(row, Suggestion):
            parameter, table = row.parameter, context.show_panel(TablePanel)
            context.show_page(None)
            key = source_of(self.document.network, parameter.node).key
            table.go_to(key, *parameter.cell or (), number=parameter.position)
            context.canvas.reveal(self.document.network.original(key), _LEAST_ZOOM)
            # The Table panel now hides this one, so repeat the text in a message.
            effect = effect_sentence(row, self.document.network)
            text = f"{parameter.label}: {change_text(row)}. {effect}"
            self.document.tell(Message(text, Tone.NOTE))

    def _apply(self, at: int) -> None:
        row = self.list.rows[at]
        if isinstance(row, Suggestion):
            self.document.edit(f"Set {row.parameter.label} to {row.value_text}", row.applied_to)
            parameter = row.parameter
            # The suggestions go, so say what changed, and lead to where its source belongs.
            self.document.select([source_of(self.document.network, parameter.node).key])
            text = f"Changed {parameter.label}: {change_text(row)}."
            if parameter.cell is not None:
                text += " Give a source for it in the table."
            self.document.tell(Message(text, Tone.NOTE, remedy="panel_table"))
