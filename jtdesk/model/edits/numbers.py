"""Changing the numbers of tables, recipes and factors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, NodeKey
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.validation import validate_factor


def define(network: Network, key: NodeKey, definition: Definition) -> Network:
    """Give the node another table or recipe."""
    definition.validate(network.family(key))
    return with_nodes(network, [replace(network.node(key), definition=definition)])


def set_rows(
    network: Network,
    key: NodeKey,
    rows: Mapping[int, Sequence[float]],
    status: RowStatus = RowStatus.ESTIMATED,
) -> Network:
    """Enter rows; a recipe becomes a plain table. A row that does not sum to 1 stays a draft."""
    family = network.family(key)
    row_count = family.row_count
    for row, cells in rows.items():
        if not 0 <= row < row_count:
            raise ModelError(f"The table of “{family.node.label}” has no row {row}.")
        if len(cells) != len(family.node.states) or not all(0 <= c < math.inf for c in cells):
            raise ModelError(
                f"The row of {family.describe_row(row)} needs {len(family.node.states)} numbers, "
                "none of them negative."
            )
    typed = {row: tuple(map(float, cells)) for row, cells in rows.items()}
    return set_table(network, key, network.table(key).typed(typed, status))


def set_table(network: Network, key: NodeKey, table: Table) -> Network:
    """`define` for a table made from the node's own, which needs no checking again."""
    return with_nodes(network, [replace(network.node(key), definition=table)])


def move_parent(network: Network, key: NodeKey, parent: NodeKey, position: int) -> Network:
    """Give a parent another place among the node's parents. No belief moves."""
    node = network.node(key)
    parents = [each for each in node.parents if each != parent]
    parents.insert(position, parent)
    return with_reshaped(network, replace(node, parents=tuple(parents)))


def set_factor(network: Network, position: int, values: ArrayLike) -> Network:
    """Replace the values of a Markov random field's factor."""
    factors = list(network.factors or ())
    factors[position] = Factor(factors[position].nodes, np.array(values, np.float64).ravel())
    validate_factor(network, factors[position])
    return replace(network, factors=tuple(factors))
