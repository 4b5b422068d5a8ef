"""The editor of a formula: its text, and what is wrong with it or worth knowing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from jtdesk.document.document import Document
from jtdesk.model.edits.numbers import define
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.phrases import percent
from jtdesk.model.recipes.formula.formula import Formula, Worked
from jtdesk.model.recipes.formula.words import FormulaError
from jtdesk.ui.recipes.formula_box import FormulaBox
from jtdesk.ui.widgets.plain import Line, button

Say = Callable[[str, str], None]
"""Takes a sentence and its tone."""

_WORTH_TELLING = 0.0005


class FormulaPage(QWidget):
    def __init__(self, document: Document, say: Say) -> None:
        super().__init__()
        self._document, self._say = document, say
        self._family: Family | None = None
        self.box = FormulaBox(self._enter, self._check_typing)
        self.setFocusProxy(self.box)
        self.insert = button("Insert ▾", self._offer_parts, "recipe")
        self.insert.setAccessibleName("Insert")
        self.insert.setToolTip("Insert a parent, a state, a distribution or a function.")
        self._lead = Line(colour="muted")
        above = QHBoxLayout()
        above.addWidget(self._lead, 1)
        above.addWidget(self.insert)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(4)
        rows.addLayout(above)
        rows.addWidget(self.box, 1)

    def show_family(self, family: Family | None) -> None:
        """With None, another kind of recipe is being shown."""
        old, self._family = self._family, family
        if self.box.is_typing and old and (family is None or family.node.key != old.node.key):
            # The text belongs to the node that was shown, and the document is busy notifying.
            QTimer.singleShot(0, self, partial(self._write, old.node.key, self.box.toPlainText()))
            self.box.document().setModified(False)
        if family is None or not isinstance(formula := family.node.definition, Formula):
            return
        node = family.node
        self._lead.set(f"{node.label}{f' in {node.unit}' if node.unit else ''} =")
        self.box.show_value(formula.text(family))
        if self.box.is_typing:
            self._check_typing()
            return
        self._show_fault(formula, family, formula.fault(family))
        if formula.problem is None:
            self._document.live.clicks.start(
                "",
                lambda _: formula.worked(family),
                partial(self._show_worked, formula, family),
                self._document.report,
                key=FormulaPage,
            )

    def _show_fault(self, formula: Formula, family: Family, fault: FormulaError | None) -> None:
        self.box.mark(formula.place(fault, family) if fault else None)
        self._say(f"{fault}{_for_row(family, fault.row)}" if fault else "", "problem")

    def _show_worked(self, formula: Formula, family: Family, worked: Worked) -> None:
        if family is not self._family or self.box.is_typing:
            return
        self._show_fault(formula, family, worked.fault)
        node = family.node
        if worked.outside >= _WORTH_TELLING:
            has_intervals = any(state.interval for state in node.states)
            where = "outside the intervals" if has_intervals else "on none of the values"
            self._say(
                f"{'Up to ' * bool(family.parents)}{percent(worked.outside)} falls {where}, and "
                "counts as the nearest one.",
                "remark",
            )
        elif worked.fault is None and formula.gives_verdicts:
            self._say(f"True counts as “{node.state(formula.if_true).label}”.", "remark")

    def _check_typing(self) -> None:
        if (family := self._family) is not None:
            formula = Formula.written(self.box.toPlainText(), family)
            self._show_fault(formula, family, formula.fault(family))
            if formula.problem is None:
                self._say("Press Enter to use it.", "remark")

    def _offer_parts(self) -> None:
        if self._family is not None:
            self.box.offer_parts(self._family, self.insert)

    def _enter(self, text: str) -> bool:
        if (family := self._family) is not None:
            self._write(family.node.key, text)
            self.show_family(self._family)
        return True

    def _write(self, key: NodeKey, text: str) -> None:
        def written(network: Network) -> Network:
            return define(network, key, Formula.written(text, network.family(key)))

        network = self._document.network
        if key in network.index and isinstance(network.node(key).definition, Formula):
            self._document.edit(f"Edit the formula of {network.node(key).label}", written)


def _for_row(family: Family, row: int | None) -> str:
    return "" if row is None or not family.parents else f" See {family.describe_row(row)}."
