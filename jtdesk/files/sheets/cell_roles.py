"""Filing each cell of a sheet under its role, with the fault or symptom that it is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from jtdesk.files.sheets import headings
from jtdesk.files.sheets.cells import SheetCells
from jtdesk.files.sheets.content import (
    NAMES,
    OF_FAULTS,
    OF_SYMPTOMS,
    TEXTS,
    TICK,
    UNUSED,
    Choices,
    Entry,
    FaultSheet,
    Role,
    Shape,
)
from jtdesk.files.sheets.headings import name_key
from jtdesk.files.sheets.roles import Problem, Roles, is_constant, is_fault_called_leak
from jtdesk.files.sheets.values import NOT_AVAILABLE
from jtdesk.text.phrases import excerpt, joined

_MOST_PROBLEMS = 200


class FiledCell(NamedTuple):
    row: int
    column: int
    text: str
    name: str
    """Of the fault or symptom that it is about."""
    fault: str = ""
    """The other end of a strength."""


class Filing:
    def __init__(self, cells: SheetCells, roles: Roles, choices: Choices) -> None:
        self.cells, self.roles, self.choices = cells, roles, choices
        self.problems, self.notices = list(roles.problems), list(cells.notices)
        self.sheet = FaultSheet()
        """Its entries have no values yet."""
        self.filed: dict[Role, list[FiledCell]] = defaultdict(list)
        self.headings: dict[Role, str] = {}
        self._names: dict[str, str] = {}
        self._file_list() if roles.shape is Shape.LIST else self._file_matrix()

    def add_problem(self, text: str, row: int, column: int, advice: str = "") -> None:
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(Problem(text, row, column, advice))

    def _named(self, text: str, is_fault: bool, row: int, column: int, is_new: bool) -> str:
        """The name as first spelt. In a matrix, each must be new."""
        if text[0] + text[-1] == "“”" and headings.role_of(text[1:-1]):
            text = text[1:-1]
        if (name := self._names.get(key := name_key(text))) is None:
            name = self._names[key] = unicodedata.normalize("NFC", " ".join(text.split()))
        if (entry := self.sheet.entries.get(name)) is None:
            self.sheet.entries[name] = Entry(is_fault)
        elif entry.is_fault != is_fault:
            text = f"{excerpt(name)} is both a fault and a symptom. Give one another name."
            self.add_problem(text, row, column)
        elif is_new:
            self.add_problem(
                f"{excerpt(name)} is listed twice, which a matrix does not allow.", row, column
            )
        return name

    def _claim(self, role: Role, heading: str, row: int, column: int) -> None:
        """Two columns of probabilities would contradict each other."""
        if role in self.headings and role not in (*TEXTS, *UNUSED):
            both = f"{excerpt(self.headings[role])} and {excerpt(heading)}"
            text = f"{both} are both taken for {role.value.lower()}. Leave one out."
            self.add_problem(text, row, column)
        self.headings.setdefault(role, heading)

    def _left_out(self, roles: Iterable[tuple[Role, str]]) -> None:
        for unused, why in zip(UNUSED, (", as rankings are not probabilities", ""), strict=True):
            if names := [excerpt(heading) for role, heading in roles if role is unused]:
                self.notices.append(f"Left out{why}: {joined(names, 8)}.")

    def _groups(self, rows: Iterable[int]) -> dict[int, str]:
        """Each row's subsystem. One that is written only once holds for the rows below it."""
        if (at := self.roles.column(Role.GROUP)) is None:
            return {}
        given = self.cells.columns[at]
        if len(set(given.values())) < len(given):
            return given
        last = ""
        return {row: last for row in rows if (last := given.get(row, last))}

    def _full_names(self, column: int, groups: dict[int, str]) -> dict[int, str]:
        """An FMEA lists "Worn" under many components, so theirs go in front."""
        labels = self.cells.columns[column]
        pairs = {
            (name_key(groups[row]), name_key(text)) for row, text in labels.items() if row in groups
        }
        if len({text for _, text in pairs}) == len(pairs):
            return labels
        return {row: f"{groups[row]}: {t}" if row in groups else t for row, t in labels.items()}

    def _file_matrix(self) -> None:
        cells, roles, filed = self.cells, self.roles, self.filed
        by_fault, top = roles.shape is Shape.FAULT_ROWS, cells.heading_row
        names = roles.column(*NAMES)
        assert names is not None
        items = [row for row, role in roles.rows.items() if role is Role.STRENGTH]
        groups = self._groups(items) or self._sections(items, names)
        groups = {row: groups[row] for row in items if row in groups}
        labels = self._full_names(names, groups)
        down: dict[int, str] = {}
        for row in items:
            if roles.rows[row] is not Role.STRENGTH:
                continue
            if row in labels:
                down[row] = self._named(labels[row], by_fault, row, names, True)
            elif any(roles.columns[at] not in (*UNUSED, Role.GROUP) for at in cells.lines[row]):
                self.add_problem("The name is missing.", row, names)
        across: dict[int, str] = {}
        for at, role in roles.columns.items():
            if role is not Role.STRENGTH:
                self._claim(role, cells.label(at), top, at)
            elif at in cells.headings:
                across[at] = self._named(cells.headings[at], not by_fault, top, at, True)
            else:
                self.add_problem("This column has no heading.", top, at)
        grouping = roles.column(Role.GROUP)
        filed[Role.GROUP] += [
            FiledCell(r, names, t, down[r]) for r, t in groups.items() if r in down
        ]
        if cells.above.keys() <= across.keys() and min(across, default=0) in cells.above:
            # Headings that each span several columns are subsystems.
            title = ""
            for at, name in across.items() if len(cells.above) > 1 else ():
                filed[Role.GROUP].append(
                    FiledCell(top, at, title := cells.above.get(at, title), name)
                )
        strengths = filed[Role.STRENGTH]
        for row, line in cells.lines.items():
            if not (name := down.get(row, "")):
                if (role := roles.rows[row]) is not Role.STRENGTH:
                    self._claim(role, labels.get(row, ""), row, names)
                    filed[role] += [
                        FiledCell(row, a, t, across[a]) for a, t in line.items() if a in across
                    ]
                continue
            for at, text in line.items():
                if at in across:
                    ends = (across[at], name) if by_fault else (name, across[at])
                    strengths.append(FiledCell(row, at, text, *ends))
                elif at != grouping and roles.columns[at] is not Role.STRENGTH:
                    filed[roles.columns[at]].append(FiledCell(row, at, text, name))
        self.headings[Role.STRENGTH] = " ".join([*cells.titles, cells.headings.get(names, "")])
        if across and all(headings.says_percent(name) for name in across.values()):
            self.headings[Role.STRENGTH] = "%"
        self._left_out(
            [(role, cells.label(at)) for at, role in roles.columns.items() if cells.columns[at]]
            + [(role, labels.get(row, f"Row {row}")) for row, role in roles.rows.items()]
        )

    def _sections(self, rows: list[int], names: int) -> dict[int, str]:
        """If the first row has only a name, such rows head subsystems."""
        lines, groups, last = self.cells.lines, {}, ""
        for row in rows:
            label = lines[row].get(names, "")
            if len(lines[row]) == 1 and label and label not in self.choices.rows:
                if last or row == rows[0]:
                    last, self.roles.rows[row] = label, Role.GROUP
                elif row == rows[-1] and (": " in label or label.endswith(".")):
                    self.roles.rows[row] = Role.LEFT_OUT
            elif last:
                groups[row] = last
        return groups

    def _file_list(self) -> None:
        cells, roles, filed = self.cells, self.roles, self.filed
        faults, symptoms = roles.column(Role.FAULT), roles.column(Role.SYMPTOM)
        if faults is None or symptoms is None:
            return
        strength, grouping = roles.column(Role.STRENGTH), roles.column(Role.GROUP)
        named = [at for at, role in roles.columns.items() if role is Role.SYMPTOM]
        further, of_fault = named[1:] if strength is None else [], {}
        for at, role in roles.columns.items():
            if at not in further:
                self._claim(role, cells.label(at), cells.heading_row, at)
            if role in (*OF_FAULTS, *OF_SYMPTOMS):
                of_fault[at] = role in OF_FAULTS
            elif role in TEXTS:
                fits = is_constant(cells, at, faults)
                fits_symptom = is_constant(cells, at, symptoms)
                of_fault[at] = fits or (
                    role is Role.GROUP and (at < faults < symptoms or not fits_symptom)
                )
        groups = (
            self._groups(cells.lines) if of_fault.get(-1 if grouping is None else grouping) else {}
        )
        labels = {True: self._full_names(faults, groups), False: cells.columns[symptoms]}
        # The name that comes first may be written only in the first of its rows.
        carried, last = faults < symptoms, ""
        for row, line in cells.lines.items():
            texts = {side: labels[side].get(row, "") for side in (True, False)}
            kind = headings.role_of(line.get(faults, ""))
            is_note = len(line) == 1 and ": " in next(iter(line.values()))
            if is_note or (kind is Role.LEFT_OUT and not texts[False]):
                continue
            if not texts[carried] and (texts[not carried] or not last):
                texts[carried] = last
            last = texts[carried]
            is_leak = (
                headings.role_of(texts[True]) is Role.LEAK
                and name_key(texts[True]) not in self._names
                and not is_fault_called_leak(texts[True], line, roles.columns)
            )
            if not texts[True] or (strength in line and not texts[False]):
                self.add_problem("The name is missing.", row, symptoms if texts[True] else faults)
                continue
            fault = "" if is_leak else self._named(texts[True], True, row, faults, False)
            listed = re.split("[;\n]", texts[False]) if strength not in line else [texts[False]]
            listed += [line[at] for at in further if at in line]
            shown = [self._named(t, False, row, symptoms, False) for t in listed if t.strip()]
            for name in shown:
                at, text = (strength, line[strength]) if strength in line else (symptoms, TICK)
                if not is_leak and text.lower() in NOT_AVAILABLE:
                    text = TICK  # The row itself says that there is a link.
                assert at is not None
                if is_leak and strength in line:
                    filed[Role.LEAK].append(FiledCell(row, at, text, name))
                    self.headings.setdefault(Role.LEAK, cells.label(at))
                elif not is_leak:
                    filed[Role.STRENGTH].append(FiledCell(row, at, text, name, fault))
            for at, is_of_fault in of_fault.items():
                text = groups.get(row, "") if at == grouping and groups else line.get(at, "")
                for name in filter(None, [fault] if is_of_fault else shown) if text else ():
                    filed[roles.columns[at]].append(FiledCell(row, at, text, name))
        self._left_out(
            [(r, cells.label(at)) for at, r in roles.columns.items() if cells.columns[at]]
        )
