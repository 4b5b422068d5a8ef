"""Changing the diagram."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from jtdesk.model.diagram_layout import Group, Note, Point, next_key
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


def _redrawn(network: Network, **changes: Any) -> Network:
    return replace(network, diagram=replace(network.diagram, **changes))


def move_nodes(network: Network, positions: Mapping[NodeKey, Point]) -> Network:
    return _redrawn(network, positions={**network.diagram.positions, **positions})


def shift(network: Network, nodes: Mapping[NodeKey, Point], notes: Mapping[int, Point]) -> Network:
    """Move each of these nodes and notes by its own offset."""

    def moved(at: Point, by: Point) -> Point:
        return at[0] + by[0], at[1] + by[1]

    old = network.diagram.positions
    positions = {key: moved(old[key], by) for key, by in nodes.items() if key in old}
    shifted = (
        replace(note, centre=moved(note.centre, notes[note.key])) if note.key in notes else note
        for note in network.diagram.notes
    )
    return _redrawn(network, positions={**old, **positions}, notes=tuple(shifted))


def colour_nodes(network: Network, keys: Collection[NodeKey], colour: str | None) -> Network:
    chosen = set(keys)
    colours = {key: each for key, each in network.diagram.colours.items() if key not in chosen}
    return _redrawn(network, colours=colours | (dict.fromkeys(keys, colour) if colour else {}))


def set_compact(network: Network, keys: Iterable[NodeKey], is_compact: bool) -> Network:
    old = network.diagram.compact
    return _redrawn(network, compact=old.union(keys) if is_compact else old.difference(keys))


def with_note(network: Network, note: Note) -> Network:
    """Swap in the note by its key, or add it."""
    notes = {each.key: each for each in (*network.diagram.notes, note)}
    return _redrawn(network, notes=tuple(notes.values()))


def remove_notes(network: Network, keys: Collection[int]) -> Network:
    return _redrawn(network, notes=tuple(n for n in network.diagram.notes if n.key not in keys))


def change_groups(network: Network, keys: Collection[int], **changes: Any) -> Network:
    groups = (replace(g, **changes) if g.key in keys else g for g in network.diagram.groups)
    return _redrawn(network, groups=tuple(groups))


def group_nodes(network: Network, keys: Iterable[NodeKey]) -> Network:
    """Put the nodes in the result's last group. If one whole group is among them, that grows."""
    members, groups = frozenset(keys), network.diagram.groups
    whole = [group for group in groups if group.nodes <= members]
    if len(whole) == 1:
        group = replace(whole[0], nodes=members)
    else:
        title = unused("Group", {group.title for group in groups}, " ")
        group = Group(next_key(groups), title, members)
    return _redrawn(network, groups=(*ungroup_nodes(network, members).diagram.groups, group))


def ungroup_nodes(network: Network, keys: Collection[NodeKey]) -> Network:
    """Take the nodes out of their groups. A group that is left empty goes."""
    return _redrawn(network, groups=network.diagram.without(set(keys)).groups)
