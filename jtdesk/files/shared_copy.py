"""A copy of a model for other people, without the parts that may describe real ones."""

from dataclasses import replace
from enum import Flag, auto
from pathlib import Path

import numpy as np

from jtdesk.files.detection import SUFFIX
from jtdesk.files.open_and_save import save_model
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import Table
from jtdesk.model.version import Version


class Private(Flag):
    """The parts that a copy holds only on request."""

    FINDINGS = auto()
    CASES = auto()
    VERSIONS = auto()
    COMMENTS = auto()
    COLLEAGUES = auto()
    """Their answers, with their names."""


NOTHING = Private(0)


def shared_copy(
    network: Network, kept: Private = NOTHING, progress: Progress = UNWATCHED
) -> Network:
    """Built field by field, so that a new field stays out until it is listed here."""
    versions = network.versions if Private.VERSIONS in kept else ()
    return Network(
        nodes=tuple(map(_shared_node, network.nodes)),
        factors=network.factors,
        title=network.title,
        description=network.description,
        cost_unit=network.cost_unit,
        cost_rate=network.cost_rate,
        identity=network.identity,
        next_key=network.next_key,
        parameters=network.parameters,
        diagram=network.diagram,
        timeline=network.timeline,
        findings=network.findings if Private.FINDINGS in kept else {},
        cases=network.cases if Private.CASES in kept else (),
        versions=tuple(_shared_version(each, kept, progress) for each in versions),
        comments=network.comments if Private.COMMENTS in kept else (),
        questionnaires=network.questionnaires if Private.COLLEAGUES in kept else (),
    )


def _shared_node(node: Node) -> Node:
    """Without the names of the case files that jtdesk 0.1 cited."""
    if not isinstance(table := node.definition, Table):
        return node
    sources = np.array(table.shareable_sources, object)
    return replace(node, definition=replace(table, sources=sources))


def _shared_version(version: Version, kept: Private, progress: Progress) -> Version:
    """A version holds the findings and cases of its own time."""
    from jtdesk.files.native.version_content import pack, unpack

    return replace(
        version, packed=pack(shared_copy(unpack(version, progress), kept)), case_edits=()
    )


def save_shared(
    network: Network, kept: Private, path: Path, progress: Progress, source: Path | None = None
) -> None:
    # Another suffix comes from a link that leads to another tool's file.
    if path.suffix.lower() != SUFFIX:
        raise FileError(f"“{path.name}” is another tool's file. Choose a new name.")
    save_model(shared_copy(network, kept, progress), path, progress, [source])
