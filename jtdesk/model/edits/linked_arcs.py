"""Repeating a change of one linked node's arcs in the others."""

from dataclasses import replace

from jtdesk.model.edits.clones import with_clone
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import CycleError
from jtdesk.model.graphs import reachable
from jtdesk.model.links import can_share, defined_like, linked_sets, members
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.validation import parents_first


class _NoCounterpart(Exception):
    pass


def with_arcs_followed(network: Network, old: Network) -> Network:
    """All follow or none, since half of a reversal would change the beliefs."""
    result = network
    try:
        for link, nodes in linked_sets(network).items():
            known = [n for n in nodes if n.key in old.index and old.node(n.key).link == link]
            leader = next((n for n in known if _is_rewired(network, old, n)), None)
            for node in known if leader else ():
                if leader and node.parents == old.node(node.key).parents:
                    result = _following(result, old, leader, node)
        if result is not network:
            parents_first(result)
    except (_NoCounterpart, CycleError):
        return network
    return result


def _is_rewired(network: Network, old: Network, node: Node) -> bool:
    """Not by moving an arc to another input, by deleting a parent, or as a clone follows."""
    before, now = old.node(node.key).parents, node.parents
    if before == now:
        return False
    if node.clone and network.node(node.clone.node).parents != old.node(node.clone.node).parents:
        return False
    lost, gained = set(before) - set(now), set(now) - set(before)
    if not all(old.original(key) in network.index for key in lost):
        return False
    is_reversed = any(
        key in network.index and node.key in network.node(key).parents for key in lost
    )
    return is_reversed or not (lost and gained)


def _following(network: Network, old: Network, leader: Node, node: Node) -> Network:
    theirs = dict(zip(old.node(leader.key).parents, node.parents, strict=True))
    for lost in theirs.keys() - set(leader.parents):
        one, other = old.original(lost), old.original(theirs[lost])
        is_reversed = one == lost and leader.key in network.node(lost).parents
        if other not in (n.key for n in members(old, one)) or (is_reversed and one == other):
            raise _NoCounterpart
    for key in (key for key in leader.parents if key not in theirs):
        parent, *ends = map(network.original, (key, leader.key, node.key))
        theirs[key] = _counterpart(old, parent, ends[0], ends[1], is_delayed=parent != key)
        if clone := network.node(key).clone:
            if not network.is_timed(network.node(theirs[key])) or node.is_static:
                raise _NoCounterpart
            network = with_clone(network, clone := replace(clone, node=theirs[key]))
            theirs[key] = network.clones[clone].key
    parents = tuple([theirs[key] for key in leader.parents])
    trends = {key: way for key, way in node.trends.items() if key in parents}
    source = network.family(leader.key)
    family = Family(
        replace(network.node(node.key), parents=parents, trends=trends),
        tuple(map(network.node, parents)),
    )
    if len(set(parents)) < len(parents) or not can_share(source, family):
        raise _NoCounterpart
    return with_nodes(network, [defined_like(source, family)])


def _counterpart(
    old: Network, parent: NodeKey, leader: NodeKey, key: NodeKey, is_delayed: bool
) -> NodeKey:
    """What is to `key` as the new parent is to the leader: its copy, or an input of both."""
    if parent == leader:
        return key
    own, other = _part(old, leader), _part(old, key)
    is_known = parent in old.index
    copies = [n.key for n in members(old, parent) if n.key != parent] if is_known else []
    found = [each for each in copies if each in other]
    if parent in own and own != other and len(found) == 1:
        return found[0]
    is_child = is_known and not is_delayed and leader in old.node(parent).parents
    if copies or is_child or (parent in own) != (parent in other):
        raise _NoCounterpart
    return parent


def _part(network: Network, key: NodeKey) -> set[NodeKey]:
    """The node's group, or else the linked nodes that arcs join it to."""
    if group := network.diagram.group_of.get(key):
        return set(group.nodes)

    def neighbours(at: NodeKey) -> list[NodeKey]:
        near = (*network.node(at).parents, *network.children[at])
        originals = map(network.original, near)
        return [each for each in originals if network.node(each).link is not None]

    return reachable([key], neighbours)
