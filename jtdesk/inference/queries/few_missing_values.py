"""Expected counts for cases whose gaps are small enough to be enumerated.

The findings cut the missing variables into independent groups. Going through each group's joint
states is many times quicker than a propagation, which visits every clique.

An observed gate takes the place of its chain. Its chance is that of at most its level less that of
a lower one. These two *sides* are products with a factor for the leak and for each parent.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.jit import inlined, kernel
from jtdesk.inference.queries.many_cases import THREADS
from jtdesk.inference.ragged_array import Ragged, row, transposed
from jtdesk.inference.semirings import LOG_SUMS, in_ring
from jtdesk.model.accumulator import Accumulator
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.progress import Progress

_SMALLEST = 1e-200
"""A smaller total may have lost terms to underflow, or be truly impossible."""
_PRODUCTS_PER_CALL = 5e7


class _Tables(NamedTuple):
    """Those of the graph, and then one for each gate, with the axes (row, state, side)."""

    sizes: Integers
    scopes: Ragged
    holders: Ragged
    starts: Integers
    cells: Floats
    logs: Floats


def count_small_gaps(
    graph: FactorGraph,
    states: NDArray[np.int16],
    weights: Floats,
    counted: Flags,
    chosen: Integers,
    most: int,
    progress: Progress,
) -> tuple[Floats, dict[int, Floats], Floats]:
    """The counts of all tables end to end and of the gates' rows, and each case's log weight.

    That is NaN for a case that is not done, as it would take more than `most` products. `counted`
    must hold the tables of a case's findings and of all their ancestors.
    """
    gates = {v: each for v, each in graph.gates.items() if not each.accumulator.adds}
    is_whole = counted[:, list(gates)] & (states[:, list(gates)] >= 0)
    counted = np.ascontiguousarray(np.hstack([counted, is_whole]))
    for at, (variable, chain) in enumerate(gates.items()):
        counted[:, [*chain.helpers, variable]] &= ~is_whole[:, at, None]
    parts = [*graph.tables, *(_sides(graph, variable).ravel() for variable in gates)]
    scopes = Ragged.of([*graph.scopes, *((*each.parents, v) for v, each in gates.items())])
    starts, cells = np.cumsum([0, *map(len, parts)]), np.concatenate(parts)
    holders = transposed(scopes, len(graph.sizes))
    tables = _Tables(graph.size_array, scopes, holders, starts, cells, in_ring(LOG_SUMS, cells))
    logs, chunk = np.full(len(states), np.nan), int(_PRODUCTS_PER_CALL / (most + len(parts))) + 1

    def work(first: int) -> Floats:
        counts = np.zeros(starts[-1])
        # Neighbours have gaps of like size, so the threads take turns.
        for start in range(first * chunk, len(chosen), THREADS * chunk):
            progress.advance(start / len(chosen))
            some = chosen[start : start + chunk]
            _count(some, states, weights, counted, tables, most, counts, logs)
        return counts

    with ThreadPoolExecutor(THREADS) as pool:
        counts = np.sum(list(pool.map(work, range(THREADS))), axis=0)
    counts, *sides = np.split(counts, starts[len(graph.tables) : -1])
    in_gates = {v: _in_gate(gates[v].accumulator, own) for v, own in zip(gates, sides, strict=True)}
    return counts, in_gates, logs


def _sides(graph: FactorGraph, variable: int) -> Floats:
    gate = graph.gates[variable].accumulator
    at_most = gate.rows.cumsum(axis=1)
    sides = np.zeros((len(at_most), graph.sizes[variable], 2))
    sides[:, gate.outcomes, 0], sides[:, gate.outcomes[1:], 1] = at_most, at_most[:, :-1]
    return sides


def _in_gate(gate: Accumulator, sides: Floats) -> Floats:
    sides = sides.reshape(len(gate.rows), -1, 2)[:, gate.outcomes]
    sides[:, :-1, 0] += sides[:, 1:, 1]
    return gate.counts(sides[..., 0]).ravel()


@kernel
def _count(
    chosen: Integers,
    states: NDArray[np.int16],
    weights: Floats,
    counted: Flags,
    tables: _Tables,
    most: int,
    counts: Floats,
    logs: Floats,
) -> None:
    sizes, scopes, holders, table_starts, cells, cell_logs = tables
    count, width, table_count = len(sizes), states.shape[1], len(table_starts) - 1
    state, base, strides, gaps = np.zeros((4, count), np.int64)
    is_gap, is_left = np.zeros((2, table_count), np.bool_)
    # `gaps`, `touched` and `joint` grow group after group, and `ends` says how far.
    touched, ends = np.zeros(table_count, np.int64), np.zeros((table_count + 1, 3), np.int64)
    joint, sides, places = np.empty(most), np.empty((2, most)), np.empty(most, np.uint32)
    for case in chosen:
        for table in range(table_count):
            is_left[table] = counted[case, table]
        for v in range(count):
            found = states[case, v] if v < width else -1
            state[v], is_gap[v] = max(found, 0), (found < 0) & counted[case, v]
        for table in range(count):
            cell = 0
            for at in range(np.uint64(scopes.starts[table]), np.uint64(scopes.starts[table + 1])):
                member = np.uint64(scopes.items[at])  # Unsigned, or it is checked for a wrap.
                cell = cell * sizes[member] + state[member]
            base[table] = table_starts[table] + cell

        groups = last_gap = last_table = used = start = 0
        log_total = 0.0
        # A group begins at a gap, or is a gate without one.
        for first in range(table_count):
            first_gap, first_table, size = last_gap, last_table, 1
            if is_gap[first]:
                is_gap[first], gaps[last_gap], last_gap = False, first, last_gap + 1
            elif first >= count and is_left[first]:
                touched[last_table], last_table = first, last_table + 1
            else:
                continue
            done = first_gap
            while done < last_gap and size <= most:
                v, done = gaps[done], done + 1
                size *= sizes[v]
                for table in row(holders, v):
                    if is_left[table]:
                        is_left[table], touched[last_table] = False, table
                        last_table += 1
                        for other in row(scopes, table):
                            if is_gap[other]:
                                is_gap[other], gaps[last_gap] = False, other
                                last_gap += 1
            if used + size * (last_table - first_table) > most:
                log_total = -np.inf
                break

            shares, group = joint[start : start + size], gaps[first_gap:last_gap]
            shares[:] = 1.0
            for table in touched[first_table:last_table]:
                if table < count:
                    own = places[used : used + size]
                    own[0] = base[table]
                    _fill_places(own, row(scopes, table), group, sizes, strides)
                    for at in range(size):
                        shares[at] *= cells[own[at]]
                else:
                    upper, lower = sides[0, used : used + size], sides[1, used : used + size]
                    _fill_side(upper, 0, table, group, state, tables, strides)
                    _fill_side(lower, 1, table, group, state, tables, strides)
                    for at in range(size):
                        chance = max(upper[at] - lower[at], 0.0)
                        shares[at] *= chance
                        scale = 1 / chance if chance > _SMALLEST else 0.0
                        upper[at], lower[at] = upper[at] * scale, -lower[at] * scale
                used += size
            total = 0.0
            for at in range(size):
                total += shares[at]
            if total < _SMALLEST:
                log_total = -np.inf
                break
            scale = weights[case] / total
            for at in range(size):
                shares[at] *= scale
            groups, start, log_total = groups + 1, start + size, log_total + math.log(total)
            ends[groups, 0], ends[groups, 1], ends[groups, 2] = last_gap, last_table, start

        for table in range(count):
            log_total += cell_logs[np.uint64(base[table])] if is_left[table] else 0.0
        if log_total == -np.inf:
            continue
        logs[case], used = log_total, 0
        for table in range(count):
            counts[np.uint64(base[table])] += weights[case] * is_left[table]
        for at in range(groups):
            group, shares = (
                gaps[ends[at, 0] : ends[at + 1, 0]],
                joint[ends[at, 2] : ends[at + 1, 2]],
            )
            for table in touched[ends[at, 1] : ends[at + 1, 1]]:
                if table < count:
                    own = places[used:]
                    for each in range(len(shares)):
                        counts[own[each]] += shares[each]
                else:
                    _add_side(sides[0, used:], 0, table, group, state, tables, shares, counts)
                    _add_side(sides[1, used:], 1, table, group, state, tables, shares, counts)
                used += len(shares)


@inlined
def _fill_places(
    places: NDArray[np.uint32], scope: Integers, gaps: Integers, sizes: Integers, strides: Integers
) -> None:
    """A table's cell for each joint state of the gaps, from the first. `strides` is all 0."""
    stride = length = 1
    for at in range(len(scope) - 1, -1, -1):
        strides[scope[at]], stride = stride, stride * sizes[scope[at]]
    for v in gaps:
        for step in range(1, sizes[v]):
            copy, shift = places[step * length :], step * strides[v]
            for at in range(length):
                copy[at] = places[at] + shift
        length *= sizes[v]
    for v in scope:
        strides[v] = 0


