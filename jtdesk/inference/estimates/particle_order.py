"""The order in which particles take the variables, and what each turn needs."""

import numpy as np

from jtdesk.inference.estimates.estimator import Tables, last_turns
from jtdesk.inference.estimates.loopy import Messages, slot_states
from jtdesk.inference.estimates.particles import Turns
from jtdesk.inference.ragged_array import Ragged
from jtdesk.inference.restriction import Restriction
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.progress import Progress

_STEERING_ROUNDS = 12
_SHUFFLED_GUESSES = 2


def plan_turns(
    tables: Tables, order: list[int], random: np.random.Generator, progress: Progress
) -> tuple[Turns, float]:
    """Also the log of what no turn changes. `order` holds the variables with several states."""
    fixed = np.flatnonzero(tables.sizes == 1)
    every = np.array([*order, *fixed], np.int64)
    turn_of, messages = np.argsort(every), _guesses(tables, every, random, progress)
    widths = np.diff(tables.scopes.starts)
    variables, ends = tables.scopes.items, last_turns(tables, every)[tables.slot_tables]
    is_alone, completes = widths[tables.slot_tables] == 1, turn_of[variables] == ends

    states, slot_sizes = slot_states(tables), np.diff(tables.slot_starts)
    own_logs = np.zeros(tables.state_starts[-1])
    own_cells = np.repeat(widths == 1, np.diff(tables.cell_starts))
    np.add.at(own_logs, states[np.repeat(is_alone, slot_sizes)], tables.logs[own_cells])
    # A message is zero only for a state that is truly impossible.
    own_logs[states[messages.min(axis=1) == -np.inf]] = -np.inf
    messages[messages == -np.inf] = 0
    ahead = np.zeros((len(own_logs), messages.shape[1]))
    is_later = np.repeat(~completes, slot_sizes)
    np.add.at(ahead, states[is_later], messages[is_later])

    completed: list[list[int]] = [[] for _ in order]
    for slot in np.flatnonzero(completes & ~is_alone).tolist():
        completed[ends[slot]].append(slot)
    needed_until = turn_of.copy()
    np.maximum.at(needed_until, variables, ends)
    retired: list[list[int]] = [[] for _ in order]
    columns, column_count = np.zeros(len(turn_of), np.int64), 0
    free: list[int] = []
    for turn, variable in enumerate(order):
        retired[needed_until[variable]].append(variable)
        columns[variable] = free.pop() if free else column_count
        column_count = max(column_count, int(columns[variable]) + 1)
        free += columns[retired[turn]].tolist()

    keys = random.integers(2**63, size=len(own_logs))
    constant = tables.logs[tables.cell_starts[:-1][widths == 0]].sum()
    turns = Turns(
        np.array(order, np.int64),
        Ragged.of(completed),
        Ragged.of(retired),
        columns,
        column_count,
        own_logs,
        ahead,
        messages,
        keys,
    )
    return turns, float(constant + own_logs[tables.state_starts[fixed]].sum())


def _guesses(
    tables: Tables, order: Integers, random: np.random.Generator, progress: Progress
) -> Floats:
    """Loopy propagation's messages, a column for each of several runs.

    One run tends to back one explanation alone. Other orders, and flatter tables, back others.
    """
    starts = [(tables, order), (tables._replace(logs=tables.logs / 2), order)]
    starts += [(tables, random.permutation(order)) for _ in range(_SHUFFLED_GUESSES)]
    runs = [Messages(*start) for start in starts]
    for run in runs:
        run.settle(_STEERING_ROUNDS, 1e-3, progress)
    return np.stack([run.logs for run in runs], axis=1)


def turn_order(restriction: Restriction) -> list[int]:
    """The variables with several states, each after its parents.

    It goes depth first from the findings, so that each finding weighs the particles early.
    """
    whole, sizes = restriction.whole, restriction.graph.sizes
    order: list[int] = [v for v in restriction.sweep_order().tolist() if sizes[v] > 1]
    if not whole.is_directed:
        return order
    placed: dict[int, None] = {}
    waiting = [v for v in order if v in restriction.findings_reach]
    while waiting:
        parents = whole.scopes[waiting[-1]][:-1]
        if missing := [p for p in parents if sizes[p] > 1 and p not in placed]:
            waiting += reversed(missing)
        else:
            placed[waiting.pop()] = None
    return [*placed, *(v for v in order if v not in placed)]
