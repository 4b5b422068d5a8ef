"""The parts of a diagnosis, each kept up to date on its own so that none waits for a slower one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jtdesk.analysis.diagnosis import parts
from jtdesk.analysis.diagnosis.advice import Advice, advise
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.analysis.diagnosis.parts import Combination, Fit, RankedCause
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.why import Why, explain_belief
from jtdesk.document.background.part import Part, Work
from jtdesk.document.document import Document, Update
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.inference.engine import Engine

_FEW_CAUSES = 10
"""Each costs the advice a propagation."""


class Diagnoser:
    def __init__(self, document: Document, question: Question) -> None:
        self.document = document
        self._first = self._asked = question
        self._searched: tuple[object, bool] = None, False
        """Some nodes, and whether any of their states is marked as a cause."""
        document.listen(self._follow)
        self.causes: Part[list[RankedCause]] = Part(document, self._plan_causes)
        self.advice: Part[Advice] = Part(document, self._plan_advice)
        self.why: Part[Why] = Part(document, self._plan_why)
        self.combination: Part[Combination] = Part(document, self._plan_combination, is_slow=True)
        self.parts: list[Part[Any]] = [self.causes, self.advice, self.why, self.combination]

    @property
    def question(self) -> Question:
        return self._asked.within(self.document.network)

    @property
    def has_causes(self) -> bool:
        network = self.document.network
        if self._searched[0] is not network.nodes:
            self._searched = network.nodes, bool(marked_causes(network))
        return self.question.node is not None or self._searched[1]

    @property
    def is_current(self) -> bool:
        return all(part.is_current for part in self.parts)

    def want(self, is_wanted: bool) -> None:
        for part in self.parts:
            part.want(is_wanted)

    def ask(self, **changes: Any) -> None:
        """Change some fields of the question, and redo the parts that rest on them."""
        old = self.question
        self._asked = new = replace(old, **changes)
        has_new_causes = new.node != old.node
        if has_new_causes:
            self.causes.refresh()
        if replace(new, explained=old.explained) != old or not self.advice.is_current:
            self.advice.refresh()
        if has_new_causes or (new.chosen, new.explained) != (old.chosen, old.explained):
            self.why.refresh()
        # If it is still being looked for, it makes way for the quick parts.
        if has_new_causes or not self.combination.is_current:
            self.combination.refresh()

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self._asked = self._first

    def _plan_causes(self) -> Work[list[RankedCause]] | list[RankedCause] | None:
        document, question = self.document, self.question
        answer, previous = document.answer, document.previous
        if not self.has_causes:
            return None
        causes = question.causes(document.network)
        if answer is not None:
            before = previous.of if previous else None
            return parts.rank_causes(document.network, causes, answer.of, before)
        return lambda engine, network, progress: parts.likely_causes(
            engine, network, network.findings, question, progress
        )

    def _plan_advice(self) -> Work[Advice] | None:
        question = self.question
        if not self.has_causes:
            return None
        self.advice.is_slow = len(question.causes(self.document.network)) > _FEW_CAUSES
        return lambda engine, network, progress: advise(
            engine, network, network.findings, question, progress
        )

    def _plan_why(self) -> Work[Why] | None:
        question = self.question
        known = self.causes.value if self.causes.is_current else None

        def work(engine: Engine, network: Network, progress: Progress) -> Why:
            evidence, ranked = network.findings, known if isinstance(known, list) else []
            if not (ranked or question.explained or question.chosen):
                ranked = parts.likely_causes(engine, network, evidence, question, progress)
            belief = parts.belief_to_explain(network, question, ranked)
            return explain_belief(engine, network, evidence, belief, progress)

        return work if self.has_causes or question.explained else None

    def _plan_combination(self) -> Work[Combination | None] | None:
        question = self.question
        if not (self.has_causes and question.has_several_nodes(self.document.network)):
            return None
        return lambda engine, network, progress: parts.combine(
            engine, network, network.findings, question, progress
        )


def watch_fit(document: Document) -> Part[Fit]:
    """Whether the findings fit together, once there are two of them."""

    def work(engine: Engine, network: Network, progress: Progress) -> Fit:
        return parts.judge_fit(engine, network, network.findings, progress)

    fit: Part[Fit] = Part(document, lambda: work if len(document.network.findings) > 1 else None)
    fit.want(True)
    return fit
