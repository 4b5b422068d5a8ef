"""Asking several questions so that a slow one holds up no other."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import suppress
from threading import Event
from typing import TypeVar

from jtdesk.engine.engine import Engine
from jtdesk.inference.errors import Impossible
from jtdesk.inference.methods.gate_sweeps import GateSweeps
from jtdesk.model.findings import Evidence, repairs_in
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress

_Result = TypeVar("_Result")

_PATIENCE_SECONDS = 2.0
_WORK_SPACES = 10
"""So many must fit the budget: one for each part of a diagnosis, and room for other work."""


def is_cheap_to_fork(engine: Engine) -> bool:
    return _WORK_SPACES * engine.work_space_mb <= engine.memory_mb


def quick_nodes(engine: Engine, evidence: Evidence, progress: Progress) -> list[NodeKey] | None:
    """The causes and what else one sweep answers, if all beliefs would take far longer."""
    if engine.tree is not None and not repairs_in(evidence):
        return None
    solving, flat = engine.after_repairs(evidence, progress)
    # Whoever asks for the beliefs next is told of impossible findings.
    with solving.probe(flat, progress) as probe, suppress(Impossible):
        if probe.continuous is None and isinstance(probe.solver, GateSweeps):
            slow, nodes = probe.solver.slow_variables(probe.weights), engine.network.nodes
            keys = [n.key for n in nodes if probe.map.variable(n.key) not in slow or n.cause_states]
            return keys if len(keys) < len(nodes) else None
    return None


def as_ready(
    engine: Engine, questions: Mapping[str, Callable[[Engine, Progress], _Result]]
) -> Iterator[tuple[str, _Result]]:
    """The answers in order, but that a slow one goes on beside the others and comes last."""
    progress, slow = Progress(stop := Event()), dict[Future[_Result], str]()
    patience = _PATIENCE_SECONDS if is_cheap_to_fork(engine) else None
    with ThreadPoolExecutor(len(questions)) as pool:
        try:
            for name, ask in questions.items():
                running = pool.submit(ask, engine.fork() if patience else engine, progress)
                if wait([running], patience).done:
                    yield name, running.result()
                else:
                    slow[running] = name
            yield from ((slow[each], each.result()) for each in as_completed(slow))
        finally:
            stop.set()
