"""Numbers, lists and quotations in words, the same in the window, the commands and reports."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MEMORY_UNITS = ((1e12, "TB"), (1e9, "GB"), (1e6, "MB"))
_LARGE_NUMBERS = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1, ""))
RARE = 0.00000995
"""Below this, a percentage has too many zeros to count."""
_LEAST = 1e-100
"""Digits below this may come from the floor under a far measurement's likelihood."""


class RareStyle(Enum):
    ONE_IN = "1 in 83 million"
    SCIENTIFIC = "1.2e-8"


_rare_style = RareStyle.SCIENTIFIC
_has_whole_percents = False


def rare_style() -> RareStyle:
    return _rare_style


def use_rare_style(style: RareStyle) -> None:
    """For the whole process. Only the window calls this, so commands and programs never vary."""
    global _rare_style
    _rare_style = style


def use_whole_percents(is_on: bool) -> None:
    """Like `use_rare_style`: the window writes "12%" where commands write "12.1%"."""
    global _has_whole_percents
    _has_whole_percents = is_on


def whole_percent(probability: float) -> str:
    """Empty where a whole percentage would hide how rare a state, or its absence, is."""
    # Rounded first, or two ways of working out 0.125 would read 12% and 13%.
    return f"{round(probability, 12):.0%}" if 0.0995 <= probability < 0.99 else ""


def _scientific(number: float, digits: int) -> str:
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def _one_in(probability: float, digits: int) -> str:
    count = float(_scientific(1 / probability, digits))
    if count >= 1e15:
        return f"1 in {_scientific(count, digits)}"
    unit, name = next(each for each in _LARGE_NUMBERS if count >= each[0])
    decimals = max(digits - len(str(int(count / unit))), 0)
    return f"1 in {count / unit:,.{decimals}f}{name}"


def _rare(probability: float, digits: int) -> str:
    # Neither form takes a percent sign: "1.2e-6%" would be misread a hundredfold.
    if probability < _LEAST:
        return f"<{_LEAST}"
    return (_one_in if _rare_style is RareStyle.ONE_IN else _scientific)(probability, digits)


def percent(probability: float, *, exact: bool = True, fine: bool = False) -> str:
    """A probability such as "9.7%", "0.054%" or "1.2e-8", with two significant digits or more.

    Only a true 0 or 1 gives "0%" or "100%". An estimate proves neither, and says little about
    how rare a rare thing is. `fine` keeps the decimal of "12.1%" in the window too.
    """
    if _has_whole_percents and not fine and (whole := whole_percent(probability)):
        return whole
    if exact and probability >= 1:
        return "100%"
    if exact and probability < 0.00995:
        if probability <= 0:
            return "0%"
        return _rare(probability, 2) if probability < RARE else f"{100 * probability:#.2g}%"
    text = f"{probability:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)


def precise_percent(probability: float, digits: int) -> str:
    """With this many significant digits, for telling close probabilities apart."""
    if 0 < probability < RARE:
        return _rare(probability, digits)
    return f"{100 * probability:.{digits}g}%"


def share_at(distribution: Sequence[float], at: int) -> float:
    """One state's probability, to be shown alone.

    A double rounds 1 − 1e-20 to 1, so only the other states' zeros prove a true 1.
    """
    if (share := distribution[at]) < 0.999:
        return share
    return min(share, math.nextafter(1, 0)) if sum(each > 0 for each in distribution) > 1 else 1.0


def percents(distribution: Iterable[float], *, exact: bool = True, fine: bool = False) -> list[str]:
    """`percent` for all of a node's states."""
    shares = list(distribution)
    return [percent(share_at(shares, at), exact=exact, fine=fine) for at in range(len(shares))]


def plural(count: float, noun: str) -> str:
    """The noun alone, as in "node" or "nodes"."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 node" or "1,041 nodes"."""
    return f"{count:,} {plural(count, noun)}"


def and_more(count: int) -> str:
    return f"and {count:,} more"


def first_few(words: Sequence[str], most: int, separator: str = ", ") -> str:
    """Words as "A, B, C", or as "A, B, C and 5 more" if they are over `most`."""
    shown = separator.join(words[:most])
    return f"{shown} {and_more(len(words) - most)}" if len(words) > most else shown


def joined(words: list[str], most: int = 12) -> str:
    """Words as "A, B and C", or as "A, B and 5 more" if they are over `most`."""
    if len(words) > most:
        return first_few(words, most - 1)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def quoted(text: str, longest: int = 60) -> str:
    """A user's text in quotation marks, shortened, and with control codes spelt out."""
    shown = shortened(text, longest)
    return f"“{_CONTROL.sub(lambda found: repr(found[0])[1:-1], shown)}”"


def excerpt(text: str, longest: int = 60) -> str:
    """`quoted` on one line, for text in which the kind of white space does not matter."""
    return quoted(" ".join(text.split()), longest)


def memory_size(size: float, space: str = "\N{NO-BREAK SPACE}") -> str:
    """Bytes, in the unit that people would use."""
    unit, name = next((each for each in _MEMORY_UNITS if size >= each[0]), (1e3, "kB"))
    number = size / unit
    digits = f"{number:,.0f}" if 100 <= number < 1e15 else f"{number:.3g}"
    return f"{digits}{space}{name}"


def information(bits: float) -> str:
    """How much a check would tell, such as "0.41 bits"."""
    if bits >= 0.001:
        return f"{bits:.{2 if bits >= 0.0995 else 3}f} bits"
    return "almost none" if bits > 0 else "none"


def cost_text(cost: float | None, unit: str) -> str:
    """Such as "€200" or "5 minutes". A currency's sign goes before the number."""
    if not cost:
        return "cost not stated" if cost is None else "free"
    if unit and unicodedata.category(unit[-1]) == "Sc":
        return (
            f"{unit}{cost:,.2f}" if round(cost, 2) == cost != int(cost) else f"{unit}{cost:,.10g}"
        )
    if cost == 1 and unit in ("seconds", "minutes", "hours", "days"):
        unit = unit.removesuffix("s")
    return f"{cost:,.10g} {unit}" if unit else f"cost {cost:,.10g}"


def from_log(natural_log: float, digits: int = 3) -> str:
    """The number with this logarithm, also far outside the range of a float."""
    if abs(natural_log) < 600 or natural_log == -math.inf:
        return f"{math.exp(natural_log):.{digits}g}"
    exponent, rest = divmod(natural_log / math.log(10), 1)
    # Rounding can carry 9.999 over to the next power of ten.
    mantissa, carry = f"{10**rest:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{exponent + int(carry):+.0f}"
