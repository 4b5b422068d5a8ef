"""What menus share: entries that may be ticked, and letters that pick them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.plain import menu_text

Entry = tuple[str, Callable[[], object]] | tuple[str, Callable[[], object], bool]
"""Plain text and what it does. One of several choices also says whether it is the present one."""


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_entries(menu: QMenu, entries: Iterable[Entry]) -> None:
    for text, run, *ticks in entries:
        action = menu.addAction(menu_text(text))
        action.setCheckable(bool(ticks))
        action.setChecked(any(ticks))
        action.triggered.connect(lambda _=False, run=run: run())


def offer(parent: QWidget, at: QPoint, entries: Iterable[Entry]) -> None:
    """`at` is a point of `parent`."""
    menu = new_menu(parent)
    add_entries(menu, entries)
    menu.popup(parent.mapToGlobal(at))
    menu.setActiveAction(next((a for a in menu.actions() if a.isChecked()), menu.actions()[0]))


def keep_letters(menu: QMenu) -> None:
    """The canvas keeps the focus under an open menu, and its one-letter shortcuts would win."""

    def claim(event: QKeyEvent) -> None:
        event.accept()

    Intercept(menu, QEvent.Type.ShortcutOverride, claim)


def with_mnemonics(titles: Sequence[str], keys: Sequence[str]) -> list[str]:
    """Give each title a letter of its own, if one is left.

    That is its key, where the shortcut beside it is a letter; or else the one that it marks with &.
    """
    plain = [title.replace("&", "") for title in titles]

    def places(pattern: str, at: int) -> list[int]:
        return [found.start() for found in re.finditer(pattern, plain[at], re.IGNORECASE)]

    wishes: tuple[Callable[[int], list[int]], ...] = (
        lambda at: (
            places(rf"\b{keys[at]}", at) + places(keys[at], at) if _is_letter(keys[at]) else []
        ),
        lambda at: [titles[at].index("&")] if "&" in titles[at] else [],
        partial(places, r"\b[a-z]"),
        partial(places, "[a-z]"),
    )
    marked: dict[int, str] = {}
    taken = set()
    for wish in wishes:
        # Short titles have the fewest letters to choose from.
        for at in sorted(set(range(len(plain))) - set(marked), key=lambda at: (len(plain[at]), at)):
            text = plain[at]
            place = next((each for each in wish(at) if text[each].lower() not in taken), None)
            if place is not None:
                taken.add(text[place].lower())
                marked[at] = f"{text[:place]}&{text[place:]}"
    return [marked.get(at, text) for at, text in enumerate(plain)]


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()
