"""Adding, naming and arranging nodes, and changing their states."""

from collections.abc import Iterator
from functools import partial

from jtdesk.document.editing.arranging import arrange
from jtdesk.document.editing.continuous import make_continuous, make_discrete
from jtdesk.document.editing.kinds import set_kind
from jtdesk.layout.movable_items import align, distribute
from jtdesk.model.node import NodeKind
from jtdesk.ui.actions.action import (
    WITH_STATES,
    Action,
    has_node,
    network_action,
    node_action,
    selected_nodes,
)
from jtdesk.ui.all_nodes.panel import COMMANDS, AllNodesPanel
from jtdesk.ui.canvas.text_editors import add_and_name, retype
from jtdesk.ui.context import Context
from jtdesk.ui.node.panel import NodePanel
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.menus import Entry

_ALIGNMENTS = {
    "Left edges": (0, 0.0),
    "Centres, in a column": (0, 0.5),
    "Right edges": (0, 1.0),
    "Top edges": (1, 0.0),
    "Middles, in a row": (1, 0.5),
    "Bottom edges": (1, 1.0),
}
"""The axis, and how far along each box the aligned line lies."""
_KINDS = {
    NodeKind.CHANCE: "Chance: something uncertain",
    NodeKind.DECISION: "Decision: something you choose",
    NodeKind.UTILITY: "Utility: how good the outcome is",
}


def _alignments(context: Context) -> Iterator[Entry]:
    edit, chosen = context.document.edit, context.canvas.movable()
    for title, (axis, share) in _ALIGNMENTS.items():
        yield title, partial(edit, "Align", partial(align, chosen=chosen, axis=axis, share=share))
    for axis, title in enumerate(("Equal gaps across", "Equal gaps down")):
        yield title, partial(edit, "Space evenly", partial(distribute, chosen=chosen, axis=axis))


def _state_commands(context: Context) -> list[Entry]:
    panel = partial(context.show_panel, NodePanel)
    network, node = context.document.network, selected_nodes(context)[-1]
    if node.is_continuous:
        return [
            ("Type cut-points…", lambda: panel().numbers.type_as(are_edges=True)),
            ("Cut it into intervals", partial(make_discrete, context.document, node.key)),
        ]
    entries: list[Entry] = [
        ("Add a state", lambda: panel().states.add()),
        ("Use a preset, or type them all…", lambda: panel().states.presets()),
    ]
    if node.kind is NodeKind.DECISION:
        return [*entries, ("Type values…", lambda: panel().numbers.type_as(are_edges=False))]
    entries += [
        ("Type intervals…", lambda: panel().numbers.type_as(are_edges=True)),
        ("Type values…", lambda: panel().numbers.type_as(are_edges=False)),
    ]
    if not network.is_undirected:
        entries.append(
            ("Make it a continuous number", partial(make_continuous, context.document, node.key))
        )
        entries.append(("Split the selected state…", lambda: panel().states.split()))
        if len(node.states) > 1:
            entries.append(("Merge the selected states", lambda: panel().states.merge()))
    if node.parents:
        entries.append(("Say what more of a parent means…", lambda: panel().trends.list.setFocus()))
    return entries


def _kinds(context: Context) -> Iterator[Entry]:
    node = selected_nodes(context)[-1]
    for kind, title in _KINDS.items():
        yield title, partial(set_kind, context.document, node.key, kind), kind is node.kind


def _adding(kind: NodeKind, key: str, terms: str) -> Action:
    return Action(
        f"add_{kind.value}",
        f"Add &{kind.value}",
        lambda c: add_and_name(c.canvas, c.canvas.attention(), kind=kind),
        (key,),
        is_enabled=lambda c: c.document.network.can_edit_arcs,
        on_canvas=True,
        terms=f"influence diagram, {terms}",
    )


def _grid_commands(context: Context) -> list[Entry]:
    def run(command: CellCommand) -> None:
        context.show_panel(AllNodesPanel).run(command)

    return [(each.title_with_hint, partial(run, each)) for each in COMMANDS]


NODES = (
    Action(
        "add_node",
        "Add &node",
        lambda c: add_and_name(c.canvas, c.canvas.attention()),
        ("N",),
        "plus-box-outline",
        "+ Node",
        on_canvas=True,
        terms="variable, chance node",
    ),
    node_action(
        "rename",
        "&Rename",
        lambda c: retype(c.canvas, c.canvas.movable()),
        ("F2",),
        is_enabled=lambda c: has_node(c) or c.document.selection.notes,
    ),
    node_action(
        "states",
        "&States",
        entries=_state_commands,
        kinds=WITH_STATES,
        entry_terms={"Type intervals": "discretise, discretize, discretisation, cut-points, bins"},
    ),
)
GRID_CELLS = Action(
    "grid_cells",
    "In the All nodes grid",
    entries=_grid_commands,
    entry_terms={"Paste": "spreadsheet, Excel, parts list"},
)
KINDS = (
    Action(
        "add_number",
        "Add nu&mber",
        lambda c: add_and_name(c.canvas, c.canvas.attention(), is_number=True),
        ("X",),
        is_enabled=lambda c: not c.document.network.is_undirected,
        on_canvas=True,
        terms="continuous node, continuous variable, Gaussian node, equation node",
    ),
    _adding(NodeKind.DECISION, "Shift+D", "decision node, action, choice"),
    _adding(NodeKind.UTILITY, "Shift+U", "utility node, value node, payoff, QALY"),
    Action(
        "node_kind",
        "Change its kind",
        entries=_kinds,
        is_enabled=lambda c: has_node(c) and c.document.network.can_edit_arcs,
    ),
)
LAYOUT = (
    Action(
        "align",
        "Al&ign",
        entries=_alignments,
        is_enabled=lambda c: len(c.document.selection.nodes + c.document.selection.notes) > 1,
        is_occasional=True,
    ),
    Action(
        "arrange_selection",
        "Arrange se&lection",
        lambda c: arrange(c.document, c.canvas.movable().nodes),
        ("Ctrl+Shift+L",),
        is_enabled=lambda c: len(c.document.selection.nodes) > 1,
        is_occasional=True,
    ),
    network_action(
        "arrange",
        "Arran&ge nodes",
        lambda c: arrange(c.document, view=c.canvas.room()),
        ("Ctrl+L",),
        "sitemap-outline",
        "Arrange",
        terms="layout, automatic layout, auto layout",
    ),
)
