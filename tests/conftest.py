import gc
import os
import sys
import tempfile

import hypothesis
import pytest

import jtdesk.ui  # noqa: F401  Before pytest-qt, so that it can undo PySide's slow import hook.

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Its idle threads spin, and take the core from the other worker.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Or each worker, and each process that a test starts, would compile every library from source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40
)
hypothesis.settings.load_profile("seeded")


# With `--dist worksteal`, the second worker starts in the middle of the list. It finds there the
# tests that need no kernels, so that the first one alone compiles them.
LAST_FOLDERS = ("tests/model", "tests/files/native", "tests/files", "tests/page", "tests/ui")
# These lie in those folders but do need kernels, so they wait until the end.
LAST_FILES = (
    "tests/model/test_time",
    "tests/model/test_links",
    "tests/model/recipes/test_published",
    "tests/model/test_builder",
    "tests/model/test_named_parameters",
    "tests/files/cases/test_other_tools",
    "tests/model/recipes/test_kinds",
    "tests/files/formats/test_classes",
    "tests/files/formats/test_kinds",
    "tests/files/formats/test_time",
    "tests/files/formats/test_continuous",
    "tests/files/formats/test_decisions",
    "tests/files/formats/test_shared_files",
    "tests/files/sheets",
)


def pytest_configure(config):
    config.addinivalue_line("markers", "whole_search: searches for a junction tree as users do")


def pytest_collection_modifyitems(items):
    def rank(item):
        if item.nodeid.startswith(LAST_FILES):
            return len(LAST_FOLDERS)
        return next((at for at, f in enumerate(LAST_FOLDERS) if item.nodeid.startswith(f)), -1)

    items.sort(key=rank)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the imports make stays for good, and need not be looked through for garbage."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(autouse=True, scope="module")
def frozen():
    """Nor need the later imports, or numba's compiled code."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Apart from the tests' own folders, which pytest lists each time that it makes one."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_folders(homes, monkeypatch):
    """No test reads or writes the real user's settings or data."""
    home = tempfile.mkdtemp(dir=homes)
    for name in ("JTDESK_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, home)


@pytest.fixture(autouse=True)
def collected():
    """The application turns automatic collection off, which lasts for the tests after it."""
    yield
    if not gc.isenabled():
        gc.collect(1)


@pytest.fixture(autouse=True)
def usual_figures():
    """A window's choice holds for the whole process."""
    from jtdesk.text.phrases import RareStyle, use_rare_style, use_whole_percents

    use_rare_style(RareStyle.SCIENTIFIC)
    use_whole_percents(False)


@pytest.fixture(autouse=True)
def short_search(request, monkeypatch):
    """Any junction tree gives the same beliefs, so few tests need the search for the smallest."""
    from jtdesk.inference.trees import search

    if not request.node.get_closest_marker("whole_search"):
        monkeypatch.setattr(search, "_WORK_PER_VARIABLE", search._WORK_PER_VARIABLE / 10)
        monkeypatch.setattr(search, "_MOST_WORK", search._MOST_WORK / 10)


@pytest.fixture
def bench(monkeypatch):
    """A document without a window."""
    from tests.document.bench import Bench

    made = Bench(monkeypatch)
    yield made
    made.close()


@pytest.fixture
def spy(monkeypatch):
    """Records the calls to the engine, and can hold the click thread."""
    from tests.document.bench import EngineSpy

    made = EngineSpy(monkeypatch)
    yield made
    made.release()


@pytest.fixture(scope="session")
def dispatcher(qapp, tmp_path_factory):
    from jtdesk.ui.shell.app import prepare

    # This runs before `own_folders`, and would take the real user's theme.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JTDESK_HOME", str(tmp_path_factory.mktemp("home")))
        made = prepare(qapp)
    yield made
    # Qt's offscreen clipboard outlives Python, and crashes if it still holds a Python object.
    qapp.clipboard().clear()


@pytest.fixture
def user(dispatcher, qtbot, qapp):
    """Someone in front of the start page. qtbot turns exceptions in Qt's calls into failures."""
    from jtdesk.ui.widgets.text_size import chosen_font
    from jtdesk.ui.widgets.theme import apply_theme
    from tests.journeys.user import User

    if qapp.font().pointSizeF() != chosen_font().pointSizeF():
        apply_theme()  # An earlier test chose another text size.
    made = User(dispatcher)
    yield made
    made.leave()
