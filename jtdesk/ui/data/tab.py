"""What the page's tabs share: background work with progress and cancel, and a status line."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QTabBar, QVBoxLayout, QWidget

from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.live.query import LiveQuery, NetworkInput, QueryState
from jtdesk.files.cases.mismatches import MismatchError
from jtdesk.model.case_rows import States, findings_of
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import counted
from jtdesk.ui.context import Context
from jtdesk.ui.data.case_source import CaseSource, ChosenFile, answers_alike
from jtdesk.ui.data.controls import Chooser, strip
from jtdesk.ui.widgets.layouts import hbox, stacked, vbox
from jtdesk.ui.widgets.picker import Choice
from jtdesk.ui.widgets.plain_text import Line, button, centred_hint, label, plain_tip

_SIGNS = {
    "": None,
    "good": ("check-circle-outline", "finding"),
    "warning": ("alert-outline", "warning"),
    "error": ("alert-circle-outline", "error"),
}
_TICK_MS = 100
_NOTE_LENGTH = 400


class TabJob(NamedTuple):
    label: str
    work: Callable[[Network, Progress], Any]
    """It must not hold on to a widget."""
    done: Callable[[Any], object]


class TabHost(Protocol):
    """What the tabs ask of the Data page."""

    context: Context
    source: CaseSource
    bar: QTabBar

    def turn_to(self, title: str) -> None: ...
    def use(self, path: Path) -> None: ...
    def choose_file(self) -> None: ...
    def choose_output(self, what: str, write: Callable[[Path], None]) -> None: ...


class DataTab(QWidget):
    """A subclass puts its controls into `top` and its results into `body`."""

    title: ClassVar[str]

    def __init__(self, page: TabHost) -> None:
        super().__init__()
        self.page, self.source = page, page.source
        self.document = page.context.document
        self.setAccessibleName(self.title)
        self._done: Callable[[Any], object] | None = None
        self.query: LiveQuery[Any] = LiveQuery(
            self.document, self.inputs, self._compute, Priority.ANALYSIS
        )
        self.query.listeners.append(self._show_work)
        self.top, self.body = QVBoxLayout(), QWidget()
        self.hint = centred_hint()
        self._remedy = button("", lambda: self._run_remedy(), "primary")
        self._remedy.hide()
        self._run_remedy: Callable[[], object] = lambda: None
        self._empty = QWidget()
        centred = (None, 2), self.hint, hbox(None, self._remedy, None), (None, 3)
        vbox(*centred, on=self._empty, margins=(64, 0, 64, 0), spacing=14)
        self._views = stacked(self._empty, self.body)
        self.notes = label("", "muted", wraps=True)
        self.notes.hide()
        self.news = Line("", "muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(120)
        self._cancel = button("Cancel", self.query.cancel, "link")
        self.foot = strip((self.news, 1), self._bar, self._cancel)
        self.news.setMinimumHeight(26)
        self._controls = QWidget()
        vbox(self.top, on=self._controls, margins=0, spacing=8)
        parts = self._controls, (self._views, 1), self.notes, self.foot
        self.column = vbox(*parts, on=self, margins=(16, 12, 16, 6), spacing=8)
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self.tick)
        self._show_work()

    def refresh(self) -> None:
        """Catch up with the model and the source. Called only while the tab is in sight."""
        self.query.want(True)

    def clear(self) -> None:
        """Forget the choices that were made for another model."""

    def inputs(self) -> object:
        """All that the results depend on."""
        raise NotImplementedError

    def prepare(self) -> TabJob | None:
        """Put away the old results, and say how to work out new ones."""
        raise NotImplementedError

    def show_hint(
        self, text: str, remedy: str = "", run: Callable[[], object] | None = None
    ) -> None:
        self.hint.setText(text)
        self._remedy.setText(remedy)
        self._remedy.setVisible(run is not None)
        self._run_remedy = run or self._run_remedy
        self._views.setCurrentWidget(self._empty)
        self.say("")

    def show_body(self) -> None:
        self._views.setCurrentWidget(self.body)

    def take_focus(self) -> None:
        """The hint has the keyboard until the results are shown."""
        takers = self._remedy, self.focusProxy() or self
        next((each for each in takers if each.isVisible()), self._empty).setFocus()

    def say(self, text: str, tone: str = "", notes: Iterable[str] = ()) -> None:
        self.news.set(text, sign=_SIGNS[tone])
        self.news.setToolTip(plain_tip(text))
        self.note(notes)

    def note(self, notes: Iterable[str]) -> None:
        """Show text that is too long for the status line."""
        text = " ".join(notes)
        shown = text[:1].upper() + text[1:_NOTE_LENGTH]
        self.notes.setText(f"{shown}…" if len(text) > _NOTE_LENGTH else shown)
        self.notes.setVisible(bool(text))

    def refuse(self, reason: str) -> None:
        self.say(reason, "error")

    def save(
        self,
        path: Path,
        write: Callable[[Network, Progress], int],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`write` returns the number of cases. It outlasts edits; the status bar can cancel it."""
        model, network = self.document.source, self.document.network

        def work(progress: Progress) -> int:
            from jtdesk.files.output_checks import check_output

            check_output(path, model)
            return write(network, progress)

        def saved(count: int) -> None:
            self.say(f"Saved {counted(count, 'case')} to “{path.name}”.", "good")
            then()

        self.document.start(Priority.ANALYSIS, f"Saving {path.name}…", work, saved)

    def _compute(self) -> Work[Any] | None:
        self._done = None
        if (job := self.prepare()) is None:
            return None
        self.query.label, self._done = job.label, job.done
        self.say(job.label)
        return partial(job.work, self.document.network)

    def stopped(self) -> None:
        self.say("Cancelled.")

    def failed(self, error: JtdeskError) -> None:
        self.show_hint(str(error))

    def tick(self) -> None:
        job = self.query.job
        self._bar.setValue(round(1000 * ((job and job.share) or 0)))

    def _show_work(self) -> None:
        query = self.query
        for part in (self._bar, self._cancel):
            part.setVisible(query.job is not None)
        self._bar.setValue(0)
        if query.job is None:
            self._ticks.stop()
        else:
            self._ticks.start()
        if query.is_cancelled:
            self.stopped()
        elif query.error is not None:
            self.failed(query.error)
        elif query.state is QueryState.DONE and self._done is not None:
            self._done(query.value)


