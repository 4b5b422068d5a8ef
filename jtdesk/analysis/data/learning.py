"""Learning tables from cases. Each row becomes W × its old values + the counts, scaled to 1."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from jtdesk.analysis.data.counting import Cells, Gaps, informed
from jtdesk.analysis.data.em import Fitting
from jtdesk.analysis.data.stages import silent
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.case_rows import MISSING, CaseRows, flagged, listed_rows
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import counted
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import RowStatus, Table

_FEWEST_CASES = 1e-9
"""A row with a smaller expected count was not seen."""


@dataclass(frozen=True)
class Settings:
    kept: Collection[NodeKey] = ()
    """Nodes to leave as they are. Recipes always are."""
    prior_weight: float | None = None
    """The cases that every old row counts as; by default, its own worth or else 1."""
    seed: int = 0
    memory_mb: float | None = None


@dataclass(frozen=True)
class TableChange:
    node: NodeKey
    old: Table
    new: Table
    counts: Floats
    """The (expected) cases of each row."""

    @property
    def moves(self) -> Floats:
        """The largest change of a cell in each row."""
        moves: Floats = np.abs(self.new.probabilities - self.old.probabilities).max(axis=1)
        return moves


@dataclass(frozen=True)
class Learned:
    changes: list[TableChange]
    """The largest move first."""
    case_count: float
    passes: int = 0
    """How often EM went through the cases; 0 if they could just be counted."""
    objectives: list[float] = field(default_factory=list)
    left_out: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """The rows of the cases that tables which are not learned rule out."""
    notices: list[str] = field(default_factory=list)

    def applied_to(self, network: Network) -> Network:
        changed = (replace(network.node(c.node), definition=c.new) for c in self.changes)
        return with_nodes(network, changed)

    @property
    def summary(self) -> str:
        rows = sum(int(np.count_nonzero(change.counts)) for change in self.changes)
        how = "Missing values were inferred" if self.passes else "They were simply counted"
        return (
            f"{counted(round(self.case_count), 'case')} bear on {counted(rows, 'row')} of "
            f"{counted(len(self.changes), 'table')}. {how}."
        )


def learn(
    network: Network,
    cases: CaseRows,
    settings: Settings | None = None,
    source: str = "",
    progress: Progress = UNWATCHED,
) -> Learned:
    """`source` is added to that of each learned row."""
    settings = settings or Settings()
    _check(network, settings)
    cases = cases if cases.weights.all() else cases.where(cases.weights > 0)
    is_informed, is_known = informed(network, cases.states), cases.states != MISSING
    reached = flagged(network, is_informed)
    free = [node for node in reached if node.key not in settings.kept]
    keys = [node.key for node in free if isinstance(node.definition, Table)]
    notices = _recipe_notices(
        [node.name for node in free if not isinstance(node.definition, Table)]
    )
    if source and has_learned_from(network, source):
        notices.append(f"The model had already learned from a file called “{source}”.")
    if not keys:
        return Learned([], float(cases.weights.sum()), notices=notices)
    cells = Cells(network, keys)
    worths = [_prior_weights(table, settings.prior_weight) for table in cells.tables]
    prior = cells.old * np.repeat(np.concatenate(worths), cells.widths)
    counts = cells.count(np.asfortranarray(cases.states), cases.weights)
    hidden = [n.key for n in reached if not is_known[:, network.index[n.key]].any()]

    # Only a gap in the family of a learned node calls for inference.
    members = sorted({network.index[k] for key in keys for k in (key, *network.node(key).parents)})
    has_gap = (is_informed[:, members] & ~is_known[:, members]).any(axis=1)
    result = Learned([], float(cases.weights.sum()), notices=notices)
    if has_gap.any():
        # One case's worth of the old row keeps every cell open that the expert left open.
        start = cells.scaled(prior + counts + cells.old)
        open_cases = cases.where(has_gap)
        counts = cells.count(cases.states[~has_gap], cases.weights[~has_gap])
        gaps = Gaps(cells, open_cases, settings.memory_mb, silent(progress))
        fitting = Fitting(cells, gaps, prior + counts, start)
        counts += fitting.run(hidden, settings.seed, progress).counts
        result = _told(result, fitting, open_cases.where(~fitting.is_possible[gaps.kinds]))

    new, counted_cells = cells.split(cells.scaled(prior + counts)), cells.split(counts)
    changes = []
    for key, old, worth in zip(keys, cells.tables, worths, strict=True):
        seen = counted_cells[key].sum(axis=1)
        seen[seen < _FEWEST_CASES] = 0
        if seen.any():
            is_hidden = any(each in hidden for each in (key, *network.node(key).parents))
            table = _marked(old, new[key], worth, seen, is_hidden, source)
            changes.append(TableChange(key, old, table, seen))
    return replace(result, changes=sorted(changes, key=lambda change: -change.moves.max()))


def has_learned_from(network: Network, source: str) -> bool:
    """Whether some row names it as a source, so that its cases would be counted twice."""
    tables = (node.definition for node in network.nodes if isinstance(node.definition, Table))
    sources = {each for table in tables for each in table.sources.tolist()}
    return any(f"; {source}; " in f"; {each}; " for each in sources)


def _check(network: Network, settings: Settings) -> None:
    if network.is_undirected:
        raise JtdeskError("A Markov random field has no tables of probabilities to learn.")
    if settings.prior_weight is not None and not 0 <= settings.prior_weight < 1e15:
        raise JtdeskError(
            f"The prior weight must be a number of cases, 0 or more, not {settings.prior_weight:g}."
        )


def _recipe_notices(names: list[str]) -> list[str]:
    listed = ", ".join(f"“{name}”" for name in names[:5])
    more = f" and {len(names) - 5:,} more" * (len(names) > 5)
    return [f"Recipes are left as they are: {listed}{more}."] if names else []


def _prior_weights(table: Table, given: float | None) -> Floats:
    if given is not None:
        return np.full(len(table.worth), given, np.float64)
    return np.nan_to_num(table.worth, nan=1.0, posinf=1e15)


def _told(result: Learned, fitting: Fitting, impossible: CaseRows) -> Learned:
    notices = list(result.notices)
    if len(impossible):
        rows = listed_rows(impossible.numbers, len(impossible))
        notices.append(f"Left out, as tables that are not learned rule them out: {rows}.")
    if not fitting.is_settled:
        notices.append(f"The numbers were still moving after {fitting.passes} passes.")
    count = result.case_count - math.fsum(impossible.weights)
    return Learned([], count, fitting.passes, fitting.objectives, impossible.numbers, notices)


def _marked(
    old: Table, rows: Floats, prior: Floats, seen: Floats, is_hidden: bool, source: str
) -> Table:
    """A row is measured once its cases weigh as much as its old numbers.

    It is only derived if that rests on a node that is never observed. An unseen row stays as it is.
    """
    is_seen, is_outweighed = seen > 0, seen >= np.maximum(prior, 1) - _FEWEST_CASES
    status = old.status.copy()
    status[is_seen] = np.maximum(status[is_seen], RowStatus.DERIVED)
    status[is_outweighed] = RowStatus.DERIVED if is_hidden else RowStatus.MEASURED
    sources = old.sources.copy()
    if source:
        sources[is_seen] = [f"{each}; {source}" if each else source for each in sources[is_seen]]
    return Table(
        np.where(is_seen[:, None], rows, old.probabilities),
        status,
        sources,
        np.where(is_seen, prior + seen, old.worth),
        {row: draft for row, draft in old.drafts.items() if not is_seen[row]},
    )
