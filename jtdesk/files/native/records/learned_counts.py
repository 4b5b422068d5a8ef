"""What tables and recipes have learned from case files, and what their numbers were before."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jtdesk.files.errors import ContentError
from jtdesk.files.native import schema
from jtdesk.files.native.database import Record, Records, by_owner
from jtdesk.files.native.json_values import float_rows, float_tuple, integers, parsing, to_json
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.fit_record import FileLikelihood, Fit, FittedNumber
from jtdesk.model.learned_counts import LearnedCounts
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.table import Table, learned_files

_MOST_CELLS = 200_000_000
"""In all learned counts together, which a small file could otherwise multiply past any memory."""


def write(network: Network) -> Records:
    return {schema.case_file: sorted(map(_file_record, learned_files(network.nodes)))}


@lru_cache(64)
def _file_record(file: Fingerprint) -> Record:
    """Its key follows from its content, so that a node's records depend on that node alone."""
    nodes, runs = to_json(file.nodes), to_json(file.runs)
    fields = file.label, file.path, file.row_count, nodes, file.layout, file.content, runs
    return int.from_bytes(hashlib.sha256(to_json(fields).encode()).digest()[:7]), *fields


def write_owned(nodes: Iterable[Node]) -> Records:
    learned, original, fits, fit_files = (list[Record]() for _ in range(4))
    for node in nodes:
        if node.fit:
            fits.append((node.key, to_json(node.fit.numbers)))
            for at, each in enumerate(node.fit.files):
                fit_files.append((node.key, at, _file_record(each.file)[0], to_json(each[1:])))
        if not isinstance(table := node.definition, Table) or not table.learned:
            continue
        for at, taught in enumerate(table.learned):
            file, weights = _file_record(taught.file)[0], taught.prior_weights
            for row in np.flatnonzero(taught.is_seen).tolist():
                counts, cases = to_json(taught.counts[row]), float(taught.cases[row])
                weight = None if weights is None else float(weights[row])
                learned.append((node.key, at, row, file, counts, cases, weight))
        before = table.before_learning
        for row in np.flatnonzero(table.is_learned).tolist():
            cells, status = (
                to_json(before.probabilities[row]),
                schema.ROW_STATUS_NAMES[before.status[row]],
            )
            original.append((node.key, row, cells, status, float(before.worth[row])))
    tables = {schema.learned_row: learned, schema.original_row: original}
    return {**tables, schema.fit: fits, schema.fit_file: fit_files}


def read(records: Records, nodes: Sequence[Node]) -> tuple[Node, ...]:
    """The nodes, with their learned counts."""
    with parsing("The checksums of a case file"):
        files = {key: _file(*fields) for key, *fields in records[schema.case_file]}
    learned = {key: list(own) for key, own in groupby(records[schema.learned_row], itemgetter(0))}
    original, result, cells = by_owner(records[schema.original_row]), [], 0
    fits, fit_files = by_owner(records[schema.fit]), by_owner(records[schema.fit_file])
    for node in nodes:
        for (numbers,) in fits[node.key]:
            with parsing(f"What “{node.label}” was fitted to"):
                node = replace(node, fit=_fit(numbers, fit_files[node.key], files))
        if isinstance(table := node.definition, Table) and node.key in learned:
            groups = [list(own) for _, own in groupby(learned[node.key], itemgetter(1))]
            if (cells := cells + len(groups) * table.probabilities.size) > _MOST_CELLS:
                raise ContentError("Its tables have learned from too many case files.")
            with parsing(f"What “{node.label}” has learned"):
                counts = [_counts(table, own, files) for own in groups]
                table = table.with_learned(_before(table, original[node.key]), counts)
            node = replace(node, definition=table)
        result.append(node)
    return tuple(result)


def _fit(text: str, records: Sequence[Record], files: Mapping[int, Fingerprint]) -> Fit:
    numbers, likelihoods = [], []
    for is_named, value, before, information, worth in json.loads(text):
        own = _finite([value, before, information])
        worth = None if worth is None else _finite([worth])[0]
        if not isinstance(is_named, bool) or (worth or 0) < 0:
            raise ValueError
        numbers.append(FittedNumber._make((is_named, *own, worth)))
    for _, key, likelihood in records:
        places, rows, entries = json.loads(likelihood)
        rows = tuple(_finite([cases, point, slope, skew]) for cases, point, slope, skew in rows)
        indices = integers([at for i, j, _ in entries for at in (i, j)])
        if len(rows) != len(integers(places)) or not all(0 <= at < len(rows) for at in indices):
            raise ValueError
        curvature = tuple((i, j, _finite([value])[0]) for i, j, value in entries)
        likelihoods.append(FileLikelihood(files[key], tuple(places), rows, curvature))
    return Fit(tuple(numbers), tuple(likelihoods))


def _finite(values: Any) -> tuple[float, ...]:
    if not all(map(math.isfinite, numbers := float_tuple(values))):
        raise ValueError
    return numbers


def _file(
    label: str, path: int | None, row_count: int, nodes: str, layout: int, content: int, runs: str
) -> Fingerprint:
    pairs = tuple((length, checksum) for length, checksum in map(integers, json.loads(runs)))
    if not all(0 < length < 2**32 and 0 <= checksum < 2**32 for length, checksum in pairs):
        raise ValueError
    keys = tuple(integers(json.loads(nodes)))
    return Fingerprint(label, path, row_count, keys, layout, content, pairs)


def _with_rows(whole: NDArray[Any], rows: Sequence[int], values: ArrayLike) -> NDArray[Any]:
    if min(rows) < 0 or np.shape(values) != whole[list(rows)].shape:
        raise ValueError
    whole[list(rows)] = values
    return whole


def _counts(table: Table, records: list[Record], files: Mapping[int, Fingerprint]) -> LearnedCounts:
    _, _, rows, keys, counts, cases, weights = zip(*records, strict=True)
    shape, (key,) = table.probabilities.shape, set(keys)
    return LearnedCounts(
        files[key],
        _with_rows(np.zeros(shape), rows, float_rows(list(map(json.loads, counts)))),
        _with_rows(np.zeros(shape[0]), rows, cases),
        None if None in weights else _with_rows(np.zeros(shape[0]), rows, weights),
    )


def _before(table: Table, records: list[Record]) -> Table:
    _, cells, status, worth = zip(*records, strict=True)
    rows = [record[0] for record in records]
    return Table(
        _with_rows(table.probabilities.copy(), rows, float_rows(list(map(json.loads, cells)))),
        _with_rows(table.status.copy(), rows, [schema.ROW_STATUSES[name] for name in status]),
        table.sources,
        _with_rows(table.worth.copy(), rows, np.array(worth, np.float64)),
    )
