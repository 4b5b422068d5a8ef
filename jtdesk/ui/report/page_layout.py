"""Laying blocks of rich text and a diagram out on pages, for a PDF or a printer."""

import math
from collections import deque

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
    QTextOption,
    QTransform,
)

from jtdesk.model.diagram_layout import Point
from jtdesk.model.errors import FileError
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.templating import Printout
from jtdesk.ui.canvas.paint_shapes import paint_shapes, text_width
from jtdesk.ui.report.render_context import Steps
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line
from jtdesk.ui.widgets.theme import LIGHT, canvas_font

DOTS_PER_INCH = 96
"""Pages are measured in these dots, which are a browser's pixels."""
_MARGINS = QMarginsF(62, 56, 62, 68)
_TEXT_PIXELS, _SMALLEST_TEXT = 12, 0.7
_NOTE_HEIGHT = 24
_LEAST_START = 170
"""A block that is longer than the rest of the page starts there only if this much is left."""
_LEGIBLE, _READABLE, _LARGEST = 0.15, 0.5, 0.72
"""Scales of a diagram among text."""
_BARE = 0.03
"""Below this scale no reader could enlarge the text, so cards are drawn as boxes."""
_WORTH_A_PAGE = 1.15
"""How much larger a diagram must get on a page of its own."""
_SEE_LAST_PAGE = '<p class="small">The last page shows the diagram larger.</p>'
_TOO_LARGE = '<p class="small">This diagram is too large to be read on a page.</p>'
_SWATCHES = ("track", "muted", "text", "accent", "cause", "finding", "error")


def paint_drawing(
    painter: QPainter, drawing: Drawing, scale: float, corner: Point = (0, 0)
) -> Steps[None]:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    page = painter.transform()
    whole = QTransform(scale, 0, 0, scale, *corner) * page
    for share, origin, shapes in drawing.items(text_width, is_bare=scale < _BARE):
        painter.setTransform(QTransform(whole).translate(*origin))
        paint_shapes(painter, shapes, LIGHT)
        yield share
    painter.setTransform(page)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def pdf_writer(buffer: QBuffer, title: str) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(DOTS_PER_INCH)
    writer.setTitle(title)
    writer.setCreator("jtdesk")
    is_american = QLocale().measurementSystem() is QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_american else QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF())
    return writer


def pdf_steps(printout: Printout) -> Steps[bytes]:
    buffer = QBuffer()
    yield from page_steps(printout, pdf_writer(buffer, printout.title))
    return bytes(buffer.data().data())


def page_steps(printout: Printout, device: QPagedPaintDevice) -> Steps[None]:
    if isinstance(first := printout.blocks[0], Drawing):
        device.setPageOrientation(_orientation(first.width > first.height))
    with QPainter(device) as painter:
        if not painter.isActive():
            raise FileError("The printer or its file cannot be opened.")
        yield from _Pages(printout, device, painter).fill()


def _orientation(is_wide: bool) -> QPageLayout.Orientation:
    return QPageLayout.Orientation.Landscape if is_wide else QPageLayout.Orientation.Portrait


