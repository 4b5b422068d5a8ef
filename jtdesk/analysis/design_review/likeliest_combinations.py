"""The likeliest combinations of causes in any network, by branch and bound on propagations."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause, nodes_of
from jtdesk.engine.probe import Probe
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey

_MOST_STEPS = 1000


class Combinations:
    """The probe has the failure as its only finding. Probabilities are joint with the failure."""

    def __init__(self, probe: Probe, failure: NodeKey, causes: Sequence[Cause]) -> None:
        self._probe, self._failure, network = probe, failure, probe.network
        self._nodes = nodes_of(causes)
        self._causes = {key: [c for c in causes if c.node == key] for key in self._nodes}
        self._absent = {key: np.ones(len(network.node(key).states)) for key in self._nodes}
        for cause in causes:
            self._absent[cause.node][cause.position(network)] = 0
        self._given: dict[tuple[Cause, ...], float] = {}
        self.is_complete = True

    def _weights(self, present: Sequence[Cause], settled: int) -> dict[NodeKey, Floats]:
        """These causes are present, and no other among the first so many nodes."""
        weights = {key: self._absent[key] for key in self._nodes[:settled]}
        for cause in present:
            size = len(self._absent[cause.node])
            weights[cause.node] = np.eye(size)[cause.position(self._probe.network)]
        return weights

    def _log_chance(self, weights: dict[NodeKey, Floats]) -> float:
        found = self._probe.suppose(weights)
        return -math.inf if found is None else found.log_evidence or 0.0

    def _log_fails(self, present: tuple[Cause, ...]) -> float:
        """Given just these causes."""
        if present not in self._given:
            weights = self._weights(present, len(self._nodes))
            self._given[present] = both = self._log_chance(weights)
            if both > -math.inf:
                self._given[present] -= self._log_chance({**weights, self._failure: np.ones(1)})
        return self._given[present]

    def __iter__(self) -> Iterator[tuple[tuple[Cause, ...], float]]:
        """The likeliest first. In each, every cause makes the failure likelier."""
        probe, ticket, count = self._probe, itertools.count(), len(self._nodes)
        # Past the last node, an entry is a whole combination, with its own probability.
        queue: list[tuple[float, int, tuple[Cause, ...], int]] = [(0.0, 0, (), 0)]
        for _ in range(_MOST_STEPS):
            if not queue:
                return
            rarity, _, present, settled = heapq.heappop(queue)
            if settled > count:
                fewer = (present[:at] + present[at + 1 :] for at in range(len(present)))
                if all(self._log_fails(each) < self._log_fails(present) - 1e-9 for each in fewer):
                    yield present, math.exp(-rarity)
                continue
            if (whole := self._log_chance(self._weights(present, count))) > -math.inf:
                heapq.heappush(queue, (-whole, next(ticket), present, count + 1))
            rest = self._nodes[settled:] if self._log_fails(present) < -1e-9 else []
            found = probe.suppose(self._weights(present, settled), rest) if rest else None
            for at, key in enumerate(rest if found else (), settled + 1):
                for cause in self._causes[key]:
                    assert found is not None
                    if share := found.marginals[probe.span(key)][cause.position(probe.network)]:
                        bound = (found.log_evidence or 0.0) + math.log(share)
                        heapq.heappush(queue, (-bound, next(ticket), (*present, cause), at))
        self.is_complete = not queue
