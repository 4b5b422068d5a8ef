"""Several cases and the present findings side by side, worked out in the background."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from jtdesk.analysis.decisions.best_action import next_action, rests_on_unfinished
from jtdesk.analysis.decisions.subject import best_action_title
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.analysis.provisional_beliefs import ProvisionalBeliefs
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.current_case import moves
from jtdesk.document.document import Document
from jtdesk.document.live.query import (
    LiveQuery,
    NetworkInput,
    engine_query,
    in_turns,
)
from jtdesk.document.table_editing.copying import Copied, copy_lines
from jtdesk.engine.engine import Engine
from jtdesk.layout.curve import Curve, curve_of
from jtdesk.model.change import is_same_model
from jtdesk.model.errors import CancelledError, ImpossibleFindingsError, JtdeskError
from jtdesk.model.findings import Evidence, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import (
    mean_and_spread,
    named_states,
    number_text,
    spans,
    spread_text,
)
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import percents
from jtdesk.text.probabilities import Scale
from jtdesk.text.utilities import utility_text

_NOW = "Findings now"
_CASES_AT_FIRST = 4
MOST_SELECTED = 100


class CaseBeliefs(NamedTuple):
    beliefs: Mapping[NodeKey, list[float]]
    provisional: set[NodeKey]
    curves: Mapping[NodeKey, Curve]
    is_estimate: bool
    action: str = ""
    utilities: Mapping[NodeKey | None, float] = {}
    """Each compared utility node's expectation, and under None the total's."""


Outcome = CaseBeliefs | JtdeskError


class ComparisonRow(NamedTuple):
    title: str
    node: Node
    state: int | None
    """A position. Without one it is the node's own line, which has its mean if it is numeric."""
    about: Literal["node", "action", "total"] = "node"
    """The last two are lines on the whole diagram, whose `node` is its first utility."""

    @property
    def is_text(self) -> bool:
        """Whether it has no scale for a bar."""
        return self.node.kind is NodeKind.UTILITY


class ComparisonCell(NamedTuple):
    text: str
    value: float
    share: float
    """How far along its scale the value lies."""
    spread: float = 0.0
    """A mean's standard deviation, as a share of that scale."""


@dataclass(eq=False)
class ComparisonColumn:
    title: str
    findings: Evidence
    case: int | None
    outcome: Outcome | None = None
    """None until it is worked out."""
    peers: Sequence["ComparisonColumn"] = ()
    """All the columns, whose densities share one scale."""

    @property
    def remark(self) -> str:
        """What stands in for the figures, if anything must."""
        if isinstance(self.outcome, JtdeskError):
            is_impossible = isinstance(self.outcome, ImpossibleFindingsError)
            return "impossible" if is_impossible else "no answer"
        return "…" if self.outcome is None else ""

    def figure(self, row: ComparisonRow) -> ComparisonCell | None:
        if not isinstance(self.outcome, CaseBeliefs):
            return None
        if row.about == "action":
            return ComparisonCell(self.outcome.action, math.nan, 0)
        if row.is_text:
            value = self.outcome.utilities[None if row.about == "total" else row.node.key]
            return ComparisonCell(
                "≈" * self.outcome.is_estimate + utility_text(value, "", 4), value, 0
            )
        node, beliefs = row.node, self.outcome.beliefs[row.node.key]
        if row.state is not None:
            belief = beliefs[row.state]
            # Two numbers are enough to tell a true 1 from a rounded one.
            rest = sum(beliefs[: row.state] + beliefs[row.state + 1 :]) if belief > 0.5 else 1
            text = percents([belief, rest], exact=not self.outcome.is_estimate)[0]
            return ComparisonCell(f"≈{text}" if self.outcome.is_estimate else text, belief, belief)
        if (curve := self.outcome.curves.get(node.key)) is not None:
            return self._continuous(node, curve)
        figures, stretches = mean_and_spread(node, beliefs), spans(node)
        if figures is None or stretches is None:
            return None
        low = min(stretches)[0]
        width = max(end for _, end in stretches) - low or 1
        text = (spread_text(node, beliefs) or "").removesuffix(node.unit).strip()
        if isinstance(own := self.findings.get(node.key), Is) and own.measured is not None:
            text, figures = number_text(own.measured), (own.measured, 0.0)
        share = min(max((figures[0] - low) / width, 0), 1)
        return ComparisonCell(text, figures[0], share, figures[1] / width)

    def _continuous(self, node: Node, curve: Curve) -> ComparisonCell:
        outcomes = (each.outcome for each in self.peers)
        curves = [each.curves.get(node.key) for each in outcomes if isinstance(each, CaseBeliefs)]
        densities = [each.density for each in (curve, *curves) if each]
        ends = [each.mean + way * each.sd for each in densities for way in (-2, 2)]
        mean, low, width = curve.density.mean, min(ends), max(ends) - min(ends) or 1
        text = curve.spread.removesuffix(node.unit).strip()
        return ComparisonCell(text, mean, (mean - low) / width, curve.density.sd / width)


