import pytest

from jtdesk.model.edits.nodes import remove_nodes
from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import TooWideError
from jtdesk.model.table import Table
from jtdesk.ui.sensitivity import queries
from tests.edits import set_rows
from tests.networks import clinic, random_field
from tests.ui.diagnosis.reader import Reader, asia


def opened(user):
    user.press("Ctrl+Shift+Y")
    report = user.window.docks.panels["Sensitivity"]
    top, foot = Reader(user, report), Reader(user, report)
    foot.list = report.curve_list
    return top, foot


@pytest.fixture
def sheets(user):
    user.start_with(asia())
    user.click_state("Smoker", "yes")
    top, foot = opened(user)
    user.click_state("Short of breath", "yes")
    return top, foot


def test_the_tornado_and_the_curve_follow_clicks(user, sheets):
    top, foot = sheets
    assert top.lines[:2] == ["Highest-ranked cause", "Bronchitis 88%"]
    assert "Bronchitis = yes when Smoker = yes 60%: at 42.9%, 78.6%; at 75%, 93.6%" in top.lines
    assert foot.lines[0] == "Bronchitis = yes when Smoker = yes"
    top.click("Lung cancer = yes")
    assert foot.lines[0] == "Lung cancer = yes when Smoker = yes"
    assert foot.lines[2].endswith("Lung cancer ranks first.")
    top.click("If one")
    user.type("anything\n")
    assert "Bronchitis = yes when Smoker = yes 60%: at 0%, 0%; at 100%, 100%" in top.lines
    assert not user.document.history.is_modified


def test_going_to_a_number_and_passing_its_turn_changes_the_leader(user, sheets):
    top, foot = sheets
    turn = user.panel("Sensitivity").queries.curve.value.below.value
    foot.click("Go to this number")
    key, view = user.node("Bronchitis").key, user.panel("Table").view
    assert user.document.selection.node == key
    assert view.cursor_cell == (0, view.cells.state_columns.start)
    top.click("Follow the highest-ranked cause again")
    for value, leader in ((turn + 1e-6, "Bronchitis"), (turn - 1e-6, "Lung cancer")):
        user.document.edit("Edit", lambda n, x=value: set_rows(n, key, {0: (x, 1 - x)}))
        user.settle()
        assert top.lines[1].startswith(leader)


def test_tints_last_while_the_panel_is_seen_and_wanted(user, sheets):
    top, document = sheets[0], user.document
    tints = document.highlight.tints
    assert tints[user.node("Bronchitis").key] == 1
    assert user.node("Abnormal X-ray").key not in tints
    user.press("Escape")
    user.click_state("Abnormal X-ray", "yes")
    assert document.highlight is None
    top.click("Tint the nodes")
    assert document.highlight.caption == "Tinted by effect on Lung cancer"
    document.edit("Delete", lambda n: remove_nodes(n, [user.node("Abnormal X-ray").key]))
    user.settle()
    assert document.highlight is not None
    user.panel("Diagnosis")
    assert document.highlight is None


def test_nothing_is_worked_out_unseen(user, sheets, monkeypatch):
    calls, real = [], queries.study
    monkeypatch.setattr(queries, "study", lambda *given: calls.append(1) or real(*given))
    user.panel("Diagnosis")
    user.click_state("Smoker", "no")
    assert not calls
    user.panel("Sensitivity")
    assert sheets[0].lines[1] == "Bronchitis 75%"


def test_without_causes_the_selected_node_is_examined(user):
    user.start_with(clinic())
    top, foot = opened(user)
    assert "Pick a belief" in top.text
    assert not foot.list.isVisible()
    user.select("Cancer")
    assert top.lines[1] == "Cancer 1.9%"
    user.click_state("Smoker", "yes")
    assert top.lines[1] == "Cancer 10%"
    top.click("Pick the belief")
    user.type("smoker yes\n")
    assert "Its node has a finding" in top.text
    assert not foot.list.isVisible()


def test_error_bars_name_the_row_to_improve_and_keys_reach_it(user):
    user.start_with(define(clinic(), 2, Table.of([[0.1, 0.9], [0.01, 0.99]], worth=[500, 99])))
    user.select("Cancer")
    top, _ = opened(user)
    assert top.lines[1] == "Cancer 1.9% 0.69% to 3.6%"
    assert "takes 1 row or recipe without" in top.text
    assert top.lines[-2] == "Cancer when Smoker = no (worth 99 cases) 98% of variance"
    user.press("End", "Up", "Return")
    assert user.panel("Table").view.cursor_cell[0] == 1


def test_error_bars_are_on_the_canvas_and_never_out_of_date(user):
    user.start_with(define(clinic(), 2, Table.of([[0.1, 0.9], [0.01, 0.99]], worth=[500, 99])))
    user.select("Cancer")
    opened(user)
    yes, no = user.card("Cancer").spans
    assert (*yes, *no) == pytest.approx((0.007, 0.036, 0.964, 0.993), abs=5e-4)
    seen = []
    user.document.listen(lambda _: seen.append(user.card("Cancer")))
    user.click_state("Smoker", "yes")
    assert all(c.spans[0][0] < c.beliefs[0] < c.spans[0][1] for c in seen if c.spans)
    assert user.card("Cancer").spans[0] == pytest.approx((0.079, 0.123), abs=1e-3)
    user.panel("Diagnosis")
    assert not user.card("Cancer").spans


def test_it_says_when_it_cannot_apply(user, sheets, monkeypatch):
    def refuse(*_):
        raise TooWideError("It needs 9 GB.", details="Ask for less.")

    monkeypatch.setattr(queries, "study", refuse)
    user.click_state("Smoker", "no")
    assert sheets[0].lines[1:] == ["The model is too wide for this. It needs 9 GB."]
    assert user.document.highlight is None
    assert not sheets[1].list.isVisible()
    user.start_with(random_field(0))
    assert "Markov random field" in user.panel("Sensitivity").placeholder.text()
