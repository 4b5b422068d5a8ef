"""Matching a file's columns to nodes, and the user's corrections to the matching."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from jtdesk.files.cases.cells import text_of
from jtdesk.files.cases.kept_matching import Answers, Matching, heading_digest
from jtdesk.files.cases.name_matching import loose
from jtdesk.files.cases.steps import NodeHeadings, sequence_heading, step_heading
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.text.phrases import excerpt

if TYPE_CHECKING:
    from jtdesk.files.cases.header import Header

UNUSED, WEIGHTS, FAULT, IDENTITY, SEQUENCE, STEP, FAILED, FIX = range(-1, -9, -1)
"""What a column can be in place of a node's."""
USE_NAMES = {WEIGHTS: "the number of cases", FAULT: "the fault found", IDENTITY: "the model"}
USE_NAMES |= {SEQUENCE: "whose row it is", STEP: "the step", FAILED: "the failed repairs"}
USE_NAMES |= {FIX: "the repair that fixed it"}
NAMING_CAUSES = FAULT, FAILED, FIX

IDENTITY_HEADING, VISIT_HEADING = "jtdesk model", "visit"
_VISIT_HEADINGS = {
    VISIT_HEADING: UNUSED,
    IDENTITY_HEADING: IDENTITY,
    "fault found": FAULT,
    "repairs that failed": FAILED,
    "repair that fixed it": FIX,
    "after a repair": UNUSED,
}
"""Those that the shared web page writes beside the nodes' identifiers."""
_WEIGHTS_HEADING = "numcases"
_BLANK = re.compile("Column [A-Z]+")


@dataclass(frozen=True)
class Corrections:
    """Whatever is not said here comes from the model's `Matching`, or else from the file."""

    columns: Mapping[str, int] = field(default_factory=dict)
    """By a column's label: its use."""
    values: Answers = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    """Further texts that mean a missing value in any column."""
    decimal_mark: str = ""
    sheet: str = ""
    encoding: str | None = None
    first_step: int | str | None = None
    """What the file calls step 0: a number, EARLIEST or EACH."""


@dataclass(frozen=True)
class CaseColumn:
    position: int
    label: str
    use: int
    """A node's key or address, UNUSED, or one of `USE_NAMES`."""
    node: Node | None = None
    problem: str = ""
    """As the end of a sentence about the column."""
    is_chosen: bool = False
    """Whether its use was given, and not worked out from its heading."""
    is_kept: bool = False
    """Whether it was the model's matching that gave it."""
    subject: int = UNUSED
    """Its use without a step. The answers for its values go by this."""


def holds_visits(header: Header) -> bool:
    """Whether the shared web page saved the file."""
    return IDENTITY_HEADING in map(loose, header.labels)


def match_columns(
    header: Header, network: Network, names: NodeHeadings, corrections: Corrections, kept: Matching
) -> list[CaseColumn]:
    """`network` is unrolled."""
    model = network.template or network
    nodes = {node.key: node for node in (*filter(model.is_timed, model.nodes), *network.nodes)}
    # A utility is no finding, so a column of payoffs stays as it is.
    uses = {UNUSED, *USE_NAMES, *(k for k, n in nodes.items() if n.kind is not NodeKind.UTILITY)}
    uses -= set() if model.timeline else {SEQUENCE, STEP}
    labels = header.labels
    chosen = {label: use for label in labels if (use := corrections.columns.get(label)) in uses}
    if holds_visits(header):
        # Visits go by the model's own names, whatever those mean in other files.
        labels = [label for label in labels if label not in network.by_name]
        chosen = {
            k: _VISIT_HEADINGS[loose(k)] for k in labels if loose(k) in _VISIT_HEADINGS
        } | chosen
    free = uses - set(chosen.values()) | {UNUSED}
    recalled = {
        label: use
        for label in labels
        if label not in chosen and (use := kept.columns.get(heading_digest(label))) in free
    }
    chosen |= recalled
    taken = set(chosen.values())
    columns = []
    for position, (label, cell) in enumerate(zip(header.labels, header.cells, strict=True)):
        use, problem = chosen.get(label), ""
        if use is None:
            heading = cell if isinstance(cell, str) else text_of(cell)
            found, problem = names.find(heading), names.problem(heading)
            # In a spreadsheet, a column called # numbers the rows.
            is_count = header.sheet.is_tool_format and label == "#"
            if not found and (is_count or loose(heading).replace(" ", "") == _WEIGHTS_HEADING):
                found = [WEIGHTS]
            found = [each for each in found if each in uses and each not in taken]
            use = found[0] if len(found) == 1 else UNUSED
            if len(found) > 1:
                either = " or ".join(excerpt(nodes[key].name) for key in found[:5])
                problem = f"could be the node {either}"
        origin = label in chosen, label in recalled, model.locate(use)[0] if use >= 0 else use
        columns.append(CaseColumn(position, label, use, nodes.get(use), problem, *origin))
    if model.timeline:
        columns = _in_time(columns, model, model.timeline.unit)
    claims = Counter(column.use for column in columns if column.use != UNUSED)
    return [_as_duplicate(each, columns) if claims[each.use] > 1 else each for each in columns]


def _in_time(columns: list[CaseColumn], model: Network, unit: str) -> list[CaseColumn]:
    """With a long file's step and sequence found, or a problem where a column lacks its step."""
    bare = [
        c for c in columns if c.node and c.use == c.subject and model.is_timed(model.node(c.use))
    ]
    bare += [c for c in columns if c.use == FAULT and any(map(model.is_timed, model.cause_nodes))]
    if stepped := next((c for c in columns if c.use != c.subject), None):
        columns = [_used_as(c, UNUSED) if c.use == STEP else c for c in columns]
        problem = f"does not say which {unit} it is for, as {excerpt(stepped.label)} does"
        return [replace(c, problem=problem) if c in bare else c for c in columns]

    def free() -> list[str]:
        named = (c for c in columns if not (c.is_chosen or c.problem or _BLANK.fullmatch(c.label)))
        return [c.label for c in named if c.use == UNUSED]

    def has(use: int) -> bool:
        return any(c.use == use for c in columns)

    if not has(STEP) and (label := step_heading(free(), unit)):
        columns = [_used_as(c, STEP) if c.label == label else c for c in columns]
    if not has(STEP):
        problem = (
            f"changes from {unit} to {unit}, but no column gives the {unit}. Say which column "
            f"does, or put the {unit} into each heading, as in “{{}}@0”"
        )
        first = bare[:1]
        return [
            replace(c, problem=problem.replace("{}", c.label)) if c in first else c for c in columns
        ]
    if not has(SEQUENCE) and (label := sequence_heading(free())):
        columns = [_used_as(c, SEQUENCE) if c.label == label else c for c in columns]
    if has(SEQUENCE) or not free():
        return columns
    problem = f"gives the {unit}, but of whom? Say which column names the machine or patient"
    return [replace(c, problem=problem) if c.use == STEP else c for c in columns]


def _used_as(column: CaseColumn, use: int) -> CaseColumn:
    return replace(column, use=use, subject=use)


def _as_duplicate(column: CaseColumn, columns: list[CaseColumn]) -> CaseColumn:
    other = next(each for each in columns if each.use == column.use and each is not column)
    what = excerpt(column.node.name) if column.node else USE_NAMES[column.use]
    return replace(column, problem=f"and the column {excerpt(other.label)} both stand for {what}")
