"""Lists of numbers and recipes' parameters as JSON text, which holds every double exactly."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.storage.errors import Flaw

to_json = json.JSONEncoder(separators=(",", ":"), default=lambda array: array.tolist()).encode


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Around code that takes JSON to have the right shape: any other shape raises Flaw."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise Flaw(f"{what} cannot be read.") from None


def floats(value: Any, dimensions: int = 1) -> Floats:
    """Parsed JSON as an array. Text, true and null are no numbers."""
    cells = value if dimensions == 1 else (cell for row in value for cell in row)
    if not set(map(type, cells)) <= {float, int}:
        raise TypeError
    array = np.array(value, np.float64)
    if array.ndim != dimensions:
        raise ValueError
    return array


def float_tuple(value: Any) -> tuple[float, ...]:
    return tuple(floats(value).tolist())


def integers(value: Any) -> list[int]:
    if not isinstance(value, list) or not set(map(type, value)) <= {int}:
        raise TypeError
    return value
