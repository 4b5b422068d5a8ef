"""A network as an outline: its nodes, and under an opened one its states, arcs and table."""

from collections.abc import Container, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from jtdesk.document.document import Document
from jtdesk.layout.delayed_arcs import arc_label
from jtdesk.layout.density_curve import RANGE_NAME, SPREAD_NAME
from jtdesk.model.findings import Is, summary
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import named_states
from jtdesk.model.table import Table
from jtdesk.model.time_rules import definers
from jtdesk.text.phrases import counted, percents
from jtdesk.text.steps import steps_served


class OutlineItemKind(Enum):
    NODE = auto()
    STATE = auto()
    NUMBER = auto()
    """One of the figures that stand for a continuous node's belief."""
    PARENT = auto()
    CHILD = auto()
    TABLE = auto()


class OutlineItem(NamedTuple):
    kind: OutlineItemKind
    node: NodeKey
    other: int = -1
    """The key of the state, parent or child."""
    clone: NodeKey | None = None
    """The node's clone that has this table, or this end of the arc."""

    @property
    def own(self) -> NodeKey:
        return self.node if self.clone is None else self.clone

    @property
    def arc(self) -> tuple[NodeKey, NodeKey]:
        return (
            (self.other, self.own)
            if self.kind is OutlineItemKind.PARENT
            else (self.own, self.other)
        )


def items(
    network: Network, nodes: Iterable[Node], opened: Container[NodeKey]
) -> Iterator[OutlineItem]:
    for node in nodes:
        yield OutlineItem(OutlineItemKind.NODE, node.key)
        if node.key in opened:
            if node.is_continuous:
                yield from (OutlineItem(OutlineItemKind.NUMBER, node.key, at) for at in (0, 1))
            states = () if node.kind is NodeKind.UTILITY else named_states(node)
            yield from (OutlineItem(OutlineItemKind.STATE, node.key, s.key) for s in states)
            yield from (OutlineItem(OutlineItemKind.PARENT, node.key, key) for key in node.parents)
            for start, child in arcs_from(network, node.key):
                clone = None if start == node.key else start
                yield OutlineItem(OutlineItemKind.CHILD, node.key, child, clone)
            for each in () if network.is_undirected else definers(network, node):
                clone = each.key if each.clone else None
                yield OutlineItem(OutlineItemKind.TABLE, node.key, clone=clone)


def arcs_from(network: Network, key: NodeKey) -> list[tuple[NodeKey, NodeKey]]:
    """Those that are drawn from its card, which include the arcs of its earlier steps."""
    node, clones = network.node, (n.key for c, n in network.clones.items() if c.node == key)
    arcs = ((start, child) for start in (key, *clones) for child in network.children[start])
    return [(a, b) for a, b in arcs if not node(b).clone or arc_label(network, node(a), node(b))]


def wording(item: OutlineItem, document: Document) -> tuple[str, str]:
    """What a row says, and the note at its end."""
    network = document.network
    node, finding = network.node(item.own), document.findings.get(document.address(item.node))
    tables = definers(network, node) if item.kind is OutlineItemKind.NODE else [node]
    unfinished = "unfinished" if any(map(network.is_unfinished, tables)) else ""
    prospect = document.answer.prospect(node) if document.answer else None
    match item.kind:
        case OutlineItemKind.NODE if node.kind is not NodeKind.CHANCE and not finding:
            note = prospect.summary(node, network) if prospect else node.kind.value
            return node.label, unfinished or note
        case OutlineItemKind.NODE:
            note = unfinished or "outside time" * node.is_static
            return node.label, summary(finding, node) if finding else note
        case OutlineItemKind.NUMBER:
            curve = document.answer.curve(node) if document.answer else None
            name = (SPREAD_NAME, RANGE_NAME)[item.other]
            return name, curve.facts[-item.other][1] if curve else ""
        case OutlineItemKind.STATE if node.kind is NodeKind.DECISION:
            label, at = node.state(item.other).label, node.state_positions[item.other]
            if isinstance(finding, Is) and finding.state == item.other:
                return label, "taken"
            figure = prospect.figures(node, network)[at] if prospect else ""
            return label, f"best: {figure}" if prospect and item.other in prospect.best else figure
        case OutlineItemKind.STATE:
            state, answer = node.state(item.other), document.answer
            if isinstance(finding, Is) and finding.state == state.key:
                return state.label, "observed"
            if answer is None or (beliefs := answer.of(node)) is None:
                return state.label, ""
            is_exact = answer.beliefs.is_exact(answer.address(node.key))
            figure = percents(beliefs, exact=is_exact)[node.state_positions[state.key]]
            is_firm = is_exact and node.key not in document.provisional
            return state.label, figure if is_firm else f"≈ {figure}"
        case OutlineItemKind.PARENT if node.kind is NodeKind.DECISION:
            return f"from {network.node(item.other).label}", "known when deciding"
        case OutlineItemKind.PARENT:
            return f"from {network.node(item.other).label}", ""
        case OutlineItemKind.CHILD:
            when = f"from the {arc_label(network, node, network.node(item.other))}"
            return f"to {network.node(item.other).label}", when if node.clone else ""
    when = f", {served}" if (served := steps_served(network, node)) else ""
    if node.kind is NodeKind.DECISION:
        return "Policy", ""
    if node.kind is NodeKind.UTILITY:
        return node.definition.name + when, unfinished
    if not isinstance(node.definition, Table):
        return ("Formula" if node.is_continuous else "Recipe") + when, unfinished
    return "Table" + when, unfinished or counted(len(node.definition.status), "row")
