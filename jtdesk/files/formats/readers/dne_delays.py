"""Netica's delayed links. The file has no table for the steps before they take effect."""

import math
import re
from collections.abc import Mapping, Sequence

from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import finite
from jtdesk.files.formats.reading.sections import Section
from jtdesk.files.formats.reading.steps import begin_time, clone_of, delayed, lag_of_draft
from jtdesk.model import limits
from jtdesk.model.graphs import reachable
from jtdesk.model.node import NodeKind
from jtdesk.text.phrases import quoted

_ENTRY = re.compile(r"\(([^()]*+)\)|([^\s(),]++)")


def delayed_parents(
    builder: NetworkBuilder, nodes: Sequence[Section], constants: Mapping[str, Section]
) -> dict[str, list[str]]:
    """Each node's parents, with a clone for any whose link is delayed."""
    delays = {node.header: _delays(node, constants) for node in nodes}
    lengths = {each for own in delays.values() for each in own if each}
    unit = 1 if all(each.is_integer() for each in lengths) else min(lengths)
    if unit != 1:
        builder.notices.add(f"One step of time stands for the shortest delay, {unit:g}")
    parents = {}
    for node in nodes:
        names = parents[node.header] = node.items("parents")
        lags, line = [each / unit for each in delays[node.header]], node.line_of("delays")
        if not all(lag <= limits.STEPS and math.isclose(lag, round(lag)) for lag in lags):
            cause = (
                f"Each delay of {quoted(node.header)} must be a whole number of steps, "
                f"up to {limits.STEPS:,}. One step is {unit:g}."
            )
            raise ReadError(line, cause)
        if lengths and any(_number(each, constants) != unit for each in node.items("persist")):
            cause = f"{quoted(node.header)} persists for other than one step, which jtdesk lacks."
            raise ReadError(node.line_of("persist"), cause)
        if any(lags):
            pairs = zip(names, lags, strict=True)
            steps = [0 if name in constants else round(lag) for name, lag in pairs]
            parents[node.header] = delayed(builder, names, steps, line)
    return parents


def _number(word: str, constants: Mapping[str, Section]) -> float | None:
    node = constants.get(word)
    return finite(node.text("value") or node.text("evidence") if node else word)


def _delays(node: Section, constants: Mapping[str, Section]) -> list[float]:
    line, delays = node.line_of("delays"), []
    for inner, bare in _ENTRY.findall(node.raw("delays").strip()[1:-1]):
        word = (inner or bare).strip() or "0"
        if (delay := _number(word, constants)) is None or delay < 0:
            raise ReadError(
                line,
                f"The delay {quoted(word)} in {quoted(node.header)} is neither one number, "
                "0 or more, nor a constant that has such a value.",
            )
        delays.append(delay)
    if any(delays) and len(delays) != len(node.items("parents")):
        raise ReadError(line, f"{quoted(node.header)} needs one delay for each of its parents.")
    return delays


def add_first_steps(builder: NetworkBuilder, drafts: Sequence[DraftNode]) -> None:
    """Call this once the drafts are linked. Without delays it does nothing."""
    if len(drafts) == len(builder.drafts):
        return
    begin_time(builder, None, 0)
    children: dict[int, list[int]] = {draft.key: [] for draft in builder.drafts.values()}
    for draft in drafts:
        for parent in draft.parents:
            children[parent.key].append(draft.key)
    changing = reachable([x.key for x in builder.drafts.values() if x.clone], children.__getitem__)
    for draft in drafts:
        if draft.kind is NodeKind.CHANCE and draft.key not in changing:
            heading = "These nodes can differ at each step. If one cannot, put it outside time"
            builder.report(draft, heading)
        lags = sorted({0, *map(lag_of_draft, draft.parents)})
        for step in () if draft.kind is NodeKind.DECISION else lags[:-1]:
            first = clone_of(builder, draft, step)
            first.parents = [each for each in draft.parents if lag_of_draft(each) <= step]
            builder.reserve_table(first)
            first.leave_unfilled()
            heading = "Netica stores no table for the first step, so that is unfilled in"
            builder.report(draft, heading)
