"""Reading tokens as a list of expressions.

Python's parser sees only signs and numbered placeholders, never the user's text, and only the
kinds of expression listed here get through. Nothing is ever run as Python.
"""

import ast
import itertools
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from jtdesk.model import limits
from jtdesk.model.recipes.formula.error_hints import IF_FORM, POINT, for_sign
from jtdesk.model.recipes.formula.tokens import MOST_LETTERS, SIGNS, FormulaError, Token, TokenKind

TOKEN, CALL, LIST = "token", "call", "list"
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"},
    **{ast.USub: "negative", ast.UAdd: "positive", ast.Not: "not", ast.And: "and", ast.Or: "or"},
    **{ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"},
    **{ast.In: "in", ast.NotIn: "not in"},
}
_VALUES = (TokenKind.NUMBER, TokenKind.NAME, TokenKind.QUOTED)


@dataclass(frozen=True)
class Expression:
    operation: str
    """TOKEN, CALL, LIST or an operator."""
    operands: tuple[int, ...]
    """The positions of earlier expressions. No expression is the operand of two."""
    span: range
    """A call's first token is its function."""


def parse(tokens: Sequence[Token]) -> list[Expression]:
    """The last expression gives the result. Raises FormulaError."""
    if sum(len(token.text) for token in tokens) > MOST_LETTERS:
        raise FormulaError(f"The formula is longer than {MOST_LETTERS:,} characters, the limit.")
    pieces = _pieces(tokens)
    starts = [0, *itertools.accumulate(len(text) + 1 for text, _ in pieces)]

    def token_at(column: int) -> int:
        return pieces[min(max(bisect_right(starts, column) - 1, 0), len(pieces) - 1)][1]

    try:
        tree = ast.parse(" ".join(text for text, _ in pieces), mode="eval").body
    except SyntaxError as error:
        at = token_at(error.offset - 1) if error.offset else pieces[-1][1]
        raise _at(at, f"Something is missing or out of place at “{tokens[at].text}”.") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None

    # Each expression comes before its parts here, and the list is turned round at the end.
    found: list[tuple[str, list[int], range]] = []
    waiting: list[tuple[ast.expr, list[int], int]] = [(tree, [], 1)]
    for node, siblings, depth in waiting:
        if depth > limits.NESTING:
            raise _too_deep()
        span = range(token_at(node.col_offset), token_at((node.end_col_offset or 1) - 1) + 1)
        operation, parts = _taken_apart(node, span)
        siblings.append(len(found))
        found.append((operation, [], span))
        waiting += [(part, found[-1][1], depth + 1) for part in parts]
        if len(waiting) > MOST_LETTERS:
            raise FormulaError("The formula has too many parts.")
    last = len(found) - 1
    return [
        Expression(name, tuple(last - at for at in parts), span)
        for name, parts, span in found[::-1]
    ]


def owners(expressions: Sequence[Expression]) -> dict[int, tuple[int, int]]:
    """For each operand, the expression that it belongs to and its place among the operands."""
    return {
        operand: (at, place)
        for at, expression in enumerate(expressions)
        for place, operand in enumerate(expression.operands)
    }


def _taken_apart(node: ast.expr, span: range) -> tuple[str, Sequence[ast.expr]]:
    match node:
        case ast.Name():
            return TOKEN, ()
        case ast.Tuple(elts=parts):
            return LIST, parts
        case ast.Call(func=ast.Name(), args=parts, keywords=[]):
            return CALL, parts
        case ast.UnaryOp(op=sign, operand=part) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)], [part]
        case ast.BinOp(op=sign, left=left, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)], [left, right]
        case ast.BoolOp(op=joint, values=parts):
            return _OPERATORS[type(joint)], parts
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in _OPERATORS:
            return _OPERATORS[type(test)], [left, right]
        case ast.Compare(left=first, ops=tests, comparators=others) if len(tests) > 1:
            links = zip(tests, itertools.pairwise([first, *others]), strict=True)
            return "and", [
                ast.copy_location(ast.Compare(left, [test], [right]), node)
                for test, (left, right) in links
            ]
    raise FormulaError("A sign such as + or * is missing or out of place here.", span)


def _pieces(tokens: Sequence[Token]) -> list[tuple[str, int]]:
    """Python's text for each token, with the token's position. if-then-else becomes a call."""
    spoken = [(at, token) for at, token in enumerate(tokens) if token.kind is not TokenKind.SPACE]
    if spoken and spoken[0][1].text == "=":
        del spoken[0]
    if not spoken:
        raise FormulaError("Type a formula.")
    texts = [SIGNS.get(token.text, token.text.lower()) for _, token in spoken]
    pieces: list[tuple[str, int]] = []
    # Open brackets and choices, each as the token that was last read of it, and where it began.
    opened: list[tuple[str, int]] = []

    def close_choices() -> None:
        while opened and opened[-1][0] == "else":
            opened.pop()
            pieces.append((")", pieces[-1][1]))

    for order, ((at, token), text) in enumerate(zip(spoken, texts, strict=True)):
        follows_value = order and (spoken[order - 1][1].kind in _VALUES or texts[order - 1] == ")")
        if token.kind is TokenKind.OTHER:
            is_quote = token.text in "\"'“‘"
            fault = "This quotation is not closed." if is_quote else "has no meaning in a formula."
            fault = fault if is_quote else f"“{token.text[:20]}” {fault} {for_sign(token.text)}"
            raise _at(at, fault.rstrip())
        if text in ("and", "or") and not follows_value and texts[order + 1 : order + 2] == ["("]:
            raise _at(at, f"Write “{text}” between its conditions, as in: a > 1 {text} b > 2.")
        if re.fullmatch(r"0\d\d", text) and order and spoken[order - 1][1].text == ",":
            raise _at(at, POINT)
        if token.kind in _VALUES:
            if follows_value:
                may_be_unit = (spoken[order - 1][1].kind, token.kind) == _VALUES[:2]
                unit = " If that is a unit, leave it out." if may_be_unit else ""
                raise _at(at, f"A sign such as + or * is missing before “{token.name}”.{unit}")
            text = "w"
        elif text == "if":
            if follows_value:
                raise _at(at, IF_FORM)
            text = "w" if _has_arguments(texts[order + 1 :]) else "w ("
            if text != "w":
                opened.append(("if", at))
        elif text == "(":
            opened.append((text, at))
        elif text in (")", ",", "then", "else"):
            close_choices()
            inner, start = opened.pop() if opened else ("", at)
            if inner != {"then": "if", "else": "then"}.get(text, "("):
                stray = {")": "This bracket was never opened.", ",": POINT}
                raise _at(start, IF_FORM if inner else stray.get(text, IF_FORM))
            opened += {")": [], ",": [(inner, start)]}.get(text, [(text, start)])
            text = ")" if text == ")" else ","
        if len(opened) > limits.NESTING:
            raise _too_deep()
        pieces.append((text, at))
    close_choices()
    if opened:
        inner, start = opened[-1]
        raise _at(start, "This bracket is not closed." if inner == "(" else IF_FORM)
    return pieces


def _has_arguments(texts: Sequence[str]) -> bool:
    """Whether the tokens begin with a bracket that holds a comma of its own."""
    depth = 0
    for text in texts:
        depth += (text == "(") - (text == ")")
        if depth <= 0 or (depth == 1 and text == ","):
            return depth == 1
    return False


def _at(position: int, message: str) -> FormulaError:
    return FormulaError(message, range(position, position + 1))


def _too_deep() -> FormulaError:
    return FormulaError(f"The formula nests more than {limits.NESTING} deep, which is the limit.")
