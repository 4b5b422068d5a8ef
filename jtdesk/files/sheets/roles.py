"""Which way a sheet lies, and what each of its rows and columns is taken for."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from jtdesk.files.sheets.cells import CaseFileError, Line, NotASheetError, SheetCells
from jtdesk.files.sheets.content import NAMES, OF_FAULTS, OF_SYMPTOMS, PRIORS, Choices, Role, Shape
from jtdesk.files.sheets.headings import bare, names_rate, role_of
from jtdesk.files.sheets.values import BLANKS, bare_number, is_strength
from jtdesk.text.phrases import excerpt

_SAMPLE = 200
_SMALL = 0.03
"""Hardly any symptom is this weakly linked to most faults."""
_RATES = re.compile(r"failure rates?|\bper (million |operating )*hours?|/ ?h\b", re.I)
_MISTYPED = re.compile(r"[oOl\d.,% ]+")
_YES_NO = {"y", "n", "yes", "no", "true", "false", "0", "1"}


class Problem(NamedTuple):
    """Why a sheet cannot be read yet."""

    text: str
    row: int
    column: int
    advice: str = ""
    """What to change in the file, for someone who has no preview in which to answer."""


@dataclass
class Roles:
    shape: Shape
    columns: dict[int, Role]
    rows: dict[int, Role] = field(default_factory=dict)
    """Of a matrix."""
    problems: list[Problem] = field(default_factory=list)
    is_shape_known: bool = True

    def column(self, *roles: Role) -> int | None:
        return next((at for at, role in self.columns.items() if role in roles), None)


def find_roles(cells: SheetCells, choices: Choices, earlier: Shape | None) -> Roles:
    """Raises NotASheetError if nothing shows that these are faults and symptoms."""
    if not cells.lines:
        raise NotASheetError(f"{cells.name}: It has no rows below its headings.")
    known = {at: role_of(cells.headings.get(at, "")) for at in cells.columns}
    for column, role in known.items():
        if role is Role.COMPLAINT and _holds_names(cells, column):
            known[column] = Role.SYMPTOM
    known |= {
        at: choices.columns[key] for at in known if (key := cells.label(at)) in choices.columns
    }
    if choices.shape is Shape.LIST or (choices.shape is None and _is_list(cells, known)):
        roles = _list_roles(cells, known, choices)
    else:
        roles = _matrix_roles(cells, known, choices, earlier)
    at = roles.column(Role.PROBABILITY)
    if at is None or (heading := cells.label(at)) in choices.columns:
        return roles
    has_rates = roles.column(Role.RATE, Role.MTBF) is not None
    if known[at] is Role.RANKING or (any(map(_RATES.search, cells.titles)) and not has_rates):
        text = f"{excerpt(heading)} may hold rates, not probabilities. Say which they are."
        advice = "Head them “Failure rate” with its unit, or “Probability” with no title on rates."
        roles.problems.append(Problem(text, cells.heading_row, at, advice))
    return roles


def _sample(cells: SheetCells, column: int) -> list[str]:
    return [text for text, _ in zip(cells.columns[column].values(), range(_SAMPLE), strict=False)]


def _holds_names(cells: SheetCells, column: int) -> bool:
    texts = _sample(cells, column)
    return 2 * sum(map(is_strength, texts)) < len(texts)


def _is_list(cells: SheetCells, known: Mapping[int, Role | None]) -> bool:
    """In a matrix, "Alarm" may head a column of strengths."""
    return {role for at, role in known.items() if role in NAMES and _holds_names(cells, at)} == {
        *NAMES
    }


def _name_column(cells: SheetCells, known: Mapping[int, Role | None], *roles: Role) -> int | None:
    """Of "Failure mode" and "Cause", the first."""
    fitting = (at for at, role in known.items() if role in roles and _holds_names(cells, at))
    return next(fitting, None)


def _is_ranking(texts: Iterable[str]) -> bool:
    numbers = [bare_number(text) for text in texts]
    return bool(numbers) and all(n is not None and n.is_integer() and n <= 1000 for n in numbers)


def is_constant(cells: SheetCells, column: int, names: int) -> bool:
    """Whether the column of a list has one value for each name."""
    seen: dict[str, str] = {}
    name = ""
    for line in cells.lines.values():
        name = line.get(names, name)
        if column in line and seen.setdefault(name, line[column]) != line[column]:
            return False
    return True


def _list_roles(cells: SheetCells, known: Mapping[int, Role | None], choices: Choices) -> Roles:
    roles = Roles(Shape.LIST, {at: role or Role.LEFT_OUT for at, role in known.items()})
    guessed = [at for at in known if cells.label(at) not in choices.columns]
    for name in NAMES:
        chosen = [at for at in known if known[at] is name and at not in guessed]
        first = chosen[0] if chosen else _name_column(cells, known, name)
        others = (at for at in guessed if known[at] is name and at != first)
        # "Symptom 1", "Symptom 2" and so on all count.
        roles.columns |= {at: Role.LEFT_OUT for at in others if not cells.label(at)[-1].isdigit()}
    fault, symptom = roles.column(Role.FAULT), roles.column(Role.SYMPTOM)
    if fault is None or symptom is None:
        text = "A list needs a column of faults and one of symptoms."
        roles.problems.append(Problem(text, cells.heading_row, min(known)))
        return roles
    last = max(fault, symptom)
    strengths = [at for at in known if known[at] is Role.STRENGTH]
    for at in guessed:
        heading, role = cells.label(at), known[at]
        if role is Role.STRENGTH and at < last:
            # Between the two names, it may be about the fault alone.
            is_vague = bare(heading) in ("likelihood", "frequency")
            if is_vague and (strengths[-1] > last or is_constant(cells, at, fault)):
                roles.columns[at] = _as_prior(heading)
        elif role is Role.REPAIR_COST and at > last and bare(heading) in ("cost", "costs", "price"):
            if not is_constant(cells, at, fault):
                roles.columns[at] = Role.CHECK_COST
        elif role is Role.PROBABILITY and not strengths and at > last:
            # "P(symptom | fault)", or a plain "Probability" that differs from link to link.
            if "|" in heading or not is_constant(cells, at, fault):
                roles.columns[at] = Role.STRENGTH
            elif bare(heading) in ("probability", "prob", "p"):
                text = f"{excerpt(heading)} could be a fault's probability or a link's strength."
                advice = "Head it “Prior” or “Strength”."
                roles.problems.append(Problem(text, cells.heading_row, at, advice))
    if roles.column(Role.STRENGTH) is None:
        for at in guessed:
            if known[at] is None and cells.columns[at] and not _holds_names(cells, at):
                text = f"{excerpt(cells.label(at))} may hold the strengths. Say what it is."
                advice = "Head the strengths “Strength”."
                roles.problems.append(Problem(text, cells.heading_row, at, advice))
    return roles


def is_fault_called_leak(name: str, line: Line, columns: Mapping[int, Role | None]) -> bool:
    """A leaking part has a probability of its own. The gates' leak is always there."""
    priors = (text for at, text in line.items() if columns[at] in PRIORS)
    return bare(name) == "leak" and not {*priors} <= {"1", "1.0", "100", "100%", *BLANKS}


