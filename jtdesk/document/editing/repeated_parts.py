"""Unlinking nodes, and saving and inserting fragments."""

from collections.abc import Callable
from pathlib import Path

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.clipboard import Incoming, insert
from jtdesk.document.highlight import Highlight
from jtdesk.document.message import Message, Tone
from jtdesk.document.selecting import named
from jtdesk.files.fragments import read_fragment, write_fragment
from jtdesk.layout.card_sizes import CARD_SIZE, GAP
from jtdesk.layout.initial_placement import with_all_placed
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits import linking
from jtdesk.model.edits.fragments import candidates, fragment_of, with_inputs_placed
from jtdesk.model.errors import ModelError
from jtdesk.model.links import linked_sets
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted


def linked_to_selection(document: Document) -> set[NodeKey]:
    """The selected nodes that are linked, and those that they are linked to."""
    sets = linked_sets(document.network).values()
    chosen = set(document.selection.nodes if sets else ())
    return {node.key for each in sets if any(n.key in chosen for n in each) for node in each}


def point_out_links(document: Document) -> None:
    keys = frozenset(linked_to_selection(document))
    what = named(document.selection, document.network)
    highlight = Highlight(f"Linked with {what}: {counted(len(keys), 'node')} in all", keys)
    document.light(None if highlight == document.highlight else highlight)


def unlink(document: Document) -> None:
    chosen = document.selection
    document.edit("Unlink", lambda network: linking.unlink(network, chosen.nodes))


def save_fragment(document: Document, path: Path) -> None:
    network, chosen, source = document.network, document.selection, document.source

    def write(_: Progress) -> None:
        fragment = fragment_of(with_all_placed(network), chosen.nodes, chosen.notes)
        write_fragment(fragment, path, source)

    said = Message(f"Saved {named(chosen, network)} as the fragment “{path.name}”.", Tone.NOTE)
    document.start(Priority.FILE, "Saving the fragment…", write, lambda _: document.tell(said))


def open_fragment(document: Document, path: Path, done: Callable[[Network], object]) -> None:
    document.start(Priority.FILE, "Reading the fragment…", lambda p: read_fragment(path, p), done)


def insert_fragment(
    document: Document,
    fragment: Network,
    matched: dict[NodeKey, NodeKey],
    near: Point,
    done: Callable[[], object],
) -> None:
    """`matched` has the model's node for some inputs. The others come as new nodes."""

    def fetch(network: Network, _: Progress) -> Incoming:
        for key, match in matched.items():
            wanted = fragment.node(key)
            if all(each.key != match for each in candidates(network, fragment, wanted)):
                raise ModelError(f"Nothing was inserted: the match of “{wanted.label}” changed.")
        return Incoming(with_inputs_placed(fragment, matched, CARD_SIZE[0] + 2 * GAP), {}, matched)

    insert(document, "Insert", fetch, near, done)
