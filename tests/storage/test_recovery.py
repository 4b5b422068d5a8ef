import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import jtdesk
from jtdesk.storage.recovery import RecoveryFile, abandoned, recovery_folder
from tests.networks import clinic
from tests.storage.samples import everything

ROOT = Path(__file__).parents[2]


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
from jtdesk.storage.recovery import RecoveryFile
from tests.networks import clinic
from tests.storage.samples import everything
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