class CaseComparison:
    """Call `refresh` after any change. Only the columns that it bears on are worked out again."""

    def __init__(self, document: Document, on_change: Callable[[], object]) -> None:
        self._document, self._on_change = document, on_change
        self.start_afresh()
        self._query: LiveQuery[list[Outcome]] = engine_query(
            document, self._inputs, self._plan, Priority.ANALYSIS
        )
        self._query.listeners.append(self._take)

    def start_afresh(self) -> None:
        self._network, self._memory_mb = self._document.network, self._document.settings.memory_mb
        self._waiting: list[ComparisonColumn] = []
        self.nodes: list[NodeKey] = []
        """Those chosen. With none, the causes are compared, or else the selected nodes."""
        self.cases = set(range(len(self._network.cases))[-_CASES_AT_FIRST:])
        self._moment = self._document.moment
        self._causes = _cause_rows(self._network, self._moment.step)
        self.rows: list[ComparisonRow] = []
        self.columns: list[ComparisonColumn] = []

    @property
    def is_complete(self) -> bool:
        return bool(self.rows) and all(column.outcome is not None for column in self.columns)

    @property
    def shows_causes(self) -> bool:
        return bool(self._causes) and not self.nodes

    @property
    def is_provisional(self) -> bool:
        outcomes, keys = (column.outcome for column in self.columns), self._keys
        return any(
            isinstance(o, CaseBeliefs) and not o.provisional.isdisjoint(keys) for o in outcomes
        )

    @property
    def is_cut_short(self) -> bool:
        is_selection = not (self.nodes or self.shows_causes)
        return is_selection and len(self._document.selection.nodes) > MOST_SELECTED

    def choose_nodes(self, keys: Iterable[NodeKey]) -> None:
        self.nodes = list(keys)
        self.refresh()

    def choose_cases(self, positions: Iterable[int]) -> None:
        self.cases = set(positions)
        self.refresh()

    def stop(self) -> None:
        self._query.want(False)

    def refresh(self) -> None:
        self.stop()
        old, network = self._network, self._document.network
        self._network, keys = network, self._keys
        self._follow_cases(old, network)
        self.nodes = [key for key in self.nodes if key in network.index]
        moment, self._moment = self._moment, self._document.moment
        if not is_same_model(old, network) or moment != self._moment:
            self._causes = _cause_rows(network, self._moment.step)
        self.rows = [*_action_rows(network, self._moment.step), *self._rows(network)]
        budget, self._memory_mb = self._memory_mb, self._document.settings.memory_mb
        is_same = is_same_model(old, network) and (budget, moment) == (
            self._memory_mb,
            self._moment,
        )
        kept = self.columns if is_same and set(self._keys) <= set(keys) else []
        known = {id(column.findings): column.outcome for column in kept}
        chosen = ((at, network.cases[at]) for at in sorted(self.cases))
        self.columns = [ComparisonColumn(_NOW, network.findings, None)]
        self.columns += [ComparisonColumn(case.name, case.findings, at) for at, case in chosen]
        for column in self.columns:
            column.outcome, column.peers = known.get(id(column.findings)), self.columns
        self._waiting = [column for column in self.columns if column.outcome is None]
        self._query.want(bool(self._waiting and self.rows))
        self._on_change()

    def charted(self) -> list[ComparisonRow]:
        """A numeric node has its mean in a chart, and a node of two states needs only one."""
        if self.shows_causes:
            return self.rows
        rows, is_numeric = [], False
        for row in self.rows:
            if row.is_text:
                rows.append(row)
            elif row.state is None:
                if is_numeric := row.node.is_continuous or bool(spans(row.node)):
                    rows.append(row._replace(title=f"{row.title}: mean ± SD"))
            elif not is_numeric and (row.state == 0 or len(row.node.states) > 2):
                rows.append(row._replace(title=f"{row.node.label}: {row.title}"))
        return rows

    def copied(self, decimal_mark: str = ".") -> Copied:
        """The table for a spreadsheet. Numbers keep every digit."""

        def cell(column: ComparisonColumn, row: ComparisonRow) -> tuple[str, float | None]:
            if isinstance(column.outcome, CaseBeliefs) and row.state is not None:
                belief = column.outcome.beliefs[row.node.key][row.state]
                return Scale.PERCENT.exact(belief).replace(".", decimal_mark), belief
            if (mean := column.figure(row)) is None:
                return column.remark, None
            if not math.isfinite(mean.value):
                return mean.text, None
            return repr(mean.value).replace(".", decimal_mark), mean.value

        headings = ["Node", "State", *(column.title for column in self.columns)]
        lines: list[Sequence[tuple[str, float | None]]] = [[(each, None) for each in headings]]
        for row in self.rows:
            node = row.node
            if row.is_text:
                lines.append([(row.title, None), ("", None), *(cell(c, row) for c in self.columns)])
            elif row.state is not None or node.is_continuous or spans(node):
                mean = f"mean ({node.unit})" if node.unit else "mean"
                state = mean if row.state is None else node.states[row.state].label
                figures = [cell(column, row) for column in self.columns]
                lines.append([(node.label, None), (state, None), *figures])
        return copy_lines(lines.__iter__, sum(map(len, lines)))

    @property
    def _keys(self) -> list[NodeKey]:
        return list(dict.fromkeys(row.node.key for row in self.rows))

    def _follow_cases(self, old: Network, new: Network) -> None:
        """A case that has just been saved joins in."""
        places = moves(old.cases, new.cases)
        self.cases = {place for at in self.cases if (place := places[at]) is not None}
        if len(new.cases) > len(old.cases):
            names = {case.name for case in old.cases}
            added = [at for at, case in enumerate(new.cases) if case.name not in names]
            self.cases.update(added[:_CASES_AT_FIRST])

    def _rows(self, network: Network) -> list[ComparisonRow]:
        if self._causes and not self.nodes:
            return self._causes
        rows = []
        keys = self.nodes or self._document.selection.nodes[:MOST_SELECTED]
        for node in map(network.node, map(self._document.address, keys)):
            rows.append(
                ComparisonRow(
                    f"{node.label} ({node.unit})" if node.unit else node.label, node, None
                )
            )
            rows += [ComparisonRow(s.label, node, at) for at, s in enumerate(named_states(node))]
        return rows

    def _inputs(self) -> object:
        return NetworkInput(self._document.network), self._waiting

    def _plan(self) -> EngineWork[list[Outcome]] | None:
        document = self._document
        if not is_same_model(self._network, document.network) or self._moment != document.moment:
            return None  # The owner has yet to call `refresh`.
        cases = [self._moment.known(column.findings) for column in self._waiting]
        work = partial(_outcomes, cases, self._keys)
        return lambda engine, network, progress: in_turns(work(engine, network, progress))

    def _take(self) -> None:
        outcomes, error = self._query.partial or [], self._query.error
        if outcomes or error:
            for at, column in enumerate(self._waiting):
                column.outcome = outcomes[at] if at < len(outcomes) else error
            self._on_change()


