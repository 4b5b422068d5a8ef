"""The Table menu: the selected node's table or recipe."""

from collections.abc import Callable
from functools import partial

from jtdesk.document.document import Document
from jtdesk.document.editing.tables import accept_examples, make_plain
from jtdesk.document.table_editing.row_filter import RowNeed
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.node import Definition, NodeKey, NodeKind
from jtdesk.model.table import Table
from jtdesk.ui.actions.action import Action, node_action
from jtdesk.ui.all_nodes.panel import AllNodesPanel
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.chooser import kind_entries
from jtdesk.ui.recipes.kinds import selected_family
from jtdesk.ui.tables.commands import COMMANDS
from jtdesk.ui.tables.decisions.utility_grid import UtilityGrid
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.menus import Entry


def _definition(context: Context) -> Definition | None:
    """That of a chance node."""
    family = selected_family(context.document)
    return family.node.definition if family and family.node.kind is NodeKind.CHANCE else None


def _on_node(act: Callable[[Document, NodeKey], None], context: Context) -> None:
    if family := selected_family(context.document):
        act(context.document, family.node.key)


def _table(context: Context) -> Table | None:
    definition = _definition(context)
    return definition if isinstance(definition, Table) else None


def _has_recipe(context: Context) -> bool:
    return not isinstance(_definition(context), Table | None)


def _panel(context: Context) -> TablePanel:
    return context.show_panel(TablePanel)


def _has_utilities(context: Context) -> bool:
    family = selected_family(context.document)
    return family is not None and isinstance(family.node.definition, UtilityTable)


def _run(context: Context, command: CellCommand) -> None:
    panel = _panel(context)
    grid = panel.utility.grid if _has_utilities(context) else panel.view
    if grid.isVisible():
        grid.setFocus()
        grid.run_command(command)


def _cell_commands(context: Context) -> list[Entry]:
    commands = UtilityGrid.commands if _has_utilities(context) else COMMANDS
    return [(each.title_with_hint, partial(_run, context, each)) for each in commands]


TABLES = (
    node_action("open_table", "&Open the table", _panel, ("Return", "Enter")),
    Action(
        "ask_rows",
        "&Ask me row by row",
        lambda c: _panel(c).toggle_asking(),
        ("Ctrl+Shift+T",),
        is_enabled=_table,
        terms="elicitation",
    ),
    Action(
        "table_cells",
        "Selected &cells",
        entries=_cell_commands,
        is_enabled=lambda c: _definition(c) or _has_utilities(c),
    ),
    Action(
        "filter_rows",
        "&Filter rows, reorder parents…",
        lambda c: _panel(c).offer_filters(),
        is_enabled=_definition,
    ),
)
REVIEWING = (
    Action(
        "normalise",
        "&Normalise rows",
        lambda c: _panel(c).normalise_shown(),
        is_enabled=lambda c: (table := _table(c)) and table.drafts,
        terms="normalize",
    ),
    Action(
        "accept_rows",
        "Accept &derived rows",
        lambda c: _panel(c).accept_shown(),
        is_enabled=lambda c: (table := _table(c)) and RowNeed.REVIEW.needed_by(table).any(),
    ),
    Action(
        "accept_examples",
        "Accept e&xample numbers",
        partial(_on_node, accept_examples),
        is_enabled=lambda c: (own := _definition(c)) is not None and own.has_examples,
    ),
)
RECIPES = (
    Action(
        "choose_recipe",
        "Define &by",
        entries=lambda c: kind_entries(c.document, c.get(TablePanel).edit_recipe),
        is_enabled=lambda c: selected_family(c.document),
        kinds=(NodeKind.CHANCE, NodeKind.UTILITY),
        entry_terms={
            "Test": "likelihood ratio, LR, 2x2, diagnostic accuracy, false positive rate",
            "Risk": "logistic regression, relative risk, risk ratio, prevalence",
            "Measurement": "normal, log-normal, IQR, standard deviation, lab value",
            "Failure": "MTTF, Weibull, reliability, mission time, hazard",
            "Noisy": "noisy-OR, noisy-MAX, leak, canonical model",
            "Logic": "fault tree, gate, AND gate, OR gate, k-of-n, voting gate, Boolean",
            "Chosen": "deterministic",
            "Ranked": "ranked node, TNormal",
            "Formula": "equation, expression",
        },
    ),
    Action(
        "edit_recipe",
        "&Edit recipe",
        lambda c: c.get(TablePanel).edit_recipe(),
        ("Ctrl+Alt+R",),
        is_enabled=_has_recipe,
        is_occasional=True,
    ),
    Action(
        "make_plain",
        "Turn into a &plain table",
        partial(_on_node, make_plain),
        is_enabled=_has_recipe,
        is_occasional=True,
    ),
    Action(
        "parameters",
        "Named para&meters",
        lambda c: c.show_panel(AllNodesPanel).show_parameters(),
        is_enabled=lambda c: c.document.network.can_edit_arcs,
        terms="constant, variable, mission time, prevalence, shared number",
    ),
)
