"""The guide: a panel that leads through three steps on an example."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from jtdesk.document.update import Update
from jtdesk.ui.context import Context
from jtdesk.ui.help.guide_steps import STEPS, GuideStep, diagnosis_queries
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.layouts import scrolling, vbox
from jtdesk.ui.widgets.plain_text import Line, button, label, restyle

_ENDING = "That is the heart of jtdesk. F1 opens the manual at the panel that you are using."


class _StepCard(QFrame):
    def __init__(self, number: int, step: GuideStep) -> None:
        super().__init__()
        self.setObjectName("guideStep")
        self._number, self._step = number, step
        self._title = Line(is_strong=True)
        self._text = label("", wraps=True)
        vbox(self._title, self._text, on=self, margins=(12, 10, 12, 10))

    def show_progress(self, done: int) -> None:
        is_done, is_current = self._number <= done, self._number == done + 1
        sign = (f"numeric-{self._number}-circle", "accent" if is_current else "muted")
        self._title.set(self._step.title, sign=("check-circle", "finding") if is_done else sign)
        self._text.setText(self._step.lesson if is_done else self._step.task)
        self._text.setVisible(is_done or is_current)
        restyle(self, "kind", "current" if is_current else "")
        self.update()


class GuidePanel(Panel):
    title = "Guide"
    side = Side.LEFT
    follows = Update.BELIEFS
    has_permanent_tab = False
    wanted_width = 330

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.done = 0
        self._before = self.document.network
        # A step begins by selecting, which must not happen while the document tells of a change.
        self._check = QTimer(self, singleShot=True, interval=0)
        self._check.timeout.connect(self._move_on)
        diagnosis_queries(context).why.listeners.append(self._check.start)

    def build(self) -> None:
        self._cards = [_StepCard(number, step) for number, step in enumerate(STEPS, 1)]
        self._ending = label(_ENDING, wraps=True)
        self._tutorial = button(
            "Build a model of your own", self.context.action("tutorial").trigger, "primary"
        )
        leave = button("Close the guide", self._leave)
        holder = QWidget()
        column = vbox(*self._cards, self._ending, on=holder, margins=12)
        column.addSpacing(4)
        for each in (self._tutorial, leave):
            column.addWidget(each, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        self._area = scrolling(holder)
        vbox(self._area, on=self.content, margins=0)
        self._show_progress()
        QTimer.singleShot(0, self, self._begin_step)

    def refresh(self, update: Update) -> None:
        self._check.start()

    def _move_on(self) -> None:
        if not self.isVisible() or self.done == len(STEPS):
            return
        step = STEPS[self.done]
        if step.is_done(self.context, self._before):
            self.done += 1
            self._show_progress()
            self._begin_step()
            # Only now, since the next step's panel may take room from this one's.
            if step.show_lesson is not None:
                step.show_lesson(self.context)
            self._check.start()

    def _begin_step(self) -> None:
        self._before, is_over = self.document.network, self.done == len(STEPS)
        if not is_over:
            step = STEPS[self.done]
            keys = [node.key for node in self._before.nodes if node.label == step.node]
            self.document.select(keys)
            self.context.show_panel(step.panel)
            for key in keys:
                self.context.canvas.reveal(key, least_scale=0.6)
        text = _ENDING if is_over else STEPS[self.done].task
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        latest = self._tutorial if is_over else self._cards[self.done]
        QTimer.singleShot(50, self, lambda: self._area.ensureWidgetVisible(latest, 0, 8))

    def _show_progress(self) -> None:
        for card in self._cards:
            card.show_progress(self.done)
        for widget in (self._ending, self._tutorial):
            widget.setVisible(self.done == len(STEPS))

    def _leave(self) -> None:
        self.close_requested.emit()
        self.context.canvas.setFocus()
