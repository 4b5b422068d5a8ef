"""Netica's notation for a value that is not known exactly, as a likelihood for each state."""

import math
import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from jtdesk.files.cases.numbers import readings
from jtdesk.model.arrays import Floats
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import is_numeric, spans

_SET = re.compile(r"(~?)\{(.*)\}")
_RANGE = re.compile(r"\[([^,]+),([^,]+)\]")
_ITEM = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|[^,])+')
_WEIGHTED = re.compile(r"(.*\S)\s+(\S+)")


class _NotUnderstood(Exception):
    pass


class UncertainParser:
    def __init__(self, node: Node, position: Callable[[str], int | None], has_bounds: bool) -> None:
        """`position` finds the state of a plain value. With `has_bounds`, <5 and >5 are ranges."""
        self._node, self._position, self._has_bounds = node, position, has_bounds

    def likelihoods(self, text: str) -> Floats | None:
        """Each at most 1, or None if the text is not in this notation."""
        with suppress(_NotUnderstood):
            if found := _SET.fullmatch(text):
                return self._set(found[2], is_negated=bool(found[1]))
            return self._range(text)
        return None

    def _set(self, items: str, is_negated: bool) -> Floats:
        """States that are not listed have 0, or 1 after a ~."""
        listed, weights = np.zeros((2, len(self._node.states)))
        has_weights = False
        for item in map(str.strip, _ITEM.findall(items)):
            try:
                shares, weight = self._item(item), float(not is_negated)
            except _NotUnderstood:
                parts = _WEIGHTED.fullmatch(item)
                if not parts or (weight := readings(parts[2]).get(".", -1)) < 0:
                    raise
                shares, has_weights = self._item(parts[1]), True
            listed += shares
            weights += shares * weight
        if has_weights and listed.max() > 1 + 1e-9:
            raise _NotUnderstood
        weights = weights / np.maximum(listed, 1) + is_negated * np.maximum(1 - listed, 0)
        scaled: Floats = weights / max(weights.max(), 1)
        return scaled

    def _item(self, text: str) -> Floats:
        if (position := self._position(text)) is None:
            return self._range(text)
        return self._states(position, position)

    def _range(self, text: str) -> Floats:
        ends: list[str | None]
        if found := _RANGE.fullmatch(text):
            ends = [found[1].strip(), found[2].strip()]
        elif self._has_bounds and text.startswith((">", "<")):
            ends = [text[1:].strip(), None] if text[0] == ">" else [None, text[1:].strip()]
        else:
            raise _NotUnderstood
        low = -math.inf if ends[0] is None else readings(ends[0]).get(".")
        high = math.inf if ends[1] is None else readings(ends[1]).get(".")
        if is_numeric(self._node) and low is not None and high is not None:
            return self._numbers(low, high)
        first = 0 if ends[0] is None else self._position(ends[0])
        last = len(self._node.states) - 1 if ends[1] is None else self._position(ends[1])
        # The order of states that are named by numbers need not be that of the numbers.
        if first is None or last is None or (low is not None and high is not None):
            raise _NotUnderstood
        return self._states(first, last)

    def _states(self, first: int, last: int) -> Floats:
        shares = np.zeros(len(self._node.states))
        shares[first : last + 1] = 1
        return shares

    def _numbers(self, low: float, high: float) -> Floats:
        """The share of each state that lies from `low` to below `high`."""
        if low == high:
            return self._item(repr(low))
        shares = []
        all_spans = spans(self._node) or [(0.0, 0.0)] * len(self._node.states)
        for state, span in zip(self._node.states, all_spans, strict=True):
            start, end = state.interval or span
            overlap = min(end, high) - max(start, low)
            width = end - start if end - start < math.inf else span[1] - span[0]
            if start == end:
                shares.append(float(low <= start < high))
            else:
                shares.append(0.0 if overlap <= 0 else min(overlap / width, 1) if width else 1.0)
        return np.array(shares, np.float64)
