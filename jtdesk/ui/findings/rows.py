"""The rows of the evidence panel, for the whole model or for what is being typed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from typing import NamedTuple

from jtdesk.document.document import Document
from jtdesk.model.address import address_of
from jtdesk.model.findings import Evidence, Finding, Is, IsNot, describe, measurement, summary
from jtdesk.model.node import Node, NodeKey
from jtdesk.text.finding_reader import Piece
from jtdesk.text.phrases import and_more, excerpt
from jtdesk.text.typed_findings import gist
from jtdesk.ui.widgets.finding_kinds import KINDS

_NEAREST = 8
_SHORT = 10
"""So many letters fit in any field."""


class ListHeading(NamedTuple):
    text: str


class Remark(NamedTuple):
    """A sentence, on as many lines as it needs."""

    text: str
    colour: str = "muted"


class NodeRow(NamedTuple):
    node: Node
    typed: Finding | None = None
    """What the typed text would enter."""
    piece: Piece | None = None

    @property
    def text(self) -> str:
        return self.node.label


EvidenceRow = ListHeading | Remark | NodeRow


def in_words(finding: Finding | None, node: Node) -> str:
    if finding is None or isinstance(finding, Is) or measurement(finding):
        return describe(finding, node) if finding else node.label
    return f"{node.label}: {gist(finding, node)}. {KINDS[type(finding)].meaning}"


def other_steps(document: Document) -> tuple[list[Remark], list[EvidenceRow]]:
    """A remark on the findings at other steps than the shown one, and the nearest of them."""
    network, (now, is_filtered) = document.network, astuple(document.moment)
    if (timeline := network.timeline) is None:
        return [], []

    def dated(address: NodeKey) -> Node:
        """The step goes first, where a long name cannot push it out."""
        key, step = network.locate(address)
        node = network.node(key)
        return replace(node, key=address, title=f"{timeline.text(step or 0)}: {node.label}")

    # Addresses sort by step.
    addresses = sorted(document.findings)
    first, start, stop = (bisect_left(addresses, address_of(0, at)) for at in (0, now, now + 1))
    earlier, later = addresses[first:start][::-1], addresses[stop:]
    rows: list[EvidenceRow] = []
    for title, some in (
        ("Earlier", earlier),
        ("Later, not counted" if is_filtered else "Later", later),
    ):
        rows += [ListHeading(f"{title} ({len(some):,})")] if some else []
        rows += [NodeRow(dated(address)) for address in some[:_NEAREST]]
        if len(some) > _NEAREST:
            rows.append(Remark(f"… {and_more(len(some) - _NEAREST)}. Move the slider to see them."))
    counts = [
        f"{len(some):,} {word}" for some, word in ((earlier, "earlier"), (later, "later")) if some
    ]
    text = f"More findings are listed below: {' and '.join(counts)}."
    text += " Later ones do not count." if is_filtered and later else ""
    return [Remark(text)] if counts else [], rows


def typed_rows(pieces: Iterable[Piece], findings: Evidence, failed: bool) -> Iterator[EvidenceRow]:
    """How each piece is read. A problem is an error only once Enter has been pressed."""
    for piece in pieces:
        if piece.problem:
            text = (
                f"{excerpt(piece.text, 30)}{' was not entered.' if failed else ':'} {piece.problem}"
            )
            yield Remark(text, "error" if failed else "warning")
        for node, value, _ in piece.readings:
            before = findings.get(node.key)
            typed = value and value.finding(node, before)
            yield NodeRow(node, typed, piece)
            if typed and not piece.problem and (text := _consequence(node, typed, before)):
                yield Remark(text)


def _consequence(node: Node, typed: Finding, before: Finding | None) -> str:
    """What the row has no room to say."""
    sentences = []
    if isinstance(typed, Is) and typed.measured is not None:
        if not node.is_continuous:
            sentences.append(f"Its state: {node.state(typed.state).label}.")
    elif len(summary(typed, node)) > _SHORT + (0 if isinstance(typed, IsNot) else 4):
        sentences.append(f"{describe(typed, node)}.")
    if before is not None and before != typed:
        sentences.append(f"Replaces “{gist(before, node)}”.")
    return " ".join(sentences)
