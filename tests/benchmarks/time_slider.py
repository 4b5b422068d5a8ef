"""The window thread's CPU time in ms (median / worst) from a move of the slider to the repaint."""

import os
import tempfile
import time
from dataclasses import replace

from PySide6.QtWidgets import QApplication

import jtdesk
from jtdesk.model.edits.time import set_steps
from jtdesk.model.findings import Is
from jtdesk.ui.shell.app import prepare
from tests.benchmarks.window import summary
from tests.journeys.user import User
from tests.shared_data import SHARED
from tests.temporal import wear
from tests.ui.canvas.hands import time_bar


def watched(steps):
    """With a finding at every other step."""
    network = wear(steps)
    sign = network.by_name["Sign"]
    found = {network.address(sign.key, at): Is(sign.state_keys[1]) for at in range(0, steps, 2)}
    return replace(network, findings=found)


def slide(user, network):
    user.start_with(network)
    slider, times = time_bar(user).slider, []
    for step in range(1, 21):
        began = time.thread_time()
        slider.setValue(step)
        QApplication.processEvents()
        times.append(time.thread_time() - began)
    user.settle()
    return summary(times)


def main():
    diving = jtdesk.load(SHARED / "kinds" / "temporal" / "illegal_diving.xdsl")
    models = {
        "wear, 24 steps": watched(24),
        "wear, 1,000 steps": watched(1000),
        "illegal_diving, 100 steps": set_steps(diving, 100),
    }
    with tempfile.TemporaryDirectory() as os.environ["JTDESK_HOME"]:
        user = User(prepare(QApplication([])), (1366, 768))
        for name, network in models.items():
            print(f"{name}: {slide(user, network)}")
        user.leave()


if __name__ == "__main__":
    main()
