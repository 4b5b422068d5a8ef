"""Why a belief is what it is: what each finding does to it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from jtdesk.analysis.paths import Paths
from jtdesk.inference.engine import Engine
from jtdesk.model.errors import ImpossibleFindingsError
from jtdesk.model.findings import Evidence
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

Distribution = list[float]

_SLIGHT = math.log(1.05)
"""A change of the odds that is not worth a mention."""


class Effect(Enum):
    FOR = auto()
    AGAINST = auto()
    TOGETHER = auto()
    """Dropping it alone changes little, as other findings say the same; dropping them all does."""
    SLIGHT = auto()
    IRRELEVANT = auto()
    """D-separated by the other findings: it could not matter, whatever the numbers."""
    NEEDED = auto()
    """A force without which the other findings are impossible."""


@dataclass(frozen=True)
class Impacts:
    """A node's belief with all findings, with none, and without each in turn."""

    node: NodeKey
    belief: Distribution
    prior: Distribution
    without: dict[NodeKey, Distribution | None]
    """None where the remaining findings are impossible."""
    irrelevant: frozenset[NodeKey]


@dataclass(frozen=True)
class Weighed:
    node: NodeKey
    effect: Effect
    without: float | None
    log_odds: float
    """How much higher the log of the odds is with this finding than without it."""


@dataclass(frozen=True)
class Reasons:
    belief: float
    prior: float
    findings: list[Weighed]
    """The strongest first."""
    without_together: float | None
    """The belief without all the findings that matter only together, if there are such."""


def impacts(
    engine: Engine, evidence: Evidence, node: NodeKey, progress: Progress = UNWATCHED
) -> Impacts:
    belief = engine.beliefs(evidence, progress, [node]).of(node)
    paths = Paths(engine.network, evidence, node)
    irrelevant = frozenset(key for key in evidence if not paths.can_act(key))
    without = {
        key: belief if key in irrelevant else _dropping(engine, evidence, [key], node, progress)
        for key in evidence
    }
    return Impacts(node, belief, engine.beliefs({}, progress, [node]).of(node), without, irrelevant)


def reasons(
    engine: Engine, evidence: Evidence, found: Impacts, state: int, progress: Progress = UNWATCHED
) -> Reasons:
    """Weigh each finding for or against the state at this position."""

    def shift(first: Distribution | None, second: Distribution | None) -> float:
        if first is None or second is None:
            return 0.0
        odds = _log_odds(first, state), _log_odds(second, state)
        return 0.0 if odds[0] == odds[1] else odds[0] - odds[1]

    def dropping(keys: Sequence[NodeKey]) -> Distribution | None:
        return _dropping(engine, evidence, [*found.irrelevant, *keys], found.node, progress)

    shifts = {key: shift(found.belief, without) for key, without in found.without.items()}
    quiet = [k for k in evidence if abs(shifts[k]) < _SLIGHT and found.without[k] is not None]
    quiet = [key for key in quiet if key not in found.irrelevant]
    together: set[NodeKey] = set()
    if len(quiet) > 1:
        # Drop them one after another, from each end: whichever then moves the belief matters.
        for order in (quiet, quiet[::-1]):
            beliefs = [found.belief, *(dropping(order[: at + 1]) for at in range(len(order)))]
            steps = zip(order, beliefs, beliefs[1:], strict=False)
            together |= {key for key, old, new in steps if abs(shift(old, new)) >= _SLIGHT}
        rest = dropping(quiet)
        # One between two others in both orders shows only when it stands alone.
        for key in set(quiet) - together if together else ():
            if abs(shift(dropping([other for other in quiet if other != key]), rest)) >= _SLIGHT:
                together.add(key)
        if not together and abs(shift(found.belief, rest)) >= _SLIGHT:
            together = {key for key in quiet if shifts[key]}

    def effect(key: NodeKey) -> Effect:
        if key in found.irrelevant:
            return Effect.IRRELEVANT
        if found.without[key] is None:
            return Effect.NEEDED
        if key in quiet:
            return Effect.TOGETHER if key in together else Effect.SLIGHT
        return Effect.FOR if shifts[key] > 0 else Effect.AGAINST

    weighed = [
        Weighed(key, effect(key), without[state] if without else None, shifts[key])
        for key, without in found.without.items()
    ]
    weighed.sort(key=lambda each: (each.effect is Effect.IRRELEVANT, -abs(each.log_odds)))
    joint = dropping(list(together)) if together else None
    return Reasons(
        found.belief[state], found.prior[state], weighed, joint[state] if joint else None
    )


def _dropping(
    engine: Engine, evidence: Evidence, keys: Collection[NodeKey], node: NodeKey, progress: Progress
) -> Distribution | None:
    rest = {key: finding for key, finding in evidence.items() if key not in keys}
    try:
        return engine.beliefs(rest, progress, [node]).of(node)
    except ImpossibleFindingsError:
        return None


def _log_odds(distribution: Distribution, state: int) -> float:
    chance, rest = distribution[state], sum(distribution[:state]) + sum(distribution[state + 1 :])
    if chance == 0 or rest == 0:
        return math.inf if chance else -math.inf
    return math.log(chance) - math.log(rest)
