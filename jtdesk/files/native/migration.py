"""Reading the tables of an earlier format version as today's.

Files, stored versions, recovery files and the clipboard are all read through this. A migration
changes records in memory, since SQL run on a stranger's file could set off its triggers.
"""

from functools import cache
from typing import Any

from sqlalchemy import Column, Table

from jtdesk.files.native import schema

_LEARNING = schema.case_file, schema.learned_row, schema.original_row, schema.fit, schema.fit_file
_REPLIES = schema.comment, schema.questionnaire, schema.estimate
_ADDED: dict[int, dict[Column[Any], object]] = {
    # Above the keys of what was deleted earlier, which stored versions may still hold.
    2: {schema.model.c.next_key: 1_000_000}
    | {schema.model.c.cost_unit: "", schema.state.c.is_complaint: False}
    | {schema.finding.c[name]: None for name in ("low", "high", "includes_low", "includes_high")}
    | {schema.node.c.repair_cost: None, schema.finding.c.repair: None, schema.model.c.sheet: ""}
    | {schema.node.c.is_continuous: False, schema.node.c.low: None, schema.node.c.high: None}
    | dict.fromkeys([schema.model.c.cost_rate, schema.node.c.harm, *schema.utility_row.columns])
    | {schema.model.c.identity: "", schema.model.c.case_matching: ""}
    | {schema.model.c.steps: None, schema.model.c.step_name: None, schema.model.c.has_past: False}
    | {schema.node.c.link: None, schema.node.c.is_static: False}
    | dict.fromkeys([schema.node.c.clone_of, schema.node.c.clone_step, schema.finding.c.step])
    | dict.fromkeys([schema.expectation.c.step, schema.expectation.c.rival_step])
    | dict.fromkeys([*schema.parameter.columns, *schema.expression.columns])
    | {column: None for table in (*_LEARNING, *_REPLIES) for column in table.columns},
}
"""The columns that each version added, and their value in an older file. They come last in their
table. A new table lists all its columns, and is empty in an older file."""


@cache
def _missing(table: Table, version: int) -> dict[Column[Any], object]:
    later = (columns for since, columns in sorted(_ADDED.items()) if since > version)
    return {key: value for columns in later for key, value in columns.items() if key.table is table}


def stored_columns(table: Table, version: int) -> list[Column[Any]]:
    """The columns that a file of this version has."""
    missing = _missing(table, version)
    return [column for column in table.columns if column not in missing]


def migrated(table: Table, version: int, rows: list[Any]) -> list[tuple[Any, ...]]:
    """Records of `stored_columns` as today's."""
    added = tuple(_missing(table, version).values())
    return [(*row, *added) for row in rows] if added else rows
