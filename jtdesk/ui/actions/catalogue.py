"""The table of menus and of the toolbar. A line separates each group from the next."""

from jtdesk.ui.actions import (
    about,
    arcs,
    cases,
    clipboard,
    data,
    diagnosis,
    diagram,
    editing,
    engine,
    evidence,
    files,
    finding,
    nodes,
    problems,
    recipes,
    sharing,
    states,
    tables,
    trust,
    versions,
    view,
)
from jtdesk.ui.actions.action import Group

MENUS: dict[str, tuple[Group, ...]] = {
    "&File": (
        files.OPENING,
        files.SAVING,
        versions.VERSIONS,
        sharing.SHARING,
        files.CLOSING,
    ),
    "&Edit": (
        editing.HISTORY,
        clipboard.CLIPBOARD,
        editing.SELECTION,
        finding.FINDING,
    ),
    "&View": (
        view.ZOOM,
        diagram.SHOWING,
        view.PANELS,
        view.LOOK,
    ),
    "&Network": (
        nodes.NODES,
        states.STATES,
        arcs.ARCS,
        tables.TABLES,
        recipes.RECIPES,
        diagnosis.ROLES,
        diagram.DRAWING,
        nodes.LAYOUT,
    ),
    "&Case": (
        evidence.FINDINGS,
        cases.CASES,
    ),
    "&Analyse": (
        diagnosis.DIAGNOSIS,
        problems.PROBLEMS,
        trust.TRUST,
        data.DATA,
        engine.ENGINE,
    ),
    "&Help": (about.HELP,),
}

TOOLBAR = (
    ("open", "save"),
    ("undo", "redo"),
    ("add_node", "add_note", "arrange"),
    ("clear_findings",),
)
