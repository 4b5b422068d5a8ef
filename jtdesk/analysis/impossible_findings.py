"""The zeros that make some findings impossible."""

from dataclasses import dataclass, replace

import numpy as np

from jtdesk.engine.options import memory_budget
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import Impossible, NoRoom
from jtdesk.inference.queries.most_probable import maximise
from jtdesk.lowering.lower import lower
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import Table

# A typed zero is likelier to be the mistake than one that follows from a rule.
_FOR_A_TYPED_ZERO, _FOR_A_RULE = 1e-150, 1e-250


@dataclass(frozen=True)
class Zero:
    node: NodeKey
    cell: tuple[int, int] | None
    """Row and column; None inside a gate."""


def responsible_zeros(
    network: Network, conflicting: Evidence, progress: Progress = UNWATCHED
) -> list[Zero]:
    """A few zeros such that the findings could hold if these were not zero. Empty if none is found.

    Every zero is given a tiny chance; the most probable combination then uses as few as it can.
    """
    if network.is_undirected:
        return []
    true, variables = lower(network, progress, "Finding the zeros at fault")
    encoded = variables.encode(conflicting, progress)
    true, weights, forced = encoded.applied(true), encoded.weights, encoded.forced
    typed = [isinstance(variables.nodes[owner].definition, Table) for owner in variables.owners]
    tables = [
        np.where(table > 0, table, _FOR_A_TYPED_ZERO if is_typed else _FOR_A_RULE)
        for table, is_typed in zip(true.tables, typed, strict=True)
    ]
    chosen = sorted(true.with_ancestors(variables.variables(conflicting)))
    graph = replace(true, tables=tables).forced(forced)
    compiler = Compiler("quick", memory_budget(None))
    try:
        best, _ = maximise(graph, weights, chosen, compiler, progress)
    except (Impossible, NoRoom):
        return []
    states, zeros = dict(zip(chosen, best, strict=True)), []
    for variable in chosen:
        scope = true.scopes[variable]
        cell = int(np.ravel_multi_index([states[v] for v in scope], [true.sizes[v] for v in scope]))
        if true.tables[variable][cell] == 0 and variable not in forced:
            origin = variables.origin(variable, cell)
            zeros.append(Zero(origin.address, origin.cell))
    return list(dict.fromkeys(zeros))
