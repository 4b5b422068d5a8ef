"""Which beliefs rest on rows that are unfilled or still being typed."""

from collections.abc import Iterator

from jtdesk.model.findings import Force, Is
from jtdesk.model.network import Network, reachable
from jtdesk.model.node import NodeKey


def provisional_nodes(network: Network) -> set[NodeKey]:
    """The nodes whose belief a change to an unfinished table could move (Bayes ball)."""
    if network.is_undirected:
        return set()
    findings = network.findings
    forced = {key for key, each in findings.items() if isinstance(each, Force)}
    known = forced | {key for key, each in findings.items() if isinstance(each, Is)}

    # A visit is twice the node's key, plus one if it comes from a child.
    def onward(visit: int) -> Iterator[int]:
        key, from_child = divmod(visit, 2)
        if key not in known:
            yield from (2 * child for child in network.children[key] if child not in forced)
        if key not in known if from_child else key in findings:
            yield from (2 * parent + 1 for parent in network.node(key).parents)

    unfinished = {node.key for node in network.nodes if node.definition.is_provisional} - forced
    return {visit // 2 for visit in reachable((2 * key for key in unfinished), onward)} - known


def primed(network: Network) -> Network:
    """The network, with the caches filled that its first picture reads. For a worker to call."""
    provisional_nodes(network)
    return network
