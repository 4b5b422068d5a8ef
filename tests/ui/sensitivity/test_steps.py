import pytest

from jtdesk.document.shown_step import Moment
from tests.temporal import forward_backward, wear
from tests.ui.sensitivity.test_sensitivity_panel import opened


def test_the_panel_and_the_tints_follow_the_step(user):
    user.start_with(wear())
    top, _ = opened(user)
    assert top.lines[1] == "Wear (month 0) 4.4%"
    user.document.show(Moment(3))
    user.settle()
    assert top.lines[1] == f"Wear (month 3) {forward_backward(6, {})[1][3][0]:.0%}"
    assert user.document.highlight.tints.keys() == {user.node(n).key for n in ("Duty", "Wear")}
    top.click("Wear (first month) = yes")
    assert user.panel("Sensitivity").queries.curve.value.parameter.uses == 1


def test_an_expectation_at_the_shown_step_is_mended_in_the_shared_table(user):
    user.start_with(wear())
    user.document.show(Moment(4))
    user.press("Shift+F9")
    user.type("wear yes\n40\n")
    panel, before = user.panel("Expectations"), user.node("Wear").definition
    assert "Wear (month 4) = yes is at least 40%" in panel.list.spoken(panel.list.rows[0])
    user.document.show(Moment(0))
    user.settle()
    user.press("F9")
    assert user.document.moment.step == 4
    user.press("Down", "Return")
    assert user.node("Wear").definition is not before
    assert panel.tab_text == "Expectations ✓"


def test_a_number_of_the_first_step_leads_to_its_own_table(user):
    user.start_with(wear())
    _, foot = opened(user)
    user.settle()
    assert foot.lines[0] == "Wear (first month) = yes when Duty = heavy"
    foot.click("Go to this number")
    assert user.table_row(0)[:2] == ["heavy", "10%"]


def test_a_delayed_arc_has_a_strength(user):
    user.start_with(wear())
    strengths = user.canvas.strengths
    strengths.query.want(True)
    user.settle()
    node = user.node("Wear")
    assert strengths.of((node.parents[1], node.key)) == pytest.approx(0.3 * 0.75 + 0.7 * 0.85)
