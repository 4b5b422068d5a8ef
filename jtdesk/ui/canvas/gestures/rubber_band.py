"""Drag across the canvas to select what a box touches. A click selects an arc, or nothing."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.layout.geometry import meeting
from jtdesk.layout.movable_items import Box, bounds_of
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.paint_guides import outline_cards
from jtdesk.ui.widgets.theme import colours, faded


class RubberBand(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left

    def start(self) -> None:
        self._box: Box = (*self.grip, *self.grip)

    def click(self) -> None:
        old, clicked = self.document.selection, self.press.hit.selection(self.document.network)
        if self.press.extends:
            clicked = old | clicked if clicked - old else old - clicked
        pick(self.document, clicked)

    def drag(self, point: QPointF) -> None:
        corners = self.grip, self.canvas.camera.to_world(point)
        self._box = bounds_of((x, y, x, y) for x, y in corners)

    def drop(self, point: QPointF) -> None:
        places, box = self.canvas.places, self._box
        touched = np.flatnonzero(places.touched_by(box)).tolist()
        caught = Selection(
            tuple(places.network.nodes[at].key for at in touched),
            notes=tuple(meeting(places.notes, box)),
        )
        pick(self.document, self.document.selection | caught if self.press.extends else caught)

    def paint(self, painter: QPainter) -> None:
        if not self.is_dragging:
            return
        canvas, accent = self.canvas, colours().accent
        outline_cards(painter, canvas, canvas.places.touched_by(self._box), accent)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(accent)
        painter.setBrush(faded(accent, 0.08))
        painter.drawRect(canvas.camera.rect(self._box))
