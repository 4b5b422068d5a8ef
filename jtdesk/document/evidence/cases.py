"""What can be done with cases, each as one step that Undo takes back. Cases go by position."""

from collections.abc import Hashable
from dataclasses import replace

from jtdesk.document.current_case import CaseOrigin
from jtdesk.document.document import Document
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.model.edits.evidence import add_case, change_case, remove_case, rename_case
from jtdesk.model.findings import Case


def save(document: Document) -> Hashable:
    """Keep the findings as the last case. Pass the result to `rename` to join this undo step."""
    position, step = len(document.network.cases), object()
    case = Case(f"Case {position + 1}", dict(document.findings))
    document.edit("Save case", lambda network: add_case(network, case), step)
    _mark(document, position)
    return step


def duplicate(document: Document, position: int) -> Hashable:
    """The copy comes next in the list. The result is as for `save`."""
    case, step = document.network.cases[position], object()
    copy = replace(case, name=f"{case.name} (copy)")
    document.edit("Duplicate case", lambda network: add_case(network, copy, position + 1), step)
    return step


def rename(document: Document, position: int, name: str, step: Hashable = None) -> bool:
    return document.edit("Rename case", lambda n: rename_case(n, position, name.strip()), step)


def annotate(document: Document, position: int, note: str) -> bool:
    return document.edit("Edit the case's note", lambda n: change_case(n, position, note=note))


def update(document: Document, position: int) -> None:
    """Give the case the present findings."""
    findings, name = dict(document.findings), document.network.cases[position].name
    document.edit(f"Update “{name}”", lambda n: change_case(n, position, findings=findings))
    _mark(document, position)


def delete(document: Document, position: int) -> None:
    name = document.network.cases[position].name
    document.edit("Delete case", lambda network: remove_case(network, position))
    document.tell(Message(f"Deleted the case “{name}”.", Tone.NOTE, remedy="undo"))


def switch(document: Document, position: int) -> None:
    case = document.network.cases[position]
    document.recall(f"Switch to “{case.name}”", case.findings, CaseOrigin(position))


def left_behind(document: Document) -> int | None:
    """The case that the findings have moved on from, if any."""
    position = document.current_case.position
    if position is None or document.network.cases[position].findings == document.network.findings:
        return None
    return position


def _mark(document: Document, position: int) -> None:
    """Several cases can hold the same findings."""
    document.current_case.mark(position)
    document.notify(Update.FINDINGS)
