"""Replacing a node, and updating the tables, factors, findings and trends that depend on it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.carried_expressions import followed, with_expressions_carried
from jtdesk.model.decisions.rules import need_chance_node, validate_marks
from jtdesk.model.expectations import carried
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Finding, Is, IsNot, map_findings, restricted
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, Node, NodeKey, NodeKind, StateKey
from jtdesk.model.numeric_states import holder
from jtdesk.model.trends import order_sign
from jtdesk.model.validation import validate_continuous


def with_nodes(network: Network, changed: Iterable[Node]) -> Network:
    """Swap in nodes by key. Where a definition is replaced, its expressions follow."""
    nodes, redefined = list(network.nodes), []
    for node in changed:
        validate_marks(node)
        old, nodes[at] = nodes[at := network.index[node.key]], node
        has_old_expressions = node.expressions and node.expressions is old.expressions
        if has_old_expressions and node.definition is not old.definition:
            redefined.append(node)
    for node in redefined:
        new = Family(node, tuple(nodes[network.index[key]] for key in node.parents))
        nodes[network.index[node.key]] = with_expressions_carried(network.family(node.key), new)
    return replace(network, nodes=tuple(nodes))


def with_reshaped(network: Network, node: Node) -> Network:
    """Swap in a node whose states, their numbers or its parents changed. All else follows."""
    draft, old = with_nodes(network, [node]), network.node(node.key)
    states_changed = _meanings(node) != _meanings(old)
    if states_changed and node.kind is NodeKind.UTILITY:
        need_chance_node(node, "it has no states")
    followers = [node.key, *(network.children[node.key] if states_changed else ())]
    changes = (FamilyChange(network.family(k), draft.family(k)) for k in followers)
    result = with_nodes(network, map(followed, changes))
    validate_continuous(result.family(node.key))
    if not states_changed:
        return result
    result = result.following(network)
    if network.factors is not None:
        factors = (_following(factor, network, node) for factor in network.factors)
        result = replace(result, factors=tuple(factors))
    kept = (node.state_positions[key] for key in old.state_keys if key in node.state_positions)
    return with_findings_fitted(with_trends_turned(result, node.key, order_sign(kept)), [node.key])


def _meanings(node: Node) -> list[object]:
    return [node.is_continuous, *((s.key, s.value, s.interval) for s in node.states)]


def with_trends_turned(network: Network, key: NodeKey, sign: int) -> Network:
    """Keep trends true after a node's states were reversed (-1), or drop them if mixed (0)."""

    def turned(node: Node) -> Node:
        ways = {p: way * sign if key in (p, node.key) else way for p, way in node.trends.items()}
        return replace(node, trends={parent: way for parent, way in ways.items() if way})

    if sign == 1:
        return network
    return with_nodes(network, (turned(network.node(k)) for k in (key, *network.children[key])))


def with_findings_fitted(network: Network, keys: Collection[NodeKey]) -> Network:
    """Drop what is said of these nodes' lost states, and move measurements to their holders."""

    def fitted(key: NodeKey, finding: Finding) -> Finding | None:
        if key not in keys:
            return finding
        if key not in network.index:
            return None
        node = network.node(key)
        if isinstance(finding, Is) and finding.measured is not None:
            if (state := holder(node, finding.measured)) is not None:
                return Is(state, finding.measured)
            # The state's name is all that is left of the measurement, unless it lies outside.
            if any(state.interval for state in node.states):
                return None
            finding = Is(finding.state)
        return restricted(finding, node)

    return with_findings_mapped(network, fitted)


def with_findings_mapped(
    network: Network, change: Callable[[NodeKey, Finding], Finding | None]
) -> Network:
    """Pass every finding, entered or in a case, through `change`. None drops it.

    An expectation stays only if its states keep their meaning, which they do if both "is" and
    "is not" carry over to one state. A merged, split or deleted state fails that.
    """

    def changed(address: NodeKey, finding: Finding) -> Finding | None:
        return change(network.locate(address)[0], finding)

    def successor(key: NodeKey, state: StateKey) -> tuple[NodeKey, StateKey] | None:
        found = changed(key, Is(state))
        if not isinstance(found, Is):
            return None
        is_alone = changed(key, IsNot(frozenset({state}))) == IsNot(frozenset({found.state}))
        return (key, found.state) if is_alone else None

    def with_case_mapped(case: Case) -> Case:
        kept = filter(None, (carried(each, successor) for each in case.expectations))
        return replace(
            case, findings=map_findings(case.findings, changed), expectations=tuple(kept)
        )

    cases = tuple(map(with_case_mapped, network.cases))
    return replace(network, findings=map_findings(network.findings, changed), cases=cases)


def split_at(factor: Factor, network: Network, key: NodeKey) -> Floats:
    """The factor's values with shape (earlier nodes, this node, later nodes)."""
    later = 1
    for other in factor.nodes[factor.nodes.index(key) + 1 :]:
        later *= len(network.node(other).states)
    return factor.values.reshape(-1, len(network.node(key).states), later)


def _following(factor: Factor, network: Network, node: Node) -> Factor:
    if node.key not in factor.nodes:
        return factor
    old = network.node(node.key)
    limits.check_cell_count(node.label, factor.values.size // len(old.states) * len(node.states))
    values = split_at(factor, network, node.key)
    # A new state starts at the mean weight, whatever the factor's scale.
    values = np.concatenate([values, values.mean(axis=1, keepdims=True)], axis=1)
    positions = [old.state_positions.get(key, -1) for key in node.state_keys]
    return Factor(factor.nodes, values[:, positions].ravel())
