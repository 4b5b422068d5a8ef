"""Finding each node's and state's counterpart in another model.

`aligned` gives the other model this one's keys, so that everything after it goes by key alone.
"""

import itertools
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

from jtdesk.analysis.comparison.rekeying import Rekeying
from jtdesk.model.network import Network
from jtdesk.model.node import Node, State, StateKey
from jtdesk.model.table import Table

_Item = TypeVar("_Item", Node, State)


def aligned(mine: Network, other: Network, shares_keys: bool) -> Network:
    """`shares_keys` is for versions of one model, in which a rename keeps the key."""

    def is_same_node(a: Node, b: Node) -> bool:
        return shares_keys and _is_continued(mine, a, other, b)

    nodes = _matched(mine.nodes, other.nodes, is_same_node)
    states = {}
    for node in other.nodes:
        own = mine.node(nodes[node.key]) if nodes[node.key] in mine.index else node
        states[node.key] = _matched_states(own, node, shares_keys and own.key == node.key)
    return Rekeying(nodes, states).network(other)


def _matched_states(mine: Node, other: Node, shares_keys: bool) -> dict[StateKey, StateKey]:
    def is_same_state(a: State, b: State) -> bool:
        # A merged state takes the key of its first part.
        short, long = sorted((a.label, b.label), key=len)
        is_merged = len(mine.states) != len(other.states) and long.startswith(f"{short} or ")
        is_name_taken = a.name != b.name and set(mine.state_keys) != set(other.state_keys)
        is_name_taken &= b.name in mine.state_names or a.name in other.state_names
        return shares_keys and not is_merged and not is_name_taken

    return _matched(mine.states, other.states, is_same_state)


def _is_continued(mine: Network, a: Node, other: Network, b: Node) -> bool:
    """A new node can be given the key of a deleted one, so some likeness must remain."""
    place = mine.diagram.positions.get(a.key)
    is_blank = isinstance(a.definition, Table) and not a.definition.status.any()
    return (
        a.name == b.name
        or a.label == b.label
        or (place is not None and place == other.diagram.positions.get(b.key))
        or (not is_blank and a.definition == b.definition)
        or not {*a.parents, *mine.children[a.key]}.isdisjoint((*b.parents, *other.children[b.key]))
    )


def _matched(
    mine: Sequence[_Item], other: Sequence[_Item], is_same: Callable[[_Item, _Item], bool]
) -> dict[int, int]:
    """For each of the other's keys, its counterpart's, or else one that `mine` does not use.

    The key is tried first, then the identifier, then the title, which is where an export leaves
    an identifier that its format does not allow.
    """
    free = {each.key: each for each in mine}
    keys = {b.key: b.key for b in other if b.key in free and is_same(free[b.key], b)}
    for trait in (attrgetter("name"), attrgetter("label")):
        taken = set(keys.values())
        candidates: dict[str, list[int]] = {}
        for each in mine:
            if each.key not in taken:
                candidates.setdefault(trait(each), []).append(each.key)
        for each in other:
            if each.key not in keys and len(candidates.get(trait(each), ())) == 1:
                keys[each.key] = candidates.pop(trait(each))[0]
    fresh = itertools.count(max((each.key for each in (*mine, *other)), default=-1) + 1)
    for each in other:
        if each.key not in keys:
            keys[each.key] = next(fresh) if each.key in free else each.key
    return keys
