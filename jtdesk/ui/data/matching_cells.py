"""What the Case file tab says of each column and value. A proposal ends in a question mark."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.files.cases.columns import (
    FAILED,
    FAULT,
    FIX,
    IDENTITY,
    NAMING_CAUSES,
    SEQUENCE,
    STEP,
    UNUSED,
    WEIGHTS,
    CaseColumn,
)
from jtdesk.files.cases.kept_matching import Answer
from jtdesk.files.cases.values import UNCERTAIN, UNMATCHED
from jtdesk.model.case_rows import MISSING, uncertain_finding, uncertain_text
from jtdesk.model.network import Network
from jtdesk.model.numeric_states import number_text, range_text, with_unit
from jtdesk.text.phrases import counted, first_few, joined
from jtdesk.ui.widgets.grid import Cell

if TYPE_CHECKING:
    from jtdesk.files.cases.preview import CasePreview, PreviewValue

USES = {
    UNUSED: "Do not use",
    FAULT: "The fault found",
    FAILED: "Repairs that failed",
    FIX: "Repair that fixed it",
    WEIGHTS: "How often the case occurred",
    IDENTITY: "Model that saved it",
    SEQUENCE: "Whose row it is",
    STEP: "The step of time",
}


def summary(preview: CasePreview) -> tuple[str, str]:
    """The status line, and its tone."""
    cases, columns = counted(preview.case_count, preview.case_noun), preview.columns
    if preview.is_foreign:
        return "These visits were saved from another model's page, so they are not used.", "error"
    if count := preview.proposal_count:
        text = f"{cases}; {counted(count, 'proposal')}, marked “?”. None is used until you confirm."
        return text, "warning"
    if preview.problems:
        return f"{cases}. Mend what is marked, or correct the file and come back.", "error"
    matched = sum(column.node is not None for column in columns)
    has_fault = any(column.use == FAULT for column in columns)
    if not (matched or has_fault):
        return "No heading matches a node. Click a column to say what it holds.", "error"
    text = f"{cases}; {matched:,} of {counted(len(columns), 'column')} match a node"
    text += ", and one names the fault found." if has_fault else "."
    return text, "good" if preview.is_usable else "error"


def trouble(value: PreviewValue) -> str:
    return f"{value.place}: “{value.text[:60]}” {value.meaning and value.meaning.problem}."


def answer_text(network: Network, column: CaseColumn, answer: Answer) -> str:
    if isinstance(answer, tuple):
        states = {key: [each for each in answer if each[0] == key] for key, _ in answer}
        causes = (Cause(*own[0]) if len(own) == 1 else Cause(key) for key, own in states.items())
        return joined([each.label(network) for each in causes]) or "None of the causes"
    return column.node.state(answer).label if column.node and answer is not None else "missing"


def _proposal(text: str) -> Cell:
    return Cell(f"{text}?", "accent", "help-circle-outline", tip=f"Proposed, not yet used: {text}")


def column_cell(network: Network, preview: CasePreview, row: int, at: int) -> Cell:
    column = preview.columns[row]
    if at == 0:
        return Cell(column.label)
    if at == 2:
        if count := len(preview.unmatched(column)):
            text = "differs" if column.use == IDENTITY else f"{count:,} to mend"
            return Cell(text, "error", "alert-circle")
        proposals = preview.proposals(column).items()
        if proposals and column.use in NAMING_CAUSES:
            return _proposal(counted(len(proposals), "name"))
        pairs = [f"{text} → {answer_text(network, column, each)}" for text, each in proposals]
        return _proposal(first_few(pairs, 8)) if pairs else Cell()
    name = column.node.label if column.node else "" if column.use == UNUSED else USES[column.use]
    if column.problem:
        return Cell(name or "Which node?", "error", "alert-circle", tip=f"This {column.problem}.")
    if preview.is_proposed(column):
        return _proposal(name)
    if name:
        return Cell(name, "text", "check-circle", "finding")
    return Cell("not used", "muted", "minus")


def value_cell(network: Network, preview: CasePreview, position: int, row: int, at: int) -> Cell:
    column, value = preview.columns[position], preview.values[position][row]
    if at == 0:
        return Cell(value.text) if value.text else Cell("(blank)", "muted")
    if at == 1:
        return Cell(f"{value.count:,}", "muted")
    if value.meaning is None or (column.use == STEP and not value.place):
        return Cell()
    code = value.meaning.code
    if value.text in (proposals := preview.proposals(column)):
        return _proposal(answer_text(network, column, proposals[value.text]))
    if code == UNMATCHED:
        text = "see below" if column.use in (SEQUENCE, STEP) else "choose…"
        text = "another model" if column.use == IDENTITY else text
        return Cell(text, "error", "alert-circle", tip=trouble(value))
    if code == MISSING:
        return Cell("missing", "muted")
    if column.use in NAMING_CAUSES:
        return Cell(answer_text(network, column, value.meaning.faults))
    if (known := value.meaning.value) and column.node:
        text = with_unit(number_text(known.low), column.node.unit)
        return Cell(text if known.is_value else range_text(known, column.node.unit))
    if code == UNCERTAIN and column.node:
        finding = uncertain_finding(column.node, value.meaning.likelihoods)
        return Cell(uncertain_text(finding, column.node))
    return Cell(column.node.states[int(code)].label if column.node else f"{code:g}")
