"""A window's menu bar, toolbar and context menus, built from the catalogue."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from jtdesk.ui.actions.action import Action
from jtdesk.ui.actions.catalogue import MENUS, TOOLBAR
from jtdesk.ui.actions.finding import FINDING, FindBox
from jtdesk.ui.icons import icon
from jtdesk.ui.widgets.picker import Choice
from jtdesk.ui.widgets.plain import menu_text

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

_GROUPS = [group for groups in MENUS.values() for group in groups]
_CONTEXT_ORDER = sorted(_GROUPS, key=lambda group: group not in MENUS["&Network"])
_ACTIONS = [action for group in _GROUPS for action in group]


class Menus:
    """`menus[name]` is the QAction."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._made = {action.name: self._make(action) for action in _ACTIONS}
        for title, groups in MENUS.items():
            menu = QMenu(title, window)
            menu.aboutToShow.connect(self._describe)
            window.menuBar().addMenu(menu)
            for group in groups:
                menu.addSeparator()
                menu.addActions([self[action.name] for action in group])
        self.toolbar = _Toolbar(self)
        window.addToolBar(self.toolbar)
        self.toolbar.hide()
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        return self._made[name]

    def refresh(self) -> None:
        window = self._window
        for action in _ACTIONS:
            made = self[action.name]
            is_allowed = window.has_model or not action.needs_model
            made.setEnabled(is_allowed and bool(action.is_enabled(window)))

    def commands(self) -> list[Choice]:
        """All that the menus offer now. Each value is a function that does it."""
        self._describe()
        found = []
        for title, groups in MENUS.items():
            for action in (action for group in groups for action in group):
                made = self[action.name]
                if not made.isEnabled() or action in FINDING:
                    continue
                text = re.sub("&(.)", r"\1", made.text())
                note = _hint(made) or title.replace("&", "")
                sign = "check" if made.isChecked() else action.icon or "chevron-right"
                if action.entries is None:
                    found.append(Choice(text, made.trigger, note, sign))
                else:
                    entries = action.entries(self._window)
                    found += [Choice(f"{text}: {each}", run, note, sign) for each, run in entries]
        return found

    def show_context(self, context: str, at: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in _CONTEXT_ORDER:
            menu.addSeparator()
            menu.addActions([self[each.name] for each in group if context in each.contexts])
        menu.popup(at)

    def _make(self, action: Action) -> QAction:
        window = self._window
        if action.entries is not None:
            menu = QMenu(action.title, window)
            menu.aboutToShow.connect(partial(self._fill, menu, action))
            return menu.menuAction()
        made = QAction(action.title, window, checkable=action.is_checked is not None)
        made.setIconVisibleInMenu(False)
        made.setIconText(action.short_title and f" {action.short_title}")
        keys = [
            key
            for each in action.shortcuts
            for key in (
                [QKeySequence(each)] if isinstance(each, str) else QKeySequence.keyBindings(each)
            )
        ]
        # A key listed twice would be ambiguous, and do nothing.
        made.setShortcuts(list({key.toString(): key for key in keys}.values()))
        hint = _hint(made)
        made.setToolTip(action.title.replace("&", "") + f"  ({hint})" * bool(hint))
        if action.on_canvas:
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            window.canvas.addAction(made)
        made.triggered.connect(lambda: self._run(action))
        return made

    def _run(self, action: Action) -> None:
        self._window.finish_typing()
        if action.run is not None:
            action.run(self._window)

    def _describe(self) -> None:
        self._window.finish_typing()
        self.refresh()
        for action in _ACTIONS:
            if action.is_checked is not None:
                self[action.name].setChecked(action.is_checked(self._window))
            if action.detail is not None:
                detail = menu_text(action.detail(self._window) or "")
                self[action.name].setText(action.title + f": {detail}" * bool(detail))

    def _fill(self, menu: QMenu, action: Action) -> None:
        menu.clear()
        for text, run in action.entries(self._window) if action.entries else ():
            menu.addAction(menu_text(text)).triggered.connect(lambda _=False, run=run: run())
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)


def _hint(made: QAction) -> str:
    return made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class _Toolbar(QToolBar):
    def __init__(self, menus: Menus) -> None:
        super().__init__("Toolbar", movable=False)
        self._menus = menus
        self.setObjectName("toolbar")
        self.setIconSize(QSize(18, 18))
        titled = {action.name for action in _ACTIONS if action.short_title}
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
        for action in _ACTIONS:
            if action.icon:
                self._menus[action.name].setIcon(icon(action.icon))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)
