"""The Data page on a model with time."""

import numpy as np

from jtdesk.ui.data.page import DataPage
from tests.temporal import SIGN, wear
from tests.ui.data.test_data_page import click, texts, turn_to

LONG = "who,when,Sign,Wear\nA,1,no,no\nB,2,yes,yes\nA,3,yes,yes\nB,1,no,\nB,3,no,no\nA,2,?,\n"


def test_a_long_file_is_matched_answered_and_learned_from(user, tmp_path):
    user.start_with(before := wear(3))
    (tmp_path / "visits.csv").write_text(LONG)
    user.press("Ctrl+Shift+B")
    user.choose_file(tmp_path / "visits.csv")
    user.settle()
    page = user.window.findChild(DataPage)
    assert "no column gives the month" in page.tab.notes.text()
    click(user, page.tab.columns, 1, 1)
    user.type("step of time\n")
    user.settle()
    assert page.tab.news.text.startswith("2 sequences")
    assert "“when” starts at 1" in page.tab.notes.text()

    tab = turn_to(user, page, "Batch")
    user.settle()
    assert texts(tab.grid, 0)[-1].startswith("A · Wear (month 0): no")
    click(user, tab.grid, 0, 0)
    user.settle()
    assert {user.document.network.node(at).name for at in user.document.findings} == {
        "Wear@0",
        "Wear@2",
        "Sign@0",
        "Sign@2",
    }
    tab = turn_to(user, page, "Validate")
    user.settle()
    assert "Tested on 2 cases" in tab.news.text
    user.push("Columns to leave out")
    user.type("sign\n")
    user.press("Escape", "Escape")
    user.settle()
    assert tab.news.text == "Tested on 2 cases, without “Sign”."
    user.push("Save a report…")
    user.choose_file(tmp_path / "report.html")
    user.settle()
    assert "Wear (month 2)" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "model with time" in turn_to(user, page, "Arcs").hint.text()
    tab = turn_to(user, page, "Simulate")
    user.settle()
    assert len(texts(tab.grid, 0)) == 7

    tab = turn_to(user, page, "Learn")
    user.settle()
    listed = {texts(tab.nodes, row)[1] for row in range(tab.nodes.cells.row_count)}
    assert listed == {"Duty", "Wear", "Wear (first month)", "Sign"}
    user.push("Apply the changes")
    user.settle()
    after = user.document.network
    assert (after.timeline, after.index) == (before.timeline, before.index)
    assert not np.allclose(after.by_name["Sign"].definition.probabilities, SIGN)
    user.press("Ctrl+Z")
    assert user.document.network.nodes == before.nodes
