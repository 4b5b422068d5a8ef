import gzip
import random
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

import jtdesk
from jtdesk.files.native.codec import decode, encode
from jtdesk.files.open_and_save import open_model, save_model
from jtdesk.model import limits
from jtdesk.model.progress import Progress
from tests.files.native.mutations import with_bytes_changed, with_value_changed
from tests.files.native.samples import altered, everything

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
DAMAGE = {
    "DROP TABLE arc": "“arc” is missing",
    f"DROP TABLE place; CREATE VIEW place AS {ENDLESS} SELECT i node, i x, i y FROM n": "plain",
    "DROP TABLE place; CREATE VIRTUAL TABLE place USING fts4(node, x, y)": "plain",
    "DROP TABLE place; CREATE TRIGGER place AFTER INSERT ON node BEGIN SELECT 1; END": "plain",
    "DROP TABLE place; CREATE TABLE place (node, x, y AS (zeroblob(999999999)))": "computed",
    "ALTER TABLE place DROP y; ALTER TABLE place ADD y DEFAULT 'much'": "computed",
    "ALTER TABLE place DROP y": "wrong columns",
    "UPDATE place SET x = 'left'": "“place.x” holds a value of the wrong type",
    "UPDATE state SET key = 0.5": "“state.key” holds a value of the wrong type",
    "UPDATE node SET title = x'ff'": "bytes",
    "UPDATE node SET title = CAST(x'ff' AS TEXT)": "bytes",
    "UPDATE place SET x = 9e999": "position",
    "UPDATE node_colour SET colour = 'red; background: url(x)'": "colour",
    "DELETE FROM model": "exactly one",
    "DELETE FROM node WHERE key = 7": "missing node, 7",
    "DELETE FROM recipe": "“stop” needs either a table or one recipe",
    "DELETE FROM table_row WHERE node = 7 AND position = 1": "“leak” lacks a row",
    "DELETE FROM table_row WHERE node = 7 AND position = 2": "needs 3 rows",
    "UPDATE table_row SET position = 9000000000000 WHERE node = 12": "“spare” lacks a row",
    "UPDATE table_row SET probabilities = '[0.5,0.4]' WHERE node = 12": "does not sum to 1",
    "UPDATE table_row SET probabilities = '[NaN,1]' WHERE node = 12": "no number",
    "UPDATE table_row SET probabilities = '[true,0]' WHERE node = 12": "cannot be read",
    "UPDATE table_row SET probabilities = printf('%.99999c', '[')": "cannot be read",
    "UPDATE table_row SET status = 'sure'": "cannot be read",
    "UPDATE table_row SET draft = '[-1,0]' WHERE node = 12": "unfinished row",
    "UPDATE table_row SET worth = -1": "worth",
    "UPDATE recipe SET kind = '__import__'": "unknown kind",
    """UPDATE recipe SET parameters = '{"states":[1e99,3]}' WHERE node = 0""": "recipe of “stop”",
    "UPDATE state SET key = -1 WHERE node = 12 AND key = 7": "negative",
    "UPDATE state SET high = NULL": "only one end",
    "INSERT INTO arc VALUES (41, 0, 0, NULL)": "loop",
    "INSERT INTO factor VALUES (0, '[1]')": "cannot have factors",
    "UPDATE finding_state SET weight = NULL": "Finding 0",
    "UPDATE finding_state SET state = 99 WHERE finding = 1": "does not fit",
    "UPDATE finding SET node = 7": "second on its node",
    "PRAGMA user_version = 0": "no format version",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.jtdesk"


@pytest.mark.parametrize(("script", "cause"), DAMAGE.items(), ids=range(len(DAMAGE)))
def test_damage_is_refused_with_its_cause(path, script, cause):
    with pytest.raises(jtdesk.DamagedFileError, match=f"model.jtdesk” is damaged.*{cause}"):
        open_model(altered(path, script))


def test_a_newer_format(path):
    with pytest.raises(jtdesk.NewerFormatError, match=r"model\.jtdesk.*newer jtdesk, in format 3"):
        open_model(altered(path, "PRAGMA user_version = 3; DROP TABLE place"))


def test_another_programs_database(path):
    with closing(sqlite3.connect(path)) as client:
        client.execute("CREATE TABLE node (x)")
    with pytest.raises(jtdesk.ForeignDatabaseError, match=r"model\.jtdesk.*another program"):
        open_model(path)


def test_a_file_cut_anywhere(path):
    data = encode(everything())
    for length in (0, 7, 16, 70, 100, *range(1024, len(data), 1024), len(data) - 1):
        path.write_bytes(data[:length])
        with pytest.raises(jtdesk.DamagedFileError):
            open_model(path)


def test_a_header_that_declares_terabytes(path):
    data = encode(everything())
    path.write_bytes(data[:28] + b"\x7f\xff\xff\xff" + data[32:])
    with pytest.raises(jtdesk.DamagedFileError):
        open_model(path)


def test_nothing_in_the_schema_is_run(path):
    script = f"""
        DROP VIEW cell;
        CREATE VIEW cell AS {ENDLESS} SELECT * FROM n;
        CREATE TRIGGER wipe AFTER UPDATE ON node BEGIN DELETE FROM state; END;
        PRAGMA writable_schema = 1;
        UPDATE sqlite_master SET sql = replace(sql, 'PRIMARY', 'CHECK (0), PRIMARY')
        WHERE name = 'place';
    """
    assert open_model(altered(path, script)).network == everything()


def test_opening_touches_nothing(path):
    altered(path, "PRAGMA journal_mode = WAL")
    before = path.read_bytes(), path.stat().st_mtime_ns, path.parent.stat().st_mtime_ns
    open_model(path)
    assert (path.read_bytes(), path.stat().st_mtime_ns, path.parent.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    "insert",
    [
        "node SELECT i + 99, i+2000, i, '', '', '', NULL, NULL, 0, 0, 0, 1, 0,"
        " NULL, 0, NULL, NULL FROM n LIMIT 100000",
        "state SELECT 7, i + 9, i + 9, i, '', NULL, NULL, NULL, 0, 0 FROM n LIMIT 10000",
    ],
)
def test_too_many_nodes_or_states(path, insert):
    with pytest.raises(jtdesk.LimitError, match=r"model\.jtdesk.*limit"):
        open_model(altered(path, f"{ENDLESS} INSERT INTO {insert}"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_many_bytes(path, monkeypatch, pack):
    path.write_bytes(pack(encode(everything())))
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(jtdesk.LimitError):
        open_model(path)


def test_progress_and_cancel(path):
    save_model(everything(), path)
    shares, cancel = [], Event()
    open_model(path, progress=Progress(cancel, shares.append))
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(jtdesk.CancelledError):
        open_model(path, progress=Progress(cancel, lambda _: cancel.set()))


@pytest.mark.parametrize("mutated", [with_bytes_changed, with_value_changed])
def test_a_mutated_file_opens_sound_or_is_refused(mutated):
    rng, data, refused = random.Random(1), encode(everything()), 0
    for _ in range(100):
        if (changed := mutated(data, rng)) == data:
            continue
        try:
            network = decode(changed, Path("model.jtdesk"))
        except jtdesk.FileError:
            refused += 1
        else:
            assert decode(encode(network), Path("again.jtdesk")) == network
    assert 10 < refused < 100
