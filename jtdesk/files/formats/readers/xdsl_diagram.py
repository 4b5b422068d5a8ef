"""The titles, comments, positions, colours, text boxes and submodels of an XDSL file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from jtdesk.files.formats.conventions import GENIE_NODE_COLOUR, GENIE_SUBMODEL_COLOUR
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import coordinates
from jtdesk.files.formats.reading.xml_tree import Element
from jtdesk.model.diagram_layout import Point
from jtdesk.text.phrases import quoted

_ESCAPE = re.compile(r"\\([nt\\])")
_COLOUR = re.compile(r"[0-9a-f]{6}")
_SHEET_GAP = 200
_REMARKS = {
    "arccomment": "comments on arcs",
    "defcomment": "comments on cells",
    "costcomment": "comments on costs",
    "link": "links to documents",
}


@dataclass(frozen=True)
class _Box:
    left: float
    top: float
    right: float
    bottom: float

    def centre(self, shift: Point = (0, 0)) -> Point:
        return (self.left + self.right) / 2 + shift[0], (self.top + self.bottom) / 2 + shift[1]


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: {"n": "\n", "t": "\t"}.get(found[1], "\\"), text)


def read_diagram(builder: NetworkBuilder, genie: Element) -> None:
    """Each submodel has its own sheet. They are set beside and below the main one."""
    if genie.get("name"):
        builder.set_title(genie.get("name"))
    builder.description = unescaped(genie.first("comment").content)
    _report_remarks(builder, genie)
    sheets = list(_sheets(genie))
    for (sheet, title), shift in zip(sheets, _shifts([sheet for sheet, _ in sheets]), strict=True):
        members = _read_sheet(builder, sheet, shift)
        if sheet is not genie:
            builder.add_group(title, members, _colour(sheet, GENIE_SUBMODEL_COLOUR))
            if sheet.text("comment"):
                builder.leave_out("Remarks", f"the comment on the submodel {quoted(title)}")


def _sheets(genie: Element) -> Iterator[tuple[Element, str]]:
    waiting = [(genie, "")]
    while waiting:
        sheet, title = waiting.pop()
        yield sheet, title
        for inner in reversed(sheet.all("submodel")):
            name = inner.first("name").content or inner.get("id")
            waiting.append((inner, f"{title[-200:]} / {name}" if title else name))


def _shifts(sheets: list[Element]) -> Iterator[Point]:
    """The first sheet stays. The others fill rows, so that the whole has a window's shape."""
    bounds = [_bounds([*sheet.all("node"), *sheet.all("textbox")]) for sheet in sheets]
    area = sum(
        (box.right - box.left + _SHEET_GAP) * (box.bottom - box.top + _SHEET_GAP)
        for box in filter(None, bounds)
    )
    right = top = bottom = 0.0
    for sheet, box in zip(sheets, bounds, strict=True):
        shift = (0.0, 0.0)
        if box is not None:
            if sheet is not sheets[0] and not _lies_around_icon(box, _box(sheet)):
                if right + box.right - box.left > math.sqrt(2 * area):
                    right, top = -_SHEET_GAP, bottom + _SHEET_GAP
                shift = (right + _SHEET_GAP - box.left, top - box.top)
            right, bottom = max(right, box.right + shift[0]), max(bottom, box.bottom + shift[1])
        yield shift


def _lies_around_icon(bounds: _Box, icon: _Box | None) -> bool:
    """Whether a submodel is drawn in the main sheet's coordinates, as jtdesk writes it."""
    if icon is None:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(bounds.centre(), icon.centre(), strict=True))


def _read_sheet(builder: NetworkBuilder, sheet: Element, shift: Point) -> list[DraftNode]:
    for textbox in sheet.all("textbox"):
        parts = (textbox.first(tag).content for tag in ("caption", "comment"))
        text, frame = "\n\n".join(filter(None, parts)), _box(textbox) or _Box(0, 0, 0, 0)
        builder.add_note(unescaped(text), frame.centre(shift), abs(frame.right - frame.left))
    members = []
    for node in sheet.all("node"):
        if (draft := builder.drafts.get(node.get("id"))) is None:
            builder.leave_out("Remarks", f"the picture of the undefined {quoted(node.get('id'))}")
            continue
        members.append(draft)
        box = _box(node)
        draft.centre = box.centre(shift) if box else None
        draft.title = node.first("name").content
        draft.description = unescaped(node.first("comment").content)
        draft.colour = _colour(node, GENIE_NODE_COLOUR)
        question = unescaped(node.first("question").content)
        if draft.check is not None:
            draft.check = replace(draft.check, question=question)
        else:
            draft.describe_further("Question", question)
        for state in node.all("state"):
            texts = (state.get("faultname"), state.text("comment"), state.text("fix"))
            draft.describe_further(state.get("id"), unescaped("\n".join(filter(None, texts))))
        _report_remarks(builder, node)
    return members


def _report_remarks(builder: NetworkBuilder, element: Element) -> None:
    for child in element.children:
        if child.tag in _REMARKS:
            builder.leave_out("Remarks", _REMARKS[child.tag])


def _box(element: Element) -> _Box | None:
    edges = coordinates(element.text("position"))
    return _Box(*edges) if len(edges) == 4 else None


def _bounds(elements: list[Element]) -> _Box | None:
    boxes = [box for box in map(_box, elements) if box]
    if not boxes:
        return None
    return _Box(
        min(box.left for box in boxes),
        min(box.top for box in boxes),
        max(box.right for box in boxes),
        max(box.bottom for box in boxes),
    )


def _colour(element: Element, default: str) -> str | None:
    colour = element.first("interior").get("color").lower()
    return f"#{colour}" if colour != default and _COLOUR.fullmatch(colour) else None
