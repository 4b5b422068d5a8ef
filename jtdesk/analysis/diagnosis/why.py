"""Why a belief is what it is, as plain values and sentences."""

import math
from dataclasses import dataclass

from jtdesk.analysis.diagnosis.causes import Cause, in_sentence
from jtdesk.analysis.diagnosis.impact import Effect, FindingImpacts
from jtdesk.analysis.diagnosis.next_checks import leading
from jtdesk.engine.engine import Engine
from jtdesk.model.findings import Evidence, Finding, Force, Hold, Is, describe, repairs_in, summary
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import joined, percent, plural, share_at

_NAMED_AT_MOST = 4
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WEIGHTLESS = {
    Effect.TOGETHER: ("matters with others", "It matters, but other findings say the same."),
    Effect.NEEDED: ("needed", "The other findings are possible only with it."),
    Effect.SLIGHT: ("hardly matters", "Given the others, it changes the odds by less than 5%."),
    Effect.IRRELEVANT: ("no effect", "Given the others, no path leads from it (d-separation)."),
}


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
    is_observed: bool
    """False if it is forced or held."""

    @property
    def has_own_weight(self) -> bool:
        return self.effect not in _WEIGHTLESS

    @property
    def is_minor(self) -> bool:
        return self.effect in (Effect.SLIGHT, Effect.IRRELEVANT)

    @property
    def effect_text(self) -> str:
        if not self.has_own_weight:
            return _WEIGHTLESS[self.effect][0]
        if math.isinf(self.log_odds):
            return "confirms" if self.log_odds > 0 else "rules out"
        return "raises" if self.log_odds > 0 else "lowers"

    @property
    def ratio_name(self) -> str:
        return "likelihood ratio" if self.is_observed else "odds ratio"

    @property
    def ratio_text(self) -> str:
        """The odds with this finding, over the odds with the others alone."""
        if abs(self.log_odds) >= math.log(1e4):
            if math.isinf(self.log_odds):
                return "infinite" if self.log_odds > 0 else "0"
            return "over 10,000" if self.log_odds > 0 else "under 0.0001"
        ratio = math.exp(self.log_odds)
        return f"{ratio:#.2g}" if ratio < 9.95 else f"{ratio:,.0f}"

    def meaning(self, state: str) -> str:
        """What its effect means, in sentences."""
        if not self.has_own_weight or self.without is None:
            return _WEIGHTLESS[self.effect][1]
        return (
            f"Its {self.ratio_name} is {self.ratio_text}, given the other findings. If it were "
            f"{_absent([self])}, the probability would be {percent(self.without[state])}."
        )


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
    """At most three."""

    @property
    def title(self) -> str:
        return f"Why {in_sentence(self.label)} is at {percent(self.belief)}"


def explain_belief(
    engine: Engine, network: Network, evidence: Evidence, belief: Cause, progress: Progress
) -> Why:
    """A `belief` without a state stands for the node's likeliest."""
    if repairs_in(evidence):
        engine, evidence = engine.after_repairs(evidence, progress)
        network = engine.network
    node, scales = (
        network.node(belief.node),
        FindingImpacts(engine, evidence, belief.node, progress),
    )
    at = leading(scales.belief) if belief.state is None else belief.position(network)
    reasons = scales.reasons(at)
    impact = []
    for each in reasons.findings:
        found = network.node(each.node)
        without = None
        if each.without:
            without = {name: share_at(each.without, i) for i, name in enumerate(node.state_names)}
        words = _in_words(evidence[each.node], found)
        is_observed = not isinstance(evidence[each.node], Force | Hold)
        impact.append(
            Impact(found.name, found.label, words, each.effect, without, each.log_odds, is_observed)
        )
    why = Why(
        node.name,
        node.state_names[at],
        Cause(node.key, node.state_keys[at]).label(network),
        share_at(reasons.belief, at),
        share_at(reasons.prior, at),
        share_at(reasons.without_together, at) if reasons.without_together else None,
        impact,
        [],
    )
    why.sentences.extend(_sentences(why))
    return why


def _in_words(finding: Finding, node: Node) -> str:
    if isinstance(finding, Is):
        return f"{node.label}: {summary(finding, node)}"
    words = describe(finding, node)
    return words if words.startswith(node.label) else words[0].upper() + words[1:]


def other_findings(impacts: list[Impact]) -> str:
    """What stands for the findings that a short list leaves out."""
    count = len(impacts)
    if all(each.is_minor for each in impacts):
        verb = "matters" if count == 1 else "matter"
        return f"{_spelt(count).capitalize()} other {plural(count, 'finding')} hardly {verb}"
    return f"{count:,} more {plural(count, 'finding')}"


def _sentences(why: Why) -> list[str]:
    if not why.impact:
        return ["This is its probability before any finding."]
    parts = f"It was {percent(why.prior)} before any finding", _strongest(why), _exceptions(why)
    return [f"{each}." for each in parts if each]


def _strongest(why: Why) -> str:
    first = why.impact[0]
    if len(why.impact) == 1 or not first.has_own_weight or first.without is None:
        return ""
    # Findings that matter only together may outweigh it.
    rank = "matters most" if why.without_together is None else "matters most on its own"
    then = _would_be(why, first.without[why.state])
    return f"“{first.finding}” {rank}; if that were {_absent([first])}, {then}"


def _would_be(why: Why, chance: float) -> str:
    """Near 0 or 1, even a strong finding may not show in the figure."""
    return f"it would {'still ' * (percent(chance) == percent(why.belief))}be {percent(chance)}"


def _exceptions(why: Why) -> str:
    """The findings that matter, but have no weight of their own."""
    clauses = []
    if needed := [each for each in why.impact if each.effect is Effect.NEEDED]:
        verb = "is" if len(needed) == 1 else "are"
        how = "chosen" if all(each.is_observed for each in needed) else "forced"
        clauses.append(f"the other findings are possible only as {_named(needed)} {verb} {how}")
    if why.without_together is not None:
        together = [each for each in why.impact if each.effect is Effect.TOGETHER]
        clauses.append(
            f"the findings on {_named(together)} matter together; if "
            f"{'both' if len(together) == 2 else 'all'} were {_absent(together)}, "
            f"{_would_be(why, why.without_together)}"
        )
    sentence = "; ".join(clauses)
    return sentence[:1].upper() + sentence[1:]


def _absent(impacts: list[Impact]) -> str:
    """Never "without", which is read as "if the patient did not have it"."""
    return "unknown" if all(each.is_observed for each in impacts) else "left open"


def _spelt(count: int) -> str:
    return _COUNTS[count] if count < len(_COUNTS) else f"{count:,}"


def _named(impacts: list[Impact]) -> str:
    return joined([each.label for each in impacts], _NAMED_AT_MOST)
