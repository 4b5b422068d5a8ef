"""Press a node, note or group to select it, and drag to move the selection."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QApplication

from jtdesk.document.selecting import pick
from jtdesk.layout.movable_items import Box
from jtdesk.model.edits.diagram import shift
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Region
from jtdesk.ui.canvas.snapping import REACH_PIXELS, Snap, snapped
from jtdesk.ui.canvas.view_options import ViewOption
from jtdesk.ui.widgets.theme import colours


class Move(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left and press.hit.region not in (Region.NOTHING, Region.ARC)

    def start(self) -> None:
        old = self.document.selection
        self._pressed = self.press.hit.selection(self.document.network)
        self._was_selected = not (self._pressed - old)
        if not self._was_selected:
            pick(self.document, old | self._pressed if self.press.extends else self._pressed)
        self._moving = self.canvas.movable()
        self._stays = ~self.canvas.places.mask(self._moving.nodes)
        self._box = self._pressed_box()
        self._snap = Snap((0, 0), [])

    def _pressed_box(self) -> Box:
        hit, places = self.press.hit, self.canvas.places
        if hit.note is not None:
            return places.notes[hit.note]
        return places.box(self._pressed.nodes[0]) if hit.group is None else places.groups[hit.group]

    def click(self) -> None:
        if not self.press.extends:
            pick(self.document, self._pressed)
        elif self._was_selected:
            pick(self.document, self.document.selection - self._pressed)

    def drag(self, point: QPointF) -> None:
        canvas, places, scale = self.canvas, self.canvas.places, self.canvas.camera.scale
        if canvas.focus.is_on:
            canvas.setCursor(Qt.CursorShape.ForbiddenCursor)
            return
        x, y = canvas.camera.to_world(point)
        self._snap = Snap((round(x - self.grip[0]), round(y - self.grip[1])), [])
        if not QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier:
            near = places.touched_by(canvas.in_sight()) & self._stays & canvas.camera.is_near
            centres, halves = places.centres[near], places.halves[near]
            others = np.hstack([centres - halves, centres + halves])
            has_grid = ViewOption.GRID in canvas.options
            self._snap = snapped(self._box, self._snap.by, others, REACH_PIXELS / scale, has_grid)
        places.shift(self._moving, self._snap.by)

    def drop(self, point: QPointF) -> None:
        if self.canvas.focus.is_on:
            return
        nodes = dict.fromkeys(self._moving.nodes, self._snap.by)
        notes = dict.fromkeys(self._moving.notes, self._snap.by)
        self.cancel()
        self.document.edit("Move", lambda network: shift(network, nodes, notes))

    def cancel(self) -> None:
        self.canvas.places.shift()

    def paint(self, painter: QPainter) -> None:
        on_screen = self.canvas.camera.to_screen
        painter.setPen(QPen(colours().accent, 1, Qt.PenStyle.DashLine))
        for guide in self._snap.guides:
            painter.drawLine(QLineF(on_screen(guide[:2]), on_screen(guide[2:])))
