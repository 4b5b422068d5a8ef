"""The Outline panel: editing the whole model with the keyboard and a screen reader."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from jtdesk.document.outline import OutlineItem, OutlineItemKind
from jtdesk.document.update import Update
from jtdesk.model.node import Node
from jtdesk.ui.outline.commands import OutlineCommands
from jtdesk.ui.outline.outline_list import TEXT_LEFT, OutlineList
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.menus import popup_menu
from jtdesk.ui.widgets.plain_text import IconButton
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, SearchBox
from jtdesk.ui.widgets.virtual_list import key_name

_ALIASES = {"Space": "Return", "Backspace": "Del", "Ins": "N"}


class OutlinePanel(Panel):
    title = "Outline"
    side = Side.LEFT
    follows = Update.MODEL | Update.FINDINGS | Update.BELIEFS | Update.SELECTION
    shortcut = "Ctrl+U"

    def build(self) -> None:
        self._nodes: tuple[Node, ...] | None = None
        self.search = SearchBox("Find a node", self._leave_search)
        self.list = OutlineList(self.document, self.search, self._moved)
        self._commands = OutlineCommands(self.list, self.context)
        self.search.textChanged.connect(self._searched)
        self.setFocusProxy(self.list)
        self.list.customContextMenuRequested.connect(self._show_menu)
        Intercept(self.list, QEvent.Type.KeyPress, self._press)
        Intercept(self.list, QEvent.Type.FocusIn, self._focused)
        Intercept(self.list.viewport(), QEvent.Type.MouseButtonRelease, self._click)
        self.list.doubleClicked.connect(lambda: self._run("Return"))
        add = IconButton("plus", "New node", self._commands.add_node)
        above = hbox(self.search, add, margins=(14, 12, 8, 6), spacing=4)
        vbox(above, self.list, on=self.content, margins=0, spacing=0)

    def refresh(self, update: Update) -> str | None:
        with self.list.keeping_selection():
            if Update.REPLACED in update:
                self.list.opened.clear()
                self.search.clear()
            if self.document.network.nodes is not self._nodes:
                self._nodes = self.document.network.nodes
                self.list.fill()
            key, item = self.document.selection.node, self.list.current
            if Update.SELECTION in update and key is not None and not (item and item.node == key):
                self.list.go_to_item(OutlineItem(OutlineItemKind.NODE, key))
        self.list.viewport().update()
        self._describe_keys()
        return None

    def _moved(self) -> None:
        if (item := self.list.current) is not None:
            self.context.canvas.reveal(item.node)
        self._describe_keys()

    def _focused(self, event: QEvent) -> None:
        # Qt would go to the first row here, and so change the selection unasked.
        if self.list.current is None:
            with self.list.keeping_selection():
                self.list.go_to(0)
            self._describe_keys()

    def _describe_keys(self) -> None:
        commands = self._commands.of(self.list.current)
        hints = [f"{each.key.replace('Return', 'Enter')}: {each.title}" for each in commands]
        self.list.setAccessibleDescription(". ".join(hints))

    def _run(self, key: str) -> bool:
        commands = self._commands.of(self.list.current)
        if command := next((each for each in commands if each.key == key), None):
            self.list.select_current()
            command.run()
        return command is not None

    def _press(self, event: QKeyEvent) -> bool:
        name, item = key_name(event), self.list.current
        if event.text() == "/":
            self.search.setFocus()
            self.search.selectAll()
        elif name == "Esc" and self.search.text():
            self.search.clear()
        elif name in ("Home", "End") and self.list.rows:
            self.list.reveal(self.list.rows[0 if name == "Home" else -1])
        elif name in ("Left", "Right") and item is not None:
            if item.kind is not OutlineItemKind.NODE and name == "Left":
                self.list.reveal(OutlineItem(OutlineItemKind.NODE, item.node))
            elif (item.node in self.list.opened) == (name == "Left"):
                self.list.toggle(item.node)
        else:
            # A letter that does nothing here must not start Qt's own search.
            return self._run(_ALIASES.get(name, name)) or event.text().isalnum()
        return True

    def _click(self, event: QMouseEvent) -> None:
        item, at = self.list.current, event.position().toPoint()
        if item and event.button() == Qt.MouseButton.LeftButton and self.list.indexAt(at).isValid():
            self.list.select_current()
            if item.kind is OutlineItemKind.NODE and at.x() < TEXT_LEFT:
                self.list.toggle(item.node)

    def _show_menu(self, at: QPoint) -> None:
        commands = self._commands.of(self.list.current)
        entries = {f"{each.title}  ({each.key})": each.run for each in commands}
        popup_menu(self, self.list.viewport().mapToGlobal(at), entries)

    def _searched(self, query: str) -> None:
        with self.list.keeping_selection():
            self.list.fill()
            if query.strip():
                self.list.go_to(0)

    def _leave_search(self, event: QKeyEvent) -> None:
        self.list.setFocus(Qt.FocusReason.OtherFocusReason)
        if event.key() in ENTER_KEYS:
            self.search.clear()
        self.list.select_current()
