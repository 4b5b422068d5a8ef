"""Whether each case yields what is expected of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from jtdesk.analysis.decisions.best_action import BestAction, best_action, rests_on_unfinished
from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.analysis.diagnosis.full_diagnosis import unavailable
from jtdesk.analysis.provisional_beliefs import ProvisionalBeliefs
from jtdesk.engine.engine import Engine
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.decisions.order import UnorderedDecisionsError
from jtdesk.model.errors import FindingError, ImpossibleFindingsError, LimitError, TooWideError
from jtdesk.model.expectation_text import describe, is_best_action
from jtdesk.model.expectations import Ahead, Expectation, Within
from jtdesk.model.findings import Case
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.unrolling import latest_step
from jtdesk.text.listed_findings import listed
from jtdesk.text.phrases import counted, percent, percents, precise_percent
from jtdesk.text.utilities import utility_texts

ROUNDING = 1e-9
"""Probabilities that differ by this share of themselves count as equal."""


@dataclass(frozen=True)
class Verdict:
    case: Case
    expectation: Expectation
    passes: bool
    outcome: str
    """What came out, in a few words; or as a sentence, why nothing did."""
    probability: float | None = None
    """None if the case has no answer."""
    rival: Cause | None = None
    """The likeliest of those that the state should be ahead of."""
    rival_probability: float | None = None
    is_provisional: bool = False
    """Whether, in this case, its belief or a rival's rests on unfinished tables."""
    action: BestAction | None = None
    """Where the best action is expected. `probability` is then that of taking the option."""

    @property
    def sentence(self) -> str:
        if self.probability is None:
            return self.outcome
        caveat = " Provisional: it rests on unfinished tables." if self.is_provisional else ""
        return f"It {'' if self.action and self.action.awaited else 'is '}{self.outcome}.{caveat}"

    def label(self, network: Network) -> str:
        return f"{self.case.name}: {describe(self.expectation, network)}"


def subject(expectation: Expectation) -> Cause:
    return Cause(expectation.node, expectation.state)


def bounds(expectation: Within) -> tuple[float, float]:
    """The range that passes. A single value may be off by half its last digit, at most 0.05%."""
    low, high = expectation.low, expectation.high
    if low != high or low in (0, 1):
        return low, high
    last_digit = int(Decimal(f"{low:.12g}").as_tuple().exponent)
    half = 10.0 ** min(last_digit, -3) / 2
    return low - half, high + half


