"""The decisions that findings leave open, and what depends on them."""

from collections.abc import Collection

from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, state_weights
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey


def open_decisions(network: Network, evidence: Evidence) -> list[Node]:
    """Those that the findings leave a choice in."""

    def is_open(node: Node) -> bool:
        finding = evidence.get(node.key)
        return sum(map(bool, state_weights(finding, node) if finding else node.states)) > 1

    return list(filter(is_open, network.decisions))


def consequences(network: Network, decision: NodeKey) -> set[NodeKey]:
    """The chance nodes that an option bears on directly, and not by way of a later decision."""
    return reachable(network.chance_children[decision], network.chance_children.__getitem__)


def refuse_undecided(
    network: Network, evidence: Evidence, keys: Collection[NodeKey], what: str
) -> None:
    """For analyses that hold the model fixed, which a policy is not. `what` starts a sentence."""
    for decision in open_decisions(network, evidence):
        if below := consequences(network, decision.key).intersection(keys):
            raise JtdeskError(
                f"{what} is not possible while “{network.node(min(below)).label}” depends on the "
                f"open decision “{decision.label}”."
            )
