"""Which findings can act on a node at all, and along which arcs: d-separation."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from jtdesk.model.decisions.undecided import open_decisions
from jtdesk.model.findings import Evidence, Force, Is
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind

# A visit is 2 * key + one of these, for a node entered from a child or from a parent.
_FROM_CHILD, _FROM_PARENT = 0, 1


class BayesBall:
    """Information stops at known nodes, and bounces off known effects.

    A finding that leaves several states possible acts as a known child of its node. An option
    that is taken cuts its decision off as a force does. An open decision may follow anything.
    """

    def __init__(self, network: Network, evidence: Evidence) -> None:
        self._network, self._evidence = network, evidence
        self._neighbours: dict[NodeKey, list[NodeKey]] = {}
        for a, b in network.edges():
            self._neighbours.setdefault(a, []).append(b)
            self._neighbours.setdefault(b, []).append(a)

    def onward(self, visit: int) -> list[int]:
        """The visits that follow this one."""
        key, entry = divmod(visit, 2)
        node, is_known = self._network.node(key), key in self._evidence and self._is_known(key)
        has_finding = key in self._evidence or node.bounds is not None
        bounces = has_finding and node.kind is not NodeKind.DECISION
        rises = bounces if entry == _FROM_PARENT else not is_known
        return ([] if is_known else self.downward(key)) + (self.upward(key) if rises else [])

    def downward(self, key: NodeKey) -> list[int]:
        """To its children, or along its edges."""
        visits = [2 * other for other in self._neighbours[key]] if key in self._neighbours else []
        for child in self._network.children[key]:
            if child not in self._evidence or not is_cut(self._network, self._evidence, child):
                visits.append(2 * child + _FROM_PARENT)
        return visits

    def upward(self, key: NodeKey) -> list[int]:
        return [2 * parent + _FROM_CHILD for parent in self._network.node(key).parents]

    def moved_by_tables(self, keys: Iterable[NodeKey]) -> set[NodeKey]:
        """The nodes whose beliefs a change to these nodes' tables could move."""
        # A table acts like an extra parent, from which a force cuts its node off.
        used = (key for key in keys if not isinstance(self._evidence.get(key), Force))
        visits = reachable((2 * key + _FROM_PARENT for key in used), self.onward)
        reached = {visit // 2 for visit in visits}
        if any(node.key in reached for node in self._network.utilities):
            reached |= _following_policies(self._network, self._evidence)
        return {key for key in reached if not self._is_known(key)}

    def _is_known(self, key: NodeKey) -> bool:
        """An interval leaves a continuous node's number open."""
        finding = self._evidence.get(key)
        if isinstance(finding, Is) and self._network.node(key).is_continuous:
            return finding.measured is not None
        return isinstance(finding, Is | Force)


def is_cut(network: Network, evidence: Evidence, key: NodeKey) -> bool:
    """Whether the node's finding was brought about, and so says nothing about its parents."""
    finding = evidence.get(key)
    return isinstance(finding, Force) or (
        isinstance(finding, Is) and network.node(key).kind is NodeKind.DECISION
    )


def _following_policies(network: Network, evidence: Evidence) -> set[NodeKey]:
    return network.with_descendants(node.key for node in open_decisions(network, evidence))


def connected(
    network: Network, evidence: Evidence, keys: Iterable[NodeKey]
) -> Iterator[set[NodeKey]]:
    """For each, the nodes to which a path from it is open, given the findings on the others."""
    ball = BayesBall(network, evidence)
    onward = cache(ball.onward)
    for key in keys:
        visits = reachable(ball.downward(key) + ball.upward(key), onward)
        yield {key, *[visit // 2 for visit in visits]}


class ActivePaths:
    """The active paths between a target and the findings."""

    def __init__(self, network: Network, evidence: Evidence, target: NodeKey) -> None:
        self._network, self._evidence, self._target = network, evidence, target
        self._onward = BayesBall(network, evidence).onward
        self._visits = reachable([2 * target + _FROM_CHILD], self._onward)
        self._follows_policy = target in _following_policies(network, evidence)

    def can_act(self, key: NodeKey) -> bool:
        """Whether the belief might differ without this finding."""
        if self._follows_policy:
            return True
        if not is_cut(self._network, self._evidence, key):
            return 2 * key in self._visits or 2 * key + 1 in self._visits
        # Lifting a force changes the node's table. That acts like a finding on an extra parent.
        lifted = self._without(key)
        return lifted._follows_policy or 2 * key + _FROM_CHILD in lifted._visits

    def behind(self, dropped: set[NodeKey]) -> Iterator[set[NodeKey]]:
        """The findings that dropping these opens a path to, then those behind them, and so on.

        It is one walk, so a path that has been open stays so. No finding may be a force or option.
        """
        rest, visits = dict(self._evidence), set(self._visits)
        onward = BayesBall(self._network, rest).onward
        hidden = {key for key in rest if not self.can_act(key)}
        while dropped:
            for key in dropped:
                del rest[key]
            ends = [v for key in dropped for v in (2 * key, 2 * key + 1) if v in visits]
            visits.update(new := reachable(ends, lambda visit: set(onward(visit)) - visits))
            if dropped := {key for visit in new if (key := visit // 2) in hidden and key in rest}:
                yield dropped

    def arcs(self, key: NodeKey) -> set[tuple[NodeKey, NodeKey]]:
        """The arcs, or edges, by which a finding acts."""
        import networkx as nx  # Slow to load, and the window starts without it.

        walk = self._without(key) if is_cut(self._network, self._evidence, key) else self
        ends, sources = (2 * key + _FROM_CHILD, 2 * key + _FROM_PARENT), walk._sources
        useful = reachable(ends, lambda visit: sources.get(visit, ()))
        steps = {(a // 2, b // 2) for b in useful for a in sources.get(b, ()) if a not in ends}
        if key == self._target or not steps:
            return set()
        # Closing the paths into loops leaves the dead ends outside their block.
        used = nx.Graph([*steps, (self._target, -1), (-1, key)])
        block = next(each for each in nx.biconnected_components(used) if -1 in each)
        inside = ((a, b) for a, b in steps if a in block and b in block)
        if self._network.is_undirected:
            return {(min(step), max(step)) for step in inside}
        return {(a, b) if a in self._network.node(b).parents else (b, a) for a, b in inside}

    @cached_property
    def _sources(self) -> dict[int, list[int]]:
        """For each visit, those that lead straight to it."""
        sources: dict[int, list[int]] = {}
        for visit in self._visits:
            for onward in self._onward(visit):
                sources.setdefault(onward, []).append(visit)
        return sources

    def _without(self, key: NodeKey) -> "ActivePaths":
        others = {other: each for other, each in self._evidence.items() if other != key}
        return ActivePaths(self._network, others, self._target)
