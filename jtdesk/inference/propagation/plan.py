"""A junction tree as a schedule of two-table products.

A clique is never multiplied out. Its tables and incoming messages are combined two at a time, each
product summed at once over the variables that nothing else needs. That refines the junction tree
into a binary tree of *links*. A leaf link carries a table or the findings on a variable; any other
link is the result of a *step* on the two links below it. Messages run up a link when collecting
and down it when distributing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jtdesk.inference.jit import constant, hot_kernel, inlined, kernel, records, routine
from jtdesk.inference.propagation.pairing import choose_hosts, pair_up
from jtdesk.inference.ragged_array import Ragged, cell_count, row, transposed, with_room
from jtdesk.inference.trees.junction_tree import JunctionTree
from jtdesk.model.arrays import Integers

NONE = constant(-1)
_LONG_RUN = 2**20

LINK = records(
    [
        (name, np.int64)
        for name in (
            "left",  # the links below a step
            "right",
            "above",  # the step that takes this link in
            "table",  # what a leaf carries: a table, or the findings on a variable
            "variable",
            "entries",  # of a message
            "cost",  # the products that one message through the step takes
            "up",  # where the messages lie in the work space; NONE if no belief needs `down`
            "down",
            "listed_up",  # where each message's products are listed; NONE if its step is dense
            "listed_down",
        )
    ]
)
Links = NDArray[np.void]
Positions = NDArray[np.uint32]


class Plan(NamedTuple):
    links: Links
    """Each comes after those below it; the last is the root."""
    scopes: Ragged
    sizes: Integers
    state_starts: Integers
    leaves: Integers
    """The link of each variable, then of each table."""
    dense_steps: Ragged
    """For each variable, the steps that have it and whose products are not listed."""
    products: Positions
    """The lists of `listed_products.py`."""


@kernel
def make_plan(tree: JunctionTree, scopes: Ragged, sizes: Integers, kept: int) -> Plan:
    """Pair up the tables, and put in each variable's findings where its beliefs cost least."""
    inner, pairs = pair_up(tree, scopes, sizes, kept)
    tables, variables = len(tree.homes), len(sizes)
    hosted = transposed(
        Ragged(np.arange(variables + 1), choose_hosts(inner, pairs, scopes, sizes)), 2 * tables - 1
    )
    count = 2 * (tables + variables) - 1
    links = np.empty(count, LINK)
    starts, items = np.zeros(count + 1, np.int64), np.zeros(len(inner.items), np.int64)
    leaves, final = np.zeros(variables + tables, np.int64), np.zeros(2 * tables, np.int64)
    mark = np.zeros(variables, np.int64)
    at = 0
    for old in range(2 * tables - 1):
        scope = row(scopes, old) if old < tables else row(inner, old)
        guests = row(hosted, old)
        items = with_room(items, starts[at] + (len(scope) + 1) * (len(guests) + 1))
        if old < tables:
            _append(links, starts, items, at, NONE, NONE, scope, NONE)
            links[at].table, leaves[variables + old] = old, at
        else:
            _append(
                links,
                starts,
                items,
                at,
                final[pairs[2 * old]],
                final[pairs[2 * old + 1]],
                scope,
                NONE,
            )
        for variable in row(inner, old):
            mark[variable] = old + 1
        for guest in range(len(guests)):
            variable = guests[guest]
            scope = items[starts[at] : starts[at + 1]]
            _append(links, starts, items, at + 1, NONE, NONE, guests[guest : guest + 1], NONE)
            links[at + 1].variable, leaves[variable] = variable, at + 1
            summed = NONE if mark[variable] == old + 1 else variable
            _append(links, starts, items, at + 2, at, at + 1, scope, summed)
            at += 2
        final[old] = at
        at += 1

    state_starts = np.zeros(variables + 1, np.int64)
    for variable in range(variables):
        state_starts[variable + 1] = state_starts[variable] + sizes[variable]
        mark[variable] = NONE
    link_scopes = Ragged(starts, items)
    for at in range(count):
        link = links[at]
        link.entries = link.cost = cell_count(row(link_scopes, at), sizes)
        if link.left != NONE:
            link.cost = links[link.left].entries
            for variable in row(link_scopes, link.left):
                mark[variable] = at
            for variable in row(link_scopes, link.right):
                link.cost *= 1 if mark[variable] == at else sizes[variable]
    _order_variables(links, link_scopes, sizes, mark)
    lay_out(links, np.bool_(False))
    steps = dense_steps(links, link_scopes, variables)
    return Plan(links, link_scopes, sizes, state_starts, leaves, steps, np.empty(0, np.uint32))


