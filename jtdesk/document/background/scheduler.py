"""Running a window's jobs on worker threads, and handing their results to the window's thread."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from itertools import islice
from threading import Event, Lock
from typing import Any, NamedTuple, TypeVar

from jtdesk.document.background.gil_yield import YieldingProgress
from jtdesk.model.errors import JtdeskError
from jtdesk.model.progress import Progress

_Result = TypeVar("_Result")

Post = Callable[[Callable[[], None]], None]
"""Takes a function on any thread, and calls it soon on the window's thread."""
Failed = Callable[[JtdeskError], None]
Work = Callable[[Progress], _Result | Generator[_Result, None, None]]
"""It must not touch Qt. A generator yields its result so far, and other jobs get a turn then."""


class Priority(Enum):
    """Jobs of one priority run in order, and never wait for those of another but SLOW_PANEL."""

    CLICK = auto()
    """Beliefs, and edits that the user is waiting for."""
    OTHER_BELIEFS = auto()
    """Those that a click's first answer left out."""
    SAVE = auto()
    RECOVERY = auto()
    PANEL = auto()
    """Worked out afresh after each click."""
    SLOW_PANEL = auto()
    """Shares the panels' worker and engine, and goes after the quick ones of the same click."""
    ADVICE = auto()
    """This and the next four are parts of a diagnosis, of which any may be the slow one."""
    DECISION = auto()
    REPAIRS = auto()
    COMBINATION = auto()
    CONFLICT = auto()
    SERIES = auto()
    """Beliefs over all steps of time."""
    FILE = auto()
    """Opening, exporting, reports and the clipboard."""
    LAYOUT = auto()
    ANALYSIS = auto()
    INSPECTION = auto()
    """Junction trees and model comparisons, which can take minutes."""
    CHECK = auto()
    TUNING = auto()

    @property
    def queue(self) -> "Priority":
        return Priority.PANEL if self is Priority.SLOW_PANEL else self

    @property
    def is_diagnosis(self) -> bool:
        return Priority.ADVICE.value <= self.value <= Priority.CONFLICT.value

    @property
    def is_housekeeping(self) -> bool:
        """The window neither lists such jobs nor hears when they start and end."""
        return self in (Priority.CHECK, Priority.TUNING)


@dataclass(eq=False)
class Job:
    priority: Priority
    label: str
    """What the status bar says meanwhile. A job without a label goes unmentioned."""
    key: Hashable = None
    share: float | None = None
    """How much is done, if the work says so."""
    stop: Event = field(default_factory=Event)


class _Callbacks(NamedTuple):
    done: Callable[[Any], object]
    failed: Failed
    cancelled: Callable[[], object]
    advanced: Callable[[Any], object]


def ignore(*_: object) -> None:
    pass


class Scheduler:
    """Call it on the window's thread, where it also calls back."""

    def __init__(self, post: Post, on_change: Callable[[], None]) -> None:
        self._post, self._on_change = post, on_change
        # Threads are made only as they are needed.
        self._pool = ThreadPoolExecutor(len(Priority), "jtdesk")
        self._lock = Lock()
        self._queues: dict[Priority, deque[Callable[[], object]]] = defaultdict(deque)
        """A task stays at the head of its queue while it runs."""
        # Callbacks hold widgets, which a worker must never be the last to let go of.
        self._callbacks: dict[Job, _Callbacks] = {}
        self._is_closed = False

    def jobs(self, *priorities: Priority) -> list[Job]:
        """The unfinished jobs of these priorities, or else all but housekeeping."""
        if priorities:
            return [job for job in self._callbacks if job.priority in priorities]
        return [job for job in self._callbacks if not job.priority.is_housekeeping]

    def start(
        self,
        priority: Priority,
        label: str,
        work: Work[_Result],
        done: Callable[[_Result], object] = ignore,
        failed: Failed = ignore,
        key: Hashable = None,
        *,
        cancelled: Callable[[], object] = ignore,
        advanced: Callable[[_Result], object] = ignore,
    ) -> Job:
        """The job ends with one call of `done`, `failed` or `cancelled`.

        A later job with the same key takes its place, and then none of them is called.
        """
        job = Job(priority, label, key)
        if self._is_closed:
            return job
        if key is not None:
            for old in [each for each in self._callbacks if each.key == key]:
                self._remove(old)
        self._callbacks[job] = _Callbacks(done, failed, cancelled, advanced)
        submit = partial(self.submit, priority, partial(self._run, job, work))
        if priority is Priority.SLOW_PANEL:
            self._post(submit)
        else:
            submit()
        self._announce(job)
        return job

    def cancel(self, *jobs: Job | None) -> None:
        for job in jobs:
            if job is not None and (callbacks := self._remove(job)):
                callbacks.cancelled()
                self._announce(job)

    def close(self) -> None:
        """Stop all jobs, with no calls back. What was handed to `submit` still runs."""
        for job in list(self._callbacks):
            self._remove(job)
        with self._lock:
            self._is_closed = True
        self._pool.shutdown(wait=False)

    def submit(self, priority: Priority, task: Callable[[], object]) -> None:
        """From any thread, queue a task that has no result and cannot be cancelled."""
        with self._lock:
            if not self._is_closed:
                queue = self._queues[priority.queue]
                queue.append(task)
                if len(queue) == 1:
                    self._pool.submit(self._drain, queue)

    def _drain(self, queue: deque[Callable[[], object]]) -> None:
        while True:
            # The name outlasts the lock, so the window never waits while a task's memory is freed.
            task = queue[0]
            try:
                task()
            except Exception:
                logging.getLogger(__name__).exception("Background work failed")
            with self._lock:
                queue.popleft()
                if not queue:
                    return

    def _run(self, job: Job, work: Work[object], so_far: object = None) -> None:
        progress = YieldingProgress(job.stop, partial(setattr, job, "share"))
        try:
            progress.check()
            outcome = work(progress)
            if isinstance(outcome, Generator):
                steps, outcome = outcome, so_far
                for step in islice(steps, 1):
                    self._post(partial(self._advance, job, step))
                    rest = partial(self._run, job, lambda _: steps, step)
                    return self.submit(job.priority, rest)
        except JtdeskError as error:
            outcome = error.with_traceback(None)
        except Exception as error:
            logging.getLogger(__name__).exception("Background work failed")
            outcome = JtdeskError(f"Something unexpected went wrong: {error!r}")
        if not job.stop.is_set():
            self._post(partial(self._deliver, job, outcome))

    def _advance(self, job: Job, so_far: object) -> None:
        if callbacks := self._callbacks.get(job):
            callbacks.advanced(so_far)

    def _deliver(self, job: Job, outcome: object) -> None:
        if callbacks := self._callbacks.pop(job, None):
            if isinstance(outcome, JtdeskError):
                callbacks.failed(outcome)
            else:
                callbacks.done(outcome)
            self._announce(job)

    def _remove(self, job: Job) -> _Callbacks | None:
        job.stop.set()
        return self._callbacks.pop(job, None)

    def _announce(self, job: Job) -> None:
        if not job.priority.is_housekeeping:
            self._on_change()
