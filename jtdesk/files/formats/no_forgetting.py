"""What a decision knows without an arc, because nothing is forgotten."""

from collections.abc import Collection, Mapping, Sequence

from jtdesk.model.graphs import reachable
from jtdesk.model.node import NodeKey


def no_forgetting_arcs(
    parents: Mapping[NodeKey, Sequence[NodeKey]], decisions: Collection[NodeKey]
) -> dict[NodeKey, list[NodeKey]]:
    """For each decision that lacks any, the earlier decisions and their parents that it lacks."""
    lacking = {}
    for decision in decisions:
        earlier = reachable(parents[decision], parents.__getitem__).intersection(decisions)
        known = earlier.union(*(parents[key] for key in earlier))
        if keys := sorted(known.difference(parents[decision])):
            lacking[decision] = keys
    return lacking
