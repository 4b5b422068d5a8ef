"""Times the window: launch, click to repainted bars, frames, and the longest stall.

    python -m tests.benchmarks.window [NETWORK ...]

It needs a display; Xvfb will do. All times are in milliseconds, as median / worst.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtWidgets import QApplication

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.highlight_relatives import descendants
from jtdesk.layout.movable_items import box_around
from jtdesk.model.diagram_layout import Note
from jtdesk.model.edits.diagram import colour_nodes, group_nodes, with_note
from jtdesk.ui.shell.app import prepare
from tests.journeys.user import User, wait_until
from tests.shared_data import SHARED

_UNTIL_FIRST_PAINT = """
import os, sys
from jtdesk.cli.main import main
from jtdesk.ui.widgets.plain_text import Line
Line.paintEvent = lambda *_: os._exit(0)
main()
"""


def summary(seconds):
    return f"{statistics.median(seconds) * 1e3:6.1f} / {max(seconds) * 1e3:6.1f}"


def timed(act):
    began = time.perf_counter()
    act()
    QApplication.processEvents()
    return time.perf_counter() - began


def launches(path):
    command = [sys.executable, "-c", _UNTIL_FIRST_PAINT, str(path)]
    return [timed(lambda: subprocess.run(command, check=True, timeout=60)) for _ in range(3)]


def watched(user, act):
    """The time that `act` and its background work take, and the event loop's longest silence."""
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    act()
    user.settle()
    timer.stop()
    beats.append(time.perf_counter())
    return beats[-1] - beats[0], max(b - a for a, b in itertools.pairwise(beats))


def opening(user, path):
    """The time to the first beliefs, and the longest stall until all is tuned."""
    began, answered = time.perf_counter(), []

    def act():
        user.workspace.open_file(user.window, path)
        wait_until(lambda: user.document.answer is not None)
        answered.append(time.perf_counter())
        wait_until(
            lambda: not user.document.jobs and not user.document.scheduler.jobs(Priority.TUNING)
        )

    _, stall = watched(user, act)
    return answered[0] - began, stall


def clicks(user, count=40):
    """From letting go of a state to the repainted window, with up to eight findings entered."""
    rng, canvas, document = random.Random(1), user.canvas, user.document
    presses, releases = [], []
    for node in rng.choices(document.network.nodes, k=count):
        if len(document.findings) >= 8:
            user.press("Ctrl+Shift+R")
        canvas.reveal(node.key)
        covered = QRectF(canvas.overview.geometry())
        if canvas.overview.isVisible() and user.box(node.label).intersects(covered):
            canvas.pan(QPointF(0, -canvas.overview.height() - 60))
        user.settle()
        card = canvas.cards[node.key]
        at = user.row_at(node.label, card.beliefs.index(max(card.beliefs)))
        presses.append(timed(lambda at=at: user.hold(canvas, at)))
        releases.append(timed(lambda at=at: (user.let_go(canvas, at), user.settle())))
    return presses, releases


def frames(user, scale):
    canvas, middle = user.canvas, QPointF(user.canvas.rect().center())
    canvas.go_home()
    canvas.fit() if scale is None else canvas.zoom_to(scale)
    user.settle()
    nodes = user.document.network.nodes
    node = nodes[canvas.places.cards_in(canvas.in_sight())[-1]]
    canvas.reveal(node.key)
    at = user.title_at(node.label)
    user.hold(canvas, at)
    user.settle()
    path = [at - QPointF(6 * step, 3 * step) for step in range(1, 40)]
    drags = [timed(lambda to=to: user.move(canvas, to)) for to in path]
    user.press("Escape")
    user.let_go(canvas, at)
    pans = [timed(lambda by=by: user.scroll(middle, by)) for by in [-0.4] * 20 + [0.4] * 20]
    control = Qt.KeyboardModifier.ControlModifier
    zooms = [timed(lambda by=by: user.scroll(middle, by, control)) for by in [0.3] * 9 + [-0.3] * 9]
    return f"drag {summary(drags)}   pan {summary(pans)}   zoom {summary(zooms)}"


def print_frames(user):
    for scale in (1, 0.7, 0.4, 0.2, None):
        print(f"  {f'at {scale:.0%}' if scale else 'fitted':8} {frames(user, scale)}")


def decorate(user):
    places, document = user.canvas.places, user.document
    network = colour_nodes(document.network, list(document.network.index)[::3], "#52ab5a")
    for count, node in enumerate(random.Random(2).sample(network.nodes, 12)):
        centre = places.centre(node.key)
        cards = places.cards_in(box_around(centre, (800, 500)))
        network = group_nodes(network, [network.nodes[at].key for at in cards])
        network = with_note(network, Note(count, "Ask about this node. " * 6, centre))
    document.edit("Decorate", lambda _: network)
    document.light(
        descendants(network, [max(network.index, key=lambda k: len(network.children[k]))])
    )
    user.canvas.setFocus()
    user.press("W", "Shift+M", "Ctrl+A")


def main(names):
    application = QApplication([])
    dispatcher = prepare(application)
    for name in names:
        path = SHARED / "networks" / f"{name}.bif.gz"
        print(f"{name}\n  launch to first paint     {summary(launches(path))}")
        user = User(dispatcher, size=(1440, 900))
        first, stall = opening(user, path)
        print(f"  open to first beliefs     {first * 1e3:6.0f}, longest stall {stall * 1e3:.0f}")
        presses, releases = clicks(user)
        print(f"  select a node             {summary(presses)}")
        print(f"  click to repainted bars   {summary(releases)}")
        print_frames(user)
        print("  with groups, notes, colours, a grid, arc widths, a highlight, and all selected")
        decorate(user)
        print_frames(user)
        user.press("W", "Shift+M")
        user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["JTDESK_HOME"] = home
        main(sys.argv[1:] or ["hepar2", "pathfinder", "munin"])
