"""Graphviz's layout. It holds the GIL, so all but the smallest run in a child process."""

import multiprocessing
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection

from jtdesk.document.layout.cards import Size, card_size
from jtdesk.model.diagram import Point
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

_POINTS_PER_INCH = 72
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class _Graph:
    sizes: dict[NodeKey, Size]
    links: list[tuple[NodeKey, NodeKey]]
    is_directed: bool


def is_quick(network: Network) -> bool:
    """Whether Graphviz will be done before anyone notices."""
    return len(network.nodes) <= 40 and len(_links(network)) <= 60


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
    drawing.graph_attr.update(nodesep=0.45, ranksep=0.7, overlap="scale", sep="+20")
    if len(graph.sizes) > 300:
        drawing.graph_attr.update(nslimit=4, mclimit=0.5)
    drawing.node_attr.update(shape="box", fixedsize="true", label="")
    for key, (width, height) in graph.sizes.items():
        drawing.add_node(key, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    drawing.add_edges_from(graph.links)
    drawing.layout("dot" if graph.is_directed else "neato")
    places = {key: drawing.get_node(key).attr["pos"].split(",") for key in graph.sizes}
    drawing.close()
    return {key: (round(float(x)), -round(float(y))) for key, (x, y) in places.items()}
