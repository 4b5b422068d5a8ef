"""Picking the rows of a table that are worth looking at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from jtdesk.document.document import Document
from jtdesk.model.arrays import Flags, Integers
from jtdesk.model.findings import Force, Is
from jtdesk.model.node import Family, NodeKey, StateKey
from jtdesk.model.table import RowStatus, Table
from jtdesk.text.phrases import excerpt

Given = Mapping[NodeKey, StateKey]


class RowNeed(Enum):
    """What a row still needs."""

    NUMBERS = "unfinished"
    REVIEW = "to review"
    SOURCE = "without a source"

    def needed_by(self, table: Table) -> Flags:
        flags: Flags
        if self is RowNeed.NUMBERS:
            flags = (table.status == RowStatus.UNFILLED.value) | table.is_draft
        elif self is RowNeed.REVIEW:
            flags = table.status == RowStatus.DERIVED.value
        else:
            flags = np.asarray(table.sources == "")
        return flags


@dataclass(frozen=True)
class RowFilter:
    given: Given = field(default_factory=dict)
    need: RowNeed | None = None
    source: str = ""
    """Text that the source must contain, in any letter case."""

    def rows(self, family: Family, table: Table) -> Integers:
        flags = rows_given(family, self.given)
        if self.need is not None:
            flags &= self.need.needed_by(table)
        if self.source:
            sought = self.source.casefold()
            flags &= np.array([sought in each.casefold() for each in table.sources.tolist()])
        return np.flatnonzero(flags)

    def describe(self, family: Family) -> str:
        """Empty if every row passes."""
        parts = [
            f"{parent.label} = {parent.state(self.given[parent.key]).label}"
            for parent in family.parents
            if parent.key in self.given
        ]
        parts += [self.need.value] if self.need else []
        parts += [f"source with {excerpt(self.source)}"] if self.source else []
        return ", ".join(parts)


def rows_given(family: Family, given: Given) -> Flags:
    """For each row, whether its parents are in these states."""
    flags = np.ones(1, np.bool_)
    for parent in reversed(family.parents):
        allowed = [given.get(parent.key, key) == key for key in parent.state_keys]
        flags = np.logical_and.outer(allowed, flags).ravel()
    return flags


def known_parents(family: Family, document: Document) -> Given:
    findings = document.findings
    found = ((parent, findings.get(document.address(parent.key))) for parent in family.parents)
    return {
        parent.key: finding.state
        for parent, finding in found
        if isinstance(finding, Is | Force) and finding.state in parent.state_positions
    }
