"""Highlights on the nodes that are related to some chosen ones."""

from collections.abc import Callable, Sequence, Set

from jtdesk.document.highlight import Highlight
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted, joined


def ancestors(network: Network, keys: Sequence[NodeKey]) -> Highlight:
    lit = _with_relatives(network, keys, network.with_ancestors)
    return _among(network, keys, lit, "What leads to {} (ancestors)")


def descendants(network: Network, keys: Sequence[NodeKey]) -> Highlight:
    lit = _with_relatives(network, keys, network.with_descendants)
    return _among(network, keys, lit, "What follows from {} (descendants)")


def markov_blanket(network: Network, keys: Sequence[NodeKey]) -> Highlight:
    """Once these are known, no other node says anything more about the chosen ones."""
    chosen = set(keys)
    if network.is_undirected:
        arcs = {edge for edge in network.edges() if chosen.intersection(edge)}
    else:
        heads = chosen.union(*(network.children[key] for key in _with_clones(network, chosen)))
        arcs = {(parent, child) for child in heads for parent in network.node(child).parents}
    lit = frozenset(chosen.union(*arcs))
    caption = _caption(network, keys, lit, "What shields {} (Markov blanket)")
    return Highlight(caption, lit, frozenset(arcs))


def _with_clones(network: Network, keys: set[NodeKey]) -> set[NodeKey]:
    originals = {*map(network.original, keys)}
    return originals | {n.key for clone, n in network.clones.items() if clone.node in originals}


def _with_relatives(
    network: Network, keys: Sequence[NodeKey], reach: Callable[[set[NodeKey]], set[NodeKey]]
) -> set[NodeKey]:
    """At any step of time."""
    lit = reach(set(keys))
    while (wider := _with_clones(network, lit)) != lit:
        lit = reach(wider)
    return lit


def _among(network: Network, keys: Sequence[NodeKey], lit: set[NodeKey], form: str) -> Highlight:
    arcs = frozenset(arc for arc in network.arcs() if lit.issuperset(arc))
    return Highlight(_caption(network, keys, lit, form), frozenset(lit), arcs)


def _caption(network: Network, keys: Sequence[NodeKey], lit: Set[NodeKey], form: str) -> str:
    whose = joined([network.node(key).label for key in keys], most=3)
    count = len({*map(network.original, lit)}) - len(keys)
    return f"{form.format(whose)}: {counted(count, 'node') if count else 'nothing'}"
