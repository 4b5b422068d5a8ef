"""Zooming, panning and fitting the view."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from jtdesk.layout.card_sizes import Size
from jtdesk.layout.geometry import Geometry
from jtdesk.layout.layered import WHOLE_ZOOM
from jtdesk.layout.movable_items import Box, middle
from jtdesk.model.diagram_layout import Point
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.camera import NAME_ZOOM, STEPS, Camera, fitting_room, fitting_scale
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.text_fields import InlineEditor, Paragraphs, commit_typing
from jtdesk.ui.widgets.text_size import text_scale

_READABLE = 0.8
"""The zoom for a part of a model."""
_CLEARANCE = 6
_SPARE_MARGIN = 4
"""A fitted model needs so much less margin beside a floating control than at the edge."""


class Viewport(QWidget):
    zoomed = Signal(float)
    """With the zoom, whenever the view moves."""

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera(unit=text_scale())
        self.places = Geometry()
        self.is_at_home = True
        """True until the user moves the view. Until then, it is fitted again on each resize."""
        self._is_squeezed = False
        """Whether it zoomed out because the widget shrank. It then zooms in as that grows."""
        self.floating: list[QWidget] = []
        """The controls along the lower edge, which must hide no card of a fitted model."""
        self.watched: NodeKey | None = None
        """The selected node, which is kept in sight and uncovered."""
        Intercept(self, QEvent.Type.NativeGesture, self._pinch)

    @property
    def _middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    def in_sight(self) -> Box:
        return self.camera.sees(QRectF(self.rect()).adjusted(-8, -8, 8, 8))

    def room(self) -> Size:
        """What a diagram may fill at a zoom of 100%."""
        width, height = fitting_room(self.size())
        return width / self.camera.unit, height / self.camera.unit

    def watched_rect(self) -> QRectF:
        return QRectF() if self.watched is None else self.camera.rect(self.places.box(self.watched))

    def _watched_within(self, size: QSize) -> NodeKey | None:
        is_within = QRectF(QPointF(), size).contains(self.watched_rect().center())
        return self.watched if is_within else None

    def look_at(self, point: Point, scale: float, at: QPointF | None = None) -> None:
        # An editor would be left floating over some other node.
        for editor in (*self.findChildren(InlineEditor), *self.findChildren(Paragraphs)):
            commit_typing(editor)
        self.is_at_home = self._is_squeezed = False
        self.camera.put(point, self._middle if at is None else at, scale)
        self.zoomed.emit(self.camera.zoom)
        self.update()

    def fit(self) -> None:
        """As large as it can be with no card under a floating control."""
        bounds = self.places.arc_paths.with_routes(self.places.bounds())
        whole, covers = self.rect(), self._covers()
        beside, above = QRect(whole), QRect(whole)
        if covers:
            beside.setRight(max(cover.left() for cover in covers) + _SPARE_MARGIN)
            above.setBottom(min(cover.top() for cover in covers) + _SPARE_MARGIN)

        def scale(room: QRect) -> float:
            return fitting_scale(bounds, room.size(), self.camera.unit)

        for room in sorted((whole, above, beside), key=scale, reverse=True):
            self.look_at(middle(bounds), scale(room), QRectF(room).center())
            if room is above or not self._is_covered():
                break

    def _covers(self) -> list[QRect]:
        """The floating controls' usual places, even for one that has moved to the top."""
        if (layout := self.layout()) is None:
            return []
        layout.activate()
        covers = [each.geometry() for each in self.floating if each.isVisibleTo(self)]
        for cover in covers:
            cover.moveBottom(layout.contentsRect().bottom())
        return covers

    def _is_covered(self) -> bool:
        under = (self.camera.sees(QRectF(cover)) for cover in self._covers())
        return any(self.places.touched_by(box).any() for box in under)

    def _shows_all(self, size: QSize) -> bool:
        whole = self.camera.rect(self.places.bounds())
        return bool(self.places.network.nodes) and QRectF(QPointF(), size).contains(whole)

    def uncover_cards(self) -> None:
        """Fit again if the whole diagram was in sight, and a control now hides a card."""
        if self._shows_all(self.size()) and self._is_covered():
            was_at_home = self.is_at_home
            self.fit()
            self.is_at_home = was_at_home

    def return_to(self, camera: Camera) -> None:
        self.look_at(camera.to_world(QPointF()), camera.scale, QPointF())

    def is_legible_whole(self) -> bool:
        unit = self.camera.unit
        return fitting_scale(self.places.bounds(), self.size(), unit) >= WHOLE_ZOOM * unit

    def go_home(self) -> None:
        """Show everything if the names can then be read, and otherwise the most important part."""
        if self.is_legible_whole():
            self.fit()
        else:
            scale = _READABLE * self.camera.unit
            size = self.width() / scale, self.height() / scale
            self.look_at(self.places.best_view_centre(size), scale)
        self.is_at_home = True

    def zoom_to(self, zoom: float, at: QPointF | None = None) -> None:
        """About a point, or else about the middle as far as the selected node stays in sight."""
        watched = self._watched_within(self.size()) if at is None else None
        at = self._middle if at is None else at
        self.look_at(self.camera.to_world(at), zoom * self.camera.unit, at)
        if watched is not None:
            self.reveal(watched)

    def zoom_step(self, direction: int) -> None:
        zoom = self.camera.zoom
        beyond = [step for step in STEPS[::direction] if (step / zoom - 1) * direction > 0.02]
        self.zoom_to(beyond[0] if beyond else zoom)

    def pan(self, by: QPointF) -> None:
        self.look_at(self.camera.to_world(QPointF()), self.camera.scale, by)

    def reveal(self, key: NodeKey, least_scale: float = 0) -> None:
        self.reveal_box(self.places.box(key), least_scale)

    def reveal_box(self, box: Box, least_scale: float = 0) -> None:
        """Bring something into sight, moving no more than it takes.

        With a `least_scale`, it also comes near enough to show its name.
        """
        rect, room = self.camera.rect(box), QRectF(self.rect())
        self.is_at_home = False
        if least_scale and self.camera.zoom < max(least_scale, NAME_ZOOM):
            self.look_at(middle(box), _READABLE * self.camera.unit)
        elif not room.intersects(rect):
            self.look_at(middle(box), self.camera.scale)
        elif not room.contains(rect):
            room.adjust(16, 16, -16, -16)
            across = max(room.left() - rect.left(), min(0, room.right() - rect.right()))
            down = max(room.top() - rect.top(), min(0, room.bottom() - rect.bottom()))
            self.pan(QPointF(across, down))
        rect = self.camera.rect(box)
        if tops := [cover.top() for cover in self._covers() if rect.intersects(cover)]:
            rise = min(rect.bottom() - min(tops) + _CLEARANCE, max(rect.top(), 0))
            self.pan(QPointF(0, -rise))

    def below(self, key: NodeKey) -> QPoint:
        """Where on the screen a popup about the node belongs."""
        self.reveal(key)
        return self.mapToGlobal(self.camera.rect(self.places.box(key)).bottomLeft().toPoint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        watched = self._watched_within(event.oldSize())
        if self.is_at_home:
            self.go_home()
        elif self._shows_all(event.oldSize()) and (
            self._is_squeezed or not self._shows_all(self.size())
        ):
            # If the whole diagram was in sight, it stays so.
            self.fit()
            self.is_at_home = self.camera.zoom >= WHOLE_ZOOM
            self._is_squeezed = not self.is_at_home
        else:
            self.zoomed.emit(self.camera.zoom)
        has_shrunk = event.oldSize().boundedTo(self.size()) != event.oldSize()
        if watched is not None and has_shrunk:
            was_at_home = self.is_at_home
            self.reveal(watched)
            self.is_at_home = was_at_home

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and text_scale() != self.camera.unit:
            zoom, self.camera.unit = self.camera.zoom, text_scale()
            if self.is_at_home:
                self.go_home()
            else:
                self.zoom_to(zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_to(self.camera.zoom * 1.0015 ** event.angleDelta().y(), event.position())
            return
        by = QPointF(event.pixelDelta())
        if by.isNull():
            by = QPointF(event.angleDelta()) * 0.6
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not by.x():
            by = by.transposed()
        self.pan(by)

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_to(self.camera.zoom * (1 + event.value()), event.position())
