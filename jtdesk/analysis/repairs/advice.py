"""What to do about a complaint, as plain values and sentences."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from jtdesk.analysis.decisions.chance_network import chance_network
from jtdesk.analysis.diagnosis.causes import marked_causes, nodes_of, standing_complaint
from jtdesk.analysis.diagnosis.full_diagnosis import RankedCause, rank_causes
from jtdesk.analysis.diagnosis.next_checks import CheckResult, beliefs_if_entered
from jtdesk.analysis.diagnosis.result_effects import shift_of
from jtdesk.analysis.repairs.binning import with_tables
from jtdesk.analysis.repairs.machine_states import WorldMaker
from jtdesk.analysis.repairs.planning import Plan, plan
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.model.decisions.undecided import refuse_undecided
from jtdesk.model.errors import FindingError, JtdeskError
from jtdesk.model.findings import Evidence, Force, repairs_in, state_weights
from jtdesk.model.named_findings import node_named
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.repairs import healthy_state, redrawn, with_repair
from jtdesk.model.unrolling import present_name
from jtdesk.text.phrases import cost_text, joined, percent, share_at

_NOTABLE = 0.0005
"""A smaller chance that the complaint stays is left unsaid."""


@dataclass(frozen=True)
class Step:
    kind: Literal["check", "repair"]
    node: str
    label: str
    cost: float
    cost_text: str
    probability: float | None
    """For a repair, that its cause is at fault."""
    results: list[CheckResult]
    """For the first few checks, unless they are continuous."""


@dataclass(frozen=True)
class Troubleshooting:
    causes: list[RankedCause]
    steps: list[Step]
    expected_cost: float
    """Until the complaint is gone, or no repair is left that could help."""
    complaint_stays: float
    is_optimal: bool
    summary: str
    notes: list[str]
    """What the plan leaves out."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "causes": [_fields(c, "node", "state", "label", "probability") for c in self.causes],
            "steps": [_fields(each, "kind", "node", "label", "cost") for each in self.steps],
            **_fields(self, "expected_cost", "complaint_stays", "is_optimal", "summary", "notes"),
        }


