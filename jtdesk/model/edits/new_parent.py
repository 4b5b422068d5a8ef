"""Giving a node another parent in place of one with like states, so that its numbers stay."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from jtdesk.model.carried_expressions import followed
from jtdesk.model.edits.arcs import check_new_arc
from jtdesk.model.edits.clones import first_step_clones, with_clone
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, KeyMap, Node, NodeKey, NodeKind, StateKey
from jtdesk.model.state_meanings import yes_state
from jtdesk.model.table import RowNote, RowStatus, Table
from jtdesk.model.trends import order_sign

_MOST_NAMED = 6


def move_arc(
    network: Network, parent: NodeKey, child: NodeKey, new_parent: NodeKey, keeps_delay: bool = True
) -> Network:
    """Let the arc start at another node. The child keeps its tables or recipe, and any delay."""
    clone = network.node(parent).clone
    if clone and keeps_delay and not (new := network.node(new_parent)).clone:
        if new.is_static:
            raise ModelError(f"“{new.label}” is outside time, so it has no step before.")
        network = with_clone(network, clone := replace(clone, node=new_parent))
        new_parent = network.clones[clone].key
    firsts = [each.key for each in first_step_clones(network, child) if parent in each.parents]
    for key in (child, *firsts):
        network = _moved(network, parent, key, new_parent)
    return network


def _moved(network: Network, parent: NodeKey, child: NodeKey, new_parent: NodeKey) -> Network:
    family, old, new = network.family(child), network.node(parent), network.node(new_parent)
    if parent not in family.node.parents:
        raise ModelError(f"There is no arc from “{old.label}” to “{family.node.label}”.")
    check_new_arc(network, new_parent, child)
    if family.node.kind is NodeKind.DECISION:
        known = tuple(new_parent if key == parent else key for key in family.node.parents)
        return with_nodes(network, [replace(family.node, parents=known)])
    if (old.kind is NodeKind.UTILITY) != (new.kind is NodeKind.UTILITY):
        raise ModelError(
            f"The arc was not moved: only one of “{old.label}” and “{new.label}” is a utility."
        )
    if (states := like_states(old, new)) is None:
        raise ModelError(
            f"The arc was not moved: the numbers of “{family.node.label}” are given for the states "
            f"of {_with_states(old)}, and {_with_states(new)} has other states."
        )
    parents = [new if each is old else each for each in family.parents]
    node = with_parents(family, parents, {parent: states})
    if isinstance(table := node.definition, Table) and table.learned:
        # They were measured against the old parent. Their counts stay, to be taken back if the
        # same file is learned again.
        measured = np.flatnonzero(table.is_learned)
        node = replace(node, definition=table.noted(RowNote.STATUS, measured, RowStatus.DERIVED))
    return with_nodes(network, [node])


def like_states(old: Node, new: Node) -> dict[StateKey, StateKey] | None:
    """Each state's counterpart: that with its name and numbers, or as "present" is to "yes"."""
    if NodeKind.UTILITY in (old.kind, new.kind):
        return {old.state_keys[0]: new.state_keys[0]} if old.kind is new.kind else None
    if len(old.states) != len(new.states):
        return None
    for spelling in (str, loose):
        ours, theirs = (
            {(spelling(s.label), s.value, s.interval): s.key for s in node.states}
            for node in (old, new)
        )
        if ours.keys() == theirs.keys() and len(ours) == len(old.states):
            return {key: theirs[meaning] for meaning, key in ours.items()}
    yes, new_yes = yes_state(old), yes_state(new)
    has_numbers = any(s.value is not None or s.interval for s in (*old.states, *new.states))
    if yes is None or new_yes is None or has_numbers:
        return None
    (no,), (new_no,) = set(old.state_keys) - {yes}, set(new.state_keys) - {new_yes}
    return {yes: new_yes, no: new_no}


def with_parents(
    family: Family, parents: Sequence[Node], states: Mapping[NodeKey, Mapping[StateKey, StateKey]]
) -> Node:
    """The family's node with a stand-in for each parent, whose states `states` matches up."""
    pairs = list(zip(family.parents, parents, strict=True))
    keys = KeyMap({old.key: new.key for old, new in pairs}, states)
    before, trends = [], {}
    for old, new in pairs:
        rekeyed = tuple(replace(s, key=keys.parent_state(old.key, s.key)) for s in old.states)
        before.append(replace(old, key=new.key, states=rekeyed))
        order = order_sign(new.state_positions[state.key] for state in rekeyed)
        if way := family.node.trends.get(old.key, 0) * order:
            trends[new.key] = way
    node = replace(
        family.node,
        parents=tuple(parent.key for parent in parents),
        trends=trends,
        definition=family.node.definition.remap(keys),
        # A copy, which tells `with_nodes` that they already fit.
        expressions=dict(family.node.expressions),
    )
    if all(a.states == b.states for a, b in zip(before, parents, strict=True)):
        return node
    change = FamilyChange(Family(node, tuple(before)), Family(node, tuple(parents)))
    return followed(change)


def _with_states(node: Node) -> str:
    labels = [state.label for state in node.states]
    shown = labels if len(labels) <= _MOST_NAMED else [*labels[:_MOST_NAMED], "…"]
    return f"“{node.label}” ({', '.join(shown)})"
