"""Utilities as numbers over the chance and decision nodes that they rest on.

A formula is worked out as a sum of products of small tables. Only what is neither a sum nor a
product, such as the least of two utilities, needs one table over all that it rests on.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.utility import FORBIDDEN, LARGEST, UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey, NodeKind
from jtdesk.model.recipes.formula.functions import ARITHMETIC
from jtdesk.model.recipes.formula.scales import spread_points
from jtdesk.model.recipes.formula.type_checking import CONSTANT, PARENT, PARENT_STATE, Instruction

_POINT = -1
"""Takes a node's place for the axis of the points at which parents' intervals are tried."""
_POINT_COUNT = 1000
_MOST_PRODUCTS = 256


class UtilityFormulaError(ModelError):
    """The formula of `node` (a key) cannot be worked out."""

    def __init__(self, message: str, node: NodeKey) -> None:
        super().__init__(message)
        self.node = node


class UtilityFactor(NamedTuple):
    nodes: tuple[NodeKey, ...]
    values: Floats
    """An axis for each of the nodes, with the states in their order."""


class UtilityTerm(NamedTuple):
    """The weight times the product of the factors, of which there may be none."""

    weight: float
    factors: tuple[UtilityFactor, ...] = ()


_Sum = list[UtilityTerm]


def utility_terms(network: Network, keys: Iterable[NodeKey] | None = None) -> list[UtilityTerm]:
    """Terms that add up to these utility nodes, or by default to the total.

    What is unfilled counts as 0. What is forbidden is so whatever its weight, and comes as a term
    of its own: the weight 1 and one factor of 0 and FORBIDDEN. All other terms are finite.
    Raises UtilityFormulaError.
    """
    wanted = [node.key for node in network.final_utilities] if keys is None else list(keys)

    def among(keys: Iterable[NodeKey]) -> set[NodeKey]:
        return {key for key in keys if network.node(key).kind is NodeKind.UTILITY}

    needed = reachable(among(wanted), lambda key: among(network.node(key).parents))
    order = TopologicalSorter(
        {key: needed.intersection(network.node(key).parents) for key in sorted(needed)}
    )
    sums: dict[NodeKey, _Sum] = {}
    forbidden = []
    for key in order.static_order():
        family = network.family(key)
        if isinstance(table := family.node.definition, UtilityTable):
            values = table.values.reshape(family.parent_sizes)
            sums[key] = _sum_of(family.node.parents, np.where(np.isfinite(values), values, 0))
            if (is_forbidden := values == FORBIDDEN).any():
                forbidden += _sum_of(family.node.parents, np.where(is_forbidden, FORBIDDEN, 0))
        else:
            try:
                with np.errstate(all="ignore"):
                    sums[key] = _Expansion(network, family, sums).result()
            except (ModelError, LimitError) as error:
                raise UtilityFormulaError(str(error), key) from None
    return [term for key in wanted for term in sums[key]] + forbidden


def tabulate(network: Network, key: NodeKey) -> UtilityFactor:
    """A utility node as one table over all that it rests on. Raises LimitError."""
    return joint(utility_terms(network, [key]), network.node(key).label)


def utility_rows(network: Network, key: NodeKey) -> Floats:
    """A value for each row of a utility that combines no others. Unfilled ones stay so."""
    family = network.family(key)
    if isinstance(table := family.node.definition, UtilityTable):
        return table.values
    if any(parent.kind is NodeKind.UTILITY for parent in family.parents):
        raise ModelError(f"“{family.node.label}” combines other utilities, so it has no table.")
    family.check_size()
    if family.node.definition.problem is not None:
        return UtilityTable.unfilled(family.row_count).values
    values = aligned(tabulate(network, key), family.node.parents)
    return np.broadcast_to(values, family.parent_sizes).ravel()


def joint(terms: Sequence[UtilityTerm], label: str) -> UtilityFactor:
    """The sum as one table. `label` names it if it is too large."""
    sizes = _sizes(terms, label)
    total = np.zeros(tuple(sizes.values()))
    for weight, factors in terms:
        total += math.prod((aligned(each, tuple(sizes)) for each in factors), start=weight)
    return UtilityFactor(tuple(sizes), total)


def aligned(factor: UtilityFactor, nodes: Sequence[NodeKey]) -> Floats:
    """Its values, so that they broadcast over an axis for each of these nodes."""
    sizes = dict(zip(factor.nodes, factor.values.shape, strict=True))
    values = factor.values.transpose([factor.nodes.index(key) for key in nodes if key in sizes])
    return values.reshape([sizes.get(key, 1) for key in nodes])


def _sum_of(nodes: tuple[NodeKey, ...], values: Floats) -> _Sum:
    if not nodes and values != FORBIDDEN:
        return [UtilityTerm(float(values))]
    return [UtilityTerm(1.0, (UtilityFactor(nodes, values),))]


def _scope(terms: Iterable[UtilityTerm]) -> dict[NodeKey, int]:
    factors = (factor for term in terms for factor in term.factors)
    return {
        key: size for it in factors for key, size in zip(it.nodes, it.values.shape, strict=True)
    }


def _sizes(terms: Iterable[UtilityTerm], label: str) -> dict[NodeKey, int]:
    sizes = _scope(terms)
    limits.check_cell_count(label, math.prod(sizes.values()))
    return sizes


def _scaled(terms: _Sum, by: float) -> _Sum:
    return [UtilityTerm(weight * by, factors) for weight, factors in terms]


def _is_sound(term: UtilityTerm) -> bool:
    numbers = [np.array(term.weight), *(factor.values for factor in term.factors)]
    return all((np.abs(each) <= LARGEST).all() for each in numbers)


class _Expansion:
    """Works out one formula, given the sums of the utilities that are its parents."""

    def __init__(self, network: Network, family: Family, sums: dict[NodeKey, _Sum]) -> None:
        formula = family.node.definition
        assert isinstance(formula, UtilityFormula)
        self._network, self._label, self._sums = network, family.node.label, sums
        self._scales, self._program = formula.scales, formula.program
        numbers = dict.fromkeys(step.parent for step in self._program if step.name == PARENT)
        self._varying = [key for key in numbers if np.ptp(self._stretches(key), axis=1).any()]

    def result(self) -> _Sum:
        values: list[_Sum] = []
        for step in self._program:
            values.append(self._value(step, [values[at] for at in step.operands]))
        terms = [self._averaged(term) for term in (values[-1] if values else [])]
        for term in terms:
            if not _is_sound(term):
                raise self._fault(term)
        return terms

    def _value(self, step: Instruction, parts: list[_Sum]) -> _Sum:
        match step.name:
            case "+" | "sum":
                return self._gathered([term for part in parts for term in part])
            case "mean":
                return _scaled([term for part in parts for term in part], 1 / len(parts))
            case "-":
                return self._gathered(parts[0] + _scaled(parts[1], -1))
            case "negative" | "positive":
                return _scaled(parts[0], -1 if step.name == "negative" else 1)
            case "*":
                return self._product(*parts)
            case "/" if len(parts[0]) > 1 or _scope(parts[0]).keys() - _scope(parts[1]).keys():
                inverse = self._applied(ARITHMETIC["/"].apply, [[UtilityTerm(1.0)], parts[1]])
                return self._product(parts[0], inverse)
            case "if":
                return self._choice(*parts)
        if step.function is not None:
            return self._applied(step.function.apply, parts)
        if step.name == CONSTANT:
            return [UtilityTerm(step.value)]
        if step.name == PARENT_STATE:
            keys = self._network.node(step.parent).state_keys
            ranks = np.searchsorted(sorted(keys), keys).astype(np.float64)
            return (
                [UtilityTerm(0.0)] if step.parent in self._sums else _sum_of((step.parent,), ranks)
            )
        return self._parent(step.parent) if step.name == PARENT else []

    def _stretches(self, key: NodeKey) -> Floats:
        return np.array([self._scales[key][state] for state in self._network.node(key).state_keys])

    def _parent(self, key: NodeKey) -> _Sum:
        if key in self._sums:
            return self._sums[key]
        low, high = self._stretches(key).T
        if key not in self._varying:
            return _sum_of((key,), low)
        shares = spread_points(_POINT_COUNT, len(self._varying))[self._varying.index(key)]
        return _sum_of((key, _POINT), low[:, None] + np.outer(high - low, shares))

    def _applied(self, function: Callable[..., Floats], parts: list[_Sum]) -> _Sum:
        sizes = _sizes((term for part in parts for term in part), self._label)
        values = function(*(aligned(joint(part, self._label), tuple(sizes)) for part in parts))
        return _sum_of(tuple(sizes), np.broadcast_to(values, tuple(sizes.values())).astype(float))

    def _choice(self, condition: _Sum, then: _Sum, otherwise: _Sum) -> _Sum:
        terms = [*condition, *then, *otherwise]
        if len(then) + len(otherwise) > 2 and all(map(_is_sound, terms)):
            opposite = self._applied(lambda holds: 1 - holds, [condition])
            return self._product(condition, then) + self._product(opposite, otherwise)
        return self._applied(
            lambda holds, a, b: np.where(holds == 1, a, np.where(holds == 0, b, np.nan)),
            [condition, then, otherwise],
        )

    def _product(self, left: _Sum, right: _Sum) -> _Sum:
        left, right = self._compact(left), self._compact(right)
        if min(len(left), len(right)) > 1 and len(left) * len(right) > _MOST_PRODUCTS:
            left, right = sorted((left, right), key=lambda it: math.prod(_scope(it).values()))
            left = _sum_of(*joint(left, self._label))
        products = [
            UtilityTerm(a.weight * b.weight, a.factors + b.factors) for a in left for b in right
        ]
        return [self._merged(term) for term in products]

    def _compact(self, terms: _Sum) -> _Sum:
        """One table in place of a sum, if that is no wider than one of its own."""
        widest = max((len(each.nodes) for term in terms for each in term.factors), default=0)
        is_narrow = len(terms) > 1 and len(_scope(terms)) == widest
        return _sum_of(*joint(terms, self._label)) if is_narrow else terms

    def _merged(self, term: UtilityTerm) -> UtilityTerm:
        """With one factor for each set of nodes."""
        factors: dict[frozenset[NodeKey], UtilityFactor] = {}
        for each in term.factors:
            if other := factors.get(frozenset(each.nodes)):
                each = UtilityFactor(other.nodes, other.values * aligned(each, other.nodes))
            factors[frozenset(each.nodes)] = each
        return UtilityTerm(term.weight, tuple(factors.values()))

    def _gathered(self, terms: _Sum) -> _Sum:
        """Each product once, so that a utility that is used along many paths does not multiply."""
        found: dict[tuple[int, ...], UtilityTerm] = {}
        for weight, factors in terms:
            known = found.get(key := tuple(map(id, factors)))
            found[key] = UtilityTerm(weight + (known.weight if known else 0), factors)
        return list(found.values())

    def _averaged(self, term: UtilityTerm) -> UtilityTerm:
        """A parent's number is taken as uniform over its interval."""
        varying = tuple(each for each in term.factors if _POINT in each.nodes)
        if not varying:
            return term
        nodes, values = joint([UtilityTerm(1.0, varying)], self._label)
        mean = UtilityFactor(
            tuple(key for key in nodes if key != _POINT), values.mean(axis=nodes.index(_POINT))
        )
        return UtilityTerm(
            term.weight, (*(it for it in term.factors if _POINT not in it.nodes), mean)
        )

    def _fault(self, term: UtilityTerm) -> ModelError:
        given = ""
        for nodes, values in term.factors:
            if (is_wrong := ~(np.abs(values) <= LARGEST)).any():
                pairs = zip(map(self._network.node, nodes), np.argwhere(is_wrong)[0], strict=True)
                given = " given " + ", ".join(
                    f"{n.label} = {n.states[at].label}" for n, at in pairs
                )
        return ModelError(
            f"The formula of “{self._label}” gives no usable number{given}. "
            "It may divide by zero, or take the root or logarithm of a negative number."
        )
