"""Choosing files, and asking before something is overwritten or lost."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QHeaderView, QMessageBox, QToolButton, QTreeView, QWidget

from jtdesk.document.message import Message
from jtdesk.files.detection import REPLY, SHEETS, SUFFIX
from jtdesk.files.formats.catalogue import FORMATS
from jtdesk.ui.context import Context
from jtdesk.ui.settings import recent_files
from jtdesk.ui.widgets.icons import icon, icon_size
from jtdesk.ui.widgets.text_size import scaled

NATIVE_FILTER = f"jtdesk models (*{SUFFIX})"
REPLY_FILTER = f"Replies (*{REPLY} *{REPLY}.*)"
_TOOL_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}


def name_filter(name: str, suffixes: Sequence[str]) -> str:
    patterns = (f"*{suffix}{packed}" for suffix in suffixes for packed in ("", ".gz"))
    return f"{name} ({' '.join(patterns)})"


def file_dialog(context: Context, title: str, filters: Sequence[str]) -> QFileDialog:
    """A dialog that starts beside the model, or else beside the file last used."""
    dialog = QFileDialog(context.widget, title, str(_known_folders(context)[0]))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.resize(QSize(scaled(760), scaled(460)).boundedTo(context.widget.size() * 0.9))
    _restyle_qt_dialog(dialog)
    return dialog


def _restyle_qt_dialog(dialog: QFileDialog) -> None:
    """Qt's own dialog, used where the system has none, has black arrows and cramped columns."""
    for tool in dialog.findChildren(QToolButton):
        if name := _TOOL_ICONS.get(tool.objectName()):
            tool.setIcon(icon(name))
            tool.setIconSize(icon_size())
    if listing := dialog.findChild(QTreeView, "treeView"):
        columns = listing.header()
        columns.setStretchLastSection(False)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        columns.resizeSection(1, scaled(100))
        # The type, which for a model would read "SQLite database".
        columns.hideSection(2)
        columns.resizeSection(3, scaled(160))


def model_dialog(
    context: Context, title: str, mode: QFileDialog.FileMode, with_replies: bool = False
) -> QFileDialog:
    """For choosing models in any format."""
    every = (SUFFIX, *SHEETS, *(suffix for each in FORMATS for suffix in each.suffixes))
    foreign = [name_filter(each.name, each.suffixes) for each in FORMATS]
    filters = [
        name_filter("All models and replies", (*every, REPLY))
        if with_replies
        else name_filter("All models", every),
        NATIVE_FILTER,
        name_filter("Fault sheets", SHEETS),
        *foreign,
        "All files (*)",
    ]
    dialog = file_dialog(context, title, filters)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setFileMode(mode)
    return dialog


def _known_folders(context: Context) -> list[Path]:
    known = (context.document.source, *recent_files())
    return [*(path.parent for path in known if path is not None), Path.home()]


def choose_target(
    context: Context,
    title: str,
    name_filter: str,
    suffixes: Sequence[str],
    write: Callable[[Path], None],
    offers_own_name: bool = True,
    tag: str = "",
) -> None:
    """Ask where to write the model, and suggest a folder and a name."""
    document = context.document
    dialog = file_dialog(context, title, [name_filter])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    folder = next(
        (each for each in _known_folders(context) if os.access(each, os.W_OK)), Path.home()
    )
    stem = re.sub(r'[\\/:*?"<>|]', "_", f"{document.name} {tag}".strip())
    if folder / (stem + suffixes[0]) == document.source and not (offers_own_name and document.path):
        stem += " (copy)"
    dialog.setDirectory(str(folder))
    dialog.selectFile(stem + suffixes[0])
    ask_for_target(context, dialog, suffixes, write)


def ask_for_target(
    context: Context, dialog: QFileDialog, suffixes: Sequence[str], write: Callable[[Path], None]
) -> None:
    """Open the dialog for saving. A name that lacks all `suffixes` gets the first."""

    def chosen(name: str) -> None:
        # The dialog asks about the name as typed, so one that gains a suffix is asked about here.
        is_named_right = name.lower().endswith(tuple(suffixes))
        path = Path(name if is_named_right else name + suffixes[0]).resolve()
        if not path.name.lower().endswith(tuple(suffixes)):
            text = (
                f"Not saved. That name is a link to “{path.name}”, which is another kind of file."
            )
            context.document.tell(Message(f"{text} Choose a new name.", stays=True))
        elif is_named_right or not path.exists():
            write(path)
        else:
            ask(
                context.widget, f"“{path.name}” already exists.", {"&Replace": partial(write, path)}
            )

    dialog.fileSelected.connect(chosen)
    dialog.open()


def ask(
    parent: QWidget,
    question: str,
    answers: Mapping[str, Callable[[], object]],
    default: str | None = None,
) -> None:
    """Offer the answers and Cancel, which Enter picks unless there is a `default`.

    The chosen answer's function is called later.
    """
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.NoIcon, "jtdesk", question, cancel, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(cancel)
    roles = QMessageBox.ButtonRole
    for text in answers:
        made = box.addButton(text, roles.AcceptRole if text == default else roles.DestructiveRole)
        made.setObjectName(text)
        if text == default:
            box.setDefaultButton(made)

    def answered() -> None:
        if (clicked := box.clickedButton()) and clicked.objectName() in answers:
            answers[clicked.objectName()]()

    box.finished.connect(answered)
    box.open()


def dropped_files(event: QDropEvent) -> list[Path]:
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    # After a move, the program that the file was dragged from would delete it.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths) and event.dropAction() == Qt.DropAction.CopyAction)
    return paths
