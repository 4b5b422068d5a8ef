"""The node panel: the selected node's title, identifier, description and states."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout

from jtdesk.document.document import Update
from jtdesk.model.edits.nodes import describe_node, rename_node, retitle_node
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.ui.panels.panel import Panel, Side
from jtdesk.ui.panels.state_list import StateList
from jtdesk.ui.widgets.fields import Field, Paragraphs
from jtdesk.ui.widgets.plain import label


class NodePanel(Panel):
    title = "Node"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION
    shortcut = "Ctrl+I"

    def build(self) -> None:
        self._key: NodeKey | None = None
        self.title_field = Field("Title", partial(self._enter, "Rename node", retitle_node))
        self.identifier = Field(
            "Identifier", partial(self._enter, "Change identifier", rename_node)
        )
        self.identifier.setToolTip("The name that files, commands and programs use for this node.")
        self.description = Paragraphs(
            "Description", partial(self._enter, "Describe node", describe_node)
        )
        self.description.setPlaceholderText("What exactly does this node mean?")
        self.description.setMinimumHeight(44)
        self.states = StateList(self.document)
        self.setFocusProxy(self.title_field)
        form = QGridLayout()
        form.setSpacing(8)
        form.setRowStretch(2, 1)
        for row, field in enumerate((self.title_field, self.identifier, self.description)):
            name = label(field.accessibleName(), "muted")
            name.setMinimumHeight(self.identifier.sizeHint().height() + 6)
            form.addWidget(name, row, 0, Qt.AlignmentFlag.AlignTop)
            form.addWidget(field, row, 1)
        columns = QHBoxLayout(self.content)
        columns.setContentsMargins(16, 12, 16, 12)
        columns.setSpacing(24)
        columns.addLayout(form, 3)
        columns.addWidget(self.states, 2)

    def refresh(self, update: Update) -> str | None:
        key = self.document.selection.node
        if key != self._key:
            # Half-typed text belongs to the node that it was typed for.
            for field in (self.title_field, self.identifier, self.description):
                field.commit()
        self._key = key
        if key is None:
            return "Select a node to edit its title, description and states."
        node = self.document.network.node(key)
        self.title_field.show_value(node.title)
        self.title_field.setPlaceholderText(node.name)
        self.identifier.show_value(node.name)
        self.description.show_value(node.description)
        self.states.show_node(node)
        return None

    def _enter(
        self, step: str, edit: Callable[[Network, NodeKey, str], Network], text: str
    ) -> bool:
        key = self._key
        if key is None or key not in self.document.network.index:
            return False
        return self.document.edit(step, lambda network: edit(network, key, text.strip()))
