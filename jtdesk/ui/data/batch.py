"""The beliefs of one node for every row of the case file, shown as they come."""

import bisect
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.data.batch import BatchBeliefs
from jtdesk.analysis.decisions.best_action import NOW, has_checks
from jtdesk.files.cases.cells import text_of
from jtdesk.files.cases.columns import SEQUENCE, UNUSED
from jtdesk.model.case_rows import MISSING, CaseRows, States, findings_of, uncertain_text
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted, percents
from jtdesk.text.utilities import utility_text
from jtdesk.ui.data.case_source import ChosenFile
from jtdesk.ui.data.controls import strip
from jtdesk.ui.data.tab import FileTab, TabHost, TabJob
from jtdesk.ui.widgets.grid import Cell, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import button

_KEPT_BYTES = 200_000_000
_KEPT_ROWS = 1_000_000
_NAMED_FINDINGS = 12
_ACTION_HEADINGS = (
    Heading("Best action", width=170),
    Heading("Expected utility", width=130, is_number=True),
)


class BatchRow(NamedTuple):
    number: int
    findings: States
    uncertain: Evidence
    beliefs: list[float]
    reason: str
    """Why it would have no answer."""
    name: str
    """From the file's first column, if that is not a node's."""
    action: str
    utility: float


class BatchResults:
    """The background thread adds to these while the window reads them."""

    def __init__(self) -> None:
        self._blocks: list[tuple[CaseRows, BatchBeliefs, list[str]]] = []
        self._starts: list[int] = []
        self._bytes = 0
        self.count = self.total = self.unanswered = 0
        """Only the first `count` of `total` rows are kept."""
        self.marked: list[int] = []
        self.notices: list[str] = []

    def add(self, cases: CaseRows, answers: BatchBeliefs, names: list[str]) -> None:
        unanswered = np.flatnonzero(
            answers.is_impossible | answers.is_too_wide | answers.is_undecided
        )
        self.total += len(cases)
        self.unanswered += len(unanswered)
        self._bytes += cases.states.nbytes + answers.beliefs.nbytes
        self._bytes += sum(
            rows.nbytes for rows in (*cases.likelihoods.values(), *cases.values.values())
        )
        if self._bytes < _KEPT_BYTES and self.count < _KEPT_ROWS:
            self._blocks.append((cases, answers, names))
            self._starts.append(self.count)
            self.count += len(cases)
            self.marked += (unanswered + self._starts[-1]).tolist()

    def at(self, network: Network, row: int) -> BatchRow:
        block = bisect.bisect_right(self._starts, row) - 1
        (cases, answers, names), at = self._blocks[block], row - self._starts[block]
        reason = "Impossible" if answers.is_impossible[at] else "Too wide to answer"
        return BatchRow(
            int(cases.numbers[at]),
            cases.states[at],
            cases.uncertain_findings(network, at),
            answers.beliefs[at].tolist(),
            "The option taken is missing" if answers.is_undecided[at] else reason,
            names[at],
            answers.actions[at],
            float(answers.utilities[at]),
        )


