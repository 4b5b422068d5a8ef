"""Records that were kept only because of one value, such as only the failures.

Such a file says how its cases differ, and nothing of how often they arise. So it is completed with
the cases that the model expects to have gone unrecorded, of which only that column is known. The
likelihood of the whole is the likelihood given the selection, times a term that is largest where
the selected value keeps its old rate.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.data.batch import relevant_part
from jtdesk.analysis.data.spool import SpooledCases
from jtdesk.engine.case_runner import CaseRunner
from jtdesk.engine.continuous_cases import ContinuousCases
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, CaseRows, States
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, State
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined, percent

_IMPLAUSIBLE = 1e-3
"""The chance of one value in all the rows, below which they are taken as selected."""
_USUAL = 0.75
"""A file of only a value that is this common shows that the other values are rare."""
_STRAY, _RARE = 0.05, 0.25
"""Real records hold a few false alarms: up to this share, beside a value that is this rare."""
_NO_FAILURE = (
    "To count these cases as the failures among a number of demands, the model must know what "
    "failed. Mark that state as the complaint, or add a column that has it in every row."
)


class _Column(NamedTuple):
    state: int
    cases: float
    strays: float
    """The cases with any other state."""

    @property
    def most_selected(self) -> float:
        """The highest chance of the state at which the file can count as selected."""
        return _RARE if self.strays else _USUAL


_Columns = dict[NodeKey, _Column]


@dataclass(frozen=True)
class SelectionBias:
    network: Network
    values: dict[NodeKey, int]
    """The position of the state that the selected cases have."""
    chance: float
    others: CaseRows
    """What else these columns can hold, each weighing as much as its chance."""
    strays: float
    """How many cases have another state."""
    demands: float | None = None
    """Among how many the selected cases arose, if that is known. It then gives their rate."""

    def unrecorded(self, recorded: float) -> CaseRows:
        weights = self.others.weights
        if self.demands is None:
            return replace(self.others, weights=weights * recorded / self.chance)
        if recorded > self.demands:
            raise JtdeskError(
                f"The file has {counted(round(recorded), 'failure')}, so there cannot have been "
                f"only {counted(round(self.demands), 'demand')}."
            )
        others = replace(self.others, weights=weights * (self.demands - recorded) / weights.sum())
        return others.where(others.weights > 0)

    def filled(self, cases: CaseRows) -> CaseRows:
        """Without the strays, and with the selected value also where its column is blank."""
        cases = cases.where(~_is_stray(self.network, cases, self.values))
        states = cases.states.copy()
        for key, state in self.values.items():
            states[:, self.network.index[key]] = state
        return replace(cases, states=states)

    @property
    def states(self) -> list[tuple[Node, State]]:
        nodes = ((self.network.node(key), at) for key, at in self.values.items())
        return [(node, node.states[at]) for node, at in nodes]

    def notice(self) -> str:
        values = joined([f"“{node.label} = {state.label}”" for node, state in self.states], 4)
        share, rest = "only", ""
        if self.strays:
            share, rest = "almost only", f" Left out: {counted(round(self.strays), 'other case')}."
        if self.demands is not None:
            return (
                f"The cases are taken as all those with {values} among "
                f"{counted(round(self.demands), 'demand')}, so that rate is learned too.{rest}"
            )
        return (
            f"The file has {share} cases with {values}, which the model expects in "
            f"{percent(self.chance)} of all cases. So they are taken as selected records, which "
            f"do not tell how often that happens.{rest}"
        )


def _is_stray(network: Network, cases: CaseRows, values: dict[NodeKey, int]) -> Flags:
    states = cases.states[:, [network.index[key] for key in values]]
    flags: Flags = ((states != MISSING) & (states != list(values.values()))).any(axis=1)
    return flags


def find_selection_bias(
    network: Network,
    cases: SpooledCases,
    memory_mb: float | None,
    progress: Progress,
    demands: float | None = None,
    exempt: Collection[NodeKey] = (),
) -> SelectionBias | None:
    """The least plausible column comes first; each further one is judged given those before.

    Among `demands`, one value selects: the model's complaint, or else the least plausible. The
    `exempt` nodes never do.
    """
    candidates = {k: own for k, own in _constant_columns(network, cases) if k not in exempt}
    if demands is not None:
        candidates = _failures(network, cases, candidates)
    elif all(_is_always_common(network.node(key), own) for key, own in candidates.items()):
        return None
    part, positions = relevant_part(network, candidates)
    runner: CaseRunner | ContinuousCases
    if any(node.is_continuous for node in part.nodes):
        runner = ContinuousCases(part, memory_mb, progress)
    else:
        runner = CaseRunner(part, False, memory_mb, progress)
    given: States = np.full((1, len(network.nodes)), MISSING, np.int16)
    values, chance, others, chances = dict[NodeKey, int](), 1.0, [], []
    while candidates and not (values and demands is not None):
        side_by_side = runner.posteriors(given[:, positions], list(candidates), progress)[0][0]
        ends = np.cumsum([len(network.node(key).states) for key in candidates])
        beliefs: dict[NodeKey, Floats] = dict(
            zip(candidates, np.split(side_by_side, ends), strict=False)
        )
        expected = {key: float(beliefs[key][own.state]) for key, own in candidates.items()}
        if demands is not None:
            key = _failure(candidates, expected)
        elif (found := _implausible(network, candidates, expected, not values)) is not None:
            key = found
        else:
            break
        values[key] = state = candidates.pop(key).state
        for other in np.flatnonzero(beliefs[key]).tolist():
            if other != state:
                given[0, network.index[key]] = other
                others.append(given[0].copy())
                chances.append(chance * beliefs[key][other])
        given[0, network.index[key]] = state
        chance *= float(beliefs[key][state])
    if not values:
        return None
    weights, numbers = np.array(chances), np.zeros(len(others), np.int64)
    strays = sum(float(each.weights[_is_stray(network, each, values)].sum()) for each in cases)
    unrecorded = CaseRows(np.array(others), weights, numbers)
    return SelectionBias(network, values, chance, unrecorded, strays, demands)


def _is_always_common(node: Node, column: _Column) -> bool:
    """This spares most files an engine, which takes longer to load than they take to learn."""
    table = node.definition
    least = table.probabilities[:, column.state].min() if isinstance(table, Table) else 0
    return bool(least > column.most_selected)


def _failure(columns: _Columns, chances: dict[NodeKey, float]) -> NodeKey:
    """The least plausible, however plausible that is."""
    logs = {key: columns[key].cases * math.log(p) for key, p in chances.items() if 0 < p < 1}
    if not logs:
        raise JtdeskError(_NO_FAILURE)
    return min(logs, key=logs.__getitem__)


def _implausible(
    network: Network, columns: _Columns, chances: dict[NodeKey, float], is_first: bool
) -> NodeKey | None:
    """The least plausible, if chance would hardly give it."""
    logs = {
        key: own.cases * math.log(chances[key])
        for key, own in columns.items()
        if 0 < chances[key] <= own.most_selected
    }
    # A visit starts from the complaint, so even two that have it are no fair sample.
    complaints = [
        key
        for key in logs
        if is_first and not columns[key].strays
        if network.node(key).states[columns[key].state].is_complaint
    ]
    unlikely = [key for key in logs if logs[key] < math.log(_IMPLAUSIBLE)]
    return min(complaints or unlikely, key=logs.__getitem__, default=None)


def _failures(network: Network, cases: SpooledCases, constant: _Columns) -> _Columns:
    """The complaint needs no column. Rows that deny it are strays, unless most do."""
    for key, finding in network.complaint.items():
        state = network.node(key).state_positions[finding.state]
        strays = sum(float(c.weights[_is_stray(network, c, {key: state})].sum()) for c in cases)
        if strays < cases.weight / 2:
            return {key: _Column(state, cases.weight - strays, strays)}
    if not constant:
        raise JtdeskError(_NO_FAILURE)
    return constant


def _constant_columns(network: Network, cases: SpooledCases) -> Iterator[tuple[NodeKey, _Column]]:
    """Each node that has one state in most cases and hardly another."""
    nodes = (node for node in map(network.node, cases.seen) if not node.is_continuous)
    counts = {node.key: np.zeros(len(node.states) + 1) for node in nodes}
    for block in cases:
        for key, own in list(counts.items()):
            own += np.bincount(block.states[:, network.index[key]] + 1, block.weights, len(own))
            if key in block.likelihoods or own[1:].sum() - own[1:].max() > _STRAY * cases.weight:
                del counts[key]
        if not counts:
            return
    for key, own in counts.items():
        table, known = network.node(key).definition, own[1:]
        is_blank = isinstance(table, Table) and not table.status.any()
        least = 0 if network.node(key).states[known.argmax()].is_complaint else 1
        if known.max() > max(cases.weight / 2, least) and not is_blank:
            yield key, _Column(int(known.argmax()), known.max(), known.sum() - known.max())
