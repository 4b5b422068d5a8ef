"""The beliefs of a model with time as text: a table for each node, with a row for each step."""

from collections.abc import Collection, Iterator

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.time_series import Series, happened_text
from jtdesk.analysis.time_summary import TimeSummary
from jtdesk.model.address import address_of
from jtdesk.model.findings import Evidence, summary
from jtdesk.model.node import NodeKind
from jtdesk.model.numeric_states import named_states


def step_table(
    found: TimeSummary, series: Series, evidence: Evidence, names: Collection[str]
) -> Iterator[str]:
    """`names` are the addresses that were asked about."""
    node, timeline = series.node, found.timeline
    steps = [step for step in range(timeline.steps) if f"{node.name}@{step}" in names]
    columns = [[timeline.unit, *map(str, steps)]]
    if series.moments is not None:
        title = "expected utility" if node.kind is NodeKind.UTILITY else "mean ± SD"
        title += f" ({node.unit})" * bool(node.unit)
        columns.append([title, *(series.figure(step, None) for step in steps)])
    sentences = []
    for at, state in enumerate(named_states(node)):
        columns.append([state.name, *(series.figure(step, at) for step in steps)])
    for state in node.states:
        if happened := found.happened.get(cause := Cause(node.key, state.key)):
            title = f"“{state.name}” at least once"
            columns.append([title, *(happened.figure(step, 0) for step in steps)])
            label = cause.label(found.model)
            sentences.append(
                happened_text(label, happened, timeline, found.threshold, found.is_filtered)
            )
    if any(findings := [evidence.get(address_of(node.key, step)) for step in steps]):
        columns.append(["finding", *(summary(each, node) if each else "" for each in findings)])
    widths = [max(map(len, column)) + 2 for column in columns]
    for row in zip(*columns, strict=True):
        yield "".join(map(str.rjust, row, widths)).rstrip()
    yield from sentences
