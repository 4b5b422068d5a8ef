"""The editor of the selected node's recipe."""

import itertools
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from jtdesk.document.document import Document
from jtdesk.document.update import Update
from jtdesk.model.edits.named_parameters import with_expressions
from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Definition, Family
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.published.published import Published
from jtdesk.text.probabilities import Scale, is_number
from jtdesk.text.typed_numbers import no_longer_followed
from jtdesk.ui.recipes.controls import FormControls
from jtdesk.ui.recipes.curves import Curves
from jtdesk.ui.recipes.forms.calculating import CalculatingForm
from jtdesk.ui.recipes.formula_page import FormulaPage
from jtdesk.ui.recipes.grid import FormGrid
from jtdesk.ui.recipes.kinds import kind_of, selected_family
from jtdesk.ui.recipes.parameter_dialog import DEFINE, ParameterOffer
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import Line, button, label, plain_tip
from jtdesk.ui.widgets.text_size import scaled

_LEAST_WIDTH, _LEAST_HEIGHT = 350, 90
_NOTE_LINES = 3


class RecipeEditor(QWidget):
    """Its owner shows it while the node has a recipe."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._family: Family | None = None
        self._scale = Scale.PERCENT
        self.controls, self.grid = FormControls(self._apply), FormGrid(self._apply)
        self._form: CalculatingForm | None = None
        self._offer = ParameterOffer(self, document)
        self._define: dict[str, Callable[[], object]] = {}
        self.formula = FormulaPage(self._document, self._say, self._offer_parameter)
        self.define = button(DEFINE, lambda: self._define[DEFINE](), "link")
        self.note, self.source = label("", "remark", wraps=True), Line("", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.curves, self._side = Curves(), QWidget()
        self._rows = vbox(self.controls, (self.grid, 1), (self.formula, 1), self.note, spacing=4)
        self._rows.addWidget(self.source)
        self._beside = vbox((self.curves, 1), None, on=self._side, margins=0, spacing=2)
        self._rows.addWidget(self.define, 0, Qt.AlignmentFlag.AlignLeft)
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        hbox((self._rows, 7), (self._side, 3), on=self, margins=0, spacing=8)
        self._document.listen(self._follow)

    def sizeHint(self) -> QSize:
        is_wide = _is_wide(selected_family(self._document))
        return QSize(scaled(_LEAST_WIDTH) * (2 if is_wide else 1), _LEAST_HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(_LEAST_WIDTH), _LEAST_HEIGHT)

    def hasHeightForWidth(self) -> bool:
        """A long note takes room from the grid, and never from the canvas."""
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self.formula.box.document().setModified(False)
        if update & (Update.MODEL | Update.SELECTION) and self.isVisible():
            self.refresh()

    def use_scale(self, scale: Scale) -> None:
        self._scale = scale
        if self._family is not None:
            self._show(self._family, is_new=False)

    def refresh(self) -> None:
        family = selected_family(self._document)
        if family != self._family:
            is_new = not (family and self._family and family.node.key == self._family.node.key)
            self._family = family
            self._show(family, is_new)

    def go_to(self, position: int) -> None:
        """Give the keyboard to the recipe, at one of its `parameters` if it has so many."""
        self.setFocus()
        family = self._family
        if family is None or position >= len(family.node.definition.parameters(family)):
            return
        if isinstance(recipe := family.node.definition, Formula):
            self.formula.box.go_to(recipe.place_of_parameter(position, family))
        elif isinstance(place := self.grid.cells.form.place_of(position), str):
            self.controls.go_to(place)
        else:
            self.grid.go_to(*place)

    def _show(self, family: Family | None, is_new: bool) -> None:
        is_formula = family is not None and isinstance(family.node.definition, Formula)
        make_form = family and kind_of(family).form
        self._form = form = None
        if family and make_form:
            plain = make_form(family.node.definition, family, self._scale)
            self._form = form = CalculatingForm(plain, lambda: self._document.network)
        if (is_wide := _is_wide(family)) != (self.note.parent() is self._side):
            layout, at = (self._beside, 0) if is_wide else (self._rows, 3)
            layout.insertWidget(at, self.note)
            layout.insertWidget(at + 1, self.define, 0, Qt.AlignmentFlag.AlignLeft)
            self.updateGeometry()
        self._side.setVisible(is_wide)
        self._say("", "remark")
        self._show_source(family)
        if not is_formula:
            self.define.hide()
        self.formula.show_family(family if is_formula else None)
        self.formula.setVisible(is_formula)
        self.curves.show_family(family)
        self.controls.show_cells(form.controls() if form else (), is_new)
        self.grid.setVisible(form is not None)
        self.setFocusProxy(self.formula if is_formula else self.grid)
        if form is not None:
            self.grid.show_form(form)
            for earlier, later in itertools.pairwise([self.grid, *self.controls.stops, self.grid]):
                self.setTabOrder(earlier, later)
            problem = form.warning()
            self._say(problem or form.remark(), "problem" if problem else "remark")

    def _show_source(self, family: Family | None) -> None:
        text = ""
        if family and family.node.fit:
            from jtdesk.analysis.data.fitting.unknowns import fit_source  # Slow to import.

            text = fit_source(self._document.network, family.node.key)
        self.source.set(text)
        self.source.setVisible(bool(text))

    def _say(self, text: str, tone: str) -> None:
        self.note.setText(text)
        self.note.setToolTip(plain_tip(text))
        self.note.setVisible(bool(text))
        lines = _NOTE_LINES * (4 if self.note.parent() is self._side else 1)
        self.note.setMaximumHeight(self.fontMetrics().lineSpacing() * lines + 6)
        if tone != self.note.property("kind"):
            self.note.setProperty("kind", tone)
            self.note.style().polish(self.note)
        self.note.setContentsMargins(6, 2, 4, 2)

    def _offer_parameter(self, error: JtdeskError | None, retry: Callable[[], object]) -> None:
        self._define = self._offer.choices(error, retry)
        self.define.setVisible(bool(self._define))

    def _apply(self, make: Callable[[], Definition], typed: str) -> bool:
        """Put a changed recipe to use, or say in place why not."""
        if (family := self._family) is None or (form := self._form) is None:
            return True
        form.entered = {}

        def retry() -> None:
            if self._family == family:
                self._form = form
                self._apply(make, typed)
                self.setFocus()

        try:
            recipe = make()
            recipe.validate(family)
        except JtdeskError as error:
            self._say(str(error), "mistake")
            self._offer_parameter(error, retry)
            return False
        node, old = family.node, family.node.definition
        self._document.edit(
            f"Edit the recipe of {node.label}",
            lambda n: with_expressions(define(n, node.key, recipe), node.key, form.entered),
        )
        self._show(self._family, is_new=False)
        caution = is_number(typed) and self._scale.caution(typed)
        if caution and _shares(old, family) != _shares(recipe, family):
            self._say(caution, "remark")
        elif said := no_longer_followed(node, self._document.network.node(node.key)):
            self._say(said, "remark")
        return True


def _is_wide(family: Family | None) -> bool:
    """Whether the note stands beside the grid, which it would otherwise leave two lines."""
    return family is not None and isinstance(family.node.definition, Published)


def _shares(recipe: Definition, family: Family) -> list[float]:
    return [each.value for each in recipe.parameters(family) if each.high == 1]
