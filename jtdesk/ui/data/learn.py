"""What learning from the case file would change, and applying it."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from jtdesk.analysis.data.fitting.changes import NumberChange, RecipeChange
from jtdesk.analysis.data.learned_model import with_version_before
from jtdesk.analysis.data.learning import COUNTED_TWICE, learn
from jtdesk.analysis.data.learning_result import LearningResult, TableChange
from jtdesk.analysis.data.learning_settings import is_base_rate
from jtdesk.analysis.data.relearning import is_cited_by_name
from jtdesk.analysis.data.shared_definitions import first_member
from jtdesk.document.background.scheduler import Priority
from jtdesk.layout.geometry_arrays import planned
from jtdesk.model.edits.named_parameters import names_used
from jtdesk.model.links import members
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table
from jtdesk.model.time_rules import lag_of
from jtdesk.text.phrases import counted, joined
from jtdesk.ui.data.case_source import ChosenFile
from jtdesk.ui.data.controls import NumberField, strip, with_tip
from jtdesk.ui.data.learned_numbers import LearnedNumbers
from jtdesk.ui.data.tab import FileTab, TabHost, TabJob
from jtdesk.ui.widgets.grid import Cell, ReadOnlyGrid
from jtdesk.ui.widgets.headings import Heading
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import button, label

_NODES = (
    Heading("Learn", width=62),
    Heading("Node", width=110, stretches=True),
    Heading("Number that moved most", width=240, stretches=True),
    Heading("Old → new", width=160, is_number=True),
)
_MOST_REVERSALS = 2
_SAMPLING = {
    False: "Treat the cases as a representative sample instead",
    True: "Treat the cases as selected records",
}
_ADDING = {False: "Add the cases as new ones instead", True: "Replace what the file taught before"}
_WEIGHT_TIP = (
    "How many cases your own numbers count as. Each row becomes this number times its old values, "
    "plus the cases counted, scaled to 100%. Left blank, a row counts as the cases it is worth. If "
    "you never said, a probability counts as five events: 10% as 50 cases, and 1% as 500."
)
_BASE_RATES_TIP = (
    "Learn only how common the causes are, and the nodes without parents. Test accuracies, "
    "strengths and odds ratios stay as they are."
)
_DEMANDS_TIP = (
    "How many starts, runs or people there were in all, if the file lists every failure among "
    "them. The failure rate is then learned too. Left blank, it stays as the model has it."
)
_Subject = NodeKey | str
"""A node, or the name of a parameter."""
_Largest = dict[_Subject, NumberChange]


class LearnTab(FileTab):
    title = "Learn"
    purpose = (
        "Open a case file to improve the tables and recipes with it. Your numbers are the starting "
        "point, and you see what would change before anything does."
    )

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self.learned: LearningResult | None = None
        self._after = Network()
        """Made in the background. Any edit to a node starts the learning afresh."""
        self._changes: dict[_Subject, TableChange] = {}
        self._fits: dict[_Subject, RecipeChange] = {}
        self._listed: list[_Subject] = []
        self._largest: _Largest = {}
        self._is_new_list = True
        self._repeated: ChosenFile | None = None
        """Cases that the model has learned from, and that the user wants counted again."""
        self._last_applied: tuple[ChosenFile, Network] | None = None
        name = "Prior weight"
        self.weight = NumberField(name, None, (0, 1e9), self._weigh, self.refuse, is_whole=False)
        self.weight.setPlaceholderText("per row")
        self._all = button("All or none", self._toggle_all, "link")
        self._apply = button("Apply the changes", self.apply, "primary")
        weight = with_tip(self.weight, _WEIGHT_TIP)
        self.base_rates = QCheckBox("Only recalibrate the base rates")
        self.base_rates.clicked.connect(self._narrow)
        base_rates = with_tip(self.base_rates, _BASE_RATES_TIP)
        self.top.addLayout(strip("Prior weight, in cases", weight, base_rates, None, self._apply))
        name = "The number of demands"
        self.demands = NumberField(name, None, (1, 1e11), self._weigh, self.refuse)
        self.demands.setPlaceholderText("not known")
        self._among, demands = QWidget(), with_tip(self.demands, _DEMANDS_TIP)
        words = "These are the failures among", demands, "demands", None
        hbox(*words, on=self._among, margins=0, spacing=8)
        self.top.addWidget(self._among)
        self._sampling = button("", self._toggle_sampling, "link")
        self._adding = button("", self._toggle_adding, "link")
        self.reversals = label("", "strong", wraps=True)
        self.foot.addWidget(self._all)
        self.nodes = ReadOnlyGrid("Nodes to learn", self._toggle, self._show_rows)
        self.rows = LearnedNumbers("Rows before and after")
        links = strip(self._sampling, self._adding, None)
        parts = self.reversals, (self.nodes, 1), (self.rows, 1), links
        vbox(*parts, on=self.body, margins=0, spacing=10)
        self.setFocusProxy(self.nodes)

    def question(self) -> object:
        if self.source.demands is None and self.demands.value is not None:
            self.demands.value = None
            self.demands.show_value("")
        self.base_rates.setChecked(self.source.only_base_rates)
        return self.source.settings()

    @staticmethod
    def is_alike(old: Network, new: Network) -> bool:
        # A row's worth, status and source matter here too.
        return (old.nodes, old.parameters) == (new.nodes, new.parameters)

    def forget(self) -> None:
        self.learned, self._changes, self._fits, self._after = None, {}, {}, Network()
        self._largest = {}
        self._among.setVisible(self.demands.value is not None or self.demands.hasFocus())
        self._apply.setEnabled(False)
        for part in (self._all, self._sampling, self._adding, self.reversals):
            part.hide()
        self.rows.empty()

    def begin(self, reading: ChosenFile) -> TabJob | None:
        last = self._last_applied
        if last and last[0] == reading and self.is_alike(last[1], self.network):
            text = (
                f"The model has now learned from “{reading.path.name}”.\n"
                "Learning from it again replaces what it taught, so no case counts twice.\n"
                "The model as it was is kept among the versions, in the History panel."
            )
            if waiting := next(iter(self.source.visits), None):
                self.show_hint(text, "Next file of visits", lambda: self.source.use(waiting))
            else:
                self.show_hint(text, "Learn again", self._learn_again)
            return None
        if reading != self._repeated and is_cited_by_name(self.network, reading.path):
            self.show_hint(COUNTED_TWICE, "Learn again anyway", self._learn_again)
            return None
        settings = self.source.settings(self.document.settings.memory_mb)

        def work(network: Network, progress: Progress) -> tuple[LearningResult, Network, _Largest]:
            file = reading.open(network)
            cases, visits = file.cases(progress.stage(0, 0.2)), file.visit_codes(progress.silent)
            learned = learn(network, cases, settings, reading.path, progress.stage(0.2, 1), visits)
            largest: _Largest = {change.subject: change.largest for change in learned.fitted}
            largest |= {c.node: c.largest(network.family(c.node)) for c in learned.changes}
            return learned, planned(learned.applied_to(network)), largest

        places = {subject: at for at, subject in enumerate(self._listed)}
        model, has_past = self.network, self.network.timeline and self.network.timeline.has_past
        keys = [n.key for n in model.nodes if has_past or not lag_of(n)]
        keys = [key for key in keys if first_member(model, key) == key]
        keys = [key for key in keys if not settings.only_base_rates or is_base_rate(model, key)]
        subjects: list[_Subject] = [*(p.name for p in self.network.parameters), *keys]
        self._is_new_list |= places.keys() != set(subjects)
        self._listed = sorted(subjects, key=lambda subject: places.get(subject, 0))
        self.nodes.fill(_NODES, len(self._listed), self._node_cell, self.nodes.current_row)
        self._all.show()
        self.show_body()
        return TabJob("Learning…", work, lambda result: self._show(*result))

    def _learn_again(self) -> None:
        self._repeated, self._last_applied = self.source.reading, None
        self.query.restart()

    def _show(self, learned: LearningResult, after: Network, largest: _Largest) -> None:
        self.learned, self._after, self._largest = learned, after, largest
        self._changes = {change.node: change for change in learned.changes}
        self._fits = {change.subject: change for change in learned.recipes}
        row = min(max(self.nodes.current_row, 0), len(self._listed) - 1)
        if self._is_new_list:
            # Later, rows stay where they are, so that they do not jump from under the pointer.
            sizes = {subject: number.size for subject, number in self._largest.items()}
            self._listed.sort(key=lambda subject: -sizes.get(subject, -1))
            row, self._is_new_list = 0, False
        self.nodes.fill(_NODES, len(self._listed), self._node_cell, row)
        self._show_rows(row)
        self._show_doubts(learned)
        self._apply.setEnabled(bool(learned.changes or learned.fitted))
        tone = "warning" if len(learned.left_out) or learned.reversals else "good"
        more = len(self.source.visits.keys() - {self.source.reading and self.source.reading.path})
        waiting = [f"After this file: {counted(more, 'more file')} of visits."] * bool(more)
        self.say(learned.summary, tone, [*waiting, *learned.notices])

    def _show_doubts(self, learned: LearningResult) -> None:
        sentences = learned.reversals[:_MOST_REVERSALS]
        if more := len(learned.reversals) - len(sentences):
            sentences.append(f"The same goes for {counted(more, 'more finding')}, marked below.")
        self.reversals.setText(" ".join(["Check before you apply:", *sentences]))
        self.reversals.setVisible(bool(sentences))
        is_unselected, is_new = self.source.is_unselected, self.source.is_new
        self._sampling.setText(_SAMPLING[is_unselected])
        is_selected, is_stated = learned.selection is not None, self.demands.value is not None
        self._sampling.setVisible((is_unselected or is_selected) and not is_stated)
        has_no_column = learned.lacks_complaint
        self._among.setVisible(is_selected or has_no_column or self.demands.hasFocus())
        self._adding.setText(_ADDING[is_new])
        self._adding.setVisible(is_new or bool(learned.replaced))

    def _toggle_sampling(self) -> None:
        self.source.is_unselected ^= True
        self.refresh()

    def _toggle_adding(self) -> None:
        self.source.is_new ^= True
        self.refresh()

    def apply(self) -> None:
        """The model as it is now is packed as a version first, which can take a while."""
        self.weight.commit()
        self.demands.commit()
        if self.learned is None or (reading := self.source.reading) is None:
            return
        before, after = self.document.network, self._after
        new = replace(before, nodes=after.nodes, parameters=after.parameters)

        def done(versioned: Network) -> None:
            if self._after is not after:
                return
            if self.document.network is not before:
                return self.apply()
            self._repeated, self._last_applied = None, (reading, after)
            self.source.is_new = False
            self.source.visits.pop(reading.path, None)
            # Or the keyboard would land on the button that learns again.
            self.page.bar.setFocus()
            self.document.edit("Learn from cases", lambda _: versioned)

        def work(_: Progress) -> Network:
            return planned(with_version_before(new, before))

        self.document.start(Priority.SAVE, "Applying…", work, done, key="learn")

    def _narrow(self) -> None:
        self.source.only_base_rates = self.base_rates.isChecked()
        self.refresh()

    def _weigh(self) -> None:
        self.source.prior_weight = self.weight.value
        self.source.demands = self.demands.value
        self.refresh()

    def _toggle(self, row: int, clicked: int) -> None:
        if clicked <= 0 and self._is_offered(subject := self._listed[row]):
            if isinstance(subject, str):
                self.source.kept_parameters ^= {subject}
            else:
                linked = {node.key for node in members(self.network, subject)}
                kept = self.source.kept
                self.source.kept = kept - linked if subject in kept else kept | linked
            self.refresh()

    def _toggle_all(self) -> None:
        is_any_kept = self.source.kept or self.source.kept_parameters
        self.source.kept = frozenset(() if is_any_kept else self.network.index)
        self.source.kept_parameters = frozenset()
        self.refresh()

    def _is_offered(self, subject: _Subject) -> bool:
        """Whether it has numbers that these settings could learn."""
        if isinstance(subject, str):
            return self.learned is None or subject in self._fits
        node = self.network.node(subject)
        recipe, family = node.definition, self.network.family(subject)
        has_numbers = isinstance(recipe, Table) or recipe.free_names or recipe.parameters(family)
        return bool(node.kind is NodeKind.CHANCE and has_numbers)

    def _node_cell(self, row: int, column: int) -> Cell:
        subject = self._listed[row]
        change, fit = self._changes.get(subject), self._fits.get(subject)
        is_offered = self._is_offered(subject)
        is_free = is_offered and subject not in {*self.source.kept, *self.source.kept_parameters}
        if column == 0 and is_free:
            return Cell("", "accent", "checkbox-marked", tip="Learned")
        if column == 0:
            return Cell("", "muted", "checkbox-blank-outline" * is_offered, tip="Left as it is")
        if column == 1:
            name = (
                f"{subject} (parameter)"
                if isinstance(subject, str)
                else joined([node.label for node in members(self.network, subject)], 3)
            )
            if reversals := [each for it in (change, fit) if it for each in it.reversals]:
                return Cell(name, "warning", "alert-outline", tip=" ".join(reversals))
            return Cell(name, "text" if is_free else "muted")
        if number := self._largest.get(subject):
            if column == 2:
                return Cell(number.label, "muted")
            return Cell(number.text, tip=number.label)
        return Cell(self._reason(subject, is_free) if column == 3 else "", "muted")

    def _reason(self, subject: _Subject, is_free: bool) -> str:
        """Why nothing changes."""
        if not is_free:
            return "left as it is"
        if self.learned is None:
            return ""
        if isinstance(subject, str):
            return self._fits[subject].numbers[0].reason or "no cases"
        fit, follows = self._fits.get(subject), names_used(self.network.node(subject))
        is_given = fit is not None and all(each.reason for each in fit.numbers)
        return "follows a parameter" if follows else "not fitted" if is_given else "no cases"

    def _show_rows(self, position: int) -> None:
        subject = self._listed[position]
        if change := self._changes.get(subject):
            self.rows.show_rows(change, self.network.family(change.node))
        elif fit := self._fits.get(subject):
            self.rows.show_numbers(fit)
        else:
            self.rows.empty()
