"""Which beliefs rest on unfinished tables, under other findings than the present ones."""

from collections.abc import Iterable
from dataclasses import replace

from jtdesk.document.beliefs.provisional import provisional_nodes
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


class Provisional:
    """For one network. Each set of findings is followed through it once, when first asked about."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._is_finished = not any(node.definition.is_provisional for node in network.nodes)
        self._found: dict[frozenset[tuple[NodeKey, type]], set[NodeKey]] = {}

    def holds_for(self, keys: Iterable[NodeKey], findings: Evidence) -> bool:
        """Whether the belief of any of these nodes is provisional."""
        if self._is_finished:
            return False
        kinds = frozenset((key, type(finding)) for key, finding in findings.items())
        if kinds not in self._found:
            self._found[kinds] = provisional_nodes(replace(self._network, findings=findings))
        return not self._found[kinds].isdisjoint(keys)
