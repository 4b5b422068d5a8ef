"""The toolbar, built from the catalogue."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from jtdesk.ui.actions.catalogue import ACTIONS, TOOLBAR
from jtdesk.ui.actions.finding import FindBox
from jtdesk.ui.icons import icon

if TYPE_CHECKING:
    from jtdesk.ui.actions.menus import Menus


class Toolbar(QToolBar):
    def __init__(self, menus: Menus) -> None:
        super().__init__("Toolbar", movable=False)
        self._menus = menus
        self.setObjectName("toolbar")
        self.setIconSize(QSize(18, 18))
        titled = {action.name for action in ACTIONS if action.short_title}
        for at, names in enumerate(TOOLBAR):
            if at:
                self.addSeparator()
            for name in names:
                self.addAction(menus[name])
                tool = self.widgetForAction(menus[name])
                if name in titled and isinstance(tool, QToolButton):
                    tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.find_box = FindBox(menus["find"])
        self.addWidget(self.find_box)
        self._tint()

    def _tint(self) -> None:
        for action in ACTIONS:
            if action.icon:
                self._menus[action.name].setIcon(icon(action.icon))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)
