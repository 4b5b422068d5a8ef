"""The switch between a node's table for the first step and that for later ones."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from jtdesk.document.document import Document
from jtdesk.model.node import NodeKey
from jtdesk.model.time_rules import definers
from jtdesk.text.steps import steps_served
from jtdesk.ui.widgets.menus import menu_text


class StepTabs(QTabBar):
    def __init__(self, document: Document) -> None:
        super().__init__(expanding=False, usesScrollButtons=False, drawBase=False)
        self._document = document
        self._keys: list[NodeKey] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("The steps that the table is for")
        self.currentChanged.connect(lambda at: document.select([self._keys[at]]))

    def follow(self) -> None:
        network, key = self._document.network, self._document.selection.table_node
        nodes = [] if key is None else definers(network, network.node(network.original(key)))
        self.setVisible(len(nodes) > 1)
        if len(nodes) < 2 or key is None:
            return
        self._keys = [node.key for node in nodes]
        self.blockSignals(True)
        while self.count() != len(nodes):
            self.addTab("") if self.count() < len(nodes) else self.removeTab(0)
        for at, node in enumerate(nodes):
            text = steps_served(network, node) + " (unfinished)" * network.is_unfinished(node)
            self.setTabText(at, menu_text(text[0].upper() + text[1:]))
        self.setCurrentIndex(self._keys.index(key) if key in self._keys else len(nodes) - 1)
        self.blockSignals(False)
