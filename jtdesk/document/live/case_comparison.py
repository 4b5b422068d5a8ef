"""Several cases and the present findings side by side, worked out in the background."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from jtdesk.analysis.decisions.best_action import next_action, rests_on_unfinished
from jtdesk.analysis.provisional_beliefs import ProvisionalBeliefs
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.current_case import moves
from jtdesk.document.document import Document
from jtdesk.document.live.comparison_table import (
    CaseBeliefs,
    ComparisonColumn,
    ComparisonRow,
    Outcome,
    action_rows,
    cause_rows,
)
from jtdesk.document.live.query import LiveQuery, NetworkInput, engine_query, in_turns
from jtdesk.document.table_editing.copying import Copied, copy_lines
from jtdesk.engine.engine import Engine
from jtdesk.layout.density_curve import curve_of
from jtdesk.model.change import is_same_model
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.numeric_states import named_states, spans
from jtdesk.model.progress import Progress
from jtdesk.text.probabilities import Scale

_NOW = "Findings now"
_CASES_AT_FIRST = 4
MOST_SELECTED = 100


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
        self._causes = cause_rows(self._network, self._moment.step)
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
            self._causes = cause_rows(network, self._moment.step)
        self.rows = [*action_rows(network, self._moment.step), *self._rows(network)]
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
