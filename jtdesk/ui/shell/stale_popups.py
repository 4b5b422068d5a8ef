"""Closing the menus, pickers and forms that offer nodes or states which an edit has removed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.model.network import Network


class StalePopups:
    """An edit that waited for the engine can take away the nodes or states that a popup offers."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document
        self._network = document.network

    def follow(self, update: Update) -> None:
        if Update.MODEL not in update:
            return
        old, self._network = self._network, self._document.network
        if QApplication.activePopupWidget() is None:
            return
        if Update.REPLACED in update or _has_lost_some(old, self._network):
            for each in self._window.findChildren(QWidget):
                if each.windowType() == Qt.WindowType.Popup and each.isVisible():
                    each.close()


def _has_lost_some(old: Network, new: Network) -> bool:
    return any(
        node.key not in new.index or node.state_keys != new.node(node.key).state_keys
        for node in old.nodes
    )
