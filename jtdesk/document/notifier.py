"""How a document reaches the window: its updates, its last message and its jobs."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from jtdesk.document.background.gil_yield import window_first
from jtdesk.document.background.scheduler import Failed, Job, Post, Priority, Scheduler, Work
from jtdesk.document.message import Message
from jtdesk.document.update import Update
from jtdesk.model.errors import CycleError, JtdeskError

_Result = TypeVar("_Result")


class Notifier:
    """Lives on the window's thread, as do its listeners."""

    def __init__(self, post: Post) -> None:
        self._listeners: list[Callable[[Update], None]] = []
        self._told: Message | None = None
        self._dismissed: Message | None = None
        self.scheduler = Scheduler(post, partial(self.notify, Update.JOBS))

    def close(self) -> None:
        self._listeners.clear()
        self.scheduler.close()

    def listen(self, listener: Callable[[Update], None]) -> None:
        self._listeners.append(listener)

    def notify(self, update: Update) -> None:
        with window_first():
            for listener in tuple(self._listeners):
                listener(update)

    def tell(self, message: Message | None) -> None:
        self._told = message
        self.notify(Update.MESSAGE)

    def report(self, error: JtdeskError) -> None:
        self.tell(Message(str(error), nodes=error.cycle if isinstance(error, CycleError) else ()))

    @property
    def told(self) -> Message | None:
        return self._told

    def is_dismissible(self, message: Message) -> bool:
        return message is self._told or message.is_doubt

    def dismiss(self, message: Message) -> None:
        if message.is_doubt:
            self._dismissed = message
        self.tell(self._told if message.is_doubt else None)

    def _forget_message(self) -> Update:
        if self._told is not None and not self._told.stays:
            self._told = None
        return Update.MESSAGE

    @property
    def jobs(self) -> list[Job]:
        return self.scheduler.jobs()

    def start(
        self,
        priority: Priority,
        label: str,
        work: Work[_Result],
        done: Callable[[_Result], object],
        failed: Failed | None = None,
        key: Hashable = None,
    ) -> Job:
        """Start a job. Without `failed`, an error is shown over the canvas."""
        return self.scheduler.start(priority, label, work, done, failed or self.report, key)

    def cancel(self, *jobs: Job | None) -> None:
        self.scheduler.cancel(*jobs)
