"""An influence diagram in the terms that a format has, so that its program finds the same best."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jtdesk.files.formats.expressions.exporting import genie_combination
from jtdesk.files.formats.no_forgetting import no_forgetting_arcs
from jtdesk.files.formats.notices import Notices
from jtdesk.files.formats.unique_names import UniqueNames
from jtdesk.files.formats.writing.losses import Holds
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.order import UnorderedDecisionsError, decision_order
from jtdesk.model.decisions.terms import joint, utility_rows, utility_terms
from jtdesk.model.decisions.utility import FORBIDDEN, UtilityTable
from jtdesk.model.edits.nodes import remove_nodes
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.text.phrases import quoted

_PENALTY = 1e6
"""Times all the utilities together. Much more would swallow their digits in another program."""


def with_writable_decisions(network: Network, holds: Holds, notices: Notices) -> Network:
    """Each utility is a table without gaps or, if the format combines them, a formula of others."""
    if Holds.DECISIONS not in holds:
        node = (*network.decisions, *network.utilities)[0]
        raise FileError(
            f"{quoted(node.label)} is a {node.kind.value}, which this format cannot hold. "
            "Export the model as .xdsl, .dne, .net or .xmlbif."
        )
    try:
        decision_order(network)
    except UnorderedDecisionsError as error:
        for key in error.decisions:
            heading = "No arc puts these decisions in order, so another program may pick one"
            notices.add(heading, quoted(network.node(key).label))
    network = _with(network, [_as_table(network, node, notices) for node in network.utilities])
    if Holds.COMBINED_UTILITIES not in holds or not _genie_can_combine(network):
        network = _only_adding(network, notices)
    if Holds.FORBIDDEN not in holds:
        network = _with(network, list(_with_penalties(network, notices)))
    if Holds.NO_FORGETTING not in holds:
        network = _with(network, list(_remembering(network, notices)))
    return network


def _with(network: Network, nodes: list[Node]) -> Network:
    changed = {node.key: replace(node, expressions={}) for node in nodes}
    return replace(network, nodes=tuple(changed.get(node.key, node) for node in network.nodes))


def _combines(network: Network, node: Node) -> bool:
    return any(network.node(key).kind is NodeKind.UTILITY for key in node.parents)


def _tables(network: Network) -> Iterator[tuple[Node, Floats]]:
    for node in network.utilities:
        if isinstance(node.definition, UtilityTable):
            yield node, node.definition.values


def _as_table(network: Network, node: Node, notices: Notices) -> Node:
    if node.definition.problem is not None:
        raise FileError(f"The formula of {quoted(node.label)} is unfinished, or has a mistake.")
    if _combines(network, node):
        return node
    if not isinstance(node.definition, UtilityTable):
        notices.add("Formulas of utilities became plain tables in", quoted(node.label))
    values = utility_rows(network, node.key)
    if np.isnan(values).any():
        notices.add("Unfilled utilities were written as 0 in", quoted(node.label))
    return replace(node, definition=UtilityTable.of(np.where(np.isnan(values), 0, values)))


def _genie_can_combine(network: Network) -> bool:
    """A penalty would not survive a negative weight or a product."""
    if any(network.children[node.key] and FORBIDDEN in values for node, values in _tables(network)):
        return False
    combining = (node for node in network.utilities if _combines(network, node))
    return all(genie_combination(network.family(node.key)) is not None for node in combining)


def _only_adding(network: Network, notices: Notices) -> Network:
    """Each combination gives way to tables that add up to it."""
    totals = [node for node in network.final_utilities if _combines(network, node)]
    if not totals:
        return network
    gone = network.with_ancestors(node.key for node in totals) & {n.key for n in network.utilities}
    result = remove_nodes(network, gone)
    nodes, positions = list(result.nodes), dict(result.diagram.positions)
    keys, namer = network.new_node_keys(), UniqueNames(result.by_name)
    for total in totals:
        heading = "These utilities and those that they combine became tables that add up to them"
        notices.add(heading, quoted(total.label))
        for source, part in _parts(network, total):
            nodes.append(replace(part, key=next(keys), name=namer.claim(source.name)))
            if source.key in network.diagram.positions:
                positions[nodes[-1].key] = network.diagram.positions[source.key]
    return replace(result, nodes=tuple(nodes), diagram=replace(result.diagram, positions=positions))


def _parts(network: Network, total: Node) -> Iterator[tuple[Node, Node]]:
    """A table for each set of nodes that a term rests on, after the utility that it stands for."""
    above = network.with_ancestors([total.key])
    sources = defaultdict(list)
    for node, _ in _tables(network):
        if node.key in above:
            sources[frozenset(node.parents)].append(node)
    groups = defaultdict(list)
    for term in utility_terms(network, [total.key]):
        groups[frozenset(key for factor in term.factors for key in factor.nodes)].append(term)
    if len(groups) > 1:
        # pyAgrum fails on a utility without parents.
        constants = groups.pop(frozenset(), [])
        next(iter(groups.values())).extend(constants)
    for scope, terms in groups.items():
        parents, values = joint(terms, total.label)
        own = sources[scope] if len(groups) > 1 else []
        title = f"{total.label}: {', '.join(node.label for node in own)}" if own else total.title
        part = replace(total, title=title, parents=parents, definition=UtilityTable.of(values))
        yield (own[0] if own else total), part


def _with_penalties(network: Network, notices: Notices) -> Iterator[Node]:
    if not (marked := [each for each in _tables(network) if FORBIDDEN in each[1]]):
        return
    reach = sum(
        abs(weight) * math.prod(np.abs(np.nan_to_num(it.values, neginf=0)).max() for it in factors)
        for weight, factors in utility_terms(network)
    )
    penalty = -(10.0 ** math.ceil(math.log10((reach or 1) * _PENALTY)))
    for node, values in marked:
        notices.add(f"Forbidden outcomes were given the utility {penalty:g} in", quoted(node.label))
        yield replace(node, definition=UtilityTable.of(np.maximum(values, penalty)))


def _remembering(network: Network, notices: Notices) -> Iterator[Node]:
    parents: dict[NodeKey, tuple[NodeKey, ...]] = {node.key: node.parents for node in network.nodes}
    for key, known in no_forgetting_arcs(parents, [n.key for n in network.decisions]).items():
        node = network.node(key)
        notices.add("Arcs were added from all that is known before", quoted(node.label))
        yield replace(node, parents=(*node.parents, *known))
