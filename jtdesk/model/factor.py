"""The building block of a Markov random field."""

from dataclasses import dataclass

import numpy as np

from jtdesk.model.arrays import Floats, frozen
from jtdesk.model.node import NodeKey


@dataclass(frozen=True, eq=False)
class Factor:
    """A weight for every combination of some nodes' states. Weights are never scaled."""

    nodes: tuple[NodeKey, ...]
    values: Floats
    """Flat, the last node fastest."""

    def __post_init__(self) -> None:
        frozen(self.values)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Factor)
            and self.nodes == other.nodes
            and np.array_equal(self.values, other.values)
        )
