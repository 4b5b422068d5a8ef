"""How the model is drawn: notes, groups, colours, compact nodes, highlights and overlays."""

from collections.abc import Callable, Sequence
from functools import partial

from jtdesk.document import highlight_relatives
from jtdesk.document.editing.groups import fold, groups_in_play
from jtdesk.document.highlight import Highlight
from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.model.edits import diagram
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.ui.actions.action import Action, has_node, has_nodes, node_action
from jtdesk.ui.canvas.colour_menu import offer_colours
from jtdesk.ui.canvas.text_editors import add_note, rename_group
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.context import Context

_Relatives = Callable[[Network, Sequence[NodeKey]], Highlight]


def _group(context: Context) -> None:
    """Making the group and typing its first title are one undo step."""
    document, step = context.document, object()
    keys, known = document.selection.nodes, document.network.diagram.groups_by_key
    document.edit("Group nodes", lambda network: diagram.group_nodes(network, keys), step)
    group = document.network.diagram.group_of[keys[0]]
    pick(document, Selection.of_group(group))
    if group.key not in known:
        rename_group(context.canvas, group.key, step)


def _ungroup(context: Context) -> None:
    keys = context.document.selection.nodes
    context.document.edit("Ungroup nodes", lambda network: diagram.ungroup_nodes(network, keys))


def _colour(context: Context) -> None:
    document = context.document
    chosen = document.selection.within(document.network)

    def use(colour: str | None) -> None:
        if chosen.groups:
            change = partial(diagram.change_groups, keys=chosen.groups, colour=colour)
        else:
            change = partial(diagram.colour_nodes, keys=chosen.nodes, colour=colour)
        document.edit("Change colour", change)

    offer_colours(context.widget, context.canvas.below(chosen.nodes[-1]), use)


def _selected_or_all(context: Context) -> Sequence[NodeKey]:
    return context.document.selection.nodes or tuple(context.document.network.index)


def _is_compact(context: Context) -> bool:
    compact = context.document.network.diagram.compact
    return bool(compact) and compact.issuperset(_selected_or_all(context))


def _switch_bars(context: Context) -> None:
    keys, hides = _selected_or_all(context), not _is_compact(context)
    label = "Hide bars" if hides else "Show bars"
    context.document.edit(label, lambda network: diagram.set_compact(network, keys, hides))


def _highlight(
    name: str, title: str, find: _Relatives, key: str, needs_arcs: bool = True, terms: str = ""
) -> Action:
    def run(context: Context) -> None:
        document = context.document
        highlight = find(document.network, document.selection.nodes)
        document.light(None if highlight == document.highlight else highlight)

    def is_enabled(context: Context) -> bool:
        return has_node(context) and (context.document.network.can_edit_arcs or not needs_arcs)

    return node_action(name, title, run, (key,), is_enabled=is_enabled, terms=terms)


def _view_option(name: str, title: str, option: ViewOption, key: str) -> Action:
    return Action(
        name,
        title,
        lambda c: c.canvas.toggle_option(option),
        (key,),
        is_checked=lambda c: option in c.canvas.options,
        on_canvas=True,
    )


ANNOTATING = (
    Action(
        "add_note",
        "Add no&te",
        lambda c: add_note(c.canvas, c.canvas.attention()),
        ("Shift+N",),
        "note-text-outline",
        "Note",
        on_canvas=True,
    ),
    node_action("colour", "Colo&ur…", _colour, ("Shift+C",)),
)
GROUPING = (
    Action("group", "&Group", _group, ("Ctrl+G",), is_enabled=has_node),
    Action(
        "ungroup",
        "Ungroup",
        _ungroup,
        ("Ctrl+Shift+G",),
        is_enabled=lambda c: has_node(c) and groups_in_play(c.document),
        is_occasional=True,
    ),
    Action(
        "fold",
        "Collapse or e&xpand groups",
        lambda c: fold(c.document, groups_in_play(c.document)),
        ("G",),
        is_enabled=lambda c: groups_in_play(c.document),
        on_canvas=True,
        is_occasional=True,
    ),
)
HIGHLIGHTS = (
    _highlight("ancestors", "Highlight a&ncestors", highlight_relatives.ancestors, "Shift+Up"),
    _highlight(
        "descendants", "Highlight d&escendants", highlight_relatives.descendants, "Shift+Down"
    ),
    _highlight(
        "blanket",
        "Highlight Markov &blanket",
        highlight_relatives.markov_blanket,
        "Shift+B",
        needs_arcs=False,
        terms="d-separation, conditional independence",
    ),
)
OVERLAYS = (
    node_action(
        "compact",
        "Hide or s&how bars",
        _switch_bars,
        ("B",),
        is_enabled=has_nodes,
    ),
    _view_option("strengths", "Arc &width by influence", ViewOption.STRENGTHS, "W"),
    _view_option("overview", "Overview &map", ViewOption.OVERVIEW, "M"),
    _view_option("grid", "&Snap to grid", ViewOption.GRID, "Shift+M"),
)
