import csv
from threading import Event

import pytest
from PySide6.QtCore import Qt, QUrl

from jtdesk.model.edits.causes_and_checks import mark_cause
from jtdesk.model.findings import Is, Likelihood
from jtdesk.text.phrases import percent
from jtdesk.ui.data.batch import BatchResults
from jtdesk.ui.data.controls import FixedChooser
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.panel import Side
from tests.diagrams import oil_wildcatter
from tests.document.bench import PATIENCE
from tests.edits import set_rows
from tests.journeys.test_opening_and_saving import drop
from tests.journeys.user import wait_until
from tests.networks import clinic, enumerate_beliefs

CASES = "Smoker,Xray,Cancer\nyes,yes,yes\nno,no,yes\nno,no,no\nyes,no,no\n"


@pytest.fixture
def opened(user, tmp_path):
    def opened(text=CASES, network=None):
        user.start_with(mark_cause(network or clinic(), 2, 0, True))
        (tmp_path / "ward.csv").write_text(text)
        user.menu("Analyse", "Open a case file")
        user.choose_file(tmp_path / "ward.csv")
        user.settle()
        return user.window.findChild(DataPage)

    return opened


def turn_to(user, page, title):
    position = next(at for at in range(page.bar.count()) if page.bar.tabText(at) == title)
    user.click(page.bar, page.bar.tabRect(position).center())
    return page.tab


def click(user, grid, row, column):
    user.click(grid.viewport(), grid.visualRect(grid.cells.index(row, column)).center())


def texts(grid, row):
    return [grid.cells.cell(row, column).text for column in range(grid.cells.columnCount())]


def belief(network, **findings):
    return percent(enumerate_beliefs(network, findings)[0]["Cancer"]["yes"])


def test_mending_the_matching_and_saving_a_batch(user, opened, tmp_path):
    page = opened("Raucher;Xray\nyes;pos\nno;no\n")
    assert page.tab.notes.text().startswith("Row 2: “pos” is no state")
    turn_to(user, page, "Batch")
    user.push("Mend the matching")
    click(user, page.tab.values, 0, 2)
    user.type("yes\n")
    click(user, page.tab.columns, 0, 1)
    user.type("smo\n")
    assert page.tab.news.text == "2 cases; 2 of 2 columns match a node."

    grid = turn_to(user, page, "Batch").grid
    assert texts(grid, 0)[:2] == ["2", belief(clinic(), Smoker="yes", Xray="yes")]
    user.push("Save the results…")
    user.choose_file(tmp_path / "out.csv")
    user.settle()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert percent(float(next(csv.DictReader(file))["P(Cancer=yes)"])) == texts(grid, 0)[1]
    user.push("Back to the network")
    assert user.canvas.isVisible() and user.window.docks.sides[Side.BOTTOM].isVisible()


def test_an_uncertain_value_is_shown_and_loaded_as_a_report(user, opened):
    page = opened('Xray,Cancer\n"{yes 0.8, no 0.2}",yes\nno,no\n')
    assert texts(page.tab.values, 0)[2] == "yes (0.8) or no (0.2)"
    grid = turn_to(user, page, "Batch").grid
    shown = [belief(clinic(), Xray=[0.8, 0.2]), "Xray: yes (0.8) or no (0.2)"]
    assert texts(grid, 0)[1::2] == shown
    click(user, grid, 0, 3)
    assert user.document.findings == {4: Likelihood({0: 0.8, 1: 0.2})}
    click(user, grid, 1, 3)
    click(user, turn_to(user, page, "Validate").view.cases, 0, 1)
    user.push("Enter as findings")
    assert user.document.findings == {4: Likelihood({0: 0.8, 1: 0.2})}


