"""Harms and benefits: actions against a cause, as a decision node and a table of utilities."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.layout.card_sizes import CARD_SIZE, GAP
from jtdesk.layout.free_space import FreeSpace
from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.utility import UNFILLED, UTILITY_STATES, UtilityTable
from jtdesk.model.edits.causes_and_checks import mark_cause, set_check
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.nodes import add_node, retitle_node
from jtdesk.model.edits.numbers import define
from jtdesk.model.edits.states import with_states
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Node, NodeKey, State, StateKey
from jtdesk.text.typed_numbers import Typed

_BLANK = Typed(UNFILLED)


class Action(NamedTuple):
    name: str
    present: Typed = _BLANK
    """Its outcome with the cause."""
    absent: Typed = _BLANK
    option: StateKey | None = None
    """None for a new action."""


@dataclass(frozen=True)
class Outcomes:
    cause: Cause
    question: str
    """The decision's title."""
    unit: str
    actions: Sequence[Action]
    cost_rate: float | None
    harms: Mapping[NodeKey, float]


def _grid(network: Network, cause: Cause) -> tuple[Node, list[list[int]], list[list[int]]] | None:
    """The table over just the decision and the cause, and each option's rows with and without."""
    if len(network.decisions) != 1:
        return None
    decision, at = network.decisions[0].key, cause.position(network)
    for node in network.utilities:
        if isinstance(table := node.definition, UtilityTable) and (
            set(node.parents) == {decision, cause.node}
        ):
            rows = np.arange(len(table.values)).reshape(network.family(node.key).parent_sizes)
            rows = rows if node.parents[0] == decision else rows.T
            others = np.delete(rows, at, axis=1)
            if all(len(np.unique(each)) == 1 for each in table.values[others]):
                return node, rows[:, [at]].tolist(), others.tolist()
    return None


def has_grid(network: Network, cause: Cause) -> bool:
    return _grid(network, cause) is not None


def causes_for_form(network: Network, causes: Sequence[Cause]) -> list[Cause]:
    """Those with outcomes first. None if the model's decision is more than the form can show."""
    caused = network.with_descendants(node.key for node in network.decisions)
    causes = [each for each in causes if each.node not in caused]
    if not network.utilities:
        return causes if len(network.decisions) < 2 else []
    known = [each for each in causes if has_grid(network, each)]
    return list(dict.fromkeys([*known, *causes])) if known else []


def outcomes_of(network: Network, cause: Cause) -> Outcomes:
    """As far as the model has them."""
    question, actions = "Treat?", [Action("Treat"), Action("Wait")]
    if network.decisions:
        question = network.decisions[0].label
        actions = [Action(each.label, option=each.key) for each in network.decisions[0].states]
    if grid := _grid(network, cause):
        node, *columns = grid
        values = list(map(float, node.definition.typed_numbers(network.family(node.key))))
        present, absent = (
            [Typed(values[rows[0]], node.expressions.get(rows[0], "")) for rows in column]
            for column in columns
        )
        actions = [
            action._replace(present=one, absent=other)
            for action, one, other in zip(actions, present, absent, strict=True)
        ]
    harms = {node.key: node.check.harm for node in network.nodes if node.check and node.check.harm}
    return Outcomes(cause, question, network.utility_unit, actions, network.cost_rate, harms)


def with_outcomes(network: Network, outcomes: Outcomes) -> Network:
    """The outcomes of a further cause get a utility of their own, which adds to the others."""
    cause, first_new = outcomes.cause, len(network.nodes)
    assert cause.state is not None
    if not network.decisions:
        network = _with_new(network, outcomes.question, definition=Decision())
    if (grid := _grid(network, cause)) is None:
        parents = network.decisions[0].key, cause.node
        table = UtilityTable.unfilled(math.prod(len(network.node(k).states) for k in parents))
        network = mark_cause(network, cause.node, cause.state, True)
        title = f"Outcome of {cause.label(network)}" if network.utilities else "Outcome"
        network = _with_new(
            network, title, definition=table, states=UTILITY_STATES, parents=parents
        )
    network = _with_utilities(_with_actions(network, outcomes), outcomes)
    if not grid or outcomes.unit != network.utility_unit:
        named = (replace(node, unit=outcomes.unit) for node in network.final_utilities)
        network = with_nodes(network, named)
    network = _placed(_with_harms(network, outcomes.harms), cause.node, network.nodes[first_new:])
    return replace(network, cost_rate=outcomes.cost_rate)


def _with_new(network: Network, title: str, **fields: object) -> Network:
    network = add_node(network, unused(title, {node.label for node in network.nodes}, " "))
    return with_nodes(network, [replace(network.nodes[-1], **fields)])  # type: ignore[arg-type]


def _with_actions(network: Network, outcomes: Outcomes) -> Network:
    node = network.decisions[0]
    new_keys, states = network.new_state_keys(node.key), []
    for action in outcomes.actions:
        old = State(next(new_keys), "") if action.option is None else node.state(action.option)
        states.append(old if old.label == action.name else replace(old, name=action.name, title=""))
    if tuple(states) != node.states:
        network = with_reshaped(network, with_states(node, states))
    if outcomes.question != node.label:
        network = retitle_node(network, node.key, outcomes.question)
    return network


def _with_utilities(network: Network, outcomes: Outcomes) -> Network:
    grid = _grid(network, outcomes.cause)
    assert grid is not None
    node, present, absent = grid
    cells = {
        row: typed
        for action, ones, others in zip(outcomes.actions, present, absent, strict=True)
        for rows, typed in ((ones, action.present), (others, action.absent))
        for row in rows
    }
    assert isinstance(node.definition, UtilityTable)
    table = node.definition.entered(list(cells), [each.value for each in cells.values()])
    network = define(network, node.key, table)
    expressions = {row: each.expression for row, each in cells.items() if each.expression}
    return with_nodes(network, [replace(network.node(node.key), expressions=expressions)])


def _with_harms(network: Network, harms: Mapping[NodeKey, float]) -> Network:
    for node in network.nodes:
        if (harm := harms.get(node.key) or None) != ((node.check and node.check.harm) or None):
            network = set_check(network, node.key, replace(node.check or Check(), harm=harm))
    return network


def _placed(network: Network, cause: NodeKey, added: Sequence[Node]) -> Network:
    """To the right of all else, level with the cause."""
    known = network.diagram.positions
    if not added or cause not in known:
        return network
    space, step = FreeSpace.of(network), CARD_SIZE[1] + 4 * GAP
    x, y = max(at[0] for at in known.values()) + CARD_SIZE[0] + 2 * GAP, known[cause][1]
    positions = {}
    for row, node in enumerate(added, 2 - len(added)):
        positions[node.key] = space.place((x, y + row * step), CARD_SIZE)
    return move_nodes(network, positions)
