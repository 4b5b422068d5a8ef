"""A node's equation, worked out at many points at once. NaN stands for "no answer"."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.errors import FindingError, JtdeskError, ModelError
from jtdesk.model.measurements import (
    MeasuredTable,
    Measurements,
    Range,
    fill_far_tails,
    from_logs,
    with_far_cells,
)
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.numeric_states import reaches, spans, spans_within
from jtdesk.model.recipes.formula.distribution_mixtures import ATOM, Branch
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS, is_chance, normal_tails
from jtdesk.model.recipes.formula.equation import Equation
from jtdesk.model.recipes.formula.functions import CHOICES
from jtdesk.model.recipes.formula.linear import Linear, NotLinear, linear_form
from jtdesk.model.recipes.formula.quantiles import quantile
from jtdesk.model.recipes.formula.scales import Bins, has_numbers
from jtdesk.model.recipes.formula.tokens import OWN
from jtdesk.model.recipes.formula.type_checking import CONSTANT, OWN_STATE, PARENT, PARENT_STATE

_NO_NOISE = np.zeros((0, 1))


class Points(NamedTuple):
    """What the parents are at each point."""

    size: int
    states: Mapping[NodeKey, Integers]
    """Positions, of the discrete ones."""
    numbers: Mapping[NodeKey, Floats] = {}
    """Of the continuous ones that are not measured."""
    noise: Floats = _NO_NOISE
    """Normal scores, as (slot, point)."""


def every_row(nodes: list[Node]) -> Points:
    """The last node is fastest."""
    sizes = [len(node.states) for node in nodes]
    count = math.prod(sizes)
    positions = np.unravel_index(np.arange(count), sizes) if nodes else ()
    return Points(count, {node.key: each for node, each in zip(nodes, positions, strict=True)})


def known_range(node: Node, measurements: Measurements) -> Range | None:
    """What a measurement and the node's bounds say together."""
    known = measurements.get(node.key)
    if node.bounds is None:
        return known
    return Range(*node.bounds).shared_with(known or Range())


