"""What the keyboard and the mouse do in the fault matrix."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from jtdesk.document.all_nodes.cells import evident_scales
from jtdesk.document.sheets.matrix import FAULT_COLUMNS, SYMPTOM_ROWS, add
from jtdesk.document.table_editing.copying import copy_lines
from jtdesk.document.table_editing.pasted_text import split_cells
from jtdesk.files.sheets.values import is_strength, split_rate
from jtdesk.model.errors import JtdeskError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.text.probabilities import Scale
from jtdesk.text.typed_numbers import read_amount
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.parameter_dialog import ParameterOffer
from jtdesk.ui.sheets.matrix_grid import MatrixGrid
from jtdesk.ui.tables.clipboard import decimal_mark, put_on_clipboard
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.widgets.cell_command import CellCommand
from jtdesk.ui.widgets.range_grid import EXIT_KEYS, CellIndex
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.text_size import scaled

_MOST_CELLS = 50_000
"""More would hold the window up."""
_MEANINGS = {Scale.PERCENT: "Percentages", Scale.PROBABILITY: "Probabilities"}


def _follows(text: str, network: Network) -> bool:
    """Whether it is arithmetic on the model's parameters."""
    try:
        return bool(read_amount(text, network).expression)
    except ModelError:
        return False


class MatrixView(MatrixGrid):
    def __init__(self, context: Context, footer: TableFooter) -> None:
        super().__init__()
        self._context, self._document, self._footer = context, context.document, footer
        self._offer = ParameterOffer(self, self._document)
        self.typed_scale: Scale | None = None
        """What the user said that a typed number such as 0.5 means."""
        self.dismiss_note = footer.dismiss
        self.verticalHeader().sectionClicked.connect(partial(self._click_title, True))
        self.horizontalHeader().sectionClicked.connect(partial(self._click_title, False))

    # Editing

    @property
    def _range(self) -> list[CellIndex]:
        return [(row, column) for row in self.lines for column in self.columns]

    def _refuses_range(self) -> bool:
        if is_large := len(self.lines) * len(self.columns) > _MOST_CELLS:
            self._footer.refuse(f"Select {_MOST_CELLS:,} cells at most, or export the sheet.")
        return is_large

    def start_typing(self, typed: str = "") -> None:
        if self._refuses_range():
            return
        (row, column), matrix, rect = self.cursor_cell, self.matrix, self.editor_rect
        is_fault = row == len(matrix.rows)
        if is_fault or column == len(matrix.columns):
            name, text = f"Name of the new {'fault' if is_fault else 'symptom'}", ""
            accept = partial(self._add, is_fault)
            rect.setWidth(scaled(220))
            rect.moveRight(min(rect.right(), self.viewport().width() - 2))
        elif matrix.target(row, column):
            name, text = matrix.name(row, column), matrix.text(row, column)
            accept = partial(self._type, [c for c in self._range if matrix.target(*c)])
        else:
            return
        box = InlineEditor(self.viewport(), rect, text, accept, self.move_on, EXIT_KEYS)
        box.setAccessibleName(name)
        box.setPlaceholderText("" if matrix.target(row, column) else name)
        if typed:
            box.insert(typed)

    def _add(self, is_fault: bool, text: str) -> bool:
        name = " ".join(text.split())
        return not name or add(self._document, name, is_fault)

    def _type(self, cells: list[CellIndex], text: str) -> bool:
        """What is typed goes to the whole range."""
        texts = dict.fromkeys(cells, text.strip())
        return self._enter("Edit the fault matrix", texts, is_typed=True)

    def _enter(self, label: str, texts: Mapping[CellIndex, str], is_typed: bool = False) -> bool:
        matrix, footer = self.matrix, self._footer

        def attempt(scale: Scale) -> bool:
            footer.dismiss()
            try:
                if self._document.network.nodes != matrix.network.nodes:
                    raise ModelError("The model changed meanwhile.")
                self.follow(self._document.network)
                network = self.matrix.entered(texts, scale)
            except JtdeskError as error:
                choices = self._offer.choices(error, partial(attempt, scale))
                footer.refuse(f"{error} Nothing was changed.", choices)
                return False
            self._document.edit(label, lambda _: network)
            return True

        def answer(scale: Scale) -> None:
            for box in self.editors:
                box.dismiss()
            self.typed_scale = scale if is_typed else self.typed_scale
            self.setFocus()
            attempt(scale)

        chances = matrix.chances(texts)
        scales = evident_scales(chances)
        # An earlier answer does not settle whether 1 is 1% or 100%.
        known = self.typed_scale if is_typed and chances != ["1"] else None
        if scale := scales[0] if len(scales) == 1 else known:
            return attempt(scale)
        question = "Nothing is entered yet. Add a % sign, or say what such numbers are:"
        footer.tell(question, {text: partial(answer, each) for each, text in _MEANINGS.items()})
        return False

    def clear(self) -> None:
        if not self._refuses_range():
            self._enter("Clear cells", dict.fromkeys(self._range, ""))

    def copy(self) -> None:
        """The whole matrix comes with its names, as a sheet that can be pasted back."""
        if self._refuses_range():
            return
        matrix, mark, title = self.matrix, decimal_mark(), self.cells.title
        rows = [row for row in self.lines if row < len(matrix.rows)]
        columns = [column for column in self.columns if column < len(matrix.columns)]

        def cell(row: int, column: int) -> tuple[str, float | None]:
            text, value = matrix.number_text(row, column), matrix.value(row, column)
            is_number = isinstance(value, float) and not text.endswith("/h")
            return text.replace(".", mark), float(value or 0) if is_number else None

        lines = [[cell(row, column) for column in columns] for row in rows]
        if (len(rows), len(columns)) == (len(matrix.rows), len(matrix.columns)):
            lines = [[(title(row, True), None), *lines[row]] for row in rows]
            lines.insert(0, [("Fault", None), *((title(at, False), None) for at in columns)])
        put_on_clipboard(copy_lines(lambda: iter(lines), len(rows) * len(columns)))

    def paste(self) -> None:
        """Cells with names are a sheet. Others go to the cursor, and one fills the range."""
        try:
            lines = split_cells(QApplication.clipboard().text(), "\t").lines
        except JtdeskError as error:
            self._footer.refuse(str(error))
            return
        firsts = (text.strip() for line in lines[:3] for text in line[:20])
        words = [text for text in firsts if text and not (is_strength(text) or split_rate(text)[1])]
        network = self._document.network
        words = [text for text in words if not _follows(text, network)]
        if len(lines) > 1 and len(words) > 1:
            self._context.action("paste_sheet").trigger()
            return
        top, left = self.lines[0], self.columns[0]
        texts = {
            (top + down, left + across): text.strip()
            for down, line in enumerate(lines)
            for across, text in enumerate(line)
        }
        if len(texts) == 1:
            if self._refuses_range():
                return
            cells = (cell for cell in self._range if self.matrix.target(*cell))
            texts = dict.fromkeys(cells, texts[top, left])
        if any(text and not self.matrix.target(*cell) for cell, text in texts.items()):
            self._footer.refuse("The cells reach past the matrix. Paste them with their names.")
        else:
            self._enter("Paste into the fault matrix", texts)

    # Events

    def _click_title(self, is_row: bool, at: int) -> None:
        """A name selects its node on the canvas, and another title all its cells."""
        items, (row, column) = self.matrix.rows if is_row else self.matrix.columns, self.cursor_cell
        self.setFocus()
        self.go_to(*((at, column) if is_row else (min(row, len(self.matrix.rows) - 1), at)))
        if at == len(items):
            self.start_typing()
        elif isinstance(node := items[at], Node):
            self._document.select([node.key])
            self._context.canvas.reveal_selection()
        elif is_row:
            self.select((at, len(FAULT_COLUMNS)), (at, len(self.matrix.columns) - 1))
            self.reveal(self.cursor_cell)
        else:
            self.select((len(SYMPTOM_ROWS), at), (len(self.matrix.rows) - 1, at))
            self.reveal(self.cursor_cell)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt's own would move the cursor."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.start_typing()

    commands = (
        CellCommand("Edit the cell", start_typing),
        CellCommand("Copy", copy),
        CellCommand("Paste", paste),
        CellCommand("Clear", clear),
        CellCommand("Select all", MatrixGrid.select_all),
        CellCommand(
            "Export as a fault sheet…", lambda v: v._context.action("export_sheet").trigger()
        ),
    )
