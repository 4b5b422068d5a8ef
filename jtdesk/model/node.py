"""Nodes, their states, and the contract for what defines a node's probabilities.

Inside a model, nodes and states go by keys, which survive renaming and reordering. A name is the
identifier that files and programs use.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import ClassVar, Protocol, Self, TypeVar

import numpy as np

from jtdesk.model import limits
from jtdesk.model.accumulator import Accumulator
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.errors import ModelError
from jtdesk.model.fit_record import Fit
from jtdesk.model.measurements import MeasuredTable, Measurements
from jtdesk.model.named_parameter import NamedValues
from jtdesk.model.progress import Progress
from jtdesk.model.recipe_parameter import RecipeParameter, SampledRow

NodeKey = int
"""Unique within a network, and never negative."""

StateKey = int
"""Unique within a node, and never negative."""

_Value = TypeVar("_Value")
_MOST_ROUNDS = 500


class NodeKind(Enum):
    CHANCE = "chance"
    DECISION = "decision"
    UTILITY = "utility"


@dataclass(frozen=True, slots=True)
class State:
    key: StateKey
    name: str
    title: str = ""
    value: float | None = None
    interval: tuple[float, float] | None = None
    """Holds its lower end, and its upper end if no other state does. Ends may be infinite."""
    is_cause: bool = False
    is_complaint: bool = False
    """The finding that starts every case. A network has one at most."""

    @property
    def label(self) -> str:
        return self.title or self.name


@dataclass(frozen=True, slots=True)
class Check:
    """Marks a node as something that one can observe."""

    cost: float | None = None
    question: str = ""
    harm: float | None = None
    """What doing it takes from the utilities, in their unit."""


@dataclass(frozen=True, slots=True)
class Clone:
    """Marks a node that stands for another at a certain step. It has that one's states."""

    node: NodeKey
    step: int
    """Below 0, it is the node that many steps earlier, and serves as a parent. From 0, it holds
    the definition from that step until all the node's parents exist."""


@dataclass(frozen=True)
class Node:
    key: NodeKey
    name: str
    states: tuple[State, ...]
    definition: Definition
    parents: tuple[NodeKey, ...] = ()
    title: str = ""
    description: str = ""
    unit: str = ""
    check: Check | None = None
    trends: Mapping[NodeKey, int] = field(default_factory=dict)
    """Declared for some parents: whether their later states favour later (1) or earlier (-1)."""
    repair_cost: float | None = None
    """Of putting its causes right. Without it, or without a cause, no repair is advised."""
    is_continuous: bool = False
    """Whether it keeps its number exactly. Its states are then intervals, by default a single one,
    and serve only children without a formula."""
    bounds: tuple[float, float] | None = None
    """A continuous node's number is certain to lie between these, as if that were a finding."""
    expressions: Mapping[int, str] = field(default_factory=dict)
    """For those of the definition's `typed_numbers` that follow named parameters, by position."""
    fit: Fit | None = None
    """What its recipe's numbers, and the named parameters that it uses, were fitted to."""
    link: int | None = None
    """Nodes with the same link share one definition. Their parents and states match by position."""
    is_static: bool = False
    """In a model with time, whether it stands outside it: all steps have this one node."""
    clone: Clone | None = None

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def kind(self) -> NodeKind:
        return self.definition.kind

    @property
    def cause_states(self) -> list[State]:
        return [state for state in self.states if state.is_cause]

    @property
    def cost(self) -> float | None:
        """Of checking it, if that is stated."""
        return self.check.cost if self.check else None

    @cached_property
    def state_keys(self) -> tuple[StateKey, ...]:
        return tuple([state.key for state in self.states])

    @cached_property
    def state_names(self) -> tuple[str, ...]:
        return tuple([state.name for state in self.states])

    @cached_property
    def state_positions(self) -> dict[StateKey, int]:
        return {key: position for position, key in enumerate(self.state_keys)}

    def state(self, key: StateKey) -> State:
        return self.states[self.state_positions[key]]


