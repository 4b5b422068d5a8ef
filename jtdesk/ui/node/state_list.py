"""A node's states as a list: add, rename, reorder, merge, split, delete and mark as causes."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QPoint, QRect, QRectF, QStringListModel, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QShortcut
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing import states
from jtdesk.document.editing.removal import delete_state
from jtdesk.model.node import Node, NodeKind, State, StateKey
from jtdesk.model.numeric_states import is_named_by_numbers, numbers_text, with_unit
from jtdesk.ui.widgets.icons import draw_leading_icon
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.menus import popup_menu
from jtdesk.ui.widgets.node_pickers import pick_preset, pick_split
from jtdesk.ui.widgets.plain_text import RIGHT, IconButton, draw_line, label
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import Index, draw_box

_MARK_WIDTH = 26
_MARK_TIP = "Click the mark at the end of a row if that state is a cause to diagnose."
_RENAME, _CAUSE = "Rename the state", "Mark as a cause, or unmark"
_COMPLAINT = "Set as the complaint that starts every case, or clear it"
_MERGE, _SPLIT = "Merge the selected states, or with the next", "Split the state"
_UP, _DOWN, _DELETE = "Move the state up", "Move the state down", "Delete the state"


def _state_note(state: State, node: Node) -> str:
    """The numbers and unit that the state's name leaves unsaid."""
    numbers = numbers_text(state)
    return numbers and (node.unit if is_named_by_numbers(state) else with_unit(numbers, node.unit))


def _spoken(state: State, node: Node) -> str:
    return ", ".join([f"{state.label} {_state_note(state, node)}", *_roles(state)])


def _roles(state: State) -> list[str]:
    marks = {"complaint": state.is_complaint, "cause": state.is_cause}
    return [role for role, is_marked in marks.items() if is_marked]


