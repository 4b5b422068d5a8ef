"""The consultation view's next question, with its answers."""

import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.diagnosis.full_diagnosis import Unavailable
from jtdesk.analysis.diagnosis.next_checks import Advice
from jtdesk.analysis.repairs.advice import Troubleshooting
from jtdesk.document.evidence.consultation import Consultation
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Is
from jtdesk.model.node import Node, State
from jtdesk.model.numeric_states import is_numeric
from jtdesk.text.phrases import first_few
from jtdesk.text.typed_values import choices, read_value
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.menus import menu_text
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import button, label, plain_tip

_BUTTONS = 9
_LINE = 44
"""The letters in one line of an answer."""


def answer_button(text: str, run: Callable[[], object]) -> QPushButton:
    result = button(text, run, "answer")
    result.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    # Its second click would answer the next question.
    Intercept(result, QEvent.Type.MouseButtonDblClick, lambda _: True)
    return result


class QuestionCard(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation, self._document = consultation, consultation.queries.document
        self._node: Node | None = None
        self._states: list[State] = []
        """The answers that can occur."""
        self._number = label("", "heading")
        self.question = label("", "question", wraps=True)
        self.question.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark = label("", "muted", wraps=True)
        self.outlook = label("", "muted", wraps=True)
        """Where each answer leads."""
        self.mistake = label("", "mistake", wraps=True)
        self._answers = [answer_button("", partial(self.answer, at)) for at in range(_BUTTONS)]
        self._skip = answer_button("Don't know", consultation.skip)
        self._skip.setProperty("kind", "skip")
        self._skip.setToolTip("Skip this question  (0)")
        self.measured = QLineEdit()
        self.measured.setAccessibleName("Measured value")
        self.measured.setProperty("kind", "measured")
        self.measured.returnPressed.connect(self._measure)
        self._measuring = QWidget()
        enter = answer_button("Enter the value", self._measure)
        hbox((self.measured, 2), (enter, 1), on=self._measuring, margins=0)
        go_on = partial(consultation.queries.ask, by_information=True)
        self._go_on = button("Go on with questions about the causes", go_on, "link")
        self._grid = QGridLayout()
        below_answers = self._measuring, self._skip, self.mistake, self.remark, self.outlook
        parts = self._number, self.question, self._grid, *below_answers, hbox(self._go_on, None)
        vbox(*parts, on=self, margins=0, spacing=12)
        self._arrange()
        self._show_mistake("")

    def _arrange(self) -> None:
        """Long answers get wider buttons."""
        longest = max((len(state.label) for state in self._states), default=0)
        columns = 3 if longest <= 18 and len(self._states) != 4 else 2 if longest <= 30 else 1
        for at, answer in enumerate(self._answers):
            self._grid.removeWidget(answer)
            self._grid.addWidget(answer, *divmod(at, columns))

    def _show_mistake(self, text: str) -> None:
        self.mistake.setText(text)
        self.mistake.setVisible(bool(text))

    def refresh(self) -> None:
        check = self._consultation.check
        was_enabled = self.isEnabled()
        self.setEnabled(not any(query.is_overdue for query in self._consultation.sources))
        if self._consultation.is_current or self._node is None:
            node = self._document.unrolled.by_name[check.node] if check else None
            texts = [each.text for each in check.results] if check else []
            pairs = zip(node.states if node else (), texts, strict=False)
            self._states = [state for state, text in pairs if text]
            if node is not None and node.is_continuous:
                self._states = []
            self._ask(node)
        if self.isEnabled() and not was_enabled:
            self.take_keyboard()

    def take_keyboard(self) -> None:
        (self.measured if self._measuring.isVisibleTo(self) else self).setFocus()

    def _ask(self, node: Node | None) -> None:
        advice, check = self._consultation.queries.advice, self._consultation.check
        is_new, self._node = node is not self._node, node
        verdict = advice.value.verdict if isinstance(advice.value, Advice) else ""
        if node is not None:
            price = f" · {check.cost_text}" if check and check.cost_text else ""
            noun = "Step" if self._consultation.queries.has_plan else "Question"
            self._number.setText(f"{noun} {self._consultation.count + 1}{price}")
            self.question.setText((node.check and node.check.question) or f"{node.label}?")
            self.remark.setText("\n\n".join(filter(None, [node.description[:600], verdict])))
        else:
            self._number.setText("")
            self._show_no_question()
        results = check.results if check and node else []
        leads = [f"{each.label}: {each.text}" for each in results if each.text]
        lines = first_few(leads, _BUTTONS, "\n")
        self.outlook.setText(lines and f"Where each answer would lead\n{lines}")
        self.remark.setVisible(bool(self.remark.text()))
        for at, answer in enumerate(self._answers):
            text = self._states[at].label if at < len(self._states) else ""
            text = "Another answer…" if self._is_for_more(at) else text
            answer.setText("\n".join(map(menu_text, textwrap.wrap(text, _LINE, max_lines=3))))
            answer.setToolTip(plain_tip(f"{text}  ({at + 1})"))
            answer.setVisible(at < len(self._states))
        self._measuring.setVisible(node is not None and is_numeric(node))
        self._skip.setVisible(node is not None)
        self._go_on.setVisible(node is None and self._consultation.queries.guides_checks)
        if is_new:
            self._arrange()
            self._show_mistake("")
            self.measured.clear()
            unit = f", in {node.unit}" if node and node.unit else ""
            lead = "Or type" if self._states else "Type"
            self.measured.setPlaceholderText(f"{lead} the measured value{unit}")
            self.take_keyboard()

    def _show_no_question(self) -> None:
        queries = self._consultation.queries
        advice = queries.advice if queries.ranks_checks else queries.plan
        found = queries.decision.value
        if isinstance(found, WhatToDo) and queries.guides_checks:
            question = found.answer
            remark = " ".join([found.verdict, *found.caveats]) if found.action else found.sentence
        elif isinstance(found, Unavailable) and queries.guides_checks:
            question, remark = "No action can be chosen", found.reason
        elif isinstance(advice.value, Troubleshooting):
            question, remark = advice.value.summary, " ".join(advice.value.notes)
        elif isinstance(advice.value, Advice):
            question, remark = "No more questions", advice.value.verdict
            if advice.value.checks:
                remark = "In this model, the other questions would tell nothing about the causes."
        elif isinstance(advice.value, Unavailable):
            question, remark = "No question can be chosen", advice.value.reason
        elif self._document.problem is not None:
            question, remark = "There is no diagnosis", str(self._document.problem)
        else:
            question, remark = "One moment…", ""
        self.question.setText(question)
        self.remark.setText(remark)

    def _is_for_more(self, position: int) -> bool:
        return position == _BUTTONS - 1 and len(self._states) > _BUTTONS

    def answer(self, position: int) -> None:
        if self._is_for_more(position):
            answers = [Choice(state.label, Is(state.key)) for state in self._states]
            at = self._answers[position].mapToGlobal(QPoint())
            Picker(self, at, "Find an answer", answers, self._consultation.answer)
        elif position < len(self._states):
            self._consultation.answer(Is(self._states[position].key))

    def _measure(self) -> None:
        if (node := self._consultation.node) is None:
            return
        try:
            value = read_value(node, self.measured.text())
        except JtdeskError as error:
            self._show_mistake(str(error))
        else:
            if value is None:
                self._show_mistake(choices(node))
            elif node.is_continuous or any(state.key in value.states for state in self._states):
                self._consultation.answer(value.finding(node))
                return
            else:
                self._show_mistake("The model rules this value out, given the answers so far.")
        self.measured.selectAll()
