"""Sensitivity to a recipe's number, found by working out its table for other values."""

import math
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.analysis.far_values import measured_cells
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.measurements import Measurements
from jtdesk.model.node import Family
from jtdesk.model.recipe_parameter import RecipeParameter
from jtdesk.model.table import table_of

_MOST_LOG = 600
_STEP = 1e-6
"""Of a difference quotient, as a share of the number."""
_SUSPECT_CHANGE = 1e-4
"""A cell that moves this much in one step may have jumped."""


@dataclass(frozen=True)
class RecipeDependence:
    """How P(findings), with and without the target's state, depends on one number of a recipe."""

    family: Family
    position: int
    number: RecipeParameter
    slopes: Floats
    """In the table's cells: (2, cells)."""
    measurements: Measurements

    def weights(self, value: float) -> Floats:
        """NaN for a value at which the recipe gives no table."""
        cells = self._cells(value)
        return np.full(2, np.nan) if cells is None else self.slopes @ cells

    def always_leads(self, row: int) -> bool:
        """Whether this of the `weights` is the highest with any table at all."""
        gaps = np.delete(self.slopes - self.slopes[row], row, axis=0)
        if measured_cells(self.family, self.measurements) is not None:
            return bool((gaps <= 0).all() and gaps.any(axis=1).all())
        by_row = gaps.reshape(len(gaps), self.family.row_count, -1)
        return bool((by_row.max(axis=2).sum(axis=1) < 0).all())

    def table_slope(self) -> Floats:
        """Each cell's derivative. At an end, or where a formula jumps, that on the smooth side."""
        value = self.number.value
        now = self._table(self.family)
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
            recipe = self.family.node.definition.with_parameter(self.family, self.position, value)
            varied = replace(self.family, node=replace(self.family.node, definition=recipe))
            return None if recipe.problem else self._table(varied)
        except (ModelError, FindingError):
            return None

    def _table(self, family: Family) -> Floats:
        """The cells that inference uses, with densities on the scale that they have now."""
        now, varied = (measured_cells(f, self.measurements) for f in (self.family, family))
        if now is None or varied is None:
            return table_of(family).probabilities.ravel()
        return varied.cells * math.exp(min(varied.log_scale - now.log_scale, _MOST_LOG))
