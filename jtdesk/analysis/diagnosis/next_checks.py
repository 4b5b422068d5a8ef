"""The best next checks as plain values, with where each result would take the cause."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause, marked_causes, nodes_of, open_checks
from jtdesk.analysis.diagnosis.joint_information import joint_information
from jtdesk.analysis.diagnosis.measured_checks import check_rounds, engine_for, outcomes
from jtdesk.analysis.diagnosis.mutual_information import (
    ROUNDING,
    CheckJoints,
    are_joints_affordable,
    check_joints,
)
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.ranking import rank_checks, stated_costs
from jtdesk.analysis.diagnosis.result_effects import SLIGHT, Shift, divergence, is_slight, shift_of
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ImpossibleFindingsError
from jtdesk.model.findings import Evidence, Force, Hold, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import cost_text, joined, share_at


@dataclass(frozen=True)
class CheckResult:
    state: str
    label: str
    chance: float
    after: float | None
    """The probability of the cause that is followed. None if this result cannot occur."""
    new_leader: str | None
    """The label of the cause that this result would put first, if that is another than now."""
    shift: Shift | None
    """Where this result leads. None if it cannot occur."""

    @property
    def text(self) -> str:
        return self.shift.text if self.shift else ""


@dataclass(frozen=True)
class NextCheck:
    node: str
    label: str
    bits: float
    bits_error: float | None
    """The standard error of an estimate. None if the bits are exact."""
    cost: float | None
    cost_text: str
    """Empty if no check of the model has a cost."""
    bits_per_cost: float
    results: list[CheckResult]
    followed: str
    """The label of the cause that the results' `after` is given for."""


@dataclass(frozen=True)
class Advice:
    about: str
    """What the bits are about, in words."""
    is_joint: bool
    """Whether they are about several causes taken together."""
    followed: str
    """The label of the cause that most results are given for: the chosen one, or the leading."""
    checks: list[NextCheck]
    verdict: str
    """A sentence if no check is left, or none could move any cause much; else empty."""
    per_cost: bool
    """Whether costs counted in the order."""
    cost_unit: str
    is_estimate: bool
    """Whether the order rests on estimated bits."""
    is_sampled: bool = False
    """Whether the results are estimates too, because of continuous nodes."""

    @property
    def caveat(self) -> str:
        """For an estimate."""
        if self.is_sampled:
            return "The order and the results are estimated."
        return "The order is estimated; the results are exact."

    @property
    def order(self) -> str:
        """How the checks are ranked, in a sentence."""
        about = "the causes taken together" if self.is_joint else self.about
        price = ", for its cost" if self.per_cost else ""
        return f"Ranked by how much each would tell about {about}{price}."


def advise(
    engine: Engine, network: Network, evidence: Evidence, question: Question, progress: Progress
) -> Advice:
    offered = open_checks(network, evidence, question.rivals(network))
    keys = [key for key in offered if key not in question.skipped]
    found = []
    for some, cut in check_rounds(engine, network, evidence, keys, progress):
        own = engine_for(engine, network, cut, progress)
        found.append(_advise(own, cut, evidence, question, some, progress))
    if len(found) == 1:
        return found[0]
    checks = {network.by_name[check.node].key: check for each in found for check in each.checks}
    ranked = rank_checks(network, keys, [checks[key].bits for key in keys], question.per_cost)
    return replace(
        found[0],
        checks=[checks[each.node] for each in ranked],
        verdict=found[0].verdict if all(each.verdict for each in found) else "",
        is_estimate=any(each.is_estimate for each in found),
        is_sampled=any(each.is_sampled for each in found),
    )


