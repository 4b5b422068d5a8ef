"""Reading the cells of a sheet as faults and symptoms. Nothing doubtful is guessed.

1. `roles.py` says what the rows and columns are.
2. `cell_roles.py` files each cell under its role, with the fault or symptom that it is about.
3. The cells of one role are read together, since their unit shows only in all of them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from jtdesk.files.cases.numbers import readings, split_cost
from jtdesk.files.sheets import headings, values
from jtdesk.files.sheets.cell_roles import FiledCell, Filing
from jtdesk.files.sheets.cells import SheetCells
from jtdesk.files.sheets.content import (
    COSTS,
    EXAMPLE_STRENGTH,
    TEXTS,
    TICK,
    Choices,
    FaultSheet,
    Role,
    Unit,
    Value,
)
from jtdesk.files.sheets.headings import tidy
from jtdesk.files.sheets.roles import find_roles
from jtdesk.model.errors import FileError
from jtdesk.text.phrases import excerpt, first_few, joined

_CHANCES = Role.STRENGTH, Role.PROBABILITY, Role.LEAK
_MISSION = re.compile(r"(mission|exposure|operating) (time|period)", re.IGNORECASE)


class _BadCell(Exception):
    """Its arguments are what is wrong, and perhaps advice."""


class Reading(Filing):
    """A sheet as far as it can be read. `sheet` is whole only if there are no `problems`."""

    def __init__(
        self, cells: SheetCells, choices: Choices | None = None, earlier: Choices | None = None
    ) -> None:
        """`earlier` holds answers from the last import, which settle only what is in doubt."""
        choices, self._earlier = choices or Choices(), earlier or Choices()
        super().__init__(cells, find_roles(cells, choices, self._earlier.shape), choices)
        self.units: dict[Role, Unit | None] = {}
        """For each role that has bare numbers. None is a question to the user, as below."""
        self.words: dict[Role, dict[str, Value | None]] = defaultdict(dict)
        self.periods: dict[Role, float | None] = {}
        # A cell that says "per hour" is a rate, whatever its column is called.
        priors = self.filed.pop(Role.PROBABILITY, [])
        rates = {t for t in {c.text for c in priors} if headings.hours_per(values.split_rate(t)[1])}
        for cell in priors:
            self.filed[Role.RATE if cell.text in rates else Role.PROBABILITY].append(cell)
        for role in (*_CHANCES, Role.RATE, Role.MTBF, *COSTS, *TEXTS, Role.COMPLAINT):
            if filed := self.filed[role]:
                self._read(role, filed)
        if not (self.problems or any(entry.strengths for entry in self.sheet.entries.values())):
            self.add_problem(
                "No fault is linked to a symptom.", cells.heading_row, min(cells.columns)
            )

    def checked(self) -> FaultSheet:
        """The sheet, or else a FileError that names the first bad cell."""
        if not self.problems:
            return self.sheet
        first = self.problems[0]
        others = [each for each in self.problems if each[1:3] != first[1:3]]
        text = f"{self.cells.name}, {self.cells.place(first.row, first.column)}: {first.text}"
        if first.advice:
            text += f" {first.advice} Or open the sheet in the window, which asks."
        if others:
            places = list(dict.fromkeys(self.cells.place(p.row, p.column) for p in others))
            text += f" See also {first_few(places, 3, '; ')}."
        raise FileError(text)

    @property
    def has_rates(self) -> bool:
        return bool(self.filed[Role.RATE] or self.filed[Role.MTBF])

    @property
    def answers(self) -> Choices:
        """What the next import of this sheet need not ask again."""
        earlier, own = self._earlier, self.choices
        return replace(
            own,
            shape=self.roles.shape,
            units={
                role: unit
                for role, unit in (earlier.units | own.units).items()
                if role in self.units
            },
            words={r: earlier.words.get(r, {}) | own.words.get(r, {}) for r in self.words},
            periods=earlier.periods | own.periods,
        )

    def assumptions(self) -> Iterator[str]:
        """What the preview shows, for someone who has none."""
        for role, unit in self.units.items():
            if unit is Unit.PERCENT and not headings.says_percent(self.headings.get(role, "")):
                yield f"{role.value}: the numbers were read as percentages."
        words = self.words.get(Role.STRENGTH, {})
        if scale := [f"{excerpt(w)} {n:.0%}" for w, n in words.items() if isinstance(n, float)]:
            yield f"Words were read as strengths: {joined(scale, 20)}. The window can change these."
        if TICK in words.values():
            yield f"Arcs without a strength have an example number, {EXAMPLE_STRENGTH:.0%}."

    def _read(self, role: Role, filed: list[FiledCell]) -> None:
        texts = Counter(cell.text for cell in filed)
        texts = Counter({t: n for t, n in texts.items() if not values.is_blank(t, role)})
        heading = self.headings.get(role, "")
        if role in _CHANCES:
            read = self._chances(role, texts, heading, filed)
        elif role is Role.COMPLAINT:
            read = self._complaint(filed)
        elif role in COSTS:
            read = self._costs(texts, heading)
        else:
            read = str if role in TEXTS or not texts else self._rates(role, heading, filed[0])
        meanings: dict[str, Value | _BadCell] = {}
        for text in texts:
            try:
                meanings[text] = read(text)
            except _BadCell as error:
                meanings[text] = error
        entries, field = self.sheet.entries, Role.RATE if role is Role.MTBF else role
        for row, column, text, name, fault in filed:
            if (value := meanings.get(text)) is None:
                continue
            if isinstance(value, _BadCell):
                self.add_problem(f"{excerpt(text)} {value.args[0]}", row, column, *value.args[1:])
                continue
            entry = entries[name]
            if fault:
                before = entry.strengths.setdefault(fault, value) if value else value
            elif (field is Role.RATE and Role.PROBABILITY in entry.values) or (
                role is Role.MTBF and self.filed[Role.RATE] and field in entry.values
            ):
                continue
            else:
                before = entry.values.setdefault(field, value)
            if before == value:
                continue
            if role in TEXTS:
                if role is not Role.GROUP and text not in str(before):
                    entry.values[role] = f"{before}; {value}"
            else:
                whose = f"{excerpt(fault)} and {excerpt(name)}" if fault else excerpt(name)
                text = f"An earlier row gives another {role.value.lower()} for {whose}."
                self.add_problem(text, row, column)

    def _chances(
        self, role: Role, texts: Counter[str], heading: str, filed: list[FiledCell]
    ) -> Callable[[str], Value]:
        is_workbook = bool(self.cells.worksheet)
        whole = headings.out_of(heading) if role is Role.PROBABILITY else None
        unit, example, doubt = values.evident_unit(
            role, texts, heading, is_workbook, self.units.get(Role.STRENGTH)
        )
        if (unit or doubt) and not whole:
            unit = self.choices.units.get(role) or unit or self._earlier.units.get(role)
            self.units[role] = unit
            if unit is None:
                row, column, *_ = next(cell for cell in filed if cell.text == example)
                advice = "Write probabilities such as 0.05, or percentages with a % sign."
                self.add_problem(f"{excerpt(example)} {doubt}.", row, column, advice)
        given = self._earlier.words.get(role, {}) | self.choices.words.get(role, {})

        def read(text: str) -> Value:
            number, word = values.bare_number(text), tidy(text)
            if number is None:
                number = values.stated_probability(text)
            elif whole:
                number /= whole
            elif unit is None:
                return 0.0
            elif unit is Unit.PERCENT:
                number = values.hundredth(number)
            elif unit is Unit.GRADE and (number or role is not Role.STRENGTH):
                number = None
            if number is not None:
                if not 0 <= number <= 1:
                    raise _BadCell("is negative." if number < 0 else "is more than 100%.")
                return number
            if headings.names_rate(values.split_rate(text)[1]):
                raise _BadCell("is a rate, not a probability.")
            value = self.words[role][word] = given.get(word, values.usual_value(word, role))
            if value is None:
                advice = "Write a number in its place."
                raise _BadCell("is not a probability, and stands for no number yet.", advice)
            return value

        return read

    def _complaint(self, filed: list[FiledCell]) -> Callable[[str], Value]:
        ticked = [cell for cell in filed if not values.is_blank(cell.text, Role.COMPLAINT)]
        for cell in ticked:
            if cell.name != ticked[0].name:
                text = f"A model has one complaint, and {excerpt(ticked[0].name)} is that."
                self.add_problem(text, cell.row, cell.column)
        return lambda _: TICK

    def _number(self, text: str) -> float:
        numbers = readings(text)
        if len(set(numbers.values())) > 1:
            if (mark := self._decimal_mark()) not in numbers:
                raise _BadCell("can be read in two ways. Leave out thousands separators.")
            numbers = {mark: numbers[mark]}
        if not numbers or (number := min(numbers.values())) < 0:
            raise _BadCell("is negative." if numbers else "is not a number.")
        return number

    def _decimal_mark(self) -> str:
        """That of the first number in the sheet that shows one."""
        if self.cells.worksheet:
            return "."
        found = (readings(cell.text) for filed in self.filed.values() for cell in filed[:200])
        return next((next(iter(each)) for each in found if len(each) == 1), "")

    def _costs(self, texts: Counter[str], heading: str) -> Callable[[str], Value]:
        def read(text: str) -> Value:
            number, unit = split_cost(text)
            value, unit = self._number(number), unit or headings.cost_unit(heading)
            known = self.sheet.cost_unit = self.sheet.cost_unit or unit
            if unit and unit.casefold() != known.casefold():
                raise _BadCell(f"is in {excerpt(unit)}, but other costs are in {excerpt(known)}.")
            return value

        return read

    def _rates(self, role: Role, heading: str, first: FiledCell) -> Callable[[str], Value]:
        is_rate, choices = role is Role.RATE, self.choices
        unit_of = headings.hours_per if is_rate else headings.hours_in
        period = choices.periods.get(role) or unit_of(heading) or self._earlier.periods.get(role)
        titles = (title for title in self.cells.titles if _MISSION.search(title))
        stated = next(filter(None, map(headings.duration, titles)), None)
        self.sheet.hours = choices.hours or stated or self._earlier.hours
        has_own = all(unit_of(values.split_rate(cell.text)[1]) for cell in self.filed[role])
        if not has_own:
            self.periods[role] = period
        if period is None and not has_own:
            example = "Failure rate (per hour)" if is_rate else "MTBF (hours)"
            text = f"{excerpt(heading)} gives no unit of time."
            self.add_problem(text, first.row, first.column, f"Head it like “{example}”.")
        if self.sheet.hours is None:
            text = "A rate is not a probability. It needs a mission time to become one."
            advice = "Put a line such as “Mission time: 1000 hours” above the headings."
            self.add_problem(text, first.row, first.column, advice)

        def read(text: str) -> Value:
            digits, unit = values.split_rate(text)
            own = unit_of(unit)
            number = self._number(digits if own else text)
            if not (is_rate or number):
                raise _BadCell("is no time between failures.")
            return (number if is_rate else 1 / number) / (own or period or 1)

        return read
