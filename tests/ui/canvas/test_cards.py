"""Small cards, and the card that opens under the pointer."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

import jtdesk
from jtdesk.layout.card_shapes import TITLE_FONT, belief_shapes, face_shapes
from jtdesk.layout.card_sizes import CARD_SIZE
from jtdesk.layout.shapes import NARROWEST, Text
from jtdesk.layout.title_lines import title_lines
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.findings import Is
from jtdesk.model.node import NodeKind
from jtdesk.ui.canvas.paint_shapes import text_width
from tests.networks import build, random_network, yes_no
from tests.shared_data import SHARED, needs_shared
from tests.ui.canvas.hands import selected, start_with_clinic
from tests.ui.canvas.test_view import example, hidden


def many_states(name, count):
    return name, [f"state {k}" for k in range(count)], [], [[1 / count] * count]


def texts(user, label):
    """As the small card paints them. None may be cut short."""
    camera, card = user.canvas.camera, user.card(label)
    size = tuple(side * camera.scale / camera.text_scale for side in CARD_SIZE)
    shapes = [*face_shapes(card.face, size, text_width), *belief_shapes(card, size, text_width)]
    found = [each for each in shapes if isinstance(each, Text)]
    assert all(text_width(t.text, t.font) * NARROWEST <= t.room + 0.01 for t in found), label
    return [each.text for each in found]


def unplaced(seed, count):
    """With long names that differ only at their ends."""
    network = random_network(seed, count, (2, 4), 2)
    nodes = (replace(node, title=f"upper_left_pain_{node.key}") for node in network.nodes)
    return replace(network, nodes=tuple(nodes), diagram=Diagram())


@pytest.mark.parametrize("model", ["chest", "pump", (1, 27), (2, 45), (3, 70)], ids=str)
def test_a_model_opens_whole_with_every_name_and_number(user, model):
    user.window.resize(1366, 768)
    user.start_with(example(model) if isinstance(model, str) else unplaced(*model))
    assert_all_legible(user)


@needs_shared
@pytest.mark.parametrize("name", ["hepar2", "alarm"])
def test_so_does_a_published_network(user, name):
    user.window.resize(1366, 768)
    user.start_with(jtdesk.load(SHARED / "networks" / f"{name}.bif.gz"))
    assert_all_legible(user)


def assert_all_legible(user):
    labels = [node.label for node in user.document.network.nodes]
    assert hidden(user) == [] and user.canvas.camera.is_near
    assert TITLE_FONT.pixels * user.canvas.camera.text_scale >= 10
    assert not any(a.intersects(b) for a, b in itertools.combinations(map(user.box, labels), 2))
    for label in labels:
        shown = texts(user, label)
        assert re.sub("[ -]", "", label) in re.sub("[ -]", "", "".join(shown))
        is_chance = user.node(label).kind is NodeKind.CHANCE
        assert any(each.endswith("%") for each in shown) == is_chance


def test_a_card_shows_the_state_of_interest_and_only_a_cause_is_warm(user):
    make = jtdesk.Builder()
    make.chance("Fever", ["absent", "present"], table=[0.8, 0.2])
    make.chance("Pump", ["working", "failed"], table=[1 - 1.2e-8, 1.2e-8], cause="failed")
    make.chance("Age", ["young", "middle", "old"], table=[0.2, 0.5, 0.3])
    inputs = ["Fever", "Pump"]
    for name, logic in (("Any", "any"), ("All", "all"), ("Two", 2)):
        make.chance(name, ["yes", "no"], inputs, logic=logic)
    user.start_with(make.network())
    assert texts(user, "Fever") == ["Fever", "20%"]
    assert texts(user, "Pump") == ["Pump", "1 in 83 million", "failed"]
    assert texts(user, "Age") == ["Age", "50%", "middle"]
    assert user.card("Pump").colours == ["accent", "cause"]
    assert [texts(user, name)[0] for name in ("Any", "All", "Two")] == ["OR", "AND", "2 of 2"]
    user.click_state("Fever", "absent")
    assert texts(user, "Fever") == ["Fever", "absent"]


def test_any_state_is_one_point_and_one_click_away_in_every_corner(user):
    counts = {"A": 2, "B": 7, "C": 40, "D": 21}
    corners = {0: (0, 0), 1: (900, 0), 2: (0, 700), 3: (900, 700)}
    user.start_with(move_nodes(build(*itertools.starmap(many_states, counts.items())), corners))
    canvas = user.canvas
    for key, (label, count) in enumerate(counts.items()):
        opened, start = user.point_at(label), user.title_at(label)
        assert len(opened.rows) == count and not opened.has_more
        assert QRectF(canvas.rect()).contains(canvas.open_rect(opened.box))
        end = canvas.open_rect(opened.rows[-1]).center()
        for share in np.linspace(0, 1, 12).tolist():
            user.move(canvas, start + (end - start) * share)
            assert canvas.opened == key
        user.click(canvas, end)
        assert user.document.findings[key] == Is(count - 1) and canvas.open_card(key) == opened
        user.click(canvas, end)
        user.move(canvas, user.title_at(label))
        user.click(canvas, user.box(label).center())
        assert selected(user) == {label} and not user.document.findings


def test_states_that_the_view_cannot_hold_are_picked_from_a_list_as_with_the_keyboard(user):
    user.start_with(build(many_states("A", 300)))
    user.click(user.canvas, user.row_at("A", -1))
    user.type("state 299\n")
    assert user.reads("A", "state 299") == "100%"
    user.press("Escape", "Ctrl+PgDown", "O", "Up", "Return")
    assert user.reads("A", "state 298") == "100%"


def test_along_a_row_each_card_opens_once_and_as_soon_as_it_is_reached(user):
    network = build(*(yes_no(f"A rather long name {at}", [], 0.5) for at in range(6)))
    user.start_with(move_nodes(network, {key: (140 * key, 0) for key in range(6)}))
    boxes, seen = [user.box(node.label) for node in network.nodes], []
    for x in range(int(boxes[0].center().x()), int(boxes[-1].center().x()), 4):
        user.move(user.canvas, at := QPointF(x, boxes[0].top() + 12))
        seen.append(user.canvas.opened)
        for key, box in enumerate(boxes):
            assert seen[-1] == key or not box.adjusted(5, 0, -5, 0).contains(at)
    assert [key for key, _ in itertools.groupby(seen) if key is not None] == [*range(6)]


def test_an_open_card_starts_an_arc_and_makes_way_for_renaming(user):
    start_with_clinic(user)
    rect = user.canvas.open_rect(user.point_at("Smoker").box)
    user.drag(user.canvas, QPointF(rect.center().x(), rect.bottom()), user.box("Xray").center())
    assert user.node("Smoker").key in user.node("Xray").parents
    user.point_at("Cancer")
    user.double_click(user.canvas, user.box("Cancer").center())
    assert user.canvas.opened is None
    user.type("Tumour\n")
    assert user.node("Tumour")


def test_new_and_pasted_nodes_land_on_no_arc(user):
    user.start_with(
        move_nodes(
            build(yes_no("A", [], 0.5), yes_no("B", ["A"], 0.2, 0.7)), {0: (0, 0), 1: (500, 0)}
        )
    )
    middle = (user.box("A").center() + user.box("B").center()) / 2
    user.add_node("C", middle.x(), middle.y())
    user.press("Ctrl+D")
    user.press("Ctrl+C")
    user.move(user.canvas, (user.box("A").center() + user.box("B").center()) / 2)
    user.press("Ctrl+V")
    _, _, *added = user.document.network.diagram.positions.values()
    assert len(added) == 3 and all(abs(y) > CARD_SIZE[1] / 2 or not 0 < x < 500 for x, y in added)


@pytest.mark.parametrize("rooms", [(110,), (110, 110), (110, 60)])
@pytest.mark.parametrize(
    "stem", ["choledocholithotomy", "Pressure at the outlet of feed pump ", "温" * 30]
)
def test_titles_that_differ_at_their_ends_are_told_apart(dispatcher, rooms, stem):
    a, b = (title_lines(stem + end, rooms, TITLE_FONT, text_width) for end in "AB")
    assert a != b
    assert all(text_width(t, TITLE_FONT) * NARROWEST <= r for t, r in zip(a, rooms, strict=False))
