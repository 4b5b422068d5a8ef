"""The design review of one failure, as plain values and words."""

import math
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from jtdesk.analysis.design_review.fault_tree import CutSets, fault_tree
from jtdesk.analysis.design_review.importance import Importance, Importances
from jtdesk.analysis.design_review.likeliest_combinations import Combinations
from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.engine.engine import Engine
from jtdesk.model.decisions.rules import need_chance_node
from jtdesk.model.decisions.undecided import refuse_undecided
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Is
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.state_meanings import fault_states
from jtdesk.model.unrolling import unroll

LISTED = 10
MEASURES = {
    "Birnbaum": "P(failure with the cause) − P(failure without it).",
    "Fussell-Vesely": "The share of the failure's probability that goes if the cause is removed.",
    "RAW": "Risk achievement worth: P(failure with the cause) / P(failure).",
    "RRW": "Risk reduction worth: P(failure) / P(failure without the cause).",
}


@dataclass(frozen=True)
class CauseSet:
    causes: dict[str, str]
    label: str
    probability: float
    share: float
    """Of the failure's probability. Cut sets overlap, so theirs can add up to more than 1."""


@dataclass(frozen=True)
class Review:
    node: str
    state: str
    label: str
    probability: float
    is_fault_tree: bool
    combinations: list[CauseSet]
    is_complete: bool
    """False if the search gave up. Those that are listed are still the likeliest."""
    importance: list[Importance]
    """By Fussell-Vesely."""

    @property
    def heading(self) -> str:
        return "Leading minimal cut sets" if self.is_fault_tree else "Likeliest combinations"

    @property
    def meaning(self) -> str:
        if self.is_fault_tree:
            return "The probability that all the events of a set occur, whatever the others do."
        return "The probability of the failure together with just these causes, and no other."

    @property
    def caveat(self) -> str:
        return "" if self.is_complete else "The next ones are too many and too alike to be ranked."

    def as_dict(self) -> dict[str, Any]:
        found = asdict(self)
        for each in found["importance"]:
            if math.isinf(each["risk_reduction_worth"]):
                each["risk_reduction_worth"] = None
        return found


def measures(row: Importance) -> list[float]:
    """In the order of `MEASURES`."""
    return [row.birnbaum, row.fussell_vesely, row.risk_achievement_worth, row.risk_reduction_worth]


def figure(number: float) -> str:
    """Three significant digits, as in "0.00123", "1.00", "1230" and "4.5e-7"."""
    if math.isinf(number) or not number:
        return "∞" if number else "0"
    if 0.001 <= abs(number) < 99_950:
        return f"{number:#.3g}" if abs(number) < 99.95 else f"{float(f'{number:.3g}'):.0f}"
    mantissa, power = f"{number:.2e}".split("e")
    return f"{mantissa}e{int(power)}"


def top_failures(network: Network) -> list[Cause]:
    """The complaint, and the logic gates that lead to nothing else. The largest tree first.

    In an unrolled network they are at the last step.
    """
    if (model := network.template) is not None and model.timeline is not None:
        return [each.at(model, model.timeline.steps - 1) for each in top_failures(model)]
    failures = [Cause(key, finding.state) for key, finding in network.complaint.items()]
    tops = [
        Cause(node.key, (*fault_states(node), node.definition.if_true)[0])
        for node in network.defined_nodes
        if isinstance(node.definition, Logic) and node.definition.problem is None
        if not network.children[node.key] and node.key not in network.complaint
        if not (node.clone or (failures and node.check))
    ]
    tops.sort(key=lambda each: -len(network.with_ancestors([each.node])))
    return [each for each in failures if network.node(each.node).parents] + tops


def review(engine: Engine, failure: Cause, progress: Progress = UNWATCHED) -> Review:
    engine, network = engine.exact(progress), engine.network
    if network.template is not None:
        network = unroll(network.template, network.template.locate(failure.node)[1])
    node, label = network.node(failure.node), failure.label(network)
    need_chance_node(node, "it is no failure to review")
    refuse_undecided(network, {}, [node.key], "A design review")
    if not node.parents:
        raise JtdeskError(f"No arc leads to “{node.label}”, so it has no causes to review.")
    tree, above = fault_tree(network, failure), network.with_ancestors([node.key]) - {node.key}
    causes = [each for each in marked_causes(network) if each.node in above]
    if tree is not None:
        causes = list(dict.fromkeys([*causes, *tree.events]))
    elif not causes:
        raise JtdeskError(f"No cause is marked among the nodes that lead to “{node.label}”.")
    importances = Importances(engine, failure, progress)
    if not (risk := importances.risk):
        raise JtdeskError(f"The model rules out “{label}”.")
    if tree is not None:
        cuts = CutSets(tree, progress)
        found = [
            (tuple(tree.events[at] for at in each), math.prod(tree.chances[at] for at in each))
            for each in islice(cuts, LISTED)
        ]
        is_complete = cuts.is_complete
    else:
        with engine.probe({node.key: Is(failure.state or 0)}, progress) as probe:
            search = Combinations(probe, node.key, causes)
            found, is_complete = list(islice(search, LISTED)), search.is_complete
    rows = sorted(map(importances.of, causes), key=lambda row: -float(f"{row.fussell_vesely:.9e}"))
    sets = [_cause_set(network, present, chance, risk) for present, chance in found]
    state = node.state_names[failure.position(network)]
    return Review(node.name, state, label, risk, tree is not None, sets, is_complete, rows)


def _cause_set(
    network: Network, present: tuple[Cause, ...], chance: float, risk: float
) -> CauseSet:
    causes = sorted(present, key=lambda each: network.index[each.node])
    states = {(n := network.node(c.node)).name: n.state_names[c.position(network)] for c in causes}
    label = " + ".join(each.label(network) for each in causes) or "None of the causes"
    # A lone cut set is the whole failure, whichever way the two were rounded.
    return CauseSet(states, label, chance, 1.0 if chance > risk * (1 - 1e-12) else chance / risk)


def usual_failure(network: Network) -> Cause:
    if not (failures := top_failures(network)):
        raise JtdeskError("The model has no complaint and no top gate, so name the failure.")
    return failures[0]
