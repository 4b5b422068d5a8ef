"""Files as format version 2 wrote them. Once it is released, they must never be written anew."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import jtdesk
from jtdesk.files.native import schema
from jtdesk.files.native.migration import stored_columns
from jtdesk.files.native.version_content import unpack
from tests.files.native.samples import bits, version_2, with_first_steps, with_time

FOLDER = Path(__file__).parents[2] / "storage" / "frozen"
SAMPLES = {
    "version-2.jtdesk": version_2,
    "version-2-first-steps.jtdesk": with_first_steps,
    "version-2-past.jtdesk": with_time,
}


def stored(query):
    found = set()
    for name in SAMPLES:
        with closing(sqlite3.connect(":memory:")) as client:
            client.deserialize((FOLDER / name).read_bytes())
            found.update(value for (value,) in client.execute(query))
    return found


@pytest.mark.parametrize("name", SAMPLES)
def test_it_opens_whole(name):
    def opened(network):
        versions = [(v.name, v.note, v.time.isoformat(), unpack(v)) for v in network.versions]
        return bits([replace(network, versions=()), versions])

    assert opened(jtdesk.load(FOLDER / name)) == opened(SAMPLES[name]())


def test_every_column_and_every_kind_is_used():
    assert stored("PRAGMA user_version") == {2}
    factors = {schema.factor, schema.factor_node}  # They are as in version 1, whose field has them.
    for table in set(schema.MODEL_TABLES) - factors:
        for column in stored_columns(table, 2):
            assert stored(f'SELECT "{column.name}" FROM {table.name}') - {None}, column
    assert stored("SELECT clone_step FROM node") == {None, -2, -1, 0, 1}
    assert "repair" in stored("SELECT kind FROM finding")
    new = {"test", "risk-factors", "measurement", "failure-rate", "decision", "utility-formula"}
    assert stored("SELECT kind FROM recipe") >= new
