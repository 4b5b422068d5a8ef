"""Working out a formula at given places, each of which has a number for every parent.

1. The plain values are worked out from the tokens up.
2. The result is followed down through choices, shifts and scales to states, numbers and
   distributions, each of which adds its mass to the node's states.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.measurements import Range
from jtdesk.model.node import Family, NodeKey, StateKey
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS, between, is_chance
from jtdesk.model.recipes.formula.functions import CHOICES, STEPPED
from jtdesk.model.recipes.formula.scales import Bins, StateRanges, has_numbers, spread_points
from jtdesk.model.recipes.formula.tokens import OWN, FormulaError
from jtdesk.model.recipes.formula.type_checking import (
    CONSTANT,
    OWN_STATE,
    PARENT,
    PARENT_STATE,
    Instruction,
    ValueType,
    results,
)

CHUNK = 500_000
"""How many numbers are worked on at once."""
_SPOT_CHECK_WORK = 300_000
_ONE, _ZERO = np.ones((1, 1)), np.zeros((1, 1))
EVENLY = _ONE
"""The same weight for every place."""


@dataclass(frozen=True)
class Outcome:
    """The result is `shift + scale × instruction`, with the probability `weight`."""

    at: int
    weight: Floats
    shift: Floats
    scale: Floats


@dataclass(frozen=True)
class _Jump:
    """An instruction whose value moves in steps, or a result, which steps from state to state."""

    at: int
    axes: set[int]
    stepped: Callable[[Floats], Floats | Integers]
    """Turns the instruction's value into one that changes only at the jumps."""


