"""Copy, paste and duplicate. What travels between windows is a small native file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from jtdesk.document.answer import joined
from jtdesk.document.document import Document
from jtdesk.document.layout.floor import Floor
from jtdesk.document.layout.pieces import bounds_of, middle, pieces_of, size_of
from jtdesk.document.layout.placing import with_all_placed
from jtdesk.document.message import Message, Tone
from jtdesk.document.picking import named, pick
from jtdesk.document.preload import preload_llvm
from jtdesk.document.removal import needs_weights
from jtdesk.document.selection import Selection
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram import Point
from jtdesk.model.edits.layout import shift
from jtdesk.model.edits.pasting import clipping_of, copied_nodes, dropped_parents, paste
from jtdesk.model.errors import TooWideError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress

_Weights = dict[NodeKey, Floats]


def copy(document: Document, done: Callable[[bytes], object]) -> None:
    """Hand the selection's bytes to `done`, once they are ready."""
    clipping = _selected(document)

    def encoded(_: Progress) -> bytes:
        from jtdesk.storage.native import encode

        return encode(clipping)

    document.files.start("Copying…", encoded, done, document.report)


def paste_from(
    document: Document, source: Callable[[], bytes], near: Point, done: Callable[[], object]
) -> None:
    """`source` is asked only once any copy that is under way has finished."""

    def begin(_: object) -> None:
        data, network = source(), document.network
        if not data:
            text = "There is nothing to paste here. Select nodes or notes and copy them first."
            document.tell(Message(text, Tone.NOTE))
            return
        document.files.start(
            "Pasting…", lambda progress: _read(data, network, progress), finish, document.report
        )

    def finish(result: tuple[Network, _Weights]) -> None:
        if _insert(document, "Paste", *result, near):
            done()

    document.files.start("Pasting…", lambda _: None, begin, document.report)


def duplicate(document: Document) -> None:
    _insert(document, "Duplicate", _selected(document), {}, None)


def _selected(document: Document) -> Network:
    chosen = document.selection
    return clipping_of(with_all_placed(document.network), chosen.nodes, chosen.notes)


def _read(data: bytes, network: Network, progress: Progress) -> tuple[Network, _Weights]:
    from jtdesk.storage.native import decode

    clipping = decode(data, Path("The clipboard"), progress)
    weighed = [key for key in dropped_parents(network, clipping) if needs_weights(clipping, key)]
    if not weighed:
        return clipping, {}
    preload_llvm()
    from jtdesk.inference.engine import compile_network

    try:
        engine = compile_network(clipping, "elimination", "quick", progress=progress)
        return clipping, {key: engine.row_probabilities(key, progress) for key in weighed}
    except TooWideError:
        return clipping, {}


def _insert(
    document: Document, verb: str, clipping: Network, weights: _Weights, near: Point | None
) -> bool:
    """Add the copies on free ground near a point, or else near the originals, and select them."""
    old = document.network
    copies = replace(Selection.of_all(clipping), nodes=tuple(clipping.diagram.positions))
    if not copies:
        return False
    box = bounds_of(piece.box for piece in pieces_of(clipping, copies))
    (x, y), wanted = middle(box), near or middle(box)
    spot = Floor.of(old).place(wanted, size_of(box))
    by = round(spot[0] - x), round(spot[1] - y)
    moved = shift(clipping, dict.fromkeys(copies.nodes, by), dict.fromkeys(copies.notes, by))
    if not document.edit(f"{verb} {named(copies, clipping)}", lambda n: paste(n, moved, weights)):
        return False
    pick(document, Selection.of_all(document.network) - Selection.of_all(old))
    _tell_losses(document, old, clipping, weights)
    return True


def _tell_losses(document: Document, old: Network, clipping: Network, weights: _Weights) -> None:
    def labels(keys: list[NodeKey]) -> str:
        return joined([f"“{clipping.node(key).label}”" for key in sorted(keys)], most=5)

    dropped, sentences = dropped_parents(old, clipping), []
    if dropped:
        missing = list(set().union(*dropped.values()))
        sentences.append(
            f"This model has no match for {labels(missing)}, so {labels(list(dropped))} came "
            f"without {'that parent' if len(missing) == 1 else 'those parents'}."
        )
    if averaged := [key for key in dropped if needs_weights(clipping, key)]:
        how = "" if weights.keys() >= set(averaged) else " with equal weights"
        sentences.append(f"The rows were averaged{how}; check them.")
    pairs = zip(copied_nodes(clipping), document.network.nodes[len(old.nodes) :], strict=True)
    if plain := [a.key for a, b in pairs if type(a.definition) is not type(b.definition)]:
        sentences.append(f"The recipe of {labels(plain)} became a plain table.")
    if sentences:
        document.tell(Message(" ".join(sentences), Tone.WARNING))
