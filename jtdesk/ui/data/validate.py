"""Choosing what to validate: the state to call, the columns to leave out, and a rival model."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from jtdesk.analysis.data.validation_summary import (
    Assessment,
    Rival,
    assess,
    commonest_fault,
    state_of_interest,
)
from jtdesk.analysis.data.wrong_calls import WrongCalls
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.files.atomic_write import stamp
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, StateKey
from jtdesk.model.progress import Progress
from jtdesk.model.version import Version
from jtdesk.text.phrases import first_few
from jtdesk.ui.data.case_source import ChosenFile
from jtdesk.ui.data.controls import Chooser, FixedChooser, strip, with_tip
from jtdesk.ui.data.tab import FileTab, TabHost, TabJob
from jtdesk.ui.data.validation_view import ValidationView
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.files.file_dialogs import model_dialog
from jtdesk.ui.widgets.layouts import below, scrolling, vbox
from jtdesk.ui.widgets.picker import Choice, Picker, fitting
from jtdesk.ui.widgets.plain_text import button

_WAYS = {0: "the model as it is", 5: "5-fold cross-validation", 10: "10-fold cross-validation"}
_FOLDS = 5
_WAY_TIP = (
    "Cross-validation splits the cases into folds, and predicts each by tables learned from the "
    "others, with the choices of the Learn tab. The model itself is not changed. One that you "
    "compare with is tested as it is, unless it has learned from this file."
)
_WITHOUT_TIP = "Leave out what is not known when the model is asked, such as the definitive test."
_NOTHING, _A_FILE = "nothing", "Another model file…"
_TICKS = "checkbox-blank-outline", "checkbox-marked"


class ValidateTab(FileTab):
    title = "Validate"
    purpose = "Open a file of cases whose answer is known, to see how often the model finds it."

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self._columns: list[NodeKey] = []
        self.clear()
        self._target = self.target_chooser("Node to predict")
        self._way = FixedChooser("What to test", _WAYS, self._take_way)
        self._state = Chooser("State to call", self._states, self._set_state)
        self._left_out = Chooser("Columns to leave out", list, self._toggle)
        self._left_out.clicked.disconnect()
        self._left_out.clicked.connect(self._offer_columns)
        self._against = Chooser("Model to compare with", self._rivals, self._set_rival)
        self._save = button("Save a report…", self._save_report)
        way, left_out = with_tip(self._way, _WAY_TIP), with_tip(self._left_out, _WITHOUT_TIP)
        self.top.addLayout(strip("Predict", self._target, "=", self._state, "with", way, None))
        self.top.addLayout(strip("Leave out", left_out, "Compare with", self._against, None))
        self.foot.addWidget(self._save)
        self.view = ValidationView(self._ask_why, self.refuse)
        vbox(scrolling(self.view), on=self.body, margins=0)
        self.setFocusProxy(self.view)

    def clear(self) -> None:
        self._called: tuple[NodeKey, StateKey] | None = None
        self._without: frozenset[NodeKey] = frozenset()
        self._rival: Version | Path | None = None
        self._is_way_chosen = False
        self._counted: ChosenFile | None = None
        self._commonest: NodeKey | None = None
        """The cause that was found most often in that file."""

    def question(self) -> object:
        network, folds = self.document.network, self._way.value
        node = self._node()
        if node and not (self._called and self._called in ((node.key, k) for k in node.state_keys)):
            self._called, self.view.chosen = (
                (node.key, node.state_keys[state_of_interest(node)]),
                None,
            )
        if isinstance(self._rival, Version) and self._rival not in network.versions:
            self._rival = None
        self._without = self._without.intersection(network.index) - {node and node.key}
        self._target.say(node.label if node else "Choose a node")
        self._state.say(node.state(self._called[1]).label if node and self._called else "")
        self._state.setEnabled(node is not None)
        labels = [each.label for each in network.nodes if each.key in self._without]
        self._left_out.say(first_few(labels, 2) or _NOTHING)
        self._against.say(self._rival.name if self._rival else _NOTHING)
        rival = self._rival, isinstance(self._rival, Path) and stamp(self._rival)
        return (
            node and self._called,
            self._counted,
            self._without,
            rival,
            folds and (folds, self.source.settings()),
        )

    @staticmethod
    def is_alike(old: Network, new: Network) -> bool:
        # Each row's worth and source matter here too.
        return old.nodes == new.nodes

    def forget(self) -> None:
        self.view.forget()
        self._save.setEnabled(False)

    def begin(self, reading: ChosenFile) -> TabJob | None:
        if (node := self._node()) is None or self._called is None:
            self.show_hint(
                "Which node should the model predict?", "Choose a node", self._target.click
            )
            return None
        self.show_hint("")
        has_choice = sum(len(each.cause_states) for each in self.network.cause_nodes) > 1
        if has_choice and self.source.target is None and self._counted != reading:
            return TabJob(
                "Validating…",
                lambda network, progress: commonest_fault(reading.open(network), progress),
                lambda cause: self._start_on(cause, reading),
            )
        folds, settings = self._way.value, self.source.settings(self.document.settings.memory_mb)
        position, left, other = node.state_positions[self._called[1]], self._without, self._rival

        def work(network: Network, progress: Progress) -> tuple[Assessment, WrongCalls]:
            file, stage = reading.open(network), progress.stage(0, 0.8)
            without = {key for key in file.network.index if network.locate(key)[0] in left}
            rival = Rival.of(other, file, progress.silent) if other else None
            found = assess(file, node.key, position, None, without, rival, folds, settings, stage)
            return found, WrongCalls.of(found, file, progress.stage(0.8, 1))

        return TabJob("Validating…", work, lambda result: self._show(*result))

    def _start_on(self, cause: tuple[NodeKey, StateKey] | None, reading: ChosenFile) -> None:
        self._counted, self._commonest = reading, cause[0] if cause else None
        self._called = cause or self._called
        self.refresh()

    def _take_way(self) -> None:
        self._is_way_chosen = True
        self.refresh()

    def _show(self, found: Assessment, wrong: WrongCalls) -> None:
        tested = found.validation
        if tested.is_flattered and len(tested.rows) >= _FOLDS and not self._is_way_chosen:
            self._way.choose(_FOLDS)
            return
        self._columns = [column.subject for column in wrong.columns if column.node]
        self.show_body()
        self.view.present(found, wrong)
        self._save.setEnabled(True)
        # No green tick, which would be read as "the model has passed".
        self.say(found.basis, "warning" if found.notices else "", found.notices)

    def _node(self) -> Node | None:
        return self.source.target_in(self.document.network, self._commonest)

    def _states(self) -> list[Choice]:
        node = self._node()
        return [Choice(state.label, (node.key, state.key)) for state in node.states] if node else []

    def _set_state(self, called: tuple[NodeKey, StateKey]) -> None:
        self._called, self.view.chosen = called, None
        self.refresh()

    def _offer_columns(self) -> None:
        network = self.document.network
        # Until there are results, any node may have a column.
        is_known = self.view.found and not network.timeline
        keys = {*(self._columns if is_known else network.index), *self._without}
        nodes = [
            n for n in network.nodes if n.key in keys and not n.clone and n is not self._node()
        ]

        def choices(typed: str) -> list[Choice]:
            ticked = (Choice(n.label, n.key, icon=_TICKS[n.key in self._without]) for n in nodes)
            return fitting(ticked, typed)

        at = below(self._left_out)
        Picker(self._left_out, at, "Columns to leave out", choices, self._toggle, stays_open=True)

    def _toggle(self, key: NodeKey) -> None:
        self._without ^= {key}
        self.refresh()

    def _rivals(self) -> list[Choice]:
        versions = (Choice(v.name, v, "version") for v in reversed(self.document.network.versions))
        return [Choice(_NOTHING, _NOTHING), *versions, Choice(_A_FILE, _A_FILE)]

    def _set_rival(self, chosen: Version | Path | str) -> None:
        if chosen == _A_FILE:
            mode = QFileDialog.FileMode.ExistingFile
            dialog = model_dialog(self.page.context, "Compare with a model", mode)
            dialog.fileSelected.connect(lambda name: self._set_rival(Path(name)))
            dialog.open()
        else:
            self._rival = None if isinstance(chosen, str) else chosen
            self.refresh()

    def _ask_why(self, place: int) -> None:
        if (found := self.view.found) is None or self.view.wrong is None:
            return
        case, node = self.view.wrong.records[place].case, found.node
        self.enter(int(case.numbers[0]), case.states[0], case.uncertain_findings(self.unrolled, 0))
        key, step = self.network.locate(node.key)
        self.document.select([key])
        if step is not None:
            self.document.show(replace(self.document.moment, step=step))
        panel = self.page.context.show_panel(DiagnosisPanel)
        panel.overview.explain(Cause(node.key, node.state_keys[found.position]))
        self.view.cases.setFocus()

    def _save_report(self) -> None:
        from jtdesk.reports.validation_report import ValidationReport
        from jtdesk.ui.report.export_jobs import save

        self.view.threshold.commit()
        if (found := self.view.found) is not None:
            document = self.document
            report = ValidationReport(document.network, document.name, document.settings, {}, found)
            save(self.page.context, report, "It holds totals only, and no single case.", ".pdf")
