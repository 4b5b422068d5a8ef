"""The column that names the fault found, and what it says of each cause."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from jtdesk.files.cases.cells import Cell, text_of
from jtdesk.files.cases.kept_matching import Answer, digest, respelt
from jtdesk.files.cases.name_matching import Faults, cause_names, loose
from jtdesk.files.cases.values import MISSING_TEXTS, UNMATCHED, CellParser, Meaning
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, CaseRows
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.redundancy import redundant_causes
from jtdesk.model.repairs import healthy_state, is_sure_repair
from jtdesk.text.phrases import first_few

_BETWEEN_NAMES = re.compile(r" \+ "), re.compile(r"[;,+&\n]|\sand\s", re.IGNORECASE)
"""The first is the web page's, and leaves whole a name that holds one of the others."""


class FaultParser(CellParser):
    def __init__(
        self, network: Network, corrected: Mapping[str, Answer], missing: Collection[str]
    ) -> None:
        super().__init__(str)
        self._network, self._mended = network, corrected
        self._missing = MISSING_TEXTS | set(map(loose, missing))
        self._causes, self._names = cause_names(network)
        self._known = {pair for each in self._causes for pair in each}

    def meaning(self, cell: Cell) -> Meaning:
        text = text_of(cell)
        found = self._faults(text)
        for separator in _BETWEEN_NAMES:
            if isinstance(found, str):
                parts = [self._faults(part.strip()) for part in separator.split(text)]
                lists = [part for part in parts if part and isinstance(part, tuple)]
                if lists and not any(isinstance(part, str) for part in parts):
                    found = tuple(dict.fromkeys(pair for part in lists for pair in part))
        if isinstance(found, str):
            return Meaning(UNMATCHED, found)
        return Meaning(MISSING) if found is None else Meaning(0, faults=found)

    def _faults(self, text: str) -> Faults | str | None:
        """Or why the text names none."""
        own = digest(text)
        for answer in [self._mended[own]] if own in self._mended else respelt(self._mended, text):
            if answer is None or (isinstance(answer, tuple) and self._known.issuperset(answer)):
                return answer
        if len(found := self._names.find(text)) == 1:
            return self._causes[found[0]]
        if loose(text) in self._missing:
            return None
        if found:
            return "could be any of several causes"
        labels = [node.label for node in self._network.cause_nodes]
        return f"names no cause. The model's causes are: {first_few(labels, 12) or 'none'}"


class FaultRecord(NamedTuple):
    """What one row names. None stands for a missing fault, or a column that the file lacks."""

    found: Faults | None
    failed: Faults | None
    """The repairs after which the complaint stayed, in their order."""
    fix: Faults | None


