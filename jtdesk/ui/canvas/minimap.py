"""The overview map, which shows only while the model is larger than the view."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from jtdesk.layout.movable_items import middle, size_of
from jtdesk.model.arrays import Flags, Integers
from jtdesk.ui.canvas.camera import Camera
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.paint_distant_cards import card_boxes
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import Colours, colours, faded
from jtdesk.ui.widgets.views import draw_box

_WIDTH, _HEIGHT, _MARGIN = 156, 104, 7
_OVERFLOW = 1.15
"""How much larger than the view the model must be."""
_FEWEST_NODES = 7
"""With fewer, the map would hide more than it shows."""
_CLEAR_MIDDLE = 220
"""Room for the card that was just brought to the middle, which the map must not hide."""


class Minimap(QWidget):
    def __init__(self, canvas: DiagramView) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._camera = Camera()
        self._bounds = canvas.places.bounds()
        self._picture: tuple[Colours, QPixmap] | None = None
        self.setAccessibleName("Overview map")
        self.setToolTip("Click or drag to move the view.")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.resize(self.sizeHint())
        self.hide()
        canvas.zoomed.connect(lambda _: self.follow_view())

    def sizeHint(self) -> QSize:
        """Not a fixed size, which would change with the text's while the picture does not."""
        return QSize(_WIDTH, _HEIGHT)

    minimumSizeHint = sizeHint

    def redraw(self) -> None:
        self._picture, self._bounds = None, self._canvas.places.bounds()
        width, height = size_of(self._bounds)
        scale = min((_WIDTH - 2 * _MARGIN) / width, (_HEIGHT - 2 * _MARGIN) / height)
        x, y = middle(self._bounds)
        self._camera = Camera(scale, _WIDTH / 2 - x * scale, _HEIGHT / 2 - y * scale)
        self.follow_view()

    def follow_view(self) -> None:
        canvas = self._canvas
        whole = canvas.camera.rect(self._bounds)
        overflow = max(whole.width() / canvas.width(), whole.height() / canvas.height())
        is_useful = overflow > _OVERFLOW and len(canvas.places.network.originals) >= _FEWEST_NODES
        middle_room = max(canvas.width() - 2 * _WIDTH, canvas.height() - 2 * _HEIGHT)
        has_room = middle_room >= scaled(_CLEAR_MIDDLE)
        self.setVisible(ViewOption.OVERVIEW in canvas.options and is_useful and has_room)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, canvas = colours(), self._canvas
        if self._picture is None or self._picture[0] is not palette:
            self._picture = palette, self._drawn(palette)
        view = self._camera.rect(canvas.camera.sees(QRectF(canvas.rect()))).adjusted(-1, -1, 1, 1)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[1])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            view &= QRectF(self.rect()).adjusted(2, 2, -2, -2)
            draw_box(painter, view, 2, faded(palette.accent, 0.12), palette.accent)

    def _drawn(self, palette: Colours) -> QPixmap:
        places, emphasis = self._canvas.places, self._canvas.emphasis
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, QRectF(self.rect()), 8, palette.surface, palette.outline)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for key, box in places.groups.items():
                colour = places.network.diagram.groups_by_key[key].colour
                painter.fillRect(self._camera.rect(box), faded(QColor(colour or palette.arc), 0.25))
            for box in places.notes.values():
                painter.fillRect(self._camera.rect(box), faded(palette.warning, 0.3))
            pixels = np.zeros((_HEIGHT, _WIDTH), np.uint32)
            for cards, fill in (
                (places.shown, palette.faint),
                (emphasis.lit | emphasis.selected, palette.accent),
                (emphasis.observed, palette.finding),
            ):
                boxes = card_boxes(places, self._camera, np.flatnonzero(cards))
                pixels[_covered(boxes)] = fill.rgba()
            image = QImage(pixels.data, _WIDTH, _HEIGHT, QImage.Format.Format_ARGB32)
            painter.drawImage(0, 0, image)
        return pixmap

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._canvas.look_at(self._camera.to_world(event.position()), self._canvas.camera.scale)

    mouseMoveEvent = mousePressEvent


def _covered(boxes: Integers) -> Flags:
    """The map's pixels that lie in some box. Handing Qt 10,000 rectangles would stall."""
    left, top = boxes[:, :2].clip(0, (_WIDTH, _HEIGHT)).T
    right, bottom = (boxes[:, :2] + boxes[:, 2:]).clip(0, (_WIDTH, _HEIGHT)).T
    steps = np.zeros((_HEIGHT + 1, _WIDTH + 1), np.int64)
    np.add.at(steps, ((top, bottom), (left, right)), 1)
    np.add.at(steps, ((top, bottom), (right, left)), -1)
    return steps.cumsum(0).cumsum(1)[:-1, :-1] > 0
