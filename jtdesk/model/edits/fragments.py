"""A fragment is a clipping for other people, which tells of its inputs only names and states."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.clones import as_root
from jtdesk.model.edits.pasting import clipping_of, copied_nodes, inputs_of, matched_states
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.timeline import unmarked


def fragment_of(network: Network, keys: Collection[NodeKey], notes: Collection[int]) -> Network:
    clipping = clipping_of(network, keys, notes)
    copies = {node.key: node for node in copied_nodes(clipping)}
    outside = {key for node in copies.values() for key in node.parents}
    outside.update(node.key for node in inputs_of(clipping))
    kept = (node for node in clipping.nodes if node.key in copies or node.key in outside)
    return replace(clipping, nodes=tuple(copies.get(node.key) or _bare(node) for node in kept))


def _bare(node: Node) -> Node:
    definition = node.definition
    if node.kind is NodeKind.CHANCE:
        definition = as_root(node, is_used=True).definition
    elif node.kind is NodeKind.UTILITY:
        definition = UtilityTable.unfilled(1)
    return Node(
        node.key,
        node.name,
        unmarked(node.states),
        definition,
        title=node.title,
        unit=node.unit,
        is_continuous=node.is_continuous,
        is_static=node.is_static,
        clone=node.clone,
    )


def candidates(network: Network, fragment: Network, wanted: Node) -> list[Node]:
    """The model's nodes that can be this input, so that the fragment keeps all its numbers."""
    is_delayed = any(clone.node == wanted.key for clone in fragment.clones)
    return [
        node
        for node in network.originals
        if node.is_continuous == wanted.is_continuous and matched_states(wanted, node)
        if network.is_timed(node) or not is_delayed
    ]


def likely_match(wanted: Node, offered: Collection[Node]) -> Node | None:
    """By name only: like states alone, such as yes and no, say nothing."""
    names = {loose(wanted.name), loose(wanted.label)}
    alike = [node for node in offered if names & {loose(node.name), loose(node.label)}]
    return min(alike, key=lambda node: node.name != wanted.name, default=None)


def with_inputs_placed(
    fragment: Network, matched: Mapping[NodeKey, NodeKey], step: float
) -> Network:
    """Unmatched inputs get places above the rest, `step` apart, and so come along."""
    positions = dict(fragment.diagram.positions)
    left, top = (min(each) for each in zip(*positions.values() or [(0, 0)], strict=True))
    new = (node for node in inputs_of(fragment) if node.key not in matched)
    positions.update({node.key: (left + at * step, top - step / 2) for at, node in enumerate(new)})
    return replace(fragment, diagram=replace(fragment.diagram, positions=positions))
