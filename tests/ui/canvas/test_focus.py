"""The focus view shows a part of a large model, and changes nothing by doing so."""

from dataclasses import astuple
from itertools import compress

import pytest
from PySide6.QtCore import QPointF, QRectF

from jtdesk.layout.layered import WHOLE_ZOOM, arranged
from jtdesk.model.edits.causes_and_checks import mark_causes
from jtdesk.model.edits.diagram import move_nodes
from tests.networks import build, yes_no
from tests.ui.canvas.hands import position, selected, start_with_clinic


def workshop(faults=80):
    """Each fault has a sign, which the next fault can also cause. Later faults are likelier."""
    specs = [yes_no(f"F{at}", [], 0.001 * (at + 1)) for at in range(faults)]
    for at in range(faults - 1):
        specs.append(yes_no(f"S{at}", [f"F{at}", f"F{at + 1}"], 0.9, 0.8, 0.8, 0.001))
    network = build(*specs)
    causes = {(node.key, node.states[0].key) for node in network.nodes[:faults]}
    return move_nodes(mark_causes(network, causes, True), arranged(network))


def shown(user):
    places = user.canvas.places
    return {node.label for node in compress(places.network.nodes, places.shown)}


def said(user):
    return user.window.diagram.focus_bar.line.accessibleName()


def go_to(user, label):
    user.press("Ctrl+K")
    user.type(f"{label}\n")
    user.canvas.setFocus()


@pytest.fixture
def focused(user):
    user.start_with(workshop())
    go_to(user, "F40")
    user.press("Z")
    return user


def test_it_is_offered_only_for_a_model_that_cannot_be_read_whole(user):
    start_with_clinic(user)
    assert user.window.diagram.focus_bar.isHidden()
    user.start_with(workshop())
    assert said(user).startswith("Too large to read whole")
    user.push("Show causes and findings", user.window.diagram.focus_bar)
    assert {"F79", "F78"} <= shown(user) and not {"F0", "S0"} & shown(user)


def test_a_neighbourhood_is_shown_walked_and_left_without_a_trace(user):
    user.start_with(workshop())
    go_to(user, "F40")
    network, camera = user.document.network, astuple(user.canvas.camera)
    user.press("Z")
    assert shown(user) == {"F39", "F40", "F41", "S39", "S40"}
    assert said(user) == "154 nodes hidden Showing F40 and its neighbours. Beliefs use all nodes."
    user.drag(user.canvas, user.title_at("F40"), user.title_at("F40") + QPointF(60, 60))
    user.press("Left", "Esc")
    assert len(shown(user)) == 159 and astuple(user.canvas.camera) == camera
    user.press("Z")
    user.select("F41")
    user.push("Show around F41", user.window.diagram.focus_bar)
    assert shown(user) == {"F40", "F41", "F42", "S40", "S41"}
    go_to(user, "S7")
    assert shown(user) == {"F7", "F8", "S7"}
    user.push("Show all (Esc)", user.window.diagram.focus_bar)
    assert QRectF(user.canvas.rect()).contains(user.box("S7"))
    assert user.document.network is network


def test_pages_show_every_cause_once_and_legibly(user):
    user.start_with(workshop())
    user.menu("View", "Focus and highlight", "Show only causes and findings")
    seen = []
    for _ in range(user.canvas.focus.part.pages):
        assert user.canvas.camera.zoom >= WHOLE_ZOOM
        for label in shown(user):
            assert QRectF(user.canvas.rect()).contains(user.box(label))
        seen += shown(user)
        user.canvas.setFocus()
        user.press("PgDown")
    assert sorted(seen) == sorted(f"F{at}" for at in range(80))


def test_a_finding_moves_no_card_under_the_pointer(user):
    user.start_with(workshop())
    user.push("Show causes and findings", user.window.diagram.focus_bar)
    before = {label: user.box(label) for label in shown(user)}
    user.click(user.canvas, user.row_at("F79", 1))
    assert user.node("F79").key in user.document.findings
    assert {label: user.box(label) for label in shown(user)} == before


def test_a_finding_on_a_hidden_node_comes_into_view_with_its_causes(user):
    user.start_with(workshop())
    user.push("Show causes and findings", user.window.diagram.focus_bar)
    user.press("Ctrl+E")
    user.type("S3 yes\n")
    assert {"S3", "F3", "F4"} <= shown(user)
    assert user.box("S3").top() > user.box("F3").bottom()


def test_a_node_added_in_focus_is_shown_and_stored_on_free_ground(focused):
    before = focused.document.network.diagram.positions
    focused.add_node("New", 30, 30)
    assert {"New", "F40"} <= shown(focused) and len(shown(focused)) == 6
    x, y = position(focused, "New")
    assert all(abs(x - at[0]) >= 128 or abs(y - at[1]) >= 60 for at in before.values())
    assert before.items() <= focused.document.network.diagram.positions.items()
    focused.press("Ctrl+Z")
    assert len(shown(focused)) == 5


def test_deleting_a_neighbour_keeps_the_view_and_deleting_its_centre_ends_it(focused):
    box = focused.box("F40")
    focused.select("S39")
    focused.press("Delete")
    assert shown(focused) == {"F39", "F40", "F41", "S40"} and focused.box("F40") == box
    focused.select("F40")
    focused.press("Delete")
    assert len(shown(focused)) == 157


def test_hidden_nodes_are_never_selected(focused):
    canvas = focused.canvas
    focused.drag(canvas, QPointF(2, 2), QPointF(canvas.width() - 2, canvas.height() - 60))
    assert selected(focused) == shown(focused) and len(shown(focused)) == 5
    focused.press("Ctrl+A")
    assert len(shown(focused)) == 159


def test_making_a_group_shows_the_whole_diagram(focused):
    focused.drag(focused.canvas, QPointF(2, 2), QPointF(focused.canvas.width() - 2, 400))
    focused.press("Ctrl+G")
    assert len(shown(focused)) == 159
