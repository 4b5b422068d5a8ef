"""The editor of a utility: its unit, and its table or formula."""

from collections.abc import Callable

from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.edits.numeric_states import set_unit
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Family
from jtdesk.text.phrases import joined
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.chooser import RecipeChooser
from jtdesk.ui.recipes.formula_page import FormulaPage
from jtdesk.ui.recipes.parameter_dialog import ParameterOffer
from jtdesk.ui.tables.decisions.page import NodePage
from jtdesk.ui.tables.decisions.utility_grid import UtilityGrid
from jtdesk.ui.tables.footer import TableFooter
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.text_size import scaled


class UtilityPage(NodePage):
    def __init__(self, context: Context) -> None:
        super().__init__(context.document, "Unit")
        self.field.setPlaceholderText("€, QALYs…")
        self.field.setFixedWidth(scaled(96))
        self.footer, self._offer = TableFooter(), ParameterOffer(self, self.document)
        self.grid = UtilityGrid(self.document, self.footer)
        self.formula = FormulaPage(self.document, self._say, self._offer_parameter)
        chooser = RecipeChooser(context, self.setFocus)
        bar = hbox((self.heading, 1), "Unit", self.field, chooser)
        vbox(bar, (self.grid, 1), (self.formula, 1), self.footer, on=self, margins=0, spacing=6)

    def follow(self, family: Family | None) -> None:
        if family == (old := self.family):
            return
        super().follow(family)
        if is_new := _meaning(family) != _meaning(old):
            self.footer.dismiss()
        definition = family and family.node.definition
        is_table = isinstance(definition, UtilityTable)
        self.formula.show_family(None if is_table else family)
        if family is None:
            return
        parents = joined([each.label for each in family.parents])
        self.heading.set_heading(family.node.label, parents and f"given {parents}")
        self.field.show_value(family.node.unit)
        self.grid.setVisible(is_table)
        self.formula.setVisible(not is_table)
        self.setFocusProxy(self.grid if is_table else self.formula)
        if isinstance(definition, UtilityTable):
            self.grid.show_table(family, definition, is_new)
        self.footer.set_remark(_remark(family) if is_table else "", {})

    def enter(self, family: Family, text: str) -> bool:
        key = family.node.key
        return self.document.edit("Set unit", lambda now: set_unit(now, key, text.strip()))

    def go_to(self, position: int | None) -> None:
        self.setFocus()
        if (family := self.family) is None or position is None:
            return
        if not isinstance(formula := family.node.definition, UtilityFormula):
            self.grid.go_to_row(position)
        elif position < len(formula.parameters(family)):
            self.formula.box.go_to(formula.place_of_parameter(position, family))

    def _say(self, text: str, tone: str) -> None:
        self.footer.tell(text, None, "error" if tone == "problem" else "note")

    def _offer_parameter(self, error: JtdeskError | None, retry: Callable[[], object]) -> None:
        if choices := self._offer.choices(error, retry):
            self.footer.refuse(self.footer.text, choices)


def _meaning(family: Family | None) -> object:
    """What the cells stand for."""
    return family and (family.node.key, family.parent_keys, type(family.node.definition))


def _remark(family: Family) -> str:
    if not family.parents:
        return "Draw an arc to this node from each decision and node that the outcome depends on."
    if family.node.definition.is_provisional:
        return "Higher is better, so type a cost as a negative number. An unfilled row counts as 0."
    return ""
