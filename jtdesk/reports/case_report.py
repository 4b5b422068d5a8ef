"""The facts of a case report: findings, ranked causes, why, next checks and what to do."""

import heapq
import math
from dataclasses import replace
from typing import NamedTuple

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.decisions.advice_scope import guides_checks, possible_checks
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.decisions.best_action import BestAction, next_action, rests_on_unfinished
from jtdesk.analysis.diagnosis.cause_list import Entry, causes_title, entry_label, left_out, listed
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.full_diagnosis import (
    CauseTotal,
    Diagnosis,
    Unavailable,
    diagnose,
    exact_part,
    unavailable,
)
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.why import Impact, Why
from jtdesk.analysis.repairs.advice import Troubleshooting, has_plan, troubleshoot
from jtdesk.layout.density_curve import curve_of
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.findings import Finding, Hold, Is, Likelihood, state_weights, summary
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.model.progress import Progress
from jtdesk.model.repairs import earlier_readings
from jtdesk.model.unrolling import latest_step
from jtdesk.reports.over_time import over_time
from jtdesk.reports.snapshot import Snapshot
from jtdesk.reports.tables import share_text
from jtdesk.reports.templating import Report
from jtdesk.reports.version_label import version_label
from jtdesk.text.phrases import percent, percents
from jtdesk.text.policies import told_policies
from jtdesk.text.typed_findings import as_report
from jtdesk.text.utilities import utility_texts

_ON_PAPER, _ON_SCREEN = (8, 8, 3), (20, None, 8)
"""The most causes, reasons and checks. On paper, an ordinary case then fits on one page."""
_MOST_MOVED, _MOST_NUMBERS = 8, 12
_LEAST_MOVE = 0.005
_MOST_RULES = 6


class _BeliefRow(NamedTuple):
    label: str
    share: float
    text: str
    prior: float | None
    prior_text: str
    is_provisional: bool


class _ImpactRow(NamedTuple):
    finding: str
    reach: float
    """From -1, the strongest against, to 1."""
    effect: str
    ratio: str
    without: str


class _DecisionFacts(NamedTuple):
    action: BestAction | None
    """None once every decision is taken."""
    expected: str
    options: list[tuple[str, str, bool]]
    """Each one's name, its expected utility, and whether it is best."""
    is_provisional: bool
    later: list[tuple[str, list[str]]]
    """Each later decision, with the sentences of its policy."""


def case_report(
    snapshot: Snapshot, question: Question, case: str, on_paper: bool, progress: Progress
) -> Report:
    """`case` is a name for the findings, or empty. Raises if they have no beliefs."""
    network, beliefs = snapshot.network, snapshot.beliefs
    if beliefs is None:
        raise snapshot.problem or AssertionError
    _, before = snapshot.solve({})
    prior = before if isinstance(before, Beliefs) else None
    most_causes, most_reasons, most_checks = _ON_PAPER if on_paper else _ON_SCREEN
    causes, found = question.causes(network), None
    if causes:
        asked = replace(question, detailed=most_checks)
        found = diagnose(
            snapshot.engine(snapshot.method), network, snapshot.findings, asked, progress
        )
    entries = listed(found.causes, found.totals, most_causes, found.causes[:1]) if found else []
    moved = _moved(snapshot, beliefs, prior, causes) if prior is not None else []
    charts, happened = over_time(snapshot, progress)
    facts = {
        "case": case,
        "happened": happened,
        "has_chart": charts is not None,
        "findings": [
            (network.node(key).label, _in_full(finding, network.node(key)))
            for key, finding in sorted(
                snapshot.findings.items(), key=lambda it: latest_step(it[:1])
            )
        ]
        + [
            (
                f"{network.node(key).label} (before repairing {network.node(cause).label})",
                _in_full(finding, network.node(key)),
            )
            for cause, key, finding in earlier_readings(snapshot.findings)
        ],
        "found": found,
        "missing": _missing(found) if found else {},
        "causes_title": causes_title(found.causes, found.totals) if found else "",
        "causes": [
            _belief(snapshot, beliefs, prior, _states(network, each, causes), entry_label(each))
            for each in entries
        ],
        "other_causes": left_out(found.causes, entries) if found else 0,
        "moved": [_belief(snapshot, beliefs, prior, [each], each.label(network)) for each in moved],
        "numbers": _numbers(snapshot, prior),
        "reasons": _reasons(found.why) if found and isinstance(found.why, Why) else [],
        "most_reasons": most_reasons,
        "most_checks": most_checks,
        "version": version_label(network.template or network),
        "plan": _plan(snapshot, most_checks, progress),
        "decision": _decision(snapshot, beliefs),
        "what_to_do": _what_to_do(snapshot, replace(question, detailed=most_checks), progress),
        "guides_checks": guides_checks(network, snapshot.findings, question),
        "has_checks": bool(network.decisions and possible_checks(network, snapshot.findings)),
    }
    return Report("Case report", "case.html", snapshot, facts, is_brief=True, charts=charts)


def _decision(snapshot: Snapshot, beliefs: Beliefs) -> _DecisionFacts | None:
    network, strategy = snapshot.network, beliefs.strategy
    if strategy is None or not (network.decisions and network.utilities):
        return None
    action = next_action(network, strategy)
    utilities = action.options.utilities if action else ()
    known = [strategy.expected_utility, *(each for each in utilities if each is not None)]
    texts = iter("≈" * (not strategy.exact) + t for t in utility_texts(known, network.utility_unit))
    expected = next(texts)
    options = (
        [
            (state.label, "not possible" if each is None else next(texts), at in action.best)
            for at, (state, each) in enumerate(zip(action.decision.states, utilities, strict=True))
        ]
        if action
        else []
    )
    is_provisional = rests_on_unfinished(network, snapshot.provisional)
    later = strategy.order[strategy.order.index(action.decision.key) + 1 :] if action else ()
    told = told_policies(network, (strategy.policies[key] for key in later), _MOST_RULES)
    return _DecisionFacts(action, expected, options, is_provisional, told)


