"""Selecting any mix of things, and naming a selection."""

from jtdesk.document.document import Document
from jtdesk.document.selection import Selection
from jtdesk.model.network import Network
from jtdesk.text.phrases import counted, joined


def pick(document: Document, selection: Selection) -> None:
    document.set_selection(selection.within(document.network))


def named(chosen: Selection, network: Network) -> str:
    """One node's title, or else such as "2 nodes and 1 note"."""
    if len(chosen.nodes) == 1 and not (chosen.arcs or chosen.notes):
        return network.node(chosen.nodes[0]).label
    counts = ((chosen.nodes, "node"), (chosen.arcs, "arc"), (chosen.notes, "note"))
    return joined([counted(len(items), noun) for items, noun in counts if items])
