"""Arcs run in the gaps between cards."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from jtdesk.document.selection import Selection
from jtdesk.files.examples import EXAMPLES
from jtdesk.files.open_and_save import open_model
from jtdesk.layout.geometry import Geometry
from jtdesk.layout.layered import arranged
from jtdesk.model.edits.diagram import change_groups, group_nodes, move_nodes
from jtdesk.reports.report_kinds import DiagramPicture
from jtdesk.ui.widgets.theme import colours
from tests.networks import build, random_network, yes_no
from tests.shared_data import SHARED, needs_shared
from tests.ui.canvas.hands import colour_at
from tests.ui.report.samples import made

EVERYWHERE = -1e5, -1e5, 1e5, 1e5


def column(between=(0, 150), last=(0, 300), more=0):
    """An arc from A to C, B that may be in its way, and a chain of more arcs far off."""
    specs = [yes_no("A", [], 0.5), yes_no("B", [], 0.5), yes_no("C", ["A"], 0.2, 0.7)]
    for at in range(more):
        specs.append(yes_no(f"n{at}", [specs[-1][0]], 0.2, 0.7))
    places = [(0, 0), between, last, *((0, 1000 + 150 * at) for at in range(more))]
    return move_nodes(build(*specs), dict(enumerate(places)))


def placed(network):
    places = Geometry()
    places.follow(network)
    return places


def traces(places, is_near=True):
    """Points along each arc, by de Casteljau's construction."""
    places.arc_paths.route(EVERYWHERE, is_near)
    paths, t = places.arc_paths.through(EVERYWHERE)[1], np.linspace(0, 1, 101)[:, None, None]

    def along(points):
        while points.shape[1] > 1:
            points = (1 - t) * points[:, :-1] + t * points[:, 1:]
        return points[:, 0]

    def parts(line, route):
        starts = () if route is None else range(0, len(route) - 2, 3)
        return [*(route[at : at + 4] for at in starts), line]

    return [
        np.vstack([along(part[None]) for part in parts(line, route)])
        for line, route in zip(paths.lines, paths.routes, strict=True)
    ]


def crossings(places, is_near=True):
    inside = places.halves[places.shown] - 0.01
    return sum(
        (np.abs(trace[:, None] - places.centres[places.shown]) < inside).all(2).any()
        for trace in traces(places, is_near)
    )


def is_straight_down(trace):
    return np.ptp(trace[:, 0]) < 1e-6


@pytest.mark.parametrize("name", ["chest", "pump"])
def test_no_arc_of_an_example_crosses_a_card(name):
    places = placed(next(each for each in EXAMPLES if each.name == name).load())
    assert len(traces(places)) == len(places.ends) > 20
    assert crossings(places) == 0


@needs_shared
@pytest.mark.parametrize("name", ["hepar2", "alarm", "insurance"])
def test_no_arc_of_an_arranged_public_model_crosses_a_card(name):
    network = open_model(SHARED / "networks" / f"{name}.bif.gz").network
    assert crossings(placed(move_nodes(network, arranged(network)))) == 0


@pytest.mark.parametrize("seed", range(4))
def test_after_arranging_arcs_run_from_a_bottom_to_a_top_and_cross_no_card(seed):
    network = random_network(seed, nodes=40)
    places = placed(move_nodes(network, arranged(network)))
    for trace, (a, b) in zip(traces(places), places.ends, strict=True):
        assert trace[0] == pytest.approx(places.centres[a] + places.halves[a] * (0, 1))
        assert trace[-1] == pytest.approx(places.centres[b] - places.halves[b] * (0, 1))
    assert crossings(places) == 0


@pytest.mark.parametrize("seed", range(4))
def test_arcs_between_scattered_cards_touch_their_own_and_cross_none(seed):
    rng, centres = np.random.default_rng(seed), []
    while len(centres) < 30:
        at = rng.uniform(0, (1300, 800))
        if all((np.abs(at - other) > (144, 80)).any() for other in centres):
            centres.append(tuple(at))
    places = placed(move_nodes(random_network(seed, nodes=30), dict(enumerate(centres))))
    for trace, ends in zip(traces(places), places.ends, strict=True):
        gaps = (np.abs(trace[[0, -1]] - places.centres[ends]) - places.halves[ends]).max(1)
        assert gaps == pytest.approx(0, abs=1e-6)
    assert crossings(places) == 0