class _Pages:
    """The painter's origin is the top left corner of the page's body."""

    def __init__(self, printout: Printout, device: QPagedPaintDevice, painter: QPainter) -> None:
        self._printout, self._device, self._painter = printout, device, painter
        self._waiting, self._number = deque(printout.blocks), 0
        self._begin()
        self._usual, self._is_turned = self._body, False

    def fill(self) -> Steps[None]:
        while waiting := self._waiting:
            share, block = max(1 - len(waiting) / len(self._printout.blocks), 0), waiting.popleft()
            for _ in self._add_text(block) if isinstance(block, str) else self._add_drawing(block):
                yield share
        self._paint_footer()

    def _begin(self) -> None:
        painter, device = self._painter, self._device
        scale = device.logicalDpiX() / DOTS_PER_INCH
        page = QRectF(0, 0, device.width() / scale, device.height() / scale)
        self._body, self._used = page.marginsRemoved(_MARGINS).size(), 0.0
        self._number += 1
        painter.resetTransform()
        painter.scale(scale, scale)
        painter.translate(_MARGINS.left(), _MARGINS.top())

    def _paint_footer(self) -> None:
        font, colour = canvas_font(10), LIGHT.muted
        foot = QRectF(0, self._body.height() + 22, self._body.width(), 16)
        draw_line(self._painter, foot.adjusted(0, 0, -60, 0), self._printout.title, font, colour)
        draw_line(self._painter, foot, f"{self._number:,}", font, colour, RIGHT)

    def _next_page(self, is_turned: bool = False) -> None:
        self._paint_footer()
        if is_turned != self._is_turned:
            is_wide = self._usual.width() > self._usual.height()
            self._device.setPageOrientation(_orientation(is_wide != is_turned))
            self._is_turned = is_turned
        if not self._device.newPage():
            raise FileError("The printer did not take the next page.")
        self._begin()

    def _add_drawing(self, drawing: Drawing) -> Steps[None]:
        """Where it stands. If it is hard to read there, the last page has it large."""
        width, height = self._body.width(), self._body.height()
        upright, sideways = drawing.fitting(width, height), drawing.fitting(height, width)
        rest, best = height - self._used, max(upright, sideways)
        scale = drawing.fitting(width, rest)
        if scale < _READABLE and self._printout.is_brief:
            return
        wants_page = bool(self._used) and scale < _READABLE and best > scale * _WORTH_A_PAGE
        if wants_page and (not self._waiting or rest < _LEAST_START):
            self._next_page(is_turned=upright < _READABLE and sideways > upright * _WORTH_A_PAGE)
            width, height = self._body.width(), self._body.height()
            heading = QRectF(0, 0, width, 26)
            draw_line(self._painter, heading, "Diagram", canvas_font(18, True), LIGHT.text)
            self._used = heading.bottom()
            scale = drawing.fitting(width, height - self._used)
        elif self._used:
            scale = min(drawing.fitting(width, rest - _NOTE_HEIGHT), _LARGEST)
            if best < _LEGIBLE:
                self._waiting.appendleft(_TOO_LARGE)
            elif wants_page:
                self._waiting.append(drawing)
                self._waiting.appendleft(_SEE_LAST_PAGE)
        corner = (width - drawing.width * scale) / 2, self._used
        yield from paint_drawing(self._painter, drawing, scale, corner)
        self._used += drawing.height * scale

    def _add_text(self, html: str) -> Steps[None]:
        # A table of many columns is made smaller. Words are broken only if that would not do.
        for wrap in (
            QTextOption.WrapMode.WordWrap,
            QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere,
        ):
            text = self._typeset(html, wrap)
            scale = min(self._usual.width() / text.size().width(), 1)
            yield 0.0
            if scale >= _SMALLEST_TEXT:
                break
        height, rest = text.size().height() * scale, self._body.height() - self._used
        # Qt would break a table's row between its lines.
        may_split = height > self._body.height() / 3 and rest >= _LEAST_START and "<br>" not in html
        if self._is_turned or (height > rest and not may_split):
            self._next_page()
        page = self._body / scale
        if height > self._body.height() - self._used:
            # Qt breaks pages only in a text that starts at the top of one.
            gap = f"line-height: {math.ceil(self._used / scale)}px; -qt-line-height-type: fixed"
            spacer = f'<p style="margin: 0; {gap}">&nbsp;</p>' if self._used else ""
            text = self._typeset(spacer + html, wrap, page)
            self._used = 0
            yield 0.0
        pages = text.pageCount() if text.pageSize().height() > 0 else 1
        for number in range(pages):
            if number:
                self._next_page()
            self._draw(text, scale, QRectF(QPointF(0, number * page.height()), page))
            yield 0.0
        end = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom()
        self._used += (end - (pages - 1) * page.height()) * scale

    def _typeset(
        self, html: str, wrap: QTextOption.WrapMode, page: QSizeF | None = None
    ) -> QTextDocument:
        text, font = QTextDocument(), QFont(canvas_font(_TEXT_PIXELS))
        # Or "->" in a name would become an arrow, and could not be searched for.
        font.setFeature(QFont.Tag("calt"), 0)
        option = QTextOption(Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(wrap)
        option.setUseDesignMetrics(True)
        text.setDefaultTextOption(option)
        text.setDefaultFont(font)
        text.setDocumentMargin(0)
        text.setUndoRedoEnabled(False)
        text.setDefaultStyleSheet(self._printout.style)
        for name in _SWATCHES:
            swatch = QImage(1, 1, QImage.Format.Format_RGB32)
            swatch.fill(getattr(LIGHT, name))
            text.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), swatch)
        text.setHtml(f"<body>{html}</body>")
        text.setPageSize(page or QSizeF(self._usual.width(), -1))
        return text

    def _draw(self, text: QTextDocument, scale: float, part: QRectF) -> None:
        painter, context = self._painter, QAbstractTextDocumentLayout.PaintContext()
        context.clip = part
        painter.save()
        painter.translate(0, self._used)
        painter.scale(scale, scale)
        painter.translate(-part.topLeft())
        painter.setClipRect(part.adjusted(-2, 0, 2, 0))
        text.documentLayout().draw(painter, context)
        painter.restore()
