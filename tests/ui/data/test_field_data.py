"""A survey as it comes from the field: misspelt, measured, and with decimal commas."""

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from jtdesk.files.cases.header import sheets_of
from jtdesk.model.case_rows import rough_count
from jtdesk.model.table import Table
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.panel import Side
from tests.model.recipes.families import family_of, intervals, named
from tests.ui.data.test_data_page import click, texts, turn_to

SURVEY = "Site;heat;silt;child\n007;12,5;meduim;poor\n008;31;light;good\n009;1,250;?;best\n"


@pytest.fixture
def page(user, tmp_path):
    user.start_with(
        family_of(
            named("poor", "fair", "good", "best"),
            lambda family: Table.unfilled(family.row_count, 4),
            heat=intervals(0, 10, 20, 30),
            silt=named("light", "medium", "very heavy indeed"),
        )
    )
    (tmp_path / "survey.csv").write_text(SURVEY)
    user.menu("Analyse", "Open a case file")
    user.choose_file(tmp_path / "survey.csv")
    user.settle()
    return user.window.findChild(DataPage)


def accept_suggestions(user, page):
    for column in (1, 2):
        click(user, page.tab.columns, column, 0)
        click(user, page.tab.values, 0, 2)
        user.press("Return")


def test_the_keyboard_is_in_the_file_once_it_is_read(user, page):
    assert page.isAncestorOf(QApplication.focusWidget())
    user.press("Escape")
    assert user.canvas.isVisible()


def test_enter_reads_a_stray_value_as_the_nearest_state_and_sheets_get_numbers(
    user, page, tmp_path
):
    assert page.tab.notes.text().endswith("end its cut-points with >20.")
    accept_suggestions(user, page)
    turn_to(user, page, "Batch")
    user.push("Choose a node")
    user.type("child\n")
    assert "silt: medium" in texts(page.tab.grid, 0)[-1]
    assert f"heat: {user.node('heat').states[2].label}" in texts(page.tab.grid, 1)[-1]

    user.push("Save the results…")
    user.choose_file(tmp_path / "sites.xlsx")
    user.settle()
    rows = list(sheets_of(tmp_path / "sites.xlsx", None)[0].rows(lambda _: None))
    assert [row[:2] for row in rows[1:]] == [["007", 12.5], ["008", 31], ["009", 1.25]]

    page.use(tmp_path / "sites.xlsx")
    turn_to(user, page, "Batch")
    user.push("Save the results…")
    dialog = user.dialog(QFileDialog)
    assert dialog.selectedFiles()[0].endswith("results.xlsx")
    dialog.reject()


def test_learned_rows_are_named_in_full_with_their_states_in_order(user, page):
    accept_suggestions(user, page)
    tab = turn_to(user, page, "Learn")
    click(user, tab.nodes, [texts(tab.nodes, row)[1] for row in range(3)].index("child"), 1)
    assert [each.text for each in tab.rows.cells.headings[2:]] == ["poor", "fair", "good", "best"]
    measure = tab.rows.fontMetrics().horizontalAdvance
    assert all(measure(texts(tab.rows, row)[0]) + 22 <= tab.rows.columnWidth(0) for row in range(9))


def test_counts_of_inferred_cases_are_short():
    counts = 67.43812, 1234.56, 4.0, 0.0123
    assert [rough_count(each) for each in counts] == ["67.4", "1,235", "4", "0.012"]


def test_the_page_makes_room_beside_a_wide_panel(user, page):
    user.push("Back to the network")
    user.menu("Panels", "Compare")
    user.menu("Analyse", "Simulate")
    assert user.window.docks.is_aside(Side.LEFT) and page.width() > 600
