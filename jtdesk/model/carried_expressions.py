"""How the expressions behind a node's numbers follow an edit of its definition or family."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.node import Definition, Family, FamilyChange, Node
from jtdesk.model.table import RowStatus, Table

_Successors = Callable[[int], Sequence[int]]


def is_same_number(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-15)


def followed(change: FamilyChange, definition: Definition | None = None) -> Node:
    """The changed family's node with this definition, or else with what its old one becomes."""
    definition = definition or change.old.node.definition.follow(change)
    node = replace(change.new.node, definition=definition)
    return with_expressions_carried(change.old, replace(change.new, node=node))


def with_expressions_carried(old: Family, new: Family) -> Node:
    """The new node. An expression moves with its number, and ends when the number changes."""
    if not old.node.expressions:
        return new.node
    before, after = old.node.definition, new.node.definition
    if type(before) is not type(after):
        return replace(new.node, expressions={})
    successors = _successors(old, new)
    was, now = before.typed_numbers(old), after.typed_numbers(new)
    kept = {
        at: text
        for position, text in old.node.expressions.items()
        if position < len(was)
        for at in successors(position)
        if is_same_number(was[position], now[at])
    }
    return replace(new.node, expressions=kept)


def ended_expressions(old: Family, new: Family) -> list[str]:
    """The expressions that an edit ended somewhere, other than by deleting just a few rows."""
    was, now = old.node.expressions, new.node.expressions
    lost = set(was.values()) - set(now.values())
    if now and type(old.node.definition) is type(new.node.definition):
        successors = _successors(old, new)
        moved = ((text, successors(position)) for position, text in was.items())
        lost |= {text for text, places in moved if places and now.keys().isdisjoint(places)}
    return sorted(lost)


def _successors(old: Family, new: Family) -> _Successors:
    is_table = isinstance(new.node.definition, Table | UtilityTable)
    return (_of_cell if is_table else _of_recipe_number)(old, new)


def _of_cell(old: Family, new: Family) -> _Successors:
    """A new parent copies the cell into a row for each of its states, and so does a split."""
    if (old.parent_keys, old.node.state_keys) == (new.parent_keys, new.node.state_keys):
        return lambda position: [position]

    known, table = dict(old.parent_keys), new.node.definition
    added = {
        key: [at for at, state in enumerate(states) if state not in known.get(key, ())]
        for key, states in new.parent_keys
    }
    if isinstance(table, Table):
        is_filled = (table.status != RowStatus.UNFILLED) | table.is_draft
    else:
        is_filled = ~np.isnan(table.typed_numbers(new))

    def successors(position: int) -> list[int]:
        row, column = divmod(position, len(old.node.states))
        states = (*old.given(row), old.node.states[column])
        keys = (*old.node.parents, old.node.key)
        given, found = dict(zip(keys, states, strict=True)), [0]
        for node in (*new.parents, new.node):
            size, state = len(node.states), given.get(node.key)
            steps = added.get(node.key, [])
            if state and state.key in node.state_positions:
                steps = [node.state_positions[state.key], *steps]
            found = [at * size + step for at in found for step in steps]
        return [at for at in found if is_filled[at // len(new.node.states)]]

    return successors


def _of_recipe_number(old: Family, new: Family) -> _Successors:
    """By its label, or by its position where the same edit renamed something."""
    was, now = ([p.label for p in each.node.definition.parameters(each)] for each in (old, new))
    if was == now:
        return lambda position: [position]
    positions, known = {label: at for at, label in enumerate(now)}, set(was)
    is_regrouped = old.node.parents == new.node.parents and old.parent_keys != new.parent_keys
    of_new_states = [at for at, label in enumerate(now) if is_regrouped and label not in known]

    def successors(position: int) -> list[int]:
        if was[position] in positions:
            return [positions[was[position]], *of_new_states]
        is_renamed = len(was) == len(now) and now[position] not in known
        return [position] if is_renamed else of_new_states

    return successors
