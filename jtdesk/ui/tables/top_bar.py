"""The heading and the buttons above the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QWidget

from jtdesk.document.editing import states
from jtdesk.text.probabilities import Scale
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.chooser import RecipeChooser
from jtdesk.ui.recipes.editor import RecipeEditor
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.tables import commands
from jtdesk.ui.tables.view import TableView
from jtdesk.ui.widgets.layouts import below, hbox
from jtdesk.ui.widgets.menus import offer
from jtdesk.ui.widgets.plain_text import IconButton, Line, button
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import strong

_ASKING = {False: ("Ask me row by row", "Ask me"), True: ("Back to the table", "Done")}
_SHORT_SCALES = {Scale.PERCENT: "%", Scale.PROBABILITY: "0–1"}
_LEAST_GIVEN, _LEAST_WIDTH = 100, 360


class TopBar(QWidget):
    def __init__(
        self,
        context: Context,
        view: TableView,
        recipe: RecipeEditor,
        toggle_asking: Callable[[], None],
        offer_filters: Callable[[], None],
        flip: Callable[[], None],
        edit_recipe: Callable[[], None],
    ) -> None:
        super().__init__()
        self._document, self._view, self._recipe = context.document, view, recipe
        self.heading = Line(colour="muted")
        self._scale = button("", self._offer_scales)
        self._scale.setAccessibleName("Percent or probability")
        self._ask, self._is_asking = button("", toggle_asking), False
        self._flip = button("", flip)
        self._flip.setToolTip("There is no room for the recipe and its table side by side.")
        self._add = IconButton("table-column-plus-after", "Add state", self._add_state)
        self.filters = IconButton("filter-variant", "Filter rows", offer_filters)
        self._more = IconButton("dots-vertical", "Change the selected cells", self._offer_commands)
        buttons = RecipeChooser(context, edit_recipe), self._flip, self._scale, self._ask
        tools = hbox(self._add, self.filters, self._more, spacing=0)
        hbox((self.heading, 1), *buttons, tools, on=self, margins=0)
        is_plain = setting("table/scale", "") == Scale.PROBABILITY.value
        self._use_scale(Scale.PROBABILITY if is_plain else Scale.PERCENT)

    def arrange(self, is_plain: bool, has_grid: bool, is_asking: bool, is_number: bool) -> None:
        self._ask.setVisible(is_plain)
        self._is_asking = is_asking
        self._ask.setAccessibleName(_ASKING[is_asking][0])
        for each in (self._scale, self._add, self.filters, self._more):
            each.setVisible(not (is_asking or is_number))
        for each in (self.filters, self._more):
            each.setEnabled(has_grid)
        self._fit()

    def offer_flip(self, is_offered: bool, shows_table: bool) -> None:
        self._flip.setText("See recipe" if shows_table else "See table")
        self._flip.setVisible(is_offered)

    def minimumSizeHint(self) -> QSize:
        """Not the buttons' width, or the panel would scroll instead of shortening them."""
        return QSize(scaled(_LEAST_WIDTH), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The buttons are cut to a word before the node's name loses a letter."""
        scale, measure = self._view.cells.scale, self.fontMetrics().horizontalAdvance
        texts = {
            self._ask: _ASKING[self._is_asking],
            self._scale: (f"{scale.value}  ▾", f"{_SHORT_SCALES[scale]} ▾"),
        }
        growth = sum(
            measure(long) - measure(each.text())
            for each, (long, _) in texts.items()
            if not each.isHidden()
        )
        name = QFontMetrics(strong(self.font())).horizontalAdvance(self.heading.lead)
        wanted = self.sizeHint().width() + growth + name + scaled(_LEAST_GIVEN)
        for each, choices in texts.items():
            each.setText(choices[wanted > self.width()])

    def _offer_commands(self) -> None:
        self._view.setFocus()
        commands.menu(self._view.editing).popup(below(self._more))

    def _add_state(self) -> None:
        view, key = self._view, self._document.selection.table_node
        assert key is not None
        key = self._document.network.original(key)
        view.setFocus()
        if (step := states.add(self._document, key)) is not None and view.isVisible():
            column = view.cells.state_columns[-1]
            view.reveal((0, column))
            view.header.rename(column, step)

    def _offer_scales(self) -> None:
        now = self._view.cells.scale
        entries = [(each.value, partial(self._choose_scale, each), each is now) for each in Scale]
        offer(self._scale, self._scale.rect().bottomLeft(), entries)

    def _choose_scale(self, scale: Scale) -> None:
        remember("table/scale", scale.value)
        self._use_scale(scale)
        self._view.viewport().update()
        self._view.setFocus()
        self._view.editing.footer.dismiss()

    def _use_scale(self, scale: Scale) -> None:
        self._view.cells.scale = scale
        self._recipe.use_scale(scale)
        self._fit()
