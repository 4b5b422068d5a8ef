"""Menus in which the present choice is ticked."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from jtdesk.ui.widgets.plain import menu_text

Entry = tuple[str, Callable[[], object], bool]


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def offer(parent: QWidget, at: QPoint, entries: Iterable[Entry]) -> None:
    """`at` is a point of `parent`."""
    menu = new_menu(parent)
    for text, run, is_chosen in entries:
        action = menu.addAction(menu_text(text))
        action.setCheckable(True)
        action.setChecked(is_chosen)
        action.triggered.connect(lambda _=False, run=run: run())
    menu.popup(parent.mapToGlobal(at))
    menu.setActiveAction(next((a for a in menu.actions() if a.isChecked()), menu.actions()[0]))
