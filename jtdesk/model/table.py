"""A node's plain table of probabilities, with what is known about each row."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jtdesk.model import limits
from jtdesk.model.arrays import Flags, Floats, Integers, frozen
from jtdesk.model.errors import ModelError
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.learned_counts import LearnedCounts, copy_counts, without_file_names
from jtdesk.model.node import Definition, FactorBuilder, Family, FamilyChange, Node
from jtdesk.model.progress import UNWATCHED, Progress

ROW_TOLERANCE = 1e-9
"""How far from 1 the sum of a row in use may be."""
_ROUNDING = 1e-14
"""A row that is this close to 1 is kept bit for bit."""


class RowStatus(IntEnum):
    """Where a row's numbers come from, the least trusted first."""

    UNFILLED = 0
    DERIVED = 1
    ESTIMATED = 2
    REVIEWED = 3
    MEASURED = 4


_OF_LEARNING = RowStatus.DERIVED, RowStatus.MEASURED


class RowNote(Enum):
    """What a table keeps about each row beside its numbers, by the name of its array."""

    SOURCE = "sources"
    STATUS = "status"
    WORTH = "worth"


class Tabular(Definition):
    """A definition that can be written out as a full table."""

    @abstractmethod
    def table(self, family: Family) -> Table:
        """Raises LimitError, naming the node, if the table has too many cells."""

    def watched_table(self, family: Family, progress: Progress) -> Table:
        """`table`, which can be cancelled if it takes long."""
        return self.table(family)

    def lower(self, family: Family, builder: FactorBuilder) -> None:
        table = self.watched_table(family, builder.progress)
        builder.define(table.probabilities, family.node.parents)


