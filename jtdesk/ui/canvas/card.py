"""What each node's card shows, worked out from the document when it is first needed."""

import heapq
from typing import NamedTuple

from jtdesk.document.document import Document
from jtdesk.document.layout.cards import MOST_ROWS, Size, card_size, label_width
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import Node, NodeKey, StateKey
from jtdesk.model.table import Table


class Badge(NamedTuple):
    icon: str
    colour: str
    meaning: str


class Face(NamedTuple):
    """The part of a card that a change of beliefs leaves as it is."""

    size: Size
    label_width: float
    title: str
    labels: tuple[str, ...]
    hidden: int
    """How many states have no row."""
    observed: int | None
    """The row of the observed state."""
    badge: Badge | None


class Card(NamedTuple):
    face: Face
    states: tuple[StateKey, ...]
    """The state in each row."""
    beliefs: list[float] | None
    ticks: list[float] | None
    colour: str
    is_provisional: bool


_OBSERVED = Badge("check-circle", "finding", "Observed.")
_UNFINISHED = Badge("progress-pencil", "warning", "Its table has unfinished rows.")
_CAUSE = Badge("target", "cause", "A cause to be diagnosed.")
_CHECK = Badge("eye-outline", "muted", "Something that can be checked.")
_RECIPE = Badge("function-variant", "muted", "Its table comes from a recipe.")


class Cards:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._cards: dict[NodeKey, Card] = {}
        self._rows: dict[NodeKey, tuple[StateKey, ...]] = {}
        self._findings = document.findings

    def forget(self) -> None:
        self._cards.clear()
        self._findings = self._document.findings

    def __getitem__(self, key: NodeKey) -> Card:
        if (card := self._cards.get(key)) is None:
            card = self._cards[key] = self._make(self._document.network.node(key))
        return card

    def _make(self, node: Node) -> Card:
        document, finding = self._document, self._findings.get(node.key)
        observed = finding.state if isinstance(finding, Is | Force) else None
        beliefs = document.answer.of(node) if document.answer else None
        ticks = document.previous.of(node) if document.previous and observed is None else None
        if observed is not None and document.problem is None:
            beliefs = [float(key == observed) for key in node.state_keys]
        states = node.state_keys
        if len(states) > MOST_ROWS:
            states = self._rows[node.key] = self._likeliest(node, beliefs, observed)
            positions = [node.state_positions[key] for key in states]
            beliefs = beliefs and [beliefs[at] for at in positions]
            ticks = ticks and [ticks[at] for at in positions]
        is_cause = any(state.is_cause for state in node.states)
        badges = (
            (finding is not None, _OBSERVED),
            (node.definition.is_provisional and not document.network.is_undirected, _UNFINISHED),
            (is_cause, _CAUSE),
            (node.check is not None, _CHECK),
            (not isinstance(node.definition, Table), _RECIPE),
        )
        face = Face(
            card_size(node),
            label_width(node),
            node.label,
            tuple([node.state(key).label for key in states]),
            len(node.states) - len(states),
            None if observed is None else states.index(observed),
            next((badge for applies, badge in badges if applies), None),
        )
        colour = "finding" if finding else "cause" if is_cause else "accent"
        return Card(face, states, beliefs, ticks, colour, node.key in document.provisional)

    def _likeliest(
        self, node: Node, beliefs: list[float] | None, observed: StateKey | None
    ) -> tuple[StateKey, ...]:
        """The states that get a row. Observing one moves none, so a second click retracts it."""
        shown = self._rows.get(node.key, ())
        if observed in shown and all(key in node.state_positions for key in shown):
            return tuple(sorted(shown, key=node.state_positions.__getitem__))
        weights = beliefs or [float(key == observed) for key in node.state_keys]
        best = heapq.nlargest(MOST_ROWS - 1, range(len(weights)), key=weights.__getitem__)
        return tuple(node.state_keys[at] for at in sorted(best))
