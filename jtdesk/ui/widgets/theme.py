"""The light and the dark palette, and the style sheet that is made from either."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from jtdesk.layout.palette import PALETTE
from jtdesk.ui.settings import setting
from jtdesk.ui.widgets.text_size import USUAL_POINTS, chosen_font, system_font, text_scale

THEMES = ("System", "Light", "Dark")


@dataclass(frozen=True, eq=False)
class Colours:
    surface: QColor
    canvas: QColor
    border: QColor
    outline: QColor
    track: QColor
    text: QColor
    muted: QColor
    faint: QColor
    arc: QColor
    accent: QColor
    accent_soft: QColor
    finding: QColor
    cause: QColor
    decision: QColor
    utility: QColor
    on_colour: QColor
    warning: QColor
    warning_soft: QColor
    error: QColor
    error_soft: QColor


LIGHT, DARK = (
    Colours(**{name: QColor(pair[side]) for name, pair in PALETTE.items()}) for side in (0, 1)
)
_current = LIGHT


def colours() -> Colours:
    """The palette in use. Ask while painting, so that a change of theme needs no notice."""
    return _current


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def chosen_theme() -> str:
    return setting("theme", THEMES[0])


def apply_theme() -> None:
    """Use the chosen palette and text size."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = {"Light": False, "Dark": True}.get(chosen_theme(), system_is_dark)
    _current = DARK if is_dark else LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
    # To replace one style sheet by another takes Qt three times as long as to start afresh.
    application.setStyleSheet("")
    # Qt leaves this mark on widgets not yet shown, and then misses their deletion. Their rules
    # would stay in its cache, to style the next widget at the same address.
    for widget in application.allWidgets():
        widget.setAttribute(Qt.WidgetAttribute.WA_StyleSheet, False)
    application.setFont(chosen_font())
    application.setPalette(_palette(_current))
    parts = sorted((files("jtdesk.resources") / "themes").iterdir(), key=lambda part: part.name)
    sheet = Template(_grown("\n".join(part.read_text("utf-8") for part in parts)))
    names = {name: colour.name() for name, colour in vars(_current).items()}
    tick = Path(str(files("jtdesk.resources") / "tick.svg")).as_posix()
    application.setStyleSheet(sheet.substitute(names, tick=tick))


def _grown(sheet: str) -> str:
    """Font sizes follow the application's font, and paddings go half of the way."""

    def times(factor: float, unit: str, text: str) -> str:
        return re.sub(rf"\d+(?={unit}\b)", lambda size: str(round(int(size[0]) * factor)), text)

    sheet = times(QApplication.font().pointSizeF() / USUAL_POINTS, "pt", sheet)
    return re.sub("padding:[^;}]*", lambda rule: times(text_scale() ** 0.5, "px", rule[0]), sheet)


def choose_font(application: QApplication) -> None:
    """For pictures that are made without a window."""
    application.setFont(system_font())


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(c.surface, c.surface)
    for colour, roles in (
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.canvas, (role.AlternateBase,)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
        (c.on_colour, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, c.faint)
    return palette


def resized(font: QFont, factor: float) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    return result


def strong(font: QFont) -> QFont:
    result = QFont(font)
    result.setWeight(QFont.Weight.DemiBold)
    return result


@cache
def canvas_font(pixels: int, is_strong: bool = False, is_italic: bool = False) -> QFont:
    """Unhinted, so that text keeps its proportions at every zoom."""
    font = strong(QApplication.font()) if is_strong else QApplication.font()
    font.setPixelSize(pixels)
    font.setItalic(is_italic)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
