"""Operators and functions on arrays. NaN stands for "no answer", and a condition is 0 or 1."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jtdesk.model.arrays import Flags, Floats

CLOSE = 1e-12
"""Numbers this close, for their size, are equal: 0.1 + 0.2 is 0.3."""

CONSTANTS = {"pi": np.pi, "true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Function:
    apply: Callable[..., Floats]
    parameters: tuple[str, ...] = ("x",)
    """A last one of "…" allows any number."""
    fault: str = "gives no number"


def _are_equal(a: Floats, b: Floats) -> Flags:
    return np.asarray((a == b) | (np.abs(a - b) <= CLOSE * np.minimum(np.abs(a), np.abs(b))))


def _comparison(holds: Callable[[Floats, Floats], Flags]) -> Function:
    return Function(lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, holds(a, b)))


def _folded(pair: Callable[[Floats, Floats], Floats]) -> Callable[..., Floats]:
    return lambda *values: functools.reduce(pair, values)


def _settled_by(decisive: float) -> Function:
    """AND and OR: one decisive part settles it, even if another has no answer."""
    return Function(
        _folded(lambda a, b: np.where(b == decisive, b, np.where(a == 1 - decisive, b, a)))
    )


def _logarithm(log: Callable[[Floats], Floats]) -> Function:
    return Function(lambda x: np.where(x > 0, log(x), np.nan), fault="needs a number above 0")


def _logistic(x: Floats) -> Floats:
    """No odds make a thing certain, so it never rounds to 0 or 1."""
    return np.asarray(np.clip(1 / (1 + np.exp(-x)), 1e-300, np.nextafter(1, 0)))


def _nudged(x: Floats, way: float) -> Floats:
    return x + way * CLOSE * np.abs(x)


COMPARISONS = {
    "=": _comparison(_are_equal),
    "≠": _comparison(lambda a, b: ~_are_equal(a, b)),
    "<": _comparison(lambda a, b: (a < b) & ~_are_equal(a, b)),
    ">": _comparison(lambda a, b: (a > b) & ~_are_equal(a, b)),
    "≤": _comparison(lambda a, b: (a < b) | _are_equal(a, b)),
    "≥": _comparison(lambda a, b: (a > b) | _are_equal(a, b)),
    "in": Function(lambda a, *listed: _is_among(a, listed)),
    "not in": Function(lambda a, *listed: 1 - _is_among(a, listed)),
}
CONNECTIVES = {"and": _settled_by(0), "or": _settled_by(1), "not": Function(lambda a: 1 - a)}
ARITHMETIC = {
    "+": Function(np.add),
    "-": Function(np.subtract),
    "*": Function(np.multiply),
    "/": Function(lambda a, b: np.where(b == 0, np.nan, a / b), fault="divides by zero"),
    "^": Function(lambda a, b: np.where(np.isnan(a + b), np.nan, np.power(a, b))),
    "negative": Function(np.negative),
    "positive": Function(np.positive),
}
_MANY = ("x", "…")
FUNCTIONS = {
    "abs": Function(np.abs),
    "sqrt": Function(np.sqrt, fault="needs a number that is not negative"),
    "exp": Function(np.exp),
    "ln": _logarithm(np.log),
    "log10": _logarithm(np.log10),
    "logistic": Function(_logistic),
    "round": Function(lambda x: np.copysign(np.floor(_nudged(np.abs(x), 1) + 0.5), x)),
    "floor": Function(lambda x: np.floor(_nudged(x, 1))),
    "ceiling": Function(lambda x: np.ceil(_nudged(x, -1))),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "min": Function(_folded(np.minimum), _MANY),
    "max": Function(_folded(np.maximum), _MANY),
    "sum": Function(_folded(np.add), _MANY),
    "mean": Function(lambda *values: _folded(np.add)(*values) / len(values), _MANY),
}
STEPPED = {*COMPARISONS, "round", "floor", "ceiling"}
"""What jumps from one value to another as its parts move smoothly."""
CHOICES = {"if": ("condition", "then", "else"), "chance": ("chance", "then", "else")}


def _is_among(value: Floats, listed: tuple[Floats, ...]) -> Floats:
    return CONNECTIVES["or"].apply(*(COMPARISONS["="].apply(value, each) for each in listed))
