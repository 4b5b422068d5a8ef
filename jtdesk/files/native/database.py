"""Records to and from the bytes of an SQLite file.

The database lives in memory only, so SQLite never locks, journals or writes to a user's file.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, cast

from sqlalchemy import Column, Connection, Delete, Table, bindparam, create_engine, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool
from sqlalchemy.schema import CreateTable

from jtdesk.files.errors import ContentError
from jtdesk.files.native import schema
from jtdesk.files.native.migration import migrated, stored_columns

Record = tuple[Any, ...]
"""The values of a table's columns, in their order."""

Records = Mapping[Table, Sequence[Record]]

_STORED_AS: dict[type, set[type]] = {
    int: {int},
    bool: {int},
    bytes: {bytes},
    float: {float, int},
    # Text with a lone surrogate is no valid UTF-8, so it is kept as a blob.
    str: {str, bytes},
}
_RECORDS_AT_ONCE = 500
_JOURNAL_MODE = slice(18, 20)
_NO_WRITE_AHEAD_LOG = b"\x01\x01"
_ENGINE = create_engine("sqlite://", poolclass=NullPool)
"""Each connection is a new, empty database. They share the compiled statements."""


def _memory(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


@cache
def _create_sql(table: Table) -> str:
    return str(CreateTable(table).compile(_ENGINE))


@cache
def _insert_sql(table: Table) -> str:
    return str(table.insert().compile(_ENGINE))


@cache
def _select_sql(table: Table, version: int) -> str:
    columns = stored_columns(table, version)
    return str(select(*columns).order_by(*table.primary_key).compile(_ENGINE))


def to_bytes(records: Records) -> bytes:
    with _ENGINE.connect() as connection:
        # Every table takes a page or two, so small pages keep a small model small.
        connection.exec_driver_sql("PRAGMA page_size = 1024")
        connection.exec_driver_sql(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        connection.exec_driver_sql(f"PRAGMA user_version = {schema.VERSION}")
        for table, rows in records.items():
            connection.exec_driver_sql(_create_sql(table))
            _insert(connection, table, rows)
        for view in schema.VIEWS:
            connection.exec_driver_sql(view)
        connection.commit()
        return _memory(connection).serialize()


class Patch(NamedTuple):
    """Some records of tables that are otherwise kept."""

    deletions: Sequence[Delete]
    records: Records


def amended(
    data: bytes, whole: Records, owned: Records, owners: Collection[int], patch: Patch
) -> bytes:
    """Our own file with some tables replaced whole, and others where `owners` are in column 0."""
    with _ENGINE.connect() as connection:
        _memory(connection).deserialize(data)
        connection.exec_driver_sql("PRAGMA secure_delete = 1")
        for table in whole:
            connection.execute(table.delete())
        for table in owned if owners else ():
            statement = table.delete().where(table.columns[0] == bindparam("owner"))
            connection.execute(statement, [{"owner": int(owner)} for owner in owners])
        for deletion in patch.deletions:
            connection.execute(deletion)
        for table, rows in {**whole, **owned, **patch.records}.items():
            _insert(connection, table, rows)
        connection.commit()
        return _memory(connection).serialize()


def _insert(connection: Connection, table: Table, rows: Sequence[Record]) -> None:
    """Insert in batches.

    One statement for each record would wait for the interpreter lock each time, and one call for
    all records would hold that lock throughout.
    """
    width = len(table.columns)
    one, another = _insert_sql(table), f", ({','.join('?' * width)})"
    for start in range(0, len(rows), _RECORDS_AT_ONCE):
        values = list(chain.from_iterable(rows[start : start + _RECORDS_AT_ONCE]))
        for at, column in enumerate(table.columns):
            values[at::width] = _storable(column, values[at::width])
        connection.exec_driver_sql(one + another * (len(values) // width - 1), tuple(values))


def _storable(column: Column[Any], values: Sequence[Any]) -> Sequence[Any]:
    kind = column.type.python_type
    if not set(map(type, values)) <= {kind, type(None)}:
        # The driver would store a NumPy integer as a blob.
        values = [None if value is None else kind(value) for value in values]
    if kind is str and not _is_utf8("".join(filter(None, values))):
        return [v if v is None or _is_utf8(v) else v.encode(errors="surrogatepass") for v in values]
    return values


def _is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


class Database:
    """An untrusted file. Whatever is wrong with it raises ContentError."""

    def __init__(self, connection: Connection, tables: Iterable[Table], version: int) -> None:
        self._connection, self._version = connection, version
        for setting in ("query_only = 1", "trusted_schema = 0", "cell_size_check = 1"):
            connection.exec_driver_sql(f"PRAGMA {setting}")
        connection.exec_driver_sql("PRAGMA ignore_check_constraints = 1")
        for table in tables:
            if stored_columns(table, version):
                self._check_plain(table)

    def _check_plain(self, table: Table) -> None:
        """Make sure that reading the table runs nothing, and yields no more than the file holds."""
        run = _memory(self._connection).execute
        found = run("SELECT sql FROM sqlite_master WHERE name = ?", (table.name,)).fetchall()
        if not found:
            raise ContentError(f"The table “{table.name}” is missing.")
        if len(found) > 1 or not str(found[0][0]).startswith("CREATE TABLE "):
            raise ContentError(f"“{table.name}” is not a plain table.")
        columns = run(f"PRAGMA table_xinfo({table.name})").fetchall()
        if any(is_hidden or default is not None for *_, default, _, is_hidden in columns):
            raise ContentError(f"The table “{table.name}” has a computed column.")
        expected = stored_columns(table, self._version)
        if [name for _, name, *_ in columns] != [column.name for column in expected]:
            raise ContentError(f"The table “{table.name}” has the wrong columns.")
        if run(f"PRAGMA quick_check({table.name})").fetchone() != ("ok",):
            raise ContentError(f"The table “{table.name}” is corrupt.")

    def count(self, table: Table) -> int:
        return self._connection.execute(select(func.count()).select_from(table)).scalar_one()

    def commonest(self, column: Column[Any]) -> tuple[object, int]:
        """The value that the column holds most often, and how often."""
        query = select(column, func.count()).group_by(column).order_by(func.count().desc())
        value, count = self._connection.execute(query.limit(1)).first() or (None, 0)
        return value, count

    def records(self, table: Table) -> list[Record]:
        """In the order of the primary key, with each value of its column's type."""
        if not (columns := stored_columns(table, self._version)):
            return []
        rows = _memory(self._connection).execute(_select_sql(table, self._version)).fetchall()
        for at, column in enumerate(columns):
            if convert := _conversion(column, map(itemgetter(at), rows)):
                rows = [(*row[:at], convert(row[at]), *row[at + 1 :]) for row in rows]
        return migrated(table, self._version, rows)


@contextmanager
def from_bytes(data: bytes, tables: Iterable[Table], version: int) -> Iterator[Database]:
    image = bytearray(data)
    # A client may have switched the file to a journal mode that a database in memory lacks.
    image[_JOURNAL_MODE] = _NO_WRITE_AHEAD_LOG
    try:
        with _ENGINE.connect() as connection:
            _memory(connection).deserialize(image)
            del image
            yield Database(connection, tables, version)
    except (DBAPIError, sqlite3.Error, UnicodeDecodeError) as error:
        raise ContentError(
            "It is cut short, or its bytes are not those that were saved."
        ) from error


def _conversion(column: Column[Any], values: Iterable[Any]) -> Callable[[Any], Any] | None:
    """What gives each value its column's type, unless all have it already."""
    kind = column.type.python_type
    found = set(map(type, values)) - ({type(None)} if column.nullable else set())
    if not found <= _STORED_AS[kind]:
        raise ContentError(f"The column “{column}” holds a value of the wrong type.")
    if found <= {kind}:
        return None
    if kind is str:
        return lambda v: v.decode(errors="surrogatepass") if isinstance(v, bytes) else v
    return lambda value: None if value is None else kind(value)


def check_references(records: Records) -> None:
    """Hold the records to our foreign keys, whatever the file's own schema declares."""
    for table, rows in records.items():
        for reference in table.foreign_keys:
            target = reference.column
            known = _values(target, records[target.table])
            if lost := _values(reference.parent, rows) - known - {None}:
                raise ContentError(
                    f"“{reference.parent}” refers to a missing {target.table}, {min(lost)}."
                )


def _values(column: Column[Any], rows: Iterable[Record]) -> set[Any]:
    at = column.table.columns.keys().index(column.name)
    return set(map(itemgetter(at), rows))


def by_owner(rows: Iterable[Record]) -> defaultdict[int, list[Record]]:
    """Records without their first value, listed under it."""
    owned: defaultdict[int, list[Record]] = defaultdict(list)
    for row in rows:
        owned[row[0]].append(row[1:])
    return owned
