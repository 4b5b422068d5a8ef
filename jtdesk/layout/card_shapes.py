"""A small card as shapes, measured from its top left corner.

When zoomed out, the text keeps its size, so the card is given a size smaller than the usual one.
"""

from collections.abc import Iterator

from jtdesk.layout.card_content import LINKED, Badge, Card, CardFace
from jtdesk.layout.card_sizes import Size
from jtdesk.layout.density_curve import Curve, density_shapes
from jtdesk.layout.shapes import (
    NARROWEST,
    Colour,
    Font,
    Icon,
    Line,
    Rect,
    Shape,
    Text,
    TextWidth,
    baseline_at,
)
from jtdesk.layout.sparkline import sparkline_shapes
from jtdesk.layout.title_lines import title_lines
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import NodeKind

RADIUS = 6
TITLE_FONT, TEXT_FONT = Font(13, is_strong=True), Font(13)
TEXT, MUTED, SURFACE = Colour("text"), Colour("muted"), Colour("surface")
BAR = 8
_FINDING = Colour("finding")
_GATE_FONT = Font(12, is_strong=True)
_RANGE_FONT = Font(12)
_LINE, _ICON = 14, 14
_FIGURE_WIDTH = 38
"""Kept for a figure even if it is shorter, so that bars can be compared."""
_AVERAGE = "avg."
"""Where a utility's card has no room for "expected"."""
_LEAST_BAR, _LEAST_NAME = 16, 30
_TWO_LINE_HEIGHT = 47
_MARKS = {NodeKind.DECISION: "square-outline", NodeKind.UTILITY: "rhombus-outline"}


def face_shapes(
    face: CardFace, size: Size, text_width: TextWidth, is_round: bool = True
) -> Iterator[Shape]:
    """All but the belief: the frame, the title, and the marks that follow the title."""
    yield from frame_shapes(face, size, RADIUS if is_round else 0)
    (left, top), lines = _margins(size), 2 if size[1] >= _TWO_LINE_HEIGHT else 1
    right, middle = size[0] - left, top + (lines - 0.5) * _LINE
    for badge in _badges(face):
        right -= _ICON + 1
        yield Icon(right + 1, middle - _ICON / 2, _ICON, badge.icon, Colour(badge.colour))
    if face.gate:
        right -= gate_width(face, text_width)
        yield from gate_shapes(face, right, middle, text_width)
    yield from mark_shapes(face, left, top + _LINE / 2)
    first, *rest = (size[0] - 2 * left, right - left)[-lines:]
    rooms = first - mark_width(face), *rest
    title = title_lines(face.title, rooms, TITLE_FONT, text_width)
    if face.group and "…" in title[0] and face.title.startswith(f"{face.group} "):
        # The group's heading says these words already.
        title = title_lines(f"…{face.title[len(face.group) + 1 :]}", rooms, TITLE_FONT, text_width)
    for row, line in enumerate(title):
        baseline = baseline_at(top + (row + 0.5) * _LINE, TITLE_FONT)
        yield Text(
            left + mark_width(face) * (row == 0), baseline, line, TITLE_FONT, TEXT, rooms[row]
        )


def belief_shapes(
    card: Card, size: Size, text_width: TextWidth, is_round: bool = True
) -> Iterator[Shape]:
    """The last line, and above it what time adds. Without room there, a curve lies behind it."""
    if not (card.sparkline or card.face.is_static):
        yield from _last_line_shapes(card, size, text_width, is_round)
        return
    (left, foot), line = _margins(size), card.sparkline
    room, top = size[0] - 2 * left, foot + _LINE + 3
    box = Rect(left, top, room, size[1] - top - foot - _LINE - 2)
    has_line = _has_short_title(card.face, size, text_width)
    if line and card.headline:
        card = card._replace(headline=card.headline._replace(has_bar=False))
    is_behind = False
    if has_line:
        room = room - (_ICON + 1) * len(_badges(card.face)) - gate_width(card.face, text_width)
    elif line:
        is_behind = card.headline is None or bool(card.headline.text) or card.face.is_numeric
        room -= 0 if is_behind else _FIGURE_WIDTH + 4
        box = Rect(left, size[1] - foot - _LINE + 1, room, _LINE - 1)
    shapes = [*_last_line_shapes(card, size, text_width, is_round)]
    if line and room >= _LEAST_BAR:
        curve = [*sparkline_shapes(line, box._replace(width=room), card.is_provisional, is_behind)]
        shapes = curve + shapes if is_behind else shapes + curve
    elif has_line:
        baseline = baseline_at(top + box.height / 2, _RANGE_FONT)
        yield Text(left, baseline, "outside time", _RANGE_FONT, MUTED, room)
    yield from shapes


