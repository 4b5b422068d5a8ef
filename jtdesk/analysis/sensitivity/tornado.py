"""How far a belief moves when each number alone goes through a range."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from jtdesk.analysis.sensitivity.gradient import Sensitivity
from jtdesk.analysis.sensitivity.parameters import Parameter, Parameters
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey
from jtdesk.model.recipes.meanings import absent_state

OTHER_NUMBERS = 0.1
"""A number that is no probability moves by this share of itself."""
_ROUNDING = 1e-11


class Reach(Enum):
    """The range of each probability. Its value completes "If one number…"."""

    ODDS = "had half or twice its odds"
    FIVE_POINTS = "were 5 points lower or higher"
    TWENTY_POINTS = "were 20 points lower or higher"
    ANY = "were anything from 0% to 100%"

    def ends(self, parameters: Parameters) -> Floats:
        """Shape (2, numbers)."""
        values = parameters.values
        if self is Reach.ODDS:
            chances, factors = np.minimum(values, 1), np.array([[0.5], [2]])
            ends = factors * chances / (1 - chances + factors * chances)
        else:
            points = {Reach.FIVE_POINTS: 0.05, Reach.TWENTY_POINTS: 0.2, Reach.ANY: 1}[self]
            ends = np.clip([values - points, values + points], 0, 1)
        for at in np.flatnonzero(~parameters.is_probability).tolist():
            own = parameters[at]
            moved = own.value * (1 - OTHER_NUMBERS), own.value * (1 + OTHER_NUMBERS)
            ends[:, at] = np.clip(moved, own.low, own.high)
        return np.asarray(ends)


@dataclass(frozen=True)
class Bar:
    parameter: Parameter
    derivative: float
    values: tuple[float, float]
    beliefs: tuple[float, float]
    """At the lower and at the higher value."""


@dataclass(frozen=True)
class Tornado:
    bars: list[Bar]
    """The longest first. A row has only one, for the cell that does most."""
    count: int
    """Of all bars that have any length."""
    shares: dict[NodeKey, float]
    """Each node's longest bar, as a share of the longest of all."""


def tornado(found: Sensitivity, reach: Reach, most: int) -> Tornado:
    parameters, network = found.parameters, found.parameters.network
    values = reach.ends(parameters)
    beliefs = np.array([found.beliefs_at(end) for end in values])
    # An end that a recipe cannot take is left out of the range.
    values = np.where(np.isnan(beliefs), parameters.values, values)
    beliefs = np.where(np.isnan(beliefs), found.belief, beliefs)
    top = np.maximum(beliefs.max(axis=0), found.belief)
    lengths = top - np.minimum(beliefs.min(axis=0), found.belief)
    lengths[lengths <= _ROUNDING * top] = 0
    shares, longest = {}, lengths.max(initial=0)
    for node in network.nodes:
        own = lengths[parameters.span(node.key)]
        if own.any():
            shares[node.key] = float(own.max() / longest)
            if len(node.states) == 2 and node.key not in parameters.recipes:
                # The two cells of a row tie, and people think in the one that says "yes".
                own[node.state_positions[absent_state(node)] :: 2] = 0
    moving = np.flatnonzero(lengths)
    ranked = moving[np.argsort(-lengths[moving], kind="stable")]
    ranked = ranked[np.sort(np.unique(parameters.rows[ranked], return_index=True)[1])]
    bars = [
        Bar(
            parameters[at],
            float(found.derivatives[at]),
            (float(values[0, at]), float(values[1, at])),
            (float(beliefs[0, at]), float(beliefs[1, at])),
        )
        for at in ranked[:most].tolist()
    ]
    return Tornado(bars, len(ranked), shares)
