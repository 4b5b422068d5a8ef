"""The table of menus and of the toolbar. A line separates each section from the next."""

from jtdesk.ui.actions import (
    arcs,
    cases,
    clipboard,
    data,
    diagnosis,
    diagram,
    editing,
    engine,
    evidence,
    expectations,
    files,
    focus,
    gates,
    help,
    nodes,
    problems,
    repeated_parts,
    replies,
    sharing,
    tables,
    time,
    versions,
    view,
)
from jtdesk.ui.actions.action import Action, Section, Submenu

MENUS: dict[str, tuple[Section, ...]] = {
    "&File": (
        files.OPENING,
        (*files.SAVING, Submenu("&Versions", versions.VERSIONS)),
        sharing.SHARING,
        (Submenu("&Fault sheet", files.FAULT_SHEET), *files.IMPORT_EXPORT),
        files.CLOSING,
    ),
    "&Edit": (
        editing.HISTORY,
        (*clipboard.CLIPBOARD, editing.DELETE),
        (Submenu("S&elect", editing.SELECTION), editing.FIND),
        (*diagram.GROUPING, Submenu("Repeated &parts", repeated_parts.REPEATED_PARTS)),
        (Submenu("T&ime", time.TIME), Submenu("Co&mments", replies.COMMENTS)),
    ),
    "&View": (
        view.ZOOM,
        (Submenu("F&ocus and highlight", (*focus.FOCUS, *diagram.HIGHLIGHTS)), *diagram.OVERLAYS),
        view.RARE_STYLES,
        (Submenu("&Theme", view.THEME_CHOICES), Submenu("Text &size", view.TEXT_SIZE)),
    ),
    "&Network": (
        (
            *nodes.NODES,
            Submenu("Add child or gate", gates.CHILDREN),
            Submenu("Number, decision or utilit&y", nodes.KINDS),
        ),
        (Submenu("&Arcs", arcs.ARCS, is_spread=True),),
        diagnosis.CAUSES_AND_CHECKS,
        diagram.ANNOTATING,
        nodes.LAYOUT,
    ),
    "&Table": (
        tables.TABLES,
        tables.REVIEWING,
        tables.RECIPES,
        (Submenu("Co&lleagues", replies.COLLEAGUES),),
    ),
    "&Case": (
        (
            Submenu("&Finding", evidence.FINDINGS, is_spread=True),
            Submenu("Ser&ies", evidence.SERIES),
        ),
        cases.CASES,
    ),
    "&Analyse": (
        diagnosis.DIAGNOSIS,
        (
            *problems.PROBLEMS,
            Submenu("E&xpectations", expectations.EXPECTATIONS),
        ),
        data.DATA,
        (engine.TREE, Submenu("&Engine", engine.ENGINE)),
    ),
    "&Panels": view.PANEL_SECTIONS,
    "&Help": (help.HELP,),
}


def actions_in(title: str) -> list[Action]:
    """All of one menu's, with those in its submenus."""
    items = (item for section in MENUS[title] for item in section)
    return [a for item in items for a in (item.actions if isinstance(item, Submenu) else [item])]


ACTIONS = [action for title in MENUS for action in actions_in(title)]

CONTEXT_ORDER = ("&Network", "&Table", "&Case", "&Analyse", "&Edit", "&View")
"""The menus that context menus draw on. Each gives one section."""

NEW_NODES = ("add_node", "add_number", "add_decision", "add_utility")
"""The kinds of node, behind the arrow of the toolbar's first button."""
TOOLBAR = ("add_node", "add_note", "arrange", "clear_findings", "save_case", "share")
