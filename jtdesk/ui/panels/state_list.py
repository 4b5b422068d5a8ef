"""A node's states as a list: add, rename, reorder and delete."""

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QListView, QVBoxLayout, QWidget

from jtdesk.document import states
from jtdesk.document.document import Document
from jtdesk.document.removal import delete_state
from jtdesk.model.node import Node, StateKey
from jtdesk.ui.widgets.fields import InlineEditor
from jtdesk.ui.widgets.plain import IconButton, label


class StateList(QWidget):
    _node: Node

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[int, tuple[StateKey, ...]] | None = None
        self._model = QStringListModel(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("States")
        self.list.setProperty("kind", "boxed")
        self.list.setMinimumHeight(50)
        self.list.setModel(self._model)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.doubleClicked.connect(lambda: self.rename())
        self.list.selectionModel().currentChanged.connect(self._enable)
        tools = QHBoxLayout()
        tools.setSpacing(0)
        tools.addWidget(label("States", "muted"), 1)
        self._tools = {}
        for name, title, keys, run in (
            ("plus", "Add a state", ("Ins",), self.add),
            ("pencil-outline", "Rename the state", ("F2", "Return"), self.rename),
            ("arrow-up", "Move the state up", ("Ctrl+Up",), lambda: self._move(-1)),
            ("arrow-down", "Move the state down", ("Ctrl+Down",), lambda: self._move(1)),
            ("trash-can-outline", "Delete the state", ("Del",), self._delete),
        ):
            tool = self._tools[name] = IconButton(name, title, run)
            tool.setToolTip(f"{title}  ({keys[0]})")
            tools.addWidget(tool)
            for key in keys:
                shortcut = QShortcut(QKeySequence(key), self.list)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
                shortcut.activated.connect(tool.click)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(2)
        rows.addLayout(tools)
        rows.addWidget(self.list)

    @property
    def _row(self) -> int:
        return max(self.list.currentIndex().row(), 0)

    @property
    def _state(self) -> StateKey:
        return self._node.state_keys[self._row]

    def show_node(self, node: Node) -> None:
        row = 0
        if self._shown is not None and self._shown[0] == node.key:
            fallback = min(self._row, len(node.states) - 1)
            row = node.state_positions.get(self._shown[1][self._row], fallback)
        self._node, self._shown = node, (node.key, node.state_keys)
        self._model.setStringList([state.label for state in node.states])
        self.list.setCurrentIndex(self._model.index(row))

    def _enable(self) -> None:
        last = len(self._node.states) - 1
        self._tools["arrow-up"].setEnabled(self._row > 0)
        self._tools["arrow-down"].setEnabled(self._row < last)
        self._tools["trash-can-outline"].setEnabled(last > 0)

    def add(self) -> None:
        self.list.setFocus()
        if (step := states.add(self._document, self._node.key)) is not None:
            self.list.setCurrentIndex(self._model.index(len(self._node.states) - 1))
            self.rename(step)

    def rename(self, step: object = None) -> None:
        self.list.setFocus()
        self.list.doItemsLayout()
        self.list.scrollTo(self.list.currentIndex())
        key, state = self._node.key, self._state
        InlineEditor(
            self.list.viewport(),
            self.list.visualRect(self.list.currentIndex()),
            self._node.state(state).label,
            lambda text: states.rename(self._document, key, state, text, step),
        )

    def _move(self, by: int) -> None:
        self.list.setFocus()
        states.move(self._document, self._node.key, self._state, by)

    def _delete(self) -> None:
        self.list.setFocus()
        delete_state(self._document, self._node.key, self._state)
