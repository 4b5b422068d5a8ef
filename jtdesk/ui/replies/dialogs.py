"""Choosing what to ask colleagues, and checking their pasted columns."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.files.model_file import EXPORTING
from jtdesk.document.message import Message, Tone
from jtdesk.document.replies import pasted_columns, wording
from jtdesk.document.replies.form import MOST_QUESTIONS, form_page
from jtdesk.document.table_editing.copying import copy_lines
from jtdesk.files.atomic_write import write_atomically
from jtdesk.files.native.reply_file import Reply
from jtdesk.files.output_checks import check_output
from jtdesk.model.errors import ModelError
from jtdesk.model.names import searchable
from jtdesk.model.progress import Progress
from jtdesk.model.replies.questions import NodeQuestions
from jtdesk.model.reply import Questionnaire
from jtdesk.model.time_rules import defining_nodes
from jtdesk.text.phrases import counted, shortened
from jtdesk.text.probabilities import Scale
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import choose_target
from jtdesk.ui.replies.inbox import show_replies
from jtdesk.ui.tables.clipboard import put_on_clipboard
from jtdesk.ui.versions.entry_list import EntryList, ListEntry
from jtdesk.ui.widgets.grid import Cell, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.menus import menu_text
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import button, label, restyle
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, SearchBox
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_SCALES = {
    "Probabilities: 0.8 is 80%": Scale.PROBABILITY,
    "Percentages: 0.8 is 0.8%": Scale.PERCENT,
}


class _Dialog(Dialog):
    def __init__(self, context: Context, title: str, main: str, width: int) -> None:
        super().__init__(context.widget, title)
        self._context, network = context, context.document.network
        self._nodes = [NodeQuestions(network, node.key) for node in defining_nodes(network)]
        self.resize(scaled(width), min(scaled(540), context.widget.height() - 40))
        self.status, self.main = label("", "muted", wraps=True), button(main, self._finish)
        self._buttons = hbox(self.main, None, button("Cancel", self.reject))

    def _finish(self) -> None:
        raise NotImplementedError

    def _tell(self, text: str, is_mistake: bool, is_ready: object) -> None:
        self.status.setText(text)
        restyle(self.status, "kind", "mistake" if is_mistake else "muted")
        self.main.setEnabled(bool(is_ready))
        self.main.setDefault(True)


class AskDialog(_Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Ask colleagues", "Save the form…", 560)
        selected = set(context.document.selection.nodes)
        self._ticked = {n for n in self._nodes if n.node.key in selected and not n.obstacle}
        self._nodes.sort(key=lambda each: (bool(each.obstacle), each not in self._ticked))
        self._shown = self._nodes
        self.list = EntryList("The nodes to ask about", lambda: None)
        self.list.clicked.connect(self._toggle)
        self.list.keys.update({"Space": self._toggle, "Ctrl+A": self._tick_all})
        self.search = search = SearchBox("Find a node", self._steer)
        search.textChanged.connect(self._filter)
        self.note = QLineEdit(placeholderText="Which cases should they think of? (optional)")
        self.note.setAccessibleName("A note for the top of the form")
        self.describes = QCheckBox("Include the nodes' &descriptions, which may quote your numbers")
        text = (
            "The form opens in any browser, and shows none of your numbers. "
            "Drop the replies on this window."
        )
        parts = label(text, "muted", wraps=True), search, (self.list, 1), self.note, self.describes
        vbox(*parts, self.status, self._buttons, on=self, margins=18, spacing=8)
        self._count()

    def _filter(self, typed: str) -> None:
        self._shown = [n for n in self._nodes if searchable(typed) in searchable(n.node.label)]
        self.list.go_to(0)
        self._count()

    def _steer(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            self.list.keyPressEvent(event)
        elif self.search.text() or not self._ticked:
            self._ticked |= self._current
            self.search.clear()
            self._count()
        else:
            self.main.click()

    @property
    def _current(self) -> set[NodeQuestions]:
        at = self.list.current_row
        return {each for each in self._shown[max(at, 0) : at + 1] if not each.obstacle}

    def _toggle(self) -> None:
        self._ticked ^= self._current
        self._count()

    def _tick_all(self) -> None:
        self._ticked |= {each for each in self._shown if not each.obstacle}
        self._count()

    def _entry(self, about: NodeQuestions) -> ListEntry:
        if about.obstacle:
            return ListEntry("minus", about.node.label, about.obstacle, is_faint=True)
        is_ticked, count = about in self._ticked, counted(about.count, "question")
        icon = "checkbox-marked" if is_ticked else "checkbox-blank-outline"
        aside = f"Ticked, {count}" if is_ticked else count
        return ListEntry(icon, about.node.label, "", aside, "accent" if is_ticked else "muted")

    def _count(self) -> None:
        self.list.show_entries([*map(self._entry, self._shown)], self.list.current_row)
        count = sum(each.count for each in self._ticked)
        text = f"{counted(count, 'question')} on {counted(len(self._ticked), 'node')}."
        if is_long := count > MOST_QUESTIONS:
            text += f" A form holds {MOST_QUESTIONS:,} at most."
        self._tell(
            text if count else "Tick the nodes to ask about.", is_long, count and not is_long
        )

    def _finish(self) -> None:
        document = self._context.document
        # An edit that was under way may have removed a node since this opened.
        ticked = {each.node.key for each in self._ticked}
        keys = [key for key in document.network.index if key in ticked]
        network, name, source = document.network, document.name, document.source
        note, describes = self.note.text().strip(), self.describes.isChecked()
        # Replies fit only the model as it is now, which must therefore outlast this window.
        remedy = "save" if document.history.is_modified else ""

        def write(path: Path) -> None:
            def work(_: Progress) -> Message:
                check_output(path, source)
                write_atomically(path, form_page(network, name, keys, note, describes), [source])
                text = f"Saved “{path.name}”. Send it to your colleagues."
                text += " Save the model too, so that their replies will fit it." * bool(remedy)
                return Message(text, Tone.NOTE, remedy=remedy)

            document.start(Priority.FILE, EXPORTING, work, document.tell)

        self.accept()
        suffixes = ".html", ".htm"
        choose_target(self._context, "Save the form", "HTML (*.html)", suffixes, write, tag="form")


class PasteDialog(_Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Paste colleagues' numbers", "Add the answers", 760)
        self._nodes = [each for each in self._nodes if not each.obstacle]
        self._text, self._columns = QApplication.clipboard().text(), list[Questionnaire]()
        selected = context.document.selection.node
        self._about = next((each for each in self._nodes if each.node.key == selected), None)
        self.node, self.scale = button("", self._pick_node), QWidget()
        scales = (button(text, partial(self._read, each)) for text, each in _SCALES.items())
        hbox(*scales, None, on=self.scale, margins=0)
        self.grid = ReadOnlyGrid("The answers as they were read")
        QShortcut(QKeySequence.StandardKey.Paste, self, self._paste)
        text = (
            "Copy a spreadsheet column for each person: the name, then a number for each line "
            "here. A blank is no answer."
        )
        tools = button("Copy the questions", self._copy, "link"), button("Paste", self._paste)
        parts = label(text, "muted", wraps=True), hbox(self.node, None, *tools), (self.grid, 1)
        vbox(*parts, self.status, self.scale, self._buttons, on=self, margins=18, spacing=8)
        self._read()

    def _pick_node(self) -> None:
        def pick(about: NodeQuestions) -> None:
            self._about = about
            self._read()

        choices = [Choice(each.node.label, each) for each in self._nodes]
        Picker(self, below(self.node), "Find a node", choices, pick)

    def _copy(self) -> None:
        if self._about:
            names = [pasted_columns.QUESTION, *pasted_columns.slots(self._about).values()]
            put_on_clipboard(copy_lines(lambda: ([(name, None)] for name in names), len(names)))
            self._tell(
                "Copied. Paste them into a spreadsheet's first column.", False, self._columns
            )

    def _paste(self) -> None:
        self._text = QApplication.clipboard().text()
        self._read()

    def _read(self, small: Scale | None = None) -> None:
        about, self._columns = self._about, []
        self.node.setText(menu_text(shortened(about.node.label, 40) if about else "Node") + " ▾")
        self.scale.setVisible(small is not None)
        if about is None:
            self._tell("Choose the node that the numbers are for.", False, False)
            return
        try:
            self._columns = pasted_columns.read_columns(about, self._text, small)
            count = counted(sum(len(each.estimates) for each in self._columns), "answer")
            self._tell(f"{count} from {counted(len(self._columns), 'colleague')}.", False, True)
        except ModelError as error:
            if isinstance(error, pasted_columns.UnknownScaleError):
                self.scale.show()
            self._tell(str(error), bool(self._text), False)
        lines = list(pasted_columns.slots(about).items())
        answers = [{e.given: e.numbers for e in each.estimates} for each in self._columns]

        def cell(row: int, column: int) -> Cell:
            (question, part), name = lines[row]
            if not column:
                return Cell(name)
            numbers = answers[column - 1].get(question.given)
            return Cell(wording.number(about, numbers[part]) if numbers else "")

        people = (Heading(each.author, True, width=100) for each in self._columns)
        first = Heading(pasted_columns.QUESTION, width=300, stretches=True)
        self.grid.fill([first, *people], len(lines), cell)
        self.grid.updateGeometries()
        self.grid.size_columns()

    def _finish(self) -> None:
        self.accept()
        show_replies(self._context, [Reply("", "", (), tuple(self._columns))])
