"""The card that is pointed at, with a row for each state: where its parts lie, and its shapes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from jtdesk.layout.card_content import Card, CardFace
from jtdesk.layout.card_shapes import (
    BAR,
    MUTED,
    RADIUS,
    TEXT,
    TEXT_FONT,
    TITLE_FONT,
    bar_shapes,
    corner_radius,
    figure_shape,
    frame_shapes,
    gate_shapes,
    gate_width,
    mark_shapes,
    mark_width,
)
from jtdesk.layout.density_curve import plot_shapes
from jtdesk.layout.movable_items import Box, size_of
from jtdesk.layout.shapes import (
    Colour,
    Font,
    Icon,
    Line,
    Polygon,
    Rect,
    Shape,
    Text,
    TextWidth,
    baseline_at,
)
from jtdesk.model.findings import Force, Hold, Is, IsNot, Likelihood
from jtdesk.model.node import NodeKind

HEADER = 34
_ROW, _FOOT, _PADDING, _BADGE = 23, 7, 10, 18
_BELIEF_WIDTH, _FIGURE_WIDTH = 104, 48
"""Of a bar with its figure, and of the usual figure. A longer figure shortens the bar."""
_VALUE_FONT = Font(20, is_strong=True)
_REMARK_FONT, _REMARK_LINE = Font(12), 16
_OPTION_WIDTH, _BEST_WIDTH, _DECISION_WIDTH = 140, 44, 250
"""Of an option's mark and figure together, of the mark, and the least of the whole card."""
_WIDEST_LABEL, _WIDEST_TITLE = 190, 320
_PLOT_WIDTH, _PLOT_HEIGHT = 220, 76
_MOST_IN_COLUMN, _MOST_ROWS = 12, 400
"""States in one column, and in all columns together."""


class OpenCard(NamedTuple):
    """Nothing here depends on beliefs, so that no row moves under the pointer."""

    box: Box
    header: Box
    rows: list[Box]
    """One for each state. If the view cannot hold them all, the last is a link to the rest.

    A continuous node has one, for its density and figures.
    """
    label_width: float
    has_more: bool

    @property
    def has_one_column(self) -> bool:
        return self.rows[0][0] == self.rows[-1][0]

    @property
    def plot(self) -> Rect:
        left, top, right, _ = self.rows[0]
        return Rect(left + _PADDING, top, right - left - 2 * _PADDING, _PLOT_HEIGHT)


