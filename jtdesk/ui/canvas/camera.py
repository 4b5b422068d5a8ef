"""Which part of the diagram is in sight, and how large."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize

from jtdesk.layout.card_sizes import Size
from jtdesk.layout.movable_items import Box
from jtdesk.model.diagram_layout import Point

STEPS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.25, 0.33, 0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
"""Zooms. A zoom is a scale as the user sees it: at 1, cards' text is as large as the window's."""
NAME_ZOOM = 0.42
"""The least zoom at which cards show their names."""
_LEAST_TEXT_ZOOM = 10 / 13
"""Text stops shrinking at 10 pixels, while its card goes on."""
_EDITING_ZOOM = 0.92
_MARGIN = 10


@dataclass
class Camera:
    """A point of the diagram shows at point × scale + (x, y) in the widget."""

    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0
    unit: float = 1.0
    """The scale at a zoom of 100%. It grows with the window's font."""

    @property
    def zoom(self) -> float:
        return round(self.scale / self.unit, 6)

    @property
    def is_near(self) -> bool:
        """Whether cards show their names, and notes their text."""
        return self.zoom >= NAME_ZOOM

    @property
    def text_scale(self) -> float:
        return max(self.scale, _LEAST_TEXT_ZOOM * self.unit)

    @property
    def editing_scale(self) -> float:
        """For text that is being typed and for the open card, which are never very small."""
        return max(self.scale, _EDITING_ZOOM * self.unit)

    def to_world(self, point: QPointF) -> Point:
        return (point.x() - self.x) / self.scale, (point.y() - self.y) / self.scale

    def to_screen(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.scale + self.x, point[1] * self.scale + self.y)

    def rect(self, box: Box) -> QRectF:
        return QRectF(self.to_screen(box[:2]), self.to_screen(box[2:]))

    def screen_box(self, box: Box) -> Box:
        rect = self.rect(box)
        return rect.left(), rect.top(), rect.right(), rect.bottom()

    def sees(self, rect: QRectF) -> Box:
        return (*self.to_world(rect.topLeft()), *self.to_world(rect.bottomRight()))

    def put(self, point: Point, at: QPointF, scale: float) -> None:
        """Show `point` at `at`."""
        self.scale = min(max(scale, STEPS[0] / 4), STEPS[-1] * self.unit)
        self.x = round(at.x() - point[0] * self.scale)
        self.y = round(at.y() - point[1] * self.scale)


def fitting_room(size: QSize) -> Size:
    return max(size.width() - 2 * _MARGIN, 50), max(size.height() - 2 * _MARGIN, 50)


def fitting_scale(box: Box, size: QSize, most: float = 1.0) -> float:
    width, height = fitting_room(size)
    return min(width / max(box[2] - box[0], 1), height / max(box[3] - box[1], 1), most)
