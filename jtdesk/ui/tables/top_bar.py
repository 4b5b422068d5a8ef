"""The heading and the buttons above the table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QHBoxLayout, QWidget

from jtdesk.document.editing import states
from jtdesk.document.typed.numbers import Scale
from jtdesk.ui.recipes.chooser import RecipeChooser
from jtdesk.ui.recipes.editor import RecipeEditor
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.tables import commands
from jtdesk.ui.tables.view import TableView
from jtdesk.ui.widgets.plain import IconButton, Line, button, popup_menu

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

_ASK, _STOP_ASKING = "Ask me row by row", "Back to the table"


class TopBar(QWidget):
    def __init__(
        self,
        window: Window,
        view: TableView,
        recipe: RecipeEditor,
        toggle_asking: Callable[[], None],
        offer_filters: Callable[[], None],
    ) -> None:
        super().__init__()
        self._document, self._view, self._recipe = window.document, view, recipe
        self.heading = Line(colour="muted")
        self._scale = button("", self._offer_scales)
        self._scale.setAccessibleName("Percent or probability")
        self._ask = button(_ASK, toggle_asking)
        self._add = IconButton("table-column-plus-after", "Add state", self._add_state)
        self.filters = IconButton("filter-variant", "Filter rows", offer_filters)
        self._more = IconButton("dots-vertical", "Change the selected cells", self._offer_commands)
        row, tools = QHBoxLayout(self), QHBoxLayout()
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.heading, 1)
        for each in (RecipeChooser(window), self._scale, self._ask):
            row.addWidget(each)
        tools.setSpacing(0)
        for tool in (self._add, self.filters, self._more):
            tools.addWidget(tool)
        row.addLayout(tools)
        is_plain = setting("table/scale", "") == Scale.PROBABILITY.value
        self._use_scale(Scale.PROBABILITY if is_plain else Scale.PERCENT)

    def arrange(self, is_plain: bool, has_grid: bool, is_asking: bool) -> None:
        self._ask.setVisible(is_plain)
        self._ask.setText(_STOP_ASKING if is_asking else _ASK)
        for each in (self._scale, self._add, self.filters, self._more):
            each.setVisible(not is_asking)
        for each in (self.filters, self._more):
            each.setEnabled(has_grid)

    def _offer_commands(self) -> None:
        self._view.setFocus()
        commands.menu(self._view).popup(below(self._more))

    def _add_state(self) -> None:
        view, key = self._view, self._document.selection.nodes[-1]
        view.setFocus()
        if (step := states.add(self._document, key)) is not None and view.isVisible():
            column = view.cells.state_columns[-1]
            view.reveal((0, column))
            view.header.rename(column, step)

    def _offer_scales(self) -> None:
        entries = {each.value: partial(self._choose_scale, each) for each in Scale}
        popup_menu(self, below(self._scale), entries)

    def _choose_scale(self, scale: Scale) -> None:
        remember("table/scale", scale.value)
        self._use_scale(scale)
        self._view.viewport().update()
        self._view.setFocus()
        self._view.editing.footer.forget()

    def _use_scale(self, scale: Scale) -> None:
        self._view.cells.scale = scale
        self._recipe.use_scale(scale)
        self._scale.setText(f"{scale.value}  ▾")


def below(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(widget.rect().bottomLeft())