def _as_prior(heading: str) -> Role:
    """A word for strength, where it can only be said of a fault."""
    return Role.RATE if "frequency" in heading.lower() else Role.PROBABILITY


def _matrix_roles(
    cells: SheetCells, known: Mapping[int, Role | None], choices: Choices, earlier: Shape | None
) -> Roles:
    chosen = [at for at in known if choices.columns.get(cells.label(at)) in NAMES]
    names = chosen[0] if chosen else _name_column(cells, known, *NAMES)
    if names is None:
        names = next((at for at in known if not known[at] and _holds_names(cells, at)), min(known))
    labels = cells.columns[names]
    rows = {row: role_of(labels.get(row, "")) for row in cells.lines}
    for row, role in rows.items():
        if role is Role.LEAK and is_fault_called_leak(labels[row], cells.lines[row], known):
            rows[row] = None
    rows |= {row: choices.rows[label] for row, label in labels.items() if label in choices.rows}
    columns = {at: role for at, role in known.items() if at != names}
    across = {*columns.values()}
    if not (choices.shape or chosen or earlier):
        _check_is_sheet(cells, names, known[names], across, {*rows.values()})
    shape, problems = choices.shape, []
    if shape is None:
        shape, is_sure = _orientation(known[names], across, {*rows.values()})
        if not is_sure and earlier in (Shape.FAULT_ROWS, Shape.SYMPTOM_ROWS):
            shape = earlier
        elif not is_sure:
            text = "It is not clear whether the rows are faults or symptoms."
            advice = "Head their names “Fault” or “Symptom”, and give priors for faults only."
            problems.append(Problem(text, cells.heading_row, names, advice))
    by_fault = shape is Shape.FAULT_ROWS
    roles = Roles(
        shape, {names: Role.FAULT if by_fault else Role.SYMPTOM}, {}, problems, not problems
    )
    shared = Counter(text for at in columns for text in set(_sample(cells, at)))
    has_prior = not across.isdisjoint(PRIORS)
    for at, role in columns.items():
        heading, texts = cells.label(at), _sample(cells, at)
        if heading not in choices.columns:
            role = _fitted(role, heading, texts, by_fault)
            is_dense = 2 * len(cells.columns[at]) > len(cells.lines) and len(texts) > 2
            is_prose = role is Role.STRENGTH and (is_dense or known[at] in NAMES) and texts
            signs = (is_strength(t) or shared[t] > 1 or _MISTYPED.fullmatch(t) for t in texts)
            if is_prose and not any(signs):
                role = Role.LEFT_OUT
            elif role is Role.STRENGTH and by_fault and is_dense and not has_prior:
                problems += _small_numbers(heading, texts, cells.heading_row, at)
        roles.columns[at] = role or Role.STRENGTH
    has_prior = not {*rows.values()}.isdisjoint(PRIORS)
    for row, role in rows.items():
        if (label := labels.get(row, "")) not in choices.rows:
            line = cells.lines[row]
            if role in (None, *NAMES) and (by_fault or has_prior):
                role = Role.STRENGTH
            else:
                texts = [text for at, text in line.items() if roles.columns[at] is Role.STRENGTH]
                role = _fitted(role, label, texts, not by_fault)
                if role is Role.STRENGTH and 2 * len(texts) > max(len(columns), 4):
                    problems += _small_numbers(label, texts, row, names)
        roles.rows[row] = role or Role.STRENGTH
    roles.columns = dict(sorted(roles.columns.items()))
    return roles


