"""The canvas's moving about: zoom, pan and fit."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from jtdesk.document.layout.pieces import Box, middle
from jtdesk.model.diagram import Point
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.camera import STEPS, Camera, fitting_scale
from jtdesk.ui.canvas.geometry import Geometry
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.fields import InlineEditor, Paragraphs, commit_typing

_LEAST_READABLE, _READABLE = 0.55, 0.75


class Viewport(QWidget):
    zoomed = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self.places = Geometry()
        self.is_at_home = True
        """Whether the user has yet to touch the view, so that it follows the widget's size."""
        Intercept(self, QEvent.Type.NativeGesture, self._pinch)

    @property
    def _middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    def in_sight(self) -> Box:
        return self.camera.sees(QRectF(self.rect()).adjusted(-8, -8, 8, 8))

    def look_at(self, point: Point, scale: float, at: QPointF | None = None) -> None:
        # An editor would be left floating over some other node.
        for editor in (*self.findChildren(InlineEditor), *self.findChildren(Paragraphs)):
            commit_typing(editor)
        self.is_at_home = False
        self.camera.put(point, self._middle if at is None else at, scale)
        self.zoomed.emit(self.camera.scale)
        self.update()

    def fit(self) -> None:
        bounds = self.places.bounds()
        self.look_at(middle(bounds), fitting_scale(bounds, self.size()))

    def go_home(self) -> None:
        """Show everything if it can then be read, and otherwise the busiest part."""
        if fitting_scale(self.places.bounds(), self.size()) >= _LEAST_READABLE:
            self.fit()
        else:
            size = self.width() / _READABLE, self.height() / _READABLE
            self.look_at(self.places.busiest(size), _READABLE)
        self.is_at_home = True

    def zoom_to(self, scale: float, at: QPointF | None = None) -> None:
        at = self._middle if at is None else at
        self.look_at(self.camera.to_world(at), scale, at)

    def zoom_step(self, direction: int) -> None:
        scale = self.camera.scale
        beyond = [step for step in STEPS[::direction] if (step / scale - 1) * direction > 0.02]
        self.zoom_to(beyond[0] if beyond else scale)

    def pan(self, by: QPointF) -> None:
        self.look_at(self.camera.to_world(QPointF()), self.camera.scale, by)

    def reveal(self, key: NodeKey, least_scale: float = 0) -> None:
        self.reveal_box(self.places.box(key), least_scale)

    def reveal_box(self, box: Box, least_scale: float = 0) -> None:
        """Bring something into sight, moving no more than it takes."""
        rect, room = self.camera.rect(box), QRectF(self.rect())
        self.is_at_home = False
        if self.camera.scale < least_scale:
            self.look_at(middle(box), _READABLE)
        elif not room.intersects(rect):
            self.look_at(middle(box), self.camera.scale)
        elif not room.contains(rect):
            room.adjust(16, 16, -16, -16)
            across = max(room.left() - rect.left(), min(0, room.right() - rect.right()))
            down = max(room.top() - rect.top(), min(0, room.bottom() - rect.bottom()))
            self.pan(QPointF(across, down))

    def below(self, key: NodeKey) -> QPoint:
        """Where on the screen a popup about the node belongs."""
        self.reveal(key)
        return self.mapToGlobal(self.camera.rect(self.places.box(key)).bottomLeft().toPoint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        whole, old = self.camera.rect(self.places.bounds()), QRectF(QPointF(), event.oldSize())
        is_cut = old.contains(whole) and not QRectF(self.rect()).contains(whole)
        if self.is_at_home:
            self.go_home()
        elif is_cut and self.places.network.nodes:
            # A panel that grows should not hide a part of what was all in sight.
            self.fit()
            self.is_at_home = self.camera.scale >= _LEAST_READABLE
        else:
            self.zoomed.emit(self.camera.scale)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_to(self.camera.scale * 1.0015 ** event.angleDelta().y(), event.position())
            return
        by = QPointF(event.pixelDelta())
        if by.isNull():
            by = QPointF(event.angleDelta()) * 0.6
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not by.x():
            by = by.transposed()
        self.pan(by)

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_to(self.camera.scale * (1 + event.value()), event.position())
