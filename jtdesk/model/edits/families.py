"""The step that edits of nodes share: swap them in, and let what depends on them follow."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Evidence, restricted
from jtdesk.model.network import Network
from jtdesk.model.node import FamilyChange, Node, NodeKey


def with_nodes(network: Network, changed: Iterable[Node]) -> Network:
    """Swap in nodes by key, as they are."""
    nodes = list(network.nodes)
    for node in changed:
        nodes[network.index[node.key]] = node
    return replace(network, nodes=tuple(nodes))


def with_reshaped(network: Network, node: Node, row_weights: Floats | None = None) -> Network:
    """Swap in a node whose states or parents changed; tables, factors and findings follow."""
    draft = with_nodes(network, [node])
    states_changed = node.state_keys != network.node(node.key).state_keys
    followers = [node.key, *(network.children[node.key] if states_changed else ())]
    changes = (FamilyChange(network.family(k), draft.family(k), row_weights) for k in followers)
    result = with_nodes(
        network, (replace(c.new.node, definition=c.old.node.definition.follow(c)) for c in changes)
    )
    if not states_changed:
        return result
    if network.factors is not None:
        factors = (_following(factor, network, node) for factor in network.factors)
        result = replace(result, factors=tuple(factors))
    return with_findings_fitted(result, [node.key])


def with_findings_fitted(network: Network, keys: Collection[NodeKey]) -> Network:
    """Drop what the findings and cases say of these nodes' lost states, or of lost nodes."""

    def fitted(evidence: Evidence) -> Evidence:
        result = {}
        for key, finding in evidence.items():
            if key not in keys:
                result[key] = finding
            elif key in network.index and (left := restricted(finding, network.node(key))):
                result[key] = left
        return result

    cases = tuple(replace(case, findings=fitted(case.findings)) for case in network.cases)
    return replace(network, findings=fitted(network.findings), cases=cases)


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