def _last_line_shapes(
    card: Card, size: Size, text_width: TextWidth, is_round: bool
) -> Iterator[Shape]:
    """What was found, or one state with its figure."""
    if card.headline is None:
        if card.curve is not None:
            yield from _curve_shapes(card, card.curve, size, text_width)
        return
    (row, name, text, has_bar), (left, foot) = card.headline, _margins(size)
    room, middle = size[0] - 2 * left, size[1] - foot - _LINE / 2
    baseline = baseline_at(middle, TEXT_FONT)
    if card.face.kind in (Is, Force):
        icon = "check-bold" if card.face.kind is Is else card.face.badges[-1].icon
        yield Icon(left - 1, middle - _ICON / 2, _ICON, icon, _FINDING)
        yield Text(left + _ICON + 1, baseline, name, TITLE_FONT, _FINDING, room - _ICON - 1)
        return
    if card.face.node_kind is NodeKind.DECISION:
        yield from _verdict_shapes(card, name, size, text_width)
        return
    spare = room - text_width(text, TEXT_FONT) - 4
    is_tight = text_width(name[:60], TEXT_FONT) > spare - 3
    goes_above = bool(name) and is_tight and _has_free_line(card, size, text_width)
    if is_tight and not goes_above and card.face.node_kind is NodeKind.UTILITY:
        name = _AVERAGE if text_width(_AVERAGE, TEXT_FONT) <= spare - 3 else ""
    most = room - _LEAST_NAME if name and not goes_above else room
    yield figure_shape(card, text, left + room, middle, most)
    if goes_above:
        yield Text(left, baseline_at(foot + 1.5 * _LINE, TEXT_FONT), name, TEXT_FONT, MUTED, room)
    elif name:
        if card.face.is_numeric and is_tight and "-" not in name:
            # Cut short, a range would read as another.
            name = name.replace(" to ", "\N{EN DASH}")
        yield Text(left, baseline, name, TEXT_FONT, MUTED, max(spare, _LEAST_NAME) - 3)
    if name and not goes_above:
        if has_bar:
            yield from bar_shapes(card, row, Rect(left, middle + _LINE / 2 - 0.5, room, 2.5))
    elif has_bar and (length := min(spare, room - _FIGURE_WIDTH - 4)) >= _LEAST_BAR:
        radius = BAR / 2 - 1 if is_round else 0
        yield from bar_shapes(card, row, Rect(left, middle - BAR / 2, length, BAR, radius))


def _verdict_shapes(card: Card, text: str, size: Size, text_width: TextWidth) -> Iterator[Shape]:
    """A decision's few words, on two lines if the title leaves one."""
    left, foot = _margins(size)
    font, room = Font(TEXT_FONT.pixels, is_italic=card.is_provisional), size[0] - 2 * left
    lines = [text]
    if _has_free_line(card, size, text_width):
        lines = [*title_lines(text, (room, room), font, text_width)]
    colour = TEXT if card.best and not card.is_provisional else MUTED
    for row, line in enumerate(lines):
        middle = size[1] - foot - (len(lines) - row - 0.5) * _LINE
        yield Text(left, baseline_at(middle, font), line, font, colour, room)


def _curve_shapes(card: Card, curve: Curve, size: Size, text_width: TextWidth) -> Iterator[Shape]:
    """The density beside the mean. With a line to spare, the range goes below them."""
    left, foot = _margins(size)
    room, middle, text = size[0] - 2 * left, size[1] - foot - _LINE / 2, curve.mean
    if curve.is_certain:
        yield figure_shape(card, text, left + room, middle, room)
        return
    if _has_free_line(card, size, text_width):
        named = f"95%: {curve.range}"
        line = named if text_width(named, _RANGE_FONT) <= room / NARROWEST else curve.range
        yield Text(left, baseline_at(middle + 1, _RANGE_FONT), line, _RANGE_FONT, MUTED, room)
        middle -= (middle - foot - _LINE / 2) / 2
    elif text_width(curve.spread, TEXT_FONT) <= room - _LEAST_BAR - 4:
        text = curve.spread
    yield figure_shape(card, text, left + room, middle, room)
    length = min(room - text_width(text, TEXT_FONT) - 4, room / 2)
    if length >= _LEAST_BAR and not card.sparkline:
        box = Rect(left, middle - _LINE / 2 + 1, length, _LINE - 2)
        yield from density_shapes(curve, box, card.is_provisional)


def _badges(face: CardFace) -> tuple[Badge, ...]:
    """A small card has badges only for a link, an unfinished table or an uncertain finding."""
    if face.kind in (None, Is, Force) and not face.is_unfinished:
        return (LINKED,) if LINKED in face.badges else ()
    return face.badges


