"""The highlight's caption, and the layout of the controls along the canvas's lower edge."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.ui.canvas.viewport import Viewport
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox
from jtdesk.ui.widgets.plain_text import IconButton, Line, plain_tip
from jtdesk.ui.widgets.text_size import scaled

_Align = Qt.AlignmentFlag
_WIDEST_CAPTION = 520


class OverlayLayout(QGridLayout):
    """The caption and the map go to the upper edge rather than cover the selected node."""

    def __init__(self, canvas: Viewport, caption: QWidget, overview: QWidget) -> None:
        super().__init__(canvas)
        self._canvas, self._caption, self._overview = canvas, caption, overview
        self._raised: set[QWidget] = set()
        self.addWidget(caption, 0, 0, _Align.AlignBottom)
        self.addWidget(overview, 0, 2, _Align.AlignRight | _Align.AlignBottom)
        self.setRowStretch(0, 1)
        self.setColumnStretch(0, 1000)
        self.setColumnStretch(1, 1)

    def follow(self, update: Update) -> None:
        if update & (Update.MODEL | Update.SELECTION | Update.HIGHLIGHT):
            self.dodge()

    def dodge(self) -> None:
        card = self._canvas.watched_rect()
        self.activate()
        for widget, side in ((self._caption, _Align(0)), (self._overview, _Align.AlignRight)):
            # What the pointer is on must not jump from under it.
            if widget.isHidden() or widget.underMouse():
                continue
            low, high = QRectF(widget.geometry()), QRectF(widget.geometry())
            low.moveBottom(self.contentsRect().bottom())
            high.moveTop(self.contentsRect().top())
            is_raised = card.intersects(low) and not card.intersects(high)
            if is_raised != (widget in self._raised):
                self._raised ^= {widget}
                self.setAlignment(
                    widget, side | (_Align.AlignTop if is_raised else _Align.AlignBottom)
                )


class HighlightCaption(QFrame):
    def __init__(self, canvas: Viewport, document: Document, window: QWidget) -> None:
        super().__init__(canvas)
        self._canvas, self._document = canvas, document
        self.setObjectName("floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.line = Line()
        close = IconButton("close", "Stop highlighting (Esc)", lambda: document.light(None))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        hbox((self.line, 1), close, on=self, margins=(10, 1, 3, 1), spacing=4)
        self.hide()
        # An Escape that a panel has no use for ends up at the window.
        Intercept(window, QEvent.Type.KeyPress, self._escape)
        document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        if Update.HIGHLIGHT not in update:
            return
        highlight = self._document.highlight
        self.setVisible(highlight is not None)
        if highlight is not None:
            self.line.set(highlight.caption, sign=("flashlight", "accent"))
            self.setToolTip(plain_tip(highlight.caption))
            text_width = self.fontMetrics().horizontalAdvance(highlight.caption[:300])
            self.setMaximumWidth(min(text_width + scaled(76), scaled(_WIDEST_CAPTION)))
            self._canvas.uncover_cards()

    def _escape(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._document.light(None)
