"""Any product as the content of a file, and the diagram as an image or a PDF of its own size."""

import math
import os
import sys

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter
from PySide6.QtWidgets import QApplication

from jtdesk.model.errors import LimitError
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.report_kinds import QT_SUFFIXES, DiagramPicture, Product
from jtdesk.ui.report.page_layout import DOTS_PER_INCH, paint_drawing, pdf_steps, pdf_writer
from jtdesk.ui.report.render_context import RenderContext, Steps
from jtdesk.ui.widgets.theme import LIGHT, choose_font

_FILE_PIXELS, CLIPBOARD_PIXELS = 64_000_000, 16_000_000
_SHARP_SCALE = 2
_ROWS_AT_ONCE = 64
_LONGEST_SIDE = 16_000
"""Of an image in pixels, and of a page in 1/96 inch. Many programs refuse more."""
_INCHES_PER_METRE = 39.37


def render(product: Product, suffix: str, context: RenderContext) -> tuple[bytes, list[str]]:
    """A file's content, and notices for the user."""
    if suffix not in QT_SUFFIXES:
        return product.markup(context.progress)
    if suffix == ".png":
        return as_image(product, context)[1:]
    if isinstance(product, DiagramPicture):
        return context.run(_one_page_steps(Drawing(product.snapshot(context.progress)))), []
    printout = product.printout(context.progress)
    return context.run(pdf_steps(printout)), list(printout.notices)


def _one_page_steps(drawing: Drawing) -> Steps[bytes]:
    buffer, scale = QBuffer(), drawing.fitting(_LONGEST_SIDE, _LONGEST_SIDE)
    writer = pdf_writer(buffer, drawing.snapshot.title)
    inches = QSizeF(drawing.width, drawing.height) * scale / DOTS_PER_INCH
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        yield from paint_drawing(painter, drawing, scale)
    return bytes(buffer.data().data())


def as_image(
    product: Product, context: RenderContext, most_pixels: int = _FILE_PIXELS
) -> tuple[QImage, bytes, list[str]]:
    """The diagram at twice the canvas's size if that is not too large, its PNG, and notices."""
    drawing = Drawing(product.snapshot(context.progress))
    sides = drawing.width, drawing.height
    scale = min(_SHARP_SCALE, math.sqrt(most_pixels / math.prod(sides)), _LONGEST_SIDE / max(sides))
    width, height = (max(int(side * scale), 1) for side in sides)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    if image.isNull():
        raise LimitError("There is not enough memory for the image. SVG and PDF need less.")
    context.run(_image_steps(drawing, image, scale))
    # So that a word processor shows it as large as the canvas does.
    image.setDotsPerMeterX(round(DOTS_PER_INCH * _INCHES_PER_METRE * max(scale, 1)))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    notice = f"The diagram is so large that it is drawn at {scale:.0%}. SVG and PDF stay sharp."
    return image, bytes(buffer.data().data()), [notice] if scale < 1 else []


def _image_steps(drawing: Drawing, image: QImage, scale: float) -> Steps[None]:
    with QPainter(image) as painter:
        for top in range(0, image.height(), _ROWS_AT_ONCE):
            painter.fillRect(0, top, image.width(), _ROWS_AT_ONCE, LIGHT.surface)
            yield 0.0
        yield from paint_drawing(painter, drawing, scale)


def render_without_window(product: Product, suffix: str) -> tuple[bytes, list[str]]:
    """For a command, which may have no display."""
    if QApplication.instance() is None:
        # A desktop's theme would look for the display.
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        # Off screen, Qt finds no fonts on Windows, whose own platform needs no display either.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        choose_font(QApplication(["jtdesk", "-platform", platform]))
    return render(product, suffix, RenderContext())
