"""Working out a formula's rows.

1. Each row is tried at many points spread over its parents' intervals.
2. The plain values are worked out from the words up.
3. The result is followed down through choices, shifts and scales to states, numbers and
   distributions, each of which adds its mass to the node's states.
"""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.recipes.distributions import DISTRIBUTIONS, between, is_chance
from jtdesk.model.recipes.formula.functions import CHOICES
from jtdesk.model.recipes.formula.program import (
    CONSTANT,
    OWN_STATE,
    PARENT,
    PARENT_STATE,
    Instruction,
)
from jtdesk.model.recipes.formula.scales import Bins, Scale, has_numbers, spread_points
from jtdesk.model.recipes.formula.words import OWN, FormulaError

MOST_WORK = 2_000_000_000
"""In steps of plain arithmetic on one number."""
MOST_SECONDS = 30
_POINT_COUNTS = (4000, 2000, 1000, 400)
_EASY_WORK = 300_000_000
_GLANCE_WORK = 300_000
_CHUNK = 1_000_000
_ONE, _ZERO = np.ones((1, 1)), np.zeros((1, 1))


@dataclass(frozen=True)
class _Outcome:
    """The result is `shift + scale × instruction`, with the probability `weight`."""

    at: int
    weight: Floats
    shift: Floats
    scale: Floats


