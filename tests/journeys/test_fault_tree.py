"""What a reliability engineer meets: rare events, gates and many causes."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.journeys.recipes import click_cell, define, editor, write_formula
from tests.networks import build, clinic, yes_no
from tests.ui.diagnosis.reader import Reader


@pytest.fixture
def tree(user):
    user.start_with(
        build(
            yes_no("Battery", [], 1e-4),
            yes_no("Fuel", [], 4.4e-4),
            yes_no("Fails", ["Battery", "Fuel"], 1, 1, 1, 0),
        )
    )


def numbers(user, label):
    family = user.document.network.family(user.node(label).key)
    return [each.value for each in family.node.definition.parameters(family)]


def test_a_power_of_ten_needs_its_scale_and_a_rare_belief_keeps_its_digits(user, tree):
    user.fill_table("Battery", "2e-5")
    assert user.card("Battery").beliefs[0] == pytest.approx(1e-4)
    user.press("Escape")
    user.fill_table("Battery", "2e-3%")
    assert user.card("Battery").beliefs[0] == pytest.approx(2e-5)
    assert user.card("Fails").figures == ["0.046%", ">99.9%"]
    user.fill_table("Battery", "2e-7%")
    user.click_cell(0, 0)
    user.press("F2", "Home", "Del")
    user.type("3\n")
    assert user.card("Battery").beliefs[0] == pytest.approx(3e-9)
    define(user, "Fails", "Noisy-OR")
    click_cell(user, 0, 2)
    user.type("1e-3%\n")
    assert numbers(user, "Fails")[0] == pytest.approx(1e-5)


def test_all_selected_nodes_become_causes_in_one_step(user, tree):
    user.select("Battery")
    user.click(user.canvas, user.title_at("Fuel"), modifiers=Qt.KeyboardModifier.ShiftModifier)
    user.press("C", "Return")
    user.turn_to(user.window)
    panel = Reader(user)
    assert panel.lines[1:3] == ["Fuel 0.044%", "Battery 0.010%"]
    user.press("Ctrl+Z")
    assert "Pick a node" in panel.text


def test_a_rare_cause_gets_its_likelihood_ratio(user, tree):
    user.fill_table("Fails", 100, 100, 100, "1e-3%")
    user.select("Fuel")
    user.press("C", "Return")
    user.turn_to(user.window)
    user.click_state("Fails", "yes")
    panel = Reader(user)
    assert "It was 0.044% before any finding." in panel.lines
    assert "likelihood ratio is 9,091" in panel.tip("Fails: yes raises")


def test_going_to_a_gates_number_lets_it_be_typed_over(user, tree):
    define(user, "Fails", "Noisy-OR")
    click_cell(user, 2, 2)
    user.type("90\n")
    user.select("Fails")
    user.press("D", "Ctrl+Shift+Y")
    report = user.window.docks.panels["Sensitivity"]
    top, foot = Reader(user, report), Reader(user, report)
    foot.list = report.curve_list
    top.click("Fails: yes from Fuel")
    user.select("Battery")
    foot.click("Go to this number")
    user.type("80\n")
    assert numbers(user, "Fails") == pytest.approx([0, 1, 0.8])


@pytest.mark.parametrize("kind", ["Noisy-OR", "Ranked", "Interpolated", "Formula"])
def test_every_number_of_a_recipe_has_its_field(user, kind):
    user.start_with(clinic())
    define(user, "Breath", kind)
    if kind == "Formula":
        write_formula(user, "if Cancer = yes then chance(0.9, yes, no) else chance(0.1, yes, no)")
    if kind != "Formula":
        user.push("Percent or probability")
        user.pick("Probability")
    assert len(numbers(user, "Breath")) >= 2
    for position in range(len(numbers(user, "Breath"))):
        user.panel("Table").go_to(user.node("Breath").key, number=position)
        user.type(f"{position + 21}e-2\n")
        assert numbers(user, "Breath")[position] == pytest.approx((position + 21) / 100)


def test_a_gates_new_cause_is_ready_for_its_strength(user, tree):
    define(user, "Fails", "Noisy-OR")
    user.add_node("Controller", 80, 300)
    user.draw_arc("Controller", "Fails")
    user.press("Ctrl+T")
    user.type("80\n")
    assert numbers(user, "Fails") == pytest.approx([0, 1, 1, 0.8])


def test_the_gate_to_blame_takes_the_keyboard(user, tree):
    define(user, "Fails", "Logic")
    user.click_state("Battery", "yes")
    user.click_state("Fails", "no")
    user.push("Show the zero to blame")
    assert QApplication.focusWidget() is editor(user).grid
