from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from jtdesk.document.highlight import Highlight
from jtdesk.document.update import Update
from jtdesk.inference.solution import Solution
from jtdesk.lowering.beliefs import Beliefs, Layout
from jtdesk.model.findings import Force, Hold, Is, IsNot, Likelihood
from jtdesk.ui.canvas.hit import Hit, Region
from jtdesk.ui.canvas.tooltips import tip_for
from jtdesk.ui.widgets.theme import colours
from tests.networks import build, yes_no
from tests.ui.canvas.hands import colour_at, look_of, start_with_clinic


def test_each_kind_of_finding_looks_different_without_colour_and_a_force_cuts_arcs(user):
    start_with_clinic(user)
    user.press("Ctrl+1")
    user.canvas.reveal(4)
    left, right = user.box("Breath"), user.box("Xray")
    between = QRectF(left.topRight() + QPointF(4, 0), right.bottomLeft() - QPointF(4, 0))
    cards, arcs = [], []
    for finding in (Is(0), IsNot(frozenset([1])), Likelihood({0: 1}), Hold({0: 1}), Force(0)):
        user.document.propose("Enter", {4: finding})
        user.settle()
        cards.append(look_of(user, right))
        arcs.append(user.canvas.grab(between.toRect()).toImage())
    assert len(set(cards)) == 5 and arcs[0] == arcs[3] != arcs[4]


def test_a_numeric_node_shows_its_mean_and_a_compact_one_names_its_state(user):
    (dose, other) = build(yes_no("Dose", [], 0.5), yes_no("Other", [], 0.2)).nodes
    states = tuple(replace(state, value=10.0 + 4 * state.key) for state in dose.states)
    user.start_with(replace(build(), nodes=(replace(dose, states=states, unit="mg"), other)))
    assert user.card("Dose").summary == ("mean", "12.0 ± 2.0 mg")
    assert user.card("Other").headline == (0, "", "20%", True)
    user.select("Other")
    user.press("B", "Shift+C")
    user.pick("Red")
    assert user.card("Other").headline == (0, "yes", "20%", False)
    tint = colour_at(user, user.box("Other").topLeft() + QPointF(90, 8))
    assert tint.red() > tint.green() + 20


def test_estimates_are_marked_and_show_their_errors(user):
    user.start_with(build(yes_no("A", [], 0.4)))
    looks = {look_of(user, user.box("A"))}
    for errors in (None, np.array([0.1, 0.1])):
        solution = Solution(np.array([0.4, 0.6]), None, False, (), errors)
        beliefs = Beliefs(Layout({}, {0: slice(0, 2)}), solution)
        user.document.answer = replace(user.document.answer, beliefs=beliefs)
        user.document.notify(Update.BELIEFS)
        looks.add(look_of(user, user.box("A")))
    assert len(looks) == 3 and user.card("A").figures == ["≈40%", "≈60%"]
    assert "≈40% ± 20" in tip_for(user.canvas, Hit(Region.STATE, 0, 0))


def test_a_marked_state_shows_however_unlikely(user):
    user.start_with(build(("A", [f"s{k}" for k in range(20)], [], [[k / 190 for k in range(20)]])))
    user.document.light(Highlight("", states={0: 1}))
    assert user.card("A").headline[:3] == (1, "s1", "0.53%")


def test_relatives_are_highlighted_by_key(user):
    start_with_clinic(user)
    user.select("Cancer")
    for key, lit in (("Shift+Up", {0, 2}), ("Shift+Down", {2, 3, 4}), ("Shift+B", {0, 1, 2, 3})):
        user.press(key)
        assert user.document.highlight.lit == lit
    assert user.document.undo_label is None


def test_arcs_widen_with_their_influence_and_follow_the_tables(user):
    start_with_clinic(user)

    def thickness():
        middle = (user.box("Breath").center() + user.box("Xray").center()) / 2
        image = user.canvas.grab().toImage()
        column = (image.pixelColor((middle + QPointF(0, y)).toPoint()) for y in range(-9, 10))
        return sum(colour != colours().canvas for colour in column)

    plain = thickness()
    user.press("W")
    assert user.canvas.strengths.of((3, 4)) == pytest.approx(0.83) and thickness() > plain + 1
    user.fill_table("Xray", 3)
    assert user.canvas.strengths.of((3, 4)) == pytest.approx(0.01) and thickness() <= plain
