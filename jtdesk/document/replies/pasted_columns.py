"""Colleagues' answers on one node, from a spreadsheet with a column for each person."""

import math
import re
from collections import defaultdict
from datetime import UTC, datetime

from jtdesk.document.replies.wording import row_name
from jtdesk.document.table_editing.copying import unguarded
from jtdesk.document.table_editing.pasted_text import NameIndex, PastedBlock, loosely, split_cells
from jtdesk.model.errors import ModelError
from jtdesk.model.replies.applicability import as_seen
from jtdesk.model.replies.questions import FormQuestion, NodeQuestions, Numbers
from jtdesk.model.reply import QUARTILES, Estimate, Questionnaire
from jtdesk.model.reply_rules import fault_in
from jtdesk.text.phrases import counted, excerpt
from jtdesk.text.probabilities import Scale, is_number
from jtdesk.text.typed_numbers import read_amount

QUESTION = "Question"
Slot = tuple[FormQuestion, int]
"""A question, and the position of one of its numbers."""
_MOST_CHARACTERS = 1_000_000
_ROUNDING = 0.0101
"""As in 33, 33 and 33."""
_PERCENT = re.compile(r"\s*(%|\(%\)|\[%\])$")


class UnknownScaleError(ModelError):
    """A column's numbers could be probabilities or percentages."""


def slots(about: NodeQuestions) -> dict[Slot, str]:
    """The lines of a column, with their names."""
    span = f" {about.measure}" * (about.measure not in ("", QUARTILES))
    return {
        (question, at): f"{about.node.label}: {about.parts[at]}{span}{row and ', given '}{row}"
        for question in about.listed()
        for row in [row_name(about, question)]
        for at in about.asked
    }


def read_columns(about: NodeQuestions, text: str, small: Scale | None) -> list[Questionnaire]:
    """`small` is the scale of a column in which no bare number is above 1."""
    if len(text) > _MOST_CHARACTERS:
        raise ModelError("The clipboard holds far more than one node's answers.")
    block = split_cells(text.removeprefix("\ufeff"), "\t")
    # A title above the headings fills one cell at most.
    filled = [sum(bool(cell.strip()) for cell in line) for line in block.lines]
    block = block.without(next(at for at, n in enumerate(filled) if n >= min(max(filled), 2)))
    headings, family = block.lines[0], (*about.family.parents, about.node)
    index = NameIndex([*((node.label, node.name) for node in family), (QUESTION, "State")])
    labels = {at: found[0] for at, cell in enumerate(headings) if (found := index.find(cell))}
    places = _by_labels(about, block, labels) if labels else _by_position(about, block)
    seen, time = {node.key: as_seen(node) for node in family}, datetime.now(UTC)
    columns: dict[str, Questionnaire] = {}
    for at, heading in enumerate(headings):
        cells = {line: cell for line in places if (cell := block.lines[line][at].strip())}
        if at in labels or not cells:
            continue
        author = " ".join(_PERCENT.sub("", unguarded(heading).strip()).split())
        if not author or is_number(author) or loosely(author) in columns:
            raise block.error(0, at, "each column needs a different person's name above it.")
        scale = Scale.PERCENT if _PERCENT.search(heading.strip()) else _scale(about, cells, small)
        if scale is None:
            raise UnknownScaleError(
                f"No number under “{author}” is above 1. What do such columns hold?"
            )
        typed: defaultdict[FormQuestion, dict[int, float]] = defaultdict(dict)
        for line, cell in cells.items():
            question, part = places[line]
            try:
                typed[question][part] = _number(about, cell, scale)
            except ModelError as error:
                raise block.error(line, at, error) from error
        estimates = tuple(
            Estimate(q.node, q.given, about.measure, _whole(about, q, author, each))
            for q, each in typed.items()
        )
        columns[loosely(author)] = Questionnaire(author, time, "", seen, estimates)
    if not columns:
        raise ModelError("The clipboard holds no answers: no name with numbers below it.")
    return list(columns.values())


def _by_position(about: NodeQuestions, block: PastedBlock) -> dict[int, Slot]:
    wanted, count = slots(about), len(block.lines) - 1
    if count != len(wanted):
        raise ModelError(
            f"“{about.node.label}” needs a line of names and then {counted(len(wanted), 'line')} "
            f"of numbers, not {count:,}. Or copy the questions' column with them."
        )
    return dict(enumerate(wanted, 1))


def _by_labels(about: NodeQuestions, block: PastedBlock, labels: dict[int, int]) -> dict[int, Slot]:
    """`labels` gives columns' parents by position; a later one is the question or the state."""
    names, parents = slots(about), about.family.parents
    has_parts = max(labels.values()) >= len(parents)
    every = range(len(about.parts)) if has_parts else about.asked
    known: defaultdict[tuple[str, ...], set[Slot]] = defaultdict(set)
    for question in about.listed():
        given = [
            f"{value:g}" if state is None else parent.state(state).label
            for parent, (_, state, value) in zip(parents, question.given, strict=True)
        ]
        for part in every:
            plain = (
                about.parts[part] if about.measure == QUARTILES else about.node.states[part].label
            )
            for own in (plain, names.get((question, part), plain)):
                words = [*given, own, own]
                known[tuple(loosely(words[each]) for each in labels.values())].add((question, part))
    places: dict[Slot, int] = {}
    for line, cells in enumerate(block.lines):
        if line and "".join(cells).strip():
            found = known[tuple(loosely(unguarded(cells[at])) for at in labels)]
            what = excerpt(", ".join(cells[at] for at in labels))
            if len(found) != 1:
                amount = "more than one" if found else "no"
                problem = f"{what} fits {amount} question on “{about.node.label}”."
                raise block.error(line, min(labels), problem)
            if places.setdefault(next(iter(found)), line) != line:
                raise block.error(line, min(labels), f"{what} comes twice.")
    return {line: slot for slot, line in places.items()}


def _scale(about: NodeQuestions, cells: dict[int, str], small: Scale | None) -> Scale | None:
    bare = [cell for cell in cells.values() if is_number(cell) and not {*"%/"} & {*cell}]
    largest = max((Scale.PERCENT.read(cell.lstrip("-−"))[0] for cell in bare), default=0)
    return small if 0 < largest <= 1 and about.measure != QUARTILES else Scale.PERCENT


def _number(about: NodeQuestions, cell: str, scale: Scale) -> float:
    if about.measure == QUARTILES:
        return read_amount(cell, about.network).value
    return float(scale.parse(cell))


def _whole(about: NodeQuestions, q: FormQuestion, author: str, typed: dict[int, float]) -> Numbers:
    """One state that is left empty takes the rest."""
    size, total = len(about.parts), math.fsum(typed.values())
    if about.measure == QUARTILES:
        numbers = [typed.get(at, math.nan) for at in range(size)]
    elif len(typed) == size - 1 and total <= 1:
        numbers = [typed.get(at, 1 - total) for at in range(size)]
    else:
        divisor = total if abs(total - 1) <= _ROUNDING else 1
        numbers = [typed.get(at, 0) / divisor for at in range(size)]
    if fault := fault_in(numbers, about.measure, size):
        row = row_name(about, q)
        raise ModelError(f"In the answer of {author}{row and ' for '}{row}, {fault}")
    return tuple(numbers)
