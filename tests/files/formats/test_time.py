"""Models with time, from and to other tools' formats."""

import random
from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.files.open_and_save import open_model, save_model
from jtdesk.model.address import address_of
from jtdesk.model.edits.clones import with_clones_fitted
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.time import add_delayed_arc, set_steps
from jtdesk.model.errors import FileError, LimitError
from jtdesk.model.findings import Case, Is
from jtdesk.model.node import Clone
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import Table
from jtdesk.model.time_rules import lag_of
from jtdesk.model.unrolling import unroll
from tests.files.formats.files import NAMED, SAMPLES, WRITTEN, export, read_text, round_trip
from tests.temporal import forward_backward, wear

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PLATE = (SAMPLES / "time/plate.xdsl").read_text()
DELAYS = (SAMPLES / "time/delays.dne").read_text()
YES_NO = ["yes", "no"]


def beliefs(network, findings=None):
    engine = jtdesk.compile(network, triangulation="quick")
    found = engine.infer(findings or {})
    return {name: found[name]["yes"] for name in engine.network.by_name}


def rows(*chances):
    return np.reshape([(each, 1 - each) for each in chances], [2] * len(chances).bit_length())


def plate_by_hand(second=("Wear@0",), second_rows=(0.9, 0.3, 0.8, 0.1)):
    """What the sample says, as a model without time."""
    build = jtdesk.Builder()
    build.chance("Duty", YES_NO, table=rows(0.3))
    build.chance("Used", YES_NO, table=rows(0.4))
    build.chance("Wear@0", YES_NO, ["Used", "Duty"], table=rows(0.5, 0.4, 0.2, 0.1))
    build.chance("Noise@0", YES_NO, ["Wear@0"], table=rows(1 - 0.2 * 0.9, 0.1))
    for t in (1, 2, 3):
        if t == 1:
            build.chance("Wear@1", YES_NO, ["Duty", *second], table=rows(*second_rows))
        else:
            parents = ["Duty", *(f"Wear@{t - 1}" for _ in second), f"Noise@{t - 2}"]
            later = (0.99, 0.9, 0.5, 0.3, 0.85, 0.8, 0.25, 0.1)[: 2 * len(second_rows)]
            build.chance(f"Wear@{t}", YES_NO, parents, table=rows(*later))
        noise = rows(*(1 - 0.95 * a * b for a in (0.3, 1) for b in (0.5, 1)))
        build.chance(f"Noise@{t}", YES_NO, [f"Wear@{t}", f"Noise@{t - 1}"], table=noise)
    build.chance("Scrap", YES_NO, ["Wear@3"], table=rows(0.7, 0.05))
    return build.network()


def test_a_plate_with_every_part(tmp_path):
    network, notices = read_text(tmp_path, PLATE)
    back, losses = round_trip(tmp_path, network, ".xdsl")
    seen = {"Scrap": "yes", "Noise@1": "no"}
    for each in (network, back):
        assert each.timeline.steps == 4
        assert isinstance(each.by_name["Noise"].definition, NoisyMax)
        assert beliefs(each, seen) == pytest.approx(beliefs(plate_by_hand(), seen))
    assert notices == losses == ""
    text = (tmp_path / "out.xdsl").read_text()
    assert '"Used" dynamic="anchor"' in text
    assert '"Scrap" dynamic="terminal"' in text


def test_a_higher_order_may_repeat_the_parents_of_the_lower(tmp_path):
    network, _ = read_text(tmp_path, PLATE.replace("<parents>Noise<", "<parents>Wear Noise<", 1))
    assert beliefs(network) == pytest.approx(beliefs(plate_by_hand()))


