"""What a node's card says."""

from collections.abc import Sequence
from typing import NamedTuple

from jtdesk.analysis.decisions.wording import TEST_FIRST
from jtdesk.layout.decision_cards import Prospect
from jtdesk.layout.density_curve import Curve
from jtdesk.layout.identity_cache import cached_by_identity
from jtdesk.layout.sparkline import Sparkline
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.findings import (
    Finding,
    Force,
    Hold,
    Is,
    IsNot,
    Likelihood,
    range_left,
    repair_of,
    state_weights,
)
from jtdesk.model.findings import summary as summary_of
from jtdesk.model.links import members
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind, StateKey
from jtdesk.model.numeric_states import is_numeric, range_text, spread_text, with_unit
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.recipe import Recipe
from jtdesk.model.state_meanings import yes_state
from jtdesk.model.time_rules import definers
from jtdesk.text.phrases import percents, whole_percent

ERRORS_SHOWN = 2
"""How many standard errors an error bar reaches to either side."""
Span = tuple[float, float]
_GOES_WITHOUT_SAYING = {"yes", "true", "present", "positive"}
"""Under a node's name, a bare bar is read as one of these states."""
_yes_state = cached_by_identity(yes_state)
_EXPECTED = "expected"
_GATES = {
    Rule.ANY: "OR",
    Rule.ALL: "AND",
    Rule.NONE: "NOR",
    Rule.AT_LEAST: "{count} of {inputs}",
    Rule.EXACTLY: "exactly {count}",
}


class NodeResult(NamedTuple):
    """What is known about one node. Lists are in the order of its states."""

    finding: Finding | None
    beliefs: list[float] | None
    is_estimate: bool
    errors: list[float] | None
    is_provisional: bool
    has_failed: bool
    """Whether the beliefs cannot be worked out, so that even an observed state has no bar."""
    previous: list[float] | None = None
    marked: StateKey | None = None
    intervals: Sequence[Span | None] = ()
    curve: Curve | None = None
    prospect: Prospect | None = None
    advice: str = ""
    """A few words that a decision's small card shows in place of its best option."""
    sparkline: Sparkline | None = None


class Badge(NamedTuple):
    icon: str
    colour: str
    meaning: str


class CardFace(NamedTuple):
    """The part of a card that a change of beliefs leaves as it is."""

    title: str
    labels: tuple[str, ...]
    gate: str
    """Such as "OR" or "2 of 3"."""
    is_numeric: bool
    is_unfinished: bool
    colour: str | None
    badges: tuple[Badge, ...]
    kind: type[Finding] | None
    weights: tuple[float, ...]
    """The finding's number for each state. Those of a report are scaled so the largest is 1."""
    is_continuous: bool = False
    group: str = ""
    """The title of its group."""
    node_kind: NodeKind = NodeKind.CHANCE
    is_static: bool = False


class Headline(NamedTuple):
    """The one state that a small card shows."""

    row: int
    text: str
    """The state or the measured value. Empty where a bar says it all."""
    figure: str = ""
    has_bar: bool = False


class Card(NamedTuple):
    """Lists are in the order of the node's states."""

    face: CardFace
    states: tuple[StateKey, ...]
    beliefs: list[float] | None
    figures: list[str] | None
    """The beliefs as text."""
    ticks: list[float] | None
    """The beliefs before the last change of findings."""
    errors: list[float] | None
    """An estimate's standard errors."""
    spans: Sequence[Span | None] | None
    """The ends of each error bar."""
    summary: tuple[str, str] | None
    """A name and a figure for a numeric node's last line."""
    headline: Headline | None
    colours: list[str]
    """Of the bars."""
    is_provisional: bool
    is_estimate: bool
    curve: Curve | None = None
    """A continuous node has this in the place of beliefs in its states."""
    best: tuple[int, ...] = ()
    """The rows of a decision's best options. Its `figures` are expected utilities."""
    remarks: tuple[str, ...] = ()
    """The last lines of a decision's open card."""
    sparkline: Sparkline | None = None


