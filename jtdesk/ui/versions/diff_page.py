"""The page that compares the model with a version or a colleague's file."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from jtdesk.analysis.model_diff.case_beliefs import CaseChanges
from jtdesk.analysis.model_diff.nodes import ChangeType, NodeChange
from jtdesk.analysis.model_diff.other_model import Source
from jtdesk.analysis.model_diff.wording import quoted
from jtdesk.document.live.model_diff import ModelComparison
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.ui.context import Context
from jtdesk.ui.versions.change_detail import ChangeDetail
from jtdesk.ui.versions.entry_list import EntryList, ListEntry
from jtdesk.ui.widgets.layouts import hbox, stacked, tab_bar, vbox
from jtdesk.ui.widgets.plain_text import (
    IconButton,
    Line,
    button,
    centred_hint,
    label,
    plain_tip,
    restyle,
)

_SIGNS = {
    ChangeType.ADDED: ("plus-circle-outline", "finding"),
    ChangeType.REMOVED: ("minus-circle-outline", "error"),
    ChangeType.CHANGED: ("pencil-outline", "accent"),
}
_Item = NodeChange | CaseChanges | tuple[str, ...]
"""The last kind holds sentences on the model as a whole."""


class ComparisonPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(context.widget)
        self.hide()
        self._context = context
        self.comparison: ModelComparison | None = None
        self._items: list[_Item] = []
        self._positions = [0, 0]
        self.setAccessibleName("Comparison")
        self.tabs = tab_bar(("Changes", "Answers"), self._refresh)
        self.summary = Line("", "muted")
        self.again = button("Compare again", self._start_again, "link")
        self.take_all = button("Take all", self._take_all, "link")
        head = QFrame()
        head.setObjectName("strip")
        close = IconButton("close", "Back to the network", self._leave)
        links = self.again, self.take_all, close
        hbox(self.tabs, (self.summary, 1), *links, on=head, margins=(6, 0, 6, 0))
        self.list = EntryList("Changes", self._show_item, has_two_lines=True)
        self.list.keys["Return"] = self._take
        self.detail = ChangeDetail(self._take)
        body = QWidget()
        hbox((self.list, 1), (self.detail, 2), on=body, margins=(6, 4, 0, 0), spacing=0)
        self.hint = centred_hint(margin=24)
        self._views = stacked(self.hint, body)
        self._views.setObjectName("differences")
        self.outcome = label("", wraps=True)
        self.outcome.setMargin(8)
        self.outcome.hide()
        vbox(head, (self._views, 1), self.outcome, on=self, margins=0, spacing=0)
        context.document.listen(self._follow)

    def _say(self, message: Message | None) -> None:
        """Below the list, so that the button stays under the pointer for the next change."""
        self.outcome.setVisible(message is not None)
        if message is not None:
            self.outcome.setText(message.text)
            restyle(self.outcome, "kind", "outcome" if message.tone is Tone.NOTE else "refusal")

    def compare_with(self, source: Source) -> None:
        self.comparison = ModelComparison(self._context.document, source, self._refresh)
        self._positions = [0, 0]
        self._context.document.tell(None)
        proposal = self.comparison.proposal
        self._say(proposal and Message(proposal.note, Tone.NOTE))
        self.tabs.setCurrentIndex(0)
        self.comparison.want(True)
        self._context.show_page(self)

    def _start_again(self) -> None:
        if self.comparison is not None:
            self.comparison.restart()

    def _leave(self) -> None:
        self._context.show_page(None)

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self.comparison = None
        elif self.comparison is not None and self.isVisible() and Update.MODEL in update:
            self._say(None)
            self.comparison.want(True)

    def _refresh(self) -> None:
        if (comparison := self.comparison) is None:
            return
        result, cases, name = comparison.result, comparison.cases, quoted(comparison.name)
        is_stopped = cases is None and not comparison.is_working
        self.again.setVisible(is_stopped)
        waiting = str(comparison.error or "") or (
            "The comparison was stopped." if is_stopped else "Comparing…"
        )
        found = result.differences if result else None
        self.take_all.setVisible(bool(comparison.proposal and found))
        summary = found.summary if found is not None and comparison.is_current else waiting
        lead = f"Since {name}" if comparison.is_version else f"In {name}"
        self.summary.set(summary, "Proposed" if comparison.proposal else lead)
        self.summary.setToolTip(plain_tip(summary))
        listed, self._items = self._items, []
        if self.tabs.currentIndex():
            self._items += cases or ()
        elif result and found and (comparison.is_current or not is_stopped):
            sentences = (*found.of_model, *result.counterpart.notices)
            self._items += [*found.nodes, *([sentences] if sentences else [])]
        self.hint.setText(waiting if cases is None else summary)
        had_keyboard = self._context.widget.focusWidget() is self
        self._views.setCurrentIndex(bool(self._items))
        entries = self.list.rows if self._items == listed else [*map(_entry, self._items)]
        self.list.show_entries(entries, self._positions[self.tabs.currentIndex()])
        if had_keyboard and self._items:
            self.list.setFocus()
        self._show_item()

    def _show_item(self) -> None:
        if self.comparison is None or not self._items:
            return
        comparison, detail, item = self.comparison, self.detail, self._items[self.list.current_row]
        self._positions[self.tabs.currentIndex()] = self.list.current_row
        sides = ("Then", "Now") if comparison.is_version else ("Yours", "Theirs")
        sides = ("Yours", "Proposed") if comparison.proposal else sides
        others = ""
        if isinstance(item, NodeChange):
            aside = (
                " → ".join(sides).lower() if item.fate is ChangeType.CHANGED else item.fate.value
            )
            detail.present(item.node.label, aside, item.details, bool(item.rows))
            if item.rows:
                detail.grid.show_rows(item.rows)
            others = comparison.companions(item.node.key)
        elif isinstance(item, CaseChanges):
            is_told = item.moves and not item.utility
            sentences = item.notes if is_told else [*item.notes, f"{item.summary}."]
            detail.present(item.title, "", sentences, bool(item.moves))
            detail.grid.show_moves(item.moves, sides)
        else:
            detail.present("The model", "", item)
        verb = "Revert" if comparison.is_version else "Take"
        detail.take.setText(f"{verb} this change")
        detail.take.setVisible(isinstance(item, NodeChange))
        detail.companions.setText(f"For the tables to fit, this also {verb.lower()}s {others}.")
        detail.companions.setVisible(bool(others))

    def _take(self) -> None:
        item = self._items[self.list.current_row] if self._items else None
        if self.comparison is not None and isinstance(item, NodeChange):
            self._say(self.comparison.take(item.node.key))

    def _take_all(self) -> None:
        if self.comparison is not None:
            self._say(self.comparison.take_all())

    def showEvent(self, event: QShowEvent) -> None:
        if self.comparison is not None:
            self.comparison.want(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.comparison is not None and not event.spontaneous():
            self.comparison.want(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)


def _entry(item: _Item) -> ListEntry:
    if isinstance(item, NodeChange):
        icon, tint = _SIGNS[item.fate]
        text = (
            "; ".join(item.details[:3])
            if item.fate is ChangeType.CHANGED
            else item.fate.capitalize()
        )
        return ListEntry(icon, item.node.label, text, tint=tint)
    if isinstance(item, CaseChanges):
        icon = "alert-outline" if item.notes else "swap-horizontal" if item.moves else "equal"
        return ListEntry(icon, item.title, item.summary, tint="warning" if item.notes else "muted")
    return ListEntry("file-outline", "The model", item[0])
