"""A network's cards and arcs as arrays. They are cached, so a worker can prepare them."""

import itertools

import numpy as np

from jtdesk.analysis.provisional_beliefs import provisional_nodes
from jtdesk.layout.identity_cache import cached_by_identity
from jtdesk.layout.initial_placement import with_all_placed
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.diagram_layout import Point
from jtdesk.model.identity import identity_of
from jtdesk.model.network import Network


@cached_by_identity
def card_centres(network: Network) -> Floats:
    positions = with_all_placed(network).diagram.positions
    return _array([positions[n.clone.node if n.clone else n.key] for n in network.nodes])


@cached_by_identity
def arc_ends(network: Network) -> Integers:
    """The positions of each arc's two nodes."""
    nodes, is_field = network.nodes, network.is_undirected
    groups = network.arcs_or_edges() if is_field else [node.parents for node in nodes]
    keys = itertools.chain.from_iterable(groups)
    ends = np.fromiter(map(network.index.__getitem__, keys), np.int64)
    if is_field:
        return ends.reshape(-1, 2)
    # A pair for each of 200,000 arcs would hold up the window.
    counts = np.array([len(node.parents) for node in nodes], np.int64)
    return np.column_stack([ends, np.arange(len(nodes)).repeat(counts)])


provisional = cached_by_identity(provisional_nodes)


def planned(network: Network) -> Network:
    """Fill the caches that the network's first frame and edit need, and return the network."""
    for plan in (card_centres, arc_ends, provisional, identity_of):
        plan(network)
    return network


def _array(pairs: list[Point]) -> Floats:
    """Several times as fast as `np.array`."""
    return np.fromiter(itertools.chain.from_iterable(pairs), float).reshape(-1, 2)
