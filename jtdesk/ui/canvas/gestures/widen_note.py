"""Drag a note's right edge to change its width."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from jtdesk.document.selecting import pick
from jtdesk.layout.card_sizes import note_size
from jtdesk.layout.movable_items import box_around
from jtdesk.model.edits.diagram import with_note
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Region
from jtdesk.ui.canvas.paint_groups_and_notes import paint_note
from jtdesk.ui.canvas.text_editors import reshaped


class WidenNote(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_plain and press.hit.region is Region.NOTE_EDGE

    def start(self) -> None:
        network, key = self.document.network, self.press.hit.note
        assert key is not None
        pick(self.document, self.press.hit.selection(network))
        self._old = self._new = network.diagram.notes_by_key[key]
        del self.canvas.places.notes[key]

    def drag(self, point: QPointF) -> None:
        by = round(self.canvas.camera.to_world(point)[0] - self.grip[0])
        self._new = reshaped(self._old, self._old.text, note_size(self._old)[0] + by)

    def drop(self, point: QPointF) -> None:
        self.cancel()
        self.document.edit("Resize note", lambda network: with_note(network, self._new))

    def cancel(self) -> None:
        self.canvas.places.shift()

    click = cancel

    def paint(self, painter: QPainter) -> None:
        paint_note(
            painter, self.canvas, self._new, box_around(self._new.centre, note_size(self._new))
        )
