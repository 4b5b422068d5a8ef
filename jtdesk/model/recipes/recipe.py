"""What all recipes share."""

from __future__ import annotations

import functools
import math
import threading
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition, Family, FamilyChange, Node
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.regrouping import Regrouping
from jtdesk.model.table import ROW_TOLERANCE, Table, Tabular

_Method = TypeVar("_Method", bound=Callable[..., Any])

_LARGE_CELLS = 10_000
_KEPT_CELLS = 12_000_000
_large: deque[tuple[dict[str, Any], str, int]] = deque()
_large_lock = threading.Lock()
_turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()


def remembered(method: _Method) -> _Method:
    """Keep a recipe's result for as long as its family has the same states.

    Undo keeps old recipes alive, so only the latest of the large tables stay.
    """
    name = f"_remembered_{method.__name__}"

    @functools.wraps(method)
    def recall(recipe: Definition, family: Family, *others: Progress) -> object:
        layout = family.node.state_keys, family.parent_keys
        kept = vars(recipe).get(name)
        if kept is not None and kept[0] == layout:
            return kept[1]
        with _in_turn((id(recipe), name), *others):
            kept = vars(recipe).get(name)
            if kept is None or kept[0] != layout:
                kept = vars(recipe)[name] = layout, method(recipe, family, *others)
                if not isinstance(kept[1], list) and family.cell_count >= _LARGE_CELLS:
                    _make_room(vars(recipe), name, family.cell_count)
        return kept[1]

    return cast(_Method, recall)


@contextmanager
def _in_turn(work: Hashable, progress: Progress = UNWATCHED) -> Iterator[None]:
    """A worker waits for another that does the same work. The window's thread waits for nobody."""
    if threading.current_thread() is threading.main_thread():
        yield
        return
    with _large_lock:
        turn = _turns.setdefault(work, threading.Lock())
    while not turn.acquire(timeout=0.02):
        progress.check()
    try:
        yield
    finally:
        turn.release()


def standing_for(copy: Definition, original: Family) -> Definition:
    """Note that a remapped definition has the original's table, so that it is worked out once."""
    if copy is not original.node.definition:
        vars(copy)["_original"] = original
    return copy


def as_the_original(method: _Method) -> _Method:
    """For a result that holds no keys or names. See `standing_for`."""

    @functools.wraps(method)
    def ask(recipe: Definition, family: Family, *others: object) -> object:
        original = vars(recipe).get("_original")
        if original is not None and _state_keys(original) == _state_keys(family):
            recipe, family = original.node.definition, original
        return method(recipe, family, *others)

    return cast(_Method, ask)


def _state_keys(family: Family) -> list[tuple[int, ...]]:
    return [node.state_keys for node in (family.node, *family.parents)]


def _make_room(memory: dict[str, Any], name: str, cells: int) -> None:
    with _large_lock:
        total = cells + sum(each[2] for each in _large)
        while _large and total > _KEPT_CELLS:
            old_memory, old_name, old_cells = _large.popleft()
            total -= old_cells
            if old_memory is not memory:
                old_memory.pop(old_name, None)
        _large.append((memory, name, cells))


Percent = Callable[[float], str]
"""Writes a probability as the reader is used to it."""


class Listing(NamedTuple):
    """A small table for a reader, with columns of words and then columns of values."""

    given: Sequence[str]
    columns: Sequence[str]
    rows: Iterable[tuple[Sequence[str], Sequence[str] | None]]
    """The values of a row that is not filled in are None."""


class Explanation(NamedTuple):
    sentence: str
    listings: Sequence[Listing] = ()


class Recipe(Tabular):
    """Works out a table from a few numbers or a rule. Subclasses are frozen dataclasses."""

    most_cells_as_table: ClassVar[float] = math.inf
    """A regrouping never turns a larger recipe into a plain table."""

    @classmethod
    @abstractmethod
    def for_family(cls, family: Family) -> Recipe:
        """What the user starts from."""

    @classmethod
    def from_table(cls, table: Table, node: Node) -> Self | None:
        """The recipe with exactly these rows, if one can be read off them."""
        return None

    def rows(self, family: Family) -> Floats:
        """The probabilities of a recipe that has no `problem`, as (row, state)."""
        raise NotImplementedError

    @as_the_original
    @remembered
    def table(self, family: Family) -> Table:
        family.check_size()
        return Table.of(self.rows(family)) if self.problem is None else unfilled(family)

    def explain(self, family: Family, percent: Percent) -> Explanation:
        """What a report shows of it."""
        rows = [
            ([each.label], [percent(each.value) if each.is_probability else f"{each.value:.4g}"])
            for each in self.parameters(family)
        ]
        return Explanation("", [Listing(["Number"], ["Value"], rows)] if rows else [])

    def regrouped(self, change: FamilyChange, regrouping: Regrouping) -> Recipe | None:
        """The nearest recipe after states of the node or of a parent are merged or split."""
        followed = self.follow(change)
        return followed if isinstance(followed, Recipe) else None

    def is_unaffected_by(self, change: FamilyChange, regrouping: Regrouping) -> bool:
        """Whether `regrouped` says the same as this recipe, even if its table differs."""
        return False

    def gives(self, table: Table, change: FamilyChange, regrouping: Regrouping) -> bool:
        """Whether this result of `regrouped` can stand for the regrouped table."""
        return are_close(self.table(change.new).probabilities, table.probabilities)


def are_close(a: Floats, b: Floats) -> bool:
    return np.allclose(a, b, rtol=1e-9, atol=0)


def unfilled(family: Family) -> Table:
    family.check_size()
    return Table.unfilled(family.row_count, len(family.node.states))


def misfit(what: str, family: Family) -> ModelError:
    return ModelError(f"The {what} “{family.node.label}” does not fit its states and parents.")


def is_distribution(shares: Sequence[float]) -> bool:
    in_range = all(0 <= share <= 1 + ROW_TOLERANCE for share in shares)
    return in_range and abs(math.fsum(shares) - 1) <= ROW_TOLERANCE


def with_share(
    shares: Sequence[float], position: int, value: float, givers: Iterable[int] = ()
) -> tuple[float, ...]:
    """A distribution with one share changed.

    The shares at `givers` make up the difference, in proportion; the others only if those run out.
    """
    if not 0 <= value <= 1:
        raise ModelError("A probability lies between 0 and 1.")
    others = [at for at in range(len(shares)) if at != position]
    first = set(givers) - {position} or set(others)
    last = [at for at in others if at not in first]
    result = list(shares)
    result[position] = value if others else 1.0
    kept = math.fsum(shares[at] for at in last)
    left = 1 - value - kept
    if last and left < -1e-15:
        for at in last:
            result[at] *= (1 - value) / kept
    left = left if left > 1e-15 or not last else 0.0
    total = math.fsum(shares[at] for at in first)
    for at in first:
        result[at] = left * (shares[at] / total if total else 1 / len(first))
    return tuple(result)
