"""Where each definition of a model serves, so that the cases of all its uses are pooled."""

from collections.abc import Collection, Iterable

from jtdesk.model.edits.families import with_nodes
from jtdesk.model.links import members, with_shared
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.step_copies import source_of
from jtdesk.model.unrolling import unroll

Uses = dict[NodeKey, list[NodeKey]]
"""By a node of the model, the nodes of the unrolled network that have its definition."""


def first_member(model: Network, key: NodeKey) -> NodeKey:
    """The node that is learned on behalf of all that are linked to it."""
    return members(model, key)[0].key


def uses_in(model: Network, reached: Collection[NodeKey]) -> Uses:
    """Only the `reached` nodes count as uses. A link goes by its first member."""
    uses: Uses = {}
    for key in (node.key for node in unroll(model).nodes if node.key in reached):
        uses.setdefault(first_member(model, source_of(model, key).key), []).append(key)
    return uses


def with_learned(model: Network, nodes: Iterable[Node]) -> Network:
    """Swap in these nodes. Their expressions follow, and so do the nodes linked to them."""
    new = with_nodes(model, nodes := list(nodes))
    return with_shared(new, (new.node(node.key) for node in nodes if node.link is not None))
