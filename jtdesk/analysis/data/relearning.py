"""Removing a case file's counts from a model, so that its cases never count twice."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from jtdesk.analysis.data.cell_counts import TableCells
from jtdesk.analysis.data.file_recognition import is_same_file, visit_run
from jtdesk.analysis.data.fitting.recipe_fit import RecipeFit
from jtdesk.analysis.data.fitting.unknowns import Unknowns
from jtdesk.analysis.data.priors import Prior
from jtdesk.analysis.data.spool import SpooledCases
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.learned_counts import cites, not_citing
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.table import Table, learned_files


def matching_files(network: Network, file: Fingerprint, cases: SpooledCases) -> list[Fingerprint]:
    """The files that the model has learned from, of which these cases are a copy or an update."""
    known = learned_files(network.nodes)
    return [each for each in known if is_same_file(each, file, network, cases)]


def similar_files(network: Network, file: Fingerprint) -> list[Fingerprint]:
    """Those of the same path or length, which may be this file changed past recognition."""
    known = learned_files(network.nodes)
    return [
        each
        for each in known
        if each.row_count == file.row_count or (file.path is not None and each.path == file.path)
    ]


def repeated_visits(network: Network, visits: Mapping[int, str]) -> list[int]:
    """The rows to skip. An earlier file stays if this one lacks any of its visits."""
    runs = {row: visit_run(code) for row, code in visits.items()}
    earlier = (set(each.runs) for each in learned_files(network.nodes) if not each.nodes)
    staying = set[tuple[int, int]]().union(*(own for own in earlier if own - {*runs.values()}))
    return [row for row, run in runs.items() if run in staying]


def is_cited_by_name(network: Network, path: Path | None) -> bool:
    """Whether jtdesk 0.1 learned from the file. It kept no counts that could be taken back."""
    tables = (node.definition for node in network.nodes if isinstance(node.definition, Table))
    sources = (each for table in tables for each in set(table.sources.tolist()))
    return path is not None and any(cites(source, path.name) for source in sources)


def tabulated_fits(network: Network, files: Collection[Fingerprint]) -> list[Node]:
    """Recipes that were fitted to these files and are plain tables now, so cannot forget them."""
    return [
        node
        for node in network.nodes
        if node.fit and any(each.file in files for each in node.fit.files)
        if isinstance(node.definition, Table) and not node.expressions
    ]


def without_files(
    network: Network,
    files: Collection[Fingerprint],
    kept: Collection[NodeKey] = (),
    kept_parameters: Collection[str] = (),
    only_base_rates: bool = False,
) -> Network:
    """As if the nodes that are not `kept` had never learned from these files."""
    changed = [
        replace(node, definition=_without(network, node.key, files))
        for node in network.nodes
        if node.key not in kept
        and isinstance(node.definition, Table)
        and any(added.file in files for added in node.definition.learned)
    ]
    network = with_nodes(network, changed) if changed else network
    if not any(each.file in files for node in network.nodes if node.fit for each in node.fit.files):
        return network
    free = network.index.keys() - set(kept)
    unknowns = Unknowns(network, free, kept_parameters, only_base_rates, files)
    return RecipeFit(unknowns, {key: [key] for key in network.index}).forgetting(network)


def _without(network: Network, key: NodeKey, files: Collection[Fingerprint]) -> Table:
    old = network.table(key)
    before, sources, is_affected = (
        old.before_learning,
        old.sources.copy(),
        np.zeros(len(old.status), bool),
    )
    for added in (added for added in old.learned if added.file in files):
        rows = added.is_seen
        sources[rows] = [not_citing(source, added.file.label) for source in sources[rows]]
        is_affected |= rows
    table = before.with_learned(before, (each for each in old.learned if each.file not in files))
    alone = Network((replace(network.node(key), definition=table, parents=(), expressions={}),))
    prior = Prior.of(TableCells(alone, {key: [key]}))
    nothing = np.zeros(table.probabilities.size)
    rows_now = np.where(
        table.is_learned[:, None],
        prior.estimate(nothing).reshape(table.probabilities.shape),
        before.probabilities,
    )
    worth = np.where(table.is_learned, prior.worth(nothing), before.worth)
    return replace(
        table,
        probabilities=np.where(is_affected[:, None], rows_now, old.probabilities),
        status=np.where(table.is_learned, old.status, before.status),
        sources=sources,
        worth=np.where(is_affected, worth, old.worth),
        drafts=old.drafts,
    )
