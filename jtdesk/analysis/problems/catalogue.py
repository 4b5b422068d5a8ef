"""The table of checks, and running them all on a model."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from jtdesk.analysis.problems import (
    dead_states,
    decisions,
    doubtful_numbers,
    formulas,
    idle_arcs,
    plain_tables,
    trends,
    unconnected,
    unfinished,
)
from jtdesk.analysis.problems.problem import NAMED_AT_MOST, CheckedFamily, Problem, ProblemKind
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.time_rules import defining_nodes, lag_of
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import counted, joined

KINDS = (
    decisions.UNORDERED,
    unfinished.BROKEN_RECIPE,
    unfinished.INVALID,
    unfinished.UNFILLED,
    decisions.UNFILLED_UTILITY,
    unfinished.EXAMPLES,
    decisions.MIXED_UNITS,
    decisions.IDLE_DECISION,
    formulas.OUT_OF_RANGE,
    trends.BROKEN_TREND,
    doubtful_numbers.DOUBTFUL,
    idle_arcs.IDLE_ARC,
    unconnected.UNCONNECTED,
    dead_states.DEAD_STATE,
    plain_tables.CERTAINTY,
    formulas.APPROXIMATE,
    plain_tables.LARGE_TABLE,
)
"""In the order shown: errors, then the advice that most likely points at a mistake."""

_MOST_LISTED_SINGLY = 8

FAMILY_CHECKS: tuple[Callable[[CheckedFamily], Problem | None], ...] = (
    unfinished.invalid_rows,
    unfinished.unfilled_rows,
    unfinished.example_numbers,
    formulas.missed_range,
    trends.broken_trends,
    doubtful_numbers.doubtful_numbers,
    idle_arcs.idle_arcs,
    plain_tables.certainties,
    formulas.approximate_table,
    plain_tables.large_table,
)
UTILITY_CHECKS = decisions.unfilled_utilities, idle_arcs.idle_utility_arcs
NETWORK_CHECKS: tuple[Callable[[Network], Iterable[Problem]], ...] = (
    unconnected.unconnected_nodes,
    decisions.idle_decisions,
    decisions.mixed_units,
)


@dataclass(frozen=True)
class CheckReport:
    """The result of the checks that need no engine."""

    problems: list[Problem]
    suspects: list[NodeKey]
    """The nodes to hand to `dead_states`."""


class ModelChecker:
    """Remembers each family's result, so that after an edit only what changed is examined."""

    def __init__(self) -> None:
        self._known: dict[NodeKey, tuple[Family, CheckReport]] = {}

    def review(self, network: Network, progress: Progress = UNWATCHED) -> CheckReport:
        if network.timeline is not None:
            return self._review_with_time(network, progress)
        whole = CheckReport([problem for check in NETWORK_CHECKS for problem in check(network)], [])
        if network.factors is not None:
            has_zeros = not all(factor.values.all() for factor in network.factors)
            return CheckReport(whole.problems, list(network.index) if has_zeros else [])
        for each in self._families(network, progress):
            whole.problems.extend(each.problems)
            whole.suspects.extend(each.suspects)
        if not network.is_influence_diagram:
            return whole
        # Below a decision, a belief of 0 may only mean that the best policy avoids the state.
        chosen = network.with_descendants(node.key for node in network.decisions)
        errors = list(decisions.unsolvable(network))
        suspects = [] if errors else [key for key in whole.suspects if key not in chosen]
        return CheckReport(whole.problems + errors, suspects)

    def _families(self, network: Network, progress: Progress) -> list[CheckReport]:
        nodes = defining_nodes(network)
        for node in nodes:
            progress.check()
            family, known = network.family(node.key), self._known.get(node.key)
            if known is None or not _is_same(known[0], family):
                self._known[node.key] = family, _examined(CheckedFamily(family))
        self._known = {node.key: self._known[node.key] for node in nodes}
        return [report for _, report in self._known.values()]

    def _review_with_time(self, model: Network, progress: Progress) -> CheckReport:
        """The arcs are judged at a step in the middle. A state may be impossible at some steps."""
        assert model.timeline is not None
        middle = max([1, *map(lag_of, model.nodes)])
        flat = unroll(replace(model, timeline=replace(model.timeline, steps=2 * middle + 1)))
        checks = *NETWORK_CHECKS, *([decisions.unsolvable] if flat.is_influence_diagram else [])
        found = [(each, *model.locate(each.node)) for check in checks for each in check(flat)]
        problems = [
            replace(each, node=key)
            for each, key, step in found
            if not model.node(key).clone and (step in (None, middle) or each.kind.is_error)
        ]
        for report in self._families(model, progress):
            problems += [each for each in report.problems if not _is_usual(model, each)]
        return CheckReport(list({(p.kind, p.node, p.row): p for p in problems}.values()), [])


def _is_usual(model: Network, problem: Problem) -> bool:
    """A start that is the same whatever the parents, and a state that is never left or reached."""
    node = model.node(problem.node)
    if problem.kind is plain_tables.CERTAINTY:
        return bool(node.clone) or any(lag_of(model.node(key)) for key in node.parents)
    return problem.kind is idle_arcs.IDLE_ARC and bool(node.clone)


def _is_same(old: Family, new: Family) -> bool:
    return old.node is new.node and all(
        a is b for a, b in zip(old.parents, new.parents, strict=True)
    )


def _examined(subject: CheckedFamily) -> CheckReport:
    if broken := unfinished.broken_recipe(subject):
        return CheckReport([broken], [])
    checks = {NodeKind.CHANCE: FAMILY_CHECKS, NodeKind.UTILITY: UTILITY_CHECKS}
    problems = [
        problem for check in checks.get(subject.family.node.kind, ()) if (problem := check(subject))
    ]
    is_suspect = dead_states.may_have_dead_states(subject)
    return CheckReport(problems, [subject.family.node.key] if is_suspect else [])


def by_kind(problems: Iterable[Problem]) -> dict[ProblemKind, list[Problem]]:
    """In the order of KINDS, without the kinds that do not occur."""
    groups: dict[ProblemKind, list[Problem]] = {kind: [] for kind in KINDS}
    for problem in problems:
        groups[problem.kind].append(problem)
    return {kind: group for kind, group in groups.items() if group}


def is_widespread(kind: ProblemKind, group: list[Problem]) -> bool:
    """Whether so many nodes share this advice that it is shown once for all of them."""
    return not kind.is_error and len(group) > _MOST_LISTED_SINGLY


def overview(network: Network, group: list[Problem]) -> str:
    """Such as "In Age, Sex, Smoker and 37 more"."""
    labels = [network.node(problem.node).label for problem in group]
    return f"In {joined(labels, NAMED_AT_MOST)}"


def distinct(problems: Iterable[Problem], opened: Collection[ProblemKind] = ()) -> list[Problem]:
    """With only the first of each widespread kind that is not `opened`."""
    result = []
    for kind, group in by_kind(problems).items():
        result += group[:1] if is_widespread(kind, group) and kind not in opened else group
    return result


def tally(problems: list[Problem]) -> str:
    """Such as "2 errors, 1 piece of advice"."""
    errors = sum(problem.kind.is_error for problem in problems)
    advice = len(distinct(problems)) - errors
    if not problems:
        return "No problems found"
    first = counted(errors, "error") if errors else "No errors"
    return f"{first}, {counted(advice, 'piece')} of advice" if advice else first
