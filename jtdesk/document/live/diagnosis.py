"""The parts of a diagnosis, each kept up to date on its own so that none waits for a slower one."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import Any

from jtdesk.analysis.decisions import advice_scope
from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.diagnosis import full_diagnosis
from jtdesk.analysis.diagnosis.causes import Cause, marked_causes, nodes_of
from jtdesk.analysis.diagnosis.full_diagnosis import Combination, ConflictSummary, RankedCause
from jtdesk.analysis.diagnosis.next_checks import Advice, advise
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.ranking import stated_costs
from jtdesk.analysis.diagnosis.why import Why, explain_belief
from jtdesk.analysis.repairs.advice import Troubleshooting, has_plan, is_gone, troubleshoot
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, belief_query
from jtdesk.document.update import Update
from jtdesk.engine.engine import Engine
from jtdesk.inference import jit
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

_MOST_RANKED_AT_ONCE = 1000
"""More causes would hold up the window, and are ranked on a worker."""


class DiagnosisQueries:
    def __init__(self, document: Document, question: Question) -> None:
        self.document = document
        self._first = self._asked = question
        self._marked: tuple[object, list[Cause]] = None, []
        """Some nodes, and the causes that are marked among them."""
        document.listen(self._follow)
        self.causes: LiveQuery[list[RankedCause]] = belief_query(
            document, lambda: self._asked.node, self._plan_causes
        )
        self.advice: LiveQuery[Advice] = belief_query(
            document,
            lambda: (replace(self._asked, explained=None), document.unrolled.cost_unit),
            self._plan_advice,
            Priority.ADVICE,
        )
        self.plan: LiveQuery[Troubleshooting] = belief_query(
            document,
            lambda: (replace(self._asked, explained=None), document.unrolled.cost_unit),
            self._plan_repairs,
            Priority.REPAIRS,
        )
        self.decision = _decision_query(document, self._decision_question)
        self.why: LiveQuery[Why] = belief_query(
            document,
            lambda: (self._asked.node, self._asked.chosen, self._asked.explained),
            self._plan_why,
        )
        self.combination: LiveQuery[Combination] = belief_query(
            document, lambda: self._asked.node, self._plan_combination, Priority.COMBINATION
        )
        self.all: list[LiveQuery[Any]] = [
            self.causes,
            self.plan,
            self.decision,
            self.advice,
            self.why,
            self.combination,
        ]

    @property
    def question(self) -> Question:
        document, asked = self.document, self._asked
        if document.network.timeline is not None:
            asked = asked.moved(lambda at: document.address(document.network.locate(at)[0]))
        return asked.within(document.unrolled)

    @property
    def candidates(self) -> list[Cause]:
        """The question's causes, without a search through the network at each click."""
        network, question = self.document.unrolled, self.question
        if question.node is not None:
            return question.causes(network)
        if self._marked[0] is not network.nodes:
            self._marked = network.nodes, marked_causes(network)
        return self._marked[1]

    @property
    def has_causes(self) -> bool:
        return bool(self.candidates)

    @property
    def has_combinations(self) -> bool:
        return len(nodes_of(self.candidates)) > 1

    @property
    def has_plan(self) -> bool:
        """Whether repairs are advised on. A question about one cause only ranks the checks."""
        network, question = self.document.unrolled, self.question
        is_open = question.node is None and question.chosen is None
        return is_open and has_plan(network, network.findings)

    @property
    def has_choice(self) -> bool:
        return advice_scope.has_choice(self.document.unrolled, self.document.findings)

    @property
    def guides_checks(self) -> bool:
        """Whether the checks go by their worth for a decision. A plan of repairs comes first."""
        network = self.document.unrolled
        return (
            advice_scope.guides_checks(network, network.findings, self.question)
            and not self.has_plan
        )

    @property
    def ranks_checks(self) -> bool:
        """Whether the checks go by information, as they must if none has a cost to plan with."""
        network = self.document.unrolled
        if self.guides_checks:
            return False
        return not (self.has_plan and (stated_costs(network) or is_gone(network, network.findings)))

    @property
    def is_current(self) -> bool:
        return all(query.is_current for query in self.all)

    def want(self, is_wanted: bool) -> None:
        for query in self.all:
            query.want(is_wanted)

    def ask(self, **changes: Any) -> None:
        """Change some fields of the question, and redo the parts that rest on them."""
        self._asked = replace(self.question, **changes)
        for query in self.all:
            # A slow query that is still running makes way for the quick ones.
            if query.job is not None and query.priority is Priority.SLOW_PANEL:
                query.restart()
            else:
                query.refresh()

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self._asked = self._first

    def _plan_causes(self) -> EngineWork[list[RankedCause]] | list[RankedCause] | None:
        document, causes = self.document, self.candidates
        answer, previous = document.answer, document.previous
        if not causes:
            return None
        if answer is None or (answer.is_partial and self.question.node is not None):
            return partial(_ranked, causes)
        before = previous.of if previous else None
        rank = partial(full_diagnosis.rank_causes, document.unrolled, causes, answer.of, before)
        return rank() if len(causes) <= _MOST_RANKED_AT_ONCE else lambda *_: rank()

    def _plan_repairs(self) -> EngineWork[Troubleshooting] | None:
        skipped, detailed = self.question.skipped, self.question.detailed or 0
        if not self.has_plan:
            return None
        return lambda engine, network, progress: troubleshoot(
            engine, network.findings, progress, skipped, detailed
        )

    def _decision_question(self) -> Question:
        detailed = self.question.detailed if self.guides_checks else 0
        return replace(self.question, explained=None, per_cost=True, detailed=detailed)

    def _plan_advice(self) -> EngineWork[Advice] | None:
        question = self.question
        if not self.has_causes or not self.ranks_checks:
            return None
        return lambda engine, network, progress: advise(
            engine, network, network.findings, question, progress
        )

    def _plan_why(self) -> EngineWork[Why] | None:
        question, causes = self.question, self.candidates
        known = self.causes.result or []

        def work(engine: Engine, network: Network, progress: Progress) -> Why:
            evidence, ranked = network.findings, known
            if not (ranked or question.explained or question.chosen):
                ranked = _ranked(causes, engine, network, progress)
            belief = full_diagnosis.belief_to_explain(network, question, ranked)
            return explain_belief(engine, network, evidence, belief, progress)

        return work if self.has_causes or question.explained else None

    def _plan_combination(self) -> EngineWork[Combination | None] | None:
        question = self.question
        if not self.has_combinations:
            return None
        return lambda engine, network, progress: full_diagnosis.combine(
            engine, network, network.findings, question, progress
        )


