"""The numbers of one recipe in the form in which they are fitted, and the way back."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.edits.named_parameters import expressions_of
from jtdesk.model.named_parameter import NamedValues
from jtdesk.model.node import Definition, Family
from jtdesk.model.recipe_parameter import RecipeParameter
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.diagnostic_test import DiagnosticTest
from jtdesk.model.recipes.published.measurement import Measurement
from jtdesk.model.recipes.published.published import Published

_FITTED_WAYS: dict[type, str] = {DiagnosticTest: "accuracy", Measurement: "moments"}
"""Their other ways have more numbers than the cases can tell, or numbers that bound each other."""


class RecipeNumbers:
    """`own` has those that can be fitted, by position: no given one, and none that follows a name.

    A noisy gate's are, for each level, its chance if no higher one is caused. These are free of
    each other, and in a noisy-OR they are just the leak and the strengths.
    """

    def __init__(self, family: Family, named: NamedValues) -> None:
        self.typed = self.family = family
        self.expressions = expressions_of(family, named)
        recipe, tied = family.node.definition, set(self.expressions)
        if isinstance(recipe, Published) and type(recipe) in _FITTED_WAYS and not tied:
            recipe = recipe.restated(_FITTED_WAYS[type(recipe)])
            self.family = with_definition(family, recipe)
        self.all = numbers = recipe.parameters(self.family)
        if isinstance(recipe, NoisyMax):
            width = len(recipe.levels) - 1
            rows = {at // width for at in tied} | ({0} if tied and recipe.includes_leak else set())
            tied = {row * width + level for row in rows for level in range(width)}
            chances = enumerate(_level_chances(recipe, family).ravel().tolist())
            numbers = [replace(numbers[at], value=p, is_baseline=at < width) for at, p in chances]
        elif isinstance(recipe, Measurement) and recipe.is_logarithmic:
            numbers = [replace(each, low=0) for each in numbers]
        self.own: dict[int, RecipeParameter] = {
            at: each
            for at, each in enumerate(numbers)
            if not (at in tied or each.is_fixed or each.is_given)
        }

    def worth(self, position: int) -> float | None:
        """The cases behind a number of a 2 × 2 table, or behind an example, which is one event."""
        typed, fitted = self.typed.node.definition, self.family.node.definition
        if isinstance(typed, DiagnosticTest) and typed.way == "counts" and fitted is not typed:
            line = typed.restated("accuracy").places(self.family)[position][0]
            return 1 if typed.has_examples else sum(max(c, 0.5) for c in typed.numbers[line])
        if not self._is_example(position):
            return None
        number = self.own[position]
        rarer = min(number.value, 1 - number.value) if number.is_probability else 0
        return 1 / rarer if rarer > 0 else 2

    def _is_example(self, position: int) -> bool:
        recipe = self.typed.node.definition
        if isinstance(recipe, NoisyMax) and recipe.examples:
            rows = ["leak", *((parent.key, state) for parent, state in recipe.causes(self.family))]
            return rows[position // (len(recipe.levels) - 1)] in recipe.examples
        if isinstance(fitted := self.family.node.definition, Published) and recipe.has_examples:
            assert isinstance(recipe, Published)
            line, at = fitted.places(self.family)[position]
            return (*line, at) in recipe.examples
        return recipe.has_examples

    def with_own(self, family: Family, values: Mapping[int, float]) -> Definition:
        """The definition of `family`, which is in the fitted form, with these numbers."""
        recipe = family.node.definition
        if isinstance(recipe, NoisyMax):
            return _with_level_chances(recipe, family, values)
        changed = {at: value for at, value in values.items() if value != self.own[at].value}
        return recipe.with_typed(family, changed) if changed else recipe

    def as_typed(self, recipe: Definition, worths: Mapping[int, float]) -> Definition:
        """In the user's own way of stating it. Only lines that changed are written anew."""
        typed, old = self.typed.node.definition, self.family.node.definition
        if typed is old:
            return recipe
        assert isinstance(typed, Published)
        assert isinstance(recipe, Published)
        assert isinstance(old, Published)
        changed = {line for line in old.numbers if old.numbers[line] != recipe.numbers[line]}
        numbers = dict(recipe.converted(typed.way))
        for at, (line, _) in enumerate(old.places(self.family)):
            if isinstance(recipe, DiagnosticTest) and typed.way == "counts" and at in worths:
                numbers[line] = tuple(round(p * worths[at], 2) for p in recipe.results(line))
        if typed.way == "ratios" and changed:
            changed = set(numbers)
        numbers = {
            line: numbers[line] if line in changed else was for line, was in typed.numbers.items()
        }
        examples = tuple(part for part in typed.examples if part[:2] not in changed)
        return replace(typed, numbers=numbers, examples=examples)

    def typed_cases(self, cases: Mapping[int, float]) -> list[float]:
        """For each typed number, from the cases of the `own` ones."""
        typed, fitted = self.typed.node.definition, self.family.node.definition
        if typed is fitted or not isinstance(typed, Published) or not isinstance(fitted, Published):
            return [cases.get(at, 0.0) for at in range(len(self.all))]
        lines = {
            line: cases.get(at, 0.0) for at, (line, _) in enumerate(fitted.places(self.family))
        }
        return [lines[line] for line, _ in typed.places(self.typed)]


def with_definition(family: Family, definition: Definition) -> Family:
    return replace(family, node=replace(family.node, definition=definition))


def is_rule(definition: Definition) -> bool:
    """Whether a formula leaves nothing to chance, so that its numbers are no estimates."""
    if not isinstance(definition, Formula) or definition.is_bare_chance:
        return False
    return {token.text.lower() for token in definition.tokens}.isdisjoint(
        {"chance", *DISTRIBUTIONS}
    )


def _level_chances(gate: NoisyMax, family: Family) -> Floats:
    rows = np.array([gate.leak, *(gate.effects[p.key][key] for p, key in gate.causes(family))])
    at_most = rows.cumsum(axis=1)
    at_most[:, -1] = 1
    return np.asarray(np.minimum(rows / np.where(at_most > 0, at_most, 1), 1)[:, 1:])


def _with_level_chances(gate: NoisyMax, family: Family, values: Mapping[int, float]) -> NoisyMax:
    old = _level_chances(gate, family)
    chances = old.copy()
    chances.flat[list(values)] = list(values.values())
    ones = np.ones((len(old), 1))
    at_most = np.hstack([(1 - chances)[:, ::-1].cumprod(axis=1)[:, ::-1], ones])
    rows = (np.hstack([ones, chances]) * at_most).tolist()
    causes = [(parent.key, state) for parent, state in gate.causes(family)]
    changed = np.flatnonzero((chances != old).any(axis=1)).tolist()
    effects = {key: dict(listed) for key, listed in gate.effects.items()}
    for row in filter(None, changed):
        effects[causes[row - 1][0]][causes[row - 1][1]] = tuple(rows[row])
    gate = replace(gate, leak=tuple(rows[0]) if 0 in changed else gate.leak, effects=effects)
    return gate.given(*(causes[row - 1] if row else "leak" for row in changed))
