"""Giving a node a whole new list of states, each of which continues the old one that it means."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.edits.families import with_reshaped
from jtdesk.model.edits.merge_and_split import regroup
from jtdesk.model.edits.states import with_states
from jtdesk.model.errors import ModelError
from jtdesk.model.links import linked_sets
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, State, StateKey
from jtdesk.model.regrouping import Joint, scaled
from jtdesk.model.state_meanings import absent_state, low_to_high

Lineage = list[tuple[State, str]]
"""Old states, each with a new name that it goes to."""


def lineage(node: Node, names: Sequence[str], may_regroup: bool) -> Lineage:
    """States match by name, then by sense ("no" and "absent"), and the rest in order.

    A single state that is left goes to all the names that are left, and the other way round.
    Several levels of a scale do not match more or fewer of another.
    """
    wanted = with_states(node, (State(key, name) for key, name in enumerate(names)))
    old, new, pairs = {s.key: s for s in node.states}, dict(enumerate(names)), []
    for spelt in (str, loose):
        known = {spelt(s.name): s.key for s in old.values()}
        known |= {spelt(s.label): s.key for s in old.values()}
        for at, name in tuple(new.items()):
            if (key := known.get(spelt(name))) in old:
                pairs.append((old.pop(key), new.pop(at)))
    lowest, wanted_lowest = _lowest(node), _lowest(wanted)
    if lowest is not None and wanted_lowest is not None:
        if lowest in old and wanted_lowest in new:
            pairs.append((old[lowest], new[wanted_lowest]))
        # Neither may come to mean anything more.
        old = {key: old[key] for key in low_to_high(node) if key in old and key != lowest}
        new = {at: new[at] for at in low_to_high(wanted) if at in new and at != wanted_lowest}
    loses_none = len(pairs) + len(old) == len(node.states)
    if may_regroup and pairs and loses_none and 1 in (len(old), len(new)):
        return [*pairs, *itertools.product(old.values(), new.values())]
    if len(old) == len(new) or wanted_lowest is None:
        return [*pairs, *zip(old.values(), new.values(), strict=False)]
    return pairs


def _lowest(node: Node) -> StateKey | None:
    """The state that stands for nothing or least, if that is more than a guess from its place."""
    key = absent_state(node)
    return key if key == absent_state(replace(node, states=node.states[::-1])) else None


def set_states(
    network: Network, key: NodeKey, names: Sequence[str], joint: Joint | None = None
) -> Network:
    """Numbers, recipes, findings and marks follow the `lineage`. A state without one is deleted."""
    node = network.node(key)
    pairs = lineage(node, names, may_regroup=network.can_regroup_states)
    states = _continued(network, node, names, pairs)
    if len({state.key for state, _ in pairs}) == len({name for _, name in pairs}) == len(pairs):
        return with_reshaped(network, with_states(node, states))
    shares = np.zeros((len(node.states), len(names)))
    for state, name in pairs:
        shares[node.state_positions[state.key], names.index(name)] = 1
    return regroup(network, key, states, scaled(shares, 0.0), joint)


def set_many_states(
    network: Network, wanted: Mapping[NodeKey, Sequence[str]], joint: Joint | None = None
) -> Network:
    """`set_states` for each node. It sees only the node's neighbours, so the time is linear."""
    if not wanted:
        return network
    nodes, result = {node.key: node for node in network.nodes}, network

    def unchanged_joint(keys: Sequence[NodeKey]) -> Floats:
        assert joint is not None
        chances = joint(keys)
        if any(
            nodes[key].state_keys != network.node(key).state_keys
            for key in map(network.original, keys)
        ):
            raise ModelError("For exact weights, merge the states of one node at a time.")
        return chances

    if network.clones or linked_sets(network):
        # These reach beyond the neighbours.
        for key, names in wanted.items():
            result = set_states(result, key, names, joint and unchanged_joint)
            nodes.update({node.key: node for node in result.nodes})
        return result
    for key, names in wanted.items():
        inner = {each: nodes[each] for each in (key, *network.children[key])}
        parents = {parent for node in inner.values() for parent in node.parents} - inner.keys()
        near = (*inner.values(), *(replace(nodes[each], parents=()) for each in parents))
        part = replace(result, nodes=tuple(nodes.values()) if network.is_undirected else near)
        result = set_states(part, key, names, joint and unchanged_joint)
        nodes.update({each: result.node(each) for each in inner})
    return replace(result, nodes=tuple(nodes.values()))


def _continued(network: Network, node: Node, names: Sequence[str], pairs: Lineage) -> list[State]:
    """Only a state that goes whole to one name keeps its key."""
    origins: dict[str, list[State]] = {name: [] for name in names}
    for state, name in pairs:
        origins[name].append(state)
    successors = Counter(state.key for state, _ in pairs)
    fresh, states = network.new_state_keys(node.key), []
    for name, old in origins.items():
        if len(old) != 1 or successors[old[0].key] > 1:
            states.append(State(next(fresh), name, is_cause=any(s.is_cause for s in old)))
        else:
            states.append(old[0] if old[0].label == name else replace(old[0], name=name, title=""))
    if any(state.key not in node.state_positions for state in states):
        return [replace(state, value=None, interval=None) for state in states]
    return states
