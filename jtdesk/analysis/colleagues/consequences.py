"""Which of the colleagues' answers would change a diagnosis or a decision.

Each answer takes the place of the model's own numbers in turn, and every case is worked out again.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.colleagues.pooling import Poll
from jtdesk.analysis.decisions.best_action import NOW, has_checks
from jtdesk.analysis.diagnosis.causes import Cause, in_sentence, marked_causes, nodes_of
from jtdesk.engine.engine import Engine
from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.replies.questions import FormQuestion, Numbers
from jtdesk.model.strategy import Policy
from jtdesk.model.unrolling import unroll

_TIE = 1e-9


class Consequence(NamedTuple):
    changes: tuple[str, ...] = ()
    """A sentence for each person and case in which the likeliest cause or a best option differs."""
    shift: float = 0.0
    """The most that the belief in a cause moves."""
    untried: tuple[str, ...] = ()
    """The people whose numbers the recipe cannot take."""


class Consequences(NamedTuple):
    of_questions: dict[FormQuestion, Consequence]
    of_people: dict[str, Consequence]
    """Of all of a person's answers together."""


class _Outcome(NamedTuple):
    chances: dict[Cause, float]
    policies: dict[NodeKey, Policy]


_Outcomes = list[_Outcome | None]
"""For each case; None if it is impossible."""


def trial_cases(network: Network) -> list[tuple[str, Evidence]]:
    """Each set of findings once, with the words that end a sentence about it."""
    cases: list[tuple[str, Evidence]] = []
    for each in (
        *((f"in the case “{case.name}”", case.findings) for case in network.cases),
        *[("with the present findings", network.findings)] * bool(network.findings),
        (
            "with only the complaint" if network.complaint else "before any finding",
            network.complaint,
        ),
    ):
        if all(each[1] != findings for _, findings in cases):
            cases.append(each)
    return cases


def consequences(
    engine: Engine, network: Network, polls: Sequence[Poll], progress: Progress = UNWATCHED
) -> Consequences:
    trials, result = _Trials(engine.fork(), network, progress.silent), Consequences({}, {})
    by_person: defaultdict[str, list[Poll]] = defaultdict(list)
    for done, poll in enumerate(polls):
        progress.advance(done / len(polls))
        tried: dict[Numbers, _Outcomes | None] = {poll.own: trials.own} if poll.own else {}
        for name, opinion in poll.opinions.items():
            by_person[name].append(poll)
            if opinion.numbers not in tried:
                tried[opinion.numbers] = trials.with_answers(name, [poll])
        views = {name: tried[each.numbers] for name, each in poll.opinions.items()}
        result.of_questions[poll.question] = trials.compare(views, has_own=bool(poll.own))
    for name, own in by_person.items():
        if len(own) > 1 and all(poll.own for poll in own):
            result.of_people[name] = trials.compare({name: trials.with_answers(name, own)}, True)
    return result


def by_importance(polls: Sequence[Poll], found: Consequences) -> list[Poll]:
    def importance(poll: Poll) -> tuple[bool, float, float]:
        changes, shift, _ = found.of_questions[poll.question]
        return bool(changes), round(shift, 9), max(poll.spreads)

    return sorted(polls, key=importance, reverse=True)


class _Trials:
    def __init__(self, engine: Engine, network: Network, progress: Progress) -> None:
        self._engine, self._network, self._progress = engine, network, progress
        causes = marked_causes(network)
        # A single cause competes with its own absence.
        self._causes = Cause(causes[0].node).states(network) if len(causes) == 1 else causes
        self._cases = trial_cases(network) if causes or network.decisions else []
        self.own = [self._outcome(findings) for _, findings in self._cases]

    def with_answers(self, name: str, polls: Sequence[Poll]) -> _Outcomes | None:
        """None if a recipe cannot take them."""
        network = self._network.template or self._network
        try:
            for about in dict.fromkeys(poll.about for poll in polls):
                answers = {p.question: p.opinions[name].numbers for p in polls if p.about is about}
                network = define(network, about.node.key, about.with_answers(answers))
            if self._cases:
                self._engine.reload(unroll(network, self._network.now), self._progress)
        except ModelError:
            return None
        return [self._outcome(findings) for _, findings in self._cases]

    def _outcome(self, findings: Evidence) -> _Outcome | None:
        network, causes = self._network, [c for c in self._causes if c.node not in findings]
        if not findings and len(self._cases) > 1:
            causes = []  # Which cause is the commonest is no diagnosis.
        try:
            beliefs = self._engine.beliefs(findings, self._progress, nodes_of(self._causes))
        except FindingError:
            return None
        policies = {}
        if (strategy := beliefs.strategy) is not None:
            policies = {
                key: strategy.policies[key] for key in strategy.order if key not in findings
            }
        for policy in policies.values():
            _ = policy.rows  # Before the engine takes other numbers.
        return _Outcome({c: c.chance(network, beliefs.of(c.node)) for c in causes}, policies)

    def compare(self, views: Mapping[str, _Outcomes | None], has_own: bool) -> Consequence:
        """Each with the model. Where that has only a placeholder, with each other."""
        known = [(name, each) for name, each in views.items() if each is not None]
        pairs = [(("", self.own), each) for each in known] if has_own else combinations(known, 2)
        changes, shift = list[str](), 0.0
        for (at, (case, _)), ((other, before), (name, after)) in product(
            enumerate(self._cases), pairs
        ):
            whose, old, new = f"{name}'s numbers", before[at], after[at]
            whose += f", against {other}'s," if other else ""
            changes += (f"{whose} {each}." for each in self._differences(old, new, case))
            if old and new:
                shift = max([shift, *(abs(p - new.chances[c]) for c, p in old.chances.items())])
        return Consequence(tuple(changes), shift, tuple(n for n in views if views[n] is None))

    def _differences(self, old: _Outcome | None, new: _Outcome | None, case: str) -> Iterator[str]:
        if old is None or new is None:
            if old is not new:
                yield f"make the findings {'impossible' if old else 'possible'}, {case}"
            return
        for key, policy in old.policies.items():
            if difference := self._other_option(policy, new.policies[key]):
                yield f"{difference}, {case}" + f", {NOW}" * has_checks(self._network)
        before, after = _leaders(old.chances), _leaders(new.chances)
        if before and not set(before) & set(after):
            first, second = (in_sentence(each[0].label(self._network)) for each in (after, before))
            yield f"put {first} ahead of {second}, {case}"

    def _other_option(self, old: Policy, new: Policy) -> str:
        """In the likeliest of the situations that both policies can meet."""
        node, was, now = self._network.node, old.rows, new.rows
        if old.parents != new.parents:
            return ""
        chances = np.minimum(was.chances, now.chances) * ~(was.is_best & now.is_best).any(axis=1)
        if not chances[row := int(chances.argmax())] > 0:
            return ""
        family = Family(node(old.decision), tuple(map(node, old.parents)))
        given = family.conditions(row)
        where = f" if {given}" if was.is_possible.sum() > 1 else ""
        first, second = (family.node.states[each.best[row]].label for each in (old, new))
        return f"change the best option for “{family.node.label}” from {first} to {second}{where}"


def _leaders(chances: dict[Cause, float]) -> list[Cause]:
    most = max(chances.values(), default=0)
    return [cause for cause, chance in chances.items() if chance >= most * (1 - _TIE)]
