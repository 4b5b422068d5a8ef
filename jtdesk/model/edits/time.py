"""Giving a model steps of time, arcs from earlier steps, and nodes outside time."""

from collections.abc import Callable, Collection
from dataclasses import replace

from jtdesk.model import limits
from jtdesk.model.address import address_of, key_and_step
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.clones import with_clone, with_clones_fitted
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.expectations import carried
from jtdesk.model.findings import Case, Evidence, map_findings, repairs_in
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, NodeKey, StateKey
from jtdesk.model.timeline import Timeline


def set_timeline(network: Network, timeline: Timeline | None) -> Network:
    """Findings move to the first step when time begins. Those of steps that go are dropped."""
    if timeline is not None:
        limits.check_step_count(timeline.steps)
    new = replace(network, timeline=timeline)
    if timeline is None:
        new = with_nodes(new, (replace(n, is_static=False) for n in network.nodes if n.is_static))
    return with_clones_fitted(_readdressed(network, new), network)


def set_steps(network: Network, steps: int) -> Network:
    if network.timeline is None:
        raise ModelError("The model has no time, so it takes no number of steps.")
    return set_timeline(network, replace(network.timeline, steps=steps))


def set_static(network: Network, keys: Collection[NodeKey], is_static: bool) -> Network:
    """Take nodes out of time, or put them into it. Of their findings, the first step's stay."""
    for node in map(network.node, keys if is_static else ()):
        if any(clone.node == node.key for clone in network.clones):
            raise ModelError(
                f"“{node.label}” has an arc from or to another step. Delete that arc first."
            )
    new = with_nodes(network, (replace(network.node(key), is_static=is_static) for key in keys))
    return with_clones_fitted(_readdressed(network, new), network)


def add_delayed_arc(network: Network, parent: NodeKey, child: NodeKey, lag: int = 1) -> Network:
    """An arc from the parent as it was `lag` steps earlier. No belief moves."""
    if network.timeline is None:
        raise ModelError("An arc from the step before needs a model with steps of time.")
    for node in (node for node in map(network.node, (parent, child)) if node.is_static):
        raise ModelError(f"“{node.label}” is outside time, so it has no step before.")
    clone = Clone(parent, -lag)
    new = with_clone(network, clone)
    return with_clones_fitted(add_arc(new, new.clones[clone].key, child), network)


def _readdressed(old: Network, new: Network) -> Network:
    def moved(address: NodeKey) -> NodeKey | None:
        key, step = key_and_step(address) if old.timeline else (address, None)
        if new.timeline is None or new.node(key).is_static:
            return None if step else key
        return address_of(key, step or 0) if (step or 0) < new.timeline.steps else None

    def successor(address: NodeKey, state: StateKey) -> tuple[NodeKey, StateKey] | None:
        return None if (to := moved(address)) is None else (to, state)

    def with_case_moved(case: Case) -> Case:
        kept = filter(None, (carried(each, successor) for each in case.expectations))
        return replace(case, findings=_moved(case.findings, moved), expectations=tuple(kept))

    cases = tuple(map(with_case_moved, old.cases))
    return replace(new, findings=_moved(old.findings, moved), cases=cases)


def _moved(evidence: Evidence, moved: Callable[[NodeKey], NodeKey | None]) -> Evidence:
    addresses = [*evidence, *(at for each in repairs_in(evidence).values() for at in each.earlier)]
    keys = {at: to for at in addresses if (to := moved(at)) is not None}
    return map_findings(evidence, lambda at, each: each if at in keys else None, keys)
