"""A popup for choosing one of many things by mouse or by typing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from jtdesk.document.document import Document
from jtdesk.model.findings import Is
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import percent
from jtdesk.ui.theme import colours
from jtdesk.ui.widgets.fields import ENTER_KEYS, SearchBox
from jtdesk.ui.widgets.plain import RIGHT, draw_line
from jtdesk.ui.widgets.views import Index


class Choice(NamedTuple):
    text: str
    value: int
    note: str = ""


class Picker(QFrame):
    def __init__(
        self,
        parent: QWidget,
        at: QPoint,
        prompt: str,
        choices: Sequence[Choice],
        pick: Callable[[int], None],
        current: int = 0,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("picker")
        self._choices, self._pick = choices, pick
        self.shown = list(choices)
        self._model = QStringListModel(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self._model)
        self.list.setItemDelegate(_Row(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMouseTracking(True)
        self.list.entered.connect(self.list.setCurrentIndex)
        self.list.clicked.connect(self._choose)
        search = SearchBox(prompt, self._steer)
        search.textChanged.connect(self._filter)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(8, 8, 8, 8)
        rows.addWidget(search)
        rows.addWidget(self.list)
        self._filter("")
        height = self.list.sizeHintForRow(0) * min(len(choices), 12) + 64
        room = parent.screen().availableGeometry()
        self.setGeometry(
            min(at.x(), room.right() - 310), min(at.y(), room.bottom() - height), 310, height
        )
        self.show()
        self.list.setCurrentIndex(self._model.index(current))
        search.setFocus()

    def _filter(self, query: str) -> None:
        typed = query.casefold().strip()
        found = (each for each in self._choices if typed in each.text.casefold())
        self.shown = sorted(found, key=lambda each: each.text.casefold() != typed)
        self._model.setStringList([each.text for each in self.shown])
        self.list.setCurrentIndex(self._model.index(0))

    def _steer(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._choose(self.list.currentIndex())
        else:
            self.list.keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.close()
            self._pick(self.shown[index.row()].value)


class _Row(QStyledItemDelegate):
    def __init__(self, picker: Picker) -> None:
        super().__init__(picker)
        self._picker = picker

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, palette = self._picker.shown[index.row()], colours()
        rect, font = QRectF(option.rect), self._picker.font()
        if index.row() == self._picker.list.currentIndex().row():
            painter.fillRect(rect, palette.accent_soft)
        rect.adjust(8, 0, -8, 0)
        draw_line(painter, rect, choice.note, font, palette.muted, RIGHT)
        rect.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(choice.note) - 8, 0)
        draw_line(painter, rect, choice.text, font, palette.text)


def pick_state(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    """Offer all of a node's states with their beliefs; picking one observes or retracts it."""
    node, finding = document.network.node(key), document.findings.get(key)
    beliefs = document.answer.of(node) if document.answer else None
    choices = [
        Choice(state.label, state.key, percent(beliefs[position]) if beliefs else "")
        for position, state in enumerate(node.states)
    ]
    current = node.state_positions[finding.state] if isinstance(finding, Is) else 0
    if isinstance(finding, Is):
        choices[current] = choices[current]._replace(note="retract")
    Picker(parent, at, "Find a state", choices, lambda state: document.toggle(key, state), current)
