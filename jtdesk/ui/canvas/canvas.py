"""The canvas: it paints the layers, and hands the mouse to one gesture at a time."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from jtdesk.document.background.gil_yield import window_first
from jtdesk.document.document import Document
from jtdesk.document.message import Tone
from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.document.update import Update
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.diagram import shift
from jtdesk.ui.canvas.backdrop import Backdrop
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.emphasis import Emphasis
from jtdesk.ui.canvas.gestures.catalogue import GESTURES
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Hit, Region
from jtdesk.ui.canvas.layers import LAYERS
from jtdesk.ui.canvas.minimap import Minimap
from jtdesk.ui.canvas.overlay_controls import HighlightCaption, OverlayLayout
from jtdesk.ui.canvas.snapping import GRID
from jtdesk.ui.canvas.tooltips import tip_for
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.plain_text import plain_tip
from jtdesk.ui.widgets.text_fields import InlineEditor

_CURSORS = {
    Region.STATE: Qt.CursorShape.PointingHandCursor,
    Region.MORE: Qt.CursorShape.PointingHandCursor,
    Region.NUMBER: Qt.CursorShape.PointingHandCursor,
    Region.EDGE: Qt.CursorShape.CrossCursor,
    Region.FOLD: Qt.CursorShape.PointingHandCursor,
    Region.NOTE_EDGE: Qt.CursorShape.SizeHorCursor,
}
_UNSEEN = Update.JOBS | Update.MESSAGE | Update.FILE
_ON_CARDS = Update.FINDINGS | Update.BELIEFS
_NUDGE = 10
_ARROWS: dict[int, Point] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(DiagramView):
    menu_requested = Signal(str, QPoint)
    """With the name of the context menu that suits the selection."""

    def __init__(self, document: Document) -> None:
        self.backdrop = Backdrop()
        super().__init__(document)
        self.overview = Minimap(self)
        self._has_space = False
        self._scrolling = QTimer(self, interval=16)
        self._scrolling.timeout.connect(self._scroll_after_pointer)
        self._gesture: Gesture | None = None
        self._pointer: QPointF | None = None
        self.setAccessibleName("Canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 160)
        Intercept(self, QEvent.Type.ToolTip, self._show_tip)
        self.zoomed.connect(self.close_card)
        self.focus.listeners.append(self._follow_focus)
        self.document.listen(self._follow)

    def add_overlays(self) -> None:
        self.caption = HighlightCaption(self, self.document, self.window())
        self.floating = [self.caption]
        floating = OverlayLayout(self, self.caption, self.overview)
        self.zoomed.connect(lambda _: floating.dodge())
        self.document.listen(floating.follow)

    def attention(self) -> Point:
        """Where the user is looking: at the pointer, or else the middle."""
        at = QRectF(self.rect()).center() if self._pointer is None else self._pointer
        return self.camera.to_world(at)

    def reveal_selection(self) -> None:
        chosen = self.movable()
        if chosen.nodes or chosen.notes:
            self.reveal_box(self.places.bounds(chosen, chosen.groups))

    def toggle_option(self, option: ViewOption) -> None:
        self.options ^= {option}
        option.remember(option in self.options)
        self.strengths.query.want(ViewOption.STRENGTHS in self.options)
        self.zoomed.emit(self.camera.zoom)
        self.update()

    def _follow(self, update: Update) -> None:
        document = self.document
        self.focus.follow(update)
        if Update.MODEL in update:
            self._end_gesture()
            self.close_card()
            self.places.follow(document.network)
        last = document.selection.nodes[-1:]
        self.watched = next((key for key in last if key in self.places.network.index), None)
        if update & (Update.MODEL | Update.FINDINGS | Update.BELIEFS | Update.HIGHLIGHT):
            self.cards.forget()
        if update & (Update.MODEL | Update.FINDINGS | Update.SELECTION | Update.HIGHLIGHT):
            self.emphasis = Emphasis(document, self.places)
            self.overview.redraw()
        if Update.ARRANGED in update:
            self.go_home()
        if Update.REPLACED in update:
            self.strengths.query.want(ViewOption.STRENGTHS in self.options)
        errors = (each for each in document.messages if each.tone is Tone.ERROR)
        keys = (document.network.original(key) for each in errors for key in each.nodes)
        blamed = [key for key in keys if key in self.places.network.index]
        if update & ~(_UNSEEN | _ON_CARDS) or blamed != self.blamed:
            self.blamed = blamed
            self.update()
        elif update & _ON_CARDS:
            super().update()

    def update(self) -> None:  # type: ignore[override]
        self.backdrop.forget()
        super().update()

    def _follow_focus(self) -> None:
        self._end_gesture()
        self.close_card()
        if self.watched not in self.places.network.index:
            self.watched = None
        self.emphasis = Emphasis(self.document, self.places)
        self.overview.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with window_first(), QPainter(self) as painter:
            self.backdrop.paint(painter, self)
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
        hit = self.hit_at(at)
        press = Press(at, hit, event.button(), event.modifiers(), is_double, self._has_space)
        kind = next((each for each in GESTURES if each.takes(press)), None)
        self._gesture = kind(self, press) if kind else None

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture is None:
            self._point_at(self._pointer)
        elif self._gesture.follow(self._pointer):
            self.close_card()
            if not (self._scrolling.isActive() or QRectF(self.rect()).contains(self._pointer)):
                self._scrolling.start()

    def _scroll_after_pointer(self) -> None:
        """A drag past the canvas's edge brings in what lies beyond."""
        gesture, at = self._gesture, self._pointer
        if not (gesture and gesture.scrolls_at_edges and at) or QRectF(self.rect()).contains(at):
            self._scrolling.stop()
            return
        inside = QPointF(min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height()))
        self.pan((inside - at) / 8)
        gesture.follow(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.release(event.position())
            if gesture.is_dragging:
                self._hold_space(self._has_space)
            # A click's answer repaints, and a frame now would only hold it up.
            if gesture.is_dragging or not self.document.is_answering:
                self.update()

    def leaveEvent(self, event: QEvent) -> None:
        # A context menu's actions are about the place where it was opened.
        if QApplication.activePopupWidget() is None:
            self._pointer = None
            self.focus.catch_up()
        self.opened = None
        self._hover_over(Hit())

    def _point_at(self, point: QPointF) -> None:
        hit = self.hit_at(point)
        if hit.node != self.opened:
            is_typing = any(each.isVisible() for each in self.findChildren(InlineEditor))
            opens = hit.region is Region.BODY and not (is_typing or self._has_space)
            self.opened = hit.node if opens else None
            hit = self.hit_at(point)
            self.update()
        self._hover_over(hit)

    def _hover_over(self, hit: Hit) -> None:
        if hit != self.hover and not self._has_space:
            self.hover = hit
            usual = Qt.CursorShape.SizeAllCursor if hit.holds_arc else Qt.CursorShape.ArrowCursor
            self.setCursor(_CURSORS.get(hit.region, usual))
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
            elif messages := [*filter(document.is_dismissible, document.messages)]:
                document.dismiss(messages[-1])
            elif document.highlight is not None:
                document.light(None)
            elif self.focus.is_on:
                self.focus.leave()
            else:
                document.select()
                event.ignore()  # The window goes on to fold the lower dock.
        elif event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif event.key() in _ARROWS:
            self._nudge(*_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)
        super().focusOutEvent(event)

    def _hold_space(self, is_held: bool) -> None:
        self._has_space = is_held
        self.setCursor(Qt.CursorShape.OpenHandCursor if is_held else Qt.CursorShape.ArrowCursor)

    def _nudge(self, across: float, down: float) -> None:
        """Move the selection, or the view if nothing is selected."""
        chosen, step = self.movable(), GRID if ViewOption.GRID in self.options else _NUDGE
        if self.focus.is_on or not (chosen.nodes or chosen.notes):
            self.pan(QPointF(across, down) * -60)
            return
        by = step * across, step * down
        nodes, notes = dict.fromkeys(chosen.nodes, by), dict.fromkeys(chosen.notes, by)
        self.document.edit("Move", lambda network: shift(network, nodes, notes), ("nudge", chosen))
        if len(nodes) + len(notes) == 1:
            self.reveal_selection()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        document = self.document
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            hit = self.hit_at(QPointF(event.pos()))
            under = hit.selection(document.network)
            if not under or under.groups or under - document.selection:
                pick(document, under)
        self.menu_requested.emit(_context(document.selection), event.globalPos())

    def _show_tip(self, event: QHelpEvent) -> bool:
        tip, at = tip_for(self, self.hit_at(QPointF(event.pos()))), event.pos()
        if self.opened is not None:
            # Beside the open card, whose states it would otherwise cover.
            at.setX(round(self.open_rect(self.open_card(self.opened).box).right()))
        QToolTip.showText(self.mapToGlobal(at), plain_tip(tip), self)
        return True


def _context(chosen: Selection) -> str:
    """Which context menu suits a selection."""
    if len(chosen.groups) == 1:
        return "group"
    if len(chosen.nodes) + len(chosen.notes) > 1:
        return "nodes"
    return "node" if chosen.nodes else "note" if chosen.notes else "arc" if chosen else "canvas"
