"""Three models built from nothing, with every action counted.

An action is a click, a double-click, a drag, a key chord, or one typed entry with its Enter.
"""

import itertools
import math

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt

from tests.ui.canvas.hands import draw_loop, slide_to

SHIFT = Qt.KeyboardModifier.ShiftModifier
AND, OR, VOTE, NOISY_OR = "Ctrl+Alt+A", "Ctrl+Alt+O", "Ctrl+Alt+V", "Ctrl+Alt+N"

EVENTS = {
    "Battery A flat": "2e-2",
    "Battery B flat": "3e-2",
    "Charger dead": "1e-2",
    "Main fuse blown": "2e-3",
    "Tank empty": "4e-3",
    "Filter blocked": "6e-3",
    "Lift pump 1": "5e-2",
    "Lift pump 2": "4e-2",
    "Pickup 1": "7e-2",
    "Pickup 2": "8e-2",
    "Pickup 3": "9e-2",
    "Controller": "1e-3",
    "Starter motor": "5e-3",
    "Solenoid": "3e-3",
    "Air start": "1e-1",
    "Breaker stuck": "8e-4",
}
GATES = {
    "Both batteries": (AND, "Battery A flat", "Battery B flat"),
    "No charge": (AND, "Both batteries", "Charger dead"),
    "No DC power": (OR, "No charge", "Main fuse blown"),
    "Both pumps": (AND, "Lift pump 1", "Lift pump 2"),
    "No fuel": (OR, "Tank empty", "Filter blocked", "Both pumps"),
    "No speed signal": (VOTE, "Pickup 1", "Pickup 2", "Pickup 3"),
    "No control": (OR, "No speed signal", "Controller"),
    "No electric start": (OR, "Starter motor", "Solenoid"),
    "No cranking": (AND, "No electric start", "Air start"),
    "No start": (OR, "No DC power", "No fuel", "No control", "No cranking"),
    "No supply": (OR, "No start", "Breaker stuck"),
}

CLINIC = {
    "Smoker": ((), [25]),
    "Over 65": ((), [30]),
    "COPD": (("Smoker",), [20, 2]),
    "Pneumonia": (("Over 65",), [8, 3]),
    "Heart failure": (("Smoker", "Over 65"), [18, 4, 12, 1]),
    "Cough": (("COPD", "Pneumonia"), [10, 70, 85]),
    "Breathless": (("COPD", "Pneumonia", "Heart failure"), [5, 75, 50, 80]),
    "Fever": (("Pneumonia",), [78, 4]),
    "Crackles": (("Pneumonia", "Heart failure"), [3, 60, 55]),
    "Low FEV1": (("COPD",), [92, 6]),
    "Shadow on X-ray": (("Pneumonia",), [88, 5]),
    "Raised BNP": (("Heart failure",), [90, 15]),
}
"""Percentages of yes: row by row, or for a noisy-OR the leak and then each strength."""
NOISY = {"Cough", "Breathless", "Crackles"}
DISEASES = ["COPD", "Pneumonia", "Heart failure"]


@pytest.fixture
def actions(user, monkeypatch):
    """A list of all that the user does. Letters count with the Enter that follows them."""
    done = []

    def counted(name, act):
        def run(*details, **options):
            done.extend(details if name == "press" else [name])
            act(*details, **options)

        return run

    user._size = 1366, 768
    user.turn_to(user.window)
    for name in ("click", "double_click", "drag", "scroll", "press"):
        monkeypatch.setattr(user, name, counted(name, getattr(user, name)))
    user.press("Ctrl+N")
    return done


def in_sight(user, *labels):
    if not all(QRectF(user.canvas.rect()).contains(user.box(label)) for label in labels):
        user.press("Ctrl+0")


def select(user, first, *others):
    in_sight(user, first, *others)
    user.select(first)
    for label in others:
        user.click(user.canvas, user.title_at(label), modifiers=SHIFT)


def marked(user):
    nodes = user.document.network.nodes
    causes = [(n.label, state.label) for n in nodes for state in n.states if state.is_cause]
    return causes, [node.label for node in nodes if node.check]


def beliefs(user):
    return {node.label: user.document.answer.of(node)[0] for node in user.document.network.nodes}