FINDING_BADGES: dict[type[Finding], Badge] = {
    Is: Badge("check-circle", "finding", "Observed."),
    IsNot: Badge("minus-circle", "finding", "The states that are struck out are ruled out."),
    Likelihood: Badge(
        "comment-question", "finding", "An unreliable report. The triangles mark how well it fits."
    ),
    Hold: Badge("lock", "finding", "Held at these probabilities, whatever else is found."),
    Force: Badge("hand-back-right", "finding", "Forced, so its parents have no say in it."),
}
# Beside "below 500", a minus would be read as "not".
_IN_RANGE = FINDING_BADGES[IsNot]._replace(icon="check-circle")
_TAKEN = FINDING_BADGES[Is]._replace(meaning="An option has been taken.")
_REPAIRED = Badge("wrench", "finding", "Repaired. Earlier readings still count, as of that time.")
_UNFINISHED = Badge("progress-pencil", "warning", "Its table is not finished.")
_NO_FORMULA = _UNFINISHED._replace(meaning="Its formula is not finished.")
_CAUSE = Badge("target", "cause", "A cause to be diagnosed.")
_CHECK = Badge("eye-outline", "muted", "Something that can be checked.")
LINKED = Badge("link-variant", "muted", "Linked: it shares its states and numbers with others.")
_RECIPE = Badge("function-variant", "muted", "Its table comes from a recipe.")


def make_card(network: Network, node: Node, result: NodeResult) -> Card:
    make = _chance_card if node.kind is NodeKind.CHANCE else _prospect_card
    card = (_continuous_card if node.is_continuous else make)(network, node, result)
    return card._replace(sparkline=result.sparkline) if result.sparkline else card


def _chance_card(network: Network, node: Node, result: NodeResult) -> Card:
    finding = result.finding
    beliefs, is_estimate, errors = result.beliefs, result.is_estimate, result.errors
    known = finding.state if isinstance(finding, Is | Force) else None
    if known is not None and not result.has_failed:
        beliefs, is_estimate, errors = [float(key == known) for key in node.state_keys], False, None
    face = _face(network, node, finding)
    prefix, figures, summary, headline = "≈" if is_estimate else "", None, None, None
    if beliefs:
        figures = [prefix + text for text in percents(beliefs, exact=not is_estimate)]
        followed = result.sparkline and result.sparkline.state
        row = _leading_row(node, beliefs, followed.key if followed else result.marked)
        # A whole percentage leaves more room, and still has two digits.
        figure = prefix + whole if (whole := whole_percent(beliefs[row])) else figures[row]
        headline = _headline(node, row, figure, node.key in network.diagram.compact)
        if face.is_numeric and (spread := spread_text(node, beliefs)):
            summary = "mean", prefix + spread
            if result.sparkline and not followed:
                headline = Headline(row, "", summary[1])
    if known is not None:
        value = "repaired" if repair_of(finding) else node.state(known).label
        is_range = isinstance(finding, Is) and finding.within is not None
        if isinstance(finding, Is) and finding.measured is not None:
            value = with_unit(f"{finding.measured:.6g}", node.unit)
            summary = "measured", value
        elif isinstance(finding, Is) and finding.within is not None:
            value = range_text(finding.within, node.unit)
            summary = "measured", value
        headline = Headline(node.state_positions[known], _sign_first(value) if is_range else value)
    elif bounds := range_left(finding, node):
        headline = Headline(face.weights.index(1), _sign_first(bounds))
    spans = _error_bars(beliefs, errors) if beliefs and errors else result.intervals
    return Card(
        face,
        node.state_keys,
        beliefs or None,
        figures,
        result.previous if known is None else None,
        errors,
        spans if spans and known is None else None,
        summary,
        headline,
        ["finding" if finding else "cause" if s.is_cause else "accent" for s in node.states],
        result.is_provisional,
        is_estimate,
    )


def _sign_first(bounds: str) -> str:
    """Cut short, "4000 ng/mL or more" would read as a value."""
    for ending, sign in ((" or more", "≥"), (" or less", "≤")):
        if bounds.endswith(ending):
            return f"{sign} {bounds.removesuffix(ending)}"
    return bounds


def _continuous_card(network: Network, node: Node, result: NodeResult) -> Card:
    finding, curve = result.finding, result.curve
    # Every finding on it is a value or a range, and is shown as plainly observed.
    face = _face(network, node, finding and Is(node.state_keys[0]))
    return Card(
        face._replace(labels=("",), weights=(), is_continuous=True),
        states=(),
        beliefs=None,
        figures=None,
        ticks=None,
        errors=None,
        spans=None,
        summary=None,
        headline=Headline(0, _sign_first(summary_of(finding, node))) if finding else None,
        colours=[],
        is_provisional=result.is_provisional,
        is_estimate=bool(curve and curve.is_estimate),
        curve=curve,
    )


