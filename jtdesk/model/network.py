"""A whole model, as one immutable value."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from jtdesk.model.address import address_of, key_and_step
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Evidence, Is
from jtdesk.model.graphs import reachable
from jtdesk.model.named_parameter import NamedParameter, NamedValues
from jtdesk.model.names import loose
from jtdesk.model.node import Clone, Family, Node, NodeKey, NodeKind, StateKey
from jtdesk.model.reply import Comment, Questionnaire
from jtdesk.model.table import Table, table_of
from jtdesk.model.timeline import Timeline
from jtdesk.model.version import Version

OF_NODES = "index", "by_name", "children", "cause_nodes", "decisions", "utilities", "complaint"
"""Cached properties that rest on the nodes alone, and so outlast a click or a move."""
_KEPT = *OF_NODES, "clones", "_unrolling", "_linked_sets", "_identity"
_RARE = "cause_nodes", "decisions", "utilities", "complaint", "clones"


@dataclass(frozen=True, repr=False)
class Network:
    """Edits keep a network sound. One built from outside data must pass `validation.validate`."""

    nodes: tuple[Node, ...] = ()
    factors: tuple[Factor, ...] | None = None
    """Present in a Markov random field, whose nodes have no parents and whose tables are unused."""
    title: str = ""
    description: str = ""
    diagram: Diagram = field(default_factory=Diagram)
    findings: Evidence = field(default_factory=dict)
    """Those entered in the window. The engine uses only the findings that it is handed."""
    cases: tuple[Case, ...] = ()
    versions: tuple[Version, ...] = ()
    """The oldest first."""
    next_key: int = field(default=0, compare=False)
    """Above the key of every deleted node and state, so that nothing new can pass for one."""
    cost_unit: str = ""
    """What the checks' costs are in, such as "€" or "minutes"."""
    parameters: tuple[NamedParameter, ...] = ()
    sheet: str = ""
    """What the last imported fault sheet said, as `files/sheets/import_record.py` writes it."""
    cost_rate: float | None = None
    """The utility that one `cost_unit` is worth, if stated. Read `utility_per_cost`."""
    identity: str = field(default="", compare=False)
    """Read `identity.identity_of`."""
    case_matching: str = ""
    """How case files' columns and values were matched, as JSON."""
    comments: tuple[Comment, ...] = ()
    questionnaires: tuple[Questionnaire, ...] = ()
    timeline: Timeline | None = None
    """Of a model with time. Its findings then go by address, and `unroll` gives what to ask."""
    template: Network | None = field(default=None, compare=False)
    """Of an unrolled network: the model with time that it came from."""
    now: int = field(default=0, compare=False)
    """Of an unrolled network: the step at which causes and checks are marked."""

    def __repr__(self) -> str:
        return f"<Network {self.title!r}: {len(self.nodes)} nodes>"

    @property
    def is_undirected(self) -> bool:
        return self.factors is not None

    @property
    def can_edit_arcs(self) -> bool:
        return not self.is_undirected

    @property
    def can_regroup_states(self) -> bool:
        """Whether states can be merged and split, which needs tables to share out."""
        return not self.is_undirected

    @property
    def can_force(self) -> bool:
        """Whether a node can be set by an intervention, which cuts its incoming arcs."""
        return not self.is_undirected

    @property
    def defined_nodes(self) -> tuple[Node, ...]:
        """Those whose definitions are in use, which in a Markov random field is none."""
        return () if self.is_undirected else self.nodes

    def is_unfinished(self, node: Node) -> bool:
        """Whether beliefs rest on placeholders in the node's definition."""
        return node.definition.is_provisional and not self.is_undirected

    @cached_property
    def index(self) -> dict[NodeKey, int]:
        """Each node's position in `nodes`."""
        return {node.key: position for position, node in enumerate(self.nodes)}

    @cached_property
    def by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def named_values(self) -> NamedValues:
        return {loose(each.name): each.value for each in self.parameters}

    @cached_property
    def children(self) -> dict[NodeKey, list[NodeKey]]:
        children: dict[NodeKey, list[NodeKey]] = {node.key: [] for node in self.nodes}
        for node in self.nodes:
            for parent in node.parents:
                children[parent].append(node.key)
        return children

    @cached_property
    def chance_children(self) -> dict[NodeKey, list[NodeKey]]:
        chance = {node.key for node in self._of_kind(NodeKind.CHANCE)}
        return {key: [k for k in own if k in chance] for key, own in self.children.items()}

    @cached_property
    def cause_nodes(self) -> list[Node]:
        return [*{n.key: n for n in self.nodes for state in n.states if state.is_cause}.values()]

    @cached_property
    def decisions(self) -> tuple[Node, ...]:
        """As listed. `decisions.order.decision_order` has the order in which they are made."""
        return self._of_kind(NodeKind.DECISION)

    @cached_property
    def utilities(self) -> tuple[Node, ...]:
        return self._of_kind(NodeKind.UTILITY)

    def _of_kind(self, kind: NodeKind) -> tuple[Node, ...]:
        return tuple([node for node in self.nodes if node.definition.kind is kind])

    @property
    def is_influence_diagram(self) -> bool:
        return bool(self.decisions or self.utilities)

    @cached_property
    def final_utilities(self) -> tuple[Node, ...]:
        """Those that no other combines. Their sum is the total utility."""
        return tuple([node for node in self.utilities if not self.children[node.key]])

    @property
    def utility_unit(self) -> str:
        return next((node.unit for node in self.final_utilities if node.unit), "")

    @property
    def utility_per_cost(self) -> float | None:
        """None if costs and utilities are in different units, and no rate has been given."""
        return 1.0 if is_same_unit(self.cost_unit, self.utility_unit) else self.cost_rate

    @property
    def has_costs(self) -> bool:
        return any(node.cost is not None or node.repair_cost is not None for node in self.nodes)

    @cached_property
    def complaint(self) -> Mapping[NodeKey, Is]:
        """The finding that starts every case. Empty if the model has none."""
        return {n.key: Is(s.key) for n in self.nodes for s in n.states if s.is_complaint}

    def node(self, key: NodeKey) -> Node:
        """An address gives the node under its name at that step, but with its own parents."""
        try:
            return self.nodes[self.index[key]]
        except KeyError:
            own, step = self.locate(key)
            if self.timeline is None or step is None:
                raise
            return self.timeline.node_at(self.nodes[self.index[own]], step)

    @cached_property
    def clones(self) -> dict[Clone, Node]:
        return {node.clone: node for node in self.nodes if node.clone}

    @cached_property
    def originals(self) -> tuple[Node, ...]:
        """The nodes that the user sees: all but the clones."""
        return tuple([n for n in self.nodes if not n.clone]) if self.timeline else self.nodes

    def original(self, address: NodeKey) -> NodeKey:
        """The node that an address or a clone stands for. Any other key stays as it is."""
        if self.timeline is None:
            return address
        key = key_and_step(address)[0]
        return clone.node if key in self.index and (clone := self.node(key).clone) else key

    @property
    def present_nodes(self) -> Sequence[Node]:
        """All nodes. Of an unrolled network, only those outside time or at the step `now`."""
        if (model := self.template) is None:
            return self.nodes
        keys = (model.address(node.key, self.now) for node in model.originals)
        return [self.node(key) for key in keys if key in self.index]

    def is_timed(self, node: Node) -> bool:
        """Whether the node recurs at every step."""
        return self.timeline is not None and not (node.is_static or node.clone)

    def locate(self, address: NodeKey) -> tuple[NodeKey, int | None]:
        """The key and the step of an address."""
        return (address, None) if self.timeline is None else key_and_step(address)

    def has(self, address: NodeKey) -> bool:
        """Whether a finding can be at this address."""
        key, step = self.locate(address)
        if self.timeline is None or key not in self.index:
            return key in self.index
        node = self.node(key)
        return (
            node.is_static if step is None else self.is_timed(node) and step < self.timeline.steps
        )

    def address(self, key: NodeKey, step: int) -> NodeKey:
        """What a node stands for at this step. An address stays as it is."""
        if self.timeline is None or key not in self.index or (node := self.node(key)).is_static:
            return key
        if (clone := node.clone) is None:
            return address_of(key, step)
        step = step + clone.step if clone.step < 0 else clone.step
        return key if step < 0 else address_of(clone.node, step)

    def new_node_keys(self) -> Iterator[NodeKey]:
        return itertools.count(max(self.next_key, max(self.index, default=-1) + 1))

    def new_state_keys(self, key: NodeKey) -> Iterator[StateKey]:
        return itertools.count(max(self.next_key, max(self.node(key).state_keys) + 1))

    def following(self, old: Network) -> Network:
        """This network as the successor of `old`: the keys that it lacks are never used again."""
        lost = [self.next_key - 1, old.next_key - 1]
        if old.nodes is self.nodes:
            self._keep(old, _KEPT)
        for node in () if old.nodes is self.nodes else self._changed_since(old):
            if (at := self.index.get(node.key)) is None:
                lost += [node.key, *node.state_keys]
            elif (now := self.nodes[at]).states is not node.states:
                lost += node.state_positions.keys() - now.state_positions.keys()
        if max(lost) < self.next_key:
            return self
        return replace(self, next_key=max(lost) + 1).following(self)

    def _changed_since(self, old: Network) -> list[Node]:
        """The old nodes that are no longer in their places. What the edit left true is kept."""
        pairs = [(a, b) for a, b in itertools.zip_longest(old.nodes, self.nodes) if a is not b]
        if all(a and b and (a.key, a.parents) == (b.key, b.parents) for a, b in pairs):
            self._keep(old, ("index", "children"))
        if len(pairs) < len(self.nodes) / 10:
            edited = Network(tuple([node for pair in pairs for node in pair if node]))
            self._keep(old, [name for name in _RARE if not getattr(edited, name)])
        return [node for node, _ in pairs if node]

    def _keep(self, old: Network, cached: Iterable[str]) -> None:
        vars(self).update({name: vars(old)[name] for name in cached if name in vars(old)})

    def family(self, key: NodeKey) -> Family:
        node = self.node(key)
        return Family(node, tuple([self.node(parent) for parent in node.parents]))

    def families(self) -> list[Family]:
        nodes, index = self.nodes, self.index
        return [Family(node, tuple([nodes[index[key]] for key in node.parents])) for node in nodes]

    def table(self, key: NodeKey) -> Table:
        """The node's full table; a recipe works it out on each call."""
        definition = self.node(key).definition
        return definition if isinstance(definition, Table) else table_of(self.family(key))

    def arcs(self) -> Iterator[tuple[NodeKey, NodeKey]]:
        """Every (parent, child)."""
        return ((parent, node.key) for node in self.nodes for parent in node.parents)

    def edges(self) -> set[tuple[NodeKey, NodeKey]]:
        """Every pair of nodes that share a factor, the lower key first."""
        scopes = (factor.nodes for factor in self.factors or ())
        return {(a, b) for scope in scopes for a in scope for b in scope if a < b}

    def arcs_or_edges(self) -> list[tuple[NodeKey, NodeKey]]:
        """What is drawn between nodes: the arcs, or the edges of a Markov random field."""
        return sorted(self.edges()) if self.is_undirected else list(self.arcs())

    def with_ancestors(self, keys: Iterable[NodeKey]) -> set[NodeKey]:
        return reachable(keys, lambda key: self.node(key).parents)

    def with_descendants(self, keys: Iterable[NodeKey]) -> set[NodeKey]:
        return reachable(keys, self.children.__getitem__)


def is_same_unit(one: str, other: str) -> bool:
    """Case counts, as in mW and MW."""
    return one.split() == other.split()
