"""GeNIe's XDSL: the model itself. `xdsl_diagram` reads the rest."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from jtdesk.files.formats.conventions import (
    FIRST_XDSL_APP,
    FORMER_NAMES,
    RANGE_PROPERTY,
    STEP_PROPERTY,
    VALUE_PROPERTY,
)
from jtdesk.files.formats.expressions.importing import define_by_genie
from jtdesk.files.formats.readers.xdsl_diagram import read_diagram, unescaped
from jtdesk.files.formats.readers.xdsl_plate import define_nodes
from jtdesk.files.formats.reading import tables, xml_tree
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError, Unsupported, refuse
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import finite, number, whole
from jtdesk.files.formats.reading.numeric_states import likelihood, set_numeric_states
from jtdesk.files.formats.reading.xml_tree import Element
from jtdesk.model.findings import Finding, Is
from jtdesk.model.node import Check, NodeKind
from jtdesk.model.numeric_states import WHOLE_LINE
from jtdesk.text.phrases import quoted

_KINDS = {
    **dict.fromkeys(("cpt", "deterministic", "noisymax", "equation"), NodeKind.CHANCE),
    **dict.fromkeys(("utility", "mau", "maux"), NodeKind.UTILITY),
    "decision": NodeKind.DECISION,
}
_NUMBERS = {"cpt": "probabilities", "utility": "utilities"}
_TRUE = ("true", "1")
_PARTS = {
    *("state", "intervals", "pointvalues", "property", "parents"),
    *("probabilities", "resultingstates", "strengths", "parameters"),
    *("definition", "discretization", "utilities", "weights", "expression"),
}


def read(builder: NetworkBuilder) -> None:
    root = xml_tree.parse(builder.source)
    nodes = root.only("nodes").children
    _refuse_other_gates([*nodes, *root.first("dynamic").children])
    refuse(_unsupported(root, nodes))
    builder.set_title(root.get("id"))
    for node in nodes:
        _read_node(builder, node, has_bounds=root.get("rejectoutliers").lower() in _TRUE)
    genie = root.first("extensions").first("genie")
    define_nodes(builder, root, partial(_define, builder, genie.get("app")))
    _read_costs(builder, root)
    read_diagram(builder, genie)
    for draft, node in zip(builder.drafts.values(), nodes, strict=False):
        _read_properties(draft, node)
    _read_equations(builder, nodes)
    for each in root.all("properties", "property"):
        if each.get("id") != STEP_PROPERTY:
            builder.leave_out("Properties", quoted(each.get("id")))
    for case in root.all("cases", "case"):
        _read_case(builder, case)


def _refuse_other_gates(nodes: list[Element]) -> None:
    for node in nodes:
        if node.tag in ("noisyadder", "demorgan"):
            cause = (
                f"{quoted(node.get('id'))} is a {node.tag} node, a kind of gate that jtdesk lacks. "
                "In GeNIe, change its type to a general chance node."
            )
            raise ReadError(node.line, cause)


def _unsupported(root: Element, nodes: list[Element]) -> Iterator[Unsupported]:
    for node in nodes:
        if node.tag not in _KINDS:
            yield Unsupported(node.line, node.get("id"), node.tag)
    kinds = {node.get("id"): _KINDS.get(node.tag) for node in nodes}
    for node in root.first("dynamic").children:
        if (
            node.tag not in _KINDS
            or kinds.get(node.get("id"), _KINDS[node.tag]) != _KINDS[node.tag]
        ):
            yield Unsupported(node.line, node.get("id"), f"temporal {node.tag}")


def _read_node(builder: NetworkBuilder, node: Element, has_bounds: bool) -> None:
    draft = builder.add(node.get("id"), node.line, _KINDS[node.tag])
    for part in node.children:
        if part.tag not in _PARTS:
            builder.leave_out("Parts of nodes", f"<{part.tag[:60]}> in {quoted(draft.name)}")
    if draft.kind is NodeKind.UTILITY:
        return
    states = node.all("state")
    names = [state.get("id") for state in states]
    edges, values = node.first("intervals"), node.first("pointvalues")
    if node.tag == "equation":
        _read_range(builder, draft, node, has_bounds)
    elif edges.tag or values.tag:
        levels = (edges if edges.tag else values).numbers(draft.name)
        set_numeric_states(builder, draft, names, levels, are_edges=bool(edges.tag))
    else:
        builder.set_states(draft, names)
    draft.mark_causes({at for at, state in enumerate(states) if state.get("fault") in _TRUE})
    for state in states:
        if state.get("label") != state.get("id"):
            draft.describe_further(f"Label of {state.get('id')}", state.get("label"))
    if node.get("diagtype") == "observation":
        draft.check = Check()
    elif node.get("diagtype") in ("target", "fault"):
        builder.check_has_cause(draft)


def _read_range(builder: NetworkBuilder, draft: DraftNode, node: Element, has_bounds: bool) -> None:
    """An equation's limits bind it only if the file rejects outliers. They start its intervals."""

    def limit(element: Element, name: str, default: str = "") -> float:
        word = element.get(name) or default
        if (value := number(word)) is None or math.isnan(value):
            cause = f"The {name} limit {quoted(word)} in {quoted(draft.name)} is not a number."
            raise ReadError(element.line, cause)
        return value

    definition, intervals = node.only("definition"), node.only("discretization").all("interval")
    ends = limit(definition, "lower", "-inf"), limit(definition, "upper", "inf")
    if has_bounds and ends != WHOLE_LINE:
        draft.bounds = ends
    elif ends != WHOLE_LINE and not intervals:
        builder.report(draft, "Limits that reject no value in GeNIe were left out of")
    if intervals:
        uppers = [limit(each, "upper") for each in intervals]
        edges = [ends[0] if ends[0] < uppers[0] else -math.inf, *uppers]
        if any(low >= high for low, high in itertools.pairwise(edges)):
            raise ReadError(
                intervals[0].line, f"The intervals of {quoted(draft.name)} do not rise."
            )
        labels = [each.get("label") for each in intervals]
        set_numeric_states(builder, draft, labels, np.array(edges), are_edges=True)
    draft.make_continuous()


