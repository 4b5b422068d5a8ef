"""A network to and from the bytes of a .jtdesk file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Table

from jtdesk.files.errors import (
    ContentError,
    DamagedFileError,
    ForeignDatabaseError,
    NewerFormatError,
)
from jtdesk.files.native import schema
from jtdesk.files.native.database import (
    Database,
    Patch,
    Records,
    amended,
    check_references,
    from_bytes,
    to_bytes,
)
from jtdesk.files.native.records import diagram, evidence, nodes, parameters, replies, versions
from jtdesk.model import limits
from jtdesk.model.change import Change, compare
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.timeline import Timeline
from jtdesk.model.validation import check_version_count, validate

_HEADER_BYTES = 100
_PAGE_SIZE = slice(16, 18)
_USER_VERSION = slice(60, 64)
_APPLICATION_ID = slice(68, 72)


def encode(network: Network, more: Records | None = None) -> bytes:
    """The whole file, with `more` as further tables. Refuses what `decode` would refuse."""
    validate(network)
    whole = {**_unowned(network), **diagram.write(network), **(more or {})}
    return _within_limit(to_bytes({**whole, **nodes.write_owned(network.nodes)}))


def reencode(network: Network, more: Records, old: Network, old_data: bytes) -> bytes:
    """As `encode`, given what that made of an earlier snapshot: only what changed is redone."""
    changed = [
        node
        for node in (() if network.nodes is old.nodes else network.nodes)
        if node.key not in old.index or node is not old.node(node.key)
    ]
    if Change.STRUCTURE in compare(old, network):
        validate(network)
    else:
        for node in changed:
            node.definition.validate(network.family(node.key))
    owners = {node.key for node in changed} | (old.index.keys() - network.index.keys())
    whole = {**_unowned(network, old), **more}
    patch = evidence.entered_anew(network) if network.cases is old.cases else Patch((), {})
    if network.diagram is not old.diagram or network.index != old.index:
        whole |= diagram.write(network)
    return _within_limit(amended(old_data, whole, nodes.write_owned(changed), owners, patch))


def _unowned(network: Network, old: Network | None = None) -> Records:
    """Without the parts that are as in `old`."""

    def differs(*names: str) -> bool:
        return old is None or any(getattr(network, n) is not getattr(old, n) for n in names)

    timeline = network.timeline
    return {
        schema.model: [
            (
                network.title,
                network.description,
                network.is_undirected,
                network.next_key,
                network.cost_unit,
                network.sheet,
                network.cost_rate,
                network.identity,
                network.case_matching,
                *((timeline.steps, timeline.unit) if timeline else (None, None)),
                timeline is not None and timeline.has_past,
            )
        ],
        **(nodes.write(network) if differs("nodes", "factors") else {}),
        **(parameters.write(network) if differs("nodes", "parameters") else {}),
        **(evidence.write(network) if differs("cases") else {}),
        **(versions.write(network) if differs("versions") else {}),
        **replies.write(network),
    }


def _within_limit(data: bytes) -> bytes:
    if len(data) > limits.FILE_BYTES:
        raise LimitError(
            f"The model's file would have {len(data):,} bytes; the limit is {limits.FILE_BYTES:,}."
        )
    return data


def decode(data: bytes, path: Path | str, progress: Progress = UNWATCHED) -> Network:
    """The network in a file's bytes. `path` serves only to name the file in errors."""
    with opened(data, path, schema.MODEL_TABLES) as database:
        limits.check_node_count(database.count(schema.node))
        check_version_count(database.count(schema.version))
        key, most_states = database.commonest(schema.state.c.node)
        limits.check_state_count(f"node {key}", most_states)
        records = {}
        for done, table in enumerate(schema.MODEL_TABLES):
            progress.advance(0.5 * done / len(schema.MODEL_TABLES))
            records[table] = database.records(table)
        network = parameters.read(records, _network(records, progress))
        progress.advance(0.9)
        validate(network)
    progress.advance(1)
    return network


def _network(records: Records, progress: Progress) -> Network:
    check_references(records)
    if len(records[schema.model]) != 1:
        raise ContentError("The table “model” needs exactly one record.")
    title, description, undirected, next_key, cost_unit, *rest = records[schema.model][0]
    sheet, rate, identity, case_matching, steps, step_name, has_past = rest
    listed, factors = nodes.read(records, progress)
    if factors and not undirected:
        raise ContentError("A Bayesian network cannot have factors.")
    findings, cases = evidence.read(records)
    drawn, kept = diagram.read(records), versions.read(records)
    comments, questionnaires = replies.read(records)
    field = factors if undirected else None
    return Network(
        listed,
        field,
        title,
        description,
        drawn,
        findings,
        cases,
        kept,
        next_key,
        cost_unit,
        sheet=sheet,
        cost_rate=rate,
        identity=identity,
        case_matching=case_matching,
        comments=comments,
        questionnaires=questionnaires,
        timeline=None if steps is None else Timeline(steps, step_name or "", has_past),
    )


@contextmanager
def opened(data: bytes, path: Path | str, tables: Iterable[Table]) -> Iterator[Database]:
    """Some tables of a file. Whatever proves wrong with them is told under the file's name."""
    try:
        with from_bytes(data, tables, _checked_version(data, path)) as database:
            yield database
    except (ContentError, ModelError) as error:
        raise DamagedFileError(f"“{path}” is damaged. {error}") from error
    except LimitError as error:
        raise LimitError(f"“{path}” is too large. {error}") from error


def format_version(data: bytes) -> int:
    return int.from_bytes(data[_USER_VERSION], signed=True)


def _checked_version(data: bytes, path: Path | str) -> int:
    if len(data) < _HEADER_BYTES:
        raise ContentError("It is cut short.")
    if int.from_bytes(data[_APPLICATION_ID]) != schema.APPLICATION_ID:
        raise ForeignDatabaseError(f"“{path}” is another program's database, not a jtdesk model.")
    version = format_version(data)
    if version > schema.VERSION:
        raise NewerFormatError(
            f"“{path}” was saved by a newer jtdesk, in format {version}; this one reads format "
            f"{schema.VERSION}. Update jtdesk to open it."
        )
    if version < 1:
        raise ContentError("It has no format version.")
    # SQLite notices a missing page, but would read the missing part of one as zeros.
    page_size = int.from_bytes(data[_PAGE_SIZE])
    if len(data) % (page_size if page_size > 1 else 65536):
        raise ContentError("It is cut short.")
    return version
