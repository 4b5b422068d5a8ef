"""The part of the log likelihood that one node contributes, given EM's expected counts."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from jtdesk.analysis.data.fitting.fitted_values import Estimates, Sparse, binomial, chance, sums_by
from jtdesk.lowering.measured_cases import measure_family
from jtdesk.model.accumulator import Accumulator
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, CaseRows, States, distinct_rows
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import table_of

_STEP = 2e-3
"""Of a difference quotient, in widths of the prior."""
_NEAR = 0.15
"""Within so many standard errors, the last differences serve again."""


class Inferred(NamedTuple):
    """A family's expected counts from the cases with gaps."""

    cells: Floats
    measured: Floats


class Quadratic(NamedTuple):
    slopes: Floats
    information: Floats
    """A square matrix, or its diagonal if that is all."""
    cases: Floats
    """Those that bear on each number."""
    sandwich: Floats
    """Each number's information, in a form that cases far from the recipe do not inflate."""

    @property
    def diagonal(self) -> Floats:
        return self.information if self.information.ndim == 1 else self.information.diagonal()


class FamilyCases:
    """What the cases say of one family. Its *entries* are what EM counts: the cells of the table,
    or a gate's leak and effects, and then the cells that each case's measurements change.
    """

    def __init__(self, family: Family, progress: Progress) -> None:
        self._family, self._progress = family, progress
        self._is_gate = isinstance(family.node.definition, NoisyMax) and bool(family.parents)
        self._has_table = equation_of(family) is None
        self._uses_table = True
        self._complete: list[CaseRows] = []
        self._incomplete: list[CaseRows] = []

    def add(self, cases: CaseRows, network: Network, use: NodeKey, is_inferred: bool) -> None:
        """For one use of the definition. Inferred cases come in the order of EM's counts."""
        node, members = self._family.node, (*network.node(use).parents, use)
        keys = (*node.parents, node.key) if node.definition.uses_measurements else ()
        pairs = zip(keys, members, strict=False)
        values = {key: cases.values[member] for key, member in pairs if member in cases.values}
        columns = [network.index[member] for member in members]
        own = CaseRows(cases.states[:, columns], cases.weights, cases.numbers, values=values)
        if is_inferred:
            self._incomplete += [own] if values or not self._has_table else []
        elif len(own := own.where((own.states != MISSING).all(axis=1))):
            firsts, kinds = distinct_rows(own.states, *own.values.values())
            own, weights = own.where(firsts), sums_by(kinds, own.weights)
            self._complete.append(CaseRows(own.states, weights, own.numbers, values=own.values))

    @cached_property
    def _known(self) -> CaseRows:
        none = np.zeros((0, len(self._family.parents) + 1), np.int16)
        return CaseRows.joined([CaseRows(none, np.zeros(0), np.zeros(0, int)), *self._complete])

    @cached_property
    def _all(self) -> CaseRows:
        return CaseRows.joined([*self._incomplete, self._known])

    def logs(self, family: Family) -> Floats:
        """Of each entry, under this family's definition. Raises ModelError or FindingError."""
        recipe, cells, measured = family.node.definition, np.zeros(0), np.zeros(0)
        if isinstance(recipe, NoisyMax) and self._is_gate:
            cells = recipe.accumulator(family).rows.ravel().clip(1e-300)
        elif self._has_table and not self._uses_table:
            cells = np.ones(family.cell_count)
        elif self._has_table:
            cells = table_of(family, self._progress).probabilities.ravel()
        with np.errstate(divide="ignore"):
            if self._all.values or not self._has_table:
                cases, _, numbers, scales = self._measured(family, self._all)
                measured = np.log(numbers) + scales[cases]
            return np.append(np.log(cells), measured)

    def narrow_to(self, counts: Floats) -> None:
        """A formula's table is slow to work out, and of no use if every case has a value."""
        self._uses_table = not self._all.values or counts[: self._family.cell_count].sum() > 1e-6

    def laid_out(self, inferred: Inferred | None, length: int) -> Floats:
        """As counts of all the entries."""
        if inferred is None:
            return np.zeros(length)
        counts = np.append(inferred.cells if self._has_table else [], inferred.measured)
        return np.pad(counts, (0, length - len(counts)))

    def _measured(
        self, family: Family, cases: CaseRows
    ) -> tuple[Integers, Integers, Floats, Floats]:
        return measure_family(family, cases.states, cases.values, self._progress)

    @cached_property
    def _counted(self) -> tuple[Floats, Floats]:
        """The complete cases' counts of the cells, and of their own measured entries."""
        known, family = self._known, self._family
        is_measured = np.zeros(len(known), bool)
        is_measured[self._measured(family, known)[0]] = True
        counts, plain = np.zeros(0), known.where(~is_measured)
        if self._has_table:
            shape = (*family.parent_sizes, len(family.node.states))
            cells = np.ravel_multi_index(tuple(plain.states.T), shape)
            counts = sums_by(cells, plain.weights, family.cell_count)
        return counts, known.weights[is_measured]

    def complete(self, family: Family, logs: Floats) -> tuple[Floats, Floats, Floats]:
        """The complete cases' counts of the entries, and log likelihoods with their weights."""
        if isinstance(gate := family.node.definition, NoisyMax) and self._is_gate:
            own = gate.accumulator(family)
            levels = np.argsort(own.outcomes)[self._known.states[:, -1]]
            weights = self._known.weights
            return *_gate_counts(own, self._acting, levels, weights), weights
        (cells, measured), counts = self._counted, np.zeros(len(logs))
        counts[: len(cells)] = cells
        counts[len(counts) - len(measured) :] += measured
        return counts, logs[counts > 0], counts[counts > 0]

    @cached_property
    def _acting(self) -> Sparse:
        """For each complete case, the rows of the gate that act in it."""
        states: States = self._known.states
        starts = np.cumsum([1, *self._family.parent_sizes[:-1]])
        rows = np.column_stack([np.zeros(len(states), int), states[:, :-1] + starts])
        cases, columns = np.nonzero(np.isin(rows, gate_rows(self._family)))
        shape = len(states), 1 + sum(self._family.parent_sizes)
        return scipy.sparse.csr_array((np.ones(len(cases)), (cases, rows[cases, columns])), shape)

    def bearing(self, is_moved: Flags) -> Flags:
        """The entries of the cases that bear on a number: whole rows, if it moves any cell."""
        width = len(self._family.node.states)
        count = len(is_moved) if self._is_gate else self._family.cell_count * self._has_table
        rows = is_moved[:count].reshape(-1, width).any(axis=1)
        return np.append(rows.repeat(width), is_moved[count:])


