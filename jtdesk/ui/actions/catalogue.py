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
from jtdesk.ui.actions.action import Action, Section, Submenu, occasional

_BEYOND_THE_BASICS = (
    *nodes.KINDS,
    gates.UTILITY_CHILD,
    *time.MAKING_TIME,
    *repeated_parts.REPEATED_PARTS,
    nodes.GRID_CELLS,
)

MENUS: dict[str, tuple[Section, ...]] = {
    "&File": (
        (*files.OPENING, data.START),
        (*files.SAVING, Submenu("&Versions", versions.VERSIONS)),
        sharing.SHARING,
        (Submenu("Fault sheet", files.FAULT_SHEET), *files.IMPORT_EXPORT),
        files.CLOSING,
    ),
    "&Edit": (
        editing.HISTORY,
        (*clipboard.CLIPBOARD, editing.DELETE),
        (Submenu("S&elect", editing.SELECTION), editing.FIND),
        diagram.GROUPING,
        (Submenu("Co&mments", occasional(*replies.COMMENTS)),),
    ),
    "&View": (
        view.ZOOM,
        (Submenu("F&ocus and highlight", (*focus.FOCUS, *diagram.HIGHLIGHTS)), *diagram.OVERLAYS),
        (
            Submenu("&Theme", view.THEME_CHOICES),
            Submenu("Text si&ze", view.TEXT_SIZE),
            Submenu("&Rare beliefs", view.RARE_STYLES),
        ),
    ),
    "&Network": (
        (*nodes.NODES, Submenu("Add child or gate", gates.CHILDREN), Submenu("&Arcs", arcs.ARCS)),
        diagnosis.CAUSES_AND_CHECKS,
        (*diagram.ANNOTATING, *nodes.LAYOUT),
        (Submenu("&More", _BEYOND_THE_BASICS),),
    ),
    "&Table": (
        tables.TABLES,
        occasional(*tables.REVIEWING),
        (*tables.RECIPES, Submenu("Co&lleagues", replies.COLLEAGUES)),
    ),
    "&Case": (
        (evidence.TYPING, Submenu("&Finding", evidence.ENTERING), *evidence.RETRACTING),
        cases.CASES,
    ),
    "T&ime": (occasional(*time.TIME), occasional(*evidence.SERIES)),
    "&Analyse": (
        diagnosis.DIAGNOSIS,
        (
            Submenu("C&heck the model", (*problems.PROBLEMS, *expectations.EXPECTATIONS)),
            Submenu("Case &files", data.DATA),
            Submenu("&Engine", (engine.TREE, *engine.ENGINE)),
        ),
    ),
    "&Panels": view.PANEL_SECTIONS,
    "&Help": (help.HELP,),
}
"""A menu or submenu is out of sight while all its actions are."""


def actions_in(sections: tuple[Section, ...]) -> list[Action]:
    """All of one menu's, with those in its submenus."""
    items = (item for section in sections for item in section)
    return [a for item in items for a in (item.actions if isinstance(item, Submenu) else [item])]


ACTIONS = [action for sections in MENUS.values() for action in actions_in(sections)]


def _named(names: str) -> tuple[Action, ...]:
    by_name = {action.name: action for action in ACTIONS}
    return tuple(by_name[name] for name in names.split())


_LINKS = "duplicate_linked show_linked unlink save_fragment"
_MORE = Submenu("&More", _named(f"cut copy duplicate compact {_LINKS}"))

CONTEXT_MENUS: dict[str, tuple[Section, ...]] = {
    "node": (
        (Submenu("&Finding", evidence.ENTERING), *_named("retract why diagnose_node")),
        (
            *_named("open_table states"),
            Submenu("&Arcs", _named("add_arc add_child delete_arc add_effect utility_child")),
            Submenu("&Cause or check", diagnosis.CAUSES_AND_CHECKS),
            *_named("from_before outside_time"),
        ),
        (
            *_named("rename delete"),
            Submenu("&More", (*_named("focus_on_node colour"), *_MORE.actions)),
        ),
    ),
    "nodes": (
        (Submenu("Add child or gate", (*gates.CHILDREN, gates.UTILITY_CHILD)),),
        _named("align arrange_selection group colour outside_time"),
        (editing.DELETE, _MORE),
    ),
    "group": (_named("fold ungroup arrange_selection colour"), (*_named("rename delete"), _MORE)),
    "note": (_named("rename cut copy duplicate delete"),),
    "arc": (_named("reverse_arc move_arc from_before delete"),),
    "canvas": (
        _named("add_node add_number add_note paste"),
        _named("select_all arrange fit clear_findings"),
    ),
}
"""By what is selected: one node, several, a group, a note, arcs, or nothing.

Each lists only those of its actions that can be done now.
"""

NEW_NODES = ("add_node", "add_number", "add_decision", "add_utility")
"""The kinds of node, behind the arrow of the toolbar's first button."""
TOOLBAR = ("add_node", "add_note", "arrange", "clear_findings", "save_case", "share")
