"""Giving every node of an opened model a place, at once and without overlaps."""

from dataclasses import replace

import numpy as np

from jtdesk.layout.card_sizes import CARD_SIZE, note_size
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.layered import arranged
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress

_NEIGHBOURS = 24
_ROOM_FOR_ARCS = 14, 40
_LEAST_SCALE = 0.55


def first_layout(network: Network, fits_cards: bool, progress: Progress = UNWATCHED) -> Network:
    """An opened model with every node placed. `fits_cards` says that it was drawn with ours."""
    if clones := {node.key for node in network.clones.values()}:
        network = replace(network, diagram=network.diagram.without(clones))
    if 2 * len(set(network.diagram.positions.values())) <= len(network.originals):
        # Most nodes have no position, or share one.
        return with_notes_aside(move_nodes(network, arranged(network, progress)))
    if not fits_cards or _is_crowded(network):
        network = rescaled(network)
    return with_all_placed(network)


def with_notes_aside(network: Network) -> Network:
    """Move each note that lies on a card to free ground nearby."""
    if not (notes := network.diagram.notes):
        return network
    space = FreeSpace.of(replace(network, diagram=replace(network.diagram, notes=())))
    notes = tuple(replace(note, centre=space.place(note.centre, note_size(note))) for note in notes)
    return replace(network, diagram=replace(network.diagram, notes=notes))


def _is_crowded(network: Network) -> bool:
    """Whether so many cards overlap that the picture was made for smaller ones."""
    space, overlaps = FreeSpace(), 0
    for centre in network.diagram.positions.values():
        overlaps += not space.is_free(centre, CARD_SIZE, gap=0)
        space.add(centre, CARD_SIZE)
    return overlaps > max(1, len(network.originals) // 4)


def rescaled(network: Network) -> Network:
    """Scale a picture that was made for other cards, and push aside any that still collide."""
    diagram = network.diagram
    scale = _needed_scale(list(diagram.positions.values()))
    space = FreeSpace()
    positions = {
        key: space.place((round(x * scale), round(y * scale)), CARD_SIZE)
        for key, (x, y) in diagram.positions.items()
    }
    notes = tuple(
        replace(note, centre=space.place((x * scale, y * scale), note_size(note)))
        for note in diagram.notes
        for x, y in [note.centre]
    )
    return replace(network, diagram=replace(diagram, positions=positions, notes=notes))


def _needed_scale(points: list[Point]) -> float:
    """The scale that frees most cards, so that one tight pair does not blow up the picture."""
    if len(points) < 2:
        return 1.0
    centres, room = np.array(points), np.add(CARD_SIZE, _ROOM_FOR_ARCS)
    needs = np.full(len(points), _LEAST_SCALE)
    for order in (np.lexsort(centres.T), np.lexsort(centres.T[::-1])):
        for step in range(1, min(_NEIGHBOURS, len(points))):
            a, b = order[:-step], order[step:]
            with np.errstate(divide="ignore", over="ignore"):
                need = (room / np.abs(centres[a] - centres[b])).min(axis=1)
            need[need > 1e4] = 0
            needs[a] = np.maximum(needs[a], need)
            needs[b] = np.maximum(needs[b], need)
    return float(min(np.quantile(needs, 0.8), 2 * np.median(needs)))


def with_all_placed(network: Network) -> Network:
    """Put each node that has no position near a relative that has one."""
    positions = dict(network.diagram.positions)
    if len(positions) == len(network.nodes) or all(n.key in positions for n in network.originals):
        return network
    space, last = FreeSpace.of(network), (0.0, 0.0)
    for node in network.originals:
        if node.key not in positions:
            relatives = (*node.parents, *network.children[node.key])
            near = next((positions[key] for key in relatives if key in positions), last)
            positions[node.key] = last = space.place(near, CARD_SIZE)
    return move_nodes(network, positions)
