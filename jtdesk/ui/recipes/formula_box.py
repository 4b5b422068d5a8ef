"""The box in which a formula is typed, with a menu of all that it can hold."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from jtdesk.model.node import Family, NodeKind
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.functions import FUNCTIONS
from jtdesk.model.recipes.formula.tokens import name_text, parent_text, quoted
from jtdesk.model.recipes.formula.type_checking import PARAMETERS
from jtdesk.ui.widgets.menus import menu_text, new_menu
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, Enter, Paragraphs
from jtdesk.ui.widgets.theme import colours

_PAUSE_MS = 600
_LISTED_STATES = 40


class FormulaBox(Paragraphs):
    """Enter puts the formula to use, and Shift+Enter starts a line."""

    def __init__(self, enter: Enter, paused: Callable[[], object]) -> None:
        """`paused` is called when the typing stops for a moment."""
        super().__init__("Formula", enter)
        self.setMinimumHeight(40)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.is_typing and paused())
        self.textChanged.connect(self._pause.start)

    @property
    def is_typing(self) -> bool:
        return self.document().isModified()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            # Also unchanged text: a name may fit now that something was renamed.
            self.document().setModified(True)
            self.commit()

    def mark(self, place: slice | None) -> None:
        """Underline the part that is at fault."""
        marks = []
        if place is not None:
            look = QTextCharFormat()
            look.setBackground(colours().error_soft)
            look.setForeground(colours().error)
            look.setUnderlineColor(colours().error)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = self._cursor_over(place), look
            marks.append(mark)
        self.setExtraSelections(marks)

    def go_to(self, place: slice) -> None:
        """Select a part, to be typed over."""
        self.setFocus()
        self.setTextCursor(self._cursor_over(place))

    def _cursor_over(self, place: slice) -> QTextCursor:
        cursor, text = self.textCursor(), self.toPlainText()
        cursor.setPosition(_units(text[: place.start]))
        cursor.setPosition(_units(text[: place.stop]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def offer_parts(self, family: Family, parameters: list[str], below: QWidget) -> None:
        menu = new_menu(below)
        for parent in family.parents:
            name = parent_text(parent, family)
            states = () if parent.kind is NodeKind.UTILITY else parent.states[:_LISTED_STATES]
            tests = [f"{name} = {quoted(state.label)}" for state in states]
            self._add(menu, parent.label, [name, *tests])
        has_chance = family.node.kind is NodeKind.CHANCE
        if has_chance and not family.node.is_continuous:
            own = [quoted(state.label) for state in family.node.states[:_LISTED_STATES]]
            self._add(menu, f"State of {family.node.label}", own)
        if parameters:
            self._add(menu, "Parameter", map(name_text, parameters))
        menu.addSeparator()
        choices = ["if condition then result else other", "chance(50%, result, other)"]
        self._add(menu, "Choice", [*choices[: 1 + has_chance], "and", "or", "not"])
        lists = ("Distribution", DISTRIBUTIONS), ("Function", FUNCTIONS)
        for title, names in lists[not has_chance :]:
            self._add(menu, title, [f"{name}({', '.join(PARAMETERS[name])})" for name in names])
        menu.popup(below.mapToGlobal(below.rect().bottomLeft()))

    def _add(self, menu: QMenu, title: str, parts: Iterable[str]) -> None:
        inner = menu.addMenu(menu_text(title))
        for part in parts:
            inner.addAction(menu_text(part), partial(self._insert, part))

    def _insert(self, part: str) -> None:
        """A function's first parameter is left selected, to be typed over."""
        self.setFocus()
        cursor = self.textCursor()
        before = self.document().characterAt(cursor.selectionStart() - 1)
        cursor.insertText(f" {part}" if before.isalnum() or before in ('"', ")") else part)
        name, _, parameters = part.partition("(")
        if name in PARAMETERS:
            start = cursor.position() - _units(parameters)
            cursor.setPosition(start)
            first = parameters[:-1].partition(",")[0]
            cursor.setPosition(start + len(first), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
