"""The rules that a model with time obeys."""

from jtdesk.model import limits
from jtdesk.model.address import STEP_STRIDE
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, Node, NodeKind
from jtdesk.model.timeline import unmarked

_MOST_DECISIONS = 1_000
"""Finding what bears on each decision takes time by the square of their number."""


def lag_of(node: Node) -> int:
    """How many steps back an arc from this node reaches."""
    return max(-node.clone.step, 0) if node.clone else 0


def defining_nodes(network: Network) -> list[Node]:
    """The nodes whose definitions are in use, each after its clones."""
    if (timeline := network.timeline) is None:
        return list(network.nodes)
    used = (node for node in network.nodes if timeline.has_past or not lag_of(node))
    index = network.index
    return sorted(used, key=lambda n: (index[n.clone.node], 0) if n.clone else (index[n.key], 1))


def first_steps(network: Network, node: Node) -> list[int]:
    """The steps from which the node needs a definition other than its own, for want of parents."""
    lags = sorted({0, *(lag_of(network.node(key)) for key in node.parents)})
    is_exempt = network.timeline is None or network.timeline.has_past
    return [] if is_exempt or node.clone or node.kind is NodeKind.DECISION else lags[:-1]


def definers(network: Network, node: Node) -> list[Node]:
    """The nodes that hold its definitions, in order of time: any of its clones, and then itself."""
    has_past = network.timeline is not None and network.timeline.has_past
    own = (
        clone
        for clone, each in network.clones.items()
        if clone.node == node.key and (clone.step >= 0 or (has_past and network.children[each.key]))
    )
    return [*(network.clones[c] for c in sorted(own, key=lambda clone: clone.step)), node]


def validate_time(network: Network) -> None:
    if (timeline := network.timeline) is None:
        if any(node.clone for node in network.nodes):
            raise ModelError("A node stands for another step, but the model has no steps.")
        return
    check_unrolled_size(network)
    if network.is_undirected:
        raise ModelError("A Markov random field cannot have steps of time.")
    if not timeline.unit.strip():
        raise ModelError("A step needs a name, such as “month”.")
    if max(network.index, default=0) >= STEP_STRIDE:
        raise ModelError("A node's key is too large for a model with time.")
    if len(network.clones) < sum(node.clone is not None for node in network.nodes):
        raise ModelError("Two nodes stand for the same node at the same step.")
    for node in network.nodes:
        if "@" in node.name:
            raise ModelError(f"With time, “@” gives a step, so “{node.name}” is no identifier.")
        if node.clone:
            _validate_clone(network, node, node.clone)
        for step in first_steps(network, node):
            if Clone(node.key, step) not in network.clones:
                raise ModelError(f"“{node.label}” has no table for {timeline.text(step)}.")
        if node.is_static:
            _validate_static(network, node)


def check_unrolled_size(network: Network) -> None:
    assert network.timeline is not None
    limits.check_step_count(steps := network.timeline.steps)
    timed = [node for node in network.nodes if network.is_timed(node)]
    once = sum(
        node.is_static or bool(node.clone and network.timeline.has_past) for node in network.nodes
    )
    decisions = sum(node.kind is NodeKind.DECISION for node in timed)
    for count, room, limit in [
        (len(timed), limits.NODES - once, f"{limits.NODES:,} nodes"),
        (decisions, _MOST_DECISIONS, f"{_MOST_DECISIONS:,} decisions"),
    ]:
        if count * steps > room:
            raise LimitError(
                f"Over {steps:,} steps the model would have more than {limit}, which is the "
                f"limit. {room // count:,} steps fit."
            )


def _validate_clone(network: Network, node: Node, clone: Clone) -> None:
    original = network.node(clone.node) if clone.node in network.index else None
    if original is None or original.clone or original.is_static or node.is_static:
        raise ModelError(f"“{node.label}” stands for a node that has no steps.")
    if node.states != unmarked(original.states):
        raise ModelError(f"“{node.label}” must have the states of “{original.label}”.")
    parents = [network.node(key) for key in node.parents]
    has_past = network.timeline is not None and network.timeline.has_past
    if clone.step >= 0:
        is_sound = not (has_past or network.children[node.key]) and node.kind is original.kind
        is_sound = is_sound and all(lag_of(parent) <= clone.step for parent in parents)
    elif has_past:
        is_sound = clone.step == -1 and all(lag_of(each) or each.is_static for each in parents)
    else:
        is_sound = not parents
    if not is_sound:
        raise ModelError(f"“{node.label}” cannot have these arcs.")
    if clone.step < 0 and original.kind is NodeKind.UTILITY:
        raise ModelError(f"“{original.label}” is a utility, so it cannot act on a later step.")


def _validate_static(network: Network, node: Node) -> None:
    """A node outside time reads the last step, so it cannot also act on the steps."""
    timed = [parent for parent in map(network.node, node.parents) if not parent.is_static]
    for parent in (parent for parent in timed if parent.clone):
        raise ModelError(f"“{node.label}” is outside time, so it has no “{parent.label}”.")
    later = map(network.node, network.with_descendants([node.key]) if timed else ())
    for child in (child for child in later if not child.is_static):
        raise ModelError(
            f"“{node.label}” is outside time, so it cannot both follow “{timed[0].label}” and "
            f"act on “{child.label}”, which change from step to step."
        )
