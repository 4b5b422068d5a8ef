"""Keeping any number of cases in bounded memory, to go through them more than once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import CaseRows, flagged
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

_BYTES_IN_MEMORY = 32_000_000
_CELLS_PER_BLOCK = 2_000_000
_FEWEST_PER_BLOCK, _MOST_PER_BLOCK = 500, 100_000

_Form = tuple[tuple[int, ...], np.dtype[Any]]


class Spool:
    """Blocks of arrays. All are added before any is read."""

    def __init__(self, file: SpooledTemporaryFile[bytes]) -> None:
        self._file = file
        self._blocks: list[tuple[int, list[_Form], list[list[NodeKey]]]] = []
        """Where each begins, the shape and type of its arrays, and the keys of its mappings."""

    def __len__(self) -> int:
        return len(self._blocks)

    def add(self, arrays: Sequence[NDArray[Any]], *mappings: Mapping[NodeKey, Floats]) -> None:
        arrays = [*arrays, *(array for each in mappings for array in each.values())]
        forms = [(each.shape, each.dtype) for each in arrays]
        self._blocks.append((self._file.tell(), forms, [list(each) for each in mappings]))
        try:
            for array in arrays:
                self._file.write(array.tobytes())
            self._file.flush()
        except OSError as error:
            raise FileError(
                f"The cases cannot be kept in the temporary folder: {error.strerror or error}."
            ) from error

    def __iter__(self) -> Iterator[list[Any]]:
        """Each block's arrays, followed by its mappings."""
        for start, forms, keys in self._blocks:
            self._file.seek(start)
            arrays = [np.empty(*form) for form in forms]
            for array in arrays:
                self._file.readinto(array.data)
            cut = len(arrays) - sum(map(len, keys))
            rest = iter(arrays[cut:])
            yield [*arrays[:cut], *({key: next(rest) for key in each} for each in keys)]


@contextmanager
def spooling() -> Iterator[Spool]:
    """A spool in memory. If it grows large, it moves to a private temporary file."""
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
        try:
            yield Spool(file)
        finally:
            # On a full disk, closing tries the failed write again, and would hide its message.
            with suppress(OSError):
                file.close()


class SpooledCases:
    """The cases whose weight is not 0, in blocks large enough to be worked on as arrays."""

    def __init__(self, spool: Spool, network: Network, blocks: Iterable[CaseRows]) -> None:
        self._spool, width = spool, len(network.nodes)
        is_seen: Flags = np.zeros(width, bool)
        self.weight = 0.0
        self.named: set[NodeKey] = set()
        """The causes that some case names, or may have left unnamed."""
        size = min(max(_CELLS_PER_BLOCK // max(width, 1), _FEWEST_PER_BLOCK), _MOST_PER_BLOCK)
        for block in _gathered(blocks, size):
            if len(cases := block.where(block.weights > 0)):
                spool.add([cases.states, cases.weights, cases.numbers], *cases.mappings)
                self.named.update(key for key, marks in cases.named.items() if marks.any())
                is_seen |= cases.has_finding(network).any(axis=0)
                self.weight += float(cases.weights.sum())
        self.seen: list[NodeKey] = [node.key for node in flagged(network, is_seen[None])]
        """The nodes that have a value in some case."""

    def __iter__(self) -> Iterator[CaseRows]:
        return (CaseRows(*arrays) for arrays in self._spool)


def _gathered(blocks: Iterable[CaseRows], size: int) -> Iterator[CaseRows]:
    waiting, count = [], 0
    for block in blocks:
        waiting.append(block)
        if (count := count + len(block)) >= size:
            yield CaseRows.joined(waiting)
            waiting, count = [], 0
    if waiting:
        yield CaseRows.joined(waiting)
