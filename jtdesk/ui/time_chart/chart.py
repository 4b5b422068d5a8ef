"""The chart of the steps. A click or an arrow key turns the window to another step."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from jtdesk.document.document import Document
from jtdesk.layout.series_plot import SeriesPlot
from jtdesk.layout.shapes import Colour, Rect, Shape
from jtdesk.ui.data.charts import ShapeView
from jtdesk.ui.widgets.text_size import text_scale
from jtdesk.ui.widgets.virtual_list import key_name

_TIP = "Click or use the arrow keys to show another step. Green triangles mark findings."


class StepChart(ShapeView):
    def __init__(self, document: Document) -> None:
        super().__init__("Beliefs over time", _TIP)
        self._document = document
        self.plot: SeriesPlot | None = None
        self.is_dimmed = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def shapes(self, width: float, height: float) -> list[Shape]:
        shapes = [*self.plot.shapes(width, height)] if self.plot else []
        if self.is_dimmed:
            shapes.append(Rect(0, 0, width, height, fill=Colour("surface", 0.6)))
        if self.hasFocus():
            shapes.append(Rect(0, 0, width, height, 4, edge=Colour("accent", 0.5)))
        return shapes

    def _turn_to(self, step: int) -> None:
        self._document.show(replace(self._document.moment, step=max(step, 0)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.plot and event.buttons() & Qt.MouseButton.LeftButton:
            share = self.plot.share_at(
                *(x / text_scale() for x in (event.position().x(), self.width()))
            )
            self._turn_to(round(share * (self.plot.timeline.steps - 1)))

    mousePressEvent = mouseMoveEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = self.plot.timeline.steps if self.plot else 0
        page = max(steps // 10, 2)
        moves = {
            "Left": -1,
            "Right": 1,
            "PgDown": -page,
            "PgUp": page,
            "Home": -steps,
            "End": steps,
        }
        if by := moves.get(key_name(event)):
            self._turn_to(self._document.moment.step + by)
        else:
            super().keyPressEvent(event)
