"""How the total weight of the findings depends on every cell of every table.

It is linear in each cell, and the factor is the message that distribution sends to the table.
"""

import math

import numpy as np

from jtdesk.inference.compiler import Compiler, NoRoom
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.probe import Probe
from jtdesk.inference.propagation.plan import Plan, space_needed, with_messages_to_tables
from jtdesk.inference.propagation.propagator import Propagator
from jtdesk.inference.propagation.sweep import DONE, IMPOSSIBLE, SHAFER_SHENOY
from jtdesk.inference.rings import LOG_SUMS, SUMS, in_ring
from jtdesk.inference.solver import Impossible
from jtdesk.model.arrays import Floats
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress


def belief_gradient(
    probe: Probe, key: NodeKey, state: int
) -> tuple[float, dict[NodeKey, list[Floats]]]:
    """A belief, and its derivative in each cell of `node_tables` as if no other cell moved.

    Two propagations give them all. Nodes that are no ancestors of the target or of a finding are
    left out: their rows keep summing to 1, so they cannot matter. A forced node's entry is for the
    table that forces it.
    """
    whole, target = probe.solver.graph, probe.network.index[key]
    observed = np.flatnonzero(np.logical_or.reduceat(probe.weights != 1, whole.state_starts[:-1]))
    tables = sorted(whole.with_ancestors([target, *observed.tolist()]))
    graph, numbers = whole.part(tables)
    weights = np.concatenate([probe.weights[whole.span(variable)] for variable in numbers])
    span = graph.span(numbers[target])
    plan = derivative_plan(graph, probe.solver.compiler.for_one_use(), probe.progress)
    propagators: dict[int, Propagator] = {}

    def slopes(for_state: float, for_others: float) -> list[Floats]:
        tilted = weights.copy()
        tilted[span] *= np.where(
            np.arange(graph.sizes[numbers[target]]) == state, for_state, for_others
        )
        return _log_slopes(graph, plan, propagators, tilted, probe.progress)

    beliefs = probe.solve([key]).marginals[probe.span(key)]
    belief, rest = float(beliefs[state]), float(np.delete(beliefs, state).sum())
    if belief > 1e-100 and rest > 1e-100:
        factor, pairs = belief * rest, zip(slopes(1, 0), slopes(0, 1), strict=True)
    else:
        # Nothing can be conditioned on an impossible state, but it can be counted twice.
        factor, pairs = 1 + belief, zip(slopes(2, 1), slopes(1, 1), strict=True)
    gradient: dict[NodeKey, list[Floats]] = {}
    # A gate's stages are numbered after the node itself, but come first in `node_tables`.
    ordered = sorted(
        zip(tables, pairs, strict=True), key=lambda each: each[0] < len(probe.network.nodes)
    )
    for table, (first, second) in ordered:
        owner = probe.network.nodes[whole.nodes[table]]
        gradient.setdefault(owner.key, []).append(factor * (first - second))
    return belief, gradient


def derivative_plan(graph: FactorGraph, compiler: Compiler, progress: Progress) -> Plan:
    plan = with_messages_to_tables(compiler.compile(graph, progress).plan)
    if (needed := 8.0 * space_needed(plan)) > compiler.budget:
        largest = int(plan.links["size"].argmax())
        raise NoRoom(needed, [graph.nodes[v] for v in plan.scopes.lists()[largest]])
    return plan


def _log_slopes(
    graph: FactorGraph,
    plan: Plan,
    propagators: dict[int, Propagator],
    weights: Floats,
    progress: Progress,
) -> list[Floats]:
    """For each table, the derivative of the log of the total weight in each cell."""
    for ring in (SUMS, LOG_SUMS):
        if ring not in propagators:
            propagators.clear()
            tables = [in_ring(ring, table) for table in graph.tables]
            propagators[ring] = Propagator(plan, tables, ring, SHAFER_SHENOY)
        outcome = propagators[ring].run(weights, progress)[0]
        if outcome == IMPOSSIBLE:
            break
        if outcome == DONE:
            slopes = []
            for table, message in zip(
                graph.tables, propagators[ring].messages_to_tables(), strict=True
            ):
                logs = in_ring(LOG_SUMS, message) if ring == SUMS else message
                terms = logs + in_ring(LOG_SUMS, table)
                log_total = terms.max() + math.log(np.exp(terms - terms.max()).sum())
                slopes.append(np.exp(np.minimum(logs - log_total, 700)))
            return slopes
    raise Impossible
