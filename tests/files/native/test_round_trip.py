import dataclasses
import inspect
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtdesk.files.native import schema
from jtdesk.files.native.codec import decode, encode
from jtdesk.files.open_and_save import open_model, save_model
from jtdesk.model import limits
from jtdesk.model.diagram_layout import Diagram, Group, Note
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.findings import Case, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Definition, Node, State
from jtdesk.model.table import Table
from jtdesk.model.version import Version
from tests.files.native.samples import AWKWARD, altered, bits, everything, version_1, with_time
from tests.networks import build, clinic, random_field, random_network, random_rows


def reopened(network):
    return decode(encode(network), Path("model.jtdesk"))


def assert_exact(network):
    again = reopened(network)
    assert again == network
    assert bits(again) == bits(network)


@pytest.mark.parametrize(
    "network", [everything(), with_time(), Network(), Network(factors=()), random_field(3)]
)
def test_every_field_comes_back_bit_for_bit(network):
    assert_exact(network)


def test_the_sample_leaves_no_field_at_its_default():
    """So a field that is added to the model cannot be forgotten in the file."""
    seen, used, waiting = (
        set(),
        {(Network, "template"), (Network, "now")},
        [everything(), with_time(), random_field(3)],
    )
    while waiting:
        value = waiting.pop()
        if dataclasses.is_dataclass(value):
            for field in dataclasses.fields(value):
                content, name = getattr(value, field.name), (type(value), field.name)
                factory = field.default_factory
                default = field.default if factory is dataclasses.MISSING else factory()
                seen.add(name)
                if bits(content) != bits(default):
                    used.add(name)
                waiting.append(content)
        elif isinstance(value, tuple | dict):
            waiting += value.values() if isinstance(value, dict) else value
    # Saving carries those edits out.
    assert used == seen - {(Version, "case_edits")}
    kinds = [Definition]
    for kind in kinds:
        kinds += [each for each in kind.__subclasses__() if each.__module__.startswith("jtdesk.")]
    assert {kind for kind in kinds if not inspect.isabstract(kind)} <= {
        type(node.definition) for node in everything().nodes
    }


def test_findings_keep_their_order():
    again = reopened(everything())
    assert list(again.findings) == [1000, 41, 12, 0, 7]
    assert list(again.cases[0].findings) == [7, 0]


@given(st.integers(0, 10**6))
def test_random_networks(seed):
    assert_exact(random_network(seed, zeros=0.3))


def with_text_everywhere(text):
    table = Table.of([[1.0]], sources=np.array([text], object))
    node = Node(0, text, (State(0, text, text),), table, (), text, text, text, Check(None, text))
    diagram = Diagram(notes=(Note(0, text, (0.0, 0.0)),), groups=(Group(0, text, frozenset({0})),))
    return Network((node,), None, text, text, diagram, {}, (Case(text, {}, text),))


@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_awkward_text(text):
    assert_exact(with_text_everywhere(text))


@given(st.text(st.characters(exclude_categories=()), min_size=1))
def test_any_text(text):
    assert_exact(with_text_everywhere(text))


def test_a_table_of_many_rows():
    rng = np.random.default_rng(0)
    parents = [(name, list("abcdefgh"), [], random_rows(rng, 1, 8)) for name in "wxyz"]
    assert_exact(build(*parents, ("child", list("ab"), list("wxyz"), random_rows(rng, 8**4, 2))))


def test_numpy_scalars_are_stored_as_numbers():
    network = replace(clinic(), findings={np.int64(2): Is(np.int64(1), np.float32(0.5))})
    network = move_nodes(network, {np.int64(0): (np.int64(3), np.float64(0.1))})
    assert reopened(network) == network


def test_the_place_of_a_deleted_node_is_not_saved():
    network = move_nodes(clinic(), {0: (1.0, 2.0), 99: (3.0, 4.0)})
    assert reopened(network).diagram.positions == {0: (1.0, 2.0)}


def test_a_model_that_would_not_reopen_does_not_replace_the_file(tmp_path, monkeypatch):
    path = tmp_path / "model.jtdesk"
    save_model(clinic(), path)
    before = path.read_bytes()
    with pytest.raises(ModelError, match="finding"):
        save_model(replace(clinic(), findings={99: Is(0)}), path)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(LimitError, match="limit is 1,000"):
        save_model(everything(), path)
    assert path.read_bytes() == before


def test_any_client_can_read_the_numbers(tmp_path):
    network, path = random_network(5, states=(2, 4)), tmp_path / "model.jtdesk"
    save_model(network, path)
    with closing(sqlite3.connect(path)) as client:
        assert client.execute("PRAGMA application_id").fetchone() == (0x4A54444B,)
        assert client.execute("PRAGMA user_version").fetchone() == (2,)
        assert client.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert not client.execute("PRAGMA foreign_key_check").fetchall()
        cells = {tuple(key): p for *key, p in client.execute("SELECT * FROM cell")}
        givens = set(client.execute("SELECT * FROM given"))
    expected_cells, expected_givens = {}, set()
    for node in network.nodes:
        family = network.family(node.key)
        for row, numbers in enumerate(node.definition.probabilities):
            for state, number in zip(node.state_names, numbers, strict=True):
                expected_cells[node.name, row, state] = number
            for parent, state in zip(family.parents, family.given(row), strict=True):
                expected_givens.add((node.name, row, parent.name, state.name))
    assert cells == pytest.approx(expected_cells, rel=1e-14)
    assert givens == expected_givens


def test_a_sound_edit_by_a_client_is_read(tmp_path):
    script = """
        PRAGMA journal_mode = WAL;
        UPDATE table_row SET probabilities = '[0, 1]', worth = 3 WHERE node = 12;
        CREATE TABLE mine (x);
        CREATE INDEX by_title ON node (title);
    """
    table = open_model(altered(tmp_path / "model.jtdesk", script)).network.table(12)
    assert table == Table.of([[0.0, 1.0]], worth=3)


def test_the_manual_describes_every_column():
    manual = (Path(__file__).parents[3] / "docs" / "file-format.md").read_text(encoding="utf-8")
    for table in (*schema.MODEL_TABLES, schema.recovery):
        listed = re.search(rf"^\| `{table.name}` \|(.*?)\|", manual, re.MULTILINE)[1]
        assert re.findall(r"\w+", listed) == table.columns.keys()


def test_every_node_keeps_what_it_learned():
    learned = everything().node(41)
    twin = dataclasses.replace(
        version_1().node(41), key=42, name="twin", definition=learned.definition
    )
    assert_exact(Network((learned, twin)))