@pytest.mark.parametrize("between", [(120, 150), (0, 450), (0, -150), (0, 0), (0, 300)])
def test_an_arc_with_nothing_in_its_way_or_no_way_round_is_straight(between):
    assert is_straight_down(traces(placed(column(between)))[0])


def test_an_arc_along_a_row_goes_round_the_card_between():
    places = placed(column(between=(140, 0), last=(280, 0)))
    assert crossings(places) == 0 and traces(places)[0][:, 1].max() > 40


def test_from_afar_only_a_large_model_has_straight_arcs():
    small, large = placed(column()), placed(column(more=260))
    assert crossings(small, is_near=False) == 0 and not is_straight_down(traces(large)[0])
    assert is_straight_down(traces(large, is_near=False)[0])


def test_a_frame_routes_only_some_arcs_of_a_large_model():
    paths, counts = placed(column(more=260)).arc_paths, []
    while paths.route(EVERYWHERE, is_near=True, is_hurried=True):
        counts.append(paths.through(EVERYWHERE)[1].has_route.sum())
    assert counts[0] < 50 and paths.through(EVERYWHERE)[1].has_route.all()


def test_a_collapsed_group_is_one_obstacle():
    network = column(more=8)
    members = [1, *range(3, 11)]
    network = group_nodes(move_nodes(network, dict.fromkeys(members, (0, 150))), members)
    places = placed(change_groups(network, list(network.diagram.groups_by_key), collapsed=True))
    assert not (np.abs(traces(places)[0] - places.centres[1]) < places.halves[1]).all(1).any()


def test_routes_go_along_when_everything_is_dragged():
    places = placed(column())
    before = traces(places)[0]
    places.shift(Selection((0, 1, 2)), (70, -30))
    assert traces(places)[0] == pytest.approx(before + np.array([70, -30]))


def test_an_arc_gives_way_to_a_dragged_card_and_is_clicked_where_it_is_drawn(user):
    user.start_with(column(between=(300, 150)))
    canvas, start = user.canvas, user.title_at("B")
    end = start - QPointF(290 * canvas.camera.scale, 0)
    user.hold(canvas, start)
    user.move(canvas, (start + end) / 2)
    assert is_straight_down(traces(canvas.places)[0])
    user.move(canvas, end)
    trace = traces(canvas.places)[0]
    assert crossings(canvas.places) == 0
    user.let_go(canvas, end)
    user.move(canvas, QPointF(1, 1))
    on_arc, on_line = (canvas.camera.to_screen(at) for at in (trace[150], (0, 100)))
    assert colour_at(user, on_line) == colours().canvas
    assert any(colour_at(user, on_arc + QPointF(by, 0)) != colours().canvas for by in (-1, 0, 1))
    user.click(canvas, on_arc)
    assert user.document.selection.arcs == ((0, 2),)
    user.click(canvas, on_line)
    assert not user.document.selection
    user.press("Ctrl+Z")
    assert is_straight_down(traces(canvas.places)[0])


def test_an_arc_with_no_way_round_is_seen_on_the_card_that_it_crosses(user):
    user.start_with(column(between=(0, 61), last=(0, 122)))
    on_card = user.canvas.camera.to_screen((0, 58))
    assert colour_at(user, on_card + QPointF(8, 0)) == colours().surface
    assert any(colour_at(user, on_card + QPointF(by, 0)) != colours().surface for by in (-1, 0))


@pytest.mark.usefixtures("dispatcher")
def test_an_export_holds_the_whole_route():
    network = move_nodes(column(between=(10, 150), more=1), {3: (600, 300)})
    image = QImage.fromData(made(DiagramPicture, network, ".png"))
    row = [image.pixelColor(x, 2 * (20 + 30 + 150)) for x in range(image.width())]
    assert 30 < row.index(colours().arc) < 50


def test_an_arc_that_gave_way_comes_back_once_the_dragged_card_has_passed():
    places = placed(column(between=(300, 150)))
    for across, is_in_the_way in ((-150, False), (-300, True), (-320, True), (-600, False)):
        places.shift(Selection((1,)), (across, 0))
        assert is_straight_down(traces(places)[0]) != is_in_the_way and not crossings(places)
