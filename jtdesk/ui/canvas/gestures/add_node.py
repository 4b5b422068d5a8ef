"""Double-click the canvas to add a node."""

from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.naming import add_and_name


class AddNode(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left and press.is_double and press.hit.node is None

    def start(self) -> None:
        add_and_name(self.canvas, self.canvas.camera.to_world(self.press.at))
