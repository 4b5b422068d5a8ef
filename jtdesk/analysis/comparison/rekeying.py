"""The same model under other keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from jtdesk.model.diagram import Diagram
from jtdesk.model.expectations import carried
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Finding, Force, Hold, Is, IsNot, Likelihood
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Node, NodeKey, StateKey
from jtdesk.model.recipes.chosen import Chosen
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.formula.words import OWN
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.ranked import Ranked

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
            tuple(self._node(network, node) for node in network.nodes),
            factors,
            network.title,
            network.description,
            Diagram(_keyed(network.diagram.positions, self.nodes)),
            cases=tuple(map(self._case, network.cases)),
        )

    def _node(self, network: Network, node: Node) -> Node:
        own, definition = self.states[node.key], node.definition
        family = (self.states[key] for key in (node.key, *node.parents))
        if any(old != new for states in family for old, new in states.items()):
            definition = self._restated(definition, own) or network.table(node.key)
        return replace(
            node,
            key=self.nodes[node.key],
            states=tuple(replace(state, key=own[state.key]) for state in node.states),
            parents=tuple(self.nodes[key] for key in node.parents),
            trends=_keyed(node.trends, self.nodes),
            definition=definition.rekeyed(self.nodes),
        )

    def _restated(self, recipe: Definition, own: _States) -> Definition | None:
        """A recipe with its states' new keys. Negative keys are markers, and stay."""

        def of(node: NodeKey) -> _States:
            return own if node == OWN else self.states.get(node, {})

        def per_parent(
            values: Mapping[NodeKey, Mapping[StateKey, _Value]],
        ) -> dict[NodeKey, dict[StateKey, _Value]]:
            return {node: _keyed(each, of(node)) for node, each in values.items()}

        match recipe:
            case Chosen(chosen):
                return Chosen(np.array([own.get(key, key) for key in chosen.tolist()], np.int64))
            case NoisyMax(levels, _, effects):
                levels = tuple(own[key] for key in levels)
                gate = replace(recipe, levels=levels, effects=per_parent(effects))
                return gate.with_examples_moved(lambda node, key: _keyed({key: key}, of(node)))
            case Logic(rule, count, inputs, yes, no):
                inputs = {node: tuple(of(node)[key] for key in inputs[node]) for node in inputs}
                return Logic(rule, count, inputs, own.get(yes, yes), own.get(no, no))
            case Ranked(_, ranks, steps):
                return replace(recipe, ranks=per_parent(ranks), levels=_keyed(steps, own))
            case Interpolated(_, ranks, best, worst):
                best, worst = _keyed(best, own), _keyed(worst, own)
                return replace(recipe, ranks=per_parent(ranks), best=best, worst=worst)
            case Formula(words, scales, yes):
                words = tuple(replace(w, state=of(w.node).get(w.state, w.state)) for w in words)
                return replace(
                    recipe, words=words, scales=per_parent(scales), if_true=own.get(yes, yes)
                )
        return None

    def _case(self, case: Case) -> Case:
        def heir(node: NodeKey, state: StateKey) -> tuple[NodeKey, StateKey]:
            return self.nodes[node], self.states[node][state]

        findings = {
            self.nodes[key]: _finding(each, self.states[key]) for key, each in case.findings.items()
        }
        expectations = filter(None, (carried(each, heir) for each in case.expectations))
        return replace(case, findings=findings, expectations=tuple(expectations))


def _finding(finding: Finding, states: _States) -> Finding:
    match finding:
        case Is(state) | Force(state):
            return replace(finding, state=states[state])
        case IsNot(excluded):
            return IsNot(frozenset(states[key] for key in excluded))
        case Likelihood(weights) | Hold(weights):
            return replace(finding, weights=_keyed(weights, states))


def _keyed(values: Mapping[int, _Value], keys: Mapping[int, int]) -> dict[int, _Value]:
    return {keys[key]: value for key, value in values.items() if key in keys}
