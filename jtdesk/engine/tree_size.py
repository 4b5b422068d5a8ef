"""How large a network's junction tree is, found without allocating any of it."""

from dataclasses import dataclass

import numpy as np

from jtdesk.engine.options import TRIANGULATIONS, check_choice
from jtdesk.inference.compiler import bytes_needed, planned
from jtdesk.inference.decisions.schedule import priced
from jtdesk.inference.trees.greedy_elimination import HOPELESS_CELLS
from jtdesk.inference.trees.junction_tree import join_cliques
from jtdesk.inference.trees.triangulation import triangulate
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.lower import lower_with_placeholders
from jtdesk.model.errors import LimitError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress


@dataclass(frozen=True)
class TreeSummary:
    cliques: int
    treewidth: int
    entries: int
    """The sum of the maximal cliques' sizes, zeros included."""
    bytes_needed: int


def tree_summary(
    network: Network, triangulation: str = "best", progress: Progress = UNWATCHED
) -> TreeSummary:
    check_choice("triangulation", triangulation, TRIANGULATIONS)
    if not network.nodes:
        return TreeSummary(0, 0, 0, 0)
    return summary_of(lower_with_placeholders(network, progress), triangulation, progress)


def summary_of(lowered: Lowered, triangulation: str, progress: Progress) -> TreeSummary:
    graph, variables = lowered
    if variables.decisions is None:
        elimination = triangulate(graph, triangulation, progress)
        needed = bytes_needed(elimination, planned(graph, elimination))
    else:
        graph, elimination, _, needed = priced(graph, variables.decisions.diagram, progress)
    if elimination.entries == np.inf:
        raise LimitError(
            f"The junction tree is too large to measure: a clique of {elimination.width + 1} "
            f"nodes has more than {HOPELESS_CELLS:.0e} entries."
        )
    tree = join_cliques(elimination, graph.scope_rows, graph.size_array)
    return TreeSummary(len(tree.parents), elimination.width, int(tree.entries), int(needed))
