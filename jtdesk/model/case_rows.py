"""Many cases at once, as case files hold them: a node is in a state, uncertain, or missing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.findings import (
    Evidence,
    Finding,
    Is,
    IsNot,
    Likelihood,
    finding_within,
    measurement,
    state_weights,
    summary,
)
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey

MISSING = -1

States = NDArray[np.int16]
"""A row for each case and a column for each node. An entry is a state's position, or MISSING."""

Likelihoods = Mapping[NodeKey, Floats]
"""For each node with an uncertain value in some case, a row for each case and a column for each
state. An uncertain value is MISSING among the states. Any other has a row of ones here."""

Values = Mapping[NodeKey, Floats]
"""For each node whose value a formula can use, a row for each case: a `Range`, or NaN."""
NO_VALUE = (np.nan,) * len(Range._fields)


@dataclass(frozen=True)
class CaseRows:
    states: States
    weights: Floats
    """How many times each case occurred."""
    numbers: Integers
    """Each case's row in its file, counted as a spreadsheet does."""
    likelihoods: Likelihoods = field(default_factory=dict)
    values: Values = field(default_factory=dict)
    named: Mapping[NodeKey, Floats] = field(default_factory=dict)
    """By cause: 1 where it is named as the fault found, and -1 where it may have gone unnamed."""
    repairs: Mapping[NodeKey, Floats] = field(default_factory=dict)
    """By cause, its place among the case's repairs, from 1. Negative if the complaint then went."""

    @property
    def mappings(self) -> tuple[Mapping[NodeKey, Floats], ...]:
        return self.likelihoods, self.values, self.named, self.repairs

    def __len__(self) -> int:
        return len(self.states)

    def where(self, chosen: Flags | Integers) -> CaseRows:
        mappings = ({key: rows[chosen] for key, rows in each.items()} for each in self.mappings)
        return CaseRows(self.states[chosen], self.weights[chosen], self.numbers[chosen], *mappings)

    def has_finding(self, network: Network) -> Flags:
        """For each case and node, whether it has a state or an uncertain value."""
        flags: Flags = self.states != MISSING
        for key, rows in self.likelihoods.items():
            flags[:, network.index[key]] |= (rows != 1).any(axis=1)
        for key, rows in self.values.items():
            flags[:, network.index[key]] |= rows[:, 0] < rows[:, 1]
        return flags

    def uncertain_findings(self, network: Network, row: int) -> Evidence:
        """What the row's states do not tell: its uncertain values and its measurements."""
        findings = {
            key: uncertain_finding(network.node(key), rows[row].tolist())
            for key, rows in self.likelihoods.items()
            if (rows[row] != 1).any()
        }
        for key, rows in self.values.items():
            node, at = network.node(key), self.states[row, network.index[key]]
            if (known := range_in(rows[row])) is None:
                continue
            if known.is_value and at != MISSING:
                findings[key] = Is(node.state_keys[at], known.low)
            elif not known.is_value and (found := finding_within(node, known)):
                findings[key] = found
        return findings

    @staticmethod
    def joined(blocks: Iterable[CaseRows]) -> CaseRows:
        parts = list(blocks)

        def whole(at: int, blank: float) -> dict[NodeKey, Floats]:
            shapes = {k: rows.shape[1:] for part in parts for k, rows in part.mappings[at].items()}
            return {
                key: np.concatenate(
                    [p.mappings[at].get(key, np.full((len(p), *shape), blank)) for p in parts]
                )
                for key, shape in shapes.items()
            }

        arrays = zip(*((part.states, part.weights, part.numbers) for part in parts), strict=True)
        states, weights, numbers = map(np.concatenate, arrays)
        return CaseRows(states, weights, numbers, *map(whole, range(4), (1.0, np.nan, 0.0, 0.0)))


def range_in(row: Floats) -> Range | None:
    """What a row of `Values` says."""
    low, high, includes_low, includes_high = row.tolist()
    return None if np.isnan(low) else Range(low, high, bool(includes_low), bool(includes_high))


def distinct_rows(*parts: NDArray[Any]) -> tuple[Integers, Integers]:
    """Of these arrays side by side: the first row of each kind, and each row's kind."""
    packed = np.hstack([np.ascontiguousarray(part).view(np.uint8) for part in parts])
    whole_rows = packed.view(f"V{packed.shape[1]}").ravel()
    return np.unique(whole_rows, return_index=True, return_inverse=True)[1:]


def value_matters(network: Network, key: NodeKey) -> bool:
    """Whether a number in this node's column can tell more than its state does."""
    users = (network.node(each).definition for each in (key, *network.children[key]))
    has_intervals = any(state.interval for state in network.node(key).states)
    return network.node(key).is_continuous or (
        has_intervals
        and any(it.uses_measurements or isinstance(it, UtilityFormula) for it in users)
    )


def findings_of(network: Network, case: States, uncertain: Evidence) -> Evidence:
    """In the order of the nodes."""
    findings: dict[NodeKey, Finding] = {}
    for node, at in zip(network.nodes, case.tolist(), strict=True):
        if node.key in uncertain:
            findings[node.key] = uncertain[node.key]
        elif at != MISSING:
            findings[node.key] = Is(node.state_keys[at])
    return findings


def uncertain_finding(node: Node, likelihoods: Sequence[float]) -> Finding:
    weights = dict(zip(node.state_keys, likelihoods, strict=True))
    if set(likelihoods) == {0, 1}:
        return IsNot(frozenset(key for key, weight in weights.items() if not weight))
    return Likelihood(weights)


def uncertain_text(finding: Finding, node: Node) -> str:
    """Such as "low or mid", or "low (0.8) or mid (0.2)". A plain finding is just its state."""
    if isinstance(finding, Is) or measurement(finding):
        return summary(finding, node)
    pairs = zip(node.states, state_weights(finding, node), strict=True)
    return " or ".join(
        f"{state.label} ({weight:.3g})" if isinstance(finding, Likelihood) else state.label
        for state, weight in pairs
        if weight
    )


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
