"""The rows of text that a diagnosis is laid out with."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from jtdesk.text.phrases import counted
from jtdesk.ui.widgets.icons import draw_icon
from jtdesk.ui.widgets.painted_rows import ClickTarget, PaintedRow
from jtdesk.ui.widgets.plain_text import CENTRE, LEFT, draw_line
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours, resized, strong
from jtdesk.ui.widgets.views import draw_box

_WRAPPED = Qt.TextFlag.TextWordWrap.value
_TOOL = 22
_MORE = 20
_LONGEST_TEXT = 120


def small(font: QFont) -> QFont:
    return resized(font, 0.92)


def line_height(font: QFont) -> float:
    return round(QFontMetricsF(font).height())


def text_width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text) + 2


def _unbroken(text: str) -> str:
    """A line that ended in the minus of −$50 would turn a loss into a gain."""
    return text.replace("\N{MINUS SIGN}", "\N{MINUS SIGN}\N{WORD JOINER}")


class WrappedText:
    """A name or a phrase on as many lines as it needs, since its end often matters most."""

    def __init__(
        self, text: str, font: QFont, corner: QPointF, width: float, side: Qt.AlignmentFlag = LEFT
    ) -> None:
        if len(text) > _LONGEST_TEXT:
            text = f"{text[: _LONGEST_TEXT - 30]}…{text[-29:]}"
        self._text, self._font = _unbroken(text).replace("\n", " "), font
        self._flags = side.value | _WRAPPED
        self.rect, metrics = QRectF(corner.x(), corner.y(), width, 1e5), QFontMetricsF(font)
        needed = metrics.boundingRect(self.rect, self._flags, self._text)
        if needed.width() > width:
            self._flags = side.value | Qt.TextFlag.TextWrapAnywhere.value
            needed = metrics.boundingRect(self.rect, self._flags, self._text)
        self.rect.setHeight(needed.height())

    def draw(self, painter: QPainter, colour: QColor) -> None:
        painter.setFont(self._font)
        painter.setPen(colour)
        painter.drawText(self.rect, self._flags, self._text)


class HeadingButton(NamedTuple):
    icon: str
    """Without one, the name is shown as a link."""
    name: str
    run: Callable[[], object]
    is_on: bool = False
    tip: str = ""


class SectionHeading(PaintedRow):
    def __init__(self, text: str, tip: str = "", tools: Sequence[HeadingButton] = ()) -> None:
        self.text, self.tip, self._tools = text, tip, tools

    def lay_out(self, width: float, font: QFont) -> float:
        side, right = scaled(_TOOL), width + 4
        targets = []
        for icon, name, run, _, tip in reversed(self._tools):
            length = side if icon else text_width(name, small(font)) + 8
            right -= length
            targets.append(ClickTarget(QRectF(right, 7, length, side), name, run, tip or name))
        self.targets = targets[::-1]
        margin = (side - line_height(small(font))) / 2
        self._title = WrappedText(self.text, strong(small(font)), QPointF(0, 7 + margin), right - 2)
        return self._title.rect.bottom() + margin

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        palette = colours()
        self._title.draw(painter, palette.muted)
        for tool, target in zip(self._tools, self.targets, strict=True):
            if tool.is_on:
                draw_box(painter, target.rect, 6, palette.accent_soft)
            if tool.icon:
                colour = palette.accent if tool.is_on else palette.muted
                draw_icon(painter, target.rect.adjusted(4, 4, -4, -4), tool.icon, colour)
            else:
                draw_line(painter, target.rect, tool.name, small(font), palette.accent, CENTRE)


class TextRow(PaintedRow):
    """A paragraph; or in any other colour than "text", a smaller note."""

    def __init__(self, text: str, colour: str = "muted", least_lines: int = 1, tip: str = ""):
        self.text, self.tip, self._colour, self._least_lines = text, tip, colour, least_lines

    def _font(self, font: QFont) -> QFont:
        return font if self._colour == "text" else small(font)

    def lay_out(self, width: float, font: QFont) -> float:
        metrics = QFontMetricsF(self._font(font))
        needed = metrics.boundingRect(QRectF(0, 0, width, 1e5), _WRAPPED, _unbroken(self.text))
        return max(needed.height(), self._least_lines * (metrics.height() + 1)) + 6

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        painter.setFont(self._font(font))
        painter.setPen(getattr(colours(), self._colour))
        painter.drawText(rect.adjusted(0, 2, 0, 0), _WRAPPED, _unbroken(self.text))


class LinkRow(PaintedRow):
    def __init__(self, text: str, run: Callable[[], object], colour: str = "accent") -> None:
        self.text, self._run, self._colour = text, run, colour

    def lay_out(self, width: float, font: QFont) -> float:
        self._words = WrappedText(self.text, small(font), QPointF(0, 3.5), width)
        height = round(self._words.rect.height()) + 7
        length = min(text_width(self.text, small(font)), width) + 12
        self.targets = [ClickTarget(QRectF(-6, 0, length, height), self.text, self._run)]
        return height

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        self._words.draw(painter, getattr(colours(), self._colour))


def more_and_fewer(
    shown: int, hidden: int, least: int, show: Callable[[int], object], noun: str
) -> Iterator[LinkRow]:
    """The links under a list that is cut short. `show` gets the new length."""
    if hidden:
        yield LinkRow(counted(hidden, f"more {noun}"), partial(show, shown + _MORE))
    if shown > least:
        yield LinkRow(f"Fewer {noun}s", partial(show, least))