class BatchTab(FileTab):
    title = "Batch"
    purpose = "Open a case file to see what the model believes in each of its cases."

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self.results = BatchResults()
        self._target = self.target_chooser("Node to ask about")
        self._next = button("Next marked row", self._go_to_marked, "link")
        self._save = button("Save the results…", lambda: page.choose_output("results", self._write))
        self.top.addLayout(strip("Beliefs of", self._target, None, self._next, self._save))
        self.grid = ReadOnlyGrid("Beliefs for each row", self._load)
        vbox(self.grid, on=self.body, margins=0)
        self.setFocusProxy(self.grid)

    def question(self) -> object:
        node = self.source.target_in(self.document.network)
        self._target.say(node.label if node else "Choose a node")
        return node and node.key

    def forget(self) -> None:
        self.grid.empty()
        self.results = BatchResults()
        self._save.setEnabled(False)
        self._next.hide()

    def begin(self, reading: ChosenFile) -> TabJob | None:
        if (node := self.source.target_in(self.network)) is None:
            self.show_hint("Which node's beliefs do you want?", "Choose a node", self._target.click)
            return None
        results, memory_mb = self.results, self.document.settings.memory_mb

        def work(network: Network, progress: Progress) -> None:
            from jtdesk.analysis.data.result_files import answered_blocks

            file = reading.open(network)
            at = next((c.position for c in file.columns if c.use == SEQUENCE), 0)
            is_named = file.columns[at].use in (SEQUENCE, UNUSED)
            for block, answers in answered_blocks(file, [node.key], memory_mb, progress):
                names = [text_of(row[at])[:40] if is_named else "" for row in block.rows]
                results.add(block.cases, answers, names)
            results.notices = file.notices()

        headings = [
            Heading("Row", width=74, is_number=True),
            *(Heading(state.label, width=96, is_number=True) for state in node.states),
            *(_ACTION_HEADINGS if self.network.decisions else ()),
            Heading("Case", width=160, stretches=True),
        ]
        self.grid.fill(headings, 0, lambda row, column: self._cell(node, row, column))
        self.show_body()
        return TabJob("Answering the cases…", work, lambda _: self._finish())

    def tick(self) -> None:
        super().tick()
        self.grid.grow(self.results.count)

    def stopped(self) -> None:
        if self.results.count:
            self._finish()
            self.say(f"Cancelled after {counted(self.results.count, 'case')}.", "warning")
        else:
            super().stopped()

    def _finish(self) -> None:
        results = self.results
        self.grid.grow(results.count)
        self._save.setEnabled(True)
        self._next.setVisible(bool(results.marked))
        text = counted(results.total, "case")
        if results.unanswered:
            text += f", {results.unanswered:,} without an answer"
        if results.total > results.count:
            text += f". The first {results.count:,} are shown, and all can be saved"
        if self.network.decisions and has_checks(self.network):
            text += f". Each action is the best {NOW}"
        tone = "warning" if results.unanswered else "good"
        self.say(f"{text}. Click a row to load it as findings.", tone, results.notices)

    def _cell(self, node: Node, row: int, column: int) -> Cell:
        found = self.results.at(self.unrolled, row)
        number, case, uncertain, beliefs, reason, name, action, utility = found
        has_answer = not math.isnan(beliefs[0])
        if column == 0:
            return Cell(f"{number}", "muted")
        if column <= len(beliefs):
            if not has_answer:
                return Cell("–", "muted")
            belief = beliefs[column - 1]
            return Cell(percents(beliefs)[column - 1], bar=belief, is_strong=belief == max(beliefs))
        if self.network.decisions and column <= len(beliefs) + len(_ACTION_HEADINGS):
            if not has_answer:
                return Cell("–", "muted")
            if column == len(beliefs) + 1:
                return Cell(action, is_strong=True) if action else Cell("already decided", "muted")
            return Cell(utility_text(utility, self.network.utility_unit, 4))
        first = np.where(np.cumsum(case != MISSING) <= _NAMED_FINDINGS + 1, case, MISSING)
        findings = findings_of(self.unrolled, first, uncertain)
        named = [self.network.node(key) for key in list(findings)[:_NAMED_FINDINGS]]
        parts = [f"{each.label}: {uncertain_text(findings[each.key], each)}" for each in named]
        text = ", ".join([*parts, "…"] if len(findings) > len(named) else parts)
        text = " · ".join(filter(None, [name, text or "no findings"]))
        if has_answer:
            return Cell(text, "muted")
        return Cell(f"{reason}. {text}", "error", "alert-circle")

    def _load(self, row: int, _: int) -> None:
        self.enter(*self.results.at(self.unrolled, row)[:3])

    def _go_to_marked(self) -> None:
        rows = [row for row in self.results.marked if row < self.grid.cells.row_count]
        row = rows[bisect.bisect_right(rows, self.grid.current_row) % len(rows)]
        self.grid.setCurrentIndex(self.grid.cells.index(row, 0))
        self.grid.setFocus()

    def _write(self, path: Path) -> None:
        reading, node = self.source.reading, self.source.target_in(self.document.network)
        if reading is None or node is None:
            return
        memory_mb, model = self.document.settings.memory_mb, self.document.source

        def write(network: Network, progress: Progress) -> int:
            from jtdesk.analysis.data.result_files import write_batch

            file = reading.open(network)
            return write_batch(file, [node.key], path, memory_mb, progress, model).case_count

        self.save(path, write)
