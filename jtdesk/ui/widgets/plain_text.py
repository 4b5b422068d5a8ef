"""Labels, buttons, painted lines and tooltips in which users' text stays text."""

import html

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from jtdesk.ui.widgets.icons import draw_leading_icon, icon, icon_size
from jtdesk.ui.widgets.menus import Run, menu_text
from jtdesk.ui.widgets.theme import colours, strong

LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
CENTRE = Qt.AlignmentFlag.AlignHCenter
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextSingleLine.value


def plain_tip(text: str) -> str:
    return text and f"<p style='white-space: pre-wrap'>{html.escape(text[:1500])}</p>"


def label(text: str, kind: str = "", wraps: bool = False) -> QLabel:
    """`kind` picks a look from the style sheet."""
    result = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    result.setText(text)
    result.setProperty("kind", kind)
    return result


def centred_hint(text: str = "", margin: int = 0) -> QLabel:
    """A sentence that stands in for missing content."""
    result = label(text, "muted", wraps=True)
    result.setAlignment(Qt.AlignmentFlag.AlignCenter)
    result.setMargin(margin)
    return result


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property by which the style sheet picks a look."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, run: Run, kind: str = "") -> QPushButton:
    result = QPushButton(menu_text(text), autoDefault=True)
    result.setProperty("kind", kind)
    result.clicked.connect(lambda: run())
    return result


def draw_line(
    painter: QPainter,
    rect: QRectF,
    text: str,
    font: QFont,
    colour: QColor,
    side: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line of text, cut short with an ellipsis if it does not fit."""
    painter.setFont(font)
    painter.setPen(colour)
    line = text[:300].replace("\n", " ")
    fitted = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(rect.width()))
    painter.drawText(rect, side.value | _ONE_LINE, fitted)


def draw_at_right(
    painter: QPainter, rect: QRectF, text: str, font: QFont, colour: QColor, gap: float = 8
) -> QRectF:
    """Draw text at the end of a line, and return the room that is left before it."""
    draw_line(painter, rect, text, font, colour, RIGHT)
    return rect.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(text) - gap, 0)


class Line(QWidget):
    """A line of text that takes the room it is given, so that changing it lays nothing out."""

    def __init__(
        self,
        text: str = "",
        colour: str = "text",
        side: Qt.AlignmentFlag = LEFT,
        is_strong: bool = False,
    ) -> None:
        super().__init__()
        self.text = self.lead = ""
        self._colour, self._side, self._is_strong = colour, side, is_strong
        self._sign: tuple[str, str] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set(text)

    def set(self, text: str, lead: str = "", sign: tuple[str, str] | None = None) -> None:
        """`lead` goes first, in bold. `sign` is an icon's name and colour."""
        if (text, lead, sign) != (self.text, self.lead, self._sign):
            self.text, self.lead, self._sign = text, lead, sign
            self.setAccessibleName(f"{lead} {text}".strip())
            self.update()

    def set_heading(self, lead: str, text: str) -> None:
        """With a tooltip, since it may be cut short."""
        self.set(text, lead)
        self.setToolTip(plain_tip(f"{lead} {text}"))

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        rect, palette = QRectF(self.rect()), colours()
        with QPainter(self) as painter:
            if self._sign is not None:
                name, tint = self._sign
                rect = draw_leading_icon(painter, rect, name, getattr(palette, tint))
            if self.lead:
                draw_line(painter, rect, self.lead, strong(self.font()), palette.text)
                rect.setLeft(rect.left() + painter.fontMetrics().horizontalAdvance(self.lead) + 10)
            font = strong(self.font()) if self._is_strong else self.font()
            draw_line(painter, rect, self.text, font, getattr(palette, self._colour), self._side)


class IconButton(QToolButton):
    def __init__(self, name: str, title: str, run: Run) -> None:
        super().__init__()
        self._name = name
        self._draw()
        self.setToolTip(title)
        self.setAccessibleName(title)
        self.clicked.connect(lambda: run())

    def _draw(self) -> None:
        self.setIconSize(icon_size())
        self.setIcon(icon(self._name, "muted"))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw()
        super().changeEvent(event)
