"""HUGIN's classes and instances."""

import pytest

import jtdesk
from jtdesk.files.formats.catalogue import read_foreign
from jtdesk.files.formats.side_files import with_side_files
from jtdesk.files.output_checks import check_output
from jtdesk.model.errors import FileError, LimitError
from jtdesk.model.links import linked_sets
from tests.files.formats.files import SAMPLES, read_text, round_trip

BANK = (SAMPLES / "time/bank.oobn").read_text()


def assert_bank(network):
    found = jtdesk.compile(network).infer({})
    assert found["Main.Dead"]["yes"] == pytest.approx(0.2 * 0.3**2 + 0.8 * 0.1**2)
    assert found["Spare.Dead"]["yes"] == pytest.approx(0.6 * 0.3**2 + 0.4 * 0.1**2)


def test_instances_become_linked_groups(tmp_path):
    network, notices = read_text(tmp_path, BANK)
    assert_bank(network)
    assert notices == ""
    assert sorted([node.name for node in each] for each in linked_sets(network).values()) == [
        ["Main.A.Flat", "Main.B.Flat", "Spare.A.Flat", "Spare.B.Flat"],
        ["Main.Dead", "Spare.Dead"],
    ]
    assert max(linked_sets(network)) < network.next_key
    titles = [group.title for group in network.diagram.groups]
    assert titles == ["Main", "Main / A", "Main / B", "Spare", "Spare / A", "Spare / B"]
    assert network.by_name["Main.B.Flat"].label == "Flat cell (Main / B)"
    at = {node.name: network.diagram.positions[node.key] for node in network.nodes}
    assert at["Summer"][1] < at["Main.A.Flat"][1] < at["Main.Dead"][1]
    assert at["Main.A.Flat"][0] < at["Main.B.Flat"][0] < at["Spare.A.Flat"][0]


def test_an_export_says_that_links_are_left_out(tmp_path):
    back, notices = round_trip(tmp_path, read_text(tmp_path, BANK)[0], ".net")
    assert "Links were left out" in notices
    assert not linked_sets(back)


def test_an_instance_may_have_temporal_clones(tmp_path):
    text = BANK.replace(
        "potential (Flat | Heat) { data = ((0.3 0.7) (0.1 0.9)); }",
        "temporal Was : Flat {} potential (Was) { data = (0 1); }"
        "potential (Flat | Was) { data = ((1 0) (0.1 0.9)); }",
    )
    found = jtdesk.compile(read_text(tmp_path, text)[0], steps=3).infer({})
    assert found["Spare.B.Flat@2"]["no"] == pytest.approx(0.9**3)


@pytest.fixture
def folder(tmp_path):
    (inner := tmp_path / "model").mkdir()
    for text in BANK.split("class ")[1:]:
        (inner / f"{text.split()[0]}.oobn").write_text(f"class {text}")
    return inner


def test_classes_come_from_the_same_folder_and_count_as_inputs(folder):
    assert_bank(read_foreign(folder / "Bank.oobn")[0])
    assert set(with_side_files([folder / "Bank.oobn"])) == set(folder.iterdir())
    with pytest.raises(FileError, match="a file that this is made from"):
        check_output(folder / "Cell.oobn", folder / "Bank.oobn")


def test_no_class_comes_from_another_folder(folder):
    outside = (folder / "Pack.oobn").rename(folder.parent / "Pack.oobn")
    (folder / "Pack.oobn").symlink_to(outside)
    with pytest.raises(FileError, match="“Pack” is missing"):
        read_foreign(folder / "Bank.oobn")
    outside.write_text("class ../Pack {}")
    with pytest.raises(FileError, match="is missing"):
        read_text(folder, "class M { instance I : ../Pack () {} }", "M.oobn")


def test_a_fault_in_another_file_names_that_file(folder):
    (folder / "Cell.oobn").write_text((folder / "Cell.oobn").read_text().replace("0.3 ", ""))
    with pytest.raises(FileError, match=r"Bank.oobn needs Cell.oobn, line 8: The table of “Flat”"):
        read_foreign(folder / "Bank.oobn")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("B : Cell", "B : Pack", "“Pack” contains itself: Pack → Pack"),
        ("B : Cell", "A : Cell", "“A” is declared again"),
        ("(Hot = Summer)", "(Cold = Summer)", "no input called “Cold”"),
        ("(Hot = Summer)", "(Hot = Winter)", "“Winter”, which is not declared"),
        ("(Hot = Summer)", "(Hot Summer)", "is not “name = name”"),
        ("(Hot = Summer)", "(Hot = Out; Out = Dead)", "form a loop"),
        ("outputs = (Flat)", "outputs = (Flat Heat)", "“Heat” cannot be an input or output"),
    ],
)
def test_a_broken_class(tmp_path, old, new, cause):
    with pytest.raises(FileError, match=cause):
        read_text(tmp_path, BANK.replace(old, new))


def nested(body, depth):
    twice = "class C{1} {{ instance a : C{0} () {{}} instance b : C{0} () {{}} }}"
    return f"class C0 {{ {body} }}" + "".join(twice.format(at, at + 1) for at in range(depth))


STATES = " ".join(f'"s{at}"' for at in range(200))
WIDE = f"node A {{ states = ({STATES}); }} node B {{ states = ({STATES}); }} potential (B | A) {{}}"


@pytest.mark.parametrize(
    ("body", "depth", "cause"),
    [
        ('node A { states = ("a" "b"); }', 60, "100,000 nodes"),
        ("", 60, "100,000 nodes"),
        (WIDE, 12, "100,000,000 cells"),
        ("", 2000, "100 deep"),
    ],
    ids=["nodes", "empty", "cells", "deep"],
)
def test_classes_that_expand_past_a_limit_are_refused(tmp_path, body, depth, cause):
    with pytest.raises(LimitError, match=cause):
        read_text(tmp_path, nested(body, depth))
