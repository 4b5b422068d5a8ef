"""Times the table editor on large tables, and edits of a long table and of a large model.

    python -m tests.benchmarks.tables [editor] [million] [nodes]

It needs a display; Xvfb will do. All times are in milliseconds, as median / worst.
"""

import os
import sys
import tempfile
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from jtdesk.document.editing import states as state_edits
from jtdesk.document.editing.arcs import connect
from jtdesk.document.editing.removal import delete
from jtdesk.document.selection import Selection
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.edits.nodes import add_node, retitle_node
from jtdesk.model.recipes.recipe import Recipe
from jtdesk.model.table import Table
from jtdesk.ui.recipes.kinds import KINDS, choose
from jtdesk.ui.shell.app import prepare
from jtdesk.ui.tables.painting import bar_track
from tests.benchmarks.window import summary, timed, watched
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


def many_nodes(count):
    """Each has up to two parents among the six before it."""
    rng, specs = np.random.default_rng(7), []
    for at in range(count):
        parents = [f"n{each}" for each in {max(at - by, 0) for by in rng.integers(1, 7, 2)} - {at}]
        specs.append((f"n{at}", "abc", parents, rng.dirichlet(np.ones(3), 3 ** len(parents))))
    positions = {at: (at % 100 * 220.0, at // 100 * 160.0) for at in range(count)}
    return replace(build(*specs), diagram=Diagram(positions))


def with_stall(user, act):
    """`act` is a shortcut or a function."""
    took, stall = watched(user, lambda: user.press(act) if isinstance(act, str) else act())
    return f"{took * 1e3:6.0f}, longest stall {stall * 1e3:.0f}"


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


def measure_edits(user, model, key, parent, stranger):
    """Edits of a node and of one of its parents. Each is undone before the next."""
    user.start_with(model)
    document = user.document
    print(f"{len(model.nodes):,} nodes, {model.family(key).row_count:,} rows")
    user.panel("Table")
    print(f"  {'select':22}", with_stall(user, lambda: document.select([key])))
    edits = {
        "rename": lambda: document.edit("", lambda n: retitle_node(n, key, "Other")),
        "add an arc": lambda: connect(document, stranger, key),
        "add a state": lambda: state_edits.add(document, key),
        "add a parent's state": lambda: state_edits.add(document, parent),
        "move a state": lambda: state_edits.move(document, key, 0, 1),
        "merge states": lambda: state_edits.merge(document, parent, [0, 1]),
        "split a state": lambda: state_edits.split(document, parent, 0, "half"),
        "delete a parent": lambda: delete(document, Selection((parent,))),
        **{k.name: lambda k=k: choose(document, k) for k in KINDS if issubclass(k, Recipe)},
    }
    for name, edit in edits.items():
        before = document.network.nodes
        print(f"  {name:22}", with_stall(user, edit), end=";  ")
        assert document.network.nodes is not before, user.told
        print("undo", with_stall(user, document.undo))


def main(parts):
    with tempfile.TemporaryDirectory() as home:
        os.environ["JTDESK_HOME"] = home
        application = QApplication([])
        user = User(prepare(application), (1440, 900))
        for sizes, states in SHAPES * ("editor" in parts):
            measure(user, sizes, states)
        if "million" in parts:
            model = add_node(network((10,) * 6, 2), "Stranger")
            measure_edits(user, model, 6, 2, 7)
        if "nodes" in parts:
            model = many_nodes(10_000)
            measure_edits(user, model, 5000, model.node(5000).parents[0], 4990)
        user.leave()


if __name__ == "__main__":
    main(sys.argv[1:] or ["editor", "million", "nodes"])
