import json
import math
import subprocess
import sys
import warnings

import pytest

import jtdesk
from tests.diagrams import oil_wildcatter
from tests.networks import clinic
from tests.shared_data import SHARED, needs_shared


@pytest.fixture
def oil(saved):
    return saved(oil_wildcatter())


def test_the_text_gives_options_policies_and_checks(terminal, oil):
    lines = terminal.run("decide", oil).stdout.splitlines()
    assert "Expected utility with the best choices: 22.5" in lines
    assert lines[lines.index("Next decision: Test") + 1 :][:2] == [
        "  22.5  yes (best)",
        "    20  no",
    ]
    assert "  If Seismic is “diffuse”, choose “no”." in lines
    assert "  32.5  Oil" in lines


def test_options_wait_for_what_the_decision_observes(terminal, oil):
    engine = jtdesk.compile(jtdesk.load(oil), triangulation="quick")
    found = terminal.json("decide", oil, "-e", "Test=yes")
    assert found == {**jtdesk.decide(engine, {"Test": "yes"}), "notices": []}
    assert (found["decision"], found["options"], found["unknown"]) == ("Drill", None, ["Seismic"])
    seen = jtdesk.decide(engine, {"Test": "yes", "Seismic": "closed"})
    assert seen["options"] == pytest.approx({"yes": 77.5, "no": -10})
    done = jtdesk.decide(engine, {"Test": "no", "Drill": "yes"})
    assert (done["decision"], done["options"], done["next_checks"]) == (None, None, [])
    assert done["expected_utility"] == pytest.approx(20)


def test_bad_input_is_told_by_name(terminal, oil, saved):
    refusal = terminal.refusal
    assert "Choose an option of “Test” first" in refusal("decide", oil, "-e", "Seismic=open")
    assert "“Fee” is a utility" in refusal("query", oil, "-e", "Fee=utility")
    assert "the decision “Test” needs an exact" in refusal("query", oil, "--method", "loopy")
    assert "no decision or utility" in refusal("decide", saved(clinic()))


def test_a_batch_gives_a_utility_the_measured_value(terminal, saved, tmp_path):
    build = jtdesk.Builder()
    build.chance("Age", intervals=[0, 50, 100], table=[0.5, 0.5])
    build.chance("Ill", ["yes", "no"], table=[0.5, 0.5], cause="yes")
    build.decision("Act", ["operate", "wait"])
    build.utility("Gain", ["Act", "Age"], formula='if Act = "operate" then Age else 60')
    (cases := tmp_path / "cases.csv").write_text("Age\n51\n70\n>25\n?\n")
    model, out = saved(build.network()), tmp_path / "out.csv"
    terminal.run("batch", model, cases, "--target", "Ill", "-o", out)
    rows = out.read_text(encoding="utf-8-sig").splitlines()[1:]
    assert ["operate" in row for row in rows] == [False, True, True, False]


def test_a_small_diagram_is_answered_without_numba(oil):
    script = (
        "import sys; from jtdesk.cli.main import jtdesk; path = sys.argv[1]\n"
        "for name in 'decide', 'query': jtdesk([name, path, '--json'], standalone_mode=False)\n"
        "assert 'numba' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, oil], text=True)
    beliefs = json.loads(printed[printed.rindex("\n{") :])
    assert beliefs["posteriors"]["Drill"]["yes"] == pytest.approx(0.59)
    assert beliefs["utilities"] == pytest.approx({"Fee": -10, "Profit": 32.5})


@needs_shared
def test_other_tools_diagrams():
    expected = json.loads((SHARED / "kinds/expected.json").read_text())
    paths = sorted((SHARED / "kinds/decisions").iterdir())
    for path in paths:
        with warnings.catch_warnings(action="ignore"):
            engine = jtdesk.compile(jtdesk.load(path), triangulation="quick")
        known, strategy = expected[f"decisions/{path.name}"], engine.decide({})
        assert math.isclose(strategy.expected_utility, known["expected_utility"], rel_tol=1e-6)
        if "options" in known:
            found = strategy.options[strategy.next_decision].utilities
            assert found == pytest.approx(known["options"], rel=1e-6)