class Evaluation:
    """Its rows count through the parents that the formula uses, and all states, in key order."""

    def __init__(
        self, program: Sequence[Instruction], scales: Mapping[NodeKey, Scale], if_true: StateKey
    ) -> None:
        self.program = program
        used = (each.parent for each in program if each.name in (PARENT, PARENT_STATE))
        self.states = {key: sorted(scales[key]) for key in (*dict.fromkeys(used), OWN)}
        self.parents = list(self.states)[:-1]
        self.sizes = [len(self.states[key]) for key in self.parents]
        self._row_count = math.prod(self.sizes)
        self._stretches = {
            key: np.array([scales[key][state] for state in self.states[key]])
            for key in dict.fromkeys(each.parent for each in program if each.name == PARENT)
        }
        self._varying = [key for key, each in self._stretches.items() if np.ptp(each, 1).any()]
        own = scales[OWN]
        verdicts = {key: (float(key == if_true),) * 2 for key in own}
        stretches = own if has_numbers(own) else verdicts
        self._bins = Bins.of([stretches[key] or (0.0, 0.0) for key in self.states[OWN]])
        drawn = [DISTRIBUTIONS[each.name] for each in program if each.name in DISTRIBUTIONS]
        pieces = len(self._bins.states)
        self._width = len(program) + pieces * bool(drawn)
        each_point = 3 * len(program) + 20 + pieces * sum(each.cost for each in drawn)
        work = self._row_count * each_point
        counts = _POINT_COUNTS if self._varying else (1,)
        self._point_count = next((n for n in counts if n * work <= _EASY_WORK), counts[-1])
        total = work * self._point_count + self._row_count * pieces
        if total > MOST_WORK:
            raise FormulaError(
                "The formula would take too long. Use fewer parents or states, or work out a "
                "part of it in a node of its own."
            )

    def glance(self) -> None:
        """Raise FormulaError for a fault that a quick look at some rows and points finds."""
        points = self._points()
        if self._varying:
            ends = (*points.argmin(axis=1), *points.argmax(axis=1))
            points = points[:, [*range(0, self._point_count, 199), *ends]]
        count = max(_GLANCE_WORK // (points.shape[1] * len(self.program)), 2)
        rows = np.linspace(0, self._row_count - 1, min(count, self._row_count)).astype(np.int64)
        with np.errstate(all="ignore"):
            list(self._outcomes(self._values(rows, points), rows))

    def masses(self) -> tuple[Floats, Floats]:
        """Each row, and how much of it fell outside the states. Raises FormulaError."""
        deadline, points, bins = time.monotonic() + MOST_SECONDS, self._points(), self._bins
        result = np.zeros((self._row_count, len(self.states[OWN])))
        outside = np.zeros(self._row_count)
        at_once = max(_CHUNK // (self._point_count * self._width), 1)
        for start in range(0, self._row_count, at_once):
            rows = np.arange(start, min(start + at_once, self._row_count))
            pieces = np.zeros((len(rows), len(bins.states)))
            with np.errstate(all="ignore"):
                values = self._values(rows, points)
                for outcome in self._outcomes(values, rows):
                    if (step := self.program[outcome.at]).name == OWN_STATE:
                        result[rows, int(step.value)] += outcome.weight.mean(axis=1)
                    elif step.is_plain:
                        pieces += self._counted(outcome, values[outcome.at], len(rows))
                    else:
                        pieces += self._drawn(outcome, values, deadline)
            np.add.at(result[start : start + at_once].T, bins.states, pieces.T)
            outside[rows] = pieces @ bins.is_outside
            _check_time(deadline)
        totals = result.sum(axis=1, keepdims=True)
        if not (is_sound := np.abs(totals - 1) < 1e-6).all():
            fault = "The numbers here are too large or too small to work with."
            raise FormulaError(fault, self.program[-1].words, int(is_sound.argmin()))
        return result / totals, outside

    def _points(self) -> Floats:
        return spread_points(self._point_count, len(self._varying)) if self._varying else _ONE

    def _values(self, rows: Integers, points: Floats) -> list[Floats]:
        """For each plain instruction, an array that broadcasts to (rows, points)."""
        given, rest = {}, rows
        for key, size in zip(self.parents[::-1], self.sizes[::-1], strict=True):
            rest, given[key] = np.divmod(rest, size)
        values: list[Floats] = []
        for step in self.program:
            parts = [values[at] for at in step.operands]
            if step.function is not None:
                value = step.function.apply(*parts)
            elif step.name == CONSTANT:
                value = _ONE * step.value
            elif step.name == PARENT_STATE:
                value = given[step.parent][:, None].astype(np.float64)
            elif step.name == PARENT:
                value, high = self._stretches[step.parent][given[step.parent]].T[..., None]
                if step.parent in self._varying:
                    value = value + (high - value) * points[self._varying.index(step.parent)]
            elif step.name == "if" and step.is_plain:
                value = np.where(parts[0] == 1, parts[1], np.where(parts[0] == 0, parts[2], np.nan))
            else:
                value = _ZERO
            values.append(value)
        return values

    def _outcomes(self, values: list[Floats], rows: Integers) -> Iterator[_Outcome]:
        waiting = [_Outcome(len(self.program) - 1, _ONE, _ZERO, _ONE)]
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
                    raise self._blame(at, is_wrong, values, rows)
            parts = [values[at] for at in inputs]
            if is_choice:
                _require(is_chance(parts[0]), outcome, step, "needs a chance between 0 and 1", rows)
                share = np.where(weight > 0, parts[0], 0)
                for at, part in zip(step.operands[1:], (share, 1 - share), strict=True):
                    waiting.append(_Outcome(at, weight * part, shift, scale))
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
                waiting.append(_Outcome(drawn, weight, shift + scale * move, scale * factor))

    def _blame(self, at: int, is_wrong: Flags, values: list[Floats], rows: Integers) -> Exception:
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
        return FormulaError(f"This {fault}.", step.words, int(rows[row]))

    def _counted(self, outcome: _Outcome, value: Floats, row_count: int) -> Floats:
        count = len(self._bins.states)
        result = outcome.shift + outcome.scale * value
        pieces = np.searchsorted(self._bins.whole_edges, result, side="right")
        cells, weight = np.broadcast_arrays(
            pieces + count * np.arange(row_count)[:, None], outcome.weight
        )
        sums = np.bincount(cells.ravel(), weight.ravel(), row_count * count)
        return np.asarray(sums.reshape(row_count, count) / cells.shape[1])

    def _drawn(self, outcome: _Outcome, values: list[Floats], deadline: float) -> Floats:
        step, bins = self.program[outcome.at], self._bins
        kind, shift, scale = DISTRIBUTIONS[step.name], outcome.shift, outcome.scale
        parts = [values[at] for at in step.operands]
        if step.name == "normal":
            shift, scale, parts = shift + scale * parts[0], scale * parts[1], []
        count = max(each.shape[1] for each in (outcome.weight, shift, scale, *parts))
        total, at_once = _ZERO, max(_CHUNK // len(bins.states), 1)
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
            _check_time(deadline)
        return np.asarray(total / count)


def _require(
    holds: Flags, outcome: _Outcome, step: Instruction, fault: str, rows: Integers
) -> None:
    if (is_wrong := ~holds & (outcome.weight > 0)).any():
        raise FormulaError(f"This {fault}.", step.words, int(rows[np.argwhere(is_wrong)[0, 0]]))


def _check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise FormulaError(f"The formula takes more than {MOST_SECONDS} seconds, the limit.")
