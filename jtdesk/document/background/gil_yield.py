"""Letting the window's thread go first, where workers would compete with it for the GIL."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

from jtdesk.model.progress import Progress

_TURN_SECONDS = 0.005
_LONGEST_WAIT = 0.1

_window_is_free = Event()
_window_is_free.set()


@contextmanager
def window_first() -> Iterator[None]:
    """Around work on the window's thread that the user waits for."""
    was_free = _window_is_free.is_set()
    _window_is_free.clear()
    try:
        yield
    finally:
        if was_free:
            _window_is_free.set()


def is_window_updating() -> bool:
    return not _window_is_free.is_set()


@dataclass(frozen=True)
class YieldingProgress(Progress):
    """Work that is over within one turn, as most clicks are, never waits."""

    _turn_began: list[float] = field(default_factory=lambda: [time.perf_counter()])

    def check(self) -> None:
        super().check()
        if time.perf_counter() - self._turn_began[0] > _TURN_SECONDS:
            # Small NumPy calls let go of the GIL too briefly for another thread to get it.
            time.sleep(1e-4)
            _window_is_free.wait(_LONGEST_WAIT)
            self._turn_began[0] = time.perf_counter()
