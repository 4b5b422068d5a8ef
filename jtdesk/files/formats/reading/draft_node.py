"""A node while a reader is still filling it in."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from jtdesk.files.formats.reading.errors import ReadError, at_line
from jtdesk.model import limits
from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.diagram_layout import Point
from jtdesk.model.node import Check, Clone, Definition, Family, Node, NodeKind, State
from jtdesk.model.numeric_states import Interval, any_number, holder
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.table import Table
from jtdesk.text.phrases import quoted

_PLACEHOLDERS: dict[NodeKind, Definition] = {
    NodeKind.CHANCE: Table.unfilled(1, 1),
    NodeKind.DECISION: Decision(),
    NodeKind.UTILITY: UtilityTable.unfilled(1),
}
KINDS = {"decision": NodeKind.DECISION, "utility": NodeKind.UTILITY}
"""By the words that all formats have for them."""
_BEYOND_ANY_LIMIT = 10**18


@dataclass(slots=True, eq=False)
class DraftNode:
    """Its key is its place in the file, and each state's key is its place in the node."""

    key: int
    name: str
    line: int
    """Where it is declared; once it has its parents, where they are."""
    kind: NodeKind = NodeKind.CHANCE
    states: tuple[State, ...] = ()
    positions: dict[str, int] = field(default_factory=dict)
    """Each state's place, by its name in the file. A repeated name is not among them."""
    parents: list[DraftNode] = field(default_factory=list)
    is_linked: bool = False
    definition: Definition | None = None
    former_names: str = ""
    title: str = ""
    description: str = ""
    remarks: list[str] = field(default_factory=list)
    unit: str = ""
    check: Check | None = None
    centre: Point | None = None
    colour: str | None = None
    is_continuous: bool = False
    bounds: Interval | None = None
    is_static: bool = False
    clone: Clone | None = None

    @property
    def row_count(self) -> int:
        count = 1
        for parent in self.parents:
            count = min(count * len(parent.states), _BEYOND_ANY_LIMIT)
        return count

    def checked_cell_count(self) -> int:
        """The size of its table, if that is within the limit."""
        cells = self.row_count * len(self.states)
        at_line(self.line, limits.check_cell_count, self.name, cells)
        return cells

    def row_of(self, given: list[int]) -> int:
        """The row for these positions of the parents' states."""
        row = 0
        for parent, position in zip(self.parents, given, strict=True):
            row = row * len(parent.states) + position
        return row

    def position(self, state: str, line: int) -> int:
        if state not in self.positions:
            known = ", ".join(quoted(each.name) for each in self.states[:12])
            cause = f"{quoted(self.name)} has no state {quoted(state)}. Its states are {known}."
            raise ReadError(line, cause)
        return self.positions[state]

    def position_holding(self, number: float) -> int | None:
        """The state that has this value, or whose range holds it."""
        return holder(self.node(), number)

    def amend_states(self, attribute: str, values: list[Any]) -> None:
        """Give each state its own value of one attribute."""
        if len(values) != len(self.states):
            raise ReadError(
                self.line,
                f"{quoted(self.name)} has {len(self.states):,} states, "
                f"but {len(values):,} {attribute}s for them.",
            )
        pairs = zip(self.states, values, strict=True)
        self.states = tuple(replace(state, **{attribute: value}) for state, value in pairs)

    def describe_further(self, heading: str, text: str) -> None:
        """Keep a user's text that has no place of its own."""
        if text.strip():
            self.remarks.append(f"{heading}: {text.strip()}")

    def mark_causes(self, positions: set[int]) -> None:
        if positions and self.kind is NodeKind.CHANCE:
            self.amend_states("is_cause", [at in positions for at in range(len(self.states))])

    def make_continuous(self) -> None:
        self.is_continuous, self.states = True, self.states or (any_number(),)

    def leave_unfilled(self) -> None:
        if self.is_continuous:
            self.definition = Formula.written("", self.family())
        elif any(parent.kind is NodeKind.UTILITY for parent in self.parents):
            self.definition = UtilityFormula.written("", self.family())
        elif self.kind is NodeKind.UTILITY:
            self.definition = UtilityTable.unfilled(self.row_count)
        else:
            self.definition = Table.unfilled(self.row_count, len(self.states))

    def node(self) -> Node:
        return Node(
            self.key,
            self.name,
            self.states,
            self.definition or _PLACEHOLDERS[self.kind],
            tuple([parent.key for parent in self.parents]),
            "" if self.title == self.name else self.title,
            "\n\n".join(filter(None, (self.description, *self.remarks))),
            self.unit,
            self.check if self.kind is NodeKind.CHANCE else None,
            is_continuous=self.is_continuous,
            bounds=self.bounds,
            is_static=self.is_static,
        )

    def family(self) -> Family:
        return Family(self.node(), tuple(parent.node() for parent in self.parents))

    def describe_row(self, row: int) -> str:
        return f"the row of {self.family().describe_row(row)}"