def test_a_table_for_one_step_without_a_temporal_parent_outlasts_an_edit(tmp_path):
    text = PLATE.replace(
        "<parents>Wear</parents>\n    <probabilities>0.9 0.1 0.3 0.7 0.8 0.2 0.1 0.9",
        "<probabilities>0.9 0.1 0.3 0.7",
    ).replace(" 0.85 0.15 0.8 0.2 0.25 0.75 0.1 0.9", "")
    network = set_steps(set_steps(read_text(tmp_path, text)[0], 5), 4)
    assert beliefs(network) == pytest.approx(beliefs(plate_by_hand((), (0.9, 0.3))))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('order="2"', 'order="1"', "needs its own order"),
        ('order="2"', 'order="99999"', "more than 10,000 steps"),
        ('numslices="4"', 'numslices="10001"', "more than 10,000 steps"),
        ('numslices="4"', 'numslices="four"', "is no number of steps"),
        ("<parents>Noise<", "<parents>Duty<", "“Duty” has a temporal arc, but is not on"),
        ("0.99 0.01 0.9 0.1", "", "has 12 numbers, but needs 16"),
    ],
)
def test_a_broken_plate(tmp_path, old, new, cause):
    with pytest.raises((FileError, LimitError), match=rf"line \d+: .*{cause}"):
        read_text(tmp_path, PLATE.replace(old, new, 1))


def test_a_terminal_sum_of_utilities_counts_every_step(tmp_path):
    more = (
        '<utility id="Loss" dynamic="plate"><parents>Wear</parents><utilities>-2 0</utilities>'
        '</utility><mau id="All" dynamic="terminal"><parents>Loss</parents><weights>3</weights>'
        "</mau></nodes>"
    )
    network, _ = read_text(tmp_path, PLATE.replace("</nodes>", more))
    worn = beliefs(plate_by_hand())
    total = -6 * sum(worn[f"Wear@{step}"] for step in range(4))
    for each in (network, round_trip(tmp_path, network, ".xdsl")[0]):
        assert jtdesk.compile(each).decide({}).expected_utility == pytest.approx(total)


def random_model(seed):
    draw, numbers = random.Random(seed), np.random.default_rng(seed)

    def definition(count):
        if count and draw.random() < 0.5:
            return {"noisy_or": numbers.random(count).tolist(), "leak": 0.1}
        return {"table": numbers.dirichlet([1, 1], [2] * count)}

    build, names = jtdesk.Builder(steps=5, step_name="week"), ["S"]
    build.chance("S", YES_NO, static=True, **definition(0))
    for name in ("A", "B c", "D"):
        pool = [*names, *(f"{each}@-1" for each in (*names[1:], name))]
        parents = draw.sample(pool, draw.randint(0, 2))
        present = sum("@" not in each for each in parents)
        first = definition(present) if present < len(parents) else None
        build.chance(name, YES_NO, parents, first=first, **definition(len(parents)))
        names.append(name)
    network = build.network()
    keys = [network.by_name[name].key for name in names[1:]]
    network = add_delayed_arc(network, draw.choice(keys), draw.choice(keys), draw.randint(2, 3))
    for node in network.nodes:
        if isinstance(node.definition, Table) and not lag_of(node):
            table = Table.of(numbers.dirichlet([1, 1], 2 ** len(node.parents)))
            network = with_nodes(network, [replace(node, definition=table)])
    # GeNIe's gates need their states in one order.
    turned = network.node(draw.choice(keys))
    return with_clones_fitted(with_reshaped(network, replace(turned, states=turned.states[::-1])))


@pytest.mark.parametrize("seed", range(25))
def test_a_plate_keeps_the_beliefs(tmp_path, seed):
    network = random_model(seed)
    back, _ = round_trip(tmp_path, network, ".xdsl")
    assert back.timeline == network.timeline
    found = {name.replace("_", " "): each for name, each in beliefs(back, {"D@3": "no"}).items()}
    assert found == pytest.approx(beliefs(network, {"D@3": "no"}))


