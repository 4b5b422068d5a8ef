"""The nodes, arcs, notes and groups that the user has picked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from jtdesk.model.diagram_layout import Group
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.time_rules import definers

Arc = tuple[NodeKey, NodeKey]
"""(parent, child)"""
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Selection:
    nodes: tuple[NodeKey, ...] = ()
    arcs: tuple[Arc, ...] = ()
    notes: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()
    """Those picked as a whole. Their members are among `nodes`."""
    clone: NodeKey | None = None
    """A clone of `node`, whose definition is shown in place of the node's own."""

    def __bool__(self) -> bool:
        return bool(self.nodes or self.arcs or self.notes)

    def __or__(self, other: Selection) -> Selection:
        first = self - other
        return Selection(
            first.nodes + other.nodes,
            first.arcs + other.arcs,
            first.notes + other.notes,
            first.groups + other.groups,
        )

    def __sub__(self, other: Selection) -> Selection:
        return Selection(
            _without(self.nodes, other.nodes),
            _without(self.arcs, other.arcs),
            _without(self.notes, other.notes),
            _without(self.groups, other.groups),
        )

    @staticmethod
    def of(network: Network, keys: tuple[NodeKey, ...], arcs: tuple[Arc, ...] = ()) -> Selection:
        """An address or a clone's key selects the node that it stands for."""
        nodes = tuple(dict.fromkeys(map(network.original, keys)))
        if not (nodes and network.clones and nodes[-1] in network.index):
            return Selection(nodes, arcs)
        clones = definers(network, network.node(nodes[-1]))[:-1]
        return Selection(nodes, arcs, clone=next((n.key for n in clones if n.key in keys), None))

    @staticmethod
    def of_group(group: Group) -> Selection:
        return Selection(tuple(sorted(group.nodes)), groups=(group.key,))

    @staticmethod
    def of_all(network: Network) -> Selection:
        return Selection(
            tuple([node.key for node in network.originals]),
            notes=tuple(network.diagram.notes_by_key),
        )

    @property
    def node(self) -> NodeKey | None:
        """The node that the editors show: the one picked last."""
        return self.nodes[-1] if self.nodes else None

    @property
    def table_node(self) -> NodeKey | None:
        """The node whose numbers are shown: `node`, or else the one that all the arcs lead to."""
        if self.clone is not None:
            return self.clone
        children = {child for _, child in self.arcs}
        return children.pop() if len(children) == 1 and not self.nodes else self.node

    def within(self, network: Network) -> Selection:
        """Without what the network lacks."""
        index, diagram = network.index, network.diagram
        nodes = tuple(key for key in self.nodes if key in index)
        members = set(nodes)
        whole = {group.key for group in diagram.groups if group.nodes <= members}
        return Selection(
            nodes,
            tuple((a, b) for a, b in self.arcs if b in index and a in network.node(b).parents),
            tuple(key for key in self.notes if key in diagram.notes_by_key),
            tuple(key for key in self.groups if key in whole),
            self.clone if self.clone in index else None,
        )


def _without(items: tuple[_Item, ...], others: tuple[_Item, ...]) -> tuple[_Item, ...]:
    gone = set(others)
    return tuple([each for each in items if each not in gone])
