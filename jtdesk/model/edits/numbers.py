"""Changing the numbers of tables, recipes and factors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, NodeKey
from jtdesk.model.table import RowStatus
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
    table = network.table(key).typed(typed, status)
    return with_nodes(network, [replace(family.node, definition=table)])


def set_factor(network: Network, position: int, values: ArrayLike) -> Network:
    """Replace the values of a Markov random field's factor."""
    factors = list(network.factors or ())
    factors[position] = Factor(factors[position].nodes, np.array(values, np.float64).ravel())
    validate_factor(network, factors[position])
    return replace(network, factors=tuple(factors))
