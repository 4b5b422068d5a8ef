"""How a recipe follows a regrouping. It stays a recipe as long as that keeps its numbers."""

from dataclasses import replace

import numpy as np

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.regrouped_tables import child_table, own_table
from jtdesk.model.edits.regrouping import Regrouping
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition, FamilyChange
from jtdesk.model.recipes.chosen import UNCHOSEN, Chosen
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.recipes.noisy_max import Effect, NoisyMax
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.trends import order_sign

_GATE_CELLS = 100_000
"""A gate whose table is larger is never turned into it."""


def regrouped(change: FamilyChange, regrouping: Regrouping) -> Definition:
    """The definition of the regrouped node, or of one of its children."""
    old, is_own = change.old.node.definition, change.old.node.key == regrouping.old.key
    recipe = None if isinstance(old, Table) else _followed(old, change, regrouping, is_own)
    if isinstance(old, Gate) and change.new.cell_count > _GATE_CELLS:
        return _large_gate(old, recipe, change, regrouping)
    if recipe is not None and old.problem is not None:
        return recipe
    limits.check_cell_count(change.new.node.label, change.new.cell_count)
    before = old.table(change.old)
    table = own_table(before, regrouping) if is_own else child_table(before, change.old, regrouping)
    if recipe is not None and recipe.problem is None:
        rows = recipe.table(change.new).probabilities
        if _same(rows, table.probabilities):
            return recipe
        # How a recipe shares a state among its parts is its own affair, if each gets some.
        if (
            is_own
            and regrouping.only_divides
            and _same(rows @ (regrouping.shares.T > 0), before.probabilities)
            and (rows.any(axis=0) >= table.probabilities.any(axis=0)).all()
        ):
            return recipe
    if isinstance(old, Table):
        return table
    is_filled = table.status != RowStatus.UNFILLED
    if isinstance(old, Chosen) and (table.probabilities[is_filled].max(axis=1) == 1).all():
        keys = np.array(change.new.node.state_keys)[table.probabilities.argmax(axis=1)]
        return Chosen(np.where(is_filled, keys, UNCHOSEN))
    return replace(table, status=np.minimum(table.status, RowStatus.DERIVED).astype(np.uint8))


def _same(a: Floats, b: Floats) -> bool:
    return np.allclose(a, b, rtol=1e-9, atol=0)


def _followed(
    old: Definition, change: FamilyChange, regrouping: Regrouping, is_own: bool
) -> Definition | None:
    if isinstance(old, NoisyMax):
        return _with_levels(old, regrouping) if is_own else _with_cause(old, regrouping)
    return old.follow(change)


def _large_gate(
    old: Gate, recipe: Definition | None, change: FamilyChange, regrouping: Regrouping
) -> Definition:
    if isinstance(recipe, NoisyMax):
        return recipe
    parents = change.old.node.parents
    if isinstance(recipe, Gate) and regrouping.old.key in parents:
        at = parents.index(regrouping.old.key)
        before, after = old.stages(change.old)[at], recipe.stages(change.new)[at]
        origins, targets = np.nonzero(regrouping.shares)
        if np.array_equal(before[:, origins], after[:, targets]):
            return recipe
    raise ModelError(
        f"The recipe of “{change.old.node.label}” cannot follow this change of states, and is too "
        "large to become a plain table. Nothing was changed."
    )


def _with_levels(gate: NoisyMax, regrouping: Regrouping) -> NoisyMax | None:
    """None if the levels would lose their order."""
    old, keys = regrouping.old, regrouping.new.state_keys
    positions = [old.state_positions[key] for key in gate.levels]
    shares, way = regrouping.shares[positions], order_sign(positions) or 1
    reached = [int(at) for row in shares for at in np.flatnonzero(row)[::way]]
    ranks = {at: rank for rank, at in enumerate(dict.fromkeys([*reached, *range(len(keys))]))}
    if order_sign(ranks[at] for at in reached) != 1:
        return None

    def dealt(effect: Effect) -> Effect:
        return tuple((effect @ shares[:, list(ranks)]).tolist())

    effects = {
        parent: {state: dealt(effect) for state, effect in listed.items()}
        for parent, listed in gate.effects.items()
    }
    levels = tuple(keys[at] for at in ranks)
    return replace(gate, levels=levels, leak=dealt(gate.leak), effects=effects)


def _with_cause(gate: NoisyMax, regrouping: Regrouping) -> NoisyMax:
    """Exact, unless states of different effect merge in a cause that depends on another."""
    listed = gate.effects.get(regrouping.old.key)
    if not listed:
        return gate
    nothing = (1.0,) + (0.0,) * (len(gate.levels) - 1)
    mixed = regrouping.origins @ [listed.get(key, nothing) for key in regrouping.old.state_keys]
    effects = {
        key: tuple(effect)
        for key, effect in zip(regrouping.new.state_keys, mixed.tolist(), strict=True)
        if any(effect[1:])
    }
    return replace(gate, effects={**gate.effects, regrouping.old.key: effects})
