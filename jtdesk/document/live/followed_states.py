"""The states that the chart follows over the steps, and when their causes have happened."""

from collections.abc import Iterator, Sequence
from functools import partial

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.time_series import (
    USUAL_THRESHOLD,
    Series,
    charted_states,
    happened_by,
    happened_text,
    has_mean,
    on_scale_of,
    usual_states,
)
from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.document import Document
from jtdesk.document.live.time_series import query_over_steps, series_query
from jtdesk.document.table_editing.copying import Copied, copy_lines
from jtdesk.engine.engine import Engine
from jtdesk.layout.series_plot import MOST_LINES, PlotLine, SeriesPlot
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import named_states
from jtdesk.model.progress import Progress


class FollowedStates:
    """A `Cause` without a state stands for the node's mean."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.chosen: list[Cause] = []
        self.follows_selection = False
        self.threshold = USUAL_THRESHOLD
        self.series = series_query(document)
        self.happened = query_over_steps(document, self._causes, self._plan)

    def offered(self, node: Node) -> list[Cause]:
        states = [Cause(node.key, state.key) for state in named_states(node)]
        return [Cause(node.key)] * has_mean(node) + states

    def choose(self, chosen: Sequence[Cause], follows_selection: bool = False) -> None:
        self.chosen, self.follows_selection = list(chosen), follows_selection
        self.happened.refresh()

    def toggle(self, cause: Cause) -> None:
        """The chart has one scale, so a choice on another replaces the others."""
        alike = on_scale_of(self._document.network, cause, self.shown)
        others = [each for each in alike if each != cause]
        self.choose(others if cause in alike else [*others[1 - MOST_LINES :], cause])

    @property
    def wanted(self) -> tuple[str, list[Cause]]:
        """What to call them, and the chosen states, or else the causes or the selected nodes'."""
        network = self._document.network
        timed = {node.key: node for node in network.nodes if network.is_timed(node)}
        if chosen := [
            c for c in self.chosen if c.node in timed and c in self.offered(timed[c.node])
        ]:
            return "Chosen states", chosen
        usual = usual_states(network)
        has_causes = any(each.is_marked(network) for each in usual)
        nodes = [timed[key] for key in self._document.selection.nodes if key in timed]
        if nodes and (self.follows_selection or not has_causes):
            return "Selected nodes", [c for node in nodes for c in charted_states(network, node)]
        return "Causes" if has_causes else "Choose states", usual

    @property
    def shown(self) -> list[Cause]:
        wanted = self.wanted[1]
        return on_scale_of(self._document.network, wanted[0], wanted)[:MOST_LINES] if wanted else []

    def _causes(self) -> list[Cause]:
        return [each for each in self.shown if each.is_marked(self._document.network)]

    def _plan(self) -> Work[dict[Cause, Series] | None] | None:
        document, causes = self._document, self._causes()
        findings, is_filtered = document.network.findings, document.moment.is_filtered

        def work(engine: Engine, _: Network, progress: Progress) -> dict[Cause, Series] | None:
            return {c: happened_by(engine, c, findings, is_filtered, progress) for c in causes}

        return document.bind(Priority.SERIES, work) if causes else None

    def plot(self) -> SeriesPlot | None:
        """None until the series have caught up with the model."""
        network, series = self._document.network, self.series.value
        if (timeline := network.timeline) is None or not isinstance(series, dict):
            return None
        happened = self.happened.value
        if self.happened.is_overdue or not isinstance(happened, dict):
            happened = {}
        lines = []
        for cause in self.shown:
            own, ever = series.get(cause.node), happened.get(cause)
            if (
                own is None
                or len(own.beliefs) != timeline.steps
                or cause not in self.offered(own.node)
            ):
                return None
            ever = ever if ever and len(ever.beliefs) == timeline.steps else None
            lines.append(PlotLine.of(network, cause, own, ever))
        found = {step for _, step in map(network.locate, network.findings) if step is not None}
        threshold = self.threshold if self._causes() else None
        step = self._document.moment.step
        return SeriesPlot(timeline, lines, step, found, threshold) if lines else None

    def sentences(self, plot: SeriesPlot) -> list[str]:
        text = partial(
            happened_text,
            timeline=plot.timeline,
            threshold=self.threshold,
            is_filtered=self._document.moment.is_filtered,
        )
        return [text(line.label, line.happened) for line in plot.lines if line.happened]


def copied(plot: SeriesPlot, decimal_mark: str) -> Copied:
    """A row for each step. Numbers keep every digit."""
    columns = []
    for line in plot.lines:
        title = line.label if line.series.is_exact else f"{line.label} (estimate)"
        columns.append((title, line.values))
        if line.spread.any():
            columns.append((f"{title}, SD", line.spread))
        if line.happened is not None:
            columns.append((f"{title}, at least once by then", line.happened.beliefs[:, 0]))

    def lines() -> Iterator[Sequence[tuple[str, float | None]]]:
        yield [(plot.timeline.unit, None), *((title, None) for title, _ in columns)]
        for step, row in enumerate(zip(*(each.tolist() for _, each in columns), strict=True)):
            yield [(repr(each).replace(".", decimal_mark), each) for each in (step, *row)]

    return copy_lines(lines, plot.timeline.steps * (len(columns) + 1))
