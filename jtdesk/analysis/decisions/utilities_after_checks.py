"""The options' expected utilities after one check and after two, gathered from the engine."""

from collections.abc import Mapping
from contextlib import ExitStack
from itertools import accumulate

import numpy as np

from jtdesk.analysis.decisions.lookahead import Lookahead, finite
from jtdesk.analysis.decisions.value_of_information import check_values
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.measured_checks import check_rounds, engine_for
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.strategy import Options

MOST_SECONDS = 6
"""How many checks may follow another. Each of their results takes a propagation."""
_MOST_SECOND_RESULTS = 64


def price_of(network: Network, check: Node) -> float:
    """Its harm and its cost, in the utilities' unit. Without a rate, a cost does not count."""
    harm = check.check.harm if check.check else None
    return (harm or 0) + (check.cost or 0) * (network.utility_per_cost or 0)


class Prospects:
    """`checks` are in the order of the results, and continuous ones are cut into intervals."""

    def __init__(
        self,
        engine: Engine,
        network: Network,
        evidence: Evidence,
        options: Options,
        keys: list[NodeKey],
        cause: Cause | None,
        progress: Progress,
    ) -> None:
        rounds = check_rounds(engine, network, evidence, keys, progress)
        self.checks = [cut.node(key) for some, cut in rounds for key in some]
        self._is_whole = len(rounds) == 1
        self._starts = np.array([0, *accumulate(len(node.states) for node in self.checks)])
        self._prices = np.array([price_of(network, node) for node in self.checks], float)
        now = finite(np.array([options.utilities], float))
        self._option_count = now.shape[1]
        with ExitStack() as stack:
            self._values = []
            for some, cut in rounds:
                own = engine_for(engine, network, cut, progress)
                asked = [*some, *([cause.node] if cause and cause.node not in some else [])]
                values = stack.enter_context(check_values(own, evidence, asked, progress))
                self._values.append((values, sum(len(cut.node(key).states) for key in some)))
            self._gather(network, cause, now)

    def _gather(self, network: Network, cause: Cause | None, now: Floats) -> None:
        chances, after_one = self._weighed({})
        seconds = self._most_telling(chances, after_one, now[0])
        rows: list[dict[NodeKey, Floats]] = [{}]
        self.shares = np.ones(1)
        """Of the rows: with the cause and without it, or a single one if that is certain."""
        if cause is not None:
            values = self._values[0][0]
            found, columns = values.given({}), values.columns[cause.node]
            assert found is not None
            is_cause = np.arange(columns.stop - columns.start) == cause.position(network)
            masks = np.array([is_cause, ~is_cause], float)
            states = masks * found.chances[columns]
            if (shares := states.sum(axis=1)).all():
                self.shares, rows = (
                    shares,
                    [{cause.node: mask} for mask in masks * values.weights(cause.node)],
                )
                now = states / shares[:, None] @ finite(found.options[columns])
        ones = [self._weighed(row) for row in rows] if len(rows) > 1 else [(chances, after_one)]
        twos = [self._after_two(row, one[0], seconds) for row, one in zip(rows, ones, strict=True)]
        self.lookahead = Lookahead(
            now,
            np.array([each[0] for each in ones]),
            np.array([each[1] for each in ones]),
            self._starts,
            self._prices,
            np.array(seconds, np.int64),
            np.array(twos),
        )

    def _weighed(self, given: Mapping[NodeKey, Floats]) -> tuple[Floats, Floats]:
        """Each result's chance, and the options' utilities under it times that chance."""
        chances, utilities = [], []
        for values, count in self._values:
            if not count or (found := values.given(given)) is None:
                chances.append(np.zeros(count))
                utilities.append(np.zeros((count, self._option_count)))
            else:
                chances.append(found.chances[:count])
                utilities.append(chances[-1][:, None] * finite(found.options[:count]))
        return np.concatenate(chances), np.concatenate(utilities)

    def _after_two(self, row: dict[NodeKey, Floats], chances: Floats, seconds: list[int]) -> Floats:
        found = [np.zeros((len(chances), 0, self._option_count))]
        for at in seconds:
            node = self.checks[at]
            for result, only in enumerate(np.eye(len(node.states)), self._starts[at]):
                given = {**row, node.key: only * row.get(node.key, 1)}
                found.append(chances[result] * self._weighed(given)[1][:, None])
        return np.concatenate(found, axis=1)

    def _most_telling(self, chances: Floats, after_one: Floats, now: Floats) -> list[int]:
        """The checks that move the options furthest against each other, less their prices."""
        if len(self.checks) < 2:
            return []
        best = int(now.argmax())
        gaps = (after_one - after_one[:, [best]]) - chances[:, None] * (now - now[best])
        moves = np.add.reduceat(np.abs(gaps).max(axis=1), self._starts[:-1])
        seconds, room = [], _MOST_SECOND_RESULTS
        for at in np.argsort(self._prices - moves, kind="stable").tolist():
            node = self.checks[at]
            # The intervals of a continuous check exist in its own round alone.
            is_shared = self._is_whole or not node.is_continuous
            if moves[at] > 0 and is_shared and len(node.states) <= room:
                seconds.append(at)
                room -= len(node.states)
        return seconds[:MOST_SECONDS]
