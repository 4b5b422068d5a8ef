"""Adding, naming and removing nodes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.carried_expressions import followed
from jtdesk.model.edits.families import split_at, with_findings_fitted, with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.names import identifier_for, unused
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, Node, NodeKey, State
from jtdesk.model.table import Table
from jtdesk.model.validation import validate_names

ParentJoint = Callable[[NodeKey], Floats]
"""Gives the probability of each row of a node's table in the network before the edit."""


def add_node(network: Network, title: str, states: Sequence[str] = ("yes", "no")) -> Network:
    """Append a node with an unfilled table. It is the result's last node."""
    return add_nodes(network, [(title, states)])


def add_nodes(network: Network, wanted: Sequence[tuple[str, Sequence[str]]]) -> Network:
    """Append a node for each title and its states."""
    if not wanted:
        return network
    limits.check_node_count(len(network.nodes) + len(wanted))
    taken, added = set(network.by_name), []
    for key, (title, states) in zip(network.new_node_keys(), wanted, strict=False):
        node = Node(
            key=key,
            name=unused(identifier_for(title), taken),
            states=tuple(State(at, name) for at, name in enumerate(states)),
            definition=Table.unfilled(1, max(len(states), 1)),
            title=title,
        )
        validate_names(node)
        taken.add(node.name)
        added.append(node)
    return replace(network, nodes=(*network.nodes, *added))


def retitle_node(network: Network, key: NodeKey, title: str) -> Network:
    """Set the title. An identifier that was made from the old title follows the new one."""
    node = network.node(key)
    others = network.by_name.keys() - {node.name}
    follows = node.title and title and node.name == unused(identifier_for(node.title), others)
    name = unused(identifier_for(title), others) if follows else node.name
    return with_nodes(network, [replace(node, title=title, name=name)])


def rename_node(network: Network, key: NodeKey, name: str) -> Network:
    """Set the identifier."""
    node = replace(network.node(key), name=name)
    validate_names(node)
    if network.by_name.get(name, node).key != key:
        raise ModelError(f"Another node has the identifier “{name}”.")
    return with_nodes(network, [node])


def describe_node(network: Network, key: NodeKey, description: str) -> Network:
    return with_nodes(network, [replace(network.node(key), description=description)])


def remove_nodes(network: Network, keys: Collection[NodeKey]) -> Network:
    """Remove nodes with their arcs, findings and places. Children's rows are averaged."""
    gone = set(keys)
    orphans = {child for key in gone for child in network.children[key]} - gone
    changed = [without_parents(network, key, gone, None) for key in orphans]
    factors = network.factors
    if factors is not None:
        reduced = (_without(factor, network, gone) for factor in factors)
        factors = tuple(factor for factor in reduced if factor.nodes)
    result = replace(
        network,
        nodes=tuple(node for node in with_nodes(network, changed).nodes if node.key not in gone),
        factors=factors,
        diagram=network.diagram.without(gone),
    )
    return with_findings_fitted(result.following(network), gone)


def without_parents(
    network: Network, key: NodeKey, gone: Collection[NodeKey], parent_joint: ParentJoint | None
) -> Node:
    """The node after losing those of its parents that are in `gone`."""
    family = network.family(key)
    is_averaged = family.node.definition.is_row_by_row
    weights = parent_joint(key) if parent_joint and is_averaged else None
    for position in reversed(range(len(family.parents))):
        if family.parents[position].key not in gone:
            continue
        parents = family.parents[:position] + family.parents[position + 1 :]
        trends = {key: way for key, way in family.node.trends.items() if key not in gone}
        node = replace(family.node, parents=tuple(parent.key for parent in parents), trends=trends)
        change = FamilyChange(family, Family(node, parents), weights)
        if weights is not None:
            later = Family(node, parents[position:]).row_count
            weights = weights.reshape(-1, family.parent_sizes[position], later).sum(1).ravel()
        family = Family(followed(change), parents)
    return family.node


def _without(factor: Factor, network: Network, gone: set[NodeKey]) -> Factor:
    for key in gone.intersection(factor.nodes):
        values = split_at(factor, network, key).mean(axis=1).ravel()
        factor = Factor(tuple(other for other in factor.nodes if other != key), values)
    return factor
