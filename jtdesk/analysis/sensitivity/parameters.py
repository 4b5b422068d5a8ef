"""The numbers of a model that can be varied: tables' cells, recipes' numbers and parameters."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.named_parameters import Use, uses, with_values
from jtdesk.model.edits.numbers import define, set_table
from jtdesk.model.errors import ModelError
from jtdesk.model.links import members, with_shared
from jtdesk.model.named_parameter import PERCENT, NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey, NodeKind
from jtdesk.model.recipe_parameter import RecipeParameter
from jtdesk.model.recipes.formula.tokens import split
from jtdesk.model.recipes.recipe import with_share
from jtdesk.model.state_meanings import absent_state
from jtdesk.model.step_copies import source_of
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, precise_percent
from jtdesk.text.utilities import utility_text

_NOTHING = 1e-300
"""Stands in for 0, so that a change to or from a certainty ranks after all others, yet in order."""
_ANY_UTILITY = -math.inf, math.inf, False


@dataclass(frozen=True)
class Parameter:
    node: NodeKey
    """Of nodes that share the number, the first."""
    position: int
    """Among a table's cells, row after row, or among a recipe's `numbers`."""
    cell: tuple[int, int] | None
    """The row and the column in a plain table."""
    subject: str
    """Such as "Cough = yes", or the node's label for a recipe."""
    detail: str
    """Such as "when Flu = no", or the number's name in a recipe. Empty without parents."""
    value: float
    low: float = 0.0
    high: float = 1.0
    is_probability: bool = True
    name: str = ""
    """Of a named parameter. Its place is then that of its first use."""
    unit: str | None = None
    """Of a utility. Other numbers have None."""
    uses: int = 1
    """How many nodes and steps share it."""

    @property
    def acts_in_one_place(self) -> bool:
        return self.uses == 1 and not self.name

    @property
    def identity(self) -> tuple[NodeKey, int, str]:
        """What stays when its value changes."""
        return self.node, self.position, self.name

    @property
    def label(self) -> str:
        if self.name:
            return f"{self.subject} ({self.detail})"
        return f"{self.subject}{' ' if self.cell else ': '}{self.detail}".rstrip()

    def text(self, value: float) -> str:
        """A value of this number, with enough digits to tell rare and near-certain ones apart."""
        if self.unit is not None:
            return utility_text(value, self.unit, 4)
        if not self.is_probability:
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}".replace("e-0", "e-")
        if 0.99 < value < 1:
            return f"{100 - float(f'{100 * (1 - value):.2g}'):.15g}%"
        return precise_percent(value, 3)

    def told_apart(self, one: float, other: float) -> tuple[str, str]:
        """Two values, with more digits than usual where they would look alike."""
        texts = self.text(one), self.text(other)
        for digits in range(5, 13):
            if texts[0] != texts[1] or one == other:
                break
            write = precise_percent if self.is_probability else partial(_number, self.unit or "")
            texts = write(one, digits), write(other, digits)
        return texts


def _number(unit: str, value: float, digits: int) -> str:
    return utility_text(value, unit, digits)


class Parameters:
    """All of a network's, node after node, then the named ones. Arrays follow this order.

    Linked nodes, and so the steps of a node, have their numbers once.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        self.recipes: dict[NodeKey, list[RecipeParameter]] = {}
        self.sharers: dict[NodeKey, list[NodeKey]] = {}
        """The nodes that have one definition, by the first of them."""
        for node in network.nodes:
            self.sharers.setdefault(members(network, node.key)[0].key, []).append(node.key)
        self.nodes = [network.node(key) for key in self.sharers]
        self._places = {key: at for at, keys in enumerate(self.sharers.values()) for key in keys}
        values = [np.zeros(0)]
        for node in self.nodes:
            if isinstance(node.definition, Table):
                values.append(node.definition.probabilities.ravel())
            elif isinstance(node.definition, UtilityTable):
                values.append(node.definition.values)
            else:
                numbers = node.definition.parameters(network.family(node.key))
                self.recipes[node.key] = numbers
                values.append(np.array([each.value for each in numbers], np.float64))
        self.uses = uses(network)
        self.named: list[Parameter] = [
            _named(network, p, self.uses[p.name]) for p in network.parameters if self.uses[p.name]
        ]
        values.append(np.array([each.value for each in self.named], np.float64))
        self.values: Floats = np.concatenate(values)
        self.starts: Integers = np.cumsum([len(each) for each in values])

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, at: int) -> Parameter:
        place = int(self.starts.searchsorted(at, "right")) - 1
        position = int(at - self.starts[place])
        if place == len(self.nodes):
            return self.named[position]
        key, value = self.nodes[place].key, float(self.values[at])
        family = defining_family(self.network, key)
        node = family.node
        links = len(members(self.network.template or self.network, node.key))
        note = f" (in {links:,} linked nodes)" if links > 1 else ""
        number = partial(Parameter, key, position, uses=len(self.sharers[key]))
        if key in self.recipes:
            is_own = node.key == key
            own = (self.recipes[key] if is_own else node.definition.parameters(family))[position]
            detail = own.label + own.qualifier + note
            return number(None, node.label, detail, value, own.low, own.high, own.is_probability)
        cell = divmod(position, len(node.states))
        detail = (row_condition(family, cell[0]) + note).strip()
        if isinstance(node.definition, UtilityTable):
            return number(cell, node.label, detail, value, *_ANY_UTILITY, unit=node.unit)
        return number(cell, f"{node.label} = {node.states[cell[1]].label}", detail, value)

    def span(self, key: NodeKey) -> slice:
        place = self._places[key]
        return slice(int(self.starts[place]), int(self.starts[place + 1]))

    def free(self, key: NodeKey) -> list[int]:
        """Those of the node's numbers that can vary on their own."""
        span = self.span(key)
        is_free = ~self.follows_named[span]
        if numbers := self.recipes.get(self.nodes[self._places[key]].key):
            is_free &= [not each.is_fixed for each in numbers]
        return [span.start + at for at in np.flatnonzero(is_free).tolist()]

    @cached_property
    def is_complement(self) -> Flags:
        """The cells that say "no" in rows of two. Such cells tie, and people think in the other."""
        flags = np.zeros(len(self), np.bool_)
        for node in self.nodes:
            if len(node.states) == 2 and node.key not in self.recipes:
                flags[self.span(node.key)][node.state_positions[absent_state(node)] :: 2] = True
        return flags

    @property
    def named_span(self) -> slice:
        return slice(len(self) - len(self.named), len(self))

    @cached_property
    def follows_named(self) -> Flags:
        """The numbers, with the rest of their rows, that vary only through a named parameter."""
        every_use = (use for each in self.uses.values() for use in each)
        at = [self.span(u.node).start + u.position for u in every_use if u.position is not None]
        return np.isin(self.rows, self.rows[at]) if at else np.zeros(len(self), np.bool_)

    @cached_property
    def is_probability(self) -> Flags:
        flags = np.ones(len(self), np.bool_)
        flags[self.named_span] = [each.is_probability for each in self.named]
        for node in self.network.utilities:
            flags[self.span(node.key)] = False
        for key, numbers in self.recipes.items():
            flags[self.span(key)] = [each.is_probability for each in numbers]
        return flags

    @cached_property
    def rows(self) -> Integers:
        """A number that the cells of one row share. Each number of a recipe has its own."""
        widths = [1 if node.key in self.recipes else len(node.states) for node in self.nodes]
        counts = np.diff(self.starts)
        positions = np.arange(len(self)) - self.starts[:-1].repeat(counts)
        return np.asarray(np.arange(len(self)) - positions % np.repeat([*widths, 1], counts))


