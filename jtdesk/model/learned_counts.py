"""What a table has learned from each case file, kept so that it can be taken back."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers, frozen
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.node import FamilyChange

_SEPARATOR = "; "
_FILE_NAME = re.compile(r".*\.(csv|tsv|tab|txt|cas|dat|xls[xmb]?|ods)(\.gz)?", re.I | re.S)


@dataclass(frozen=True, eq=False)
class LearnedCounts:
    """What one case file added to one table. Each array has an entry for every row."""

    file: Fingerprint
    counts: Floats
    """Of each cell. For selected records they include the cases that the selection left out."""
    cases: Floats
    """The file's own cases."""
    prior_weights: Floats | None = None
    """What the old rows counted as, if the user gave a prior weight."""

    def __post_init__(self) -> None:
        for array in self.arrays:
            frozen(array)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, LearnedCounts)
            and (self.file, len(self.arrays)) == (other.file, len(other.arrays))
            and all(map(np.array_equal, self.arrays, other.arrays))
        )

    @property
    def arrays(self) -> list[Floats]:
        return [each for each in (self.counts, self.cases, self.prior_weights) if each is not None]

    @property
    def is_seen(self) -> Flags:
        flags: Flags = self.counts.sum(axis=1) > 0
        return flags

    def with_rows(self, move: Callable[[Floats], Floats]) -> LearnedCounts:
        """`move` takes an array of rows by columns, and shares out or adds up its rows."""
        counts, *others = (move(each.reshape(len(each), -1)) for each in self.arrays)
        return LearnedCounts(self.file, counts, *(each.ravel() for each in others))

    def only(self, rows: Flags) -> LearnedCounts:
        return self.with_rows(lambda array: array * rows[:, None])

    def with_columns(self, shares: Floats) -> LearnedCounts:
        """`shares` says how much of each old state goes to each new one."""
        counts, totals = self.counts @ shares, self.counts.sum(axis=1)
        left = counts.sum(axis=1) / np.where(totals > 0, totals, 1)
        return replace(self, counts=counts, cases=self.cases * left)

    def follow(self, change: FamilyChange) -> LearnedCounts:
        """Rows that come together add up their cases, and one that splits shares them equally."""
        result = self
        if (lost := change.lost_parent) is not None:
            sizes = change.old.parent_sizes
            shape = math.prod(sizes[:lost]), sizes[lost], -1
            result = result.with_rows(lambda a: a.reshape(shape).sum(1).reshape(-1, a.shape[1]))
        if change.moves_rows:
            old_rows = change.old_rows()
            shares = (old_rows >= 0) / copy_counts(old_rows)
            result = result.with_rows(lambda array: array[old_rows] * shares[:, None])
        if change.old.node.state_keys != change.new.node.state_keys:
            positions = np.arange(len(change.old.node.states))
            result = result.with_columns(
                np.equal.outer(positions, change.old_columns()).astype(float)
            )
        return result


def copy_counts(old_rows: Integers) -> Integers:
    """For each new row, how many continue the same old one."""
    return np.bincount(old_rows + 1)[old_rows + 1]


def citing(source: str, label: str) -> str:
    return f"{source}{_SEPARATOR}{label}" if source else label


def not_citing(source: str, label: str) -> str:
    parts = source.split(_SEPARATOR)
    if label in parts:
        parts.remove(label)
    return _SEPARATOR.join(parts)


def cites(source: str, label: str) -> bool:
    return f"{_SEPARATOR}{label}{_SEPARATOR}" in f"{_SEPARATOR}{source}{_SEPARATOR}"


def without_file_names(source: str) -> str:
    """jtdesk 0.1 cited a case file by its name, which may be a patient's."""
    parts = source.split(_SEPARATOR)
    return _SEPARATOR.join("a case file" if _FILE_NAME.fullmatch(p) else p for p in parts)
