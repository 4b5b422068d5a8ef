"""Stepping back and forward through earlier findings, without undoing any edit."""

from jtdesk.model.findings import Evidence, Finding, Force, Is, map_findings, restricted
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import holder

_MOST_STOPS = 200


class EvidenceHistory:
    """Each stop is the evidence as it once was. It is fitted to the network when it is visited."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._stops: list[Evidence] = [network.findings]
        self._position = 0
        self._known: dict[int, Evidence] = {}
        """The stops fitted since the last change, since the menus ask about them often."""

    def has_stop(self, by: int) -> bool:
        return self._next(by) is not None

    def go(self, by: int) -> Evidence:
        if (position := self._next(by)) is not None:
            self._position = position
        return self._fitted(self._position)

    def follow(self, network: Network) -> None:
        """New findings make a stop, unless it was an edit that changed them."""
        if network.nodes is not self._network.nodes or network.timeline != self._network.timeline:
            self._known.clear()
        is_edit = self._take(network)
        if self._fitted(self._position) == network.findings:
            return
        if is_edit:
            self._stops[self._position] = network.findings
        else:
            self._stops = [*self._stops[: self._position + 1], network.findings][-_MOST_STOPS:]
            self._position = len(self._stops) - 1
        self._known.clear()

    def retrace(self, network: Network) -> None:
        """After undo or redo, move to a neighbouring stop if it has the same findings."""
        if network.nodes is self._network.nodes:
            for position in (self._position, self._next(-1), self._next(1)):
                if position is not None and self._fitted(position) == network.findings:
                    self._position = position
                    return

    def _next(self, by: int) -> int | None:
        """Edits can leave stops that differ in nothing, and those are passed over."""
        ahead = range(self._position + by, len(self._stops) if by > 0 else -1, by)
        return next((at for at in ahead if self._fitted(at) != self._network.findings), None)

    def _fitted(self, position: int) -> Evidence:
        network = self._network

        def fit(at: NodeKey, each: Finding) -> Finding | None:
            return _fitted(each, network.node(network.locate(at)[0])) if network.has(at) else None

        if position not in self._known:
            self._known[position] = map_findings(self._stops[position], fit)
        return self._known[position]

    def _take(self, new: Network) -> bool:
        """Drop findings on states that an edit merged or deleted. Says if nodes were edited."""
        old, self._network = self._network, new
        if old.nodes is new.nodes:
            return False
        for key in {old.locate(each)[0] for each in set().union(*self._stops)}:
            if key in old.index and key in new.index:
                node = new.node(key)
                if not node.state_positions.keys() >= old.node(key).state_positions.keys():
                    self._forget_lost_states(node)
        return True

    def _forget_lost_states(self, node: Node) -> None:
        """States may have merged, after which only a finding of one state is sure to be true."""

        def kept(key: NodeKey, each: Finding) -> Finding | None:
            is_own = self._network.locate(key)[0] == node.key
            holds = not is_own or (isinstance(each, Is | Force) and _fitted(each, node))
            return each if holds else None

        self._stops = [map_findings(stop, kept) for stop in self._stops]


def _fitted(finding: Finding, node: Node) -> Finding | None:
    if isinstance(finding, Is) and finding.measured is not None:
        state = holder(node, finding.measured)
        return None if state is None else Is(state, finding.measured)
    return restricted(finding, node)