def _prospect_card(network: Network, node: Node, result: NodeResult) -> Card:
    finding, prospect = result.finding, result.prospect
    face, headline = _face(network, node, finding), None
    figures = prospect and prospect.figures(node, network)
    remarks: tuple[str, ...] = ()
    if node.kind is NodeKind.UTILITY:
        face = face._replace(labels=(_EXPECTED,))
        headline = Headline(0, _EXPECTED, figures[0]) if figures else None
    elif isinstance(finding, Is | Force):
        headline = Headline(node.state_positions[finding.state], node.state(finding.state).label)
        remarks = "Expected utility; higher is better.", "Taken. Click it again to retract."
    elif prospect:
        headline = Headline(0, result.advice or prospect.summary(node, network))
        remarks = prospect.remarks(network)
        if result.advice == TEST_FIRST and not prospect.awaited:
            remarks = "Expected utility if you decide now.", "A check is worth making first."
    return Card(
        face,
        states=node.state_keys if node.kind is NodeKind.DECISION else (),
        beliefs=result.beliefs if node.kind is NodeKind.DECISION else None,
        figures=figures,
        ticks=None,
        errors=None,
        spans=None,
        summary=None,
        headline=headline,
        colours=[],
        is_provisional=result.is_provisional,
        is_estimate=bool(prospect and not prospect.is_exact),
        best=tuple(at for at, k in enumerate(node.state_keys) if prospect and k in prospect.best),
        remarks=remarks,
    )


def _leading_row(node: Node, beliefs: list[float], marked: StateKey | None) -> int:
    """The marked state, or the likeliest cause, or the "yes" of two, or else the likeliest."""
    if marked is not None and marked in node.state_positions:
        return node.state_positions[marked]
    causes = [at for at, state in enumerate(node.states) if state.is_cause]
    if not causes and (yes := _yes_state(node)) is not None:
        return node.state_positions[yes]
    return max(causes or range(len(beliefs)), key=beliefs.__getitem__)


def _headline(node: Node, row: int, figure: str, is_compact: bool) -> Headline:
    state = node.states[row]
    if is_compact:
        return Headline(row, state.label, figure)
    is_yes = state.key == _yes_state(node)
    text = "" if is_yes and state.label.casefold() in _GOES_WITHOUT_SAYING else state.label
    return Headline(row, text, figure, has_bar=is_yes or state.is_cause)


def _error_bars(beliefs: list[float], errors: list[float]) -> list[Span | None]:
    reaches = zip(beliefs, [ERRORS_SHOWN * each for each in errors], strict=True)
    return [(max(p - by, 0), min(p + by, 1)) if by > 0 else None for p, by in reaches]


def _face(network: Network, node: Node, finding: Finding | None) -> CardFace:
    is_unfinished = any(map(network.is_unfinished, definers(network, node)))
    is_formula = node.is_continuous or isinstance(node.definition, UtilityFormula)
    badges = [_NO_FORMULA if is_formula else _UNFINISHED] if is_unfinished else []
    if range_left(finding, node):
        badges.append(_IN_RANGE)
    elif repair_of(finding):
        badges.append(_REPAIRED)
    elif isinstance(finding, Is) and node.kind is NodeKind.DECISION:
        badges.append(_TAKEN)
    elif finding:
        badges.append(FINDING_BADGES[type(finding)])
    roles = (
        (any(state.is_cause for state in node.states), _CAUSE),
        (node.check is not None, _CHECK),
        (isinstance(node.definition, Recipe) and not node.is_continuous, _RECIPE),
    )
    weights = state_weights(finding, node) if finding else []
    most = max(weights) if isinstance(finding, Likelihood) else 1
    linked = [LINKED] if members(network, node.key)[1:] else []
    return CardFace(
        node.label,
        tuple([state.label for state in node.states]),
        _gate(node),
        is_numeric(node) and node.kind is NodeKind.CHANCE,
        is_unfinished,
        network.diagram.colours.get(node.key),
        (*linked, *(badges or [badge for applies, badge in roles if applies][:1])),
        type(finding) if finding else None,
        tuple(weight / (most or 1) for weight in weights),
        group=group.title if (group := network.diagram.group_of.get(node.key)) else "",
        node_kind=node.kind,
        is_static=node.is_static,
    )


def _gate(node: Node) -> str:
    if not isinstance(gate := node.definition, Logic):
        return ""
    return _GATES[gate.rule].format(count=gate.count, inputs=len(node.parents))