class FileTab(DataTab):
    """Works on the case file, and starts afresh whenever what it shows is out of date."""

    purpose: ClassVar[str]
    network = Network()
    """The model that the results are for."""

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self._entered: Evidence = {}
        self._unrolled = Network()
        self.reminder, self._reminding = label("", "strong", wraps=True), QWidget()
        clear = button("Clear the findings", self.document.clear_findings, "link")
        hbox((self.reminder, 1), clear, on=self._reminding, margins=0, spacing=8)
        self.column.insertWidget(2, self._reminding)
        self._reminding.hide()

    def refresh(self) -> None:
        findings = self.document.network.findings
        self._reminding.setVisible(any(findings.get(k) == it for k, it in self._entered.items()))
        super().refresh()

    @property
    def unrolled(self) -> Network:
        """The network that the cases are of. Quick once a file has been read."""
        if self._unrolled.template is not self.network:
            self._unrolled = unroll(self.network)
        return self._unrolled

    def question(self) -> object:
        """The settings that the results depend on."""
        return None

    @staticmethod
    def is_alike(old: Network, new: Network) -> bool:
        """Whether results for the old model hold for the new."""
        return answers_alike(old, new)

    def begin(self, reading: ChosenFile) -> TabJob | None:
        raise NotImplementedError

    def forget(self) -> None:
        """Put away the results, and disable what acts on them."""

    def inputs(self) -> object:
        model = NetworkInput(self.document.network, self.is_alike)
        return self.source.reading, self.question(), model, self.document.network.timeline

    def prepare(self) -> TabJob | None:
        self.forget()
        self.network = self.document.network
        self._controls.setVisible(self.source.reading is not None)
        if (reading := self.source.reading) is not None:
            return self.begin(reading)
        self.show_hint(self.purpose, "Open a case file…", self.page.choose_file)
        return None

    def stopped(self) -> None:
        self.show_hint("Cancelled.", "Start again", self.query.restart)

    def failed(self, error: JtdeskError) -> None:
        self.forget()
        if isinstance(error, MismatchError):
            text = "Some of the file does not match the model, and nothing is left out unasked."
            self.show_hint(text, "Mend the matching", lambda: self.page.turn_to("Case file"))
        else:
            self.show_hint(str(error), "Try again", self.query.restart)

    def target_chooser(self, name: str) -> Chooser:
        def choices() -> list[Choice]:
            nodes = unroll(self.document.network).nodes
            return [Choice(n.label, n.key) for n in nodes if n.kind is not NodeKind.UTILITY]

        return Chooser(name, choices, self.source.set_target)

    def enter(self, number: int, case: States, uncertain: Evidence) -> None:
        """Make a row of the file the only findings."""
        self._entered = findings = findings_of(self.unrolled, case, uncertain)
        self.reminder.setText(
            f"The values of row {number} are now findings. Saving the model saves them with it."
        )
        self.document.load_findings(f"Load row {number}", findings)
        self.refresh()
