"""The canvas's tooltips."""

from jtdesk.analysis.sensitivity.error_bars import COVERAGE
from jtdesk.document.selection import Arc
from jtdesk.layout.card_content import ERRORS_SHOWN
from jtdesk.layout.sparkline import Sparkline
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import Node, NodeKind, StateKey
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import joined, percent
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.hit import Hit, Region

_SHORT_NAME = 24
_HINTS = {
    Region.EDGE: "Drag to another node to draw an arc.",
    Region.NOTE: "Double-click to edit the note.",
    Region.NOTE_EDGE: "Drag to change the note's width.",
}


def tip_for(canvas: DiagramView, hit: Hit) -> str:
    network = canvas.document.network
    if hit.arc is not None:
        return "\n".join(_arc_lines(canvas, hit.arc))
    if hit.group is not None:
        group = network.diagram.groups_by_key[hit.group]
        if hit.region is Region.FOLD:
            return "Expand the group." if group.collapsed else "Collapse the group."
        return f"{group.title}\n{joined([network.node(key).label for key in sorted(group.nodes)])}"
    if hit.node is None or hit.region in _HINTS:
        return _HINTS.get(hit.region, "")
    node, card = network.node(hit.node), canvas.cards[hit.node]
    if hit.region is Region.NUMBER:
        was = canvas.document.previous.curve(node) if canvas.document.previous else None
        has_moved = was and card.curve and was.spread != card.curve.spread
        lines = [f"Was {was.spread}." if was and has_moved else ""]
    elif hit.state is None:
        lines = [node.label, node.description, *(badge.meaning for badge in card.face.badges)]
        if timeline := network.timeline:
            lines.append(_time_line(node, card.sparkline, timeline))
        if node.kind is NodeKind.UTILITY:
            lines.append("How good the outcome is on average, if the open decisions are the best.")
        elif node.kind is NodeKind.DECISION and card.headline and "…" in "".join(card.remarks):
            lines.append(f"The best option {card.headline.text}.")
    else:
        lines = _state_lines(canvas, node, hit.state)
    if card.is_estimate:
        lines.append("An estimate, not an exact value.")
    if card.is_provisional:
        lines.append("Provisional: this belief rests on rows that are not finished.")
    lines = list(filter(None, lines))
    # The open card shows a short name whole.
    is_known = lines == [node.label] and hit.node == canvas.opened and len(node.label) < _SHORT_NAME
    return "" if is_known else "\n".join(lines)


def _time_line(node: Node, curve: Sparkline | None, timeline: Timeline) -> str:
    if node.is_static:
        return f"Outside time: it is the same in every {timeline.unit}."
    what = f"the chance of “{curve.state.label}”" if curve and curve.state else "the mean"
    return f"The curve is {what}, {timeline.unit} by {timeline.unit}." if curve else ""


def _arc_lines(canvas: DiagramView, arc: Arc) -> list[str]:
    parent, child = (canvas.document.network.node(key).label for key in arc)
    lines = [f"{parent} → {child}"]
    if canvas.document.network.node(arc[1]).kind is NodeKind.DECISION:
        lines.append(f"{parent} is known when deciding {child}.")
    elif (strength := canvas.strengths.of(arc)) is not None:
        lines.append(
            f"Strength of influence {strength:.2f}: in a typical case, changing {parent} can "
            f"move {child} by {100 * strength:.0f} percentage points."
        )
    if isinstance(canvas.document.shown_findings.get(arc[1]), Force):
        lines.append(f"Cut, because {child} is forced.")
    return lines


def _state_lines(canvas: DiagramView, node: Node, state: StateKey) -> list[str]:
    card, finding = canvas.cards[node.key], canvas.document.shown_findings.get(node.key)
    row, line = card.states.index(state), node.state(state).label
    if node.kind is NodeKind.DECISION:
        line += f": an expected utility of {card.figures[row]}" if card.figures else ""
        is_taken = isinstance(finding, Is) and finding.state == state
        return [line, "Click to retract." if is_taken else "Click to take this option."]
    if card.beliefs and card.figures:
        line += f": {card.figures[row]}"
        if not card.is_estimate and 0 < (belief := card.beliefs[row]) < 0.999999:
            line += f", a probability of {belief:.6g}"
    if card.errors:
        line += f" ± {ERRORS_SHOWN * card.errors[row] * 100:.2g} ({ERRORS_SHOWN} standard errors)"
    elif card.spans and (span := card.spans[row]):
        line += f", {COVERAGE:.0%} sure to lie from {percent(span[0])} to {percent(span[1])}"
    if card.ticks:
        line += f" (was {percent(card.ticks[row], exact=not card.is_estimate)})"
    is_observed = isinstance(finding, Is) and finding.state == state
    return [line, "Click to retract." if is_observed else "Click to observe."]
