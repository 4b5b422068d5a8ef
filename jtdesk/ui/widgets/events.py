"""Catching events that have no handler method of their own."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject


class Intercept(QObject):
    """Gives `handle` a widget's events of one kind first; a true result swallows the event."""

    def __init__(self, widget: QObject, kind: QEvent.Type, handle: Callable[[Any], object]) -> None:
        super().__init__(widget)
        self._kind, self._handle = kind, handle
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == self._kind and bool(self._handle(event))
