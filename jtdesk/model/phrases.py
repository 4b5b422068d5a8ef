"""Numbers in words, the same in the window, the commands and reports."""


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
