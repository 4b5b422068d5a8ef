import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import jtdesk
from jtdesk.model.findings import summary
from tests.networks import clinic
from tests.temporal import forward_backward, wear


def entered(user):
    network = user.document.network
    return {
        network.node(at).name: summary(f, network.node(at)) for at, f in network.findings.items()
    }


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def test_findings_go_to_the_shown_step_and_others_can_be_retracted(user):
    user.start_with(wear())
    assert user.evidence_rows() == ["In month 0", "Not yet known", "Duty", "Wear", "Sign"]
    user.click_evidence("Sign", 1)
    user.click(user.panel("Over time").chart)
    user.press("End", "Left", "Ctrl+F")
    user.type("sign\n")
    assert entered(user) == {"Sign@0": "no", "Sign@4": "yes"}
    user.click(user.panel("Over time").chart, QPointF(5, 60))
    user.push("As known then")
    rows = user.evidence_rows()
    assert rows[:2] == ["In month 0", "Sign"] and "1 later one not counted" in user.status
    assert rows[-2:] == ["Later, not counted (1)", "month 4: Sign"]
    user.click_evidence("month 4: Sign", 0)
    assert entered(user) == {"Sign@0": "no"}
    user.press("Alt+Left")
    assert len(entered(user)) == 2
    user.select("Sign")
    user.menu("Time", "Retract at every step")
    assert not entered(user)


def test_a_series_is_pasted_whole_or_not_at_all(user):
    user.start_with(wear(3))
    user.select("Sign")
    paste(user, "yes\nperhaps")
    assert "Row 2" in user.told and not entered(user)
    paste(user, "yes\nno")
    assert "Pasted 2 findings, from month 0 to month 1." in user.told
    paste(user, "\nno\n\nyes")
    assert "runs to month 3" in user.told and len(entered(user)) == 2
    user.push("Add steps and paste a series")
    assert entered(user) == {"Sign@1": "no", "Sign@3": "yes"}
    user.press("Ctrl+Z")
    assert entered(user) == {"Sign@0": "yes", "Sign@1": "no"}
    assert user.document.network.timeline.steps == 3
    user.press("Ctrl+Z")
    assert not entered(user)


def test_an_impossible_series_changes_nothing(user):
    build = jtdesk.Builder(steps=3)
    build.chance("Worn", ["yes", "no"], ["Worn@-1"], table=[[1, 0], [0.1, 0.9]], first=[0.1, 0.9])
    user.start_with(build.network())
    user.press("Ctrl+F")
    paste(user, "Worn\nno\nyes\nno")
    assert "impossible" in user.told and "Pasted" not in user.told and not entered(user)


def test_a_utility_is_charted_and_compared(user):
    build = jtdesk.Builder(wear(3))
    build.decision("Insure", ["yes", "no"], static=True)
    build.utility("Loss", ["Insure", "Wear"], [[-3, -3], [-10, 0]])
    build.case("Early", {"Sign@0": "yes"})
    user.start_with(build.network())
    panel = user.panel("Over time")
    user.push("Choose the states")
    user.type("loss\n")
    user.press("Escape", "Escape")
    (line,) = panel.chart.plot.lines
    assert line.values == pytest.approx([-10 * each[0] for each in forward_backward(3, {})[1]])
    comparison = user.panel("Compare").comparison
    assert [each.figure(comparison.rows[0]).text for each in comparison.columns] == ["no", "yes"]


def test_the_chart_says_when_and_copies_its_numbers(user):
    user.start_with(wear())
    panel = user.panel("Over time")
    user.click(panel.chart)
    paste(user, "month\tSign\n1\tno\n4\tyes")
    assert "that Wear has happened is above 50% by month 3." in panel.remark.text()
    user.press("Ctrl+C")
    headings, *rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert headings == ["month", "Wear", "Wear, at least once by then"]
    expected = [each[0] for each in forward_backward(6, {1: 1, 4: 0})[1]]
    assert [float(row[1]) for row in rows] == pytest.approx(expected)
    user.click(panel.threshold)
    user.press("Ctrl+A")
    user.type("99\n")
    assert "It never passes 99%." in panel.remark.text()
    user.push("As known then")
    filtered = forward_backward(4, {1: 1})[1][3][0]
    assert panel.chart.plot.lines[0].values[3] == pytest.approx(filtered)
    user.push("Choose the states")
    user.type("heavy")
    user.press("Ctrl+A")
    user.type("sign: no\n")
    user.press("Escape", "Escape")
    assert [line.label for line in panel.chart.plot.lines] == ["Wear", "Sign: no"]
    user.start_with(clinic())
    tabs = user.window.docks.lower.tabs
    assert "Over time" not in [
        tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)
    ]


def test_cases_are_compared_at_the_shown_step(user):
    build = jtdesk.Builder(wear())
    build.case("Late", {"Sign@4": "yes"})
    user.start_with(build.network())
    user.click(user.panel("Over time").chart)
    user.press("Home", "Right")
    comparison = user.panel("Compare").comparison

    def belief():
        (row,) = comparison.rows
        assert row.title == "Wear (month 1)"
        return comparison.columns[1].figure(row).value

    assert belief() == pytest.approx(forward_backward(6, {4: 0})[1][1][0])
    user.push("As known then")
    assert belief() == pytest.approx(forward_backward(6, {})[1][1][0])
