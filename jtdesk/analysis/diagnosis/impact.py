"""Why a belief is what it is: what each finding does to it."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import accumulate, chain, pairwise, tee

from jtdesk.analysis.diagnosis.d_separation import ActivePaths
from jtdesk.engine.engine import Engine
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.queries.toggled_findings import toggled_beliefs
from jtdesk.model.address import key_and_step
from jtdesk.model.decisions.order import UndecidedError
from jtdesk.model.errors import ImpossibleFindingsError
from jtdesk.model.findings import Evidence, Force, Hold, measurement
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

Distribution = list[float]

_SLIGHT = math.log(1.05)
"""A change of the odds that is not worth a mention."""
_MANY_STEPS = 100
"""With findings, for each state of the node. From here on, `toggled_beliefs` is the quicker way."""


class Effect(StrEnum):
    FOR = auto()
    AGAINST = auto()
    TOGETHER = auto()
    """Dropping it alone changes little, as other findings say the same; dropping them all does."""
    NEEDED = auto()
    """A force, or an option taken, without which the other findings are impossible."""
    SLIGHT = auto()
    IRRELEVANT = auto()
    """D-separated by the other findings: it could not matter, whatever the numbers."""


_ORDER = {effect: max(at, 1) for at, effect in enumerate(Effect)}
"""Those for and against are listed first, mixed."""


@dataclass(frozen=True)
class FindingImpact:
    node: NodeKey
    effect: Effect
    without: Distribution | None
    log_odds: float
    """How much higher the log of the odds is with this finding than without it."""


@dataclass(frozen=True)
class StateImpacts:
    belief: Distribution
    prior: Distribution
    findings: list[FindingImpact]
    """The strongest first."""
    without_together: Distribution | None
    """The belief without all the findings that matter only together, if there are such."""


class FindingImpacts:
    """What each finding does to one node's belief."""

    def __init__(
        self, engine: Engine, evidence: Evidence, node: NodeKey, progress: Progress = UNWATCHED
    ) -> None:
        self._engine, self._evidence, self._node, self._progress = engine, evidence, node, progress
        self._steps = {key: key_and_step(key)[1] or 0 for key in evidence}
        if engine.network.template is None:
            self._steps = dict.fromkeys(evidence, 0)
        self.belief = engine.beliefs(evidence, progress, [node]).of(node)
        self.irrelevant = self._separated(evidence)
        network = engine.network
        self._measured = {
            key
            for key, it in evidence.items()
            if measurement(it) or network.node(key).is_continuous
        }
        numbers = self._measured.union(each.key for each in network.nodes if each.is_continuous)
        self._are_local = not (
            network.is_influence_diagram
            or any(isinstance(it, Force | Hold) for it in evidence.values())
            or any(key == node or network.children[key] for key in numbers)
        )
        """Whether dropping a finding changes nothing but its own node's weights and table."""
        self._are_weights = self._are_local and not numbers

    def without(self, keys: Iterable[NodeKey]) -> Distribution | None:
        """The belief without these findings. None if the others are then impossible."""
        dropped = set(keys)
        rest = {key: each for key, each in self._evidence.items() if key not in dropped}
        try:
            return self._engine.beliefs(rest, self._progress, [self._node]).of(self._node)
        except (ImpossibleFindingsError, UndecidedError):
            return None

    def _in_turn(self, turns: Iterable[Collection[NodeKey]]) -> Iterator[Distribution | None]:
        """The belief after each turn. A turn drops its findings, or puts back those now gone."""
        gone: set[NodeKey] = set()
        if (beliefs := self._along_steps(turns)) is not None:
            yield from beliefs
            return
        if not self._are_weights:
            for keys in turns:
                gone ^= set(keys)
                yield self.without(gone)
            return
        # With many findings, entering them all again would take most of the time.
        with self._engine.probe(self._evidence, self._progress) as probe:
            now = replace(probe, weights=probe.weights.copy())
            for keys in turns:
                gone ^= set(keys)
                for key in keys:
                    span = probe.span(key)
                    now.weights[span] = 1 if key in gone else probe.weights[span]
                yield now.solve([self._node]).marginals[probe.span(self._node)].tolist()

    def _along_steps(self, turns: Iterable[Collection[NodeKey]]) -> list[Distribution] | None:
        """The same in time that is linear in the steps. None where that gains nothing."""
        states, least = len(self.belief), _MANY_STEPS / (1 if self._are_weights else 4)
        if not self._are_local or len({*self._steps.values()}) <= least * states:
            return None
        with self._engine.probe(self._evidence, self._progress) as probe:
            solver, variable = probe.solver, probe.map.variable
            if not (isinstance(solver, WholeTree) and probe.is_exact) or (
                (states + 3) * solver.compiled.bytes_needed > solver.compiler.budget
            ):
                return None
            turns = list(turns)
            # A measured value lies in its node's table.
            toggles = [
                variable(key) + len(solver.graph.sizes) * (key in self._measured)
                for keys in turns
                for key in self._by_step(keys)
            ]
            target = variable(self._node)
            beliefs = toggled_beliefs(solver, probe.weights, target, toggles, self._progress)
        return [row.tolist() for row in beliefs[list(accumulate(map(len, turns)))]]

    def _by_step(self, keys: Iterable[NodeKey]) -> list[NodeKey]:
        return sorted(keys, key=self._steps.__getitem__)

    def _each_alone(
        self, keys: list[NodeKey], gone: Collection[NodeKey] = ()
    ) -> dict[NodeKey, Distribution | None]:
        """The belief with just this one dropped as well, or put back if it is among the `gone`."""
        keys = self._by_step(keys)
        pairs = zip([gone, *([key] for key in keys)], keys, strict=False)
        turns = ({*last} ^ {key} for last, key in pairs)
        return dict(zip(keys, self._in_turn(turns), strict=True))

    def reasons(self, state: int) -> StateImpacts:
        """Weigh each finding for or against the state at this position."""
        singly: dict[NodeKey, Distribution | None] = dict.fromkeys(self._evidence, self.belief)
        singly |= self._each_alone([key for key in singly if key not in self.irrelevant])
        shifts = {key: _shift(self.belief, each, state) for key, each in singly.items()}
        quiet = [
            key
            for key, each in singly.items()
            if each is not None and abs(shifts[key]) < _SLIGHT and key not in self.irrelevant
        ]
        together = self._together(self._by_step(quiet), state)

        def effect(key: NodeKey) -> Effect:
            if key in together:
                return Effect.TOGETHER
            if key in self.irrelevant:
                return Effect.IRRELEVANT
            if singly[key] is None:
                return Effect.NEEDED
            if abs(shifts[key]) < _SLIGHT:
                return Effect.SLIGHT
            return Effect.FOR if shifts[key] > 0 else Effect.AGAINST

        weighed = [
            FindingImpact(key, effect(key), each, shifts[key]) for key, each in singly.items()
        ]
        weighed.sort(key=lambda each: (_ORDER[each.effect], -round(abs(each.log_odds), 9)))
        prior = self.without(self._evidence) or self.belief
        return StateImpacts(
            self.belief, prior, weighed, self.without(together) if together else None
        )

    def _together(self, quiet: list[NodeKey], state: int) -> set[NodeKey]:
        """Among findings that change little one by one, those that do matter jointly."""

        def differ(old: Distribution | None, new: Distribution | None) -> bool:
            return abs(_shift(old, new, state)) >= _SLIGHT

        if not quiet:
            return set()
        together: set[NodeKey] = set()
        # Drop them one after another, from each end: whichever then moves the belief matters.
        for order in (quiet, quiet[::-1]):
            beliefs = list(self._in_turn([self.irrelevant, *([key] for key in order)]))
            steps = zip(order, pairwise(beliefs), strict=True)
            together |= {key for key, step in steps if differ(*step)}
        if together:
            # One between two others in both orders shows only when it stands alone.
            others = [key for key in quiet if key not in together]
            alone = self._each_alone(others, [*self.irrelevant, *quiet])
            together |= {key for key in others if differ(alone[key], beliefs[-1])}
        elif differ(beliefs[0], beliefs[-1]):
            together = set(quiet)
        if not together or differ(self.belief, self.without(together)):
            return together
        # A finding that lies behind one of these, and so seems irrelevant, may stand in for it.
        layers, turns = tee(chain([set(together)], self._behind(set(together))))
        for layer, belief in zip(layers, self._in_turn(turns), strict=True):
            together |= layer
            if differ(self.belief, belief):
                return together
        return set()  # Their effects cancel.

    def _behind(self, dropped: set[NodeKey]) -> Iterator[set[NodeKey]]:
        if self._are_local and self._engine.network.template is not None:
            # There may be a layer for each step, and starting anew for each would be quadratic.
            yield from ActivePaths(self._engine.network, self._evidence, self._node).behind(dropped)
            return
        while True:
            rest = {key: each for key, each in self._evidence.items() if key not in dropped}
            if not (layer := self.irrelevant - dropped - self._separated(rest)):
                return
            dropped |= layer
            yield set(layer)

    def _separated(self, evidence: Evidence) -> frozenset[NodeKey]:
        paths = ActivePaths(self._engine.network, evidence, self._node)
        return frozenset(key for key in evidence if not paths.can_act(key))


def _shift(first: Distribution | None, second: Distribution | None, state: int) -> float:
    if first is None or second is None:
        return 0.0
    odds = _log_odds(first, state), _log_odds(second, state)
    return 0.0 if odds[0] == odds[1] else odds[0] - odds[1]


def _log_odds(distribution: Distribution, state: int) -> float:
    chance, rest = distribution[state], sum(distribution[:state]) + sum(distribution[state + 1 :])
    if chance == 0 or rest == 0:
        return math.inf if chance else -math.inf
    return math.log(chance) - math.log(rest)