def _read_equations(builder: NetworkBuilder, nodes: list[Element]) -> None:
    numeric = ("definition", "intervals", "pointvalues")
    # GeNIe does not know the numbers that jtdesk keeps in properties.
    counted = {node.get("id") for node in nodes if not any(node.all(tag) for tag in numeric)}
    for draft, node in zip(builder.drafts.values(), nodes, strict=False):
        if draft.is_continuous and (text := node.text("definition")):
            define_by_genie(builder, draft, text, counted)
        elif node.tag in ("mau", "maux"):
            _define_combined(builder, draft, node)


def _define_combined(builder: NetworkBuilder, draft: DraftNode, node: Element) -> None:
    for parent in draft.parents:
        if parent.kind is not NodeKind.UTILITY:
            cause = (
                f"{quoted(draft.name)} combines utilities, but its parent {quoted(parent.name)} "
                "is none. jtdesk cannot read such nodes from this format."
            )
            raise ReadError(draft.line, cause)
    if (weights := node.only("weights")).tag:
        tables.set_weights(draft, weights.numbers(draft.name).tolist(), weights.line)
    elif text := node.only("expression").content.strip():
        define_by_genie(builder, draft, text, ())


def _read_properties(draft: DraftNode, node: Element) -> None:
    """Those that jtdesk wrote give states their numbers; all others join the description."""
    if not (properties := node.all("property")):
        return
    states = list(draft.states)
    ranged, valued = (
        {prefix + name: at for name, at in draft.positions.items()}
        for prefix in (RANGE_PROPERTY, VALUE_PROPERTY)
    )
    for each in properties:
        name = each.get("id")
        match [number(word) for word in each.content.split()]:
            case [float(low), float(high)] if name in ranged and low <= high:
                states[ranged[name]] = replace(states[ranged[name]], interval=(low, high))
            case [float(value)] if name in valued and math.isfinite(value):
                states[valued[name]] = replace(states[valued[name]], value=value)
            case _ if name == FORMER_NAMES:
                draft.former_names = each.content.strip()
            case _:
                draft.describe_further(name, each.content)
    draft.states = tuple(states)


