"""Findings for many steps, pasted from a spreadsheet."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.message import Message, Tone
from jtdesk.document.table_editing.pasted_text import NameIndex, PastedBlock, loosely, split_cells
from jtdesk.files.cases.values import MISSING_TEXTS
from jtdesk.model import limits
from jtdesk.model.edits.time import set_steps
from jtdesk.model.errors import FindingError, JtdeskError
from jtdesk.model.findings import Finding, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import counted, excerpt, joined
from jtdesk.text.steps import steps_text
from jtdesk.text.typed_values import choices, is_quantity, plain, read_value, yes_and_no

_LABEL = "Paste a series"
_STEP_HEADINGS = {"step", "t", "time", "time step", "slice", "time slice"}
_MOST_TITLE_LINES = 6


class PastedSeries(NamedTuple):
    changes: dict[NodeKey, Finding | None]
    """By address. A blank cell gives None."""
    steps: range
    skipped: list[str]
    """The headings that name no node."""


def paste_series(document: Document, text: str, adds_steps: bool = False) -> None:
    """As one step to undo. Without headings, the cells are for the selected node."""
    network, step, selected = document.network, document.moment.step, document.selection.node
    node = None if selected is None else network.node(selected)

    def enter(found: PastedSeries) -> None:
        timeline, old = document.network.timeline, document.findings
        if timeline is None or document.network.nodes is not network.nodes:
            document.tell(Message("Nothing was pasted, because the model changed meanwhile."))
            return
        changes = {at: each for at, each in found.changes.items() if each != old.get(at)}
        document.tell(None)
        if found.steps.stop <= timeline.steps:
            document.propose(_LABEL, changes)
        elif adds_steps:
            if document.edit(_LABEL, partial(set_steps, steps=found.steps.stop), both := object()):
                document.propose(_LABEL, changes, merge=both)
        else:
            problem = (
                f"Nothing was pasted: the series runs to {timeline.text(found.steps[-1])}, but "
                f"the model ends with {timeline.text(timeline.steps - 1)}. Steps count from 0."
            )
            document.tell(Message(problem, remedy="paste_longer_series"))
            return
        # A refusal comes before this, or later in its place.
        if document.told is None:
            document.tell(Message(_summary(found, changes, timeline), Tone.NOTE))

    document.start(
        Priority.FILE, "Pasting…", lambda _: read_pasted(text, network, step, node), enter
    )


def _summary(found: PastedSeries, changes: dict[NodeKey, Finding | None], time: Timeline) -> str:
    count = sum(each is not None for each in found.changes.values())
    text = f"Pasted {counted(count, 'finding')}, {steps_text(time, found.steps)}."
    if blanks := sum(each is None for each in changes.values()):
        text += f" Blank cells retracted {counted(blanks, 'finding')}."
    if found.skipped:
        text += f" Left out, as no node is called that: {joined(found.skipped)}."
    return text


def read_pasted(text: str, network: Network, step: int, selected: Node | None) -> PastedSeries:
    """Without a column of steps, the first cell is for `step`."""
    timeline = network.timeline
    assert timeline is not None
    nodes = [node for node in network.originals if node.kind is not NodeKind.UTILITY]
    index = NameIndex(
        (n.label, n.name, f"{n.label} ({n.unit})", f"{n.label} [{n.unit}]") for n in nodes
    )
    states = NameIndex((s.label, s.name) for s in (selected.states if selected else ()))

    def named(cell: str) -> list[Node]:
        return [] if states.find(cell) else [nodes[at] for at in index.find(cell)]

    text = text.removeprefix("\ufeff")
    block = _upright(split_cells(text, _separator(text, named)), named)
    if len(block.lines) > limits.STEPS + _MOST_TITLE_LINES:
        raise FindingError(f"Nothing was pasted: a model has at most {limits.STEPS:,} steps.")
    block, columns, step_column, skipped = _columns(block, named, timeline, selected)
    changes: dict[NodeKey, Finding | None] = {}
    readers = {at: cache(partial(_finding, node)) for at, node in columns.items()}
    steps: set[int] = set()
    for line, cells in enumerate(block.lines):
        if step_column is not None and not any(cells[at].strip() for at in (step_column, *columns)):
            continue
        own = step + line if step_column is None else _step(cells[step_column], timeline)
        if own is None or own in steps or own >= limits.STEPS:
            cell = excerpt(cells[step_column or 0])
            problem = f"{cell} is no step. Those are whole numbers from 0 to {limits.STEPS - 1:,}."
            if step_column is None:
                problem = f"A model has at most {limits.STEPS:,} steps."
            raise block.error(
                line, step_column or 0, f"{cell} comes twice." if own in steps else problem
            )
        steps.add(own)
        for at, node in columns.items():
            try:
                finding = readers[at](cells[at].strip())
            except JtdeskError as error:
                raise block.error(line, at, error) from None
            if not node.is_static:
                changes[network.address(node.key, own)] = finding
            elif finding and changes.setdefault(node.key, finding) != finding:
                raise block.error(line, at, f"“{node.label}” is outside time, so it cannot change.")
    if not any(changes.values()):
        raise FindingError("Nothing was pasted: the cells hold no findings.")
    return PastedSeries(changes, range(min(steps), max(steps) + 1), skipped)


def _separator(text: str, named: Callable[[str], list[Node]]) -> str:
    """In a single column, commas are decimal."""
    first, *later = text.strip().splitlines() or [""]
    if "\t" in text or named(first) or is_quantity(plain(first)):
        return "\t"
    if ";" in text:
        return ";"
    return "," if not later or any(named(cell.strip(' "')) for cell in first.split(",")) else "\t"


def _upright(block: PastedBlock, named: Callable[[str], list[Node]]) -> PastedBlock:
    """With a line for each step."""
    lines = block.lines
    across = max(sum(map(bool, map(named, line))) for line in lines[:_MOST_TITLE_LINES])
    down = sum(bool(named(line[0])) for line in lines[: limits.STEPS])
    is_wide = len(lines[0]) > 1 and len(lines) == 1
    # Its first line may hold the steps.
    is_below = across == 1 and bool(named(lines[-1][0])) and len(lines[0]) > 1
    if not (down > across or is_wide or is_below):
        return block
    turned = list(zip(*lines, strict=True))
    return replace(block, lines=turned, numbers=[*range(1, len(turned) + 1)], is_transposed=True)


def _columns(
    block: PastedBlock,
    named: Callable[[str], list[Node]],
    timeline: Timeline,
    selected: Node | None,
) -> tuple[PastedBlock, dict[int, Node], int | None, list[str]]:
    """The lines below the headings, each column's node, the column of steps, and other headings."""

    def is_step_heading(cell: str) -> bool:
        return loosely(cell).removesuffix("s") in {
            *_STEP_HEADINGS,
            loosely(timeline.unit).removesuffix("s"),
        }

    lines, width = block.lines, len(block.lines[0])
    top = next(
        (at for at, line in enumerate(lines[:_MOST_TITLE_LINES]) if any(map(named, line))), None
    )
    if top is None:
        if selected is None or selected.kind is NodeKind.UTILITY or width > 2:
            raise FindingError(
                "Nothing was pasted. Select one node for a single row or column, or copy the "
                "nodes' names along as headings."
            )
        has_heading = width == 2 and is_step_heading(lines[0][0])
        return block.without(has_heading), {width - 1: selected}, 0 if width == 2 else None, []
    columns, step_column, skipped = dict[int, Node](), None, []
    for at, heading in enumerate(lines[top]):
        cells = [line[at] for line in lines[top + 1 :] if line[at].strip()]
        if len(found := named(heading)) > 1:
            raise block.error(top, at, f"Several nodes are called {excerpt(heading)}.")
        if found and any(node is found[0] for node in columns.values()):
            raise block.error(top, at, f"{excerpt(heading)} comes twice.")
        if found:
            columns[at] = found[0]
        elif step_column is None and is_step_heading(heading):
            step_column = at
        elif at == 0 and cells and all(_step(cell, timeline) is not None for cell in cells):
            problem = f"If these are the steps, give them the heading {excerpt(timeline.unit)}."
            raise block.error(top, at, f"{excerpt(heading)} is no node. {problem}")
        elif cells:
            skipped.append(excerpt(heading))
    return block.without(top + 1), columns, step_column, skipped


def _step(cell: str, timeline: Timeline) -> int | None:
    number = plain(cell).removeprefix(plain(timeline.unit)).strip()
    found = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", number)
    return int(found[1]) if found else None


def _finding(node: Node, cell: str) -> Finding | None:
    states = (
        [] if is_numeric(node) else NameIndex((s.label, s.name) for s in node.states).find(cell)
    )
    if len(states) == 1:
        return Is(node.state_keys[states[0]])
    if cell.casefold() in MISSING_TEXTS:
        return None
    if cell in ("1", "0") and (pair := yes_and_no(node)):
        return Is(pair[cell == "0"])
    if (value := read_value(node, cell)) is None:
        raise FindingError(f"{excerpt(cell)} cannot be read. {choices(node)}")
    return value.finding(node)
