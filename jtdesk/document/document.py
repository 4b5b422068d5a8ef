"""An open model: its history, findings, beliefs, selection and background work."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from enum import Flag, auto
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from jtdesk.document.answer import Answer, Proposal, Reply, listed
from jtdesk.document.history import History
from jtdesk.document.lane import Failed, Job, Lane, Post
from jtdesk.document.live import LiveEngine
from jtdesk.document.message import Message, explain_estimate, explain_problem
from jtdesk.document.methods import Approach, remembered_memory_mb
from jtdesk.document.provisional import provisional_nodes
from jtdesk.document.selection import Arc, Selection
from jtdesk.document.spotlight import Spotlight
from jtdesk.model.change import Change, compare
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import CancelledError, CycleError, JtdeskError
from jtdesk.model.findings import Evidence, Finding, Force, Is, describe, restricted
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.inference.engine import Engine

Edit = Callable[[Network], Network]
_Result = TypeVar("_Result")


class Update(Flag):
    """What a listener should look at again."""

    MODEL = auto()
    """Anything in the network but its findings."""
    FINDINGS = auto()
    BELIEFS = auto()
    SELECTION = auto()
    MESSAGE = auto()
    FILE = auto()
    JOBS = auto()
    REPLACED = auto()
    """Another model took this one's place. Comes with every other flag."""
    ARRANGED = auto()
    """Automatic layout moved the nodes."""
    SPOTLIGHT = auto()


EVERYTHING = ~Update(0)
_CALCULATING = "Calculating…"