class Evaluation:
    """Its rows count through the parents that the formula uses, and all states, in key order."""

    def __init__(
        self,
        program: Sequence[Instruction],
        scales: Mapping[NodeKey, StateRanges],
        if_true: StateKey,
        within: Range | None = None,
        given: Mapping[NodeKey, Floats] | None = None,
    ) -> None:
        """With `within`, the mass outside that range goes to one more state, the last.

        `given` has some parents' values in each of many cases. Each case then has all the rows.
        """
        self.program, self.scales, self.if_true, self._given = program, scales, if_true, given or {}
        used = (each.parent for each in program if each.name in (PARENT, PARENT_STATE))
        self.states = {key: sorted(scales[key]) for key in (*dict.fromkeys(used), OWN)}
        self.parents = list(self.states)[:-1]
        self.sizes = [len(self.states[key]) for key in self.parents]
        self.row_count, self.state_count = math.prod(self.sizes), len(scales[OWN])
        self._stretches = {
            key: np.array([scales[key][state] for state in self.states[key]], np.float64)
            for key in dict.fromkeys(each.parent for each in program if each.name == PARENT)
            if key not in self._given
        }
        self.varying = [key for key, each in self._stretches.items() if np.ptp(each, 1).any()]
        """The parents with intervals. A place has an axis for each."""
        own = scales[OWN]
        verdicts = {key: (float(key == if_true),) * 2 for key in own}
        stretches = own if has_numbers(own) else verdicts
        self.bins = Bins.of([stretches[key] or (0.0, 0.0) for key in self.states[OWN]])
        if within is not None:
            self.bins = self.bins.within(within, self.state_count)
            self.state_count += 1
        self._jumps = self._find_jumps()
        drawn = [DISTRIBUTIONS[each.name] for each in program if each.name in DISTRIBUTIONS]
        self.piece_count = len(self.bins.states)
        self.width = len(program) + self.piece_count * bool(drawn)
        """How many numbers a place needs at once."""
        self.plain_work = 3 * len(program) + 20
        self.point_work = self.plain_work + self.piece_count * sum(each.cost for each in drawn)

    def _find_jumps(self) -> list[_Jump]:
        axes: list[set[int]] = []
        for step in self.program:
            is_varying = step.name == PARENT and step.parent in self.varying
            own = {self.varying.index(step.parent)} if is_varying else set()
            axes.append(own.union(*(axes[at] for at in step.operands)))
        ends = [end for end in results(self.program) if end.sort is ValueType.NUMBER]
        jumps = []
        for at, step in enumerate(self.program):
            if step.name in STEPPED:
                jumps.append(_Jump(at, axes[at], np.positive))
            elif any(step is end for end in ends):
                jumps.append(_Jump(at, axes[at], self.bins.holding))
            if step.name == "abs":
                # Its corner leads the search to a narrow band, as in abs(x - y) < 0.01.
                jumps.append(_Jump(step.operands[0], axes[at], np.sign))
        return [jump for jump in jumps if jump.axes]

    @property
    def has_jumps(self) -> bool:
        return bool(self._jumps)

    @property
    def lone_axes(self) -> list[int]:
        """Those along which something jumps wherever the others stand."""
        return sorted({min(jump.axes) for jump in self._jumps if len(jump.axes) == 1})

    def sides(self, rows: Integers) -> Floats:
        """The intervals in these rows, as (low or high, axis, row)."""
        stretches = [self._stretches[key][self._ranks(key, rows)] for key in self.varying]
        return np.reshape(stretches, (-1, len(rows), 2)).transpose(2, 0, 1)

    def spot_check(self) -> None:
        """Raise FormulaError for a fault that a quick look at some rows and places finds."""
        points = spread_points(32 if self.varying else 1, len(self.varying))
        points = np.clip(points * 1.04 - 0.02, 1e-4, 1 - 1e-4)
        count = max(_SPOT_CHECK_WORK // (points.shape[1] * len(self.program)), 2)
        rows = np.linspace(0, self.row_count - 1, min(count, self.row_count)).astype(np.int64)
        low, high = self.sides(rows)[..., None]
        with np.errstate(all="ignore"):
            values = self._values(rows, low + (high - low) * points[:, None])
            list(self._outcomes(values, rows, _ONE))

    def fingerprint(self, rows: Integers, places: Floats, axis: int | None = None) -> Floats:
        """A number for each place, which changes at every jump, or at those in one axis alone."""
        values, total = self._values(rows, places), np.zeros(places.shape[1:])
        for order, jump in enumerate(self._jumps):
            if axis is None or jump.axes == {axis}:
                value = jump.stepped(values[jump.at])
                # Irrational weights, so that two jumps never cancel out.
                total += np.where(np.isfinite(value), value, -0.5) * math.exp(1 / (order + 1))
        return total

    def masses(
        self, rows: Integers, places: Floats, check: Callable[[], None], weights: Floats = EVENLY
    ) -> Floats:
        """For each row, the states' mean masses over its places, and then the mass outside them.

        `places` is (axis, row, place). `check` is called often. Raises FormulaError.
        """
        bins, values = self.bins, self._values(rows, places)
        result = np.zeros((len(rows), self.state_count + 1))
        pieces = np.zeros((len(rows), self.piece_count))
        for outcome in self._outcomes(values, rows, weights):
            if (step := self.program[outcome.at]).name == OWN_STATE:
                result[:, int(step.value)] += outcome.weight.mean(axis=1)
            elif step.is_plain:
                pieces += self._counted(outcome, values[outcome.at], len(rows))
            else:
                pieces += self._drawn(outcome, values, check)
        np.add.at(result.T, bins.states, pieces.T)
        result[:, -1] = pieces @ bins.is_outside
        return result

    def table_rows(self, family: Family) -> Integers:
        """For each row of the family's table, the row here."""
        rows = np.zeros(1, np.int64)
        for parent in family.parents:
            steps = np.zeros(len(parent.states), np.int64)
            if parent.key in self.parents:
                stride = math.prod(self.sizes[self.parents.index(parent.key) + 1 :])
                steps = np.searchsorted(self.states[parent.key], parent.state_keys) * stride
            rows = np.add.outer(rows, steps).ravel()
        return rows

    def as_table(self, masses: Floats, family: Family) -> Floats:
        """With the rows and states in the family's order."""
        columns = np.searchsorted(self.states[OWN], family.node.state_keys)
        return masses[:, columns][self.table_rows(family)]

    def _ranks(self, parent: NodeKey, rows: Integers) -> Integers:
        at = self.parents.index(parent)
        return rows // math.prod(self.sizes[at + 1 :]) % self.sizes[at]

    def _values(self, rows: Integers, places: Floats) -> list[Floats]:
        """For each plain instruction, an array that broadcasts to (rows, places)."""
        values: list[Floats] = []
        ranks = cache(lambda parent: self._ranks(parent, rows)[:, None].astype(np.float64))
        for step in self.program:
            parts = [values[at] for at in step.operands]
            if step.name == "=" and self.program[step.operands[0]].name == PARENT_STATE:
                value = (parts[0] == parts[1]).astype(np.float64)  # Ranks need no tolerance.
            elif step.function is not None:
                value = step.function.apply(*parts)
            elif step.name == CONSTANT:
                value = _ONE * step.value
            elif step.name == PARENT_STATE:
                value = ranks(step.parent)
            elif step.name == PARENT and step.parent in self._given:
                value = self._given[step.parent][rows // self.row_count, None]
            elif step.name == PARENT and step.parent in self.varying:
                value = places[self.varying.index(step.parent)]
            elif step.name == PARENT:
                value = self._stretches[step.parent][self._ranks(step.parent, rows), :1]
            elif step.name == "if" and step.is_plain:
                value = np.where(parts[0] == 1, parts[1], np.where(parts[0] == 0, parts[2], np.nan))
            else:
                value = _ZERO
            values.append(value)
        return values

    def _outcomes(self, values: list[Floats], rows: Integers, weights: Floats) -> Iterator[Outcome]:
        waiting = [Outcome(len(self.program) - 1, weights, _ZERO, _ONE)]
        for outcome in waiting:
            step = self.program[outcome.at]
            weight, shift, scale = outcome.weight, outcome.shift, outcome.scale
            is_choice = step.name in CHOICES
            if step.is_plain and not is_choice:
                inputs: Sequence[int] = [outcome.at]
            else:
                inputs = step.operands[:1] if is_choice else step.operands
            for at in inputs:
                if (is_wrong := ~np.isfinite(values[at]) & (weight > 0)).any():
                    raise self._first_fault(at, is_wrong, values, rows)
            parts = [values[at] for at in inputs]
            if is_choice:
                _require(is_chance(parts[0]), outcome, step, "needs a chance between 0 and 1", rows)
                share = np.where(weight > 0, parts[0], 0)
                for at, part in zip(step.operands[1:], (share, 1 - share), strict=True):
                    waiting.append(Outcome(at, weight * part, shift, scale))
            elif step.name in DISTRIBUTIONS:
                kind = DISTRIBUTIONS[step.name]
                _require(kind.is_valid(*parts), outcome, step, f"needs {kind.needs}", rows)
                yield outcome
            elif step.is_plain or step.name == OWN_STATE:
                yield outcome
            else:
                is_first = not self.program[step.operands[0]].is_plain
                other, drawn = parts[-1 if is_first else 0], step.operands[0 if is_first else 1]
                if step.name == "/":
                    _require(other != 0, outcome, step, "divides by zero", rows)
                move, factor = {
                    "+": (other, _ONE),
                    "-": (-other, _ONE) if is_first else (other, -_ONE),
                    "*": (_ZERO, other),
                    "/": (_ZERO, 1 / other),
                    "negative": (_ZERO, -_ONE),
                    "positive": (_ZERO, _ONE),
                }[step.name]
                waiting.append(Outcome(drawn, weight, shift + scale * move, scale * factor))

    def _first_fault(
        self, at: int, is_wrong: Flags, values: list[Floats], rows: Integers
    ) -> Exception:
        """Follow a missing answer down to the step that first had none."""
        row, point = np.argwhere(is_wrong)[0]

        def value(position: int) -> float:
            array = values[position]
            return float(array[row % array.shape[0], point % array.shape[1]])

        while True:
            step = self.program[at]
            parts = step.operands
            if step.name == "if" and value(parts[0]) in (0, 1):
                parts = (parts[2 - int(value(parts[0]))],)
            if (cause := next((p for p in parts if not math.isfinite(value(p))), None)) is None:
                break
            at = cause
        is_missing = step.function is not None and math.isnan(value(at))
        fault = step.function.fault if step.function and is_missing else "is too large"
        return FormulaError(f"This {fault}.", step.span, int(rows[row]))

    def _counted(self, outcome: Outcome, value: Floats, row_count: int) -> Floats:
        count = len(self.bins.states)
        pieces = self.bins.holding(outcome.shift + outcome.scale * value)
        cells, weight = np.broadcast_arrays(
            pieces + count * np.arange(row_count)[:, None], outcome.weight
        )
        sums = np.bincount(cells.ravel(), weight.ravel(), row_count * count)
        return np.asarray(sums.reshape(row_count, count) / cells.shape[1])

    def _drawn(self, outcome: Outcome, values: list[Floats], check: Callable[[], None]) -> Floats:
        step, bins = self.program[outcome.at], self.bins
        kind, shift, scale = DISTRIBUTIONS[step.name], outcome.shift, outcome.scale
        parts = [values[at] for at in step.operands]
        if step.name == "normal":
            shift, scale, parts = shift + scale * parts[0], scale * parts[1], []
        count = max(each.shape[1] for each in (outcome.weight, shift, scale, *parts))
        total, at_once = _ZERO, max(CHUNK // len(bins.states), 1)
        for start in range(0, count, at_once):
            weight, move, factor, *parameters = (
                (each if each.shape[1] == 1 else each[:, start : start + at_once])[..., None]
                for each in (outcome.weight, shift, scale, *parts)
            )
            edges = np.where(kind.is_whole | (factor == 0), bins.whole_edges, bins.edges)
            points = (edges - move) / factor
            is_turned = np.signbit(factor)
            below, above = kind.tails(points, *parameters)
            if is_turned.any():
                below, above = np.where(is_turned, above, below), np.where(is_turned, below, above)
            ends = [(0, 0), (0, 0), (1, 1)]
            masses = between(
                np.pad(below, ends, constant_values=(0, 1)),
                np.pad(above, ends, constant_values=(1, 0)),
            )
            total = total + np.where(weight > 0, weight * masses, 0).sum(axis=1)
            check()
        return np.asarray(total / count)


def _require(holds: Flags, outcome: Outcome, step: Instruction, fault: str, rows: Integers) -> None:
    if (is_wrong := ~holds & (outcome.weight > 0)).any():
        raise FormulaError(f"This {fault}.", step.span, int(rows[np.argwhere(is_wrong)[0, 0]]))
