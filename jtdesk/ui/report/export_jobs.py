"""From the window to a file, the clipboard or a printer, in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.files.model_file import EXPORTING
from jtdesk.document.message import Message, Tone
from jtdesk.files.atomic_write import write_atomically
from jtdesk.files.detection import SUFFIX
from jtdesk.files.output_checks import check_output
from jtdesk.files.shared_copy import Private, save_shared
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import JtdeskError
from jtdesk.reports.report_kinds import Product
from jtdesk.reports.templating import Printout
from jtdesk.ui.context import Context
from jtdesk.ui.files.file_dialogs import NATIVE_FILTER, choose_target
from jtdesk.ui.report.page_layout import page_steps
from jtdesk.ui.report.render_context import RenderContext, Steps
from jtdesk.ui.report.rendering import CLIPBOARD_PIXELS, as_image, render

_Result = TypeVar("_Result")


def _start(
    context: Context,
    work: Callable[[RenderContext], _Result],
    done: Callable[[_Result], object],
    verb: str,
) -> None:
    document, post = context.document, context.post

    def failed(error: JtdeskError) -> None:
        document.tell(Message(f"Not {verb}. {error}", stays=True))

    document.start(
        Priority.FILE, EXPORTING, lambda progress: work(RenderContext(post, progress)), done, failed
    )


def _tell(context: Context, lead: str, remark: str, notices: Sequence[str] = ()) -> None:
    tone = Tone.WARNING if notices else Tone.NOTE
    context.document.tell(Message(" ".join([f"{lead}.", remark, *notices]), tone))


def save_copy(context: Context, kept: Private, remark: str) -> None:
    """The open model keeps its own file, and its unsaved mark."""
    document = context.document

    def write(path: Path) -> None:
        network, source = set_findings(document.network, document.findings), document.source

        def work(rendering: RenderContext) -> None:
            check_output(path, source)
            save_shared(network, kept, path, rendering.progress, source)

        _start(context, work, lambda _: _tell(context, f"Saved “{path.name}”", remark), "saved")

    choose_target(context, "Save a copy to share", NATIVE_FILTER, [SUFFIX], write, False)


def save(context: Context, product: Product, remark: str, suffix: str) -> None:
    """A typed suffix of another of the product's formats overrules the chosen one."""
    source, kind = context.document.source, suffix[1:].upper()

    def write(path: Path) -> None:
        typed = path.suffix.lower() if path.suffix.lower() in product.suffixes else suffix

        def work(rendering: RenderContext) -> list[str]:
            check_output(path, source)
            data, notices = render(product, typed, rendering)
            rendering.progress.check()
            write_atomically(path, data, [source])
            return notices

        lead = f"Saved “{path.name}”"
        _start(context, work, lambda notices: _tell(context, lead, remark, notices), "saved")

    suffixes = [suffix, *product.suffixes]
    choose_target(
        context, f"Save as {kind}", f"{kind} (*{suffix})", suffixes, write, tag=product.tag
    )


def copy(context: Context, product: Product, remark: str) -> None:
    def done(result: tuple[QImage, bytes, list[str]]) -> None:
        image, png, notices = result
        data = QMimeData()
        # Or Qt would pack the image when it is pasted, while the window waits.
        data.setData("image/png", png)
        data.setImageData(image)
        QGuiApplication.clipboard().setMimeData(data)
        _tell(context, "Copied the diagram", remark, notices)

    _start(context, partial(as_image, product, most_pixels=CLIPBOARD_PIXELS), done, "copied")


def print_out(context: Context, product: Product, remark: str) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(f"{product.name} {product.tag}")
    printer.setFullPage(True)
    dialog = QPrintDialog(printer, context.widget)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)

    def work(rendering: RenderContext) -> None:
        rendering.run(_printing(product.printout(rendering.progress), printer))

    dialog.accepted.connect(
        lambda: _start(context, work, lambda _: _tell(context, "Printed", remark), "printed")
    )
    # PySide hides this form of `open` behind the one that takes a slot.
    QDialog.open(dialog)


def _printing(printout: Printout, printer: QPrinter) -> Steps[None]:
    steps = page_steps(printout, printer)
    try:
        for share in steps:  # noqa: UP028  (`yield from` would end the job before it is aborted)
            yield share
    except GeneratorExit:
        printer.abort()
        steps.close()
        raise
