"""The table of menus and of the toolbar. A line separates each group from the next."""

from jtdesk.ui.actions import about, arcs, editing, evidence, files, nodes, tables, view
from jtdesk.ui.actions.action import Group

MENUS: dict[str, tuple[Group, ...]] = {
    "&File": (
        files.OPENING,
        files.SAVING,
        files.CLOSING,
    ),
    "&Edit": (
        editing.HISTORY,
        editing.SELECTION,
    ),
    "&View": (
        view.ZOOM,
        view.PANELS,
        view.LOOK,
    ),
    "&Network": (
        nodes.NODES,
        arcs.ARCS,
        tables.TABLES,
        nodes.LAYOUT,
    ),
    "&Case": (evidence.FINDINGS,),
    "&Help": (about.HELP,),
}

TOOLBAR = (
    ("open", "save"),
    ("undo", "redo"),
    ("add_node", "arrange"),
    ("clear_findings",),
)
