"""A model with time as an ordinary network, with a node for each step.

Every question is asked of that network. Its keys are addresses, and the nodes that have one
definition are linked.
"""

from collections.abc import Iterable
from dataclasses import replace

from jtdesk.model.address import key_and_step
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.step_copies import Steps

_STEP_GAP = 260.0
"""Between the rightmost node of a step and the leftmost of the next, in the diagram."""


def unroll(
    network: Network, now: int | None = None, drawn: bool = False, findings: Evidence | None = None
) -> Network:
    """A model without time is returned as it is.

    Causes, checks and the complaint are marked only at the step `now`, by default the last.
    The nodes have positions only if they are to be `drawn`. `findings` replace the model's.
    """
    if (timeline := network.timeline) is None:
        return network
    kept = vars(network).get("_unrolling")
    if kept is None or kept.timeline != timeline:
        kept = vars(network)["_unrolling"] = Steps(network)
    marked = kept.marked(now := timeline.steps - 1 if now is None else now)
    diagram = _diagram(network, marked) if drawn else Diagram()
    flat = replace(
        network,
        nodes=marked.nodes,
        diagram=diagram,
        findings=network.findings if findings is None else findings,
        timeline=None,
        template=network,
        now=now,
    )
    vars(flat)["_steps"] = kept
    return flat.following(marked)


def has_same_steps(one: Network, other: Network) -> bool:
    """Whether both are unrolled from the same nodes, so that at most their marks differ."""
    return vars(one).get("_steps", one) is vars(other).get("_steps")


def present_name(network: Network, name: str) -> str:
    """The identifier with the present step, if it lacks one and needs it."""
    stepped = f"{name}@{network.now}"
    return stepped if network.template is not None and stepped in network.by_name else name


def known_at(evidence: Evidence, step: int) -> Evidence:
    """The findings of a model with time, without those of later steps."""
    return {at: each for at, each in evidence.items() if (key_and_step(at)[1] or 0) <= step}


def findings_at(evidence: Evidence, step: int) -> Evidence:
    """The findings outside time and at this step, by the nodes' keys."""
    located = ((key_and_step(address), each) for address, each in evidence.items())
    return {key: each for (key, at), each in located if at in (None, step)}


def latest_step(addresses: Iterable[NodeKey]) -> int:
    return max((key_and_step(each)[1] or 0 for each in addresses), default=0)


def _diagram(network: Network, flat: Network) -> Diagram:
    """The steps side by side. Nodes outside time stay where they are."""
    old, positions, colours = network.diagram, {}, {}
    across = [x for x, _ in old.positions.values()]
    width = max(across, default=0) - min(across, default=0) + _STEP_GAP
    for node in flat.nodes:
        key, step = key_and_step(node.key)
        if (clone := network.node(key).clone) is not None:
            key, step = clone.node, -1
        if key in old.positions:
            x, y = old.positions[key]
            positions[node.key] = x + width * (step or 0), y
        if key in old.colours:
            colours[node.key] = old.colours[key]
    return Diagram(positions, colours, old.notes)
