"""Doing once what is asked for many times in a row."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from jtdesk.document.background.gil_yield import window_first


class Deferred(QObject):
    """Calling it runs `work` after the present event. Unlike a timer's, this is before painting."""

    _asked = Signal()

    def __init__(self, owner: QObject, work: Callable[[], object]) -> None:
        super().__init__(owner)
        self._work, self._is_due = work, False
        # `QTimer.singleShot(0, owner, ...)` keeps its function for good if the owner goes first.
        self._asked.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def __call__(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._asked.emit()

    def _run(self) -> None:
        self._is_due = False
        with window_first():
            self._work()
