"""A management decision over the years, on a model that has no causes and no findings."""

from PySide6.QtCore import QPointF, QTextBoundaryFinder
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QDialog

import jtdesk
from jtdesk.analysis.provisional_beliefs import provisional_nodes
from jtdesk.ui.diagnosis.text_rows import WrappedText
from tests.networks import clinic
from tests.ui.diagnosis.reader import Reader


def reserve(**tables):
    build, states = jtdesk.Builder(steps=3, step_name="year"), ["good", "poor"]
    build.chance("Rain", ["much", "little"], table=[0.5, 0.5])
    build.decision("Restore", ["yes", "no"])
    build.chance("Habitat", states, ["Rain", "Restore"], **tables)
    build.utility("Value", ["Habitat", "Restore"], [[70, 100], [-30, 0]])
    return build.network()


def test_an_unfilled_table_makes_the_advice_provisional_but_not_the_weather(user):
    user.start_with(network := reserve())
    names = {network.node(key).name for key in provisional_nodes(network)}
    assert names == {"Habitat", "Restore", "Value"}
    lines = Reader(user).lines
    assert lines[:2] == ["What to do", "Provisional: some tables are unfinished."]
    assert lines[-1] == "Pick a node to diagnose…"


def test_share_offers_the_case_report_without_findings_and_no_page(user, tmp_path):
    user.start_with(reserve(table=[[[0.9, 0.1], [0.4, 0.6]], [[0.7, 0.3], [0.2, 0.8]]]))
    user.push("Share")
    assert not user.button("A page that works in any browser…", user.dialog(QDialog))
    user.push("Case report…", user.dialog(QDialog))
    user.push("HTML…", user.dialog(QDialog))
    user.choose_file(tmp_path / "plan.html")
    # Each year, restoring is worth 80 - 30, and not restoring 30.
    page = (tmp_path / "plan.html").read_text("utf-8")
    assert "Expected utility: 150" in page and "Restore, from year 1 to year 2" in page


def test_compare_has_a_tab_once_there_is_a_case(user):
    user.start_with(clinic())
    panel = user.window.docks.panels["Compare"]
    dock = user.window.docks.sides[panel.side]
    assert not dock.tabs.isTabVisible(dock.pages.indexOf(panel))
    user.click_state("Xray", "yes")
    user.push("Save case")
    assert dock.tabs.isTabVisible(dock.pages.indexOf(panel))


def test_a_line_never_ends_in_the_minus_of_a_loss(qapp):
    text = WrappedText("above \N{MINUS SIGN}$61,667", QFont(), QPointF(), 99)._text
    breaks = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    assert [breaks.toNextBoundary(), breaks.toNextBoundary()] == [len("above "), len(text)]


def test_a_new_node_does_not_take_states_that_few_nodes_have(user):
    build = jtdesk.Builder()
    for name, state in zip("ABCDEFG", "aabcdef", strict=True):
        build.chance(name, [state, "z"], table=[0.5, 0.5])
    user.start_with(build.network())
    user.menu("Network", "Add node")
    assert user.document.network.nodes[-1].state_names == ("yes", "no")