def test_a_fault_tree_of_27_nodes_takes_150_actions_at_most(user, actions):
    user.press("Ctrl+Shift+I")
    user.type("".join(f"{name}\n" for name in EVENTS))
    user.press("Ctrl+Home", "Right", "Right")
    user.type("".join(f"{prior}\n" for prior in EVENTS.values()))
    user.press("Ctrl+Home", "Right", "Right", "Right", "Ctrl+Shift+Down", "Space")
    user.press("Escape", "Escape")
    for name, (key, *inputs) in GATES.items():
        select(user, *inputs)
        user.press(key)
        user.type(f"2\n{name}\n" if key == VOTE else f"{name}\n")
    user.press("Ctrl+L")

    chances = {name: float(prior) for name, prior in EVENTS.items()}
    for name, (key, *inputs) in GATES.items():
        # No event feeds two gates, so the inputs of each are independent.
        least = {AND: len(inputs), OR: 1, VOTE: 2}[key]
        chances[name] = sum(
            math.prod(
                chances[n] if on else 1 - chances[n] for n, on in zip(inputs, row, strict=True)
            )
            for row in itertools.product((0, 1), repeat=len(inputs))
            if sum(row) >= least
        )
    assert beliefs(user) == pytest.approx(chances, rel=1e-9)
    assert marked(user) == ([(name, "yes") for name in EVENTS], [])
    assert "Provisional" not in user.status
    print(f"{len(actions)} actions")
    assert len(chances) == 27 and len(actions) <= 150


def test_a_clinical_model_of_12_nodes_takes_90_actions_at_most(user, actions):
    for name, (parents, numbers) in CLINIC.items():
        if parents:
            select(user, *parents)
            user.press(NOISY_OR if name in NOISY else "E")
            user.type(f"{name}\n")
        else:
            user.add_node(name, 250 + 300 * len(user.document.network.nodes), 60)
        user.type("".join(f"{number}\n" for number in numbers))
    select(user, *DISEASES)
    user.press("C", "Return")
    user.turn_to(user.window)
    checks = list(CLINIC)[5:]
    select(user, *checks)
    user.press("K", "Ctrl+L")

    def chance(name, world):
        parents, numbers = CLINIC[name]
        if name in NOISY:
            acting = [numbers[0], *itertools.compress(numbers[1:], map(world.get, parents))]
            return 1 - math.prod(1 - each / 100 for each in acting)
        rows = list(itertools.product((True, False), repeat=len(parents)))
        return numbers[rows.index(tuple(map(world.get, parents)))] / 100

    expected = dict.fromkeys(CLINIC, 0)
    for row in itertools.product((True, False), repeat=5):
        world = dict(zip(CLINIC, row, strict=False))
        weight = math.prod(
            chance(n, world) if on else 1 - chance(n, world) for n, on in world.items()
        )
        for name in CLINIC:
            expected[name] += weight * chance(name, world)
    assert beliefs(user) == pytest.approx(expected, rel=1e-9)
    assert marked(user) == ([(name, "yes") for name in DISEASES], checks)
    assert "Provisional" not in user.status
    print(f"{len(actions)} actions")
    assert len(actions) <= 90


def test_two_years_of_wear_take_under_25_actions(user, actions):
    user.add_node("Worn", 300, 100)
    draw_loop(user, "Worn")
    actions.append("drag")
    user.type("24 months\n")
    box = user.box("Worn")
    edge = QPointF(box.center().x(), box.bottom())
    user.drag(user.canvas, edge, edge + QPointF(0, 110))
    user.type("Noise\n")
    user.type("80\n10\n")
    user.select("Worn")
    user.type("100\n5\n")
    tabs = user.panel("Table").steps
    assert [tabs.tabText(at) for at in (0, 1)] == ["First month (unfinished)", "Each later month"]
    assert user.card("Worn").face.is_unfinished
    user.click(tabs, tabs.tabRect(0).center())
    user.click_cell(0, 0)
    user.type("2\n")
    slide_to(user, 10)
    user.click_state("Noise", "yes")

    worn = 1 - 0.98 * 0.95**10
    expected = 0.8 * worn / (0.8 * worn + 0.1 * (1 - worn))
    assert user.card("Worn").beliefs[0] == pytest.approx(expected)
    assert user.status.startswith("Exact") and "2 nodes" in user.status
    assert user.document.network.timeline.steps == 24
    assert len(actions) == 17
