"""Where a check's result leads: the cause that it bears on most, and which way."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause, in_sentence
from jtdesk.model.arrays import Floats
from jtdesk.model.network import Network
from jtdesk.text.phrases import percent

SLIGHT = 0.02
"""A move of at most this share of the likeliest cause's probability is little."""
_LIKELY = 0.5
_LIKELY_WEIGHT, _RISE_WEIGHT = 3, 1.5
"""A cause that rises, above all to being likely, is named in preference to one that falls."""


class Direction(StrEnum):
    POINTS_TO = "points to"
    RAISES = "raises"
    LOWERS = "lowers"
    RULES_OUT = "rules out"
    LITTLE = "changes little"


@dataclass(frozen=True)
class Shift:
    direction: Direction
    node: str
    state: str
    label: str
    before: float
    after: float
    text: str
    """Such as "points to Starter, 59%"."""


def is_slight(before: Floats, after: Floats) -> bool:
    """Whether no cause moves much. `after` may have a row for each result, NaN if impossible."""
    return not (np.abs(after - before) > SLIGHT * before.max()).any()


def shift_of(network: Network, causes: Sequence[Cause], before: Floats, after: Floats) -> Shift:
    """`before` and `after` have a probability for each of the causes."""
    moves = np.abs(after - before)
    is_little = is_slight(before, after)
    rises = np.where(after > _LIKELY, _LIKELY_WEIGHT, _RISE_WEIGHT)
    weights = np.where(after > before, rises, 1) * divergence(after, before)
    weights[moves <= SLIGHT * before.max()] = -1
    # Rounding must not choose among causes that move alike.
    scores = moves if is_little else weights
    at = int((scores >= scores.max() * (1 - 1e-9)).argmax())
    cause, old, new = causes[at], float(before[at]), float(after[at])
    label, figure = cause.label(network), percent(new)
    # The check and the list of causes already name the step.
    model = network.template
    name = in_sentence(label if model is None else cause.timeless(model).label(model))
    if not is_little and figure == percent(old):
        figure = percent(new, fine=True)
    if is_little:
        direction = Direction.LITTLE
        text = f"leaves {name} at {figure}" if len(causes) == 1 else direction.value
    elif new == 0:
        direction, text = Direction.RULES_OUT, f"rules out {name}"
    elif new > max(old, _LIKELY):
        direction, text = Direction.POINTS_TO, f"points to {name}, {figure}"
    else:
        direction = Direction.RAISES if new > old else Direction.LOWERS
        text = f"{direction.value} {name} to {figure}"
    node = network.node(cause.node)
    return Shift(
        direction, node.name, node.state_names[cause.position(network)], label, old, new, text
    )


def divergence(after: Floats, before: Floats) -> Floats:
    """For each cause against its absence, the Kullback-Leibler divergence."""
    new, old = (np.maximum([each, 1 - each], 1e-300) for each in (after, before))
    nats: Floats = np.maximum((new * np.log(new / old)).sum(axis=0), 0)
    return nats
