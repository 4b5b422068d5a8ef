"""The page that takes the canvas's place to show colleagues' numbers, and to pool them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from jtdesk.analysis.colleagues.consequences import trial_cases
from jtdesk.analysis.colleagues.pooling import Poll, pooled, weights_of
from jtdesk.document.message import Message
from jtdesk.document.replies import editing
from jtdesk.document.replies.polls import PollWatch
from jtdesk.document.update import Update
from jtdesk.model.errors import ModelError
from jtdesk.model.replies.applicability import row_of
from jtdesk.text.phrases import counted, first_few, shortened
from jtdesk.text.typed_numbers import read_amount
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import ask
from jtdesk.ui.replies.poll_list import PollList, initials
from jtdesk.ui.replies.poll_rows import details, poll_rows
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.layouts import below, hbox, scrolling, vbox
from jtdesk.ui.widgets.menus import popup_menu
from jtdesk.ui.widgets.plain_text import RIGHT, IconButton, Line, button, label
from jtdesk.ui.widgets.text_fields import Field
from jtdesk.ui.widgets.text_size import scaled

_OWN = "The model's own numbers"
_MOST_WEIGHT = 1000


class ColleaguesPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(context.widget)
        self.hide()
        self._context, self._document = context, context.document
        self.setAccessibleName("Colleagues' numbers")
        self.watch, self.list = PollWatch(self._document), PollList()
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self.list.doubleClicked.connect(self._go_to_row)
        self.list.keys["Return"] = self._go_to_row
        self.summary = label("", wraps=True)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("The answers to this question")
        self._people = scrolling(QWidget())
        self._people.setMinimumWidth(scaled(240))
        self.weights: dict[str, Field] = {}
        self.pool_button = button("Pool into the model…", self.offer_pooling, "primary")
        head = QFrame()
        head.setObjectName("strip")
        links = (
            button(text, context.action(name).trigger, "link")
            for text, name in (
                ("Ask…", "ask_colleagues"),
                ("Import…", "import_replies"),
                ("Paste…", "paste_columns"),
            )
        )
        close = IconButton("close", "Back to the network", lambda: context.show_page(None))
        title = Line("Colleagues' numbers", is_strong=True)
        hbox((title, 1), *links, close, on=head, margins=(12, 2, 6, 2))
        key = Line("Dot: a person.  Line: the model.  Triangle: the pool.", "muted")
        pooling = vbox(label("Weights", "heading"), (self._people, 1), self.pool_button)
        self._lower = QWidget()
        hbox((vbox(key, (self.details, 1)), 3), (pooling, 2), on=self._lower, margins=0, spacing=12)
        body = vbox(self.summary, (self.list, 4), (self._lower, 3), margins=10, spacing=6)
        vbox(head, (body, 1), on=self, margins=0, spacing=0)
        self.setFocusProxy(self.list)
        self._restore_docks: Callable[[], None] = lambda: None
        for query in (self.watch.gathered, self.watch.consequences):
            query.listeners.append(self._refresh)
        self._document.listen(lambda update: self._refresh() if Update.MODEL in update else None)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._restore_docks = self._context.make_room(True)
        self.watch.want(True)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.watch.want(False)
            self._restore_docks()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._context.show_page(None)
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._show_people()
        self._lower.setVisible(bool(self._document.network.questionnaires))
        polls, aside = self.watch.gathered.result or ([], [])
        old, found = self.list.current, self.watch.consequences.result
        if self.watch.gathered.is_current:
            rows = poll_rows(polls, aside, found)
            # Until the user has moved, the cursor stays on whatever comes first.
            same = [at for at, row in enumerate(rows) if old and row.lead == old.lead]
            self.list.show_rows(rows)
            self.list.go_to(same[0] if same and self.list.current_row else 0)
        self.summary.setText(self._verdict(polls))
        self.pool_button.setEnabled(bool(polls))
        self._show_current()

    def _verdict(self, polls: list[Poll]) -> str:
        network, query = self._document.network, self.watch.consequences
        if not network.questionnaires:
            return "Ask colleagues with a form and drop their replies here, or paste their columns."
        if error := self.watch.gathered.error or query.error:
            return f"What these numbers would change is not known. {error}"
        if query.is_cancelled:
            return "What these numbers would change is not known: working it out was cancelled."
        if not query.is_current or not self.watch.gathered.is_current:
            return "Working out which disagreements would change a diagnosis or a decision…"
        if not polls:
            return "None of the answers fits the model as it is now."
        if not (network.cause_nodes or network.decisions):
            return "The widest disagreements come first. Mark some causes to see which ones matter."
        count = sum(bool(row.matters and row.poll) for row in self.list.rows)
        tried = trial_cases(network)
        if not count and not any(findings for _, findings in tried):
            return "Enter findings or save some cases, to see which disagreements matter."
        cases = counted(len(tried), "case")
        some = f"On {count:,} of {counted(len(polls), 'question')}, someone's answer alone"
        return (
            f"{some if count else 'No single answer'} would "
            f"change the likeliest cause or the best option. Tried on {cases}."
        )

    def _show_people(self) -> None:
        weights = self.list.weights = weights_of(self._document.network)
        if [*weights] != [*self.weights]:
            self.weights, holder = {}, QWidget()
            rows = vbox(on=holder, margins=0, spacing=2)
            for name, letters in initials([*weights]).items():
                self.weights[name] = self._weight_box(name)
                remove = partial(editing.remove_colleague, self._document, name)
                tool = IconButton("trash-can-outline", "Delete this person's answers", remove)
                line = Line()
                line.set(name, letters)
                rows.addLayout(hbox((line, 1), tool, self.weights[name]))
            self.own_weight = self._weight_box(None)
            self.own_weight.show_value(f"{self.list.own_weight:g}")
            rows.addLayout(hbox((Line(_OWN), 1), self.own_weight))
            rows.addStretch()
            # The button that asked for this may be among the old ones.
            self._people.takeWidget().deleteLater()
            self._people.setWidget(holder)
        for name, box in self.weights.items():
            box.show_value(f"{weights[name]:g}")

    def _weight_box(self, name: str | None) -> Field:
        box = Field(f"Weight of {name or _OWN}", partial(self._weigh, name))
        box.setFixedWidth(scaled(56))
        box.setAlignment(RIGHT)
        return box

    def _weigh(self, name: str | None, text: str) -> bool:
        try:
            weight = read_amount(text, self._document.network).value
        except ModelError:
            weight = -1
        if not 0 <= weight <= _MOST_WEIGHT:
            self._document.tell(Message(f"A weight is a number from 0 to {_MOST_WEIGHT:,}."))
            return False
        if name is None:
            self.list.own_weight = weight
            self.own_weight.show_value(f"{weight:g}")
            self._show_current()
        else:
            editing.weigh(self._document, name, weight)
        return True

    def _show_current(self) -> None:
        # Just after an edit, the rows may still be those of people who have gone.
        row = self.list.current if self.watch.gathered.is_current else None
        text = details(row, self.list.weights, self.list.own_weight) if row else ""
        if text != self.details.toPlainText():
            self.details.setPlainText(text)
        self.list.viewport().update()

    @property
    def current(self) -> Poll | None:
        row = self.list.current
        return row.poll if row and row.poll in self.watch.polls else None

    def _go_to_row(self) -> None:
        if (poll := self.current) is not None:
            key, given = poll.question.node, poll.question.given
            row = None if poll.question.line else row_of(self._document.network, key, given)
            self._context.show_page(None)
            self._context.show_panel(TablePanel).go_to(key, row)

    def offer_pooling(self) -> None:
        self._context.finish_typing()
        polls, scopes = self.watch.polls, {}
        if (poll := self.current) is not None:
            own = [each for each in polls if each.about is poll.about]
            name = shortened(poll.about.node.label, 40)
            scopes = {"This question": [poll]}
            if 1 < len(own) < len(polls):
                scopes[f"All questions on {name} ({len(own):,})"] = own
        scopes[f"All questions ({len(polls):,})"] = polls
        entries = {text: partial(self._pool, some) for text, some in scopes.items()}
        popup_menu(self, below(self.pool_button), entries)

    def _pool(self, polls: list[Poll]) -> None:
        document, network = self._document, self._document.network
        if not set(polls) <= set(self.watch.polls):
            return
        self.list.setFocus()  # Or the next Enter could press a colleague's delete button.
        result = pooled(network, polls, weights_of(network), self.list.own_weight)
        if not result.question_count:
            reason = " ".join(result.cautions) or "Give a weight to someone who has answered."
            document.tell(Message(f"Nothing was pooled. {reason}"))
        elif result.cautions:
            question = first_few(result.cautions, 8, "\n\n")
            ask(self, question, {"&Pool": partial(editing.put_pool, document, network, result)})
        else:
            editing.put_pool(document, network, result)
