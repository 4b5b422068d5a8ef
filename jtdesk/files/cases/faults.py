"""The column that names the fault found, and what it says of each cause."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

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
from jtdesk.text.phrases import first_few

_BETWEEN_NAMES = re.compile(r" \+ "), re.compile(r"[;,+&\n]|\sand\s", re.IGNORECASE)
"""The first is the web page's, and leaves whole a name that holds one of the others."""


class FaultParser(CellParser):
    """A cell's code is its position in `named`."""

    def __init__(
        self, network: Network, corrected: Mapping[str, Answer], missing: Collection[str]
    ) -> None:
        super().__init__(str)
        self._network, self._mended = network, corrected
        self._missing = MISSING_TEXTS | set(map(loose, missing))
        self._causes, self._names = cause_names(network)
        self._known = {pair for each in self._causes for pair in each}
        self._codes: dict[Faults, int] = {}
        self.named: list[Faults] = []

    def meaning(self, cell: Cell) -> Meaning:
        text = text_of(cell)
        found = self._faults(text)
        for separator in _BETWEEN_NAMES:
            if isinstance(found, str):
                parts = [self._faults(part.strip()) for part in separator.split(text)]
                lists = [part for part in parts if part and isinstance(part, tuple)]
                if lists and not any(isinstance(part, str) for part in parts):
                    found = tuple(sorted({pair for part in lists for pair in part}))
        if isinstance(found, str):
            return Meaning(UNMATCHED, found)
        if found is None:
            return Meaning(MISSING)
        if found not in self._codes:
            self._codes[found] = len(self.named)
            self.named.append(found)
        return Meaning(self._codes[found], faults=found)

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


class FaultFindings:
    """A cause that is named was present. The others were absent, unless they could go unnoticed.

    To leave them all unknown would record each cause only where it is present, and learning would
    take it to be ever more common. But a redundant part can have failed without a trace, and so can
    a cause that leads to or follows from the named one.

    Work on a complaint stops when that is gone, and the last repair is named. A second fault may
    have been repaired before it, or have nothing to do with the complaint.
    """

    def __init__(
        self, network: Network, parser: FaultParser, unread: Collection[int], target: NodeKey | None
    ) -> None:
        """Of a `target` that is a cause it tells only whether that was named, and nothing else."""
        self._network, self._parser = network, parser
        self._nodes = [node for node in network.cause_nodes if node.key not in unread]
        self._is_asked = target is not None and bool(network.node(target).cause_states)
        if self._is_asked:
            self._nodes = [node for node in self._nodes if node.key == target]
        self._redundant = set() if self._is_asked else redundant_causes(network)
        # A model's clones hide what leads to the complaint from an earlier step.
        has_complaint = network.complaint and not (self._is_asked or network.clones)
        causes = {node.key for node in self._nodes} if has_complaint else set()
        self._unrelated = causes - network.with_ancestors(network.complaint)
        self._repairable = {key for key in causes if network.node(key).repair_cost is not None}
        self._unnoticed: dict[Faults, set[NodeKey]] = {}

    def enter(
        self,
        codes: Floats,
        failed: Sequence[Faults] | None,
        cases: CaseRows,
        likelihoods: dict[NodeKey, Floats],
    ) -> Flags:
        """Fills in states and `likelihoods`. Returns where a cause's own column is overruled.

        `failed` has each row's repairs that did not help, if the file tells them.
        """
        is_overruled = np.zeros(len(cases), bool)
        has_own = cases.has_finding(self._network)
        self._drop_reported()
        alike = defaultdict[tuple[int, Faults | None], list[int]](list)
        for row in np.flatnonzero(codes >= 0).tolist():
            alike[int(codes[row]), None if failed is None else failed[row]].append(row)
        for (code, tried), listed in alike.items():
            rows = np.array(listed)
            for key, is_named, weights in self._weights(self._parser.named[code], tried):
                at, possible = self._network.index[key], weights > 0
                column, told = cases.states[:, at], rows[~has_own[rows, at]]
                if is_named:
                    told = rows[~np.append(possible, False)[column[rows]]]
                    is_overruled[told] |= column[told] != MISSING
                    if key in cases.values:
                        cases.values[key][told] = np.nan
                is_certain = possible.sum() == 1
                column[told] = possible.argmax() if is_certain else MISSING
                if key in likelihoods or not is_certain:
                    own = likelihoods.setdefault(key, np.ones((len(cases), len(possible))))
                    own[told] = 1 if is_certain else weights
        return is_overruled

    def _drop_reported(self) -> None:
        """A file that names a cause as a second fault would have named it wherever it was."""
        for faults in self._parser.named:
            keys = {key for key, _ in faults}
            self._unrelated -= keys
            self._repairable -= keys if len(keys) > 1 else set()

    def _weights(
        self, faults: Faults, failed: Faults | None
    ) -> Iterator[tuple[NodeKey, bool, Floats]]:
        """Each node that is told of, whether it is named, and the likelihoods of its states."""
        network, named = self._network, {key for key, _ in faults}
        if faults not in self._unnoticed:
            related = network.with_ancestors(named) | network.with_descendants(named)
            self._unnoticed[faults] = set() if self._is_asked else related | self._redundant
        tried = {key for key, _ in failed or ()}
        unknown = self._unnoticed[faults] | self._unrelated | (tried & self._repairable)
        is_unsolved = bool(named) and named <= tried and not self._is_asked
        for node in self._nodes:
            if node.key in named:
                is_named = [(node.key, state.key) in faults for state in node.states]
                yield node.key, True, np.array(is_named, float)
            elif not (is_unsolved or node.key in unknown):
                # Of two faults, either is as likely to have been repaired last.
                is_untold = failed is None and named and node.key in self._repairable
                weights = np.array(
                    [0.5 * bool(is_untold) if s.is_cause else 1.0 for s in node.states]
                )
                if weights.any():
                    yield node.key, False, weights