def test_a_row_loads_as_findings_and_the_batch_follows_edits(user, opened):
    network = set_rows(clinic(), 4, {0: [1, 0]})
    page = opened("Breath,Xray,Smoker,Cancer\nyes,no,,\nno,yes,,no\n,,yes,\n", network)
    grid = turn_to(user, page, "Batch").grid
    assert texts(grid, 0)[3].startswith("Impossible")
    click(user, grid, 1, 1)
    assert user.document.findings == {3: Is(1), 4: Is(0)}
    user.press("Down", "Return")
    assert user.document.findings == {0: Is(0)}
    user.push("Next marked row")
    assert grid.current_row == 0
    user.document.edit("Edit", lambda old: set_rows(old, 2, {0: [0.4, 0.6]}))
    user.settle()
    assert texts(grid, 2)[1] == "40%"


def test_a_long_batch_can_be_cancelled(user, opened, monkeypatch):
    page, may_go_on, add = opened("Xray\n" + "yes\n" * 12_000), Event(), BatchResults.add
    monkeypatch.setattr(BatchResults, "add", lambda *given: (add(*given), may_go_on.wait(PATIENCE)))
    user.is_hasty = True
    tab = turn_to(user, page, "Batch")
    wait_until(lambda: tab.grid.cells.row_count)
    user.push("Cancel", tab)
    may_go_on.set()
    assert tab.news.text.startswith("Cancelled after") and tab.grid.cells.row_count < 12_000
    assert tab.query.job is None


def test_learning_is_shown_first_and_applied_as_one_step(user, opened):
    page = opened()
    before = user.document.network
    tab = turn_to(user, page, "Learn")
    user.click(tab.weight)
    user.type("6\n")
    names = [texts(tab.nodes, row)[1] for row in range(5)]
    click(user, tab.nodes, names.index("Cancer"), 0)
    click(user, tab.nodes, names.index("Smoker"), 1)
    assert texts(tab.rows, 0) == ["Smoker", "4", "10.0% → 26.0%", "90.0% → 74.0%"]
    assert user.document.network is before
    user.push("Apply the changes")
    after = user.document.network
    assert after.table(0).probabilities[0, 0] == pytest.approx(0.26)
    assert after.nodes[2] == before.nodes[2] and "no case counts twice" in tab.hint.text()
    user.menu("Edit", "Undo")
    assert user.document.network.nodes == before.nodes and tab.learned is not None


def test_validating_on_cases_that_were_learned_from_says_so(user, opened):
    page = opened()
    assert "optimistic" not in turn_to(user, page, "Validate").notes.text()
    turn_to(user, page, "Learn")
    user.push("Apply the changes")
    user.press("Space", "Return")
    assert "no case counts twice" in page.tab.hint.text() and page.tab.hint.isVisible()
    assert "optimistic" in turn_to(user, page, "Validate").notes.text()


def test_enough_cases_that_were_learned_from_are_cross_validated_unasked(user, opened):
    page = opened(CASES + "yes,yes,yes\nno,no,no\n" * 4)
    turn_to(user, page, "Learn")
    user.push("Apply the changes")
    tab = turn_to(user, page, "Validate")
    user.settle()
    assert "set aside" in tab.notes.text() and "optimistic" not in tab.notes.text()
    user.click(tab.findChild(FixedChooser))
    user.type("as it is\n")
    user.settle()
    assert "optimistic" in tab.notes.text()


def test_learning_again_replaces_unless_the_cases_are_called_new(user, opened):
    tab = turn_to(user, opened(), "Learn")
    user.push("Apply the changes")
    once = user.document.network.table(0)
    assert "ward" not in once.sources[0] + user.document.history.current.label
    user.push("Learn again")
    assert "is replaced" in tab.notes.text() and tab.learned.changes[0].moves.max() < 1e-9
    user.push("Add the cases as new ones instead")
    user.push("Apply the changes")
    assert user.document.network.table(0).sources[0].count("4 cases") == 2


def test_the_preview_tells_of_selected_records_and_of_a_reversed_finding(user, opened):
    rows = "yes,yes,no\n" * 30 + "yes,no,yes\n" * 30
    tab = turn_to(user, opened("Smoker,Breath,Xray\n" + rows), "Learn")
    assert "only cases with “Smoker = yes”" in tab.notes.text()
    assert tab.reversals.isVisible() and "“Xray = yes” made “Breath = yes”" in tab.reversals.text()
    user.push("Treat the cases as a representative sample instead")
    user.push("Apply the changes")
    assert user.document.network.table(0).probabilities[0, 0] > 0.9


