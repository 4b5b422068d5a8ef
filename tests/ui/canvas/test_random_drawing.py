"""Seeded random drawing: nothing raises, the model stays sound, and Undo brings it all back."""

import random

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from jtdesk.model.validation import validate
from tests.journeys.user import NO_KEYS
from tests.ui.canvas.hands import SHIFT, start_with_clinic

KEYS = (
    "Ctrl+Z Ctrl+Y Del Escape Return Right F2 Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+D Ctrl+G Ctrl+G "
    "Ctrl+Shift+G Ctrl+Shift+L G G B W Shift+B Shift+G Shift+M Shift+N Ctrl+0"
)


def act(user, rng):
    canvas, places = user.canvas, user.canvas.places
    boxes = [
        *map(places.box, places.network.index),
        *places.groups.values(),
        *places.notes.values(),
    ]

    def somewhere():
        rect = canvas.camera.rect(rng.choice(boxes or [(0, 0, 1, 1)])).adjusted(-20, -20, 20, 20)
        x, y = rect.x() + rng.random() * rect.width(), rect.y() + rng.random() * rect.height()
        return QPointF(min(max(x, 5), canvas.width() - 180), min(max(y, 70), canvas.height() - 50))

    roll = rng.random()
    if QApplication.focusWidget() is not canvas:
        user.type("x\n")
        canvas.setFocus()
    elif roll < 0.55:
        user.press(rng.choice(KEYS.split()))
    elif roll < 0.75:
        user.click(canvas, somewhere(), modifiers=rng.choice([NO_KEYS, SHIFT]))
    elif roll < 0.8:
        user.scroll(somewhere(), rng.uniform(-4, 4), Qt.KeyboardModifier.ControlModifier)
    else:
        user.drag(canvas, somewhere(), somewhere())


def test_any_drawing_can_be_undone(user):
    start_with_clinic(user)
    rng, before = random.Random(0), user.document.network
    for _ in range(80):
        act(user, rng)
        validate(user.document.network)
    user.window.finish_typing()
    while user.document.undo_label:
        user.document.undo()
    assert user.document.network == before
