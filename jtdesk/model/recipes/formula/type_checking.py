"""Checking that a formula's expressions make sense, and saying what each one does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.recipes.formula.binding import STATE_TESTS
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.error_hints import POINT, for_function
from jtdesk.model.recipes.formula.functions import (
    ARITHMETIC,
    CHOICES,
    COMPARISONS,
    CONNECTIVES,
    CONSTANTS,
    FUNCTIONS,
    Function,
)
from jtdesk.model.recipes.formula.parser import CALL, LIST, TOKEN, Expression, parse
from jtdesk.model.recipes.formula.scales import (
    StateRanges,
    has_numbers,
    is_continuous,
    is_indicator,
)
from jtdesk.model.recipes.formula.tokens import (
    OWN,
    UNBOUND,
    FormulaError,
    Token,
    TokenKind,
    UnknownNameError,
)

PARAMETERS = {
    **CHOICES,
    **{name: each.parameters for name, each in DISTRIBUTIONS.items()},
    **{name: each.parameters for name, each in FUNCTIONS.items()},
}
CONSTANT, PARENT, PARENT_STATE, OWN_STATE = "constant", "parent", "parent's state", "own state"
_NEEDS_NUMBERS = "Give its states values or intervals in the Node panel"


class ValueType(Enum):
    NUMBER = auto()
    CONDITION = auto()
    RANDOM = auto()
    """A number drawn from a distribution."""
    STATE = auto()
    """A result that may be one of the node's own states."""


@dataclass(frozen=True)
class Instruction:
    name: str
    """An operator, a function, a distribution, or one of the four kinds of token."""
    sort: ValueType
    span: range
    operands: tuple[int, ...] = ()
    function: Function | None = None
    value: float = 0.0
    """A constant, or a state's rank among its node's keys."""
    parent: NodeKey = UNBOUND

    @property
    def is_plain(self) -> bool:
        return self.sort in (ValueType.NUMBER, ValueType.CONDITION)


def number_of(token: Token) -> float:
    if not token.text.endswith("%"):
        return float(token.text)
    return float(Decimal(repr(float(token.text[:-1]))) / 100)


def compile_tokens(
    tokens: Sequence[Token], scales: Mapping[NodeKey, StateRanges], if_true: StateKey
) -> list[Instruction]:
    """One instruction for each expression. Raises FormulaError."""
    checker = _Checker(tokens, scales)
    expressions = parse(tokens)
    # A misspelt parent leaves the state beside it unknown too, so the first name is at fault.
    for expression in sorted(
        (s for s in expressions if s.operation == TOKEN), key=lambda s: s.span.start
    ):
        checker.instruction(expression)
    for expression in expressions:
        checker.program.append(checker.instruction(expression))
    checker.draw_bare_chance()
    checker.check_result(if_true)
    return checker.program


def results(program: Sequence[Instruction]) -> list[Instruction]:
    """The instructions at which the formula's choices end."""
    reached = [program[-1]]
    for part in reached:
        reached += [program[at] for at in part.operands[1:] if part.name in CHOICES]
    return [part for part in reached if part.name not in CHOICES]


def check_call(written: str, call: Expression) -> str:
    """The function's name, if there is one that takes so many arguments."""
    if (name := written.lower()) not in PARAMETERS:
        fault = f"There is no function “{written}”. {for_function(name, PARAMETERS)}"
        raise FormulaError(fault.rstrip(), call.span[:1])
    count, wanted = len(call.operands), PARAMETERS[name]
    if not count or (count != len(wanted) and wanted[-1] != "…"):
        form = "if … then … else …" if name == "if" else f"{name}({', '.join(wanted)})"
        advice = f" {POINT}" if count > len(wanted) else ""
        raise FormulaError(f"Write this as {form}.{advice}", call.span)
    return name


