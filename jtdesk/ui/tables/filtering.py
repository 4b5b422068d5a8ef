"""Which of a table's rows show, and the menu that chooses them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidgetAction

from jtdesk.document.document import Document
from jtdesk.document.editing.tables import put_parent
from jtdesk.document.table_editing.row_filter import RowFilter, RowNeed, known_parents
from jtdesk.model.node import Node
from jtdesk.ui.tables.grid import TableGrid
from jtdesk.ui.widgets.menus import Entry, add_entries, menu_text, new_menu
from jtdesk.ui.widgets.text_fields import Field

_MOST_LISTED_STATES = 200


class FilterMenu:
    """It offers changes to `current`, and hands the chosen filter to `use`."""

    def __init__(
        self,
        document: Document,
        view: TableGrid,
        current: RowFilter,
        use: Callable[[RowFilter], None],
    ) -> None:
        self._document, self._view, self._current, self._use = document, view, current, use
        self._family = view.cells.family

    def for_table(self) -> QMenu:
        menu, current, family = new_menu(self._view), self._current, self._family
        entries = [self._entry("All rows", RowFilter())]
        if known := known_parents(family, self._document):
            entries.append(
                self._entry("Rows that match the findings", replace(current, given=known))
            )
        add_entries(menu, entries)
        if self._view.cells.is_editable:
            add_entries(menu, map(self._toggle, RowNeed))
            self._add_source_box(menu)
        menu.addSeparator()
        for parent in family.parents:
            self._fill(menu.addMenu(menu_text(parent.label)), parent)
        return menu

    def for_parent(self, column: int) -> QMenu:
        return self._fill(new_menu(self._view), self._family.parents[column])

    def _fill(self, menu: QMenu, parent: Node) -> QMenu:
        current, node = self._current, self._family.node
        place = node.parents.index(parent.key)
        for title, to in (("Move left", place - 1), ("Move right", place + 1)):
            move = partial(put_parent, self._document, node.key, parent.key, to)
            add_entries(menu, [(title, move if 0 <= to < len(node.parents) else None)])
        menu.addSeparator()
        others = {key: state for key, state in current.given.items() if key != parent.key}
        choices = [("Any state", others)]
        for state in parent.states[:_MOST_LISTED_STATES]:
            choices.append((f"Only {state.label}", others | {parent.key: state.key}))
        add_entries(menu, (self._entry(title, replace(current, given=g)) for title, g in choices))
        return menu

    def _entry(self, title: str, chosen: RowFilter) -> Entry:
        return title, partial(self._use, chosen), chosen == self._current

    def _toggle(self, need: RowNeed) -> Entry:
        is_on = self._current.need is need
        title = f"Rows that are {need.value}" if need is RowNeed.NUMBERS else f"Rows {need.value}"
        return (
            title,
            partial(self._use, replace(self._current, need=None if is_on else need)),
            is_on,
        )

    def _add_source_box(self, menu: QMenu) -> None:
        def enter(text: str) -> bool:
            menu.close()
            self._use(replace(self._current, source=text.strip()))
            return True

        box = Field("Source contains", enter)
        box.setPlaceholderText("Source contains…")
        box.show_value(self._current.source)
        action = QWidgetAction(menu)
        action.setDefaultWidget(box)
        menu.addAction(action)
