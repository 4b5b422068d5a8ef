"""The nodes that records of repairs tell of, beyond the model's own.

After each repair the machine was tried, and the complaint drawn anew. So a try is a finding on a
copy of the complaint, below copies of whatever leads there from the repaired causes. Tries after
the same repairs share their copies, and every copy shares its node's numbers.

Work orders exist only where there was a fault. If no complaint says so, an OR gate over the causes
does, so that they can be taken as selected records.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jtdesk.analysis.data.spool import SpooledCases
from jtdesk.model.arrays import Integers
from jtdesk.model.case_rows import MISSING, CaseRows
from jtdesk.model.network import Network
from jtdesk.model.node import KeyMap, Node, NodeKey, State
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.repairs import healthy_state, put_right
from jtdesk.model.validation import parents_first


class RepairRecords:
    def __init__(self, network: Network, cases: SpooledCases) -> None:
        self._model, self._keys = network, network.new_node_keys()
        self._added: dict[tuple[NodeKey, tuple[NodeKey, ...]], Node] = {}
        """By the original's key and their own parents. A repaired cause has none."""
        relevant = network.with_ancestors(network.complaint)
        self._leading = [network.node(key) for key in parents_first(network) if key in relevant]
        for _ in (each for block in cases for each in self._tries(block)):
            pass
        self.added = {node.key: original for (original, _), node in self._added.items()}
        """By each added node, the one that it is a version of."""
        is_selected = cases.named and network.complaint.keys().isdisjoint(cases.seen)
        self._gate = _any_fault(network, next(self._keys)) if is_selected else None
        nodes = *self._added.values(), *filter(None, [self._gate])
        self.network = replace(network, nodes=(*network.nodes, *nodes)) if nodes else network

    @property
    def copies(self) -> Iterator[tuple[NodeKey, NodeKey]]:
        """Each one that is drawn anew, after its original."""
        return ((key, node.key) for (key, parents), node in self._added.items() if parents)

    def _tries(self, cases: CaseRows) -> Iterator[tuple[int, Node, bool]]:
        """Each try's row and its copy of the complaint, and whether that was gone."""
        keys, places = list(cases.repairs), np.array(list(cases.repairs.values())).T
        for row in np.flatnonzero(places.any(axis=-1)).tolist():
            now, done = {node.key: node for node in self._leading}, set[NodeKey]()
            for at in sorted(np.flatnonzero(places[row]), key=lambda at: abs(places[row, at])):
                done.add(keys[at])
                if keys[at] in now and keys[at] not in self._model.complaint:
                    self._repair(now, keys[at], done)
                    yield from (
                        (row, now[key], places[row, at] < 0) for key in self._model.complaint
                    )

    def _repair(self, now: dict[NodeKey, Node], cause: NodeKey, done: set[NodeKey]) -> None:
        redrawn = {cause}
        for node in self._leading:
            if node.key == cause or not (node.key in done or redrawn.isdisjoint(node.parents)):
                redrawn.add(node.key)
                parents = () if node.key == cause else tuple(now[key].key for key in node.parents)
                if (node.key, parents) not in self._added:
                    self._added[node.key, parents] = _version(node, next(self._keys), parents)
                now[node.key] = self._added[node.key, parents]

    def extended(self, cases: CaseRows) -> CaseRows:
        """With columns for the added nodes."""
        index, likelihoods = self.network.index, dict(cases.likelihoods)
        width = len(index) - cases.states.shape[1]
        states = np.pad(cases.states, [(0, 0), (0, width)], constant_values=MISSING)
        for row, node, is_gone in self._tries(cases):
            complaint = self._model.node(self.added[node.key])
            possible = np.array([state.is_complaint != is_gone for state in complaint.states])
            if possible.sum() == 1:
                states[row, index[node.key]] = possible.argmax()
            else:
                likelihoods.setdefault(node.key, np.ones((len(cases), len(possible))))[row] = (
                    possible
                )
        is_tried = np.any(list(cases.repairs.values()), axis=0)
        for node in (node for node in self._added.values() if not node.parents):
            states[is_tried, index[node.key]] = self.network.table(node.key).probabilities.argmax()
        if self._gate:
            causes = self._model.cause_nodes
            signs = np.array([_signs(node)[states[:, index[node.key]]] for node in causes])
            states[(signs < 0).all(axis=0), -1], states[(signs > 0).any(axis=0), -1] = 1, 0
        return replace(cases, states=states, likelihoods=likelihoods)


def _signs(node: Node) -> Integers:
    """For each state 1 if it is a cause, or else -1; and 0 for MISSING."""
    return np.array([*(1 if state.is_cause else -1 for state in node.states), 0])


def _version(node: Node, key: NodeKey, parents: tuple[NodeKey, ...]) -> Node:
    """Without parents, as a repair leaves it."""
    if parents:
        moved = KeyMap(dict(zip(node.parents, parents, strict=True)))
        node = replace(node, parents=parents, definition=node.definition.remap(moved))
    else:
        healthy = healthy_state(node)
        assert healthy is not None
        node = put_right(node, healthy)
    states = tuple(replace(each, is_cause=False, is_complaint=False) for each in node.states)
    return replace(node, key=key, states=states, link=None, trends={})


def _any_fault(network: Network, key: NodeKey) -> Node:
    inputs = {n.key: tuple(state.key for state in n.cause_states) for n in network.cause_nodes}
    gate = Logic(Rule.ANY, 1, inputs, 0, 1)
    return Node(key, "Any fault", (State(0, "yes"), State(1, "no")), gate, tuple(inputs))
