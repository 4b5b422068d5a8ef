"""Whole-table changes to the selected node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.document.tables import make_plain, normalise_drafts
from jtdesk.model.node import Definition
from jtdesk.model.table import Table
from jtdesk.ui.actions.action import Action

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _definition(window: Window) -> Definition | None:
    key = window.document.selection.node
    return None if key is None else window.document.network.node(key).definition


def _has_drafts(window: Window) -> bool:
    definition = _definition(window)
    return isinstance(definition, Table) and bool(definition.drafts)


TABLES = (
    Action(
        "normalise",
        "N&ormalise rows",
        lambda w: normalise_drafts(w.document, w.document.selection.nodes[-1]),
        is_enabled=_has_drafts,
    ),
    Action(
        "make_plain",
        "Turn into a &plain table",
        lambda w: make_plain(w.document, w.document.selection.nodes[-1]),
        is_enabled=lambda w: not isinstance(_definition(w), Table | None),
    ),
)