def _fields(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def is_repairable(node: Node) -> bool:
    return node.repair_cost is not None and healthy_state(node) is not None


def has_plan(network: Network, evidence: Evidence) -> bool:
    """Whether the window has repairs to advise on, or to tell the end of."""
    is_begun = standing_complaint(network, evidence) or repairs_in(evidence)
    is_set = any(key in evidence for key in network.complaint)
    return bool(is_begun) and is_set and any(map(is_repairable, network.nodes))


def is_gone(network: Network, evidence: Evidence) -> bool:
    """Whether the findings rule the complaint out."""
    for key, complaint in network.complaint.items():
        if key in evidence:
            node = network.node(key)
            return not state_weights(evidence[key], node)[node.state_positions[complaint.state]]
    return False


def after_failed_repairs(network: Network, evidence: Evidence, names: Iterable[str]) -> Evidence:
    """The findings with the complaint, once each of these was repaired and it stayed."""
    if not network.complaint or network.is_undirected:
        raise JtdeskError(
            "The model has no complaint, the finding that starts every case. Choose one in the "
            "window's Diagnosis panel, or give a fault sheet a row “Complaint” with an x under it."
        )
    if not any(map(is_repairable, network.nodes)):
        raise JtdeskError("No cause in the model has a repair cost, so there is nothing to plan.")
    if not is_gone(network, evidence):
        evidence = {**evidence, **network.complaint}
    for name in names:
        if is_gone(network, evidence):
            raise FindingError("The findings say that the complaint is absent, so it cannot stay.")
        cause = node_named(network, present_name(network, name))
        evidence = with_repair(network, evidence, cause.key, is_fixed=False)
    return evidence


def troubleshoot(
    engine: Engine,
    evidence: Evidence,
    progress: Progress = UNWATCHED,
    skipped: Collection[NodeKey] = (),
    detailed: int = 0,
) -> Troubleshooting:
    """The checks among the first `detailed` steps come with their results."""
    engine = engine.exact(progress)
    if (diagram := engine.network).is_influence_diagram:
        asked = [n.key for n in diagram.nodes if n.check or n.cause_states] + [*diagram.complaint]
        refuse_undecided(diagram, evidence, {*asked, *evidence}, "A repair plan")
        plain = chance_network(diagram)
        engine = compile_network(plain, engine.method, "quick", engine.memory_mb, 0, progress)
    network, done = engine.network, repairs_in(evidence)
    causes, (complaint,) = marked_causes(network), network.complaint
    beliefs = engine.beliefs(evidence, progress, nodes_of(causes))
    ranked = rank_causes(network, causes, lambda node: beliefs.of(node.key))
    if is_gone(network, evidence):
        last = [network.node(key).label for key in done][-1:]
        summary = f"Fixed by repairing {last[0]}." if last else "The complaint is absent."
        return Troubleshooting(ranked, [], 0.0, 0.0, True, summary, [])
    above = network.with_ancestors([complaint])
    bearing = [n for n in network.cause_nodes if n.key in above and n.key not in done]
    if any(isinstance(finding, Force) and not finding.repair for finding in evidence.values()):
        bearing = [n for n in bearing if complaint in redrawn(network, evidence, n.key)]
    repairs = [node for node in bearing if is_repairable(node)]
    again = redrawn(network, evidence, *(node.key for node in repairs))
    open_checks = [
        node
        for node in network.nodes
        if node.check and node.key != complaint and node.key not in skipped
        if node.key in again or node.key not in evidence
    ]
    checks = with_tables(engine, [n for n in open_checks if n.cost is not None], progress)
    planned = {node.key for node in checks}
    found = Plan([], 0.0, 1.0, True)
    if repairs:
        found = plan(
            WorldMaker(engine, evidence, repairs, checks, progress).make(beliefs), progress
        )
    if any(network.node(key).is_continuous for key in planned):
        found = found._replace(is_optimal=False)

    def step(at: int) -> Step:
        node = (*repairs, *checks)[at]
        cost = (node.repair_cost if at < len(repairs) else node.cost) or 0.0
        text = cost_text(cost, network.cost_unit)
        check = Step("check", node.name, node.label, cost, text, None, [])
        if at >= len(repairs):
            return check
        shares = beliefs.of(node.key)
        split = np.bincount([not state.is_cause for state in node.states], shares).tolist()
        return replace(check, kind="repair", probability=share_at(split, 0))

    steps = list(map(step, found.steps))
    for at, each in enumerate(steps[:detailed]):
        node = network.by_name[each.node]
        if each.kind == "check" and not node.is_continuous:
            before = [cause.chance(network, beliefs.of(cause.node)) for cause in causes]
            results = list(_results(engine, evidence, node, before, progress))
            steps[at] = replace(each, results=results)
    left_out = {
        "Causes with no repair cost": [node for node in bearing if not is_repairable(node)],
        "Checks with no cost, so not in this plan": [
            n for n in open_checks if n.cost is None and n.key not in evidence
        ],
        "Too far among continuous nodes for this plan": [
            n for n in open_checks if n.cost is not None and n.key not in planned
        ],
    }
    notes = [f"{why}: {joined([n.label for n in of], 4)}." for why, of in left_out.items() if of]
    summary = _summary(found, network.cost_unit)
    return Troubleshooting(ranked, steps, found.cost, found.stays, found.is_optimal, summary, notes)


def _results(
    engine: Engine, evidence: Evidence, check: Node, before: list[float], progress: Progress
) -> Iterator[CheckResult]:
    network = engine.network
    causes, chances = marked_causes(network), engine.beliefs(evidence, progress, [check.key])
    entered = beliefs_if_entered(engine, network, evidence, check, causes, progress)
    for state, chance, after in zip(check.states, chances.of(check.key), entered, strict=True):
        shift = shift_of(network, causes, np.array(before), np.array(after)) if chance else None
        yield CheckResult(
            state.name, state.label, chance, shift.after if shift else None, None, shift
        )


def _summary(found: Plan, unit: str) -> str:
    if not found.steps:
        return "No repair that is left can end the complaint."
    rounded = float(f"{found.cost:.{3 if found.is_optimal else 2}g}")
    if found.is_optimal and rounded >= 1 and cost_text(rounded, unit).endswith(f"{rounded:.2f}"):
        rounded = round(found.cost, 2)  # Or €70.69 would print as €70.70.
    price = cost_text(rounded, unit).removeprefix("cost ")
    price = price if found.is_optimal or not rounded else f"about {price}"
    if found.stays < _NOTABLE:
        return f"Expected cost until it is fixed: {price}."
    stays = f"{'' if found.is_optimal else 'about '}{percent(found.stays)}"
    return f"Expected cost: {price}. Chance that these repairs do not fix it: {stays}."
