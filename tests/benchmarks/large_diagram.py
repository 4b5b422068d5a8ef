"""Times what the canvas and the reports do with a very large model.

    python -m tests.benchmarks.large_diagram [NODES or NETWORK] [STEP ...]

It needs a display; Xvfb will do. For each step it prints the time to the result and the event
loop's longest silence, in milliseconds.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import jtdesk
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.document.background.scheduler import Priority
from jtdesk.layout.layered import arranged
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.reports.report_kinds import CaseReport, DiagramPicture, ModelReport
from jtdesk.ui.report.render_context import RenderContext
from jtdesk.ui.report.rendering import render
from jtdesk.ui.shell.app import prepare
from tests.benchmarks.window import watched
from tests.journeys import user as users
from tests.networks import build, random_rows
from tests.shared_data import SHARED


def plant(count, seed=72):
    """Units of twenty nodes, each hung on an earlier one, so that exact beliefs stay cheap."""
    rng, specs = np.random.default_rng(seed), []
    for at in range(count):
        near = range(max(at - at % 20, at - 5), at) or range(at)
        parents = rng.choice(near, min(len(near), 1 + bool(at % 20)), replace=False)
        rows = random_rows(rng, 3 ** len(parents), 3)
        specs.append((f"part{at}", ["low", "usual", "high"], [f"part{p}" for p in parents], rows))
    network = build(*specs)
    return move_nodes(network, arranged(network))


def steps(user, path):
    document, canvas = user.document, user.canvas

    def keys(*shortcuts):
        return lambda: (canvas.setFocus(), user.press(*shortcuts))

    def drag():
        canvas.reveal(document.network.nodes[0].key)
        at = user.title_at(document.network.nodes[0].label)
        user.drag(canvas, at, at + QPointF(40, 40))

    def make(kind, suffix, *more):
        def start():
            product = kind(document.network, "Large", document.settings, document.findings, *more)
            document.start(
                Priority.FILE,
                "Making…",
                lambda progress: render(
                    product, suffix, RenderContext(user.workspace.post, progress)
                ),
                lambda _: None,
                print,
            )

        return start

    def observe():
        node = document.network.nodes[-1]
        document.toggle(node.key, node.state_keys[0])

    return [
        ("open", lambda: user.workspace.open_file(user.window, path)),
        ("select all", keys("Ctrl+A")),
        ("drag", drag),
        ("nudge", keys("Right")),
        ("fit", keys("Ctrl+0")),
        ("compact", keys("B", "B")),
        ("group", keys("Ctrl+G", "Return")),
        ("ungroup", keys("Ctrl+Shift+G")),
        ("copy", keys("Ctrl+A", "Ctrl+C")),
        ("paste", keys("Ctrl+V")),
        ("undo paste", keys("Ctrl+Z")),
        ("delete", keys("Ctrl+A", "Del")),
        ("undo delete", keys("Ctrl+Z")),
        ("add node", keys("N", "Return")),
        ("arrange", keys("Ctrl+L")),
        *((f"diagram{suffix}", make(DiagramPicture, suffix)) for suffix in DiagramPicture.suffixes),
        *((f"model{suffix}", make(ModelReport, suffix)) for suffix in (".pdf", ".html")),
        ("observe", observe),
        *((f"case{suffix}", make(CaseReport, suffix, Question())) for suffix in (".pdf", ".html")),
    ]


def main(folder, model="10000", *chosen):
    path = SHARED / "networks" / f"{model}.bif.gz"
    if model.isdigit():
        jtdesk.save(plant(int(model)), path := folder / "plant.jtdesk")
    users.PATIENCE = 600
    user = users.User(prepare(QApplication([])), size=(1280, 720))
    for name, act in steps(user, path):
        if name == "open" or name in chosen or not chosen:
            seconds, stall = watched(user, act)
            print(f"{name:14}{seconds * 1e3:8.0f}, longest stall {stall * 1e3:4.0f}", flush=True)
    user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["JTDESK_HOME"] = home
        main(Path(home), *sys.argv[1:])