@routine
def _order_variables(links: Links, scopes: Ragged, sizes: Integers, rank: Integers) -> None:
    """Group each link's variables by which of the four neighbouring links have them.

    Those that just pass through a step are slowest: the step is a matrix product for each of their
    states, so each matrix then lies together. The largest group is fastest, and fills the vectors.
    """
    for at in range(len(links) - 1):
        link, scope = links[at], row(scopes, at)
        if link.left == NONE:
            continue
        above = links[link.above]
        other = above.right if above.left == at else above.left
        for variable in scope:
            rank[variable] = 0
        for bit, neighbour in enumerate((link.left, link.right, link.above, other)):
            for variable in row(scopes, neighbour):
                rank[variable] |= 1 << bit
        for variable in scope:
            group, size = rank[variable] & 15, 1
            for also in scope:
                size = min(size * sizes[also], _LONG_RUN) if rank[also] & 15 == group else size
            passes = int(group & 3 == 3) + int(group >> 2 == 3)
            rank[variable] = (passes * _LONG_RUN + _LONG_RUN - size) << 4 | group
        for position in range(1, len(scope)):
            while position and rank[scope[position - 1]] < rank[scope[position]]:
                scope[position - 1], scope[position] = scope[position], scope[position - 1]
                position -= 1


@kernel
def dense_steps(links: Links, scopes: Ragged, variables: int) -> Ragged:
    starts, items = np.zeros(len(links) + 1, np.int64), np.zeros(len(scopes.items), np.int64)
    for at in range(len(links)):
        used = starts[at]
        if links[at].left != NONE and links[at].listed_up == NONE:
            for below in (links[at].left, links[at].right):
                for variable in row(scopes, below):
                    items[used] = variable
                    used += 1
        starts[at + 1] = used
    return transposed(Ragged(starts, items[: starts[len(links)]]), variables)


@inlined
def operands(links: Links, at: int, is_up: bool) -> tuple[int, int]:
    """The links whose messages are multiplied to give one on this link.

    The first's message runs the same way as that, and the second's runs up.
    """
    step = links[at if is_up else links[at].above]
    return step.left if is_up else links[at].above, step.left if step.right == at else step.right


@inlined
def _append(
    links: Links,
    starts: Integers,
    items: Integers,
    at: int,
    left: int,
    right: int,
    scope: Integers,
    summed: int,
) -> None:
    link = links[at]
    link.left, link.right = left, right
    link.above = link.table = link.variable = link.listed_up = link.listed_down = NONE
    if left != NONE:
        links[left].above = links[right].above = at
    used = starts[at]
    for variable in scope:
        items[used] = variable
        used += variable != summed
    starts[at + 1] = used


@hot_kernel
def lay_out(links: Links, to_tables: bool | np.bool_) -> None:
    """Give each message its place. The root's message down comes last."""
    used = 0
    for link in links:
        link.up, link.down = used, NONE
        used += link.entries
        is_below = link.left != NONE and max(links[link.left].down, links[link.right].down) != NONE
        if to_tables or is_below or link.variable != NONE or link.above == NONE:
            link.down = used
            used += link.entries


def with_messages_to_tables(plan: Plan) -> Plan:
    """A plan that distributes to the tables too, which derivatives and counts need."""
    links = plan.links.copy()
    lay_out(links, True)
    return plan._replace(links=links)


def space_needed(plan: Plan) -> int:
    """The numbers that all the messages take."""
    root = plan.links[-1]
    return int(root["down"] + root["entries"])