def _define(
    builder: NetworkBuilder, writer: str, node: Element, name: str, parents: list[str]
) -> None:
    if node.tag in ("equation", "mau", "maux") and (name != node.get("id") or node.get("order")):
        refuse([Unsupported(node.line, node.get("id"), f"temporal {node.tag}")])
    if node.tag == "cpt" and writer.startswith("aGrUM"):
        parents = tables.in_agrums_order(builder, node.get("id"), parents)
    draft = builder.link(name, parents, node.only("parents").line)
    if node.tag in _NUMBERS:
        if (table := node.only(_NUMBERS[node.tag])).tag:
            tables.set_flat_table(builder, draft, table.numbers(draft.name), table.line)
    elif node.tag == "deterministic":
        if (results := node.only("resultingstates")).tag:
            states = [draft.position(name, results.line) for name in results.content.split()]
            tables.set_deterministic(builder, draft, states, results.line)
    elif node.tag == "noisymax":
        _define_noisy_max(builder, draft, node, is_inverted=writer == FIRST_XDSL_APP)


def _define_noisy_max(
    builder: NetworkBuilder, draft: DraftNode, node: Element, is_inverted: bool
) -> None:
    """`strengths` gives each parent state's row or, inverted, each row's state."""
    strengths, parameters = node.only("strengths"), node.only("parameters")
    indices = [whole(word) for word in strengths.content.split()]
    misfit = f"The strengths of {quoted(draft.name)} do not list each parent's states once."
    causes: list[tuple[DraftNode, int]] = []
    for parent in draft.parents:
        block = indices[len(causes) : len(causes) + len(parent.states)]
        if set(block) != set(range(len(parent.states))):
            raise ReadError(strengths.line, misfit)
        listed = [index for index in block if index is not None]
        states = sorted(range(len(listed)), key=listed.__getitem__)
        if is_inverted and states != listed:
            heading = "An earlier jtdesk wrote this file. Export it again, or GeNIe will misread"
            builder.report(draft, heading)
        causes += [(parent, state) for state in (listed if is_inverted else states)]
    if len(causes) < len(indices):
        raise ReadError(strengths.line, misfit)
    cells, needed = parameters.numbers(draft.name), (len(causes) + 1) * len(draft.states)
    if cells.size != needed:
        cause = f"The gate {quoted(draft.name)} has {cells.size:,} numbers, but needs {needed:,}."
        raise ReadError(parameters.line, cause)
    rows = cells.reshape(-1, len(draft.states))
    tables.set_noisy_max(builder, draft, rows, causes, parameters.line, absent_first=False)


def _read_costs(builder: NetworkBuilder, root: Element) -> None:
    for node in root.all("observationcost", "node"):
        draft, cost = builder.find(node.get("id"), node.line), finite(node.text("cost"))
        if draft.check is not None and cost is not None and cost >= 0:
            draft.check = Check(cost)
        elif cost != 0:
            builder.report(draft, "Costs that are not one plain price of a check were left out of")


def _read_case(builder: NetworkBuilder, case: Element) -> None:
    findings: dict[int, Finding] = {}
    for evidence in case.all("evidence"):
        draft = builder.drafts.get(evidence.get("node"))
        if draft is not None and evidence.get("state") in draft.positions:
            findings[draft.key] = Is(draft.positions[evidence.get("state")])
        else:
            builder.leave_out_finding(evidence.get("node"))
    for soft in case.all("softevidence"):
        draft = builder.drafts.get(soft.get("node"))
        if draft is not None and (weights := likelihood(draft, soft.numbers(draft.name))):
            findings[draft.key] = weights
        else:
            builder.leave_out_finding(soft.get("node"))
    for part in case.children:
        if part.tag not in ("evidence", "softevidence", "description", "comment"):
            builder.leave_out("Parts of cases", f"<{part.tag[:60]}>")
    # The first jtdesk wrote the description as a comment.
    note = case.first("description").content or case.first("comment").content
    builder.add_case(case.get("name"), findings, unescaped(note))
