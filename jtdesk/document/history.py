"""Undo and redo, as a list of labelled snapshots that is capped by bytes."""

import itertools
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.model.change import Change, compare
from jtdesk.model.edits.linking import settled
from jtdesk.model.findings import Evidence
from jtdesk.model.identity import with_identity_of
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.table import Table

UNDO_BYTES = 256_000_000
_BYTES_PER_NODE = 200
"""A snapshot's own references and look-up tables."""


@dataclass(frozen=True)
class UndoStep:
    label: str
    network: Network
    edition: int
    """Steps that differ only in their findings share an edition."""
    size: int = 0
    """The bytes that only the step before this one keeps alive."""
    merge: Hashable = None


class History:
    def __init__(self, network: Network, byte_limit: int = UNDO_BYTES) -> None:
        self._editions = itertools.count()
        self._byte_limit = byte_limit
        self.steps = [UndoStep("", network, next(self._editions))]
        self.position = 0
        self.saved_edition = self.current.edition
        self.saved_findings: Evidence = {}
        """Those in the model's own file."""

    @property
    def current(self) -> UndoStep:
        return self.steps[self.position]

    @property
    def is_modified(self) -> bool:
        return self.current.edition != self.saved_edition or self.hides_saved_findings

    @property
    def hides_saved_findings(self) -> bool:
        """Whether whoever gets the file would see findings that the user no longer does."""
        findings = self.current.network.findings
        return any(findings.get(key) != each for key, each in self.saved_findings.items())

    @property
    def undo_label(self) -> str | None:
        return self.current.label if self.position else None

    @property
    def redo_label(self) -> str | None:
        return self.steps[self.position + 1].label if self.position + 1 < len(self.steps) else None

    def record(self, label: str, network: Network, merge: Hashable = None) -> Change:
        """Add a step, unless nothing changed. One with the last step's `merge` key joins it."""
        last = self.current
        network = settled(network, last.network)
        change = compare(last.network, network)
        if not change:
            return change
        edition = last.edition
        if change is not Change.FINDINGS:
            network, edition = with_identity_of(network, last.network), next(self._editions)
        network = network.following(last.network)
        at_end = self.redo_label is None
        is_saved = change is not Change.FINDINGS and last.edition == self.saved_edition
        if merge is not None and merge == last.merge and at_end and self.position and not is_saved:
            label = last.label
            self.position -= 1
        size = _released_bytes(self.current.network, network)
        self.steps[self.position + 1 :] = [UndoStep(label, network, edition, size, merge)]
        total = sum(step.size for step in self.steps[1:])
        # The latest edit can always be undone, however large it is.
        while total > self._byte_limit and len(self.steps) > 2:
            total -= self.steps[1].size
            del self.steps[0]
        self.position = len(self.steps) - 1
        return change

    def move(self, steps: int) -> None:
        """Go back (negative) or forward, as far as there are steps."""
        old = self.current.network
        self.position = min(max(self.position + steps, 0), len(self.steps) - 1)
        # What is added after an undo must not get the key of what was undone.
        network = self.current.network.following(old)
        self.steps[self.position] = replace(self.current, network=network)


def _released_bytes(old: Network, new: Network) -> int:
    size = _BYTES_PER_NODE * (len(old.nodes) + 1)
    if old.versions is not new.versions:
        still_held = {id(version.packed) for version in new.versions}
        size += sum(len(each.packed) for each in old.versions if id(each.packed) not in still_held)
    if old.nodes is new.nodes and old.factors is new.factors:
        return size
    pairs = [(a, b) for a, b in itertools.zip_longest(old.nodes, new.nodes) if a is not b]
    before, after = _parts(old, [a for a, _ in pairs]), _parts(new, [b for _, b in pairs])
    kept = _arrays([after[each] for each in after.keys() - before.keys()])
    lost = _arrays([before[each] for each in before.keys() - after.keys()])
    return size + sum(lost[each] for each in lost.keys() - kept.keys())


def _parts(network: Network, nodes: list[Node | None]) -> dict[int, object]:
    parts = (*[node.definition for node in nodes if node], *(network.factors or ()))
    tables = [part for part in parts if type(part) is Table and part.learned]
    learned = (each for table in tables for each in (table.before, *table.learned))
    return {id(part): part for part in (*parts, *learned)}


def _arrays(parts: list[object]) -> dict[int, int]:
    """The size of each array that the parts hold, by identity."""
    # A copy, as a worker may fill in a cached property meanwhile.
    values = (value for part in parts for value in vars(part).copy().values())
    return {id(value): value.nbytes for value in values if isinstance(value, np.ndarray)}
