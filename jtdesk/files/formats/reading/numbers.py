"""Numbers out of text, a whole block at a time."""

import math
import re

import numpy as np

from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point
from jtdesk.text.phrases import quoted

_PIECE = 1_000_000
_SPACE = re.compile(r"\s|\Z")
_WORD = re.compile(r"\S+")
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_FARTHEST = 1e9


def numbers(text: str, line: int, owner: str) -> Floats:
    """The numbers, parted by white space, of a text that starts at `line`. They may be NaN."""
    try:
        if "_" in text:  # Python would read 1_0 as ten.
            raise ValueError
        if len(text) <= _PIECE:
            return np.array(text.split(), np.float64)
        pieces, start = [], 0
        while start < len(text) and (space := _SPACE.search(text, start + _PIECE)):
            pieces.append(np.array(text[start : space.end()].split(), np.float64))
            start = space.end()
        return np.concatenate(pieces)
    except ValueError:
        word = next(word for word in _WORD.finditer(text) if number(word[0]) is None)
        advice = " Decimals need a point." if re.fullmatch(r"\d+,\d+", word[0]) else ""
        raise ReadError(
            line + text.count("\n", 0, word.start()),
            f"{quoted(word[0])} in {quoted(owner)} is not a number.{advice}",
        ) from None


def number(word: str) -> float | None:
    try:
        return None if "_" in word else float(word)
    except ValueError:
        return None


def finite(word: str | None) -> float | None:
    value = number(word or "")
    return value if value is not None and math.isfinite(value) else None


def whole(word: str) -> int | None:
    """A count or an index."""
    return int(word) if word.isdecimal() and len(word) < 100 else None


def coordinates(text: str) -> list[float]:
    """The numbers in a text such as "(10, 20)", or none if one is off any canvas."""
    values = [float(word) for word in _DECIMAL.findall(text, 0, 200)]
    return values if all(abs(value) < _FARTHEST for value in values) else []


def point(text: str) -> Point | None:
    values = coordinates(text)
    return (values[0], values[1]) if len(values) == 2 else None
