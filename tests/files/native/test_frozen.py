"""Files as format version 1 wrote them. It is released, so they must never be written anew."""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

import jtdesk
from jtdesk.files.native import schema
from jtdesk.files.native.migration import stored_columns
from jtdesk.files.native.records.recipes import write_recipe
from jtdesk.files.native.recovery import abandoned
from jtdesk.files.native.version_content import pack, unpack
from jtdesk.model.diagram_layout import Group
from jtdesk.model.expectations import Ahead
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Family, State
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.logic import Rule
from jtdesk.model.recipes.ranked import Blend
from jtdesk.model.table import RowStatus
from jtdesk.model.version import Version
from tests.files.native.samples import MIGRATED_KEY, bits, version_1

MODEL = Path(__file__).parents[2] / "storage" / "frozen" / "version-1.jtdesk"
FIELD = MODEL.with_name("version-1-field.jtdesk")
"""Also a recovery file."""


def every_feature():
    """`version_1()`, with each further word that the format knows."""
    network = version_1()
    logic, ranked = network.by_name["recipe0"], network.by_name["recipe1"]
    more = [
        *(replace(logic.definition, rule=rule) for rule in Rule),
        *(replace(ranked.definition, blend=blend) for blend in Blend),
    ]
    nodes = (
        replace(logic, key=key, name=f"n{key}", definition=each, trends={7: 1}, check=Check(0.0))
        for key, each in enumerate(more, 100)
    )
    ends = ((-math.inf, 0.0), (0.0, math.inf))
    halves = tuple(State(key, f"s{key}", interval=each) for key, each in enumerate(ends))
    ranged = replace(network.by_name["spare"], key=200, name="ranged", states=halves)
    ranged = replace(ranged, definition=Formula.written("normal(1, 2)", Family(ranged, ())))
    groups = (*network.diagram.groups, Group(9, "Last", frozenset({200})))
    time = datetime.fromisoformat("2021-03-04T05:06:07+05:30")
    later = Version("Whole", "", time, pack(network))
    return replace(
        network,
        nodes=(*network.nodes, *nodes, ranged),
        diagram=replace(network.diagram, groups=groups),
        cases=(*network.cases, Case("Last", expectations=(Ahead(41, 2, (12, 3)),))),
        versions=(*network.versions, later),
    )


def field():
    spare = version_1().by_name["spare"]
    factors = (Factor((12, 3), np.array([1, 2, 0, 4.5])), Factor((3,), np.array([1e-300, 1e300])))
    return Network(
        (replace(spare, key=3, name="a"), spare),
        factors,
        findings={3: Is(7)},
        next_key=MIGRATED_KEY,
    )


def stored(query):
    found = set()
    for path in (MODEL, FIELD):
        with closing(sqlite3.connect(":memory:")) as client:
            client.deserialize(path.read_bytes())
            client.execute("CREATE TABLE IF NOT EXISTS recovery (original, stamp)")
            found.update(value for (value,) in client.execute(query))
    return found


def test_a_model_with_every_feature_opens_whole():
    def opened(network):
        versions = [(v.name, v.note, v.time.isoformat(), unpack(v)) for v in network.versions]
        return bits([replace(network, versions=()), versions])

    assert opened(jtdesk.load(MODEL)) == opened(every_feature())


def test_saving_in_the_present_format_loses_nothing(tmp_path):
    network = jtdesk.load(MODEL)
    jtdesk.save(network, tmp_path / "new.jtdesk")
    assert bits(jtdesk.load(tmp_path / "new.jtdesk")) == bits(network)


def test_recipes_are_still_written_with_the_same_names():
    written = {
        write_recipe(n.definition) for n in every_feature().nodes if n.name.startswith("recipe")
    }
    assert {text for _, text in written} <= stored("SELECT parameters FROM recipe")
    assert {kind for kind, _ in written} <= stored("SELECT kind FROM recipe")


def test_a_markov_random_field_is_recovered_whole(tmp_path):
    shutil.copy(FIELD, tmp_path / "gone-1.jtdesk")
    [work] = abandoned(tmp_path)
    assert (work.original, work.stamp) == (Path("field.jtdesk"), "1 2 3")
    assert bits(work.read()) == bits(field())


def test_every_column_and_every_word_is_used():
    for table in (*schema.MODEL_TABLES, schema.recovery):
        for column in stored_columns(table, 1):
            values = stored(f'SELECT "{column.name}" FROM {table.name}')
            assert any(values), column
            assert (None in values) == column.nullable or table is schema.recovery, column
    assert stored("SELECT status FROM table_row") == {each.name.lower() for each in RowStatus}
    assert stored("SELECT trend FROM arc") == {1, -1, None}
    assert stored("SELECT kind FROM finding") == {"is", "not", "likelihood", "hold", "force"}
    assert stored("SELECT kind FROM expectation") == {"within", "ahead"}
    assert stored("SELECT typeof(source) FROM table_row") == {"text", "blob"}


def test_recipes_are_json_that_any_parser_takes():
    texts, unlawful = stored("SELECT parameters FROM recipe"), []
    for text in texts:
        json.loads(text, parse_constant=unlawful.append)
    assert not unlawful
    assert any('"-inf"' in text for text in texts)
