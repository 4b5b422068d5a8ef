"""What a cell means in the column of a node, or in a column of weights."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from jtdesk.files.cases.cells import Cell, text_of
from jtdesk.files.cases.kept_matching import Answer, digest, respelt
from jtdesk.files.cases.name_matching import Faults, loose, state_names
from jtdesk.files.cases.netica import in_quotes
from jtdesk.files.cases.numbers import readings
from jtdesk.files.cases.uncertain_values import UncertainParser
from jtdesk.model.case_rows import MISSING
from jtdesk.model.errors import JtdeskError
from jtdesk.model.measurements import Range
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import holder, number_text, shares_within, spans
from jtdesk.text.phrases import first_few
from jtdesk.text.typed_values import is_quantity, read_value
from jtdesk.text.typed_values import plain as plain_text

UNMATCHED, UNCERTAIN = -2, -3

MISSING_TEXTS = {"", "*", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n"}
MISSING_TEXTS |= {"missing", "unknown", "<empty>"}
# A spreadsheet's errors, as a text file saved from it holds them.
MISSING_TEXTS |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_MISSING_OR_NO = {"none", "-", "--", "—"}
_YES, _NO = {"yes", "true", "y", "t"}, {"no", "false", "n", "f"}
_ABSENT = {"no", "false", "absent", "negative", "neg", "never", "nil"}
_LISTED_STATES = 12
_INDEX = re.compile(r"#(\d{1,5})")


class Meaning(NamedTuple):
    code: float
    """A state's position or a weight; or MISSING, UNMATCHED or UNCERTAIN."""
    problem: str = ""
    """Why it is unmatched, as the end of a sentence about the value."""
    likelihoods: tuple[float, ...] = ()
    """For each state, if it is uncertain."""
    value: Range | None = None
    """The number or the range that led to the state, where a formula can use it."""
    faults: Faults = ()


class CellParser:
    """`decimal_mark` is asked only if the answer matters. It gives "" if that is unknown."""

    def __init__(self, decimal_mark: Callable[[], str], unit: str = "") -> None:
        self._decimal_mark, self._unit = decimal_mark, unit

    def meaning(self, cell: Cell) -> Meaning:
        """As a weight."""
        return self._as_number(cell) or Meaning(UNMATCHED, "is not a number of cases")

    def _holding(self, number: float) -> Meaning:
        return Meaning(number) if 0 <= number < 1e15 else Meaning(UNMATCHED, "cannot be a count")

    def for_sheet(self, cell: Cell) -> Cell:
        return cell

    def for_any_format(self, cell: Cell) -> Cell:
        return cell

    def readings(self, text: str) -> dict[str, float]:
        return readings(text.strip().removesuffix(self._unit))

    def _as_number(self, cell: Cell) -> Meaning | None:
        numbers = self.readings(cell) if isinstance(cell, str) else {".": cell}
        meanings = {number: self._holding(number) for number in set(numbers.values())}
        if len({(each.code, each.value) for each in meanings.values()}) < 2:
            return next(iter(meanings.values()), None)
        if mark := self._decimal_mark():
            return meanings[numbers[mark]]
        small, large = sorted(meanings, key=abs)
        return Meaning(
            UNMATCHED,
            f"could be about {small:.1f} or {large:.0f}. Say whether the decimal mark is a point "
            "or a comma",
        )


class StepParser(CellParser):
    def meaning(self, cell: Cell) -> Meaning:
        """Such as 3, 2019 or "month 3"."""
        text = loose(text_of(cell)).removeprefix(loose(self._unit)).strip()
        number, *others = set(readings(text).values()) or {-1.0}
        if 0 <= number < 1e9 and number.is_integer() and not others:
            return Meaning(number)
        return Meaning(UNMATCHED, f"is not the number of a {self._unit}, such as 0, 1 or 2")


