"""Keeping the clones of a model with time in line with their nodes, after any edit."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.nodes import remove_nodes, without_parents
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, Definition, Family, Node, NodeKey
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.time_rules import first_steps, lag_of, validate_time
from jtdesk.model.timeline import Timeline, unmarked


def with_clones_fitted(network: Network, old: Network | None = None) -> Network:
    """Add, change and remove clones. `old` is the network before the edit. Raises ModelError."""
    if network.timeline is None and not network.clones:
        return network
    if old is not None and network.nodes is old.nodes and network.timeline == old.timeline:
        return network
    network = _without(network, [n.key for n in network.clones.values() if _is_stray(network, n)])
    for clone in tuple(network.clones):
        network = _following(network, clone)
    for key in [node.key for node in network.nodes if network.is_timed(node)]:
        network = _with_first_steps(network, key, old)
    needed = network.with_ancestors(node.key for node in network.nodes if not lag_of(node))
    network = _without(network, [node.key for node in network.nodes if node.key not in needed])
    validate_time(network)
    return network


def with_clone(network: Network, clone: Clone) -> Network:
    """With a node for this clone. That of a first step starts from the original's numbers."""
    if clone in network.clones:
        return network
    assert network.timeline is not None
    source = network.node(clone.node)
    if clone.step >= 0:
        later = [key for key in source.parents if lag_of(network.node(key)) > clone.step]
        source = without_parents(network, source.key, later, None)
    key = next(network.new_node_keys())
    node = clone_node(network.timeline, source, clone, key, network.by_name)
    return replace(network, nodes=(*network.nodes, node))


def clone_node(
    timeline: Timeline, source: Node, clone: Clone, key: NodeKey, taken: Container[str]
) -> Node:
    """That of a first step keeps the source's definition and parents."""
    name, title = timeline.clone_names(source, clone.step)
    if clone.step < 0:
        source = as_root(source, timeline.has_past)
    return replace(
        source,
        key=key,
        name=unused(name, taken),
        title=title,
        description="",
        states=unmarked(source.states),
        check=None,
        repair_cost=None,
        fit=None,
        link=None,
        clone=clone,
    )


def first_step_clones(network: Network, key: NodeKey) -> list[Node]:
    return [node for clone, node in network.clones.items() if clone.node == key and clone.step >= 0]


def as_root(node: Node, is_used: bool) -> Node:
    definition = _placeholder(node, is_used)
    return replace(node, parents=(), definition=definition, trends={}, expressions={})


def _placeholder(node: Node, is_used: bool) -> Definition:
    """For a clone of an earlier step. Its numbers count only in a model with a past."""
    if node.is_continuous:
        formula = Formula.written("normal(0, 1)", Family(replace(node, parents=()), ()))
        return formula.as_example() if is_used else formula
    count = len(node.states)
    if is_used:
        return Table.unfilled(1, count)
    return Table.of(np.full((1, count), 1 / count), RowStatus.DERIVED)


def _without(network: Network, keys: list[NodeKey]) -> Network:
    return remove_nodes(network, keys) if keys else network


def _is_stray(network: Network, node: Node) -> bool:
    assert node.clone is not None
    if node.clone.node not in network.index:
        return True
    original = network.node(node.clone.node)
    is_alike = node.kind is original.kind and not (
        original.is_continuous and node.definition.as_formula(network.family(node.key)) is None
    )
    return not network.is_timed(original) or not (is_alike or node.clone.step < 0)


def _following(network: Network, clone: Clone) -> Network:
    timeline, node, original = network.timeline, network.clones[clone], network.node(clone.node)
    assert timeline is not None
    name, title = timeline.clone_names(original, clone.step)
    new = replace(
        node,
        name=unused(name, network.by_name.keys() - {node.name}),
        title=title,
        states=unmarked(original.states),
        unit=original.unit,
        is_continuous=original.is_continuous,
        bounds=original.bounds,
    )
    if new == node:
        return network
    if new.is_continuous != node.is_continuous and clone.step < 0:
        new = as_root(new, timeline.has_past)
        network = with_nodes(network, [replace(as_root(node, False), definition=new.definition)])
    network = with_reshaped(network, new)
    if clone.step < 0 and not timeline.has_past:
        network = with_nodes(network, [as_root(network.node(new.key), is_used=False)])
    return network


def _with_first_steps(network: Network, key: NodeKey, old: Network | None) -> Network:
    """Each has the node's parents that exist by then. Parents outside time may be its own."""
    node = network.node(key)
    steps = first_steps(network, node)
    shared_before = old.node(key).parents if old is not None and key in old.index else ()
    present = [c.step for c in network.clones if c.node == key and c.step >= 0]
    for step in sorted({*steps, *present}):
        network = with_clone(network, Clone(key, step))
        first = network.clones[Clone(key, step)]
        wanted = [each for each in node.parents if lag_of(network.node(each)) <= step]
        own = [
            each
            for each in first.parents
            if network.node(each).is_static and each not in (*wanted, *shared_before)
        ]
        if step not in steps and not (own and step == 0):
            network = remove_nodes(network, [first.key])
            continue
        if lost := set(first.parents) - {*wanted, *own}:
            network = with_nodes(network, [without_parents(network, first.key, lost, None)])
        gained = [each for each in wanted if each not in first.parents]
        if gained:
            first = network.node(first.key)
            network = with_reshaped(network, replace(first, parents=(*first.parents, *gained)))
    return network
