"""Times the Problems, Sensitivity and Expectations panels and the Data page on a very large model.

    python -m tests.benchmarks.trust [NODES [EXPECTATIONS]]

For each step it prints the time to the result and the event loop's longest silence, in ms.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from jtdesk.analysis.data.result_files import write_cases
from jtdesk.analysis.data.simulation import simulate
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.model.edits.causes_and_checks import mark_cause
from jtdesk.model.expectations import Within
from jtdesk.model.findings import Case, Is
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.shell.app import prepare
from tests.benchmarks.expectations import edited
from tests.benchmarks.large_diagram import plant
from tests.benchmarks.window import watched
from tests.journeys import user as users

CASES_IN_FILE = 200


def with_expectations(network, rng, count):
    def case(at):
        asked, *seen = rng.choice(len(network.nodes), 6, replace=False).tolist()
        return Case(f"Case {at}", dict.fromkeys(seen, Is(0)), "", (Within(asked, 0, 0.3),))

    return replace(network, cases=tuple(map(case, range(count))))


def steps(user, network, path, rng):
    document, docks = user.document, user.window.docks

    def edit():
        document.edit("Edit", lambda old: edited(old, rng))

    def checked(act):
        return lambda: (act(), users.wait_until(lambda: user.window.problems.is_current))

    def pop_up(act):
        return lambda: (
            act(),
            QApplication.processEvents(),
            QApplication.activePopupWidget().close(),
        )

    def page():
        return user.window.findChild(DataPage)

    yield "open", checked(lambda: user.start_with(network))
    yield "show problems", lambda: docks.show("Problems")
    yield "edit", checked(edit)
    expectations = docks.panels["Expectations"]
    yield "show expectations", lambda: docks.show("Expectations")
    yield "edit", edit
    yield "suggestions", expectations.step
    yield "pick a state", pop_up(lambda: expectations._prompts()._ask_state(0))
    document.edit("No cases", lambda old: replace(old, cases=()))
    sensitivity = docks.panels["Sensitivity"]
    yield "show sensitivity", lambda: docks.show("Sensitivity")
    yield "another belief", lambda: sensitivity.queries.pick(Cause(len(network.nodes) - 1, 0))
    yield "edit", edit
    yield "pick a belief", pop_up(lambda: sensitivity._pick_belief())
    user.canvas.setFocus()
    user.press("Ctrl+A", "Ctrl+C")
    yield "paste", checked(lambda: user.press("Ctrl+V"))
    yield "undo", checked(lambda: user.press("Ctrl+Z"))
    docks.show("Diagnosis")
    yield "data page", lambda: user.menu("Analyse", "Simulate")
    yield "match a file", lambda: page().use(path)
    for title in ("Batch", "Validate", "Learn"):
        yield title.lower(), lambda title=title: page().turn_to(title)
    yield "apply learning", lambda: page().tab.apply()


def main(folder, nodes=10_000, expectations=1000):
    users.PATIENCE, rng, path = 600, np.random.default_rng(76), folder / "cases.csv"
    network = with_expectations(mark_cause(plant(nodes, 76), 5, 0, True), rng, expectations)
    write_cases(network, CASES_IN_FILE, simulate(network, CASES_IN_FILE), path)
    user = users.User(prepare(QApplication([])))
    for name, act in steps(user, network, path, rng):
        took, stall = watched(user, act)
        print(f"{name:20}{took * 1e3:8.0f}{stall * 1e3:8.0f}", flush=True)
    QApplication.clipboard().clear()  # Offscreen, PySide crashes at exit if it holds data.
    user.leave()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["JTDESK_HOME"]:
        main(Path(os.environ["JTDESK_HOME"]), *map(int, sys.argv[1:]))
