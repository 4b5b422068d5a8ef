"""What all recipes share."""

import functools
import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition, Family
from jtdesk.model.table import ROW_TOLERANCE, Table

_Method = TypeVar("_Method", bound=Callable[..., Any])

_LARGE_CELLS = 10_000
_KEPT_CELLS = 12_000_000
_large: deque[tuple[dict[str, Any], str, int]] = deque()
_large_lock = threading.Lock()


class Recipe(Definition):
    @property
    def is_provisional(self) -> bool:
        return self.problem is not None


def remembered(method: _Method) -> _Method:
    """Keep a recipe's result for as long as its family has the same states.

    Undo keeps old recipes alive, so only the latest of the large tables stay.
    """
    name = f"_remembered_{method.__name__}"

    @functools.wraps(method)
    def recall(recipe: Definition, family: Family, *others: object) -> object:
        layout = family.node.state_keys, family.parent_keys
        kept = vars(recipe).get(name)
        if kept is None or kept[0] != layout:
            kept = vars(recipe)[name] = layout, method(recipe, family, *others)
            if not isinstance(kept[1], list) and family.cell_count >= _LARGE_CELLS:
                _make_room(vars(recipe), name, family.cell_count)
        return kept[1]

    return cast(_Method, recall)


def _make_room(memory: dict[str, Any], name: str, cells: int) -> None:
    with _large_lock:
        total = cells + sum(each[2] for each in _large)
        while _large and total > _KEPT_CELLS:
            old_memory, old_name, old_cells = _large.popleft()
            total -= old_cells
            if old_memory is not memory:
                old_memory.pop(old_name, None)
        _large.append((memory, name, cells))


def unfilled(family: Family) -> Table:
    """What stands in for a recipe with a problem."""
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