class BoxedList(QListView):
    """A framed list of `texts`."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.texts = QStringListModel(self)
        self.setModel(self.texts)
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setProperty("kind", "boxed")
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def add_key(self, key: str, run: Callable[[], object]) -> None:
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(run)


class _StateView(BoxedList):
    """Each row ends in a mark that a click turns on, making the state a cause."""

    node: Node

    def __init__(self, toggle_cause: Callable[[], None]) -> None:
        super().__init__("States", _MARK_TIP)
        self._toggle_cause = toggle_cause
        self.setMinimumHeight(scaled(56))
        self.setItemDelegate(_StateDelegate(self))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def _is_on_mark(self, event: QMouseEvent) -> bool:
        at = event.position().toPoint()
        is_at_end = at.x() >= self.viewport().width() - scaled(_MARK_WIDTH)
        is_left = event.button() == Qt.MouseButton.LeftButton
        return (
            self.node.kind is NodeKind.CHANCE
            and is_left
            and is_at_end
            and self.indexAt(at).isValid()
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._is_on_mark(event):
            self._toggle_cause()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._is_on_mark(event):
            super().mouseDoubleClickEvent(event)


class _StateDelegate(QStyledItemDelegate):
    def __init__(self, view: _StateView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        node, palette, font = self._view.node, colours(), self._view.font()
        state, rect = node.states[index.row()], QRectF(option.rect)
        rect.setRight(self._view.viewport().width())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            draw_box(painter, rect, 5, palette.accent_soft)
        rect.adjust(7, 0, -scaled(_MARK_WIDTH), 0)
        tint = palette.cause if state.is_cause else palette.faint
        if node.kind is NodeKind.CHANCE:
            draw_leading_icon(painter, rect.translated(rect.width() + 4, 0), "crosshairs", tint)
        # A cause also has its mark, so its word can give way to the numbers.
        numbers, roles = _state_note(state, node), ", ".join(_roles(state))
        note = numbers if numbers and not state.is_complaint else roles
        width = min(painter.fontMetrics().horizontalAdvance(note) + 8, rect.width() * 0.6)
        end = rect.adjusted(rect.width() - width, 0, 0, 0)
        draw_line(painter, end, note, font, palette.muted, RIGHT)
        draw_line(painter, rect.adjusted(0, 0, -width, 0), state.label, font, palette.text)


class StateList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[int, tuple[StateKey, ...]] | None = None
        self.list = _StateView(self.toggle_cause)
        self.list.doubleClicked.connect(lambda: self.rename())
        self.list.selectionModel().currentChanged.connect(self._enable)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self._tools: dict[str, IconButton] = {}
        self._keys: dict[str, str] = {}
        for name, title, keys, run in (
            ("format-list-bulleted", "Use a preset, or type all states", ("P",), self.presets),
            ("plus", "Add a state", ("Ins",), self.add),
            ("pencil-outline", _RENAME, ("F2", "Return"), self.rename),
            ("arrow-up", _UP, ("Ctrl+Up",), lambda: self._move(-1)),
            ("arrow-down", _DOWN, ("Ctrl+Down",), lambda: self._move(1)),
            ("call-merge", _MERGE, ("M",), self.merge),
            ("call-split", _SPLIT, ("S",), self.split),
            ("crosshairs", _CAUSE, ("C",), self.toggle_cause),
            ("flag-outline", _COMPLAINT, ("F",), self.toggle_complaint),
            ("trash-can-outline", _DELETE, ("Del",), self._delete),
        ):
            tool = self._tools[title] = IconButton(name, title, run)
            self._keys[title] = keys[0]
            tool.setToolTip(f"{title}  ({keys[0]})")
            tool.setProperty("kind", "tight")
            # The list's own keys reach every tool, so Tab need not pass through them.
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if title in (_RENAME, _CAUSE):
                tool.hide()
            for key in keys:
                self.list.add_key(key, tool.click)
        self.list.setAccessibleDescription(". ".join(f"{k}: {t}" for t, k in self._keys.items()))
        self._heading = label("States", "muted")
        tools = hbox((self._heading, 1), *self._tools.values(), spacing=0)
        vbox(tools, self.list, on=self, margins=0, spacing=2)

    @property
    def _node(self) -> Node:
        return self.list.node

    @property
    def _row(self) -> int:
        return max(self.list.currentIndex().row(), 0)

    @property
    def _state(self) -> StateKey:
        return self._node.state_keys[self._row]

    def show_node(self, node: Node) -> None:
        row, is_chance = 0, node.kind is NodeKind.CHANCE
        self._heading.setText("States" if is_chance else "Options")
        self.list.setToolTip(_MARK_TIP if is_chance else "")
        for title in (_CAUSE, _COMPLAINT):
            self._tools[title].setEnabled(is_chance)
        if self._shown is not None and self._shown[0] == node.key:
            if (node.states, node.unit) == (self._node.states, self._node.unit):
                self.list.node = node
                return
            fallback = min(self._row, len(node.states) - 1)
            row = node.state_positions.get(self._shown[1][self._row], fallback)
        self.list.node, self._shown = node, (node.key, node.state_keys)
        self.list.texts.setStringList([_spoken(state, node) for state in node.states])
        self._go_to(row)

    def _go_to(self, row: int) -> None:
        alone = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.list.selectionModel().setCurrentIndex(self.list.texts.index(row), alone)

    def _enable(self) -> None:
        last, can_regroup = len(self._node.states) - 1, self._document.network.can_regroup_states
        self._tools[_UP].setEnabled(self._row > 0)
        self._tools[_DOWN].setEnabled(self._row < last)
        self._tools[_DELETE].setEnabled(last > 0)
        self._tools[_MERGE].setEnabled(last > 0 and can_regroup)
        self._tools[_SPLIT].setEnabled(can_regroup)

    def _show_menu(self, at: QPoint) -> None:
        entries = {
            f"{title}  ({self._keys[title]})": tool.click if tool.isEnabled() else None
            for title, tool in self._tools.items()
        }
        popup_menu(self, self.list.viewport().mapToGlobal(at), entries)

    def _focus_row(self) -> QRect:
        """Give the list the keyboard, and say where its current row is."""
        self.list.setFocus()
        self.list.doItemsLayout()
        self.list.scrollTo(self.list.currentIndex())
        return self.list.visualRect(self.list.currentIndex()) & self.list.viewport().rect()

    def _below_row(self) -> QPoint:
        return self.list.viewport().mapToGlobal(self._focus_row().bottomLeft())

    def add(self) -> None:
        self.list.setFocus()
        if (step := states.add(self._document, self._node.key)) is not None:
            self._go_to(len(self._node.states) - 1)
            self.rename(step)

    def rename(self, step: object = None) -> None:
        rect, key, state = self._focus_row(), self._node.key, self._state
        InlineEditor(
            self.list.viewport(),
            rect,
            self._node.state(state).label,
            lambda text: states.rename(self._document, key, state, text, step),
        )

    def presets(self) -> None:
        pick_preset(self, self._below_row(), self._document, self._node.key)

    def merge(self) -> None:
        self.list.setFocus()
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        if len(rows) < 2:
            first = min(self._row, len(self._node.states) - 2)
            rows = [first, first + 1]
        self._go_to(rows[0])
        states.merge(self._document, self._node.key, [self._node.state_keys[row] for row in rows])

    def split(self) -> None:
        pick_split(self, self._below_row(), self._document, self._node.key, self._state)

    def toggle_cause(self) -> None:
        states.toggle_cause(self._document, self._node.key, self._state)

    def toggle_complaint(self) -> None:
        states.toggle_complaint(self._document, self._node.key, self._state)

    def _move(self, by: int) -> None:
        self.list.setFocus()
        states.move(self._document, self._node.key, self._state, by)

    def _delete(self) -> None:
        self.list.setFocus()
        delete_state(self._document, self._node.key, self._state)
