"""Exporting, and looking up what imports and exports changed."""

from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialogButtonBox, QFrame, QTextEdit

from jtdesk.document.files.model_file import Transfer
from jtdesk.files.detection import WRITTEN_SHEETS
from jtdesk.files.formats.catalogue import FORMATS, Format, exported_cases
from jtdesk.text.phrases import counted
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import ask, choose_target, name_filter
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

WRITABLE = tuple(each for each in FORMATS if each.can_write)


def export(context: Context, chosen: Format) -> None:
    """A typed suffix of another format overrules the chosen one."""
    context.finish_typing()
    suffixes = [suffix for each in (chosen, *WRITABLE) for suffix in each.suffixes]
    choose_target(
        context,
        f"Export as {chosen.name}",
        name_filter(chosen.name, chosen.suffixes[:1]),
        [*suffixes, *(f"{suffix}.gz" for suffix in suffixes)],
        partial(_export_to, context),
    )


def export_sheet(context: Context) -> None:
    context.finish_typing()
    kinds = f"Spreadsheets ({' '.join(f'*{each}' for each in WRITTEN_SHEETS)})"
    choose_target(context, "Export as a fault sheet", kinds, WRITTEN_SHEETS, context.file.export)


def _export_to(context: Context, path: Path) -> None:
    write, without = partial(context.file.export, path), "&Leave them out"
    if cases := exported_cases(context.document.network, path):
        question = (
            f"“{path.name}” can hold {counted(len(cases), 'saved case')}. "
            "Cases may describe real people."
        )
        ask(
            context.widget,
            question,
            {without: write, "&Include them": partial(write, True)},
            without,
        )
    else:
        write()


def show_transfers(context: Context) -> None:
    dialog = Dialog(context.widget, "Import and export notes")
    dialog.resize(QSize(scaled(640), scaled(420)).boundedTo(context.widget.size() * 0.9))
    page = QTextEdit(readOnly=True)
    page.setAccessibleName(dialog.windowTitle())
    page.setFrameShape(QFrame.Shape.NoFrame)
    page.document().setIndentWidth(20)
    page.document().setDefaultStyleSheet("p, ul, li { margin: 0 0 6px; white-space: pre-wrap }")
    page.setHtml("".join(map(_html, reversed(context.file.transfers))))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    vbox(page, buttons, on=dialog)
    dialog.open()


def _html(transfer: Transfer) -> str:
    notices = transfer.notices or ("Nothing was changed or left out.",)
    items = "".join(f"<li>{escape(each)}</li>" for each in notices)
    return f"<p><b>{escape(transfer.title)}</b></p><ul>{items}</ul>"
