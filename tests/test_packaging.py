"""The parts of installing and bundling that can be tried without a bundle."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BUNDLE = Path(__file__).parents[1] / "packaging" / "bundle"
# Says whether a small kernel came from the cache.
USE_A_KERNEL = """
from jtdesk.inference.ragged_array import np, with_room
print(len(with_room(np.arange(2), 5)), len(with_room.dispatcher.stats.cache_hits))
"""


def use_a_kernel(locator, cache, path=""):
    settings = {"NUMBA_CACHE_LOCATOR_CLASSES": locator, "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "-c", USE_A_KERNEL]
    env = os.environ | settings | {"PYTHONPATH": str(path)}
    return subprocess.check_output(command, env=env, text=True).split()


def test_kernels_run_without_a_cache(tmp_path):
    (tmp_path / "file").touch()
    assert use_a_kernel("UserProvidedCacheLocator", tmp_path / "file" / "cache") == ["10", "0"]


def test_a_bundle_without_a_cache_reads_the_kernels_that_it_brought(tmp_path):
    shutil.copy(BUNDLE / "kernel_cache.py", tmp_path)
    assert use_a_kernel("kernel_cache.Locator", tmp_path / "built", path=tmp_path) == ["10", "0"]
    next((tmp_path / "built").iterdir()).rename(tmp_path / "kernels")
    nowhere = tmp_path / "kernel_cache.py" / "cache"
    assert use_a_kernel("kernel_cache.Locator", nowhere, path=tmp_path) == ["10", "1"]


def test_no_bundle_is_built_without_the_whole_lgpl(tmp_path, monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", list)
    monkeypatch.setenv("JTDESK_LICENCES", str(tmp_path))
    (tmp_path / "cut.txt").write_text("GNU LESSER GENERAL PUBLIC LICENSE\n Version 3, 29 June 2007")
    with pytest.raises(SystemExit, match="whole text of LGPL-3, GPL-3"):
        runpy.run_path(BUNDLE / "notices.py")["common_texts"]()


@pytest.mark.skipif(not Path("/usr/share/common-licenses").exists(), reason="Needs Debian's texts.")
def test_the_notices_hold_each_licence_whole(monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", list)
    notices = runpy.run_path(BUNDLE / "notices.py")
    text = notices["text"]([], notices["common_texts"]())
    for name in ("LGPL-3", "GPL-3", "LGPL-2.1"):
        assert Path("/usr/share/common-licenses", name).read_text().strip() in text


def test_the_build_reaches_the_kernel_of_long_series(tmp_path):
    script = """
import compile_kernels
from jtdesk.analysis.diagnosis import impact
impact.toggled_beliefs = lambda *_: exit("reached")
compile_kernels.use_a_long_series()
"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (BUNDLE, BUNDLE.parents[1])))}
    command = [sys.executable, "-B", "-c", script]
    end = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert end.stderr.endswith("reached\n")
