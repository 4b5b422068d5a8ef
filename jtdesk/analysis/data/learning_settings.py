"""What the user chooses about learning."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from jtdesk.model.links import members
from jtdesk.model.named_findings import nodes_named
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.step_copies import source_of

FIRM_EVENTS = 5
"""What an expert's probability is worth by default."""


@dataclass(frozen=True)
class LearningSettings:
    kept: Collection[NodeKey] = ()
    """Nodes to leave as they are."""
    prior_weight: float | None = None
    """The cases that every old row counts as; by default, its own worth or the default prior."""
    seed: int = 0
    memory_mb: float | None = None
    is_unselected: bool = False
    """Take the cases as a fair sample, even if they look selected."""
    is_new: bool = False
    """Add the cases to all earlier ones, even if the file looks like one of those."""
    only_base_rates: bool = False
    """Learn only how common the causes and the nodes without parents are."""
    demands: float | None = None
    """The cases are the failures among so many demands."""
    kept_parameters: Collection[str] = ()
    """The names of parameters to leave as they are."""

    def keeping(self, network: Network, names: Collection[str]) -> "LearningSettings":
        """With these nodes and named parameters left alone."""
        named = [n for n in names if loose(n) in network.named_values and n not in network.by_name]
        model = network.template or network
        found = (node for name in names if name not in named for node in nodes_named(network, name))
        keys = {source_of(model, node.key).key for node in found}
        return replace(self, kept=keys, kept_parameters=named)

    def kept_in(self, network: Network) -> set[NodeKey]:
        """All the nodes that are left as they are. Linked nodes are left together."""
        kept = {n.key for key in self.kept if key in network.index for n in members(network, key)}
        others = (k for k in network.index if self.only_base_rates and not is_base_rate(network, k))
        return {*kept, *others}


def is_base_rate(network: Network, key: NodeKey) -> bool:
    return any(
        not node.parents or network.node(node.clone.node if node.clone else node.key).cause_states
        for node in members(network, key)
    )
