"""Knowing a case file again after it was moved, sorted, extended or corrected."""

import math
import zlib
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jtdesk.analysis.data.spool import SpooledCases
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted

_Hashes = NDArray[np.uint64]

_RUN_BITS = 30
"""A run is long enough once it is this unlikely to turn up among other cases."""
_MOST_RUNS, _TELLING_RUNS = 48, 4
_SEARCHED_ROWS = 20_000
_BASE = 0x9E3779B97F4A7C15


def fingerprint(
    network: Network, cases: SpooledCases, path: Path | None, visits: Collection[str] = ()
) -> Fingerprint:
    """`visits` are their codes. A file of visits is known by those alone, and lists no nodes."""
    today, count, content = date.today(), 0, 0
    label = f"{counted(round(cases.weight), 'case')}, {today.day} {today:%B %Y}"
    if visits:
        each = sorted(set(map(visit_run, visits)))
        return Fingerprint(label, None, len(visits), (), 0, 0, tuple(each))
    runs: tuple[tuple[int, int], ...] = ()
    for hashes in _row_hashes(network, cases, cases.seen):
        runs = runs or tuple(_runs(hashes[:_SEARCHED_ROWS]))
        count, content = count + len(hashes), content + int(hashes.sum())
    return Fingerprint(
        label,
        None if path is None else zlib.crc32(bytes(path.resolve())) % 2**16,
        count,
        tuple(cases.seen),
        _layout(network, cases.seen),
        content % 2**32,
        runs,
    )


def visit_run(code: str) -> tuple[int, int]:
    return 1, zlib.crc32(code.encode(errors="replace"))


def is_same_file(old: Fingerprint, new: Fingerprint, network: Network, cases: SpooledCases) -> bool:
    """Whether the `cases`, whose fingerprint is `new`, are a copy or a later form of the old."""
    if not (old.nodes and new.nodes):
        return not set(old.runs).isdisjoint(new.runs)
    is_same_path = old.path is not None and old.path == new.path
    if old.row_count == new.row_count and (is_same_path or old.content == new.content):
        return True
    if not set(old.nodes) <= set(new.nodes) or old.layout != _layout(network, old.nodes):
        return is_same_path
    missing, content = set(old.runs), 0
    for hashes in _row_hashes(network, cases, old.nodes):
        content += int(hashes.sum())
        checksums = _RunChecksums(hashes)
        for length in {length for length, _ in missing}:
            sought = np.array([checksum for own, checksum in missing if own == length], np.uint64)
            present = checksums.of_length(length)
            found = present[np.isin(present, sought)]
            missing -= {(length, checksum) for checksum in found.tolist()}
    shared = len(set(old.runs)) - len(missing)
    if is_same_path:
        # Each month's export may have the same name, and cases of its own.
        return shared > 0 or len(old.runs) < _TELLING_RUNS
    return content % 2**32 == old.content or shared > len(missing)


def _layout(network: Network, keys: Sequence[NodeKey]) -> int:
    states = [sorted((s.key, s.interval) for s in network.node(key).states) for key in keys]
    return zlib.crc32(repr(states).encode())


def _mixed(values: _Hashes) -> _Hashes:
    """The finaliser of SplitMix64."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _row_hashes(
    network: Network, cases: SpooledCases, keys: Sequence[NodeKey]
) -> Iterator[_Hashes]:
    """Keys are hashed, not names or positions, so that most edits of the model change nothing."""
    codes = {}
    for key in keys:
        states = _mixed(np.array(network.node(key).state_keys, np.uint64) + np.uint64(1))
        # A missing value picks the last entry.
        codes[network.index[key]] = np.append(_mixed(states + np.uint64(key)), np.uint64(0))
    for block in cases:
        hashes, states_by_node = _mixed(block.weights.view(np.uint64)), block.states.T.copy()
        for position, own in codes.items():
            hashes += own[states_by_node[position]]
        yield _mixed(hashes)


class _RunChecksums:
    """A polynomial hash, so that one subtraction gives that of any run."""

    def __init__(self, hashes: _Hashes) -> None:
        powers, self._inverses = (
            np.cumprod(np.full(len(hashes), base, np.uint64))
            for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._sums = np.append(np.uint64(0), np.cumsum(hashes * powers))

    def of_length(self, length: int) -> _Hashes:
        """For the run that starts at each row."""
        sums = self._sums[length:] - self._sums[:-length]
        return (sums * self._inverses[: len(sums)]) >> np.uint64(32)


def _runs(hashes: _Hashes) -> Iterator[tuple[int, int]]:
    """The length and checksum of each of the first runs of cases that are unlikely to recur.

    A case that equals the one before does not count, as any sorted file is full of those.
    """
    _, kinds, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    checksums, start, bits, found = _RunChecksums(hashes), 0, 0.0, 0
    for at, kind in enumerate(kinds.tolist()):
        if at == start or kind != kinds[at - 1]:
            bits += math.log2(len(hashes) / counts[kind])
        if bits >= _RUN_BITS:
            yield at + 1 - start, int(checksums.of_length(at + 1 - start)[start])
            start, bits, found = at + 1, 0.0, found + 1
            if found == _MOST_RUNS:
                return