@pytest.mark.parametrize("suffix", sorted(set(NAMED) - {".xdsl"}))
def test_other_formats_get_the_model_unrolled(tmp_path, suffix):
    back, notices = round_trip(tmp_path, wear(), suffix)
    assert "unrolled over 6 steps" in notices
    assert "ink" not in notices
    names = {name.replace("_", "@"): name for name in back.by_name}
    found = jtdesk.compile(back).infer({names["Sign@2"]: "yes"})
    worn = [found[names[f"Wear@{step}"]]["yes"] for step in range(6)]
    assert worn == pytest.approx([each[0] for each in forward_backward(6, {2: 0})[1]])


@pytest.mark.parametrize("suffix", [".xdsl", ".dne"])
def test_cases_are_exported_at_their_steps(tmp_path, suffix):
    network = wear()
    case = Case("Saved findings", {address_of(network.by_name["Sign"].key, 4): Is(1)})
    back, notices = round_trip(tmp_path, replace(network, cases=(case,)), suffix)
    assert "unrolled" in notices
    assert back.cases[0].findings == {back.by_name["Sign@4"].key: Is(1)}


@pytest.mark.parametrize("suffix", [".jtdesk", *WRITTEN])
def test_an_engines_unrolled_network_can_be_saved(tmp_path, suffix):
    flat = jtdesk.compile(wear(), steps=3).network
    for network in (flat, replace(flat, title="Changed")):
        save_model(network, tmp_path / f"flat{suffix}")
        engine = jtdesk.compile(open_model(tmp_path / f"flat{suffix}").network)
        found = engine.infer({})
        last = next(iter(found[engine.network.nodes[-2].name].values()))
        assert last == pytest.approx(forward_backward(3, {})[1][-1][0])


def test_an_export_too_large_to_unroll_is_refused(tmp_path):
    build, states = jtdesk.Builder(steps=10_000), [f"s{at}" for at in range(60)]
    build.chance("Level", states, ["Level@-1"])
    with pytest.raises(LimitError, match="With 10,000 steps, the file would pass"):
        export(tmp_path, build.network(), ".net")


def test_neticas_delays_may_be_constants_and_leave_the_first_steps_unfilled():
    network, notices = read_foreign(SAMPLES / "time/delays.dne")
    full, flat = network.by_name["Full"], unroll(network)
    parents = [flat.node(key).name for key in flat.by_name["Full@5"].parents]
    assert parents == ["Rain@5", "Rain@3", "Full@4"]
    assert all(network.clones[Clone(full.key, step)].definition.is_provisional for step in (0, 1))
    seen = {"Rain@5": "yes", "Rain@3": "no", "Full@4": "no"}
    assert beliefs(network, seen)["Full@5"] == pytest.approx(0.6)
    for words in ("no number of steps of time, so the model has 10", "unfilled in: “Full”"):
        assert words in " ".join(notices)


@pytest.mark.parametrize(
    ("new", "cause"),
    [("(soon)", "neither one number"), ("(0.3)", "whole number of steps"), ("(1e9)", "up to")],
)
def test_a_delay_that_is_no_number_of_steps(tmp_path, new, cause):
    with pytest.raises(FileError, match=cause):
        read_text(tmp_path, DELAYS.replace("(dt)", new))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('// Elvira format\nbnet "A" {\nkindofgraph = "directed";\n}', "Elvira.*OpenMarkov"),
        ('idiagram "A" {\nversion = 1.0;\n}', "Elvira"),
        ("net Unnamed\n{\n node A\n {\n TYPE = CPT;\n };\n};", "old DSL.*xdsl"),
        ('{"model": {"settings": {}, "networks": []}}', "AgenaRisk"),
        ("<model>\n<networks></networks></model>", "AgenaRisk"),
    ],
)
def test_formats_that_are_not_read_are_named(tmp_path, text, words):
    with pytest.raises(FileError, match=words):
        read_text(tmp_path, text)


def test_agenarisks_binary_file_is_named(tmp_path):
    with pytest.raises(FileError, match="AgenaRisk"):
        read_text(tmp_path, b"\xac\xed\x00\x05sr", "model.cmp")
