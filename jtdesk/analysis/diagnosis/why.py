"""Why a belief is what it is, as plain values and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jtdesk.analysis.diagnosis.advice import leading
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.impact import Effect, Scales
from jtdesk.model.findings import Evidence, Finding, Is, describe
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.phrases import counted, joined, percent
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.inference.engine import Engine

_NAMED_AT_MOST = 4


@dataclass(frozen=True)
class Impact:
    node: str
    label: str
    finding: str
    """In words, such as "Smoker: yes"."""
    effect: Effect
    without: dict[str, float] | None
    """The beliefs of the explained node without this finding. None if those are impossible."""
    log_odds: float


@dataclass(frozen=True)
class Why:
    node: str
    state: str
    label: str
    belief: float
    prior: float
    without_together: float | None
    """The belief without all the findings that matter only together, if there are such."""
    impact: list[Impact]
    """The strongest first."""
    sentences: list[str]


def explain_belief(
    engine: Engine, network: Network, evidence: Evidence, belief: Cause, progress: Progress
) -> Why:
    """A `belief` without a state stands for the node's likeliest."""
    node, scales = network.node(belief.node), Scales(engine, evidence, belief.node, progress)
    at = leading(scales.belief) if belief.state is None else belief.position(network)
    reasons = scales.reasons(at)
    impact = []
    for each in reasons.findings:
        found = network.node(each.node)
        without = dict(zip(node.state_names, each.without, strict=True)) if each.without else None
        words = _in_words(evidence[each.node], found)
        impact.append(Impact(found.name, found.label, words, each.effect, without, each.log_odds))
    why = Why(
        node.name,
        node.state_names[at],
        Cause(node.key, node.state_keys[at]).label(network),
        reasons.belief[at],
        reasons.prior[at],
        reasons.without_together[at] if reasons.without_together else None,
        impact,
        [],
    )
    why.sentences.extend(_sentences(why))
    return why


def _in_words(finding: Finding, node: Node) -> str:
    if isinstance(finding, Is):
        return f"{node.label}: {node.state(finding.state).label}"
    words = describe(finding, node)
    return words if words.startswith(node.label) else words[0].upper() + words[1:]


def _sentences(why: Why) -> Iterator[str]:
    if not why.impact:
        yield f"{why.label} starts at {percent(why.prior)}, before any finding."
        return
    yield f"{why.label} started at {percent(why.prior)}."
    groups = {effect: [each for each in why.impact if each.effect is effect] for effect in Effect}
    strong = [each for each in why.impact if each.effect in (Effect.FOR, Effect.AGAINST)]
    if strong:
        yield _balance(len(groups[Effect.FOR]), len(groups[Effect.AGAINST]), len(why.impact))
        # The strongest, and the strongest on the other side if there is one.
        opposed = [each for each in strong if each.effect is not strong[0].effect]
        clauses = [
            ("that finding" if each.node == why.node else each.label, each.without[why.state])
            for each in [strong[0], *(opposed or strong[1:])[:1]]
            if each.without
        ]
        first = f"Without {clauses[0][0]} it would be {percent(clauses[0][1])}"
        yield first + "".join(f"; without {name}, {percent(p)}" for name, p in clauses[1:]) + "."
    if why.without_together is not None:
        together = groups[Effect.TOGETHER]
        yield (
            f"{_named(together)} matter only together: without "
            f"{'both' if len(together) == 2 else 'them all'} it would be "
            f"{percent(why.without_together)}."
        )
    elif not strong and groups[Effect.SLIGHT]:
        yield "No finding moves it much."
    if needed := groups[Effect.NEEDED]:
        yield f"Without forcing {_named(needed)}, the other findings would be impossible."
    if irrelevant := groups[Effect.IRRELEVANT]:
        given = ", given the other findings" * (len(irrelevant) < len(why.impact))
        yield f"{_named(irrelevant)} {'is' if len(irrelevant) == 1 else 'are'} irrelevant{given}."


def _balance(speak_for: int, against: int, total: int) -> str:
    count, side = (speak_for, "for") if speak_for else (against, "against")
    subject = {1: "The finding", 2: "Both findings"}.get(total, f"All {total} findings")
    if count < total:
        subject = "One finding" if count == 1 else counted(count, "finding")
    others = f", and {'one' if against == 1 else against} against" if speak_for and against else ""
    return f"{subject} {'speaks' if count == 1 else 'speak'} {side} it{others}."


def _named(impacts: list[Impact]) -> str:
    return joined([each.label for each in impacts], _NAMED_AT_MOST)
