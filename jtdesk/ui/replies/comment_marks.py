"""The marks on nodes with open comments. They lie over the canvas, so no picture of it has them."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from jtdesk.document.update import Update
from jtdesk.model.node import NodeKey
from jtdesk.model.replies.applicability import node_of
from jtdesk.ui.canvas.canvas import Canvas
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.icons import draw_icon
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours


class CommentMarks(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.keys: set[NodeKey | None] = set()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        Intercept(canvas, QEvent.Type.Resize, lambda _: self.resize(canvas.size()))
        canvas.document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        if Update.MODEL in update:
            network = self._canvas.document.network
            self.keys = {node_of(network, c) for c in network.comments if c.is_open} - {None}
            self.setVisible(bool(self.keys))
            self.lower()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas, side, palette = self._canvas, scaled(18), colours()
        nodes = canvas.places.network.nodes
        in_sight = (nodes[at].key for at in canvas.places.cards_in(canvas.in_sight()).tolist())
        covered = QRectF() if canvas.opened is None else canvas.card_rect(canvas.opened)
        with QPainter(self) as painter:
            for key in (each for each in in_sight if each in self.keys):
                corner = canvas.card_rect(key).topRight()
                if key == canvas.opened or not covered.contains(corner):
                    box = QRectF(corner.x() - 0.7 * side, corner.y() - 0.55 * side, side, side)
                    draw_icon(painter, box, "comment", palette.surface)
                    draw_icon(painter, box, "comment-text", palette.accent)
