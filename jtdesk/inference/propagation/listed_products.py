"""The products of a small or sparse step, listed so that those which are always zero are left out.

Each message has a list of its own. A *row* is one of its entries, followed by the pairs of the
operands' entries whose products add up to it. Rows with equally many terms come together, after
their count and that number, so the processor can foresee each loop. A count of 0 ends the list.
"""

from typing import cast

import numpy as np

from jtdesk.inference.jit import inlined, kernel
from jtdesk.inference.propagation.plan import Positions
from jtdesk.inference.propagation.simd import position
from jtdesk.inference.semirings import SUMS, plus, times, zero
from jtdesk.model.arrays import Floats, Integers

_signed = cast(type[int], np.int64)


@inlined
def multiply_listed(
    ring: int, out: Floats, first: Floats, second: Floats, listed: Positions, at: int
) -> None:
    """Write the entries of the list that starts `at`. The others are left as they are."""
    while position(listed, at):
        rows, terms = _signed(position(listed, at)), _signed(position(listed, at + 1))
        # With these numbers known to the compiler, the loop over a row's terms goes.
        if ring != SUMS:
            at = _sum_rows(ring, rows, terms, out, first, second, listed, at + 2)
        elif terms == 1:
            at = _sum_rows(SUMS, rows, _signed(1), out, first, second, listed, at + 2)
        elif terms == 2:
            at = _sum_rows(SUMS, rows, _signed(2), out, first, second, listed, at + 2)
        elif terms == 3:
            at = _sum_rows(SUMS, rows, _signed(3), out, first, second, listed, at + 2)
        elif terms == 4:
            at = _sum_rows(SUMS, rows, _signed(4), out, first, second, listed, at + 2)
        else:
            at = _sum_rows(SUMS, rows, terms, out, first, second, listed, at + 2)


@inlined
def _sum_rows(
    ring: int,
    rows: int,
    terms: int,
    out: Floats,
    first: Floats,
    second: Floats,
    listed: Positions,
    at: int,
) -> int:
    stop = at + rows * (2 * terms + 1)
    while at < stop:
        # Two sums, so that an addition need not wait for the one before it.
        even = odd = zero(ring)
        for pair in range(at + 1, at + 1 + terms // 2 * 4, 4):
            even = plus(ring, even, _term(ring, first, second, listed, pair))
            odd = plus(ring, odd, _term(ring, first, second, listed, pair + 2))
        if terms % 2:
            even = plus(ring, even, _term(ring, first, second, listed, at + 2 * terms - 1))
        out[position(listed, at)] = plus(ring, even, odd)
        at += 2 * terms + 1
    return at


@inlined
def _term(ring: int, first: Floats, second: Floats, listed: Positions, at: int) -> float:
    return times(ring, first[position(listed, at)], second[position(listed, at + 1)])


@inlined
def longest_list(products: int, entries: int) -> int:
    """Rows can have no more than √(2 × products) different numbers of terms."""
    return 2 * products + min(products, entries) + 2 * int((2 * products) ** 0.5 + 1) + 1


@kernel
def write_list(
    at_out: Positions, at_first: Positions, at_second: Positions, entries: int, listed: Positions
) -> int:
    """Write the list of these products, and return its length."""
    terms = np.zeros(entries, np.int64)
    most = 0
    for k in range(len(at_out)):
        terms[at_out[k]] += 1
        most = max(most, int(terms[at_out[k]]))
    # For each number of terms: first how many rows have it, then where the next of them goes.
    places = np.zeros(most + 1, np.int64)
    for entry in range(entries):
        places[terms[entry]] += 1
    used = 0
    for count in range(1, most + 1):
        rows = int(places[count])
        if rows:
            listed[used], listed[used + 1], places[count] = rows, count, used + 2
            used += 2 + rows * (2 * count + 1)
    listed[used] = 0
    # From here on, `terms` says where each row's next pair goes.
    for entry in range(entries):
        own = terms[entry]
        if own:
            listed[places[own]], terms[entry] = entry, places[own] + 1
            places[own] += 2 * own + 1
    for k in range(len(at_out)):
        place = terms[at_out[k]]
        listed[place], listed[place + 1], terms[at_out[k]] = at_first[k], at_second[k], place + 2
    return used + 1


@inlined
def shared_start(listed: Positions, start: int, length: int, seen: Integers) -> int:
    """The start of an earlier list that equals this one, or else its own.

    The steps of time and other repeated parts then share their lists, which so stay in the cache.
    `seen` is a hash table of starts, in which a newer list pushes an older one out.
    """
    code = np.uint32(length)
    for k in range(start, start + length):
        code = np.uint32((int(code) * 1_000_003 + int(listed[k])) & 0xFFFFFFFF)
    slot = int(code) % len(seen)
    for k in range(length):
        if listed[seen[slot] + k] != listed[start + k]:
            seen[slot] = start
            break
    return int(seen[slot])