@inlined
def _fill_side(
    products: Floats,
    side: int,
    gate: int,
    gaps: Integers,
    state: Integers,
    tables: _Tables,
    firsts: Integers,
) -> None:
    """For each joint state of the gaps. `firsts` is all 0, and meanwhile has their first cells."""
    scope, sizes, cells = row(tables.scopes, gate), tables.sizes, tables.cells
    step, cell = 2 * sizes[scope[-1]], tables.starts[gate] + 2 * state[scope[-1]] + side
    products[0], cell, length = cells[cell], cell + step, 1
    for v in gaps:
        firsts[v] = -1
    for v in scope[:-1]:
        if firsts[v]:
            firsts[v] = cell
        else:
            products[0] *= cells[cell + state[v] * step]
        cell += sizes[v] * step
    for v in gaps:
        for own in range(sizes[v] - 1, -1, -1):
            factor = cells[firsts[v] + own * step] if firsts[v] > 0 else 1.0
            for at in range(length):
                products[own * length + at] = products[at] * factor
        length, firsts[v] = length * sizes[v], 0


@inlined
def _add_side(
    ratios: Floats,
    side: int,
    gate: int,
    gaps: Integers,
    state: Integers,
    tables: _Tables,
    shares: Floats,
    counts: Floats,
) -> None:
    """Add the slopes of the log likelihood in the logs of the side's factors."""
    scope, sizes, total = row(tables.scopes, gate), tables.sizes, 0.0
    step, cell = 2 * sizes[scope[-1]], tables.starts[gate] + 2 * state[scope[-1]] + side
    for at in range(len(shares)):
        ratios[at] *= shares[at]
        total += ratios[at]
    counts[cell], cell = counts[cell] + total, cell + step
    for v in scope[:-1]:
        length = 1
        for gap in gaps:
            if gap == v:
                for run in range(len(shares) // length):
                    for at in range(run * length, (run + 1) * length):
                        counts[cell + run % sizes[v] * step] += ratios[at]
                break
            length *= sizes[gap]
        else:
            counts[cell + state[v] * step] += total
        cell += sizes[v] * step
