"""Click the arrow beside a group's title to collapse or expand it."""

from jtdesk.document.editing.groups import fold
from jtdesk.ui.canvas.gestures.gesture import Press
from jtdesk.ui.canvas.gestures.move import Move
from jtdesk.ui.canvas.hit import Region


class Fold(Move):
    @staticmethod
    def takes(press: Press) -> bool:
        return press.is_plain and press.hit.region is Region.FOLD

    def click(self) -> None:
        assert self.press.hit.group is not None
        fold(self.document, [self.press.hit.group])