class IdentityParser(CellParser):
    def __init__(self, identity: str) -> None:
        super().__init__(str)
        self._identity = identity

    def meaning(self, cell: Cell) -> Meaning:
        if text_of(cell) in (self._identity, ""):
            return Meaning(0)
        return Meaning(
            UNMATCHED,
            "shows that these visits were saved from another model's page. Open that model, or "
            "leave this column out to use them with this one",
        )


class StateParser(CellParser):
    """A cell is a state by its text first; only then can it be missing, or a number."""

    def __init__(
        self,
        node: Node,
        corrected: Mapping[str, Answer],
        missing: Collection[str],
        decimal_mark: Callable[[], str],
        is_tool_format: bool,
        keeps_values: bool = False,
    ) -> None:
        """In a file of Netica or HUGIN, #2 is the third state, and >2 includes 2."""
        super().__init__(decimal_mark, node.unit)
        self._is_tools, self._uncertain = (
            is_tool_format,
            UncertainParser(node, self._position, is_tool_format),
        )
        self._node, self._mended, self._names = node, corrected, state_names(node)
        self._keeps_values = keeps_values
        self._missing = MISSING_TEXTS | set(map(loose, missing))
        words = [loose(name) for name in node.state_names]
        self._has_absent = not _ABSENT.isdisjoint(words)
        sides = [_YES if word in _YES else _NO if word in _NO else set() for word in words]
        is_yes_no = sides in ([_YES, _NO], [_NO, _YES])
        self._synonyms = {word: at for at, side in enumerate(sides) if is_yes_no for word in side}
        self._is_numeric = any(s.value is not None or s.interval for s in node.states)
        self._numerals: dict[float, list[int]] = {}
        for position, name in enumerate(node.state_names):
            if (number := readings(name).get(".")) is not None:
                self._numerals.setdefault(number, []).append(position)

    def meaning(self, cell: Cell) -> Meaning:
        plain = self._plain(cell)
        if plain.code != UNMATCHED:
            return plain
        text = text_of(cell)
        for state in respelt(self._mended, text) if self._mended else ():
            if meaning := self._answered(state):
                return meaning
        if self._keeps_values and (bound := self._bound(text)):
            return bound
        if (found := self._uncertain.likelihoods(text)) is None:
            bound = self._bound(text) if self._is_numeric else None
            return bound._replace(value=None) if bound else plain
        possible = found.nonzero()[0].tolist()
        if not possible:
            return Meaning(UNMATCHED, f"allows no state of {self._listing()}")
        if len(possible) == 1:
            return Meaning(possible[0])
        if found.min() == found.max():
            return Meaning(MISSING)
        return Meaning(UNCERTAIN, likelihoods=tuple(found.tolist()))

    def _bound(self, text: str) -> Meaning | None:
        """Such as "<500" or "4000 or more", as in the window."""
        node, text = self._node, plain_text(text)
        text = re.sub(r"^\[([^,]+),([^,]+)\]$", r"\1 to \2", text)
        text = re.sub(r"^>(?!=)", ">=", text) if self._is_tools else text
        try:
            value = read_value(node, text, is_typed=False) if is_quantity(text) else None
        except JtdeskError:
            return None
        if value is None or value.measured is not None:
            return None
        if len(value.states) == 1:
            return Meaning(node.state_positions[min(value.states)], value=value.within)
        weights = [float(key in value.states) for key in node.state_keys]
        if value.within and not node.definition.uses_measurements:
            weights = shares_within(node, value.within)
        return Meaning(UNCERTAIN, likelihoods=tuple(weights), value=value.within)

    def _position(self, text: str) -> int | None:
        code = self._plain(text).code
        return int(code) if code >= 0 else None

    def _answered(self, state: Answer) -> Meaning | None:
        """None for a state that is gone."""
        if isinstance(state, int) and state in self._node.state_positions:
            return Meaning(self._node.state_positions[state])
        return Meaning(MISSING) if state is None else None

    def _plain(self, cell: Cell) -> Meaning:
        text, positions = text_of(cell), self._node.state_positions
        if self._mended and (meaning := self._answered(self._mended.get(digest(text), ()))):
            return meaning
        if found := self._names.find(cell if isinstance(cell, str) else text):
            return self._one_of(found)
        word = loose(text)
        if word in self._missing or (word in _MISSING_OR_NO and not self._has_absent):
            return Meaning(MISSING)
        if word in _MISSING_OR_NO:
            return Meaning(UNMATCHED, f"could be a missing value, or a state of {self._listing()}")
        if word in self._synonyms:
            return Meaning(self._synonyms[word])
        if self._is_tools and (index := _INDEX.fullmatch(text)) and int(index[1]) < len(positions):
            return Meaning(int(index[1]))
        kind = "neither a number nor a" if self._is_numeric else "no"
        return self._as_number(cell) or Meaning(UNMATCHED, f"is {kind} state of {self._listing()}")

    def _holding(self, number: float) -> Meaning:
        if not self._is_numeric:
            return self._one_of(self._numerals.get(number, []))
        if (key := holder(self._node, number)) is not None:
            value = Range(number, number) if self._keeps_values else None
            return Meaning(self._node.state_positions[key], value=value)
        edges = sorted({edge for state in self._node.states for edge in state.interval or ()})
        if len(edges) < 2 or edges[0] <= number <= edges[-1]:
            return Meaning(UNMATCHED, f"fits no state of {self._listing()}")
        verb, last, sign, inner = (
            ("begin", edges[0], "<", edges[1])
            if number < edges[0]
            else ("end", edges[-1], ">", edges[-2])
        )
        return Meaning(
            UNMATCHED,
            f"fits no state of “{self._node.label}”, whose intervals {verb} at {number_text(last)}"
            f". To take in all such values, {verb} its cut-points with {sign}{number_text(inner)}",
        )

    def for_sheet(self, cell: Cell) -> Cell:
        """A measurement as a number, which a spreadsheet can calculate with. All else as it is."""
        if not (self._is_numeric and isinstance(cell, str)) or self._names.find(cell):
            return cell
        numbers = self.readings(cell)
        if len(set(numbers.values())) > 1:
            return numbers.get(self._decimal_mark(), cell)
        return next(iter(numbers.values()), cell)

    def for_any_format(self, cell: Cell) -> Cell:
        """With the states' names in place of the notation of Netica and HUGIN."""
        if not isinstance(cell, str) or set("#<>").isdisjoint(cell) or self._names.find(cell):
            return cell
        (code, _, likelihoods, value, _), names = self.meaning(cell), self._node.state_names
        if value is not None:
            return cell
        if code == UNCERTAIN:
            pairs = zip(map(in_quotes, names), likelihoods, strict=True)
            return "{" + ", ".join(f"{name} {weight:.12g}" for name, weight in pairs) + "}"
        return names[int(code)] if code >= 0 else "" if code == MISSING else cell

    def _one_of(self, positions: list[int]) -> Meaning:
        if len(positions) == 1:
            return Meaning(positions[0])
        if positions:
            names = " or ".join(f"“{self._node.state_names[at]}”" for at in positions[:5])
            return Meaning(UNMATCHED, f"could be the state {names}")
        return Meaning(UNMATCHED, f"is no state of {self._listing()}")

    def _listing(self) -> str:
        names = first_few(self._node.state_names, _LISTED_STATES)
        return f"“{self._node.label}”, whose states are: {names}"


def nearest_state(node: Node, text: str) -> int:
    """The position of the state that an unmatched value most likely means, or MISSING."""
    if (ranges := spans(node)) and (numbers := readings(text)):
        number = min(numbers.values(), key=abs)
        gaps = [max(low - number, number - high) for low, high in ranges]
        return gaps.index(min(gaps))
    labels = [loose(state.label) for state in node.states]
    close = difflib.get_close_matches(loose(text), labels, n=1)
    return labels.index(close[0]) if close else MISSING
