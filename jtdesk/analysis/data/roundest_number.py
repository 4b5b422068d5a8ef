"""Choosing, among numbers that would all do, the one that is easiest to read."""

import math


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    if low >= high:
        return high
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top + 1, top - 15, -1):
        for digit in (10, 5, 1):
            step = digit * 10.0 ** (power - 1)
            if step and low < (found := round(math.floor(high / step) * step, 1 - power)) <= high:
                return found + 0.0
    return high