class Conditional:
    """The distribution of a node given its parents, of which some may be measured."""

    def __init__(self, family: Family, equation: Equation, measurements: Measurements) -> None:
        self.node, self.equation, self._program = family.node, equation, equation.program
        self._parents = {p.key: p for p in family.parents if p.key in equation.scales}
        known = {key: measurements[key] for key in self._parents if key in measurements}
        self.discrete = [p for p in self._parents.values() if not p.is_continuous]
        self.values = {key: each.low for key, each in known.items() if each.is_value}
        self.hidden = [
            k for k, p in self._parents.items() if p.is_continuous and k not in self.values
        ]
        """The continuous parents without a value."""
        self.known = known_range(self.node, measurements)
        is_observed = self.node.is_continuous and self.known is not None and self.known.is_value
        self.value = self.known.low if self.known and is_observed else None
        self._stretches: dict[NodeKey, Floats] = {}
        used = {step.parent for step in self._program if step.name == PARENT}
        for parent in (each for each in self.discrete if each.key in used):
            own = [equation.scales[parent.key][key] for key in parent.state_keys]
            is_known = parent.key in known and spans(parent)
            stretches = spans_within(parent, known[parent.key]) if is_known else own
            self._stretches[parent.key] = np.array(stretches, np.float64)
        self.varying = [key for key, each in self._stretches.items() if np.ptp(each, 1).any()]
        """The parents that are taken as uniform over an interval. They have the last slots."""
        self.slots = equation.slots[-1] + len(self.varying)
        self.is_closed = equation.is_closed[-1] and not self.varying
        """Whether `branches` needs no noise."""
        self.is_plain = self.is_closed and not self.hidden
        """Whether it has a `table`."""
        self._form: Linear | None = None
        """Kept where no row changes it, as making it is most of a click on a Gaussian model."""

    @property
    def is_hidden(self) -> bool:
        return self.node.is_continuous and self.value is None

    def draw(self, points: Points) -> Floats:
        """The node's number at each point."""
        with np.errstate(all="ignore"):
            number = self.number(len(self._program) - 1, 0, points, np.arange(points.size))
        return np.broadcast_to(np.where(np.isfinite(number), number, np.nan), points.size)

    def number(self, at: int, slot: int, points: Points, some: Integers) -> Floats:
        """An instruction's value at some of the points, or one value for them all."""
        step = self._program[at]
        if step.name == CONSTANT:
            return np.array([step.value], np.float64)
        if step.name in (PARENT, PARENT_STATE):
            return self._parent(step.parent, step.name == PARENT, points, some)
        operands = list(zip(step.operands, self.equation.first_slots(at, slot), strict=True))
        if step.name in CHOICES:
            share = np.broadcast_to(self.number(*operands[0], points, some), len(some))
            is_first = share == 1
            if step.name == "chance":
                is_first = is_first | (normal_tails(points.noise[slot][some])[0] < share)
            result = np.full(len(some), np.nan)
            for operand, is_taken in zip(operands[1:], (is_first, ~is_first), strict=True):
                if len(taken := np.flatnonzero(is_taken & is_chance(share))):
                    result[taken] = self.number(*operand, points, some[taken])
            return result
        parts = [self.number(*operand, points, some) for operand in operands]
        if step.function is not None:
            return np.asarray(step.function.apply(*parts), np.float64)
        if step.name not in DISTRIBUTIONS:
            return np.zeros(1)
        z = _of(points.noise[slot], some)
        is_valid = DISTRIBUTIONS[step.name].is_valid(*parts) & np.isfinite(sum(parts))
        if is_valid.all():
            return quantile(step.name, z, *parts)
        is_valid, z, *parts = np.broadcast_arrays(is_valid, z, *parts)
        result = np.full(len(some), np.nan)
        if is_valid.any():
            result[is_valid] = quantile(step.name, *(each[is_valid] for each in (z, *parts)))
        return result

    def _parent(self, key: NodeKey, as_number: bool, points: Points, some: Integers) -> Floats:
        parent = self._parents[key]
        if parent.is_continuous:
            is_known = key in self.values
            number = np.array([self.values[key]]) if is_known else _of(points.numbers[key], some)
            if as_number:
                return number
            positions = interval_of(parent, number)
        else:
            positions = points.states[key][some]
        if not as_number:
            return np.argsort(np.argsort(parent.state_keys)).astype(np.float64)[positions]
        low, high = self._stretches[key][positions].T
        if key not in self.varying:
            return np.asarray(low)
        z = points.noise[self.equation.slots[-1] + self.varying.index(key)][some]
        return np.asarray(low + (high - low) * normal_tails(z)[0])

    def linear(self, rows: Points) -> Linear:
        """In the hidden parents that `rows` does not fix. Raises NotLinear."""
        if self.varying or not self.node.is_continuous or self.has_range:
            raise NotLinear
        unknowns, every = set(self.hidden) - rows.numbers.keys(), np.arange(rows.size)
        is_alike = not self.discrete and len(unknowns) == len(self.hidden)
        if is_alike and self._form is not None:
            return self._form
        form = linear_form(self._program, unknowns, lambda at: self.number(at, 0, rows, every))
        if not np.isfinite(sum(form.slopes.values(), form.constant + form.variance)).all():
            raise self.failure()
        if is_alike:
            self._form = form
        return form

    def branches(self, points: Points) -> Iterator[Branch]:
        """The last distribution is left as it is, and others are drawn. Ignore NumPy's warnings.

        A point without an answer is in no branch. One of the node's states is named by its rank.
        """
        ones, one, zero = np.ones(points.size), np.ones(1), np.zeros(1)
        waiting = [(len(self._program) - 1, 0, np.arange(points.size), ones, 0 * ones, ones)]
        for at, slot, some, weight, shift, scale in waiting:
            step, last = self._program[at], self.equation.last[at]
            operands = list(zip(step.operands, self.equation.first_slots(at, slot), strict=True))
            if step.name in CHOICES:
                share = np.broadcast_to(self.number(*operands[0], points, some), len(some))
                for operand, part in zip(operands[1:], (share, 1 - share), strict=True):
                    if len(taken := np.flatnonzero((part > 0) & is_chance(part))):
                        arrays = (each[taken] for each in (some, weight * part, shift, scale))
                        waiting.append((*operand, *arrays))  # type: ignore[arg-type]
                continue
            if last is not None:
                place = step.operands.index(last)
                other = self.number(*operands[1 - place], points, some) if operands[1:] else one
                move, factor = {
                    "+": (other, one),
                    "-": (other, -one) if place else (-other, one),
                    "*": (zero, other),
                    "/": (zero, 1 / other),
                    "negative": (zero, -one),
                    "positive": (zero, one),
                }[step.name]
                waiting.append(
                    (*operands[place], some, weight, shift + scale * move, scale * factor)
                )
                continue
            name, parts, is_valid = "normal", [], np.ones(len(some), bool)
            if step.name in DISTRIBUTIONS:
                name, parts = step.name, [self.number(*each, points, some) for each in operands]
                is_valid &= DISTRIBUTIONS[name].is_valid(*parts)
                if name == "normal":
                    shift, scale, parts = shift + scale * parts[0], scale * parts[1], []
            elif step.name == OWN_STATE:
                name, shift = OWN_STATE, shift + step.value
            else:
                shift, scale = shift + scale * self.number(at, slot, points, some), 0 * scale
            is_valid &= np.isfinite(sum(parts, shift + scale))
            columns = [each[:, None] for each in np.broadcast_arrays(weight, shift, scale, *parts)]
            branch = Branch(some, columns[0], columns[1], columns[2], name, tuple(columns[3:]))
            yield branch if is_valid.all() else branch.chosen(is_valid)

    @cached_property
    def bins(self) -> Bins:
        """What lies outside the `known` range is one more state, the last."""
        node, own = self.node, self.equation.scales[OWN]
        if node.is_continuous:
            own = reaches(node)
        elif not has_numbers(own):
            own = {key: (float(key == self.equation.if_true),) * 2 for key in own}
        bins = Bins.of([own[key] or (0.0, 0.0) for key in node.state_keys])
        return bins.within(self.known, len(node.states)) if self.has_range and self.known else bins

    @property
    def has_range(self) -> bool:
        """A discrete node's range is weighed by its states."""
        return self.is_hidden and self.known is not None

    def logs(
        self, points: Points, blur: float = 0.0, values: Floats | None = None
    ) -> tuple[Floats, Floats, bool]:
        """The log of each state's chance, or of the value's likelihood, as (point, state).

        Also the chance of no answer at each point, and whether the value has a probability.
        `values` give each point its own.
        """
        count, lost, has_atom = len(self.node.states), np.ones(points.size), False
        logs = np.full(points.size, -np.inf)
        masses = np.zeros((points.size, count + 1 if self.value is None else 0))
        by_rank = np.argsort(self.node.state_keys)
        with np.errstate(all="ignore"):
            for branch in self.branches(points):
                some, weight = branch.points, branch.weight
                lost[some] -= weight[:, 0]
                if not len(some):
                    continue
                if self.value is not None:
                    value = self.value if values is None else values[some, None]
                    own, is_atom = branch.log_likelihood(value, blur)
                    logs[some], has_atom = np.logaddexp(logs[some], own), has_atom or is_atom
                elif branch.name == OWN_STATE:
                    masses[some, by_rank[int(branch.shift[0, 0])]] += weight[:, 0]
                else:
                    to_states = np.eye(count + 1)[self.bins.states]
                    masses[some] += weight * (branch.masses(self.bins) @ to_states)
            if self.value is None:
                return self._with_far_tails(np.log(masses[:, :count]), points), lost, False
        if self.known and self.known.low > self.known.high:
            logs[:] = -np.inf
        return np.repeat(logs[:, None], count, axis=1), lost, has_atom

    def _with_far_tails(self, logs: Floats, points: Points) -> Floats:
        def at_value(value: float) -> tuple[int, Floats]:
            densities = np.full(points.size, -np.inf)
            for branch in (each for each in self.branches(points) if len(each.points)):
                np.logaddexp.at(densities, branch.points, branch.log_likelihood(value)[0])
            return interval_of(self.node, np.array([value]))[0], densities

        if self.has_range and self.known and (logs.max(axis=1) == -np.inf).any():
            fill_far_tails(logs, self.known, at_value)
        return logs

    def without_underflow(self, cells: Floats, parents: Sequence[Node]) -> Floats:
        """Its table over these parents, in which only an impossible state has 0."""
        names = {step.name for step in self._program}
        if cells.all() or not self.is_plain or not names & DISTRIBUTIONS.keys() - {"bernoulli"}:
            return cells
        logs = np.full(cells.shape, -np.inf)
        with np.errstate(all="ignore"):
            for branch in self.branches(every_row(list(parents))):
                if branch.name != OWN_STATE:
                    far = branch.far_logs(self.bins) + np.log(branch.weight)
                    np.maximum.at(logs, (branch.points[:, None], self.bins.states), far)
            return with_far_cells(cells, logs)

    def table(self) -> MeasuredTable:
        """Over the `discrete` parents."""
        logs, lost, has_atom = self.logs(every_row(self.discrete))
        if lost.max() > 1e-9:
            raise self.failure()
        if self.value is None and not self.has_range:
            cells = self.without_underflow(np.exp(logs), self.discrete)
            return MeasuredTable(np.ravel(cells / cells.sum(axis=1, keepdims=True)))
        return scaled_table(logs - ATOM * has_atom, self.value is not None and not has_atom)

    def failure(self, share: float | None = None) -> JtdeskError:
        lead = f"The formula of “{self.node.label}” has no answer"
        advice = "Look for a division by 0, a root or logarithm below 0, or a spread below 0."
        if share is not None:
            return ModelError(f"{lead} about {100 * share:.2g}% of the time. {advice}")
        if entered := " and ".join(f"“{self._parents[key].label}”" for key in self.values):
            return FindingError(f"{lead} for what was entered for {entered}. {advice}")
        return ModelError(f"{lead}. {advice}")


def scaled_table(logs: Floats, is_density: bool) -> MeasuredTable:
    top = float(logs.max()) if logs.max() > -np.inf else 0.0
    return MeasuredTable(np.ravel(from_logs(logs - top)), True, top, is_density)


def interval_of(node: Node, numbers: Floats) -> Integers:
    """The position of the state that holds each number of a continuous node."""
    intervals = reaches(node)
    starts = np.array([intervals[key][0] for key in node.state_keys])
    order = np.argsort(starts)
    return np.asarray(order[np.searchsorted(starts[order][1:], numbers, side="right")])


def _of(values: Floats, some: Integers) -> Floats:
    return values if len(values) == len(some) else values[some]
