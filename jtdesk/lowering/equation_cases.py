"""Equations as table cells for many cases at once, where each case gives the values they need."""

from collections.abc import Collection, Iterator

import numpy as np

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, Likelihoods, States, Values, distinct_rows, range_in
from jtdesk.model.measurements import from_logs
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, Points
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.validation import parents_first


def obstacles(
    network: Network,
    states: States,
    likelihoods: Likelihoods,
    values: Values,
    targets: Collection[NodeKey] = (),
) -> Iterator[tuple[Node, Flags]]:
    """Nodes, each with the cases in which its number would have to be integrated over."""
    matters = dict(zip(network.index, states.T != MISSING, strict=True))
    for key, rows in likelihoods.items():
        matters[key] |= (rows != 1).any(axis=1)
    for node in map(network.node, reversed(parents_first(network))):
        matters[node.key] |= node.key in targets or node.bounds is not None
        if node.key in values:
            matters[node.key] |= ~np.isnan(values[node.key][:, 0])
        for parent in node.parents:
            matters[parent] |= matters[node.key]
        if equation := equation_of(family := network.family(node.key)):
            member = Conditional(family, equation, {})
            if node.bounds or not member.is_closed:
                yield node, matters[node.key]
            if node.key in values and not node.is_continuous:
                yield node, values[node.key][:, 0] < values[node.key][:, 1]
            for key in member.hidden:
                is_known = key in values and values[key][:, 0] == values[key][:, 1]
                yield network.node(key), matters[node.key] & ~np.asarray(is_known)


def equation_cells(
    family: Family, values: Values, cases: Integers, cells: Integers
) -> tuple[Floats, Floats]:
    """These cells of the family's full table in these cases, and each case's log scale.

    A case that lacks a parent's value gets uniform rows, as the node then matters to nothing.
    """
    equation, node, count = equation_of(family), family.node, int(cases[-1]) + 1
    assert equation is not None
    plain, nothing = Conditional(family, equation, {}), np.full((count, 4), np.nan)
    *positions, states = np.unravel_index(cells, (*family.parent_sizes, len(node.states)))
    given = {key: values.get(key, nothing)[:, :2] for key in plain.hidden}
    is_ready = np.all(
        [np.full(count, plain.is_closed), *(e[:, 0] == e[:, 1] for e in given.values())], 0
    )
    own = values.get(node.key, nothing) if node.is_continuous else nothing
    is_value = own[:, 0] == own[:, 1]
    firsts, kinds = distinct_rows(np.where(is_value[:, None], 0.0, own))
    logs = np.full(len(cells), -np.log(len(node.states)))
    for kind, first in enumerate(firsts.tolist()):
        if not len(some := np.flatnonzero((is_ready & (kinds == kind))[cases])):
            continue
        known = range_in(own[first])
        member = Conditional(family, equation, {node.key: known} if known else {})
        points = Points(
            len(some),
            {key: each[some] for key, each in zip(node.parents, positions, strict=True)},
            {key: each[cases[some], 0] for key, each in given.items()},
        )
        found = member.logs(points, values=own[cases[some], 0] if is_value[first] else None)[0]
        logs[some] = found[np.arange(len(some)), states[some]]
    scales = np.maximum.reduceat(logs, np.searchsorted(cases, np.arange(count)))
    scales = np.where(~np.isnan(own[:, 0]) & (scales > -np.inf), scales, 0)
    return from_logs(logs - scales[cases]), scales