def _ranked(
    causes: list[Cause], engine: Engine, network: Network, progress: Progress
) -> list[RankedCause]:
    """For when not all beliefs are known, which leaves no earlier ones to compare with."""
    now = full_diagnosis.beliefs_of(engine, network.findings, causes, progress)
    return full_diagnosis.rank_causes(network, causes, now)


def _decision_query(document: Document, question: Callable[[], Question]) -> LiveQuery[WhatToDo]:
    def inputs() -> object:
        network = document.unrolled
        return network.decisions and (question(), network.cost_unit, network.utility_per_cost)

    def plan() -> EngineWork[WhatToDo | None] | None:
        if not advice_scope.has_choice(document.unrolled, document.findings):
            return None
        return partial(work, question())

    def work(
        asked: Question, engine: Engine, network: Network, progress: Progress
    ) -> Generator[WhatToDo | None, None, None]:
        if asked.detailed != 0 and jit.may_interpret():
            yield what_to_do(engine, network, network.findings, asked, progress, is_brief=True)
        yield what_to_do(engine, network, network.findings, asked, progress)

    return belief_query(document, inputs, plan, Priority.DECISION)


def watch_decision(document: Document) -> LiveQuery[WhatToDo]:
    """For the decision's card, whether or not the diagnosis is shown."""
    query = _decision_query(document, lambda: Question(detailed=0))
    query.want(True)
    return query


def watch_fit(document: Document) -> LiveQuery[ConflictSummary]:
    """Whether the findings fit together, once there are two of them."""

    def work(engine: Engine, network: Network, progress: Progress) -> ConflictSummary:
        return full_diagnosis.judge_fit(engine, network, network.findings, progress)

    fit: LiveQuery[ConflictSummary] = belief_query(
        document,
        tuple,
        lambda: work if len(document.unrolled.findings) > 1 else None,
        Priority.CONFLICT,
    )
    fit.want(True)
    return fit
