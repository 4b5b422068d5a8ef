"""Graphviz's layout. It holds the GIL, so all but the smallest run in a child process."""

import math
import multiprocessing
import threading
from collections import defaultdict
from dataclasses import dataclass
from multiprocessing.connection import Connection

import numpy as np

from jtdesk.document.layout.cards import Size, card_size
from jtdesk.document.layout.floor import GAP, Floor
from jtdesk.document.layout.placing import depths_of
from jtdesk.model.diagram import Point
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

_POINTS_PER_INCH = 72
_SHAPE, _WIDE_ENOUGH = 2.0, 1600
"""The width to height that suits a window, and the width that needs no narrowing."""
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class _Graph:
    sizes: dict[NodeKey, Size]
    links: list[tuple[NodeKey, NodeKey]]
    is_directed: bool


def is_quick(network: Network) -> bool:
    """Whether Graphviz will be done before anyone notices."""
    if network.is_undirected or len(network.nodes) > 120:
        return len(network.nodes) <= 40
    # Its work grows with the rows that arcs cross.
    depths = depths_of(network)
    return sum(depths[child] - depths[parent] for parent, child in network.arcs()) <= 400


def arranged(network: Network, progress: Progress = UNWATCHED) -> dict[NodeKey, Point]:
    sizes = {node.key: card_size(node) for node in network.nodes}
    graph = _Graph(sizes, _links(network), not network.is_undirected)
    if is_quick(network):
        with _ONE_AT_A_TIME:
            return _lay_out(graph)
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    try:
        ours.send(graph)
        while not ours.poll(0.02):
            progress.check()
        positions: dict[NodeKey, Point] = ours.recv()
    except (EOFError, OSError):
        raise JtdeskError("The nodes could not be arranged, so they stay where they are.") from None
    finally:
        child.kill()
        child.join()
        ours.close()
    return positions


def _links(network: Network) -> list[tuple[NodeKey, NodeKey]]:
    return sorted(network.edges()) if network.is_undirected else list(network.arcs())


def _serve(connection: Connection) -> None:
    connection.send(_lay_out(connection.recv()))


def _lay_out(graph: _Graph) -> dict[NodeKey, Point]:
    import pygraphviz

    # Arcs are drawn straight, so routing them would be wasted.
    drawing = pygraphviz.AGraph(directed=graph.is_directed, splines="none")
    drawing.graph_attr.update(nodesep=0.45, ranksep=0.7, overlap="true")
    drawing.edge_attr.update(len=4)
    if len(graph.sizes) > 300:
        drawing.graph_attr.update(nslimit=4, mclimit=0.5)
    drawing.node_attr.update(shape="box", fixedsize="true", label="")
    for key, (width, height) in graph.sizes.items():
        drawing.add_node(key, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    drawing.add_edges_from(graph.links)
    drawing.layout("dot" if graph.is_directed else "neato")
    places = {key: drawing.get_node(key).attr["pos"].split(",") for key in graph.sizes}
    drawing.close()
    centres = {key: (float(x), -float(y)) for key, (x, y) in places.items()}
    if graph.is_directed:
        return _folded(centres, graph.sizes)
    floor = Floor()
    return {key: floor.place(centre, graph.sizes[key]) for key, centre in centres.items()}


def _folded(centres: dict[NodeKey, Point], sizes: dict[NodeKey, Size]) -> dict[NodeKey, Point]:
    """Narrow a picture that is a long ribbon, by staggering each rank over several rows."""
    width, height = np.ptp(np.array([*centres.values()] or [(0, 0)]), axis=0).tolist()
    squeeze = math.sqrt(width / max(_SHAPE * height, _WIDE_ENOUGH))
    if squeeze < 1.2:
        return centres
    ranks: dict[float, list[NodeKey]] = defaultdict(list)
    for key in sorted(centres, key=lambda key: centres[key][::-1]):
        ranks[centres[key][1]].append(key)
    folded: dict[NodeKey, Point] = {}
    top = 0.0
    for keys in ranks.values():
        rows: list[list[NodeKey]] = []
        ends: list[float] = []
        for key in keys:
            left = centres[key][0] / squeeze - sizes[key][0] / 2
            row = next((at for at, end in enumerate(ends) if end + 1.5 * GAP <= left), len(rows))
            if row == len(rows):
                rows.append([])
                ends.append(0)
            rows[row].append(key)
            ends[row] = left + sizes[key][0]
        for members in rows:
            tallest = max(sizes[key][1] for key in members)
            folded |= {key: (centres[key][0] / squeeze, top + tallest / 2) for key in members}
            top += tallest + 1.5 * GAP
        top += 2 * GAP
    return folded
