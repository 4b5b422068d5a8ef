"""The slider under the canvas of a model with time, which picks the step that is shown."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QCheckBox, QFrame, QSlider, QWidget

from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.ui.widgets.layouts import hbox
from jtdesk.ui.widgets.plain_text import label, plain_tip
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import draw_box

_MOST_TICKS = 60


class StepSlider(QSlider):
    """A click goes straight to a step. A triangle marks each step that has findings."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.marked: set[int] = set()
        self.setMinimumHeight(scaled(26))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip("Triangles mark findings. On the canvas, the keys , and . move the slider.")

    def x_of(self, step: int) -> float:
        return scaled(9) + (self.width() - 2 * scaled(9)) * step / max(self.maximum(), 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            first = self.x_of(0)
            self.setValue(round((event.position().x() - first) / (self.x_of(1) - first)))

    mousePressEvent = mouseDoubleClickEvent = mouseMoveEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, y, size = colours(), self.height() * 0.6, scaled(6)
        left, right = self.x_of(0), self.x_of(self.maximum())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, QRectF(left, y - 1.5, right - left, 3), 1.5, palette.outline)
            for step in range(self.maximum() + 1) if self.maximum() <= _MOST_TICKS else ():
                painter.fillRect(QRectF(self.x_of(step) - 0.5, y - 3, 1, 6), palette.arc)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.finding)
            corners = QPointF(), QPointF(-0.6, -1) * size, QPointF(0.6, -1) * size
            triangle, gap = QPolygonF(corners), self.x_of(1) - left
            for x in {round(left + step * gap) for step in self.marked}:
                painter.drawPolygon(triangle.translated(x, y - size - 1))
            painter.setPen(QPen(palette.text if self.hasFocus() else palette.surface, 1.5))
            painter.setBrush(palette.accent)
            painter.drawEllipse(QPointF(self.x_of(self.value()), y), size, size)


class TimeBar(QFrame):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self.setObjectName("focusBar")
        self.caption, self.slider = label(""), StepSlider()
        self.known_then = QCheckBox("As known then")
        self.slider.valueChanged.connect(
            lambda at: document.show(replace(document.moment, step=at))
        )
        self.known_then.clicked.connect(
            lambda is_on: document.show(replace(document.moment, is_filtered=is_on))
        )
        parts = self.caption, (self.slider, 1), self.known_then
        hbox(*parts, on=self, margins=(10, 1, 10, 1), spacing=10)
        self.hide()
        document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        if not update & (Update.MODEL | Update.FINDINGS):
            return
        network, moment = self._document.network, self._document.moment
        self.setVisible(network.timeline is not None)
        if (timeline := network.timeline) is None:
            return
        last, unit = timeline.steps - 1, timeline.unit[:30]
        text = f"{unit[:1].upper()}{unit[1:]} {{}} of 0\N{EN DASH}{last}"
        self.caption.setText(text.replace("{}", str(moment.step)))
        # As wide as for the last step, so that the slider keeps still under the pointer.
        widest = self.fontMetrics().horizontalAdvance(text.replace("{}", "0" * len(str(last))))
        self.caption.setMinimumWidth(widest + 4)
        steps = (network.locate(address)[1] for address in self._document.findings)
        self.slider.marked = {step for step in steps if step is not None}
        self.slider.blockSignals(True)
        self.slider.setMaximum(last)
        self.slider.setPageStep(max(timeline.steps // 10, 2))
        self.slider.setValue(moment.step)
        self.slider.blockSignals(False)
        self.slider.setAccessibleName(f"The {unit} that is shown")
        self.slider.update()
        self.known_then.setChecked(moment.is_filtered)
        tip = f"Leave out the findings that came after the {unit} that is shown."
        self.known_then.setToolTip(plain_tip(tip))
