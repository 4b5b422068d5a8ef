"""A Builder's parents from the step before, and its definitions for the first step."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from jtdesk.model.building.arguments import as_list, as_name
from jtdesk.model.building.parts import NetworkParts, naming
from jtdesk.model.building.states import continuous_states, read_states
from jtdesk.model.edits.clones import clone_node
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Clone, Family, Node, NodeKey, NodeKind
from jtdesk.model.table import Table
from jtdesk.model.timeline import unmarked

_BEFORE = "@-1"


class TimedParts(NetworkParts):
    def announce(self, name: str, states: Iterable[str] | Mapping[str, str] | None = None) -> None:
        """Let "name@-1" be a parent before that node is added. A number has no `states`."""
        with naming("Node", name):
            if (name := as_name("Its identifier", name)) in {**self._nodes, **self._announced}:
                raise ModelError(f"Another node has the identifier “{name}”.")
            listed = continuous_states(()) if states is None else read_states(states, None, None)
        node = Node(self._node_key, name, listed, Table.unfilled(1, 1))
        self._announced[name] = replace(node, is_continuous=states is None)
        self._node_key += 1

    def _key_for(self, name: str) -> NodeKey:
        return self._announced[name].key if name in self._announced else self._node_key

    def _parents(self, node: Node, names: object) -> tuple[Node, ...]:
        """A clone that is new among them is not yet added."""
        if (known := self._announced.get(node.name)) and known.states != unmarked(node.states):
            raise ModelError("It was announced with other states.")
        listed = as_list("parents", names)
        if self._start.timeline is None or not any("@" in str(each) for each in listed):
            return self._listed("parents", listed)
        keys = enumerate(listed, self._node_key + 1)
        parents = tuple(self._parent(node, name, key) for key, name in keys)
        if len({parent.name for parent in parents}) < len(parents):
            raise ModelError("Its parents list a node twice.")
        return parents

    def _parent(self, child: Node, name: object, key: NodeKey) -> Node:
        if not (isinstance(name, str) and "@" in name):
            return self._node(name)
        if not name.endswith(_BEFORE):
            raise ModelError(f"The parent “{name}” must be of this step, or end in {_BEFORE}.")
        own = name.removesuffix(_BEFORE)
        original = child if own == child.name else self._announced.get(own) or self._node(own)
        for node in (node for node in (original, child) if node.is_static):
            raise ModelError(f"“{node.name}” is outside time, so it has no step before.")
        clone = Clone(original.key, -1)
        known = next((each for each in self._nodes.values() if each.clone == clone), None)
        return known or self._clone(original, clone, key)

    def _clone(self, original: Node, clone: Clone, key: NodeKey) -> Node:
        assert self._start.timeline is not None
        return clone_node(self._start.timeline, original, clone, key, self._nodes)

    def _clones(self, family: Family, first: Callable[[Family], Node] | None) -> list[Node]:
        """The family's new clones. `first` defines the node for the first step."""
        node, timeline = family.node, self._start.timeline
        earlier = [parent for parent in family.parents if parent.clone]
        new = [each for each in earlier if each.name not in self._nodes]
        if first is None:
            needs_one = timeline is not None and not timeline.has_past and earlier
            if (
                needs_one
                and node.kind is not NodeKind.DECISION
                and not node.definition.is_provisional
            ):
                raise ModelError("It has a parent from the step before, so it also needs `first`.")
            return new
        if not earlier:
            raise ModelError("Only a node with a parent from the step before takes `first`.")
        parents = tuple(parent for parent in family.parents if not parent.clone)
        key = self._node_key + len(family.parents) + 1
        own = replace(node, parents=tuple(parent.key for parent in parents), trends={})
        return [*new, self._clone(first(Family(own, parents)), Clone(node.key, 0), key)]
