"""Keeping links true after any edit: the other members follow, or else the link ends.

1. States, units and kinds follow.  2. Arcs follow, if each has one counterpart.
3. Clones are fitted.  4. Definitions follow, among members whose rows still mean the same.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from jtdesk.model.edits.clones import with_clones_fitted
from jtdesk.model.edits.continuous import make_continuous, make_discrete
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.kinds import change_kind
from jtdesk.model.edits.linked_arcs import with_arcs_followed
from jtdesk.model.edits.new_parent import like_states
from jtdesk.model.links import (
    can_share,
    defined_like,
    is_shared,
    linked_sets,
    state_meanings,
    states_like,
)
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.time_rules import lag_of


def settled(network: Network, old: Network) -> Network:
    """What an edit of `old` gave, with links and clones in line. Raises ModelError."""
    if network.nodes is old.nodes or all(node.link is None for node in network.nodes):
        return with_clones_fitted(network, old)
    edited = {node.key for node in network.nodes if _is_redefined(old, node)}
    network = with_arcs_followed(_with_states_followed(network, old), old)
    network = with_clones_fitted(network, old)
    network = _with_definitions_shared(network, old, edited, of_clones=False)
    if network.clones:
        network = _with_definitions_shared(_with_clones_linked(network, old), old, edited, True)
    return network


def unlink(network: Network, keys: Collection[NodeKey]) -> Network:
    """Each keeps its numbers, which are now its own."""
    chosen = set(keys)
    nodes = (n for n in network.nodes if (n.clone.node if n.clone else n.key) in chosen)
    return with_nodes(network, (replace(n, link=None) for n in nodes if n.link is not None))


def with_links(network: Network, sets: Collection[Collection[NodeKey]]) -> Network:
    """Give each set of nodes a new link, and a single node none."""
    if not sets:
        return network
    first = next(network.new_node_keys())
    nodes = (
        replace(network.node(key), link=link if len(keys) > 1 else None)
        for link, keys in enumerate(sets, first)
        for key in keys
    )
    return replace(with_nodes(network, nodes), next_key=first + len(sets))


def holds_table(network: Network, node: Node) -> bool:
    """False for a clone that only serves as a parent."""
    return not lag_of(node) or (network.timeline is not None and network.timeline.has_past)


def _with_clones_linked(network: Network, old: Network) -> Network:
    """New clones that hold a table are linked, as their nodes are."""
    sets: dict[tuple[int, int], list[NodeKey]] = {}
    for clone, node in network.clones.items():
        link = network.node(clone.node).link
        is_new = node.key not in old.index and node.link is None
        if is_new and link is not None and holds_table(network, node):
            sets.setdefault((link, clone.step), []).append(node.key)
    return with_links(network, sets.values())


def _is_redefined(old: Network, node: Node) -> bool:
    if node.link is None or node.key not in old.index or (was := old.node(node.key)) is node:
        return False
    parts = ((n.definition, n.expressions, n.fit, n.parents) for n in (was, node))
    return next(parts) != next(parts) or state_meanings(was) != state_meanings(node)


def _with_states_followed(network: Network, old: Network) -> Network:
    for link, nodes in linked_sets(network).items():
        known = [n for n in nodes if not n.clone and _was_in(old, n, link)]
        changed = [n for n in known if n is not old.node(n.key)]
        changed = [n for n in changed if state_meanings(n) != state_meanings(old.node(n.key))]
        for node in known if changed else ():
            if state_meanings(node) != state_meanings(changed[0]):
                network = _following(network, old, node.key, changed[0])
    return network


def _following(network: Network, old: Network, key: NodeKey, leader: Node) -> Network:
    network, node = change_kind(network, key, leader.kind), network.node(key)
    if node.state_keys == network.node(key).state_keys:
        # After a merge or split, which reaches all members at once, the states are in line.
        is_intact = node.state_keys == old.node(key).state_keys
        before = old.node(leader.key) if is_intact else leader
        if len(before.states) == len(node.states):
            states = states_like(before, leader.states, node, network.new_state_keys(key))
            network = with_reshaped(network, replace(network.node(key), states=states))
    if leader.is_continuous != node.is_continuous:
        network = (make_continuous if leader.is_continuous else make_discrete)(network, key)
    return with_nodes(network, [replace(network.node(key), unit=leader.unit, bounds=leader.bounds)])


def _was_in(old: Network, node: Node, link: int | None) -> bool:
    return node.key in old.index and old.node(node.key).link == link


def _with_definitions_shared(
    network: Network, old: Network, edited: set[NodeKey], of_clones: bool
) -> Network:
    sets = linked_sets(network)
    shared: list[Node] = []
    parted = [[n.key] for n in network.nodes if n.link is not None and n.link not in sets]
    for link, nodes in sets.items():
        if (nodes[0].clone is not None) != of_clones or _is_untouched(network, old, nodes):
            continue
        # Those that the edit changed lead, and a newcomer never does.
        ordered = sorted(nodes, key=lambda n: (not _was_in(old, n, link), n.key not in edited))
        parts: list[list[Family]] = []
        for family in (network.family(node.key) for node in ordered):
            part = next((p for p in parts if _follows(network, old, edited, p[0], family)), None)
            if part is None:
                parts.append([family])
                continue
            part.append(family)
            if not is_shared(part[0], family):
                shared.append(defined_like(part[0], family))
        if len(parts) > 1:
            parted += [[family.node.key for family in part] for part in parts]
    return with_links(with_nodes(network, shared) if shared else network, parted)


def _is_untouched(network: Network, old: Network, nodes: list[Node]) -> bool:
    keys = (key for n in nodes for key in (n.key, *n.parents, n.clone.node if n.clone else n.key))
    return all(key in old.index and old.node(key) is network.node(key) for key in keys)


def _follows(
    network: Network, old: Network, edited: set[NodeKey], leader: Family, family: Family
) -> bool:
    """Whether the family may take the leader's definition, and lose nothing by it."""
    one, other = leader.node, family.node
    if one.clone and other.clone:
        links = {network.node(clone.node).link for clone in (one.clone, other.clone)}
        if None in links or len(links) > 1:
            return False
    if not _was_in(old, other, other.link):
        return is_shared(leader, family)
    before = old.family(other.key)
    is_retyped = other.key in edited and _keys(before) == _keys(family)
    is_fit = (is_shared if is_retyped else can_share)(leader, family)
    return is_fit and list(_origins(before, family)) == list(_origins(old.family(one.key), leader))


def _keys(family: Family) -> object:
    return family.parent_keys, family.node.state_keys


def _origins(old: Family, new: Family) -> Iterator[object]:
    """Where each parent and each of its states was before, which is what the rows mean."""
    places = {parent.key: at for at, parent in enumerate(old.parents)}
    kept = set(new.node.parents)
    for at, parent in enumerate(new.parents):
        if parent.key in places:
            was = old.parents[places[parent.key]].state_positions
            yield places[parent.key], [was.get(key) for key in parent.state_keys]
        elif len(old.parents) == len(kept) and old.parents[at].key not in kept:
            # The arc was moved to another parent.
            like = like_states(parent, old.parents[at]) or {}
            was = old.parents[at].state_positions
            yield at, [was.get(like.get(key, -1)) for key in parent.state_keys]
        else:
            yield None
