"""How each kind of recipe is stored. A new kind needs a reader and a line in `_KINDS`."""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np

from jtdesk.model.node import Definition
from jtdesk.model.recipes.chosen import Chosen
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.storage.errors import Flaw
from jtdesk.storage.json_values import float_tuple, integers, parsing, to_json


def _chosen(states: Any) -> Chosen:
    return Chosen(np.array(integers(states), np.int64))


def _noisy_max(levels: Any, leak: Any, effects: Any) -> NoisyMax:
    by_key = {
        int(parent): {int(state): float_tuple(effect) for state, effect in listed.items()}
        for parent, listed in effects.items()
    }
    return NoisyMax(tuple(integers(levels)), float_tuple(leak), by_key)


_KINDS: dict[str, tuple[type[Definition], Callable[..., Definition]]] = {
    "chosen": (Chosen, _chosen),
    "noisy-max": (NoisyMax, _noisy_max),
}
_NAMES = {kind: name for name, (kind, _) in _KINDS.items()}


def write_recipe(recipe: Any) -> tuple[str, str]:
    """The recipe's kind, and its dataclass fields as a JSON object."""
    parameters = {field.name: getattr(recipe, field.name) for field in fields(recipe)}
    return _NAMES[type(recipe)], to_json(parameters)


def read_recipe(node: str, kind: str, parameters: str) -> Definition:
    if kind not in _KINDS:
        raise Flaw(f"“{node}” has a recipe of an unknown kind, “{kind[:40]}”.")
    with parsing(f"The recipe of “{node}”"):
        return _KINDS[kind][1](**json.loads(parameters))
