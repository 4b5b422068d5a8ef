"""Finding the parent or the state that each name in a formula stands for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from jtdesk.model.names import loose
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.recipes.formula.error_hints import for_name
from jtdesk.model.recipes.formula.functions import CHOICES, FUNCTIONS
from jtdesk.model.recipes.formula.parser import CALL, LIST, TOKEN, parse
from jtdesk.model.recipes.formula.tokens import (
    OWN,
    UNBOUND,
    FormulaError,
    Token,
    TokenKind,
    UnknownNameError,
    find_parent,
    find_state,
    owner,
)

STATE_TESTS = ("=", "≠", "in", "not in")
_NAMES = (TokenKind.NAME, TokenKind.QUOTED)


def bind(written: Sequence[Token], family: Family) -> tuple[Token, ...]:
    """Bind the names that are still free.

    Beside a parent in a comparison, a name is first taken for one of its states. So is a result in
    quotation marks for one of the node's own. Any other is first taken for a parent.
    """
    tokens = list(written)

    def is_free(at: int) -> bool:
        token = tokens[at]
        return token.node == UNBOUND and token.value is None and token.kind in _NAMES

    def as_parent(at: int) -> None:
        if is_free(at) and (parent := find_parent(tokens[at].name, family)):
            tokens[at] = replace(tokens[at], node=parent.key)

    def as_state(at: int, node: Node) -> None:
        if is_free(at) and (state := find_state(tokens[at].name, node)) is not None:
            tokens[at] = Token(tokens[at].text, OWN if node is family.node else node.key, state)

    try:
        expressions = parse(tokens)
    except FormulaError:
        for at in range(len(tokens)):
            as_parent(at)
        return tuple(tokens)

    def places(positions: Sequence[int]) -> list[int]:
        return [
            expressions[at].span.start for at in positions if expressions[at].operation == TOKEN
        ]

    for expression in expressions:
        if expression.operation in STATE_TESTS:
            left, right = expression.operands
            others = (
                expressions[right].operands if expressions[right].operation == LIST else (right,)
            )
            for subject, states in (((left,), others), ((right,), (left,))):
                for at in places(subject):
                    as_parent(at)
                    if tokens[at].state == UNBOUND and (parent := owner(tokens[at], family)):
                        for state in places(states):
                            as_state(state, parent)
    results = [len(expressions) - 1]
    for result in results:
        expression = expressions[result]
        if expression.operation == CALL and tokens[expression.span.start].text.lower() in CHOICES:
            results += expression.operands[1:]
    for at in places(results):
        if tokens[at].kind is TokenKind.NAME:
            as_parent(at)
        as_state(at, family.node)
    for at in places(range(len(expressions))):
        as_parent(at)
    return tuple(tokens)


def parents_as_numbers(tokens: Sequence[Token]) -> set[NodeKey]:
    """Those that stand anywhere but in a comparison with their own states."""
    try:
        expressions = parse(tokens)
    except FormulaError:
        return set()
    places = {at for at, each in enumerate(tokens) if each.node >= 0 and each.state == UNBOUND}
    for expression in (each for each in expressions if each.operation in STATE_TESTS):
        if any(tokens[at].state != UNBOUND for at in expression.span):
            sides = (expressions[at] for at in expression.operands)
            places -= {side.span.start for side in sides if side.operation == TOKEN}
    return {tokens[at].node for at in places}


def with_advice(fault: UnknownNameError, family: Family, parameters: Iterable[str]) -> FormulaError:
    """Naming what was probably meant."""
    node, name = family.node, fault.name
    if loose(name) in (loose(node.name), loose(node.label)):
        return FormulaError(f"Leave out “{name} =”, and type only what follows it.", fault.span)
    states = (state.label for each in (*family.parents, node) for state in each.states[:100])
    known = [*(parent.label for parent in family.parents), *parameters, *states]
    advice = for_name(name, known, FUNCTIONS)
    return UnknownNameError(f"{fault} {advice}".rstrip(), fault.span, name)
