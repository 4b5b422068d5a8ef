"""Doing once what is asked for many times in a row."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from jtdesk.document.background.gil_yield import window_first


class Deferred:
    """Calling it runs `work` after the present event. Unlike a timer's, this is before painting."""

    def __init__(self, owner: QObject, work: Callable[[], object]) -> None:
        self._owner, self._work, self._is_due = owner, work, False

    def __call__(self) -> None:
        if not self._is_due:
            self._is_due = True
            QTimer.singleShot(0, self._owner, self._run)

    def _run(self) -> None:
        self._is_due = False
        with window_first():
            self._work()
