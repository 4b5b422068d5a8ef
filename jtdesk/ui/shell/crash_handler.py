"""What the windows do about an unexpected exception: keep the work, and point to the log."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer

from jtdesk.document.background.fault_log import FaultLog
from jtdesk.document.background.scheduler import Post
from jtdesk.document.message import Message, Tone
from jtdesk.ui.shell.window import Window

_LEAD = "Something unexpected went wrong."
_TELL_AFTER_MS = 50
"""Failed background work reports first, or its message would replace this one."""
_QUIET_SECONDS = 5
"""An error in painting recurs at each repaint, even the one caused by dismissing its message."""


class CrashHandler:
    def __init__(self, windows: Sequence[Window], post: Post) -> None:
        self._windows = windows
        self._last_fault = -math.inf
        self.log = FaultLog(lambda path: post(lambda: self._handle(path)))

    def _handle(self, log: Path | None) -> None:
        kept = [window.file.secure() for window in self._windows]
        now = time.monotonic()
        if now - self._last_fault > _QUIET_SECONDS:
            self._last_fault = now
            QTimer.singleShot(_TELL_AFTER_MS, lambda: self._tell(log, all(kept)))

    def _tell(self, log: Path | None, is_kept: bool) -> None:
        windows = self._windows
        if not windows:
            return
        document = next((each for each in windows if each.isActiveWindow()), windows[-1]).document
        is_unsaved = document.history.is_modified
        work = "Your work is safe"
        if not is_kept:
            work = "Save your work now, as no recovery file could be written"
        elif is_unsaved:
            work += " in a recovery file"
        where = f"The details are in “{log}”." if log else "The log could not be written."
        replaced = tuple(
            each.text
            for each in document.messages
            if each is document.told and each.tone is Tone.ERROR and not each.text.startswith(_LEAD)
        )
        text, remedy = f"{_LEAD} {work}. {where}", "save" if is_unsaved else ""
        document.tell(Message(text, details=replaced, remedy=remedy, stays=True))
