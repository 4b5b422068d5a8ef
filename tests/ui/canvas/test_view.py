"""What is in sight when a model opens, and how large."""

from dataclasses import replace
from importlib.resources import files

import pytest
from PySide6.QtCore import QRectF

import jtdesk
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.findings import Case, Is
from jtdesk.ui.canvas.hit import hit_at
from jtdesk.ui.canvas.tips import tip_for
from tests.networks import build, yes_no
from tests.ui.canvas.hands import look_of, start_with_clinic


def example(name):
    return jtdesk.load(files("jtdesk.resources") / "examples" / f"{name}.jtdesk")


def hidden(user):
    """The nodes that are cut off, or lie under a floating control."""
    canvas = user.canvas
    covers = [QRectF(each.geometry()) for each in canvas.floating if each.isVisible()]
    boxes = {node.label: user.box(node.label) for node in user.document.network.nodes}
    return [
        label
        for label, box in boxes.items()
        if not QRectF(canvas.rect()).contains(box) or any(map(box.intersects, covers))
    ]


@pytest.mark.parametrize("name", ["pump", "chest"])
def test_an_example_opens_whole(user, name):
    user.start_with(example(name))
    assert hidden(user) == [] and not user.canvas.overview.isVisible()


def test_from_afar_a_card_shows_what_was_found_and_a_double_click_comes_near(user):
    user.start_with(example("pump"))
    node, looks = user.node("Debris in strainer"), set()
    for state in node.state_keys:
        user.document.toggle(node.key, state)
        user.settle()
        looks.add(look_of(user, user.box(node.label)))
    assert len(looks) == 2 and user.card(node.label).headline == ("no", "100%", 1)
    at = user.title_at("Hot liquid")
    assert "yes: 10.0%" in tip_for(user.canvas, hit_at(user.canvas, at))
    user.double_click(user.canvas, at)
    user.click_state("Hot liquid", "yes")
    assert user.reads("Hot liquid") == "100%"


def test_a_vast_model_opens_on_its_findings_with_the_overview(user):
    network = build(*(yes_no(f"n{at}", [], 0.5) for at in range(9)))
    network = move_nodes(network, {key: (1500 * key, 0) for key in network.index})
    user.start_with(set_findings(network, {6: Is(0)}))
    assert user.canvas.rect().contains(user.box("n6").toRect())
    assert user.canvas.overview.isVisible()


def test_the_caption_of_a_highlight_hides_no_node(user):
    user.start_with(example("asia"))
    user.select("Tuberculosis")
    user.press("Shift+Down")
    assert user.canvas.caption.isVisible() and hidden(user) == []


def test_full_size_grows_with_the_font_and_positions_stay(user):
    start_with_clinic(user)
    user.press("Ctrl+1")
    width, positions = user.box("Smoker").width(), user.document.network.diagram.positions
    user.press("Ctrl+Alt+=", "Ctrl+Alt+=")
    try:
        grown = pytest.approx(1.3 * width, rel=0.05)
        assert user.box("Smoker").width() == grown
        user.press("Ctrl+-", "Ctrl+1")
        assert user.box("Smoker").width() == grown
        assert user.button("100%") and user.document.network.diagram.positions == positions
    finally:
        user.window.menus["usual_text"].trigger()


def test_a_model_that_made_way_for_a_wide_panel_grows_back(user):
    network = build(*(yes_no(f"n{at}", [], 0.5) for at in range(9)))
    network = move_nodes(network, {key: (230 * key, 0) for key in network.index})
    user.start_with(replace(network, cases=tuple(Case(name, {0: Is(0)}) for name in "ABC")))
    user.press("Ctrl+0")
    zoom = user.canvas.camera.zoom
    user.press("Ctrl+Shift+O")
    assert user.canvas.camera.zoom < 0.26 < zoom and hidden(user) == []
    user.press("Ctrl+Shift+D")
    assert user.canvas.camera.zoom == zoom
