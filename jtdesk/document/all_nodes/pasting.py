"""Which node and which column each pasted cell is for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from jtdesk.document.all_nodes.cells import COSTS, Column, bare_numbers, evident_scales
from jtdesk.document.all_nodes.entering import NodeTexts
from jtdesk.document.table_editing.copying import unguarded
from jtdesk.document.table_editing.pasted_text import NameIndex, PastedBlock, loosely, split_cells
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.text.phrases import excerpt, joined
from jtdesk.text.probabilities import Scale, is_number

_MOST_TITLE_LINES = 6
_OTHER_WORDS = {
    Column.NAME: "node, title, part, component, item, event, fault, disease, test, variable",
    Column.STATES: "state, values, outcomes",
    Column.PRIOR: "probability, prior probability, failure probability, prevalence",
    Column.CAUSE: "is cause",
    Column.CHECK: "is check",
    Column.COST: "price, check cost",
    Column.REPAIR_COST: "repair, cost to repair, cost of repair",
}
_HEADINGS = {
    word + ending: column
    for column, words in _OTHER_WORDS.items()
    for word in (column.heading.lower(), *words.split(", "))
    for ending in ("", "s", " name")
}
_UNIT = re.compile(r"[(\[].*|[%?:]$")
_KNOWN = joined([column.heading for column in Column])


class PastedNodes(NamedTuple):
    rows: list[NodeTexts]
    scales: list[Scale]
    """What its bare priors can mean."""
    skipped: tuple[str, ...]
    """The headings for which there is no column."""


def read_paste(text: str, network: Network, lines: Sequence[int], column: Column) -> PastedNodes:
    """Rows go by their names if they have any, and otherwise to `lines` and `column` onward."""
    text = text.removeprefix("\ufeff")
    block = split_cells(text, _separator(text))
    names = NameIndex((node.label, node.name) for node in network.originals)
    if _is_headed_list(block, names, column):
        block = _headed(block)
    else:
        block = _with_headings(block, names) or _without_headings(block, names, column)
    if Column.NAME in block.columns:
        rows = _by_name(block, network, names)
    else:
        rows = _by_position(block, network, lines)
    if not rows:
        raise ModelError("The clipboard holds only headings.")
    priors = [row.texts.get(Column.PRIOR, "") for row in rows]
    exceeds_one = any(number > 1 for text in priors for _, number in bare_numbers(text))
    if block.scale is Scale.PERCENT or (block.scale and not exceeds_one):
        return PastedNodes(rows, [block.scale], block.skipped)
    return PastedNodes(rows, evident_scales(priors), block.skipped)


def _column(heading: str) -> Column | None:
    return _HEADINGS.get(loosely(_UNIT.sub("", heading.strip())))


def _separator(text: str) -> str:
    """Names and states hold commas, so only a line of headings shows that commas part cells."""
    lines = [] if "\t" in text else text[:2000].splitlines()[:_MOST_TITLE_LINES]
    headed = (mark for mark in ";," for line in lines if _count_headings(line.split(mark)) > 1)
    return next(headed, "\t")


def _count_headings(cells: Sequence[str]) -> int:
    return len({_column(cell.strip('"')) for cell in cells} - {None})


def _is_headed_list(block: PastedBlock, names: NameIndex, column: Column) -> bool:
    """One column of names under a word such as "Disease". In "Disease, Test", both are nodes."""
    first, *others = (line[0].strip() for line in block.lines)
    if len(block.lines[0]) > 1 or not others or names.find(first):
        return False
    # Under States or Cause, "fault" is a state.
    is_name = _column(first) is Column.NAME and (column is Column.NAME or first[0].isupper())
    return is_name and all(_column(each) is None for each in others)


def _with_headings(block: PastedBlock, names: NameIndex) -> PastedBlock | None:
    for at, line in enumerate(block.lines[:_MOST_TITLE_LINES]):
        cells = [cell for cell in line if cell.strip()]
        if not cells or any(map(is_number, cells)) or (len(cells) == 1 < len(line)):
            continue
        # A node may well be called "Test" or "Cost", and a state "fault".
        has_name = any(loosely(cell) in ("name", "node") and not names.find(cell) for cell in cells)
        others = cells[1:] if at or names.find(cells[0]) else cells
        if has_name or any(_column(cell) not in (None, Column.NAME) for cell in others):
            return _headed(block.without(at))
    return None


def _headed(block: PastedBlock) -> PastedBlock:
    line = block.lines[0]
    columns, scale = [_column(cell) for cell in line], None
    for at, column in enumerate(columns):
        if column is not None and column in columns[:at]:
            both = f"{excerpt(line[columns.index(column)])} and {excerpt(line[at])}"
            raise block.error(0, at, f"{both} both stand for {column.heading}. Leave one out.")
        if column is Column.PRIOR and re.search("%|percent", line[at].lower()):
            scale = Scale.PERCENT
        elif column is Column.PRIOR and "probability" in line[at].lower():
            scale = Scale.PROBABILITY
    body = block.without(1)
    for at, column in enumerate(columns):
        if column in COSTS:
            body = _with_unit(body, at, line[at])
    unknown = [
        at
        for at, column in enumerate(columns)
        if column is None and any(each[at].strip() for each in body.lines)
    ]
    if unknown and Column.NAME not in columns:
        problem = f"{excerpt(line[unknown[0]])} is none of the headings {_KNOWN}."
        raise block.error(0, unknown[0], problem)
    skipped = tuple(line[at].strip() or f"column {at + 1}" for at in unknown)
    return replace(body, columns=tuple(columns), scale=scale, skipped=skipped)


def _with_unit(block: PastedBlock, at: int, heading: str) -> PastedBlock:
    """The unit of a heading such as "Cost (€)" goes to the bare numbers under it."""
    if (unit := re.search(r"[(\[]([^\W\d]+|[$€£¥₹])[)\]]", heading)) is None:
        return block
    lines = [
        (*line[:at], f"{line[at]} {unit[1]}", *line[at + 1 :]) if is_number(line[at]) else line
        for line in block.lines
    ]
    return replace(block, lines=lines)


def _without_headings(block: PastedBlock, names: NameIndex, column: Column) -> PastedBlock:
    width = len(block.lines[0])
    if width > 1 and any(names.find(line[0].strip()) for line in block.lines):
        column = Column.NAME
    columns = list(Column)[column:]
    seconds = [line[1].strip() for line in block.lines if width > 1 and line[1].strip()]
    if column is Column.NAME and seconds and all(map(is_number, seconds)):
        if not any(re.search(r"%|/|[eE]-|^0?[.,]\d", each) for each in seconds):
            problem = "these could be priors or costs. Put a line of headings above them."
            raise block.error(0, 1, f"{problem} The headings are {_KNOWN}.")
        columns.remove(Column.STATES)
    if width > len(columns):
        problem = f"there is no column for it. Put a line of headings on top, from {_KNOWN}."
        raise block.error(0, len(columns), problem)
    return replace(block, columns=tuple(columns[:width]))


def _row(block: PastedBlock, line: int) -> NodeTexts:
    """An empty cell changes nothing."""
    pairs = zip(block.columns, block.lines[line], strict=True)
    texts = {Column(c): unguarded(t.strip()) for c, t in pairs if c is not None and t.strip()}
    return NodeTexts(None, texts, partial(_place, block, line))


def _place(block: PastedBlock, line: int, column: Column) -> str:
    return f"{block.place(line, block.columns.index(column))} ({column.heading})"


def _by_name(block: PastedBlock, network: Network, names: NameIndex) -> list[NodeTexts]:
    rows, at = [], block.columns.index(Column.NAME)
    seen: dict[int | str, int] = {}
    for line in range(len(block.lines)):
        if not (row := _row(block, line)).texts:
            continue
        if not (name := " ".join(row.texts.get(Column.NAME, "").split())):
            raise block.error(line, at, "the name is missing.")
        if len(found := names.find(name)) > 1:
            raise block.error(line, at, f"{len(found)} nodes are called {excerpt(name)}.")
        if (first := seen.setdefault(found[0] if found else loosely(name), line)) != line:
            raise block.error(line, at, f"{excerpt(name)} is also in row {block.numbers[first]}.")
        if not found and len(row.texts) > 1 and loosely(name).rstrip(":") in ("total", "sum"):
            raise block.error(line, at, f"{excerpt(name)} looks like a sum. Copy without that row.")
        key = network.originals[found[0]].key if found else None
        rows.append(row._replace(key=key, texts={**row.texts, Column.NAME: name}))
    return rows


def _by_position(block: PastedBlock, network: Network, lines: Sequence[int]) -> list[NodeTexts]:
    """One pasted line goes to every selected row."""
    count = len(block.lines)
    if len(lines) == 1:
        lines = range(lines[0], lines[0] + count)
    elif count not in (1, len(lines)):
        raise ModelError(f"You pasted {count:,} rows, but {len(lines):,} are selected.")
    if lines and lines[-1] >= len(network.originals):
        line = len(network.originals) - lines[0]
        raise block.error(line, 0, "there is no node for it. To make nodes, paste under Name.")
    return [
        _row(block, at % count)._replace(key=network.originals[line].key)
        for at, line in enumerate(lines)
    ]
