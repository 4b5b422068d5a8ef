"""The measures of a node's card, in canvas pixels. They need no font, so layouts repeat."""

import unicodedata
from functools import lru_cache

from jtdesk.model.node import Node

Size = tuple[float, float]

PADDING = 12
HEADER = 33
ROW = 23
FOOT = 9
VALUE_WIDTH = 56
MOST_ROWS = 7
"""A node with more states gives its last row to a link to all of them."""
_NARROWEST, _WIDEST = 196, 280


def card_size(node: Node) -> Size:
    title = _text_width(node.label) * 1.08 + 2 * PADDING + 22
    rows = label_width(node) + 64 + VALUE_WIDTH + 2 * PADDING
    width = min(max(title, rows, _NARROWEST), _WIDEST)
    return 2 * round(width / 2), HEADER + ROW * min(len(node.states), MOST_ROWS) + FOOT


def label_width(node: Node) -> float:
    """The width of the column of state names."""
    return min(max(28, *(_text_width(state.label) for state in node.states[:50])) + 6, 132)


@lru_cache(maxsize=8192)
def _text_width(text: str) -> float:
    return sum(_letter_width(letter) for letter in text[:40])


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 13.5
    if letter in "mwMW%":
        return 12
    return 4.4 if letter in "iljtfrI .,'" else 9.2 if letter.isupper() else 8
