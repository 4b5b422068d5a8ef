"""A dense step: multiply two tables, and sum the product onto a third."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.inference.jit import constant, inlined, pasted, routine
from jtdesk.inference.propagation.matrix_product import (
    TILE_ROWS,
    Runs,
    matrix_cost,
    multiply_matrices,
)
from jtdesk.inference.propagation.plan import NONE, Plan, Positions
from jtdesk.inference.propagation.simd import LANES, aligned, position
from jtdesk.inference.propagation.strides import (
    COUNTER,
    FIRST,
    OUT,
    SECOND,
    SIZE,
    Axes,
    advance,
    drop_spent,
    find_axes,
    fix_axes,
    new_axes,
)
from jtdesk.inference.semirings import SUMS, plus, times, zero
from jtdesk.model.arrays import Floats, Integers

_BLOCK = constant(256)
"""The most entries in one list of offsets, unless a single variable has more states."""
_SUMMED, _KEPT = OUT, constant(3)
"""Groups of axes. FIRST and SECOND are those that pass from that operand alone to the result."""
_unsigned = np.uint64
"""Indexing by unsigned numbers skips the test for negative ones."""


class Scratch(NamedTuple):
    axes: Axes
    offsets: NDArray[np.uint32]
    panel: Floats
    stop: Integers
    """Another thread sets its one entry to end a long product early."""


def new_scratch(most_states: int) -> Scratch:
    length = max(most_states, _BLOCK) + LANES
    offsets, panel = np.empty((9, length), np.uint32), aligned(LANES * (length + TILE_ROWS))
    return Scratch(new_axes(), offsets, panel, np.zeros(1, np.int64))


@pasted
def multiply_dense(
    ring: int,
    plan: Plan,
    links: tuple[int, int, int],
    out: Floats,
    first: Floats,
    second: Floats,
    states: Integers,
    scratch: Scratch,
) -> None:
    """Write the entries in which each variable that has a state in `states` is in it."""
    count = find_axes(plan, links, scratch.axes)
    starts = fix_axes(scratch.axes, count, states)
    _along_axes(ring, drop_spent(scratch.axes, count), starts, out, first, second, scratch)


@routine
def _along_axes(
    ring: int,
    count: int,
    starts: tuple[int, int, int],
    out: Floats,
    first: Floats,
    second: Floats,
    scratch: Scratch,
) -> None:
    """The innermost axes become lists of offsets, and an odometer walks the others."""
    axes, offsets = scratch.axes, scratch.offsets
    at_out, at_first, at_second = starts
    columns, leader = _best_columns(axes, count) if ring == SUMS else (NONE, NONE)
    rows = FIRST + SECOND - columns
    runs = _lead_with_run(axes, count, columns, leader)
    term_count = _take(axes, count, _SUMMED, _BLOCK, offsets[6:9])
    if columns == NONE:
        most = min(max(_size(axes, count, _KEPT) // 4, 16), _BLOCK)
        row_count, column_count = _take(axes, count, _KEPT, most, offsets[0:3]), 0
    else:
        row_count = _take(axes, count, rows, _BLOCK, offsets[0:3])
        column_count = _take(axes, count, columns, _BLOCK, offsets[3:6])
    count = drop_spent(axes, count)
    while at_out >= 0 and not scratch.stop[0]:
        adds = _has_summed(axes, count)
        target, left, right = out[at_out:], first[at_first:], second[at_second:]
        if columns == NONE:
            _multiply_entries(ring, target, left, right, offsets, row_count, term_count, adds)
        else:
            multiply_matrices(
                target,
                left if rows == FIRST else right,
                right if rows == FIRST else left,
                (offsets[OUT, :row_count], offsets[rows]),
                (offsets[3 + OUT, :column_count], offsets[3 + columns]),
                (offsets[6 + rows, :term_count], offsets[6 + columns]),
                runs,
                adds,
                scratch.panel,
            )
        at_out, at_first, at_second = advance(axes, count, at_out, at_first, at_second)


@inlined
def _has_summed(axes: Axes, count: int) -> bool:
    """Whether the odometer has been at these entries of the result before."""
    turns = 0
    for at in range(count):
        turns += axes[at, COUNTER] if axes[at, OUT] == 0 else 0
    return turns > 0


@inlined
def _multiply_entries(
    ring: int,
    out: Floats,
    first: Floats,
    second: Floats,
    offsets: Positions,
    entries: int,
    terms: int,
    adds: bool,
) -> None:
    at_out, at_first, at_second = offsets[OUT], offsets[FIRST], offsets[SECOND]
    term_first, term_second = offsets[6 + FIRST], offsets[6 + SECOND]
    for k in range(entries):
        total = out[at_out[k]] if adds else zero(ring)
        for term in range(terms):
            left, right = at_first[k] + position(term_first, term), at_second[k] + term_second[term]
            total = plus(ring, total, times(ring, first[left], second[right]))
        out[at_out[k]] = total


@inlined
def _best_columns(axes: Axes, count: int) -> tuple[int, int]:
    """The operand whose own axes are a matrix product's columns, and the table that orders them.

    Either is NONE where it is quicker to do without.
    """
    terms, sizes = (
        _size(axes, count, _SUMMED),
        (0, _size(axes, count, FIRST), _size(axes, count, SECOND)),
    )
    best, lowest = (NONE, NONE), 0.6 + 0.6 / terms
    for columns in (FIRST, SECOND):
        for leader in (NONE, OUT, columns):
            runs = _lead_with_run(axes, count, columns, leader)
            cost = matrix_cost(sizes[FIRST + SECOND - columns], sizes[columns], terms, runs)
            if cost < lowest:
                best, lowest = (columns, leader), cost
    return best


@routine
def _lead_with_run(axes: Axes, count: int, group: int, leader: int) -> Runs:
    """Put those axes of a group first that are the fastest of the table `leader`, in its order."""
    length, moved, at = 1, 0, 0
    is_in_out = is_in_right = leader != NONE
    while leader != NONE and at < count:
        size = axes[at, SIZE]
        fits = length == 1 or length * size <= _BLOCK
        if axes[at, leader] == length and fits and _is_of(axes, at, group):
            is_in_out &= axes[at, OUT] == length
            is_in_right &= axes[at, group] == length
            for place in range(at, moved, -1):
                for column in range(COUNTER):
                    later = axes[place, column]
                    axes[place, column] = axes[place - 1, column]
                    axes[place - 1, column] = later
            length, at = length * size, moved
            moved += 1
        at += 1
    return Runs(length, is_in_out, is_in_right)


@inlined
def _is_of(axes: Axes, at: int, group: int) -> bool:
    if group == _SUMMED:
        return bool(axes[at, OUT] == 0)
    if group == FIRST:
        return bool(axes[at, OUT] != 0 and axes[at, SECOND] == 0)
    if group == SECOND:
        return bool(axes[at, OUT] != 0 and axes[at, SECOND] != 0 and axes[at, FIRST] == 0)
    return bool(axes[at, OUT] != 0)


@inlined
def _size(axes: Axes, count: int, group: int) -> int:
    size = 1
    for at in range(count):
        size *= axes[at, SIZE] if _is_of(axes, at, group) else 1
    return size


@routine
def _take(axes: Axes, count: int, group: int, most: int, offsets: Positions) -> int:
    """Move a group's first axes from the odometer to lists of offsets; return their length."""
    length = 1
    for table in range(3):
        offsets[table, 0] = 0
    for at in range(count):
        size = axes[at, SIZE]
        if size > 1 and _is_of(axes, at, group) and (length == 1 or length * size <= most):
            for table in range(3):
                listed, stride = offsets[table], axes[at, table]
                for k in range(length * (size - 1)):
                    listed[_unsigned(length + k)] = listed[_unsigned(k)] + stride
            length *= size
            axes[at, SIZE] = 1
    return length
