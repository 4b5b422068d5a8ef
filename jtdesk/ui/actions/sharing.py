"""Sharing a model: a copy, pictures and reports."""

from jtdesk.ui.actions.action import Action, Group, Keys, has_nodes
from jtdesk.ui.report import dialogs

SHARING: Group = (
    Action(
        "share",
        "S&hare…",
        dialogs.offer_copy,
        ("Ctrl+Shift+U",),
        "share-variant-outline",
        "Share",
    ),
    Action(
        "save_diagram",
        "Save the dia&gram as a picture…",
        lambda w: dialogs.offer_diagram(w, dialogs.SAVE),
        is_enabled=has_nodes,
    ),
    Action(
        "copy_diagram",
        "Cop&y the diagram as a picture",
        lambda w: dialogs.offer_diagram(w, dialogs.COPY),
        is_enabled=has_nodes,
    ),
    Action(
        "print_diagram",
        "&Print the diagram…",
        lambda w: dialogs.offer_diagram(w, dialogs.PRINT),
        (Keys.Print,),
        is_enabled=has_nodes,
    ),
    Action(
        "model_report", "Make a mode&l report…", dialogs.offer_model_report, is_enabled=has_nodes
    ),
    Action(
        "case_report",
        "&Make a case report…",
        dialogs.offer_case_report,
        is_enabled=lambda w: w.document.findings,
    ),
)
