"""An open model: its history, findings, beliefs, selection and background work."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from jtdesk.document.background.gil_yield import window_first
from jtdesk.document.background.scheduler import Failed, Job, Post, Priority, Scheduler, Work
from jtdesk.document.beliefs.answer import Answer, Proposal, Reply
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.beliefs.engines import Engines
from jtdesk.document.beliefs.settings import remembered_memory_mb
from jtdesk.document.current_case import CaseOrigin, CurrentCase
from jtdesk.document.evidence_history import EvidenceHistory
from jtdesk.document.highlight import Highlight
from jtdesk.document.history import History
from jtdesk.document.message import (
    Message,
    Tone,
    explain_answer,
    explain_problem,
    explain_refusals,
)
from jtdesk.document.moment import Moment
from jtdesk.document.selection import Arc, Selection
from jtdesk.document.update import EVERYTHING as EVERYTHING
from jtdesk.document.update import Update as Update
from jtdesk.engine.options import InferenceSettings
from jtdesk.layout import geometry_arrays
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.change import Change, compare
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import CancelledError, CycleError, JtdeskError
from jtdesk.model.findings import (
    Evidence,
    Finding,
    Force,
    Is,
    describe,
    repair_of,
    repairs_in,
    restricted,
)
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.repairs import without_repair
from jtdesk.model.unrolling import findings_at
from jtdesk.text.linked_nodes import link_effects
from jtdesk.text.listed_findings import listed
from jtdesk.text.typed_numbers import unlinked_numbers

Edit = Callable[[Network], Network]
_Result = TypeVar("_Result")

_TAKE_BACK = "Retract the repair"
_CALCULATING = "Calculating…"
_BELIEFS = "beliefs"


class Document:
    """Lives on the window's thread, as do its listeners."""

    def __init__(self, post: Post) -> None:
        self._listeners: list[Callable[[Update], None]] = []
        self.scheduler = Scheduler(post, partial(self.notify, Update.JOBS))
        self.engines = Engines(self.scheduler)
        self._begin(Network(), "Untitled", None, None)

    def _begin(self, network: Network, name: str, source: Path | None, path: Path | None) -> None:
        self.history = History(network)
        if path is not None:
            self.history.saved_findings = network.findings
        self.evidence_history = EvidenceHistory(network)
        self.current_case = CurrentCase(network)
        self.engines.use(InferenceSettings(memory_mb=remembered_memory_mb()))
        self.name = name
        self.source = source
        """The file last opened or saved, in any format."""
        self.path = path
        """Where Save writes: only ever a native file."""
        self.moment = Moment()
        self._unrolled: tuple[Moment, Network] | None = None
        self.selection = Selection()
        self.highlight: Highlight | None = None
        self.answer: Answer | None = None
        self.previous: Answer | None = None
        """The answer before the last change, unless that was for another case."""
        self._is_new_case = False
        """Whether the findings are about another case than the last answer was."""
        self.problem: JtdeskError | None = None
        """Why there is no answer."""
        self.is_overdue = False
        self.is_answering = False
        self.request: Job | None = None
        """The job that is working out the beliefs."""
        self._told: Message | None = None
        self._proposals: list[Proposal] = []
        self._has_changed = True
        self._asked = network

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

    def close(self) -> None:
        self._listeners.clear()
        self.scheduler.close()
        self.engines.close()

    def listen(self, listener: Callable[[Update], None]) -> None:
        self._listeners.append(listener)

    def notify(self, update: Update) -> None:
        with window_first():
            for listener in tuple(self._listeners):
                listener(update)

    # The model

    @property
    def network(self) -> Network:
        return self.history.current.network

    @property
    def unrolled(self) -> Network:
        """What analyses are given: `network`, unless that has time. Quick once it is answered."""
        network = self.network
        if network.timeline is None:
            return network
        if (
            (kept := self._unrolled) is None
            or kept[0] != self.moment
            or kept[1].template is not network
        ):
            kept = self._unrolled = self.moment, self.moment.unrolled(network)
        return kept[1]

    def address(self, key: NodeKey) -> NodeKey:
        """The node at the step that is shown. An address stays as it is."""
        return self.network.address(key, self.moment.step)

    def show(self, moment: Moment) -> None:
        """Turn to another step, or to what was known then."""
        old, self.moment = self.moment, moment.within(self.network)
        if self.moment == old:
            return
        if self.answer is not None:
            self.answer = replace(self.answer, step=self.moment.step)
        if self.previous is not None:
            self.previous = replace(self.previous, step=self.moment.step)
        if old.known(self.findings) != self.moment.known(self.findings) or self.is_answering:
            self._has_changed = self._is_new_case = True
            self._ask()
        self.notify(Update.STEP | Update.FINDINGS | Update.BELIEFS)

    def edit(self, label: str, edit: Edit, merge: Hashable = None) -> bool:
        """Make one undoable change, or tell why not. Edits with equal `merge` keys are one step."""
        old = self.network
        try:
            change = self.history.record(label, edit(old), merge)
        except JtdeskError as error:
            self.report(error)
            return False
        self._follow(change)
        if clauses := [*link_effects(old, self.network), *unlinked_numbers(old, self.network)]:
            self.tell(Message(f"{label}: {'; '.join(clauses)}.", Tone.NOTE, remedy="undo"))
        return True

    @property
    def undo_label(self) -> str | None:
        waiting: list[Job | Proposal] = [*self._proposals, *self.waiting_edits]
        return waiting[-1].label if waiting else self.history.undo_label

    @property
    def waiting_edits(self) -> list[Job]:
        """Edits that need numbers from the engine first. Undo cancels them."""
        return [j for j in self.scheduler.jobs(Priority.CLICK) if j.label and j.key != _BELIEFS]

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
        self.notify(update)

    @property
    def _may_misquote(self) -> bool:
        """Whether an error, present or on its way, may quote names that have changed since."""
        is_quoting = self.problem is not None and not isinstance(self.problem, CancelledError)
        return (is_quoting or self.is_answering) and self._asked.nodes is not self.network.nodes

    def _keep_place(self) -> None:
        self.evidence_history.follow(self.network)
        self.current_case.follow(self.network)

    def _retrace(self) -> None:
        origin = self.current_case.origin
        self.current_case.retrace(self.network)
        if self.current_case.origin is not origin:
            self._is_new_case, self.previous = True, None

    def begin_findings(self, origin: CaseOrigin) -> None:
        """The findings are now another patient's or machine's, so nothing earlier compares."""
        self.current_case.begin(self.network, origin)
        self._is_new_case, self.previous = self.is_answering, None
        self.notify(Update.FINDINGS if self._is_new_case else Update.FINDINGS | Update.BELIEFS)

    def select(self, nodes: Iterable[NodeKey] = (), arcs: Iterable[Arc] = ()) -> None:
        selection = Selection.of(self.network, tuple(nodes), tuple(arcs))
        if selection != self.selection:
            self.selection = selection
            self.notify(Update.SELECTION)

    def light(self, highlight: Highlight | None) -> None:
        if highlight != self.highlight:
            self.highlight = highlight
            self.notify(Update.HIGHLIGHT)

    # Findings and beliefs

    @property
    def findings(self) -> Evidence:
        """The network's findings, with those that still wait for their answer."""
        evidence = self.network.findings
        for proposal in self._proposals:
            evidence = proposal.applied_to(evidence)
        return evidence

    @property
    def shown_findings(self) -> Evidence:
        """Those outside time and at the step that is shown, by the nodes' keys."""
        if self.network.timeline is None:
            return self.findings
        return findings_at(self.findings, self.moment.step)

    def finding_on(self, key: NodeKey) -> Finding | None:
        """At the step that is shown, or at an address."""
        return self.findings.get(self.address(key))

    def propose(
        self,
        label: str,
        changes: Mapping[NodeKey, Finding | None],
        origin: CaseOrigin | None = None,
    ) -> None:
        """Enter findings, or retract them with None, as one step unless it proves impossible.

        Here and below, a node's key stands for the step that is shown.
        """
        changes = {self.address(key): each for key, each in changes.items()}
        for key in (key for key in changes if not self.network.has(key)):
            self.tell(Message(f"“{self.network.node(key).label}” takes no finding."))
            return
        if not self.network.can_force and any(isinstance(f, Force) for f in changes.values()):
            self.tell(Message("Nothing can be forced: a Markov random field has no arcs to cut."))
            return
        for node in (n for n in self.network.utilities if changes.get(self.address(n.key))):
            self.tell(Message(f"“{node.label}” is a utility, so it takes no finding."))
            return
        for key in repairs_in(self.findings) if origin is None else ():
            if changes.get(key) and not repair_of(changes[key]) and label != _TAKE_BACK:
                name = self.network.node(key).label
                self.tell(Message(f"“{name}” has been repaired. Retract the repair first."))
                return
        self._proposals.append(Proposal(label, changes, origin))
        update = self._forget_message()
        # A quick answer is drawn in one go; `mark_overdue` shows the finding if it is slow.
        if self.is_overdue:
            update |= Update.FINDINGS
        self._ask()
        self.notify(update)

    def toggle(self, key: NodeKey, state: StateKey) -> None:
        """Observe the state, or retract it if it is the node's finding."""
        key = self.address(key)
        node, old = self.network.node(key), self.findings.get(key)
        if isinstance(old, Is) and old.state == state:
            self.retract([key])
        else:
            self.propose(f"Enter {describe(Is(state), node)}", {key: Is(state)})

    def retract(self, keys: Iterable[NodeKey]) -> None:
        findings = self.findings
        gone = {key: findings[key] for key in map(self.address, keys) if key in findings}
        if gone:
            what = listed(gone, self.network) if len(gone) == 1 else "findings"
            left = findings
            for key in reversed(repairs := repairs_in(gone)):
                left = without_repair(left, key)
            left = {key: left[key] for key in left if key in repairs or key not in gone}
            self.propose(_TAKE_BACK if repairs else f"Retract {what}", self.changes_to(left))

    def changes_to(self, new: Evidence) -> dict[NodeKey, Finding | None]:
        """What to propose, to have just these findings."""
        old = self.findings
        return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}

    def load_findings(self, label: str, findings: Evidence) -> None:
        """Propose another patient's or machine's findings in place of all the present ones."""
        changes = dict.fromkeys(self.findings) | dict(findings)
        self.propose(label, changes, CaseOrigin(is_stranger=bool(findings)))

    def clear_findings(self) -> None:
        if self.findings:
            self.load_findings("Clear findings", {})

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

    def can_step(self, by: int) -> bool:
        return by < 0 if self._proposals else self.evidence_history.has_stop(by)

    def step(self, by: int) -> None:
        """Go back (-1) or forward (1) through the findings, and leave every edit as it is."""
        if self.can_step(by):
            findings = self.network.findings if self._proposals else self.evidence_history.go(by)
            self.recall(f"Go {'back' if by < 0 else 'forward'} in the findings", findings)

    @property
    def provisional(self) -> set[NodeKey]:
        """The nodes whose beliefs rest on rows that are unfilled or still being typed."""
        return geometry_arrays.provisional(self.network)

    def mark_overdue(self) -> None:
        """The window calls this when an answer is slow, so that the old beliefs dim."""
        if self.request is not None and not self.is_overdue:
            self.is_overdue, self.request.label = True, _CALCULATING
            self.notify(Update.FINDINGS | Update.BELIEFS | Update.JOBS)

    @property
    def settings(self) -> InferenceSettings:
        return self.engines.settings

    def recalculate(self, settings: InferenceSettings) -> None:
        """Work the beliefs out afresh, and from now on in this way."""
        self.engines.use(settings)
        self._has_changed = True
        self._ask()
        self.notify(self._forget_message())

    def _fits(self, proposal: Proposal) -> bool:
        network = self.network
        return all(
            network.has(key) and (each is None or restricted(each, network.node(key)) == each)
            for key, each in proposal.changes.items()
        )

    def _ask(self) -> None:
        """Ask for the beliefs, in place of any earlier request."""
        engines, waiting = self.engines, tuple(self._proposals)
        self._asked, self.is_answering = self.network, True
        self.request = self.scheduler.start(
            Priority.CLICK,
            _CALCULATING if self.is_overdue else "",
            partial(
                engines.solver.reply,
                self.network,
                self.moment,
                self.settings,
                waiting,
                engines.compiling(),
            ),
            self._receive,
            lambda error: self._receive(Reply(waiting, (), error)),
            _BELIEFS,
            cancelled=self._withdraw,
        )

    def _withdraw(self) -> None:
        """Cancelling an answer withdraws the findings that wait for it."""
        if self.request is not None:
            standing = None if self._has_changed else self.answer or self.problem
            if standing is None:
                self.engines.leave_structure()
            self._receive(Reply((), (), standing or CancelledError()))

    def _receive(self, reply: Reply) -> None:
        self.request, self.is_answering = None, False
        update = Update.BELIEFS | Update.MESSAGE
        if self._proposals:
            update |= Update.FINDINGS
        self._proposals, was_modified = [], self.history.is_modified
        for proposal in reply.accepted:
            findings = proposal.applied_to(self.network.findings)
            self.history.record(proposal.label, set_findings(self.network, findings))
            self._has_changed = True
            self._keep_place()
            if proposal.origin is not None:
                self.current_case.begin(self.network, proposal.origin)
                self._is_new_case = True
        if self.history.is_modified != was_modified:
            update |= Update.FILE
        if isinstance(reply.result, JtdeskError):
            self.answer, self.previous, self.problem = None, None, reply.result
        elif self._has_changed or self.answer is None:
            previous = None if self._is_new_case else self.answer
            self.answer, self.previous, self.problem = reply.result, previous, None
        self._has_changed = self._is_new_case = self.is_overdue = False
        if self.answer is not None and self.answer.beliefs.exact:
            self.engines.tune()
            # The user allowed estimates only for as long as exact beliefs did not fit.
            self.engines.use(replace(self.settings, may_estimate=False))
        if reply.refusals:
            self._told = explain_refusals(reply.refusals, self.network)
        if self.answer is not None and self.answer.is_partial:
            self._complete(self.answer)
        self.notify(update)

    def _complete(self, first: Answer) -> None:
        """Fill in the other beliefs, unless a new request comes first."""

        def take(beliefs: Beliefs) -> None:
            self.answer = replace(first, beliefs=beliefs, is_partial=False, step=self.moment.step)
            self.notify(Update.BELIEFS)

        self.analyse(
            "Calculating the other beliefs…",
            lambda engine, network, progress: engine.beliefs(network.findings, progress),
            take,
            _BELIEFS,
            lambda error: self._receive(Reply((), (), error)),
            Priority.OTHER_BELIEFS,
        )

    # Messages

    @property
    def messages(self) -> list[Message]:
        """Why the beliefs are missing or in doubt, if so; then what the user was last told."""
        told = [self._told] if self._told else []
        if self.problem is not None:
            return [explain_problem(self.problem, self.network, self.settings), *told]
        return told if self.answer is None else [*explain_answer(self.answer), *told]

    def is_dismissible(self, message: Message) -> bool:
        return message is self._told

    def tell(self, message: Message | None) -> None:
        if message and message.remedy == "undo" and (at := self.history.position):
            # Whatever else is said of an edit, what it did to links must not be lost.
            clauses = link_effects(self.history.steps[at - 1].network, self.network)
            if unsaid := "; ".join(each for each in clauses if each not in message.text):
                message = replace(message, text=f"{message.text} Also, {unsaid}.")
        self._told = message
        self.notify(Update.MESSAGE)

    def report(self, error: JtdeskError) -> None:
        self.tell(Message(str(error), nodes=error.cycle if isinstance(error, CycleError) else ()))

    def _forget_message(self) -> Update:
        if self._told is not None and not self._told.stays:
            self._told = None
        return Update.MESSAGE

    # Background work

    @property
    def jobs(self) -> list[Job]:
        return self.scheduler.jobs()

    def start(
        self,
        priority: Priority,
        label: str,
        work: Work[_Result],
        done: Callable[[_Result], object],
        failed: Failed | None = None,
        key: Hashable = None,
    ) -> Job:
        """Start a job. Without `failed`, an error is shown over the canvas."""
        return self.scheduler.start(priority, label, work, done, failed or self.report, key)

    def analyse(
        self,
        label: str,
        work: EngineWork[_Result],
        done: Callable[[_Result], object],
        key: Hashable = None,
        failed: Failed | None = None,
        priority: Priority = Priority.ANALYSIS,
    ) -> Job:
        """Start a job that needs an exact engine for the present network."""
        return self.start(priority, label, self.bind(priority, work), done, failed, key)

    def bind(self, priority: Priority, work: EngineWork[_Result]) -> Work[_Result]:
        return self.engines.bind(priority, self.network, self.moment, work)

    def cancel(self, *jobs: Job | None) -> None:
        self.scheduler.cancel(*jobs)
