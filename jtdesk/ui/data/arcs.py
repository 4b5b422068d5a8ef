"""The changes of arcs that the case file supports, and the search for a better structure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from jtdesk.analysis.model_diff.other_model import Proposal
from jtdesk.analysis.structure.constraints import NOT_IN_TIME, Arc, ArcRules, arc_text
from jtdesk.analysis.structure.rewiring import Rewiring, searched, with_tables_learned
from jtdesk.analysis.structure.suggestions import DIRECTION, Suggestion, Suggestions, suggest
from jtdesk.document.background.scheduler import Job, Priority
from jtdesk.document.editing.effect_messages import dropped_trends
from jtdesk.document.message import Message, Tone
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted, joined
from jtdesk.ui.data.arc_rules import RulesDialog, keep_rules, kept_rules
from jtdesk.ui.data.case_source import ChosenFile
from jtdesk.ui.data.controls import FixedChooser, strip, with_tip
from jtdesk.ui.data.tab import FileTab, TabHost, TabJob
from jtdesk.ui.versions.comparing import compare_with
from jtdesk.ui.widgets.layouts import scrolling, vbox
from jtdesk.ui.widgets.plain_text import Line, button, label

_STARTS = {False: "the present arcs", True: "no arcs"}
_SHOWN = 20
_GAIN_TIP = (
    "The gain is in the Bayesian information criterion (BIC), for this change alone: how much "
    "better the cases fit, less a charge for each number that the table needs. It rests on the "
    "cases that record all the nodes concerned."
)
_DONE = {"add": "Added", "remove": "Removed", "reverse": "Reversed"}


class ArcsTab(FileTab):
    title = "Arcs"
    purpose = "Open a case file to see which arcs it would add, remove or reverse."

    def __init__(self, page: TabHost) -> None:
        super().__init__(page)
        self.found: Suggestions | None = None
        self._job: Job | None = None
        self.clear()
        self._start = FixedChooser("Where the search starts", _STARTS, lambda: None)
        self._search = button("Search", self.search)
        self._rules = button("", self._edit_rules)
        self.top.addLayout(
            strip("Search the arcs, from", self._start, self._search, None, self._rules)
        )
        self._list = scrolling(QWidget())
        vbox(label(DIRECTION, "muted", wraps=True), self._list, on=self.body, margins=0, spacing=8)
        self.setFocusProxy(self._search)

    def clear(self) -> None:
        self.rules = kept_rules(self.document.network)

    def question(self) -> object:
        rules = self.rules.within(self.document.network)
        count = len(rules.fixed) + len(rules.forbidden) + len(rules.tiers)
        self._rules.setText(
            f"Rules on this computer ({count})…" if count else "Tiers and fixed arcs…"
        )
        return rules, self.source.is_unselected

    @staticmethod
    def is_alike(old: Network, new: Network) -> bool:
        # A change is made to these very nodes.
        return old.nodes == new.nodes

    def forget(self) -> None:
        self.found = None
        self._search.setEnabled(False)
        self.document.cancel(self._job)

    def prepare(self) -> TabJob | None:
        if self.document.network.timeline is None:
            return super().prepare()
        self.forget()
        self.show_hint(NOT_IN_TIME)
        return None

    def begin(self, reading: ChosenFile) -> TabJob | None:
        rules, is_unselected = self.rules.within(self.network), self.source.is_unselected
        memory_mb = self.document.settings.memory_mb

        def work(network: Network, progress: Progress) -> Suggestions:
            return suggest(reading.open(network), rules, memory_mb, progress, is_unselected)

        self.show_hint("")
        return TabJob("Judging the arcs…", work, self._show)

    def _show(self, found: Suggestions) -> None:
        self.found = found
        self._search.setEnabled(True)
        if found.arcs:
            rows, more = QWidget(), len(found.arcs) - _SHOWN
            rest = f"{counted(more, 'smaller gain')} will follow as you settle these." * (more > 0)
            parts = map(self._row, found.arcs[:_SHOWN])
            vbox(*parts, rest, (None, 1), on=rows, margins=(0, 4, 8, 0), spacing=14)
            self._list.setWidget(rows)
            self.show_body()
        else:
            self.show_hint(
                "No single arc that these cases can judge would make the model fit better."
            )
        self.say(found.summary, "", found.notices)

    def _row(self, each: Suggestion) -> QWidget:
        row, ends = QWidget(), (self.network.node(key).label for key in each.arc)
        title = label(f"{each.change.capitalize()} {' → '.join(ends)}", "strong", wraps=True)
        gain = f"Gain {each.gain:,.1f}, {each.support} support, on {each.cases:,.0f} cases"
        apply, is_new = partial(self._apply, each.change), each.change == "add"
        buttons = {
            "Apply the other way": each.either_way and partial(apply, each.arc[::-1]),
            "Forbid" if is_new else "Keep as it is": partial(self._overrule, each.arc, is_new),
            "Apply": partial(apply, each.arc),
        }
        made = [button(t, run, "" if t == "Apply" else "link") for t, run in buttons.items() if run]
        for part in made:
            part.setAccessibleDescription(title.text())
        foot = strip((with_tip(Line(gain, "muted"), _GAIN_TIP), 1), *made)
        vbox(title, label(each.sentence, wraps=True), foot, on=row, margins=0, spacing=2)
        return row

    def _overrule(self, arc: Arc, is_new: bool) -> None:
        """A pair is forbidden both ways, or it would come back reversed."""
        rules = self.rules.ruling(arc, not is_new)
        self._set_rules(rules.ruling(arc[::-1], False) if is_new else rules)

    def _edit_rules(self) -> None:
        network = self.document.network
        RulesDialog(self, network, self.rules.within(network), self._set_rules).open()

    def _set_rules(self, rules: ArcRules) -> None:
        self.rules = rules
        keep_rules(self.document.network, rules)
        self.page.bar.setFocus()
        self.refresh()

    def _rewire(
        self,
        doing: str,
        change: Callable[[Suggestions, Progress], Rewiring],
        then: Callable[[Rewiring], object],
    ) -> None:
        """Change the arcs in the background, and learn the tables that this reshapes."""
        if (found := self.found) is None or (reading := self.source.reading) is None:
            return
        settings = self.source.settings(self.document.settings.memory_mb)

        def work(progress: Progress) -> Rewiring:
            new = change(found, progress.stage(0, 0.5))
            return with_tables_learned(new, reading.open, settings, progress.stage(0.5, 1))

        def done(new: Rewiring) -> None:
            if self.document.network.nodes == found.judge.network.nodes:
                then(new)

        def failed(error: JtdeskError) -> None:
            self.say("Nothing was changed.", "error", [str(error)])

        self.document.cancel(self._job)
        self._job = self.document.start(Priority.ANALYSIS, doing, work, done, failed)

    def _apply(self, change: str, arc: Arc) -> None:
        def take(new: Rewiring) -> None:
            old = self.document.network
            tables = joined([f"“{old.node(key).label}”" for key in sorted(new.nodes)])
            told = [
                f"{_DONE[change]} {arc_text(old, arc)}. The numbers of {tables} were learned from "
                "the cases, starting from yours.",
                *new.notices,
            ]
            if trends := dropped_trends(old, new.network):
                told.append(f"Also, {trends}.")
            # Or the keyboard would land on the next suggestion's button.
            self.page.bar.setFocus()
            nodes = new.network.nodes
            if self.document.edit(
                f"{change.capitalize()} arc", lambda now: replace(now, nodes=nodes)
            ):
                self.document.tell(Message(" ".join(told), Tone.NOTE, remedy="undo"))

        self._rewire("Changing the arc…", lambda found, _: found.applied(change, arc), take)

    def search(self) -> None:
        rules, from_nothing = self.rules.within(self.network), self._start.value

        def show(new: Rewiring) -> None:
            if new.changes:
                known = self.found.notices if self.found else []
                note = " ".join(each for each in new.notices if each not in known)
                compare_with(
                    self.page.context, Proposal("the search", new.network, new.nodes, note)
                )
            else:
                self.say(new.summary, "", new.notices)

        self._rewire(
            "Searching for arcs…",
            lambda found, progress: searched(found.judge, rules, from_nothing, progress),
            show,
        )
