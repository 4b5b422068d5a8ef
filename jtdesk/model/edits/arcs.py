"""Adding and removing arcs."""

from collections import deque
from dataclasses import replace

from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.nodes import ParentJoint, without_parents
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.validation import cycle_error


def add_arc(network: Network, parent: NodeKey, child: NodeKey) -> Network:
    """Make `parent` the child's last parent. Its rows are copied, so no belief moves."""
    node = network.node(child)
    if network.is_undirected:
        raise ModelError("A Markov random field has factors, not arcs.")
    if parent in node.parents:
        label = network.node(parent).label
        raise ModelError(f"There is already an arc from “{label}” to “{node.label}”.")
    if path := directed_path(network, child, parent):
        raise cycle_error(network, [parent, *path], "That arc would close a loop")
    return with_reshaped(network, replace(node, parents=(*node.parents, parent)))


def remove_arc(
    network: Network, parent: NodeKey, child: NodeKey, parent_joint: ParentJoint | None = None
) -> Network:
    """Average the child's rows over the parent. With `parent_joint`, its prior does not move."""
    return with_nodes(network, [without_parents(network, child, {parent}, parent_joint)])


def directed_path(network: Network, start: NodeKey, end: NodeKey) -> list[NodeKey]:
    """The nodes of a shortest path along the arcs, ends included; empty if there is none."""
    onward: dict[NodeKey, NodeKey] = {end: end}
    waiting = deque([end])
    while waiting and start not in onward:
        key = waiting.popleft()
        for parent in network.node(key).parents:
            if parent not in onward:
                onward[parent] = key
                waiting.append(parent)
    if start not in onward:
        return []
    path = [start]
    while path[-1] != end:
        path.append(onward[path[-1]])
    return path
