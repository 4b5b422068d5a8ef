"""Sharing a model: a copy, pictures and reports."""

from types import ModuleType

from jtdesk.ui.actions.action import Action, Group, Keys, has_nodes


def _dialogs() -> ModuleType:
    # Imported on first use, to keep the launch short.
    from jtdesk.ui.report import dialogs

    return dialogs


SHARING: Group = (
    Action(
        "share",
        "S&hare…",
        lambda w: _dialogs().offer_copy(w),
        ("Ctrl+Shift+U",),
        "share-variant-outline",
        "Share",
    ),
    Action(
        "save_diagram",
        "Save the dia&gram as a picture…",
        lambda w: _dialogs().offer_diagram(w, _dialogs().SAVE),
        is_enabled=has_nodes,
    ),
    Action(
        "copy_diagram",
        "Cop&y the diagram as a picture",
        lambda w: _dialogs().offer_diagram(w, _dialogs().COPY),
        is_enabled=has_nodes,
    ),
    Action(
        "print_diagram",
        "&Print the diagram…",
        lambda w: _dialogs().offer_diagram(w, _dialogs().PRINT),
        (Keys.Print,),
        is_enabled=has_nodes,
    ),
    Action(
        "model_report",
        "Make a mode&l report…",
        lambda w: _dialogs().offer_model_report(w),
        is_enabled=has_nodes,
    ),
    Action(
        "case_report",
        "&Make a case report…",
        lambda w: _dialogs().offer_case_report(w),
        is_enabled=lambda w: w.document.findings,
    ),
)
