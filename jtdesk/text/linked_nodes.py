"""Saying with whom a node shares its numbers, and what an edit did to that."""

from collections.abc import Iterable

from jtdesk.model.links import linked_sets, members
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.text.phrases import joined


def shared_with(network: Network, key: NodeKey) -> str:
    """A sentence for a linked node, or nothing."""
    others = [node for node in members(network, key) if node.key != key]
    return f"Shared with {_labels(others)}: a change here is made there too." if others else ""


def link_effects(old: Network, new: Network) -> list[str]:
    """Clauses on the links that an edit ended, and on the arcs that followed it."""
    parted, rewired = [], []
    for nodes in linked_sets(old).values() if old.nodes is not new.nodes else ():
        now = [new.node(node.key) for node in nodes if node.key in new.index]
        parts: dict[object, list[Node]] = {}
        for node in now:
            parts.setdefault((node.key,) if node.link is None else node.link, []).append(node)
        if len(parts) > 1:
            *leaving, staying = sorted(parts.values(), key=len)
            if not any(_has_parted(new, node) for node in now):
                parted.append(
                    f"{_labels(n for part in leaving for n in part)} from {_labels(staying)}"
                )
        elif (
            now[1:] and not now[0].clone and all(n.parents != old.node(n.key).parents for n in now)
        ):
            rewired += now
    clauses = [f"the arcs changed alike in the linked nodes {_labels(rewired)}"] if rewired else []
    if parted:
        clauses.append(f"this unlinked {joined(parted, 3)}, so each now has its own numbers")
    return clauses


def _has_parted(network: Network, node: Node) -> bool:
    """Whether it is a clone whose node is the one to name."""
    return node.clone is not None and network.node(node.clone.node).link is None


def _labels(nodes: Iterable[Node]) -> str:
    return joined([f"“{node.label}”" for node in nodes], 4)
