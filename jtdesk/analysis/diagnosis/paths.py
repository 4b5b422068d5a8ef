"""Which findings can act on a node at all, and along which arcs: d-separation."""

from collections.abc import Iterator

from jtdesk.model.findings import Evidence, Force, Is
from jtdesk.model.network import Network, reachable
from jtdesk.model.node import NodeKey

# A visit is 2 * key + one of these, for a node entered from a child or from a parent.
_FROM_CHILD, _FROM_PARENT = 0, 1


class Paths:
    """Information leaves the target, stops at known nodes and bounces off known effects.

    A finding that leaves several states possible acts as a known child of its node.
    """

    def __init__(self, network: Network, evidence: Evidence, target: NodeKey) -> None:
        self._network, self._evidence, self._target = network, evidence, target
        self._neighbours: dict[NodeKey, list[NodeKey]] = {}
        for a, b in network.edges():
            self._neighbours.setdefault(a, []).append(b)
            self._neighbours.setdefault(b, []).append(a)
        self._visits = reachable([2 * target + _FROM_CHILD], self._onward)

    def can_act(self, key: NodeKey) -> bool:
        """Whether the belief might differ without this finding."""
        if not isinstance(self._evidence[key], Force):
            return 2 * key in self._visits or 2 * key + 1 in self._visits
        # Lifting a force changes the node's table. That acts like a finding on an extra parent.
        lifted = self._without(key)
        return 2 * key + _FROM_CHILD in lifted._visits

    def arcs(self, key: NodeKey) -> set[tuple[NodeKey, NodeKey]]:
        """The arcs, or edges, by which a finding acts."""
        import networkx as nx  # Slow to load, and the window starts without it.

        walk = self._without(key) if isinstance(self._evidence[key], Force) else self
        ends = [visit for visit in (2 * key, 2 * key + 1) if visit in walk._visits]
        steps = nx.DiGraph((a, b) for a in walk._visits - set(ends) for b in walk._onward(a))
        if key == self._target or not any(end in steps for end in ends):
            return set()
        useful = reachable((end for end in ends if end in steps), steps.predecessors)
        used = nx.Graph((a // 2, b // 2) for a, b in steps.subgraph(useful).edges)
        # Closing the paths into loops leaves the dead ends outside their block.
        used.add_edges_from([(self._target, -1), (-1, key)])
        block = next(each for each in nx.biconnected_components(used) if -1 in each)
        network = self._network
        every = network.edges() if network.is_undirected else network.arcs()
        return {(a, b) for a, b in every if a in block and b in block and used.has_edge(a, b)}

    def _without(self, key: NodeKey) -> "Paths":
        others = {other: each for other, each in self._evidence.items() if other != key}
        return Paths(self._network, others, self._target)

    def _onward(self, visit: int) -> Iterator[int]:
        key, entry = divmod(visit, 2)
        finding = self._evidence.get(key)
        is_known = isinstance(finding, Is | Force)
        if not is_known:
            yield from (2 * other for other in self._neighbours.get(key, ()))
            for child in self._network.children[key]:
                if not isinstance(self._evidence.get(child), Force):
                    yield 2 * child + _FROM_PARENT
        if (finding is not None) if entry == _FROM_PARENT else not is_known:
            yield from (2 * parent + _FROM_CHILD for parent in self._network.node(key).parents)
