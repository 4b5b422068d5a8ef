import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import jtdesk
from jtdesk.files.app_folders import recovery_folder
from jtdesk.files.native import codec
from jtdesk.files.native.codec import decode, encode
from jtdesk.files.native.recovery import RecoveryFile, abandoned
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import add_node, describe_node, remove_nodes
from jtdesk.model.edits.states import add_state
from jtdesk.model.findings import Is
from jtdesk.model.network import Network
from tests.edits import set_rows
from tests.files.native.samples import bits, everything
from tests.networks import clinic, random_field

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JTDESK_HOME", str(tmp_path))
    assert recovery_folder() == tmp_path / "recovery"
    return recovery_folder()


@contextmanager
def another_window():
    """A process with a titled, an untitled and a saved model. It is killed on leaving."""
    script = """
from pathlib import Path
from jtdesk.files.native.recovery import RecoveryFile
from tests.networks import clinic
from tests.files.native.samples import everything
titled, untitled, saved = RecoveryFile(), RecoveryFile(), RecoveryFile()
titled.write(clinic())
titled.write(everything(), Path("Größe.jtdesk"), "1 2 3")
untitled.write(clinic())
saved.write(clinic())
saved.discard()
print(flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


def test_work_is_offered_only_once_its_process_is_gone(folder):
    assert abandoned() == []
    with another_window():
        assert abandoned() == []
    untitled, titled = sorted(abandoned(), key=lambda each: each.title)
    assert (titled.title, titled.original, titled.stamp) == (
        "Title",
        ROOT / "Größe.jtdesk",
        "1 2 3",
    )
    assert titled.read() == everything() == jtdesk.load(titled.path)
    assert (untitled.original, untitled.read()) == (None, clinic())
    titled.discard()
    assert abandoned() == [untitled]
    untitled.discard()
    assert abandoned() == []
    assert list(folder.iterdir()) == []
    with pytest.raises(jtdesk.FileError, match="cannot be read"):
        untitled.read()


def test_this_process_is_not_offered_its_own_work():
    copy = RecoveryFile()
    copy.write(clinic())
    assert copy.path.exists()
    assert abandoned() == []


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_copies_are_private(folder):
    RecoveryFile().write(clinic())
    assert [each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir())] == [0, 0, 0]


def test_a_damaged_copy_is_listed_newest_first_and_can_be_discarded(folder):
    folder.mkdir()
    for name, second in (("a-1.jtdesk", 2), ("a-2.jtdesk", 1), ("b-1.jtdesk", 3)):
        (folder / name).write_bytes(b"SQLite format 3\0")
        os.utime(folder / name, (10**9, 10**9 + second))
    found = abandoned()
    assert [each.path.stem for each in found] == ["b-1", "a-1", "a-2"]
    with pytest.raises(jtdesk.DamagedFileError):
        found[0].read()
    found[0].discard()
    assert abandoned() == found[1:]


def test_a_folder_that_cannot_be_made(folder):
    folder.touch()
    with pytest.raises(jtdesk.FileError, match="Unsaved work cannot be kept"):
        RecoveryFile().write(clinic())
    assert abandoned() == []


def test_a_copy_that_is_amended_edit_by_edit_stays_the_whole_model():
    copy, network = RecoveryFile(), everything()
    edits = [
        lambda now: now,
        lambda now: set_rows(now, 12, {0: [0.25, 0.75]}),
        lambda now: describe_node(now, 12, "A patient's secret"),
        lambda now: move_nodes(now, {12: (3.0, 4.0), 5000: (0.0, 0.0)}),
        lambda now: add_state(now, 0, "maybe"),
        lambda now: replace(now, nodes=now.nodes[::-1], findings={}, cases=now.cases[1:]),
        lambda now: remove_nodes(now, [12, 1000]),
        lambda now: add_node(now, "New"),
        lambda now: Network(title="Nothing"),
        lambda now: random_field(3),
    ]
    for edit in edits:
        copy.write(network := edit(network))
        assert bits(jtdesk.load(copy.path)) == bits(decode(encode(network), "whole"))
    assert b"secret" not in copy.path.read_bytes()


def test_an_unsound_model_does_not_replace_a_sound_copy():
    copy, network = RecoveryFile(), clinic()
    copy.write(network)
    with pytest.raises(jtdesk.ModelError):
        copy.write(with_nodes(network, [replace(network.node(0), definition=network.table(3))]))
    assert jtdesk.load(copy.path) == network


def test_a_later_copy_has_the_new_findings_and_the_same_cases():
    old = everything()
    data = codec.encode(old)
    for findings in ({41: Is(2)}, old.cases[-3].findings, {}, old.findings):
        new = replace(old, findings=findings)
        data, old = codec.reencode(new, {}, old, data), new
        assert codec.decode(data, "copy") == new
