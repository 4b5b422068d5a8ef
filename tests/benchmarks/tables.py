"""Times the table editor on large tables.

    python -m tests.benchmarks.tables

It needs a display; Xvfb will do. All times are in milliseconds, as median / worst.
"""

import itertools
import os
import tempfile
import time

import numpy as np
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication

from jtdesk.model.table import Table
from jtdesk.ui.app import prepare
from jtdesk.ui.tables.painting import bar_track
from tests.benchmarks.window import summary, timed
from tests.journeys.user import User
from tests.networks import build

SHAPES = [((2, 2), 2), ((10,) * 5, 2), ((10,) * 5, 5), ((2,) * 17, 3), ((20, 20), 100)]
"""The parents' numbers of states, and the node's."""


def network(sizes, states):
    parents = [
        (f"p{at}", [f"s{k}" for k in range(size)], [], [[1 / size] * size])
        for at, size in enumerate(sizes)
    ]
    rows = np.random.default_rng(0).dirichlet(np.ones(states), int(np.prod(sizes)))
    table = Table.of(rows, sources=[f"Log {row}" for row in range(len(rows))])
    return build(*parents, ("A", [f"a{k}" for k in range(states)], [p[0] for p in parents], table))


def with_stall(user, keys):
    """How long the keys take, and the event loop's longest silence meanwhile."""
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    user.press(keys)
    timer.stop()
    beats.append(time.perf_counter())
    stall = max(later - earlier for earlier, later in itertools.pairwise(beats))
    return f"{(beats[-1] - beats[0]) * 1e3:6.0f}, longest stall {stall * 1e3:.0f}"


def repeated(user, act, count=20):
    """Until the window has repainted; beliefs follow in the background."""
    times = []
    for at in range(count):
        user.is_hasty = True
        times.append(timed(lambda at=at: act(at)))
        user.is_hasty = False
        user.settle()
    return summary(times)


def measure(user, sizes, states):
    user.start_with(network(sizes, states))
    document, key = user.document, len(sizes)
    print(f"{int(np.prod(sizes)):,} rows, {len(sizes)} parents, {states} states")
    print("  open  ", repeated(user, lambda at: document.select([key * (at % 2)])))
    user.press("Ctrl+T")
    view = user.panel("Table").view
    bar = view.verticalScrollBar()
    print("  scroll", repeated(user, lambda at: bar.setValue(bar.maximum() * at // 19)))
    view.go_to(0, key)
    track = bar_track(view.cell_rect(0, key))
    grip = QPointF(track.left() + track.width() * view.cells.value(0, key), track.center().y())
    user.hold(view.viewport(), grip)
    print(
        "  drag  ", repeated(user, lambda at: user.move(view.viewport(), grip + QPointF(4 + at, 0)))
    )
    user.let_go(view.viewport(), grip)
    user.press("Ctrl+A")
    print("  copy  ", with_stall(user, "Ctrl+C"))
    print("  clear ", with_stall(user, "Del"))
    print("  paste ", with_stall(user, "Ctrl+V"))
    assert not document.network.node(key).definition.is_provisional
    view.go_to(0, key)
    print("  type  ", repeated(user, lambda at: user.type(f"{at + 1}\n")))
    print("  undo  ", repeated(user, lambda at: user.press("Ctrl+Z")))


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["JTDESK_HOME"] = home
        application = QApplication([])
        user = User(prepare(application), (1440, 900))
        for sizes, states in SHAPES:
            measure(user, sizes, states)
        user.leave()


if __name__ == "__main__":
    main()
