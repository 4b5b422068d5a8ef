"""The table panel: the selected node's numbers."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from jtdesk.document import states
from jtdesk.document.answer import joined
from jtdesk.document.document import Update
from jtdesk.document.tables import make_plain, normalise_drafts, normalise_rows, type_cell
from jtdesk.document.typed_numbers import Scale
from jtdesk.model.errors import ModelError
from jtdesk.model.node import Family
from jtdesk.model.table import Table
from jtdesk.ui.panels.panel import Panel, Side
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.tables.view import TableView
from jtdesk.ui.widgets.fields import InlineEditor
from jtdesk.ui.widgets.plain import Line, button, label, popup_menu

_MOST_PREVIEWED_CELLS = 1_000_000


class TablePanel(Panel):
    title = "Table"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION
    shortcut = "Ctrl+T"

    def build(self) -> None:
        self._family: Family | None = None
        self.heading = Line(colour="muted")
        self.view = TableView(self.document, self._enter, self._normalise)
        self._too_large = label("", "muted", wraps=True)
        self._plain = button(
            "Turn into a plain table", lambda: make_plain(self.document, self._key)
        )
        self._normalise_all = button("Normalise all", self._normalise_drafts)
        self._normalise_all.setToolTip("Scale each row that does not sum to 1, so that it does.")
        self._scale = button("", self._offer_scales)
        self._scale.setAccessibleName("Percent or probability")
        self.setFocusProxy(self.view)
        above = QHBoxLayout()
        above.addWidget(self.heading, 1)
        add_state = button("Add state", self._add_state)
        for each in (self._normalise_all, self._plain, add_state, self._scale):
            above.addWidget(each)
        rows = QVBoxLayout(self.content)
        rows.setContentsMargins(16, 8, 16, 6)
        rows.setSpacing(8)
        rows.addLayout(above)
        rows.addWidget(self.view, 1)
        rows.addWidget(self._too_large, 1)
        is_plain = setting("table/scale", "") == Scale.PROBABILITY.value
        self._use_scale(Scale.PROBABILITY if is_plain else Scale.PERCENT)

    @property
    def _key(self) -> int:
        assert self._family is not None
        return self._family.node.key

    def go_to(self, key: int, row: int | None = None, column: int | None = None) -> None:
        """Show a node's table, at a row and at a state's position."""
        self.document.select([key])
        self.main_window.docks.show(self.title)
        if self.view.isVisible():
            self.view.go_to(row or 0, self.view.cells.state_columns.start + (column or 0))
            self.view.setFocus()

    def refresh(self, update: Update) -> str | None:
        network, key = self.document.network, self.document.selection.node
        family = None if key is None or network.is_undirected else network.family(key)
        old, self._family = self._family, family
        is_same_grid = old is not None and family is not None and _grid(old) == _grid(family)
        if not is_same_grid:
            # What was being typed no longer has a cell to go to.
            for editor in self.view.viewport().findChildren(InlineEditor):
                editor.dismiss()
        if network.is_undirected:
            return "A Markov random field has factors instead of tables."
        if family is None:
            return "Select a node to see its table and type its numbers."
        if family != old:
            self._show(family, is_same_grid)
        return None

    def _show(self, family: Family, is_same_grid: bool) -> None:
        definition = family.node.definition
        is_plain = isinstance(definition, Table)
        is_shown = is_plain or family.cell_count <= _MOST_PREVIEWED_CELLS
        self._show_heading(family)
        self._plain.setVisible(not is_plain)
        self._normalise_all.setVisible(isinstance(definition, Table) and bool(definition.drafts))
        self._too_large.setVisible(not is_shown)
        self.view.setVisible(is_shown)
        self.view.setEnabled(is_shown)
        if not is_shown:
            count = len(family.parents)
            self._too_large.setText(f"With {count} parents, the table is too large to show.")
            return
        self.view.cells.show(family, definition.table(family))
        self.view.viewport().update()
        if not is_same_grid:
            self.view.size_columns()
            self.view.go_to(0, 0)
            self.view.scrollToTop()
            self.view.horizontalScrollBar().setValue(0)

    def _show_heading(self, family: Family) -> None:
        parts = (
            [f"given {joined([each.label for each in family.parents])}"] if family.parents else []
        )
        if not isinstance(family.node.definition, Table):
            parts.append("worked out by a recipe, so read-only")
        self.heading.set("  ·  ".join(parts), family.node.label)

    def _enter(self, row: int, position: int, text: str) -> bool:
        if self._family is None or not text.strip():
            return True
        scale = self.view.cells.scale
        try:
            value = scale.parse(text)
        except ModelError as error:
            self.heading.set(str(error), self._family.node.label, ("alert-circle-outline", "error"))
            return False
        type_cell(self.document, self._key, row, position, value)
        self._show_heading(self._family)
        if scale is Scale.PERCENT and 0 < value * 100 < 1 and not {"%", "/"} & set(text):
            # Whoever thinks in probabilities would otherwise be out by a factor of 100.
            note = (
                f"Read as {scale.shown(float(value))}. To type probabilities, switch from Percent."
            )
            self.heading.set(note, self._family.node.label, ("information-outline", "accent"))
        return True

    def _normalise(self, row: int) -> None:
        normalise_rows(self.document, self._key, [row])

    def _normalise_drafts(self) -> None:
        self.view.setFocus()
        normalise_drafts(self.document, self._key)

    def _add_state(self) -> None:
        self.view.setFocus()
        if (step := states.add(self.document, self._key)) is not None and self.view.isVisible():
            column = self.view.cells.state_columns[-1]
            self.view.scrollTo(self.view.cells.index(0, column))
            self.view.header.rename(column, step)

    def _offer_scales(self) -> None:
        below = self._scale.mapToGlobal(self._scale.rect().bottomLeft())
        popup_menu(self, below, {each.value: partial(self._choose_scale, each) for each in Scale})

    def _choose_scale(self, scale: Scale) -> None:
        remember("table/scale", scale.value)
        self._use_scale(scale)
        self.view.setFocus()
        if self._family is not None:
            self._show_heading(self._family)

    def _use_scale(self, scale: Scale) -> None:
        self.view.cells.scale = scale
        self._scale.setText(f"{scale.value}  ▾")
        self.view.viewport().update()


def _grid(family: Family) -> list[object]:
    """What gives each cell its meaning."""
    kind = type(family.node.definition)
    return [kind, *((node.key, node.state_keys) for node in (family.node, *family.parents))]
