"""The measures of cards, notes and groups in canvas pixels. No font is used, so layouts repeat."""

import re
import unicodedata
from functools import lru_cache

from jtdesk.model.diagram_layout import Note

Size = tuple[float, float]

CARD_SIZE = 128, 60
"""The same for every node, so that no edit makes a card grow over its neighbours."""
GAP = 12
"""The least room between cards that are placed automatically."""
PADDING = 12
GROUP_HEADER, GROUP_MARGIN = 24, 5
COLLAPSED_GROUP = 180, 52
NOTE_LINE = 18
NOTE_WIDTHS = 90, 1200
_MOST_NOTE_LINES = 80


def note_size(note: Note) -> Size:
    width = min(max(note.width, NOTE_WIDTHS[0]), NOTE_WIDTHS[1])
    return width, NOTE_LINE * len(note_lines(note.text, width)) + 2 * PADDING


@lru_cache(maxsize=1024)
def note_lines(text: str, width: float) -> tuple[str, ...]:
    """The text, wrapped. That of a very long note is cut short."""
    room, lines = (width - 2 * PADDING) * 1.04, []
    for paragraph in text[:20_000].splitlines() or [""]:
        lines.append("")
        used = 0.0
        for word in re.findall(r"\S{1,40}|\s", paragraph):
            for part in [word] if _text_width(word) <= room else word:
                if used + _text_width(part) > room and not part.isspace():
                    lines.append("")
                    used = 0
                lines[-1] += part
                used += _text_width(part)
    return (*lines[:_MOST_NOTE_LINES], "…") if len(lines) > _MOST_NOTE_LINES else tuple(lines)


@lru_cache(maxsize=2**14)
def estimated_width(text: str) -> float:
    """At 13 pixels. It errs on the wide side."""
    return sum(map(_letter_width, text))


def _text_width(text: str) -> float:
    return estimated_width(text[:40])


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 13.5
    if letter in "mwMW%":
        return 12
    return 4.4 if letter in "iljtfrI .,'" else 9.2 if letter.isupper() else 8
