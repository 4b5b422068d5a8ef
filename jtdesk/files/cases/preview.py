"""How a whole case file matches a model, for the user to check and correct."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from jtdesk.files.cases.cells import Cell, text_of
from jtdesk.files.cases.columns import FAULT, IDENTITY, SEQUENCE, UNUSED, CaseColumn, Corrections
from jtdesk.files.cases.kept_matching import Answer
from jtdesk.files.cases.name_matching import loose
from jtdesk.files.cases.numbers import readings
from jtdesk.files.cases.proposals import proposed_columns, proposed_values
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.values import UNMATCHED, Meaning
from jtdesk.model.progress import UNWATCHED, Progress

_SHOWN_VALUES = 200


@dataclass(frozen=True)
class PreviewValue:
    text: str
    count: int
    meaning: Meaning | None
    """None in a column that is not used."""
    place: str = ""
    """The rows of a value that matches nothing."""


@dataclass(frozen=True)
class CasePreview:
    columns: list[CaseColumn]
    """With their proposed uses."""
    values: list[list[PreviewValue]]
    """For each column its unmatched values, and the first few hundred others."""
    proposed: Corrections
    case_count: int
    problems: list[str]
    notices: list[str]
    doubts: list[str]
    """The notice on the encoding, which may be the cause of the problems."""
    sheet: str
    sheets: list[str]
    is_foreign: bool
    """Whether it was saved for another model."""
    fleeting: set[str]
    """The labels whose use holds for this file alone, and so is not for the model to keep."""
    case_noun: str
    """What `case_count` counts."""

    @property
    def is_usable(self) -> bool:
        is_matched = any(column.node or column.use == FAULT for column in self.columns)
        return bool(self.case_count and is_matched and not (self.problems or self.proposal_count))

    @property
    def proposal_count(self) -> int:
        return len(self.proposed.columns) + sum(map(len, self.proposed.values.values()))

    def is_proposed(self, column: CaseColumn) -> bool:
        return column.label in self.proposed.columns

    def proposals(self, column: CaseColumn) -> Mapping[str, Answer]:
        return self.proposed.values.get(column.subject, {})

    def unmatched(self, column: CaseColumn) -> list[PreviewValue]:
        """Those for which there is no proposal either."""
        proposals = self.proposals(column)
        return [v for v in self.values[column.position] if v.place and v.text not in proposals]


def preview(
    file: CaseFile, progress: Progress = UNWATCHED, before: CasePreview | None = None
) -> CasePreview:
    """Values keep the places that they had `before`, so that none moves from under the pointer."""
    shown: list[list[str]] = [[] for _ in file.columns]
    if before and [each.label for each in before.columns] == file.header.labels:
        shown = [[value.text for value in values] for values in before.values]
    counts = _counts(file, shown, progress.stage(0, 0.8))
    is_foreign = file.summary.mismatches.is_foreign(file.columns)
    uses = {} if is_foreign else proposed_columns(file, counts, progress)
    if uses:
        corrections = replace(file.corrections, columns={**file.corrections.columns, **uses})
        file = CaseFile(file.source, file.network, corrections)
        counts = _counts(file, shown, progress.stage(0.8, 1))
    summary = file.summary
    answers: dict[int, dict[str, Answer]] = {}
    for position, unmatched in summary.mismatches.values.items():
        progress.check()
        column = file.columns[position]
        if not is_foreign and (found := proposed_values(file.model, column, unmatched)):
            answers.setdefault(column.subject, {}).update(found)
    twins = Counter(loose(column.label) for column in file.columns)
    return CasePreview(
        file.columns,
        [_values(file, c, counts[c.position], shown[c.position]) for c in file.columns],
        Corrections(uses, answers),
        summary.case_count,
        summary.mismatches.sentences(file.columns),
        file.notices(),
        list(file.header.sheet.doubts),
        file.header.sheet.name,
        file.sheet_names,
        is_foreign,
        {
            column.label
            for column, heading in zip(file.columns, file.header.cells, strict=True)
            if file.is_visits or not text_of(heading) or twins[loose(column.label)] > 1
        },
        "sequence" if summary.sequences else "row" if file.is_long else "case",
    )


def _counts(
    file: CaseFile, shown: Sequence[Sequence[str]], progress: Progress
) -> list[Counter[Cell]]:
    counts: list[Counter[Cell]] = [Counter() for _ in shown]
    for known, texts in zip(counts, shown, strict=True):
        known.update(dict.fromkeys(texts, 0))
        known.update({number: 0 for text in texts for number in readings(text).values()})
    for block in file.all_blocks(progress):
        for known, cells in zip(counts, zip(*block.rows, strict=True), strict=True):
            for cell, count in Counter(cells).items():
                own = cell.strip() if isinstance(cell, str) else cell
                if own in known or len(known) < _SHOWN_VALUES:
                    known[own] += count
    return counts


def _values(
    file: CaseFile, column: CaseColumn, counts: Counter[Cell], shown: Sequence[str]
) -> list[PreviewValue]:
    wrong = file.summary.mismatches.values.get(column.position, {})
    values = {
        text: PreviewValue(text, where.count, Meaning(UNMATCHED, problem), str(where))
        for text, (problem, where) in wrong.items()
    }
    reader = None if column.use in (UNUSED, IDENTITY, SEQUENCE) else file.parser_for(column)
    for cell, count in counts.most_common():
        if count and (text := text_of(cell)) not in wrong:
            count += values[text].count if text in values else 0
            values[text] = PreviewValue(text, count, reader.meaning(cell) if reader else None)
    places = {text: at for at, text in enumerate(shown)}
    return sorted(values.values(), key=lambda value: places.get(value.text, len(places)))
