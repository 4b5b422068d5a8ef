"""Nodes with their states, arcs and definitions, and the factors of a Markov random field."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from operator import attrgetter, itemgetter

import numpy as np

from jtdesk.files.errors import ContentError
from jtdesk.files.native import schema
from jtdesk.files.native.database import Record, Records, by_owner
from jtdesk.files.native.json_values import float_rows, float_tuple, floats, parsing, to_json
from jtdesk.files.native.records import learned_counts, utilities
from jtdesk.files.native.records.recipes import read_recipe, write_recipe
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.factor import Factor
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Clone, Definition, Node, State
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table

_ROWS_AT_ONCE = 200
"""Each step holds the interpreter lock, and recovery is written while the window is in use."""


def write(network: Network) -> Records:
    """The records that `write_owned` does not give."""
    factors = list(enumerate(network.factors or ()))
    return {
        **learned_counts.write(network),
        schema.node: [
            (
                at,
                n.key,
                n.name,
                n.title,
                n.description,
                n.unit,
                *_role_fields(n),
                n.is_continuous,
                *(n.bounds or (None, None)),
                n.check and n.check.harm,
                n.link,
                n.is_static,
                *((n.clone.node, n.clone.step) if n.clone else (None, None)),
            )
            for at, n in enumerate(network.nodes)
        ],
        schema.factor: [(position, to_json(factor.values)) for position, factor in factors],
        schema.factor_node: [
            (position, at, key)
            for position, factor in factors
            for at, key in enumerate(factor.nodes)
        ],
    }


def _role_fields(node: Node) -> Record:
    return node.check.question if node.check else None, node.cost, node.repair_cost


def write_owned(nodes: Iterable[Node]) -> Records:
    """The records that depend on their node alone, and start with its key."""
    states, arcs, rows, utility_rows, recipes = (list[Record]() for _ in range(5))
    # SQLite is quickest when records come in the order of their primary key.
    ordered = sorted(nodes, key=attrgetter("key"))
    for node in ordered:
        key = node.key
        states += [
            (
                key,
                at,
                s.key,
                s.name,
                s.title,
                s.value,
                *(s.interval or (None, None)),
                s.is_cause,
                s.is_complaint,
            )
            for at, s in enumerate(node.states)
        ]
        arcs += [
            (key, at, parent, node.trends.get(parent)) for at, parent in enumerate(node.parents)
        ]
        if isinstance(node.definition, Table):
            for start in range(0, len(node.definition.status), _ROWS_AT_ONCE):
                rows += _table_records(key, node.definition, start)
        elif isinstance(node.definition, UtilityTable):
            utility_rows += utilities.write_rows(key, node.definition)
        else:
            recipes.append((key, *write_recipe(node.definition)))
    own = {schema.state: states, schema.arc: arcs, schema.table_row: rows, schema.recipe: recipes}
    return {**own, schema.utility_row: utility_rows, **learned_counts.write_owned(ordered)}


def _table_records(key: int, table: Table, start: int) -> Iterator[Record]:
    some = slice(start, start + _ROWS_AT_ONCE)
    rows = range(len(table.status))[some]
    cells = to_json(table.probabilities[some].tolist())[1:-1].replace("],", "] ").split()
    drafts = {row: to_json(table.drafts[row]) for row in rows if row in table.drafts}
    return zip(
        repeat(key),
        rows,
        cells,
        map(schema.ROW_STATUS_NAMES.__getitem__, table.status[some].tolist()),
        table.sources[some].tolist(),
        # SQLite stores a worth of NaN as NULL.
        table.worth[some].tolist(),
        map(drafts.get, rows),
    )


def read(records: Records, progress: Progress) -> tuple[tuple[Node, ...], tuple[Factor, ...]]:
    states, arcs, recipes, scopes = (
        by_owner(records[table])
        for table in (schema.state, schema.arc, schema.recipe, schema.factor_node)
    )
    rows = {key: list(own) for key, own in groupby(records[schema.table_row], itemgetter(0))}
    utility_rows = by_owner(records[schema.utility_row])
    nodes = []
    for (
        _,
        key,
        name,
        title,
        description,
        unit,
        question,
        cost,
        repair_cost,
        is_continuous,
        low,
        high,
        harm,
        link,
        is_static,
        clone_of,
        clone_step,
    ) in records[schema.node]:
        progress.check()
        is_check = (question, cost, harm) != (None, None, None)
        nodes.append(
            Node(
                key,
                name,
                tuple([_state(*record[1:]) for record in states[key]]),
                _definition(title or name, rows.get(key, ()), utility_rows[key], recipes[key]),
                tuple([parent for _, parent, _ in arcs[key]]),
                title,
                description,
                unit,
                Check(cost, question or "", harm) if is_check else None,
                {parent: trend for _, parent, trend in arcs[key] if trend is not None},
                repair_cost,
                is_continuous,
                _ends(f"The range of “{name}”", low, high),
                link=link,
                is_static=is_static,
                clone=None if clone_of is None else Clone(clone_of, clone_step or 0),
            )
        )
    with parsing("The weights of a factor"):
        factors = [
            Factor(tuple([key for _, key in scopes[position]]), floats(json.loads(weights)))
            for position, weights in records[schema.factor]
        ]
    return learned_counts.read(records, nodes), tuple(factors)


def _state(
    key: int,
    name: str,
    title: str,
    value: float | None,
    low: float | None,
    high: float | None,
    is_cause: bool,
    is_complaint: bool,
) -> State:
    interval = _ends(f"The interval of the state “{name}”", low, high)
    return State(key, name, title, value, interval, is_cause, is_complaint)


def _ends(what: str, low: float | None, high: float | None) -> tuple[float, float] | None:
    if (low is None) != (high is None):
        raise ContentError(f"{what} has only one end.")
    return None if low is None or high is None else (low, high)


def _definition(
    node: str, rows: Sequence[Record], utility_rows: Sequence[Record], recipes: Sequence[Record]
) -> Definition:
    if bool(rows) + bool(utility_rows) + len(recipes) != 1:
        raise ContentError(f"“{node}” needs either a table or one recipe.")
    if recipes:
        return read_recipe(node, *recipes[0])
    if utility_rows:
        return utilities.read_rows(node, utility_rows)
    _, positions, cells, status, sources, worth, drafts = zip(*rows, strict=True)
    with parsing(f"The table of “{node}”"):
        probabilities = float_rows(json.loads(f"[{','.join(cells)}]"))
        if positions != tuple(range(len(probabilities))):
            raise ContentError(f"The table of “{node}” lacks a row, or repeats one.")
        return Table(
            probabilities,
            np.array([schema.ROW_STATUSES[name] for name in status], np.uint8),
            np.array(sources, object),
            np.array(worth, np.float64),
            {row: float_tuple(json.loads(draft)) for row, draft in enumerate(drafts) if draft},
        )
