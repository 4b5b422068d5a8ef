"""A view of shapes, and the charts of a validation. The ROC curve's threshold can be dragged."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from jtdesk.layout.shapes import Colour, Rect, Shape
from jtdesk.layout.validation_plots import UnitPlot
from jtdesk.model.diagram_layout import Point
from jtdesk.ui.canvas.paint_shapes import paint_shapes
from jtdesk.ui.widgets.plain_text import plain_tip
from jtdesk.ui.widgets.text_size import text_scale
from jtdesk.ui.widgets.theme import colours

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1}


class ShapeView(QWidget):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.setMinimumSize(150, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def shapes(self, width: float, height: float) -> list[Shape]:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        shapes = self.shapes(self.width() / text_scale(), self.height() / text_scale())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(text_scale(), text_scale())
            paint_shapes(painter, shapes, colours())


class Chart(ShapeView):
    plot: UnitPlot | None = None

    def present(self, plot: UnitPlot) -> None:
        self.plot = plot
        self.update()

    def place(self, point: Point) -> QPointF:
        scale = text_scale()
        return QPointF(*UnitPlot.place(point, self.width() / scale, self.height() / scale)) * scale

    def shapes(self, width: float, height: float) -> list[Shape]:
        shapes = [*self.plot.shapes(width, height)] if self.plot else []
        if self.plot and self.plot.dots[0] and self.hasFocus():
            x, y = UnitPlot.place(self.plot.dots[0][0][0], width, height)
            shapes.append(Rect(x - 11, y - 11, 22, 22, 11, edge=Colour("accent"), edge_width=1.5))
        return shapes


class RocChart(Chart):
    def __init__(self, choose: Callable[[int], object]) -> None:
        """`choose` gets the position of a point on the curve."""
        tip = "Drag the dot along the curve, or use the arrow keys, to try another threshold."
        super().__init__("ROC curve", tip)
        self._choose = choose
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (
            self.plot
            and (curve := self.plot.lines[0])
            and event.buttons() & Qt.MouseButton.LeftButton
        ):
            gaps = [self.place(point) - event.position() for point in curve]
            self._choose(
                min(range(len(gaps)), key=lambda at: math.hypot(gaps[at].x(), gaps[at].y()))
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not ((step := _STEPS.get(Qt.Key(event.key()))) and self.plot and self.plot.dots[0]):
            super().keyPressEvent(event)
            return
        curve, now = self.plot.lines[0], sum(self.plot.dots[0][0][0])
        beyond = [at for at, point in enumerate(curve) if step * (sum(point) - now) > 1e-9]
        if beyond:
            self._choose(beyond[0 if step > 0 else -1])