def _named(network: Network, named: NamedParameter, used: list[Use]) -> Parameter:
    """It is a probability if it is given as a percentage, or stands alone where one belongs."""

    def stands_for_probability(use: Use) -> bool:
        node = network.node(use.node)
        if use.position is None or not _is_name_alone(node.expressions[use.position]):
            return False
        own = node.definition.parameters(network.family(use.node))
        return own[use.position].is_probability if own else node.kind is NodeKind.CHANCE

    value, node, position = named.value, network.node(used[0].node), used[0].position or 0
    is_probability = 0 <= value <= 1 and (
        named.unit == PERCENT or any(map(stands_for_probability, used))
    )
    low, high = (0.0, 1.0) if is_probability else (0, math.inf) if value >= 0 else (-math.inf, 0)
    if not is_probability and all(network.node(u.node).kind is NodeKind.UTILITY for u in used):
        low, high = -math.inf, math.inf
    cell = divmod(position, len(node.states)) if isinstance(node.definition, Table) else None
    unit = "" if named.unit in ("", PERCENT) else f"{named.unit}, "
    places = {(defining_family(network, use.node).node.key, use.position) for use in used}
    detail = f"{unit}used in {counted(len(places), 'place')}"
    return Parameter(
        node.key, position, cell, named.name, detail, value, low, high, is_probability, named.name
    )


def _is_name_alone(expression: str) -> bool:
    return len(split(expression)) == 1


def defining_family(network: Network, key: NodeKey) -> Family:
    """For a node at one step, that of the model's own node whose definition serves there."""
    if (model := network.template) is None or model.locate(key)[1] is None:
        return network.family(key)
    return model.family(source_of(model, key).key)


def row_condition(family: Family, row: int) -> str:
    given = family.conditions(row)
    return given and f"when {given}"


def with_value(network: Network, parameter: Parameter, value: float) -> Network:
    """The rest of a row scales in proportion; beside a cell of 1, the others share equally.

    All nodes that share the number follow. A model with time takes those of its unrolled network.
    """
    value = float(value)
    if not parameter.low <= value <= parameter.high:
        ends = " and ".join(map(parameter.text, (parameter.low, parameter.high)))
        raise ModelError(f"“{parameter.label}” must lie between {ends}.")
    if parameter.name:
        return with_values(network, {parameter.name: value})
    node = source_of(network, parameter.node)
    key, old = node.key, node.definition
    if isinstance(old, UtilityTable):
        network = define(network, key, old.entered([parameter.position], [value]))
    elif parameter.cell is None:
        recipe = old.with_parameter(network.family(key), parameter.position, value)
        network = define(network, key, recipe)
    else:
        network = set_table(network, key, with_cell(network.table(key), parameter.cell, value))
    return network if node.link is None else with_shared(network, [network.node(key)])


def with_cell(table: Table, cell: tuple[int, int], value: float) -> Table:
    row, column = cell
    return table.typed({row: with_share(table.probabilities[row].tolist(), column, value)})


def log_odds(values: ArrayLike, is_probability: ArrayLike = True) -> Floats:
    """The log odds of a probability, and the log of the size of any other number."""
    sizes = np.maximum(np.abs(values), _NOTHING)
    rest = np.where(is_probability, np.subtract(1, values), 1)
    return np.asarray(np.log(sizes) - np.log(np.maximum(rest, _NOTHING)))