def _advise(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    question: Question,
    keys: list[NodeKey],
    progress: Progress,
) -> Advice:
    causes, targets = question.rivals(network), question.targets(network)
    engine, evidence = engine.after_repairs(evidence, progress)
    with engine.probe(evidence, progress, [*keys, *nodes_of(causes)]) as probe:
        found = check_joints(probe, causes, keys, are_joints_affordable(probe, causes))
        bits, errors = joint_information(probe, evidence, found, targets)
    before = found.before
    leader, asked = leading(before.tolist()), question.causes(network)
    chosen = question.chosen or (asked[0] if len(asked) == 1 else None)
    followed = causes.index(chosen) if chosen else leader
    has_costs = bool(stated_costs(network))
    ranked = rank_checks(network, keys, bits, question.per_cost)
    shown = [network.node(each.node) for each in ranked[: question.detailed]]

    after, is_complete = found.after, True
    # Holds are fitted anew after each finding, so their likelihoods of now would mislead.
    if not found.is_filled or any(isinstance(finding, Hold) for finding in evidence.values()):
        after, is_complete = np.full_like(after, np.nan), len(shown) == len(ranked)
        for node in shown:
            columns = list(beliefs_if_entered(engine, network, evidence, node, causes, progress))
            after[:, found.columns[node.key]] = np.transpose(columns)
    overtakes = (after > after[leader] + ROUNDING).any(axis=0)
    labels = [cause.label(network) for cause in causes]

    is_joint = len(targets) > 1
    own = (
        _followed_causes(found, before, after, followed)
        if is_joint
        else dict.fromkeys(keys, followed)
    )
    named, rows = ([chosen], [followed]) if chosen else (causes, slice(None))

    def results(node: Node) -> Iterator[CheckResult]:
        columns = found.columns[node.key]
        chances, given = found.chances[columns], after[:, columns]
        for name, label, states in outcomes(node, chances, before[rows], given[rows]):
            chance, then = share_at(chances.tolist(), states[0]), given[:, states[0]]
            if len(states) > 1 and (chance := float(chances[states].sum())):
                then = np.minimum(np.nan_to_num(given[:, states]) @ chances[states] / chance, 1)
            known, first, shift = float(then[own[node.key]]), None, None
            if not math.isnan(known):
                shift = shift_of(network, named, before[rows], then[rows])
            if (then > then[leader] + ROUNDING).any():
                first = labels[int(then.argmax())]
            yield CheckResult(name, label, chance, known if shift else None, first, shift)

    checks = [
        NextCheck(
            (node := network.node(each.node)).name,
            node.label,
            each.bits,
            errors.get(node.key),
            each.cost,
            cost_text(each.cost, network.cost_unit) if has_costs else "",
            each.bits_per_cost,
            list(results(node)) if place < len(shown) else [],
            labels[own[node.key]],
        )
        for place, each in enumerate(ranked)
    ]
    verdict = "" if ranked else _what_is_left(network, evidence, question)
    is_settled = is_slight(before, after.T) and is_slight(before[rows], after[rows].T)
    if ranked and is_complete and is_settled and not overtakes.any():
        verdict = (
            "On its own, no remaining check would move any cause by more than "
            f"{100 * SLIGHT:g} percentage points."
        )
    return Advice(
        "all causes" if is_joint else targets[0].label(network),
        is_joint,
        labels[followed],
        checks,
        verdict,
        question.per_cost and has_costs,
        network.cost_unit,
        bool(errors) or not probe.is_exact,
        not probe.is_exact,
    )


def _what_is_left(network: Network, evidence: Evidence, question: Question) -> str:
    """Sentences on what could still be observed, for when no check is left to offer."""
    causes = set(nodes_of([*question.causes(network), *marked_causes(network)]))
    left: dict[str, list[str]] = {}
    for node in network.present_nodes:
        finding = evidence.get(node.key)
        if isinstance(finding, Is | Force) or (node.key in causes and node.check is None):
            continue
        if finding is not None:
            reason = "Still uncertain"
        elif node.key in question.skipped:
            reason = "Skipped"
        else:
            reason = "Causes, so not ranked" if node.key in causes else "Not marked as checks"
        left.setdefault(reason, []).append(node.label)
    lists = [f"{reason}: {joined(left[reason], 5)}." for reason in sorted(left, reverse=True)]
    return " ".join(
        ["No further check is suggested." if left else "Nothing is left to check.", *lists]
    )


def _followed_causes(
    found: CheckJoints, before: Floats, after: Floats, leader: int
) -> dict[NodeKey, int]:
    """For each check, the leading cause, unless it tells over twice as much about another."""
    told = np.empty((len(before), len(found.checks)))
    for at, row in enumerate(after):  # All at once would not stay in the cache.
        by_result = np.fmax(divergence(row, before[at : at + 1]), 0) * found.chances
        told[at] = np.add.reduceat(by_result, found.starts[:-1])
    is_other = told.max(axis=0) > 2 * told[leader] + ROUNDING
    firsts = np.where(is_other, told.argmax(axis=0), leader)
    return dict(zip(found.checks, firsts.tolist(), strict=True))


def leading(chances: Sequence[float]) -> int:
    """The position of the highest. Of several that only rounding tells apart, the first."""
    lowest = max(chances) * (1 - 1e-11)
    return next(at for at, chance in enumerate(chances) if chance >= lowest)


def beliefs_if_entered(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    check: Node,
    causes: list[Cause],
    progress: Progress,
) -> Iterator[list[float]]:
    """For each result, the probability of each cause once that result is entered."""
    nodes = nodes_of(causes)
    for state in check.state_keys:
        try:
            beliefs = engine.beliefs({**evidence, check.key: Is(state)}, progress, nodes)
        except ImpossibleFindingsError:
            yield [math.nan] * len(causes)
        else:
            yield [cause.chance(network, beliefs.of(cause.node)) for cause in causes]
