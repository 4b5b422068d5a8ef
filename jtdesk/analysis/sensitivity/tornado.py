"""How far a belief moves when each number alone goes through a range."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from jtdesk.analysis.sensitivity.bisection import narrowed
from jtdesk.analysis.sensitivity.gradient import Sensitivity
from jtdesk.analysis.sensitivity.parameters import Parameter, Parameters
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey

_ROUNDING = 1e-11
_HALVINGS = 8


class ParameterRange(Enum):
    """The range of each probability. Its value completes "If one number…"."""

    ODDS = "had half or twice its odds"
    FIVE_POINTS = "were 5 points lower or higher"
    TWENTY_POINTS = "were 20 points lower or higher"
    ANY = "were anything from 0% to 100%"

    @property
    def for_others(self) -> str:
        """The range of a number that is no probability, in words."""
        return _OTHER_NUMBERS[self][0]

    def ends(self, parameters: Parameters) -> Floats:
        """Shape (2, numbers)."""
        values = parameters.values
        if self is ParameterRange.ODDS:
            chances, factors = np.clip(values, 0, 1), np.array([[0.5], [2]])
            ends = factors * chances / (1 - chances + factors * chances)
        else:
            points = {
                ParameterRange.FIVE_POINTS: 0.05,
                ParameterRange.TWENTY_POINTS: 0.2,
                ParameterRange.ANY: 1,
            }[self]
            ends = np.clip([values - points, values + points], 0, 1)
        for at in np.flatnonzero(~parameters.is_probability).tolist():
            own = parameters[at]
            moved = sorted(own.value * factor for factor in _OTHER_NUMBERS[self][1])
            ends[:, at] = np.clip(moved, own.low, own.high)
        return np.asarray(ends)


_OTHER_NUMBERS = {
    ParameterRange.ODDS: ("half or twice its value", (0.5, 2.0)),
    ParameterRange.FIVE_POINTS: ("5% of its value lower or higher", (0.95, 1.05)),
    ParameterRange.TWENTY_POINTS: ("20% of its value lower or higher", (0.8, 1.2)),
    ParameterRange.ANY: ("a tenth or ten times its value", (0.1, 10.0)),
}


@dataclass(frozen=True)
class TornadoBar:
    parameter: Parameter
    derivative: float
    values: tuple[float, float]
    beliefs: tuple[float, float]
    """At the lower and at the higher value."""


@dataclass(frozen=True)
class Tornado:
    bars: list[TornadoBar]
    """The longest first. A row has only one, for the cell that does most."""
    count: int
    """Of all bars that have any length."""
    shares: dict[NodeKey, float]
    """Each node's longest bar, as a share of the longest of all."""


def tornado(found: Sensitivity, reach: ParameterRange, most: int) -> Tornado:
    parameters = found.parameters
    values = reach.ends(parameters)
    with np.errstate(invalid="ignore"):
        pulls = np.abs(found.derivatives * (values - parameters.values)).max(axis=0)
    untried = set(found.shared).difference(found.promising(pulls, 3 * most))
    beliefs = np.array([found.beliefs_at(end, untried) for end in values])
    for side, at in np.argwhere(np.isnan(beliefs)).tolist():
        values[side, at], beliefs[side, at] = _furthest(found, at, values[side, at])
    top = np.maximum(beliefs.max(axis=0), found.belief)
    lengths = top - np.minimum(beliefs.min(axis=0), found.belief)
    lengths[(lengths <= _ROUNDING * top) | parameters.is_complement] = 0
    moving, estimated = np.flatnonzero(lengths), list(untried)
    count, moving = len(np.unique(parameters.rows[moving])), moving[~np.isin(moving, estimated)]
    ranked = moving[np.argsort(-lengths[moving], kind="stable")]
    ranked = ranked[np.sort(np.unique(parameters.rows[ranked], return_index=True)[1])]
    # A tangent can overshoot, so a number that was not tried counts for no more than the last bar.
    lengths[estimated] = lengths[estimated].clip(0, lengths[ranked[:most]].min(initial=1))
    bars = [
        TornadoBar(
            parameters[at],
            float(found.derivatives[at]),
            (float(values[0, at]), float(values[1, at])),
            (float(beliefs[0, at]), float(beliefs[1, at])),
        )
        for at in ranked[:most].tolist()
    ]
    return Tornado(bars, count, _shares(found, lengths))


def _shares(found: Sensitivity, lengths: Floats) -> dict[NodeKey, float]:
    parameters, longest = found.parameters, lengths.max(initial=0)
    own = [(keys, lengths[parameters.span(key)]) for key, keys in parameters.sharers.items()]
    for at, named in enumerate(parameters.named, parameters.named_span.start):
        own.append(([use.node for use in parameters.uses[named.name]], lengths[at : at + 1]))
    shares: dict[NodeKey, float] = {}
    for keys, some in own:
        if some.any():
            share = float(some.max() / longest)
            shares |= {k: max(shares.get(k, 0), share) for k in keys if k in found.relevant}
    return shares


def _furthest(found: Sensitivity, at: int, end: float) -> tuple[float, float]:
    """Towards an end that the recipe cannot take, the last value that it can, and the belief."""
    now = float(found.parameters.values[at])
    value, _ = narrowed(now, end, lambda x: bool(np.isnan(found.curve(at, x)[0])), _HALVINGS)
    return value, found.belief if value == now else float(found.curve(at, value)[0])
