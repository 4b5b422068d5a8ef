"""A continuous node's formula as GeNIe's equation, or as HUGIN's normal distributions."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from jtdesk.files.formats.expressions.languages import Meaning, applied, check_repeatable
from jtdesk.files.formats.expressions.terms import (
    NAME,
    STRING,
    Term,
    TranslationError,
    folded,
    literal,
    written,
)
from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.errors import FileError
from jtdesk.model.node import Family, Node, NodeKind
from jtdesk.model.numeric_states import Interval
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, every_row
from jtdesk.model.recipes.formula.equation import Equation
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.recipes.formula.linear import NotLinear, linear_form
from jtdesk.model.recipes.formula.parser import LIST
from jtdesk.model.recipes.formula.tokens import UNBOUND
from jtdesk.model.recipes.formula.type_checking import CONSTANT, PARENT, PARENT_STATE, Instruction
from jtdesk.text.phrases import quoted

_GENIE_OPERATORS = {
    **{sign: sign for sign in ("+", "-", "*", "/", "^", "negative", "=", "<", ">")},
    **{"≠": "<>", "≤": "<=", "≥": ">="},
}
_GENIE_ALIKE = {
    *("if", "abs", "sqrt", "exp", "ln", "log10", "round", "sin", "cos"),
    *("normal", "lognormal", "uniform", "triangular", "beta", "gamma"),
    *("bernoulli", "binomial", "poisson"),
}
_GENIE_MANY = {"and", "or", "min", "max", "sum"}


def _is_among(given: Sequence[Term]) -> Term:
    if len(given) > 2:
        check_repeatable(given[0])
    return folded("Or", (Term("=", given[0], each) for each in given[1:]))


_GENIE_OTHERS: dict[str, Meaning] = {
    "positive": "a",
    "not": "If(a, 0, 1)",
    "in": _is_among,
    "not in": lambda given: applied("If(a, 0, 1)", [_is_among(given)]),
    "chance": "If(Bernoulli(a) = 1, b, c)",
    "logistic": "1 / (1 + Exp(-a))",
    "floor": "If(Round(a) > a, Round(a) - 1, Round(a))",
    "ceiling": "If(Round(a) < a, Round(a) + 1, Round(a))",
    "mean": lambda given: Term("/", folded("+", given), literal(len(given))),
    # Through the gamma distribution, whose arguments are confirmed.
    "exponential": "Gamma(1, 1 / a)",
    "weibull": "b * Gamma(1, 1) ^ (1 / a)",
}


@contextmanager
def _equation(family: Family, program: str) -> Iterator[Equation]:
    try:
        if (equation := equation_of(family)) is None:
            raise TranslationError("it is unfinished, or has a mistake")
        yield equation
    except TranslationError as error:
        node = quoted(family.node.label)
        raise FileError(
            f"The formula of {node} cannot be written for {program}: {error}."
        ) from None


def genie_equation(family: Family) -> tuple[str, list[Node]]:
    """The text, and the parents that it names."""
    parents = {parent.key: parent for parent in family.parents}
    terms: list[Term] = []
    with _equation(family, "GeNIe") as equation:
        numbers = [step.parent for step in equation.program if step.name == PARENT]
        for step in equation.program:
            given = [terms[at] for at in step.operands]
            if step.name == PARENT:
                term = _genie_number(equation, parents[step.parent], numbers.count(step.parent))
            elif step.name == PARENT_STATE:
                term = _genie_state(parents[step.parent])
            elif step.name == CONSTANT and step.parent != UNBOUND:
                parent = parents[step.parent]
                state = parent.state(sorted(parent.state_keys)[int(step.value)])
                term = Term(STRING, text=f'"{state.name}"')
            else:
                term = _genie_term(step, given)
            terms.append(term)
    named = {step.parent for step in equation.program}
    return f"{family.node.name}={written(terms[-1])}", [p for p in family.parents if p.key in named]


def genie_combination(family: Family) -> list[float] | str | None:
    """A utility of other utilities: their weights, or else an expression, if GeNIe has one."""
    formula, parents = family.node.definition, {parent.key: parent for parent in family.parents}
    assert isinstance(formula, UtilityFormula)
    if any(parent.kind is not NodeKind.UTILITY for parent in family.parents):
        return None

    def constant(at: int) -> Floats:
        step = formula.program[at]
        if step.function is not None:
            return step.function.apply(*map(constant, step.operands))
        if step.name != CONSTANT:
            raise NotLinear
        return np.array([step.value])

    with suppress(NotLinear), np.errstate(all="ignore"):
        form = linear_form(formula.program, parents, constant)
        weights = [float(form.slopes[key][0]) if key in form.slopes else 0.0 for key in parents]
        if form.constant[0] == 0 and all(map(math.isfinite, weights)):
            return weights
    terms: list[Term] = []
    try:
        for step in formula.program:
            if step.name == PARENT:
                terms.append(Term(NAME, text=parents[step.parent].name))
            else:
                terms.append(_genie_term(step, [terms[at] for at in step.operands]))
    except TranslationError:
        return None
    return written(terms[-1])


def _genie_term(step: Instruction, given: Sequence[Term]) -> Term:
    name = step.name
    if name == CONSTANT:
        return literal(step.value)
    if name in _GENIE_OPERATORS:
        return Term(_GENIE_OPERATORS[name], *given)
    if name in _GENIE_MANY and len(given) == 1:
        return given[0]
    if name in _GENIE_ALIKE or name in _GENIE_MANY or name == LIST:
        return Term(name.capitalize(), *given)
    if name not in _GENIE_OTHERS:
        raise TranslationError(f"it has no function like {quoted(name)}")
    return applied(_GENIE_OTHERS[name], given)


def _genie_state(parent: Node) -> Term:
    if parent.is_continuous:
        raise TranslationError(f"it names an interval of {quoted(parent.label)}, not a number")
    return Term(NAME, text=parent.name)


def _genie_number(equation: Equation, parent: Node, uses: int) -> Term:
    """GeNIe takes a node with states for its state's position."""
    name = Term(NAME, text=parent.name)
    if parent.is_continuous:
        return name
    stretches = _stretches(equation, parent)
    if uses > 1 and any(low < high for low, high in stretches):
        raise TranslationError(f"it uses {quoted(parent.label)}, which has intervals, twice")
    options = (
        literal(low) if low == high else Term("Uniform", literal(low), literal(high))
        for low, high in stretches
    )
    return Term("Choose", name, *options)