class ExpectationChecker:
    """Checks expectations on this network, or on one that differs from it only in its numbers."""

    def __init__(self, network: Network, progress: Progress = UNWATCHED) -> None:
        self._network, self._progress = network, progress
        self._model = network.template or network
        self._causes = marked_causes(self._model)
        self._provisional = ProvisionalBeliefs(network)

    def rivals(self, expectation: Expectation, case: Case) -> list[Cause]:
        """To rank first is to lead the other marked causes or, with none, the node's states.

        With time, causes count at the state's own step, or else at the case's last finding.
        """
        if not isinstance(expectation, Ahead) or is_best_action(expectation, self._network):
            return []
        if expectation.of is not None:
            return [Cause(*expectation.of)]
        own, model = subject(expectation), self._model
        step = latest_step(case.findings if model.locate(own.node)[1] is None else [own.node])
        causes = (each.at(model, step) for each in self._causes)
        return [each for each in causes if each != own] or [
            each for each in Cause(own.node).states(self._network) if each != own
        ]

    def verdicts(self, engine: Engine, cases: Iterable[Case]) -> Iterator[Verdict]:
        """From one propagation for each case that expects something."""
        for case in cases:
            if case.expectations:
                yield from self._of_case(engine, case)

    def _of_case(self, engine: Engine, case: Case) -> list[Verdict]:
        rivals = [self.rivals(each, case) for each in case.expectations]
        nodes = {each.node for each in case.expectations}
        nodes.update(rival.node for some in rivals for rival in some)
        try:
            beliefs = engine.beliefs(case.findings, self._progress, sorted(nodes))
            actions = {
                each: best_action(self._network, beliefs.strategy, each.node)
                for each in case.expectations
                if beliefs.strategy is not None and is_best_action(each, self._network)
            }
        except (FindingError, TooWideError, LimitError, UnorderedDecisionsError) as error:
            reason = unavailable(error).reason
            if isinstance(error, ImpossibleFindingsError) and error.nodes:
                # The engine's own words keep the titles from before a renaming.
                named = listed({key: case.findings[key] for key in error.nodes}, self._network)
                together = " together" if len(error.nodes) > 1 else ""
                reason = f"The model rules out {named}{together}."
            return [Verdict(case, each, False, reason) for each in case.expectations]
        provisional, verdicts = self._provisional.nodes(case.findings), []
        for each, some in zip(case.expectations, rivals, strict=True):
            if each in actions:
                is_unsure = rests_on_unfinished(self._network, provisional)
                verdict = replace(
                    self._best(case, each, actions[each], beliefs), is_provisional=is_unsure
                )
            elif isinstance(each, Within):
                verdict = self._within(case, each, beliefs)
            else:
                verdict = self._ahead(case, each, some, beliefs)
            if provisional and any(about.node in provisional for about in (subject(each), *some)):
                verdict = replace(verdict, is_provisional=True)
            verdicts.append(verdict)
        return verdicts

    def _best(
        self, case: Case, expectation: Expectation, action: BestAction, beliefs: Beliefs
    ) -> Verdict:
        at, text = subject(expectation).position(self._network), action.text
        known = {k: each for k, each in enumerate(action.options.utilities) if each is not None}
        others = [k for k in known if k not in action.best]
        if len(action.best) == 1 and action.best[0] in known and others:
            other = at if at in others else max(others, key=known.__getitem__)
            first, second = utility_texts(
                [known[action.best[0]], known[other]], self._network.utility_unit
            )
            text += f", with {first} against {second} for {action.decision.states[other].label}"
        chance = beliefs.of(expectation.node)[at]
        return Verdict(case, expectation, action.best == (at,), text, chance, action=action)

    def _within(self, case: Case, expectation: Within, beliefs: Beliefs) -> Verdict:
        shares, at = beliefs.of(expectation.node), subject(expectation).position(self._network)
        # In odds, so that 1 − 1e-20 does not pass for certainty.
        chance, rest = shares[at], sum(shares[:at]) + sum(shares[at + 1 :])
        low, high = bounds(expectation)
        is_low = chance * (1 - low) < low * rest * (1 - ROUNDING)
        is_high = chance * (1 - high) * (1 - ROUNDING) > high * rest
        text = percents(shares, fine=True)[at]
        if (is_low or is_high) and chance < 1:
            text = _told_apart(chance, low if is_low else high)[0]
        return Verdict(case, expectation, not (is_low or is_high), text, chance)

    def _ahead(
        self, case: Case, expectation: Ahead, rivals: list[Cause], beliefs: Beliefs
    ) -> Verdict:
        def chance_of(cause: Cause) -> float:
            return cause.chance(self._network, beliefs.of(cause.node))

        chance = chance_of(subject(expectation))
        if not rivals:
            return Verdict(case, expectation, True, percent(chance, fine=True), chance)
        rival = max(rivals, key=chance_of)
        other, name = chance_of(rival), rival.label(self._network)
        is_tie = abs(chance - other) <= ROUNDING * max(chance, other)
        passes = chance > other and not is_tie
        if is_tie:
            text = f"{percent(chance, fine=True)}, tied with {name}"
        else:
            mine, theirs = _told_apart(chance, other)
            text = f"{mine}, {'ahead of' if passes else 'behind'} {name} ({theirs})"
        return Verdict(case, expectation, passes, text, chance, rival, other)


def _told_apart(first: float, second: float) -> tuple[str, str]:
    """Both as percentages, with more digits than usual where they would look alike."""
    texts = percent(first, fine=True), percent(second, fine=True)
    for digits in range(3, 15):
        if texts[0] != texts[1]:
            break
        texts = precise_percent(first, digits), precise_percent(second, digits)
    return texts


def score(verdicts: Sequence[Verdict]) -> str:
    """Such as "2 of 7 expectations fail (3 provisional)"."""
    total, failed = counted(len(verdicts), "expectation"), sum(not v.passes for v in verdicts)
    provisional = sum(verdict.is_provisional for verdict in verdicts)
    if len(verdicts) == 1:
        text = "The expectation fails" if failed else "The expectation passes"
        return f"{text} (provisional)" if provisional else text
    verb = "fails" if failed == 1 else "fail"
    text = f"{failed:,} of {total} {verb}" if failed else f"All {total} pass"
    return f"{text} ({provisional:,} provisional)" if provisional else text
