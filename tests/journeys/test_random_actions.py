"""Seeded random clicks and keys, faster than the engine answers."""

import random

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from tests.networks import enumerate_beliefs, random_network

KEYS = (
    "Ctrl+Z Ctrl+Z Ctrl+Y Del Escape Return Tab Down Right F2 F6 Ins Ctrl+Up Ctrl+T Ctrl+I Ctrl+F"
)
KEYS += " Ctrl+PgDown Ctrl+0 Ctrl+L Ctrl+Shift+R A Shift+A O R 0 1 5"


def act(user, rng):
    nodes, canvas = user.document.network.nodes, user.canvas

    def somewhere():
        box = canvas.camera.rect(canvas.places.box(rng.choice(nodes).key)).adjusted(-8, -8, 8, 8)
        return box.topLeft() + QPointF(rng.random() * box.width(), rng.random() * box.height())

    roll = rng.random()
    start, end = (somewhere(), somewhere()) if nodes else (QPointF(99, 99),) * 2
    if roll < 0.5 or QApplication.activePopupWidget():
        user.press(rng.choice(KEYS.split()))
    elif len(nodes) < 4:
        user.double_click(canvas, QPointF(rng.uniform(50, 800), rng.uniform(80, 300)))
    elif not canvas.rect().contains(start.toPoint()):
        user.press("Ctrl+0")
    elif roll < 0.8:
        user.click(canvas, start)
    elif roll < 0.9:
        user.drag(canvas, start, end)
    else:
        user.press("Ctrl+T")
        user.type(rng.choice(["0\n", "100\n", "30\t"]))


@pytest.mark.parametrize("seed", range(2))
def test_the_window_ends_up_showing_the_true_beliefs(user, seed):
    rng = random.Random(seed)
    user.start_with(random_network(seed, 6, (2, 3), zeros=0.3))
    for _ in range(12):
        user.is_hasty = True
        for _ in range(20):
            act(user, rng)
        user.is_hasty = False
        user.settle()
        network = user.document.network
        findings = {
            network.node(k).name: network.node(k).state(f.state).name
            for k, f in network.findings.items()
        }
        expected, _ = enumerate_beliefs(network, findings)
        for node in network.nodes:
            card = user.canvas.cards[node.key]
            if expected is None:
                assert card.beliefs is None
            else:
                names = [node.state(key).name for key in card.states]
                assert card.beliefs == pytest.approx([expected[node.name][each] for each in names])