@dataclass(frozen=True)
class Family:
    """A node with its parents. Rows count through the parents' states, the last parent fastest."""

    node: Node
    parents: tuple[Node, ...]

    @property
    def parent_sizes(self) -> tuple[int, ...]:
        return tuple(len(parent.states) for parent in self.parents)

    @property
    def parent_keys(self) -> list[tuple[NodeKey, tuple[StateKey, ...]]]:
        """Each parent's key with its states', which is what gives a row its meaning."""
        return [(parent.key, parent.state_keys) for parent in self.parents]

    @property
    def row_count(self) -> int:
        return math.prod(self.parent_sizes)

    @property
    def cell_count(self) -> int:
        return self.row_count * len(self.node.states)

    def check_size(self) -> None:
        """Raise LimitError if the full table would have too many cells."""
        limits.check_cell_count(self.node.label, self.cell_count)

    def given(self, row: int) -> tuple[State, ...]:
        """The state of each parent in a row."""
        states = []
        for parent in reversed(self.parents):
            row, position = divmod(row, len(parent.states))
            states.append(parent.states[position])
        return tuple(reversed(states))

    def conditions(self, row: int) -> str:
        """Such as "Smoker = yes, Age = old"."""
        pairs = zip(self.parents, self.given(row), strict=True)
        return ", ".join(f"{parent.label} = {state.label}" for parent, state in pairs)

    def describe_row(self, row: int) -> str:
        """A row in words, for messages."""
        given = self.conditions(row)
        return f"“{self.node.label}”" + (f" given {given}" if given else "")


@dataclass(frozen=True)
class FamilyChange:
    """A family before and after an edit to its states or parents. At most one parent leaves."""

    old: Family
    new: Family
    row_weights: Floats | None = None
    """When a parent leaves: the probability of each old row. Rows weigh the same without it."""

    @property
    def lost_parent(self) -> int | None:
        """The old position of the parent that leaves."""
        kept = {parent.key for parent in self.new.parents}
        return next((at for at, old in enumerate(self.old.parents) if old.key not in kept), None)

    @property
    def moves_rows(self) -> bool:
        return self.old.parent_keys != self.new.parent_keys

    @property
    def copies_rows(self) -> bool:
        """Whether each old row goes to several new ones."""
        known = {parent.key for parent in self.old.parents}
        return any(each.key not in known and len(each.states) > 1 for each in self.new.parents)

    def old_columns(self) -> list[int]:
        """For each of the node's new states, its old position, or -1."""
        return _old_positions(self.old.node, self.new.node)

    def old_rows(self) -> Integers:
        """For each new row, the old row that it continues, or -1.

        Old rows are counted as if the parent that leaves were already gone.
        """
        kept = {parent.key for parent in self.new.parents}
        strides: dict[NodeKey, tuple[Node, int]] = {}
        old_count = 1
        for parent in reversed(self.old.parents):
            if parent.key in kept:
                strides[parent.key] = parent, old_count
                old_count *= len(parent.states)
        rows = np.zeros(1, np.int64)
        # From the last parent, so that NumPy's inner loop is the long one.
        for parent in reversed(self.new.parents):
            steps = np.zeros(len(parent.states), np.int64)
            if parent.key in strides:
                old, stride = strides[parent.key]
                positions = np.array(_old_positions(old, parent))
                steps = np.where(positions < 0, -old_count, positions * stride)
            rows = np.add.outer(steps, rows).ravel()
        return np.maximum(rows, -1, out=rows)


def _old_positions(old: Node, new: Node) -> list[int]:
    return [old.state_positions.get(key, -1) for key in new.state_keys]


@dataclass(frozen=True)
class KeyMap:
    """New keys for a node's family, by the old ones. A key that is not listed stays."""

    nodes: Mapping[NodeKey, NodeKey]
    parent_states: Mapping[NodeKey, Mapping[StateKey, StateKey]] = field(default_factory=dict)
    own_states: Mapping[StateKey, StateKey] = field(default_factory=dict)

    def node(self, key: NodeKey) -> NodeKey:
        return self.nodes.get(key, key)

    def parent_state(self, parent: NodeKey, state: StateKey) -> StateKey:
        return self.parent_states.get(parent, {}).get(state, state)

    def own_state(self, state: StateKey) -> StateKey:
        return self.own_states.get(state, state)

    def by_own_state(self, values: Mapping[StateKey, _Value]) -> dict[StateKey, _Value]:
        return {self.own_state(state): value for state, value in values.items()}

    def by_parent_state(
        self, values: Mapping[NodeKey, Mapping[StateKey, _Value]]
    ) -> dict[NodeKey, dict[StateKey, _Value]]:
        return {
            self.node(parent): {self.parent_state(parent, key): each[key] for key in each}
            for parent, each in values.items()
        }


class FactorBuilder(Protocol):
    """A table has an axis for each of `parents`, and its own last."""

    progress: Progress

    def define(self, table: Floats, parents: Iterable[NodeKey]) -> None:
        """Give the node that is being lowered its distribution."""

    def define_gate(self, gate: Accumulator, parents: Iterable[NodeKey]) -> None:
        """Give the node its distribution without building its table."""


