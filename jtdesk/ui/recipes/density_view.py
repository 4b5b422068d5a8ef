"""What the Table panel shows for a continuous node, which has no table: its density."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.layout.card_shapes import MUTED, TEXT, TEXT_FONT
from jtdesk.layout.density_curve import Curve, plot_shapes
from jtdesk.layout.shapes import Rect, Shape, Text
from jtdesk.ui.canvas.paint_shapes import paint_shapes
from jtdesk.ui.widgets.text_size import text_scale
from jtdesk.ui.widgets.theme import colours

_LINE = 20


class DensityView(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._pointed: float | None = None
        """A share of the width."""
        self.setMouseTracking(True)
        self.setAccessibleName("Density")
        document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        if update & (Update.BELIEFS | Update.SELECTION) and self.isVisible():
            self.setAccessibleDescription(". ".join(self.lines()))
            self.update()

    @property
    def _curve(self) -> Curve | None:
        document, key = self._document, self._document.selection.table_node
        if key is None or document.answer is None:
            return None
        return document.answer.curve(document.network.node(key))

    def lines(self) -> tuple[str, str]:
        """Above the plot, and below it."""
        if (curve := self._curve) is None:
            return "No beliefs to draw." if self._document.problem else "", ""
        given = "Given the findings" if self._document.findings else "Before any finding"
        facts = [" ".join(each) for each in curve.facts]
        if self._pointed is not None and not curve.is_certain:
            facts[-1] = ": ".join(curve.above(curve.value_at(self._pointed)))
        return f"{given}: {facts[0]}", "".join(facts[1:])

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, curve, (head, foot) = text_scale(), self._curve, self.lines()
        width, height = self.width() / scale, self.height() / scale
        shapes: list[Shape] = [
            Text(0, _LINE - 5, head, TEXT_FONT, MUTED, width),
            Text(0, height - 4, foot, TEXT_FONT, MUTED if self._pointed is None else TEXT, width),
        ]
        if curve and not curve.is_certain:
            pointed = None if self._pointed is None else curve.value_at(self._pointed)
            is_pale = self._document.selection.table_node in self._document.provisional
            box = Rect(4, _LINE + 4, width - 8, height - 2 * _LINE - 4)
            shapes += plot_shapes(curve, box, is_pale or self._document.is_overdue, pointed)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            paint_shapes(painter, shapes, colours())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = event.position().x() / self.width()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()
