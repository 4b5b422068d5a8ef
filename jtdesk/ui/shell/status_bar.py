"""The status bar: how far the beliefs can be trusted, work under way, and the model's size."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from jtdesk.analysis.diagnosis.full_diagnosis import ConflictSummary
from jtdesk.document.background.scheduler import Job
from jtdesk.document.document import Document
from jtdesk.document.files.loading import SAVING
from jtdesk.document.live.query import LiveQuery
from jtdesk.document.update import Update
from jtdesk.engine.options import estimate_text
from jtdesk.model.errors import ImpossibleFindingsError
from jtdesk.text.phrases import counted, from_log
from jtdesk.ui.diagnosis.overview import conflict_tip
from jtdesk.ui.widgets.layouts import hbox
from jtdesk.ui.widgets.plain_text import Line, button, plain_tip
from jtdesk.ui.widgets.query_watcher import QueryWatcher

_DOT = "  ·  "


class StatusBar(QStatusBar):
    def __init__(self, document: Document, fit: LiveQuery[ConflictSummary]) -> None:
        super().__init__()
        self._document = document
        self._has_model = False
        self._job: Job | None = None
        self.setSizeGripEnabled(False)
        self.beliefs = Line("", "muted")
        self.work = Line("", "muted", Qt.AlignmentFlag.AlignRight)
        self.model = Line("", "muted", Qt.AlignmentFlag.AlignRight)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(90)
        self._cancel = button("Cancel", self._cancel_job, "link")
        holder = QWidget()
        holder.setFixedHeight(self.fontMetrics().height() + 6)
        parts = (self.beliefs, 5), (self.work, 2), self._progress, self._cancel, (self.model, 3)
        hbox(*parts, on=holder, margins=(12, 0, 12, 0), spacing=8)
        self.addPermanentWidget(holder, 1)
        # Polled, so that quick jobs never flash by and busy ones cannot flood the window.
        self._poll = QTimer(self, interval=120)
        self._poll.timeout.connect(self._show_job)
        self._show_job()
        self.fit = fit
        QueryWatcher(self, [self.fit], self._show_beliefs)
        document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        self._has_model |= Update.REPLACED in update
        if self._job is not None and self._job not in self._document.jobs:
            self._show_job()
        if not self._poll.isActive() and any(job.label for job in self._document.jobs):
            self._poll.start()
        if self._has_model and update & (Update.BELIEFS | Update.FILE):
            self._show_beliefs()
            self._show_model()

    def _show_job(self) -> None:
        self._job = job = next((job for job in self._document.jobs if job.label), None)
        self.work.set(job.label if job else "")
        self.work.setVisible(job is not None)
        self._progress.setVisible(job is not None)
        self._cancel.setVisible(job is not None and job.label != SAVING)
        if job is None:
            self._poll.stop()
        else:
            self._progress.setMaximum(0 if job.share is None else 100)
            self._progress.setValue(round(100 * (job.share or 0)))

    def _cancel_job(self) -> None:
        if self._job is not None:
            self._document.cancel(self._job)

    def _show_beliefs(self) -> None:
        document, answer = self._document, self._document.answer
        if not self._has_model:
            return
        tips: list[str] = []
        if document.is_overdue or (answer is None and document.problem is None):
            sign, parts = ("timer-sand", "muted"), ["Working out the beliefs…"]
            if answer is None and document.problem is None:
                parts = ["Starting the engine… The first time, this can take a minute."]
        elif answer is None:
            is_impossible = isinstance(document.problem, ImpossibleFindingsError)
            sign = "alert-circle-outline", "error"
            parts = ["The findings are impossible" if is_impossible else "No beliefs"]
        else:
            sign, parts = ("check-circle-outline", "finding"), ["Exact"]
            if not answer.beliefs.exact:
                sign, parts = ("approximately-equal", "warning"), ["Estimate"]
                tips.append(estimate_text(answer.method, answer.beliefs.warnings))
            if count := len({*map(document.network.original, document.provisional)}):
                sign = "progress-pencil", "warning"
                parts = [] if answer.beliefs.exact else parts
                parts.append(f"Provisional: missing numbers affect {counted(count, 'node')}")
            findings = len(document.network.findings)
            parts.append(counted(findings, "finding") if findings else "no findings")
            if later := findings - len(document.moment.known(document.network.findings)):
                parts.append(f"{counted(later, 'later one')} not counted")
            if findings and answer.beliefs.log_evidence is not None:
                relation = "=" if answer.beliefs.exact else "≈"
                name = "Density of the findings" if answer.beliefs.is_density else "P(findings)"
                tips.append(f"{name} {relation} {from_log(answer.beliefs.log_evidence)}")
            fit = self.fit.value if findings > 1 and not self.fit.is_overdue else None
            if isinstance(fit, ConflictSummary):
                tips += [fit.sentence or f"{fit.summary.capitalize()}.", conflict_tip(fit)]
                if fit.suspect:
                    sign = "alert-outline", "warning"
                    parts.append(fit.summary)
            elif fit is not None:
                tips.append(f"Not checked for conflict. {fit.reason}")
        self.beliefs.set(_DOT.join(parts), sign=sign)
        self.beliefs.setToolTip(plain_tip("\n".join(tips)))

    def _show_model(self) -> None:
        document = self._document
        parts = [counted(len(document.network.originals), "node")]
        cliques = document.answer.cliques if document.answer else 0
        tip = f"The junction tree has {counted(cliques, 'clique')}." if cliques else ""
        self.model.setToolTip(tip)
        if document.history.is_modified:
            keys = QKeySequence(QKeySequence.StandardKey.Save)
            hint = keys.toString(QKeySequence.SequenceFormat.NativeText)
            parts.append(f"Not saved ({hint} saves)")
        elif document.source is not None:
            parts.append("Saved" if document.path else "Imported")
        self.model.set(_DOT.join(parts))
