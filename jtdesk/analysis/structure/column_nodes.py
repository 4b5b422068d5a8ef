"""Nodes and states for the columns of a case file. Nothing that identifies a case becomes one."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from jtdesk.analysis.data.identifier_columns import is_personal, may_name_people
from jtdesk.analysis.data.roundest_number import roundest
from jtdesk.files.cases.cells import Cell, text_of
from jtdesk.files.cases.columns import UNUSED, CaseColumn
from jtdesk.files.cases.kept_matching import Answer
from jtdesk.files.cases.name_matching import loose
from jtdesk.files.cases.numbers import readings
from jtdesk.files.cases.personal_data import may_identify
from jtdesk.files.cases.proposals import proposed_values
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.values import StateParser
from jtdesk.model.case_rows import MISSING
from jtdesk.model.edits.nodes import add_node
from jtdesk.model.edits.numeric_states import intervals_between
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.node import State
from jtdesk.model.numeric_states import number_text, numbers_text
from jtdesk.model.progress import Progress

_MOST_CATEGORIES, _MOST_VALUES, _MOST_INTERVALS = 30, 7, 5
_CASES_PER_CATEGORY = 2
_NUMERIC_SHARE = 0.9
_REMEMBERED_CELLS = 2_000_000
_BOUND = re.compile(r"([<>≤≥])=?(.+)")
_RANKS = {
    word: rank
    for rank, words in enumerate(
        (
            *(
                "none, absent, never, very low, female, male",
                "low, mild, small, rarely, former, poor",
            ),
            *(
                "normal, moderate, medium, middle, sometimes, fair",
                "high, severe, large, often, good",
            ),
            "very high, critical, always, current, excellent",
        ),
        1,
    )
    for word in words.split(", ")
}
_YES_NO = add_node(Network(), "yes or no")


@dataclass(frozen=True)
class ColumnStates:
    states: list[State] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    """For the texts that the states do not match by themselves."""
    unit: str = ""
    """If the cells have one."""
    has_own_words: bool = False
    """Whether the states are texts of the file that jtdesk does not know."""
    refusal: str = ""
    """Why the column makes no node, as the end of a sentence."""


def column_states(file: CaseFile, progress: Progress) -> dict[str, ColumnStates]:
    """By their labels, for the columns that have a heading and no other use."""
    columns = [c for c in file.columns if c.use == UNUSED and not c.is_chosen]
    counts = {c: Counter[Cell]() for c in columns if text_of(file.header.cells[c.position])}
    for block in file.all_blocks(progress):
        for column, known in counts.items():
            if len(known) < _REMEMBERED_CELLS / len(counts):
                known.update(row[column.position] for row in block.rows)
    if not file.summary.case_count:
        raise FileError(f"{file.name} has no cases below its headings.")
    texts = (cell for known in counts.values() for cell in known if isinstance(cell, str))
    proven = {mark for text in texts if len(found := readings(text)) == 1 for mark in found}
    mark = file.corrections.decimal_mark or ("," if proven == {","} else ".")
    missing = file.corrections.missing
    return {c.label: _states(c.label, known, mark, missing) for c, known in counts.items()}


def _states(
    heading: str, cells: Counter[Cell], mark: str, missing: tuple[str, ...]
) -> ColumnStates:
    if is_personal(heading):
        return ColumnStates(refusal="their headings suggest identifiers, dates or notes")
    node = _YES_NO.nodes[0]
    parser, counts = StateParser(node, {}, missing, lambda: mark, False), Counter[str]()
    numbers: dict[str, float] = {}
    for cell, count in cells.items():
        text = text_of(cell)
        bare = (bound[2] if (bound := _BOUND.fullmatch(text)) else text).removesuffix("%").strip()
        found = readings(bare) if isinstance(cell, str) else {mark: cell}
        if found and text not in missing:
            numbers[text] = found.get(mark, min(found.values()))
        elif parser.meaning(cell).code == MISSING:
            continue
        counts[text] += count
    words = [text for text in counts if text not in numbers]
    guesses = proposed_values(_YES_NO, CaseColumn(0, "", node.key, node), words[:_MOST_CATEGORIES])
    unknown = [text for text, guess in guesses.items() if guess is None]
    unknown += [text for text in words if not text.strip("-—") and "+" not in counts]
    counts -= Counter({text: counts[text] for text in unknown})
    if len({numbers.get(text, loose(text)) for text in counts}) < 2:
        return ColumnStates(refusal="they hold one value at most")
    if sum(counts[text] for text in numbers) >= _NUMERIC_SHARE * counts.total():
        is_percent = [text.endswith("%") for text in numbers]
        made = replace(_numeric(numbers, counts), unit="%" * any(is_percent))
        unknown = words
    elif {parser.meaning(text).code for text in counts} == {0, 1}:
        made = ColumnStates(list(node.states))
    elif may_name_people(heading, counts):
        return ColumnStates(refusal="they may be people's names")
    else:
        made = _categories(counts)
    return replace(made, answers=made.answers | dict.fromkeys(unknown))


def _categories(counts: Counter[str]) -> ColumnStates:
    """Each under its commonest spelling."""
    names = {loose(text): text for text, _ in reversed(counts.most_common())}
    is_varied = len(names) > min(_MOST_CATEGORIES, counts.total() / _CASES_PER_CATEGORY)
    if is_varied or any(may_identify(text, _YES_NO) for text in names.values()):
        return ColumnStates(refusal="their texts are too varied, or could identify a case")
    # "F" beside "Female" is the same answer.
    longer = {a: [b for b in names if b != a and b[:1] == a] for a in names if a.isalpha()}
    same = {letter: words[0] for letter, words in longer.items() if len(words) == 1}
    ordered = sorted(names.keys() - same.keys(), key=lambda word: (_RANKS.get(word, 0), word))
    answers: dict[str, Answer] = {names[letter]: ordered.index(same[letter]) for letter in same}
    has_own_words = any(len(word) > 1 and word not in _RANKS for word in ordered)
    states = [State(at, names[word]) for at, word in enumerate(ordered)]
    return ColumnStates(states, answers, has_own_words=has_own_words)


def _numeric(numbers: dict[str, float], counts: Counter[str]) -> ColumnStates:
    """A few values are states. More are cut into intervals with about as many cases each."""
    values = sorted(set(numbers.values()))
    below, above = ({t: n for t, n in numbers.items() if t[0] in signs} for signs in ("<≤", ">≥"))
    if len(values) <= _MOST_VALUES and not (below or above):
        # Two numbers are codes, to be clicked rather than measured.
        states = [State(at, number_text(value), value=value) for at, value in enumerate(values)]
        return ColumnStates(states if states[2:] else [replace(s, value=None) for s in states])
    is_whole = all(value % 1 == 0 for value in values)
    is_numbering = (
        values[-1] - values[0] < 1.05 * len(values) and len(values) > 0.95 * counts.total()
    )
    if is_whole and is_numbering:
        return ColumnStates(refusal="they number the cases")
    cases = np.repeat(list(numbers.values()), [counts[text] for text in numbers])
    parts = int(np.clip(len(cases) ** 0.25, 3, _MOST_INTERVALS))
    # A bound such as "<250" must lie within one interval.
    least, most = max(below.values(), default=values[1]), min(above.values(), default=values[-1])
    shares = (np.arange(1, parts)[:, None] + [-0.2, 0.2]) / parts
    near = np.quantile(cases, shares, method="inverted_cdf").tolist()
    cuts = sorted({min(max(roundest(low, high), least), most) for low, high in near})
    intervals = enumerate(intervals_between([-math.inf, *cuts, math.inf]))
    states = [State(at, numbers_text(State(0, "", interval=i)), interval=i) for at, i in intervals]
    lows = {text: 0 if bound <= cuts[0] else None for text, bound in below.items()}
    return ColumnStates(states, {**lows, **dict.fromkeys(above, len(cuts))})
