"""A whole diagnosis as plain values. The window asks for the same parts, one at a time.

Each part takes the network beside the engine, whose own copy may have older names, roles and costs.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from jtdesk.analysis.diagnosis.causes import Cause, nodes_of, standing_complaint
from jtdesk.analysis.diagnosis.conflict import NOTABLE, conflict
from jtdesk.analysis.diagnosis.next_checks import Advice, advise, leading
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.why import Why, explain_belief
from jtdesk.engine.engine import Engine
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.model.decisions.order import UndecidedError
from jtdesk.model.errors import ImpossibleFindingsError, JtdeskError, LimitError, TooWideError
from jtdesk.model.findings import Evidence, describe, repairs_in
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.text.phrases import joined, percent, percents, share_at

BeliefsOf = Callable[[Node], Sequence[float] | None]
_LOST_IN_ROUNDING = 1e-12


@dataclass(frozen=True)
class Unavailable:
    reason: str


NEEDS_EXACT = Unavailable("This needs exact beliefs, and the present ones are estimates.")


@dataclass(frozen=True)
class RankedCause:
    node: str
    state: str
    label: str
    probability: float
    before: float | None
    """In the window, before the last change. From `diagnose`, without the last finding."""

    def cause(self, network: Network) -> Cause | None:
        """None if it has since been renamed or deleted."""
        return cause_named(network, self.node, self.state)


@dataclass(frozen=True)
class CauseTotal:
    """Any of the causes that are states of one node."""

    node: str
    label: str
    probability: float
    before: float | None


@dataclass(frozen=True)
class Combination:
    """The most probable combination of the causes' nodes (MAP)."""

    states: dict[str, str]
    probability: float
    sentence: str


@dataclass(frozen=True)
class ConflictSummary:
    """How well the findings fit together."""

    conflict: float
    suspect: str | None
    summary: str
    """A few words."""
    sentence: str
    """Empty unless there is a suspect."""


@dataclass(frozen=True)
class Diagnosis:
    exact: bool
    causes: list[RankedCause]
    rivals: list[RankedCause]
    """The causes, and the other state of a yes/no node."""
    totals: list[CauseTotal]
    combination: Combination | Unavailable | None
    """None if all causes are states of one node."""
    advice: Advice | Unavailable
    why: Why | Unavailable
    fit: ConflictSummary | Unavailable

    def as_dict(self) -> dict[str, Any]:
        """What `jtdesk diagnose --json` prints. What is unavailable is None, with its reason."""
        reasons: dict[str, str] = {}

        def fields(
            name: str, part: Combination | Advice | Why | ConflictSummary | Unavailable | None
        ) -> Any:
            if isinstance(part, Unavailable):
                reasons[name] = part.reason
            return {} if part is None or isinstance(part, Unavailable) else asdict(part)

        advice, why = fields("next_checks", self.advice), fields("impact", self.why)
        fit = fields("conflict", self.fit)
        impact = why.pop("impact", None)
        return {
            "exact": self.exact,
            "causes": [asdict(each) for each in self.rivals],
            "totals": [asdict(each) for each in self.totals],
            "combination": fields("combination", self.combination) or None,
            "next_checks": advice.pop("checks", None),
            "advice": {**advice, "is_sum": False} if advice else None,
            "impact": impact and [each | {"effect": each["effect"].value} for each in impact],
            "why": why or None,
            "conflict": fit.get("conflict"),
            "suspect": fit.get("suspect"),
            "unavailable": reasons,
        }


def diagnose(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    question: Question,
    progress: Progress = UNWATCHED,
) -> Diagnosis:
    """Raises if the causes have no beliefs. Any other part that is refused is `Unavailable`."""
    found, parts = begin_diagnosis(engine, network, evidence, question, progress)
    return replace(found, **{name: work(engine, progress) for name, work in parts.items()})


def begin_diagnosis(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    question: Question,
    progress: Progress = UNWATCHED,
) -> tuple[Diagnosis, dict[str, Callable[[Engine, Progress], Any]]]:
    """The causes, and the work for each field that is still to be filled in."""
    causes, shown = question.rivals(network), {*question.causes(network), question.chosen}
    now = beliefs_of(engine, evidence, causes, progress)
    before = None
    # The last finding may be a force, or an option taken, that the others need.
    with suppress(ImpossibleFindingsError, UndecidedError):
        if evidence:
            before = beliefs_of(engine, dict(list(evidence.items())[:-1]), causes, progress)
    rivals = rank_causes(network, causes, now, before)
    ranked = [each for each in rivals if each.cause(network) in shown]
    is_exact, belief = engine.method in EXACT_METHODS, belief_to_explain(network, question, ranked)
    totals = cause_totals(network, ranked, now)
    is_sampled = is_exact and not engine.beliefs(evidence, progress, nodes_of(causes)).exact
    found = Diagnosis(is_exact and not is_sampled, ranked, rivals, totals, None, *[NEEDS_EXACT] * 3)

    return found, {
        "combination": exact_part(combine, network, evidence, question),
        "why": exact_part(explain_belief, network, evidence, belief),
        "advice": exact_part(advise, network, evidence, question),
        "fit": exact_part(judge_fit, network, evidence),
    }


def exact_part(work: Callable[..., Any], *asked: object) -> Callable[[Engine, Progress], Any]:
    """It gives `Unavailable` in place of a refusal. The combination finds its own exact engine."""

    def attempt(engine: Engine, progress: Progress) -> Any:
        if engine.method not in EXACT_METHODS and work is not combine:
            return NEEDS_EXACT
        try:
            return work(engine, *asked, progress)
        except (TooWideError, LimitError) as error:
            return unavailable(error)

    return attempt


