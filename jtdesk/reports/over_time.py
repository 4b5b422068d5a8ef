"""A case report's chart over the steps, and when its causes have happened."""

from jtdesk.analysis.time_series import (
    FOLLOWS_POLICIES,
    USUAL_THRESHOLD,
    happened_by,
    happened_text,
    on_scale_of,
    usual_states,
)
from jtdesk.layout.series_plot import MOST_LINES, PlotLine, SeriesPlot
from jtdesk.model.progress import Progress
from jtdesk.reports.drawing import Charts
from jtdesk.reports.snapshot import Snapshot


def over_time(snapshot: Snapshot, progress: Progress) -> tuple[Charts | None, list[str]]:
    model, findings, now = snapshot.model, snapshot.findings, snapshot.network.now
    if (timeline := model.timeline) is None or not (states := usual_states(model)):
        return None, []
    lines = []
    for each in on_scale_of(model, states[0], states)[:MOST_LINES]:
        happened = None
        if each.is_marked(model):
            engine = snapshot.engine(snapshot.method)
            happened = happened_by(engine, each, findings, progress=progress)
        lines.append(PlotLine.of(model, each, snapshot.series[each.node], happened))
    sentences = [
        happened_text(line.label, line.happened, timeline, USUAL_THRESHOLD, False)
        for line in lines
        if line.happened
    ]
    found = {step for _, step in map(model.locate, findings) if step is not None}
    plot = SeriesPlot(timeline, lines, now, found, USUAL_THRESHOLD if sentences else None)
    key = f"The legend's figures are for {timeline.text(now)}."
    key += " Triangles below the chart mark findings." * bool(found)
    return Charts(snapshot, [plot], 860, 200), [
        *sentences,
        *[FOLLOWS_POLICIES] * bool(model.decisions),
        key,
    ]
