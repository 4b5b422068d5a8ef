"""Which nodes' beliefs rest on samples."""

from collections.abc import Iterable, Sequence

from jtdesk.lowering.continuous.part import Part
from jtdesk.model.findings import Evidence, Force, Hold, Is
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


def resting_on(sampled: Sequence[Part], network: Network, evidence: Evidence) -> set[NodeKey]:
    """The nodes that the findings do not d-separate from the sampled equations."""
    if any(isinstance(each, Hold) for each in evidence.values()):
        return set(network.index)
    known = {
        key
        for key, each in evidence.items()
        if isinstance(each, Force)
        or (
            isinstance(each, Is)
            and (each.measured is not None or not network.node(key).is_continuous)
        )
    }

    def parents(key: NodeKey) -> Iterable[NodeKey]:
        return (each for each in network.node(key).parents if each not in known)

    def children(key: NodeKey) -> Iterable[NodeKey]:
        return () if key in known else network.children[key]

    above = reachable([*evidence, *(node.key for node in network.nodes if node.bounds)], parents)
    starts: set[NodeKey] = set()
    for part in sampled:
        starts |= (members := {member.node.key for member in part.members})
        if part.factors and members & above:
            # The group's weight for each row is then an estimate, whichever member has the parent.
            starts.update(parent for key in members for parent in parents(key))
            above |= reachable(members, parents)
    weighed = reachable(
        starts & above, lambda key: [*parents(key), *above.intersection(children(key))]
    )
    return reachable(starts | weighed, children) - known
