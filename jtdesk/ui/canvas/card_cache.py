"""The cards of the open model, each made when it is first needed."""

from typing import NamedTuple

from PySide6.QtGui import QPixmap

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.decisions.advice_scope import possible_checks
from jtdesk.analysis.decisions.wording import TEST_FIRST
from jtdesk.document.document import Document
from jtdesk.document.live.diagnosis import watch_decision
from jtdesk.document.live.time_series import series_query
from jtdesk.layout.card_content import Card, NodeResult, make_card
from jtdesk.layout.card_sizes import Size
from jtdesk.layout.shapes import Shape
from jtdesk.layout.sparkline import Sparkline, sparkline_of
from jtdesk.model.node import Node, NodeKey, NodeKind, StateKey
from jtdesk.ui.widgets.theme import Colours


class Look(NamedTuple):
    """What the pictures of all cards in a frame share."""

    size: Size
    scale: float
    ratio: float
    palette: Colours
    is_round: bool


class CardPicture(NamedTuple):
    card: Card
    is_faded: bool
    look: Look
    belief: list[Shape]
    face: QPixmap
    whole: QPixmap


class CardCache:
    def __init__(self, document: Document) -> None:
        self.advice = watch_decision(document)
        self.series = series_query(document)
        self.pictures: dict[NodeKey, CardPicture] = {}
        self.scale = 1.0
        """Of the last frame."""
        self._document = document
        self._cards: dict[NodeKey, Card] = {}
        self._findings = document.shown_findings
        self._found_at: dict[NodeKey, list[int]] = {}

    def forget(self) -> None:
        self._cards.clear()
        self._findings = self._document.shown_findings
        self._found_at = {}
        for key, step in map(self._document.network.locate, self._document.findings):
            self._found_at.setdefault(key, []).append(step or 0)

    def forget_decisions(self) -> None:
        for node in self._document.network.decisions:
            self._cards.pop(node.key, None)

    def __getitem__(self, key: NodeKey) -> Card:
        if (card := self._cards.get(key)) is None:
            network = self._document.network
            node = network.node(key)
            card = self._cards[key] = make_card(network, node, self._result(node))
        return card

    def _result(self, node: Node) -> NodeResult:
        document, key = self._document, node.key
        address = document.address(key)
        answer, highlight = document.answer, document.highlight
        beliefs = answer.of(node) if answer else None
        is_estimate, errors = (
            bool(answer and beliefs and not answer.beliefs.is_exact(address)),
            None,
        )
        if answer and is_estimate and answer.network.node(address).state_keys == node.state_keys:
            errors = answer.beliefs.errors_of(address)
        intervals = highlight.intervals if highlight else {}
        spans = (intervals.get((address, s), intervals.get((key, s))) for s in node.state_keys)
        marked = highlight.states.get(address, highlight.states.get(key)) if highlight else None
        return NodeResult(
            self._findings.get(key),
            beliefs,
            is_estimate,
            errors,
            is_provisional=not document.provisional.isdisjoint((key, address)),
            has_failed=document.problem is not None,
            previous=document.previous.of(node) if document.previous else None,
            marked=marked,
            intervals=list(spans) if intervals else (),
            curve=answer.curve(node) if answer else None,
            prospect=answer.prospect(node) if answer else None,
            advice=self._advice(node) if node.kind is NodeKind.DECISION else "",
            sparkline=self._sparkline(node, marked) if answer else None,
        )

    def _sparkline(self, node: Node, marked: StateKey | None) -> Sparkline | None:
        found, document = self.series.value, self._document
        series = found.get(node.key) if isinstance(found, dict) else None
        if not (series and series.node.states == node.states and document.network.is_timed(node)):
            return None
        steps = self._found_at.get(node.key, ())
        return sparkline_of(series, marked, document.moment.step, steps, not self.series.is_overdue)

    def _advice(self, decision: Node) -> str:
        """Until it is known whether a check comes first, no option is called the best."""
        network, found = self._document.network, self.advice.value
        if isinstance(found, WhatToDo) and not self.advice.is_overdue:
            is_test_first = found.decision == decision.name and found.headline == TEST_FIRST
            return TEST_FIRST if is_test_first else ""
        is_pending = not self.advice.is_current and possible_checks(network, network.findings)
        return "…" if is_pending else ""
