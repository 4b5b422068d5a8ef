"""The tables of a .jtdesk file. docs/file-format.md describes them."""

from typing import Any

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, MetaData, Table, Text
from sqlalchemy.types import TypeEngine, UserDefinedType

from jtdesk.model.table import RowStatus

APPLICATION_ID = int.from_bytes(b"JTDK")
VERSION = 2

ROW_STATUSES = {
    "unfilled": RowStatus.UNFILLED.value,
    "derived": RowStatus.DERIVED.value,
    "estimated": RowStatus.ESTIMATED.value,
    "reviewed": RowStatus.REVIEWED.value,
    "measured": RowStatus.MEASURED.value,
}
ROW_STATUS_NAMES = {status: name for name, status in ROW_STATUSES.items()}


class Number(UserDefinedType[float]):
    """A double in a column of no declared type, because a REAL column turns -0.0 into 0.0."""

    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return ""

    @property
    def python_type(self) -> type:
        return float


_ColumnType = type[TypeEngine[int]] | type[Boolean] | type[Text] | type[Number] | type[LargeBinary]


def _key(name: str, *reference: ForeignKey) -> Column[int]:
    return Column(name, Integer, *reference, primary_key=True, autoincrement=False)


def _required(name: str, kind: _ColumnType, *reference: ForeignKey) -> Column[object]:
    return Column(name, kind, *reference, nullable=False)


def _optional(name: str, kind: _ColumnType, *reference: ForeignKey) -> Column[object]:
    return Column(name, kind, *reference)


def _table(name: str, *columns: Column[Any]) -> Table:
    # With row ids, a primary key of two columns would be stored a second time, as an index.
    has_row_ids = sum(column.primary_key for column in columns) < 2
    return Table(name, _metadata, *columns, sqlite_with_rowid=has_row_ids)


_metadata = MetaData()

model = _table(
    "model",
    _required("title", Text),
    _required("description", Text),
    _required("undirected", Boolean),
    _required("next_key", Integer),
    _required("cost_unit", Text),
    _required("sheet", Text),
    _optional("cost_rate", Number),
    _required("identity", Text),
    _required("case_matching", Text),
    _optional("steps", Integer),
    _optional("step_name", Text),
    _required("has_past", Boolean),
)
node = _table(
    "node",
    _key("position"),
    Column("key", Integer, nullable=False, unique=True),
    _required("name", Text),
    _required("title", Text),
    _required("description", Text),
    _required("unit", Text),
    _optional("question", Text),
    _optional("cost", Number),
    _optional("repair_cost", Number),
    _required("is_continuous", Boolean),
    _optional("low", Number),
    _optional("high", Number),
    _optional("harm", Number),
    _optional("link", Integer),
    _required("is_static", Boolean),
    _optional("clone_of", Integer),
    _optional("clone_step", Integer),
)
state = _table(
    "state",
    _key("node", ForeignKey(node.c.key)),
    _key("position"),
    _required("key", Integer),
    _required("name", Text),
    _required("title", Text),
    _optional("value", Number),
    _optional("low", Number),
    _optional("high", Number),
    _required("is_cause", Boolean),
    _required("is_complaint", Boolean),
)
arc = _table(
    "arc",
    _key("child", ForeignKey(node.c.key)),
    _key("position"),
    _required("parent", Integer, ForeignKey(node.c.key)),
    _optional("trend", Integer),
)
table_row = _table(
    "table_row",
    _key("node", ForeignKey(node.c.key)),
    _key("position"),
    _required("probabilities", Text),
    _required("status", Text),
    _required("source", Text),
    _optional("worth", Number),
    _optional("draft", Text),
)
utility_row = _table(
    "utility_row",
    _key("node", ForeignKey(node.c.key)),
    _key("position"),
    _optional("utility", Number),
    _required("source", Text),
)
case_file = _table(
    "case_file",
    _key("key"),
    _required("label", Text),
    _optional("path", Integer),
    _required("row_count", Integer),
    _required("nodes", Text),
    _required("layout", Integer),
    _required("content", Integer),
    _required("runs", Text),
)
learned_row = _table(
    "learned_row",
    _key("node", ForeignKey(node.c.key)),
    _key("position"),
    _key("row"),
    _required("case_file", Integer, ForeignKey(case_file.c.key)),
    _required("counts", Text),
    _required("cases", Number),
    _optional("prior_weight", Number),
)
original_row = _table(
    "original_row",
    _key("node", ForeignKey(node.c.key)),
    _key("row"),
    _required("probabilities", Text),
    _required("status", Text),
    _optional("worth", Number),
)
fit = _table("fit", _key("node", ForeignKey(node.c.key)), _required("numbers", Text))
fit_file = _table(
    "fit_file",
    _key("node", ForeignKey(fit.c.node)),
    _key("position"),
    _required("case_file", Integer, ForeignKey(case_file.c.key)),
    _required("likelihood", Text),
)
recipe = _table(
    "recipe",
    _key("node", ForeignKey(node.c.key)),
    _required("kind", Text),
    _required("parameters", Text),
)
parameter = _table(
    "parameter",
    _key("position"),
    _required("name", Text),
    _required("value", Number),
    _required("unit", Text),
    _required("source", Text),
)
expression = _table(
    "expression", _key("node", ForeignKey(node.c.key)), _key("position"), _required("text", Text)
)
factor = _table("factor", _key("position"), _required("weights", Text))
factor_node = _table(
    "factor_node",
    _key("factor", ForeignKey(factor.c.position)),
    _key("position"),
    _required("node", Integer, ForeignKey(node.c.key)),
)
place = _table(
    "place", _key("node", ForeignKey(node.c.key)), _required("x", Number), _required("y", Number)
)
node_colour = _table("node_colour", _key("node", ForeignKey(node.c.key)), _required("colour", Text))
compact_node = _table("compact_node", _key("node", ForeignKey(node.c.key)))
note = _table(
    "note",
    _key("position"),
    _required("key", Integer),
    _required("text", Text),
    _required("x", Number),
    _required("y", Number),
    _required("width", Number),
)
node_group = _table(
    "node_group",
    _key("position"),
    _required("key", Integer),
    _required("title", Text),
    _optional("colour", Text),
    _required("collapsed", Boolean),
)
group_member = _table(
    "group_member",
    _key("node_group", ForeignKey(node_group.c.position)),
    _key("node", ForeignKey(node.c.key)),
)
saved_case = _table(
    "saved_case", _key("position"), _required("name", Text), _required("note", Text)
)
finding = _table(
    "finding",
    _key("position"),
    _optional("saved_case", Integer, ForeignKey(saved_case.c.position)),
    _required("node", Integer, ForeignKey(node.c.key)),
    _required("kind", Text),
    _optional("measured", Number),
    _optional("low", Number),
    _optional("high", Number),
    _optional("includes_low", Boolean),
    _optional("includes_high", Boolean),
    _optional("repair", Integer),
    _optional("step", Integer),
)
finding_state = _table(
    "finding_state",
    _key("finding", ForeignKey(finding.c.position)),
    _key("state"),
    _optional("weight", Number),
)
expectation = _table(
    "expectation",
    _key("saved_case", ForeignKey(saved_case.c.position)),
    _key("position"),
    _required("kind", Text),
    _required("node", Integer, ForeignKey(node.c.key)),
    _required("state", Integer),
    _optional("low", Number),
    _optional("high", Number),
    _optional("rival_node", Integer, ForeignKey(node.c.key)),
    _optional("rival_state", Integer),
    _optional("step", Integer),
    _optional("rival_step", Integer),
)
version = _table(
    "version",
    _key("position"),
    _required("name", Text),
    _required("note", Text),
    _required("time", Text),
    _required("content", LargeBinary),
)


