"""Working out what to do. All of it comes from one `Lookahead`, so that its parts agree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.decisions import advice_scope
from jtdesk.analysis.decisions.advice import ActionBand, CheckWorth, ResultAction, WhatToDo
from jtdesk.analysis.decisions.utilities_after_checks import Prospects
from jtdesk.analysis.decisions.wording import (
    TEST_FIRST,
    action_text,
    asked,
    distinct_percents,
    threshold_sentence,
)
from jtdesk.analysis.diagnosis.causes import Cause, in_sentence, nodes_of
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.ranking import stated_costs
from jtdesk.engine.engine import Engine
from jtdesk.model.decisions.utility import LARGEST
from jtdesk.model.errors import ImpossibleFindingsError
from jtdesk.model.findings import Evidence, Hold, Is
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import range_text, reaches
from jtdesk.model.progress import Progress
from jtdesk.model.strategy import Options, Strategy
from jtdesk.text.phrases import cost_text, joined, percent, share_at
from jtdesk.text.policies import deciding_parents
from jtdesk.text.utilities import utility_text

_SMALL_TREE = 1e5
"""Entries. Up to here, each result that is shown gets the advice that entering it would bring."""
_MOST_ENTERED = 60
_UNLESS = ", unless more checks pay"
"""For any other result, after which only one check was weighed."""


class _Step(NamedTuple):
    """What comes next: a check or else an option, or neither if what is awaited was skipped."""

    check: Node | None = None
    option: int | None = None
    is_final: bool = True
    """False if two more checks might still pay together."""


def what_to_do(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    question: Question,
    progress: Progress,
    is_brief: bool = False,
) -> WhatToDo | None:
    """None unless a decision is still to be made.

    If it `is_brief`, the step after each result is left open, which saves nine tenths of the work.
    """
    if not advice_scope.has_choice(network, evidence):
        return None
    return _Adviser(engine, network, evidence, question, progress, is_brief).advice()


class _Adviser:
    def __init__(
        self,
        engine: Engine,
        network: Network,
        evidence: Evidence,
        question: Question,
        progress: Progress,
        is_brief: bool,
    ) -> None:
        self._engine, self._network, self._evidence = engine, network, evidence
        self._question, self._progress, self._is_brief = question, progress, is_brief
        self._decision = advice_scope.next_decision(network, evidence)
        is_small = engine.tree is not None and engine.tree.entries <= _SMALL_TREE
        self._entries_left, self._least_gain = _MOST_ENTERED if is_small else 0, 0.0
        self._cause: Cause | None = None

    def _prospects(
        self, evidence: Evidence, options: Options, cause: Cause | None = None
    ) -> Prospects:
        possible = advice_scope.possible_checks(self._network, evidence)
        keys = [key for key in possible if key not in self._question.skipped]
        return Prospects(
            self._engine, self._network, evidence, options, keys, cause, self._progress
        )

    def _awaited(self, strategy: Strategy) -> list[Node]:
        """What the decision will know and hangs on, but has not been entered."""
        unknown = strategy.options[self._decision.key].unknown
        policy = strategy.policies[self._decision.key]
        deciding = deciding_parents(self._network, policy) if unknown else []
        return [self._network.node(key) for key in deciding if key in unknown]

    def _likeliest_cause(self, evidence: Evidence, options: Options) -> Cause | None:
        """With a later decision, the policy would shift with the cause and no band be exact."""
        network = self._network
        is_last = sum(not advice_scope.is_settled(n.key, evidence) for n in network.decisions) == 1
        is_last = is_last and not options.unknown
        causes = advice_scope.asked_causes(network, self._question) if is_last else []
        causes = advice_scope.bearing_on_utility(network, evidence, causes)
        if len(causes) < 2:
            return next(iter(causes), None)
        beliefs = self._engine.beliefs(evidence, self._progress, nodes_of(causes))
        return max(causes, key=lambda each: round(each.chance(network, beliefs.of(each.node)), 12))

    def advice(self) -> WhatToDo:
        network, decision = self._network, self._decision
        found = WhatToDo(
            *(decision.name, decision.label, None, None, "", "", None, None, [], "", []),
            unit=network.utility_unit,
            caveats=[*filter(None, [advice_scope.missed_notice(network, self._evidence)])],
        )
        strategy = self._engine.decide(self._evidence, self._progress)
        if awaited := self._awaited(strategy):
            return self._while_waiting(found, awaited)
        if not strategy.exact:
            self._entries_left = 0
        options = strategy.options[decision.key]
        cause = self._likeliest_cause(self._evidence, options)
        prospects = self._prospects(self._evidence, options, cause)
        self._cause = cause if len(prospects.shares) > 1 else None
        self._least_gain = prospects.lookahead.least_gain()
        checks, best = list(self._checks(prospects)), [decision.states[at] for at in options.best]
        # A blank table changes no action, but that says nothing about the check.
        idle = (network.by_name[each.node] for each in checks if not each.changes_action)
        unjudged = {node.name: node.label for node in idle if network.is_unfinished(node)}
        first = next((each for each in checks if each.is_worth_making), None)
        headline = TEST_FIRST if first else " or ".join(each.label for each in best)
        found = replace(
            found,
            action=best[0].name,
            first_check=first.node if first else None,
            headline=headline,
            sentence=f"{asked(decision.label)} {headline}.",
            checks=[each for each in checks if each.node not in unjudged],
            caveats=[*found.caveats, *self._caveats(prospects, strategy.exact, unjudged)],
        )
        return self._with_bands(found, prospects) if self._cause else found

    def _caveats(
        self, prospects: Prospects, is_exact: bool, unjudged: dict[str, str]
    ) -> Iterator[str]:
        if unjudged:
            yield f"Not judged, for lack of numbers: {joined([*unjudged.values()], 4)}."
        if any(node.definition.is_provisional for node in self._network.utilities):
            yield "Provisional: some outcomes are not filled in, and count as 0."
        if self._network.utility_per_cost is None and any(node.cost for node in prospects.checks):
            yield "The checks' costs do not count yet: see Harms and benefits."
        if self._cause and isinstance(self._evidence.get(self._cause.node), Hold):
            yield "No result can move the cause until you retract its held probability."
        if not is_exact:
            yield "This rests on estimates, since continuous nodes are sampled."

    def _with_bands(self, found: WhatToDo, prospects: Prospects) -> WhatToDo:
        assert self._cause is not None
        cause, options = self._cause.label(self._network), self._decision.states
        bands, now = prospects.lookahead.bands(), share_at(prospects.shares.tolist(), 0)
        figure = distinct_percents([now, *(each.high for each in bands[:-1])])[0]
        lead = f"{found.label} With" if found.label.endswith("?") else f"{found.label}, with"
        sentence = f"{lead} {in_sentence(cause)} at {figure}: {found.headline}."
        found = replace(found, sentence=sentence, cause=cause, probability=now)
        if found.is_gain_slight:
            return found  # The exact bands would say "test first".
        return replace(
            found,
            bands=[
                ActionBand(low, high, None, TEST_FIRST)
                if at is None
                else ActionBand(low, high, options[at].name, options[at].label)
                for low, high, at in bands
            ],
            thresholds=threshold_sentence(cause, [each.label for each in options], bands),
        )

    def _while_waiting(self, found: WhatToDo, awaited: list[Node]) -> WhatToDo:
        checks: list[CheckWorth] = []
        for node in awaited:
            if node.key not in self._question.skipped:
                results = list(self._awaited_results(node)) if not checks else []
                cost, words = self._cost_text(node), ("needed", "It is known before deciding.")
                checks.append(
                    CheckWorth(node.name, node.label, None, None, cost, True, True, *words, results)
                )
        names = joined([node.label for node in awaited], 4)
        best = advice_scope.best_without_awaited(
            self._engine, self._evidence, self._decision, self._progress
        )
        without, lead = " or ".join(each.label for each in best), asked(self._decision.label)
        if not checks:
            sentence = f"{lead} {without}, without knowing {names}."
            return replace(found, action=best[0].name, headline=without, sentence=sentence)
        them = "it" if len(awaited) == 1 else "them"
        sentence = f"{lead} Enter {names} first. If you must do without {them}: {without}."
        return replace(found, first_check=checks[0].node, sentence=sentence, checks=checks)

    def _awaited_results(self, node: Node) -> Iterator[ResultAction]:
        if self._question.detailed != 0:
            chances = self._engine.beliefs(self._evidence, self._progress, [node.key]).of(node.key)
            for state, chance in zip(node.states, chances, strict=True):
                step = self._step_after({node.key: Is(state.key)}) if chance else None
                yield self._result(state.name, state.label, chance, None, step)

    def _cost_text(self, node: Node) -> str:
        network = self._network
        return cost_text(node.cost, network.cost_unit) if stated_costs(network) else ""

    def _checks(self, prospects: Prospects) -> Iterator[CheckWorth]:
        net, gross, matters = prospects.lookahead.worth(prospects.shares)
        nexts = prospects.lookahead.next_checks(prospects.shares, self._least_gain).tolist()
        order = _best_first(prospects, net.tolist(), matters.tolist())
        detailed, unit = self._question.detailed, self._network.utility_unit
        for place, at in enumerate(order):
            node, worth = prospects.checks[at], float(net[at])
            is_shown = matters[at] and (detailed is None or place < detailed)
            note, summary = "", "It cannot change the action."
            if is_advised := worth > self._least_gain:
                note = f"gains {utility_text(worth, unit, 2)}" if worth < LARGEST else "needed"
                summary = (
                    f"On average, starting with this check {note} over acting now, after costs "
                    "and harms. That includes one further check, where it would pay."
                )
                if worth >= LARGEST:
                    summary = "Without it, a forbidden outcome cannot be avoided."
            elif worth > 0:
                note = "gains almost nothing"
                summary = (
                    f"On average it gains {utility_text(worth, unit, 2)}, which is under a "
                    "thousandth of what a wrong action costs."
                )
            elif matters[at]:
                note = "not worth it now"
                summary = "It could change the action, but it is better to do without it for now."
            yield CheckWorth(
                *(node.name, node.label, worth, float(gross[at]), self._cost_text(node)),
                *(bool(matters[at]), is_advised, note, summary),
                list(self._results(prospects, at, nexts)) if is_shown else [],
            )

    def _results(self, prospects: Prospects, at: int, nexts: list[int]) -> Iterator[ResultAction]:
        node, ahead, shares = prospects.checks[at], prospects.lookahead, prospects.shares
        columns = slice(*ahead.starts[at : at + 2])
        joint = shares[:, None] * ahead.chances[:, columns]
        options = np.tensordot(shares, ahead.after_one[:, columns], 1).argmax(axis=1).tolist()
        others = set(range(len(prospects.checks))) - {at}
        is_final = len(others) < 2 and others <= set(ahead.seconds.tolist())
        steps = [
            _Step(None, option, is_final) if check < 0 else _Step(prospects.checks[check])
            for check, option in zip(nexts[columns], options, strict=True)
        ]
        for name, label, states in _grouped(node, steps, joint.sum(axis=0).tolist()):
            rows = joint[:, states].sum(axis=1)
            chance, step, after = float(rows.sum()), steps[states[0]], None
            if chance and self._cause:
                after = share_at((rows / chance).tolist(), 0)
            if chance and self._entries_left and not self._network.node(node.key).is_continuous:
                self._entries_left -= 1
                entered = {node.key: Is(node.state_keys[states[0]])}
                try:
                    step, after = self._step_after(entered), self._cause_after(entered)
                except ImpossibleFindingsError:  # Under a hold.
                    chance = 0.0
            yield self._result(name, label, chance, after, step if chance else None)

    def _step_after(self, entered: dict[NodeKey, Is]) -> _Step:
        """It looks two checks ahead again, just as the advice will once this is entered."""
        if self._is_brief:
            return _Step()
        evidence = {**self._evidence, **entered}
        strategy = self._engine.decide(evidence, self._progress)
        if awaited := self._awaited(strategy):
            return _Step(awaited[0])
        options = strategy.options[self._decision.key]
        # A cause doubles the work, and a result seldom changes what a mistake costs.
        cause = None if self._cause else self._likeliest_cause(evidence, options)
        prospects = self._prospects(evidence, options, cause)
        least = self._least_gain if self._cause else prospects.lookahead.least_gain()
        net, _, matters = prospects.lookahead.worth(prospects.shares)
        if net.max(initial=0) > least:
            return _Step(
                prospects.checks[_best_first(prospects, net.tolist(), matters.tolist())[0]]
            )
        return _Step(None, options.best[0])

    def _cause_after(self, entered: dict[NodeKey, Is]) -> float | None:
        if (cause := self._cause) is None:
            return None
        beliefs = self._engine.beliefs({**self._evidence, **entered}, self._progress, [cause.node])
        return cause.chance(self._network, beliefs.of(cause.node))

    def _result(
        self, name: str, label: str, chance: float, after: float | None, step: _Step | None
    ) -> ResultAction:
        action = next_check = None
        text = ""
        if step and self._is_brief:
            text = "…"
        elif step and step.check:
            next_check, text = step.check.name, f"check {step.check.label} next"
        elif step and step.option is not None:
            action = self._decision.states[step.option].name
            text = action_text(self._decision, step.option) + ("" if step.is_final else _UNLESS)
        if text and self._cause and after is not None:
            text = f"{in_sentence(self._cause.label(self._network))} {percent(after)}: {text}"
        return ResultAction(name, label, chance, after, action, next_check, text)


def _best_first(prospects: Prospects, net: list[float], matters: list[bool]) -> list[int]:
    """Of checks that only rounding tells apart, the cheaper, and then the first in the model."""

    def rank(at: int) -> tuple[bool, float, float]:
        return not matters[at], -float(f"{net[at]:.8e}"), prospects.checks[at].cost or 0

    return sorted(range(len(net)), key=rank)


def _grouped(
    node: Node, steps: list[_Step], chances: list[float]
) -> Iterator[tuple[str, str, list[int]]]:
    """The states or, of a continuous check, each range whose values all lead to one step."""
    if not node.is_continuous or len(node.states) == 1:
        yield from ((state.name, state.label, [at]) for at, state in enumerate(node.states))
        return
    intervals = [reaches(node)[key] for key in node.state_keys]
    order = sorted((at for at, p in enumerate(chances) if p), key=intervals.__getitem__)
    for _, same in groupby(order, steps.__getitem__):
        states = list(same)
        known = Range(intervals[states[0]][0], intervals[states[-1]][1], True, False)
        # The action changes somewhere near the end of the range, not just at it.
        yield range_text(known, ""), f"roughly {range_text(known, node.unit)}", states
