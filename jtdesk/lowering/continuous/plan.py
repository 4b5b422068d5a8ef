"""How a group of equations is to be sampled."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from jtdesk.model.node import Node
from jtdesk.model.recipes.formula.conditional_distribution import Conditional


class Plan(NamedTuple):
    drawn: list[Conditional]
    """After their parents."""
    weighing: list[Conditional]
    parents: list[Node]
    """The discrete parents of those drawn, and of values that may be met on a line."""
    cut: list[Node]
    """Those drawn whose intervals matter to the rest of the model."""
    others: list[Node]
    """The other discrete nodes of those that weigh."""
    keeps_samples: bool
    """Whether the samples are the states of a variable, rather than summed into one factor."""


def cell_count(nodes: Iterable[Node]) -> int:
    return math.prod(len(node.states) for node in nodes)
