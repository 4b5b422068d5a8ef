"""The same model under other keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from jtdesk.model.address import address_of
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.expectations import carried
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Finding, Force, Hold, Is, IsNot, Likelihood, map_findings
from jtdesk.model.network import Network
from jtdesk.model.node import KeyMap, Node, NodeKey, StateKey

_Value = TypeVar("_Value")
_States = Mapping[StateKey, StateKey]


@dataclass(frozen=True)
class Rekeying:
    """The new key of every node and state, by the old keys."""

    nodes: Mapping[NodeKey, NodeKey]
    states: Mapping[NodeKey, _States]

    def network(self, network: Network) -> Network:
        """Of the diagram, only the positions come along. Entered findings and versions do not."""
        factors = network.factors and tuple(
            Factor(tuple(self.nodes[key] for key in each.nodes), each.values)
            for each in network.factors
        )
        return Network(
            tuple(map(self._node, network.nodes)),
            factors,
            network.title,
            network.description,
            Diagram(_keyed(network.diagram.positions, self.nodes)),
            cases=tuple(self._case(network, case) for case in network.cases),
            cost_unit=network.cost_unit,
            parameters=network.parameters,
            cost_rate=network.cost_rate,
            timeline=network.timeline,
        )

    def _node(self, node: Node) -> Node:
        own = self.states[node.key]
        return replace(
            node,
            key=self.nodes[node.key],
            states=tuple(replace(state, key=own[state.key]) for state in node.states),
            parents=tuple(self.nodes[key] for key in node.parents),
            trends=_keyed(node.trends, self.nodes),
            definition=node.definition.remap(KeyMap(self.nodes, self.states, own)),
            clone=node.clone and replace(node.clone, node=self.nodes[node.clone.node]),
        )

    def _case(self, network: Network, case: Case) -> Case:
        addresses: dict[NodeKey, NodeKey] = {}

        def states_at(address: NodeKey) -> _States:
            key, step = network.locate(address)
            addresses[address] = address_of(self.nodes[key], step)
            return self.states[key]

        def heir(address: NodeKey, state: StateKey) -> tuple[NodeKey, StateKey]:
            state = states_at(address)[state]
            return addresses[address], state

        findings = map_findings(
            case.findings, lambda at, each: _finding(each, states_at(at)), addresses
        )
        expectations = filter(None, (carried(each, heir) for each in case.expectations))
        return replace(case, findings=findings, expectations=tuple(expectations))


def _finding(finding: Finding, states: _States) -> Finding:
    match finding:
        case Is(state) | Force(state):
            return replace(finding, state=states[state])
        case IsNot(excluded):
            return replace(finding, states=frozenset(states[key] for key in excluded))
        case Likelihood(weights) | Hold(weights):
            return replace(finding, weights=_keyed(weights, states))


def _keyed(values: Mapping[int, _Value], keys: Mapping[int, int]) -> dict[int, _Value]:
    return {keys[key]: value for key, value in values.items() if key in keys}
