"""The cases that a threshold gets wrong, as the file has them. They are for the screen alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jtdesk.analysis.data.identifier_columns import is_identifier
from jtdesk.analysis.data.thresholds import is_called
from jtdesk.analysis.data.validation import blanked
from jtdesk.analysis.data.validation_summary import Assessment
from jtdesk.files.cases.cells import text_of
from jtdesk.files.cases.columns import UNUSED, CaseColumn
from jtdesk.model.arrays import Integers
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.progress import Progress

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile
    from jtdesk.files.cases.sequences import CaseBlock

MOST_LISTED = 500
_MOST_CELLS = 500_000


class CaseRecord(NamedTuple):
    cells: list[str]
    """For each of the `columns`."""
    case: CaseRows
    """What the model was shown."""


@dataclass(frozen=True, repr=False)
class WrongCalls:
    """At any threshold the worst cases are the same ones, so those are read once."""

    columns: list[CaseColumn]
    """The one that identifies a case, if there is one, and then those that were used."""
    records: dict[int, CaseRecord]
    """By a case's place in the validation."""
    worst: tuple[Integers, Integers]
    """The places of the cases in the state, least believed first, and of the others in reverse."""

    @staticmethod
    def of(found: Assessment, file: "CaseFile", progress: Progress) -> "WrongCalls":
        result = found.validation
        order = np.argsort(result.beliefs[:, found.position], kind="stable")
        is_so = result.truths[order] == found.position
        most = min(MOST_LISTED, _MOST_CELLS // len(file.columns) + 1)
        worst = order[is_so][:most], order[~is_so][::-1][:most]
        places = {int(result.rows[at]): int(at) for at in np.concatenate(worst)}
        used = [c for c in file.case_columns if c.use not in (UNUSED, result.target)]
        # Measurements come first: a state's name does not show how near a miss was.
        used.sort(key=lambda c: not (c.node and any(s.interval for s in c.node.states)))
        columns, records = None, {}
        for block in file.blocks(progress, target=result.target):
            columns = columns or [*_identifying(file, block), *used]
            shown = blanked(found.network, block.cases, [result.target, *found.without])
            for at in np.flatnonzero(np.isin(shown.numbers, list(places))).tolist():
                cells = [text_of(block.rows[at][column.position]) for column in columns]
                records[places[shown.numbers[at]]] = CaseRecord(cells, shown.where(np.array([at])))
        return WrongCalls(columns or [], records, worst)

    def listed(self, found: Assessment, are_alarms: bool) -> list[int]:
        """The places of the misses or of the false alarms, the worst first."""
        places = self.worst[are_alarms]
        called = is_called(found.validation.beliefs[places, found.position], found.threshold)
        return [at for at in places[called == are_alarms].tolist() if at in self.records]


def _identifying(file: "CaseFile", block: "CaseBlock") -> list[CaseColumn]:
    """By its heading, or else the first in which no value repeats."""
    unused = [column for column in file.case_columns if column.use == UNUSED]
    unique = (c for c in unused if len({row[c.position] for row in block.rows}) == len(block.rows))
    return [*(column for column in unused if is_identifier(column.label)), *unique][:1]