def _action_rows(network: Network, step: int) -> list[ComparisonRow]:
    if not (network.decisions and network.utilities):
        return []
    unit, node = network.utility_unit, network.node(network.address(network.utilities[0].key, step))
    return [
        ComparisonRow(best_action_title(network), node, None, "action"),
        ComparisonRow(f"Expected utility{unit and f' ({unit})'}", node, None, "total"),
    ]


def _cause_rows(network: Network, step: int) -> list[ComparisonRow]:
    causes = [c._replace(node=network.address(c.node, step)) for c in marked_causes(network)]
    return [
        ComparisonRow(c.label(network), network.node(c.node), c.position(network)) for c in causes
    ]


def _outcomes(
    cases: list[Evidence], keys: list[NodeKey], engine: Engine, network: Network, progress: Progress
) -> Iterator[Outcome]:
    provisional = ProvisionalBeliefs(network)
    for findings in cases:
        try:
            beliefs = engine.beliefs(findings, progress, keys)
            action, utilities = next_action(network, strategy := beliefs.strategy), {}
            if strategy is not None:
                own = (node.key for node in network.utilities if node.key in keys)
                utilities = {None: strategy.expected_utility} | {
                    k: strategy.utilities[k] for k in own
                }
        except CancelledError:
            raise
        except JtdeskError as error:
            yield error.with_traceback(None)
        else:
            unsure = provisional.nodes(findings)
            if rests_on_unfinished(network, unsure):
                unsure = unsure | {node.key for node in network.utilities}
            curves = {k: each for k in keys if (each := curve_of(network.node(k), beliefs))}
            shares = {key: beliefs.of(key) for key in keys}
            said = action.named(network) if action else "already decided"
            is_estimate = not (beliefs.exact and (strategy is None or strategy.exact))
            yield CaseBeliefs(
                shares, unsure.intersection(keys), curves, is_estimate, said, utilities
            )
