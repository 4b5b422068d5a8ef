"""Press a node to select it, and drag to move the selection."""

from PySide6.QtCore import QPointF

from jtdesk.model.diagram import Point
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.node import NodeKey
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press


class Move(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left and press.hit.node is not None

    def start(self) -> None:
        assert self.press.hit.node is not None
        self.key = self.press.hit.node
        if self.key not in self.document.selection.nodes:
            self.document.select([self.key])
        self._grip = self.canvas.camera.to_world(self.press.at)
        self._from = {key: self.canvas.places.centre(key) for key in self.document.selection.nodes}

    def _positions(self, point: QPointF) -> dict[NodeKey, Point]:
        x, y = self.canvas.camera.to_world(point)
        across, down = round(x - self._grip[0]), round(y - self._grip[1])
        return {key: (at[0] + across, at[1] + down) for key, at in self._from.items()}

    def drag(self, point: QPointF) -> None:
        self.canvas.places.shift(self._positions(point))

    def drop(self, point: QPointF) -> None:
        self.document.edit("Move", lambda network: move_nodes(network, self._positions(point)))

    def cancel(self) -> None:
        self.canvas.places.shift(self._from)
