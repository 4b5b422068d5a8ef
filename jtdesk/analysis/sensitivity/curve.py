"""Several beliefs as one number varies, and the values at which another cause would lead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.next_checks import leading
from jtdesk.analysis.sensitivity.bisection import narrowed
from jtdesk.analysis.sensitivity.parameters import Parameter
from jtdesk.analysis.sensitivity.repropagation import Trial
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress

_POINTS, _TRIED_POINTS, _HALVINGS = 161, 33, 24
_TIE = 1e-10


class LeaderChange(NamedTuple):
    """Beyond this value, another cause leads."""

    value: float
    leader: Cause


@dataclass(frozen=True)
class SensitivityCurve:
    parameter: Parameter
    values: Floats
    beliefs: dict[Cause, Floats]
    """NaN where the value rules out the findings, or the recipe cannot take it."""
    leader: Cause
    below: LeaderChange | None
    above: LeaderChange | None
    searched: tuple[float, float]
    """The values among which turns were looked for."""


def sensitivity_curve(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    parameter: Parameter,
    target: Cause,
    causes: Sequence[Cause],
    progress: Progress = UNWATCHED,
) -> SensitivityCurve:
    """`causes` compete for the lead. This takes three propagations if the number acts linearly."""
    shown, count = list(dict.fromkeys([*causes, target])), len(causes)
    trial = Trial(engine, network, evidence, shown, progress)
    trial_at = partial(trial.at, parameter)
    first = leading(trial.now[:count].tolist())
    is_linear = network.node(parameter.node).definition.is_linear and parameter.acts_in_one_place
    if is_linear and parameter.is_probability:
        (low_log, low), (high_log, high) = trial_at(0), trial_at(1)
        totals = np.exp(np.array([low_log, high_log]) - max(low_log, high_log))
        ends = np.nan_to_num([low, high]) * totals[:, None]
        turns = [_crossing(ends[:, :count], side, first, causes) for side in (0, 1)]
        searched, values = (0.0, 1.0), np.linspace(*_window(parameter.value, turns), _POINTS)
        mix = np.column_stack([1 - values, values])
        with np.errstate(invalid="ignore"):
            beliefs = mix @ ends / (mix @ totals)[:, None]
    else:
        far = 1.0 if parameter.is_probability else 2 * abs(parameter.value) or 1
        searched = max(parameter.low, -far), min(parameter.high, far)
        values = np.union1d(np.linspace(*searched, _TRIED_POINTS), parameter.value)
        is_zoomed = parameter.is_probability and not parameter.acts_in_one_place
        if is_zoomed:
            near = np.linspace(*_window(parameter.value, [None, None]), _TRIED_POINTS)
            values = np.union1d(values, near)
        beliefs = np.array([trial_at(value)[1] for value in values.tolist()])
        here = int(values.searchsorted(parameter.value))
        turns = [
            _searched(values[way], beliefs[way], lambda x: trial_at(x)[1], first, causes)
            for way in (slice(here, None, -1), slice(here, None))
        ]
        if is_zoomed:
            start, end = _window(parameter.value, turns)
            is_shown = (start <= values) & (values <= end)
            values, beliefs = values[is_shown], beliefs[is_shown]
    by_cause = dict(zip(shown, beliefs.T, strict=True))
    return SensitivityCurve(
        parameter, values, by_cause, causes[first], turns[0], turns[1], searched
    )


def _crossing(ends: Floats, side: int, first: int, causes: Sequence[Cause]) -> LeaderChange | None:
    """Each cause's weight is a straight line, so only one that leads at the end can overtake."""
    gaps = ends - ends[:, first, None]
    rivals = np.flatnonzero(gaps[side] > _TIE * ends[side])
    if not len(rivals):
        return None
    behind = np.maximum(-gaps[1 - side, rivals], 0)
    distances = behind / (behind + gaps[side, rivals])
    at = int(np.lexsort((-gaps[side, rivals], distances))[0])
    return LeaderChange(float(distances[at] if side else 1 - distances[at]), causes[rivals[at]])


def _searched(
    values: Floats,
    beliefs: Floats,
    beliefs_at: Callable[[float], Floats],
    first: int,
    causes: Sequence[Cause],
) -> LeaderChange | None:
    """The first turn along these values, which start at the present one."""

    def rival(chances: Floats) -> Cause | None:
        best = int(chances[: len(causes)].argmax())
        return causes[best] if chances[best] > chances[first] * (1 + _TIE) else None

    for at in range(1, len(values)):
        if (leader := rival(beliefs[at])) is not None:
            near, far = float(values[at - 1]), float(values[at])
            _, far = narrowed(near, far, lambda x: rival(beliefs_at(x)) is not None, _HALVINGS)
            return LeaderChange(far, rival(beliefs_at(far)) or leader)
    return None


def _window(value: float, turns: Sequence[LeaderChange | None]) -> tuple[float, float]:
    """All of 0 to 1, or a round part of it in which a rare number can be told from 0."""
    side = int(value > 0.5)
    turn = turns[1 - side]
    needed = max(5 * abs(value - side), 1.2 * abs(turn.value - side) if turn else 0)
    if not 1e-12 < needed <= 0.2:
        return 0, 1
    unit = 10.0 ** np.floor(np.log10(needed))
    width = float(next(step * unit for step in (1, 2, 5, 10) if step * unit >= needed))
    return (1 - width, 1) if side else (0, width)
