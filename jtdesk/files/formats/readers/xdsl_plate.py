"""GeNIe's temporal plate. A node's ordinary definition serves the first step."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from jtdesk.files.formats.conventions import STEP_PROPERTY
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import whole
from jtdesk.files.formats.reading.steps import begin_time, clone_of, delayed
from jtdesk.files.formats.reading.xml_tree import Element
from jtdesk.model.node import FamilyChange, NodeKind
from jtdesk.text.phrases import quoted

Define = Callable[[Element, str, list[str]], None]
"""Gives the draft of this name these parents, and the element's numbers."""

_PLACES = "", "contemporal", "plate", "anchor", "terminal"


def define_nodes(builder: NetworkBuilder, root: Element, define: Define) -> None:
    nodes, dynamic = root.only("nodes").children, root.only("dynamic")
    places = {node.get("id"): node.get("dynamic") for node in nodes}
    later = _later_definitions(builder, dynamic, places)
    for node in nodes:
        name, parents = node.get("id"), _listed(node)
        if places[name] not in _PLACES:
            cause = f"{quoted(name)} has the unknown temporal type {quoted(places[name])}."
            raise ReadError(node.line, cause)
        if places[name] == "plate":
            lasting = [each for each in parents if places.get(each) != "anchor"]
            _define_steps(builder, {0: node, **later[name]}, parents, lasting, define)
        else:
            define(node, name, parents)
    if "plate" not in places.values():
        return
    steps = whole(dynamic.get("numslices"))
    if steps is None and dynamic.get("numslices"):
        raise ReadError(dynamic.line, f"{quoted(dynamic.get('numslices'))} is no number of steps.")
    begin_time(builder, steps, dynamic.line)
    for each in root.all("properties", "property"):
        if builder.timeline and each.get("id") == STEP_PROPERTY and each.content.strip():
            builder.timeline = replace(builder.timeline, unit=each.content.strip())
    used = {parent for draft in builder.drafts.values() for parent in draft.parents}
    for node in nodes:
        draft = builder.drafts[node.get("id")]
        draft.is_static = places[draft.name] != "plate"
        if draft.is_static and draft.kind is NodeKind.UTILITY:
            _sum_over_steps(builder, draft, node, is_total=draft not in used)


def _later_definitions(
    builder: NetworkBuilder, dynamic: Element, places: dict[str, str]
) -> dict[str, dict[int, Element]]:
    later: dict[str, dict[int, Element]] = defaultdict(dict)
    for each in dynamic.children:
        draft, order = builder.find(each.get("id"), each.line), whole(each.get("order"))
        for name in (draft.name, *_listed(each)):
            if places.get(name, "plate") != "plate":
                cause = f"{quoted(name)} has a temporal arc, but is not on the plate."
                raise ReadError(each.line, cause)
        if not order or order in later[draft.name]:
            cause = f"Each temporal table of {quoted(draft.name)} needs its own order, from 1 up."
            raise ReadError(each.line, cause)
        later[draft.name][order] = each
    return later


def _define_steps(
    builder: NetworkBuilder,
    elements: dict[int, Element],
    parents: list[str],
    lasting: list[str],
    define: Define,
) -> None:
    """`elements` are by the step from which they serve. `lasting` are the parents but anchors."""
    node = builder.drafts[elements[0].get("id")]
    if node.kind is NodeKind.DECISION:
        lasting = parents  # It forgets nothing, and has no table for any step.
    if has_anchors := lasting != parents:
        elements.setdefault(1, Element("", {}, node.line))
    steps, earlier, idle = [0], list[str](), list[DraftNode]()
    families = {0: parents}
    for order in sorted(elements)[1:]:
        element, before = elements[order], elements[steps[-1]]
        listed = _new_parents(builder, element, [*lasting, *earlier], earlier)
        if listed or families[steps[-1]] != lasting + earlier or not _is_same(element, before):
            earlier += delayed(builder, listed, itertools.repeat(order), element.line)
            families[order] = lasting + earlier
            steps.append(order)
    if node.kind is NodeKind.DECISION:
        define(elements[0], node.name, families[steps[-1]])
        return
    for step in steps:
        draft = node if step == steps[-1] else clone_of(builder, node, step)
        define(elements[step], draft.name, families[step])
        # A table can start at a later step only with an arc, so it gets one without effect.
        if step and not _listed(elements[step]) and not (has_anchors and steps == [0, 1]):
            idle.append(clone_of(builder, node, -step))
        _add_idle_parents(builder, draft, idle)


def _listed(element: Element) -> list[str]:
    return element.only("parents").content.split()


def _new_parents(
    builder: NetworkBuilder, element: Element, known: list[str], earlier: list[str]
) -> list[str]:
    """Those of its own order. The table's size shows whether the lower orders' are repeated."""
    listed = _listed(element)
    if not earlier or listed[: len(earlier)] != [each.rpartition("@")[0] for each in earlier]:
        return listed
    rest = listed[len(earlier) :]
    family = (builder.find(name, element.line) for name in (element.get("id"), *known, *rest))
    cells = math.prod(len(each.states) for each in family)
    return rest if rest and cells == len(element.text("probabilities").split()) else listed


def _is_same(one: Element, other: Element) -> bool:
    tags = "probabilities", "resultingstates", "strengths", "parameters", "utilities"
    return all(one.text(tag).split() == other.text(tag).split() for tag in tags)


def _add_idle_parents(builder: NetworkBuilder, draft: DraftNode, idle: list[DraftNode]) -> None:
    if idle:
        old = draft.family()
        draft.parents = [*draft.parents, *idle]
        builder.reserve_table(draft)
        if draft.definition is not None:
            draft.definition = draft.definition.follow(FamilyChange(old, draft.family()))


def _sum_over_steps(
    builder: NetworkBuilder, draft: DraftNode, node: Element, is_total: bool
) -> None:
    """GeNIe's `mau` off the plate adds up all steps, where one of ours would read the last."""
    timed = [each.kind is NodeKind.UTILITY and not each.is_static for each in draft.parents]
    if not any(timed):
        return
    weights = node.only("weights").numbers(draft.name)
    if weights.size and all(timed):
        draft.is_static = False
        builder.report(draft, "These utilities add up all steps, so they now recur at each step")
    elif not (is_total and weights.size == len(timed) and (weights[timed] == 1).all()):
        raise ReadError(
            node.line,
            f"{quoted(draft.name)} combines the utilities of all steps in a way that jtdesk "
            "lacks. In GeNIe, unroll the network, and save the result.",
        )
