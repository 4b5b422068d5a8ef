"""The benchmarks are too slow to run here, but they must at least fit the code that they call."""

import ast
import importlib
import inspect
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parent / "benchmarks").glob("*.py"))


def named(part, names):
    """What a global, or an attribute of a module, stands for. None for anything else."""
    match part:
        case ast.Name(name):
            return names.get(name)
        case ast.Attribute(owner, name) if inspect.ismodule(module := named(owner, names)):
            return getattr(module, name) if isinstance(part.ctx, ast.Load) else None


@pytest.mark.filterwarnings("ignore:builtin type")  # From pyAgrum.
@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_a_script_imports_and_its_calls_fit(path):
    script = importlib.import_module(f"tests.benchmarks.{path.stem}")
    parts = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    local = {p.arg for p in parts if isinstance(p, ast.arg)}
    local |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    names = {name: each for name, each in vars(script).items() if name not in local}
    misfits = []
    for part in parts:
        called = named(part.func if isinstance(part, ast.Call) else part, names)
        if not (isinstance(part, ast.Call) and callable(called)):
            continue
        keywords = dict.fromkeys(each.arg for each in part.keywords)
        is_spread = None in keywords or any(isinstance(each, ast.Starred) for each in part.args)
        if str(getattr(called, "__module__", "")).startswith(("jtdesk", "tests")) and not is_spread:
            try:
                inspect.signature(called).bind(*part.args, **keywords)
            except TypeError as error:
                misfits.append(f"line {part.lineno}: {error}")
    assert not misfits
