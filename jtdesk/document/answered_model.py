"""A model's findings, and the beliefs that are kept current with them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from jtdesk.document.background.gil_yield import is_window_updating
from jtdesk.document.background.scheduler import Failed, Job, Post, Priority, Work
from jtdesk.document.beliefs.answer import Answer, Proposal, Response
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.beliefs.engines import Engines
from jtdesk.document.beliefs.settings import remembered_memory_mb
from jtdesk.document.current_case import CaseOrigin, CurrentCase
from jtdesk.document.evidence_history import EvidenceHistory
from jtdesk.document.history import History
from jtdesk.document.message import Message, explain_answer, explain_problem, explain_refusals
from jtdesk.document.notifier import Notifier
from jtdesk.document.shown_step import Moment
from jtdesk.document.update import Update
from jtdesk.engine.options import InferenceSettings
from jtdesk.layout import geometry_arrays
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.findings import Evidence, Finding, Force, Is, describe, repair_of, repairs_in
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.repairs import without_repair
from jtdesk.model.unrolling import findings_at
from jtdesk.text.listed_findings import listed

_Result = TypeVar("_Result")

_TAKE_BACK = "Retract the repair"
_CALCULATING = "Calculating…"
_MOST_UNROLLED_AT_ONCE = 3000
BELIEFS_JOB = "beliefs"


class AnsweredModel(Notifier):
    def __init__(self, post: Post) -> None:
        super().__init__(post)
        self.engines = Engines(self.scheduler)

    def _start_with(self, network: Network) -> None:
        self.history = History(network)
        self.evidence_history = EvidenceHistory(network)
        self.current_case = CurrentCase(network)
        self.engines.use(InferenceSettings(memory_mb=remembered_memory_mb()))
        self.moment = Moment()
        self._unrolled: tuple[Moment, Network] | None = None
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
        self._proposals: list[Proposal] = []
        self._has_changed = True
        self._asked = network

    def close(self) -> None:
        super().close()
        self.engines.close()

    @property
    def network(self) -> Network:
        return self.history.current.network

    @property
    def unrolled(self) -> Network:
        """What analyses are given: `network`, unless that has time.

        Until an edit of a long model is answered, the window is drawn from the earlier one, like
        the results that it still shows. A command always gets the present one.
        """
        network, kept = self.network, self._unrolled
        if network.timeline is None:
            return network
        if kept and self.is_answering and is_window_updating() and self._is_slow_to_unroll:
            return kept[1]
        if kept is None or kept[0] != self.moment or kept[1].template is not network:
            kept = self._unrolled = self.moment, self.moment.unrolled(network)
        return kept[1]

    @property
    def _is_slow_to_unroll(self) -> bool:
        """Whether the nodes of a long model have changed, but not its steps or findings."""
        if self._unrolled is None:
            return False
        (moment, flat), new = self._unrolled, self.network
        old = flat.template or flat
        is_same = (moment, old.timeline, old.findings) == (self.moment, new.timeline, self.findings)
        return is_same and old.nodes is not new.nodes and len(flat.nodes) > _MOST_UNROLLED_AT_ONCE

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

    # Findings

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
        merge: Hashable = None,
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
        self._proposals.append(Proposal(label, changes, origin, merge))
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

    def begin_findings(self, origin: CaseOrigin) -> None:
        """The findings are now another patient's or machine's, so nothing earlier compares."""
        self.current_case.begin(self.network, origin)
        self._is_new_case, self.previous = self.is_answering, None
        self.notify(Update.FINDINGS if self._is_new_case else Update.FINDINGS | Update.BELIEFS)

    def _keep_place(self) -> None:
        self.evidence_history.follow(self.network)
        self.current_case.follow(self.network)

    # Beliefs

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

    @property
    def messages(self) -> list[Message]:
        """Why the beliefs are missing or in doubt, if so; then what the user was last told."""
        told = [self._told] if self._told else []
        if self.problem is not None:
            return [explain_problem(self.problem, self.network, self.settings), *told]
        standing = explain_answer(self.answer) if self.answer else []
        return [each for each in standing if each != self._dismissed] + told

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

    def _ask(self) -> None:
        """Ask for the beliefs, in place of any earlier request."""
        engines, waiting = self.engines, tuple(self._proposals)
        self._asked, self.is_answering = self.network, True
        self.request = self.scheduler.start(
            Priority.CLICK,
            _CALCULATING if self.is_overdue else "",
            partial(
                engines.solver.respond,
                self.network,
                self.moment,
                self.settings,
                waiting,
                engines.compiling(),
            ),
            self._receive,
            lambda error: self._receive(Response(waiting, (), error)),
            BELIEFS_JOB,
            cancelled=self._withdraw,
        )

    def _withdraw(self) -> None:
        """Cancelling an answer withdraws the findings that wait for it."""
        if self.request is not None:
            standing = None if self._has_changed else self.answer or self.problem
            if standing is None:
                self.engines.leave_structure()
            self._receive(Response((), (), standing or CancelledError()))

    def _receive(self, response: Response) -> None:
        self.request, self.is_answering = None, False
        update = Update.BELIEFS | Update.MESSAGE
        if self._proposals:
            update |= Update.FINDINGS
        self._proposals, was_modified = [], self.history.is_modified
        for proposal in response.accepted:
            findings = proposal.applied_to(self.network.findings)
            self.history.record(
                proposal.label, set_findings(self.network, findings), proposal.merge
            )
            self._has_changed = True
            self._keep_place()
            if proposal.origin is not None:
                self.current_case.begin(self.network, proposal.origin)
                self._is_new_case = True
        if self.history.is_modified != was_modified:
            update |= Update.FILE
        if isinstance(response.result, JtdeskError):
            self.answer, self.previous, self.problem = None, None, response.result
        elif self._has_changed or self.answer is None:
            previous = None if self._is_new_case else self.answer
            self.answer, self.previous, self.problem = response.result, previous, None
        self._has_changed = self._is_new_case = self.is_overdue = False
        if self.answer is not None and self.answer.beliefs.exact:
            self.engines.tune()
            # The user allowed estimates only for as long as exact beliefs did not fit.
            self.engines.use(replace(self.settings, may_estimate=False))
        if not (self.answer and self.answer.far):
            self._dismissed = None
        if response.refusals:
            self._told = explain_refusals(response.refusals, self.network)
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
            BELIEFS_JOB,
            lambda error: self._receive(Response((), (), error)),
            Priority.OTHER_BELIEFS,
        )
