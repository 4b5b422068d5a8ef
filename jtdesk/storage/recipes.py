"""How each kind of recipe is stored. A new kind needs a reader and a line in `_KINDS`."""

import json
import math
from collections.abc import Callable
from dataclasses import astuple, fields, replace
from typing import Any, TypeVar

import numpy as np

from jtdesk.model.node import Definition
from jtdesk.model.numeric import Interval
from jtdesk.model.recipes.chosen import Chosen
from jtdesk.model.recipes.examples import WithExamples
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.formula.words import Word
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.ranked import Blend, Ranked
from jtdesk.storage.errors import Flaw
from jtdesk.storage.json_values import float_tuple, integers, parsing, to_json

_Value = TypeVar("_Value")


def _chosen(states: Any) -> Chosen:
    return Chosen(np.array(integers(states), np.int64))


def _noisy_max(levels: Any, leak: Any, effects: Any, includes_leak: Any = False) -> NoisyMax:
    by_key = _keyed(effects, lambda listed: _keyed(listed, float_tuple))
    if not isinstance(includes_leak, bool):
        raise TypeError
    return NoisyMax(tuple(integers(levels)), float_tuple(leak), by_key, includes_leak)


def _logic(rule: Any, count: Any, inputs: Any, if_true: Any, if_false: Any) -> Logic:
    by_key = _keyed(inputs, lambda states: tuple(integers(states)))
    return Logic(Rule(rule), _integer(count), by_key, _integer(if_true), _integer(if_false))


def _ranked(weights: Any, ranks: Any, levels: Any, blend: Any, spread: Any) -> Ranked:
    parents = _keyed(weights, _number), _keyed(ranks, _ranks)
    return Ranked(*parents, _ranks(levels), Blend(blend), _number(spread))


def _interpolated(weights: Any, ranks: Any, best: Any, worst: Any) -> Interpolated:
    parents = _keyed(weights, _number), _keyed(ranks, _ranks)
    return Interpolated(*parents, _keyed(best, _number), _keyed(worst, _number))


def _formula(words: Any, scales: Any, if_true: Any) -> Formula:
    by_key = _keyed(scales, lambda scale: _keyed(scale, _stretch))
    return Formula(tuple(_word(*word) for word in words), by_key, _integer(if_true))


def _with_examples(recipe: WithExamples, marks: Any) -> WithExamples:
    parts = (each if isinstance(each, str) else tuple(integers(each)) for each in marks)
    return replace(recipe, examples=tuple(parts))


def _word(text: Any, node: Any, state: Any) -> Word:
    if not isinstance(text, str):
        raise TypeError
    return Word(text, _integer(node), _integer(state))


def _stretch(ends: Any) -> Interval | None:
    if ends is None:
        return None
    low, high = (float(end) if end in ("-inf", "inf") else _number(end) for end in ends)
    return low, high


def _spelt(ends: Interval | None) -> list[float | str] | None:
    """JSON has no number for infinity."""
    return ends and [str(float(end)) if math.isinf(end) else end for end in ends]


def _ranks(ranks: Any) -> dict[int, int]:
    return _keyed(ranks, _integer)


def _keyed(values: Any, read: Callable[[Any], _Value]) -> dict[int, _Value]:
    return {int(key): read(value) for key, value in values.items()}


def _integer(value: Any) -> int:
    return integers([value])[0]


def _number(value: Any) -> float:
    return float_tuple([value])[0]


_KINDS: dict[str, tuple[type[Definition], Callable[..., Definition]]] = {
    "chosen": (Chosen, _chosen),
    "noisy-max": (NoisyMax, _noisy_max),
    "logic": (Logic, _logic),
    "ranked": (Ranked, _ranked),
    "interpolated": (Interpolated, _interpolated),
    "formula": (Formula, _formula),
}
_NAMES = {kind: name for name, (kind, _) in _KINDS.items()}


def write_recipe(recipe: Any) -> tuple[str, str]:
    """The recipe's kind, and its dataclass fields as a JSON object."""
    parameters = {field.name: getattr(recipe, field.name) for field in fields(recipe)}
    if isinstance(recipe, Formula):
        parameters["words"] = [astuple(word) for word in recipe.words]
        parameters["scales"] = {
            node: {state: _spelt(ends) for state, ends in scale.items()}
            for node, scale in recipe.scales.items()
        }
    return _NAMES[type(recipe)], to_json(parameters)


def read_recipe(node: str, kind: str, parameters: str) -> Definition:
    if kind not in _KINDS:
        raise Flaw(f"“{node}” has a recipe of an unknown kind, “{kind[:40]}”.")
    with parsing(f"The recipe of “{node}”"):
        values = {**json.loads(parameters)}
        kind_class, read = _KINDS[kind]
        marks = values.pop("examples", []) if issubclass(kind_class, WithExamples) else []
        recipe = read(**values)
        return _with_examples(recipe, marks) if isinstance(recipe, WithExamples) else recipe
