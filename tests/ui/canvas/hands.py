"""What the canvas's tests do with the mouse, and see."""

from PySide6.QtCore import QPointF, Qt

from jtdesk.model.edits.diagram import move_nodes
from tests.networks import clinic

SHIFT = Qt.KeyboardModifier.ShiftModifier


def start_with_clinic(user):
    """In two uneven rows, with room to spare."""
    places = {0: (0, 0), 1: (300, 30), 2: (700, 10), 3: (100, 200), 4: (500, 220)}
    user.start_with(move_nodes(clinic(), places))


def select(user, first, *others):
    user.select(first)
    for label in others:
        user.click(user.canvas, user.title_at(label), modifiers=SHIFT)


def selected(user):
    return {user.document.network.node(key).label for key in user.document.selection.nodes}


def position(user, label):
    return user.document.network.diagram.positions[user.node(label).key]


def colour_at(user, point):
    return user.canvas.grab().toImage().pixelColor(point.toPoint())


def look_of(user, rect):
    """In grey, so that colour alone makes no difference."""
    user.move(user.canvas, QPointF(1, 1))
    image = user.canvas.grab(rect.toRect()).toImage()
    return bytes(
        image.convertToFormat(
            image.Format.Format_Mono, Qt.ImageConversionFlag.ThresholdDither
        ).bits()
    )


def draw_loop(user, label):
    """One drag, out of the card and back into it."""
    start, end = (
        QPointF(user.box(label).right(), user.box(label).center().y()),
        user.title_at(label),
    )
    user.hold(user.canvas, start)
    for at in (start + QPointF(60, -30), end):
        user.move(user.canvas, at)
    user.let_go(user.canvas, end)
    user.settle()


def time_bar(user):
    return user.canvas.parent().time_bar


def slide_to(user, step):
    slider = time_bar(user).slider
    user.click(slider, QPointF(slider.x_of(step), slider.height() / 2))
