"""Double-click a node's title to retype it. From afar, that zooms in on the node."""

from jtdesk.ui.canvas.camera import TEXT_SCALE
from jtdesk.ui.canvas.gestures.gesture import Gesture, Press
from jtdesk.ui.canvas.hit import Part
from jtdesk.ui.canvas.naming import rename


class Rename(Gesture):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_left and press.is_double and press.hit.part is Part.BODY

    def start(self) -> None:
        key = self.press.hit.node
        assert key is not None
        if self.canvas.camera.scale < TEXT_SCALE:
            self.canvas.reveal(key, least_scale=TEXT_SCALE)
        else:
            rename(self.canvas, key)
