"""What goes out comes back, or the user is told."""

import itertools
import math
import random
import re
from dataclasses import dataclass, replace

import numpy as np
import pyagrum
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtdesk.files.formats.catalogue import render_foreign
from jtdesk.model.diagram_layout import Diagram, Group, Note
from jtdesk.model.errors import FileError, LimitError
from jtdesk.model.findings import Case, Hold, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Check, State
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import RowStatus, Table, Tabular
from tests.files.formats.files import NAMED, WRITTEN, export, read_text, round_trip, sample
from tests.networks import build, clinic, enumerate_beliefs, random_field, random_network, yes_no

AWKWARD = ["[0,5)", "a;b", 'x"y', "<b>&", "50%", "//", "Größe", "温度", "湿度", "table", "=1+1"]
AWKWARD += [
    "a b",
    "a_b",
    "a-b",
    "2",
    "1",
    "01",
    "1.0",
    "node",
    " a",
    "x" * 40,
    "x" * 41,
    "a\\",
    "a\n",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


def families(network):
    """Each node's parents and rows, by name."""
    return {
        node.name: (
            [network.node(key).name for key in node.parents],
            network.table(node.key).probabilities.tolist(),
        )
        for node in network.nodes
    }


def assert_pyagrum_agrees(path, network):
    """By position. pyAgrum reads numbers in single precision."""
    theirs = pyagrum.loadBN(str(path))
    engine = pyagrum.LazyPropagation(theirs)
    last = len(network.nodes) - 1
    engine.setEvidence({last: 0})
    node = network.nodes[last]
    expected, _ = enumerate_beliefs(network, {node.name: node.state_names[0]})
    for at, shares in enumerate(expected.values()):
        np.testing.assert_allclose(engine.posterior(at).tolist(), list(shares.values()), atol=1e-6)


@pytest.mark.parametrize("suffix", WRITTEN)
@given(seed=st.integers(0, 10**6))
def test_random_networks_come_back_bit_for_bit(folder, suffix, seed):
    network = random_network(seed, nodes=12, zeros=0.2)
    back, _ = round_trip(folder, network, suffix)
    if suffix == ".uai":
        assert [(n.parents, n.definition) for n in back.nodes] == [
            (n.parents, n.definition) for n in network.nodes
        ]
    else:
        assert families(back) == families(network)
        assert all(back.by_name[n.name].state_names == n.state_names for n in network.nodes)


@given(seed=st.integers(0, 10**6))
def test_random_fields_come_back(folder, seed):
    field = random_field(seed, zeros=0.2)
    assert round_trip(folder, field, ".uai.gz")[0].factors == field.factors


@pytest.mark.parametrize("suffix", WRITTEN)
def test_extreme_cells_and_an_empty_model(folder, suffix):
    row = [1e-12, 1 / 3, 1e-300, 1 - 1e-12 - 1 / 3]
    back, _ = round_trip(folder, build(("A", "abcd", [], row)), suffix)
    assert back.table(0).probabilities.tolist() == [row]
    assert round_trip(folder, Network(), suffix)[0].nodes == ()


def test_rows_may_come_in_any_order(folder):
    rng = np.random.default_rng(0)
    rows = rng.dirichlet([1, 1], 27)
    lines = [
        f"({', '.join(label)}) {row[0]!r}, {row[1]!r};"
        for label, row in zip(itertools.product("abc", repeat=3), rows.tolist(), strict=True)
    ]
    random.Random(0).shuffle(lines)
    text = "".join(f"variable {name} {{ type discrete [3] {{a, b, c}}; }}" for name in "XYZ")
    text += "variable C { type discrete [2] {y, n}; }"
    network, _ = read_text(folder, f"{text} probability (C | Z, X, Y) {{ {' '.join(lines)} }}")
    assert families(network)["C"] == (["Z", "X", "Y"], rows.tolist())


@pytest.mark.parametrize("suffix", [".bif", ".net"])
@pytest.mark.parametrize("seed", range(5))
def test_pyagrum_gets_the_same_beliefs(folder, suffix, seed):
    network = random_network(seed, states=(2, 3))
    assert_pyagrum_agrees(export(folder, network, suffix)[0], network)


@pytest.mark.parametrize("suffix", [".bif", ".net"])
def test_pyagrum_reads_all_that_is_written_beside_the_numbers(folder, suffix):
    for network in (sample(".dne"), sample(".net"), decorated()):
        assert_pyagrum_agrees(export(folder, network, suffix)[0], network)


def named_by(names, text):
    """A chain of two nodes, then lone ones, that use the names for nodes and for states."""
    rng = np.random.default_rng(0)
    size = len(names)
    network = build(
        (names[0], names, [], rng.dirichlet(np.ones(size))),
        (names[1], names[:2], [names[0]], rng.dirichlet([1, 1], size)),
        *((name, ["x", "y"], [], [0.25, 0.75]) for name in names[2:]),
    )
    last = replace(network.nodes[-1], title=text, description=text)
    return replace(network, nodes=(*network.nodes[:-1], last), title=text, description=text)


def assert_kept_or_reported(folder, network, suffix):
    back, notices = round_trip(folder, network, suffix)
    for old, new in zip(network.nodes, back.nodes, strict=True):
        assert (new.parents, new.definition) == (old.parents, old.definition)
        assert new.name == old.name or f"to “{new.name}”" in notices
        for before, after in zip(old.state_names, new.state_names, strict=True):
            assert after == before or f"to “{after}” in" in notices
    assert back.nodes[-1].label == network.nodes[-1].label or "Characters" in notices


@pytest.mark.parametrize("suffix", NAMED)
def test_awkward_names_are_kept_or_reported(folder, suffix):
    assert_kept_or_reported(folder, named_by(AWKWARD, " ".join(AWKWARD)), suffix)


texts = st.text(
    st.one_of(st.sampled_from('ab1 _"\\;%/*{}<&\n\r#|,()-.e'), st.characters()), min_size=1
)
some_names = st.lists(
    st.one_of(texts, st.sampled_from(AWKWARD)), min_size=2, max_size=4, unique=True
)


@pytest.mark.parametrize("suffix", NAMED)
@given(names=some_names, text=texts)
def test_any_text_is_kept_or_reported(folder, suffix, names, text):
    assert_kept_or_reported(folder, named_by(names, text), suffix)


@pytest.mark.parametrize("suffix", [".bif", ".net"])
@given(names=some_names, text=texts)
def test_pyagrum_reads_any_text(folder, suffix, names, text):
    network = named_by(names, text)
    assert_pyagrum_agrees(export(folder, network, suffix)[0], network)


def test_a_renamed_node_keeps_its_name_as_its_title(folder):
    back, _ = round_trip(folder, named_by(["Größe <5", "a b", "a_b"], ""), ".dne")
    assert [(n.name, n.label) for n in back.nodes[:2]] == [
        ("Grosse_lt_5", "Größe <5"),
        ("a_b_2", "a b"),
    ]


def decorated():
    network = clinic()
    smoker, disease, _, _, xray = network.nodes
    ranges = [
        State(0, "yes", "Heavy", interval=(-math.inf, 2.5)),
        State(1, "no", interval=(2.5, 9)),
    ]
    nodes = (
        replace(smoker, states=tuple(ranges), unit="packs", title="Smokes", description="a\\n\nb"),
        replace(
            disease,
            states=(State(0, "yes", value=-1, is_cause=True), State(1, "no", value=1e-5)),
            definition=Table.of(disease.definition.probabilities, worth=[7.5, math.nan]),
        ),
        *network.nodes[2:4],
        replace(xray, check=Check(12.5, "Is it <abnormal>?")),
    )
    diagram = Diagram(
        {key: (100.0 + 70 * key, 40.0 + 25 * key**2) for key in range(5)},
        {1: "#12ab34"},
        (Note(0, "Two\nlines", (300, 500)),),
        (Group(0, "Lung diseases", frozenset({1, 2}), "#00ff00"),),
    )
    cases = (Case("Saved findings", {4: Is(0)}),)
    return Network(nodes, None, "The clinic", "About\nlungs", diagram, cases=cases)


def each_state(attribute):
    return lambda net: [getattr(state, attribute) for node in net.nodes for state in node.states]


def each_node(attribute):
    return lambda net: [getattr(node, attribute) for node in net.nodes]


# What a notice calls it, how to see it, and the formats that must keep it.
PARTS = [
    ("the model's title", lambda net: net.title, "bif dsc net dne xdsl xmlbif"),
    ("the model's description", lambda net: net.description, "net dne xdsl xmlbif"),
    ("titles of nodes", each_node("title"), "bif dsc net dne xdsl xmlbif"),
    ("descriptions of nodes", each_node("description"), "dsc net dne xdsl xmlbif"),
    ("titles of states", each_state("title"), "net dne"),
    ("values and ranges", each_state("value"), "net dne xdsl"),
    ("values and ranges", each_state("interval"), "net dne xdsl"),
    ("units", each_node("unit"), "dne"),
    ("causes", each_state("is_cause"), "xdsl"),
    ("checks", each_node("check"), "xdsl"),
    ("rows are worth", lambda net: str(net.table(1).worth), "net dne"),
    ("positions", lambda net: net.diagram.positions, "bif dsc net dne xdsl xmlbif"),
    ("colours", lambda net: net.diagram.colours, "dne xdsl"),
    ("notes", lambda net: net.diagram.notes, "dne xdsl"),
    ("groups", lambda net: net.diagram.groups, "dne xdsl"),
    ("cases(?! that)", lambda net: net.cases, "dne xdsl"),
]


@pytest.mark.parametrize("suffix", WRITTEN)
def test_each_part_is_either_kept_or_reported(folder, suffix):
    network = decorated()
    back, notices = round_trip(folder, network, suffix)
    for words, part, keepers in PARTS:
        is_kept = suffix[1:] in keepers.split()
        assert (part(back) == part(network)) == is_kept, words
        assert bool(re.search(words, notices)) != is_kept, words


def test_an_export_for_genie_says_that_it_holds_cases(folder):
    assert "cases that may describe real people" in round_trip(folder, decorated(), ".xdsl")[1]


@pytest.mark.parametrize("suffix", NAMED)
def test_a_plain_model_needs_no_notice(folder, suffix):
    assert export(folder, clinic(), suffix)[1] == ""


@pytest.mark.parametrize("suffix", WRITTEN)
def test_work_in_progress_is_reported(folder, suffix):
    table = Table.of([[0.5, 0.5], [0.1, 0.9]], [RowStatus.UNFILLED, RowStatus.REVIEWED], "A book")
    network = build(yes_no("A", [], 0.3), ("B", "xy", ["A"], table.typed({1: (0.3, 0.3)})))
    network = replace(network, findings={0: Is(0)}, cases=(Case("Held", {0: Hold({0: 1.0})}),))
    back, notices = round_trip(folder, network, suffix)
    assert back.table(1).probabilities.tolist() == [[0.5, 0.5], [0.1, 0.9]]
    for words in (
        "Unfilled rows",
        "last valid values",
        "sources",
        "status",
        "findings now",
        "cases",
    ):
        assert words in notices


def gated(causes, effects=None):
    """A noisy-OR whose states are in the order that GeNIe cannot use, and a child of it."""
    names = [f"C{at}" for at in range(causes)]
    effects = effects or {at: {0: (0.25, 0.75)} for at in range(causes)}
    return build(
        *(yes_no(name, [], 0.1) for name in names),
        ("Gate", ["no", "yes"], names, NoisyMax((0, 1), (0.875, 0.125), effects)),
        yes_no("Child", ["Gate"], 0.2, 0.7),
        ("Copy", ["yes", "no"], ["Gate"], Deterministic(np.array([1, 0]))),
    )


@pytest.mark.parametrize("suffix", NAMED)
def test_gates_give_the_same_beliefs_in_every_format(folder, suffix):
    for network in (gated(3), gated(1, {0: {0: (0.5, 0.5), 1: (0.75, 0.25)}})):
        back, notices = round_trip(folder, network, suffix)
        expected, found = (enumerate_beliefs(n, {"Child": "yes"})[0] for n in (network, back))
        assert all(found[name] == pytest.approx(expected[name]) for name in expected)
        for name in ("Gate", "Copy"):
            is_table = isinstance(back.by_name[name].definition, Table)
            assert bool(re.search(f"plain tables in: .*“{name}”", notices)) == is_table
        assert isinstance(back.by_name["Copy"].definition, Deterministic) == (
            suffix in (".xdsl", ".dne")
        )


def test_a_wide_gate_goes_to_xdsl_and_is_refused_elsewhere(folder):
    back, notices = round_trip(folder, gated(40), ".xdsl")
    assert back.by_name["Gate"].definition.effects[39] == {0: (0.25, 0.75)}
    assert "most severe first" in notices
    for causes in (24, 40):
        with pytest.raises(LimitError, match=r"out\.bif: .*“Gate”"):
            export(folder, gated(causes), ".bif")


@dataclass(frozen=True)
class Novel(Tabular):
    def table(self, family):
        return Table.of([0.25, 0.75])

    def follow(self, change):
        return self

    def validate(self, family):
        pass


@pytest.mark.parametrize("suffix", WRITTEN)
def test_an_unknown_recipe_is_expanded(folder, suffix):
    back, notices = round_trip(folder, build(("A", "xy", [], Novel())), suffix)
    assert back.table(0).probabilities.tolist() == [[0.25, 0.75]]
    assert "became plain tables in: “A”" in notices


def test_a_picture_off_the_page_moves_onto_it(folder):
    network = replace(clinic(), diagram=Diagram({0: (-300.2, 9000), 1: (0, 9050)}))
    assert round_trip(folder, network, ".dsc")[0].diagram.positions == {
        0: (100, 100),
        1: (400, 150),
    }
    assert len(set(round_trip(folder, network, ".xdsl")[0].diagram.positions.values())) == 5


@pytest.mark.parametrize(
    ("name", "network", "cause"),
    [
        ("a.pgmx", clinic(), "does not write it"),
        ("a.docx", clinic(), r"no such suffix\. It exports \.xdsl"),
        ("a.BIF", random_field(0), "cannot hold a Markov random field"),
    ],
)
def test_impossible_exports(folder, name, network, cause):
    with pytest.raises(FileError, match=f"^{name}: .*{cause}"):
        render_foreign(network, folder / name)
