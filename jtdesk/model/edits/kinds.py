"""Turning a node into a chance node, a decision or a utility."""

from dataclasses import replace

import numpy as np

from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.rules import validate_kind
from jtdesk.model.decisions.utility import UNFILLED, UTILITY_STATES, UtilityTable
from jtdesk.model.edits.clones import first_step_clones
from jtdesk.model.edits.families import with_findings_mapped, with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Finding, Force, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey, NodeKind, State
from jtdesk.model.recipes.recipe import unfilled
from jtdesk.model.table import RowStatus, Table


def change_kind(network: Network, key: NodeKey, kind: NodeKind) -> Network:
    """Its arcs stay, and so do its children's numbers. Its own go, and its marks.

    A chance node whose states have values keeps each row's mean as its utility.
    """
    old = network.node(key)
    if old.kind is kind:
        return network
    if network.is_undirected:
        raise ModelError("A Markov random field has no decisions or utilities.")
    if old.is_continuous:
        raise ModelError(f"“{old.label}” is continuous. Give it states first.")
    changes_states = NodeKind.UTILITY in (old.kind, kind)
    sources = (key, *(node.key for clone, node in network.clones.items() if clone.node == key))
    for first in (
        each for source in sources if changes_states for each in network.children[source]
    ):
        child = network.node(network.original(first)).label
        raise ModelError(f"Delete the arc from “{old.label}” to “{child}” first.")
    node = _of_kind(network, key, kind)
    validate_kind(Family(node, network.family(key).parents))
    firsts = [_of_kind(network, each.key, kind) for each in first_step_clones(network, key)]

    def kept(at: NodeKey, finding: Finding) -> Finding | None:
        if at != key:
            return finding
        return Is(finding.state) if isinstance(finding, Is | Force) and not changes_states else None

    return with_findings_mapped(with_nodes(network, [node, *firsts]).following(network), kept)


def with_even_choices(network: Network) -> Network:
    """Only the chances: there are no utilities, and every option is as likely as any other."""

    def by_chance(node: Node) -> Node:
        if node.kind is NodeKind.CHANCE:
            return node
        return replace(node, parents=(), definition=Table.unfilled(1, len(node.states)))

    kept = (node for node in network.nodes if node.kind is not NodeKind.UTILITY)
    return replace(network, nodes=tuple(map(by_chance, kept)))


def _of_kind(network: Network, key: NodeKey, kind: NodeKind) -> Node:
    family = network.family(key)
    states = tuple(replace(s, is_cause=False, is_complaint=False) for s in family.node.states)
    if family.node.kind is NodeKind.UTILITY:
        states = tuple(map(State, network.new_state_keys(key), ("yes", "no")))
    node = replace(
        family.node, states=states, check=None, repair_cost=None, trends={}, expressions={}
    )
    if kind is NodeKind.UTILITY:
        return replace(node, states=UTILITY_STATES, definition=_means(network, family))
    is_decision = kind is NodeKind.DECISION
    return replace(
        node, definition=Decision() if is_decision else unfilled(Family(node, family.parents))
    )


def _means(network: Network, family: Family) -> UtilityTable:
    family.check_size()
    node, values = family.node, [state.value for state in family.node.states]
    if None in values or node.kind is not NodeKind.CHANCE or node.definition.has_examples:
        return UtilityTable.unfilled(family.row_count)
    table = network.table(node.key)
    means = table.probabilities @ np.array(values)
    return UtilityTable.of(
        np.where(table.status == RowStatus.UNFILLED, UNFILLED, means), table.sources
    )
