"""Which nodes the focus view shows, and how it says so."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey

_MOST_WITH_COPARENTS = 24
"""The other parents of a node's children are shown while the picture stays this small."""


class FocusedNodes(NamedTuple):
    keys: list[NodeKey]
    caption: str
    """Follows "Showing"."""
    pages: int
    """How many views it takes to show all that belongs to it."""


def neighbourhood(network: Network, key: NodeKey, room: int, page: int) -> FocusedNodes:
    """A node with its parents and children, as many as there is room for."""
    node = network.node(key)
    if network.is_undirected:
        near = sorted({other for edge in network.edges() if key in edge for other in edge} - {key})
    else:
        near = [*node.parents, *network.children[key]]
    if network.timeline is not None:
        arcs = ({*map(network.original, arc)} for arc in network.arcs())
        near = sorted({other for arc in arcs if key in arc for other in arc} - {key})
    shown, span, pages = _page_of(near, room - 1, page)
    if pages > 1:
        return FocusedNodes([key, *shown], f"{node.label} and neighbours {span}", pages)
    coparents = {each for child in network.children[key] for each in network.node(child).parents}
    wider = list(dict.fromkeys([key, *near, *sorted(map(network.original, coparents))]))
    keys = wider if len(wider) <= min(room, _MOST_WITH_COPARENTS) else [key, *near]
    return FocusedNodes(keys, f"{node.label} and its neighbours" if near else node.label, 1)


def causes_and_findings(
    network: Network,
    findings: Sequence[NodeKey],
    chance: Callable[[Node], float],
    room: int,
    page: int,
) -> FocusedNodes:
    """Every finding, and the likeliest causes that there is room for."""
    found = set(findings)
    causes = sorted(network.cause_nodes, key=chance, reverse=True)
    keys = [node.key for node in causes if node.key not in found]
    shown, span, pages = _page_of(keys, max(room - len(found), room // 3), page)
    caption = "the causes and findings" if keys else "the findings"
    if pages > 1:
        caption = f"the findings, and causes {span}"
    return FocusedNodes([*shown, *findings], caption, pages)


def _page_of(keys: list[NodeKey], room: int, page: int) -> tuple[list[NodeKey], str, int]:
    """The page's keys, their span in words, and the number of pages. Page numbers wrap round."""
    pages = max(math.ceil(len(keys) / max(room, 1)), 1)
    size = math.ceil(len(keys) / pages)
    first = page % pages * size
    shown = keys[first : first + size]
    return shown, f"{first + 1:,} to {first + len(shown):,} of {len(keys):,}", pages
