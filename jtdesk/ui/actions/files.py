"""The File menu."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from jtdesk.files.detection import is_reply
from jtdesk.files.examples import EXAMPLES
from jtdesk.ui.actions.action import Action, Keys, app_action
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.all_nodes.panel import AllNodesPanel
from jtdesk.ui.files.exporting import WRITABLE, export, export_sheet, show_transfers
from jtdesk.ui.files.file_dialogs import model_dialog
from jtdesk.ui.files.recovery_offer import offer_recovery
from jtdesk.ui.settings import recent_files
from jtdesk.ui.widgets.menus import Entry

_ENCODINGS = {
    "utf-8": "Unicode",
    "windows-1252": "Western European",
    "mac-roman": "Western European, older Macs",
    "windows-1250": "Central European",
    "iso-8859-2": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "cp874": "Thai",
    "windows-1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift JIS",
    "euc-jp": "Japanese",
    "cp949": "Korean",
}


def _choose_files(context: ActionContext) -> None:
    mode = QFileDialog.FileMode.ExistingFiles
    open_chosen(context, model_dialog(context, "Open a model or a reply", mode, with_replies=True))


def open_chosen(context: ActionContext, dialog: QFileDialog) -> None:
    def chosen(names: list[str]) -> None:
        for path in sorted(map(Path, names), key=is_reply):
            context.workspace.open_file(context, path)

    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(chosen)
    dialog.open()


def _recent(context: ActionContext) -> list[Entry]:
    open_file = partial(context.workspace.open_file, context)
    return [(f"{path.name} – {path.parent}", partial(open_file, path)) for path in recent_files()]


def _examples(context: ActionContext) -> list[Entry]:
    return [
        (each.title, partial(context.workspace.open_example, context, each)) for each in EXAMPLES
    ]


def _encodings(context: ActionContext) -> list[Entry]:
    reopen = partial(context.workspace.reopen, context)
    return [(f"{script} ({name})", partial(reopen, name)) for name, script in _ENCODINGS.items()]


def _is_imported(context: ActionContext) -> bool:
    return context.document.source is not None and context.document.path is None


def _exports(context: ActionContext) -> list[Entry]:
    return [(f"{f.name} ({f.suffixes[0]})…", partial(export, context, f)) for f in WRITABLE]


OPENING = (
    app_action("new", "&New", lambda c: c.workspace.new_model(c), (Keys.New,)),
    app_action(
        "open",
        "&Open…",
        _choose_files,
        (Keys.Open,),
        "folder-open-outline",
        terms="import, load, BIF, XDSL, Hugin, GeNIe, fault sheet, FMEA, Excel, CSV",
    ),
    app_action("recent", "Open &recent", entries=_recent),
    app_action("examples", "Open &example", entries=_examples),
    app_action(
        "recover",
        "Recover &unsaved work…",
        lambda c: offer_recovery(c, partial(c.workspace.recover, c), was_asked=True),
    ),
)
SAVING = (
    Action("save", "&Save", lambda c: c.saving.save(), (Keys.Save,), "content-save-outline"),
    Action("save_as", "Save &as…", lambda c: c.saving.save_as(), ("Ctrl+Shift+S",)),
)
IMPORT_EXPORT = (
    Action(
        "export_model",
        "Expor&t for another tool",
        entries=_exports,
        terms="export, convert, BIF, XDSL, Hugin, GeNIe",
    ),
    Action(
        "encoding",
        "Reopen with enco&ding",
        entries=_encodings,
        is_enabled=_is_imported,
        is_occasional=True,
    ),
    Action(
        "transfers",
        "Import and export notes…",
        show_transfers,
        is_enabled=lambda c: c.file.transfers,
        is_occasional=True,
    ),
)
FAULT_SHEET = (
    app_action(
        "paste_sheet",
        "&Paste a fault sheet…",
        lambda c: c.workspace.paste_sheet(c, QApplication.clipboard().text()),
        terms="import, FMEA, fault-symptom matrix, disease-symptom table, spreadsheet",
    ),
    Action(
        "export_sheet",
        "&Export as a fault sheet…",
        export_sheet,
        is_enabled=lambda c: c.document.network.cause_nodes,
        terms="FMEA, fault-symptom matrix, spreadsheet, Excel, CSV",
        is_occasional=True,
    ),
    Action(
        "fault_matrix",
        "Edit as a fault &matrix",
        lambda c: c.show_panel(AllNodesPanel).show_matrix(),
        is_enabled=lambda c: c.document.network.can_edit_arcs,
        terms="FMEA, fault-symptom matrix, disease-symptom table, noisy-OR strengths",
    ),
)
CLOSING = (
    app_action("close", "&Close", lambda c: c.widget.close(), ("Ctrl+W", Keys.Close)),
    app_action("quit", "&Quit", lambda c: c.workspace.close_all(), ("Ctrl+Q",)),
)
