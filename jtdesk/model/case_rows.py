"""Many cases at once, as case files hold them: each node is in a state, or its value is missing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.findings import Evidence, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node

MISSING = -1

States = NDArray[np.int16]
"""A row for each case and a column for each node. An entry is a state's position, or MISSING."""


@dataclass(frozen=True)
class CaseRows:
    states: States
    weights: Floats
    """How many times each case occurred."""
    numbers: Integers
    """Each case's row in its file, counted as a spreadsheet does."""

    def __len__(self) -> int:
        return len(self.states)

    def where(self, chosen: Flags | Integers) -> CaseRows:
        return CaseRows(self.states[chosen], self.weights[chosen], self.numbers[chosen])

    @staticmethod
    def joined(blocks: Iterable[CaseRows]) -> CaseRows:
        parts = [(block.states, block.weights, block.numbers) for block in blocks]
        return CaseRows(*map(np.concatenate, zip(*parts, strict=True)))


def findings_of(network: Network, case: States) -> Evidence:
    pairs = zip(network.nodes, case.tolist(), strict=True)
    return {node.key: Is(node.state_keys[at]) for node, at in pairs if at != MISSING}


def flagged(network: Network, flags: Flags) -> list[Node]:
    """The nodes for which any case has its flag set."""
    return [network.nodes[at] for at in np.flatnonzero(flags.any(axis=0))]


def listed_rows(numbers: Iterable[int], count: int) -> str:
    """Such as "rows 3, 8 and 12 more", from the first few of `count` rows."""
    shown = [f"{number}" for number, _ in zip(numbers, range(5), strict=False)]
    if count > len(shown):
        shown.append(f"{count - len(shown):,} more")
    return f"rows {', '.join(shown[:-1])} and {shown[-1]}" if count > 1 else f"row {shown[0]}"


def rough_count(cases: float) -> str:
    """A number of cases, which is fractional where values were inferred, in a few digits."""
    return f"{cases:,.0f}" if cases >= 100 else f"{round(cases, 1 if cases >= 1 else 3):g}"
