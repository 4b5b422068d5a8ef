"""Adding and reversing arcs, and declaring their trends. `nodes.without_parents` removes them."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.decisions.rules import check_arc, need_chance_node
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.edits.clones import first_step_clones
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, Node, NodeKey, NodeKind
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.validation import cycle_error


def add_arc(network: Network, parent: NodeKey, child: NodeKey) -> Network:
    """Make `parent` the child's last parent. Its rows are copied, so no belief moves."""
    check_new_arc(network, parent, child)
    node = network.node(child)
    if network.node(parent).kind is NodeKind.UTILITY:
        return _combined(network, network.node(parent), network.family(child))
    return with_reshaped(network, replace(node, parents=(*node.parents, parent)))


def _combined(network: Network, utility: Node, family: Family) -> Network:
    """The child adds the utility to what it has, so the total stays as it was."""
    node, formula = family.node, family.node.definition
    if isinstance(formula, UtilityTable) and formula.unfilled_rows.size < family.row_count:
        raise ModelError(
            f"“{node.label}” has a table of its own, so it cannot also combine “{utility.label}”. "
            "Utilities add up without arcs. To weigh them, draw arcs from both to a new utility."
        )
    if not isinstance(formula, UtilityFormula):
        formula = UtilityFormula.written("0", family)
    new = Family(replace(node, parents=(*node.parents, utility.key)), (*family.parents, utility))
    formula = formula.follow(FamilyChange(family, new)).plus(utility, new)
    return with_nodes(network, [replace(new.node, definition=formula, expressions={})])


def check_new_arc(network: Network, parent: NodeKey, child: NodeKey) -> None:
    node = network.node(child)
    if not network.can_edit_arcs:
        raise ModelError("A Markov random field has factors, not arcs.")
    check_arc(network.node(parent), node)
    if parent in node.parents:
        label = network.node(parent).label
        raise ModelError(f"There is already an arc from “{label}” to “{node.label}”.")
    if path := directed_path(network, child, parent):
        raise cycle_error(network, [parent, *path], "That arc would close a loop")


def reverse_arc(network: Network, parent: NodeKey, child: NodeKey) -> Network:
    """Turn an arc round by Bayes' rule. Each end gains the other's parents, and no belief moves.

    Between two decisions, it only changes which of them comes first.
    """
    upper, lower = network.node(parent), network.node(child)
    if parent not in lower.parents:
        raise ModelError(f"There is no arc from “{upper.label}” to “{lower.label}”.")
    _refuse_across_time(network, upper, lower)
    others = tuple(key for key in lower.parents if key != parent)
    if path := directed_path(with_nodes(network, [replace(lower, parents=others)]), parent, child):
        raise cycle_error(network, [child, *path], "Reversing that arc would close a loop")
    if upper.kind is lower.kind is NodeKind.DECISION:
        turned = replace(upper, parents=(*upper.parents, child))
        return with_nodes(network, [replace(lower, parents=others), turned])
    for node in (upper, lower):
        need_chance_node(node, "Bayes' rule cannot reverse this arc")
    refuse_continuous(
        map(network.node, (child, *lower.parents, *upper.parents)), "Reversing an arc"
    )
    shared = tuple(dict.fromkeys((*others, *upper.parents)))
    scope = tuple(map(network.node, (*shared, child, parent)))
    limits.check_cell_count(upper.label, Family(upper, scope[:-1]).cell_count)
    tables = network.table(parent), network.table(child)
    status = _reversed_status((upper, lower), tables)
    prior, likelihood = _spread(upper, tables[0], scope), _spread(lower, tables[1], scope)
    joint = prior * likelihood
    totals = joint.sum(axis=2, keepdims=True)
    # Given what cannot happen, any row would do; the one from before says the least.
    posterior = np.divide(joint, totals, out=prior.copy(), where=totals > 0)
    above = Table.of(totals[..., 0], status)
    below = Table.of(posterior.reshape(-1, len(upper.states)), status)
    return with_nodes(
        network,
        [
            replace(lower, parents=shared, definition=above, trends={}),
            replace(upper, parents=(*shared, child), definition=below, trends={}),
        ],
    )


def _refuse_across_time(network: Network, upper: Node, lower: Node) -> None:
    """Bayes' rule needs one table at each end, the same at every step."""
    if upper.clone:
        label = network.node(upper.clone.node).label
        raise ModelError(f"The arc from “{label}” leads to a later step, so it cannot be reversed.")
    if upper.is_static != lower.is_static:
        label = (upper if upper.is_static else lower).label
        raise ModelError(
            f"“{label}” is outside time, so its arc with the steps cannot be reversed."
        )
    for node in (upper, lower) if upper.kind is NodeKind.CHANCE else ():
        if node.clone or first_step_clones(network, node.key):
            raise ModelError(
                f"“{node.label}” has another table for the first step, so this arc cannot be "
                "reversed. Delete it and draw it anew."
            )


def _reversed_status(nodes: tuple[Node, Node], tables: tuple[Table, Table]) -> RowStatus:
    """Bayes' rule would mix placeholders into the expert's numbers, unless there are none yet."""
    if not any(table.status.any() or table.drafts for table in tables):
        return RowStatus.UNFILLED
    for node, table in zip(nodes, tables, strict=True):
        if table.is_provisional or node.definition.is_provisional:
            raise ModelError(
                f"The table of “{node.label}” is unfinished, and reversing the arc would mix its "
                "placeholders with your numbers. Finish it, or delete the arc and draw it anew."
            )
    return RowStatus.DERIVED


def _spread(node: Node, table: Table, scope: tuple[Node, ...]) -> Floats:
    """The table over all of `scope`, with shape (its earlier nodes, last but one, last)."""
    sizes = {each.key: len(each.states) for each in scope}
    own = (*node.parents, node.key)
    strides = {key: math.prod(sizes[k] for k in own[at + 1 :]) for at, key in enumerate(own)}
    cells = np.zeros(1, np.int64)
    for key, size in sizes.items():
        cells = np.add.outer(cells, np.arange(size) * strides.get(key, 0)).ravel()
    return table.probabilities.ravel()[cells].reshape(-1, *list(sizes.values())[-2:])


def set_trend(network: Network, parent: NodeKey, child: NodeKey, way: int | None) -> Network:
    """Declare an entry of `Node.trends`, or withdraw it with None."""
    node = network.node(child)
    trends = {key: each for key, each in node.trends.items() if key != parent}
    return with_nodes(network, [replace(node, trends=trends | ({parent: way} if way else {}))])


def directed_path(network: Network, start: NodeKey, end: NodeKey) -> list[NodeKey]:
    """The nodes of a shortest path along the arcs, ends included; empty if there is none."""
    onward: dict[NodeKey, NodeKey] = {end: end}
    waiting = deque([end])
    while waiting and start not in onward:
        key = waiting.popleft()
        for parent in network.node(key).parents:
            if parent not in onward:
                onward[parent] = key
                waiting.append(parent)
    if start not in onward:
        return []
    path = [start]
    while path[-1] != end:
        path.append(onward[path[-1]])
    return path
