from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from jtdesk.model.edits.causes_and_checks import mark_cause
from jtdesk.model.edits.numeric_states import set_values
from jtdesk.model.expectations import Within
from jtdesk.model.findings import Case, Is, IsNot, Likelihood
from jtdesk.text.phrases import percent
from tests.edits import set_rows
from tests.networks import build, clinic, enumerate_beliefs, yes_no

YES, NO = range(2)


def popup():
    return QApplication.activePopupWidget()


def true_belief(name, findings, network=None):
    return enumerate_beliefs(network or clinic(), findings)[0][name]["yes"]


def row_of(view, row):
    return view.visualRect(view.model().index(row, 0))


def names(user):
    return [case.name for case in user.document.network.cases]


def test_a_report_is_entered_by_keyboard_and_edited_as_likelihoods(user):
    user.start_with(clinic())
    user.press("F6", "U")
    user.type("xray\n\t140\n")
    assert "more than 100%" in popup().mistake.text() and not user.document.findings
    user.type("90")
    expected = percent(true_belief("Xray", {"Xray": [0.9, 0.1]}))
    assert f"to {expected}" in popup().remark.text()
    user.press("Return")
    assert user.card("Xray").figures[0] == expected

    user.press("Ctrl+F", "Down", "Home", "F2")
    assert popup().right.text() == "90"
    user.type("\t\t\n\t40\n")
    assert user.document.findings == {4: Likelihood({YES: 0.9, NO: 0.4})}
    assert user.reads("Cancer") == percent(true_belief("Cancer", {"Xray": [0.9, 0.4]}))
    user.click_evidence("Xray", 0)
    assert popup().numbers.isVisible() and popup().numbers.texts == ["90", "40"]
    user.push("Retract", popup())
    assert not user.document.findings


def test_a_hold_from_the_context_menu_outlasts_later_findings(user):
    user.start_with(clinic())
    user.right_click(user.canvas, user.title_at("Smoker"))
    user.pick("Hold the probability at")
    user.type("30\t80\n")
    assert "110%" in popup().mistake.text()
    user.press("Backspace", "Return")
    user.click_evidence("Xray", 0)
    assert user.reads("Smoker") == "30.0%"


def test_a_force_from_the_case_menu_says_nothing_about_causes(user):
    user.start_with(clinic())
    user.select("Breath")
    user.menu("Case", "I force it to be")
    user.press("Return")
    assert (user.reads("Xray"), user.reads("Cancer")) == ("85.0%", "1.9%")


def test_states_are_ruled_out_from_the_evidence_panel(user):
    user.start_with(build(("Colour", ["red", "green", "blue"], [], [[0.5, 0.3, 0.2]])))
    view = user.panel("Evidence").list
    user.click(view.viewport(), QPointF(6, row_of(view, 2).center().y()))
    user.pick("It is not")
    marks = popup().marks
    for row in range(3):
        user.click(marks.viewport(), row_of(marks, row).center())
    user.push("Enter", popup())
    assert "some state" in popup().mistake.text()
    user.press("Up", "Space", "Down", "Space", "Return")
    assert user.document.findings == {0: IsNot(frozenset({0}))}
    assert user.reads("Colour", "green") == "60.0%"


def test_an_impossible_finding_leads_to_its_zero(user):
    user.start_with(build(yes_no("A", [], 0.3), yes_no("B", ["A"], 0.5, 1)))
    user.click_evidence("A", 1)
    user.click_evidence("B", 1)
    user.push("Show the zero to blame")
    assert "“B” given A = no has 0% for “no”" in user.told
    user.type("1\n")
    user.click_evidence("B", 1)
    assert user.reads("B", "no") == "100%"


def test_findings_step_back_and_forward_past_an_edit(user):
    user.start_with(clinic())
    user.click_evidence("Xray", 0)
    user.fill_table("Smoker", 50)
    user.press("F6", "Alt+Left")
    assert not user.document.findings and user.reads("Smoker") == "50.0%"
    user.push("Go forward in the findings")
    assert user.reads("Xray") == "100%"


def test_a_case_is_saved_annotated_updated_duplicated_and_deleted(user):
    user.start_with(clinic())
    user.click_evidence("Xray", 0)
    user.press("Ctrl+B")
    user.type("<b>Ann\n\tSeen on Monday\t")
    panel = user.panel("Cases")
    assert user.document.network.cases == (Case("<b>Ann", {4: Is(YES)}, "Seen on Monday"),)
    assert panel.status.text() == "The findings match “<b>Ann”."
    user.click_state("Smoker", "yes")
    assert panel.status.text() == "Differs from “<b>Ann” in 1 finding."

    user.push("Duplicate the case")
    user.type("<b>Ann\n")
    assert "Another case is called" in user.told
    user.type("Before\n")
    user.push("Update case")
    assert [len(case.findings) for case in user.document.network.cases] == [2, 1]
    user.click(panel.list.viewport(), row_of(panel.list, 1).center())
    assert user.reads("Cancer") == "9.7%" and "match “Before”" in panel.status.text()
    user.press("Del")
    assert names(user) == ["<b>Ann"] and len(user.document.network.nodes) == 5
    user.press(*["Ctrl+Z"] * 4)
    assert names(user) == ["<b>Ann"] and len(user.document.network.cases[0].findings) == 1


