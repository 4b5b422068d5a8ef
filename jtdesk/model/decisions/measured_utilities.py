"""Utility formulas that use a measured value itself, and not the interval that holds it."""

from dataclasses import replace

from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.findings import Evidence, measurement, state_weights
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.recipes.formula.scales import StateRanges


def measured_utilities(network: Network, evidence: Evidence) -> tuple[Node, ...]:
    """Those whose numbers the findings change, as they then are. They suit no other findings."""
    measured = {key for key, finding in evidence.items() if measurement(finding) is not None}
    changed = []
    for node in network.utilities if measured else ():
        if isinstance(formula := node.definition, UtilityFormula):
            scales = dict(formula.scales)
            for key in measured.intersection(scales, node.parents):
                scales[key] = _narrowed(network.node(key), scales[key], evidence)
            if scales != formula.scales:
                changed.append(replace(node, definition=replace(formula, scales=scales)))
    return tuple(changed)


def with_measured_utilities(network: Network, evidence: Evidence) -> Network:
    changed = {node.key: node for node in measured_utilities(network, evidence)}
    nodes = tuple([changed.get(node.key, node) for node in network.nodes])
    return replace(network, nodes=nodes) if changed else network


def _narrowed(node: Node, scale: StateRanges, evidence: Evidence) -> StateRanges:
    known, narrowed = measurement(finding := evidence[node.key]), dict(scale)
    for key, weight in zip(node.state_keys, state_weights(finding, node), strict=True):
        if weight and known and (stretch := scale[key]):
            low, high = (min(max(end, known.low), known.high) for end in stretch)
            narrowed[key] = low, high
    return narrowed
