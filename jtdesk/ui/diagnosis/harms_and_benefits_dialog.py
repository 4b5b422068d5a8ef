"""Harms and benefits: a form that makes a decision for someone who has never drawn one."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from jtdesk.analysis.decisions.advice_scope import possible_checks
from jtdesk.analysis.decisions.lookahead import action_bands, finite
from jtdesk.analysis.decisions.wording import threshold_sentence
from jtdesk.analysis.diagnosis.causes import Cause, open_checks
from jtdesk.document.document import Document
from jtdesk.document.editing.checks import with_others_marked
from jtdesk.document.editing.harms_and_benefits import (
    Action,
    Outcomes,
    has_grid,
    outcomes_of,
    with_outcomes,
)
from jtdesk.model.errors import JtdeskError, ModelError
from jtdesk.model.network import is_same_unit
from jtdesk.model.node import NodeKey, NodeKind, StateKey
from jtdesk.model.numeric_states import number_text
from jtdesk.text.phrases import quoted
from jtdesk.text.typed_numbers import Typed
from jtdesk.text.typed_utilities import editable_utility, read_utility
from jtdesk.ui.diagnosis.decision_rows import HARMS_AND_BENEFITS
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import IconButton, button, label
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_LEAD = "How good is each outcome? Give the best one 100, say. Costs are negative."


class _Row(NamedTuple):
    name: QLineEdit
    present: QLineEdit
    absent: QLineEdit
    remove: QWidget
    option: StateKey | None


class OutcomesDialog(Dialog):
    def __init__(self, owner: QWidget, document: Document, causes: Sequence[Cause]) -> None:
        super().__init__(owner.window(), HARMS_AND_BENEFITS)
        self._document, self._network, self._causes = document, document.network, causes
        self._rows: list[_Row] = []
        self._harms: dict[NodeKey, QLineEdit] = {}
        self._shown: dict[QLineEdit, tuple[str, Typed]] = {}
        """What a field began with. Left alone, it keeps the digits that it does not show."""
        start = outcomes_of(self._network, causes[0])
        self.cause = QComboBox()
        self.cause.setAccessibleName("Cause")
        self.cause.setSizeAdjustPolicy(
            self.cause.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.cause.addItems([each.label(self._network) for each in causes])
        self.question = self._field("Decision", start.question)
        self.unit = self._field("Unit", start.unit, "Optional, such as points, QALYs or €")
        self.rate = self._number("What you would spend", Typed(1 / (start.cost_rate or math.nan)))
        self.rate.setPlaceholderText("Empty: ignore costs")
        self._rate_label, self._columns = label("", "muted"), (label(""), label(""))
        self.sentence = label("", "strong", wraps=True)
        self.fault = label("", "mistake", wraps=True)
        self._adds = label("These add to the outcomes of the other causes.", "muted")
        self._grid, self._prices = QGridLayout(), QFormLayout()
        self._add_action = button("Add an action", self._add_blank_row, "link")
        self._add_harm = button("A check itself does harm…", self._pick_harm, "link")
        self._lay_out()
        for action in start.actions:
            self._add_row(action)
        for key, harm in start.harms.items():
            self._add_harm_row(key, harm)
        self.cause.currentIndexChanged.connect(lambda: self._change_cause())
        self._refresh()
        self._rows[0].present.setFocus()
        self._rows[0].present.selectAll()

    def _lay_out(self) -> None:
        top = QFormLayout()
        for each in (self.cause, self.question, self.unit):
            top.addRow(label(each.accessibleName(), "muted"), each)
        for column, heading in enumerate((label("Action"), *self._columns)):
            heading.setProperty("kind", "heading")
            heading.setWordWrap(True)
            self._grid.addWidget(heading, 0, column, Qt.AlignmentFlag.AlignBottom)
            self._grid.setColumnStretch(column, 1)
        self._prices.addRow(self._rate_label, self.rate)
        self._buttons = self.button_box("Done", self._finish)
        for link in (self._add_action, self._add_harm):
            link.setAutoDefault(False)
        self.fault.setContentsMargins(6, 3, 6, 3)
        self.sentence.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        vbox(
            *(top, label(_LEAD, "muted", wraps=True), self._adds, self._grid),
            *(hbox(self._add_action, None), self.sentence),
            *(self._prices, hbox(self._add_harm, None), self.fault, self._buttons),
            on=self,
            margins=(16, 14, 16, 14),
            spacing=10,
        )
        self.setFixedWidth(scaled(560))

    def _field(self, name: str, text: str, hint: str = "") -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint)
        field.setAccessibleName(name)
        field.textEdited.connect(lambda: self._refresh())
        return field

    def _number(self, name: str, typed: Typed) -> QLineEdit:
        self._show(field := self._field(name, ""), typed)
        return field

    def _show(self, field: QLineEdit, typed: Typed) -> None:
        field.setText(typed.expression or editable_utility(float(number_text(typed.value))))
        self._shown[field] = field.text(), typed

    def _add_row(self, action: Action) -> None:
        name = self._field("Action", action.name)
        remove = IconButton("close", "Remove this action", partial(self._remove_row, name))
        remove.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        cells = self._number("With", action.present), self._number("Without", action.absent)
        self._rows.append(row := _Row(name, *cells, remove, action.option))
        at = self._grid.rowCount()
        for column, widget in enumerate(row[:4]):
            self._grid.addWidget(widget, at, column)

    def _add_blank_row(self) -> None:
        self._add_row(Action(""))
        self._refresh()
        self._rows[-1].name.setFocus()

    def _remove_row(self, name: QLineEdit) -> None:
        row = next(each for each in self._rows if each.name is name)
        self._rows.remove(row)
        for widget in row[:4]:
            widget.hide()
        self._refresh()

    def _pick_harm(self) -> None:
        keys = open_checks(self._network, {}, [self._cause])
        nodes = map(self._network.node, keys)
        choices = [Choice(node.label, node.key) for node in nodes if node.kind is NodeKind.CHANCE]

        def add(key: NodeKey) -> None:
            if key not in self._harms:
                self._add_harm_row(key, math.nan)
                self._refresh()
            self._harms[key].setFocus()

        Picker(self, below(self._add_harm), "Which check?", choices, add)

    def _add_harm_row(self, key: NodeKey, harm: float) -> None:
        title = f"Harm of checking {quoted(self._network.node(key).label, 30)}"
        field = self._harms[key] = self._number(title, Typed(harm))
        field.setPlaceholderText("What it takes off the outcome")
        self._prices.addRow(label(title, "muted"), field)

    @property
    def _cause(self) -> Cause:
        return self._causes[self.cause.currentIndex()]

    def _change_cause(self) -> None:
        """A model's first outcomes keep what was typed for them."""
        if self._network.utilities:
            known = {each.option: each for each in outcomes_of(self._network, self._cause).actions}
            for row in self._rows:
                action = known.get(row.option, Action(""))
                self._show(row.present, action.present)
                self._show(row.absent, action.absent)
        self._refresh()

    def _read(self, field: QLineEdit, is_needed: bool = True) -> Typed:
        text, what = field.text().strip(), field.accessibleName()
        if not text:
            if is_needed:
                raise ModelError(f"Fill in {quoted(what, 200)}.")
            return Typed(0)
        if text == self._shown[field][0]:
            return self._shown[field][1]
        unit = self._network.cost_unit if field is self.rate else self.unit.text().strip()
        try:
            typed = read_utility(text, unit, self._network)
        except JtdeskError as error:
            raise ModelError(f"{what}: {error}") from None
        if typed.value < 0 and not is_needed:
            raise ModelError(f"{what}: write this as a positive number.")
        return typed

    def _actions(self) -> list[Action]:
        if not all(row.name.text().strip() for row in self._rows):
            raise ModelError("Give each action a name.")
        return [
            Action(
                row.name.text().strip(), self._read(row.present), self._read(row.absent), row.option
            )
            for row in self._rows
        ]

    @property
    def _needs_rate(self) -> bool:
        has_costs = any(node.cost for node in self._network.nodes)
        return has_costs and not is_same_unit(self.unit.text(), self._network.cost_unit)

    def _outcomes(self) -> Outcomes:
        actions, rate = self._actions(), self._network.cost_rate
        if self._needs_rate and self.rate.text() != self._shown[self.rate][0]:
            cost = self._read(self.rate, False).value
            rate = 1 / cost if cost else None
        harms = {key: self._read(field, False).value for key, field in self._harms.items()}
        question = self.question.text().strip() or "What to do"
        return Outcomes(self._cause, question, self.unit.text().strip(), actions, rate, harms)

    def _refresh(self) -> None:
        network = self._network
        cause = self._cause.label(network)
        for word, heading in zip(("With", "Without"), self._columns, strict=True):
            heading.setText(f"{word} {cause}")
        for row in self._rows:
            row.present.setAccessibleName(f"{row.name.text()}, with {cause}")
            row.absent.setAccessibleName(f"{row.name.text()}, without {cause}")
            row.remove.setVisible(len(self._rows) > 2)
        is_further = len(network.utilities) > has_grid(network, self._cause)
        self._adds.setVisible(is_further)
        in_costs = f" ({network.cost_unit})" if network.cost_unit else ""
        self._rate_label.setText(f"What would you spend to raise the outcome by 1?{in_costs}")
        self._prices.setRowVisible(self.rate, self._needs_rate)
        try:
            actions = self._actions()
            grid = np.array([[each.present.value, each.absent.value] for each in actions]).T
            bands = action_bands(finite(grid))
            text = threshold_sentence(cause, [each.name for each in actions], bands)
            if len(bands) > 1 and possible_checks(network, {}):
                text = f"If nothing can be checked, {text}"
            text = f"By these outcomes alone: {text}" if is_further else text
        except ModelError:
            text = "Fill in the outcomes to see the threshold."
        self.sentence.setText(text)
        self.fault.hide()
        self._fit()

    def _fit(self) -> None:
        # The first two actions come named, so Tab runs through their four outcomes unbroken.
        fields: list[QWidget] = [row.name for row in self._rows[:2]]
        for at, row in enumerate(self._rows):
            fields += row[1:4] if at < 2 else row[:4]
        order = [self.unit, *fields, self._add_action, self.rate, *self._harms.values()]
        for first, second in zip(order, [*order[1:], self._add_harm], strict=True):
            self.setTabOrder(first, second)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _finish(self) -> None:
        old = self._document.network
        try:
            network = with_others_marked(old, with_outcomes(old, self._outcomes()))
        except ModelError as error:
            self.fault.setText(str(error))
            self.fault.show()
            self._fit()
            return
        self._document.edit("Set harms and benefits", lambda _: network)
        self.accept()
