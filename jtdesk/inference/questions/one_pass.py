"""A single propagation over tables that already hold the findings."""

from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.propagation.plan import Plan
from jtdesk.inference.propagation.propagator import Propagator
from jtdesk.inference.propagation.sweep import DONE, IMPOSSIBLE
from jtdesk.inference.rings import LOG_SUMS, SUMS, in_ring
from jtdesk.inference.solver import Impossible
from jtdesk.model.progress import Progress


def propagate_once(
    graph: FactorGraph, plan: Plan, scheme: int, progress: Progress
) -> tuple[Propagator, float]:
    """The messages, in logs if they need the range, and the root's log scale. Raises Impossible."""
    for ring in (SUMS, LOG_SUMS):
        propagator = Propagator(plan, [in_ring(ring, t) for t in graph.tables], ring, scheme)
        outcome, log_scale = propagator.run(graph.no_findings(), progress)
        if outcome == DONE:
            return propagator, log_scale
        if outcome == IMPOSSIBLE:
            break
        del propagator  # The budget has room for one work space.
    raise Impossible
