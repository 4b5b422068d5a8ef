"""The node panel: the selected node's names, states, roles and trends."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from jtdesk.document.document import Edit
from jtdesk.document.update import Update
from jtdesk.model.edits.nodes import describe_node, rename_node, retitle_node
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.ui.node.editors import CheckEditor, LimitsEditor, NumbersEditor, TrendsEditor
from jtdesk.ui.node.state_list import StateList
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import scrolling, vbox
from jtdesk.ui.widgets.plain_text import label
from jtdesk.ui.widgets.text_fields import Field, KeepingField, Paragraphs
from jtdesk.ui.widgets.text_size import scaled

_COLUMNS_WIDTH = 560


class NodePanel(Panel):
    title = "Node"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION
    shortcut = "Ctrl+I"

    def build(self) -> None:
        self._key: NodeKey | None = None
        self.title_field = KeepingField("Title", partial(self._enter, "Rename node", retitle_node))
        self.identifier = KeepingField(
            "Identifier", partial(self._enter, "Change identifier", rename_node)
        )
        self.identifier.setToolTip("The name that files, commands and programs use for this node.")
        self.description = Paragraphs(
            "Description",
            partial(self._enter, "Describe node", describe_node),
            self._description_edit,
        )
        self.description.setPlaceholderText("What exactly does this node mean?")
        self.description.setMinimumHeight(44)
        self.states = StateList(self.document)
        self.limits = LimitsEditor(self.document)
        self.numbers = NumbersEditor(self.document)
        self.check = CheckEditor(self.document)
        self.trends = TrendsEditor(self.document)
        self.setFocusProxy(self.title_field)
        form = QGridLayout()
        form.setSpacing(6)
        for row, field in enumerate((self.title_field, self.identifier)):
            form.addWidget(label(field.accessibleName(), "muted"), row, 0)
            form.addWidget(field, row, 1)
        form.addWidget(self.description, 2, 0, 1, 2)
        page = QWidget()
        self._columns = QBoxLayout(QBoxLayout.Direction.LeftToRight, page)
        self._columns.setContentsMargins(16, 10, 16, 10)
        self._columns.setSpacing(16)
        self._columns.addLayout(form, 19)
        middle = vbox((self.states, 1), self.limits, self.numbers, spacing=6)
        middle.addStretch()
        self._columns.addLayout(middle, 24)
        self._columns.addLayout(vbox(self.check, (self.trends, 1), spacing=6), 17)
        scroller = scrolling(page)
        vbox(scroller, on=self.content, margins=0)
        Intercept(scroller, QEvent.Type.Resize, self._arrange_columns)

    def _arrange_columns(self, event: QResizeEvent) -> None:
        """In a side dock, the columns stand one above the other."""
        ways = QBoxLayout.Direction
        is_wide = event.size().width() >= scaled(_COLUMNS_WIDTH)
        self._columns.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)

    def refresh(self, update: Update) -> str | None:
        key = self.document.selection.node
        if key != self._key:
            # Half-typed text belongs to the node that it was typed for.
            self.description.commit()
            for field in self.findChildren(Field):
                field.commit()
                if isinstance(field, KeepingField):
                    field.revert()
        self._key = key
        if key is None:
            return "Select a node to edit it."
        node = self.document.network.node(key)
        self.title_field.show_value(node.title)
        self.title_field.setPlaceholderText(node.name)
        self.identifier.show_value(node.name)
        self.description.show_value(node.description)
        self.states.setVisible(not node.is_continuous and node.kind is not NodeKind.UTILITY)
        self.check.setVisible(node.kind is NodeKind.CHANCE)
        self.limits.setVisible(node.is_continuous)
        for section in (self.states, self.limits, self.numbers, self.check, self.trends):
            section.show_node(node)
        return None

    def _description_edit(self, text: str) -> Edit | None:
        key = self._key
        return None if key is None else lambda network: describe_node(network, key, text.strip())

    def _enter(
        self, step: str, edit: Callable[[Network, NodeKey, str], Network], text: str
    ) -> bool:
        key = self._key
        if key is None or key not in self.document.network.index:
            return False
        return self.document.edit(step, lambda network: edit(network, key, text.strip()))
