"""Material Design icons by name, in a colour of the theme."""

from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

from jtdesk.layout.icon_font import icon_code, icon_font_file
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import Colours, colours


@cache
def _family() -> str:
    font = QFontDatabase.addApplicationFont(str(icon_font_file()))
    return QFontDatabase.applicationFontFamilies(font)[0]


@cache
def _font(pixels: int) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


def draw_icon(painter: QPainter, square: QRectF, name: str, colour: QColor) -> None:
    painter.save()
    painter.setFont(_font(round(square.height())))
    painter.setPen(colour)
    painter.drawText(square, Qt.AlignmentFlag.AlignCenter, chr(icon_code(name)))
    painter.restore()


def draw_leading_icon(painter: QPainter, line: QRectF, name: str, colour: QColor) -> QRectF:
    """Draw an icon at the start of a line, and return the room that is left for the text."""
    side = scaled(16)
    draw_icon(painter, QRectF(line.left(), line.center().y() - side / 2, side, side), name, colour)
    return line.adjusted(scaled(23), 0, 0, 0)


def icon_size() -> QSize:
    return QSize(side := scaled(18), side)


def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` names one of the theme's. Ask again when the style changes."""
    return _icon(name, colour, colours(), icon_size().width())


@lru_cache(64)  # Each theme and text size has its own, at up to 0.2 MB an icon.
def _icon(name: str, colour: str, palette: Colours, size: int) -> QIcon:
    result = QIcon()
    for mode, tint in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, "faint")):
        for side in (size, 2 * size, 3 * size):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                draw_icon(painter, QRectF(pixmap.rect()), name, getattr(palette, tint))
            result.addPixmap(pixmap, mode)
    return result


def application_icon() -> QIcon:
    return QIcon(str(files("jtdesk.resources") / "icon.svg"))
