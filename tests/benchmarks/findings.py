"""How long the window stalls, and takes in all, for findings, cases and their comparison.

Run: python -m tests.benchmarks.findings MODEL [CASES]
"""

import itertools
import os
import random
import sys
import tempfile
import time
from dataclasses import replace

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import jtdesk
from jtdesk.model.findings import Case, Likelihood
from jtdesk.ui.app import prepare
from tests.journeys.user import User, wait_until


def with_cases(network, count):
    rng = random.Random(0)

    def findings():
        nodes = rng.sample(network.nodes, min(20, len(network.nodes)))
        return {n.key: Likelihood({key: rng.random() for key in n.state_keys}) for n in nodes}

    return replace(network, cases=tuple(Case(f"Case {at}", findings()) for at in range(count)))


def measure(user, title, *keys):
    ticks, timer = [time.perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    user.press(*keys)
    ticks.append(time.perf_counter())
    timer.stop()
    stall = max(b - a for a, b in itertools.pairwise(ticks))
    print(f"{title:24}{1000 * (ticks[-1] - ticks[0]):8.0f} ms, longest stall {1000 * stall:.0f} ms")


def main(path, count="1000"):
    user = User(prepare(QApplication([])), (1600, 900))
    network = with_cases(jtdesk.load(path), int(count))
    user.start_with(network)
    wait_until(lambda: not user.document.live.is_tuning)
    user.document.select([max(network.nodes, key=lambda node: len(node.states)).key])
    user.settle()
    measure(user, "Compare four cases", "Ctrl+Shift+O")
    measure(user, "Open the list", "Ctrl+Shift+A")
    measure(user, "Switch", "Return")
    measure(user, "Step back", "Alt+Left")
    measure(user, "Save", "Ctrl+B", "Return")
    measure(user, "Open the report form", "F6", "U", "Escape")
    user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["JTDESK_HOME"] = home
        main(*sys.argv[1:])