class Document:
    """Lives on the window's thread, as do its listeners."""

    def __init__(self, post: Post) -> None:
        self._listeners: list[Callable[[Update], None]] = []
        self.live = LiveEngine(post, self._jobs_changed)
        self.files = Lane("files", post, self._jobs_changed)
        self.layouts = Lane("layouts", post, self._jobs_changed)
        # The junction tree view's work can take minutes, and must not hold up the analyses.
        self.inspections = Lane("inspections", post, self._jobs_changed)
        self._lanes = (
            self.files,
            self.live.clicks,
            self.live.analyses,
            self.inspections,
            self.layouts,
        )
        self._begin(Network(), "Untitled", None, None)

    def _begin(self, network: Network, name: str, source: Path | None, path: Path | None) -> None:
        self.history = History(network)
        self.live.use(Approach(memory_mb=remembered_memory_mb()))
        self.name = name
        self.source = source
        """The file last opened or saved, in any format."""
        self.path = path
        """Where Save writes: only ever a native file."""
        self.selection = Selection()
        self.spotlight: Spotlight | None = None
        self.answer: Answer | None = None
        self.previous: Answer | None = None
        """The answer before the last change."""
        self.problem: JtdeskError | None = None
        """Why there is no answer."""
        self.is_overdue = False
        self._told: Message | None = None
        self._proposals: list[Proposal] = []
        self._has_changed = True
        self._provisional: set[NodeKey] | None = None

    def replace(
        self, network: Network, name: str, source: Path | None = None, path: Path | None = None
    ) -> None:
        """Start afresh with another model."""
        self._drop(*(job for job in self.jobs if job not in self.files.jobs))
        self._begin(network, name, source, path)
        self.live.leave_structure()
        # The window gets ready first, so that it does not compete with the engine for the GIL.
        self.notify(EVERYTHING)
        self._ask()
        self.notify(Update.JOBS)

    def close(self) -> None:
        self._listeners.clear()
        self.live.close()
        for lane in (self.files, self.inspections, self.layouts):
            lane.close()

    def listen(self, listener: Callable[[Update], None]) -> None:
        self._listeners.append(listener)

    def notify(self, update: Update) -> None:
        for listener in tuple(self._listeners):
            listener(update)

    # The model

    @property
    def network(self) -> Network:
        return self.history.current.network

    def edit(self, label: str, edit: Edit, merge: Hashable = None) -> bool:
        """Make one undoable change, or tell why not. Edits with equal `merge` keys are one step."""
        old = self.network
        try:
            self.history.record(label, edit(old), merge)
        except JtdeskError as error:
            self.report(error)
            return False
        self._follow(old)
        return True

    def rewrite(self, edit: Edit) -> None:
        """Change the diagram with no undo step and no unsaved mark."""
        self.history.rewrite(edit)
        self.notify(Update.MODEL)

    @property
    def undo_label(self) -> str | None:
        waiting: list[Job | Proposal] = [*self._proposals, *self._waiting_edits]
        return waiting[-1].label if waiting else self.history.undo_label

    @property
    def _waiting_edits(self) -> list[Job]:
        """Edits that need numbers from the engine first. Undo cancels them."""
        return [j for j in self.live.clicks.jobs if j.label and j is not self.live.request_job]

    @property
    def redo_label(self) -> str | None:
        return None if self._proposals else self.history.redo_label

    def undo(self) -> None:
        if waiting := self._waiting_edits:
            self.cancel(waiting[-1])
        elif self._proposals:
            self._proposals.pop()
            self._ask()
            self.notify(Update.FINDINGS)
        else:
            self._move(-1)

    def redo(self) -> None:
        if self.redo_label is not None:
            self._move(1)

    def _move(self, steps: int) -> None:
        old = self.network
        self.history.move(steps)
        self._follow(old)

    def _follow(self, old: Network) -> None:
        change = compare(old, self.network)
        if not change:
            return
        update = self._forget_message() | Update.FILE
        self._provisional = None
        if change is not Change.FINDINGS:
            update |= Update.MODEL
        if Change.STRUCTURE in change:
            self.live.leave_structure()
            self._proposals = [each for each in self._proposals if self._fits(each)]
            self.selection = self.selection.within(self.network)
            self.spotlight = None
            update |= Update.SELECTION | Update.SPOTLIGHT
        if change & (Change.FINDINGS | Change.STRUCTURE):
            update |= Update.FINDINGS
        if change is not Change.APPEARANCE:
            self._has_changed = True
            self._ask()
        self.notify(update)

    def select(self, nodes: Iterable[NodeKey] = (), arcs: Iterable[Arc] = ()) -> None:
        selection = Selection(tuple(nodes), tuple(arcs))
        if selection != self.selection:
            self.selection = selection
            self.notify(Update.SELECTION)

    def light(self, spotlight: Spotlight | None) -> None:
        if spotlight != self.spotlight:
            self.spotlight = spotlight
            self.notify(Update.SPOTLIGHT)

    # Findings and beliefs

    @property
    def findings(self) -> Evidence:
        """The network's findings, with those that still wait for their answer."""
        evidence = self.network.findings
        for proposal in self._proposals:
            evidence = proposal.applied_to(evidence)
        return evidence

    def propose(self, label: str, changes: Mapping[NodeKey, Finding | None]) -> None:
        """Enter findings, or retract them with None, as one step unless it proves impossible."""
        if self.network.is_undirected and any(isinstance(f, Force) for f in changes.values()):
            self.tell(Message("Nothing can be forced: a Markov random field has no arcs to cut."))
            return
        self._proposals.append(Proposal(label, changes))
        update = self._forget_message()
        # A quick answer is drawn in one go; `mark_overdue` shows the finding if it is slow.
        if self.is_overdue:
            update |= Update.FINDINGS
        self._ask()
        self.notify(update)

    def toggle(self, key: NodeKey, state: StateKey) -> None:
        """Observe the state, or retract it if it is the node's finding."""
        node, old = self.network.node(key), self.findings.get(key)
        if isinstance(old, Is) and old.state == state:
            self.retract([key])
        else:
            self.propose(f"Enter {describe(Is(state), node)}", {key: Is(state)})

    def retract(self, keys: Iterable[NodeKey]) -> None:
        findings = self.findings
        gone = {key: findings[key] for key in keys if key in findings}
        if gone:
            what = listed(gone, self.network) if len(gone) == 1 else "findings"
            self.propose(f"Retract {what}", dict.fromkeys(gone))

    @property
    def provisional(self) -> set[NodeKey]:
        """The nodes whose beliefs rest on rows that are unfilled or still being typed."""
        if self._provisional is None:
            self._provisional = provisional_nodes(self.network)
        return self._provisional

    def mark_overdue(self) -> None:
        """The window calls this when an answer is slow, so that the old beliefs dim."""
        if (request := self.live.request_job) is not None and not self.is_overdue:
            self.is_overdue, request.label = True, _CALCULATING
            self.notify(Update.FINDINGS | Update.BELIEFS | Update.JOBS)

    @property
    def approach(self) -> Approach:
        return self.live.approach

    def recalculate(self, approach: Approach) -> None:
        """Work the beliefs out afresh, and from now on in this way."""
        self.live.use(approach)
        self._has_changed = True
        self._ask()
        self.notify(self._forget_message())

    def _fits(self, proposal: Proposal) -> bool:
        network = self.network
        return all(
            key in network.index and (each is None or restricted(each, network.node(key)) == each)
            for key, each in proposal.changes.items()
        )

    def _ask(self) -> None:
        label = _CALCULATING * self.is_overdue
        self.live.request(label, self.network, self._proposals, self._receive)

    def _receive(self, reply: Reply) -> None:
        update = Update.BELIEFS | Update.MESSAGE
        if self._proposals:
            update |= Update.FINDINGS
        self._proposals = []
        for proposal in reply.accepted:
            findings = proposal.applied_to(self.network.findings)
            self.history.record(proposal.label, set_findings(self.network, findings))
            self._has_changed, self._provisional = True, None
        if isinstance(reply.result, JtdeskError):
            self.answer, self.previous, self.problem = None, None, reply.result
        elif self._has_changed or self.answer is None:
            self.answer, self.previous, self.problem = reply.result, self.answer, None
        self._has_changed = self.is_overdue = False
        if self.answer is not None and self.answer.beliefs.exact:
            # Leave to estimate lasts only while it is needed.
            self.live.use(replace(self.approach, may_estimate=False))
        if reply.refusals:
            texts = dict.fromkeys(each.explain(self.network) for each in reply.refusals)
            nodes = tuple(key for each in reply.refusals for key in each.conflict)
            self._told = Message(" ".join(texts), nodes=nodes)
        self.notify(update)

    # Messages

    @property
    def messages(self) -> list[Message]:
        """Why the beliefs are missing or not exact, if so; then what the user was last told."""
        told = [self._told] if self._told else []
        if self.problem is not None:
            return [explain_problem(self.problem, self.network, self.approach), *told]
        if self.answer is not None and not self.answer.beliefs.exact:
            return [explain_estimate(self.answer), *told]
        return told

    def is_dismissible(self, message: Message) -> bool:
        return message is self._told

    def tell(self, message: Message | None) -> None:
        self._told = message
        self.notify(Update.MESSAGE)

    def report(self, error: JtdeskError) -> None:
        nodes = error.cycle if isinstance(error, CycleError) else ()
        self.tell(Message(str(error), nodes=nodes))

    def _forget_message(self) -> Update:
        if self._told is not None and not self._told.stays:
            self._told = None
        return Update.MESSAGE

    # Background work

    @property
    def jobs(self) -> list[Job]:
        return [job for lane in self._lanes for job in lane.jobs]

    def analyse(
        self,
        label: str,
        work: Callable[[Engine, Network, Progress], _Result],
        done: Callable[[_Result], object],
        key: Hashable = None,
        failed: Failed | None = None,
    ) -> Job:
        """Run long work on the present network. It cancels earlier work with the same key.

        Its engine is always exact. Without `failed`, an error is told over the canvas.
        """
        network = self.network
        return self.live.analyse(
            label,
            network,
            lambda engine, progress: work(engine, network, progress),
            done,
            failed or self.report,
            key,
        )

    def cancel(self, *jobs: Job) -> None:
        """Cancelling an answer withdraws the findings that wait for it."""
        is_answer = self.live.request_job in jobs
        self._drop(*jobs)
        if is_answer:
            standing = None if self._has_changed else self.answer or self.problem
            if standing is None:
                self.live.leave_structure()
            self._receive(Reply((), (), standing or CancelledError()))

    def _drop(self, *jobs: Job) -> None:
        for lane in self._lanes:
            lane.cancel(*jobs)

    def _jobs_changed(self) -> None:
        self.notify(Update.JOBS)
