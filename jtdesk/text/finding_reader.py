"""Reading a line of typed findings, such as "no wheeze, pulse 112". Nothing is guessed."""

import difflib
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from jtdesk.model.errors import JtdeskError
from jtdesk.model.measurements import Range
from jtdesk.model.node import Node, NodeKey, NodeKind, StateKey
from jtdesk.model.numeric_states import is_numeric, touched
from jtdesk.text.node_search import letters_of
from jtdesk.text.phrases import excerpt
from jtdesk.text.typed_names import (
    GRADE,
    NEGATIONS,
    WORD,
    has_words,
    name_key,
    needs_confirming,
    singular,
)
from jtdesk.text.typed_values import (
    NO,
    YES,
    Value,
    choices,
    is_quantity,
    negated,
    plain,
    read_value,
)

_MOST_OFFERED = 200
_LONGEST = 200
_SEPARATOR = re.compile(r"[;\n]|(?<!\d),|,(?!\d)")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|\S")


class Reading(NamedTuple):
    node: Node
    value: Value | None = None
    problem: str = ""
    """Why it cannot be entered as it stands."""


class Piece(NamedTuple):
    """The text between two separators."""

    text: str
    start: int
    readings: tuple[Reading, ...]
    """The one that Enter would take or, with a problem, those to choose from."""
    problem: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name_alone(self) -> bool:
        """Whether it names one node, and lacks only the state or the number."""
        if len(self.readings) != 1 or self.readings[0].value is not None:
            return False
        node, words = self.readings[0].node, WORD.findall(plain(self.text))
        return self.problem == choices(node) and has_words(node.label, words)


class _Split(NamedTuple):
    name: str
    value: str
    is_negated: bool = False


