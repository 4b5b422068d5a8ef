"""A repair with its two outcomes: as a card in Diagnosis, and as a box in the consultation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QWidget

from jtdesk.analysis.repairs.advice import Step
from jtdesk.document.evidence.consultation import Consultation
from jtdesk.text.phrases import percent
from jtdesk.ui.diagnosis.check_card import INSET, CardRow
from jtdesk.ui.diagnosis.question_card import answer_button
from jtdesk.ui.diagnosis.text_rows import WrappedText, line_height, small, text_width
from jtdesk.ui.widgets.layouts import below, hbox, vbox
from jtdesk.ui.widgets.painted_rows import ClickTarget
from jtdesk.ui.widgets.picker import Choice, Picker
from jtdesk.ui.widgets.plain_text import CENTRE, button, draw_line, label
from jtdesk.ui.widgets.theme import colours

_OUTCOMES = {True: "Repaired: fixed", False: "Repaired: still fails"}


def _fault_text(step: Step) -> str:
    return f"Chance that it is at fault: {percent(step.probability or 0)}"


class RepairCard(CardRow):
    """`enter` gets whether the repair ended the complaint."""

    def __init__(self, step: Step, is_best: bool, enter: Callable[[bool], object]) -> None:
        super().__init__(f"Repair: {step.label}", step.cost_text, is_best)
        self._step, self._enter = step, enter
        self.text = f"Repair: {step.label}, {step.cost_text}. {_fault_text(step)}"

    def lay_out(self, width: float, font: QFont) -> float:
        little, corner = small(font), QPointF(INSET, self.lay_out_heading(width, font) - 2)
        self._fault = WrappedText(_fault_text(self._step), little, corner, width - 2 * INSET)
        box = QRectF(INSET - 6, round(self._fault.rect.bottom()) + 4, 0, line_height(little) + 5)
        targets: list[ClickTarget] = []
        for is_fixed, text in _OUTCOMES.items():
            box = QRectF(box.right() + 6, box.top(), text_width(text, little) + 14, box.height())
            if box.right() > width and targets:
                box.moveTopLeft(QPointF(INSET, box.bottom() + 3))
            tip = "Click once you have made this repair, and tried again."
            targets.append(ClickTarget(box, text, partial(self._enter, is_fixed), tip))
        self.targets = targets
        return box.bottom() + 12

    def paint(self, painter: QPainter, rect: QRectF, font: QFont) -> None:
        super().paint(painter, rect, font)
        self._fault.draw(painter, colours().text)
        for target in self.targets:
            self.paint_button(painter, target.rect)
            draw_line(painter, target.rect, target.name, small(font), colours().text, CENTRE)


class RepairBox(QWidget):
    """It stands in for the question when a repair is best, and otherwise opens on request."""

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self._number = label("", "heading")
        self.question = label("", "question", wraps=True)
        self.remark = label("", "muted", wraps=True)
        self.mistake = label("", "mistake", wraps=True)
        self.summary = label("", "muted", wraps=True)
        self._other = button("", self._pick, "link")
        self._asking = QWidget()
        outcomes = [answer_button(t, partial(consultation.repair, f)) for f, t in _OUTCOMES.items()]
        for at, each in enumerate(outcomes, 1):
            each.setToolTip(f"Once you have made the repair, and tried again  ({at})")
        parts = self._number, self.question, hbox(*outcomes), self.mistake, self.remark
        vbox(*parts, on=self._asking, margins=0, spacing=12)
        vbox(self._asking, self.summary, hbox(self._other, None), on=self, margins=(0, 0, 0, 8))

    def refresh(self) -> None:
        consultation = self._consultation
        query, step, document = (
            consultation.queries.plan,
            consultation.step,
            consultation.queries.document,
        )
        self.setEnabled(not query.is_overdue)
        if not consultation.is_current:
            return
        plan = query.result
        self.setVisible(plan is not None and bool(plan.steps))
        self.summary.setText(plan.summary if plan else "")
        self._other.setText("Repair something else…" if step else "Repair something now…")
        self._asking.setVisible(step is not None)
        if step is not None:
            description = document.unrolled.by_name[step.node].description[:600]
            self._number.setText(f"Step {consultation.count + 1} · {step.cost_text}")
            self.question.setText(f"Repair: {step.label}")
            self.remark.setText("\n\n".join(filter(None, [f"{_fault_text(step)}.", description])))
        refusals = [message.text for message in document.messages if message.impossible]
        self.mistake.setText(" ".join(refusals))
        self.mistake.setVisible(bool(refusals))

    def _pick(self) -> None:
        choices = [
            Choice(step.label, step.node, f"{percent(step.probability or 0)} · {step.cost_text}")
            for step in self._consultation.repairs
        ]
        Picker(self, below(self._other), "Find a repair", choices, self._consultation.choose_repair)
