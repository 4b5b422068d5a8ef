"""Edits to a node's numbers, as the table editor makes them."""

from collections.abc import Iterable
from fractions import Fraction

from jtdesk.document.document import Document
from jtdesk.document.typed_numbers import cells_of, normalised, row_with
from jtdesk.model.edits.numbers import define, set_rows
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.table import Table


def type_cell(document: Document, key: NodeKey, row: int, position: int, value: Fraction) -> None:
    def typed(network: Network) -> Network:
        return set_rows(network, key, {row: row_with(network.table(key), row, position, value)})

    document.edit(f"Edit the table of {document.network.node(key).label}", typed)


def normalise_rows(document: Document, key: NodeKey, rows: Iterable[int]) -> None:
    def scaled(network: Network) -> Network:
        table = network.table(key)
        return set_rows(network, key, {row: normalised(cells_of(table, row)) for row in rows})

    document.edit("Normalise", scaled)


def normalise_drafts(document: Document, key: NodeKey) -> None:
    """Rows of zeros are passed over, unless there are no others, when the user is told why."""
    drafts = document.network.table(key).drafts
    normalise_rows(document, key, [row for row, cells in drafts.items() if any(cells)] or drafts)


def make_plain(document: Document, key: NodeKey) -> None:
    """Replace a recipe by its table, which may be large enough to need the background."""
    network = document.network

    def done(table: Table) -> None:
        if key in document.network.index and document.network.family(key) == network.family(key):
            document.edit("Turn into a plain table", lambda now: define(now, key, table))

    document.live.analyses.start(
        "Working out the table…", lambda _: network.table(key), done, document.report, "plain"
    )
