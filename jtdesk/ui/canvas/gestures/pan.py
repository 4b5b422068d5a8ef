"""Drag with the middle button, or with the space bar held, to pan."""

from PySide6.QtCore import QPointF, Qt

from jtdesk.ui.canvas.gestures.gesture import Gesture, Press


class Pan(Gesture):
    scrolls_at_edges = False

    @staticmethod
    def takes(press: Press) -> bool:
        return (press.is_left and press.has_space) or press.button == Qt.MouseButton.MiddleButton

    def drag(self, point: QPointF) -> None:
        self.canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.look_at(self.grip, self.canvas.camera.scale, point)
