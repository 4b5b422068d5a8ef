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

from jtdesk.inference.jit import constant, hot_kernel, inlined, kernel, routine
from jtdesk.inference.ragged import Ragged, cell_count, row, transposed, with_room
from jtdesk.inference.trees.junction_tree import JunctionTree
from jtdesk.model.arrays import Integers

NONE = constant(-1)
WIDEST_CLIQUE = 60
"""Sets of a clique's variables are bit masks."""

LINK = np.dtype(
    [
        (name, np.int64)
        for name in (
            "left",  # the links below a step
            "right",
            "above",  # the step that takes this link in
            "table",  # what a leaf carries: a table, or the findings on a variable
            "variable",
            "size",  # the entries of a message
            "cost",  # the products that one message through the step takes
            "up",  # where the messages lie in the work space; NONE if no belief needs `down`
            "down",
            "listed",  # where the step's products are listed, once zeros are dropped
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
    """Three rows: each listed product's entry in the step's own, left and right link."""


@kernel
def pair_up(
    tree: JunctionTree, scopes: Ragged, sizes: Integers, kept: int
) -> tuple[Ragged, Integers]:
    """The scope of every table and step, and the two that each step joins.

    The last `kept` variables in the order of elimination are not summed out.
    """
    tables, cliques = len(tree.homes), len(tree.parents)
    homed = transposed(Ragged(np.arange(tables + 1), tree.homes), cliques)
    hung = transposed(Ragged(np.arange(cliques), tree.parents[1:]), cliques)
    starts, items = np.zeros(2 * tables, np.int64), np.zeros(len(scopes.items) + 1, np.int64)
    pairs = np.zeros(4 * tables, np.int64)
    bit_of, results = np.zeros(len(sizes), np.int64), np.zeros(cliques, np.int64)
    users = np.zeros(len(sizes), np.int64)
    for variable in scopes.items:
        users[variable] += 1
    for variable in tree.order[len(sizes) - kept :]:
        users[variable] += 1
    # A variable of one table alone is summed out before that table meets another.
    for table in range(tables):
        used = starts[table]
        for variable in row(scopes, table):
            items[used] = variable
            used += users[variable] > 1
        starts[table + 1] = used

    count = tables
    operands, masks = np.zeros(tables, np.int64), np.zeros(tables, np.int64)
    for clique in range(cliques - 1, -1, -1):
        members = row(tree.members, clique)
        for bit in range(len(members)):
            bit_of[members[bit]] = bit
        waiting = 0
        for table in row(homed, clique):
            operands[waiting] = table
            waiting += 1
        for child in row(hung, clique):
            if results[child + 1] != NONE:
                operands[waiting] = results[child + 1]
                waiting += 1
        for at in range(waiting):
            masks[at] = 0
            for variable in items[starts[operands[at]] : starts[operands[at] + 1]]:
                masks[at] |= 1 << bit_of[variable]

        while waiting > 1:
            a, b = _cheapest_pair(masks[:waiting], members, sizes, users)
            result = _needed(masks[a], masks[b], members, users)
            items = with_room(items, starts[count] + len(members))
            used = starts[count]
            for bit in range(len(members) - 1, -1, -1):
                before = (masks[a] >> bit & 1) + (masks[b] >> bit & 1)
                users[members[bit]] += (result >> bit & 1) - before
                items[used] = members[bit]
                used += result >> bit & 1
            starts[count + 1] = used
            pairs[2 * count], pairs[2 * count + 1] = operands[a], operands[b]
            waiting -= 1
            operands[a], masks[a] = count, result
            operands[b], masks[b] = operands[waiting], masks[waiting]
            count += 1
        results[clique] = operands[0] if waiting else NONE
    return Ragged(starts, items), pairs


@inlined
def _cells(mask: int, members: Integers, sizes: Integers) -> float:
    cells = 1.0
    for bit in range(len(members)):
        cells *= sizes[members[bit]] if mask >> bit & 1 else 1
    return cells


@inlined
def _needed(first: int, second: int, members: Integers, users: Integers) -> int:
    """The variables of two operands that some other operand, anywhere, also has."""
    needed = 0
    for bit in range(len(members)):
        if users[members[bit]] > (first >> bit & 1) + (second >> bit & 1):
            needed |= 1 << bit
    return needed & (first | second)


@inlined
def _cheapest_pair(
    masks: Integers, members: Integers, sizes: Integers, users: Integers
) -> tuple[int, int]:
    """Two operands, the lower first. Among very many, only the last few are compared."""
    best, lowest = (0, 1), np.inf
    for b in range(len(masks) - 1, max(len(masks) - 24, 0), -1):
        for a in range(b - 1, max(len(masks) - 25, -1), -1):
            if masks[a] == masks[b]:
                return a, b
            cost = _cells(masks[a] | masks[b], members, sizes)
            if cost < lowest:
                cost += 2 * _cells(_needed(masks[a], masks[b], members, users), members, sizes)
                if cost < lowest:
                    best, lowest = (a, b), cost
    return best


@kernel
def make_plan(tree: JunctionTree, scopes: Ragged, sizes: Integers, kept: int) -> Plan:
    """Pair up the tables, and put in each variable's findings where its beliefs cost least."""
    inner, pairs = pair_up(tree, scopes, sizes, kept)
    tables, variables = len(tree.homes), len(sizes)
    hosted = transposed(
        Ragged(np.arange(variables + 1), _hosts(inner, pairs, scopes, sizes)), 2 * tables - 1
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
        link.size = link.cost = cell_count(row(link_scopes, at), sizes)
        if link.left != NONE:
            link.cost = links[link.left].size
            for variable in row(link_scopes, link.left):
                mark[variable] = at
            for variable in row(link_scopes, link.right):
                link.cost *= 1 if mark[variable] == at else sizes[variable]
    _order_variables(links, link_scopes, mark)
    lay_out(links, np.bool_(False))
    steps = dense_steps(links, link_scopes, variables)
    return Plan(links, link_scopes, sizes, state_starts, leaves, steps, np.empty((3, 0), np.uint32))


@routine
def _order_variables(links: Links, scopes: Ragged, rank: Integers) -> None:
    """Make those variables of a link slowest that just pass through the steps at its ends.

    A step is a matrix product for each state of such variables, so each matrix then lies together.
    """
    for at in range(len(links) - 1):
        link, scope = links[at], row(scopes, at)
        if link.left == NONE:
            continue
        above = links[link.above]
        other = above.right if above.left == at else above.left
        for variable in scope:
            rank[variable] = 0
        for first, second in ((link.left, link.right), (link.above, other)):
            for variable in row(scopes, first):
                for also in row(scopes, second):
                    rank[variable] += variable == also
        for position in range(1, len(scope)):
            while position and rank[scope[position - 1]] < rank[scope[position]]:
                scope[position - 1], scope[position] = scope[position], scope[position - 1]
                position -= 1


@kernel
def dense_steps(links: Links, scopes: Ragged, variables: int) -> Ragged:
    starts, items = np.zeros(len(links) + 1, np.int64), np.zeros(len(scopes.items), np.int64)
    for at in range(len(links)):
        used = starts[at]
        if links[at].left != NONE and links[at].listed == NONE:
            for below in (links[at].left, links[at].right):
                for variable in row(scopes, below):
                    items[used] = variable
                    used += 1
        starts[at + 1] = used
    return transposed(Ragged(starts, items[: starts[len(links)]]), variables)


@kernel
def _hosts(inner: Ragged, pairs: Integers, scopes: Ragged, sizes: Integers) -> Integers:
    """For each variable, the table or step onto whose link its findings are joined."""
    tables = len(scopes.starts) - 1
    count = 2 * tables - 1
    # A step that sums out no variable has no finding below it, unless we put one there; and then
    # messages must be sent down to it.
    uses, detour = np.zeros(count, np.int64), np.zeros(count)
    for link in range(count):
        joined = len(row(scopes, link)) if link < tables else 0
        uses[link] = link < tables and joined > len(row(inner, link))
        if link >= tables:
            left, right = row(inner, pairs[2 * link]), row(inner, pairs[2 * link + 1])
            detour[link] = cell_count(left, sizes)
            joined = len(left)
            for variable in right:
                is_new = True
                for other in left:
                    is_new &= other != variable
                joined += is_new
                detour[link] *= sizes[variable] if is_new else 1
            below = uses[pairs[2 * link]] | uses[pairs[2 * link + 1]]
            uses[link] = below | (joined > len(row(inner, link)))
    hosts, lowest, extra = np.zeros(len(sizes), np.int64), np.zeros(len(sizes)), np.zeros(count)
    for link in range(count - 1, -1, -1):
        scope = row(scopes, link) if link < tables else row(inner, link)
        cost = extra[link] + cell_count(scope, sizes) * (1 + uses[link])
        for variable in scope:
            if lowest[variable] == 0 or cost < lowest[variable]:
                hosts[variable], lowest[variable] = link, cost
        if link >= tables:
            for below in pairs[2 * link : 2 * link + 2]:
                extra[below] = 0.0 if uses[below] else extra[link] + detour[link]
    return hosts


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
    link.above = link.table = link.variable = link.listed = NONE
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
        used += link.size
        is_below = link.left != NONE and max(links[link.left].down, links[link.right].down) != NONE
        if to_tables or is_below or link.variable != NONE or link.above == NONE:
            link.down = used
            used += link.size


def with_messages_to_tables(plan: Plan) -> Plan:
    """A plan that distributes to the tables too, which derivatives and counts need."""
    links = plan.links.copy()
    lay_out(links, True)
    return plan._replace(links=links)


def space_needed(plan: Plan) -> int:
    """The numbers that all the messages take."""
    root = plan.links[-1]
    return int(root["down"] + root["size"])
