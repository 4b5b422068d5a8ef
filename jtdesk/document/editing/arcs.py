"""Adding an arc or moving its start, which may copy all the child's rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document, Edit
from jtdesk.document.editing.checks import with_new_check
from jtdesk.document.selection import Arc
from jtdesk.model.edits.arcs import add_arc, directed_path
from jtdesk.model.edits.new_parent import move_arc
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.table import Table

_QUICK_ROWS = 100_000


def connect(
    document: Document, parent: NodeKey, child: NodeKey, then: Callable[[], object] = lambda: None
) -> None:
    """`then` runs once the arc is there."""
    old = document.network

    def edit(now: Network) -> Network:
        result = add_arc(now, parent, child)
        return result if now.node(child).parents else with_new_check(result, child)

    _edit(document, "Add arc", (parent, child), edit, then)
    told = document.messages[-1] if document.network is old and document.messages else None
    if told and {parent, child} <= set(told.nodes) and directed_path(old, child, parent):
        is_static = old.node(parent).is_static or old.node(child).is_static
        document.tell(replace(told, loop=None if is_static else (parent, child)))


def reconnect(document: Document, arc: Arc, parent: NodeKey) -> None:
    """Let the arc start at another parent, and select it. A delayed arc stays delayed."""
    clone = document.network.node(arc[0]).clone if arc[0] in document.network.index else None

    def select() -> None:
        start = document.network.clones[replace(clone, node=parent)].key if clone else parent
        document.select(arcs=[(start, arc[1])])

    _edit(document, "Move arc", (parent, *arc), lambda now: move_arc(now, *arc, parent), select)


def _edit(
    document: Document, label: str, ends: Sequence[NodeKey], edit: Edit, then: Callable[[], object]
) -> None:
    """The last of `ends` is the child. A long table is copied in the background."""
    old = document.network
    if any(key not in old.index for key in ends):
        return

    def done(new: Network) -> None:
        if document.network is not old:
            _edit(document, label, ends, edit, then)
        elif document.edit(label, lambda _: new):
            then()

    table = old.node(ends[-1]).definition
    if isinstance(table, Table) and len(table.status) > _QUICK_ROWS:
        document.start(Priority.CLICK, "Drawing the arc…", lambda _: edit(old), done)
    elif document.edit(label, edit):
        then()