@dataclass(frozen=True, eq=False)
class Table(Tabular):
    """Build one with `Table.of` or `Table.unfilled`. The arrays are taken over and frozen."""

    name, noun = "Table", "a plain table"
    is_row_by_row = is_linear = True

    probabilities: Floats
    """Shape (rows, states). Every row sums to 1; an unfilled row is uniform."""
    status: NDArray[np.uint8]
    sources: NDArray[np.object_]
    """Free text for each row."""
    worth: Floats
    """How many cases each row is worth, or NaN."""
    drafts: Mapping[int, tuple[float, ...]] = field(default_factory=dict)
    """Rows as typed that do not sum to 1. They are kept and shown, but never used."""
    learned: tuple[LearnedCounts, ...] = ()
    """What case files have added, the oldest first. Set them with `with_learned`."""
    before: Table | None = None
    """What the learned rows were at first. Read it through `before_learning`."""

    def __post_init__(self) -> None:
        for array in (self.probabilities, self.status, self.sources, self.worth):
            frozen(array)

    @staticmethod
    def of(
        probabilities: ArrayLike,
        status: ArrayLike = RowStatus.ESTIMATED,
        sources: ArrayLike = "",
        worth: ArrayLike = math.nan,
    ) -> Table:
        """A table from its rows. The other arguments hold one value, or one for each row."""
        rows = np.ascontiguousarray(np.atleast_2d(np.asarray(probabilities, np.float64)))
        return Table(
            rows,
            np.full(len(rows), status, np.uint8),
            np.full(len(rows), np.asarray(sources, object), object),
            np.full(len(rows), worth, np.float64),
        )

    @staticmethod
    def unfilled(row_count: int, state_count: int) -> Table:
        return Table.of(np.full((row_count, state_count), 1 / state_count), RowStatus.UNFILLED)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Table)
            and self.has_numbers_of(other)
            and (self.status is other.status or np.array_equal(self.status, other.status))
            and (self.sources is other.sources or np.array_equal(self.sources, other.sources))
            and (self.worth is other.worth or np.array_equal(self.worth, other.worth, True))
            and (self.drafts is other.drafts or self.drafts == other.drafts)
            and self.learned == other.learned
            and (self.before is other.before or self.before_learning == other.before_learning)
        )

    def has_numbers_of(self, other: Definition) -> bool:
        if not isinstance(other, Table):
            return False
        mine, theirs = self.probabilities, other.probabilities
        return mine is theirs or np.array_equal(mine, theirs)

    @cached_property
    def is_draft(self) -> Flags:
        flags = np.zeros(len(self.status), np.bool_)
        flags[list(self.drafts)] = True
        return frozen(flags)

    @cached_property
    def unfilled_rows(self) -> Integers:
        return np.flatnonzero(self.status == RowStatus.UNFILLED.value)

    @cached_property
    def is_provisional(self) -> bool:
        return bool(self.drafts) or not self.status.all()

    @cached_property
    def is_learned(self) -> Flags:
        flags = np.zeros(len(self.status), np.bool_)
        for added in self.learned:
            flags |= added.is_seen
        return frozen(flags)

    @property
    def before_learning(self) -> Table:
        """The numbers, status and worth that learning started from."""
        if self.before is None:
            return self
        return Table(
            np.where(self.is_learned[:, None], self.before.probabilities, self.probabilities),
            np.where(self.is_learned, self.before.status, self.status),
            self.sources,
            np.where(self.is_learned, self.before.worth, self.worth),
        )

    def with_learned(self, before: Table, learned: Iterable[LearnedCounts]) -> Table:
        """The same rows, noted as the result of these learned counts."""
        kept = tuple(added for added in learned if added.is_seen.any())
        return replace(self, learned=kept, before=before if kept else None)

    def reshaped(
        self, reshape: Callable[[Table], Table], move: Callable[[LearnedCounts], LearnedCounts]
    ) -> Table:
        """`reshape`, for the table and for what it was before learning."""
        table = reshape(self.with_learned(self, ()))
        if not self.learned:
            return table
        is_filled = table.status != RowStatus.UNFILLED
        learned = (move(added).only(is_filled) for added in self.learned)
        return table.with_learned(reshape(self.before_learning), learned)

    @cached_property
    def shareable_sources(self) -> list[str]:
        """For reports. A row that may have been learned does not cite a file by its name."""
        may_be_learned = ~np.isnan(self.worth) | np.isin(self.status, _OF_LEARNING)
        masked = {source: without_file_names(source) for source in set(self.sources.tolist())}
        pairs = zip(self.sources.tolist(), may_be_learned.tolist(), strict=True)
        return [masked[source] if is_masked else source for source, is_masked in pairs]

    def table(self, family: Family) -> Table:
        return self

    def validate(self, family: Family) -> None:
        rows, states = family.row_count, len(family.node.states)
        limits.check_cell_count(family.node.label, rows * states)
        if self.probabilities.shape != (rows, states):
            raise ModelError(
                f"The table of “{family.node.label}” has {self.probabilities.size:,} cells, "
                f"but needs {rows:,} rows of {states:,}."
            )
        if self.probabilities.min() >= 0:
            with np.errstate(over="ignore"):
                wrong = ~(np.abs(self.probabilities.sum(axis=1) - 1) <= ROW_TOLERANCE)
            problem = "does not sum to 1"
        else:
            wrong = ~(self.probabilities >= 0).all(axis=1)
            problem = "holds a negative number, or something that is no number"
        if wrong.any():
            raise ModelError(f"The row of {family.describe_row(int(wrong.argmax()))} {problem}.")
        if any(not 0 <= row < rows or len(cells) != states for row, cells in self.drafts.items()):
            raise ModelError(f"An unfinished row of “{family.node.label}” does not fit its table.")
        if not all(0 <= cell < math.inf for cells in self.drafts.values() for cell in cells):
            raise ModelError(f"An unfinished row of “{family.node.label}” holds a wrong number.")
        if (self.worth < 0).any():
            raise ModelError(f"A row of “{family.node.label}” is worth fewer than no cases.")
        if self.before is not None:
            self.before_learning.validate(family)
        for array in (array for added in self.learned for array in added.arrays):
            if not ((array >= 0) & (array < math.inf)).all():
                raise ModelError(f"“{family.node.label}” has learned from a wrong number of cases.")

    def follow(self, change: FamilyChange) -> Table:
        change.new.check_size()
        return self.reshaped(lambda table: table._followed(change), lambda it: it.follow(change))

    def _followed(self, change: FamilyChange) -> Table:
        table = self
        if (lost := change.lost_parent) is not None:
            table = table._averaged(change.old.parent_sizes, lost, change.row_weights)
        if change.moves_rows:
            table = table._with_rows(change.old_rows(), change.copies_rows)
        if change.old.node.state_keys != change.new.node.state_keys:
            table = table._with_columns(change.old_columns())
        return table._settled()

    def _averaged(self, sizes: tuple[int, ...], axis: int, row_weights: Floats | None) -> Table:
        shape = (math.prod(sizes[:axis]), sizes[axis], -1)
        weights = np.ones(len(self.status)) if row_weights is None else row_weights
        weights = weights.reshape(shape)
        # Where the other parents' states cannot occur together, the parent's own belief serves.
        weights = np.where(weights.any(1, keepdims=True), weights, weights.sum((0, 2))[:, None])
        weights = weights / weights.sum(1, keepdims=True)
        rows = self.probabilities.reshape(*weights.shape, -1)
        alike = (rows == rows[:, :1]).all(axis=(1, 3))
        mean = np.where(alike[..., None], rows[:, 0], np.einsum("apb,apbs->abs", weights, rows))
        status, worth = self.status.reshape(shape), self.worth.reshape(shape)
        filled = np.where(alike, np.maximum(status.min(1), RowStatus.DERIVED), RowStatus.DERIVED)
        return Table.of(
            mean.reshape(alike.size, -1),
            np.where(status.any(1), filled, RowStatus.UNFILLED).ravel(),
            shared_sources(self.sources.reshape(shape)).ravel(),
            np.where(alike, worth.sum(1), math.nan).ravel(),
        )

    def _with_rows(self, old_rows: Integers, are_copies: bool) -> Table:
        rows, status = self.probabilities.take(old_rows, axis=0), self.status[old_rows]
        sources, worth = self.sources[old_rows], self.worth[old_rows]
        new = np.flatnonzero(old_rows < 0)
        status[new], sources[new], worth[new] = RowStatus.UNFILLED, "", math.nan
        if are_copies:
            np.minimum(status, RowStatus.DERIVED.value, out=status)
            worth /= copy_counts(old_rows)
        drafted = np.flatnonzero(np.isin(old_rows, list(self.drafts))) if self.drafts else ()
        drafts = {int(row): self.drafts[int(old_rows[row])] for row in drafted}
        return Table(rows, status, sources, worth, drafts)

    def _with_columns(self, old_columns: list[int]) -> Table:
        rows, status = self.probabilities.take(old_columns, axis=1), self.status
        rows[:, np.array(old_columns) < 0] = 0
        if dropped := sorted({*range(self.probabilities.shape[1])} - {*old_columns}):
            has_lost, totals = self.probabilities[:, dropped].any(axis=1), rows.sum(axis=1)
            rows /= np.where(has_lost & (totals > 0), totals, 1)[:, None]
            status = np.where(has_lost, np.minimum(status, RowStatus.DERIVED.value), status)
            status[totals == 0] = RowStatus.UNFILLED
        drafts = {
            row: tuple(cells[column] if column >= 0 else 0.0 for column in old_columns)
            for row, cells in self.drafts.items()
        }
        return replace(self, probabilities=rows, status=status, drafts=drafts)

    def _settled(self) -> Table:
        """Make unfilled rows uniform, and take up drafts that have come to sum to 1."""
        uniform = np.array(1 / self.probabilities.shape[1])
        rows = _with(self.probabilities, self.unfilled_rows, uniform)
        return replace(self, probabilities=rows).typed(self.drafts)

    def typed(
        self, rows: Mapping[int, tuple[float, ...]], status: RowStatus = RowStatus.ESTIMATED
    ) -> Table:
        """The table with these rows entered. One that does not sum to 1 becomes a draft."""
        cells = np.array(list(rows.values()), np.float64).reshape(-1, self.probabilities.shape[1])
        return self.entered(np.array(list(rows), np.int64), cells, status)

    def entered(self, rows: Integers, cells: Floats, status: ArrayLike) -> Table:
        """`typed` for arrays. `status` holds one value, or one for each of the rows.

        A row that gets other numbers loses the source and the cases that its old ones rested on.
        """
        with np.errstate(over="ignore"):
            totals = cells.sum(axis=1)
        fits = np.abs(totals - 1) <= ROW_TOLERANCE
        drafts = dict(self.drafts)
        for row in drafts.keys() & rows[fits].tolist() if drafts else ():
            del drafts[row]
        drafts.update(zip(rows[~fits].tolist(), map(tuple, cells[~fits].tolist()), strict=True))
        divisors = np.where(np.abs(totals - 1) < _ROUNDING, 1, totals)[fits, None]
        rows, cells, status = rows[fits], cells[fits] / divisors, np.broadcast_to(status, len(fits))
        is_changed = ~np.isclose(cells, self.probabilities[rows], rtol=1e-12, atol=0).all(axis=1)
        is_changed |= status[fits] == RowStatus.UNFILLED
        # The notes of an unfilled row were made for the numbers that it now gets.
        changed = rows[is_changed & (self.status[rows] != RowStatus.UNFILLED)]
        return replace(
            self._without_learned(changed),
            probabilities=_with(self.probabilities, rows, cells),
            status=_with(self.status, rows, status[fits]),
            sources=_with(self.sources, changed, np.array("", object)),
            worth=_with(self.worth, changed[~np.isnan(self.worth[changed])], np.array(math.nan)),
            drafts=drafts,
        )

    def typed_numbers(self, family: Family) -> Floats:
        cells = self.probabilities.copy() if self.drafts else self.probabilities
        for row, draft in self.drafts.items():
            cells[row] = draft
        return cells.ravel()

    def with_typed(self, family: Family, numbers: Mapping[int, float]) -> Table:
        """The rest of a row scales in proportion, unless it is a draft. Rows keep their notes."""
        width = self.probabilities.shape[1]
        at, columns = np.divmod(list(numbers), width)
        rows, lines = np.unique(at, return_inverse=True)
        cells = self.typed_numbers(family).reshape(-1, width)[rows]
        is_free = np.ones(cells.shape, np.bool_)
        cells[lines, columns], is_free[lines, columns] = list(numbers.values()), False
        rest, is_used = 1 - (cells * ~is_free).sum(axis=1), ~self.is_draft[rows]
        is_wrong = np.where(is_free.any(axis=1), -rest, np.abs(rest)) > ROW_TOLERANCE
        if (is_wrong := is_wrong & is_used).any():
            line = int(is_wrong.argmax())
            raise ModelError(
                f"The row of {family.describe_row(int(rows[line]))} would sum to "
                f"{100 * (1 - rest[line]):.6g}%."
            )
        shares = np.where((cells * is_free).any(axis=1, keepdims=True), cells * is_free, is_free)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        cells = np.where(is_free & is_used[:, None], shares * np.maximum(rest, 0)[:, None], cells)
        status = np.maximum(self.status[rows], RowStatus.DERIVED.value)
        return replace(self.entered(rows, cells, status), sources=self.sources, worth=self.worth)

    def _without_learned(self, rows: Integers) -> Table:
        """These rows as they stand become the starting point of further learning."""
        if self.before is None or not self.is_learned[rows].any():
            return self
        is_kept = _with(self.is_learned, rows, np.array(False))
        return self.with_learned(self.before, (added.only(is_kept) for added in self.learned))

    def emptied(self, rows: Integers) -> Table:
        """The table with these rows unfilled again."""
        states = self.probabilities.shape[1]
        return self.entered(rows, np.full((len(rows), states), 1 / states), RowStatus.UNFILLED)

    def noted(self, note: RowNote, rows: Integers, values: ArrayLike) -> Table:
        """The table with one value, or one for each of the rows, as their note."""
        old = getattr(self, note.value)
        new: Any = _with(old, rows, np.asarray(values, old.dtype))
        is_restated = note is RowNote.WORTH and bool(self.learned)
        table = self._without_learned(rows[new[rows] != old[rows]]) if is_restated else self
        return replace(table, **{note.value: new})


