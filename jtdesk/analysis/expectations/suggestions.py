"""The smallest single changes that make a failing expectation pass, and what else they do."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial

import numpy as np

from jtdesk.analysis.expectations.change_sizes import round_values, search_edge, size
from jtdesk.analysis.expectations.nearest_values import curves, held_states, nearest_values
from jtdesk.analysis.expectations.verdicts import (
    ROUNDING,
    ExpectationChecker,
    Verdict,
    bounds,
    subject,
)
from jtdesk.analysis.sensitivity.decision_switches import decision_switches
from jtdesk.analysis.sensitivity.parameters import Parameter, log_odds, with_value
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.expectations import Within
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress

_MOST_TRIES = 100
_TRIES_WITH_HOLDS = 12
_MOST_SWITCHES = 12
_VerdictAt = Callable[[Parameter, float], Verdict | None]


@dataclass(frozen=True)
class Suggestion:
    parameter: Parameter
    value: float
    result: Verdict
    """Of the expectation, after the change."""
    breaks: tuple[Verdict, ...] = ()
    mends: tuple[Verdict, ...] = ()

    @property
    def size(self) -> float:
        """In log-odds."""
        return size(self.parameter, self.value)

    @property
    def value_text(self) -> str:
        """With every digit, since a rounder number might not pass."""
        if self.parameter.is_probability:
            return f"{100 * self.value:.14g}%"
        return f"{self.value:.14g}"

    def applied_to(self, network: Network) -> Network:
        return with_value(network, self.parameter, self.value)


def suggest(
    engine: Engine,
    network: Network,
    failed: Verdict,
    verdicts: Sequence[Verdict],
    count: int = 5,
    progress: Progress = UNWATCHED,
) -> Iterator[Suggestion | None]:
    """The smallest first, at most one for each row. `verdicts` are all of the network's, in order.

    None comes in between, as a chance to pause. The engine is left as it was.
    """
    if failed.probability is None:
        return
    judge, trial = ExpectationChecker(network, progress), engine.fork()
    case = replace(failed.case, expectations=(failed.expectation,))

    def verdict_at(parameter: Parameter, value: float) -> Verdict | None:
        """None if the recipe cannot take the value."""
        try:
            changed = with_value(network, parameter, value)
        except ModelError:
            return None
        if changed.node(parameter.node).definition.problem:
            return None
        trial.reload(changed, progress)
        return next(judge.verdicts(trial, [case]))

    if failed.action is not None:
        best = list(itertools.islice(_for_action(engine, failed, verdict_at, progress), count))
    else:
        search = _Search(engine, network, failed, count, verdict_at, progress)
        yield from search.run()
        best = search.best
    for suggestion in best:
        trial.reload(suggestion.applied_to(network), progress)
        moved = []
        after = judge.verdicts(trial, network.cases)
        for old, new in zip(verdicts, after, strict=True):
            if old.passes != new.passes and old is not failed:
                moved.append(new)
            yield None
        breaks, mends = (tuple(v for v in moved if v.passes == side) for side in (False, True))
        yield replace(suggestion, breaks=breaks, mends=mends)


def _for_action(
    engine: Engine, failed: Verdict, verdict_at: _VerdictAt, progress: Progress
) -> Iterator[Suggestion]:
    """The roundest value just past each switch of the decision, if it gives the right option."""
    findings = {k: each for k, each in failed.case.findings.items() if k != failed.expectation.node}
    for number, edge, _, _ in decision_switches(
        engine, findings, _MOST_SWITCHES, progress
    ).switches:
        is_up = edge > number.value or edge == number.low
        change = abs(edge - number.value) or 0.01
        step = Decimal(1).scaleb(Decimal(change / 10).adjusted())
        past = Decimal(edge + (1 if is_up else -1) * change * 1e-6) / step
        value = float(past.to_integral(ROUND_CEILING if is_up else ROUND_FLOOR) * step)
        if (verdict := verdict_at(number, value)) and verdict.passes:
            yield Suggestion(number, value, verdict)


class _Search:
    """Takes candidate values from sensitivity curves, and tests each on a copy of the engine."""

    def __init__(
        self,
        engine: Engine,
        network: Network,
        failed: Verdict,
        count: int,
        verdict_at: _VerdictAt,
        progress: Progress,
    ) -> None:
        self._network, self._failed, self._count, self._progress = network, failed, count, progress
        self._case, self._verdict = failed.case, verdict_at
        self._curves = partial(curves, engine, network, failed.case.findings, progress=progress)
        targets = [subject(failed.expectation), *([failed.rival] if failed.rival else [])]
        self._own, *self._rivals = self._curves(targets)
        self._parameters = self._own.parameters
        self._by_row: dict[int, Suggestion] = {}
        self._rival_count = len(ExpectationChecker(network).rivals(failed.expectation, failed.case))

    @property
    def best(self) -> list[Suggestion]:
        return sorted(self._by_row.values(), key=lambda each: each.size)[: self._count]

    @property
    def _size_to_beat(self) -> float:
        best = self.best
        return best[-1].size if len(best) == self._count else math.inf

    def run(self) -> Iterator[None]:
        if held_states(self._network, self._case.findings):
            for at in self._promising():
                self._search(at, partial(self._is_past_in_fact, self._parameters[at]))
                yield
        else:
            yield from self._solve()
            shared = set(self._own.shared)
            others = [at for at in self._own.nonlinear if at not in shared]
            for at in (*others, *self._own.promising(self._pulls(), 3 * self._count)):
                self._search(at, partial(self._is_past_on_curves, at))
                yield

    def _ranked(self) -> tuple[list[int], Floats, Floats]:
        """The numbers that can do it, the smallest change first; and all edges and sizes."""
        edges = nearest_values(self._failed.expectation, self._own, self._rivals)
        kinds = self._parameters.is_probability
        sizes = np.abs(log_odds(edges, kinds) - log_odds(self._parameters.values, kinds))
        able = np.flatnonzero(~np.isnan(sizes))
        # Rounded, so that of a row's two cells it is always the first that is named.
        order = able[np.argsort(sizes[able].round(7), kind="stable")]
        return order[: 2 * _MOST_TRIES].tolist(), edges, sizes

    def _solve(self) -> Iterator[None]:
        """Try the numbers that act linearly, the smallest change first.

        A rival's curves cost two propagations, so it is added only once it has spoilt a change.
        """
        known, (order, edges, sizes) = len(self._rivals), self._ranked()
        for _ in range(_MOST_TRIES + self._rival_count):
            order = [at for at in order if self._parameters.rows[at] not in self._by_row]
            if not order or sizes[order[0]] >= self._size_to_beat:
                return
            at = order.pop(0)
            edge, now = float(edges[at]), self._parameters.values[at]
            self._try(at, edge, is_up=edge > now or now == 0)
            if len(self._rivals) > known:
                known, (order, edges, sizes) = len(self._rivals), self._ranked()
            yield

    def _pulls(self) -> Floats:
        """The slope of the belief, or of its lead, in each number's log-odds."""
        values = np.nan_to_num(self._parameters.values)
        slopes = self._own.derivatives - sum(rival.derivatives for rival in self._rivals)
        return np.abs(slopes * values * np.where(self._parameters.is_probability, 1 - values, 1))

    def _promising(self) -> list[int]:
        """The numbers worth searching under holds: the best by their curves, then the steepest."""
        pulls, rows = self._pulls(), self._parameters.rows
        steepest = [at for at in np.argsort(-pulls)[:_MOST_TRIES].tolist() if pulls[at] > 1e-12]
        firsts: dict[int, int] = {}
        for order in (self._ranked()[0], steepest):
            for at in order[:_TRIES_WITH_HOLDS]:
                is_pair = len(self._network.node(self._parameters[at].node).states) == 2
                firsts.setdefault(int(rows[at]) if is_pair else at, at)
        return list(firsts.values())

    def _search(self, at: int, is_past: Callable[[float], bool]) -> None:
        for is_up in (True, False):
            known = -1
            while known < len(self._rivals):
                known = len(self._rivals)
                edge = search_edge(self._parameters[at], is_up, is_past, self._size_to_beat)
                if edge is not None:
                    self._try(at, edge, is_up)

    def _is_past(self, chance: float, rival: float) -> bool:
        """Whether the bound that is missed now is met, even if a range is overshot."""
        expectation = self._failed.expectation
        if not isinstance(expectation, Within):
            return chance * (1 - ROUNDING) > rival
        low, high = bounds(expectation)
        return chance <= high if self._own.belief > high else chance >= low

    def _is_past_on_curves(self, at: int, value: float) -> bool:
        self._progress.check()
        chance, *rivals = (float(each.curve(at, value)[0]) for each in (self._own, *self._rivals))
        return self._is_past(chance, max(rivals, default=0))

    def _is_past_in_fact(self, parameter: Parameter, value: float) -> bool:
        verdict = self._verdict(parameter, value)
        if verdict is None or verdict.probability is None:
            return False
        return self._is_past(verdict.probability, verdict.rival_probability or 0)

    def _try(self, at: int, edge: float, is_up: bool) -> None:
        """Keep the roundest value near the edge that really passes."""
        parameter, row = self._parameters[at], int(self._parameters.rows[at])
        for value in round_values(parameter, edge, is_up):
            if (verdict := self._verdict(parameter, value)) is None:
                continue
            if verdict.passes:
                found = Suggestion(parameter, value, verdict)
                if row not in self._by_row or found.size < self._by_row[row].size:
                    self._by_row[row] = found
                return
            if verdict.rival and all(verdict.rival != each.target for each in self._rivals):
                self._rivals += self._curves([verdict.rival])
                return
