"""What is being diagnosed, and what can be checked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jtdesk.model.findings import Evidence, Is
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind, StateKey
from jtdesk.model.state_meanings import yes_state
from jtdesk.text.phrases import share_at


class Cause(NamedTuple):
    """One state of a node against its others, or the whole node if `state` is None."""

    node: NodeKey
    state: StateKey | None = None

    def label(self, network: Network) -> str:
        """Such as "Fault: leak", or just "Flu" where the state is a plain yes."""
        node = network.node(self.node)
        if self.state is None:
            return node.label
        state = node.state(self.state).label
        if len(node.states) == 2 and state.casefold() in ("yes", "true", "present"):
            return node.label
        return f"{node.label}: {state}"

    def states(self, network: Network) -> list["Cause"]:
        """The single states that this is about."""
        if self.state is not None:
            return [self]
        return [Cause(self.node, key) for key in network.node(self.node).state_keys]

    def followed(self, network: Network) -> list["Cause"]:
        """`states`, but of a yes/no node only its marked cause, or else its "yes"."""
        node = network.node(self.node)
        if self.state is not None or len(node.states) != 2:
            return self.states(network)
        marked = [state.key for state in node.states if state.is_cause]
        return Cause(self.node, marked[0] if len(marked) == 1 else yes_state(node)).states(network)

    def at(self, network: Network, step: int) -> "Cause":
        """At one step of a model with time."""
        return Cause(network.address(self.node, step), self.state)

    def timeless(self, network: Network) -> "Cause":
        """By its node's key in a model with time, and not by an address."""
        return Cause(network.original(self.node), self.state)

    def position(self, network: Network) -> int:
        """The position of the state among the node's states."""
        assert self.state is not None
        return network.node(self.node).state_positions[self.state]

    def chance(self, network: Network, distribution: Sequence[float]) -> float:
        """The probability of the state, given the beliefs of its node."""
        return share_at(distribution, self.position(network))

    def is_marked(self, network: Network) -> bool:
        return self.state is not None and network.node(self.node).state(self.state).is_cause

    def fits(self, network: Network) -> bool:
        """Whether the network still has this node and state."""
        return self.node in network.index and (
            self.state is None or self.state in network.node(self.node).state_positions
        )


def in_sentence(label: str) -> str:
    """Bare, a label such as "Battery: flat" would break the sentence at its colon."""
    return f"“{label}”" if ": " in label else label


def marked_causes(network: Network) -> list[Cause]:
    return [Cause(n.key, state.key) for n in network.cause_nodes for state in n.cause_states]


def nodes_of(causes: Iterable[Cause]) -> list[NodeKey]:
    return list(dict.fromkeys(cause.node for cause in causes))


def standing_complaint(network: Network, evidence: Evidence) -> set[NodeKey]:
    """The complaint's node, if the findings have it in that state."""
    return {
        key
        for key, complaint in network.complaint.items()
        if isinstance(finding := evidence.get(key), Is) and finding.state == complaint.state
    }


def open_checks(network: Network, evidence: Evidence, causes: Iterable[Cause]) -> list[NodeKey]:
    """The checks that have no finding yet. Where none is marked, any node but a cause is one."""
    closed = {cause.node for cause in (*causes, *marked_causes(network))} | evidence.keys()
    nodes = [node for node in network.present_nodes if node.kind is NodeKind.CHANCE]
    checks = [node for node in nodes if node.check is not None] or nodes
    return [node.key for node in checks if node.key not in closed]
