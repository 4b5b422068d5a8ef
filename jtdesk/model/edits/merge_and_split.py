"""Merging and splitting states."""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.carried_expressions import followed
from jtdesk.model.decisions.rules import need_chance_node
from jtdesk.model.edits.causes_and_checks import with_complaint
from jtdesk.model.edits.families import with_findings_mapped, with_nodes, with_trends_turned
from jtdesk.model.edits.regrouped_definitions import regrouped
from jtdesk.model.edits.states import with_states
from jtdesk.model.edits.weighing_step import weighed_at
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Finding
from jtdesk.model.links import members, states_like
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import FamilyChange, NodeKey, NodeKind, State, StateKey
from jtdesk.model.numeric_states import is_named_by_numbers, number_text, numbers_text, share_of
from jtdesk.model.regrouping import Joint, Regrouping
from jtdesk.model.timeline import unmarked


def regroup(
    network: Network, key: NodeKey, states: Sequence[State], shares: Floats, joint: Joint | None
) -> Network:
    """Give a node other states, which take these shares of the old ones. All else follows.

    That includes the nodes linked to it and their clones, which could not tell the shares later.
    """
    old, linked = network.node(key), [node.key for node in members(network, key)]
    clones = [node.key for clone, node in network.clones.items() if clone.node in linked]
    done: set[NodeKey] = set()

    def joint_of(table: NodeKey) -> Joint | None:
        def joint_now(keys: Sequence[NodeKey]) -> Floats:
            assert joint is not None
            sizes = [len(network.node(each).states) for each in keys]
            chances = joint(weighed_at(network, table, keys)).reshape(sizes)
            for axis in (axis for axis, each in enumerate(keys) if each in done):
                chances = np.moveaxis(np.tensordot(chances, shares, (axis, 0)), -1, axis)
            return chances.ravel()

        # Options weigh the same, or the best policy would erase the numbers of the others.
        return None if joint is None or old.kind is NodeKind.DECISION else joint_now

    result = _regrouped(network, key, states, shares, joint_of)
    done.add(key)
    for node in (network.node(each) for each in (*linked, *clones) if each != key):
        if node.clone:
            like = unmarked(result.node(node.clone.node).states)
        else:
            causes = np.array([state.is_cause for state in node.states]) @ shares
            like = states_like(old, states, node, result.new_state_keys(node.key))
            like = tuple(replace(s, is_cause=bool(c)) for s, c in zip(like, causes, strict=True))
        result = _regrouped(result, node.key, like, shares, joint_of)
        done.add(node.key)
    return result


def _regrouped(
    network: Network,
    key: NodeKey,
    states: Sequence[State],
    shares: Floats,
    joint_of: Callable[[NodeKey], Joint | None],
) -> Network:
    if not network.can_regroup_states:
        raise ModelError("The states of a Markov random field cannot be merged or split.")
    old = network.node(key)
    if old.kind is NodeKind.UTILITY:
        need_chance_node(old, "it has no states")
    new = with_states(old, states)
    # A complaint is one state, so it does not outlast a split.
    (heirs,) = np.nonzero(np.array([state.is_complaint for state in old.states]) @ shares)
    new = with_complaint(new, new.state_keys[heirs[0]] if len(heirs) == 1 else None)
    regrouping = Regrouping(old, new, shares, joint_of(key))
    draft = with_nodes(network, [regrouping.new])
    keys = (key, *network.children[key])
    changes = (FamilyChange(network.family(k), draft.family(k)) for k in keys)
    nodes = (
        followed(c, regrouped(c, replace(regrouping, joint=joint_of(c.old.node.key))))
        for c in changes
    )
    result = with_trends_turned(with_nodes(network, nodes).following(network), key, regrouping.sign)

    def carried(at: NodeKey, finding: Finding) -> Finding | None:
        if at != key:
            return finding
        found = regrouping.finding(finding)
        is_undone = old.kind is NodeKind.DECISION and type(found) is not type(finding)
        return None if is_undone else found

    return with_findings_mapped(result, carried)


def merge_states(
    network: Network, key: NodeKey, merged: Collection[StateKey], joint: Joint | None = None
) -> Network:
    """Make one state of several, in the place of the first."""
    node = network.node(key)
    joint = joint if node.kind is NodeKind.CHANCE else None
    parts = [state for state in node.states if state.key in merged]
    if len(parts) < 2:
        raise ModelError("Select two or more states to merge.")
    whole = State(
        next(network.new_state_keys(key)), "", is_cause=any(part.is_cause for part in parts)
    )
    if len(intervals := sorted(p.interval for p in parts if p.interval)) == len(parts):
        if any(a[1] != b[0] for a, b in itertools.pairwise(intervals)):
            raise ModelError("Only intervals that lie next to each other can be merged.")
        whole = replace(whole, interval=(intervals[0][0], intervals[-1][1]))
    if len(values := [p.value for p in parts if p.value is not None]) == len(parts):
        asked = weighed_at(network, key, [key])
        chances = joint(asked)[[node.state_positions[p.key] for p in parts]] if joint else None
        weights = chances if chances is not None and chances.any() else None
        whole = replace(whole, value=float(np.average(values, weights=weights)))
    if whole.interval and all(map(is_named_by_numbers, parts)):
        name = numbers_text(whole)
    else:
        name = " or ".join(part.label for part in parts)
    whole = replace(whole, name=unused(name, node.state_names, " "))
    kept = [s for s in node.states if s is parts[0] or s.key not in merged]
    states = [whole if state is parts[0] else state for state in kept]
    targets = [whole.key if each in merged else each for each in node.state_keys]
    shares = np.equal.outer(targets, [state.key for state in states]).astype(np.float64)
    return regroup(network, key, states, shares, joint)


def split_state(network: Network, key: NodeKey, state: StateKey, name: str) -> Network:
    """Give half of a state's probability to a new state with this name, placed after it."""
    whole = network.node(key).state(state)
    return _split(network, key, whole, replace(whole, name=name, title=""), 0.5)


def split_interval(network: Network, key: NodeKey, state: StateKey, edge: float) -> Network:
    """Cut an interval in two, which share its probability by width, or equally if it is open."""
    node = network.node(key)
    whole = node.state(state)
    if whole.interval is None or not whole.interval[0] < edge < whole.interval[1]:
        raise ModelError(f"{number_text(edge)} does not lie inside “{whole.label}”.")
    halves = [(whole.interval[0], edge), (edge, whole.interval[1])]
    intervals = [each.interval for each in node.states if each.interval]
    if intervals[0] > intervals[-1]:
        halves.reverse()
    parts = [replace(whole, interval=half, value=None) for half in halves]
    first, second = (
        replace(part, name=unused(numbers_text(part), node.state_names, " "), title="")
        for part in parts
    )
    if not is_named_by_numbers(whole):
        first = parts[0]
        second = replace(second, name=unused(whole.label, node.state_names, " "))
    return _split(network, key, first, second, share_of(whole.interval, halves)[0])


def _split(network: Network, key: NodeKey, first: State, second: State, share: float) -> Network:
    node = network.node(key)
    at = node.state_positions[first.key]
    second = replace(second, key=next(network.new_state_keys(key)))
    shares = np.insert(np.eye(len(node.states)), at + 1, 0, axis=1)
    shares[at, at : at + 2] = share, 1 - share
    states = (*node.states[:at], first, second, *node.states[at + 1 :])
    return regroup(network, key, states, shares, None)