def table_of(family: Family, progress: Progress = UNWATCHED) -> Table:
    """The node's full table, which a recipe works out."""
    definition = family.node.definition
    if not isinstance(definition, Tabular):
        raise ModelError(f"“{family.node.label}” has no table of probabilities.")
    return definition.watched_table(family, progress)


def learned_files(nodes: Iterable[Node]) -> list[Fingerprint]:
    """The case files that some row or recipe still rests on."""
    files: list[Fingerprint] = []
    for node in nodes:
        if isinstance(node.definition, Table):
            files += (added.file for added in node.definition.learned)
        files += (added.file for added in (node.fit.files if node.fit else ()))
    return list(dict.fromkeys(files))


def shared_sources(sources: NDArray[np.object_]) -> NDArray[np.object_]:
    """The source that all along the second axis have, or else none."""
    first = sources[:, 0]
    is_shared = np.ones(first.shape, np.bool_)
    # Comparing texts holds the GIL, so it is done in slices, and only where still needed.
    for at in range(1, sources.shape[1]):
        is_shared[is_shared] = sources[:, at][is_shared] == first[is_shared]
    return np.where(is_shared, first, "")


def _with(array: NDArray[Any], rows: Integers, values: NDArray[Any]) -> NDArray[Any]:
    """The same array if nothing changes, so that undo stores and the engine reloads nothing."""
    if (array[rows] == values).all():
        return array
    result = array.copy()
    result[rows] = values
    return result
