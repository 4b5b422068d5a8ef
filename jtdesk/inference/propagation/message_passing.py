"""Collect and distribute, redoing only the messages whose inputs changed.

Hugin's distribution divides each new separator table by the message that was collected over it.
As a clique is kept in factors here, that message cancels and is never multiplied in. What remains
of the division is its rule that 0/0 is 0: entries that the findings below rule out are *gaps*,
and a change in them alone is not passed on. Shafer-Shenoy passes on every change.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.inference.jit import constant, fixed_kernel, hot_kernel, inlined, pasted, records
from jtdesk.inference.propagation import simd
from jtdesk.inference.propagation.dense_products import Scratch, multiply_dense
from jtdesk.inference.propagation.listed_products import multiply_listed
from jtdesk.inference.propagation.plan import NONE, Links, Plan, operands
from jtdesk.inference.ragged_array import row
from jtdesk.inference.semirings import SUMS, inverse, times, zero
from jtdesk.model.arrays import Floats, Integers

COLLECT_ONLY, HUGIN, SHAFER_SHENOY = constant(0), constant(1), constant(2)
DONE, IMPOSSIBLE, RANGE_LOST, STOPPED = constant(0), constant(1), constant(2), constant(3)
UP, DOWN = constant(0), constant(1)

COMPARED = 512
"""Messages up to this size are compared with their last value; larger ones are seldom the same."""
_CACHED = 40_000
"""Entries. Three messages of this size fit in a core's cache."""
_SAME = 4e-15
"""A relative difference that rounding explains. It cannot add up: the older value is kept."""
SMALLEST_PRODUCT = 1e-280
_ROOMY = 1e-100
"""A message is not measured if its operands keep it within this factor of 1."""
_UNSIGNED = np.uint64(2**63 - 1)
"""A file can hold -0.0."""
_BELOW_ONE = 1 - 2.0**-53
_ABOVE_ZERO = 5e-324

MESSAGE = records(
    [
        ("stale", np.bool_),
        ("is_wanted", np.bool_),  # some belief that is asked for needs it; else it stays stale
        ("is_cleared", np.bool_),  # the entries that its step does not write are zero
        ("has_gaps", np.bool_),  # entries that the message up rules out may be wrong
        ("lowest", np.float64),  # no entry lies between this and zero
        ("highest", np.float64),  # no entry lies above this
        ("log_scale", np.float64),  # what was divided out when it was last worked out
    ]
)


class Work(NamedTuple):
    space: Floats
    """All messages, followed by room for the old entries of one that is to be compared."""
    messages: NDArray[np.void]
    """Shape (links, 2)."""
    weights: Floats
    """The findings that the messages were last told of."""
    states: Integers
    """Each variable's one possible state under those findings, or NONE."""
    marginals: Floats
    widened: Integers
    """Its one entry says whether something impossible became possible since the last collect."""


@fixed_kernel
def propagate(
    ring: int, scheme: int, weights: Floats, plan: Plan, work: Work, scratch: Scratch
) -> tuple[int, float]:
    """Bring `work` up to date; return the outcome and the log of the root's scale.

    After any other outcome than DONE, the messages that were not reached are still marked stale.
    """
    links, messages = plan.links, work.messages
    _enter(ring, weights, plan, work)
    log_total = 0.0
    for at in range(len(links)):
        if messages[at, UP].stale:
            outcome = _send(ring, scheme, at, UP, plan, work, scratch)
            if outcome != DONE:
                return outcome, 0.0
        log_total += messages[at, UP].log_scale
    work.widened[0] = False
    if scheme == COLLECT_ONLY:
        return DONE, log_total
    for at in range(len(links) - 2, -1, -1):
        if messages[at, DOWN].stale and messages[at, DOWN].is_wanted:
            outcome = _send(ring, scheme, at, DOWN, plan, work, scratch)
            if outcome != DONE:
                return outcome, 0.0
    for variable in range(len(plan.sizes)):
        is_wanted = messages[plan.leaves[variable], DOWN].is_wanted
        if is_wanted and not _read_belief(ring, variable, plan, work):
            return RANGE_LOST, 0.0
    return DONE, log_total


@hot_kernel
def want_only(leaves: Integers, links: Links, messages: NDArray[np.void]) -> None:
    """Let distribution go no further than to these leaves."""
    for at in range(len(links)):
        messages[at, DOWN].is_wanted = False
    for at in leaves:
        while at != NONE and not messages[at, DOWN].is_wanted:
            messages[at, DOWN].is_wanted = True
            at = links[at].above


