"""The small controls that the page's tabs are set with."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from jtdesk.ui.widgets.layouts import Item, below, hbox
from jtdesk.ui.widgets.menus import menu_text
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import plain_tip
from jtdesk.ui.widgets.text_fields import Field
from jtdesk.ui.widgets.text_size import scaled

_WIDEST_CHOICE = 170


class Chooser(QPushButton):
    """Shows what is chosen, and offers the rest."""

    def __init__(
        self, name: str, choices: Callable[[], Sequence[Choice]], pick: Callable[[Any], object]
    ) -> None:
        super().__init__(autoDefault=True)
        self.setAccessibleName(name)
        self.clicked.connect(lambda: Picker(self, below(self), name, choices(), pick))

    def say(self, text: str) -> None:
        widest = scaled(_WIDEST_CHOICE)
        fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, widest)
        self.setText(f"{menu_text(fitted)}  ▾")
        self.setAccessibleDescription(text)


class FixedChooser(Chooser):
    """A choice among a few fixed values."""

    def __init__(self, name: str, texts: dict[Any, str], changed: Callable[[], object]) -> None:
        super().__init__(name, lambda: [Choice(t, v) for v, t in texts.items()], self.choose)
        self._texts, self._changed = texts, changed
        self.value = next(iter(texts))
        self.say(texts[self.value])

    def choose(self, value: Any) -> None:
        self.value = value
        self.say(self._texts[value])
        self._changed()


class NumberField(Field):
    """Keeps its last good value, and tells why another is refused."""

    def __init__(
        self,
        name: str,
        value: float | None,
        bounds: tuple[float, float],
        changed: Callable[[], object],
        refuse: Callable[[str], object],
        is_whole: bool = True,
    ) -> None:
        """One that starts as None may be left blank."""
        super().__init__(name, self._take)
        self.value, self._may_be_blank = value, value is None
        self._bounds, self._is_whole = bounds, is_whole
        self._changed, self._refuse = changed, refuse
        self.is_refused = False
        """Whether the last text was refused. An action that would use it must not run."""
        self.setFixedWidth(scaled(88))
        self._show()

    def set(self, value: float) -> None:
        self.value, self.is_refused = value, False
        self._show()

    def _show(self) -> None:
        self.show_value("" if self.value is None else f"{self.value:.12g}")

    def _take(self, text: str) -> bool:
        from jtdesk.files.cases.numbers import readings

        low, high = self._bounds
        numbers = set(readings(text.strip().removesuffix("%")).values())
        if self._is_whole:
            # Nobody writes the whole number 2 as "2,000".
            numbers = {n for n in numbers if n == math.floor(n) == max(numbers)}
        fits = len(numbers) == 1 and low <= min(numbers) <= high
        self.is_refused = not (fits or (self._may_be_blank and not text.strip()))
        if self.is_refused:
            kind = "a whole number" if self._is_whole else "a plain number"
            self._refuse(f"{self.accessibleName()} must be {kind} from {low:,.0f} to {high:,.0f}.")
            return False
        self.value = min(numbers, default=None)
        self._show()
        self._changed()
        return True


def strip(*items: Item) -> QHBoxLayout:
    """A line of controls."""
    return hbox(*items, spacing=8)


def with_tip(widget: QWidget, tip: str) -> QWidget:
    widget.setToolTip(plain_tip(tip))
    return widget
