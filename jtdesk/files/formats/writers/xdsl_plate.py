"""A model with time in the terms of GeNIe's temporal plate."""

import itertools
from dataclasses import replace

from jtdesk.model.edits.families import with_nodes
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, Family, FamilyChange, Node, NodeKey, NodeKind
from jtdesk.model.time_rules import first_steps, lag_of
from jtdesk.text.phrases import quoted


def places_of(network: Network) -> dict[NodeKey, str]:
    """GeNIe's temporal type of each node that is not contemporal."""
    timed = [node for node in network.nodes if network.is_timed(node)]
    after = network.with_descendants(node.key for node in timed)
    own = {key for node in timed for key in _first_only(network, node)}
    places = dict.fromkeys(network.with_descendants(own), "anchor")
    places |= dict.fromkeys(after, "terminal")
    return places | {node.key: "plate" for node in network.nodes if not node.is_static}


def _first_only(network: Network, node: Node) -> set[NodeKey]:
    first = network.clones.get(Clone(node.key, 0), node)
    return set(first.parents).difference(node.parents)


def obstacle(network: Network) -> str:
    """Why the model cannot lie on a plate, if so."""
    assert network.timeline is not None
    if network.timeline.has_past:
        return "GeNIe's plate has no step before the first"
    if not any(map(network.is_timed, network.nodes)):
        return "No node changes from step to step"
    if any(network.locate(at)[1] is not None for case in network.cases for at in case.findings):
        return "jtdesk cannot write cases for the steps of GeNIe's plate"
    places = places_of(network)
    for node in network.nodes:
        if not node.clone and not _fits(network, node, places):
            return f"{quoted(node.label)} does not fit GeNIe's plate"
    return ""


def _fits(network: Network, node: Node, places: dict[NodeKey, str]) -> bool:
    parents, starts = [network.node(key) for key in node.parents], first_steps(network, node)
    if node.is_continuous:
        return False
    if places.get(node.key) != "anchor" and any(places.get(k) == "anchor" for k in node.parents):
        return False
    if node.is_static:
        # GeNIe would add up all steps of such a parent.
        return not any(each.kind is NodeKind.UTILITY and not each.is_static for each in parents)
    if node.kind is not NodeKind.CHANCE:
        return not (any(map(lag_of, parents)) or _first_only(network, node))
    # An anchor reaches the first step only.
    if _first_only(network, node) and starts and all(lag_of(each) != 1 for each in parents):
        return False
    later = (network.clones[Clone(node.key, step)] for step in starts[1:])
    return all(set(each.parents) <= set(node.parents) for each in later)


def definitions_of(network: Network, node: Node) -> list[Node]:
    """The nodes that hold its definitions, in the order of the steps that they serve."""
    steps = [] if node.clone else sorted({0, *first_steps(network, node)})
    return [*filter(None, (network.clones.get(Clone(node.key, step)) for step in steps)), node]


def by_order(network: Network) -> tuple[Network, list[tuple[int, Node]]]:
    """The model with the first step's definitions, and the later ones, each with its order.

    As in GeNIe, a table's ordinary parents come first, and then the temporal ones by their order.
    """
    firsts, later = [], []
    for node in network.nodes:
        first, *rest = (_sorted(network, node, each) for each in definitions_of(network, node))
        firsts.append(first)
        for before, each in itertools.pairwise([first, *rest]):
            start, order = _order(network, before) + 1, max(_order(network, each), 1)
            later += [*((step, before) for step in range(start, order)), (order, each)]
    return with_nodes(network, firsts), later


def _order(network: Network, node: Node) -> int:
    return max((lag_of(network.node(key)) for key in node.parents), default=0)


def _sorted(network: Network, node: Node, holder: Node) -> Node:
    ranks = {key: at for at, key in enumerate(node.parents)}
    old = network.family(holder.key)
    parents = sorted(old.parents, key=lambda each: (lag_of(each), ranks.get(each.key, len(ranks))))
    new = replace(node, parents=tuple(each.key for each in parents), expressions={})
    if new.parents == holder.parents:
        return replace(new, definition=holder.definition)
    change = FamilyChange(old, Family(new, tuple(parents)))
    return replace(new, definition=holder.definition.follow(change))


def temporal_parents(network: Network, node: Node, order: int) -> list[Node]:
    clones = (network.node(key).clone for key in node.parents)
    return [network.node(clone.node) for clone in clones if clone and clone.step == -order]
