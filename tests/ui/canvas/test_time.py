"""Drawing time, and moving through it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import jtdesk
from jtdesk.engine.options import InferenceSettings
from jtdesk.layout.arc_routing import curves_of, points_on
from jtdesk.layout.initial_placement import first_layout
from jtdesk.layout.shapes import Line, Polygon
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.node import Clone
from jtdesk.model.progress import Progress
from jtdesk.model.timeline import Timeline
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.snapshot import Snapshot
from jtdesk.ui.widgets.time_pickers import timeline_choices
from tests.temporal import forward_backward, wear
from tests.ui.canvas.hands import selected, slide_to, start_with_clinic, time_bar


def on_arc(user, parent, child):
    places = user.canvas.places
    arcs, paths = places.arc_paths.through(user.canvas.in_sight())
    wanted = user.node(parent).key, user.node(child).key
    route = paths.routes[[places.arc(at) for at in arcs].index(wanted)]
    return user.canvas.camera.to_screen(points_on(curves_of(route))[0, 12].tolist())


def parents(user, label):
    return [each.label for each in user.document.network.family(user.node(label).key).parents]


def test_cards_show_the_step_of_the_slider_and_a_curve_of_all_steps(user):
    user.start_with(wear())
    slide_to(user, 4)
    user.click_state("Sign", "yes")
    bar, (_, smoothed) = time_bar(user), forward_backward(6, {4: 0})
    assert bar.slider.marked == {4} and bar.caption.text() == "Month 4 of 0\N{EN DASH}5"
    answer = user.document.answer
    user.press(",", ",", ",", ".")
    assert user.document.answer.stamp is answer.stamp and user.card("Sign").face.kind is None
    card = user.card("Wear")
    assert card.beliefs == pytest.approx(smoothed[2])
    assert card.sparkline.heights == pytest.approx([each[0] for each in smoothed])
    assert card.sparkline.now == pytest.approx((0.4, smoothed[2][0]))
    assert user.card("Sign").sparkline.found == {0.8}
    assert user.card("Duty").face.is_static and user.card("Duty").sparkline is None

    user.push("As known then")
    filtered = [forward_backward(6, {4: 0} if at >= 4 else {})[1][at][0] for at in range(6)]
    assert user.card("Wear").beliefs[0] == pytest.approx(filtered[2])
    assert user.card("Wear").sparkline.heights == pytest.approx(filtered)


def test_clones_are_out_of_sight_and_lead_to_their_original(user):
    user.start_with(wear())
    user.canvas.setFocus()
    user.press("Ctrl+A")
    assert selected(user) == {"Duty", "Wear", "Sign"} and user.canvas.places.shown.sum() == 3
    assert user.panel("All nodes").view.cells.row_count == 4
    outline = user.panel("Outline").list
    outline.toggle(user.node("Wear").key)
    spoken = [outline.spoken(each) for each in outline.rows]
    assert "Arc from Wear (month before) to Wear" in spoken
    assert any(each.startswith("Table, first month") for each in spoken)
    assert not any(each.startswith("Wear (") for each in spoken)

    first = user.document.network.clones[Clone(user.node("Wear").key, 0)]
    user.document.select([first.key])
    table = user.panel("Table")
    assert selected(user) == {"Wear"} and table.steps.currentIndex() == 0
    assert table.view.cells.family.node.key == first.key
    user.push("Add state", table)
    user.type("broken\n")
    assert user.node("Wear").state_names == ("yes", "no", "broken")


def test_clones_get_no_place():
    network = first_layout(replace(wear(), diagram=Diagram()), fits_cards=True)
    assert {network.node(key).name for key in network.diagram.positions} == {"Duty", "Wear", "Sign"}


def test_a_loop_is_selected_and_deleted_like_any_arc(user):
    user.start_with(wear())
    user.click(user.canvas, on_arc(user, "Wear (month before)", "Wear"))
    user.press("Del")
    assert parents(user, "Wear") == ["Duty"] and not user.document.network.clones
    user.press("Ctrl+Z")
    assert [*user.canvas.places.labels.values()] == ["month before"]


def test_an_arc_that_would_close_a_loop_is_offered_from_the_step_before(user):
    start_with_clinic(user)
    old = user.document.network
    parent, child = (old.node(key).label for key in next(old.arcs()))
    assert not time_bar(user).isVisible()
    user.draw_arc(child, parent)
    user.push("Draw it from the step before")
    user.type("7 days\n")
    assert f"{child} (day before)" in parents(user, parent) and time_bar(user).isVisible()
    user.press("Ctrl+Z")
    assert user.document.network == old and not time_bar(user).isVisible()


def test_an_arc_is_delayed_and_keeps_its_table(user):
    user.start_with(wear())
    table = user.node("Sign").definition.probabilities.tolist()
    user.click(user.canvas, on_arc(user, "Wear", "Sign"))
    for expected in ("Wear (month before)", "Wear"):
        user.press("T")
        assert parents(user, "Sign") == [expected]
        assert user.node("Sign").definition.probabilities.tolist() == table


def test_a_slip_from_the_edge_into_the_card_makes_no_time(user):
    start_with_clinic(user)
    box = user.box(user.document.network.nodes[0].label)
    user.drag(user.canvas, QPointF(box.center().x(), box.bottom()), box.center())
    assert QApplication.activePopupWidget() is None


def test_removing_time_says_what_it_drops(user):
    user.start_with(wear())
    slide_to(user, 4)
    user.click_state("Sign", "yes")
    user.select("Sign")
    old = user.document.network
    user.menu("Time", "Outside time")
    assert user.node("Sign").is_static and "1 finding of later steps" in user.told
    user.press("Ctrl+Z")
    user.menu("Time", "Number and name")
    user.type("remove\n")
    assert user.document.network.timeline is None
    assert "1 finding of later steps, 1 arc from an earlier step" in user.told
    user.press("Ctrl+Z")
    assert user.document.network == old


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("24 months", Timeline(24, "month")),
        ("1,000 engine hours", Timeline(1000, "engine hour")),
        ("3 pass", Timeline(3, "pass")),
        ("5 batches", Timeline(5, "batch")),
        ("8", Timeline(8, "week")),
        ("0", None),
        ("10001 days", None),
        ("2.5 years", None),
        ("months", None),
    ],
)
def test_typed_steps(typed, expected):
    assert timeline_choices(Timeline(4, "week"), typed)[0].value == expected


def test_focus_groups_and_pictures_cope_with_clones(user):
    user.start_with(wear())
    user.select("Wear")
    user.press("Z")
    assert len(user.canvas.focus.part.keys) == 3
    user.press("Escape", "Ctrl+Shift+L", "Ctrl+A", "Ctrl+G", "Return", "G")
    network = user.document.network
    assert len(network.diagram.positions) == len(network.diagram.groups[0].nodes) == 3
    assert network.diagram.groups[0].collapsed
    assert not len(user.canvas.places.arc_paths.through(user.canvas.in_sight())[0])
    picture = wear()._repr_svg_()
    assert "month before" in picture and "outside time" in picture and "(first" not in picture


def test_a_delayed_arc_that_is_moved_stays_delayed(user):
    user.start_with(wear())
    user.drag(user.canvas, on_arc(user, "Wear (month before)", "Wear"), user.title_at("Sign"))
    assert parents(user, "Wear") == ["Duty", "Sign (month before)"]
    assert user.document.selection.arcs[0][0] == user.node("Sign (month before)").key


@pytest.mark.parametrize(
    ("parent", "dashes", "heads"), [("Rain", 1, 2), ("Rain@-1", 1, 3), (None, 0, 1)]
)
def test_an_arc_into_a_decision_is_dashed_and_a_delayed_one_has_two_heads(parent, dashes, heads):
    build = jtdesk.Builder(steps=2)
    build.chance("Rain", ["yes", "no"], table=[0.5, 0.5], position=(0, 0))
    build.decision("Act", ["go", "stay"], [parent] if parent else [], position=(0, 150))
    build.utility("Gain", ["Act"], [1, 0], position=(0, 300))
    drawing = Drawing(Snapshot(build.network(), {}, "", InferenceSettings(), Progress()))
    shapes = [shape for _, _, some in drawing.items(lambda *_: 9) for shape in some]
    assert sum(isinstance(s, Line) and s.is_dashed for s in shapes) == dashes
    assert sum(isinstance(s, Polygon) and s.colour.name == "arc" for s in shapes) == heads
