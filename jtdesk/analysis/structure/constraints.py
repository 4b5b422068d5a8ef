"""What the user says of the arcs, whatever the cases show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from jtdesk.model.errors import ModelError
from jtdesk.model.links import members
from jtdesk.model.named_findings import node_named
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind

Arc = tuple[NodeKey, NodeKey]
NOT_IN_TIME = (
    "Arcs cannot be suggested or searched for in a model with time. Draw them yourself; its tables "
    "can then be learned."
)


@dataclass(frozen=True)
class ArcRules:
    fixed: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    tiers: dict[NodeKey, int] = field(default_factory=dict)
    """No arc leads to a lower tier. A node without one is free."""

    @classmethod
    def named(
        cls,
        network: Network,
        fix: Iterable[tuple[str, str]] = (),
        forbid: Iterable[tuple[str, str]] = (),
        tier: Iterable[str | Iterable[str]] = (),
    ) -> Self:
        """By identifiers. Each tier is a list of them, or one text with commas between them."""

        def key(name: str) -> NodeKey:
            return node_named(network, name).key

        tiers: dict[NodeKey, int] = {}
        for number, names in enumerate(tier, 1):
            if isinstance(names, str):
                names = [names] if names in network.by_name else map(str.strip, names.split(","))
            for name in names:
                if tiers.setdefault(key(name), number) != number:
                    raise ModelError(f"“{name}” is in two tiers.")
        fixed, forbidden = (frozenset((key(a), key(b)) for a, b in it) for it in (fix, forbid))
        return cls(fixed, forbidden, tiers)

    def within(self, network: Network) -> Self:
        """Without the rules on nodes that are gone."""
        keys = network.index.keys()
        return replace(
            self,
            fixed=frozenset(arc for arc in self.fixed if keys >= {*arc}),
            forbidden=frozenset(arc for arc in self.forbidden if keys >= {*arc}),
            tiers={key: tier for key, tier in self.tiers.items() if key in keys},
        )

    def ruling(self, arc: Arc, is_fixed: bool | None) -> Self:
        """With this arc fixed, forbidden or, with None, free."""
        fixed = self.fixed | {arc} if is_fixed else self.fixed - {arc}
        forbidden = self.forbidden | {arc} if is_fixed is False else self.forbidden - {arc}
        return replace(self, fixed=fixed, forbidden=forbidden)

    def allows(self, parent: NodeKey, child: NodeKey) -> bool:
        is_backward = self.tiers.get(parent, 0) > self.tiers.get(child, math.inf)
        return not is_backward and (parent, child) not in self.forbidden

    def check(self, network: Network) -> None:
        """Raise ModelError if they contradict each other, or ask for what cannot be learned."""
        for arc in sorted(self.fixed):
            if not self.allows(*arc):
                why = "forbidden" if arc in self.forbidden else "against the order of the tiers"
                raise ModelError(f"The arc {arc_text(network, arc)} is fixed, but also {why}.")
        present = set(network.arcs())
        for arc in sorted((self.fixed - present) | {a for a in present if not self.allows(*a)}):
            ends = map(network.node, arc[arc in present :])
            linked = [network.node(arc[1])] * (len(members(network, arc[1])) > 1)
            if odd := next((n for n in ends if not has_table(n) or n in linked), None):
                raise ModelError(
                    f"Your rules would change the arc {arc_text(network, arc)}, but the arcs of "
                    f"“{odd.label}” cannot be learned from cases. Change that arc in the diagram."
                )


def has_table(node: Node) -> bool:
    """Whether it has states to count, and probabilities for them."""
    return node.kind is NodeKind.CHANCE and not node.is_continuous


def arc_text(network: Network, arc: Arc) -> str:
    return f"“{network.node(arc[0]).label} → {network.node(arc[1]).label}”"
