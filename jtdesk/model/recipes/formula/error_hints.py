"""The likely mend for what people bring to a formula from spreadsheets, papers and programs."""

import difflib
import re
from collections.abc import Iterable

from jtdesk.model.names import loose

POINT = "Write decimals with a point, and leave out thousands separators."
IF_FORM = "Write a choice as: if … then … else …"

_NORMAL = "Write normal(mean, SD)."
_OTHER_WORDS = {
    "log": "Write ln for the natural logarithm, or log10.",
    "log2": "Write ln(x) / ln(2).",
    "average avg": "Write mean.",
    "power pow": "Write x ^ y.",
    "product": "Write x * y.",
    "n norm gauss gaussian rnorm dnorm normdist norminv": _NORMAL,
    "u rand random runif": "Write uniform(low, high).",
    "expon exponentialdist": "Write exponential(rate).",
    "sigmoid expit invlogit ilogit": "Write logistic.",
    "logit": "Write logistic(x) for the chance with log odds x, or ln(p / (1 - p)) for log odds.",
    "ifelse iif ifs": IF_FORM,
    "int trunc": "Write floor or round.",
}
_FUNCTIONS = {word: advice for words, advice in _OTHER_WORDS.items() for word in words.split()}
_SIGNS = {
    **dict.fromkeys("[]{}", "Use round brackets."),
    **dict.fromkeys("?:", IF_FORM),
    "±": _NORMAL,
    "~": "Type only the distribution, such as normal(5, 2).",
    "%": "Write it right after a number, as in 5%.",
    "!": "Write not.",
    "√": "Write sqrt(x).",
    "°": "Leave out units.",
    ".": "Insert ▾ lists the functions, such as normal(mean, SD).",
}
_DECIMAL_COMMA = re.compile(r"""("[^"]*"|#.*|[();])|(?<![\w.,])(\d+),(\d+)(?![\d.,])""")


def close_name(name: str, known: Iterable[str]) -> str | None:
    """The one that was probably meant."""
    spelt = {loose(each): each for each in known}
    close = difflib.get_close_matches(loose(name)[:200], spelt, 1, 0.7)
    return spelt[close[0]] if close else None


def for_sign(sign: str) -> str:
    return _SIGNS.get(sign, "")


def for_function(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, known, 1)
    return _FUNCTIONS.get(name) or "".join(f"Did you mean {each}?" for each in close)


def for_name(name: str, known: Iterable[str], functions: Iterable[str]) -> str:
    if name == "e":
        return "Write exp(x) for e to the power x."
    if name[-1:] in ("²", "³"):
        return f"Write {name[:-1]}^{int(name[-1] == '³') + 2}."
    if loose(name) in ("sd", "sigma", "mu", "mean", "median", "shape", "scale", "rate"):
        return "A distribution takes only its numbers, in order, as in normal(5, 2)."
    if close := close_name(name, known):
        return f"Did you mean “{close}”?"
    first, _, rest = name.partition(" ")
    return f"Write {first}({rest or '…'})." if first.lower() in functions else ""


def with_decimal_points(text: str) -> str:
    """A comma is a decimal mark where it can be nothing else: outside brackets, or beside ";"."""
    has_semicolons = any(found[1] == ";" for found in _DECIMAL_COMMA.finditer(text))
    depth = 0

    def mended(found: re.Match[str]) -> str:
        nonlocal depth
        depth += (found[1] == "(") - (found[1] == ")")
        if found[1] or (depth and not has_semicolons):
            return found[0]
        may_be_thousands = len(found[3]) == 3 and found[2] != "0" and not has_semicolons
        return found[0] if may_be_thousands else f"{found[2]}.{found[3]}"

    return _DECIMAL_COMMA.sub(mended, text)