def gate_rows(family: Family) -> Integers:
    """Of a noisy gate's leak and listed causes, among the leak and all its parents' states."""
    gate = family.node.definition
    assert isinstance(gate, NoisyMax)
    listed = (key in gate.effects.get(p.key, ()) for p in family.parents for key in p.state_keys)
    return np.flatnonzero([True, *listed])


def _gate_counts(
    gate: Accumulator, acting: Sparse, levels: Integers, weights: Floats
) -> tuple[Floats, Floats]:
    """How often each row caused each level, and each case's log likelihood.

    The chance of at most a level is a product over the rows that act.
    """
    at_most, cases = gate.rows.cumsum(axis=1).clip(1e-300, 1), np.arange(len(levels))
    logs = np.column_stack([acting @ np.log(at_most), np.full(len(levels), -np.inf)])
    own = logs[cases, levels]
    exact = -np.expm1(logs[cases, levels - 1] - own)
    is_possible = (exact > 0) & (own > -600)
    exact[~is_possible] = 1
    slopes = np.zeros(logs.shape)
    slopes[cases, levels] = weights * is_possible / exact
    slopes[cases, levels - 1] = weights * is_possible * (1 - 1 / exact)
    counts = gate.counts(acting.T @ slopes[:, :-1]).ravel()
    return counts, np.where(is_possible, own + np.log(exact), -np.inf)


