"""The canvas: it paints the layers, and hands the mouse to one gesture at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QGridLayout, QToolTip

from jtdesk.document.document import Document, Update
from jtdesk.document.message import Tone
from jtdesk.model.diagram import Point
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.caption import Caption
from jtdesk.ui.canvas.card import Cards
from jtdesk.ui.canvas.gestures.catalogue import GESTURES
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Hit, Part, hit_at
from jtdesk.ui.canvas.layers import LAYERS
from jtdesk.ui.canvas.paint_cards import Picture
from jtdesk.ui.canvas.tips import tip_for
from jtdesk.ui.canvas.viewport import Viewport
from jtdesk.ui.canvas.zoom_control import ZoomControl
from jtdesk.ui.theme import colours
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.plain import plain_tip

if TYPE_CHECKING:
    from jtdesk.ui.actions.menus import Menus
    from jtdesk.ui.window import Window

_CURSORS = {
    Part.STATE: Qt.CursorShape.PointingHandCursor,
    Part.MORE: Qt.CursorShape.PointingHandCursor,
    Part.EDGE: Qt.CursorShape.CrossCursor,
}
_ARROWS: dict[int, Point] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(Viewport):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.document: Document = window.document
        self.cards = Cards(self.document)
        self.pictures: dict[NodeKey, Picture] = {}
        self.hover = Hit()
        self._gesture: Gesture | None = None
        self._pointer: QPointF | None = None
        self._blamed: list[NodeKey] = []
        self.setAccessibleName("Canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 160)
        Intercept(self, QEvent.Type.ToolTip, self._show_tip)
        self.document.listen(self._follow)

    def add_zoom_control(self, menus: Menus) -> None:
        control = ZoomControl(self, menus)
        self.zoomed.connect(control.show_scale)
        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        self.caption = Caption(self, self.document, self._window)
        grid = QGridLayout(self)
        grid.addWidget(self.caption, 1, 0)
        grid.addWidget(control, 1, 2, corner)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(0, 1000)
        grid.setColumnStretch(1, 1)

    def blamed(self) -> list[NodeKey]:
        """The nodes that an error message is about."""
        return self._blamed

    def attention(self) -> Point:
        """Where the user is looking: at the pointer, or else the middle."""
        at = QRectF(self.rect()).center() if self._pointer is None else self._pointer
        return self.camera.to_world(at)

    def _follow(self, update: Update) -> None:
        document = self.document
        if Update.MODEL in update:
            if document.network.nodes is not self.places.network.nodes:
                self._end_gesture()
                self.hover = Hit()
            self.places.follow(document.network)
        if update & (Update.MODEL | Update.FINDINGS | Update.BELIEFS | Update.SPOTLIGHT):
            self.cards.forget()
        if Update.ARRANGED in update:
            self.go_home()
        errors = (each for each in document.messages if each.tone is Tone.ERROR)
        blamed = [key for each in errors for key in each.nodes if key in self.places.network.index]
        if update & ~(Update.JOBS | Update.MESSAGE | Update.FILE) or blamed != self._blamed:
            self._blamed = blamed
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().canvas)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for paint in LAYERS:
                paint(painter, self)
            if self._gesture is not None:
                self._gesture.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            # A second button cancels.
            self._end_gesture()
            return
        self.is_at_home = False
        is_double = event.type() == QEvent.Type.MouseButtonDblClick
        at = event.position()
        press = Press(at, hit_at(self, at), event.button(), event.modifiers(), is_double)
        kind = next((each for each in GESTURES if each.takes(press)), None)
        self._gesture = kind(self, press) if kind else None

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture is None:
            self._hover_over(hit_at(self, self._pointer))
        elif self._gesture.follow(self._pointer):
            self.hover = Hit()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.release(event.position())
            if gesture.is_dragging:
                self.unsetCursor()
                self.update()

    def leaveEvent(self, event: QEvent) -> None:
        # A context menu's actions are about the place where it was opened.
        if QApplication.activePopupWidget() is None:
            self._pointer = None
        self._hover_over(Hit())

    def _hover_over(self, hit: Hit) -> None:
        if hit != self.hover:
            self.hover = hit
            self.setCursor(_CURSORS.get(hit.part, Qt.CursorShape.ArrowCursor))
            self.update()

    def _end_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.cancel()
            self.unsetCursor()
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document = self.document
        if event.key() == Qt.Key.Key_Escape:
            if self._gesture is not None:
                self._end_gesture()
            elif any(map(document.is_dismissible, document.messages)):
                document.tell(None)
            elif document.spotlight is not None:
                document.light(None)
            else:
                document.select()
        elif event.key() in _ARROWS:
            self._nudge(*_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def _nudge(self, across: float, down: float) -> None:
        """Move the selected nodes, or the view if there are none."""
        keys = self.document.selection.nodes
        if not keys:
            self.pan(QPointF(across, down) * -60)
            return
        centres = {key: self.places.centre(key) for key in keys}
        moved = {key: (x + 10 * across, y + 10 * down) for key, (x, y) in centres.items()}
        self.document.edit("Move", lambda network: move_nodes(network, moved), ("nudge", keys))
        self.reveal(keys[-1])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        selection = self.document.selection
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            hit = hit_at(self, QPointF(event.pos()))
            if hit.node not in selection.nodes and hit.arc not in selection.arcs:
                self.document.select(
                    [] if hit.node is None else [hit.node], filter(None, [hit.arc])
                )
        selection = self.document.selection
        context = "node" if selection.nodes else "arc" if selection.arcs else "canvas"
        self._window.menus.show_context(context, event.globalPos())

    def _show_tip(self, event: QHelpEvent) -> bool:
        tip = tip_for(self, hit_at(self, QPointF(event.pos())))
        QToolTip.showText(event.globalPos(), plain_tip(tip), self)
        return True
