"""The Diagnosis panel's overview, which adds the best next checks and highlights on the canvas."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from PySide6.QtCore import QEvent, QPoint

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.analysis.diagnosis.full_diagnosis import ConflictSummary, cause_named
from jtdesk.analysis.diagnosis.next_checks import Advice, NextCheck
from jtdesk.analysis.diagnosis.why import Impact, Why
from jtdesk.analysis.repairs.advice import Troubleshooting
from jtdesk.document.document import Document
from jtdesk.document.evidence.repairs import enter_repair
from jtdesk.document.live.diagnosis import DiagnosisQueries
from jtdesk.document.live.path_highlighter import EXPLANATION, HighlightSubject, PathHighlighter
from jtdesk.document.live.query import LiveQuery
from jtdesk.model.findings import Is, describe, finding_within, repairs_in
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.numeric_states import named_states
from jtdesk.model.repairs import earlier_readings
from jtdesk.text.node_search import Match, search
from jtdesk.text.phrases import counted, joined, percent
from jtdesk.text.typed_values import read_range
from jtdesk.ui.diagnosis.check_card import AnyCheck, CheckCard
from jtdesk.ui.diagnosis.complaint_rows import complaint_rows
from jtdesk.ui.diagnosis.decision_rows import HARMS_AND_BENEFITS, decision_rows
from jtdesk.ui.diagnosis.overview import Overview, rows_of
from jtdesk.ui.diagnosis.repair_card import RepairCard
from jtdesk.ui.diagnosis.text_rows import HeadingButton, LinkRow, SectionHeading, TextRow
from jtdesk.ui.findings.ask_finding import ask_finding
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.painted_rows import PaintedRow
from jtdesk.ui.widgets.picker import Choice, Picker

CHECKS_SHOWN = 4
"""At most, until more are asked for. Fewer are shown if they would not fit."""
_CLEAR = 0.9
_MORE_CHECKS = 20
_MARKED = -1
_PICK = "Pick a node to diagnose…"
_NODES_OFFERED = 1000
"""Typing finds the others."""


class ExpertOverview(Overview):
    """A click on a cause also ranks the checks for that cause."""

    causes_shown = 4

    def __init__(
        self,
        queries: DiagnosisQueries,
        fit: LiveQuery[ConflictSummary],
        highlighter: PathHighlighter,
        edit_outcomes: Callable[[], object],
    ) -> None:
        super().__init__(queries, fit)
        self._highlighter, self._edit_outcomes = highlighter, edit_outcomes
        self._shown_subject = highlighter.subject
        self._why_position = 0
        highlighter.query.listeners.append(self._follow_highlighter)
        Intercept(self.list, QEvent.Type.Resize, lambda _: self.refresh())

    def _follow_highlighter(self) -> None:
        if self._shown_subject != self._highlighter.subject:
            self._shown_subject = self._highlighter.subject
            self.refresh()

    def _rows(self) -> Iterator[PaintedRow]:
        """The findings' bars give way until the action and its first check are in sight."""
        is_tight = self._queries.guides_checks and self._queries.question.detailed == CHECKS_SHOWN
        for count in (2, 1, 0) if is_tight else (3 - self._queries.guides_checks,):
            self.findings_shown = count
            if self.list.height_of(rows := list(self._sections())) <= self.list.height():
                break
        return iter(rows)

    def _sections(self) -> Iterator[PaintedRow]:
        queries, highlighter = self._queries, self._highlighter
        rows: list[PaintedRow] = []
        if queries.has_causes:
            show = partial(highlighter.toggle, EXPLANATION)
            name = "Show the most probable explanation on the canvas"
            tools = [
                HeadingButton("spotlight-beam", name, show, highlighter.subject == EXPLANATION),
                HeadingButton("crosshairs", "Pick the cause", self._pick_cause_here),
            ]
            rows += [*complaint_rows(self._document, self.list), *self._cause_section(tools)]
        elif not queries.has_choice:
            rows += self._no_cause_section()
        if self._has_why:
            self._why_position = len(rows)
            rows += self._why_section(self._why_tools())
        if queries.has_choice:
            rows += self._decision_section(self.list.height() - self.list.height_of(rows))
            rows += [] if queries.has_causes else [LinkRow(_PICK, self._pick_cause_here)]
        sections = [self._plan_section] * queries.has_plan
        if queries.has_causes and queries.ranks_checks:
            # A plan that knows no checks would swap parts at random, so they come first.
            causes = queries.causes.value
            is_clear = isinstance(causes, list) and any(c.probability >= _CLEAR for c in causes)
            sections.insert(len(sections) if is_clear else 0, self._check_section)
        for at, section in enumerate(sections):
            room = self.list.height() - self.list.height_of(rows)
            rows += section(room / (len(sections) - at))
        yield from rows

    # Causes

    def _no_cause_section(self) -> Iterator[PaintedRow]:
        document = self._document
        yield SectionHeading("Causes")
        yield LinkRow(_PICK, self._pick_cause_here)
        if (key := document.selection.node) is not None and key not in document.shown_findings:
            node = document.network.node(key)
            if node.kind is NodeKind.CHANCE and named_states(node):
                yield LinkRow(f"Diagnose {node.label}", partial(self.diagnose, key))
        yield TextRow("Or right-click each cause, and mark it.")

    @property
    def _chosen(self) -> Cause | None:
        return self._queries.question.chosen

    def _choose(self, cause: Cause | None) -> None:
        self._queries.ask(chosen=cause, explained=None)

    def diagnose(self, key: NodeKey) -> None:
        self._queries.ask(node=None if key == _MARKED else key, chosen=None, explained=None)
        self.refresh()

    def _pick_cause_here(self) -> None:
        self.pick_cause(self.list.below_current())

    def pick_cause(self, at: QPoint) -> None:
        network = self._document.unrolled
        choices = [
            Choice(n.label, n.key, counted(len(n.states), "state"))
            for n in filter(named_states, network.present_nodes)
        ]
        if marked_causes(network):
            choices.insert(0, Choice("The marked causes", _MARKED))
        Picker(self, at, "Find a node", choices, self.diagnose)

    # Decisions, checks and repairs

    def _outcome_tools(self) -> list[HeadingButton]:
        if self._document.network.timeline is not None:
            return []
        tip = f"{HARMS_AND_BENEFITS}: say how good each outcome is, to learn when to act"
        return [HeadingButton("", HARMS_AND_BENEFITS, self._edit_outcomes, tip=tip)]

    def _decision_section(self, room: float) -> Iterator[PaintedRow]:
        queries, tools = self._queries, self._outcome_tools()
        is_on = queries.question.by_information
        if queries.has_causes and (is_on or queries.guides_checks):
            name = "Rank the checks by what they tell about the causes instead"
            toggle = partial(queries.ask, by_information=not is_on)
            tools.insert(0, HeadingButton("sort", name, toggle, is_on))
        tip = "The action with the best expected outcome, and the checks worth making first."
        yield (heading := SectionHeading("What to do", tip, tools))
        warning = self._provisional_advice()
        room -= self.list.height_of([heading, *warning])
        yield from warning
        yield from rows_of(queries.decision, partial(self._decision_rows, room))

    def _decision_rows(self, room: float, advice: WhatToDo) -> Iterator[PaintedRow]:
        first = list(decision_rows(advice, self._queries.guides_checks))
        if not self._queries.guides_checks:
            yield from first
            return
        first += [TextRow(advice.verdict)] if advice.verdict else []
        yield from first
        useful, cards = [each for each in advice.checks if each.changes_action], list[PaintedRow]()
        for check in useful[: self._queries.question.detailed]:
            cards.append(self._card(check, check.node == advice.first_check))
        last: list[PaintedRow] = []
        if useful and (idle := advice.idle_text(3)):
            last.append(TextRow(idle, tip=advice.idle_text(60)))
        room -= self.list.height_of(first)
        yield from self._fitting(cards, len(useful), room, "check", last)

    def _card(self, check: AnyCheck, is_best: bool) -> CheckCard:
        node = self._document.unrolled.by_name.get(check.node)
        return CheckCard(check, node.unit if node else "", is_best, partial(self._enter, check))

    def _plan_section(self, room: float) -> Iterator[PaintedRow]:
        tip = "Checks and repairs, best first, for the least expected cost until it is fixed."
        heading = SectionHeading("What to do", tip, self._outcome_tools())
        if self._queries.has_choice:
            heading = SectionHeading("To fix it", tip)
        yield heading
        room -= self.list.height_of([heading])
        yield from rows_of(self._queries.plan, partial(self._plan_rows, room))

    def _plan_rows(self, room: float, plan: Troubleshooting) -> Iterator[PaintedRow]:
        tip = "\n".join(["From now on, if you follow this advice.", *plan.notes])
        first = [TextRow(plan.summary, "text", tip=tip), *self._repaired_rows()]
        yield from first
        cards = list[PaintedRow]()
        for step in plan.steps[: self._queries.question.detailed]:
            if step.kind == "repair":
                enter = partial(enter_repair, self._document, step.node)
                cards.append(RepairCard(step, not cards, enter))
            else:
                cards.append(self._card(step, not cards))
        room -= self.list.height_of(first)
        yield from self._fitting(cards, len(plan.steps), room, "step", [])
        if self._queries.ranks_checks:
            yield TextRow("Give the checks costs, and they are planned together with the repairs.")
        else:
            yield from map(TextRow, plan.notes)

    def _repaired_rows(self) -> Iterator[PaintedRow]:
        network = self._document.unrolled
        if done := [network.node(key).label for key in repairs_in(network.findings)]:
            readings = [
                f"Before repairing {network.node(cause).label}: {describe(each, network.node(key))}"
                for cause, key, each in earlier_readings(network.findings)
            ]
            text = f"Repaired: {joined(done)}. What was seen before still counts."
            yield TextRow(text, tip="\n".join(readings))

    def _fitting(
        self, cards: list[PaintedRow], count: int, room: float, noun: str, last: list[PaintedRow]
    ) -> Iterator[PaintedRow]:
        """As many cards as fit, of `count` in all. `last` follows if none is left out."""
        ask, is_short = self._queries.ask, self._queries.question.detailed == CHECKS_SHOWN
        fewer = LinkRow(f"Fewer {noun}s", partial(ask, detailed=CHECKS_SHOWN))
        room, shown = room - max(self.list.height_of([fewer]), self.list.height_of(last)), 0
        for card in cards:
            room -= self.list.height_of([card])
            if is_short and shown and room < 0:
                break
            shown += 1
            yield card
        if hidden := count - shown:
            more = partial(ask, detailed=shown + _MORE_CHECKS)
            yield LinkRow(counted(hidden, f"more {noun}"), more)
        else:
            yield from last
        if not is_short:
            yield fewer

    def _check_section(self, room: float) -> Iterator[PaintedRow]:
        query, per_cost = self._queries.advice, self._queries.question.per_cost
        advice = query.value if isinstance(query.value, Advice) else None
        tools = []
        if advice and any(check.cost_text for check in advice.checks[:1]):
            name = "Ignore costs" if per_cost else "Count costs"
            tools.append(HeadingButton("", name, partial(self._queries.ask, per_cost=not per_cost)))
        title = "What to check next"
        if advice and self._chosen:
            title = f"Checks for {advice.about}"
        heading = SectionHeading(title, advice.order if advice else "", tools)
        yield heading
        yield from rows_of(query, partial(self._check_rows, room - self.list.height_of([heading])))

    def _check_rows(self, room: float, advice: Advice) -> Iterator[PaintedRow]:
        # Under a hold, a check of no bits can still move the cause.
        useful = [c for c in advice.checks if c.bits or len(_figures(c)) > 1]
        notes: list[PaintedRow] = [TextRow(advice.verdict)] if advice.verdict else []
        if advice.is_estimate:
            notes.append(TextRow(f"≈ {advice.caveat}", "warning"))
        yield from notes
        cards, last = list[PaintedRow](), list[PaintedRow]()
        for check in (each for each in useful if each.results):
            cards.append(self._card(check, not cards))
        if idle := len(advice.checks) - len(useful):
            checks = counted(idle, "other check" if useful else "check")
            last.append(TextRow(f"{checks} would tell nothing about {_subject(advice)}."))
        yield from self._fitting(
            cards, len(useful), room - self.list.height_of(notes), "check", last
        )

    def _enter(self, check: AnyCheck, state: str | None) -> None:
        if state is not None:
            _observe(self._document, check.node, state)
            return
        choices = [Choice(r.label, r.state, r.text) for r in check.results if r.text]
        at, node = self.list.below_current(), self._document.unrolled.by_name.get(check.node)
        if node is not None and node.is_continuous:
            ask_finding(self, at, self._document, node.key, Is)
            return
        Picker(self, at, "Find a result", choices, partial(self._enter, check))

    # Why

    def _why_tools(self) -> list[HeadingButton]:
        why, highlighter, network = (
            self._queries.why.value,
            self._highlighter,
            self._document.unrolled,
        )
        tools = [HeadingButton("help-circle-outline", "Explain another belief", self._pick_belief)]
        if isinstance(why, Why) and why.impact and why.node in network.by_name:
            subject = HighlightSubject(network.by_name[why.node].key)
            light, is_on = partial(highlighter.toggle, subject), highlighter.subject == subject
            tools.insert(
                0, HeadingButton("vector-polyline", "Light the paths on the canvas", light, is_on)
            )
        return tools

    def _why_rows(self, why: Why) -> Iterator[PaintedRow]:
        yield from super()._why_rows(why)
        if self._queries.question.explained and self._queries.has_causes:
            yield LinkRow("Explain the cause again", partial(self._queries.ask, explained=None))

    def _path_highlight(self, why: Why, impact: Impact) -> tuple[Callable[[], object] | None, bool]:
        nodes = self._document.unrolled.by_name
        if why.node not in nodes or impact.node not in nodes:
            return None, False
        subject = HighlightSubject(nodes[why.node].key, nodes[impact.node].key)
        return partial(self._highlighter.toggle, subject), self._highlighter.subject == subject

    def _pick_belief(self) -> None:
        network = self._document.unrolled

        def offer(typed: str) -> list[Choice]:
            nodes = network.present_nodes
            found = search(nodes, typed) if typed.strip() else map(Match, nodes)
            some = (each for each in found if named_states(each.node))
            asked = (Cause(each.node.key, each.state) for each in islice(some, _NODES_OFFERED))
            return [Choice(b.label(network), b) for each in asked for b in each.states(network)]

        Picker(self, self.list.below_current(), "Find a belief", offer, self.explain)

    def explain(self, belief: Cause) -> None:
        """Explain this belief, and scroll to the explanation."""
        self._queries.ask(explained=belief)
        self.reveal_why()

    def reveal_why(self) -> None:
        self.refresh()
        self.list.reveal_from(self._why_position)


def _subject(advice: Advice) -> str:
    return "these causes" if advice.is_joint else advice.about


def _figures(check: NextCheck) -> set[str]:
    return {percent(each.after, fine=True) for each in check.results if each.after is not None}


def _observe(document: Document, name: str, state: str) -> None:
    """A row that is out of date may name what is gone, or what has been entered since."""
    node = document.unrolled.by_name.get(name)
    if node is not None and node.is_continuous and (known := read_range(state)):
        if finding := finding_within(node, known):
            document.propose(f"Enter {describe(finding, node)}", {node.key: finding})
        return
    found = cause_named(document.unrolled, name, state)
    if found and found.state is not None and document.findings.get(found.node) != Is(found.state):
        document.toggle(found.node, found.state)
