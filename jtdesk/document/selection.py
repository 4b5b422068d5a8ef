"""The nodes and arcs that the user has picked."""

from dataclasses import dataclass

from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

Arc = tuple[NodeKey, NodeKey]
"""(parent, child)"""


@dataclass(frozen=True)
class Selection:
    nodes: tuple[NodeKey, ...] = ()
    arcs: tuple[Arc, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.nodes or self.arcs)

    @property
    def node(self) -> NodeKey | None:
        """The node that the editors show: the one picked last."""
        return self.nodes[-1] if self.nodes else None

    def within(self, network: Network) -> "Selection":
        """Without what the network lacks."""
        index = network.index
        return Selection(
            tuple(key for key in self.nodes if key in index),
            tuple((a, b) for a, b in self.arcs if b in index and a in network.node(b).parents),
        )
