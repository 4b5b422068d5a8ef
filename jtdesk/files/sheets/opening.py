"""A fault sheet as a new model, or as an update of one."""

from dataclasses import replace
from pathlib import Path

from jtdesk.files.sheets.cells import SheetCells, file_cells
from jtdesk.files.sheets.content import Choices
from jtdesk.files.sheets.import_record import read_record
from jtdesk.files.sheets.merge import merge
from jtdesk.files.sheets.nodes import mission_time
from jtdesk.files.sheets.reader import Reading
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress


def reading_for(network: Network, cells: SheetCells, choices: Choices) -> Reading:
    """With the answers that were given when the network last took in a sheet."""
    earlier = replace(read_record(network.sheet).choices, hours=mission_time(network))
    columns, rows = earlier.columns | choices.columns, earlier.rows | choices.rows
    return Reading(cells, replace(choices, columns=columns, rows=rows), earlier)


def read_sheet(
    path: Path, encoding: str | None, progress: Progress = UNWATCHED, into: Network | None = None
) -> tuple[Network, list[str]]:
    """A valid network, and notices for the user."""
    old = into or Network()
    reading = reading_for(old, file_cells(path, encoding, progress=progress), Choices())
    merged = merge(old, reading.checked(), reading.answers)
    notices = [*reading.notices, *reading.assumptions(), *merged.notices]
    if into is not None:
        notices.insert(0, f"Updated from the sheet: {merged.summary}.")
    return merged.network, notices
