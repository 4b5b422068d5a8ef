"""What a reading of a case file left out or took for granted."""

from dataclasses import dataclass, field

from jtdesk.files.cases.mismatches import Mismatches, Occurrences
from jtdesk.files.cases.sequences import Sequences
from jtdesk.text.phrases import excerpt, joined

LISTED = 8
"""The most headings or texts that one notice names."""


@dataclass
class ReadingSummary:
    """What one reading of the file has met so far."""

    case_count: int = 0
    mismatches: Mismatches = field(default_factory=Mismatches)
    sequences: Sequences | None = None
    """Of a file with a row for each step."""
    skipped: Occurrences = field(default_factory=Occurrences)
    """Rows that are not cases."""
    unheaded: dict[str, Occurrences] = field(default_factory=dict)
    """By column, the rows that have a cell under no heading."""
    overruled: Occurrences = field(default_factory=Occurrences)
    """Rows that name a cause as the fault found, and deny it in its own column."""
    missing: dict[str, None] = field(default_factory=dict)
    """The texts that were taken for a missing value."""
    decimal_marks: dict[str, str] = field(default_factory=dict)
    """By column, where other numbers in the file settled one such as 1,234."""

    def notices(self) -> list[str]:
        told = []
        if self.overruled.count:
            told.append(f"The fault found overrules that cause's own column in {self.overruled}.")
        if stray := [f"{label} ({rows})" for label, rows in self.unheaded.items() if rows.count]:
            told.append(f"Not used, as they have no heading: the cells of {joined(stray, LISTED)}.")
        if self.missing:
            told.append(f"Taken for a missing value: {', '.join(map(excerpt, self.missing))}.")
        if self.skipped.count:
            told.append(f"Skipped as notes, totals or repeated headings: {self.skipped}.")
        for label, mark in self.decimal_marks.items():
            told.append(f"In {excerpt(label)} the decimal mark is “{mark}”, as other numbers show.")
        return told
