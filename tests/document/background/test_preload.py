import importlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from jtdesk.document.background.preload import compile_long_modules_apart


def test_a_long_module_that_a_worker_imports_is_compiled_by_a_child(tmp_path, monkeypatch):
    path, children, run = tmp_path / "lengthy.py", [], subprocess.run
    path.write_text("def größe(): return 7\n" + "# padding\n" * 7000, "utf-8")
    monkeypatch.setattr(
        subprocess, "run", lambda *a, **k: children.append(run(*a, **k)) or children[-1]
    )
    monkeypatch.syspath_prepend(tmp_path)
    compile_long_modules_apart()
    with ThreadPoolExecutor() as worker:
        module = worker.submit(importlib.import_module, "lengthy").result()
    del sys.modules["lengthy"]
    assert [child.returncode for child in children] == [0]
    assert (module.größe(), module.größe.__code__.co_filename) == (7, str(path))
