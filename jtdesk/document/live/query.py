"""A result that is worked out in the background whenever its inputs change."""

import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from jtdesk.analysis.diagnosis.full_diagnosis import Unavailable, unavailable
from jtdesk.document.background.scheduler import Job, Priority, Work
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.model.change import Change, compare, is_same_model
from jtdesk.model.errors import JtdeskError, TooWideError
from jtdesk.model.network import Network
from jtdesk.text.phrases import rare_style

Value = TypeVar("Value")
_TURN_SECONDS = 0.06


class QueryState(Enum):
    OUTDATED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()
    """By the user. It lasts until the inputs change or the query is restarted."""


class LiveQuery(Generic[Value]):
    """`inputs` returns all that the value depends on, to be compared with `==`.

    `compute` returns the work for a worker to do, or the value itself, or None for no value.
    Both are called on the window's thread. Listeners hear of each new state or partial value.
    """

    def __init__(
        self,
        document: Document,
        inputs: Callable[[], object],
        compute: Callable[[], Work[Value | None] | Value | None],
        priority: Priority,
        label: str = "",
        is_ready: Callable[[], bool] = lambda: True,
    ) -> None:
        self._document, self._inputs, self._compute = document, inputs, compute
        self.priority, self.label, self._is_ready = priority, label, is_ready
        self.state = QueryState.OUTDATED
        self.value: Value | Unavailable | None = None
        """The last outcome, which may be for earlier inputs."""
        self.partial: Value | None = None
        """What there is of the value for the present inputs."""
        self.error: JtdeskError | None = None
        self.job: Job | None = None
        self.is_wanted = False
        self.is_overdue = False
        """Set by the window once the value has been outdated for long enough to dim it."""
        self.listeners: list[Callable[[], None]] = []
        self._asked: object = None

    @property
    def is_current(self) -> bool:
        return self.state in (QueryState.DONE, QueryState.FAILED)

    @property
    def is_cancelled(self) -> bool:
        return self.state is QueryState.CANCELLED

    @property
    def result(self) -> Value | None:
        """The whole value for the present inputs, if there is one."""
        return self.partial if self.state is QueryState.DONE else None

    def follow(self, update: Update) -> None:
        """A listener for the document. Without it, the owner calls `refresh`."""
        if Update.REPLACED in update:
            self.value = None
        if update is not Update.JOBS:
            self.refresh()

    def want(self, is_wanted: bool) -> None:
        """No work is done for a value that nobody sees."""
        self.is_wanted = is_wanted
        if self.job is not None and not is_wanted:
            self._stop(QueryState.OUTDATED)
        self.is_overdue |= not self.is_current
        self.refresh()

    def refresh(self) -> None:
        """Drop work for other inputs than the present ones, and start what is missing."""
        if self.state is not QueryState.OUTDATED:
            asked = self._asked
            self.accept_inputs()
            if self._asked != asked:
                self._stop(QueryState.OUTDATED)
        if self.state is QueryState.OUTDATED and self.is_wanted and self._is_ready():
            self._start()

    def accept_inputs(self) -> None:
        """Take the value to hold for the present inputs."""
        # Each model that is opened has its own history, and a value may hold worded beliefs.
        self._asked = self._document.history, rare_style(), self._inputs()

    def restart(self) -> None:
        self._stop(QueryState.OUTDATED)
        self.refresh()

    def cancel(self) -> None:
        self._stop(QueryState.CANCELLED)

    def forget(self) -> None:
        """Drop a value that is for earlier inputs."""
        if not self.is_current:
            self.value = None
            self._tell()

    def _start(self) -> None:
        self.state = QueryState.RUNNING
        self.accept_inputs()
        work = self._compute()
        if not callable(work):
            self._finish(work)
            return
        self.job = self._document.scheduler.start(
            self.priority,
            self.label,
            work,
            self._finish,
            self._fail,
            cancelled=self._notice_cancel,
            advanced=self._advance,
        )
        self._tell()

    def _stop(self, state: QueryState) -> None:
        job, self.job, self.state, self.error = self.job, None, state, None
        if state is QueryState.OUTDATED:
            self.partial = None
        self._document.cancel(job)
        self._tell()

    def _notice_cancel(self) -> None:
        if self.job is not None:
            self.cancel()

    def _advance(self, so_far: Value | None) -> None:
        if so_far is not self.partial:
            self.partial = so_far
            self._tell()

    def _finish(self, value: Value | None) -> None:
        self.partial = value
        self._end(QueryState.DONE, value)

    def _fail(self, error: JtdeskError) -> None:
        self.error = error
        self._end(QueryState.FAILED, unavailable(error))

    def _end(self, state: QueryState, value: Value | Unavailable | None) -> None:
        self.state, self.value, self.job, self.is_overdue = state, value, None, False
        self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()


def engine_query(
    document: Document,
    inputs: Callable[[], object],
    compute: Callable[[], EngineWork[Value | None] | Value | None],
    priority: Priority = Priority.PANEL,
    label: str = "",
) -> LiveQuery[Value]:
    """A query that follows the document and needs an engine. The beliefs are worked out first."""

    def bound() -> Work[Value | None] | Value | None:
        work, engines = compute(), document.engines
        query.priority = engines.affordable(priority)
        return document.bind(query.priority, work) if callable(work) else work

    query: LiveQuery[Value] = LiveQuery(
        document,
        lambda: (document.moment, inputs()),
        bound,
        priority,
        label,
        lambda: not document.is_answering,
    )
    document.listen(query.follow)
    return query


def belief_query(
    document: Document,
    inputs: Callable[[], object],
    compute: Callable[[], EngineWork[Value | None] | Value | None],
    priority: Priority = Priority.PANEL,
    label: str = "",
) -> LiveQuery[Value]:
    """An `engine_query` that also depends on the model and the beliefs."""

    def with_beliefs() -> object:
        stamp = document.answer and document.answer.stamp
        beliefs = document.is_answering, stamp, document.previous, document.problem
        return beliefs, NetworkInput(document.network), inputs()

    def if_answerable() -> EngineWork[Value | None] | Value | None:
        # Where the whole network is too wide, the part of it that a question needs may not be.
        is_answerable = document.answer is not None or isinstance(document.problem, TooWideError)
        return compute() if is_answerable else None

    return engine_query(document, with_beliefs, if_answerable, priority, label)


@dataclass(frozen=True, eq=False)
class NetworkInput:
    """A network among a query's inputs. It equals an earlier one for which `is_alike` holds."""

    network: Network
    is_alike: Callable[[Network, Network], bool] = is_same_model

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NetworkInput) and (
            self.network is other.network or self.is_alike(other.network, self.network)
        )


def has_same_numbers(old: Network, new: Network) -> bool:
    return is_same_model(old, new) or not compare(old, new) & (Change.TABLES | Change.STRUCTURE)


def in_turns(items: Iterable[Value | None]) -> Generator[list[Value], None, None]:
    """The items so far, after each short turn and at the end. None only lets a turn end."""
    so_far: list[Value] = []
    new, deadline = [], time.perf_counter() + _TURN_SECONDS
    for item in items:
        if item is not None:
            new.append(item)
        if time.perf_counter() > deadline:
            so_far = so_far + new if new else so_far
            yield so_far
            new, deadline = [], time.perf_counter() + _TURN_SECONDS
    yield so_far + new
