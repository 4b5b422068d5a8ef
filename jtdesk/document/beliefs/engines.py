"""A document's engines, as the window's thread sees them. Every method returns at once."""

from collections.abc import Generator
from functools import partial
from threading import Event
from typing import TypeVar

from jtdesk.document.background.gil_yield import YieldingProgress
from jtdesk.document.background.scheduler import Job, Priority, Scheduler, Work
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.beliefs.solver import BeliefWorker
from jtdesk.document.shown_step import Moment
from jtdesk.engine.options import USUAL_METHOD, InferenceSettings
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

IDLE_SECONDS = 0.7
"""How long the structure must stay as it is before a better tree is looked for."""
_Result = TypeVar("_Result")


class Engines:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.settings = InferenceSettings()
        self.solver = BeliefWorker(None)
        self._structure_left = Event()
        self._tuning: Job | None = None

    def use(self, settings: InferenceSettings) -> None:
        """The settings hold for work that starts from now on."""
        if settings.memory_mb != self.settings.memory_mb:
            self.leave_structure()
            self.solver = BeliefWorker(settings.memory_mb)
        self.settings = settings

    def compiling(self) -> Progress:
        """A compile outlives the click that began it: only a new structure makes it useless."""
        return YieldingProgress(self._structure_left)

    def leave_structure(self) -> None:
        """Stop the work that is only good for the arcs and states as they were."""
        self._structure_left.set()
        self._scheduler.cancel(self._tuning)
        self._structure_left, self._tuning = Event(), None

    def affordable(self, priority: Priority) -> Priority:
        """The parts of a diagnosis take turns at one engine, where one for each would be large."""
        is_shared = priority.is_diagnosis and not self.solver.usual.is_cheap_to_fork
        return Priority.SLOW_PANEL if is_shared else priority

    def bind(
        self, priority: Priority, network: Network, moment: Moment, work: EngineWork[_Result]
    ) -> Work[_Result]:
        """Give the work an exact engine that no other thread uses meanwhile.

        A model with time is unrolled for it, so its keys are addresses.
        """
        cache = self.solver.usual
        is_click = priority is Priority.CLICK
        engine = cache.engine if is_click else partial(cache.fork, priority.queue)

        def bound(progress: Progress) -> _Result | Generator[_Result, None, None]:
            flat = moment.unrolled(network)
            return work(engine(flat, progress), flat, progress)

        return bound

    def tune(self) -> None:
        """Look once for a better tree for this structure. If that fails, the quick one stays."""
        cache = self.solver.usual

        def work(progress: Progress) -> None:
            if progress.cancel is not None and not progress.cancel.wait(IDLE_SECONDS):
                cache.tune(progress)

        if self._tuning is None and self.settings.method == USUAL_METHOD:
            self._tuning = self._scheduler.start(Priority.TUNING, "", work)

    def close(self) -> None:
        self._structure_left.set()
        # The tree can take gigabytes, which must not wait for a garbage collection.
        self.solver = BeliefWorker(None)
