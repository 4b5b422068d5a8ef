"""Writing batch results and simulated cases to files, for the window and the commands."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from jtdesk.analysis.data.batch import BatchBeliefs
from jtdesk.analysis.data.decision_cases import batch_inference
from jtdesk.analysis.data.simulation import Simulated
from jtdesk.files.atomic_write import replacing
from jtdesk.files.cases.cells import Cell, Row
from jtdesk.files.cases.columns import FAULT
from jtdesk.files.cases.mismatches import Occurrences
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.sequences import CaseBlock
from jtdesk.files.cases.values import CellParser
from jtdesk.files.cases.writers import check_writable, missing_mark, write_table
from jtdesk.files.output_checks import check_output
from jtdesk.model.case_rows import MISSING
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.text.utilities import FORBIDDEN

_UNANSWERED = "impossible", "too wide for an exact answer", "the option taken is missing"
_NOTES = *_UNANSWERED, "estimate, not to be trusted", "estimate"
_ACTION_COLUMNS = "Best action", "Expected utility"
_REMEMBERED_CELLS = 100_000


@dataclass
class BatchTotals:
    case_count: int = 0
    impossible: Occurrences = field(default_factory=Occurrences)
    too_wide: Occurrences = field(default_factory=Occurrences)
    undecided: Occurrences = field(default_factory=Occurrences)
    estimated: Occurrences = field(default_factory=Occurrences)
    doubtful: Occurrences = field(default_factory=Occurrences)

    def add(self, block: CaseBlock, answers: BatchBeliefs) -> None:
        self.case_count += len(block.cases)
        for rows, flags in (
            (self.impossible, answers.is_impossible),
            (self.too_wide, answers.is_too_wide),
            (self.undecided, answers.is_undecided),
            (self.estimated, answers.is_estimate),
            (self.doubtful, answers.is_doubtful),
        ):
            for number in block.cases.numbers[flags].tolist():
                rows.add(number)

    def as_dict(self) -> dict[str, object]:
        impossible, too_wide = self.impossible.count, self.too_wide.count
        return {"cases": self.case_count, "impossible": impossible, "too_wide": too_wide}

    @property
    def notices(self) -> list[str]:
        reasons = {
            "The model rules out the findings of": self.impossible,
            "An exact answer needs too much memory in": self.too_wide,
            "What follows from a decision is given without the option taken in": self.undecided,
            "A continuous node has no value, so the beliefs are estimates in": self.estimated,
            "The estimate cannot be trusted in": self.doubtful,
        }
        return [f"{reason} {rows}." for reason, rows in reasons.items() if rows.count]


def answered_blocks(
    file: CaseFile, targets: Sequence[NodeKey], memory_mb: float | None, progress: Progress
) -> Iterator[tuple[CaseBlock, BatchBeliefs]]:
    batch, quiet = None, progress.silent
    # The fault found is the own column of every cause.
    has_cause = any(file.model.node(key).cause_states for key in targets)
    for block in file.blocks(progress, unread=[*targets, FAULT] if has_cause else targets):
        # Compiled only now, so that a mismatch in the file is reported without that wait.
        batch = batch or batch_inference(file.network, targets, file.nodes, memory_mb, quiet, True)
        yield (
            block,
            batch.answer(block.cases.states, quiet, block.cases.likelihoods, block.cases.values),
        )


def write_batch(
    file: CaseFile,
    targets: Sequence[NodeKey],
    output: Path,
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
    *made_from: Path | None,
) -> BatchTotals:
    check_output(output, file.path)
    check_writable(output)
    is_sheet = output.suffix.lower() == ".xlsx"
    headings, rows, totals = batch_table(file, targets, memory_mb, progress, is_sheet)
    with replacing(output, [file.path, *made_from]) as stream:
        write_table(stream, output, headings, rows, _states(file.network))
    return totals


def batch_table(
    file: CaseFile,
    targets: Sequence[NodeKey],
    memory_mb: float | None,
    progress: Progress = UNWATCHED,
    is_sheet: bool = False,
) -> tuple[list[str], Iterator[Row], BatchTotals]:
    """Each case's own cells, its beliefs and any best action, and a note if it has none.

    The totals grow as the rows are read.
    """
    nodes = [file.network.node(key) for key in targets]
    added = [f"P({node.name}={state})" for node in nodes for state in node.state_names]
    has_action = bool(file.network.decisions)
    added += [unused(each, file.network.by_name, " #") for each in _ACTION_COLUMNS if has_action]
    own = {column.position for column in file.case_columns}
    # The results of an earlier batch give way to the new ones.
    is_kept = [column.position in own and column.label not in added for column in file.columns]
    kept = [column.label for column in itertools.compress(file.columns, is_kept)]
    totals, blanks = BatchTotals(), [""] * len(added)

    remembered = lru_cache(_REMEMBERED_CELLS // len(file.columns))
    is_converted = is_sheet or file.header.sheet.is_tool_format

    def converter(values: CellParser) -> Callable[[Cell], Cell]:
        if is_sheet:
            return remembered(lambda cell: values.for_sheet(values.for_any_format(cell)))
        return remembered(values.for_any_format)

    converters = [converter(file.parser_for(each)) for each in file.columns if is_converted]

    def own_cells(row: Row) -> Iterator[Cell]:
        if is_converted:
            row = [convert(cell) for convert, cell in zip(converters, row, strict=True)]
        return itertools.compress(row, is_kept)

    def rows() -> Iterator[Row]:
        for block, answers in answered_blocks(file, targets, memory_mb, progress):
            totals.add(block, answers)
            flags = [answers.is_impossible, answers.is_too_wide, answers.is_undecided]
            notes = np.select(
                [*flags, answers.is_doubtful, answers.is_estimate], _NOTES, ""
            ).tolist()
            results = answers.beliefs.tolist()
            if has_action:
                pairs = zip(answers.actions.tolist(), answers.utilities.tolist(), strict=True)
                for cells, (action, utility) in zip(results, pairs, strict=True):
                    cells += [action, FORBIDDEN if utility == -np.inf else utility]
            for row, cells, note in zip(block.rows, results, notes, strict=True):
                yield [*own_cells(row), *(blanks if note in _UNANSWERED else cells), note]

    return [*kept, *added, unused("Note", kept, " #")], rows(), totals


def write_cases(
    network: Network,
    count: int,
    blocks: Iterable[Simulated],
    output: Path,
    made_from: Iterable[Path | None] = (),
) -> None:
    headings, rows = case_table(network, blocks, output)
    check_writable(output, count, len(headings))
    with replacing(output, made_from) as stream:
        write_table(stream, output, headings, rows, _states(network))


def case_table(
    network: Network, blocks: Iterable[Simulated], output: Path | None = None
) -> tuple[list[str], Iterator[Row]]:
    """A utility is no finding, so it has no column. Without an `output`, a missing value is ""."""
    is_written = [node.kind is not NodeKind.UTILITY for node in network.nodes]
    nodes = list(itertools.compress(network.nodes, is_written))
    # MISSING is -1, and so picks the last of each node's texts.
    texts = [
        np.array(
            [*node.state_names, missing_mark(output, node.state_names) if output else ""], object
        )
        for node in network.nodes
    ]

    def rows() -> Iterator[Row]:
        for cases, numbers in blocks:
            cells = np.column_stack([own[cases[:, at]] for at, own in enumerate(texts)])
            for at, own in numbers.items():
                is_known = (cases[:, at] != MISSING) & ~np.isnan(own)
                cells[is_known, at] = own[is_known].tolist()
            # A row of blanks would be read back as no case at all.
            mark = missing_mark(output, nodes[0].state_names, visible=True) if output else ""
            cells = cells[:, is_written]
            cells[(cases[:, is_written] == MISSING).all(axis=1), 0] = mark
            yield from cells.tolist()

    return [node.name for node in nodes], rows()


def _states(network: Network) -> set[str]:
    return {text for n in network.nodes for s in n.states for text in (s.name, s.label)}
