"""What a diagnosis is asked to be about."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.errors import JtdeskError
from jtdesk.model.named_findings import node_named, state_named
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.unrolling import present_name


@dataclass(frozen=True)
class Question:
    node: NodeKey | None = None
    """Its states are the causes, in place of the marked ones."""
    chosen: Cause | None = None
    """The one cause that the checks and the explanation are about."""
    explained: Cause | None = None
    """Another belief to explain. Without a state, that of the node's likeliest."""
    per_cost: bool = True
    """Whether the checks' costs count, if they have any."""
    by_information: bool = False
    """Whether the checks go by what they tell, although a decision is still to be made."""
    skipped: frozenset[NodeKey] = frozenset()
    """Checks that are not to be offered."""
    detailed: int | None = None
    """How many of the best checks come with their results; None for all."""

    def causes(self, network: Network) -> list[Cause]:
        """The causes as single states. Of a yes/no node, only the "yes" is a cause."""
        return marked_causes(network) if self.node is None else Cause(self.node).followed(network)

    def rivals(self, network: Network) -> list[Cause]:
        """What competes for the lead: the causes, and a yes/no node's other state."""
        return marked_causes(network) if self.node is None else Cause(self.node).states(network)

    def targets(self, network: Network) -> list[Cause]:
        """What the checks should tell about. Several are taken together."""
        if self.chosen is not None:
            return [self.chosen]
        causes = self.rivals(network)
        whole = Cause(causes[0].node)
        return [whole] if causes == whole.states(network) else causes

    def moved(self, address: Callable[[NodeKey], NodeKey]) -> "Question":
        """The same question about another step."""
        chosen, explained = (
            each and Cause(address(each.node), each.state) for each in (self.chosen, self.explained)
        )
        node = None if self.node is None else address(self.node)
        return replace(self, node=node, chosen=chosen, explained=explained)

    def within(self, network: Network) -> "Question":
        """The question without the nodes and states that an edit has removed."""
        node = self.node if self.node in network.index else None
        chosen, explained = (
            each if each and each.fits(network) else None for each in (self.chosen, self.explained)
        )
        if chosen and not (chosen.is_marked(network) if node is None else chosen.node == node):
            chosen = None
        return replace(self, node=node, chosen=chosen, explained=explained)


def named_question(
    network: Network, node: str | None, state: str | None = None, per_cost: bool = True
) -> Question:
    """By identifiers: about the marked causes, a whole node, or one of its states."""
    marked = marked_causes(network)
    if node is None:
        if not marked:
            raise JtdeskError("The model marks no causes, so name a node as the cause.")
        return Question(per_cost=per_cost)
    named = node_named(network, present_name(network, node))
    refuse_continuous([named] * (len(named.states) == 1), "A diagnosis")
    chosen = None if state is None else Cause(named.key, state_named(named, state))
    return Question(None if chosen in marked else named.key, chosen, per_cost=per_cost)
