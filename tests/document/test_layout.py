import itertools
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from jtdesk.document.selection import Selection
from jtdesk.layout.card_sizes import CARD_SIZE, note_lines, note_size
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.initial_placement import first_layout, rescaled, with_all_placed
from jtdesk.layout.layered import arranged
from jtdesk.layout.movable_items import pieces_of
from jtdesk.model.diagram_layout import Diagram, Note
from jtdesk.model.edits.diagram import group_nodes, move_nodes
from jtdesk.model.errors import CancelledError
from jtdesk.model.progress import Progress
from tests.networks import build, random_field, random_network, yes_no


def overlaps(network, positions=None):
    positions = positions or network.diagram.positions
    cards = [(*positions[node.key], *CARD_SIZE) for node in network.nodes]
    return sum(
        abs(x - u) < (w + s) / 2 and abs(y - v) < (h + t) / 2
        for (x, y, w, h), (u, v, s, t) in itertools.combinations(cards, 2)
    )


def hub(children):
    return build(
        yes_no("Hub", [], 0.5), *(yes_no(f"c{at}", ["Hub"], 0.2, 0.7) for at in range(children))
    )


@pytest.mark.parametrize("network", [random_network(1, 30, (1, 9), 2), hub(60), random_field(1)])
def test_no_cards_overlap_and_arcs_point_down(network):
    positions = arranged(network)
    assert overlaps(network, positions) == 0
    assert all(positions[parent][1] < positions[child][1] for parent, child in network.arcs())


def test_another_tools_picture_is_enlarged_and_keeps_its_shape():
    network = random_network(2, 16)
    tight = {key: (90.0 * (key % 4), 50.0 * (key // 4)) for key in range(15)} | {15: (91, 50)}
    notes = Note(0, "", (90, -200)), Note(1, "", (90, 50))
    result = rescaled(replace(network, diagram=Diagram(tight, notes=notes)))
    positions = result.diagram.positions
    assert overlaps(result) == 0
    assert all(positions[key][0] < positions[key + 1][0] for key in (0, 1, 2, 8, 9, 10))
    above, between = result.diagram.notes
    assert above.centre == pytest.approx((positions[5][0], -4 * positions[5][1]), abs=2)
    assert FreeSpace.of(move_nodes(network, positions)).is_free(
        between.centre, note_size(between), 0
    )


def test_a_picture_made_for_larger_cards_closes_up_and_one_of_ours_stays():
    network = move_nodes(hub(7), {key: (250 * (key % 4), 200 * (key // 4)) for key in range(8)})
    assert first_layout(network, fits_cards=True) == network
    closer = first_layout(network, fits_cards=False)
    assert overlaps(closer) == 0 and closer.diagram.positions[3][0] < 4 * CARD_SIZE[0]


def test_nodes_without_a_place_get_a_free_one():
    network = with_all_placed(move_nodes(hub(20), {0: (7, 7)}))
    assert overlaps(network) == 0
    assert network.diagram.positions[0] == (7, 7)


def test_a_layout_can_be_cancelled():
    stop = Event()
    stop.set()
    with pytest.raises(CancelledError):
        arranged(hub(30), Progress(stop))


def test_no_stranger_is_laid_out_inside_a_group():
    network = group_nodes(group_nodes(random_network(4, 18), range(5)), range(9, 15))
    network = move_nodes(network, arranged(network))
    boxes = [piece.box for piece in pieces_of(network, Selection.of_all(network))]
    assert len(boxes) == 9 and overlaps(network) == 0
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_notes_text_is_wrapped_and_none_of_it_is_lost():
    text = "Ask the site engineer about " + "温" * 30 + " " + "x" * 90 + "\n\nthe end"
    lines = note_lines(text, 160)
    assert "".join(lines) == text.replace("\n", "") and lines[-2:] == ("", "the end")
    assert lines[0] == "Ask the site engineer " and max(map(len, lines)) == 22


def chain(length):
    return build(
        yes_no("0", [], 0.5), *(yes_no(str(at + 1), [str(at)], 0.2, 0.7) for at in range(length))
    )


@pytest.mark.parametrize("view", [(800, 600), (1500, 500), (500, 900)])
@pytest.mark.parametrize("network", [hub(60), chain(90), random_network(3, 300, parents=1)])
def test_the_layout_takes_the_shape_of_the_view(network, view):
    positions = arranged(network, view=view)
    width, height = np.ptp([*positions.values()], axis=0) + CARD_SIZE
    assert width / height == pytest.approx(view[0] / view[1], rel=0.35)
    assert overlaps(network, positions) == 0
