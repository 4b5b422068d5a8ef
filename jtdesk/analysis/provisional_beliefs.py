"""Which beliefs rest on rows that are unfilled or still being typed."""

from jtdesk.analysis.diagnosis.d_separation import BayesBall
from jtdesk.model.findings import Evidence
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.unfinished_tables import unfinished_nodes


class ProvisionalBeliefs:
    """For one network, under any findings."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._unfinished = {node.key for node in unfinished_nodes(network)}

    def nodes(self, findings: Evidence) -> set[NodeKey]:
        """Those whose belief a change to an unfinished table could move."""
        if not self._unfinished:
            return set()
        network = self._network
        if network.timeline is not None:
            return _reached_at_some_step(network, self._unfinished, bool(findings))
        moved = BayesBall(network, findings).moved_by_tables(self._unfinished)
        if any(node.key in moved for node in network.utilities):
            # The best options may change, and with them all that follows.
            decisions = {node.key for node in network.decisions}
            moved |= decisions | (
                network.with_descendants(decisions - findings.keys()) - {*findings}
            )
        return moved


def _reached_at_some_step(network: Network, keys: set[NodeKey], has_findings: bool) -> set[NodeKey]:
    """It errs toward too many, so that the steps need not be unrolled."""
    onward: dict[NodeKey, list[NodeKey]] = {node.key: [] for node in network.originals}
    for parent, child in (map(network.original, arc) for arc in network.arcs()):
        onward[parent].append(child)
        if has_findings:
            onward[child].append(parent)
    for node in network.utilities:
        onward[network.original(node.key)] += [network.original(d.key) for d in network.decisions]
    return reachable(map(network.original, keys), onward.__getitem__)


def provisional_nodes(network: Network) -> set[NodeKey]:
    """Under the network's own findings."""
    return ProvisionalBeliefs(network).nodes(network.findings)