class Definition(ABC):
    """What gives a node its probabilities: a plain table, or a recipe. See also `decisions/`."""

    kind: ClassVar[NodeKind] = NodeKind.CHANCE
    name: ClassVar[str]
    """In menus and reports, such as "Logic"."""
    noun: ClassVar[str] = "a recipe"
    """Within a sentence, such as "a logic gate"."""
    is_row_by_row: ClassVar[bool] = False
    """Whether the user gives each row. Rows are then averaged when a parent leaves."""
    is_linear: ClassVar[bool] = False
    """Whether the cells are linear in each of the parameters that is a probability."""
    uses_measurements: ClassVar[bool] = False
    """Whether `measured` can give a table. If so, `lower` gives the full table as one factor."""

    @classmethod
    def title(cls, node: Node) -> str:
        """`name`, as it applies to this node."""
        return cls.name

    @classmethod
    def suits(cls, family: Family) -> bool:
        """Whether it is offered for this node."""
        return family.node.kind is cls.kind and not family.node.is_continuous

    @abstractmethod
    def lower(self, family: Family, builder: FactorBuilder) -> None:
        """Give the builder the factors that stand for this in inference."""

    def as_formula(self, family: Family) -> Definition | None:
        """The `Formula` that says the same. Only through one is a continuous number used."""
        return None

    def measured(
        self, family: Family, measurements: Measurements, progress: Progress
    ) -> MeasuredTable | None:
        """The table given these values, or None if they tell no more than their states do.

        Raises FindingError if the definition has no answer for them.
        """
        return None

    @abstractmethod
    def follow(self, change: FamilyChange) -> Definition:
        """The definition for the changed family, keeping all that still applies."""

    @abstractmethod
    def validate(self, family: Family) -> None:
        """Raise ModelError unless this fits the family and yields probabilities."""

    def remap(self, keys: KeyMap) -> Definition:
        """The same definition for a family whose nodes and states have other keys."""
        return self

    def has_numbers_of(self, other: Definition) -> bool:
        """Whether the two are sure to give the same beliefs."""
        return self == other

    @property
    def problem(self) -> str | None:
        """Why a recipe cannot be used as it stands."""
        return None

    @property
    def has_examples(self) -> bool:
        """Whether some of a recipe's numbers are still those that it started from."""
        return False

    def accepted(self) -> Self:
        """With the example numbers taken as the user's own."""
        return self

    @property
    def is_provisional(self) -> bool:
        """Whether some numbers are placeholders, or are being retyped."""
        return self.has_examples or self.problem is not None

    def text(self, family: Family) -> str:
        """What the user typed, if it is typed as one text."""
        return ""

    def reads_like(self, other: Self) -> bool:
        """Whether the two have the same `text`, but for renamed nodes and states."""
        return self == other

    def approximation(self, family: Family) -> str:
        """A sentence on how far its numbers can be off, or nothing if that would hardly show."""
        return ""

    def parameters(self, family: Family) -> list[RecipeParameter]:
        """A recipe's own numbers. A plain table has none but its cells."""
        return []

    def settings(self, family: Family) -> dict[str, str]:
        """What is chosen in a recipe besides its numbers, in words."""
        return {}

    def sampled_rows(self, family: Family) -> list[SampledRow]:
        """What a recipe knows of how certain its numbers are. A plain table has its `worth`."""
        return []

    def with_parameter(self, family: Family, position: int, value: float) -> Definition:
        """With one of `parameters` changed. The rest of its distribution scales in proportion."""
        raise IndexError(position)

    def typed_numbers(self, family: Family) -> Sequence[float] | Floats:
        """The numbers as the user gives them: a table's cells, or a recipe's `parameters`."""
        return [each.value for each in self.parameters(family)]

    def with_typed(self, family: Family, numbers: Mapping[int, float]) -> Definition:
        """With these of `typed_numbers` changed. Raises ModelError if they do not fit together."""
        result = self
        # Setting one share of a distribution scales the others, so several take some rounds.
        for _ in range(_MOST_ROUNDS):
            for position, value in numbers.items():
                result = result.with_parameter(family, position, value)
            now = result.typed_numbers(family)
            if all(math.isclose(now[at], each, rel_tol=1e-12) for at, each in numbers.items()):
                return result
        raise ModelError("Its numbers would not fit together.")

    @property
    def free_names(self) -> frozenset[str]:
        """The `loose` names in its `text` that are, or could be, named parameters."""
        return frozenset()

    def with_named(self, values: NamedValues) -> Self:
        """With `free_names` standing for these values."""
        return self

    def with_name_replaced(self, name: str, text: str) -> Self:
        return self
