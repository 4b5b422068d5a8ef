"""Made-up cases: the first few are shown, and any number can be saved."""

from collections.abc import Callable, Iterator
from math import isnan
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from jtdesk.analysis.data.simulation import Simulated, curves_in, simulate
from jtdesk.document.live.query import NetworkInput
from jtdesk.model.case_rows import MISSING
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import unroll
from jtdesk.ui.data.case_source import answers_alike
from jtdesk.ui.data.controls import FixedChooser, NumberField, strip, with_tip
from jtdesk.ui.data.tab import DataTab, TabHost, TabJob
from jtdesk.ui.widgets.grid import Cell, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import button
from jtdesk.ui.widgets.text_size import scaled

_SHOWN = 100
_GIVEN = {False: "ignoring the findings", True: "given the findings"}


class SimulateTab(DataTab):
    title = "Simulate"

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        follow = self.refresh, self.refuse
        self.count = NumberField("The number of cases", 1000, (1, 1e10), *follow)
        self.missing = NumberField("The percentage missing", 0, (0, 99), *follow, is_whole=False)
        self.seed = NumberField("The seed", 0, (0, 2**32 - 1), *follow)
        for short in (self.missing, self.seed):
            short.setFixedWidth(scaled(48))
        self._given = FixedChooser("Use of the findings", _GIVEN, self.refresh)
        seed = with_tip(self.seed, "The same seed gives the same cases.")
        sentence = self.count, "cases,", self._given, "with", self.missing, "% missing"
        self.top.addLayout(strip(*sentence, None, "Seed", seed))
        self.values = QCheckBox(
            "Write measured values in place of intervals, where a curve gives them"
        )
        self.values.clicked.connect(self.refresh)
        self.top.addWidget(self.values)
        self._saved: Path | None = None
        self._use = button("Use as the case file", self._use_saved, "link")
        self._use.hide()
        self._save = button("Save the cases…", self._choose_output, "primary")
        self.foot.addWidget(self._use)
        self.foot.addWidget(self._save)
        self.grid = ReadOnlyGrid("The first simulated cases")
        vbox(self.grid, on=self.body, margins=0)
        self.setFocusProxy(self.count)

    def _sampler(self, count: int) -> Callable[[Network, Progress], Iterator[Simulated]]:
        evidence = self.document.network.findings if self._given.value else {}
        missing, seed = (self.missing.value or 0) / 100, int(self.seed.value or 0)
        memory_mb, values = self.document.settings.memory_mb, self.values.isChecked()
        return lambda network, progress: simulate(
            unroll(network), count, evidence, missing, seed, memory_mb, progress, values
        )

    def inputs(self) -> object:
        network = self.document.network
        findings = network.findings if self._given.value else None
        settings = (
            self.count.value or 1,
            self.missing.value,
            self.seed.value,
            self.values.isChecked(),
        )
        return settings, findings, NetworkInput(network, answers_alike)

    def prepare(self) -> TabJob:
        network, count = self.document.network, int(self.count.value or 1)
        self._use.hide()
        self.values.setVisible(any(curves_in(network, {})))
        draw = self._sampler(min(count, _SHOWN))

        def shown(block: Simulated) -> None:
            (cases, numbers), nodes = block, unroll(network).nodes
            columns = [at for at, node in enumerate(nodes) if node.kind is not NodeKind.UTILITY]

            def cell(row: int, place: int) -> Cell:
                column = columns[place]
                at = cases[row, column]
                if column in numbers and at != MISSING and not isnan(numbers[column][row]):
                    return Cell(f"{numbers[column][row]:.5g}")
                return Cell("" if at == MISSING else nodes[column].states[at].label)

            headings = [Heading(nodes[at].label, width=120, stretches=True) for at in columns]
            self.grid.fill(headings, len(cases), cell)
            self.show_body()
            self.say(f"The first {len(cases)} of {count:,} cases." if count > len(cases) else "")

        return TabJob("Simulating…", lambda network, progress: next(draw(network, progress)), shown)

    def _choose_output(self) -> None:
        fields = (self.count, self.missing, self.seed)
        for field in fields:
            field.commit()
        was_refused = any(field.is_refused for field in fields)
        for field in fields:
            field.is_refused = False
        if not was_refused:
            self.page.choose_output("simulated cases", self._write)

    def _write(self, path: Path) -> None:
        draw = self._sampler(count := int(self.count.value or 1))
        model = self.document.source

        def write(network: Network, progress: Progress) -> int:
            from jtdesk.analysis.data.result_files import write_cases

            write_cases(unroll(network), count, draw(network, progress), path, [model])
            return count

        def saved() -> None:
            self._saved = path
            self._use.show()

        self.save(path, write, saved)

    def _use_saved(self) -> None:
        if self._saved is not None:
            self.page.use(self._saved)
