"""The factors of a Markov random field: a list of them, and the chosen one's values."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout

from jtdesk.document.editing.factors import factor_title, parse_weight, type_weight
from jtdesk.document.update import Update
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.text.phrases import counted
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.grid import Cell, FittedGrid, combination
from jtdesk.ui.widgets.headings import Heading, near, shortened
from jtdesk.ui.widgets.plain_text import RIGHT, Line
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, InlineEditor
from jtdesk.ui.widgets.text_size import scaled

_Key = Qt.Key
_EXITS: dict[Qt.Key, tuple[int, int]] = {
    **dict.fromkeys((*ENTER_KEYS, _Key.Key_Down), (1, 0)),
    _Key.Key_Up: (-1, 0),
    _Key.Key_Tab: (0, 1),
    _Key.Key_Backtab: (0, -1),
}
_MOST_ROWS = 1_000_000
_WIDEST_HEADING = 110
_MEANING = "Higher weights are more likely; they need not sum to 1."


class _FactorGrid(FittedGrid):
    """The last node's states run across. `enter` takes a cell's position and the typed text."""

    def __init__(self, enter: Callable[[int, str], bool]) -> None:
        super().__init__("Factor values", row_padding=12)
        self._enter = enter
        self.first = 0
        """The first column of numbers."""
        self.factor: Factor | None = None
        self.doubleClicked.connect(lambda: self._start_typing())

    def go_to(self, row: int, column: int) -> None:
        """Columns wrap into the next row."""
        width = len(self.cells.headings) - self.first
        down, across = divmod(column - self.first, width)
        row = min(max(row + down, 0), self.cells.row_count - 1)
        self.setCurrentIndex(self.cells.index(row, self.first + across))

    def _start_typing(self, typed: str = "") -> None:
        row, column = self.current_row, max(self.currentIndex().column(), self.first)
        if self.factor is None or row < 0:
            return
        self.go_to(row, column)
        self.scrollTo(self.currentIndex())
        cell = row * (len(self.cells.headings) - self.first) + column - self.first

        def move_on(event: QKeyEvent) -> None:
            down, across = _EXITS[_Key(event.key())]
            self.go_to(row + down, column + across)

        editor = InlineEditor(
            self.viewport(),
            self.visualRect(self.currentIndex()),
            f"{self.factor.values[cell]:.15g}",
            lambda text: self._enter(cell, text),
            move_on,
            _EXITS,
        )
        editor.setAlignment(RIGHT)
        if typed:
            editor.insert(typed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, _Key.Key_F2):
            self._start_typing()
        elif event.text().isprintable() and event.text().strip():
            self._start_typing(event.text())
        else:
            super().keyPressEvent(event)


class FactorsPanel(Panel):
    title = "Factors"
    side = Side.BOTTOM
    follows = Update.MODEL | Update.SELECTION
    has_permanent_tab = is_closable = False
    replaces_in_markov_field = "Table"

    def build(self) -> None:
        self._listed: list[int] = []
        self._position = 0
        self._meaning: list[object] = []
        self.list = FittedGrid("Factors", row_padding=12)
        self.list.setMaximumWidth(scaled(170))
        self.list.selectionModel().currentRowChanged.connect(self._choose)
        self.heading = Line(colour="muted")
        self.values = _FactorGrid(self._enter)
        self.setFocusProxy(self.values)
        grid = QGridLayout(self.content)
        grid.setContentsMargins(16, 10, 16, 6)
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 3)
        grid.addWidget(self.list, 0, 0, 2, 1)
        grid.addWidget(self.heading, 0, 1)
        grid.addWidget(self.values, 1, 1)

    def refresh(self, update: Update) -> str | None:
        network, chosen = self.document.network, set(self.document.selection.nodes)
        factors = network.factors or ()
        # With several nodes selected, the factors that they share, if there are any.
        listed = [at for at, factor in enumerate(factors) if chosen.issubset(factor.nodes)]
        listed = listed or [at for at, f in enumerate(factors) if not chosen.isdisjoint(f.nodes)]
        self._listed = listed
        if not listed:
            self._drop_typing()
            if not network.is_undirected:
                return "Only a Markov random field has factors. This network has tables."
            return "No factor holds this node." if chosen else "This model has no factors."
        if self._position not in listed:
            self._position = listed[0]

        def cell(row: int, _: int) -> Cell:
            title, is_shown = (
                factor_title(factors[listed[row]], network),
                listed[row] == self._position,
            )
            return Cell(title, "accent" if is_shown else "text", is_strong=is_shown)

        self.list.refill([Heading(counted(len(listed), "factor"))], len(listed), cell)
        self.list.setCurrentIndex(self.list.cells.index(listed.index(self._position), 0))
        self._show_factor()
        return None

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid() and self._listed[current.row()] != self._position:
            self._position = self._listed[current.row()]
            self._show_factor()

    def _drop_typing(self) -> None:
        for editor in self.values.findChildren(InlineEditor):
            editor.dismiss()

    def _show_factor(self) -> None:
        network, view = self.document.network, self.values
        view.factor = factor = (network.factors or ())[self._position]
        nodes = [network.node(key) for key in factor.nodes]
        down = nodes[:-1]
        headings = [f"{n.label} = {state.label}" for n in nodes[-1:] for state in n.states]
        values = factor.values.reshape(-1, len(headings) or 1)
        sizes, largest = [len(node.states) for node in down], float(values.max()) or 1

        def cell(row: int, column: int) -> Cell:
            if column < len(down):
                return Cell(down[column].states[combination(row, sizes, column)].label)
            value = float(values[row, column - len(down)])
            return Cell(f"{value:.6g}", bar=value / largest)

        labels = [node.label for node in down]
        columns = [Heading(self._short(each, labels), tip=each) for each in labels]
        for at, heading in enumerate(headings or ["Weight"]):
            others = [headings[each] for each in near(at, len(headings))]
            columns.append(Heading(self._short(heading, others), True, heading))
        view.first = len(down)
        view.refill(columns, min(len(values), _MOST_ROWS), cell)
        note = f"The first {_MOST_ROWS:,} rows." if len(values) > _MOST_ROWS else _MEANING
        self.heading.set(note, factor_title(factor, network))
        meaning = [self._position, *((node.key, node.state_keys) for node in nodes)]
        if meaning != self._meaning:
            self._meaning = meaning
            self._drop_typing()
            view.go_to(0, view.first)

    def _short(self, heading: str, others: list[str]) -> str:
        return shortened(heading, others, self.font(), scaled(_WIDEST_HEADING)).removeprefix("…")

    def _enter(self, cell: int, text: str) -> bool:
        try:
            if text.strip():
                type_weight(self.document, self._position, cell, parse_weight(text))
        except ModelError as error:
            self.heading.set(str(error), sign=("alert-circle-outline", "error"))
            return False
        self._show_factor()
        return True
