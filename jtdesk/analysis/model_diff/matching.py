"""Finding each node's and state's counterpart in another model.

`aligned` gives the other model this one's keys, so that everything after it goes by key alone.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from jtdesk.analysis.model_diff.rekeying import Rekeying
from jtdesk.model.identity import identity_of
from jtdesk.model.network import Network
from jtdesk.model.node import Node, State
from jtdesk.model.table import Table

_Item = TypeVar("_Item", Node, State)


def aligned(mine: Network, other: Network, shares_keys: bool) -> Network:
    """`shares_keys` is for versions of one model, in which a rename keeps the key."""
    used = (key for each in (mine, other) for n in each.nodes for key in (n.key, *n.state_keys))
    fresh = itertools.count(max(mine.next_key, max(used, default=-1) + 1))
    common = set() if shares_keys else _from_before_copying(mine, other)
    nodes = _matched(mine.nodes, other.nodes, shares_keys, fresh, common)
    states = {}
    for node in other.originals:
        key = nodes[node.key]
        own = mine.node(key) if key in mine.index else node
        is_same = key == node.key
        kept = own.state_keys if is_same and key in common else ()
        kept = kept if set(kept) == set(node.state_keys) else ()
        states[node.key] = _matched(own.states, node.states, shares_keys and is_same, fresh, kept)
    states |= {node.key: states[clone.node] for clone, node in other.clones.items()}
    return Rekeying(nodes, states).network(other)


def _from_before_copying(mine: Network, other: Network) -> set[int]:
    """In two files of one model, the keys that stand for the same node.

    Each file may since have given the next keys to nodes of its own. So a key counts only if it is
    no newer than one whose node has kept its name, or its parents and numbers.
    """
    if identity_of(mine) != identity_of(other):
        return set()
    pairs = [(mine.node(node.key), node) for node in other.nodes if node.key in mine.index]
    alike = (a.key for a, b in pairs if a.name == b.name or _has_same_numbers(mine, other, a.key))
    newest = max(alike, default=-1)
    return {node.key for node, _ in pairs if node.key <= newest}


def _has_same_numbers(mine: Network, other: Network, key: int) -> bool:
    a, b = mine.node(key), other.node(key)
    if a.parents != b.parents:
        return False
    if isinstance(a.definition, Table) and isinstance(b.definition, Table):
        is_filled = bool(a.definition.status.any())
        return is_filled and np.array_equal(a.definition.probabilities, b.definition.probabilities)
    return a.definition == b.definition


def _matched(
    mine: Sequence[_Item],
    other: Sequence[_Item],
    shares_keys: bool,
    fresh: Iterator[int],
    common: Collection[int],
) -> dict[int, int]:
    """For each of the other's keys, its counterpart's, or else one that `mine` does not use.

    A shared key comes first, then the identifier, then the title, which is where an export leaves
    an identifier that its format does not allow. Last comes a key among the `common` ones.
    """
    own = {each.key for each in mine}
    keys = {each.key: each.key for each in other if shares_keys and each.key in own}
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
    renamed = set(common) - set(keys.values())
    for each in other:
        if each.key not in keys:
            keys[each.key] = each.key if shares_keys or each.key in renamed else next(fresh)
    return keys