class AnyRecipe:
    """Works for every recipe, by working out its entries for slightly other numbers."""

    def __init__(
        self,
        places: Integers,
        cases: FamilyCases,
        estimates: Estimates,
        logs: Callable[[Floats], Floats | None],
    ) -> None:
        """`logs` gives the entries' logs, or None where the recipe is not valid.

        Here, a point has only the numbers at `places`.
        """
        self.places, self._cases, self._estimates, self._logs = places, cases, estimates, logs
        self._last: tuple[Floats, Floats, Floats] | None = None
        """A point, and the derivatives there."""

    def values(self, point: Floats, counts: Floats) -> Floats:
        """The log likelihood, shared out among the numbers."""
        logs = self._logs(point)
        value = -np.inf if logs is None else counts[counts > 0] @ logs[counts > 0]
        return np.full(len(self.places), value / len(self.places))

    def _moved(self, point: Floats, at: int, step: float) -> Floats | None:
        moved = point.copy()
        moved[at] += step
        return self._logs(moved)

    def _derivatives(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """With the point, each entry's first and second derivative in each number."""
        here = self._logs(point)
        assert here is not None
        first, second = np.zeros((2, len(self.places), len(here)))
        for row in range(len(point)):
            sides = ((sign, self._moved(point, row, sign * _STEP)) for sign in (1, -1))
            with np.errstate(invalid="ignore"):
                slopes = [
                    (logs - here) / (sign * _STEP) for sign, logs in sides if logs is not None
                ]
                if slopes:
                    first[row] = (slopes[0] + slopes[-1]) / 2
                    second[row] = (slopes[0] - slopes[-1]) / _STEP
        first, second = np.nan_to_num([first, second], posinf=0, neginf=0)
        return point, first, second

    def quadratic(self, point: Floats, counts: Floats) -> Quadratic:
        """The curvature in each number is exact. Their correlations are those of the scores."""
        centre, first, second = self._last = self._last or self._derivatives(point)
        if (np.abs(point - centre) * np.sqrt(np.abs(second @ counts) + 1)).max() > _NEAR:
            centre, first, second = self._last = self._derivatives(point)
        outer, curvatures = (first * counts) @ first.T, -second @ counts
        squares = np.maximum(outer.diagonal(), 1e-300)
        scales = np.sqrt(np.where(curvatures > 0, curvatures / squares, 1))
        sizes = np.abs(first)
        is_moved = sizes > np.maximum(1e-7 * sizes.max(axis=1, keepdims=True, initial=0), 1e-11)
        cases = np.array([counts @ self._cases.bearing(flags) for flags in is_moved])
        information = outer * np.outer(scales, scales)
        slopes, estimates = first @ counts, self._estimates
        in_values = curvatures + slopes * (estimates.widths * estimates.is_log)[self.places]
        larger = np.maximum(np.abs(curvatures), np.abs(in_values))
        sandwich = larger * np.minimum(larger / squares, 1)
        return Quadratic(slopes - information @ (point - centre), information, cases, sandwich)

    def skews(self, point: Floats, counts: Floats) -> Floats:
        """The third derivative over the second."""
        skews = 1 - 2 * chance(self._estimates.log_odds(point, self.places))
        for row in np.flatnonzero(~self._estimates.is_odds[self.places]).tolist():
            logs = [self._moved(point, row, step) for step in (-0.2, -0.1, 0.1, 0.2)]
            a, b, c, d = (
                np.nan if e is None else float(counts[counts > 0] @ e[counts > 0]) for e in logs
            )
            if np.isfinite(a + b + c + d) and (second := (a - b - c + d) / 0.03) < -1e-9:
                skews[row] = np.clip((d - 2 * c + 2 * b - a) / 0.002 / second, -2, 2)
        return skews


class GateStrengths:
    """A noisy gate's own numbers, each of which has counts for and against it."""

    def __init__(
        self, places: Integers, family: Family, positions: list[int], estimates: Estimates
    ) -> None:
        self.places, self._positions, self._estimates = places, positions, estimates
        gate, self._rows = family.node.definition, gate_rows(family)
        assert isinstance(gate, NoisyMax)
        # A gate without parents is counted as a table.
        outcomes = gate.accumulator(family).outcomes
        self._levels = list(range(len(outcomes))) if family.parents else outcomes

    def _events(self, counts: Floats) -> tuple[Floats, Floats]:
        rows = counts.reshape(-1, len(self._levels))[self._rows][:, self._levels]
        yes, no = rows[:, 1:], rows.cumsum(axis=1)[:, :-1]
        return yes.ravel()[self._positions], no.ravel()[self._positions]

    def _log_odds(self, point: Floats) -> Floats:
        return self._estimates.log_odds(point, self.places)

    def values(self, point: Floats, counts: Floats) -> Floats:
        return binomial(*self._events(counts), self._log_odds(point))[0]

    def quadratic(self, point: Floats, counts: Floats) -> Quadratic:
        yes, no = self._events(counts)
        _, slopes, information = binomial(yes, no, self._log_odds(point))
        return Quadratic(slopes, information, yes + no, information)

    def skews(self, point: Floats, counts: Floats) -> Floats:
        return 1 - 2 * chance(self._log_odds(point))