def _what_to_do(snapshot: Snapshot, question: Question, progress: Progress) -> WhatToDo | None:
    if not snapshot.network.decisions:
        return None
    asked = snapshot.network, snapshot.findings, question
    found = exact_part(what_to_do, *asked)(snapshot.engine(), progress)
    return found if isinstance(found, WhatToDo) and found.action else None


def _plan(
    snapshot: Snapshot, detailed: int, progress: Progress
) -> Troubleshooting | Unavailable | None:
    if not has_plan(snapshot.network, snapshot.findings):
        return None
    try:
        return troubleshoot(snapshot.engine(), snapshot.findings, progress, detailed=detailed)
    except CancelledError:
        raise
    except JtdeskError as error:
        return unavailable(error)


def _in_full(finding: Finding, node: Node) -> str:
    text = summary(finding, node)
    if isinstance(finding, Is) and finding.measured is not None and not node.is_continuous:
        return f"{text} ({node.state(finding.state).label})"
    if isinstance(finding, Likelihood) and (report := as_report(finding, node)):
        said, right = node.states[report[0]].label, share_text(report[1])
        return f"{said}, by a report that is right {right} of the time"
    if isinstance(finding, Hold | Likelihood):
        weights = zip(node.states, state_weights(finding, node), strict=True)
        number = share_text if isinstance(finding, Hold) else "{:.4g}".format
        lead = "held at" if isinstance(finding, Hold) else "an unreliable report, with likelihoods"
        return f"{lead} {', '.join(f'{state.label} {number(each)}' for state, each in weights)}"
    return text


def _missing(found: Diagnosis) -> dict[str, str]:
    """For each part that could not be worked out, the reason."""
    return {name: p.reason for name, p in vars(found).items() if isinstance(p, Unavailable)}


def _states(network: Network, entry: Entry, causes: list[Cause]) -> list[Cause]:
    if isinstance(entry, CauseTotal):
        return [each for each in causes if each.node == network.by_name[entry.node].key]
    return list(filter(None, [entry.cause(network)]))


def _belief(
    snapshot: Snapshot, beliefs: Beliefs, prior: Beliefs | None, states: list[Cause], label: str
) -> _BeliefRow:
    """The belief in any of these states of one node."""
    node, places = states[0].node, {each.position(snapshot.network) for each in states}

    def figure(source: Beliefs) -> tuple[float, str]:
        shares, is_exact = source.of(node), source.exact
        share = math.fsum(shares[at] for at in places)
        rest = math.fsum(each for at, each in enumerate(shares) if at not in places)
        text = percents([share, rest], exact=is_exact)[0]
        return share, text if is_exact else f"≈{text}"

    (share, text), (was, was_text) = (
        figure(beliefs),
        figure(prior) if prior is not None else (None, ""),
    )
    return _BeliefRow(label, share, text, was, was_text, node in snapshot.provisional)


def _moved(
    snapshot: Snapshot, beliefs: Beliefs, prior: Beliefs, causes: list[Cause]
) -> list[Cause]:
    """Among the other nodes, the states that the findings raised most."""
    closed, gains = snapshot.findings.keys() | {cause.node for cause in causes}, {}
    for node in snapshot.network.present_nodes:
        now, before = beliefs.of(node.key), prior.of(node.key)
        gain, key = max(
            (a - b, key) for a, b, key in zip(now, before, node.state_keys, strict=True)
        )
        is_belief = node.kind is NodeKind.CHANCE and not node.is_continuous
        if node.key not in closed and is_belief and gain >= _LEAST_MOVE:
            gains[Cause(node.key, key)] = gain
    return heapq.nlargest(_MOST_MOVED, gains, key=gains.__getitem__)


def _numbers(snapshot: Snapshot, prior: Beliefs | None) -> list[tuple[str, str, str, str]]:
    """The continuous nodes that the findings moved most: name, prior, range and belief now."""
    rows = []
    for node in snapshot.network.present_nodes:
        now, was = curve_of(node, snapshot.beliefs), curve_of(node, prior)
        if now and not (now.is_certain and node.key in snapshot.findings):
            move = abs(now.density.mean - was.density.mean) / (was.density.sd or 1) if was else 0
            mark = " (provisional)" if node.key in snapshot.provisional else ""
            texts = node.label + mark, was.spread if was else "", now.facts[-1][1], now.spread
            rows.append((move, texts))
    return [texts for _, texts in heapq.nlargest(_MOST_NUMBERS, rows, key=lambda row: row[0])]


def _reasons(why: Why) -> list[_ImpactRow]:
    sizes = [abs(each.log_odds) for each in why.impact if math.isfinite(each.log_odds)]
    longest = max([math.log(2), *sizes])

    def reason(impact: Impact) -> _ImpactRow:
        ratio = (
            impact.ratio_text if impact.is_observed else f"{impact.ratio_name} {impact.ratio_text}"
        )
        return _ImpactRow(
            impact.finding,
            max(-1, min(impact.log_odds / longest, 1)) if impact.has_own_weight else 0,
            impact.effect_text,
            ratio if impact.has_own_weight else "–",
            percent(impact.without[why.state]) if impact.without else "–",
        )

    return [reason(each) for each in why.impact]
