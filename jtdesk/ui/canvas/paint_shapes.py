"""Painting the diagram's shapes with Qt: on the canvas, in an image or on a page."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from jtdesk.layout.shapes import NARROWEST, Colour, Font, Icon, Line, Polygon, Rect, Shape, Text
from jtdesk.model.diagram_layout import Point
from jtdesk.ui.widgets.icons import draw_icon
from jtdesk.ui.widgets.theme import Colours, canvas_font, faded

_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], palette: Colours) -> None:
    for shape in shapes:
        match shape:
            case Rect():
                _paint_rect(painter, shape, palette)
            case Text():
                _paint_text(painter, shape, palette)
            case Line(points, colour, width, is_dashed):
                painter.strokePath(path_through(points), pen_of(colour, palette, width, is_dashed))
            case Polygon(points, colour, is_hatched):
                painter.setPen(pen_of(colour, palette, 0) if is_hatched else _NO_PEN)
                painter.setBrush(brush_of(colour, palette, is_hatched))
                # Densities come as tuples, and recur. Arrowheads come as lists, and do not.
                make = _kept_polygon if isinstance(points, tuple) else _polygon
                painter.drawPolygon(make(points))
            case Icon(x, y, side, name, colour):
                draw_icon(painter, QRectF(x, y, side, side), name, _colour_of(colour, palette))


def path_through(points: Sequence[Point]) -> QPainterPath:
    """The points are those of a `Line`."""
    path = QPainterPath(QPointF(*points[0]))
    for at in range(1, len(points) - 1, 3):
        path.cubicTo(*points[at], *points[at + 1], *points[at + 2])
    path.lineTo(*points[-1])
    return path


def _polygon(points: Sequence[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


_kept_polygon = lru_cache(maxsize=512)(_polygon)


def _paint_rect(painter: QPainter, rect: Rect, palette: Colours) -> None:
    x, y, width, height, radius, fill, edge, edge_width, style = rect
    painter.setBrush(brush_of(fill, palette, style == "hatched") if fill else _NO_BRUSH)
    painter.setPen(pen_of(edge, palette, edge_width, style == "dashed") if edge else _NO_PEN)
    inset = edge_width if edge else 0
    inside = QRectF(x + inset / 2, y + inset / 2, width - inset, height - inset)
    if radius:
        painter.drawRoundedRect(inside, radius, radius)
    else:
        painter.drawRect(inside)


def _paint_text(painter: QPainter, text: Text, palette: Colours) -> None:
    line = text.line
    if (width := text_width(line, text.font)) > text.room / NARROWEST:
        line = elided(line, text.font, text.room / NARROWEST)
        width = text_width(line, text.font)
    x = text.x - min(width, text.room) if text.ends_at_x else text.x
    painter.setFont(font_of(text.font))
    painter.setPen(pen_of(text.colour, palette))
    if width <= text.room:
        painter.drawText(QPointF(x, text.baseline), line)
    elif line:
        before = painter.transform()
        painter.translate(x, text.baseline)
        painter.scale(text.room / width, 1)
        painter.drawText(QPointF(), line)
        painter.setTransform(before)


@lru_cache(maxsize=4096)
def text_width(text: str, font: Font) -> float:
    return QFontMetricsF(font_of(font)).horizontalAdvance(text)


@lru_cache(maxsize=4096)
def elided(text: str, font: Font, room: float) -> str:
    return QFontMetricsF(font_of(font)).elidedText(text, Qt.TextElideMode.ElideRight, room)


@cache
def font_of(font: Font) -> QFont:
    result = QFont(canvas_font(font.pixels, font.is_strong, font.is_italic))
    result.setStrikeOut(font.is_struck)
    return result


@lru_cache(maxsize=256)
def pen_of(colour: Colour, palette: Colours, width: float = 1, is_dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
    return QPen(_colour_of(colour, palette), width, style, Qt.PenCapStyle.FlatCap)


@lru_cache(maxsize=256)
def brush_of(colour: Colour, palette: Colours, is_hatched: bool = False) -> QBrush:
    style = Qt.BrushStyle.BDiagPattern if is_hatched else Qt.BrushStyle.SolidPattern
    return QBrush(_colour_of(colour, palette), style)


def _colour_of(colour: Colour, palette: Colours) -> QColor:
    return faded(vars(palette).get(colour.name) or QColor(colour.name), colour.opacity)
