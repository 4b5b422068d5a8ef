"""Sharing a model: a copy, a page, pictures and reports."""

from types import ModuleType

from jtdesk.ui.actions.action import Action, Keys, Submenu, has_time, network_action


def _dialogs() -> ModuleType:
    # Imported on first use, to keep the launch short.
    from jtdesk.ui.report import dialogs

    return dialogs


_DIAGRAM = (
    network_action(
        "save_diagram",
        "Save the dia&gram as a picture…",
        lambda c: _dialogs().offer_diagram(c, _dialogs().SAVE),
        terms="export a picture, image, PNG, SVG, PDF",
    ),
    network_action(
        "copy_diagram",
        "Cop&y the diagram as a picture",
        lambda c: _dialogs().offer_diagram(c, _dialogs().COPY),
    ),
    network_action(
        "print_diagram",
        "&Print the diagram…",
        lambda c: _dialogs().offer_diagram(c, _dialogs().PRINT),
        (Keys.Print,),
    ),
)
SHARING = (
    Action(
        "share",
        "S&hare…",
        lambda c: _dialogs().offer_copy(c),
        ("Ctrl+Shift+U",),
        "share-variant-outline",
        "Share",
        terms="anonymise, anonymize, send",
    ),
    network_action(
        "save_page",
        "Save a page that works in any &browser…",
        lambda c: _dialogs().offer_page(c),
        terms="HTML, web, phone, offline, technicians, reviewers",
    ),
    Submenu("Dia&gram", _DIAGRAM),
    network_action(
        "model_report",
        "Make a mode&l report…",
        lambda c: _dialogs().offer_model_report(c),
        terms="documentation, export a report",
    ),
    Action(
        "case_report",
        "&Make a case report…",
        lambda c: _dialogs().offer_case_report(c),
        is_enabled=lambda c: c.document.findings or c.document.network.utilities or has_time(c),
    ),
)
