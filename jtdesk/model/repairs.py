"""Repairs among the findings, and the network that holds the machine before and after each.

A repair puts its cause right for good. What descends from the cause is drawn anew, and all else is
as it was. So the findings on those descendants move into the repair, as readings of the past.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence, Finding, Force, Hold, Is, IsNot, Repair, repairs_in
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import KeyMap, Node, NodeKey, NodeKind, StateKey
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.state_meanings import absent_state
from jtdesk.model.table import Table


def healthy_state(node: Node) -> StateKey | None:
    """Where a repair leaves the node. None unless it has a cause, and a state that is none."""
    others = [state.key for state in node.states if not state.is_cause]
    if not 0 < len(others) < len(node.states):
        return None
    return absent if (absent := absent_state(node)) in others else others[0]


def redrawn(network: Network, evidence: Evidence, *keys: NodeKey) -> set[NodeKey]:
    """These nodes and their descendants, but for what is repaired, forced or behind a force."""
    forced = {key: each.repair for key, each in evidence.items() if isinstance(each, Force)}
    cut = {key for key, repair in forced.items() if repair is None}
    reached = reachable(keys, lambda at: set(network.children[at]) - cut)
    return reached - (forced.keys() - cut)


def with_repair(network: Network, evidence: Evidence, key: NodeKey, is_fixed: bool) -> Evidence:
    """The findings once this cause was repaired, and the machine was tried."""
    node, done = network.node(key), repairs_in(evidence)
    if not network.complaint or not network.can_force:
        raise FindingError("A repair needs a model with arcs and a complaint.")
    if (healthy := healthy_state(node)) is None:
        raise FindingError(f"“{node.label}” is not a cause, so it cannot be repaired.")
    if key in done:
        raise FindingError(f"“{node.label}” has already been repaired.")
    reached = redrawn(network, evidence, key)
    earlier = {at: finding for at, finding in evidence.items() if at in reached}
    for at in (at for at, finding in earlier.items() if isinstance(finding, Hold)):
        held = network.node(at).label
        raise FindingError(f"The probabilities of “{held}” cannot stay held through a repair.")
    order = 1 + max((each.order for each in done.values()), default=0)
    after: dict[NodeKey, Finding] = {at: f for at, f in evidence.items() if at not in reached}
    after[key] = Force(healthy, Repair(order, earlier))
    for at, complaint in network.complaint.items():
        if at == key and not is_fixed:
            raise FindingError(f"“{node.label}” is the complaint, so it cannot stay once repaired.")
        if is_fixed and at not in reached:
            raise FindingError(f"“{node.label}” has no bearing on the complaint.")
        if at != key:
            after[at] = _gone(network.node(at), complaint) if is_fixed else complaint
    return after


def _gone(node: Node, complaint: Is) -> Finding:
    others = [state for state in node.state_keys if state != complaint.state]
    return Is(others[0]) if len(others) == 1 else IsNot(frozenset([complaint.state]))


def without_repair(evidence: Evidence, key: NodeKey) -> Evidence:
    """The findings as if this repair had not been made. Its earlier readings count again."""
    done = repairs_in(evidence)
    readings, rest = dict(done[key].earlier), {at: f for at, f in evidence.items() if at != key}
    # Each reading goes to the next repair that displaced one of the same node.
    for at, repair in done.items():
        if repair.order > done[key].order and isinstance(later := rest[at], Force):
            moved = {each: readings.pop(each) for each in repair.earlier if each in readings}
            rest[at] = replace(later, repair=Repair(repair.order, {**repair.earlier, **moved}))
    return {**rest, **readings}


def earlier_readings(evidence: Evidence) -> Iterator[tuple[NodeKey, NodeKey, Finding]]:
    """Each repaired cause, with a node and its finding from before that repair. Oldest first."""
    for cause, repair in repairs_in(evidence).items():
        yield from ((cause, key, finding) for key, finding in repair.earlier.items())


def after_repairs(network: Network, evidence: Evidence) -> tuple[Network, Evidence]:
    """The same question without repairs: the machine as it is now keeps its nodes' keys.

    A repaired cause is certain to be healthy. Each earlier reading is on a copy of its node, below
    copies of whatever has been drawn anew since.
    """
    done, keys = repairs_in(evidence), network.new_node_keys()
    then, flat = dict(evidence), {k: f for k, f in evidence.items() if k not in done}
    version = {key: key for key in network.index}
    copies: dict[NodeKey, Node] = {}
    decisions: dict[NodeKey, Node] = {}
    has_stayed = bool(network.complaint) and network.complaint.items() <= evidence.items()
    for cause, repair in reversed(done.items()):
        del then[cause]
        # An arc may have been deleted since a reading was taken.
        starts = {cause, *(key for key in repair.earlier if not isinstance(then.get(key), Force))}
        reached = sorted(redrawn(network, then, *starts))
        version |= dict(zip(reached, keys, strict=False))
        for node in map(network.node, reached):
            copies[version[node.key]] = _copy(node, version, network.node(cause))
            if node.kind is NodeKind.DECISION:
                decisions[version[node.key]] = node
        earlier = {key: each for key, each in repair.earlier.items() if key in starts}
        # Each wide gate that is true doubles the work, so one that says nothing new is left out.
        is_implied = has_stayed and _can_only_help(network, evidence[cause], cause, reached)
        has_stayed = is_implied or network.complaint.items() <= earlier.items()
        for key, complaint in network.complaint.items() if is_implied else ():
            earlier = {at: f for at, f in earlier.items() if (at, f) != (key, complaint)}
        flat |= {version[key]: each for key, each in earlier.items()}
    read = reachable(
        flat.keys() & copies.keys(), lambda at: copies.keys() & set(copies[at].parents)
    )
    for decision in (decisions[key] for key in read & decisions.keys()):
        raise FindingError(
            f"The decision “{decision.label}” would have to be made again. Remove its finding, "
            "and those that follow from it, before the repair."
        )
    left = {k: each.state for k, each in evidence.items() if k in done and isinstance(each, Force)}
    now = [put_right(n, left[n.key]) if n.key in left else n for n in network.nodes]
    nodes = (*now, *(copies[key] for key in sorted(read)))
    return replace(network, nodes=nodes, findings={}, cases=()), flat


def is_sure_repair(network: Network, cause: NodeKey) -> bool:
    """Whether the complaint can go after this repair only because the cause was present."""
    healthy, below = healthy_state(network.node(cause)), sorted(network.with_descendants([cause]))
    return healthy is not None and _can_only_help(network, Force(healthy), cause, below)


def _can_only_help(
    network: Network, repair: Finding, cause: NodeKey, reached: list[NodeKey]
) -> bool:
    """Whether only AND, OR and voting gates lead on: a complaint after it was there before."""
    assert isinstance(repair, Force)
    between = network.with_ancestors(network.complaint).intersection(reached)
    wanted: list[tuple[NodeKey, tuple[StateKey, ...]]]
    wanted = [(key, (each.state,)) for key, each in network.complaint.items()]
    for node in map(network.node, between - {cause}):
        gate = node.definition
        if not isinstance(gate, Logic) or gate.problem or gate.rule in (Rule.NONE, Rule.EXACTLY):
            return False
        wanted += [(key, gate.inputs[key]) for key in node.parents if key in between]

    def is_bad(key: NodeKey, states: tuple[StateKey, ...]) -> bool:
        gate = network.node(key).definition
        if key == cause:
            return repair.state not in states
        return isinstance(gate, Logic) and gate.if_true in states and gate.if_false not in states

    return all(is_bad(*each) for each in wanted)


def _copy(node: Node, version: dict[NodeKey, NodeKey], cause: Node) -> Node:
    parents = {key: version[key] for key in node.parents}
    when = "its repair" if node is cause else f"repairing {cause.label}"
    return replace(
        node,
        key=version[node.key],
        name=f"{node.name} before {cause.name}",
        title=f"{node.label} (before {when})",
        states=tuple(replace(state, is_cause=False) for state in node.states),
        parents=tuple(parents.values()),
        definition=node.definition.remap(KeyMap(parents)),
        check=None,
        trends={},
        repair_cost=None,
    )


def put_right(node: Node, healthy: StateKey) -> Node:
    row = np.array([[float(key == healthy) for key in node.state_keys]])
    return replace(node, parents=(), definition=Table.of(row), trends={}, repair_cost=None)
