"""The order in which decisions are made, which only directed paths can give."""

import itertools
from graphlib import TopologicalSorter

from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey


class UnorderedDecisionsError(ModelError):
    """No path joins the two `decisions` (keys). An arc either way mends it."""

    def __init__(self, one: Node, other: Node) -> None:
        super().__init__(
            f"Nothing says whether “{one.label}” or “{other.label}” is decided first. "
            "Draw an arc from the earlier decision to the later one."
        )
        self.decisions = one.key, other.key


class UndecidedError(FindingError):
    """Findings depend on `decisions` that are not yet taken; that on `node` on the first."""

    def __init__(self, message: str, node: NodeKey, decisions: list[NodeKey]) -> None:
        super().__init__(message)
        self.node, self.decisions = node, decisions


def decision_order(network: Network) -> list[NodeKey]:
    """The first decision first. Raises UnorderedDecisionsError."""
    listed = [node.key for node in network.decisions]
    if all(first in network.node(second).parents for first, second in itertools.pairwise(listed)):
        return listed
    keys = set(listed)
    parents = {key: network.node(key).parents for key in network.with_ancestors(keys)}
    turns: dict[NodeKey, int] = {}
    """The most decisions on any one path to a node. No path joins two that have the same."""
    for key in TopologicalSorter(parents).static_order():
        turns[key] = max([turns[parent] for parent in parents[key]], default=0) + (key in keys)
    order = sorted((node.key for node in network.decisions), key=turns.__getitem__)
    for first, second in itertools.pairwise(order):
        if turns[first] == turns[second]:
            raise UnorderedDecisionsError(network.node(first), network.node(second))
    return order
