"""The facts of a model report: nodes, tables or recipes, sources and expectations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from jtdesk.analysis.data.fitting.unknowns import fit_source
from jtdesk.analysis.design_review import review
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.analysis.expectations.verdicts import ExpectationChecker, Verdict, score
from jtdesk.model import expectation_text, findings
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.named_parameters import describe_number, expressions_of, uses
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.measurements import Range
from jtdesk.model.named_parameter import NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.model.numeric_states import (
    is_named_by_numbers,
    named_states,
    numbers_text,
    range_text,
    with_unit,
)
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.table import Table
from jtdesk.model.time_rules import defining_nodes
from jtdesk.reports.snapshot import Snapshot
from jtdesk.reports.tables import DefinitionText, TableLimit, definition_text, factor_grid
from jtdesk.reports.templating import Report
from jtdesk.text.phrases import cost_text, counted, first_few, joined
from jtdesk.text.policies import told_policies
from jtdesk.text.unfinished_tables import unfinished_nodes
from jtdesk.text.utilities import utility_text

_ON_PAPER, _ON_SCREEN = (TableLimit(64, 1000), 30_000), (TableLimit(500, 10_000), 300_000)
"""For one table, and the cells of all tables together."""
_TABLES = Table, UtilityTable
_MOST_NAMES = 100
_MOST_REVIEWS = 5


class NodeSection(NamedTuple):
    node: Node
    tags: list[tuple[str, str]]
    """Words, and the name of their colour."""
    facts: list[tuple[str, str]]
    definition: DefinitionText


class _Policies(NamedTuple):
    expected_utility: str
    rules: list[tuple[str, str]]
    """Sentences. The first of each decision comes with its name."""


class _Expected(NamedTuple):
    case: str
    details: list[str]
    results: list[tuple[Verdict, str, str]]
    """With what is expected, and what came out."""


def model_report(
    snapshot: Snapshot, with_cases: bool, on_paper: bool, progress: Progress
) -> Report:
    """Without `with_cases`, cases are numbered, and their findings and notes are left out."""
    network, flat = snapshot.model, snapshot.network
    tables = [node.definition for node in network.nodes if isinstance(node.definition, Table)]
    sizes = [table.probabilities.size for table in tables]
    limit, total = _ON_PAPER if on_paper else _ON_SCREEN
    limit = limit.shared([len(f.values) for f in network.factors or ()] or sizes, total)
    cases = [case for case in network.cases if case.expectations]
    verdicts = (
        list(ExpectationChecker(flat, progress).verdicts(snapshot.engine(), cases)) if cases else []
    )
    facts = {
        "figures": _figures(network),
        "unfinished": [node.label for node in unfinished_nodes(network)],
        "entries": (node_section(network, node, limit) for node in defining_nodes(network)),
        "factors": (factor_grid(network, each, limit) for each in network.factors or ()),
        "parameters": _parameters(network),
        "policies": _policies(snapshot, limit.rows),
        "reviews": list(_reviews(snapshot, progress)),
        "review": review,
        "sources": _sources(network),
        "score": score(verdicts) if verdicts else "",
        "is_provisional": any(verdict.is_provisional for verdict in verdicts),
        "expected": list(_expected(flat, verdicts, with_cases)),
        "with_cases": with_cases,
    }
    return Report("Model report", "model.html", snapshot, facts)


def _policies(snapshot: Snapshot, most_rules: int) -> _Policies | None:
    network, strategy = snapshot.network, snapshot.beliefs.strategy if snapshot.beliefs else None
    if strategy is None or not network.utilities:
        return None
    rules = []
    told = told_policies(network, strategy.policies.values(), most_rules)
    for number, (label, sentences) in enumerate(told, 1):
        name = f"{number}. {label}" if len(told) > 1 else label
        rules += [("" if at else name, each) for at, each in enumerate(sentences)]
    value = utility_text(strategy.expected_utility, network.utility_unit, 6)
    return _Policies(value if strategy.exact else f"about {value}", rules)


def _reviews(snapshot: Snapshot, progress: Progress) -> Iterator[review.Review | str]:
    """Of a machine's top failures, or why there is none. A patient's complaint gets none."""
    network = snapshot.network
    has_repairs = any(node.repair_cost is not None for node in network.nodes)
    for failure in review.top_failures(network)[:_MOST_REVIEWS]:
        if has_repairs or isinstance(network.node(failure.node).definition, Logic):
            try:
                yield review.review(snapshot.engine(), failure, progress)
            except CancelledError:
                raise
            except JtdeskError as error:
                yield f"There is no design review of {failure.label(network)}. {error}"


def _figures(network: Network) -> list[str]:
    counts = {
        "node": len(network.originals),
        "arc": sum(len(node.parents) for node in network.originals),
        "step": network.timeline.steps if network.timeline else 0,
        "decision": len(network.decisions),
        "factor": len(network.factors or ()),
        "cause": len(marked_causes(network)),
        "check": sum(node.check is not None for node in network.nodes),
    }
    return [counted(count, noun) for noun, count in counts.items() if count or noun == "node"]


def node_section(network: Network, node: Node, limit: TableLimit) -> NodeSection:
    family, check, is_directed = network.family(node.key), node.check, not network.is_undirected
    causes = [state.label for state in node.cause_states]
    cost, repair_cost = (
        "" if each is None else cost_text(each, network.cost_unit).removeprefix("cost ")
        for each in (node.cost, node.repair_cost)
    )
    is_decision = node.kind is NodeKind.DECISION
    states = "Options" if is_decision else "Intervals" if node.is_continuous else "States"
    harm = check and check.harm
    tags = {
        ("Cause", "cause"): bool(causes),
        ("Outside time", "accent"): node.is_static,
        ("Continuous", "accent"): node.is_continuous,
        ("Check", "finding"): check is not None,
        ("Utility", "accent"): node.kind is NodeKind.UTILITY,
        (node.definition.title(node), "accent"): not isinstance(node.definition, _TABLES),
        ("Unfinished", "warning"): is_directed and node.definition.is_provisional,
    }
    facts = {
        "Identifier": "" if node.label in (node.name, node.name.replace("_", " ")) else node.name,
        states: "" if node.kind is NodeKind.UTILITY else _in_a_row(list(_states(node))),
        "Limits": range_text(Range(*node.bounds), node.unit) if node.bounds else "",
        "Unit": node.unit,
        "Cause if": _in_a_row(causes),
        "Complaint if": _in_a_row([state.label for state in node.states if state.is_complaint]),
        "Question": check.question if check else "",
        "Cost": cost,
        "Harm": utility_text(harm, network.utility_unit, 10) if harm else "",
        "Repair cost": repair_cost,
        "Source": fit_source(network, node.key),
        "Follows": _in_a_row(_following(network, node)),
        "Knows" if is_decision else "Parents": _in_a_row(
            [parent.label for parent in family.parents]
        ),
    }
    return NodeSection(
        node,
        [tag for tag, applies in tags.items() if applies],
        [fact for fact in facts.items() if fact[1]],
        definition_text(family, limit) if is_directed else DefinitionText([]),
    )


def _in_a_row(names: list[str]) -> str:
    """Names may hold commas and "and" themselves."""
    return first_few(names, _MOST_NAMES, " · ")


def _states(node: Node) -> Iterator[str]:
    for state in named_states(node):
        numbers = "" if is_named_by_numbers(state) else numbers_text(state)
        yield f"{state.label} ({with_unit(numbers, node.unit)})" if numbers else state.label


def _following(network: Network, node: Node) -> list[str]:
    family = network.family(node.key)
    expressions = expressions_of(family, network.named_values)
    return [f"{text} ({describe_number(family, at)})" for at, text in expressions.items()]


def _parameters(network: Network) -> list[tuple[NamedParameter, str]]:
    """Each with the nodes that use it."""
    keys = {name: dict.fromkeys(use.node for use in used) for name, used in uses(network).items()}
    return [
        (each, _in_a_row([network.node(key).label for key in keys[each.name]]))
        for each in network.parameters
    ]


def _sources(network: Network) -> list[tuple[str, str, int]]:
    """Each source with the nodes that cite it, and its count of rows. The uncited come last."""
    nodes: dict[str, list[str]] = defaultdict(list)
    rows: Counter[str] = Counter()
    for node in () if network.is_undirected else defining_nodes(network):
        if isinstance(table := node.definition, _TABLES):
            cited = Counter(table.shareable_sources if isinstance(table, Table) else table.sources)
            rows.update(cited)
            for source in cited:
                nodes[source].append(node.label)
    ordered = sorted(nodes, key=lambda each: not each)
    return [(each, _in_a_row(nodes[each]), rows[each]) for each in ordered]


def _expected(network: Network, verdicts: list[Verdict], with_cases: bool) -> Iterator[_Expected]:
    by_case: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        by_case[id(verdict.case)].append(verdict)
    for number, own in enumerate(by_case.values(), 1):
        case = own[0].case
        results = [
            (
                each,
                expectation_text.describe(each.expectation, network),
                # The reason why there is no answer names the findings.
                each.outcome if with_cases or each.probability is not None else "no answer",
            )
            for each in own
        ]
        if with_cases:
            found = [findings.describe(f, network.node(key)) for key, f in case.findings.items()]
            listed = f"Findings: {joined(found, len(found)) or 'none'}."
            yield _Expected(case.name, list(filter(None, [case.note, listed])), results)
        else:
            yield _Expected(f"Case {number}", [], results)
