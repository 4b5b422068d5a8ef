"""All that differs between two models that share their keys. The drawing is left aside."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jtdesk.analysis.model_diff.nodes import ChangeType, NodeChange, node_change
from jtdesk.analysis.model_diff.rows import rows_differ
from jtdesk.analysis.model_diff.wording import quoted, reworded
from jtdesk.model.arrays import Floats
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.time_rules import defining_nodes
from jtdesk.text.phrases import counted, joined

Arcs = list[tuple[Node, Node]]


@dataclass(frozen=True)
class Differences:
    nodes: list[NodeChange]
    added_arcs: Arcs
    removed_arcs: Arcs
    of_model: list[str]
    """Sentences on what belongs to no one node: the title, the cases and a field's factors."""

    def __bool__(self) -> bool:
        return bool(self.nodes or self.of_model)

    @cached_property
    def summary(self) -> str:
        counts = [
            (sum(c.fate is fate for c in self.nodes), "node", fate.value) for fate in ChangeType
        ]
        counts += [
            (len(self.added_arcs), "arc", "added"),
            (len(self.removed_arcs), "arc", "removed"),
        ]
        rows = sum(len(c.rows or ()) for c in self.nodes if c.fate is ChangeType.CHANGED)
        counts += [(rows, "row", "changed"), (len(self.of_model), "other change", "")]
        parts = [f"{counted(count, noun)} {verb}".strip() for count, noun, verb in counts if count]
        return f"{joined(parts)}." if parts else "No differences in nodes, arcs, numbers or cases."


def differences(old: Network, new: Network, progress: Progress = UNWATCHED) -> Differences:
    changes = []
    for key in dict.fromkeys(node.key for side in (new, old) for node in defining_nodes(side)):
        progress.check()
        families = (side.family(key) if key in side.index else None for side in (old, new))
        if change := node_change(*families):
            changes.append(change)
    return Differences(changes, _only_in(new, old), _only_in(old, new), [*_of_model(old, new)])


def _only_in(network: Network, other: Network) -> Arcs:
    known = set(other.arcs())
    return [(network.node(a), network.node(b)) for a, b in network.arcs() if (a, b) not in known]


def _of_model(old: Network, new: Network) -> Iterator[str]:
    if old.is_undirected != new.is_undirected:
        yield f"Now a {'Markov random field' if new.is_undirected else 'Bayesian network'}"
    yield from reworded("Title", old.title, new.title)
    yield from reworded("Description", old.description, new.description)
    yield from reworded("Unit of cost", old.cost_unit, new.cost_unit)
    rates = ("" if n.cost_rate is None else f"{n.cost_rate:.6g}" for n in (old, new))
    yield from reworded("Utility of one unit of cost", *rates)
    yield from reworded("Time", *map(_steps, (old, new)))
    yield from _parameters(old, new)
    was, now = ({case.name: case for case in side.cases} for side in (old, new))
    for name in {**now, **was}:
        if name not in was or name not in now:
            yield f"Case {'added' if name in now else 'removed'}: {quoted(name)}"
        elif was[name] != now[name]:
            parts = ("findings", "expectations", "note")
            changed = [p for p in parts if getattr(was[name], p) != getattr(now[name], p)]
            yield f"The {joined(changed)} of the case {quoted(name)} changed"
    before, after = _factors(old), _factors(new)
    for scope in {**after, **before}:
        owner = new if scope in after else old
        what = f"The factor over {joined([quoted(owner.node(key)) for key in scope])}"
        if scope not in before or scope not in after:
            yield f"{what} was {'added' if scope in after else 'removed'}"
        elif before[scope].shape != after[scope].shape or rows_differ(
            before[scope].reshape(1, -1), after[scope].reshape(1, -1)
        ):
            yield f"{what} changed"


def _steps(network: Network) -> str:
    timeline = network.timeline
    return f"{counted(timeline.steps, 'step')} called {timeline.unit}" if timeline else ""


def _parameters(old: Network, new: Network) -> Iterator[str]:
    was, now = ({each.name: each for each in side.parameters} for side in (old, new))
    for name, each in {**was, **now}.items():
        if name not in was or name not in now:
            verb = "added" if name in now else "removed"
            yield f"Parameter {verb}: {quoted(name)}, {each.with_unit()}"
        else:
            if (before := was[name].with_unit()) != each.with_unit():
                yield f"Parameter {quoted(name)}: {before} → {each.with_unit()}"
            yield from reworded(f"Source of {quoted(name)}", was[name].source, each.source)


def _factors(network: Network) -> dict[tuple[NodeKey, ...], Floats]:
    """The product of the factors over each set of nodes, with nodes and states in order of key."""
    products: dict[tuple[NodeKey, ...], Floats] = {}
    for factor in network.factors or ():
        orders = [np.argsort(network.node(key).state_keys) for key in factor.nodes]
        values = factor.values.reshape([len(order) for order in orders])[np.ix_(*orders)]
        scope = tuple(sorted(factor.nodes))
        products[scope] = products.get(scope, 1.0) * values.transpose(np.argsort(factor.nodes))
    return products
