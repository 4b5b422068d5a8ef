"""Numbers of recipes that make a whole table, in which the findings' weight is linear."""

from dataclasses import dataclass

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Definition, Family, RecipeNumber
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.recipes.interpolated import Interpolated
from jtdesk.model.table import Table

_STEP = 1e-6
"""Of a difference quotient, as a share of the number."""
_SUSPECT_CHANGE = 1e-4
"""A cell that moves this much in one step may have jumped."""


def is_linear(definition: Definition, is_probability: bool) -> bool:
    """Whether the node's probabilities are a linear function of such a number."""
    return is_probability and isinstance(definition, Table | Gate | Interpolated)


@dataclass(frozen=True)
class Dependence:
    """Of the two weights on one number of a recipe."""

    family: Family
    position: int
    number: RecipeNumber
    slopes: Floats
    """In the table's cells: (2, cells)."""

    def weights(self, value: float) -> Floats:
        """NaN for a value at which the recipe gives no table."""
        cells = self._cells(value)
        return np.full(2, np.nan) if cells is None else self.slopes @ cells

    def table_slope(self) -> Floats:
        """Each cell's derivative. At an end, or where a formula jumps, that on the smooth side."""
        value = self.number.value
        now = self.family.node.definition.table(self.family).probabilities.ravel()
        quotients = []
        for step in (_STEP * (value or 1e-2), -_STEP * (value or 1e-2)):
            if (cells := self._cells(value + step)) is None:
                continue
            if (change := np.abs(cells - now).max()) > _SUSPECT_CHANGE:
                nearer = self._cells(value + step / 16)
                if nearer is None or np.abs(nearer - now).max() > change / 2:
                    continue
            quotients.append((cells - now) / step)
        return np.mean(quotients, axis=0) if quotients else np.zeros(len(now))

    def _cells(self, value: float) -> Floats | None:
        if not self.number.low <= value <= self.number.high:
            return None
        try:
            recipe = self.family.node.definition.with_number(self.family, self.position, value)
            return None if recipe.problem else recipe.table(self.family).probabilities.ravel()
        except ModelError:
            return None
