"""A matrix product whose rows, columns and terms lie anywhere, eight columns at a time."""

from typing import NamedTuple

import numpy as np

from jtdesk.inference.jit import inlined
from jtdesk.inference.propagation import simd
from jtdesk.inference.propagation.plan import Positions
from jtdesk.inference.propagation.simd import LANES
from jtdesk.model.arrays import Floats

TILE_ROWS = 4
_unsigned = np.uint64
"""Indexing by unsigned numbers skips the test for negative ones."""


class Runs(NamedTuple):
    """So many columns at a time lie side by side in one table or both, and move as a vector."""

    length: int
    is_in_out: bool
    is_in_right: bool


@inlined
def matrix_cost(rows: int, columns: int, terms: int, runs: Runs) -> float:
    """The measured time for each product, in about nanoseconds."""
    run = runs.length if runs.is_in_out or runs.is_in_right else columns
    blocks, tiles = columns // run * -(-run // LANES), -(-rows // TILE_ROWS)
    packing = terms * (0.6 * blocks if runs.is_in_right else 0.5 * columns + blocks)
    writing = rows * (1.0 * blocks if runs.is_in_out else 0.6 * columns + blocks)
    time = 12 + packing + writing + blocks * (5 + tiles * (1.0 * terms + 3))
    return time / (rows * columns * terms)


@inlined
def multiply_matrices(
    out: Floats,
    left: Floats,
    right: Floats,
    rows: tuple[Positions, Positions],
    columns: tuple[Positions, Positions],
    terms: tuple[Positions, Positions],
    runs: Runs,
    adds: bool,
    panel: Floats,
) -> None:
    """out[row, column] = Σ left[row, term] * right[term, column], all through lists of offsets."""
    (row_out, row_left), (column_out, column_right), (term_left, term_right) = rows, columns, terms
    last_row, term_count = len(row_out) - 1, len(term_left)
    tile = panel[LANES * term_count :]
    run = runs.length if runs.is_in_out or runs.is_in_right else len(column_out)
    column, run_end = 0, run
    while column < len(column_out):
        width = min(LANES, run_end - column)
        to_out, from_right = column_out[column:], column_right[column : column + width]
        is_any = _pack(right, from_right, term_right[:term_count], runs.is_in_right, panel)
        for row in range(0, len(row_out) if is_any or not adds else 0, TILE_ROWS):
            left0 = left[row_left[_unsigned(row)] :]
            left1 = left[row_left[_unsigned(min(row + 1, last_row))] :]
            left2 = left[row_left[_unsigned(min(row + 2, last_row))] :]
            left3 = left[row_left[_unsigned(min(row + 3, last_row))] :]
            sum0 = sum1 = sum2 = sum3 = simd.zeros()
            for term in range(term_count if is_any else 0):
                numbers, at = simd.load(panel, LANES * term), term_left[term]
                sum0 = simd.add_scaled(sum0, numbers, left0[at])
                sum1 = simd.add_scaled(sum1, numbers, left1[at])
                sum2 = simd.add_scaled(sum2, numbers, left2[at])
                sum3 = simd.add_scaled(sum3, numbers, left3[at])
            if runs.is_in_out and not adds:
                # A row past the last repeats it.
                target = out[to_out[0] :]
                for step, sums in enumerate((sum0, sum1, sum2, sum3)):
                    simd.store_some(
                        target, row_out[_unsigned(min(row + step, last_row))], width, sums
                    )
                continue
            simd.store(tile, 0, sum0)
            simd.store(tile, LANES, sum1)
            simd.store(tile, 2 * LANES, sum2)
            simd.store(tile, 3 * LANES, sum3)
            for done in range(min(TILE_ROWS, len(row_out) - row)):
                start = int(row_out[_unsigned(row + done)])
                if runs.is_in_out:
                    sums, start = simd.load(tile, LANES * done), start + int(to_out[0])
                    sums = simd.add_scaled(sums, simd.load_some(out, start, width), 1.0)
                    simd.store_some(out, start, width, sums)
                    continue
                for lane in range(width):
                    entry = _unsigned(start + simd.position(to_out, lane))
                    out[entry] = tile[_unsigned(LANES * done + lane)] + (out[entry] if adds else 0)
        column += width
        run_end += run if column == run_end else 0


@inlined
def _pack(right: Floats, columns: Positions, terms: Positions, is_run: bool, panel: Floats) -> bool:
    """Copy these columns to `panel`, a vector for each term. Return whether any is not zero."""
    is_any = False
    if is_run:
        total, start = simd.zeros(), int(columns[0])
        for term in range(len(terms)):
            numbers = simd.load_some(right, start + int(terms[term]), len(columns))
            simd.store(panel, LANES * term, numbers)
            total = simd.add_scaled(total, numbers, 1.0)
        simd.store(panel, LANES * len(terms), total)
        for lane in range(LANES):
            is_any |= panel[_unsigned(LANES * len(terms) + lane)] != 0
        return is_any
    for term in range(len(terms)):
        simd.store(panel, LANES * term, simd.zeros())
        for lane in range(len(columns)):
            number = right[terms[term] + simd.position(columns, lane)]
            panel[_unsigned(LANES * term + lane)] = number
            is_any |= number != 0
    return is_any