class FaultFindings:
    """A cause that is named was present. The others were absent, unless they could go unnoticed.

    To leave them all unknown would record each cause only where it is present, and learning would
    take it to be ever more common. But a redundant part can have failed without a trace, and so can
    a cause that leads to or follows from the named one. A record that names one fault may leave out
    a second, so there the others are marked for learning to weigh.

    Where repairs are recorded, those say more. If the complaint cannot go by chance, the last one
    put a fault right, and the earlier ones may have. Otherwise only the tries themselves are known.
    """

    def __init__(self, network: Network, unread: Collection[int], target: NodeKey | None) -> None:
        """Of a `target` that is a cause it tells only whether that was named, and nothing else."""
        self._network = network
        self._nodes = [node for node in network.cause_nodes if node.key not in unread]
        self._is_asked = target is not None and bool(network.node(target).cause_states)
        if self._is_asked:
            self._nodes = [node for node in self._nodes if node.key == target]
        self._redundant = set() if self._is_asked else redundant_causes(network)
        # A model's clones hide what leads to the complaint from an earlier step.
        is_plain = not (self._is_asked or network.clones)
        self._unreported = {node.key for node in self._nodes if is_plain}
        """The causes that no cell has named beside another."""
        causes = self._unreported if network.complaint else set()
        self._unrelated = causes - network.with_ancestors(network.complaint)
        self._repairable = {key for key in causes if healthy_state(network.node(key)) is not None}
        self._unnoticed: dict[Faults, set[NodeKey]] = {}

    def entered(self, cases: CaseRows, records: Iterable[FaultRecord]) -> tuple[CaseRows, Flags]:
        """The cases with all that is told, and where a cause's own column is overruled."""
        is_overruled, has_own = np.zeros(len(cases), bool), cases.has_finding(self._network)
        likelihoods, blank = dict(cases.likelihoods), partial(np.zeros, len(cases))
        marks, repairs = defaultdict[NodeKey, Floats](blank), defaultdict[NodeKey, Floats](blank)
        alike = defaultdict[FaultRecord, list[int]](list)
        for row, record in enumerate(records):
            alike[record].append(row)
        self._drop_reported(alike)
        for record, listed in alike.items():
            rows, tries = np.array(listed), self._tries(record)
            for key, place in tries.items():
                repairs[key][rows] = place
            for key, mark, weights in self._weights(record, tries):
                at, possible = self._network.index[key], weights > 0
                column, told = cases.states[:, at], rows[~has_own[rows, at]]
                if mark > 0:
                    told = rows[~np.append(possible, False)[column[rows]]]
                    is_overruled[told] |= column[told] != MISSING
                    if key in cases.values:
                        cases.values[key][told] = np.nan
                if mark and not self._is_asked:
                    marks[key][rows if mark > 0 else told] = mark
                is_certain = possible.sum() == 1
                column[told] = possible.argmax() if is_certain else MISSING
                if key in likelihoods or not is_certain:
                    own = likelihoods.setdefault(key, np.ones((len(cases), len(possible))))
                    own[told] = 1 if is_certain else weights
        cases = replace(cases, likelihoods=likelihoods, named=dict(marks), repairs=dict(repairs))
        return cases, is_overruled

    def _fix(self, record: FaultRecord) -> list[NodeKey]:
        """A file of failed repairs that lacks the last one means the fault found by it."""
        if record.fix is not None or record.failed is None:
            return list(dict(record.fix or ()))
        rest = [key for key in dict(record.found or ()) if key not in dict(record.failed)]
        return [key for key in rest[:1] if self._network.node(key).repair_cost is not None]

    def _tries(self, record: FaultRecord) -> dict[NodeKey, int]:
        """As in `CaseRows.repairs`. None are needed where the fault found says the same."""
        fix = self._fix(record)
        if fix and fix[0] in dict(record.found or ()) and self._is_sure:
            return {}
        done = (key for key in (*dict(record.failed or ()), *fix) if key in self._repairable)
        return {key: -place if key in fix else place for place, key in enumerate(done, 1)}

    @cached_property
    def _is_sure(self) -> bool:
        """Whether the complaint goes only when a fault does."""
        return all(is_sure_repair(self._network, key) for key in self._repairable)

    def _drop_reported(self, records: Iterable[FaultRecord]) -> None:
        """A file that names a cause as a second fault would have named it wherever it was."""
        for record in records:
            keys = {key for key, _ in record.found or ()}
            self._unrelated -= keys
            self._unreported -= keys if len(keys) > 1 else set()

    def _weights(
        self, record: FaultRecord, tries: Collection[NodeKey]
    ) -> Iterator[tuple[NodeKey, int, Floats]]:
        """Each node that is told of, its mark in `CaseRows.named`, and its states' likelihoods."""
        if (faults := record.found) is None:
            return
        network, named = self._network, {key for key, _ in faults}
        if faults not in self._unnoticed:
            related = network.with_ancestors(named) | network.with_descendants(named)
            self._unnoticed[faults] = set() if self._is_asked else related | self._redundant
        repaired = {*dict(record.failed or ()), *self._fix(record)}
        unknown = self._unnoticed[faults] | self._unrelated | (self._unreported & repaired)
        # A part that was replaced is readily called the fault, also when it was not.
        for node in (node for node in self._nodes if node.key not in tries):
            if node.key in named:
                is_named = [(node.key, state.key) in faults for state in node.states]
                yield node.key, 1, np.array(is_named, float)
            elif not (tries or node.key in unknown) and healthy_state(node) is not None:
                is_open = len(named) == 1 and not repaired and node.key in self._unreported
                yield node.key, -is_open, np.array([not s.is_cause for s in node.states], float)
