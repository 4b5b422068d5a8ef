"""Groups and notes as shapes.

A frame is given its box in the picture, so that its edge stays thin at every scale. Text is
measured from the top left corner, at full size.
"""

from collections.abc import Container, Iterator

from jtdesk.layout.card_shapes import MUTED, RADIUS, SURFACE, TEXT, TEXT_FONT, TITLE_FONT
from jtdesk.layout.card_sizes import GROUP_HEADER, NOTE_LINE, PADDING, note_lines, note_size
from jtdesk.layout.movable_items import Box, size_of
from jtdesk.layout.shapes import Colour, Icon, Rect, Shape, Text, TextWidth, baseline_at
from jtdesk.model.diagram_layout import Group, Note
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted

FOLD_WIDTH = 22
"""Of the button, left of the title, that collapses and expands a group."""
_ACCENT = Colour("accent")


def group_frame(group: Group, box: Box, scale: float = 1, is_selected: bool = False) -> list[Rect]:
    """An open group's band, or the box that stands for a collapsed one."""
    colour, rect = group.colour or "arc", Rect(*box[:2], *size_of(box), RADIUS * scale)
    if group.collapsed:
        return [
            rect._replace(x=rect.x + 4 * scale, y=rect.y + 4 * scale, fill=Colour(colour, 0.35)),
            rect._replace(fill=SURFACE),
            rect._replace(fill=Colour(colour, 0.2), edge=Colour(colour)),
        ]
    rect = rect._replace(radius=(RADIUS + 3) * scale)
    band = rect._replace(fill=Colour(colour, 0.08))
    return [band, rect._replace(edge=_ACCENT)] if is_selected else [band]


def group_header(
    group: Group, width: float, network: Network, observed: Container[NodeKey], measure: TextWidth
) -> Iterator[Shape]:
    """The button and the title. A collapsed group also says what it holds."""
    room = width - FOLD_WIDTH - PADDING
    yield Icon(4, 4, 16, "chevron-right" if group.collapsed else "chevron-down", MUTED)
    yield from group_title(group, (FOLD_WIDTH, 4, FOLD_WIDTH + room, GROUP_HEADER - 4), measure)
    if group.collapsed:
        nodes = [network.node(key) for key in group.nodes if key in network.index]
        text = counted(len(nodes), "node")
        if findings := sum(node.key in observed for node in nodes):
            text += f" · {counted(findings, 'finding')}"
        elif any(map(network.is_unfinished, nodes)):
            text += " · unfinished"
        baseline = baseline_at(GROUP_HEADER + 11, TEXT_FONT)
        yield Text(FOLD_WIDTH, baseline, text, TEXT_FONT, MUTED, room)


def group_title(group: Group, box: Box, measure: TextWidth) -> Iterator[Shape]:
    (left, top, _, _), (room, height) = box, size_of(box)
    if not group.collapsed:
        # Or the arcs would strike the title out.
        width = min(measure(group.title[:300], TITLE_FONT), room)
        yield Rect(left - 2, top, width + 4, height, 5, Colour("canvas", 0.7))
    ink = TEXT if group.collapsed else MUTED
    yield Text(left, baseline_at(top + height / 2, TITLE_FONT), group.title, TITLE_FONT, ink, room)


def note_frame(box: Box, scale: float = 1, is_selected: bool = False) -> Rect:
    edge, width = (_ACCENT, 2) if is_selected else (Colour("warning", 0.35), 1)
    return Rect(*box[:2], *size_of(box), 4 * scale, Colour("warning_soft"), edge, width)


def note_text(note: Note) -> Iterator[Shape]:
    width = note_size(note)[0]
    for row, line in enumerate(note_lines(note.text, width)):
        baseline = PADDING + row * NOTE_LINE + 13.5
        yield Text(PADDING, baseline, line.rstrip(), TEXT_FONT, TEXT, width - PADDING)
