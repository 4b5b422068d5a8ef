"""A number typed as arithmetic or by a parameter's name, and a parameter's own value."""

import re
from collections import Counter
from typing import NamedTuple

from jtdesk.model.carried_expressions import ended_expressions
from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import PERCENT, NamedParameter
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node
from jtdesk.model.recipes.formula.arithmetic import evaluate, names_in
from jtdesk.model.recipes.formula.error_hints import close_name
from jtdesk.model.recipes.formula.parser import parse
from jtdesk.model.recipes.formula.tokens import (
    FormulaError,
    TokenKind,
    UnknownNameError,
    name_text,
    split,
)
from jtdesk.text.phrases import excerpt, first_few, joined
from jtdesk.text.probabilities import Scale, is_number

_TAKES_SEVERAL = re.compile(r"\b(?:min|max|sum|mean)\s*\(", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"(?<![\w.])[1-9]\d{0,2},\d{3}(?!\d)")
_CALCULATES = re.compile(r"^=|[(*×·^]|[\d)%]\s*[-+−/÷]\s*[\d(.]|^[^\W\d]|^[\"“]|[-+−/÷]\s*[^\W\d]")


class Typed(NamedTuple):
    value: float
    expression: str = ""
    """Kept only if it names a parameter."""


def is_expression(text: str) -> bool:
    """Whether it is meant as arithmetic or a name, and not as one number, right or wrong."""
    return not is_number(text) and _CALCULATES.search(text.strip()) is not None


def read_amount(text: str, network: Network) -> Typed:
    """Raises UnknownNameError for a name that could become a parameter, or else ModelError."""
    text = " ".join(text.split()).removeprefix("=").strip()
    if loose(text) in network.named_values:
        text = name_text(text)
    text = text.replace(" %", "%")
    if ";" in text or not _TAKES_SEVERAL.search(text):
        if found := _MAYBE_THOUSANDS.search(text):
            raise ModelError(
                f"{excerpt(found[0])} can be read in two ways. Leave out thousands separators, "
                "and write decimals with a point."
            )
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    try:
        value = evaluate(text, network.named_values)
    except UnknownNameError as error:
        if any(loose(error.name) in (loose(n.name), loose(n.label)) for n in network.nodes):
            raise ModelError(
                f"{excerpt(error.name)} is a node. To calculate with one, draw an arc from it "
                "and use Table ▸ Define by ▸ Formula."
            ) from None
        close = close_name(error.name, (each.name for each in network.parameters))
        advice = f" Did you mean “{close}”?" if close else ""
        raise UnknownNameError(f"{error}{advice}", error.span, error.name) from None
    except FormulaError as error:
        raise ModelError(f"{excerpt(text)} is not a number. {error}") from None
    return Typed(value, text if names_in(text) else "")


def read_probability(text: str, scale: Scale, network: Network) -> Typed:
    """A parameter and a % sign mean the same on either scale. Bare arithmetic follows the scale."""
    if not is_expression(text):
        return Typed(scale.entered(text))
    value, expression = read_amount(text, network)
    if scale is Scale.PERCENT and not expression and "%" not in text and value > 0:
        if value > 1:
            value = float(f"{value / 100:.15g}")
        elif not _is_ratio_of_counts(text):
            raise ModelError(
                f"{excerpt(text)} is {value:.6g}, which can be read in two ways. "
                f"Type {value * 100:.6g}% or {value:.6g}%."
            )
    if not 0 <= value <= 1:
        is_bare = value > 1 and (expression or (scale is Scale.PROBABILITY and "%" not in text))
        raise ModelError(
            f"{excerpt(text)} is {value * 100:,.6g}%, but a probability lies between 0% and 100%."
            + (" Give each percentage its % sign." if is_bare else "")
        )
    return Typed(value, expression)


def _is_ratio_of_counts(text: str) -> bool:
    """Such as 12/(12+88), which is a fraction just as 12/100 is."""
    tokens = split(text.strip().removeprefix("="))
    is_whole = all(each.text.isdigit() for each in tokens if each.kind is TokenKind.NUMBER)
    return is_whole and "," not in text and parse(tokens)[-1].operation == "/"


def reading(text: str, typed: Typed, scale: Scale) -> str:
    """What to tell the user about a probability that was taken, or ""."""
    if not is_expression(text):
        return scale.caution(text)
    return f"{text.strip().removeprefix('=')} is {Scale.PERCENT.shown(typed.value)}."


def no_longer_followed(old: Node, new: Node) -> str:
    """A sentence on the numbers that an edit has made plain, or ""."""
    if len(new.expressions) >= len(old.expressions):
        return ""
    lost = Counter(old.expressions.values()) - Counter(new.expressions.values())
    return f"This is now a plain number, and no longer follows {joined(list(lost), 3)}."


def read_parameter(name: str, value: str, unit: str, source: str) -> NamedParameter:
    """A % sign on the value is its unit. With that unit, a bare number is a percentage."""
    unit = PERCENT if unit.strip().casefold() in ("percent", "per cent") else unit.strip()
    if found := re.fullmatch(r"\s*([-\d.,]+(?:e[-+]?\d+)?)\s+([^\d\s(*+^%-][^\d]*)", value):
        value, unit = found[1], unit or found[2].strip()
        if loose(unit) != loose(found[2].strip()):
            raise ModelError(f"This parameter is in {excerpt(unit)}, not in {excerpt(found[2])}.")
    if not value.strip():
        raise ModelError("Type a value, such as 720, 2% or 1/500.")
    try:
        number = read_amount(value, Network()).value
    except UnknownNameError:
        raise ModelError(f"{excerpt(value)} is not a number, such as 720, 2% or 1/500.") from None
    if PERCENT in value:
        unit = unit or PERCENT
    elif unit == PERCENT and not ("/" in value and abs(number) <= 1):
        if 0 < abs(number) <= 1:
            raise ModelError(
                f"{excerpt(value)} can be read in two ways. "
                f"Type {number * 100:.6g}% or {number:.6g}%."
            )
        number = float(f"{number / 100:.15g}")
    return NamedParameter(" ".join(name.split()), number, unit, source.strip())


def expression_effects(old: Network, new: Network) -> list[str]:
    """A clause on the numbers that stopped following parameters, if there is any.

    It is left out for typing over the numbers of one node, which its editor tells in place.
    """
    if old.nodes is new.nodes or not old.parameters or old.parameters != new.parameters:
        return []
    lost, is_reshaped = [], False
    for node in old.nodes:
        if node.expressions and node.key in new.index and new.node(node.key) is not node:
            before, after = old.family(node.key), new.family(node.key)
            if texts := ended_expressions(before, after):
                lost.append(f"{joined(texts, 3)} in “{node.label}”")
                is_reshaped |= _form(before) != _form(after)
    if not is_reshaped and len(lost) < 2:
        return []
    return [f"some numbers no longer follow {first_few(lost, 4, ', ')}"]


def _form(family: Family) -> object:
    return type(family.node.definition), family.parent_keys, family.node.state_keys
