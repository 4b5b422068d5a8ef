"""The editor of a formula: its text, and what is wrong with it or worth knowing."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.continuous import make_continuous, needs_continuous
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.edits.numbers import define
from jtdesk.model.names import loose
from jtdesk.model.node import Family, FamilyChange, NodeKey, NodeKind
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.recipes.formula.formula import Formula, FormulaTable
from jtdesk.model.recipes.formula.formula_text import FormulaText
from jtdesk.model.recipes.formula.out_of_range import out_of_range
from jtdesk.model.recipes.formula.tokens import FormulaError, UnknownNameError
from jtdesk.text.phrases import percent
from jtdesk.ui.recipes.formula_box import FormulaBox
from jtdesk.ui.widgets.plain_text import Line, button

Say = Callable[[str, str], None]
"""Takes a sentence and its tone."""
Offer = Callable[[FormulaError | None, Callable[[], object]], None]
"""Offers to define the name that is unknown, if one is, and then to go on."""

_LEAST_OUTSIDE_TOLD = 0.0005
_WORKING = "Working out the formula…"


class FormulaPage(QWidget):
    def __init__(self, document: Document, say: Say, offer: Offer) -> None:
        super().__init__()
        self._document, self._say, self._offer = document, say, offer
        self._family: Family | None = None
        self._waiting: tuple[FormulaText, str] | None = None
        """The formula in use, and the text of a slow one that is to replace it."""
        self.box = FormulaBox(self._enter, self._check_typing)
        self.setFocusProxy(self.box)
        self.insert = button("Insert ▾", self._offer_parts, "recipe")
        self.insert.setAccessibleName("Insert")
        self.insert.setToolTip("Insert a parent, a state, a distribution or a function.")
        self._lead = Line(colour="muted")
        self._to_number = button("Make it a continuous number", self._make_continuous, "link")
        self._to_number.setToolTip("This formula gives a number, which needs no states.")
        self._to_number.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._to_number.hide()
        above = QHBoxLayout()
        above.addWidget(self._lead, 1)
        above.addWidget(self._to_number)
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
        if family is None or not isinstance(formula := family.node.definition, FormulaText):
            return
        node = family.node
        self._lead.set(f"{node.label}{f' in {node.unit}' if node.unit else ''} =")
        if self.box.is_typing:
            self._check_typing()
        elif self._waiting is not None and self._waiting[0] is formula:
            self.box.show_value(self._waiting[1])
            self.box.mark(None)
            self._say("In use once it is worked out. After Cancel, Enter starts again.", "remark")
        else:
            self._waiting = None
            self.box.show_value(formula.text(family))
            self._show_fault(formula, family, formula.fault(family, self._parameter_names))
            if formula.problem is None and not isinstance(formula, Formula):
                self._say(" ".join(_indicators(formula, family)), "remark")
            elif formula.problem is None and isinstance(formula, Formula):
                self._document.start(
                    Priority.CLICK,
                    "",
                    lambda progress: (formula.worked(family, progress), out_of_range(family)),
                    partial(self._show_worked, formula, family),
                    self._document.report,
                    key=FormulaPage,
                )

    @property
    def _parameter_names(self) -> list[str]:
        return [each.name for each in self._document.network.parameters]

    def _written(self, text: str, family: Family) -> FormulaText:
        kind = UtilityFormula if family.node.kind is NodeKind.UTILITY else Formula
        return kind.written(text, family).with_named(self._document.network.named_values)

    def _show_fault(self, formula: FormulaText, family: Family, fault: FormulaError | None) -> None:
        self.box.mark(formula.place(fault, family) if fault else None)
        network, key = self._document.network, family.node.key
        is_apt = (
            fault and key in network.index and needs_continuous(network, key, formula.text(family))
        )
        self._to_number.setVisible(bool(is_apt))
        if isinstance(fault, UnknownNameError):
            named = (
                n for n in network.originals if loose(fault.name) in map(loose, (n.name, n.label))
            )
            if node := next(named, None):
                fault = FormulaError(f"Draw an arc from “{node.label}” to this node first.")
        self._say(f"{fault}{_for_row(family, fault.row)}" if fault else "", "problem")
        self._offer(fault, self._after_defining)

    def _after_defining(self) -> None:
        self.show_family(self._family)
        self.setFocus()

    def _show_worked(
        self, formula: Formula, family: Family, found: tuple[FormulaTable, FormulaError | None]
    ) -> None:
        worked, doubt = found
        if family is not self._family or self.box.is_typing or self._waiting:
            return
        self._show_fault(formula, family, worked.fault)
        if worked.fault is None and doubt is not None:
            self.box.mark(formula.place(doubt, family))
            self._say(str(doubt), "problem")
        elif worked.fault is None:
            self._say(" ".join(_remarks(formula, family, worked)), "remark")

    def _check_typing(self) -> None:
        if (family := self._family) is not None:
            formula = self._written(self.box.toPlainText(), family)
            self._show_fault(formula, family, formula.fault(family, self._parameter_names))
            if formula.problem is None:
                self._say("Press Enter to use it.", "remark")

    def _make_continuous(self) -> None:
        if self._family is not None:
            self.box.document().setModified(False)
            make_continuous(self._document, self._family.node.key, self.box.toPlainText())

    def _offer_parts(self) -> None:
        if self._family is not None:
            self.box.offer_parts(self._family, self._parameter_names, self.insert)

    def _enter(self, text: str) -> bool:
        if (family := self._family) is not None:
            self._write(family.node.key, text)
            self.show_family(self._family)
        return True

    def _write(self, key: NodeKey, text: str) -> None:
        """A slow formula enters the model only once it is worked out, which can be cancelled."""
        document, self._waiting = self._document, None
        for job in [job for job in document.jobs if job.key == (_WORKING, key)]:
            document.cancel(job)
        if key not in document.network.index:
            return
        family = document.network.family(key)
        if not isinstance(family.node.definition, FormulaText):
            return
        formula = self._written(text, family)

        def use(_: object = None) -> None:
            if key not in document.network.index:
                return
            is_current = formula.with_named(document.network.named_values) is formula
            if (now := document.network.family(key)) == family and is_current:
                label = f"Edit the formula of {family.node.label}"
                document.edit(label, lambda network: define(network, key, formula))
            else:
                self._write(key, formula.follow(FamilyChange(family, now)).text(now))

        if isinstance(formula, Formula) and formula.is_slow and formula != family.node.definition:
            self._waiting = family.node.definition, text
            work = partial(formula.worked, family)
            document.start(Priority.CLICK, _WORKING, work, use, document.report, (_WORKING, key))
        else:
            use()


def _remarks(formula: Formula, family: Family, worked: FormulaTable) -> Iterator[str]:
    node = family.node
    if worked.approximation:
        yield worked.approximation
    if worked.outside >= _LEAST_OUTSIDE_TOLD:
        has_intervals = any(state.interval for state in node.states)
        where = "outside the intervals" if has_intervals else "on none of the values"
        share = f"Up to {percent(worked.outside)}" if family.parents else percent(worked.outside)
        yield f"{share} falls {where}, and counts as the nearest one."
    elif formula.is_bare_chance:
        yield f"The result is the chance of “{node.state(formula.if_true).label}”."
    elif formula.gives_verdicts:
        yield f"True counts as “{node.state(formula.if_true).label}”."
    yield from _indicators(formula, family)


def _indicators(formula: FormulaText, family: Family) -> Iterator[str]:
    for parent in (each for each in family.parents if each.key in formula.ones):
        if not is_numeric(parent):
            one = parent.state(formula.ones[parent.key]).label
            yield f"{parent.label} counts as 1 if “{one}”, else 0."


def _for_row(family: Family, row: int | None) -> str:
    return "" if row is None or not family.parents else f" See {family.describe_row(row)}."
