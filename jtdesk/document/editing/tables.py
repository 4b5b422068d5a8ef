"""Edits to a node's whole table."""

from collections.abc import Hashable
from functools import partial

from jtdesk.document.document import Document
from jtdesk.model.edits.numbers import define, move_parent, set_table
from jtdesk.model.node import NodeKey
from jtdesk.model.table import Table


def put_table(
    document: Document, key: NodeKey, label: str, table: Table, merge: Hashable = None
) -> None:
    """Make an edited version of the node's table its own. `label` is followed by the node's."""
    named = f"{label} {document.network.node(key).label}"
    document.edit(named, lambda network: set_table(network, key, table), merge)


def put_parent(document: Document, key: NodeKey, parent: NodeKey, position: int) -> None:
    document.edit("Reorder parents", lambda network: move_parent(network, key, parent, position))


def make_plain(document: Document, key: NodeKey) -> None:
    """Replace a recipe by its table, which may be large enough to need the background."""
    family = document.network.family(key)

    def done(table: Table) -> None:
        if key in document.network.index and document.network.family(key) == family:
            document.edit("Turn into a plain table", lambda now: define(now, key, table))

    work = partial(family.node.definition.watched_table, family)
    document.live.analyses.start("Working out the table…", work, done, document.report, "plain")
