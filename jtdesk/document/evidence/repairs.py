"""Entering what a repair led to."""

from jtdesk.document.document import Document
from jtdesk.model.errors import JtdeskError
from jtdesk.model.repairs import with_repair


def enter_repair(document: Document, name: str, is_fixed: bool) -> None:
    """A row that is out of date may name what is gone."""
    if (node := document.unrolled.by_name.get(name)) is None:
        return
    try:
        findings = with_repair(document.unrolled, document.findings, node.key, is_fixed)
    except JtdeskError as error:
        document.report(error)
    else:
        document.propose(f"Repair {node.label}", document.changes_to(findings))
