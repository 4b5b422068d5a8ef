"""The joint distribution of a few variables."""

from collections.abc import Sequence

import numpy as np

from jtdesk.inference.compiler import Compiler
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.propagation.log_fallback import LogFallback
from jtdesk.inference.propagation.message_passing import COLLECT_ONLY
from jtdesk.inference.restriction import restrict
from jtdesk.model.arrays import Floats
from jtdesk.model.progress import Progress


def joint_posterior(
    whole: FactorGraph,
    weights: Floats,
    variables: Sequence[int],
    compiler: Compiler,
    progress: Progress,
) -> Floats:
    """Flat, with the last of the variables fastest."""
    return normalised(log_joint_weights(whole, weights, variables, compiler, progress))


def log_joint_weights(
    whole: FactorGraph,
    weights: Floats,
    variables: Sequence[int],
    compiler: Compiler,
    progress: Progress,
) -> Floats:
    """The log of `joint_posterior`, plus a constant."""
    restriction = restrict(whole, weights, progress)
    graph, numbers = restriction.relevant(variables)
    free = [numbers[v] for v in variables if restriction.graph.sizes[v] > 1]
    left = log_joint(graph, free, compiler.for_one_use(), progress)
    cells = np.zeros(1, np.int64)
    for variable in variables:
        cells = np.add.outer(cells * whole.sizes[variable], restriction.positions(variable)).ravel()
    joint = np.full(np.prod([whole.sizes[v] for v in variables], dtype=np.int64), -np.inf)
    joint[cells] = left.ravel()
    return joint


def log_joint(
    graph: FactorGraph, kept: Sequence[int], compiler: Compiler, progress: Progress
) -> Floats:
    """The log of the tables' product, summed over all other variables; an axis for each kept."""
    if not graph.sizes:
        return np.array(0.0)
    plan = compiler.compile(graph, progress, kept).plan
    propagator, log_scale = LogFallback(plan, graph.tables, COLLECT_ONLY).run(
        graph.no_findings(), progress
    )
    logs = propagator.in_logs(propagator.collected()) + log_scale
    order = plan.scopes.items[plan.scopes.starts[-2] : plan.scopes.starts[-1]].tolist()
    return logs.reshape([graph.sizes[v] for v in order]).transpose([*map(order.index, kept)])


def normalised(logs: Floats) -> Floats:
    """Probabilities along the last axis. Only what is truly impossible or certain is 0 or 1."""
    values, is_possible = np.exp(logs - logs.max(axis=-1, keepdims=True)), logs > -np.inf
    values /= values.sum(axis=-1, keepdims=True)
    highest = np.where(is_possible.sum(axis=-1, keepdims=True) == 1, 1, np.nextafter(1, 0))
    return np.where(is_possible, np.clip(values, np.nextafter(0, 1), highest), 0)
