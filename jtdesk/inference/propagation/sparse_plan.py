"""Dropping the products that are zero whatever the findings."""

import numpy as np

from jtdesk.inference.jit import constant, hot_kernel, kernel, routine
from jtdesk.inference.propagation.dense_products import Scratch, multiply_dense
from jtdesk.inference.propagation.listed_products import longest_list, shared_start, write_list
from jtdesk.inference.propagation.plan import NONE, Links, Plan, Positions, dense_steps, lay_out
from jtdesk.inference.propagation.strides import advance, find_axes
from jtdesk.inference.semirings import SUMS
from jtdesk.model.arrays import Floats, Integers

_START = constant(0)
_PER_STEP, _PER_PRODUCT, _PER_ENTRY = 1200, 1 / 16, 0.4
"""What a message through a dense step takes, counted in listed products."""


def without_zeros(plan: Plan, space: Floats, scratch: Scratch, most_products: int) -> Plan:
    """A plan that lists the products of each step where that is faster than walking them all.

    `space` is laid out for `plan`, with 1 in the tables' cells that may be non-zero. It is spent.

    1. Propagate ones and zeros, to learn which entries can ever matter.
    2. Choose the steps to list.
    3. Keep only the entries that matter on links between two listed steps.
    4. List each of their messages.
    """
    counts = np.zeros(len(plan.links), np.int64)
    _mark_possible(plan, space, np.full(len(plan.sizes), NONE), scratch, counts)
    links = plan.links.copy()
    entries = links["entries"] + links["entries"][links["left"]] + links["entries"][links["right"]]
    walking = _PER_STEP + _PER_PRODUCT * links["cost"] + _PER_ENTRY * entries
    is_listed = (links["left"] != NONE) & (links["down"] != NONE) & (counts < walking)
    is_listed &= np.cumsum(counts * is_listed) <= most_products
    links["listed_up"][is_listed], links["cost"][is_listed] = 0, counts[is_listed]
    return _listed_plan(plan, links, space, scratch)


@kernel
def _listed_plan(plan: Plan, links: Links, space: Floats, scratch: Scratch) -> Plan:
    old = plan.links
    for at in range(len(old)):
        link = links[at]
        is_between = link.above != NONE and min(link.listed_up, links[link.above].listed_up) != NONE
        # From here on, an entry of a message up holds its new position plus 1, or 0 if dropped.
        up, kept = space[link.up : link.up + link.entries], 0
        for k in range(len(up)):
            matters = up[k] > 0 and (link.down == NONE or space[link.down + k] > 0)
            kept += matters or not is_between
            up[k] = kept if matters else 0
        link.entries = max(kept, 1)

    products = _write_lists(plan, links, space, scratch)
    lay_out(links, old[plan.leaves[-1]].down != NONE)
    steps = dense_steps(links, plan.scopes, len(plan.sizes))
    return Plan(links, plan.scopes, plan.sizes, plan.state_starts, plan.leaves, steps, products)


@hot_kernel
def _mark_possible(
    plan: Plan, space: Floats, no_states: Integers, scratch: Scratch, counts: Integers
) -> None:
    """Leave 1 in each entry that can be non-zero, and count each step's products."""
    links: Links = plan.links
    for at in range(len(links)):
        link = links[at]
        up = space[link.up : link.up + link.entries]
        if link.left != NONE:
            left, right = space[links[link.left].up :], space[links[link.right].up :]
            multiply_dense(
                SUMS, plan, (at, link.left, link.right), up, left, right, no_states, scratch
            )
        for k in range(len(up)):
            if link.down != NONE:
                # How many products feed the entry, until it is needed.
                space[link.down + k] = up[k]
            up[k] = up[k] > 0 or link.variable != NONE
    for at in range(len(links) - 1, -1, -1):
        link = links[at]
        if link.down == NONE:
            continue
        down = space[link.down : link.down + link.entries]
        feeding = space[len(space) - link.entries :]
        for k in range(len(down)):
            feeding[k], down[k] = down[k], link.above == NONE
        if link.above != NONE:
            above = links[link.above]
            other = above.right if above.left == at else above.left
            first, second = space[above.down :], space[links[other].up :]
            multiply_dense(
                SUMS, plan, (at, link.above, other), down, first, second, no_states, scratch
            )
        for k in range(len(down)):
            down[k] = down[k] > 0
            counts[at] += int(feeding[k] * down[k])


@kernel
def _write_lists(plan: Plan, links: Links, space: Floats, scratch: Scratch) -> Positions:
    """The lists for `links`, end to end. Each link is told where its own start."""
    room = most = 0
    used = _START
    for at in range(len(links)):
        step = links[at]
        if step.listed_up != NONE:
            most = max(most, step.cost)
            for side in (at, step.left, step.right):
                room += longest_list(step.cost, links[side].entries)
    lists, products = np.empty(room, np.uint32), np.empty((3, most), np.uint32)
    seen = np.zeros(8 * len(links) + 1, np.int64)
    for at in range(len(links)):
        step = links[at]
        if step.listed_up == NONE or scratch.stop[0]:
            continue
        _find_products(plan, at, space, scratch, products)
        own, left, right = products[0, : step.cost], products[1], products[2]
        for side in (at, step.left, step.right):
            link = links[side]
            if link.down == NONE:
                continue
            out = own if side == at else (left if side == step.left else right)[: step.cost]
            first, second = left if side == at else own, left if side == step.right else right
            length = write_list(out, first, second, link.entries, lists[used:])
            start = shared_start(lists, used, length, seen)
            used += length if start == used else 0
            if side == at:
                link.listed_up = start
            else:
                link.listed_down = start
    return lists[:used].copy()


@routine
def _find_products(
    plan: Plan, at: int, space: Floats, scratch: Scratch, products: Positions
) -> None:
    """Three rows: each product's entry in the step's own, left and right link."""
    step, used = plan.links[at], 0
    count = find_axes(plan, (at, step.left, step.right), scratch.axes)
    own, left, right = (
        space[step.up :],
        space[plan.links[step.left].up :],
        space[plan.links[step.right].up :],
    )
    at_own = at_left = at_right = 0
    while at_own >= 0:
        if own[at_own] * left[at_left] * right[at_right] > 0:
            products[0, used] = own[at_own] - 1
            products[1, used] = left[at_left] - 1
            products[2, used] = right[at_right] - 1
            used += 1
        at_own, at_left, at_right = advance(scratch.axes, count, at_own, at_left, at_right)
