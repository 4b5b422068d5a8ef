"""The Comments panel. It stands at the side, so that a comment's row or case shows beside it."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from jtdesk.document.message import Message, Tone
from jtdesk.document.replies import wording
from jtdesk.document.replies.editing import change_comment
from jtdesk.document.update import Update
from jtdesk.model.network import Network
from jtdesk.model.replies.applicability import change_under, findings_of, node_of, renamings, row_of
from jtdesk.model.reply import Comment
from jtdesk.ui.context import Context
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.replies.comment_marks import CommentMarks
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.versions.entry_list import EntryList, ListEntry
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, button
from jtdesk.ui.widgets.text_fields import Field

_LEAST_ZOOM = 0.5


class CommentsPanel(Panel):
    title = "Comments"
    side = Side.LEFT
    follows = Update.MODEL | Update.SELECTION
    has_permanent_tab = False
    wanted_width = 360

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._listed: list[Comment] = []
        self._answered: set[str] = set()
        """These stay in the list while it is in sight, so that no line moves under a click."""
        self._open_count = 0
        self.marks = CommentMarks(context.canvas)
        self.document.listen(self._count)

    def build(self) -> None:
        self.list = EntryList("Comments", self._show_current, has_two_lines=True)
        self.list.clicked.connect(self.go_to)
        self.list.keys.update({"Return": self.go_to, "Space": self.go_to, "Del": self.delete})
        self.shows_all = QCheckBox()
        self.shows_all.toggled.connect(lambda: self._follow(Update.MODEL))
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The comment")
        self.answer = Field("Your answer", self._enter_answer)
        self.answer.setPlaceholderText("Type your answer, and press Enter")
        self.closer = button("", self.toggle_closed)
        self._bin = IconButton("trash-can-outline", "Delete the comment (Delete)", self.delete)
        self.setFocusProxy(self.list)
        parts = (self.list, 3), self.shows_all, (self.text, 2), self.answer
        vbox(*parts, hbox(self.closer, None, self._bin), on=self.content, margins=8, spacing=6)

    def _count(self, update: Update) -> None:
        if Update.MODEL in update:
            count = sum(each.is_open for each in self.document.network.comments)
            self.set_tab_text(f"{self.title} ({count:,})" if count else self.title)
            if count > self._open_count:
                self.tab_requested.emit()
            self._open_count = count

    def hideEvent(self, event: QHideEvent) -> None:
        self._answered.clear()
        self._missed |= Update.MODEL

    def refresh(self, update: Update) -> str | None:
        network, current, at = self.document.network, self.current, self.list.current_row
        shows_all, selected = self.shows_all.isChecked(), self.document.selection.node
        self._listed = [
            c for c in network.comments if c.is_open or shows_all or c.id in self._answered
        ]
        wanted = [
            c for c in self._listed if current and (c.id, c.text) == (current.id, current.text)
        ]
        if Update.SELECTION in update and not (current and current.node == selected):
            wanted = [
                c for c in self._listed if selected is not None and c.node == selected
            ] or wanted
        at = self._listed.index(wanted[0]) if wanted else at
        self.list.show_entries([_entry(network, each) for each in self._listed], at)
        done = sum(not each.is_open for each in network.comments)
        self.shows_all.setText(f"Show the answered and closed ones ({done:,})")
        self.shows_all.setVisible(done > 0)
        self._show_current()
        hint = "Reviewers write comments in the page that Share makes. Drop their files here."
        return None if network.comments else hint

    @property
    def current(self) -> Comment | None:
        at = self.list.current_row if self._listed else -1
        return self._listed[at] if 0 <= at < len(self._listed) else None

    def _show_current(self) -> None:
        comment = self.current
        text = _in_full(self.document.network, comment) if comment else "No comment is open."
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        self.answer.show_value(comment.answer if comment else "")
        self.closer.setText("Reopen" if comment and comment.is_closed else "Close the comment")
        for each in (self.answer, self.closer, self._bin):
            each.setEnabled(comment is not None)

    def _enter_answer(self, text: str) -> bool:
        if comment := self.current:
            self._answered.add(comment.id)
            answered = replace(comment, answer=text.strip())
            change_comment(self.document, "Answer a comment", comment, answered)
        return True

    def toggle_closed(self) -> None:
        self.answer.commit()
        if comment := self.current:
            self._answered.discard(comment.id)
            label = "Reopen a comment" if comment.is_closed else "Close a comment"
            toggled = replace(comment, is_closed=not comment.is_closed)
            change_comment(self.document, label, comment, toggled)

    def delete(self) -> None:
        self.answer.commit()
        if comment := self.current:
            change_comment(self.document, "Delete a comment", comment, None)
            self.document.tell(Message("Deleted the comment.", Tone.NOTE, remedy="undo"))

    def go_to(self) -> None:
        context, document, network = self.context, self.document, self.document.network
        if (comment := self.current) is None:
            return
        key, change = node_of(network, comment), change_under(network, comment)
        context.show_page(None)
        document.tell(None)
        document.select([] if key is None else [key])
        if comment.case is not None and not change:
            document.load_findings("Enter a comment's case", findings_of(network, comment.case))
        if key is not None:
            if comment.row is not None and not change:
                context.show_panel(TablePanel).go_to(key, row_of(network, key, comment.row))
            context.canvas.reveal(key, _LEAST_ZOOM)
        if change:
            part = "case" if comment.case else "row" if comment.row is not None else "node"
            document.tell(Message(f"The comment's {part} cannot be shown. {change}", Tone.WARNING))


def _entry(network: Network, comment: Comment) -> ListEntry:
    icon, tint, status = "comment-outline", "accent", ""
    if not comment.is_open:
        icon, tint, status = "check", "muted", "Closed. " if comment.is_closed else "Answered. "
    elif change_under(network, comment):
        icon, tint, status = "comment-alert-outline", "warning", "Changed since. "
    text = f"{status}{comment.author}{comment.author and ': '}{comment.text}"
    return ListEntry(icon, wording.subject(network, comment), text, "", tint, not comment.is_open)


def _in_full(network: Network, comment: Comment) -> str:
    day = comment.time.astimezone().date().isoformat()
    lines = [
        comment.text,
        "",
        f"{comment.author or 'No name'}, {day}. Model as of {comment.version}.",
    ]
    lines += [*wording.circumstances(comment), change_under(network, comment)]
    lines += renamings(network, comment.seen, [*comment.seen])
    lines += [f"Your answer: {comment.answer}"] * bool(comment.answer)
    return "\n".join(lines[:2] + [each for each in lines[2:] if each])
