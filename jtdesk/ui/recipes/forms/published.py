"""The form of tests, risk factors, measurements and failure rates: a line for each condition."""

from dataclasses import replace
from functools import cached_property, partial

from jtdesk.model.node import Node, StateKey
from jtdesk.model.recipes.published.lines import (
    BASELINE,
    PER_UNIT,
    Line,
    Quantity,
    figure,
    parent_of,
)
from jtdesk.model.recipes.published.measurement import Measurement
from jtdesk.model.recipes.published.published import Published
from jtdesk.text.typed_states import read_number, without_unit
from jtdesk.ui.recipes.forms.form import Form, FormCell, FormChoice, FormPlace, state_cell

_TIPS = {
    "Sensitivity": "How often it is positive with this condition, and none of the others.",
    "Specificity": "How often it is negative with none of the conditions.",
    "Q1": "The lower quartile: a quarter of values lie below it.",
    "Q3": "The upper quartile: a quarter of values lie above it.",
    "SD": "The standard deviation of single values, not the standard error of their mean.",
    "Risk": "At baseline, or with this one factor. It is not the risk over everyone.",
    "per": "The rise in the parent for which the ratio is given, such as 10 years.",
    "above": "The parent's value at which the baseline risk holds.",
    "Rate": "Failures in one unit of time.",
    "Per million": "Failures in a million units of time.",
    "Life (η)": "The Weibull scale: the time by which 63.2% have failed.",
    "Weibull shape": "1 for a constant rate, above 1 for wear, below 1 for early failures.",
    "Rate ×": "What this condition multiplies the rate by.",
}


class PublishedForm(Form[Published]):
    reads_across = True

    @cached_property
    def _lines(self) -> list[Line]:
        return self.recipe.lines(self.family)

    @cached_property
    def _columns(self) -> list[Quantity]:
        return self.recipe.columns(self.family)

    @cached_property
    def _names(self) -> int:
        """How many columns say which line it is."""
        return 2 if self.family.parents else 1

    def controls(self) -> list[FormCell]:
        recipe = self.recipe
        ways = [
            FormChoice(recipe.ways[way].title, partial(recipe.restated, way), way == recipe.way)
            for way in recipe.offered_ways(self.family)
        ]
        options = [
            FormChoice(each, partial(replace, recipe, option=each), each == recipe.option)
            for each in recipe.options
        ]
        tip = "How your source states it. Switching converts the numbers."
        cells = [FormCell(recipe.ways[recipe.way].title, None, lambda: ways, name="Way", tip=tip)]
        if recipe.option_name:
            cells.append(FormCell(recipe.option, None, lambda: options, name=recipe.option_name))
        if name := recipe.outcome_name:
            state = state_cell(self.node, [recipe.outcome], lambda k: replace(recipe, outcome=k))
            cells += [FormCell(f"{name}:"), replace(state, name=f"{name} state")]
        return cells

    def headings(self) -> list[FormCell]:
        names = [FormCell("Parent"), FormCell("when it is")] if self._names > 1 else [FormCell()]
        return names + [FormCell(q.name, bar=1, tip=_TIPS.get(q.name, "")) for q in self._columns]

    def row_count(self) -> int:
        return len(self._lines)

    def place_of(self, position: int) -> FormPlace:
        line, at = self.recipe.places(self.family)[position]
        column = self._columns.index(self.recipe.quantities(line)[at])
        return self._lines.index(line), self._names + column

    def cell(self, row: int, column: int) -> FormCell:
        line = self._lines[row]
        if column >= self._names:
            return self._number_cell(line, self._columns[column - self._names])
        text = self.recipe.line_words(line, self.family)[column]
        if column == 0 or line == BASELINE:
            has_curve = column == 0 and isinstance(self.recipe, Measurement) and line in self.recipe
            return FormCell(text, curve=row if has_curve else None)
        parent = parent_of(line, self.family)
        states = [(each.label, each.key) for each in parent.states if len(parent.states) > 1]
        states += [("per unit", PER_UNIT)] if self.recipe.may_be_per_unit(parent.key) else []
        choices = [
            FormChoice(label, partial(self._moved, parent, line[1], key), key == line[1])
            for label, key in states
        ]
        return FormCell(text, choices=lambda: choices, is_state=True)

    def _number_cell(self, line: Line, quantity: Quantity) -> FormCell:
        recipe = self.recipe
        if (value := recipe.shown(line).get(quantity)) is None:
            return FormCell()
        text = quantity.text(value, partial(self.scale.shown, digits=3))
        if quantity not in (own := recipe.quantities(line)):
            return FormCell(text, colour="muted", is_result=True, tip="Worked out from the others.")
        make = partial(recipe.with_number, line, own.index(quantity))
        if quantity.is_probability:
            cell = self.share_cell(value, make)
        else:
            cell = FormCell(
                text,
                lambda typed: make(read_number(without_unit(typed, self.node))),
                typed=figure(value, 12),
            )
        if line not in recipe:
            return replace(cell, colour="warning", tip="This has no effect yet.")
        if fault := recipe.fault(line):
            return replace(cell, colour="error", tip=fault)
        return self.marked(cell, (*line, own.index(quantity)))

    def _moved(self, parent: Node, old: StateKey, new: StateKey) -> Published:
        """Two states swap their numbers. Between states and "per unit", nothing carries over."""
        recipe, key = self.recipe, parent.key
        if (old == PER_UNIT) == (new == PER_UNIT):
            other = {(key, old): (key, new), (key, new): (key, old)}
            return recipe.with_lines_moved({other.get(line, line): line for line in recipe.numbers})
        kept = recipe.with_lines_moved({line: line for line in recipe.numbers if line[0] != key})
        return kept.with_neutral((key, new))

    def warning(self) -> str:
        return super().warning() or self.recipe.caution(self.family)

    def remark(self) -> str:
        return self.recipe.sentence(self.family, partial(self.scale.shown, digits=3))
