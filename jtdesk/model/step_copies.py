"""The copies of a model's nodes for all its steps."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from jtdesk.model.address import STEP_STRIDE, address_of
from jtdesk.model.network import OF_NODES, Network
from jtdesk.model.node import Clone, KeyMap, Node, NodeKey, NodeKind
from jtdesk.model.recipes.recipe import standing_for
from jtdesk.model.time_rules import check_unrolled_size, first_steps, lag_of
from jtdesk.model.timeline import unmarked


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


class Steps:
    """It is kept with the network, and passed on for as long as the nodes stay the same."""

    def __init__(self, network: Network) -> None:
        assert network.timeline is not None
        self.timeline = timeline = network.timeline
        self._template = Network(network.nodes, timeline=timeline)
        self._timed = [node for node in network.nodes if network.is_timed(node)]
        past = [node for node in network.nodes if timeline.has_past and node.clone]
        static = [node for node in network.nodes if node.is_static]
        self._start = len(static) + len(past)
        check_unrolled_size(network)
        columns = [self._copies(node) for node in self._timed]
        self._nodes = (
            *(self._placed(node, node, timeline.steps - 1) for node in static),
            *(self._past(node) for node in past),
            *itertools.chain.from_iterable(zip(*columns, strict=True)),
        )
        self._marked: tuple[int, Network] | None = None

    def marked(self, now: int) -> Network:
        """With causes, checks and the complaint at this step."""
        if (kept := self._marked) is None or kept[0] != now:
            start = self._start + now * len(self._timed)
            end = start + len(self._timed)
            own = (
                replace(each, states=node.states, check=node.check, repair_cost=node.repair_cost)
                for each, node in zip(self._nodes[start:end], self._timed, strict=True)
            )
            network = Network((*self._nodes[:start], *own, *self._nodes[end:]))
            if kept is not None:
                # Only the marked steps differ, and going through all would stall the slider.
                old, count = kept[1], len(self._timed)
                left = self._nodes[self._start + kept[0] * count :][:count]
                moved = {node.name: node for node in (*left, *network.nodes[start:end])}
                vars(network).update(
                    {name: () for name in ("decisions", "utilities") if not getattr(old, name)},
                    index=old.index,
                    children=old.children,
                    by_name=old.by_name | moved,
                )
            for name in OF_NODES:
                getattr(network, name)
            kept = self._marked = now, network
        return kept[1]

    def _copies(self, node: Node) -> Iterator[Node]:
        """The node at each step."""
        template, timeline = self._template, self.timeline
        bare = replace(node, states=unmarked(node.states), check=None, repair_cost=None)
        # From this step on, a copy differs from the one before only in its addresses.
        regular = max([1, *(lag_of(template.node(key)) for key in node.parents)])
        for step in range(min(regular + 1, timeline.steps)):
            source = source_of(template, address_of(node.key, step))
            yield (last := self._placed(timeline.node_at(bare, step), source, step))
        family, fields = template.family(node.key), {**vars(last), "state_keys": last.state_keys}
        for step in range(regular + 1, timeline.steps):
            shift = (step - regular) * STEP_STRIDE
            keys = {key: key if key < STEP_STRIDE else key + shift for key in last.parents}
            # `replace` would take most of the time of compiling a long model.
            copy = object.__new__(Node)
            vars(copy).update(
                fields,
                **timeline.names_at(node, step),
                parents=tuple(keys.values()),
                definition=standing_for(last.definition.remap(KeyMap(keys)), family),
                trends=last.trends and {keys[key]: way for key, way in last.trends.items()},
            )
            yield copy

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
        order = self._earlier_decisions(source, step) if is_decision else []
        is_shared = not (source.is_static or is_decision)
        return replace(
            node,
            parents=tuple(dict.fromkeys([*parents.values(), *order])),
            definition=standing_for(
                source.definition.remap(KeyMap(parents)), template.family(source.key)
            ),
            trends={parents[key]: way for key, way in source.trends.items()},
            expressions=source.expressions,
            fit=source.fit,
            link=source.key if is_shared and source.link is None else source.link,
            is_static=False,
        )

    def _earlier_decisions(self, decision: Node, step: int) -> list[NodeKey]:
        """Decisions go step by step. One outside time comes first, or last if it reads a step."""
        template = self._template
        timed = [node.key for node in template.decisions if not node.is_static]
        late = template.with_descendants(node.key for node in self._timed)
        if decision.is_static:
            return [address_of(key, step) for key in timed] if decision.key in late else []
        if step:
            return [address_of(key, step - 1) for key in timed]
        return [node.key for node in template.decisions if node.key not in late]
