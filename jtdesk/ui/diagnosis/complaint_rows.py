"""Leading the user to choose the complaint, and to enter it."""

from collections.abc import Iterator
from functools import partial

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.document.document import Document
from jtdesk.document.editing.complaint import ANY_FAULT, choose_complaint
from jtdesk.model.findings import Is
from jtdesk.model.state_meanings import yes_state
from jtdesk.ui.diagnosis.text_rows import LinkRow
from jtdesk.ui.widgets.painted_rows import PaintedRow, PaintedRowList
from jtdesk.ui.widgets.picker import Choice, Picker


def complaint_rows(document: Document, rows: PaintedRowList) -> Iterator[PaintedRow]:
    """Until the complaint is entered, the ranking does not assume that anything is wrong."""
    network = document.unrolled
    for key, finding in network.complaint.items():
        if key not in document.findings and isinstance(finding, Is):
            enter = partial(document.propose, "Enter the complaint", {key: finding})
            yield LinkRow(f"Enter the complaint: {Cause(key, finding.state).label(network)}", enter)
    if network.cause_nodes and not (network.complaint or network.is_undirected):
        if any(node.repair_cost is not None for node in network.cause_nodes):
            yield LinkRow("Choose the complaint, to plan repairs…", partial(_pick, document, rows))
        elif network.sheet:
            yield LinkRow("Choose the complaint…", partial(_pick, document, rows))


def _pick(document: Document, rows: PaintedRowList) -> None:
    network = document.network
    signs = [
        Cause(n.key, yes_state(n))
        for n in network.nodes
        if n.parents and not (n.cause_states or n.clone)
    ]
    choices = [Choice(ANY_FAULT, ANY_FAULT, "adds a node")]
    choices += [Choice(each.label(network), each) for each in signs if each.state is not None]
    pick = partial(choose_complaint, document)
    Picker(rows, rows.below_current(), "What starts every case?", choices, pick)