class _Checker:
    def __init__(self, tokens: Sequence[Token], scales: Mapping[NodeKey, StateRanges]) -> None:
        self.tokens, self.scales = tokens, scales
        self.program: list[Instruction] = []
        # A continuous node draws each distribution on its own, and then has a number like any.
        self.drawn = ValueType.NUMBER if is_continuous(scales[OWN]) else ValueType.RANDOM

    def instruction(self, expression: Expression) -> Instruction:
        name = expression.operation
        if name == TOKEN:
            return self._token(expression)
        if name == CALL:
            return self._call(expression)
        if name == LIST:
            return Instruction(LIST, ValueType.NUMBER, expression.span, expression.operands)
        if name in COMPARISONS:
            return self._comparison(expression)
        if name in CONNECTIVES:
            self._need_conditions(expression.operands)
            return Instruction(
                name, ValueType.CONDITION, expression.span, expression.operands, CONNECTIVES[name]
            )
        # A distribution can be shifted and scaled, and that is all.
        drawn = [at for at in expression.operands if self.program[at].sort is ValueType.RANDOM]
        if len(drawn) == 1 and name != "^" and (name != "/" or drawn[0] == expression.operands[0]):
            self._need_numbers([at for at in expression.operands if at not in drawn])
            return Instruction(name, ValueType.RANDOM, expression.span, expression.operands)
        self._need_numbers(expression.operands[::-1])
        return Instruction(
            name, ValueType.NUMBER, expression.span, expression.operands, ARITHMETIC[name]
        )

    def _token(self, expression: Expression) -> Instruction:
        token = self.tokens[expression.span.start]
        if token.state != UNBOUND:
            rank = sorted(self.scales[token.node]).index(token.state)
            if token.node == OWN:
                return Instruction(OWN_STATE, ValueType.STATE, expression.span, value=rank)
            return Instruction(
                CONSTANT, ValueType.NUMBER, expression.span, value=rank, parent=token.node
            )
        if token.node != UNBOUND:
            return Instruction(PARENT, ValueType.NUMBER, expression.span, parent=token.node)
        if token.value is not None:
            return Instruction(CONSTANT, ValueType.NUMBER, expression.span, value=token.value)
        if token.kind is TokenKind.NUMBER:
            if not math.isfinite(value := number_of(token)):
                raise FormulaError("This number is too large.", expression.span)
            return Instruction(CONSTANT, ValueType.NUMBER, expression.span, value=value)
        if (name := token.text.lower()) in CONSTANTS:
            sort = ValueType.NUMBER if name == "pi" else ValueType.CONDITION
            return Instruction(CONSTANT, sort, expression.span, value=CONSTANTS[name])
        raise UnknownNameError(
            f"“{token.name}” is neither a parent, a parameter nor a state that fits here.",
            expression.span,
            token.name,
        )

    def _call(self, expression: Expression) -> Instruction:
        name = check_call(self.tokens[expression.span.start].text, expression)
        operands = expression.operands
        if name not in CHOICES:
            self._need_numbers(operands)
            sort = self.drawn if name in DISTRIBUTIONS else ValueType.NUMBER
            return Instruction(name, sort, expression.span, operands, FUNCTIONS.get(name))
        (self._need_conditions if name == "if" else self._need_numbers)(operands[:1])
        self._need_numbers([at for at in operands[1:] if self.program[at].is_plain])
        sorts = {self.program[at].sort for at in operands[1:]}
        sorts |= {self.drawn} if name == "chance" else set()
        sort = next(
            s
            for s in (ValueType.STATE, ValueType.RANDOM, ValueType.NUMBER, ValueType.CONDITION)
            if s in sorts
        )
        return Instruction(name, sort, expression.span, operands)

    def _comparison(self, expression: Expression) -> Instruction:
        name, operands, program = expression.operation, expression.operands, self.program
        if name in ("in", "not in") and program[operands[1]].name == LIST:
            operands = (operands[0], *program[operands[1]].operands)
        parts = [program[at] for at in operands]
        if any(part.name == CONSTANT and part.parent != UNBOUND for part in parts):
            subjects = [at for at in operands if program[at].name == PARENT]
            if (
                name not in STATE_TESTS
                or len(subjects) != 1
                or len({part.parent for part in parts}) != 1
            ):
                raise FormulaError("Compare one parent with its own states.", expression.span)
            program[subjects[0]] = replace(program[subjects[0]], name=PARENT_STATE)
        else:
            self._need_numbers(operands)
        return Instruction(name, ValueType.CONDITION, expression.span, operands, COMPARISONS[name])

    def _need_numbers(self, positions: Sequence[int]) -> None:
        for at in positions:
            self._need_number(self.program[at])

    def _need_number(self, part: Instruction) -> None:
        token = self.tokens[part.span.start]
        if part.name == LIST:
            fault = "A list in brackets belongs after “in”. Write decimals with a point."
        elif part.sort is ValueType.RANDOM:
            fault = "A distribution can only be shifted and scaled. For more, give it its own node."
        elif part.sort is ValueType.STATE or (part.name == CONSTANT and part.parent != UNBOUND):
            fault = "A number is needed here, not a state."
        elif part.name == PARENT and not has_numbers(self.scales[part.parent]):
            fault = (
                f"“{token.name}” has no numbers. {_NEEDS_NUMBERS}, or compare it with a state, "
                f'as in {token.text} = "…".'
            )
        else:
            return
        raise FormulaError(fault, part.span)

    def _need_conditions(self, positions: Sequence[int]) -> None:
        for part in (self.program[at] for at in positions):
            is_yes_or_no = part.name == PARENT and is_indicator(self.scales[part.parent])
            if part.sort is not ValueType.CONDITION and not is_yes_or_no:
                subject = self.tokens[part.span.start].text if part.name == PARENT else "x"
                advice = f'A condition is needed here, such as {subject} = "yes" or {subject} > 5.'
                raise FormulaError(advice, part.span)

    def draw_bare_chance(self) -> None:
        """Of two states without numbers, a number can only be the chance of the true one."""
        own, last = self.scales[OWN], self.program[-1]
        if len(own) == 2 and not has_numbers(own) and last.sort is ValueType.NUMBER:
            self._need_number(last)
            operands = (len(self.program) - 1,)
            self.program.append(Instruction("bernoulli", ValueType.RANDOM, last.span, operands))

    def check_result(self, if_true: StateKey) -> None:
        """A node without numbers takes only its states or, if it has two, true and false."""
        own = self.scales[OWN]
        for part in results(self.program):
            if part.is_plain or is_continuous(own):
                self._need_number(part)
            is_verdict = part.sort is ValueType.CONDITION or part.name == "bernoulli"
            if part.name == OWN_STATE or has_numbers(own):
                continue
            if not is_verdict:
                fault = f"This is a number, but the node's states are not. {_NEEDS_NUMBERS}."
                advice = ' For a probability, write chance(p, "…", "…").'
                raise FormulaError(fault + advice * part.is_plain, part.span)
            if len(own) != 2 or if_true not in own:
                fault = 'This is true or false. Say which states those are: if … then "…" else "…".'
                raise FormulaError(fault, part.span)
