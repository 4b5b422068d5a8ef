"""Time the recovery file and the Problems panel after an edit, and the window's longest stall.

python -m tests.benchmarks.keeping_and_checking MODEL...
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from jtdesk.analysis.problems.catalogue import Checker
from jtdesk.model.edits.numbers import set_rows
from jtdesk.storage.disk import stamp
from jtdesk.storage.recovery import recovery_folder
from jtdesk.ui.app import prepare
from tests.journeys.user import User, wait_until


def copies():
    return [stamp(path) for path in recovery_folder().glob("*.jtdesk")]


def after_an_edit(user, rng):
    """Seconds until the problems are current, until the copy is written, and of the worst stall."""
    node, before, ticks = user.document.network.nodes[0], copies(), [time.perf_counter()]
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    rows = {0: rng.dirichlet(np.ones(len(node.states)))}
    user.document.edit("Edit", lambda network: set_rows(network, node.key, rows))
    wait_until(lambda: user.window.problems.is_current)
    checked = time.perf_counter()
    wait_until(lambda: copies() != before)
    timer.stop()
    return checked - ticks[0], ticks[-1] - ticks[0], np.diff(ticks).max()


def measure(relay, path):
    user, rng = User(relay), np.random.default_rng(0)
    user.workspace.open_file(user.window, path)
    user.settle()
    user.window.docks.show("Problems")
    wait_until(lambda: user.window.problems.is_current and not user.document.live.is_tuning)
    start = time.perf_counter()
    Checker().review(user.document.network)
    whole = time.perf_counter() - start
    checked, kept, stall = 1000 * np.max([after_an_edit(user, rng) for _ in range(4)], axis=0)
    print(
        f"{path.name}: all checks {1000 * whole:.0f} ms; after an edit, at worst: problems "
        f"{checked:.0f} ms, recovery file {kept:.0f} ms, stall {stall:.0f} ms"
    )
    user.leave()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["JTDESK_HOME"]:
        relay = prepare(QApplication([]))
        for name in sys.argv[1:]:
            measure(relay, Path(name))
