"""One method's compiled engine, kept in step with the network and forked for other threads."""

from collections.abc import Callable, Generator, Hashable
from threading import Lock
from typing import TypeVar

from jtdesk.engine.concurrent_questions import is_cheap_to_fork
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.model.change import is_same_model
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import has_same_steps

_Result = TypeVar("_Result")
EngineWork = Callable[[Engine, Network, Progress], _Result | Generator[_Result, None, None]]


class EngineCache:
    """Thread-safe."""

    def __init__(self, method: str, memory_mb: float | None) -> None:
        self.method, self.memory_mb = method, memory_mb
        self._lock = Lock()
        self._engine: Engine | None = None
        self._forks: dict[Hashable, Engine] = {}

    @property
    def is_cheap_to_fork(self) -> bool:
        """It never waits for the lock."""
        engine = self._engine
        return engine is not None and is_cheap_to_fork(engine)

    def engine(self, network: Network, progress: Progress) -> Engine:
        """The engine that answers clicks. Only one thread may ask for it."""
        with self._lock:
            # An engine that fails halfway through must not answer again.
            old, self._engine = self._engine, None
            if old is not None and not _is_alike(old.network, network):
                self._forks = {}
            self._engine = self._updated(old, network, progress)
            return self._engine

    def fork(self, owner: Hashable, network: Network, progress: Progress) -> Engine:
        """An engine for one owner, who gets the same one until the model changes."""
        with self._lock:
            forks, shared = self._forks, self._engine
            own = forks.pop(owner, None)
            if own is None or not _is_alike(own.network, network):
                is_fit = shared is not None and _is_alike(shared.network, network)
                source = shared if is_fit or own is None else own
                own = None if source is None else source.fork()
        # Outside the lock, so that no click waits for a compile of some other model.
        forks[owner] = own = self._updated(own, network, progress)
        return own

    def tune(self, progress: Progress) -> None:
        """Look for a better tree and take it up. Cancel this before the structure changes."""
        with self._lock:
            quick = self._engine
        if quick is None or quick.is_tuned:
            return
        tuned = quick.tuned(progress)
        with self._lock:
            progress.check()
            if self._engine is quick:
                tuned.reload(quick.network, progress)
                self._engine, self._forks = tuned, {}

    def _updated(self, engine: Engine | None, network: Network, progress: Progress) -> Engine:
        if engine is not None:
            engine.reload(network, progress)
            return engine
        return compile_network(network, self.method, "quick", self.memory_mb, progress=progress)


def _is_alike(old: Network, new: Network) -> bool:
    return is_same_model(old, new) or has_same_steps(old, new)
