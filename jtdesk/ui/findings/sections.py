"""The order in which the evidence panel lists nodes, and the headings between them."""

import re
from collections.abc import Sequence

from jtdesk.model.diagram_layout import Diagram, Group
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind

Section = tuple[str, Sequence[Node]]
_FEW = 12
"""So many nodes are taken in at a glance, and need no headings or sorting."""
_MANY = 1000
"""More than this are found by typing, and are not worth sorting after each edit."""


def sections(network: Network) -> list[Section]:
    """Decisions come last, and a utility takes no finding."""
    nodes = network.originals
    if not network.is_influence_diagram:
        return _of_chance_nodes(network, nodes)
    chance = [node for node in nodes if node.kind is NodeKind.CHANCE]
    decisions = [node for node in network.decisions if not node.clone]
    return [*_of_chance_nodes(network, chance), ("Decisions", decisions)]


def _of_chance_nodes(network: Network, nodes: Sequence[Node]) -> list[Section]:
    """The model's groups, those with checks first. Without groups, the nodes go by their roles."""
    diagram = network.diagram
    if diagram.groups:
        members: dict[int | None, list[Node]] = {}
        for node in nodes:
            group = diagram.group_of.get(node.key)
            members.setdefault(group.key if group else None, []).append(node)
        found = [(group.title, members.get(group.key, [])) for group in _reading_order(diagram)]
        found.append(("Other nodes", members.get(None, [])))
        return sorted(found, key=lambda section: not any(node.check for node in section[1]))
    if len(nodes) <= _FEW:
        return [("Not yet known", sorted(nodes, key=lambda node: node.check is None))]
    roles: dict[str, list[Node]] = {
        title: [] for title in ("Checks", "Background", "Effects", "In between", "Causes", "Nodes")
    }
    causes = {node.key for node in network.cause_nodes}
    for node in sorted(nodes, key=_alphabetical) if len(nodes) <= _MANY else nodes:
        roles[_role(node, network, node.key in causes)].append(node)
    return list(roles.items())


def _role(node: Node, network: Network, is_cause: bool) -> str:
    if node.check:
        return "Checks"
    if is_cause:
        return "Causes"
    if network.is_undirected:
        return "Nodes"
    if not node.parents:
        return "Background"
    return "In between" if network.children[node.key] else "Effects"


def _alphabetical(node: Node) -> str:
    """Pump 2 comes before Pump 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), node.label.casefold())


def _reading_order(diagram: Diagram) -> list[Group]:
    """From the top down, and from left to right among groups that are side by side."""
    extents = []
    for group in diagram.groups:
        points = [diagram.positions[key] for key in group.nodes if key in diagram.positions]
        xs, ys = zip(*points or [(0.0, 0.0)], strict=True)
        extents.append((min(ys), max(ys), min(xs), group))
    placed, line, line_bottom = [], 0, -float("inf")
    for top, bottom, left, group in sorted(extents, key=lambda extent: extent[0]):
        if top > line_bottom + 40:
            line, line_bottom = line + 1, bottom
        placed.append((line, left, group))
    return [group for _, _, group in sorted(placed, key=lambda each: each[:2])]
