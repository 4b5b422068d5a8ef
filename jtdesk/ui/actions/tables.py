"""Changes to the selected node's table. Each brings the table panel to the front."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from jtdesk.document.editing.tables import make_plain
from jtdesk.document.sheets.row_filter import Work
from jtdesk.model.node import Definition
from jtdesk.model.table import Table
from jtdesk.ui.actions.action import Action, Entry
from jtdesk.ui.tables.commands import COMMANDS, Command
from jtdesk.ui.tables.panel import TablePanel

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _definition(window: Window) -> Definition | None:
    key, network = window.document.selection.node, window.document.network
    return None if key is None or network.is_undirected else network.node(key).definition


def _table(window: Window) -> Table | None:
    definition = _definition(window)
    return definition if isinstance(definition, Table) else None


def _panel(window: Window) -> TablePanel:
    return window.docks.show_kind(TablePanel)


def _run(window: Window, command: Command) -> None:
    view = _panel(window).view
    if view.isVisible():
        view.setFocus()
        command.run_in(view)


def _cell_commands(window: Window) -> Iterator[Entry]:
    for command in COMMANDS:
        hint = f" ({command.hint})" * bool(command.keys)
        yield command.title + hint, partial(_run, window, command)


TABLES = (
    Action(
        "ask_rows",
        "&Ask me row by row",
        lambda w: _panel(w).toggle_asking(),
        ("Ctrl+Shift+T",),
        is_enabled=_table,
        contexts=("node",),
    ),
    Action("table_cells", "Selected &cells", entries=_cell_commands, is_enabled=_definition),
    Action(
        "filter_rows",
        "&Filter rows, reorder parents…",
        lambda w: _panel(w).offer_filters(),
        is_enabled=_definition,
    ),
)
MENDING = (
    Action(
        "normalise",
        "&Normalise rows",
        lambda w: _panel(w).normalise_shown(),
        is_enabled=lambda w: (table := _table(w)) and table.drafts,
    ),
    Action(
        "accept_rows",
        "Accept &derived rows",
        lambda w: _panel(w).accept_shown(),
        is_enabled=lambda w: (table := _table(w)) and Work.REVIEW.needed_by(table).any(),
    ),
)
MAKE_PLAIN = Action(
    "make_plain",
    "Turn into a &plain table",
    lambda w: make_plain(w.document, w.document.selection.nodes[-1]),
    is_enabled=lambda w: not isinstance(_definition(w), Table | None),
)