class FindingReader:
    """Made once for a model's nodes, since it indexes their names."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes = [node for node in nodes if node.kind is not NodeKind.UTILITY]
        self._exact: dict[str, list[Node]] = defaultdict(list)
        self._names: list[str] = []
        self._states: list[str] = []
        self._commas: set[tuple[str, str]] = set()
        """The words on either side of each comma that is part of a name."""
        self._numbered: list[int] = []
        """The positions of the nodes that may take a number."""
        letters = lru_cache(None)(letters_of)
        for at, node in enumerate(nodes):
            keys = {name_key(name) for name in {node.label, node.name}}
            for key in keys:
                self._exact[key].append(node)
            states = [state.label for state in node.states]
            self._names.append(" ".join(keys))
            self._states.append(" ".join(map(letters, states)))
            if is_numeric(node) or re.search(r"\d", self._states[-1]):
                self._numbered.append(at)
            for label in (node.label, *states):
                if "," in label or ";" in label:
                    self._commas.update(map(_around, pairwise(_SEPARATOR.split(label))))
        self._read = lru_cache(256)(self._read_piece)

    def read(self, line: str) -> list[Piece]:
        pieces: list[Piece] = []
        start = 0
        for part in _SEPARATOR.split(line):
            if text := part.strip():
                piece = self._piece(text, start + part.index(text))
                both = self._joined(line, pieces[-1], piece) if pieces else None
                pieces[len(pieces) - bool(both) :] = [both or piece]
            start += len(part) + 1
        return _without_contradictions(pieces)

    def _piece(self, text: str, start: int) -> Piece:
        return Piece(text, start, *self._read(plain(text)))

    def _joined(self, line: str, first: Piece, second: Piece) -> Piece | None:
        """The two as one, if the comma between them is not, or may not be, a separator."""
        text, later = line[first.start : second.end], plain(second.text)
        if _around((first.text, second.text)) in self._commas:
            both = self._piece(text, first.start)
            apart = {each.readings[0].node.key for each in (first, second) if not each.problem}
            if both.problem or len(apart - {both.readings[0].node.key}) < 2:
                return both
            readings = *both.readings, *first.readings, *second.readings
            return Piece(text, first.start, readings, "This can be one finding or two. Choose.")
        if plain(first.text) in NEGATIONS | NO:
            problem = f"Leave out the comma after {excerpt(first.text)}, or add a name."
            return Piece(text, first.start, (), problem)
        is_stray = later in YES | NO or is_quantity(later) or GRADE.fullmatch(later)
        if is_stray and second.problem and not first.problem:
            problem = f"Leave out the comma before {excerpt(second.text)}, or add a name."
            return Piece(text, first.start, (Reading(first.readings[0].node),), problem)
        return None

    def _read_piece(self, text: str) -> tuple[tuple[Reading, ...], str]:
        if len(text) > _LONGEST:
            return (), "This is too long for one finding. Put commas between findings."
        splits = list(_splits(text))
        exact = (
            (node, each) for each in splits for node in self._exact.get(name_key(each.name), ())
        )
        found = _distinct(_reading(node, split, is_exact=True) for node, split in exact)
        found = found or _distinct(self._by_part_of_name(splits))
        if len(found) == 1:
            return found, found[0].problem
        if found:
            return found, "Several fit. Type more, or choose one."
        return self._nearest(text, splits)

    def _by_part_of_name(self, splits: Iterable[_Split]) -> Iterator[Reading | None]:
        for split in splits:
            words = WORD.findall(re.sub(r"^not? ", "", split.value))
            may_fit: Iterable[int] = range(len(self.nodes))
            if words and words[0] not in YES | NO and split.value not in YES | NO:
                numbered = self._numbered if any(map(str.isdigit, words)) else []
                may_fit = sorted({*self._with_state(words[0]), *numbered})
            if split.name:
                for node in self._called(split.name, may_fit):
                    yield _reading(node, split, is_exact=False)
            elif words and len(split.value) > 2 and not GRADE.fullmatch(split.value):
                for at in self._with_state(words[0]):
                    yield _by_state_alone(self.nodes[at], split)

    def _with_state(self, word: str) -> list[int]:
        return [at for at, states in enumerate(self._states) if word in states]

    def _called(self, name: str, among: Iterable[int]) -> Iterator[Node]:
        """The nodes in whose names each typed word starts a word."""
        words = WORD.findall(name)
        if not words or not name_key(name).replace(".", "").isalnum():
            return
        for word in sorted(map(singular, words), key=len, reverse=True):
            among = [at for at in among if word in self._names[at]]
            if word in NEGATIONS:
                whole = re.compile(f"(?i:{word})(?![a-z])")
                among = [at for at in among if whole.search(self.nodes[at].label)]
        for at in among:
            node = self.nodes[at]
            if any(has_words(each, words) for each in {node.label, node.name}):
                yield node

    def _nearest(self, text: str, splits: list[_Split]) -> tuple[tuple[Reading, ...], str]:
        """What to offer for a text that cannot be read."""
        everywhere = range(len(self.nodes))
        names = [
            name for name in dict.fromkeys(s.name for s in splits) if name[2:] and name not in NO
        ]
        wholes = [node for name in names for node in self._exact.get(name_key(name), ())]
        names.sort(key=len, reverse=True)
        parts = (node for name in names for node in self._called(name, everywhere))
        if found := _distinct(map(Reading, wholes or parts)):
            if len(found) > 1:
                return found, "Several names fit a part of it. Choose one, or add a comma."
            return found, choices(found[0].node)
        words = [word for word in WORD.findall(text) if word not in YES | NO]
        if not (word := max(words, key=len, default="")):
            return (), "Add a node's name."
        alike = [self.nodes[at] for at in everywhere if word in self._names[at]]
        alike = alike or [self.nodes[at] for at in self._with_state(word)]
        if not alike:
            keys = islice((key for key in self._exact if word[:2] in key), _MOST_OFFERED)
            alike = [self._exact[key][0] for key in difflib.get_close_matches(word, list(keys))]
        found = _distinct(map(Reading, alike))
        return found, f"No node is called that.{' Did you mean:' if found else ''}"


def combined(readings: Iterable[Reading]) -> dict[NodeKey, Value]:
    """One value for each node. It has no states if the readings contradict each other."""
    values: dict[NodeKey, Value] = {}
    for node, value, _ in readings:
        if value is not None:
            old = values.get(node.key, value)
            numbers = {old.measured, value.measured} - {None}
            states = old.states & value.states if len(numbers) < 2 else frozenset()
            rules_out = old.rules_out and value.rules_out
            measured, within = next(iter(numbers), None), None
            if ranges := [each.within for each in (old, value) if each.within]:
                within = ranges[0].shared_with(ranges[-1])
                if measured is not None:
                    states, within = states if within.holds(measured) else frozenset(), None
                elif (within := _cut_to(within, node, states)) is None:
                    states = frozenset()
            values[node.key] = Value(states, measured, rules_out, within)
    return values


def _cut_to(known: Range, node: Node, states: frozenset[StateKey]) -> Range | None:
    """The part of the range that lies in these states. None unless that is one range."""
    ends = [end for key in states for end in node.state(key).interval or ()]
    if ends and touched(node, known) != states:
        known = known.shared_with(Range(min(ends), max(ends), True, math.isinf(max(ends))))
    return known if known.low < known.high and touched(node, known) == states else None


def _without_contradictions(pieces: list[Piece]) -> list[Piece]:
    values = combined(piece.readings[0] for piece in pieces if not piece.problem)
    return [
        piece
        if piece.problem or values[piece.readings[0].node.key].states
        else piece._replace(problem="It is typed twice, and the two disagree.")
        for piece in pieces
    ]


def _splits(text: str) -> Iterator[_Split]:
    """Each way to take the text as a name and a value, in either order. Either may be missing."""
    if inner := re.fullmatch(r"(.+?) not (.+)", text):
        yield _Split(" ".join(inner.groups()), "no")
    cuts = [0, *(token.end() for token in _TOKEN.finditer(text))]
    for cut in cuts:
        first, rest = text[:cut], text[cut:]
        # In "pulse-112", the hyphen may or may not be a minus sign.
        if re.match(r"-[\d.]", rest) and first:
            continue
        # "co2 -1" is no range from 2.
        if first[-1:].isalpha() and re.match(r"\d+ -[\d.]", rest):
            continue
        value = re.sub(r"^(?:[:=](?![<>])|is\b|-(?= ?(?!ve$)[a-z])) ?", "", rest.strip())
        if value or not rest:
            yield _Split(first.strip(), value)
        if first in NEGATIONS:
            rest = rest.strip(" -")
            yield _Split(rest, "no")
            yield from (
                each._replace(is_negated=True)
                for each in _splits(rest)
                if each.value and not each.is_negated and NEGATIONS.isdisjoint(rest.split())
            )
        elif first and rest and (rest[0] == " " or first in ("+", "-")) and first not in ("y", "n"):
            yield _Split(rest.strip(), first)


def _reading(node: Node, split: _Split, is_exact: bool) -> Reading | None:
    """None if this is no way to read the text."""
    word = split.value or "yes"
    try:
        value = (negated if split.is_negated else read_value)(node, word)
    except JtdeskError as error:
        return Reading(node, problem=str(error))
    if value is None:
        is_meant = word in YES | NO or (is_exact and is_quantity(word))
        return Reading(node, problem=choices(node)) if is_meant else None
    if not is_exact and needs_confirming(node.label, split.name, split.value):
        return Reading(node, value, "That is only part of the name. Did you mean:")
    return Reading(node, value)


def _by_state_alone(node: Node, split: _Split) -> Reading | None:
    """For "female" or "no consolidation". Only a state's whole name is enough."""
    labels = [plain(state.label) for state in node.states]
    if split.value in YES | NO or is_quantity(split.value):
        return None
    if not any(label.startswith(split.value) for label in labels):
        return None
    found = _reading(node, split, is_exact=True)
    if found is None or found.problem or split.value in labels:
        return found
    return found._replace(problem="That is only part of a state's name. Did you mean:")


def _distinct(readings: Iterable[Reading | None]) -> tuple[Reading, ...]:
    found: dict[object, Reading] = {}
    for each in filter(None, readings):
        key = each.node.key, each.value and each.value[:2]
        if key not in found or not each.problem:
            found[key] = each
        if len(found) == _MOST_OFFERED:
            break
    return tuple(found.values())


def _around(parts: tuple[str, str]) -> tuple[str, str]:
    before, after = (WORD.findall(plain(part)) for part in parts)
    return "".join(before[-1:]), "".join(after[:1])
