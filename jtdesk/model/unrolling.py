"""A model with time as an ordinary network, with a node for each step.

Every question is asked of that network. Its keys are addresses, and the nodes that have one
definition are linked.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jtdesk.model import limits
from jtdesk.model.address import address_of, key_and_step
from jtdesk.model.diagram import Diagram
from jtdesk.model.errors import LimitError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import OF_NODES, Network
from jtdesk.model.node import Clone, KeyMap, Node, NodeKey, NodeKind
from jtdesk.model.time_rules import first_steps, lag_of
from jtdesk.model.timeline import unmarked

_STEP_GAP = 260.0
"""Between the rightmost node of a step and the leftmost of the next, in the diagram."""


def unroll(
    network: Network, now: int | None = None, drawn: bool = False, findings: Evidence | None = None
) -> Network:
    """A model without time is returned as it is.

    Causes, checks and the complaint are marked only at the step `now`, by default the last.
    The nodes have positions only if they are to be `drawn`. `findings` replace the model's.
    """
    if (timeline := network.timeline) is None:
        return network
    kept = vars(network).get("_unrolling")
    if kept is None or kept.timeline != timeline:
        kept = vars(network)["_unrolling"] = _Unrolling(network)
    marked = kept.marked(timeline.steps - 1 if now is None else now)
    diagram = _diagram(network, marked) if drawn else Diagram()
    flat = replace(
        network,
        nodes=marked.nodes,
        diagram=diagram,
        findings=network.findings if findings is None else findings,
        timeline=None,
        template=network,
    )
    vars(flat)["_steps"] = kept
    return flat.following(marked)


def has_same_steps(one: Network, other: Network) -> bool:
    """Whether both are unrolled from the same nodes, so that at most their marks differ."""
    return vars(one).get("_steps", one) is vars(other).get("_steps")


def known_at(evidence: Evidence, step: int) -> Evidence:
    """The findings of a model with time, without those of later steps."""
    return {at: each for at, each in evidence.items() if (key_and_step(at)[1] or 0) <= step}


def latest_step(addresses: Iterable[NodeKey]) -> int:
    return max((key_and_step(each)[1] or 0 for each in addresses), default=0)


def source_of(template: Network, address: NodeKey) -> Node:
    """The node of the model with time whose definition serves at this address."""
    key, step = template.locate(address)
    node = template.node(key)
    if step is None:
        return node
    starts = [each for each in first_steps(template, node) if each <= step]
    own_start = max((lag_of(template.node(each)) for each in node.parents), default=0)
    start = 0 if step == 0 else starts[-1] if starts and step < own_start else None
    return node if start is None else template.clones.get(Clone(key, start), node)


def with_definitions_of(template: Network, flat: Network) -> Network:
    """The model with time, after definitions or named parameters were changed in `flat`.

    That came from `unroll(template)`. Of the changed nodes with one source, the first counts.
    """
    before, changed = unroll(template), dict[NodeKey, Node]()
    for node in flat.nodes:
        old = before.node(node.key)
        if node.definition is old.definition and node.fit is old.fit:
            continue
        if (source := source_of(template, node.key)).key not in changed:
            keys = KeyMap(dict(zip(node.parents, source.parents, strict=True)))
            definition = node.definition.remap(keys)
            changed[source.key] = replace(
                source, definition=definition, expressions=node.expressions, fit=node.fit
            )
    nodes = tuple([changed.get(node.key, node) for node in template.nodes])
    return replace(template, nodes=nodes, parameters=flat.parameters)


class _Unrolling:
    """It is kept with the network, and passed on for as long as the nodes stay the same."""

    def __init__(self, network: Network) -> None:
        assert network.timeline is not None
        self.timeline = timeline = network.timeline
        self._template = Network(network.nodes, timeline=timeline)
        self._timed = [node for node in network.nodes if network.is_timed(node)]
        past = [node for node in network.nodes if timeline.has_past and node.clone]
        static = [node for node in network.nodes if node.is_static]
        room = limits.NODES - len(past) - len(static)
        if len(self._timed) * timeline.steps > room:
            raise LimitError(
                f"With {timeline.steps:,} steps the model has more than {limits.NODES:,} nodes, "
                f"which is the limit. {room // len(self._timed):,} steps fit."
            )
        self._start = len(static) + len(past)
        bare = [
            replace(node, states=unmarked(node.states), check=None, repair_cost=None)
            for node in self._timed
        ]
        self._nodes = (
            *(self._placed(node, node, timeline.steps - 1) for node in static),
            *(self._past(node) for node in past),
            *(node for step in range(timeline.steps) for node in self._step(bare, step)),
        )
        self._marked: tuple[int, Network] | None = None

    def marked(self, now: int) -> Network:
        if (kept := self._marked) is None or kept[0] != now:
            start = self._start + now * len(self._timed)
            end = start + len(self._timed)
            own = (
                replace(each, states=node.states, check=node.check, repair_cost=node.repair_cost)
                for each, node in zip(self._nodes[start:end], self._timed, strict=True)
            )
            network = Network((*self._nodes[:start], *own, *self._nodes[end:]))
            if kept is not None:
                vars(network).update(index=kept[1].index, children=kept[1].children)
            for name in OF_NODES:
                getattr(network, name)
            kept = self._marked = now, network
        return kept[1]

    def _step(self, nodes: list[Node], step: int) -> Iterator[Node]:
        for node in nodes:
            source = source_of(self._template, address_of(node.key, step))
            yield self._placed(self.timeline.node_at(node, step), source, step)

    def _past(self, clone: Node) -> Node:
        assert clone.clone is not None
        name = f"{self._template.node(clone.clone.node).name}@-1"
        title = self._template.node(clone.clone.node).label
        title = f"{title} (before the first {self.timeline.unit})"
        return replace(clone, name=name, title=title, clone=None)

    def _placed(self, node: Node, source: Node, step: int) -> Node:
        """The node with the source's definition, and its parents as they are at this step."""
        template, known = self._template, source.parents
        is_decision = source.kind is NodeKind.DECISION
        if is_decision:
            known = tuple([key for key in known if lag_of(template.node(key)) <= step])
        parents = {key: template.address(key, step) for key in known}
        order = self._earlier_decision(source, step) if is_decision else []
        is_shared = not (source.is_static or is_decision)
        return replace(
            node,
            parents=tuple(dict.fromkeys([*parents.values(), *order])),
            definition=source.definition.remap(KeyMap(parents)),
            trends={parents[key]: way for key, way in source.trends.items()},
            expressions=source.expressions,
            fit=source.fit,
            link=source.key if is_shared and source.link is None else source.link,
            is_static=False,
        )

    def _earlier_decision(self, decision: Node, step: int) -> list[NodeKey]:
        """The decisions of a step come after all those of the step before."""
        others = [node for node in self._template.decisions if not node.is_static]
        if decision.is_static or step == 0:
            return []
        return [address_of(node.key, step - 1) for node in others]


def _diagram(network: Network, flat: Network) -> Diagram:
    """The steps side by side. Nodes outside time stay where they are."""
    old, positions, colours = network.diagram, {}, {}
    across = [x for x, _ in old.positions.values()]
    width = max(across, default=0) - min(across, default=0) + _STEP_GAP
    for node in flat.nodes:
        key, step = key_and_step(node.key)
        if (clone := network.node(key).clone) is not None:
            key, step = clone.node, -1
        if key in old.positions:
            x, y = old.positions[key]
            positions[node.key] = x + width * (step or 0), y
        if key in old.colours:
            colours[node.key] = old.colours[key]
    return Diagram(positions, colours, old.notes)