@inlined
def _enter(ring: int, weights: Floats, plan: Plan, work: Work) -> None:
    """Put changed findings on their leaves, and mark the dense steps that are cut by them."""
    for variable in range(len(plan.sizes)):
        start, stop = plan.state_starts[variable], plan.state_starts[variable + 1]
        new, old = weights[start:stop], work.weights[start:stop]
        changed = False
        for state in range(len(new)):
            changed |= new[state] != old[state]
        if not changed:
            continue
        leaf = plan.leaves[variable]
        message = work.space[plan.links[leaf].up :]
        only, possible = NONE, 0
        for state in range(len(new)):
            if new[state] > 0:
                only, possible = state, possible + 1
                work.widened[0] |= old[state] == 0
            old[state] = new[state]
            message[state] = new[state] if ring == SUMS else np.log(new[state])
        work.messages[leaf, UP].stale = True
        only = only if possible == 1 else NONE
        if only != work.states[variable]:
            work.states[variable] = only
            for step in row(plan.dense_steps, variable):
                link = plan.links[step]
                for at, way in ((step, UP), (link.left, DOWN), (link.right, DOWN)):
                    work.messages[at, way].stale = True
                    work.messages[at, way].is_cleared &= only == NONE


@inlined
def _send(
    ring: int, scheme: int, at: int, way: int, plan: Plan, work: Work, scratch: Scratch
) -> int:
    """Work out one message, and mark those that depend on it if it changed."""
    link, message, space = plan.links[at], work.messages[at, way], work.space
    start = link.up if way == UP else link.down
    is_leaf = way == UP and link.left == NONE
    entries = space[start : start + link.entries]
    before = space[len(space) - (0 if is_leaf or len(entries) > COMPARED else len(entries)) :]
    for k in range(len(before)):
        before[k] = entries[k]

    outcome, lowest, highest, log_scale = DONE, 0.0, 0.0, 0.0
    if not is_leaf:
        outcome, lowest, highest = _multiply(ring, at, way, entries, plan, work, scratch)
    is_roomy = ring == SUMS and lowest > _ROOMY and highest < 1 / _ROOMY
    # The root is always measured, since all zeros there mean impossible findings.
    if outcome == DONE and (link.above == NONE or not is_roomy):
        (outcome, lowest, log_scale), highest = _rescale(ring, entries), 1.0

    scale, has_gaps = zero(ring), False
    if outcome == DONE:
        divides = way == DOWN and scheme == HUGIN
        scale, has_gaps = _scale_to_match(ring, entries, before, space[link.up :], divides)
        message.stale, message.has_gaps = False, has_gaps
        if scale == zero(ring):
            message.lowest, message.highest, message.log_scale = lowest, highest, log_scale
            _mark_dependents(at, way, plan.links, work)
            return DONE
        if way == UP:
            message.log_scale = log_scale - (math.log(scale) if ring == SUMS else scale)
    # The messages that depend on this one rest on its old entries.
    for k in range(len(before)):
        entries[k] = before[k]
    message.is_cleared = False
    return outcome


@pasted
def _multiply(
    ring: int, at: int, way: int, out: Floats, plan: Plan, work: Work, scratch: Scratch
) -> tuple[int, float, float]:
    """The message on a link is the product of those that reach its step on the other two.

    Return the outcome, and bounds on the message's entries.
    """
    links = plan.links
    first, second = operands(links, at, way == UP)
    step = links[at if way == UP else first]
    one, other = work.messages[first, way], work.messages[second, UP]
    lowest, highest = one.lowest * other.lowest, one.highest * other.highest * step.cost
    if not is_in_range(ring, one, other):
        return RANGE_LOST, lowest, highest
    message = work.messages[at, way]
    if not message.is_cleared:
        message.is_cleared = True
        for k in range(len(out)):
            out[k] = zero(ring)
    firsts = work.space[links[first].up if way == UP else links[first].down :]
    seconds = work.space[links[second].up :]
    _prefetch(seconds, links[second].entries)
    _prefetch(out, len(out))
    listed = links[at].listed_up if way == UP else links[at].listed_down
    if listed != NONE:
        multiply_listed(ring, out, firsts, seconds, plan.products, listed)
        return DONE, lowest, highest
    multiply_dense(ring, plan, (at, first, second), out, firsts, seconds, work.states, scratch)
    return STOPPED if scratch.stop[0] else DONE, lowest, highest


