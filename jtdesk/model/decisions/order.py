"""The order in which decisions are made, which only directed paths can give."""

import itertools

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
    keys = {node.key for node in network.decisions}
    if len(keys) < 2:
        return list(keys)
    earlier = {node.key: network.with_ancestors([node.key]) & keys for node in network.decisions}
    order = sorted(earlier, key=lambda key: len(earlier[key]))
    for first, second in itertools.pairwise(order):
        if first not in earlier[second]:
            raise UnorderedDecisionsError(network.node(first), network.node(second))
    return order
