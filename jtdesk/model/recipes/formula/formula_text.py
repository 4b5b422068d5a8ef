"""What the formulas of chance nodes and of utilities share: a text whose names are bound."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import NamedValues
from jtdesk.model.names import loose
from jtdesk.model.node import Definition, Family, FamilyChange, KeyMap, NodeKey, StateKey
from jtdesk.model.recipe_parameter import RecipeParameter
from jtdesk.model.recipes.formula.arithmetic import is_free_name, with_name_replaced
from jtdesk.model.recipes.formula.binding import bind, parents_as_numbers, with_advice
from jtdesk.model.recipes.formula.family_defaults import scales_of
from jtdesk.model.recipes.formula.number_names import number_names
from jtdesk.model.recipes.formula.parameters import Literal, parameters
from jtdesk.model.recipes.formula.scales import StateRanges, is_indicator
from jtdesk.model.recipes.formula.tokens import (
    OWN,
    UNBOUND,
    FormulaError,
    Token,
    UnknownNameError,
    owner,
    parent_text,
    refreshed,
)
from jtdesk.model.recipes.formula.type_checking import number_of
from jtdesk.model.recipes.recipe import misfit
from jtdesk.model.state_meanings import counts_as_one


@dataclass(frozen=True)
class FormulaText(Definition):
    tokens: tuple[Token, ...]
    scales: Mapping[NodeKey, StateRanges]
    """The numbers of the node (under OWN) and of the parents named, so that a change shows."""

    @property
    @abstractmethod
    def _quick_fault(self) -> FormulaError | None: ...

    @property
    def is_bare_chance(self) -> bool:
        return False

    def _in_table(self, fault: FormulaError, family: Family) -> FormulaError:
        """With its row as the family counts them."""
        return fault

    def text(self, family: Family) -> str:
        """With the names as they are now."""
        return "".join(refreshed(token, family).text for token in self.tokens)

    def reads_like(self, other: Self) -> bool:
        mine, theirs = (
            [
                token.text if token.node == UNBOUND else (token.node, token.state)
                for token in each.tokens
            ]
            for each in (self, other)
        )
        return mine == theirs

    def place(self, fault: FormulaError, family: Family) -> slice:
        """Where a fault lies in `text`."""
        return self._span(fault.span.start, fault.span.stop, family)

    def place_of_parameter(self, position: int, family: Family) -> slice:
        """Where one of `parameters` lies in `text`."""
        at = self._parameters[position].token
        return self._span(at, at + 1, family)

    def _span(self, start: int, stop: int, family: Family) -> slice:
        lengths = [len(refreshed(token, family).text) for token in self.tokens[:stop]]
        return slice(sum(lengths[:start]), sum(lengths))

    @property
    def problem(self) -> str | None:
        """Quick for any formula, since it tries only some points of some rows."""
        if (fault := self._quick_fault) is None:
            return None
        part = "".join(self.tokens[at].text for at in fault.span)
        return f"{fault} (At “{part[:60]}” in the formula.)" if part else str(fault)

    def fault(self, family: Family, parameters: Iterable[str] = ()) -> FormulaError | None:
        """The `problem`, with its place and the likely mend."""
        if (fault := self._quick_fault) is None:
            return None
        rest = self.text(family)[self.place(fault, family).start :].casefold()
        is_free = len(fault.span) == 1 and self.tokens[fault.span.start].node == UNBOUND
        for parent in family.parents if is_free else ():
            text = parent_text(parent, family)
            if rest.startswith(parent.label.casefold()) and text != parent.label:
                return FormulaError(f"Write this parent as {text}.", fault.span)
        if isinstance(fault, UnknownNameError):
            return with_advice(fault, family, parameters)
        return self._in_table(fault, family)

    def _followed_tokens(self, change: FamilyChange) -> list[Token]:
        return [
            refreshed(token, change.new)
            if owner(token, change.new) or token.value is not None
            else Token(refreshed(token, change.old).text)
            for token in self.tokens
        ]

    def remap(self, keys: KeyMap) -> Self:
        keys = replace(keys, parent_states={**keys.parent_states, OWN: keys.own_states})
        tokens = tuple(
            replace(
                token, node=keys.node(token.node), state=keys.parent_state(token.node, token.state)
            )
            for token in self.tokens
        )
        scales = keys.by_parent_state(self.scales)
        return replace(self, tokens=tokens, scales=scales)

    def _validate_tokens(self, family: Family) -> None:
        bound = [token for token in self.tokens if (token.node, token.state) != (UNBOUND, UNBOUND)]
        if not all(owner(token, family) for token in bound):
            raise misfit("formula of", family)
        if self.scales != scales_of(self.tokens, family, self.ones):
            raise misfit("formula of", family)

    @property
    def ones(self) -> dict[NodeKey, StateKey]:
        """The state that counts as 1 in each parent of 0 or 1. Renaming does not change it."""
        return {
            key: next(state for state in scale if scale[state] == (1, 1))
            for key, scale in self.scales.items()
            if key != OWN and is_indicator(scale)
        }

    @cached_property
    def free_names(self) -> frozenset[str]:
        return frozenset(loose(token.name) for token in self.tokens if is_free_name(token))

    def with_named(self, values: NamedValues) -> Self:
        tokens = tuple(
            replace(token, value=values.get(loose(token.name))) if is_free_name(token) else token
            for token in self.tokens
        )
        return self if tokens == self.tokens else replace(self, tokens=tokens)

    def with_name_replaced(self, name: str, text: str) -> Self:
        return replace(self, tokens=with_name_replaced(self.tokens, name, text))

    @cached_property
    def _parameters(self) -> list[Literal]:
        return parameters(self.tokens, self.is_bare_chance)

    def parameters(self, family: Family) -> list[RecipeParameter]:
        """Its parameters, each of which keeps its sign. A formula with a problem has none."""
        if self.problem is not None:
            return []
        labels = number_names(self.tokens, [each.token for each in self._parameters], family)
        result = []
        for label, literal in zip(labels, self._parameters, strict=True):
            at, is_negative, is_probability, is_limit, is_term = literal
            size, high = number_of(self.tokens[at]), 1 if is_probability else math.inf
            value, low, high = (0 - size, -high, 0) if is_negative else (size, 0, high)
            number = RecipeParameter(label, value, low, high, is_probability, is_given=is_limit)
            result.append(replace(number, is_baseline=is_term or is_probability))
        return result

    def with_parameter(self, family: Family, position: int, value: float) -> Self:
        return self.with_typed(family, {position: value})

    def with_typed(self, family: Family, numbers: Mapping[int, float]) -> Self:
        tokens = list(self.tokens)
        for position, value in numbers.items():
            at, is_negative, *_ = self._parameters[position]
            if not 0 <= (-value if is_negative else value) < math.inf:
                raise ModelError("A number in a formula is finite, and keeps its sign.")
            tokens[at] = Token(repr(abs(float(value))).removesuffix(".0"))
        return replace(self, tokens=tuple(tokens))


def bound_with_scales(
    tokens: Sequence[Token], family: Family, ones: Mapping[NodeKey, StateKey] | None = None
) -> tuple[tuple[Token, ...], dict[NodeKey, StateRanges]]:
    bound = bind(tokens, family)
    guesses = {each.key: one for each in family.parents if (one := counts_as_one(each)) is not None}
    used = parents_as_numbers(bound) if guesses else ()
    ones = {**{key: one for key, one in guesses.items() if key in used}, **(ones or {})}
    return bound, scales_of(bound, family, ones)
