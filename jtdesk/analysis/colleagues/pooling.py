"""Colleagues' answers side by side, and their weighted mean (the linear opinion pool)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.replies.applicability import change_of_row, renamings
from jtdesk.model.replies.questions import FormQuestion, NodeQuestions, Numbers
from jtdesk.model.reply import QUARTILES, Estimate, Questionnaire
from jtdesk.model.table import RowStatus
from jtdesk.text.phrases import counted, plural

Weights = Mapping[str, float]


class Opinion(NamedTuple):
    numbers: Numbers
    """In the present order of the states."""
    note: str
    filled: Questionnaire


@dataclass(frozen=True, eq=False)
class Poll:
    """One question, with each colleague's latest answer."""

    about: NodeQuestions
    question: FormQuestion
    own: Numbers | None
    opinions: dict[str, Opinion]

    @cached_property
    def spreads(self) -> list[float]:
        """For each of the numbers, how far apart the answers and the model are."""
        every = [each.numbers for each in self.opinions.values()] + [self.own] * bool(self.own)
        table = np.array(every)
        whole = np.ptp(table) if self.about.measure == QUARTILES else 1
        return list(np.ptp(table, axis=0) / whole)

    @property
    def renamings(self) -> list[str]:
        network, keys = self.about.network, [self.question.node, *self.about.node.parents]
        each = (renamings(network, opinion.filled.seen, keys) for opinion in self.opinions.values())
        return list(dict.fromkeys(sentence for some in each for sentence in some))

    def pool(self, weights: Weights, own_weight: float = 0) -> Numbers | None:
        """None if no colleague who answered has any weight."""
        pairs = [(each.numbers, weights.get(name, 0)) for name, each in self.opinions.items()]
        if not any(weight for _, weight in pairs):
            return None
        numbers, shares = zip(*pairs, *([(self.own, own_weight)] if self.own else []), strict=True)
        mean = np.average(numbers, axis=0, weights=shares)
        # Rounding must not take it past what everybody said.
        return tuple(np.clip(mean, np.min(numbers, axis=0), np.max(numbers, axis=0)).tolist())


class SetAside(NamedTuple):
    filled: Questionnaire
    estimate: Estimate
    reason: str


def weights_of(network: Network) -> dict[str, float]:
    return {each.author: each.weight for each in network.questionnaires}


def gather(network: Network, progress: Progress = UNWATCHED) -> tuple[list[Poll], list[SetAside]]:
    """The answers that fit the model as it is now, in its order; and those that do not."""
    about = cache(partial(NodeQuestions, network))
    opinions: defaultdict[FormQuestion, dict[str, Opinion]] = defaultdict(dict)
    aside = []
    for filled in sorted(network.questionnaires, key=lambda each: each.time):
        changes: dict[object, str] = {}
        for estimate in filled.estimates:
            progress.check()
            key, given = estimate.node, estimate.given
            if (family := (key, *(each.node for each in given))) not in changes:
                changes[family] = change_of_row(network, filled.seen, key, given)
            if changes[family] or (question := about(key).answered_by(estimate)) is None:
                reason = changes[family] or "The node's recipe no longer asks this question."
                aside.append(SetAside(filled, estimate, reason))
                continue
            numbers = estimate.numbers
            if estimate.measure != QUARTILES:
                shares = dict(zip(dict(filled.seen[key].states), numbers, strict=True))
                numbers = tuple(shares[state] for state in network.node(key).state_keys)
            opinions[question][filled.author] = Opinion(numbers, estimate.note, filled)
    questions = sorted(opinions, key=lambda each: network.index[each.node])
    return [Poll(about(q.node), q, about(q.node).own(q), opinions[q]) for q in questions], aside


class Pooled(NamedTuple):
    network: Network
    question_count: int
    cautions: list[str]


def pooled(network: Network, polls: Iterable[Poll], weights: Weights, own_weight: float) -> Pooled:
    """The polls were gathered from a network with these nodes. Rows' sources name nobody."""
    by_node: defaultdict[NodeKey, dict[Poll, Numbers]] = defaultdict(dict)
    for poll in polls:
        if (numbers := poll.pool(weights, own_weight)) is not None:
            by_node[poll.question.node][poll] = numbers
    count, cautions = 0, list[str]()
    for key, pools in by_node.items():
        about = next(iter(pools)).about
        name, answers = f"“{about.node.label}”", {p.question: each for p, each in pools.items()}
        sources = [_source(poll, weights, own_weight) for poll in pools]
        try:
            network = define(network, key, about.with_answers(answers, sources))
        except ModelError as error:
            cautions.append(f"{name} is left as it is. {error}")
            continue
        count += len(answers)
        cautions += (f"{name} {each}" for each in _cautions(about, network, answers))
        cautions += (each for poll in pools for each in poll.renamings)
    return Pooled(network, count, list(dict.fromkeys(cautions)))


def _source(poll: Poll, weights: Weights, own_weight: float) -> str:
    count = sum(weights[name] > 0 for name in poll.opinions)
    own = " and the earlier numbers" if own_weight and poll.own else ""
    return f"Pooled from the {plural(count, 'estimate')} of {counted(count, 'expert')}{own}"


def _cautions(old: NodeQuestions, result: Network, pools: dict[FormQuestion, Numbers]) -> list[str]:
    cautions, new = [], NodeQuestions(result, old.node.key)
    if old.loses_recipe:
        cautions.append(f"becomes a plain table, in place of {old.node.definition.noun}.")
    if measured := [*map(old.status, pools)].count(RowStatus.MEASURED):
        cautions.append(f"has {counted(measured, 'row')} from data, which the pool replaces.")
    if len(new.node.expressions) < len(old.node.expressions):
        cautions.append("has numbers that will no longer follow their named parameters.")
    missed = sum(not np.allclose(new.own(q) or each, each, atol=1e-9) for q, each in pools.items())
    if missed:
        cautions.append(
            f"cannot follow the pool in {counted(missed, 'row')}: in a noisy gate, no cause makes "
            "an effect rarer than it is without any. It comes as near as it can."
        )
    return cautions
