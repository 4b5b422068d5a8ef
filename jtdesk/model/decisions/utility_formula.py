"""A utility that is worked out from its parents, which may be other utilities."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from jtdesk.model.decisions.summands import with_summand, without_summand
from jtdesk.model.decisions.utility import Utility, UtilityTable
from jtdesk.model.node import Family, FamilyChange, Node, NodeKind
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.error_hints import with_decimal_points
from jtdesk.model.recipes.formula.formula_text import FormulaText, bound_with_scales
from jtdesk.model.recipes.formula.scales import is_continuous
from jtdesk.model.recipes.formula.tokens import UNBOUND, FormulaError, Token, parent_text, split
from jtdesk.model.recipes.formula.type_checking import PARENT, Instruction, compile_tokens

_LONGEST_CHAIN = 50
"""Each sign nests a formula one deeper, which `sum` does not."""


@dataclass(frozen=True)
class UtilityFormula(FormulaText, Utility):
    """One that has a `problem` counts as 0."""

    name, noun = "Formula", "a formula"

    @staticmethod
    def written(text: str, family: Family) -> UtilityFormula:
        """Any text is taken. One that cannot be used has a `problem`."""
        family = Family(replace(family.node, definition=UtilityTable.unfilled(1)), family.parents)
        return UtilityFormula(*bound_with_scales(split(with_decimal_points(text)), family))

    @staticmethod
    def weighted(weights: Iterable[float | str], family: Family) -> UtilityFormula:
        """The sum of the parents, each times its weight."""
        terms = []
        for weight, parent in zip(weights, family.parents, strict=True):
            factor = weight if isinstance(weight, str) else repr(float(weight)).removesuffix(".0")
            sign, factor = ("-", factor[1:]) if factor.startswith("-") else ("+", factor)
            terms.append(
                f"{sign} {'' if factor == '1' else f'{factor} * '}{parent_text(parent, family)}"
            )
        if len(terms) > _LONGEST_CHAIN:
            listed = ", ".join(term.removeprefix("+ ") for term in terms)
            return UtilityFormula.written(f"sum({listed})", family)
        return UtilityFormula.written(" ".join(terms).removeprefix("+ ") or "0", family)

    @cached_property
    def _checked(self) -> list[Instruction] | FormulaError:
        try:
            program = compile_tokens(self.tokens, self.scales, UNBOUND)
        except FormulaError as fault:
            return fault.with_traceback(None)
        for step in program:
            if step.name in DISTRIBUTIONS or step.name == "chance":
                return FormulaError(
                    "A utility has no chance in it. Give that a chance node of its own.", step.span
                )
            if step.name == PARENT and is_continuous(self.scales[step.parent]):
                return FormulaError(
                    "A utility cannot use a continuous number itself. Give that node cut-points, "
                    "and the utility a table.",
                    step.span,
                )
        return program

    @property
    def _quick_fault(self) -> FormulaError | None:
        return self._checked if isinstance(self._checked, FormulaError) else None

    @property
    def program(self) -> list[Instruction]:
        """Empty if it has a `problem`."""
        return [] if isinstance(self._checked, FormulaError) else self._checked

    def plus(self, utility: Node, family: Family) -> UtilityFormula:
        """With this parent added, unless the formula names it already."""
        if utility.key in self.scales:
            return self
        tokens = with_summand(self.tokens, Token(parent_text(utility, family), utility.key))
        return UtilityFormula(*bound_with_scales(tokens, family, self.ones))

    def follow(self, change: FamilyChange) -> UtilityFormula:
        """A utility leaves a weighted sum with its arc. Any other lost name stays in the text."""
        formula = self
        lost = None if change.lost_parent is None else change.old.parents[change.lost_parent]
        if lost and lost.kind is NodeKind.UTILITY and lost.key in self.scales:
            formula = replace(self, tokens=tuple(without_summand(self.tokens, lost.key)))
        tokens = formula._followed_tokens(change)
        result = UtilityFormula(*bound_with_scales(tokens, change.new, self.ones))
        return self if result == self else result

    def validate(self, family: Family) -> None:
        self._validate_tokens(family)