def _reply(name: str, *columns: Column[Any]) -> Table:
    heading = (_required(each, Text) for each in ("author", "time", "version", "seen"))
    return _table(name, _key("position"), *heading, *columns)


# A reply outlasts its nodes, so these refer to none.
comment = _reply(
    "comment",
    _required("id", Text),
    _required("text", Text),
    _optional("node", Integer),
    _optional("row", Text),
    _optional("findings", Text),
    _required("answer", Text),
    _required("is_closed", Boolean),
)
questionnaire = _reply("questionnaire", _required("weight", Number))
estimate = _table(
    "estimate",
    _key("questionnaire", ForeignKey(questionnaire.c.position)),
    _key("position"),
    _required("node", Integer),
    _required("given", Text),
    _required("measure", Text),
    _required("numbers", Text),
    _required("note", Text),
)

MODEL_TABLES = tuple(_metadata.tables.values())

recovery = _table("recovery", _optional("original", Text), _optional("stamp", Text))
"""Only in recovery files."""
typed = _table("typed", _key("position"), _required("place", Text), _required("text", Text))
"""Only in recovery files."""

_GIVEN = """CREATE VIEW {view} AS
WITH RECURSIVE
  parent AS (
    SELECT *, (SELECT count(*) FROM state WHERE state.node = arc.parent) AS size FROM arc),
  step AS (
    SELECT *, 1 AS stride FROM parent
    WHERE position = (SELECT max(position) FROM arc WHERE arc.child = parent.child)
    UNION ALL
    SELECT parent.*, step.stride * step.size FROM step
    JOIN parent ON parent.child = step.child AND parent.position = step.position - 1)
SELECT node.name AS node, {rows}.position AS row, above.name AS parent, state.name AS state
FROM step
JOIN node ON node.key = step.child
JOIN node AS above ON above.key = step.parent
JOIN {rows} ON {rows}.node = step.child
JOIN state ON state.node = step.parent
          AND state.position = {rows}.position / step.stride % step.size"""

VIEWS = (
    """CREATE VIEW cell AS
SELECT node.name AS node, table_row.position AS row, state.name AS state,
       json_extract(probabilities, '$[' || state.position || ']') AS probability
FROM node
JOIN table_row ON table_row.node = node.key
JOIN state ON state.node = node.key""",
    _GIVEN.format(view="given", rows="table_row"),
    """CREATE VIEW utility_cell AS
SELECT node.name AS node, utility_row.position AS row, utility
FROM node
JOIN utility_row ON utility_row.node = node.key""",
    _GIVEN.format(view="utility_given", rows="utility_row"),
)
"""For people with an SQLite client. jtdesk never reads a view."""
