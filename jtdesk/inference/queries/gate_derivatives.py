"""Derivatives of the total weight in every table and gate, from one sweep."""

from collections.abc import Sequence

import numpy as np

from jtdesk.inference.errors import NoRoom
from jtdesk.inference.gates.gated_graph import Case
from jtdesk.inference.gates.sweep import Sweep
from jtdesk.inference.gates.sweep_plan import SweepPlan
from jtdesk.inference.methods.gate_sweeps import GateSweeps, bytes_needed, sweep_with_beliefs
from jtdesk.inference.semirings import LOG_SUMS, in_ring
from jtdesk.model.arrays import Floats

LARGEST_LOG = 600.0
"""Slopes are capped here, so that sums of them stay finite."""
_KEPT_MEMBERS = 200_000
"""In all kept plans together, which take about 100 MB."""
KeptPlans = dict[object, SweepPlan]


def log_slopes(
    solver: GateSweeps, weights: Floats, variables: Sequence[int], kept: KeptPlans | None = None
) -> tuple[float, Floats]:
    """The total weight, and as shares of it the derivatives in these variables' numbers.

    A gate's numbers are its start and then its effects. Plans are `kept` for other numbers in the
    same shapes. Raises Impossible or NoRoom.
    """
    gated, graph = solver.gated, solver.graph
    case = gated.case(weights)
    members = gated.with_ancestors(case, set(variables) - case.negatives)
    key = members, frozenset(case.known.items())
    plan = kept[key].with_numbers_of(graph) if kept and key in kept else gated.plan(case, members)
    if not solver.fits(plan, tapes_all=True):
        raise NoRoom(bytes_needed(plan, tapes_all=True), list(plan.gates))
    if kept is not None and (key in kept or len(kept) * len(plan.members) < _KEPT_MEMBERS):
        kept[key] = plan
    sweep = sweep_with_beliefs(gated, case, plan, tapes_all=True)
    in_tables, parts = sweep.in_logs(sweep.work.in_tables), []
    in_negatives = _in_negatives(solver, case, sweep, weights)
    for variable in variables:
        logs = np.full(graph.number_count(variable), -np.inf)
        if variable in case.negatives:
            logs[:: len(graph.gates[variable].accumulator.start)] = in_negatives[variable]
        elif variable in plan.gates:
            logs = _in_gate(sweep, variable, in_tables[plan.table_starts[variable] :])
        else:
            logs = in_tables[plan.table_starts[variable] :][: len(logs)]
        parts.append(logs)
    return sweep.log_total + case.log_scale, np.concatenate(parts)


def _in_gate(sweep: Sweep, variable: int, logs: Floats) -> Floats:
    gate, whole = sweep.plan.gates[variable], sweep.plan.graph.gates[variable].accumulator
    levels = len(gate.start)
    slopes = np.exp(np.minimum(logs[: levels + len(gate.effects) * levels**2], LARGEST_LOG))
    start, effects = (
        slopes[:levels],
        gate.effect_slopes(slopes[levels:].reshape(-1, levels, levels)),
    )
    if gate is whole:
        return in_ring(LOG_SUMS, np.concatenate([start, effects.ravel()]))
    # The levels below the known one were merged, and those above it cannot occur.
    level, merged = sweep.plan.known_level(variable) or 0, np.vstack([start, effects])
    rows = np.zeros((len(merged), len(whole.start)))
    rows[:, :level], rows[:, level] = merged[:, :1], merged[:, 1]
    return in_ring(LOG_SUMS, rows.ravel())


def _in_negatives(
    solver: GateSweeps, case: Case, sweep: Sweep, weights: Floats
) -> dict[int, Floats]:
    """For each negative finding, the slopes in level 0 of its start and of its effects."""
    gates, negatives = solver.gated.max_gates, sorted(case.negatives)
    numbers = [gates.number[variable] for variable in negatives]
    states, factors = gates.lowest(numbers)
    # A parent's weight without one factor. That factor may be 0, so zeros are counted apart.
    is_zero = factors == 0
    logs = np.log(np.where(is_zero, 1, factors))
    others = np.bincount(states, logs)[states] - logs - case.log_tops[states]
    others[np.bincount(states, is_zero)[states] > is_zero] = -np.inf
    slopes = sweep.in_logs(sweep.work.in_weights[states]) + in_ring(LOG_SUMS, weights[states])
    by_gate = np.split(slopes + others, gates.rows[numbers, 2].cumsum())
    return {
        variable: np.concatenate([[-gates.log_starts[number, 0]], own])
        for variable, number, own in zip(negatives, numbers, by_gate, strict=False)
    }
