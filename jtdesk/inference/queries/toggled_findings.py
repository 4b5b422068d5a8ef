"""One variable's beliefs while a long run of findings is dropped and put back, one at a time.

A propagation would carry each change all the way to that variable. Here each of its states has a
copy of the messages, so its beliefs are the copies' totals, and those can be read at any leaf. Only
the messages toward the last change are kept right, and the next redoes just the path between them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jtdesk.inference import jit
from jtdesk.inference.gates.gated_graph import ranges
from jtdesk.inference.jit import hot_kernel, routine
from jtdesk.inference.joint import normalised
from jtdesk.inference.methods.whole_tree import WholeTree
from jtdesk.inference.propagation.dense_products import Scratch, multiply_dense
from jtdesk.inference.propagation.message_passing import SHAFER_SHENOY
from jtdesk.inference.propagation.plan import NONE, Plan, operands, with_messages_to_tables
from jtdesk.inference.propagation.propagator import Propagator
from jtdesk.inference.semirings import LOG_SUMS, in_ring, plus
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.progress import Progress

_TOGGLES_PER_CALL = 100


class _Walk(NamedTuple):
    spaces: Floats
    """In logs, a row for each state of the target."""
    entered: Floats
    """A space with all the findings and tables on their leaves."""
    is_dropped: Flags
    no_states: Integers
    path: Integers
    scratch: Scratch


def toggled_beliefs(
    solver: WholeTree, weights: Floats, target: int, toggles: Sequence[int], progress: Progress
) -> Floats:
    """A row for the start, and one for after each toggle.

    That is a place in `Plan.leaves`, whose weights or table become all 1, or are put back.
    """
    plan = with_messages_to_tables(solver.compiled.plan)
    tables = [in_ring(LOG_SUMS, each) for each in solver.graph.tables]
    loaded, count = Propagator(plan, tables, LOG_SUMS, SHAFER_SHENOY), int(plan.sizes[target])
    space, starts = loaded.work.space, plan.links["up"][plan.leaves[: len(plan.sizes)]]
    space[ranges(starts, plan.sizes)] = in_ring(LOG_SUMS, weights)
    walk = _Walk(
        np.tile(space, (count, 1)),
        space,
        np.zeros(len(plan.links), bool),
        loaded.work.states,
        np.zeros(len(plan.links), np.int64),
        loaded.scratch,
    )
    # Toggling the target twice leads to its leaf, and changes nothing.
    leaves, focus = plan.leaves[[target, target, *toggles]], int(NONE)
    totals = np.full((len(leaves), count), -np.inf)
    for start in range(0, len(leaves), _TOGGLES_PER_CALL):
        progress.check()
        some = slice(start, start + _TOGGLES_PER_CALL)
        arguments = loaded.plan, walk, target, focus, leaves[some], totals[some]
        focus = int(jit.run(10 * count * loaded.seconds, _toggle, *arguments))
    return normalised(totals[1:])


@hot_kernel
def _toggle(
    plan: Plan, walk: _Walk, target: int, focus: int, leaves: Integers, totals: Floats
) -> int:
    """`focus` is the link toward which all messages are right, or NONE. Return the new one."""
    links = plan.links
    if focus == NONE:
        focus = len(links) - 1
        _enter(plan, walk, target, plan.leaves[target])
        for at in range(len(links)):
            if links[at].left != NONE:
                _send(plan, walk, at, True)
    for turn in range(len(leaves)):
        leaf, depth = leaves[turn], 0
        # A link comes after those below it, so the two meet where their branches join.
        while leaf != focus:
            if leaf < focus:
                walk.path[depth], leaf, depth = leaf, links[leaf].above, depth + 1
            else:
                focus = links[focus].above
                _send(plan, walk, focus, True)
        for place in range(depth - 1, -1, -1):
            focus = walk.path[place]
            _send(plan, walk, focus, False)
        walk.is_dropped[focus] = not walk.is_dropped[focus]
        _enter(plan, walk, target, focus)
        link = links[focus]
        for copy, space in enumerate(walk.spaces):
            for state in range(link.entries):
                term = space[link.up + state] + space[link.down + state]
                totals[turn, copy] = plus(LOG_SUMS, totals[turn, copy], term)
    return focus


@routine
def _enter(plan: Plan, walk: _Walk, target: int, leaf: int) -> None:
    link = plan.links[leaf]
    for copy, space in enumerate(walk.spaces):
        for entry in range(link.entries):
            log = 0.0 if walk.is_dropped[leaf] else walk.entered[link.up + entry]
            space[link.up + entry] = -np.inf if link.variable == target and entry != copy else log


@routine
def _send(plan: Plan, walk: _Walk, at: int, is_up: bool) -> None:
    """All copies get one scale, so that their ratios lose nothing."""
    links, link = plan.links, plan.links[at]
    first, second = operands(links, at, is_up)
    start, highest = link.up if is_up else link.down, -np.inf
    for space in walk.spaces:
        out, firsts = space[start:], space[links[first].up if is_up else links[first].down :]
        seconds, three = space[links[second].up :], (at, first, second)
        multiply_dense(LOG_SUMS, plan, three, out, firsts, seconds, walk.no_states, walk.scratch)
        for entry in range(link.entries):
            highest = max(highest, out[entry])
    for space in walk.spaces:
        for entry in range(start, start + link.entries):
            space[entry] -= highest
