"""Any form, with arithmetic and named parameters in each of its numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from jtdesk.model.carried_expressions import is_same_number
from jtdesk.model.errors import ModelError
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Family
from jtdesk.model.recipes.published.published import Published
from jtdesk.text.probabilities import Scale
from jtdesk.text.typed_numbers import is_expression, read_amount, read_probability
from jtdesk.ui.recipes.forms.form import Form, FormCell, FormPlace


class CalculatingForm(Form[Any]):
    """The inner form only ever sees plain numbers."""

    def __init__(self, inner: Form[Any], network: Callable[[], Network]) -> None:
        super().__init__(inner.recipe, inner.family, inner.scale)
        self.inner, self._network = inner, network
        self.reads_across = inner.reads_across
        self.entered: dict[int, str] = {}
        """The expression of the number that was last typed, by its position."""

    def controls(self) -> list[FormCell]:
        cells = (self._calculating(cell, cell.name) for cell in self.inner.controls())
        return [replace(cell, text=cell.expression or cell.text) for cell in cells]

    def headings(self) -> list[FormCell]:
        return self.inner.headings()

    def row_count(self) -> int:
        return self.inner.row_count()

    def cell(self, row: int, column: int) -> FormCell:
        return self._calculating(self.inner.cell(row, column), (row, column))

    def place_of(self, position: int) -> FormPlace:
        return self.inner.place_of(position)

    def warning(self) -> str:
        return self.inner.warning() or self._unit_clash()

    def _unit_clash(self) -> str:
        """Of a parameter that stands alone, in a recipe with a choice of units."""
        units = self.recipe.options if isinstance(self.recipe, Published) else ()
        names = {loose(text).strip('"') for text in self.expressions.values()}
        for each in self._network().parameters if names else ():
            fitting = [unit for unit in units if each.unit and unit.startswith(loose(each.unit))]
            if fitting and loose(each.name) in names and self.recipe.option not in fitting:
                return (
                    f"“{each.name}” is in {fitting[0]}, but this recipe counts in "
                    f"{self.recipe.option}. No unit is converted."
                )
        return ""

    def remark(self) -> str:
        return self.inner.remark()

    def _calculating(self, cell: FormCell, place: FormPlace) -> FormCell:
        if cell.enter is None:
            return cell
        enter = partial(self._enter, cell.enter, cell.text.endswith("%"), place)
        if not (text := self.expressions.get(place)):
            return replace(cell, enter=enter)
        tip = f"{text} = {cell.text}\n{cell.tip}".strip()
        return replace(cell, enter=enter, typed=text, expression=text, tip=tip)

    def _enter(
        self, enter: Callable[[str], Definition], is_percent: bool, place: FormPlace, text: str
    ) -> Definition:
        value, expression = 0.0, ""
        try:
            recipe = enter(text)
        except ModelError:
            # A fraction is a plain number among probabilities, and arithmetic elsewhere.
            if not is_expression(text) and (is_percent or "/" not in text):
                raise
            if is_percent:
                value, expression = read_probability(text, self.scale, self._network())
                recipe = enter(Scale.PERCENT.exact(value))
            else:
                value, expression = read_amount(text, self._network())
                recipe = enter(f"{value:.0f}" if value.is_integer() else f"{value:.16e}")
        if expression or place in self.expressions:
            self.entered = self._noted(recipe, place, value, expression)
        return recipe

    def _noted(
        self, recipe: Definition, place: FormPlace, value: float, text: str
    ) -> dict[int, str]:
        """Typing can add a number to a recipe, so its position is sought in the new one."""
        family = Family(replace(self.node, definition=recipe), self.family.parents)
        form = type(self.inner)(recipe, family, self.scale)
        for at, number in enumerate(recipe.typed_numbers(family)):
            if form.place_of(at) == place and (not text or is_same_number(number, value)):
                return {at: text}
        if text:
            raise ModelError("This number cannot follow a parameter. Type its value.")
        return {}
