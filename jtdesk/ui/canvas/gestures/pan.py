"""Drag the canvas to pan. A click selects an arc, or nothing."""

from PySide6.QtCore import QPointF, Qt

from jtdesk.ui.canvas.gestures.gesture import Gesture, Press


class Pan(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left or press.button == Qt.MouseButton.MiddleButton

    def start(self) -> None:
        self._grip = self.canvas.camera.to_world(self.press.at)

    def click(self) -> None:
        if self.press.is_left:
            self.document.select(arcs=filter(None, [self.press.hit.arc]))

    def drag(self, point: QPointF) -> None:
        self.canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.look_at(self._grip, self.canvas.camera.scale, point)
