"""Which of the nodes known by then can bear on each decision."""

from collections import defaultdict
from collections.abc import Mapping

from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind


def requisite(
    network: Network,
    history: list[NodeKey],
    terms: list[set[NodeKey]],
    turns_above: Mapping[NodeKey, int],
) -> dict[NodeKey, list[NodeKey]]:
    """They are where a walk from the terms that it affects ends, in the ancestors' moral graph.

    Every node that can have a finding counts as an ancestor, so the result suits all findings.
    A decision usually affects all that the next one does, and then goes on with that one's walk.
    """
    parents = {n.key: set(n.parents) for n in network.nodes if n.kind is not NodeKind.UTILITY}
    children = {key: parents.keys() & network.children[key] for key in parents}
    places, decisions = (
        {key: at for at, key in enumerate(history)},
        {n.key for n in network.decisions},
    )
    terms_of: dict[NodeKey, list[set[NodeKey]]] = defaultdict(list)
    for term in terms:
        for key in term:
            terms_of[key].append(term)

    def is_unknown(key: NodeKey) -> bool:
        return places.get(key, len(history)) > places[decision]

    affected, ancestors, reached, walked, skipped, ends = sets = [set[NodeKey]() for _ in range(6)]
    found: dict[NodeKey, list[NodeKey]] = {}
    # The turns, as bits, at which the same nodes without a term below them count as ancestors.
    suited, later = 0, history[-1] if history else 0
    for decision in (key for key in reversed(history) if key in decisions):
        turn = 1 << (len(decisions) - 1 - len(found))
        new = reachable([decision], lambda key: children[key] - affected)
        if not (suited & turn and any(later in children[key] for key in new)):
            for each in sets:
                each.clear()
            suited, new = -1, reachable([decision], children.__getitem__)
        affected.update(new)
        starts = {key for each in new for term in terms_of[each] for key in term}
        opened = history[places[decision] + 1 : places[later] + 1]
        new = reachable(
            starts | ancestors.intersection(opened),
            lambda key: parents[key] - ancestors if is_unknown(key) else (),
        )
        ancestors.update(new)

        waiting = [*(starts - reached), *reached.intersection(opened)]
        reached.update(starts)
        ends.difference_update(opened)
        families = list(new & skipped)
        while waiting or families:
            if not families:
                if is_unknown(key := waiting.pop()):
                    families += key, *children[key]
                else:
                    ends.add(key)
            elif (child := families.pop()) not in walked:
                if child not in ancestors:
                    bits = -1 if child in decisions else turns_above[child]
                    suited &= bits if bits & turn else ~bits
                    if bits & turn:
                        skipped.add(child)
                        continue
                walked.add(child)
                waiting += (new := {child, *parents[child]} - reached)
                reached.update(new)

        for key in parents[decision]:
            children[key].discard(decision)
        parents[decision] = {k for k in ends - {decision} if len(network.node(k).states) > 1}
        for key in parents[decision]:
            children[key].add(decision)
        found[decision], later = sorted(parents[decision], key=places.__getitem__), decision
    return found