def test_a_worst_miss_leads_to_its_why(user, opened):
    tab = turn_to(user, opened(), "Validate")
    assert tab.view.headline.text().startswith("Missed 2 of 2 cases of “Cancer = yes”")
    assert texts(tab.view.cases, 0) == ["3", belief(clinic(), Smoker="no", Xray="no"), "no", "no"]
    click(user, tab.view.cases, 0, 1)
    assert not user.document.findings
    user.push("Enter as findings")
    assert user.document.findings == {0: Is(1), 4: Is(1)}
    panel = user.window.docks.panels["Diagnosis"]
    assert user.document.selection.node == 2 and panel.isVisible()
    user.push("What to test")
    user.type("5-fold\n")
    assert "one for each case (4)" in tab.hint.text()


def test_simulating_under_the_findings(user, tmp_path):
    user.start_with(clinic())
    user.click_state("Xray", "yes")
    user.menu("Analyse", "Simulate")
    page = user.window.findChild(DataPage)
    user.press("Ctrl+A")
    user.type("many\n")
    assert "must be a whole number" in page.tab.news.text
    user.press("Ctrl+A")
    user.type("1,200\n")
    user.push("Use of the findings")
    user.type("given\n")
    assert {texts(page.tab.grid, row)[4] for row in range(100)} == {"yes"}
    user.push("Save the cases…")
    user.choose_file(tmp_path / "made.xlsx")
    user.settle()
    user.push("Use as the case file")
    assert page.tab.news.text == "1,200 cases; 5 of 5 columns match a node."


def test_in_a_narrow_window_the_page_borrows_the_left_side_too(user):
    user.start_with(clinic())
    user.window.resize(1000, 720)
    user.settle()
    widths = [dock.width() for dock in user.window.docks.sides.values()]
    user.menu("Analyse", "Simulate")
    assert user.window.docks.is_aside(Side.LEFT)
    user.window.findChild(DataPage).leave()
    user.settle()
    assert [dock.width() for dock in user.window.docks.sides.values()] == widths


def test_simulated_cases_show_no_utility_as_their_file_has_none(user):
    user.start_with(network := oil_wildcatter())
    user.menu("Analyse", "Simulate")
    grid = user.window.findChild(DataPage).tab.grid
    nodes = [node for node in network.nodes if node not in network.utilities]
    assert len(nodes) < len(network.nodes)
    for node, text in zip(nodes, texts(grid, 0), strict=True):
        assert text in [state.label for state in node.states]


def test_no_file_that_is_dropped_on_the_page_is_passed_over(user, opened, tmp_path):
    page, paths = opened(), [tmp_path / f"{name}.csv" for name in "abc"]
    for path in paths[:2]:
        path.write_text("Smoker,jtdesk model\nyes,\n")
    paths[2].write_text(CASES)
    urls = [QUrl.fromLocalFile(str(path)) for path in paths]
    assert drop(user, *urls[:2]).dropAction() == Qt.DropAction.CopyAction
    assert [*page.source.visits] == paths[:2] and page.tab.title == "Learn" and not user.told
    drop(user, urls[2], QUrl.fromLocalFile(str(tmp_path / "ward.csv")))
    assert page.source.reading.path == paths[2] and "Not opened: “ward.csv”" in user.told


def test_accuracy_follows_the_threshold(user, opened):
    view = turn_to(user, opened(), "Validate").view
    user.click(view.tabs, view.tabs.tabRect(2).center())
    shown = []
    for threshold in ("0", "100", "20"):
        user.click(view.threshold)
        user.press("Ctrl+A")
        user.type(f"{threshold}\n")
        right = 4 - view.found.calls.missed - view.found.calls.false_alarms
        assert texts(view.scores, 0)[:2] == ["Accuracy at the threshold", f"{right / 4:.1%}"]
        shown.append(right)
    assert len(set(shown)) > 1