def _stretches(equation: Equation, parent: Node) -> list[Interval]:
    """What the formula takes each state for. That is 0 or 1 in a parent of no and yes."""
    return [equation.scales[parent.key][key] or (math.nan, math.nan) for key in parent.state_keys]


def hugin_normals(family: Family) -> Iterator[str]:
    """One for each combination of the discrete parents' states, the last parent fastest."""
    discrete = [parent for parent in family.parents if not parent.is_continuous]
    continuous = [parent for parent in family.parents if parent.is_continuous]
    count = math.prod(len(parent.states) for parent in discrete)
    with _equation(family, "HUGIN") as equation, np.errstate(all="ignore"):
        limits.check_cell_count(family.node.label, count * (2 + len(family.parents)))
        try:
            form = Conditional(family, equation, {}).linear(every_row(discrete))
        except NotLinear:
            raise TranslationError(
                "NET holds only normal distributions whose mean is linear in the continuous "
                "parents. Export the model as .xdsl"
            ) from None
    columns = form.constant, form.variance, *(form.slopes.get(p.key, 0) for p in continuous)
    names = [parent.name for parent in continuous]
    rows = np.column_stack([np.broadcast_to(column, count) for column in columns])
    for constant, variance, *slopes in rows.tolist():
        terms = (
            f" {'-' if slope < 0 else '+'} {_text(abs(slope))} * {name}"
            for slope, name in zip(slopes, names, strict=True)
            if slope
        )
        # Squaring a root leaves noise in the last digit.
        yield f"normal ({_text(constant)}{''.join(terms)}, {_text(float(f'{variance:.15g}'))})"


def _text(number: float) -> str:
    return written(literal(number))
