"""A drawing as SVG. Text stays text, and icons become outlines, since readers lack their font."""

import logging
import re
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from html import escape

from jtdesk.layout.card_sizes import estimated_width
from jtdesk.layout.icon_font import icon_code, icon_font_file
from jtdesk.layout.palette import PAPER
from jtdesk.layout.shapes import NARROWEST, Colour, Font, Icon, Line, Polygon, Rect, Shape, Text
from jtdesk.model.diagram_layout import Point
from jtdesk.model.progress import Progress
from jtdesk.reports.drawing import Drawing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_VERY_WIDE = re.compile("[WM@—ÆŒЖМФШЩЫЮжмфшщыю]")
"""Letters that the estimate for card sizes takes for narrower than they are."""
_DASHES = ' stroke-dasharray="4 2"'

# Or it would print remarks on harmless flaws of the icon font.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


def as_svg(drawing: Drawing, progress: Progress) -> bytes:
    width, height, snapshot = drawing.width, drawing.height, drawing.snapshot
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Inter, Arial, sans-serif" '
        f'xml:space="preserve">\n<title>{_escaped(snapshot.title)}</title>\n'
        f"<desc>{_escaped(snapshot.caption)}</desc>\n"
        f"<defs>{''.join(map(_hatching, ('accent', 'cause', 'finding')))}</defs>\n"
        f'<rect width="{width}" height="{height}" fill="{PAPER["surface"]}"/>\n'.encode()
    ]
    for share, origin, shapes in drawing.items(_text_width):
        progress.advance(share)
        elements = "".join(map(_element, shapes))
        parts.append(f'<g transform="translate({_points([origin])})">{elements}</g>\n'.encode())
    return b"".join([*parts, b"</svg>\n"])


def _element(shape: Shape) -> str:
    match shape:
        case Rect():
            return _rect(shape)
        case Text():
            return _text(shape)
        case Polygon(points, colour, True):
            style = f' fill="url(#{colour.name})"{_stroke(colour, 0, False)}'
            return f'<polygon points="{_points(points)}"{style}/>'
        case Polygon(points, colour):
            return f'<polygon points="{_points(points)}"{_paint("fill", colour)}/>'
        case Line(points, colour, width, is_dashed):
            return f'<path d="{line_path(points)}" fill="none"{_stroke(colour, width, is_dashed)}/>'
        case Icon(x, y, side, name, colour):
            place = f"translate({_points([(x, y)])}) scale({side})"
            return f'<path transform="{place}" d="{_icon_path(name)}"{_paint("fill", colour)}/>'


def line_path(points: Sequence[Point]) -> str:
    curves = f"C{_points(points[1:-1])}" if len(points) > 2 else ""
    return f"M{_points(points[:1])}{curves}L{_points(points[-1:])}"


def _rect(rect: Rect) -> str:
    inset = rect.edge_width if rect.edge else 0
    style = _paint("fill", rect.fill) if rect.fill else ' fill="none"'
    if rect.fill and rect.style == "hatched":
        style = f' fill="url(#{rect.fill.name})" fill-opacity="{rect.fill.opacity}"'
    if rect.edge:
        style += _stroke(rect.edge, rect.edge_width, rect.style == "dashed")
    return (
        f'<rect x="{rect.x + inset / 2:.1f}" y="{rect.y + inset / 2:.1f}" rx="{rect.radius:g}" '
        f'width="{rect.width - inset:.1f}" height="{rect.height - inset:.1f}"{style}/>'
    )


def _text(text: Text) -> str:
    """Widths are estimates, so text that seems a little too wide is narrowed, not cut."""
    line, font, style = text.line, text.font, _paint("fill", text.colour)
    if _text_width(line, font) > (most := text.room / NARROWEST):
        whole = line
        kept = bisect(range(1, len(whole)), most, key=lambda n: _text_width(f"{whole[:n]}…", font))
        line = f"{whole[:kept]}…" if kept else ""
    if not line:
        return ""
    place = f'x="{text.x:.1f}" y="{text.baseline:.1f}"'
    if (squeeze := text.room / _text_width(line, font)) < 1:
        place = f'transform="matrix({squeeze:.3f} 0 0 1 {text.x:.1f} {text.baseline:.1f})"'
    options = {
        ' font-weight="600"': font.is_strong,
        ' font-style="italic"': font.is_italic,
        ' text-decoration="line-through"': font.is_struck,
        ' text-anchor="end"': text.ends_at_x,
    }
    style += "".join(option for option, applies in options.items() if applies)
    return f'<text {place} font-size="{font.pixels}"{style}>{_escaped(line)}</text>'


def _text_width(text: str, font: Font) -> float:
    width = (estimated_width(text) + 3 * len(_VERY_WIDE.findall(text))) * font.pixels / 13
    return 1.07 * width if font.is_strong else width


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("", text))


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _paint(attribute: str, colour: Colour) -> str:
    paint = f' {attribute}="{PAPER.get(colour.name) or _escaped(colour.name)}"'
    return paint if colour.opacity == 1 else f'{paint} {attribute}-opacity="{colour.opacity}"'


def _stroke(colour: Colour, width: float, is_dashed: bool) -> str:
    return f'{_paint("stroke", colour)} stroke-width="{width or 1:g}"{_DASHES if is_dashed else ""}'


def _hatching(colour: str) -> str:
    return (
        f'<pattern id="{colour}" width="8" height="8" patternUnits="userSpaceOnUse">'
        f'<path d="M0,8L8,0" stroke="{PAPER[colour]}"/></pattern>'
    )


@cache
def _icon_path(name: str) -> str:
    """In a square of side 1."""
    # Imported on first use, so that the window opens sooner.
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.ttLib import TTFont

    with TTFont(icon_font_file(), lazy=True) as font:
        glyphs, unit = font.getGlyphSet(), 1 / font["head"].unitsPerEm
        pen = SVGPathPen(glyphs, ntos="{:.3f}".format)
        upright = TransformPen(pen, (unit, 0, 0, -unit, 0, font["hhea"].ascent * unit))
        glyphs[font.getBestCmap()[icon_code(name)]].draw(upright)
    return str(pen.getCommands())
