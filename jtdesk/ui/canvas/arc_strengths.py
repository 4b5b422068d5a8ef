"""Keeping each arc's strength of influence up to date, in the background."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from jtdesk.analysis.arc_strength import arc_strengths
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, NetworkInput, engine_query, has_same_numbers
from jtdesk.document.selection import Arc
from jtdesk.model.arrays import Floats
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.engine.engine import Engine


class ArcStrengths:
    def __init__(self, document: Document, on_change: Callable[[], None]) -> None:
        self._document = document
        self.query: LiveQuery[dict[Arc, float]] = engine_query(
            document,
            lambda: (NetworkInput(document.network, has_same_numbers), self._can_weigh),
            lambda: partial(_work, document.moment.step) if self._can_weigh else None,
            Priority.ANALYSIS,
            "Weighing the arcs…",
        )
        self.query.listeners.append(on_change)
        self._listed: tuple[object, Floats] | None = None

    @property
    def _can_weigh(self) -> bool:
        return self._document.answer is not None and not self._document.network.is_undirected

    def of(self, arc: Arc) -> float | None:
        return (self.query.result or {}).get(arc) if self.query.is_wanted else None

    def listed(self, network: Network) -> Floats | None:
        """In the order of the network's arcs, with 0 for those that have no figure.

        Until new figures come these are the old ones, so that typing does not make arcs blink.
        """
        values = self.query.value
        if not (self.query.is_wanted and values and isinstance(values, dict)):
            return None
        if self._listed is None or self._listed[0] != (network.nodes, values):
            widths = np.array([values.get(arc, 0.0) for arc in network.arcs()])
            self._listed = (network.nodes, values), widths
        return self._listed[1]


def _work(step: int, engine: Engine, network: Network, progress: Progress) -> dict[Arc, float]:
    """With time, the arcs are the model's own, and parents weigh as they do at this step."""
    model, beliefs = network.template or network, engine.beliefs({}, progress)

    def prior(key: NodeKey) -> list[float]:
        address = model.address(key, step)
        is_before_start = address not in network.index
        return beliefs.of(model.address(model.original(key), 0) if is_before_start else address)

    return arc_strengths(model, prior, progress)
