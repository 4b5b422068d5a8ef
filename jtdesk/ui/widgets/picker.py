"""A popup for choosing one of many things by mouse or by typing."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QStringListModel, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from jtdesk.model.names import searchable
from jtdesk.ui.widgets.icons import draw_leading_icon
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import draw_at_right, draw_line, label
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, SearchBox
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import Index

TICKS = "checkbox-blank-outline", "checkbox-marked"


class Choice(NamedTuple):
    text: str
    value: Any
    """None makes it a remark, which cannot be picked."""
    note: str = ""
    icon: str = ""
    alias: str = ""
    """Further words that find it."""


def fitting(choices: Iterable[Choice], query: str) -> list[Choice]:
    """Those that hold every typed word: first an exact fit, then those that begin so."""
    typed = searchable(query).strip()
    found = [(searchable(f"{choice.text}\n{choice.alias}"), choice) for choice in choices]
    for word in typed.split():
        found = [each for each in found if word in each[0]]
    exact = typed + "\n"
    found.sort(key=lambda each: (not each[0].startswith(exact), not each[0].startswith(typed)))
    return [choice for _, choice in found]


def keep_on_screen(popup: QWidget, at: QPoint) -> None:
    room = (QGuiApplication.screenAt(at) or popup.screen()).availableGeometry()
    popup.move(
        max(min(at.x(), room.right() - popup.width()), room.left()),
        max(min(at.y(), room.bottom() - popup.height()), room.top()),
    )


class Picker(QFrame):
    def __init__(
        self,
        parent: QWidget,
        at: QPoint,
        prompt: str,
        choices: Sequence[Choice] | Callable[[str], list[Choice]],
        pick: Callable[[Any], object],
        current: int = 0,
        width: int = 310,
        stays_open: bool = False,
    ) -> None:
        """`choices` are filtered as the user types, or else worked out from what is typed."""
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("picker")
        self._offer = choices if callable(choices) else partial(fitting, choices)
        self._pick, self._stays_open = pick, stays_open
        self.shown: list[Choice] = []
        self._model = QStringListModel(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self._model)
        self.list.setAccessibleName(prompt)
        self.list.setItemDelegate(_ChoiceDelegate(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMouseTracking(True)
        self.list.entered.connect(self.list.setCurrentIndex)
        self.list.clicked.connect(self._choose)
        search = self._search = SearchBox(prompt, self._handle_key)
        search.textChanged.connect(self._filter)
        self.remark = label("", "muted", wraps=True)
        self.remark.setMargin(8)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        vbox(search, self.list, (self.remark, 1), on=self, margins=8)
        self.setFixedWidth(scaled(width))
        self._filter("")
        keep_on_screen(self, at)
        self.show()
        self.list.setCurrentIndex(self._model.index(current))
        search.setFocus()

    def _filter(self, query: str) -> None:
        offered = self._offer(query)
        self.shown = [each for each in offered if each.value is not None]
        self.remark.setText(offered[0].text if offered else "Nothing fits.")
        self.remark.setVisible(not self.shown)
        self.list.setVisible(bool(self.shown))
        # The rows are painted from `shown`; these texts are what a screen reader says.
        self._model.setStringList([f"{each.text} {each.note}".strip() for each in self.shown])
        self.list.setCurrentIndex(self._model.index(0))
        rows = self.list.sizeHintForRow(0) * min(len(self.shown), 12)
        height = rows if self.shown else self.remark.heightForWidth(self.width() - 16)
        self.setFixedHeight(height + self._search.sizeHint().height() + 28)

    def _handle_key(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._choose(self.list.currentIndex())
        else:
            self.list.keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        row, scrolled = index.row(), self.list.verticalScrollBar().value()
        if not self._stays_open:
            self.close()
        self._pick(self.shown[row].value)
        if self._stays_open:
            self._filter(self._search.text())
            self._search.selectAll()
            self.list.setCurrentIndex(self._model.index(row))
            self.list.verticalScrollBar().setValue(scrolled)


class _ChoiceDelegate(QStyledItemDelegate):
    def __init__(self, picker: Picker) -> None:
        super().__init__(picker)
        self._picker = picker

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, palette = self._picker.shown[index.row()], colours()
        rect, font = QRectF(option.rect), self._picker.font()
        if index.row() == self._picker.list.currentIndex().row():
            painter.fillRect(rect, palette.accent_soft)
        rect.adjust(8, 0, -8, 0)
        if choice.icon:
            rect = draw_leading_icon(painter, rect, choice.icon, palette.muted)
        rect = draw_at_right(painter, rect, choice.note, font, palette.muted)
        draw_line(painter, rect, choice.text, font, palette.text)
