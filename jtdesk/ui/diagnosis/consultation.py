"""The consultation view: the whole window, for someone who must not change the model."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QMenuBar,
    QStackedWidget,
    QStatusBar,
    QToolBar,
    QWidget,
)

from jtdesk.analysis.diagnosis.causes import Cause, standing_complaint
from jtdesk.document.evidence import cases
from jtdesk.document.evidence.consultation import Consultation
from jtdesk.model.findings import describe
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import cost_text, joined
from jtdesk.ui.context import Context
from jtdesk.ui.diagnosis.overview import Overview
from jtdesk.ui.diagnosis.question_card import QuestionCard
from jtdesk.ui.diagnosis.repair_card import RepairBox
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox, scrolling, vbox
from jtdesk.ui.widgets.plain_text import RIGHT, Line, button, label
from jtdesk.ui.widgets.query_watcher import QueryWatcher
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.text_size import scaled

_STEPS_LISTED = 4


class ConsultationView(QFrame):
    """It lies over the window. All else is hidden and disabled, so no action can be reached."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.widget)
        self.setObjectName("consultation")
        self.hide()
        self._context, self._document = context, context.document
        # Docks come last, since they keep their sizes only if the rest is shown first.
        kinds = QMenuBar, QToolBar, QStackedWidget, QStatusBar, QDockWidget
        self._surroundings: list[QWidget] = [
            each for kind in kinds for each in context.widget.children() if isinstance(each, kind)
        ]
        self._hidden: list[QWidget] = []
        self._consultation = consultation = Consultation(self._document)
        self.card = QuestionCard(consultation)
        self.repair = RepairBox(consultation)
        self.repair.hide()
        self.overview = Overview(consultation.queries, context.fit)
        self.overview.setFixedWidth(420)
        self._title = Line(is_strong=True)
        self._back = button("Step back", consultation.step_back)
        self._back.setToolTip("Take back the last answer  (Ctrl+Z)")
        self._restart = button("Start over", consultation.start_over)
        self._save = button("Save case", self._save_case)
        self._save.setToolTip("Keep these answers among the model's cases  (Ctrl+S)")
        self.saved = Line("", "muted", RIGHT)
        self._steps = [Line("", "muted") for _ in range(_STEPS_LISTED)]
        self._steps_heading = label("", "heading")
        self.complaint = label("", "strong", wraps=True)
        self.complaint.setContentsMargins(0, 0, 0, 12)
        self._lay_out()
        QueryWatcher(self, consultation.sources, self._refresh)
        consultation.listeners.append(self._refresh)
        window = context.widget
        Intercept(window, QEvent.Type.Resize, lambda _: self.setGeometry(window.rect()))
        Intercept(window, QEvent.Type.Close, lambda _: self.leave())
        # An accepted override makes a key an ordinary key press, whatever shortcut it may be.
        Intercept(self, QEvent.Type.ShortcutOverride, QEvent.accept)

    def _lay_out(self) -> None:
        bar, asking, middle = QFrame(), QFrame(), QWidget(maximumWidth=scaled(640))
        bar.setObjectName("strip")
        asking.setObjectName("asking")
        buttons = self._save, self._back, self._restart, button("Leave consultation", self.leave)
        hbox((self._title, 1), (self.saved, 1), *buttons, on=bar, margins=(20, 10, 14, 10))
        steps = self._steps_heading, *self._steps
        vbox(
            self.complaint,
            self.card,
            self.repair,
            None,
            *steps,
            on=middle,
            margins=(12, 32, 12, 12),
        )
        hbox(middle, on=asking)
        body = hbox((scrolling(asking), 1), self.overview)
        vbox(bar, (body, 1), on=self, margins=0, spacing=0)

    def enter(self, node: NodeKey | None) -> None:
        window = self._context.widget
        self._hidden = [each for each in self._surroundings if each.isVisible()]
        for each in self._hidden:
            each.hide()
        for each in self._surroundings:
            each.setEnabled(False)
        window.setAcceptDrops(False)
        self._title.set(self._document.unrolled.title or self._document.name)
        self.setGeometry(window.rect())
        self.show()
        self.raise_()
        self._consultation.begin(node)
        self._consultation.queries.want(True)
        self.overview.refresh()
        self._refresh()
        window.activateWindow()
        self.card.take_keyboard()

    def leave(self) -> None:
        if self.isHidden():
            return
        self._consultation.queries.want(False)
        self.hide()
        for each in self._surroundings:
            each.setEnabled(True)
        for each in self._hidden:
            each.show()
        self._context.widget.setAcceptDrops(True)
        self._context.canvas.setFocus()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        network, findings = self._document.unrolled, self._document.findings
        steps = [network.node(key) for key in self._consultation.steps]
        self._show_complaint()
        self._back.setEnabled(self._consultation.can_step_back)
        self._restart.setEnabled(bool(steps))
        name, spent = self._consultation.saved_as, self._consultation.spent
        self._save.setEnabled(bool(findings))
        self.saved.set("" if name is None else f"Kept as the case “{name}”")
        price = f" · {cost_text(spent, network.cost_unit)} so far" if spent else ""
        self._steps_heading.setText(f"Latest answers{price}" if steps else "")
        texts = [
            describe(findings[n.key], n) if n.key in findings else f"{n.label}: don't know"
            for n in reversed(steps[-_STEPS_LISTED:])
        ]
        for line, text in zip(self._steps, texts + [""] * _STEPS_LISTED, strict=False):
            line.set(text)
        self.card.refresh()
        self.repair.refresh()
        if self._consultation.is_current and self.card.isHidden() != bool(self._consultation.step):
            self.card.setHidden(not self.card.isHidden())
            self.setFocus() if self.card.isHidden() else self.card.take_keyboard()

    def _show_complaint(self) -> None:
        network = self._document.unrolled
        given = standing_complaint(network, network.findings)
        names = [
            Cause(key, finding.state).label(network)
            for key, finding in network.complaint.items()
            if key in given
        ]
        self.complaint.setText(f"Complaint: {joined(names)}")
        self.complaint.setVisible(bool(names))

    def _save_case(self) -> None:
        """The case is kept at once, and a box offers to name it."""
        document = self._document
        position, step = len(document.unrolled.cases), cases.save(document)
        self._refresh()

        def rename(name: str) -> bool:
            if name.strip() and not cases.rename(document, position, name, step):
                self.saved.set("Another case has that name")
                return False
            self._refresh()
            return True

        box = QRect(self._save.mapTo(self, QPoint()), self._save.size())
        box.setRight(self._restart.mapTo(self, self._restart.rect().topRight()).x())
        name = document.unrolled.cases[position].name
        editor = InlineEditor(self, box, name, rename, lambda _: self.card.take_keyboard())
        editor.setAccessibleName("Name of the case")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.matches(QKeySequence.StandardKey.Undo):
            self._consultation.step_back()
        elif event.matches(QKeySequence.StandardKey.Save):
            self._save.click()
        elif event.key() == Qt.Key.Key_0:
            self._consultation.skip()
        elif self.card.isHidden() and event.key() in (Qt.Key.Key_1, Qt.Key.Key_2):
            self._consultation.repair(event.key() == Qt.Key.Key_1)
        elif Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9:
            self.card.answer(event.key() - Qt.Key.Key_1)
