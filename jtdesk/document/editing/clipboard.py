"""Copy, paste and duplicate. What travels between windows is a small native file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.removal import needs_weights, row_weights
from jtdesk.document.message import Message, Tone
from jtdesk.document.selecting import named, pick
from jtdesk.document.selection import Selection
from jtdesk.engine.engine import compile_network
from jtdesk.layout.card_sizes import GAP
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.geometry_arrays import planned
from jtdesk.layout.initial_placement import with_all_placed
from jtdesk.layout.movable_items import bounds_of, middle, pieces_of, size_of
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.diagram import shift
from jtdesk.model.edits.kinds import with_even_choices
from jtdesk.model.edits.pasting import clipping_of, copied_nodes, dropped_parents, paste
from jtdesk.model.errors import ModelError, TooWideError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import joined


class Incoming(NamedTuple):
    """What is to go into a network, as `paste` takes it."""

    clipping: Network
    weights: dict[NodeKey, Floats]
    inputs: dict[NodeKey, NodeKey] | None = None
    is_linked: bool = False


_Fetch = Callable[[Network, Progress], Incoming]


class _Pasted(NamedTuple):
    network: Network
    copies: Selection
    what: str
    losses: str


def copy(document: Document, done: Callable[[bytes], object]) -> None:
    """Hand the selection's bytes to `done`, once they are ready."""
    network, chosen = document.network, document.selection

    def encoded(_: Progress) -> bytes:
        from jtdesk.files.native.codec import encode

        return encode(_clipped(network, chosen))

    document.start(Priority.FILE, "Copying…", encoded, done)


def paste_from(
    document: Document, source: Callable[[], bytes], near: Point, done: Callable[[], object]
) -> None:
    """`source` is asked only once any copy that is under way has finished."""

    def begin(_: object) -> None:
        if data := source():
            insert(document, "Paste", partial(_read, data), near, done)
        else:
            text = "There is nothing to paste here. Select nodes or notes and copy them first."
            document.tell(Message(text, Tone.NOTE))

    document.start(Priority.FILE, "Pasting…", lambda _: None, begin)


def duplicate(document: Document, done: Callable[[], object], is_linked: bool = False) -> None:
    chosen = document.selection

    def fetch(network: Network, _: Progress) -> Incoming:
        return Incoming(_clipped(network, chosen.within(network)), {}, is_linked=is_linked)

    insert(document, "Duplicate, linked:" if is_linked else "Duplicate", fetch, None, done)


def _clipped(network: Network, chosen: Selection) -> Network:
    return clipping_of(with_all_placed(network), chosen.nodes, chosen.notes)


def _read(data: bytes, network: Network, progress: Progress) -> Incoming:
    from jtdesk.files.native.codec import decode

    clipping = decode(data, Path("The clipboard"), progress)
    weighed = [key for key in dropped_parents(network, clipping) if needs_weights(clipping, key)]
    if not weighed:
        return Incoming(clipping, {})
    try:
        chances = with_even_choices(unroll(clipping))
        engine = compile_network(chances, "elimination", "quick", progress=progress)
        return Incoming(clipping, {k: row_weights(engine, clipping, progress, k) for k in weighed})
    except (TooWideError, ModelError):
        return Incoming(clipping, {})


def insert(
    document: Document, verb: str, fetch: _Fetch, near: Point | None, done: Callable[[], object]
) -> None:
    """Add the copies on free ground near a point, or else beside the originals, and select them."""
    old = document.network

    def finish(pasted: _Pasted | None) -> None:
        if document.network is not old:
            insert(document, verb, fetch, near, done)
        elif pasted and document.edit(f"{verb} {pasted.what}", lambda _: pasted.network):
            pick(document, pasted.copies)
            if pasted.losses:
                document.tell(Message(pasted.losses, Tone.WARNING))
            done()

    document.start(
        Priority.FILE, "Pasting…", lambda progress: _pasted(old, fetch(old, progress), near), finish
    )


def _pasted(old: Network, incoming: Incoming, near: Point | None) -> _Pasted | None:
    clipping = incoming.clipping
    copies = replace(Selection.of_all(clipping), nodes=tuple(clipping.diagram.positions))
    if not copies:
        return None
    box = bounds_of(piece.box for piece in pieces_of(clipping, copies))
    x, y = middle(box)
    wanted = near or (x + size_of(box)[0] + 2 * GAP, y)
    spot = FreeSpace.between_arcs(old).place(wanted, size_of(box))
    by = round(spot[0] - x), round(spot[1] - y)
    moved = shift(clipping, dict.fromkeys(copies.nodes, by), dict.fromkeys(copies.notes, by))
    new = planned(paste(old, moved, incoming.weights, incoming.inputs, incoming.is_linked))
    added = Selection.of_all(new) - Selection.of_all(old)
    return _Pasted(new, added, named(copies, clipping), _losses(old, new, incoming))


def _losses(old: Network, new: Network, incoming: Incoming) -> str:
    clipping, weights = incoming.clipping, incoming.weights

    def labels(keys: list[NodeKey]) -> str:
        return joined([f"“{clipping.node(key).label}”" for key in sorted(keys)], most=5)

    dropped, sentences = dropped_parents(old, clipping, incoming.inputs), []
    dropped = {key: lost for key, lost in dropped.items() if not clipping.node(key).clone}
    if dropped:
        missing = list(set().union(*dropped.values()))
        sentences.append(
            f"This model has no match for {labels(missing)}, so {labels(list(dropped))} came "
            f"without {'that parent' if len(missing) == 1 else 'those parents'}."
        )
    if averaged := [key for key in dropped if needs_weights(clipping, key)]:
        how = "" if weights.keys() >= set(averaged) else " with equal weights"
        sentences.append(f"The rows were averaged{how}; check them.")
    copies = (node for node in copied_nodes(clipping) if not node.clone)
    pairs = zip(copies, new.originals[len(old.originals) :], strict=True)
    if plain := [a.key for a, b in pairs if type(a.definition) is not type(b.definition)]:
        sentences.append(f"The recipe of {labels(plain)} became a plain table.")
    if new.timeline and not old.timeline and old.nodes:
        sentences.append(
            f"The model now has {new.timeline.steps:,} steps of time, which the new nodes need. "
            "Its other nodes stand outside time."
        )
    return " ".join(sentences)
