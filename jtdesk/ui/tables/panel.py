"""The table panel: the selected node's numbers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QCursor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from jtdesk.document.background.scheduler import Job, Priority
from jtdesk.document.editing.tables import accept_examples
from jtdesk.document.table_editing.cell_edits import TableSheet
from jtdesk.document.table_editing.locks import Locks, grid_of
from jtdesk.document.table_editing.questions import RowQuestion
from jtdesk.document.table_editing.row_filter import RowFilter, RowNeed, known_parents
from jtdesk.document.update import Update
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.node import Family, NodeKey, NodeKind
from jtdesk.model.recipes.formula.formula import Formula, equation_of
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.published import Published
from jtdesk.model.table import Table, table_of
from jtdesk.text.linked_nodes import shared_with
from jtdesk.text.phrases import counted, joined
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.recipes.density_view import DensityView
from jtdesk.ui.recipes.editor import RecipeEditor
from jtdesk.ui.recipes.kinds import selected_family
from jtdesk.ui.tables.column_widths import column_widths
from jtdesk.ui.tables.decisions.page import NodePage
from jtdesk.ui.tables.decisions.policy_page import PolicyPage
from jtdesk.ui.tables.decisions.utility_page import UtilityPage
from jtdesk.ui.tables.filtering import FilterMenu
from jtdesk.ui.tables.footer import Choices, TableFooter
from jtdesk.ui.tables.row_by_row import RowByRow
from jtdesk.ui.tables.step_tabs import StepTabs
from jtdesk.ui.tables.top_bar import TopBar
from jtdesk.ui.tables.view import TableView
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.plain_text import Line, centred_hint
from jtdesk.ui.widgets.text_size import scaled

_LINK = "link-variant", "muted"
_MOST_PREVIEWED_CELLS = 1_000_000
_TYPED_INTO = Table, NoisyMax, Published, UtilityTable
_MARGIN, _GAP, _LEAST_PREVIEW = 16, 14, 120


class TablePanel(Panel):
    title = "Table"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION | Update.FINDINGS
    shortcut = "Ctrl+T"

    def build(self) -> None:
        self._family: Family | None = None
        self._meaning: object = None
        """What the cells of the grid stand for, or None while it has none to show."""
        self._filter = RowFilter()
        self._preview: Job | None = None
        self._wanted: tuple[int | None, int | None] | None = None
        """The cell to go to once a recipe's table is worked out."""
        self._prefers_table = False
        """Whether the table is shown instead of its recipe, where both do not fit."""
        self.footer = TableFooter()
        self.view = TableView(self.document, self.footer, self._offer_for_column)
        self.asker = RowByRow(self.view.editing, self._stop_asking)
        self.recipe = RecipeEditor(self.document)
        self._placeholder = centred_hint()
        self.density = DensityView(self.document)
        self.bar = TopBar(
            self.context,
            self.view,
            self.recipe,
            self.toggle_asking,
            self.offer_filters,
            self._flip,
            self.edit_recipe,
        )
        self.setFocusProxy(self.view)
        middle = hbox(
            (self.recipe, 4),
            (self.view, 3),
            (self._placeholder, 3),
            (self.density, 3),
            (self.asker, 1),
            spacing=_GAP,
        )
        for part in (self.recipe, self.view, self._placeholder, self.density, self.asker):
            part.hide()
        self._chance = QWidget()
        vbox(self.bar, (middle, 1), self.footer, on=self._chance, margins=0, spacing=6)
        self.utility, self.policy = UtilityPage(self.context), PolicyPage(self.document)
        self._page: NodePage | None = None
        """In the place of the chance node's parts."""
        pages = self._chance, self.utility, self.policy
        self.steps = StepTabs(self.document)
        self.shared = Line(colour="muted")
        column = vbox(*pages, self.shared, margins=(_MARGIN, 8, _MARGIN, 6))
        steps = hbox(self.steps, margins=(_MARGIN // 2, 0, _MARGIN, 0))
        vbox(steps, (column, 1), on=self.content, margins=0, spacing=0)

    def go_to(
        self, key: NodeKey, row: int | None = None, column: int | None = None, *, number: int = 0
    ) -> None:
        """Show a node's table, at a row of it and at the state with this position.

        Without a row, a recipe takes the keyboard, at this position among its `numbers`.
        """
        self.document.select([key])
        self.context.show_panel(TablePanel)
        if self._is_built and self._page:
            self._page.go_to(number if row is None else row)
        if not self._is_built or self._family is None:
            return
        self._stop_asking()
        if row is None and not isinstance(self._family.node.definition, Table):
            self._wanted = None
            self._show_recipe()
            self._settle_layout()
            self.recipe.go_to(number)
            return
        if self._meaning is None:
            self._wanted = row, column
            return
        self._prefers_table = True
        self._arrange()
        cells = self.view.cells
        if row is not None and row not in cells.shown:
            self._use_filter(RowFilter())
        line = 0 if row is None else int(np.searchsorted(cells.shown, row))
        self._settle_layout()
        self.view.go_to(line, cells.state_columns.start + (column or 0))

    def start_typing(self, event: QKeyEvent) -> None:
        """A digit typed on the canvas begins the first number of the selected node."""
        family = selected_family(self.document)
        if family and isinstance(family.node.definition, _TYPED_INTO):
            self.go_to(family.node.key)
            if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
                QApplication.sendEvent(focus, event)

    def _settle_layout(self) -> None:
        """Scrolling to a cell needs the size that the grid is about to get."""
        if (layout := self.content.layout()) is not None:
            layout.activate()
        self.view.executeDelayedItemsLayout()

    # Following the document

    def refresh(self, update: Update) -> str | None:
        network, family = self.document.network, selected_family(self.document)
        self.shared.set(shared_with(network, family.node.key) if family else "", sign=_LINK)
        self.shared.setVisible(bool(self.shared.text))
        if Update.REPLACED in update:
            self.view.editing.locks, self._family, self._meaning = Locks(), None, None
        self.steps.follow()
        if self._turn_page(family):
            self._show(None)
            return None
        if family != self._family or family is None:
            self._show(family)
        if network.is_undirected:
            return "A Markov random field has no tables. Its numbers are in the Factors panel."
        if family is None:
            return "Select a node to see its table."
        if (known := known_parents(family, self.document)) != self.view.cells.known:
            self.view.cells.known = known
            self.view.viewport().update()
        return None

    def _turn_page(self, family: Family | None) -> NodePage | None:
        pages = {NodeKind.UTILITY: self.utility, NodeKind.DECISION: self.policy}
        self._page = pages.get(family.node.kind) if family else None
        self._chance.setVisible(self._page is None)
        for page in pages.values():
            page.follow(family if page is self._page else None)
            page.setVisible(page is self._page)
        if self._page:
            self.setFocusProxy(self._page)
        return self._page

    def _show(self, family: Family | None) -> None:
        self._family, self._wanted = family, None
        self.footer.dismiss()
        if self._preview is not None:
            stale, self._preview = self._preview, None
            self.document.cancel(stale)
        if family is None or _meaning(family) != self._meaning:
            self._meaning, self._filter, self._prefers_table = None, RowFilter(), False
            self.view.stop_editing()
            self.asker.stop()
        if family is None:
            return
        given = f"given {joined([each.label for each in family.parents])}" if family.parents else ""
        self.bar.heading.set_heading(family.node.label, given)
        definition = family.node.definition
        if isinstance(definition, Table):
            self._show_table(family, definition)
        elif family.node.is_continuous or equation_of(family):
            self._show_nothing("There is no table: the formula uses a continuous number.")
        elif family.cell_count > _MOST_PREVIEWED_CELLS:
            count = counted(len(family.parents), "parent")
            self._show_nothing(f"With {count}, the table is too large to show.")
        else:
            self.view.cells.is_stale = True
            self.view.viewport().update()
            self._placeholder.setText("Working out the table…")
            self._arrange()
            self._preview = self.document.start(
                Priority.CLICK,
                "",
                partial(table_of, family),
                partial(self._show_table, family),
                lambda error: self._show_nothing(str(error)),
            )

    def _show_nothing(self, reason: str) -> None:
        self._meaning = None
        self._placeholder.setText(reason)
        self._arrange()

    def _show_table(self, family: Family, table: Table) -> None:
        view, is_new = self.view, self._meaning is None
        sheet = TableSheet(family, table, view.editing.locks.of(family))
        self._meaning = _meaning(family)
        if is_new:
            view.cells.is_stale = False
            view.cells.show(sheet, self._filter.rows(family, table))
        else:
            # A filter's rows stay while they are edited, as in a spreadsheet.
            view.show_edited(sheet)
        self.asker.refresh()
        self._arrange()
        if is_new:
            self._start_at_the_top()
        if (wanted := self._wanted) is not None:
            self._wanted = None
            self.go_to(family.node.key, *wanted)

    def _start_at_the_top(self) -> None:
        view, start = self.view, (0, self.view.cells.state_columns.start)
        view.size_columns()
        view.select(start, start)
        view.scrollToTop()
        view.horizontalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_built and self._family is not None:
            self._arrange()

    def _arrange(self) -> None:
        is_plain = self._family is not None and isinstance(self._family.node.definition, Table)
        has_cells, is_asking = self._meaning is not None, self.asker.question is not None
        needed = self._preview_width() if has_cells and not is_plain else 0
        spare = self.width() - 2 * _MARGIN - _GAP - self.recipe.sizeHint().width()
        has_room = is_plain or max(needed, scaled(_LEAST_PREVIEW)) <= spare
        is_flipped = has_cells and not has_room and self._prefers_table
        is_grid = has_cells and (has_room or is_flipped) and not is_asking
        self.view.setMinimumWidth(needed * has_room)
        node = self._family and self._family.node
        is_number = bool(node and node.is_continuous)
        parts: dict[QWidget, bool] = {
            self.view: is_grid,
            self.asker: is_asking,
            self.recipe: not is_plain and not is_flipped,
            self._placeholder: has_room and not (has_cells or is_number),
            # Other recipes draw their own curves.
            self.density: has_room
            and is_number
            and bool(node and isinstance(node.definition, Formula)),
        }
        for part, is_shown in parts.items():
            part.setVisible(is_shown)
        self.view.setEnabled(is_grid)
        self.bar.offer_flip(has_cells and not has_room, is_flipped)
        self.bar.arrange(is_plain, is_grid, is_asking, is_number)
        self.setFocusProxy(
            self.asker if is_asking else self.view if is_plain or is_flipped else self.recipe
        )
        if (family := self._family) and family.node.definition.has_examples:
            what = (
                "formula is only an example"
                if family.node.definition.text(family)
                else "numbers in italics are only examples"
            )
            accept = partial(self._accept_examples, family.node.key)
            self.footer.set_remark(f"The {what}. Type your own.", {"Accept": accept})
        else:
            self.footer.set_remark(*self._remarks() if is_grid else ("", {}))

    def _preview_width(self) -> int:
        """The least width in which no column is cut off."""
        view = self.view
        columns = sum(column_widths(view.cells, view.font(), 0))
        return columns + view.verticalScrollBar().sizeHint().width() + 2 * view.frameWidth()

    def _flip(self) -> None:
        self.context.finish_typing()
        self._prefers_table = not self._prefers_table
        self._arrange()
        self.setFocus()

    def edit_recipe(self) -> None:
        """Give the keyboard to the selected node's recipe, or to its table."""
        self.context.show_panel(TablePanel)
        if self._is_built and self._page:
            self._page.setFocus()
        elif self._is_built:
            self._show_recipe()
            if self.recipe.isVisible():
                self.recipe.setFocus()

    def _show_recipe(self) -> None:
        self._prefers_table = False
        self._arrange()

    def _remarks(self) -> tuple[str, Choices]:
        cells, texts = self.view.cells, []
        choices: dict[str, Callable[[], object]] = {}
        if which := self._filter.describe(cells.family):
            rows = counted(cells.family.row_count, "row")
            texts.append(f"{len(cells.shown):,} of {rows}: {which}.")
            choices["Show all"] = partial(self._use_filter, RowFilter())
        # A single row has its remedy beside it.
        if cells.is_editable:
            if (count := cells.count(cells.table.is_draft)) > 1:
                texts.append(f"{count:,} rows do not sum to 100%, and are not used.")
                choices["Normalise all"] = self.normalise_shown
            if (count := cells.count(RowNeed.REVIEW.needed_by(cells.table))) > 1:
                texts.append(f"{count:,} rows were derived. Check them.")
                choices["Accept all"] = self.accept_shown
        return " ".join(texts), choices

    # What the buttons and menus do

    def normalise_shown(self) -> None:
        self.setFocus()
        self.view.editing.normalise(self.view.cells.shown)

    def accept_shown(self) -> None:
        self.setFocus()
        self.view.editing.accept(self.view.cells.shown)

    def _accept_examples(self, key: NodeKey) -> None:
        self.setFocus()
        accept_examples(self.document, key)

    def toggle_asking(self) -> None:
        cells = self.view.cells
        if self.asker.question is not None:
            self._stop_asking()
        elif len(cells.state_columns) < 2 or not len(cells.shown):
            self.footer.tell("There is nothing to ask: that takes a row with two states or more.")
        else:
            self.asker.question = RowQuestion.first(
                cells.sheet, cells.shown, self.view.cursor_cell[0]
            )
            self._arrange()
            self.asker.ask(self.asker.question.in_row(cells.sheet, self.asker.question.at))

    def _stop_asking(self) -> None:
        if (question := self.asker.question) is not None:
            self.context.finish_typing()
            self.asker.stop()
            self._arrange()
            self._settle_layout()
            cells = self.view.cells
            line = int(np.searchsorted(cells.shown, question.row))
            self.view.go_to(line, cells.state_columns.start)
        self.view.setFocus()

    def offer_filters(self) -> None:
        if self.view.isVisible():
            self._filter_menu().for_table().popup(below(self.bar.filters))

    def _offer_for_column(self, column: int) -> None:
        is_parent, menus = 0 <= column < self.view.cells.state_columns.start, self._filter_menu()
        (menus.for_parent(column) if is_parent else menus.for_table()).popup(QCursor.pos())

    def _filter_menu(self) -> FilterMenu:
        return FilterMenu(self.document, self.view, self._filter, self._use_filter)

    def _use_filter(self, chosen: RowFilter) -> None:
        cells, self._filter = self.view.cells, chosen
        self.view.stop_editing()
        cells.show(cells.sheet, chosen.rows(cells.family, cells.table))
        self.footer.dismiss()
        self._arrange()
        self._start_at_the_top()
        self.view.setFocus()


def _meaning(family: Family) -> list[object]:
    return [isinstance(family.node.definition, Table), *grid_of(family)]