def unavailable(error: JtdeskError) -> Unavailable:
    if isinstance(error, TooWideError):
        return Unavailable(f"The model is too wide for this. {error.summary}")
    return Unavailable(str(error))


def cause_named(network: Network, name: str, state: str) -> Cause | None:
    node = network.by_name.get(name)
    if node is None or state not in node.state_names:
        return None
    return Cause(node.key, node.state_keys[node.state_names.index(state)])


def beliefs_of(
    engine: Engine, evidence: Evidence, causes: Sequence[Cause], progress: Progress
) -> BeliefsOf:
    beliefs = engine.beliefs(evidence, progress, nodes_of(causes))
    return lambda node: beliefs.of(node.key)


def rank_causes(
    network: Network, causes: Sequence[Cause], now: BeliefsOf, before: BeliefsOf | None = None
) -> list[RankedCause]:
    nodes = map(network.node, nodes_of(causes))
    beliefs = {node.key: (node, now(node), before(node) if before else None) for node in nodes}
    ranked = []
    for cause in causes:
        node, new, old = beliefs[cause.node]
        if new is not None:
            at, label = cause.position(network), cause.label(network)
            chance, was = share_at(new, at), share_at(old, at) if old else None
            ranked.append(RankedCause(node.name, node.state_names[at], label, chance, was))
    first = [ranked.pop(leading([each.probability for each in ranked]))] if ranked else []
    # Rounding must not reorder causes that are alike.
    return first + sorted(ranked, key=lambda each: -float(f"{each.probability:.11e}"))


def cause_totals(
    network: Network, ranked: Sequence[RankedCause], beliefs: BeliefsOf | None
) -> list[CauseTotal]:
    """For each node of which several states are causes, but not all. The likeliest first."""
    by_node: dict[str, list[RankedCause]] = {}
    for each in ranked:
        by_node.setdefault(each.node, []).append(each)
    totals = []
    for name, own in by_node.items():
        node = network.by_name.get(name)
        if node is not None and 1 < len(own) < len(node.states):
            now, names = math.fsum(each.probability for each in own), {each.state for each in own}
            shares = beliefs(node) if beliefs else None
            pairs = zip(node.state_names, shares or (), strict=False)
            rest = sum(share for state, share in pairs if state not in names) if shares else 1
            now = share_at([now, rest], 0)
            earlier = [each.before for each in own if each.before is not None]
            before = None
            if len(earlier) == len(own):
                before = min(math.fsum(earlier), max(now, math.nextafter(1, 0)))
                before = now if math.isclose(before, now, rel_tol=_LOST_IN_ROUNDING) else before
            totals.append(CauseTotal(name, node.label, now, before))
    return sorted(totals, key=lambda each: -each.probability)


def belief_to_explain(network: Network, question: Question, ranked: list[RankedCause]) -> Cause:
    belief = question.explained or question.chosen or ranked[0].cause(network)
    assert belief is not None
    return belief


def combine(
    engine: Engine, network: Network, evidence: Evidence, question: Question, progress: Progress
) -> Combination | None:
    listed = question.causes(network)
    causes, keys = set(listed), nodes_of(listed)
    if len(keys) < 2:
        return None
    states, probability = most_probable(engine, evidence, keys, progress)
    present = [each.label(network) for each in states if each in causes]
    words = f"{present[0]} alone" if len(present) == 1 else joined(present) or "none of the causes"
    # Which harmless state a node is in belongs to the combination, if it has several.
    harmless = [
        each.label(network)
        for each in states
        if each not in causes and len(set(Cause(each.node).states(network)) - causes) > 1
    ]
    if harmless:
        words += f", with {joined(harmless, 4)}"
    sentence = f"Most likely combination ({percent(probability)}): {words}."
    if not present and not harmless:
        # "Most likely: none" would be read as an all-clear, even beside a cause at 44%.
        some, none = percents([1 - probability, probability])
        sentence = f"Chance of one or more of these causes: {some}. Of none: {none}."
        if 1 - probability < _LOST_IN_ROUNDING:
            sentence = f"Chance of none of these causes: {percent(min(probability, 1 - 1e-9))}."
    nodes = [network.node(key) for key in keys]
    return Combination(
        {n.name: n.state_names[s.position(network)] for n, s in zip(nodes, states, strict=True)},
        probability,
        sentence,
    )


def most_probable(
    engine: Engine, evidence: Evidence, keys: Sequence[NodeKey], progress: Progress
) -> tuple[list[Cause], float]:
    """A state for each of the nodes, and their probability given the findings."""
    found = engine.explanation(keys, evidence, progress)
    states = (cause_named(engine.network, *pair) for pair in found.states.items())
    return [each for each in states if each is not None], found.probability


def judge_fit(
    engine: Engine, network: Network, evidence: Evidence, progress: Progress
) -> ConflictSummary:
    if repairs_in(evidence):
        engine, evidence = engine.after_repairs(evidence, progress)
        network = engine.network
    with engine.probe(evidence, progress) as probe:
        found = conflict(probe, evidence, standing_complaint(network, evidence))
    if found.suspect is None:
        summary = "no clear conflict" if found.measure > NOTABLE / 100 else "no conflict"
        return ConflictSummary(found.measure, None, summary, "")
    node = network.node(found.suspect)
    sentence = (
        "These findings are rare together. The model may lack a cause, or any one finding may be "
        f"wrong. Hardest to explain, given the others, is {describe(evidence[node.key], node)}."
    )
    return ConflictSummary(
        found.measure, node.name, f"conflict: {node.label} is unexpected", sentence
    )
