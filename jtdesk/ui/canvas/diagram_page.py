"""The window's middle while a model is drawn: the canvas, and the bars under it."""

from PySide6.QtWidgets import QWidget

from jtdesk.ui.canvas.canvas import Canvas
from jtdesk.ui.canvas.focus_bar import FocusBar
from jtdesk.ui.canvas.time_bar import TimeBar
from jtdesk.ui.widgets.layouts import vbox


class DiagramPage(QWidget):
    def __init__(self, canvas: Canvas, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName(canvas.accessibleName())
        column = vbox((canvas, 1), on=self, margins=0, spacing=0)
        self.setFocusProxy(canvas)
        canvas.add_overlays()
        self.focus_bar = FocusBar(canvas, window)
        column.addWidget(self.focus_bar)
        self.time_bar = TimeBar(canvas.document, window)
        column.addWidget(self.time_bar)
