"""How a network is drawn. Nothing here affects a belief.

Coordinates are canvas pixels at full size, with y growing downward. Colours are "#rrggbb".
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from jtdesk.model.node import NodeKey

Point = tuple[float, float]


@dataclass(frozen=True)
class Note:
    """A text box on the canvas."""

    key: int
    text: str
    centre: Point
    width: float = 220.0


@dataclass(frozen=True)
class Group:
    """Named nodes that belong together. A node is in one group at most."""

    key: int
    title: str
    nodes: frozenset[NodeKey]
    colour: str | None = None
    collapsed: bool = False


@dataclass(frozen=True)
class Diagram:
    positions: Mapping[NodeKey, Point] = field(default_factory=dict)
    """Each node's centre. The window places a node that has none."""
    colours: Mapping[NodeKey, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    groups: tuple[Group, ...] = ()
    compact: frozenset[NodeKey] = frozenset()
    """The nodes that are drawn without bars."""

    @cached_property
    def notes_by_key(self) -> dict[int, Note]:
        return {note.key: note for note in self.notes}

    @cached_property
    def groups_by_key(self) -> dict[int, Group]:
        return {group.key: group for group in self.groups}

    @cached_property
    def group_of(self) -> dict[NodeKey, Group]:
        return {key: group for group in self.groups for key in group.nodes}

    def without(self, nodes: Collection[NodeKey]) -> "Diagram":
        groups = (replace(group, nodes=group.nodes.difference(nodes)) for group in self.groups)
        return replace(
            self,
            positions={key: at for key, at in self.positions.items() if key not in nodes},
            colours={key: colour for key, colour in self.colours.items() if key not in nodes},
            compact=self.compact.difference(nodes),
            groups=tuple(group for group in groups if group.nodes),
        )


def next_key(items: Iterable[Note | Group]) -> int:
    return max((item.key for item in items), default=-1) + 1
