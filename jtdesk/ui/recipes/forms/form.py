"""The contract of a form: a line of controls above a grid of cells."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Generic, TypeVar

from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition, Family, Node, StateKey
from jtdesk.model.recipes.example_numbers import NumberGroup, WithExamples
from jtdesk.text.phrases import excerpt
from jtdesk.text.probabilities import Scale

_Recipe = TypeVar("_Recipe", bound=Definition)
FormPlace = tuple[int, int] | str
"""A row and a column of the grid, or the name of a control."""
_EXAMPLE_TIP = "This number is only an example. Type your own."


@dataclass(frozen=True)
class FormChoice:
    text: str
    make: Callable[[], Definition]
    is_chosen: bool = False


@dataclass(frozen=True)
class FormCell:
    """Fixed text, unless it has `enter` or `choices`. Both may raise ModelError."""

    text: str = ""
    enter: Callable[[str], Definition] | None = None
    choices: Callable[[], Sequence[FormChoice]] | None = None
    typed: str = ""
    """What editing starts from."""
    expression: str = ""
    """Of a number that follows named parameters."""
    bar: float = 0.0
    colour: str = "text"
    is_heading: bool = False
    is_example: bool = False
    is_result: bool = False
    """A number that is worked out, and not typed."""
    curve: int | None = None
    """The curve whose line is drawn before the text, as its legend."""
    is_state: bool = False
    """Such a control is cut short first where there is no room."""
    name: str = ""
    """A control's accessible name."""
    tip: str = ""

    @property
    def is_editable(self) -> bool:
        return self.enter is not None or self.choices is not None


class Form(ABC, Generic[_Recipe]):
    """Made afresh after every change, so it never holds an old recipe."""

    reads_across = False
    """Whether Enter goes along a row, as the figures stand in a paper, and not down."""

    def __init__(self, recipe: _Recipe, family: Family, scale: Scale) -> None:
        self.recipe, self.family, self.node, self.scale = recipe, family, family.node, scale

    @cached_property
    def expressions(self) -> dict[FormPlace, str]:
        """What the numbers at these places follow."""
        count = len(self.recipe.parameters(self.family)) if self.node.expressions else 0
        return {self.place_of(at): text for at, text in self.node.expressions.items() if at < count}

    def controls(self) -> list[FormCell]:
        return []

    @abstractmethod
    def headings(self) -> list[FormCell]: ...

    @abstractmethod
    def row_count(self) -> int: ...

    @abstractmethod
    def cell(self, row: int, column: int) -> FormCell: ...

    def place_of(self, position: int) -> FormPlace:
        """Where one of the recipe's `parameters` is typed."""
        raise IndexError(position)

    def warning(self) -> str:
        """Shown in the place of the `remark`."""
        return self.recipe.problem or ""

    def remark(self) -> str:
        """Something to know that is no problem."""
        return ""

    def marked(self, cell: FormCell, part: NumberGroup) -> FormCell:
        """Set off while its number is only an example."""
        if isinstance(self.recipe, WithExamples) and part in self.recipe.examples:
            return replace(cell, colour="warning", is_example=True, tip=_EXAMPLE_TIP)
        return cell

    def share_cell(self, share: float, make: Callable[[float], Definition]) -> FormCell:
        return FormCell(
            self.scale.shown(share),
            lambda text: make(self.scale.entered(text)),
            typed=self.scale.editable(share),
            bar=share,
        )


def state_cell(
    node: Node, chosen: Collection[StateKey], make: Callable[[StateKey], Definition]
) -> FormCell:
    """Shows the chosen states, and offers them all."""
    labels = [state.label for state in node.states if state.key in chosen]
    cell = FormCell(
        " or ".join(labels),
        is_state=True,
        choices=lambda: [
            FormChoice(s.label, partial(make, s.key), s.key in chosen) for s in node.states
        ],
    )
    return cell if labels else replace(cell, text="choose", colour="warning")


def plain_number(text: str, most: float, what: str) -> float:
    try:
        number = Scale.PROBABILITY.read(text)[0]
    except ModelError:
        number = None
    if number is None or number > most:
        raise ModelError(f"{excerpt(text)} is not {what} from 0 to {most:,.0f}.")
    return float(number)
