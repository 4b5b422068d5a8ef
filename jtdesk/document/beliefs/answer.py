"""Proposed findings, and the beliefs or refusals that answer them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from jtdesk.document.current_case import CaseOrigin
from jtdesk.layout.decision_cards import Prospect
from jtdesk.layout.density_curve import Curve, curve_of
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.decisions.order import UndecidedError
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, Finding, Hold, Likelihood
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.text.listed_findings import listed, ruled_out
from jtdesk.text.phrases import joined, percents


@dataclass(frozen=True)
class Proposal:
    """A change of findings that enters the history only once it is known to be possible."""

    label: str
    changes: Mapping[NodeKey, Finding | None]
    """None retracts."""
    origin: CaseOrigin | None = None
    """Given if the findings are then about another patient or machine."""
    merge: Hashable = None
    """Given if it completes an edit, with which it is one step to undo."""

    def applied_to(self, evidence: Evidence) -> Evidence:
        kept = {key: each for key, each in evidence.items() if key not in self.changes}
        return kept | {key: each for key, each in self.changes.items() if each is not None}


@dataclass(frozen=True)
class RefusedProposal:
    proposal: Proposal
    trial: Evidence
    """The findings as they would have been."""
    nodes: tuple[NodeKey, ...]
    """Those of the fewest findings that cannot hold together."""
    undecided: UndecidedError | None = None
    """Given instead, if options have to be entered first."""

    def explain(self, network: Network) -> str:
        conflict = {key: self.trial[key] for key in self.nodes}
        new = {key: each for key, each in conflict.items() if key in self.proposal.changes}
        old = {key: each for key, each in conflict.items() if key not in new}
        if not new:
            # A force that is lifted makes the node's table count again.
            names = joined([f"“{network.node(key).label}”" for key in self.proposal.changes])
            text = f"Without the present finding on {names}, {ruled_out(old, network)}"
        elif any(isinstance(each, Hold | Likelihood) for each in new.values()):
            text = f"The model cannot meet {listed(new, network)}"
            if old:
                text += f" together with {listed(old, network)}"
        elif old:
            text = f"{listed(new, network)} is impossible: it contradicts {listed(old, network)}"
        elif len(new) == 1:
            text = f"{listed(new, network)} is impossible: the tables rule it out"
        else:
            text = f"That is impossible: {ruled_out(new, network)}"
        outcome = "No finding was entered" if self.proposal.merge else "Nothing was changed"
        return f"{text}. {outcome}."


@dataclass(frozen=True, eq=False)
class Answer:
    """Beliefs, with the network that they were worked out for, which is unrolled if it has time.

    The methods take a node of the model, for its belief at `step`, or one of that network.
    """

    network: Network
    beliefs: Beliefs
    cliques: int | None
    method: str
    is_partial: bool = False
    """Whether the beliefs that are slow to work out are still to come."""
    stamp: object = field(default_factory=object)
    """Stays the same when they arrive."""
    prospects: Mapping[NodeKey, Prospect] = field(default_factory=dict)
    step: int = 0
    far: Evidence = field(default_factory=dict)
    """The measured values that are more likely slips."""

    def address(self, key: NodeKey) -> NodeKey:
        """What `beliefs` knows the node by."""
        template = self.network.template
        return key if template is None else template.address(key, self.step)

    def prospect(self, node: Node) -> Prospect | None:
        """Of a decision or a utility, if it was one then."""
        found = self.prospects.get(address := self.address(node.key))
        return found if found and self.network.node(address).kind is node.kind else None

    def figures(self, node: Node) -> list[str]:
        """Each state's belief as text, marked if it is an estimate. Empty if there are none."""
        if node.kind is not NodeKind.CHANCE:
            prospect = self.prospect(node)
            return prospect.figures(node, self.network) if prospect else []
        is_exact = self.beliefs.is_exact(self.address(node.key))
        texts = percents(self.of(node) or (), exact=is_exact)
        return texts if is_exact else [f"≈{text}" for text in texts]

    def curve(self, node: Node) -> Curve | None:
        address = self.address(node.key)
        return curve_of(node if address == node.key else replace(node, key=address), self.beliefs)

    def of(self, node: Node) -> list[float] | None:
        """The beliefs in the order of this version of the node, if it had these states then."""
        if (address := self.address(node.key)) not in self.network.index:
            return None
        then = self.network.node(address)
        if self.is_partial and then.name not in self.beliefs:
            return None
        values = self.beliefs.of(address)
        if then.state_keys == node.state_keys:
            return values
        if then.state_positions.keys() != node.state_positions.keys():
            return None
        return [values[then.state_positions[key]] for key in node.state_keys]


@dataclass(frozen=True)
class Response:
    accepted: tuple[Proposal, ...]
    refusals: tuple[RefusedProposal, ...]
    result: Answer | JtdeskError