def test_a_case_keeps_its_expectations_and_opens_even_if_impossible(user):
    case = Case("Odd", {0: Is(YES), 1: Is(NO)}, expectations=(Within(0, YES, 0.5),))
    user.start_with(replace(build(yes_no("A", [], 0.3), yes_no("B", ["A"], 1, 0)), cases=(case,)))
    user.press("Ctrl+Shift+A", "Return")
    assert "rule out A = yes and B = no" in user.told
    user.click_state("B", "no")
    user.menu("Case", "Update case")
    assert user.document.network.cases == (replace(case, findings={0: Is(YES)}),)


def figures(panel, row):
    line, columns = panel.comparison.rows[row], panel.comparison.columns
    return [c.figure(line).value if c.figure(line) else c.remark for c in columns]


def test_cases_are_compared_and_follow_edits(user):
    network = set_rows(mark_cause(clinic(), 2, YES, True), 4, {1: [0, 1]})
    cases = Case("=1+1", {4: Is(YES)}), Case("Odd", {3: Is(NO), 4: Is(YES)})
    user.start_with(replace(network, cases=cases))
    user.menu("Panels", "Compare")
    panel = user.panel("Compare")

    def expected():
        now = user.document.network
        return [pytest.approx(true_belief("Cancer", f, now)) for f in ({}, {"Xray": "yes"})]

    assert figures(panel, 0) == [*expected(), "impossible"] and "“Odd”" in panel.remark.text()
    user.document.edit("", lambda now: set_rows(now, 0, {0: [0.5, 0.5]}))
    user.settle()
    assert figures(panel, 0)[:2] == expected()

    user.push("Choose the cases")
    user.type("odd\n")
    user.press("Escape", "Escape")
    user.push("Copy the table")
    assert user.told.startswith("Copied the comparison")
    head, line = (each.split("\t") for each in QApplication.clipboard().text().splitlines())
    assert head == ["Node", "State", "Findings now", "'=1+1"]
    assert [float(each.removesuffix("%")) / 100 for each in line[2:]] == expected()
    assert 'sdnum="1033;0;@">=1+1<' in QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()


def test_a_chosen_numeric_node_is_compared_by_its_mean(user):
    network = build(yes_no("Fence", [], 0.5), yes_no("Frogs", ["Fence"], 0.2, 0.9))
    cases = Case("Fenced", {0: Is(YES)}), Case("Open", {0: Is(NO)})
    user.start_with(replace(set_values(network, 1, [10, 110]), cases=cases))
    panel = user.panel("Compare")
    assert "Select the nodes" in panel.remark.text()
    user.push("Choose the nodes")
    user.type("frogs\n")
    user.press("Escape", "Escape")
    assert figures(panel, 0) == pytest.approx([55, 90, 20])
    user.click(panel.tabs, panel.tabs.tabRect(1).center())
    assert panel.chart.isVisible() and panel.chart.model().rowCount() == 4


def test_a_comparison_of_many_nodes_and_cases_keeps_its_choice(user):
    network = build(*(yes_no(f"n{at}", [], 0.25) for at in range(101)))
    cases = tuple(Case(f"Case {at}", {at: Is(YES)}) for at in range(30))
    user.start_with(replace(network, cases=cases))
    user.canvas.setFocus()
    user.press("Ctrl+A")
    panel = user.panel("Compare")
    assert len(panel.comparison.rows) == 300 and "first 100" in panel.remark.text()
    panel.comparison.choose_cases(range(1, 30))
    user.press("Ctrl+Shift+A", "Del")
    assert [each.title for each in panel.comparison.columns[1:]] == [c.name for c in cases[1:]]
    assert figures(panel, 3 * 2 + 1) == pytest.approx([0.25, 0.25, 1] + [0.25] * 27)


def test_a_comparison_says_when_a_case_rests_on_an_unfinished_table(user):
    user.press("Ctrl+N")
    user.add_node("Rain", 200, 100)
    user.press("Ctrl+B", "Return")
    user.select("Rain")
    panel = user.panel("Compare")
    assert "provisional" in panel.remark.text()
    user.fill_table("Rain", 30)
    assert not panel.remark.text() and figures(panel, 1) == pytest.approx([0.3, 0.3])


def test_states_are_ruled_out_by_typing_and_accents_can_be_left_off(user):
    user.start_with(build(("Ménière", ["mild", "marked", "severe"], [], [[0.2, 0.3, 0.5]])))
    user.press("Ctrl+F")
    user.type("meniere not sev\n")
    assert user.document.findings == {0: IsNot(frozenset({2}))}
    assert user.reads("Ménière", "mild") == "40.0%"
    user.type("meniere not mi\n")
    assert user.document.findings == {0: IsNot(frozenset({0, 2}))}
    user.type("meniere not ma\n")
    assert user.document.findings == {0: IsNot(frozenset({1}))}
    user.press("Ctrl+K")
    user.type("meniere\n")
    assert user.document.selection.node == 0