@inlined
def _prefetch(message: Floats, entries: int) -> None:
    """Products jump about in a message, so the processor would not fetch it ahead by itself."""
    for k in range(0, entries if COMPARED < entries <= _CACHED else 0, simd.LANES):
        simd.prefetch(message, k)


@inlined
def _rescale(ring: int, entries: Floats) -> tuple[int, float, float]:
    """Make the largest entry 1. Return the outcome, the new lowest, and the log of the divisor."""
    lowest, highest = _extremes(ring, entries)
    if highest == zero(ring):
        return IMPOSSIBLE, 0.0, 0.0
    if ring == SUMS and not SMALLEST_PRODUCT < highest < 1 / SMALLEST_PRODUCT:
        return RANGE_LOST, 0.0, 0.0
    scale = inverse(ring, highest)
    for k in range(len(entries)):
        entries[k] = times(ring, entries[k], scale)
    return DONE, lowest * scale, math.log(highest) if ring == SUMS else highest


@inlined
def _extremes(ring: int, entries: Floats) -> tuple[float, float]:
    """The smallest entry that is not zero, which only plain sums need, and the largest."""
    if ring != SUMS:
        highest = -np.inf
        for k in range(len(entries)):
            highest = max(highest, entries[k])
        return 1.0, highest
    # Bits are in the same order as the numbers, and their extremes vectorise. Less 1, 0 is last.
    one, least, most = np.uint64(1), ~np.uint64(0), np.uint64(0)
    for k in range(len(entries)):
        bits = np.float64(entries[k]).view(np.uint64) & _UNSIGNED
        least, most = min(least, bits - one), max(most, bits)
    return float(np.uint64(least + one).view(np.float64)), float(np.uint64(most).view(np.float64))


@inlined
def _mark_dependents(at: int, way: int, links: Links, work: Work) -> None:
    link, messages = links[at], work.messages
    if way == DOWN and link.left != NONE:
        messages[link.left, DOWN].stale = messages[link.right, DOWN].stale = True
    if way == UP and link.above != NONE:
        above = links[link.above]
        messages[link.above, UP].stale = True
        messages[above.right if above.left == at else above.left, DOWN].stale = True
        messages[at, DOWN].stale |= work.widened[0] != 0 and messages[at, DOWN].has_gaps


@inlined
def is_in_range(ring: int, first: Any, second: Any) -> bool:
    """Whether no product of two messages' entries can underflow."""
    return bool(ring != SUMS or first.lowest * second.lowest >= SMALLEST_PRODUCT)


@inlined
def _scale_to_match(
    ring: int, entries: Floats, before: Floats, collected: Floats, divides: bool
) -> tuple[float, bool]:
    """The factor that turns a message into what it was, or zero; and whether gaps were left out."""
    nothing = zero(ring)
    scale, has_gaps = nothing, False
    for k in range(len(before)):
        if divides and collected[k] == nothing:
            has_gaps = True
            continue
        if scale == nothing and entries[k] != nothing:
            scale = before[k] / entries[k] if ring == SUMS else before[k] - entries[k]
            if scale == nothing:
                break
        value = times(ring, entries[k], scale)
        if value != before[k] and abs(value - before[k]) > _SAME * before[k]:
            return nothing, False
    return scale, has_gaps and scale != nothing


@inlined
def _read_belief(ring: int, variable: int, plan: Plan, work: Work) -> bool:
    """Only what is truly impossible or certain comes out as 0 or 1."""
    at = plan.leaves[variable]
    if not is_in_range(ring, work.messages[at, UP], work.messages[at, DOWN]):
        return False
    belief = work.marginals[plan.state_starts[variable] : plan.state_starts[variable + 1]]
    up, down = work.space[plan.links[at].up :], work.space[plan.links[at].down :]
    highest, possible, total = zero(ring), 0, 0.0
    for state in range(len(belief)):
        belief[state] = times(ring, up[state], down[state])
        highest = max(highest, belief[state])
        possible += belief[state] != zero(ring)
    for state in range(len(belief)):
        if ring != SUMS:
            is_possible = belief[state] != zero(ring)
            belief[state] = max(math.exp(belief[state] - highest), _ABOVE_ZERO * is_possible)
        total += belief[state]
    for state in range(len(belief)):
        if belief[state] > 0:
            belief[state] = (
                min(max(belief[state] / total, _ABOVE_ZERO), _BELOW_ONE) if possible > 1 else 1
            )
    return True
