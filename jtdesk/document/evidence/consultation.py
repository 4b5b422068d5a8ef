"""Being asked one question after another. It enters findings, and edits no node."""

from collections.abc import Callable
from typing import Any

from jtdesk.analysis.decisions.advice import CheckWorth, WhatToDo
from jtdesk.analysis.diagnosis.causes import standing_complaint
from jtdesk.analysis.diagnosis.next_checks import Advice, NextCheck
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.repairs.advice import Step, Troubleshooting
from jtdesk.document.document import Document
from jtdesk.document.evidence.repairs import enter_repair
from jtdesk.document.live.diagnosis import DiagnosisQueries
from jtdesk.document.live.query import LiveQuery
from jtdesk.model.findings import Finding, describe, repairs_in
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.repairs import earlier_readings


class Consultation:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.queries = DiagnosisQueries(document, Question(detailed=1))
        self._asked: list[NodeKey] = []
        self._chosen_repair: str | None = None
        self.listeners: list[Callable[[], object]] = []
        """They hear of a repair that the user chooses."""

    def begin(self, node: NodeKey | None) -> None:
        """About this node's states, or the marked causes. Findings already entered count."""
        self._asked = []
        for key, finding in self._document.unrolled.complaint.items():
            if key not in self._document.findings:
                self._document.propose("Enter the complaint", {key: finding})
        self.queries.ask(node=node, explained=None, skipped=frozenset(), by_information=False)
        self.choose_repair(None)

    @property
    def is_current(self) -> bool:
        return all(query.is_current for query in self.sources)

    @property
    def sources(self) -> list[LiveQuery[Any]]:
        """The queries that the next step may come from."""
        return [self.queries.advice, self.queries.plan, self.queries.decision]

    @property
    def check(self) -> NextCheck | Step | CheckWorth | None:
        """The best question, as last worked out. None if no answer would be of use."""
        if self._chosen_repair is not None:
            return None
        if self.queries.guides_checks:
            found, nodes = self.queries.decision.value, self._document.unrolled.by_name
            first = found.checks[:1] if isinstance(found, WhatToDo) else []
            return next((c for c in first if c.is_worth_making and c.node in nodes), None)
        if not self.queries.ranks_checks:
            return next((step for step in self._plan[:1] if step.kind == "check"), None)
        advice = self.queries.advice.value
        best = advice.checks[0] if isinstance(advice, Advice) and advice.checks else None
        is_useful = best and best.bits > 0 and best.node in self._document.unrolled.by_name
        return best if is_useful else None

    @property
    def _plan(self) -> list[Step]:
        plan, nodes = self.queries.plan.value, self._document.unrolled.by_name
        return (
            [s for s in plan.steps if s.node in nodes] if isinstance(plan, Troubleshooting) else []
        )

    @property
    def repairs(self) -> list[Step]:
        return [step for step in self._plan if step.kind == "repair"]

    @property
    def step(self) -> Step | None:
        """The repair to make, where there is no question to ask first."""
        repairs = [] if self.check else self.repairs
        return next((step for step in repairs if self._chosen_repair in (None, step.node)), None)

    @property
    def count(self) -> int:
        """Of the steps so far, with the answers from before a repair."""
        return len(self.steps) + len(self._earlier)

    @property
    def _earlier(self) -> list[NodeKey]:
        keys = (key for _, key, _ in earlier_readings(self._document.findings))
        return [key for key in keys if key not in self._document.unrolled.complaint]

    @property
    def node(self) -> Node | None:
        """The node to ask about; None while the next question is being worked out."""
        check = self.check if self.is_current else None
        return None if check is None else self._document.unrolled.by_name[check.node]

    @property
    def steps(self) -> list[NodeKey]:
        """Every node that has been answered or skipped, the latest last."""
        findings = self._answers
        skipped = self.queries.question.skipped & self._document.unrolled.index.keys()
        earlier = [key for key in findings if key not in self._asked]
        return earlier + [key for key in self._asked if key in findings or key in skipped]

    @property
    def spent(self) -> float | None:
        """What the answered checks and the repairs cost together, if any of them has a cost."""
        node, done = self._document.unrolled.node, repairs_in(self._document.findings)
        stated = [node(key).repair_cost if key in done else node(key).cost for key in self._answers]
        stated += [node(key).cost for key in self._earlier]
        costs = [cost for cost in stated if cost is not None]
        return sum(costs) if costs else None

    @property
    def saved_as(self) -> str | None:
        """The latest case that holds just these answers."""
        findings, saved = self._document.findings, reversed(self._document.unrolled.cases)
        return next((case.name for case in saved if findings and case.findings == findings), None)

    def answer(self, finding: Finding) -> None:
        if (node := self.node) is not None:
            self._note(node.key)
            self._document.propose(f"Enter {describe(finding, node)}", {node.key: finding})

    def choose_repair(self, name: str | None) -> None:
        self._chosen_repair = name
        for listener in self.listeners:
            listener()

    def repair(self, is_fixed: bool) -> None:
        if self.is_current and (step := self.step) is not None:
            self._note(self._document.unrolled.by_name[step.node].key)
            self._chosen_repair = None
            enter_repair(self._document, step.node, is_fixed)

    @property
    def can_step_back(self) -> bool:
        return bool(self.steps or self._chosen_repair)

    def skip(self) -> None:
        if (node := self.node) is not None:
            self._note(node.key)
            self.queries.ask(skipped=self.queries.question.skipped | {node.key})

    def step_back(self) -> None:
        if self._chosen_repair is not None:
            self.choose_repair(None)
            return
        for key in self.steps[-1:]:
            self._document.retract([key])
            self.queries.ask(skipped=self.queries.question.skipped - {key})

    def start_over(self) -> None:
        if self._answers:
            self._document.load_findings("Start over", self._document.unrolled.complaint)
        self.begin(self.queries.question.node)

    @property
    def _answers(self) -> list[NodeKey]:
        """The nodes with findings, apart from the complaint."""
        findings = self._document.findings
        given = standing_complaint(self._document.unrolled, findings)
        if repairs_in(findings):
            given = set(self._document.unrolled.complaint)
        return [key for key in findings if key not in given]

    def _note(self, key: NodeKey) -> None:
        self._asked = [*(other for other in self._asked if other != key), key]
