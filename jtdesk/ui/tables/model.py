"""A node's table as a virtual Qt model: the parents, then the states, then a remark."""

import math

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from jtdesk.document.typed_numbers import Scale, cells_of
from jtdesk.model.node import Family
from jtdesk.model.table import RowStatus, Table
from jtdesk.ui.widgets.plain import plain_tip
from jtdesk.ui.widgets.views import ROOT, Index

_Role = Qt.ItemDataRole


class TableModel(QAbstractTableModel):
    family: Family
    table: Table

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scale = Scale.PERCENT
        self.state_columns = range(0)
        self._shape = 0, 0

    def show(self, family: Family, table: Table) -> None:
        first = len(family.parents)
        shape = family.row_count, first + len(family.node.states) + 1
        is_reshaped = shape != self._shape
        if is_reshaped:
            self.beginResetModel()
        self.family, self.table, self._shape = family, table, shape
        self.state_columns = range(first, shape[1] - 1)
        if is_reshaped:
            self.endResetModel()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, shape[1] - 1)

    @property
    def is_editable(self) -> bool:
        return self.table is self.family.node.definition

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._shape[1]

    def is_unfilled(self, row: int) -> bool:
        return bool(self.table.status[row] == RowStatus.UNFILLED) and row not in self.table.drafts

    def value(self, row: int, column: int) -> float:
        position = column - self.state_columns.start
        draft = self.table.drafts.get(row)
        return draft[position] if draft else float(self.table.probabilities[row, position])

    def text(self, row: int, column: int) -> str:
        if column in self.state_columns:
            return self.scale.shown(self.value(row, column))
        if column < self.state_columns.start:
            return self.family.given(row)[column].label
        if row in self.table.drafts:
            return f"Sums to {self.scale.shown(math.fsum(cells_of(self.table, row)))}, not used"
        return "Unfilled" if self.is_unfilled(row) else str(self.table.sources[row])

    def heading(self, column: int) -> str:
        if column in self.state_columns:
            return self.family.node.states[column - self.state_columns.start].label
        return self.family.parents[column].label if column < self.state_columns.start else ""

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if role == _Role.AccessibleTextRole:
            return self.text(index.row(), index.column())
        if role != _Role.ToolTipRole:
            return None
        if index.column() in self.state_columns:
            return self.scale.shown(self.value(index.row(), index.column()), digits=12)
        return plain_tip(self.text(index.row(), index.column()))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.DisplayRole:
            return self.heading(section)
        if role == _Role.ToolTipRole:
            advice = "\nDouble-click to rename; right-click to move or delete."
            return plain_tip(self.heading(section) + advice * (section in self.state_columns))
        return None
