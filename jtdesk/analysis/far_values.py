"""Measured values so far out under every curve that they are more likely slips."""

import math

import numpy as np

from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, describe, measurement
from jtdesk.model.measurements import MeasuredTable, Measurements, Range
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.recipes.formula.conditional_distribution import Conditional
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.text.phrases import joined

_FAR_TAIL = 1e-6
"""The page has the same limit, in `formula.js`."""
_MOST_NAMED = 4


class FarValues:
    """Keeps its verdicts while the nodes stay, so that a click costs nothing for a long series."""

    def __init__(self) -> None:
        self._nodes: object = None
        self._known: dict[NodeKey, tuple[Measurements, bool]] = {}

    def among(self, network: Network, evidence: Evidence) -> Evidence:
        if (nodes := (network.template or network).nodes) is not self._nodes:
            self._nodes, self._known = nodes, {}
        measured = {key: known for key, each in evidence.items() if (known := measurement(each))}
        far = {}
        for key in measured:
            used = {k: measured[k] for k in (key, *network.node(key).parents) if k in measured}
            if key not in self._known or self._known[key][0] != used:
                self._known[key] = used, _is_far(network.family(key), used)
            if self._known[key][1]:
                far[key] = evidence[key]
        return far


def doubts(network: Network, far: Evidence) -> list[str]:
    """One sentence on these findings, if there are any."""
    named = [f"“{describe(each, network.node(key))}”" for key, each in far.items()]
    advice = "Check the value and its unit before you trust any figure."
    text = f"{joined(named, _MOST_NAMED)}: far outside what this model expects. {advice}"
    return [text] if far else []


def far_value_notices(network: Network, evidence: Evidence) -> list[str]:
    return doubts(network, FarValues().among(network, evidence))


def measured_cells(family: Family, measurements: Measurements) -> MeasuredTable | None:
    """None where the node has its usual table, or none because a number behind it is unknown."""
    if (equation := equation_of(family)) is None:
        return family.node.definition.measured(family, measurements, UNWATCHED)
    conditional = Conditional(family, equation, measurements)
    return conditional.table() if conditional.is_plain else None


def _is_far(family: Family, measurements: Measurements) -> bool:
    """Whether, in every row, hardly any of the curve lies on one side of the value or range."""
    key, width = family.node.key, len(family.node.states)
    known, tails = measurements[key], []
    try:
        own = measured_cells(family, measurements)
        if own is None or not (own.is_density if known.is_value else own.weighs_own):
            return False
        for side in {Range(high=known.high), Range(low=known.low)} - {Range()}:
            if (table := measured_cells(family, {**measurements, key: side})) is None:
                return False
            tails.append(table.cells.reshape(-1, width).sum(axis=1) * math.exp(table.log_scale))
    except JtdeskError:
        return False  # Inference says what is wrong.
    return bool(tails and np.min(tails, axis=0).max() < _FAR_TAIL)