def _fitted(role: Role | None, heading: str, texts: list[str], is_of_faults: bool) -> Role:
    """The role of a row or column of a matrix, whose cells are about faults or about symptoms.

    Among symptoms, "Leak" is the name of one.
    """
    words = bare(heading)
    if role is Role.STRENGTH and is_of_faults and words in ("likelihood", "frequency"):
        return _as_prior(heading)
    if role is Role.REPAIR_COST and not is_of_faults and words in ("cost", "costs", "price"):
        return Role.CHECK_COST
    if role is Role.RANKING and not _is_ranking(texts):
        is_prior = is_of_faults and words.startswith(("occ", "prob"))
        return Role.PROBABILITY if is_prior else Role.STRENGTH if len(words) == 1 else role
    if role in (None, *NAMES) or (role is Role.LEAK and is_of_faults):
        return Role.STRENGTH
    assert role is not None
    return Role.LEFT_OUT if role in (OF_SYMPTOMS if is_of_faults else OF_FAULTS) else role


def _small_numbers(heading: str, texts: list[str], row: int, column: int) -> list[Problem]:
    numbers = [number for text in texts if (number := bare_number(text)) is not None]
    if 2 * len(numbers) <= len(texts):
        return []
    if not (0 < statistics.median(numbers) < _SMALL or names_rate(heading)):
        return []
    text = f"{excerpt(heading)} looks more like priors or rates than a symptom. Say what it is."
    advice = "Head them “Probability”, or “Failure rate” with its unit."
    return [Problem(text, row, column, advice)]


def _orientation(
    corner: Role | None, across: set[Role | None], down: set[Role | None]
) -> tuple[Shape, bool]:
    """The likelier way, and whether the sheet shows it. "Leak" could name a fault or a symptom."""
    by_fault = corner is Role.FAULT or not across.isdisjoint(PRIORS)
    by_symptom = corner is Role.SYMPTOM or not down.isdisjoint(PRIORS)
    if corner is Role.FAULT and across.isdisjoint(PRIORS) and by_symptom:
        # The corner heads the first row, not the first column.
        return Shape.SYMPTOM_ROWS, True
    return Shape.FAULT_ROWS if by_fault else Shape.SYMPTOM_ROWS, by_fault != by_symptom


def _check_is_sheet(
    cells: SheetCells,
    names: int,
    corner: Role | None,
    across: set[Role | None],
    down: set[Role | None],
) -> None:
    if not (across | down).isdisjoint(PRIORS):
        return
    labels = _sample(cells, names)
    lines = [line for line, _ in zip(cells.lines.values(), range(_SAMPLE), strict=False)]
    texts = [text.lower() for line in lines for at, text in line.items() if at != names]
    answers = sum(text in _YES_NO for text in texts)
    repeats = 5 * len(set(labels)) < 4 * len(labels) and Role.GROUP not in across
    is_early = sum(at < names for at in cells.columns) < 4
    if corner in NAMES and is_early and not repeats:
        return
    strengths = sum(map(is_strength, texts)) - answers
    if names not in cells.headings and not repeats and 2 * strengths > len(texts):
        return
    if 2 * sum(bare_number(t) is not None and 0 < (bare_number(t) or 0) < 1 for t in texts) > len(
        texts
    ) and _holds_names(cells, names):
        return
    hint = "A fault sheet has a heading such as “Fault”, “Disease” or “Symptom” above its names."
    if len(cells.headings) < 2 or not (repeats or answers or 2 * len(set(texts)) <= len(texts)):
        raise NotASheetError(f"{cells.name}: This is neither a model nor a fault sheet. {hint}")
    raise CaseFileError(
        f"{cells.name}: This looks like a file of cases, with a row for each, and not a model. "
        "Open their model first, then use Analyse ▸ Case files ▸ Open a case file, or the "
        "commands batch, learn and validate. To make a model of it, use File ▸ Start from a case "
        f"file, or the command start. {hint}"
    )
