"""The description of a command, from which menus, shortcuts and the search box are made."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtGui import QKeySequence

from jtdesk.model.node import Node, NodeKind
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.menus import Entry

Keys = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    """With & before the letter that should pick it in a menu, unless a neighbour has that one."""
    run: Callable[[ActionContext], object] | None = None
    shortcuts: tuple[str | Keys, ...] = ()
    icon: str = ""
    short_title: str = ""
    """Its title in the toolbar."""
    is_enabled: Callable[[ActionContext], object] = lambda _: True
    is_checked: Callable[[ActionContext], bool] | None = None
    detail: Callable[[ActionContext], str | None] | None = None
    """Added to the title in the menu: what Undo would undo."""
    entries: Callable[[ActionContext], Iterable[Entry]] | None = None
    """Makes it a submenu, filled each time that it opens."""
    terms: str = ""
    """The usual technical names for it, between commas, by which Ctrl+K finds it too."""
    entry_terms: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The same for single entries, by how their titles begin."""
    needs_model: bool = True
    is_occasional: bool = False
    """While it is not enabled, menus leave it out instead of greying it. Ctrl+K still finds it."""
    kinds: Collection[NodeKind] = ()
    """If given, it is offered only while all the selected nodes are of these kinds."""
    on_canvas: bool = False
    """Its shortcuts work only while the canvas has the keyboard, so they may be plain keys."""
    in_context: Callable[[ActionContext], object] = lambda _: True
    """Whether context menus list it for the model at hand."""

    def suits(self, selected: set[NodeKind]) -> bool:
        return not self.kinds or selected.issubset(self.kinds)


@dataclass(frozen=True)
class Submenu:
    """Actions under one title."""

    title: str
    actions: tuple[Action, ...]


WITH_STATES = NodeKind.CHANCE, NodeKind.DECISION
Section = tuple[Action | Submenu, ...]


def has_node(context: Context) -> bool:
    return context.document.selection.node is not None


def has_nodes(context: Context) -> bool:
    return bool(context.document.network.nodes)


def has_time(context: Context) -> bool:
    return context.document.network.timeline is not None


def occasional(*actions: Action) -> tuple[Action, ...]:
    return tuple(replace(each, is_occasional=True) for each in actions)


def selected_nodes(context: Context) -> list[Node]:
    return [*map(context.document.network.node, context.document.selection.nodes)]


def selected_kinds(context: Context) -> set[NodeKind]:
    return {node.kind for node in selected_nodes(context)}


node_action = partial(Action, is_enabled=has_node, on_canvas=True)
"""Acts on the selected nodes. Its keys work on the canvas."""
chance_action = partial(node_action, kinds=(NodeKind.CHANCE,))
"""A `node_action` that is not for decisions or utilities."""
network_action = partial(Action, is_enabled=has_nodes)
"""Needs a network with at least one node."""
app_action = partial(Action, needs_model=False)
"""Works on the start page too."""
