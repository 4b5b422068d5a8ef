"""Offering to recover work that a crash left unsaved."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import QFrame, QWidget

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.files.loading import name_of
from jtdesk.document.message import Message, Tone
from jtdesk.files.app_folders import recovery_folder
from jtdesk.files.native.recovery import Abandoned, abandoned
from jtdesk.model.progress import Progress
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import ask
from jtdesk.ui.widgets.layouts import hbox, scrolling, vbox
from jtdesk.ui.widgets.plain_text import Line, button, label, plain_tip
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_ROWS_IN_SIGHT = 5


def offer_recovery(
    context: Context, recover: Callable[[Abandoned], None], was_asked: bool = False
) -> None:
    """Look for abandoned work in the background, and offer any that there is."""
    folder, document = recovery_folder(), context.document

    def look(_: Progress) -> list[Abandoned]:
        return abandoned(folder)

    def offer(found: list[Abandoned]) -> None:
        if found:
            RecoveryDialog(context.widget, found, recover).open()
        elif was_asked:
            document.tell(Message("There is no unsaved work to recover.", Tone.NOTE))

    document.start(Priority.FILE, "", look, offer, document.report, key="abandoned")


class RecoveryDialog(Dialog):
    def __init__(
        self, parent: QWidget, found: Sequence[Abandoned], recover: Callable[[Abandoned], None]
    ) -> None:
        super().__init__(parent, "Recover unsaved work")
        self._open_work = recover
        self.setMinimumWidth(scaled(560))
        self._rows = {work: self._row(work) for work in found}
        holder = QWidget()
        vbox(*self._rows.values(), None, on=holder, margins=0)
        area = scrolling(holder)
        share = min(1, _ROWS_IN_SIGHT / len(found))
        area.setFixedHeight(round(holder.sizeHint().height() * share) + 2)
        heading = label("jtdesk stopped before this work was saved.", "strong")
        foot = hbox(
            (label("It stays under File ▸ Recover unsaved work.", "muted"), 1),
            button("Not now", self.reject),
        )
        vbox(heading, area, foot, on=self, margins=(20, 18, 20, 16), spacing=12)

    def _row(self, work: Abandoned) -> QWidget:
        written = QDateTime.fromSecsSinceEpoch(int(work.written.timestamp()))
        when = QLocale().toString(written, "d MMM yyyy, HH:mm")
        place = str(work.original or "never saved")
        words = vbox(
            Line(name_of(work), is_strong=True), Line(f"{when}  ·  {place}", "muted"), spacing=2
        )
        row = QFrame()
        row.setObjectName("floating")
        row.setToolTip(plain_tip(place))
        line = hbox((words, 1), on=row, margins=(12, 8, 10, 8))
        for text, run in (("Recover", self._recover), ("Discard", self._ask_to_discard)):
            made = button(text, partial(run, work))
            made.setAccessibleName(f"{text} {name_of(work)}")
            line.addWidget(made)
        return row

    def _recover(self, work: Abandoned) -> None:
        self._open_work(work)
        self._remove_row(work)

    def _ask_to_discard(self, work: Abandoned) -> None:
        def discard() -> None:
            work.discard()
            self._remove_row(work)

        question = f"Discard the unsaved work on “{name_of(work)}”? This cannot be undone."
        ask(self, question, {"&Discard": discard})

    def _remove_row(self, work: Abandoned) -> None:
        self._rows.pop(work).hide()
        if not self._rows:
            self.accept()