def open_card(face: CardFace, small: Box, view: Box, text_width: TextWidth) -> OpenCard:
    """Over the small card, and within the view.

    The title stays where the small card is, so that a click meant to select enters no finding.
    Where there is no room below it, the rows go above.
    """
    view_width, (small_width, small_height) = size_of(view)[0], size_of(small)
    labels = face.labels[:_MOST_ROWS]
    label_width = min(max(text_width(each[:60], TITLE_FONT) for each in labels), _WIDEST_LABEL) + 8
    label_width = _PLOT_WIDTH - _BELIEF_WIDTH if face.is_continuous else label_width
    is_decision = face.node_kind is NodeKind.DECISION
    column_width = label_width + (_OPTION_WIDTH if is_decision else _BELIEF_WIDTH) + 2 * _PADDING
    column_width = max(column_width, _DECISION_WIDTH * is_decision)
    foot = _FOOT + _ROW * face.is_numeric + (2 * _REMARK_LINE + 4) * is_decision
    foot += _PLOT_HEIGHT + _ROW if face.is_continuous else 0
    most_columns = max(int(view_width // column_width), 1)
    columns = min(math.ceil(len(labels) / _MOST_IN_COLUMN), most_columns)
    wanted = math.ceil(len(labels) / columns)
    top, tall_header = max(small[1], view[1]), max(small_height, HEADER)
    low_top = min(small[1], view[3] - tall_header)
    below, above = view[3] - top - HEADER - foot, low_top - view[1] - foot
    goes_up = below < wanted * _ROW and above > below
    per_column = max(min(wanted, int((above if goes_up else below) // _ROW)), 1)
    columns = min(math.ceil(len(labels) / per_column), most_columns)
    count = min(len(labels), columns * per_column)

    title = min(text_width(face.title[:80], TITLE_FONT), _WIDEST_TITLE)
    marks = gate_width(face, text_width) + mark_width(face) + _BADGE * (1 + face.is_unfinished)
    width = max(columns * column_width, min(title + marks + 2 * _PADDING, view_width), small_width)
    left = max(min((small[0] + small[2] - width) / 2, view[2] - width), view[0])
    height = per_column * _ROW + foot
    if goes_up:
        header = left, low_top, left + width, low_top + tall_header
        box, first = (left, low_top - height, *header[2:]), low_top - height + _FOOT
    else:
        header, first = (left, top, left + width, top + HEADER), top + HEADER
        box = left, top, left + width, first + height
    step = width / columns
    corners = (
        (left + at // per_column * step, first + at % per_column * _ROW) for at in range(count)
    )
    rows = [(x, y, x + step, y + _ROW) for x, y in corners]
    if face.is_continuous:
        rows = [(left, first, left + width, first + height - _FOOT)]
    return OpenCard(box, header, rows, label_width, count < len(face.labels))


def frame_of(card: Card, opened: OpenCard) -> Iterator[Shape]:
    """The frame and its shadow, measured from the card's corner and not from the view's."""
    width, height = size = size_of(opened.box)
    for spread in (6, 3.5, 1.5):
        extent = width + 2 * spread, height + 2 * spread
        yield Rect(-spread, 2 - spread, *extent, RADIUS + spread, Colour("#000000", 0.05))
    # On a dark canvas, only this rim shows.
    yield Rect(
        -1, -1, width + 2, height + 2, corner_radius(card.face, RADIUS + 1), Colour("arc", 0.6)
    )
    yield from frame_shapes(card.face, size, RADIUS)


def content_shapes(
    card: Card, opened: OpenCard, text_width: TextWidth, pointed: float | None = None
) -> Iterator[Shape]:
    """`pointed` is the number under the pointer, on a density."""
    face, (left, top, right, _) = card.face, opened.header
    middle, end = top + HEADER / 2, right - _PADDING
    for badge in face.badges:
        end -= _BADGE
        yield Icon(end + 3, middle - 8, 16, badge.icon, Colour(badge.colour))
    if face.gate:
        end -= gate_width(face, text_width)
        yield from gate_shapes(face, end, middle, text_width)
    left += _PADDING
    yield from mark_shapes(face, left, middle)
    x = left + mark_width(face)
    yield Text(x, baseline_at(middle, TITLE_FONT), face.title, TITLE_FONT, TEXT, end - x)
    if face.is_continuous:
        yield from _density(card, opened.plot, text_width, pointed)
        return
    count = len(opened.rows) - opened.has_more
    figures = (card.figures or [])[:count]
    widest = max([_FIGURE_WIDTH, *(text_width(each, TEXT_FONT) + 4 for each in figures)])
    for row in range(count):
        yield from _row(card, row, opened, widest)
    if opened.has_more:
        x, y = opened.rows[-1][:2]
        text = f"{len(face.labels) - count:,} more states…"
        baseline = baseline_at(y + _ROW / 2, TEXT_FONT)
        yield Text(x + _PADDING, baseline, text, TEXT_FONT, Colour("accent"))
    for line, text in enumerate(card.remarks):
        y = max(row[3] for row in opened.rows) + 4 + (line + 0.5) * _REMARK_LINE
        room = right - _PADDING - left
        yield Text(left, baseline_at(y, _REMARK_FONT), text, _REMARK_FONT, MUTED, room)
    if card.summary and face.is_numeric:
        (name, text), middle = card.summary, max(row[3] for row in opened.rows) + _ROW / 2
        room = right - _PADDING - left - text_width(name, TEXT_FONT) - 6
        yield Text(left, baseline_at(middle, TEXT_FONT), name, TEXT_FONT, MUTED)
        yield figure_shape(card, text, right - _PADDING, middle, room)


def _density(
    card: Card, plot: Rect, text_width: TextWidth, pointed: float | None
) -> Iterator[Shape]:
    curve, right = card.curve, plot.x + plot.width
    facts = curve.facts if curve and not curve.is_certain else []
    if facts and curve:
        yield from plot_shapes(curve, plot, card.is_provisional, pointed)
        facts += [] if pointed is None else [curve.above(pointed)]
    elif text := card.headline.text if card.headline else curve.mean if curve else "":
        colour, x = Colour("finding" if card.headline else "text"), plot.x + plot.width / 2
        width = min(text_width(text, _VALUE_FONT), plot.width)
        yield Text(
            x - width / 2, plot.y + _PLOT_HEIGHT * 0.8, text, _VALUE_FONT, colour, plot.width
        )
    middles = [plot.y + _PLOT_HEIGHT + (row + 0.5) * _ROW for row in range(3)]
    for row, ((name, text), middle) in enumerate(zip(facts, middles, strict=False)):
        font, colour = (TITLE_FONT, TEXT) if row == 2 else (TEXT_FONT, MUTED)
        most = plot.width - min(text_width(text, TEXT_FONT), plot.width * 0.66) - 6
        yield Text(plot.x, baseline_at(middle, font), name, font, colour, most)
        yield figure_shape(
            card, text, right, middle, plot.width - min(text_width(name, font), most) - 6
        )
    if len(facts) < 3:
        hint = "Click to change or retract it" if card.headline else "Click to enter a value"
        yield Text(plot.x, baseline_at(middles[2], TEXT_FONT), hint, TEXT_FONT, Colour("accent"))


def _row(card: Card, row: int, opened: OpenCard, figure_width: float) -> Iterator[Shape]:
    face, (left, top, right, _) = card.face, opened.rows[row]
    left, right, middle = left + _PADDING, right - _PADDING, top + _ROW / 2
    weight = face.weights[row] if face.weights else 0
    is_known = face.kind in (Is, Force) and weight > 0
    is_ruled_out = face.kind is IsNot and weight == 0
    font = Font(TEXT_FONT.pixels, is_strong=is_known, is_struck=is_ruled_out)
    colour = MUTED if is_ruled_out else TEXT
    yield Text(
        left, baseline_at(middle, font), face.labels[row], font, colour, opened.label_width - 6
    )
    left += opened.label_width
    if row in card.best:
        accent = Colour("decision")
        yield Icon(left, middle - 7, 14, "star", accent)
        yield Text(left + 16, baseline_at(middle, _REMARK_FONT), "best", _REMARK_FONT, accent)
        left += _BEST_WIDTH
    if card.figures:
        yield figure_shape(card, card.figures[row], right, middle, right - left)
    if face.node_kind is not NodeKind.CHANCE:
        return
    length, y = max(right - left - figure_width, 0), middle - BAR / 2
    if is_ruled_out:
        yield Line([(left, middle), (left + length, middle)], MUTED)
    else:
        yield from bar_shapes(card, row, Rect(left, y, length, BAR, BAR / 2 - 1))
    x = left + weight * length
    if face.kind is Likelihood:
        yield Polygon([(x, y), (x - 4, y - 6), (x + 4, y - 6)], TEXT)
    elif face.kind is Hold:
        yield Rect(x - 4, y - 3.5, 8, 2.5, fill=TEXT)
        yield Rect(x - 4, y + BAR + 1, 8, 2.5, fill=TEXT)
