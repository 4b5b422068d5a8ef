"""The canvas's tooltips."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.model.findings import Is
from jtdesk.model.phrases import percent
from jtdesk.ui.canvas.hit import Hit, Part

if TYPE_CHECKING:
    from jtdesk.ui.canvas.canvas import Canvas


def tip_for(canvas: Canvas, hit: Hit) -> str:
    network = canvas.document.network
    if hit.arc is not None:
        return " → ".join(network.node(key).label for key in hit.arc)
    if hit.node is None:
        return ""
    if hit.part is Part.EDGE:
        return "Drag to another node to draw an arc."
    node, card = network.node(hit.node), canvas.cards[hit.node]
    if hit.state is None:
        lines = [node.label, node.description, card.face.badge.meaning if card.face.badge else ""]
    else:
        row, line = card.states.index(hit.state), node.state(hit.state).label
        if card.beliefs:
            line += f": {card.beliefs[row] * 100:.6g}%"
        if card.ticks:
            line += f" (was {percent(card.ticks[row])})"
        is_observed = canvas.document.findings.get(node.key) == Is(hit.state)
        lines = [line, "Click to retract." if is_observed else "Click to observe."]
    if card.is_provisional:
        lines.append("Provisional: this belief rests on rows that are not finished.")
    return "\n".join(filter(None, lines))
