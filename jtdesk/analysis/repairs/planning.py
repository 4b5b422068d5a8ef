"""The best first step, and the expected cost until the complaint is gone.

A small problem is searched, a step at a time and every situation of that depth at once. If nothing
has to be cut, the plan is the best there is. A large one follows `Moves.guess`, whose cost is
estimated on a sample of the situations that it leads to.
"""

from typing import NamedTuple

import numpy as np

from jtdesk.analysis.repairs.machine_states import Worlds
from jtdesk.analysis.repairs.step_heuristic import Guess, Moves, Situations
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.progress import Progress

_SEARCH_WORK, _SAMPLE_WORK = 8_000_000, 1_500_000
"""For each depth."""
_NARROWEST_SEARCH, _WIDE_SEARCH = 40, 400
"""Between these, the guesses may do better than a search that is cut so short."""
_MOST_CHECKS = 150
"""Listed in a large plan."""
_NEXT_BEST = 0.4
"""How much less of the search a step gets than the one that is guessed to be better."""


class Plan(NamedTuple):
    steps: list[int]
    """Best first, numbered as in `Guess`. Checks that cannot help are left out."""
    cost: float
    stays: float
    """The chance that the complaint is still there when no repair is left that could help."""
    is_optimal: bool


def plan(worlds: Worlds, progress: Progress) -> Plan:
    moves = Moves(worlds)
    if not moves.is_live(moves.start())[0]:
        return Plan([], 0.0, 1.0, worlds.is_exact)
    width, plans = _SEARCH_WORK // moves.work * worlds.is_exact, []
    if width >= _NARROWEST_SEARCH:
        plans.append(_searched(moves, width, progress))
    if width < _WIDE_SEARCH:
        width = 16 if moves.is_large else int(np.clip(_SAMPLE_WORK // moves.work, 24, 400))
        plans.append(_sampled(moves, width, progress))
    return min(plans, key=lambda each: (not each.is_optimal, each.cost))


def _promise(moves: Moves, guess: Guess) -> Floats:
    """1 for the best step of each situation, less for the others, and 0 for those not possible."""
    parts = []
    for merits, is_best in (
        (guess.repair_merits, guess.best < moves.repairs),
        (guess.check_merits, guess.best >= moves.repairs),
    ):
        ranks = np.argsort(np.argsort(-merits, axis=1, kind="stable"), axis=1)
        falling = np.maximum(_NEXT_BEST**ranks, 1 / (1 + ranks) ** 4)
        parts.append(falling * np.where(is_best, 0.9, 0.6)[:, None] * (merits >= 0))
    promise = np.hstack(parts)
    promise[np.arange(len(promise)), guess.best] = 1
    return promise


def _repairs_alone(moves: Moves, now: Situations) -> Floats:
    """For each situation, the cost and the chance of no fix if nothing more is checked."""
    beliefs, left, rows = now.beliefs.copy(), now.left.copy(), np.arange(len(now.left))
    costs = np.zeros(len(rows))
    while len(rows := rows[moves.is_live(Situations(beliefs[rows], left[rows], left))]):
        steps = moves.repair_merits(Situations(beliefs[rows], left[rows], left)).argmax(axis=1)
        costs[rows] += beliefs[rows].sum(axis=1) * moves.costs[steps]
        beliefs[rows], left[rows, steps] = moves.repaired(beliefs[rows], steps), False
    return np.column_stack([costs, beliefs.sum(axis=1)])


def _merged(now: Situations) -> tuple[Situations, Integers]:
    """Checks in another order lead to the same situation."""
    table = np.hstack([np.sqrt(now.beliefs), now.left, now.is_open])
    keys = (table @ np.random.default_rng(0).random(table.shape[1])).round(11)
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return now.at(firsts), groups


def _searched(moves: Moves, width: int, progress: Progress) -> Plan:
    now, reach, is_whole = moves.start(), np.ones(1), True
    cheapest = moves.worlds.repair_costs.min()
    levels: list[tuple[Floats, Integers, Integers, Integers, Floats, Integers]] = []
    first = _promise(moves, moves.guess(now))[0]
    while len(reach):
        progress.check()
        values = _repairs_alone(moves, now)
        promise = _promise(moves, moves.guess(now)) * (reach * moves.is_live(now))[:, None]
        promise[:, moves.repairs :] *= moves.worlds.check_costs < values[:, :1] - cheapest
        promise[now.left.sum(axis=1) == 1, : moves.repairs] *= not levels
        # A situation that is cheap already has little to gain.
        urgency = (promise * (values[:, :1] - cheapest + 1e-9)).ravel()
        chosen = np.flatnonzero(promise)
        if len(chosen) > width:
            chosen, is_whole = chosen[np.argpartition(-urgency[chosen], width)[:width]], False
        rows, steps = np.divmod(chosen, promise.shape[1])
        following, origins, chances = moves.after(now.at(rows), steps)
        now, groups = _merged(following)
        reach = np.bincount(groups, promise[rows, steps][origins] * chances).astype(float)
        levels.append((values, rows, steps, origins, chances, groups))
    later = np.zeros((0, 2))
    for values, rows, steps, origins, chances, groups in reversed(levels):
        totals = np.c_[moves.costs[steps], np.zeros(len(steps))]
        np.add.at(totals, origins, chances[:, None] * later[groups])
        better = np.flatnonzero(totals[:, 0] < values[rows, 0])
        better = better[np.argsort(-totals[better, 0])]
        values[rows[better]], later = totals[better], values
    costs, is_check = (totals[:, 0] / (later[0, 0] or 1)).round(9), steps >= moves.repairs
    # A check is listed if it does better than any repair, or would do better still were it free.
    if_free = ((totals[:, 0] - moves.costs[steps]) / (later[0, 0] or 1)).round(9)
    is_listed = ~is_check | (if_free < 1) | (costs < costs[~is_check].min())
    order = np.lexsort((-first[steps], is_check, costs))
    ranked = steps[order[is_listed[order]]]
    return Plan(ranked.tolist(), float(later[0, 0]), float(later[0, 1]), is_whole)


def _sampled(moves: Moves, width: int, progress: Progress) -> Plan:
    now, reach, rng = moves.start(), np.ones(1), np.random.default_rng(0)

    def outlook(now: Situations) -> Floats:
        """What no plan can avoid. Only the rest is left to the sample."""
        is_live, hopeless = moves.is_live(now), now.beliefs @ ~moves.can_run
        return np.column_stack([moves.needed(now) * is_live, np.where(is_live, hopeless, 1)])

    totals = np.zeros(2)
    while len(reach):
        progress.check()
        known, is_live = outlook(now), moves.is_live(now)
        totals += reach @ known
        # Systematic sampling, which keeps every situation that is likely enough.
        rows = np.flatnonzero(is_live)[np.argsort(-now.beliefs.max(axis=1)[is_live])]
        least = max(reach[rows].sum() * (len(rows) > width), 0.15) / width
        ends = np.minimum(reach[rows] / least, 1).cumsum() + rng.random()
        rows = rows[np.diff(np.floor(ends), prepend=0) > 0]
        if not len(rows):
            break
        now, reach = now.at(rows), np.maximum(reach[rows], least)
        steps = moves.guess(now).best
        totals += [reach @ moves.costs[steps], 0] - reach @ known[rows]
        now, origins, chances = moves.after(now, steps)
        reach = reach[origins] * chances
    hopeless = moves.worlds.belief @ ~moves.can_run
    return Plan(_by_waste(moves), float(totals[0]), float(np.clip(totals[1], hopeless, 1)), False)


def _by_waste(moves: Moves) -> list[int]:
    """The steps in order of the part of their cost that buys nothing, beside the best step."""
    guess = moves.guess(moves.start(), _MOST_CHECKS)
    best, repairs, checks = guess.best[0], guess.repair_merits[0], guess.check_merits[0]
    if best < moves.repairs:
        useful = np.r_[repairs / (repairs[best] or 1), np.zeros(len(checks))]
    else:
        told = np.minimum(checks / checks[best - moves.repairs], 1)
        useful = np.r_[repairs * moves.worlds.repair_costs, told]
    waste = moves.costs * (1 - useful)
    waste[best] = -np.inf
    listed = np.flatnonzero(np.r_[repairs >= 0, checks > 0])
    return [int(step) for step in listed[np.argsort(waste[listed], kind="stable")]]
