"""An open model: its file, its edits and their history, and what is selected."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from jtdesk.document.answered_model import BELIEFS_JOB, AnsweredModel
from jtdesk.document.background.scheduler import Job, Post, Priority
from jtdesk.document.beliefs.answer import Proposal
from jtdesk.document.current_case import CaseOrigin
from jtdesk.document.highlight import Highlight
from jtdesk.document.message import Message, Tone
from jtdesk.document.selection import Arc, Selection
from jtdesk.document.update import EVERYTHING, Update
from jtdesk.model.change import Change, compare
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.findings import Evidence, restricted
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.linked_nodes import link_effects
from jtdesk.text.typed_numbers import expression_effects

Edit = Callable[[Network], Network]


class Document(AnsweredModel):
    def __init__(self, post: Post) -> None:
        super().__init__(post)
        self._begin(Network(), "Untitled", None, None)

    def _begin(self, network: Network, name: str, source: Path | None, path: Path | None) -> None:
        self._start_with(network)
        if path is not None:
            self.history.saved_findings = network.findings
        self.name = name
        self.source = source
        """The file last opened or saved, in any format."""
        self.path = path
        """Where Save writes: only ever a native file."""
        self.selection = Selection()
        self.highlight: Highlight | None = None
        self._told = self._dismissed = None

    def replace(
        self, network: Network, name: str, source: Path | None = None, path: Path | None = None
    ) -> None:
        """Start afresh with another model."""
        self.request = None
        self.cancel(*(j for j in self.jobs if j.priority not in (Priority.FILE, Priority.SAVE)))
        self._begin(network, name, source, path)
        self.is_answering = True
        self.engines.leave_structure()
        # The window gets ready first, so that it does not compete with the engine for the GIL.
        self.notify(EVERYTHING)
        self._ask()

    def edit(self, label: str, edit: Edit, merge: Hashable = None) -> bool:
        """Make one undoable change, or tell why not. Edits with equal `merge` keys are one step."""
        old = self.network
        try:
            change = self.history.record(label, edit(old), merge)
        except JtdeskError as error:
            self.report(error)
            return False
        self._follow(change)
        if clauses := [*link_effects(old, self.network), *expression_effects(old, self.network)]:
            self.tell(Message(f"{label}: {'; '.join(clauses)}.", Tone.NOTE, remedy="undo"))
        return True

    def tell(self, message: Message | None) -> None:
        if message and message.remedy == "undo" and (at := self.history.position):
            # Whatever else is said of an edit, what it did to links must not be lost.
            clauses = link_effects(self.history.steps[at - 1].network, self.network)
            if unsaid := "; ".join(each for each in clauses if each not in message.text):
                message = replace(message, text=f"{message.text} Also, {unsaid}.")
        super().tell(message)

    @property
    def undo_label(self) -> str | None:
        waiting: list[Job | Proposal] = [*self._proposals, *self.waiting_edits]
        return waiting[-1].label if waiting else self.history.undo_label

    @property
    def waiting_edits(self) -> list[Job]:
        """Edits that need numbers from the engine first. Undo cancels them."""
        return [j for j in self.scheduler.jobs(Priority.CLICK) if j.label and j.key != BELIEFS_JOB]

    @property
    def redo_label(self) -> str | None:
        return None if self._proposals else self.history.redo_label

    def undo(self) -> None:
        if waiting := self.waiting_edits:
            self.cancel(waiting[-1])
        elif self._proposals:
            self._proposals.pop()
            self._ask()
            self.notify(Update.FINDINGS)
        else:
            self.move(-1)

    def redo(self) -> None:
        if self.redo_label is not None:
            self.move(1)

    def move(self, steps: int) -> None:
        """Undo (negative) or redo several steps in one go."""
        old = self.network
        self.history.move(steps)
        self.evidence_history.retrace(self.network)
        self._retrace()
        self._follow(compare(old, self.network))

    def recall(self, label: str, findings: Evidence, origin: CaseOrigin | None = None) -> None:
        """Put earlier findings in place of all the present ones, as one step.

        Those that the tables now rule out are not refused, so that they can be mended.
        Without `origin`, they belong to the case that they belonged to then.
        """
        if self._proposals:
            self._proposals = []
            self._ask()
        change = self.history.record(label, set_findings(self.network, findings))
        if origin is None:
            self._retrace()
        self._follow(change)
        if origin is not None:
            self.begin_findings(origin)
        self.notify(Update.FINDINGS)

    def can_go_in_findings(self, by: int) -> bool:
        return by < 0 if self._proposals else self.evidence_history.has_stop(by)

    def go_in_findings(self, by: int) -> None:
        """Go back (-1) or forward (1) through the findings, and leave every edit as it is."""
        if self.can_go_in_findings(by):
            findings = self.network.findings if self._proposals else self.evidence_history.go(by)
            self.recall(f"Go {'back' if by < 0 else 'forward'} in the findings", findings)

    def _follow(self, change: Change) -> None:
        if not change:
            return
        self._keep_place()
        update = self._forget_message() | Update.FILE
        if change is not Change.FINDINGS:
            update |= Update.MODEL
        if Change.STRUCTURE in change:
            self.engines.leave_structure()
            self.moment = self.moment.within(self.network)
            self._proposals = [each for each in self._proposals if self._fits(each)]
            self.selection = self.selection.within(self.network)
            self.highlight = None
            update |= Update.SELECTION | Update.HIGHLIGHT
        if change & (Change.FINDINGS | Change.STRUCTURE):
            update |= Update.FINDINGS
        if change is not Change.APPEARANCE or self._may_misquote:
            self._has_changed = True
            self._ask()
        elif self._is_slow_to_unroll:
            self._ask()  # So that a worker unrolls it.
        self.notify(update)

    def _fits(self, proposal: Proposal) -> bool:
        network = self.network
        return all(
            network.has(key) and (each is None or restricted(each, network.node(key)) == each)
            for key, each in proposal.changes.items()
        )

    @property
    def _may_misquote(self) -> bool:
        """Whether an error, present or on its way, may quote names that have changed since."""
        is_quoting = self.problem is not None and not isinstance(self.problem, CancelledError)
        return (is_quoting or self.is_answering) and self._asked.nodes is not self.network.nodes

    def _retrace(self) -> None:
        origin = self.current_case.origin
        self.current_case.retrace(self.network)
        if self.current_case.origin is not origin:
            self._is_new_case, self.previous = True, None

    def select(self, nodes: Iterable[NodeKey] = (), arcs: Iterable[Arc] = ()) -> None:
        self.set_selection(Selection.of(self.network, tuple(nodes), tuple(arcs)))

    def set_selection(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.notify(Update.SELECTION)

    def light(self, highlight: Highlight | None) -> None:
        if highlight != self.highlight:
            self.highlight = highlight
            self.notify(Update.HIGHLIGHT)
