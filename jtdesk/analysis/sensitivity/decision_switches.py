"""The values of single numbers at which another option of the next decision would be best.

1. If no other decision is open, the options' `utility_lines` give the probabilities' switches.
   Otherwise they only choose which to try, if there are many.
2. Any other number is tried at growing distances by solving again, until enough switches are
   known. Between two values with different best options, Brent's method finds the switch.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.decisions.best_action import (
    NOW,
    BestAction,
    has_checks,
    next_action,
    rests_on_unfinished,
)
from jtdesk.analysis.provisional_beliefs import ProvisionalBeliefs
from jtdesk.analysis.sensitivity.bisection import narrowed
from jtdesk.analysis.sensitivity.parameters import Parameter, Parameters, log_odds, with_value
from jtdesk.analysis.sensitivity.recipes import RecipeDependence
from jtdesk.analysis.sensitivity.swapped_cells import SwappedCells
from jtdesk.analysis.sensitivity.utility_lines import utility_lines
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.decisions.undecided import open_decisions
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.errors import FindingError, JtdeskError, ModelError
from jtdesk.model.findings import Evidence, Is, repairs_in
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.strategy import Options
from jtdesk.model.table import Table
from jtdesk.text.phrases import joined
from jtdesk.text.utilities import utility_text

_DISTANCES = 0.25, 0.7, 1.5, 3.0, 6.0, math.inf
_FURTHEST = 14.0
"""For a number without a limit: about a million times its size."""
_HALVINGS = 8
_MOST_TRIED, _PROMISING = 300, 30


class Switch(NamedTuple):
    """Beyond `value`, the option at this position is best."""

    parameter: Parameter
    value: float
    option: int
    distance: float
    """In log-odds, or what corresponds to it."""

    def sentence(self, action: BestAction) -> str:
        """Such as "“Wait” is best if this is below 12% (now 20%)"."""
        number, option = self.parameter, action.decision.states[self.option].label
        at, now = number.told_apart(self.value, number.value)
        is_up = self.value > number.value or self.value == number.low
        return f"“{option}” is best if this is {'above' if is_up else 'below'} {at} (now {now})"


@dataclass(frozen=True)
class DecisionSwitches:
    network: Network
    action: BestAction
    expected_utility: float
    is_exact: bool
    is_provisional: bool
    switches: list[Switch]
    """The nearest first, and one for a row of a table."""
    may_have_more: bool = False
    is_thorough: bool = True
    """False if only the probabilities that promise most were tried."""

    @property
    def heading(self) -> str:
        caveat = f", {NOW}" if has_checks(self.network) else ""
        worth = utility_text(self.expected_utility, self.network.utility_unit)
        return f"{self.action.in_full}{caveat}. Expected utility: {worth}."

    @property
    def remark(self) -> str:
        """Why switches are missing, or nothing."""
        if unknown := self.action.options.unknown:
            names = joined([f"“{self.network.node(key).label}”" for key in unknown], 4)
            return f"“{self.action.decision.label}” is decided knowing {names}. Enter that first."
        if len(self.action.best) > 1:
            return "The options tie, so the least change in a number can decide."
        if not self.is_thorough:
            return "Of this many probabilities, only the most promising were tried."
        return "" if self.switches else "No one number, changed alone, changes the best action."


def decision_switches(
    engine: Engine, evidence: Evidence, most: int, progress: Progress = UNWATCHED
) -> DecisionSwitches:
    """The `most` nearest. The engine is left as it was."""
    network = engine.network
    if not network.decisions:
        raise JtdeskError("The model has no decision.")
    strategy = engine.decide(evidence, progress)
    if (action := next_action(network, strategy)) is None:
        raise JtdeskError("Every decision has been taken. Retract one to see what would change it.")
    is_provisional = rests_on_unfinished(network, ProvisionalBeliefs(network).nodes(evidence))
    facts = network, action, strategy.expected_utility, strategy.exact, is_provisional
    if action.options.unknown or len(action.best) != 1:
        return DecisionSwitches(*facts, [])
    parameters = Parameters(network)
    is_open = _varied(parameters, evidence)
    found: list[tuple[int, Switch]] = []
    recipes: dict[int, RecipeDependence] = {}
    is_last = len(open_decisions(network, evidence)) == 1
    is_large, is_thorough = (is_open & parameters.is_probability).sum() > _MOST_TRIED, True
    lines = None
    if is_large or (is_last and network.template is None):
        lines = utility_lines(engine, parameters, evidence, action.decision, progress)
    if lines and network.template is not None:
        # A number that steps share is no line, so its pull on the options, in log-odds, chooses.
        pulls = np.ptp(lines.derivatives, axis=0)
        places = np.flatnonzero(is_open & parameters.is_probability & np.isfinite(pulls))
        pulls = pulls[places] * parameters.values[places] * (1 - parameters.values[places])
        is_open[places[np.argsort(-pulls)[max(most, _PROMISING) :]]] = is_thorough = False
    elif lines:
        places, values, options = lines.crossings(parameters.values, is_open)
        is_open &= ~lines.is_line
        firsts = np.sort(np.unique(parameters.rows[places], return_index=True)[1])
        if is_last:
            recipes = lines.recipes
            for k in firsts[: most + 1].tolist():
                number, value = parameters[int(places[k])], float(values[k])
                distance = _Scale(network, number).distance(value)
                found.append((int(places[k]), Switch(number, value, int(options[k]), distance)))
        else:
            is_open[places[firsts[: max(most, _PROMISING)]]] = True
            is_thorough = False
    for at, recipe in recipes.items():
        is_open[at] &= not recipe.always_leads(action.best[0])
    nearest = _nearest(parameters, found)
    with _Search(engine, evidence, action, progress) as search:
        sides = [
            (at, search.outward(parameters[at], way, recipes.get(at)))
            for at in np.flatnonzero(is_open).tolist()
            for way in (-1, 1)
        ]
        for distance in _DISTANCES:
            for at, side in sides:
                if len(nearest) > most:
                    search.limit = nearest[most - 1].distance if most else 0
                if switch := next(side, None):
                    found.append((at, switch))
                    nearest = _nearest(parameters, found)
            if len(nearest) > most and (not most or nearest[most - 1].distance <= distance):
                break
    return DecisionSwitches(*facts, nearest[:most], len(nearest) > most, is_thorough)


def _nearest(parameters: Parameters, found: list[tuple[int, Switch]]) -> list[Switch]:
    by_row: dict[int, Switch] = {}
    for at, switch in sorted(found, key=lambda pair: (pair[1].distance, pair[0])):
        by_row.setdefault(int(parameters.rows[at]), switch)
    return list(by_row.values())


def _varied(parameters: Parameters, evidence: Evidence) -> Flags:
    """The numbers that can bear on a utility. A row of two cells needs only one."""
    network, flags = parameters.network, np.zeros(len(parameters), np.bool_)
    ends = [*evidence, *(n.key for n in network.nodes if n.bounds or n.kind is NodeKind.UTILITY)]
    relevant = network.with_ancestors(ends)
    for node in parameters.nodes:
        is_certain = isinstance(node.definition, Table) and len(node.states) == 1
        if not (is_certain or relevant.isdisjoint(parameters.sharers[node.key])):
            flags[parameters.free(node.key)] = True
        if isinstance(node.definition, Table):
            uses = (_rows_left(network, key, evidence) for key in parameters.sharers[node.key])
            flags[parameters.span(node.key)] &= reduce(or_, uses).repeat(len(node.states))
    flags[parameters.named_span] = [
        any(use.node in relevant for use in parameters.uses[each.name]) for each in parameters.named
    ]
    return flags & ~parameters.is_complement & np.isfinite(parameters.values)


def _rows_left(network: Network, key: NodeKey, evidence: Evidence) -> Flags:
    """Those of a node's rows that agree with its parents' observed states."""
    rows = np.ones(1, np.bool_)
    for parent in network.family(key).parents:
        seen = evidence.get(parent.key)
        fits = [not isinstance(seen, Is) or seen.state == each for each in parent.state_keys]
        rows = np.outer(rows, fits).ravel()
    return rows


class _Scale:
    """Distances from a number's value: in log-odds, in logs, or for a utility in its range."""

    def __init__(self, network: Network, number: Parameter) -> None:
        self._number, self._step = number, 0.0
        table = network.node(number.node).definition
        if isinstance(table, UtilityTable) and not number.is_probability:
            # The median leaves a huge penalty out. Log-odds move 4 times as fast as 50% does.
            values = np.unique(table.values[np.isfinite(table.values)])
            spread = np.median(np.abs(values - values[len(values) // 2])) if len(values) else 0
            self._step = float(spread) * 0.75 or abs(number.value) / 4 or 0.25
        elif number.high - number.low == math.inf and number.low < 0 < number.high:
            self._step = abs(number.value) or 0.25
        elif not number.is_probability and number.value == 0:
            self._step = 0.25

    def distance(self, value: float) -> float:
        number = self._number
        if self._step:
            return abs(value - number.value) / self._step
        return float(np.ptp(log_odds([number.value, value], number.is_probability)))

    def value_at(self, distance: float, way: int) -> float:
        number = self._number
        end = number.high if way > 0 else number.low
        if distance == math.inf and math.isfinite(end):
            return end
        if self._step:
            value = number.value + way * self._step * min(distance, math.exp(_FURTHEST))
        else:
            factor = math.exp(min(distance, _FURTHEST) * (way if number.value >= 0 else -way))
            value = number.value * factor
            value /= 1 - number.value + value if number.is_probability else 1
        return min(max(value, number.low), number.high)


class _Search(ExitStack):
    def __init__(
        self, engine: Engine, evidence: Evidence, action: BestAction, progress: Progress
    ) -> None:
        super().__init__()
        self.limit = math.inf
        """No switch beyond this distance is wanted."""
        self._network, self._engine, self._cells = engine.network, engine.fork(), None
        if not repairs_in(evidence):
            probe = engine.fork().probe(evidence, progress, follows_policies=False)
            self._cells = SwappedCells(self.enter_context(probe))
        self._evidence, self._progress = evidence, progress
        self._decision: NodeKey = action.decision.key
        self._best, self._now = action.best[0], action.options

    def outward(
        self, number: Parameter, way: int, recipe: RecipeDependence | None
    ) -> Iterator[Switch | None]:
        """One item for each of the distances, until there is a switch or no more room.

        `recipe` spares solving again at values that plainly change nothing.
        """
        scale, near = _Scale(self._network, number), number.value
        tried: dict[float, Options | None] = {near: self._now}

        def options(value: float) -> Options | None:
            if value not in tried:
                tried[value] = self._solved(number, value)
            return tried[value]

        @cache
        def weights(value: float) -> Floats | None:
            assert recipe is not None
            return found if np.isfinite(found := recipe.weights(value)).all() else None

        tried_at = options if recipe is None else weights
        for distance in _DISTANCES:
            # A switch just at the limit may still rank before the one that set it.
            is_last = distance >= (limit := self.limit * (1 + 1e-6))
            far = scale.value_at(min(distance, limit), way)
            self._progress.check()
            if tried_at(far) is None:
                far, _ = narrowed(near, far, lambda value: tried_at(value) is None, _HALVINGS)
                is_last = True
            is_plain = recipe and (own := weights(far)) is not None and own.argmax() == self._best
            if not is_plain and self._lead(options(far)) < 0:
                from scipy.optimize import brentq  # The window opens without it.

                lead = lambda value: self._lead(options(value))  # noqa: E731
                value = brentq(lead, near, far, xtol=1e-300, rtol=1e-12, disp=False)
                # A little further, since several options may tie at the value itself.
                past = (options(value + (far - value) * share) for share in (1e-6, 1e-3))
                beyond = next((each for each in past if self._lead(each) < 0), options(far))
                assert beyond is not None
                yield Switch(number, value, beyond.best[0], scale.distance(value))
                return
            if is_last:
                return
            near = far
            yield None

    def _solved(self, number: Parameter, value: float) -> Options | None:
        """None if the model cannot take the value, or it rules the findings out."""
        self._progress.check()
        if self._cells and self._cells.can_take(number, value):
            strategy = self._cells.strategy(number, value)
            return None if strategy is None else strategy.options[self._decision]
        try:
            network = with_value(self._network, number, value)
            if network.node(number.node).definition.problem:
                return None
            self._engine.reload(network, self._progress)
            return self._engine.decide(self._evidence, self._progress).options[self._decision]
        except (ModelError, FindingError):
            return None

    def _lead(self, options: Options | None) -> float:
        """Of the present best option over the others. Its sign follows the solver's verdict."""
        if options is None or not options.best:
            return 1.0
        utilities = [-math.inf if each is None else each for each in options.utilities]
        gap = abs(utilities.pop(self._best) - max(utilities, default=-math.inf))
        size = max(gap, 1e-300) if math.isfinite(gap) else 1.0
        return size if self._best in options.best else -size
