"""The model of a painted list whose rows are replaced as a whole."""

from typing import Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QObject

from jtdesk.ui.widgets.views import ROOT, Index

_Row = TypeVar("_Row")


class RowList(QAbstractListModel, Generic[_Row]):
    """A subclass says in `data` what a screen reader is told."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[_Row] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def replace(self, rows: list[_Row]) -> None:
        """Without a reset, which would lose the scroll position."""
        old, new = len(self.rows), len(rows)
        if new > old:
            self.beginInsertRows(ROOT, old, new - 1)
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
        self.rows = rows
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()
