"""Finding each node's and state's counterpart in another model.

`aligned` gives the other model this one's keys, so that everything after it goes by key alone.
"""

import itertools
from collections.abc import Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from jtdesk.analysis.comparison.rekeying import Rekeying
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, State, StateKey
from jtdesk.model.table import Table

_Item = TypeVar("_Item", Node, State)


def aligned(mine: Network, other: Network, shares_keys: bool) -> Network:
    """`shares_keys` is for versions of one model, in which a rename keeps the key."""
    continued = _continued_nodes(mine, other) if shares_keys else None
    nodes = _matched(mine.nodes, other.nodes, continued)
    states = {}
    for node in other.nodes:
        own = mine.node(nodes[node.key]) if nodes[node.key] in mine.index else node
        kept = _continued_states(own, node) if shares_keys and own.key == node.key else None
        states[node.key] = _matched(own.states, node.states, kept)
    return Rekeying(nodes, states).network(other)


def _unrenamed(mine: Sequence[_Item], other: Sequence[_Item]) -> set[int]:
    """Something new gets the key after the highest, so none below these was used a second time."""
    own = {each.key: each for each in mine}
    pairs = ((own[each.key], each) for each in other if each.key in own)
    return {a.key for a, b in pairs if a.name == b.name or a.label == b.label}


def _continued_nodes(mine: Network, other: Network) -> set[NodeKey]:
    """The keys that stand for the same node in both. One that may be reused needs a proof."""

    def has_kept_numbers(key: NodeKey) -> bool:
        a, b = mine.node(key), other.node(key)
        is_blank = isinstance(a.definition, Table) and not a.definition.status.any()
        return not is_blank and a.definition == b.definition

    def has_left_trace(key: NodeKey) -> bool:
        a, b = mine.node(key), other.node(key)
        children = set(mine.children[key]).intersection(other.children[key])
        is_described_alike = bool(a.description) and a.description == b.description
        return is_described_alike or any(map(has_kept_numbers, (key, *children)))

    shared = mine.index.keys() & other.index.keys()
    highest = max(_unrenamed(mine.nodes, other.nodes), default=-1)
    highest = next(
        (key for key in sorted(shared, reverse=True) if key <= highest or has_left_trace(key)), -1
    )
    return {key for key in shared if key <= highest}


def _continued_states(mine: Node, other: Node) -> set[StateKey]:
    unrenamed = _unrenamed(mine.states, other.states)
    are_keys_alike = set(mine.state_keys) == set(other.state_keys)

    def is_continued(a: State, b: State) -> bool:
        # A merged state takes the key of its first part.
        short, long = sorted((a.label, b.label), key=len)
        is_merged = len(mine.states) != len(other.states) and long.startswith(f"{short} or ")
        is_name_taken = a.name != b.name and not are_keys_alike
        is_name_taken = is_name_taken and (
            b.name in mine.state_names or a.name in other.state_names
        )
        # Of two states, whatever replaces one is still the opposite of the other.
        may_be_new = len(unrenamed) > 1 and a.key > highest
        return not (is_merged or is_name_taken or (may_be_new and not has_same_numbers(a.key)))

    def has_same_numbers(key: StateKey) -> bool:
        a, b = mine.definition, other.definition
        if not isinstance(a, Table) or not isinstance(b, Table):
            return a == b
        at_a, at_b = mine.state_positions[key], other.state_positions[key]
        return np.array_equal(a.probabilities[:, at_a], b.probabilities[:, at_b])

    highest = max(unrenamed, default=-1)
    shared = mine.state_positions.keys() & other.state_positions.keys()
    return {key for key in shared if is_continued(mine.state(key), other.state(key))}


def _matched(
    mine: Sequence[_Item], other: Sequence[_Item], continued: set[int] | None
) -> dict[int, int]:
    """For each of the other's keys, its counterpart's, or else one that `mine` does not use.

    The `continued` keys of a version come first, then the identifier, then the title, which is
    where an export leaves an identifier that its format does not allow.
    """
    keys = {key: key for key in continued or ()}
    for trait in (attrgetter("name"), attrgetter("label")):
        if len(keys) == len(other):
            return keys
        taken = set(keys.values())
        candidates: dict[str, list[int]] = {}
        for each in mine:
            if each.key not in taken:
                candidates.setdefault(trait(each), []).append(each.key)
        for each in other:
            if each.key not in keys and len(candidates.get(trait(each), ())) == 1:
                keys[each.key] = candidates.pop(trait(each))[0]
    used = {each.key for each in mine}
    fresh = itertools.count(max((each.key for each in (*mine, *other)), default=-1) + 1)
    for each in other:
        if each.key not in keys:
            # What is taken from a file must not land on the key of something that was deleted.
            is_free = continued is not None and each.key not in used
            keys[each.key] = each.key if is_free else next(fresh)
    return keys
