"""The document's messages, floating over the canvas."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from jtdesk.document.editing.arcs import connect
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.ui.canvas.diagram_page import DiagramPage
from jtdesk.ui.context import Context
from jtdesk.ui.shell.start_page import StartPage
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.icons import icon, icon_size
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, button, label
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.time_pickers import add_delayed

_ICONS = {
    Tone.NOTE: ("information-outline", "accent"),
    Tone.WARNING: ("alert-outline", "warning"),
    Tone.ERROR: ("alert-circle-outline", "error"),
}
_WIDEST, _MARGIN, _LONGEST_TEXT = 720, 12, 700
_SHORT_TEXT = 140
_Bar = Qt.ScrollBarPolicy


class MessageBanner(QScrollArea):
    """It floats, so that a message never moves a node from under the pointer."""

    def __init__(self, context: Context, pages: QStackedWidget) -> None:
        super().__init__(pages, widgetResizable=True)
        self.setObjectName("banner")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(_Bar.ScrollBarAlwaysOff)
        self._context = context
        self._pages = pages
        self._messages: list[Message] = []
        self._frames: list[QFrame] = []
        holder = QWidget()
        holder.setObjectName("messages")
        self._rows = vbox(on=holder, margins=0)
        self.setWidget(holder)
        self.hide()
        Intercept(pages, QEvent.Type.Resize, lambda _: self._place())
        pages.currentChanged.connect(self._place)
        context.document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        if Update.MESSAGE not in update or self._messages == self._context.document.messages:
            return
        self._messages = self._context.document.messages
        for frame in self._frames:
            frame.hide()
            frame.deleteLater()
        self._frames = [self._frame(message) for message in self._messages]
        for frame in self._frames:
            self._rows.addWidget(frame)
            frame.show()
        self.setVisible(bool(self._frames))
        self.raise_()
        self._place()

    def _frame(self, message: Message) -> QFrame:
        document = self._context.document
        frame = QFrame()
        frame.setObjectName("message")
        frame.setProperty("kind", message.tone.name.lower())
        frame.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        grid = QGridLayout(frame)
        grid.setContentsMargins(12, 6, 6, 6)
        grid.setHorizontalSpacing(8)
        grid.setColumnStretch(1, 1)
        sign = QLabel()
        sign.setPixmap(icon(*_ICONS[message.tone]).pixmap(icon_size()))
        sign.setFixedHeight(scaled(28))
        grid.addWidget(sign, 0, 0, Qt.AlignmentFlag.AlignTop)
        ending = "…" if len(message.text) > _LONGEST_TEXT else ""
        text = label(message.text[:_LONGEST_TEXT] + ending, wraps=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(text, 0, 1)
        names = [*filter(None, ["show_zero" if message.impossible else "", message.remedy])]
        if names or message.arcs or message.options or message.loop:
            remedies = hbox(spacing=6)
            for title, arc in message.arcs:
                remedies.addWidget(button(title, partial(connect, document, *arc)))
            if loop := message.loop:
                at, parent = self._context.canvas.below(loop[1]), self._context.widget
                delay = partial(add_delayed, parent, at, document, loop)
                remedies.addWidget(button("Draw it from the step before", delay))
            for option in message.options:
                take = partial(document.propose, option.label, option.changes)
                remedies.addWidget(button(option.label, take))
            for action in (self._context.action(name) for name in names):
                title = action.iconText().strip().partition(":")[0]
                remedies.addWidget(button(title, action.trigger))
            # Beside a long text, they would squeeze that into a column.
            is_short = len(message.text) <= _SHORT_TEXT * min(self._pages.width() / scaled(600), 1)
            place = (0, 2) if is_short and len(names) == 1 else (2, 1)
            grid.addLayout(remedies, *place, Qt.AlignmentFlag.AlignLeft)
        if document.is_dismissible(message):
            dismiss = IconButton("close", "Dismiss", partial(document.dismiss, message))
            grid.addWidget(dismiss, 0, 3, Qt.AlignmentFlag.AlignTop)
        if message.details:
            details = QPlainTextEdit("\n".join(f"•  {each}" for each in message.details))
            details.setReadOnly(True)
            lines = min(6, sum(1 + len(each) // 85 for each in message.details))
            details.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 14)
            grid.addWidget(details, 1, 1, 1, 3)
        return frame

    def _place(self) -> None:
        width = min(scaled(_WIDEST), self._pages.width() - 2 * _MARGIN)
        needed = self._rows.totalHeightForWidth(width)
        height = min(needed, self._pages.height() - 2 * _MARGIN)
        self.setVerticalScrollBarPolicy(
            _Bar.ScrollBarAlwaysOn if needed > height else _Bar.ScrollBarAlwaysOff
        )
        top = QRect((self._pages.width() - width) // 2, _MARGIN, width, max(height, 0))
        # A page of controls makes way, since the message would cover its tabs and buttons.
        floats = isinstance(self._pages.currentWidget(), DiagramPage | StartPage)
        self._pages.setContentsMargins(0, 0 if floats or not self._frames else top.bottom(), 0, 0)
        if not floats:
            self.setGeometry(top)
            return
        foot, page = self._pages.height(), self._pages.currentWidget()
        if isinstance(page, DiagramPage):  # The bars under the canvas stay in reach.
            bars = page.focus_bar, page.time_bar
            foot -= sum(bar.sizeHint().height() for bar in bars if bar.isVisible())
        bottom = top.translated(0, max(0, foot - height - 2 * _MARGIN))
        self.setGeometry(min(top, bottom, key=self._covered))

    def _covered(self, rect: QRect) -> tuple[int, int]:
        """How many of the blamed cards it would hide, and how many of all."""
        canvas = self._context.canvas
        boxes = (canvas.camera.rect(canvas.places.box(key)) for key in canvas.blamed)
        # A card that only its edge touches can still be read.
        middle = QRectF(rect).adjusted(0, rect.height() / 3, 0, -rect.height() / 3)
        cards = canvas.places.cards_in(canvas.camera.sees(middle))
        return sum(box.intersects(QRectF(rect)) for box in boxes), len(cards)