def _has_free_line(card: Card, size: Size, text_width: TextWidth) -> bool:
    face = card.face
    is_taken = face.gate or _badges(face) or face.is_static or card.sparkline
    return not is_taken and _has_short_title(face, size, text_width)


def _has_short_title(face: CardFace, size: Size, text_width: TextWidth) -> bool:
    room = size[0] - 2 * _margins(size)[0]
    lines = title_lines(face.title, (room - mark_width(face), room), TITLE_FONT, text_width)
    return len(lines) == 1 and size[1] >= _TWO_LINE_HEIGHT


def _margins(size: Size) -> tuple[float, float]:
    """At the sides, and at the top and foot. They give way before the text does."""
    return min(max(size[0] / 6 - 14, 3), 7), min(max(size[1] / 3 - 14, 2.5), 5)


def frame_shapes(face: CardFace, size: Size, radius: float) -> Iterator[Shape]:
    whole = Rect(0, 0, *size, corner_radius(face, radius))
    own = face.node_kind.value if face.node_kind in _MARKS else ""
    yield whole._replace(fill=SURFACE)
    if face.kind or face.colour or own:
        tint = Colour(face.colour, 0.2) if face.colour else Colour(own, 0.09)
        tint = Colour("finding", 0.13) if face.kind else tint
        yield whole._replace(fill=tint)
    if face.kind is Force:
        yield Rect(2.5, 2.5, size[0] - 5, size[1] - 5, max(radius - 2, 0), None, _FINDING)
    if face.is_unfinished:
        yield whole._replace(edge=Colour("warning", 0.8), edge_width=1.3, style="dashed")
    else:
        edge = _FINDING if face.kind else Colour(face.colour or "outline")
        edge = Colour(own, 0.5) if own and not (face.kind or face.colour) else edge
        yield whole._replace(edge=edge, edge_width=1.3)


def corner_radius(face: CardFace, usual: float = RADIUS) -> float:
    return 0 if face.node_kind is NodeKind.DECISION else usual


def mark_width(face: CardFace) -> float:
    return _ICON + 1 if face.node_kind in _MARKS or face.is_static else 0


def mark_shapes(face: CardFace, left: float, middle: float) -> Iterator[Shape]:
    """Before the title: a square for a decision, a diamond for a utility, or a pin outside time."""
    if name := _MARKS.get(face.node_kind):
        yield Icon(left - 1, middle - _ICON / 2, _ICON, name, Colour(face.node_kind.value))
    elif face.is_static:
        yield Icon(left - 1, middle - _ICON / 2, _ICON, "pin-outline", MUTED)


def gate_width(face: CardFace, text_width: TextWidth) -> float:
    return text_width(face.gate, _GATE_FONT) + 10 if face.gate else 0


def gate_shapes(face: CardFace, left: float, middle: float, measure: TextWidth) -> Iterator[Shape]:
    width = gate_width(face, measure) - 2
    yield Rect(left + 2, middle - _LINE / 2 + 0.5, width, _LINE, 3, Colour("track"))
    yield Text(left + 6, baseline_at(middle + 0.5, _GATE_FONT), face.gate, _GATE_FONT, TEXT)


def figure_shape(card: Card, text: str, right: float, middle: float, room: float) -> Text:
    font = Font(TEXT_FONT.pixels, is_italic=card.is_provisional)
    colour = MUTED if card.is_provisional else TEXT
    return Text(right, baseline_at(middle, font), text, font, colour, room, ends_at_x=True)


def bar_shapes(card: Card, row: int, track: Rect) -> Iterator[Shape]:
    """An estimate's bar is hollow and hatched, and a provisional belief's is pale."""
    left, top, length, height, radius = track[:5]
    yield Rect(left, top, length, height, radius, Colour("arc", 0.2))
    if card.beliefs is None:
        return
    if (belief := card.beliefs[row]) > 0.002:
        colour = Colour(card.colours[row], 0.4 if card.is_provisional else 1)
        # To an eighth of a pixel, so that a belief that hardly moves keeps its card's picture.
        bar = Rect(left, top, max(round(8 * belief * length) / 8, 1.5), height, radius, colour)
        yield bar._replace(edge=colour, edge_width=0, style="hatched") if card.is_estimate else bar
    if card.ticks and abs(card.ticks[row] - belief) * length >= 1:
        yield Rect(left + card.ticks[row] * (length - 1), top - 1, 1.2, height + 2, fill=MUTED)
    if card.spans and (span := card.spans[row]):
        low, high, y = left + length * span[0], left + length * span[1], top + height / 2
        yield Line([(low, y), (high, y)], TEXT, 0)
        yield from (Line([(x, y - 3), (x, y + 3)], TEXT, 0) for x in (low, high))
