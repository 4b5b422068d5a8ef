"""Numbers in words, the same in the window, the commands and reports."""

import math
from collections.abc import Iterable


def percent(probability: float) -> str:
    """A probability such as "9.7%". Only a true 0 or 1 gives "0%" or "100%"."""
    if probability <= 0:
        return "0%"
    if probability >= 1:
        return "100%"
    text = f"{probability:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 node" or "1,041 nodes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percents(distribution: Iterable[float], *, exact: bool = True) -> list[str]:
    """`percent` for all of a node's states.

    A double rounds 1 − 1e-20 to 1, so only the other states' zeros prove a true 1. An estimate's
    zeros prove nothing.
    """
    shares = list(distribution)
    if not exact:
        shares = [max(share, math.ulp(0)) for share in shares]
    if sum(share > 0 for share in shares) == 1:
        return [percent(share > 0) for share in shares]
    return [percent(min(share, math.nextafter(1, 0))) for share in shares]
